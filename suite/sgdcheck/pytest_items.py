"""Claims as pytest items. All those selected share one run, which also writes a report."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from sgdcheck.catalogue import Page, Selection, choose, page_of
from sgdcheck.claims import Claim
from sgdcheck.errors import BadInput
from sgdcheck.explanation import explanation
from sgdcheck.results import Results
from sgdcheck.settings import Settings
from sgdcheck.terminal import plain

REPORT_FOLDER = Path("reports", "latest-test-run")


class _SharedRun:
    def __init__(self, session: pytest.Session) -> None:
        self.session = session
        self.notice = ""

    @cached_property
    def results(self) -> Results:
        from sgdcheck.report.pages import write_report
        from sgdcheck.runner import run

        items = [item for item in self.session.items if isinstance(item, ClaimTest)]
        pages = choose(list(dict.fromkeys(item.page for item in items))).pages
        selection = Selection(pages, list(dict.fromkeys(item.claim for item in items)))
        option = self.session.config.option
        results = run(selection, Settings(option.sgdcheck_seed, option.sgdcheck_profile))
        folder = self.session.config.rootpath / REPORT_FOLDER
        try:
            write_report(results, folder)
            self.notice = f"sgdcheck wrote its report to {folder / 'README.md'}"
        except (BadInput, OSError) as problem:
            self.notice = f"sgdcheck could not write its report: {problem}"
        return results

    @cached_property
    def expected(self) -> dict[str, str]:
        config = self.session.config
        name = config.getini("sgdcheck_expected")
        return json.loads((config.rootpath / name).read_bytes()) if name else {}

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self.notice:
            terminalreporter.write_line(self.notice)


def shared_run(session: pytest.Session) -> _SharedRun:
    plugins = session.config.pluginmanager
    if not plugins.has_plugin("sgdcheck-run"):
        plugins.register(_SharedRun(session), "sgdcheck-run")
    found = plugins.get_plugin("sgdcheck-run")
    assert isinstance(found, _SharedRun)
    return found


class ClaimTest(pytest.Item):
    def __init__(self, *, claim: Claim, page: Page, **node: Any) -> None:
        super().__init__(**node)
        self.claim, self.page = claim, page

    def runtest(self) -> None:
        run = shared_run(self.session)
        result = next(each for each in run.results.claims if each.id == self.claim.id)
        expected = run.expected.get(result.id, result.verdict)
        faults = {
            f"the verdict is {result.verdict}": not result.as_expected,
            f"the recorded verdict is {expected}": result.verdict != expected,
            "a mutant that is known to be false passed": result.mutants.survived,
        }
        if any(faults.values()):
            headline = "; ".join(fault for fault, found in faults.items() if found)
            pytest.fail(plain(f"{headline}\n\n{explanation(result)}"), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"claim {self.claim.id}"


def claim_tests(module: pytest.Module) -> list[ClaimTest]:
    """One test for each claim that the module declares, or holds in a Selection."""
    namespace = vars(module.obj)
    start = module.config.invocation_params.dir
    file = module.path.relative_to(start) if module.path.is_relative_to(start) else module.path
    own = page_of(namespace, file)
    selections = [value for value in namespace.values() if isinstance(value, Selection)]
    return [
        ClaimTest.from_parent(module, name=claim.id, claim=claim, page=page)
        for selection in (Selection([own], own.claims), *selections)
        for page in selection.pages
        for claim in page.claims
        if claim in selection.claims
    ]
