import json

import pytest

from sgdcheck.cli import main

PAPER = r"""
\newcommand{\be}{\[ unused \]}
\[ first \]
\section{Proof}\label{sec:proof}
$inline$ % \[ commented \]
\begin{proof}
\begin{equation}\label{eq:main} \begin{aligned} a &= b \end{aligned} \end{equation}
$$ third $$
\begin{verbatim} \[ shown as code \] \end{verbatim}
\input{rest}
\end{proof}
"""
CLAIMS = """
from sgdcheck import Cited, Claim, Stated, Theorem
from sgdtheory import Equal
THEOREM = Theorem("mine", "Mine", definitions=["sec:proof-1"])
a = Claim("a", says=Equal(1, 1), source=Stated("Proof", "eq:main", "eq:lost"))
b = Claim("b", says=None, proof=Cited("Fubini", "A book"), source=Stated("Proof", "sec:proof+2"))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rest.tex").write_text(r"\begin{align*} fourth \\ row \end{align*}")
    (tmp_path / "claims.py").write_text(CLAIMS)
    return tmp_path


@pytest.mark.parametrize("text", [PAPER, "\ufeff" + PAPER.replace("\n", "\r\n")])
def test_each_display_is_listed_with_its_claims(folder, capsys, text):
    (folder / "paper.tex").write_bytes(text.encode())
    assert main(["coverage", "paper.tex", "claims.py", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert [(d["line"], d["anchor"], d["status"], d["claims"]) for d in found["displays"]] == [
        (3, "sec:proof-1", "definition", []),
        (7, "eq:main", "checked", ["a"]),
        (8, "eq:main+1", "cited", ["b"]),
        (1, "eq:main+2", "none", []),
    ]
    assert found["unmatched"] == ["eq:lost"]


def test_a_label_shared_by_chance_with_the_catalogue_covers_nothing(folder, capsys):
    (folder / "paper.tex").write_text(
        r"\begin{equation}\label{eq:initial_bound} 1=2 \end{equation}"
    )
    assert main(["coverage", "paper.tex", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["counts"] == {"none": 1}


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (rb"\input{paper}", "more than 10 deep"),
        (rb"\input{absent}", "no such file"),
        (b"\xff\xfe", "not UTF-8"),
        (b"{" * 5000, "nested too deeply"),
        (b" " * 3_000_000, "larger than the limit"),
    ],
    ids=["loop", "missing", "encoding", "nesting", "size"],
)
def test_bad_input_is_named(folder, capsys, contents, cause):
    (folder / "paper.tex").write_bytes(contents)
    assert main(["coverage", "paper.tex", "claims.py"]) == 2
    assert cause in capsys.readouterr().err
