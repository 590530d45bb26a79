"""One test for each claim of both appendices, and what must hold of the catalogue as a whole."""

import ast
import json
from collections import defaultdict
from importlib import import_module

import pytest

from sgdcheck import read_results, select
from sgdcheck.pytest_items import ClaimTest, shared_run
from sgdcheck.report.outline import Outline

CATALOGUE = select()


@pytest.fixture
def fresh(request):
    """This run's results for the whole catalogue."""
    selected = {item.claim for item in request.session.items if isinstance(item, ClaimTest)}
    if not selected >= set(CATALOGUE.claims):
        pytest.skip("only some claims were selected")
    return shared_run(request.session).results


@pytest.fixture
def committed(pytestconfig):
    return read_results(pytestconfig.rootpath / "reports" / "results.json")


def test_the_committed_report_has_the_expected_verdicts(committed, pytestconfig):
    # Each claim's own test holds its fresh verdict against the same file.
    stored = pytestconfig.rootpath / pytestconfig.getini("sgdcheck_expected")
    expected = json.loads(stored.read_text())
    assert set(expected) == {claim.id for claim in CATALOGUE.claims}
    assert {claim.id: claim.verdict for claim in committed.claims} == expected


def test_the_catalogue_imports_only_public_names(pytestconfig):
    files = pytestconfig.rootpath.glob("suite/sgdcheck/papers/*/*.py")
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text())))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    inner = {name for name in modules if name.startswith("sgd") and "." in name}
    for package, module in (name.split(".", 1) for name in inner):
        assert module.startswith("papers") or module in import_module(package).__all__


def test_every_check_can_fail(fresh):
    challenged = [claim for claim in fresh.claims if claim.verdict in ("proved", "supported")]
    assert [claim.id for claim in challenged if not claim.mutants.caught] == []
    totals = Outline(fresh).mutant_totals
    assert totals["caught"] >= 1000
    assert totals["open"] < 0.05 * sum(len(claim.mutant_details) for claim in challenged)


def test_the_false_alarm_budget_holds(fresh):
    assert 0 < fresh.provenance.statistical_tests * fresh.provenance.test_level <= 1e-6


@pytest.mark.parametrize(("paper", "least"), [("history", 40), ("score", 25)])
def test_enough_steps_are_proved_in_all_their_parts(fresh, paper, least):
    verdicts = defaultdict(set)
    for claim in fresh.claims:
        if claim.role == "step" and claim.id.startswith(paper):
            verdicts[claim.id.split(".")[1]].add(claim.verdict)
    assert sum(each == {"proved"} for each in verdicts.values()) >= least
