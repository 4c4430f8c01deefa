import json
from fractions import Fraction

import pytest

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.sample import Sample
from tests.checker.building import problem


def test_normalizing_is_exact_where_the_length_is_rational():
    assert Halfspace([3, -4], 10).normalized(2) == Halfspace(["3/5", "-4/5"], 2)
    assert Halfspace([3, -4]).normalized("inf") == Halfspace(["3/7", "-4/7"])
    assert Halfspace([0, 0], 1).normalized(2) == Halfspace([0, 0], 1)


@pytest.mark.parametrize("norm", [2, 3, "3/2", "2.345"])
def test_normalizing_lands_just_inside_an_irrational_sphere(norm):
    ball, scaled = problem([[0, 0]], [1], norm=norm), Halfspace([1, "-0.3"]).normalized(norm)
    assert ball.contains(scaled)
    assert not ball.contains(scaled.scaled(1 + Fraction(1, 10**18)))


def test_scores_do_not_wrap_around():
    assert Halfspace([4, 4]).predict(Sample([[2**60, 2**60], [-1, 0], [0, 0]], [1, 1, 1])).tolist() == [1, -1, 1]


@pytest.mark.parametrize("weights", ["12", {"1": "five"}, {1, 2}, 3, None, [[1, 2]], [float("nan")]], ids=str)
def test_weights_must_be_a_list_of_numbers(weights):
    with pytest.raises(InputError, match="model"):
        Halfspace(weights)


def test_a_model_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="1 weights and the sample has 2 features"):
        Halfspace([1]).predict(Sample([[1, 2]], [1]))


def test_a_saved_model_keeps_everything(tmp_path):
    model = Halfspace([0.1, "1/3"], -2, ["größe", "b"], ["no", "yes"], ties=-1)
    model.save(tmp_path / "model.json")
    assert Halfspace(**json.loads((tmp_path / "model.json").read_bytes())) == model
