from fractions import Fraction

import pytest

import certcheck
from certcheck.problem.norm import Norm
from certcheck.testing.samples import outliers, planted, ties


@pytest.mark.parametrize("generator", [planted, outliers, ties])
@pytest.mark.parametrize("norm", ["inf", 1, "3/2", 2, 4])
def test_samples_lie_in_the_ball_and_have_both_labels(generator, norm):
    for seed, gamma in enumerate(["0", "0.001", "0.1", "1/3", "0.9", "1"]):
        sample = generator(2 + 5 * seed, 1 + seed, gamma=gamma, norm=norm, noise="0.3", seed=seed)
        assert all(Norm.of(norm).compare(row, sample.denominator) <= 0 for row in sample.numerators.tolist())
        assert set(sample.labels) == {1, -1}
        assert 10**15 % sample.denominator == 0


@pytest.mark.parametrize("generator", [planted, outliers])
@pytest.mark.parametrize("norm", ["inf", 1, 2, 3])
def test_the_hidden_vector_errs_only_on_the_noise(generator, norm):
    for noise in (0, Fraction(1, 10)):
        sample = generator(40, 3, gamma="0.2", norm=norm, noise=noise, seed=1)
        result = certcheck.opt(sample, gamma="0.2", norm=norm)
        assert (noise > 0) <= result.lower <= result.upper <= 40 * noise


def test_the_seed_decides_the_sample():
    assert planted(gamma=0.1, seed=3).same_values(planted(gamma=0.1, seed=3))
    assert not planted(gamma=0.1, seed=3).same_values(planted(gamma=0.1, seed=4))


@pytest.mark.parametrize("bad", [{"points": 1}, {"dimension": 0}, {"seed": -1}, {"noise": 2}, {"gamma": 2}])
def test_bad_options_are_named(bad):
    with pytest.raises(certcheck.InputError, match=next(iter(bad))):
        planted(**{"gamma": 0.1} | bad)
