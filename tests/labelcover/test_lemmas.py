from fractions import Fraction
from itertools import islice
from math import comb
from random import Random

import pytest

import certcheck
from certcheck import InputError, labelcover
from certcheck.labelcover.checker.constants import LEAST_K0, quantiles, tail
from tests.labelcover.cases import statuses


def test_quantiles_and_tails_match_binomial_sums():
    for m, value in islice(quantiles(), 150):
        at_least = {2 * i - m: Fraction(sum(comb(m, j) for j in range(i, m + 1)), 2**m) for i in range(m + 1)}
        assert value == max(total for total, chance in at_least.items() if chance >= Fraction(2, 5))
        assert tail(m, Fraction(1, 25)) == max(p for total, p in at_least.items() if total > 0 and 25 * total**2 >= m)


@pytest.mark.parametrize(
    ("m0", "c_squared", "degree", "k0"),
    [
        (15, "1/61", 610_000, LEAST_K0),
        (62, "4/140", 350_000, 21_700_000),
        (141, "9/249", 276_667, 39_010_047),
        (250, "16/388", 242_500, 60_625_000),
    ],
)
def test_the_largest_constant(m0, c_squared, degree, k0):
    result = labelcover.constants(m0=m0)
    assert (result.status, result.c_squared, result.Delta, result.k0) == ("holds", Fraction(c_squared), degree, k0)


def test_no_other_start_gives_a_smaller_k0():
    # From m = 62 on this follows from C ≤ 0.2534, the normal quantile.
    assert min(labelcover.constants(m0=m0).k0 for m0 in range(15, 63)) == LEAST_K0


@pytest.mark.parametrize(
    ("c", "m0", "status", "m"),
    [("1/8", 15, "holds", 61), ("1/5", 250, "holds", 388), ("1/5", 249, "fails", 249), ("1/100", 14, "fails", 14)],
)
def test_a_given_constant(c, m0, status, m):
    result = labelcover.constants(c=c, m0=m0)
    assert (result.status, result.critical_m) == (status, m)
    assert certcheck.verify(result.certificate).outcome == result.outcome


def test_the_derived_parameters():
    result = labelcover.constants(c="1/sqrt(61)", k="1e56", n=10**60)
    assert (result.delta, result.mu) == (Fraction(1, 6_100_000**4), Fraction(1, 100 * 610_000 * 609_999))
    assert (result.ell, result.q, result.gamma_squared) == (8, Fraction(1, 10**483), Fraction(2500, 10**56))
    assert labelcover.constants(k="1e100").q is None


@pytest.mark.parametrize("options", [{"m0": 14}, {"c": 0}, {"c": 1}, {"c": "1/sqrt(0)"}, {"k": "2.5"}, {"n": 1}])
def test_bad_constants_are_refused(options):
    with pytest.raises(InputError):
        labelcover.constants(**options)


@pytest.mark.parametrize("seed", range(20))
def test_lemma_23_holds_on_samples_full_of_ties(seed):
    random = Random(seed)
    X = [[Fraction(random.randint(-2, 2), 2) for _ in range(2 + seed % 2)] for _ in range(8)]
    y, weights = [random.choice((-1, 1)) for _ in X], [Fraction(random.randint(1, 3), 2) for _ in X]
    result = labelcover.lemma23(X, y, sample_weight=weights, gamma=["1/2", "1/4"][seed % 2], alpha="3/2")
    assert set(statuses(result).values()) == {"holds"}
    assert certcheck.verify(result.certificate)


def test_lemma_23_needs_a_witness_that_is_not_zero():
    result = labelcover.lemma23([[1], [-1]], [1, 1], model=[0])
    assert (result.opt_source.upper, result.opt_image.lower, result.copies) == (0, 1, 5)
    assert [row.unmet for row in result.checks if row.name == "completeness"] == [["w̃ is not 0"]]


def test_lemma_23_scales_its_points_for_a_smaller_margin():
    assert labelcover.lemma23([[1], [1]], [1, -1], gamma="1/4").opt_image.lower == 1


@pytest.mark.parametrize(
    ("point", "options", "message"),
    [(2, {}, "unit ball"), (1, {"alpha": 1}, "above 1"), (1, {"gamma": "0.6"}, "at most 1/2")],
)
def test_lemma_23_refuses_what_it_does_not_cover(point, options, message):
    with pytest.raises(InputError, match=message):
        labelcover.lemma23([[point]], [1], **options)
