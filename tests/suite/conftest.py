import pytest

CLAIMS = r"""
from sgdcheck import Claim, Figure, Panel, Role, Series, Stated, grid
from sgdtheory import AtLeast, Equal, named, reals

x, = reals("x")
HOSTILE = "<script>window.ran = 1</script> *stars* | `ticks` $5 [a](b) \x1b[31m"
odd_name = named(r"\text{<img src=x onerror='window.ran = 1'>}", x)

square = Claim("mine.square", HOSTILE, says=AtLeast(x**2 + 1, 2 * x), at=grid(x=[1, 3]),
               source=Stated(HOSTILE), finding=HOSTILE)
twice = Claim("mine.twice", "Doubling", says=Equal(odd_name + x, 2 * x), rests_on=[square])
wrong = Claim("mine.wrong", "A slip", says=AtLeast(x**2, x), role=Role.CONTROL)
line = Figure("line", HOSTILE, lambda: [Panel("$x_$", "y", [Series("<b>", [1, 2], [3, 4])])])
"""


@pytest.fixture(scope="session")
def claims_file(tmp_path_factory):
    """A user's file of three claims, whose text tries to be markup."""
    path = tmp_path_factory.mktemp("paper") / "mine.py"
    path.write_text(CLAIMS)
    return path


@pytest.fixture(scope="session")
def small_report(claims_file):
    """The folder with that file's report. Copy it before changing it."""
    from sgdcheck.cli import main

    folder = claims_file.parent / "report"
    assert main(["report", str(claims_file), "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def contents():
    """Reads every file below a folder."""
    return lambda folder: {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
