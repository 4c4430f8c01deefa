from dataclasses import replace

import pytest

import certcheck
from certcheck.checker.points import Points
from certcheck.registry import CHECKERS
from tests.trust import honest
from tests.trust.forgery import forge


def test_no_false_claim_is_accepted():
    tally, false = forge([*honest.stored().values(), *honest.fresh(0), *honest.fresh(1)], 800, seed=0)
    assert false == []
    assert all(tally[kind]["rejected"] and tally[kind]["true"] for kind in CHECKERS)


@pytest.mark.parametrize(
    ("rule", "stand_in", "name"),
    [
        ("checker.conflicts._holder_rule", True, "opt-l1"),
        ("checker.conflicts._pin_rule", True, "opt-pin-l2"),
        ("checker.tree._check_packs", None, "opt-subproofs"),
        ("checker.groups.Allocation.take", None, "opt-groups"),
        ("csp.checker.value.dominates", True, "csp-value-polynomial"),
        ("labelcover.checker.values.tree_bound", 0, "labelcover-value"),
    ],
)
def test_the_forger_beats_a_checker_that_lacks_a_rule(monkeypatch, rule, stand_in, name):
    monkeypatch.setattr(f"certcheck.{rule}", lambda *_: stand_in)
    original = honest.stored()[name]
    assert any(forge([original], 50, seed)[1] for seed in range(20))


def test_no_false_claim_within_bounds_is_accepted():
    tally, false = forge([each for seed in range(3) for each in honest.within_bounds(seed)], 200, seed=0)
    assert false == []
    assert all(tally[kind]["rejected"] and tally[kind]["true"] for kind in ("opt", "certify", "curve", "attack"))


def test_the_forger_beats_a_checker_whose_literals_ignore_the_bounds(monkeypatch):
    original = certcheck.opt([[0, 4], [0, 2], [3, 4], [0, 0]], [1, 1, -1, -1], gamma="1/2", intercept=True).certificate
    unpatched = Points.of
    monkeypatch.setattr(Points, "of", lambda problem: unpatched(replace(problem, bounds=None)))
    assert any(forge([original], 50, seed)[1] for seed in range(20))
