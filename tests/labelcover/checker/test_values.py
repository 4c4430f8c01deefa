from fractions import Fraction
from itertools import product
from unittest.mock import patch

import pytest

import certcheck
from certcheck import labelcover
from certcheck.labelcover.checker.values import LEAF, tree_bound
from certcheck.labelcover.search.trees import Explorer
from certcheck.problem.errors import ProofError
from tests.labelcover.cases import stored

MAX_CUT = labelcover.read(stored("mid_k4_d2_frustrated")).instance


@pytest.mark.parametrize("seed", range(25))
def test_values_match_enumeration(seed):
    shape = {"degree": 2 + seed % 2, "parts": 1 + seed % 5, "sigma_u": 2 + seed % 3 // 2, "sigma_v": 2 + seed % 7}
    instance = labelcover.generate("random", k=6, **shape, seed=seed).instance
    labellings = list(product(range(instance.sigma_u), repeat=6))
    result = labelcover.value(instance)
    assert result.val == max(instance.value(labelling) for labelling in labellings)
    assert result.wval == max(instance.value(labelling, weak=True) for labelling in labellings)
    assert certcheck.verify(result.certificate)


def test_a_short_tree_gives_only_a_weak_bound():
    assert tree_bound(MAX_CUT, [LEAF], weak=False) == 6
    assert tree_bound(MAX_CUT, [0, 1, LEAF, LEAF, LEAF], weak=False) == 6


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        ([], "leaves a case open"),
        ([0, LEAF], "leaves a case open"),
        ([0, 0, LEAF, LEAF, LEAF], "splits twice"),
        ([LEAF, LEAF], "goes on"),
        ([4, LEAF, LEAF], "does not exist"),
        ([-2, LEAF, LEAF], "does not exist"),
        ([True, LEAF, LEAF], "does not exist"),
    ],
)
def test_a_bad_tree_is_rejected(tree, message):
    with pytest.raises(ProofError, match=message):
        tree_bound(MAX_CUT, tree, weak=False)


def test_a_time_limit_leaves_proved_bounds():
    result = labelcover.value(MAX_CUT, time_limit=0)
    assert result.val is None
    assert not result
    assert result.val_bounds.lower <= Fraction(2, 3) < result.val_bounds.upper
    assert certcheck.verify(result.certificate).valid


def test_several_processes_prove_the_same_values(monkeypatch):
    case = labelcover.generate("random", k=10, degree=2, parts=5, sigma_u=2, sigma_v=3)
    alone = labelcover.value(case, jobs=1)
    monkeypatch.setattr("certcheck.labelcover.search.labellings._ALONE_SECONDS", 0)
    with patch.object(Explorer, "explore_in", autospec=True, side_effect=Explorer.explore_in) as split:
        shared = labelcover.value(case, jobs=2)
    assert shared and (shared.val, shared.wval) == (alone.val, alone.wval)
    assert split.called
