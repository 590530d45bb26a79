"""index.html in a real browser, with the network off."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not (CHROMIUM or os.environ.get("CI")), reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM).new_context(offline=True)


def opened(browser, folder):
    page, problems = browser.new_page(), []
    page.on("pageerror", problems.append)
    page.on("requestfailed", problems.append)
    page.goto((folder / "index.html").as_uri())
    assert not problems
    return page


def shown_claims(page):
    return page.locator("article:visible").evaluate_all("nodes => nodes.map(node => node.id)")


def test_the_committed_report_shows_all_its_mathematics_and_figures(browser, pytestconfig):
    page = opened(browser, pytestconfig.rootpath / "reports")
    assert page.locator("mfrac").first.bounding_box()["height"] > 10
    assert page.locator("code.latex").count() == 0
    assert not [text for text in page.locator("mi").all_text_contents() if text.startswith("\\")]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_filters_by_verdict_and_text(browser, small_report):
    page = opened(browser, small_report)
    page.select_option("select", "proved")
    assert shown_claims(page) == ["mine.square", "mine.twice"]
    page.fill("input", "DOUBLING")
    assert shown_claims(page) == ["mine.twice"]
    page.locator("article:visible a").first.click()
    assert len(shown_claims(page)) == 3


def test_users_text_is_shown_and_not_run(browser, small_report):
    page = opened(browser, small_report)
    assert page.evaluate("window.ran") is None
    assert (
        "<script>window.ran = 1</script> *stars* |" in page.locator("article h2").first.inner_text()
    )
    assert page.locator("article img").count() == 0
