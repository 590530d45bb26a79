"""Makes each claim in a test module a test. It imports nothing until a module has made a claim."""

import sys
from typing import Any

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("sgdcheck")
    group.addoption("--sgdcheck-seed", type=int, default=0, metavar="N", help="seed for claims")
    group.addoption("--sgdcheck-profile", choices=["quick", "full"], default="quick")
    parser.addini("sgdcheck_expected", "a JSON file with the verdict that each claim id must get")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Any:
    report = yield
    if "sgdcheck.claims" in sys.modules and isinstance(collector, pytest.Module) and report.passed:
        from sgdcheck.pytest_items import claim_tests

        report.result[:0] = claim_tests(collector)
    return report
