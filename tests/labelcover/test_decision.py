import pytest

from certcheck import InputError, labelcover
from tests.labelcover.cases import stored


@pytest.mark.parametrize(
    ("name", "answer", "correct"),
    [
        ("yes_k6_d6", "YES", True),
        ("no_k6_d6_constant", "NO", True),
        ("no_k4_d4_injective", "YES", False),
        ("mid_k4_d2_frustrated", "YES", None),
    ],
)
def test_the_optimal_learner(name, answer, correct):
    result = labelcover.decide(stored(name))
    assert (result.answer, result.correct, bool(result)) == (answer, correct, correct is not False)


def test_a_learner_gets_draws_and_is_judged_on_the_distribution():
    seen = []

    def fit(X, y):
        seen.append((X.shape, sorted(set(y))))
        return [1, 0] * 4 + [4]

    assert labelcover.decide(stored("yes_k4_d4"), learner=fit, draws=30, both_labels=True).answer == "YES"
    assert seen == [((60, 9), [-1, 1])]
    with pytest.raises(InputError, match="outside the unit ball"):
        labelcover.decide(stored("yes_k4_d4"), learner=fit, draws=30, as_given=True)


def test_a_poor_learner_answers_wrongly():
    result = labelcover.decide(stored("yes_k4_d4"), learner=lambda X, y, sample_weight: [0] * 9)
    assert (result.error, result.answer, result.outcome.name) == (1, "NO", "FAILED")


@pytest.mark.parametrize("learner", ["optimal", "paper"])
def test_a_search_that_is_cut_short_gives_no_answer(learner):
    result = labelcover.decide(stored("no_k6_d6_constant"), learner=learner, time_limit=0)
    assert (result.answer, result.outcome.name) == (None, "UNDECIDED")


def test_an_unknown_learner_is_refused():
    with pytest.raises(InputError, match="optimal, paper or module:function"):
        labelcover.decide(stored("yes_k4_d4"), learner="best")
