import pytest

from certcheck.csp.checker import resolution
from certcheck.problem.errors import ProofError

AXIOMS = [[1, 2], [-1, 2], [-2, 1], [-2, -1]]
CHAINS = [[0, 1], [2, 3, 4]]
FORMULA = {tuple(axiom) for axiom in AXIOMS}


def replay(axioms=AXIOMS, chains=CHAINS):
    return resolution.replay({"axioms": axioms, "chains": chains}, FORMULA)


def test_the_size_of_a_refutation():
    assert replay() == (4, 3, 2)


def test_the_width_counts_axioms_and_resolvents():
    for axioms, width in (([[1, 2, 3], [-1, 4, 5], [-2], [-3], [-4], [-5]], 4), ([[1, 2], [-1], [-2]], 2)):
        proof = {"axioms": axioms, "chains": [[*range(len(axioms))]]}
        assert resolution.replay(proof, set(map(tuple, axioms))).width == width


@pytest.mark.parametrize(
    ("proof", "message"),
    [
        ({"chains": [[0], *CHAINS]}, "two or more"),
        ({"chains": [[0, -3]]}, "earlier"),
        ({"chains": [[0, 4]]}, "earlier"),
        ({"chains": [[0, 3]]}, "in 2 variables"),
        ({"chains": [[0, 0]]}, "in 0 variables"),
        ({"chains": CHAINS[:1]}, "empty clause"),
        ({"axioms": [], "chains": []}, "empty clause"),
        ({"axioms": [[1], [-1]], "chains": [[0, 1]]}, "not a clause"),
    ],
)
def test_rejects(proof, message):
    with pytest.raises(ProofError, match=message):
        replay(**proof)


@pytest.mark.parametrize(("limit", "needed"), [("MAX_STEPS", 3), ("MAX_READ_LITERALS", 7), ("MAX_KEPT_LITERALS", 1)])
def test_a_limit_is_exact(monkeypatch, limit, needed):
    monkeypatch.setattr(resolution, limit, needed)
    replay()
    monkeypatch.setattr(resolution, limit, needed - 1)
    with pytest.raises(ProofError, match="limits"):
        replay()
