import json
import re
import shutil
from pathlib import Path

import pytest

from sgdcheck.cli import main
from sgdcheck.report.markup import escaped, to_html


def rebuild(source, target):
    return main(["report", "--from", str(source / "results.json"), "--out", str(target)])


def test_the_report_is_a_function_of_the_stored_results(small_report, tmp_path, contents):
    assert rebuild(small_report, tmp_path) == 0
    assert contents(tmp_path) == contents(small_report)


def test_one_seed_gives_one_report(small_report, claims_file, tmp_path, contents):
    assert main(["report", str(claims_file), "--out", str(tmp_path), "--jobs", "1"]) == 0
    assert contents(tmp_path) == contents(small_report)


def test_results_hold_the_documented_keys(small_report):
    stored = json.loads((small_report / "results.json").read_text())
    assert stored["format"] == 1
    assert {"seed", "profile", "versions"} <= set(stored["provenance"])
    assert [each["verdict"] for each in stored["claims"]] == ["proved", "proved", "refuted"]
    assert {"caught", "still_true", "survived", "open"} <= set(stored["claims"][0]["mutants"])


def test_every_link_leads_somewhere(small_report):
    links = [
        (page, *target.partition("#")[::2])
        for page in small_report.rglob("*.md")
        for target in re.findall(r"(?<!\\)\]\(([^)]+)\)", page.read_text())
    ]
    assert len(links) > 5
    for page, file, anchor in links:
        assert not anchor or f'id="{anchor}"' in (page.parent / file).read_text()
        assert (page.parent / file).is_file()


@pytest.mark.parametrize(
    "text", ["<b>x</b>", "*a* _b_", "# h", "- item", "1. item", "[a](b)", "a | b", "$`x`$", "&lt;"]
)
def test_text_stays_text(text):
    shown = to_html(escaped(text)).strip().removeprefix("<p>").removesuffix("</p>")
    assert "<" not in shown and shown.unescape() == text


@pytest.mark.parametrize("name", ["README.md", "index.html", "figures/line.svg"])
def test_a_file_of_the_user_is_never_overwritten(small_report, tmp_path, capsys, contents, name):
    (tmp_path / "figures").mkdir()
    (tmp_path / name).write_text("mine")
    assert rebuild(small_report, tmp_path) == 2
    assert "was not written by sgdcheck" in capsys.readouterr().err
    assert contents(tmp_path) == {Path(name): b"mine"}


def test_outdated_pages_go_and_the_users_copies_stay(small_report, claims_file, tmp_path):
    folder = shutil.copytree(small_report, tmp_path / "report")
    shutil.copy(folder / "figures/line.svg", folder / "figures/kept.svg")
    other = tmp_path / "other.py"
    other.write_text(claims_file.read_text().replace('Figure("line"', 'Figure("curve"'))
    assert main(["report", str(other), "--out", str(folder)]) == 0
    names = {path.name for path in folder.glob("*/*")}
    assert names == {"kept.svg", "curve.svg", "claims-other.md", "claims-other.steps.svg"}


@pytest.mark.parametrize("edit", [('"format": 1', '"format": 2'), ('"id": "line"', '"id": "../x"')])
def test_foreign_results_are_refused(small_report, tmp_path, capsys, edit):
    (tmp_path / "results.json").write_text(
        (small_report / "results.json").read_text().replace(*edit)
    )
    assert rebuild(tmp_path, tmp_path / "out") == 2
    assert "is no results.json of format 1" in capsys.readouterr().err
