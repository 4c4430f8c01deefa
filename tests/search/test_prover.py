import signal
from fractions import Fraction
from pathlib import Path

import pytest

import certcheck

CASES = Path(__file__).parents[2] / "cases"
SONAR = {"X": certcheck.read(CASES / "sonar.csv"), "gamma": "0.025", "intercept": True}


def verified(result, tmp_path):
    result.certificate.save(tmp_path / "result.cert")
    return certcheck.verify(tmp_path / "result.cert")


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_any_number_of_jobs_proves_the_optimum(jobs, tmp_path):
    result = certcheck.opt(certcheck.read(CASES / "bupa130.csv"), gamma="0.005", intercept=True, jobs=jobs)
    assert (result.status, result.upper) == ("optimal", 35)
    assert len(result.proved.proof) > 1
    assert verified(result, tmp_path).valid


@pytest.mark.parametrize("limit", [0, 0.3])
def test_a_time_limit_gives_proved_bounds(limit, tmp_path):
    result = certcheck.opt(**SONAR, time_limit=limit)
    assert result.status == "bounded"
    assert not result
    assert verified(result, tmp_path).valid


def test_ctrl_c_keeps_the_bounds_shown_so_far(tmp_path):
    shown = []

    def interrupt_once_a_bound_is_proved(lower, upper):
        shown.append((lower, upper))
        if lower:
            signal.raise_signal(signal.SIGINT)

    result = certcheck.opt(**SONAR, progress=interrupt_once_a_bound_is_proved, time_limit=120)
    assert result.interrupted
    assert 0 < shown[-1][0] <= result.lower < result.upper <= shown[-1][1]
    assert verified(result, tmp_path).valid
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_certify_proves_only_the_bound_that_its_verdict_needs():
    question = {"X": certcheck.read(CASES / "heart180.csv"), "gamma": "0.02", "intercept": True}
    result = certcheck.certify(certcheck.opt(**question).witness, **question, delta="0.5")
    assert (result.verdict, result.error, result.lower, result.upper) == ("pass", 16, 11, 16)


def test_a_fail_comes_with_a_better_classifier():
    question = {"X": certcheck.read(CASES / "iris.csv"), "gamma": "0.03", "intercept": True}
    result = certcheck.certify([1, 0, 0, 0], **question, delta="0.5")
    assert result.verdict == "fail"
    assert (
        certcheck.certify(result.witness, **question, delta=100).error <= result.upper < result.error * Fraction(2, 3)
    )


def test_a_perfect_model_is_its_own_witness():
    result = certcheck.certify([1], [[1], [-1]], [1, -1], gamma="1/2")
    assert (result.verdict, result.lower, result.upper) == ("pass", 0, 0)


def test_too_many_features_are_refused_with_the_limit():
    with pytest.raises(certcheck.InputError, match="5,001 features; the search takes 5,000"):
        certcheck.opt([[0] * 5001, [1] * 5001], [1, -1], gamma="0.1", intercept=True)


@pytest.mark.parametrize("model", [[-1, 1, 1, 1], [1, 1, 1, 1], [0, 1, 0, 0]])
def test_a_fail_offers_a_good_classifier(model):
    result = certcheck.certify(model, certcheck.read(CASES / "iris.csv"), gamma="0.03", delta=0.5, intercept=True)
    assert (result.verdict, result.upper) == ("fail", 4)
