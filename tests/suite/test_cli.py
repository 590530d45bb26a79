import json
import subprocess
import sys

import pytest

from sgdcheck.cli import main


def test_help_imports_no_heavy_library():
    script = "import sys, sgdcheck.cli; print({'sympy', 'numpy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_list_selects_by_glob(claims_file, capsys):
    assert main(["list", str(claims_file), "*.tw*", "--json"]) == 0
    assert [each["id"] for each in json.loads(capsys.readouterr().out)["claims"]] == ["mine.twice"]


def test_explain_shows_the_evidence_and_no_control_codes(claims_file, capsys):
    assert main(["explain", str(claims_file), "mine.square"]) == 0
    shown = capsys.readouterr().out
    assert "mine.square: proved" in shown and "measured  10" in shown
    assert "\x1b" not in shown


def test_a_print_in_a_users_file_does_not_spoil_the_json(claims_file, tmp_path, capsys):
    noisy = tmp_path / "noisy.py"
    noisy.write_text(claims_file.read_text().replace(", role=Role.CONTROL", "") + "print('hello')")
    assert main(["run", str(noisy), "mine.wrong", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["claims"][0]["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "declares no Claim"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("from sgdtheory import Equal\nEqual(1, 0.1)", "holds a float"),
        ("from sgdcheck import Claim\nClaim('a', says=True)", "says must be a statement"),
    ],
)
def test_a_broken_file_gets_one_message(tmp_path, capsys, source, cause):
    (tmp_path / "broken.py").write_text(source)
    assert main(["run", str(tmp_path / "broken.py")]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message


def test_an_unknown_id_gets_a_suggestion(claims_file, capsys):
    assert main(["run", str(claims_file), "mine.twise"]) == 2
    assert "did you mean mine.twice" in capsys.readouterr().err


@pytest.mark.parametrize("option", [["--jobs", "0"], ["--seed", "x"], ["--timeout", "nan"]])
def test_a_bad_number_is_bad_input(option):
    with pytest.raises(SystemExit, match="2"):
        main(["run", *option])
