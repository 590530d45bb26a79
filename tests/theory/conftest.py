import pytest

from sgdtheory.proofs import Goal, Proof, attempt


@pytest.fixture
def proves():
    def check(prover, statement, given=(), lemmas=()):
        return isinstance(attempt(prover, Goal(statement, tuple(given), tuple(lemmas))), Proof)

    return check
