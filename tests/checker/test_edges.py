"""Each limit at its exact value, and each malformed part by itself."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import model_field
from certcheck.checker.conflicts import Conflict, check_conflict
from certcheck.checker.ledger import Ledger, Receipt
from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record
from certcheck.checker.screen import ConflictChecker
from certcheck.checker.stream import proved_lower_bound
from certcheck.checker.subproof import FORCE, Subproof
from certcheck.problem.errors import InputError, ProofError
from certcheck.verification.kinds import check_certificate
from tests.checker.building import TRIANGLE_PAIRS, close, points, proved, right, split, subproof, triangle

TRIANGLE = Points.of(triangle())
PACK = close((0, 1), (1, 1), (2, 1))
LONG_PAIRS = [Conflict(list(pair), [1, 1]) for pair in TRIANGLE_PAIRS]


def in_two_parts():
    first = subproof(3, 0, [], [split(right(0))])
    second = subproof(3, 0, [], [close(), close()], roots=[[1, 0, 0], [2, 0, 0]])
    return proved_lower_bound(TRIANGLE, [first.record, second.record])


@pytest.mark.parametrize(
    ("limit", "needed", "check"),
    [
        ("conflicts.MAX_CONFLICT_CELLS", 6, lambda: check_conflict(TRIANGLE, LONG_PAIRS[0])),
        ("conflicts.MAX_CONFLICT_CELLS", 6, lambda: proved(TRIANGLE, 0, [{0: 1, 2: 1}], [close()])),
        ("conflicts.MAX_CONFLICT_CELLS", 9, lambda: proved(TRIANGLE, 0, [{0: 1, 2: 1}, {0: 1, 2: 1, 4: 1}], [close()])),
        ("tree.MAX_STEP_LITERALS", 6, lambda: proved(TRIANGLE, 2, TRIANGLE_PAIRS, [PACK], unit="1/2")),
        ("tree.MAX_OPEN_BYTES", 6, in_two_parts),
        ("ledger.MAX_OPEN_BYTES", 6, in_two_parts),
    ],
)
def test_a_limit_is_exact(monkeypatch, limit, needed, check):
    monkeypatch.setattr(f"certcheck.checker.{limit}", needed)
    check()
    monkeypatch.setattr(f"certcheck.checker.{limit}", needed - 1)
    with pytest.raises(ProofError, match="more than"):
        check()


@pytest.mark.parametrize(
    "changes",
    [
        {"bound": 2.0},
        {"share_unit": 0.5},
        {"share_unit": Fraction(0)},
        {"shares": np.array([1.0, 1.0, 1.0])},
        {"shares": np.array([[1], [1], [1]])},
        {"shares": np.array([1, 1, -1])},
        {"shares": np.array([1, 1])},
        {"kinds": np.array([3, 3])},
        {"use_counts": np.array([3, 0])},
        {"use_counts": np.array([2])},
        {"assume_counts": np.array([1])},
        {"sizes": np.array([2, 2, 1])},
        {"sizes": np.array([2**63 - 1, 2**63 - 1, 8])},
        {"multipliers": np.array([1] * 5)},
    ],
    ids=str,
)
def test_a_malformed_subproof_cannot_be_made(changes):
    with pytest.raises(ProofError):
        replace(subproof(3, 2, TRIANGLE_PAIRS, [PACK], unit="1/2"), **changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"long_sizes": [2, 2, 1]},
        {"long_sizes": [3, 3, 0]},
        {"long_sizes": [4, 4, -2]},
        {"long_refuted": [0, 0]},
        {"long_multipliers": [1] * 7},
        {"further": [1]},
    ],
    ids=str,
)
def test_a_malformed_record_cannot_be_read(changes):
    fields, arrays = decode_record(subproof(3, 2, [], [PACK], unit="1/2", long=LONG_PAIRS).record)
    with pytest.raises(ProofError):
        Subproof.from_record(encode_record(fields, arrays | {name: np.array(new) for name, new in changes.items()}))


@pytest.mark.parametrize("scale", [2**bits + step for bits in (20, 31, 32, 60, 61, 62, 63) for step in (-1, 0)])
def test_sums_near_the_end_of_int64_do_not_wrap(scale):
    heavy = Points.of(triangle([scale, scale, scale - 1]))
    assert proved(heavy, scale, TRIANGLE_PAIRS, [close((0, 3))], unit=f"{scale}/3") == scale
    for steps, unit in (([close(*[(0, min(scale, 2**62))] * 8)], 1), ([close((0, 2**32))], 2**32 * scale)):
        with pytest.raises(ProofError, match="beyond its weight"):
            proved(heavy, 0, TRIANGLE_PAIRS, steps, unit=unit)
    assert points([[scale], [1]], [-1, 1], 1, budget=[f"1/{scale}"]).literals[0, 0] == -scale * scale


def test_a_sample_too_wide_to_read_is_not_written(monkeypatch, tmp_path):
    certificate = Certificate({}, samples=[triangle().sample])
    monkeypatch.setattr("certcheck.checker.certificate.MAX_SAMPLE_BYTES", 9)
    certificate.save(tmp_path / "a.cert")
    Certificate.load(tmp_path / "a.cert")
    monkeypatch.setattr("certcheck.checker.certificate.MAX_SAMPLE_BYTES", 8)
    with pytest.raises(InputError, match="round them"):
        certificate.save(tmp_path / "a.cert")
    with pytest.raises(ProofError, match="more than 8 bytes"):
        Certificate.load(tmp_path / "a.cert")


@pytest.mark.parametrize("conflict", [([0, 2], [1, 1, 1]), ([0, -4], [1, 1]), ([0, 6], [1, 1])], ids=str)
def test_one_bad_entry_spoils_a_long_conflict(conflict):
    with pytest.raises(ProofError):
        check_conflict(TRIANGLE, Conflict(*conflict))


@pytest.mark.parametrize(("sizes", "literals"), [([2, 0], [0, 2]), ([2], [0, -4]), ([2], [0, 6])], ids=str)
def test_one_bad_entry_spoils_a_batch(sizes, literals):
    with pytest.raises(ProofError, match=r"is empty|does not exist"):
        ConflictChecker(TRIANGLE).check(np.array(sizes), np.array(literals), np.array([1, 1]))


def test_one_long_multiplier_does_not_wrap_a_sum_to_zero():
    with pytest.raises(ProofError, match="do not show"):
        proved(points([[4], [8]], [1, 1], 1), 0, [{right(0): 2**62, right(1): 1}], [close()])


def test_a_tie_in_l1_leaves_the_other_weights_free():
    with pytest.raises(ProofError):
        check_conflict(points([[1, 0], [0, -1]], [1, 1], 1, 1), Conflict([0, 2], [1, 1], refuted=1))


def test_a_subproof_needs_a_root_and_literals_that_exist():
    rootless = replace(subproof(3, 0, [], []), roots=np.array([], np.int64))
    for part in (rootless, subproof(3, 0, [], [split(6)])):
        with pytest.raises(ProofError, match=r"roots are not|does not exist"):
            proved_lower_bound(TRIANGLE, [part.record])


def test_every_root_must_be_open():
    with pytest.raises(ProofError, match="not open"):
        Ledger(TRIANGLE).enter(Receipt(0, [bytes(3), b"\1\0\0"], []))


def test_two_conflicts_of_a_force_step_do_not_pool_their_loose_literals():
    table = points([[1], [-1], [2], [-2]], [1] * 4, 1)
    steps = [split(right(0)), split(right(1)), (FORCE, [5, 7], [(1, 0), (0, 0)])]
    with pytest.raises(ProofError, match="does not force"):
        proved(table, 0, [{0: 1, 2: 1}, {4: 1, 6: 1}], steps)


def test_a_step_larger_than_a_batch_is_checked(monkeypatch):
    for module in ("tree", "screen"):
        monkeypatch.setattr(f"certcheck.checker.{module}._CELLS_AT_ONCE", 1)
    assert proved(TRIANGLE, 2, TRIANGLE_PAIRS, [split(0), PACK, close((1, 2))], unit="1/2") == 2


def test_products_of_short_numbers_do_not_wrap():
    heavy = Points.of(triangle([2**40, 2**40, 1]))
    assert proved(heavy, 1, TRIANGLE_PAIRS, [close((0, 1))], unit=Fraction(1, 2**30)) == 1
    with pytest.raises(ProofError, match="beyond its weight"):
        proved(TRIANGLE, 0, TRIANGLE_PAIRS, [close(*[(0, 2**60)] * 16)])
    assert points([[2**40, 1]], [1], 1, budget=[Fraction(1, 2**40), 1]).literals[0, 0] == 2**80


@pytest.mark.parametrize("unit", [2**70, Fraction(1, 2**70)])
def test_a_long_share_unit_with_no_shares_and_no_weight(unit):
    assert proved(Points.of(triangle([0, 0, 0])), 0, [], [close()], unit=unit) == 0


def test_a_model_may_not_name_features_that_the_sample_does_not():
    with pytest.raises(ProofError, match="not the sample's"):
        model_field({"model": {"weights": ["1", "0"], "features": ["a", "b"]}}, "model", triangle().sample)


def test_a_fault_of_the_checker_is_not_blamed_on_the_certificate(monkeypatch):
    monkeypatch.setattr("certcheck.checker.bounds.check_opt", lambda *_: int("a fault"))
    with pytest.raises(ValueError, match="a fault"):
        check_certificate(Certificate({"kind": "opt"}))
