from dataclasses import replace
from fractions import Fraction

import pytest

import certcheck
from certcheck import InputError, Sample, labelcover
from tests.labelcover.cases import stored

EASY = [[1], [-1]], [1, -1]
ONE_OF_THREE = [[1], [1], [1]], [1, 1, -1]
NARROW = [["9/20"], [1]], [1, 1]


def test_the_gap_between_two_gadgets(tmp_path):
    yes, no = (labelcover.reduce(stored(name)).sample for name in ("yes_k4_d4", "no_k4_d4_injective"))
    result = certcheck.gap(yes, no, gamma="3/8", nu="1/100")
    result.certificate.save(tmp_path / "gap.cert")
    assert result.ratio == Fraction(29, 16)
    assert certcheck.verify(tmp_path / "gap.cert", gamma="3/8", nu="1/100").claim["ratio"] == "29/16"


def test_optima_are_shares_and_only_the_no_side_is_relaxed():
    assert certcheck.gap(ONE_OF_THREE, NARROW, gamma="1/2").ratio == Fraction(3, 2)
    assert certcheck.gap(ONE_OF_THREE, NARROW, gamma="1/2", nu="1/5").ratio == 0
    assert certcheck.gap(NARROW, (*ONE_OF_THREE, [1, 1, 1]), gamma="1/2", nu="1/5").ratio == Fraction(2, 3)


@pytest.mark.parametrize(("no", "word"), [(ONE_OF_THREE, "is infinite,"), (EASY, "is undefined,")])
def test_a_yes_optimum_of_zero(no, word):
    result = certcheck.gap(EASY, no, gamma="1/2")
    assert result.ratio is None
    assert word in result.describe()
    assert certcheck.verify(result.certificate)


def test_a_time_limit_leaves_the_gap_undecided():
    result = certcheck.gap(ONE_OF_THREE, NARROW, gamma="1/2", time_limit=0)
    assert (bool(result), result.ratio, result.status) == (False, None, "bounded")
    assert certcheck.verify(result.certificate).valid


def test_a_forged_gap_is_rejected():
    honest = certcheck.gap(ONE_OF_THREE, NARROW, gamma="1/2").certificate
    relaxed = {"nu": "1/5", "no": honest.claim["no"] | {"margin": "2/5"}}
    for change in ({"ratio": "2"}, relaxed):
        assert not certcheck.verify(replace(honest, claim=honest.claim | change)).valid
    assert not certcheck.verify(replace(honest, samples=honest.samples[::-1])).valid


@pytest.mark.parametrize(("yes", "message"), [("yes.csv", "certcheck.read"), (Sample([[1]], [1], [0]), "weight 0")])
def test_bad_samples_are_refused(yes, message):
    with pytest.raises(InputError, match=message):
        certcheck.gap(yes, EASY, gamma="1/2")
