import subprocess
import sys


def pytest_in(folder, *words):
    command = [sys.executable, "-m", "pytest", "-v", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_each_claim_is_a_test_and_a_failure_shows_its_numbers(claims_file, tmp_path):
    (tmp_path / "mine.py").write_text(claims_file.read_text().replace("+ x, 2 * x", "+ x, 3 * x"))
    shown = pytest_in(tmp_path, "mine.py", "-k", "not wrong").stdout
    assert "mine.py::mine.square PASSED" in shown and "mine.py::mine.twice FAILED" in shown
    assert "1 deselected" in shown
    for words in ("claimed ", "measured ", "tolerance ", "sgdcheck explain mine.py mine.twice"):
        assert words in shown
    report = tmp_path / "reports" / "latest-test-run" / "README.md"
    assert str(report) in shown and "mine.twice" in report.read_text()


def test_a_changed_verdict_fails(claims_file, tmp_path):
    (tmp_path / "test_mine.py").write_text(claims_file.read_text())
    (tmp_path / "verdicts.json").write_text('{"mine.square": "supported"}')
    shown = pytest_in(tmp_path, "-o", "sgdcheck_expected=verdicts.json").stdout
    assert "the recorded verdict is supported" in shown and "1 failed, 2 passed" in shown


def test_other_projects_pay_nothing(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\ndef test_light():\n"
        "    assert 'sgdcheck.pytest_plugin' in sys.modules and 'sympy' not in sys.modules\n"
    )
    assert pytest_in(tmp_path).returncode == 0
    assert not (tmp_path / "reports").exists()
