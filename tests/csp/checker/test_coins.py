from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import certcheck
from certcheck import InputError, csp
from certcheck.checker.certificate import Certificate
from tests.csp.cases import CYCLE, generated

INSTANCE = generated("MAJ_3", 4, 60, planted="satisfying")


def test_chosen_coins_give_no_chance():
    facts = csp.reduce(INSTANCE, route="halfspace", coins="1" * 60)
    checked = certcheck.verify(facts.certificate)
    assert (facts.chance, facts.chance_premise, facts.coin_source) == (None, None, "given")
    assert checked and checked.claim["chance"] is None and "coins" in checked.statement
    assert "probability" not in checked.statement


def test_seeded_coins_give_a_chance_with_its_premise():
    facts = csp.reduce(INSTANCE, route="halfspace", seed=7)
    assert facts.coins == "".join(map(str, (np.random.default_rng([7, 1]).random(60) < 0.5).astype(int)))
    assert (facts.coin_source, facts.seed) == ("seed", 7) and facts.chance < Fraction(1, 10**6)
    statement = certcheck.verify(facts.certificate).statement
    assert "those of the seed 7. If the instance is uniformly random, and the coins are fair" in statement


def test_the_premise_names_the_fresh_groups():
    assert "fresh groups" in csp.reduce(INSTANCE, route="dnf", group=2).chance_premise


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ({"coin_source": "seed", "seed": 0}, {"seed": 0}, "not those of the seed 0"),
        ({"coin_source": "seed", "seed": -1}, {"seed": -1}, "seed is -1"),
        ({"coin_source": "seed"}, {}, "coin_source"),
        ({"chance": "1/2"}, {}, "chance"),
    ],
)
def test_chosen_coins_cannot_pass_for_seeded_ones(claim, evidence, reason):
    honest = csp.reduce(INSTANCE, route="halfspace", coins="1" * 60, optimum=False).certificate
    checked = certcheck.verify(Certificate(honest.claim | claim, honest.evidence | evidence))
    assert not checked.valid and reason in checked.reason


def test_parity_has_no_coins():
    assert csp.reduce(CYCLE, route="parity").chance_premise == "the instance is uniformly random"
    with pytest.raises(InputError, match="parity takes its labels from the constraints"):
        csp.reduce(CYCLE, route="parity", coins="1010")


def test_a_chance_from_the_first_release_is_not_repeated():
    stored = Certificate.load(Path(__file__).parent / "first_release" / "reduce-chosen-coins.cert")
    checked = certcheck.verify(stored)
    assert Fraction(stored.claim["chance"]) < Fraction(1, 10**4)
    assert checked and checked.claim["chance"] is None and "may have been chosen" in checked.statement
    forged = Certificate(stored.claim | {"chance": "0"}, stored.evidence, stored.samples, stored.proofs)
    assert not certcheck.verify(forged).valid
