import re
from fractions import Fraction
from pathlib import Path

import pytest

from sgdcheck.cli import main
from sgdcheck.errors import BadInput
from sgdcheck.models.reading import read_model

EXAMPLES = Path(__file__).parents[2] / "examples" / "models"
HISTORY = (EXAMPLES / "recursive-average.toml").read_text()
REGRESSION = (EXAMPLES / "regression.toml").read_text()
H, S, Q = "H = [[1, 0.5], [0.5, 1]]", "S = [[1, 0], [0, 1]]", "Q = [[1, 0], [0, 1]]"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "model.toml").write_bytes(text.encode(encoding))
        return read_model(tmp_path / "model.toml")

    return read


def test_decimals_are_read_exactly(read):
    assert read(HISTORY).step.alpha == Fraction(7, 10)
    assert read(HISTORY.replace("0.7", '"2/3"')).step.alpha == Fraction(2, 3)


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + HISTORY,
        HISTORY.replace("\n", "\r\n"),
        HISTORY.replace("\n", "\r"),
        HISTORY.replace("0.7", "7E-1")
        .replace("1.5", '" 1.50 "')
        .replace("[1, 0]", "[+1.0, -0.0,]"),
        HISTORY.replace('"', "'").replace(" = ", "\t=").rstrip(),
    ],
)
def test_a_file_as_people_save_it(read, saved):
    assert read(saved) == read(HISTORY)


def test_a_scalar_model_needs_no_brackets(read):
    text = 'kind = "historical-errors"\nH = 2\nS = [3]\nstart = 1\nstep = {scale = 1, alpha = 1}'
    model = read(text)
    assert (model.H, model.S, model.start, model.history.gain) == (((2,),), ((3,),), (1,), "none")


def test_a_singular_covariance_is_accepted(read):
    assert read(HISTORY.replace(S, "S = [[0.01, 0.07], [0.07, 0.49]]")).S[1][1] == Fraction("0.49")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("alpha", "alpah", "unknown key step.alpah; did you mean alpha?"),
        ("H =", "h =", "unknown key h; did you mean H?"),
        ("c = 1.5", "c = 1.5\nstart = [1, 1]", "history.start; it belongs above the first [table]"),
        ("[step]", "", "unknown key scale; it belongs under [step]"),
        ("historical-errors", "historical", "kind must be"),
        (H, "", "H is missing"),
        (Q, "", "Q is missing"),
        ('[history]\ngain = "recursive"\nc = 1.5', "", "history is missing"),
        ("c = 1.5", "", "history.c is missing"),
        ("c = 1.5", "c = 1.5\nrho = 0.7", "history.rho is not used"),
        ('recursive"', 'Recursive"', "history.gain must be 'none', 'running'"),
        (H, "H = [[1, 0.5], [0.5]]", "H must be a square"),
        (H, "H = [1, 2]", "H must be a square"),
        (H, "H = []", "H must have at least 1"),
        (H, "H = [[1, [0]], [0, 1]]", "H[1][2] must be a number"),
        (S, "S = 1", "S must be a 2×2 matrix"),
        (S, f"{S}\nstart = [1, 2, 3]", "start must have 2 entries"),
        (S, "S = [[1, 0.1], [0, 1]]", "S must be symmetric, but S[1][2] is 0.1"),
        (Q, "Q = [[1, 2], [2, 1]]", "Q is not positive semidefinite: an eigenvalue is about -1"),
        (Q, "Q = [[1, 1], [1, 0.99999999999999999999]]", "Q is not positive semidefinite"),
        (S, "S = [[0, 1e-30], [1e-30, 1]]", "S is not positive semidefinite"),
        (Q, f"{Q}\nC0 = [[0.8, 0.7], [0, 0]]", "C0 is too large for S and Q"),
        (S, "S = [[1, 0], [0, nan]]", "S[2][2] must be finite"),
        ("0.7", "inf", "step.alpha must be finite"),
        ("0.7", "true", "step.alpha must be a number"),
        ("0.7", '"0,7"', "step.alpha must be a number"),
        ("0.7", '"1/0"', "step.alpha must be a number"),
        ("0.7", "0,7", "line 9, column 10): alpha = 0,7"),
        ("0.7", "1e999999999", "step.alpha must have at most 60 digits"),
        ("0.7", "-0.7", "step.alpha must be greater than or equal to 0"),
        ("0.7", "0.7\noffset = -1", "step.offset must be greater than -1"),
        ("scale = 0.5", "scale = 0", "step.scale must be greater than 0"),
        (S, f'{S}\nnoise = "cauchy"', "noise must be 'gaussian'"),
        (H, "H = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_in_a_historical_model_is_named(read, old, new, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(HISTORY.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("z**2", "1/(1 + z**2)", "features[3] has a pole"),
        ("z**2", "tanh(z)", "features[3] has a pole"),
        ("z**2", "exp(z**2)", "features[3] is entire, but grows"),
        ("z**2", "Abs(z)", "features[3] "),
        ("z**2", "x**2", "features[3]: "),
        ("z**2", "__import__('os').getcwd()", "features[3]: "),
        ('"z**2"', "2", "features[3] must be a valid string"),
        ("[1, -0.5, 0.25]", "[1, -0.5]", "theta must have 3 entries"),
        ("sd = 0.85", "sd = -1", "latent.sd must be greater than or equal to 0"),
        ("sd = 0.85", "sd = 1\nweight = 0.9", "weights of latent must sum to 1"),
        ("sd = 0.85", "variance = 1", "unknown key latent.variance"),
    ],
)
def test_a_fault_in_a_regression_is_named(read, old, new, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        read(REGRESSION.replace(old, new))


def test_other_encodings_are_named(read):
    with pytest.raises(BadInput, match="UTF-8"):
        read(HISTORY, "utf-16")


@pytest.mark.parametrize("command", [["predict"], ["simulate", "--replicates", "9"]])
def test_bad_input_is_status_two_and_one_line(tmp_path, capsys, command):
    (tmp_path / "model.toml").write_text('"\\u001b[2J" = 1\n' + HISTORY)
    assert main([*command, str(tmp_path / "model.toml"), "--steps", "5", "--json"]) == 2
    output, errors = capsys.readouterr()
    assert output == ""
    assert errors.count("\n") == 1
    assert "unknown key \\x1b[2J" in errors
