import math
from collections import Counter
from fractions import Fraction

import pytest

import certcheck
from certcheck import csp
from certcheck.csp.model.names import as_shift

# name, table, VAL_lower, VAL_2, VAL_3, VAL_4, VAR_0, shifts
KNOWN = """
SAT_2 0xe 3/4 3/4 3/4 3/4 2 0
SAT_3 0xfe 7/8 1 7/8 7/8 3 0
SAT_4 0xfffe 15/16 1 1 15/16 4 0
XOR_2 0x6 1/2 1/2 1/2 1/2 2 2
XOR_3 0x96 1/2 1 1/2 1/2 3 4
XOR_4 0x6996 1/2 1 1 1/2 4 8
MAJ_3 0xe8 1/2 3/4 1/2 1/2 2 1
MAJ_5 0xfee8e880 1/2 5/6 11/16 11/16 3 1
AND_4 0x8000 1/16 1/6 1/8 1/16 1 15
T_4_2 0xfee8 11/16 7/8 7/8 11/16 3 0
T_5_2 0xfffefee8 13/16 1 15/16 15/16 4 0
T_5_4 0xe8808000 3/16 1/3 5/16 5/16 2 16
NAE_3 0x7e 3/4 3/4 3/4 3/4 3 0
EXACTLY_3_1 0x16 3/8 3/4 3/8 3/8 2 4
0xd8 0xd8 1/2 1/2 1/2 1/2 2 1
0x69969696 0x69969696 1/2 1 3/4 3/4 4 4
T_10_7 - 11/64 3/8 5/14 5/14 4 -
T_100_60 - - 31/156 335/1872 511/4896 41 -
MAJ_101 - 1/2 101/102 3851/3952 31393/39168 51 -
MAJ_1001 - 1/2 1001/1002 376001/377002 523199/635040 501 -
"""


@pytest.mark.parametrize("row", KNOWN.strip().splitlines())
def test_known_values(row):
    name, *expected = row.split()
    facts = csp.predicate(name, t=4)
    found = [facts.table, facts.val_lower, facts.val_upper, facts.val_t[3], facts.val_t[4], facts.var0, facts.shifts]
    assert ["-" if known == "-" else str(own) for own, known in zip(found, expected, strict=True)] == expected
    assert certcheck.verify(facts.certificate)


@pytest.mark.parametrize("arity", range(2, 32))
def test_thresholds_and_conjunctions(arity):
    reaching = [least for least in range(1, arity + 1) if csp.predicate(f"T_{arity}_{least}").val_upper == 1]
    assert reaching == list(range(1, (arity - 1) // 2 + 1))
    assert csp.predicate(f"AND_{arity}").val_upper == Fraction(1, arity + 2 - arity % 2)


def test_all_predicates_of_arity_three():
    values = Counter(str(csp.predicate(f"0x{table:02x}").val_upper) for table in range(256))
    assert values == {"0": 1, "1/4": 24, "1/2": 96, "3/4": 104, "1": 31}


def test_majority_has_the_known_solution():
    (program,) = csp.predicate("MAJ_7").evidence["programs"]["2"]
    assert program["distribution"] == [{"orbit": [0], "mass": "1/8"}, {"orbit": [4], "mass": "7/8"}]


def test_huang():
    facts = [csp.predicate(f"HUANG_{k}_{k}") for k in (3, 4, 5, 6)]
    assert [each.covering_radius for each in facts] == [1, 2, 5, 9]
    assert [each.var0 for each in facts[:3]] == [math.inf] * 3
    assert facts[3].shifts == 0
    large = csp.predicate("HUANG_7_7", shift="0x145e6c3f339")
    assert (large.arity, large.is_shift) == (42, {"0x145e6c3f339": True})
    assert large.predicate.distance(as_shift("0x145e6c3f339", large.predicate)) == 15
    assert csp.predicate("HUANG_7_7", shift=large.shift)
    code = csp.predicate("HUANG_4_0", t=3)
    assert (code.val_lower, code.val_t[3], code.var0) == (Fraction(1, 16), 1, 4)
    ball = csp.predicate("HUANG_5_2", shift="0x1f")
    assert (ball.val_lower, ball.is_shift) == (Fraction(121, 1024), {"0x1f": True})


def test_blocks():
    facts = csp.predicate("P_3")
    assert (facts.val_lower, facts.val_upper, facts.var0) == (Fraction(4069695, 16777216), Fraction(6, 7), 3)
    assert [str(csp.predicate(f"NOTQ_{k}_3").val_upper) for k in (3, 5, 7)] == ["45/68", "15/16", "61/62"]
    for k in range(5, 22, 2):
        facts = csp.predicate(f"P_{k}")
        assert (facts.val_upper, facts.var0) == (1, (k + 3) // 2)
        assert (csp.predicate(f"NOTQ_{k}_3").val_upper == 1) == (k >= 9)
        assert csp.predicate(f"NOTQ_{k}_2").val_upper < 1


def test_questions_with_the_answer_no_fail():
    assert csp.predicate("MAJ_3", implies="SAT_3", shift="0x7")
    assert csp.predicate("SAT_3", implies="MAJ_3").outcome == 1
    assert csp.predicate("MAJ_3", shift="0x1").outcome == 1
    assert csp.predicate("T_101_60", implies="MAJ_101").implies == {"MAJ_101": True}


def test_a_stop_leaves_proved_bounds():
    facts = csp.predicate("MAJ_5", time_limit=0)
    assert not facts and facts.val_upper is None and facts.val_t_bounds == {2: (Fraction(1, 2), 1)}
    assert certcheck.verify(facts.certificate).outcome == 3


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("MAJ_999999999", {}, "1 to 4,096"),
        ("MAJ_4", {}, "T_4_3"),
        ("T_3_4", {}, "0 to 3"),
        ("TABLE_40_0x1", {}, "1 to 16"),
        ("TABLE_2_0xff", {}, "8 bits"),
        ("0x123", {}, "3 hex digits"),
        pytest.param("0x" + "1" * 32768, {}, "limit is 16,384", id="long table"),
        pytest.param("0x" + "12" * 512, {"t": 4}, "the limit is", id="large program"),
        ("HUANG_8_8", {}, "3 to 7"),
        ("HUANG_7_9", {}, "limit is 20"),
        ("P_99", {}, "limit is 2,000,000"),
        ("MAJ_3", {"t": 13}, "0 to 12"),
        ("MAJ_3", {"shift": "0x8"}, "up to 3 bits"),
        ("MAJ_3", {"implies": "SAT_4"}, "arity 4"),
        ("majority", {}, "MAJ_K"),
    ],
)
def test_refusals(name, options, message):
    with pytest.raises(certcheck.InputError, match=message):
        csp.predicate(name, **options)
