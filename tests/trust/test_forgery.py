import pytest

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
