"""Predicates by name, truth table or function."""

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from certcheck.csp.model.basics import Flags, Signs, all_patterns, require_at_most
from certcheck.csp.model.huang import MAX_SINGLETONS, Huang
from certcheck.csp.model.predicate import MAX_TABLE_ARITY, Predicate, TruthTable, table_text
from certcheck.csp.model.symmetric import Blocks, FourBlocks, Symmetric
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError

MAX_ARITY = 4096
MAX_BLOCK = 99

# The accepted weights w, from the numbers in the name.
_SYMMETRIC: dict[tuple[str, int], Callable[..., Flags]] = {
    ("SAT", 1): lambda w, arity: w >= 1,
    ("AND", 1): lambda w, arity: w == arity,
    ("MAJ", 1): lambda w, arity: 2 * w > arity,
    ("XOR", 1): lambda w, arity: w % 2 == 1,
    ("NAE", 1): lambda w, arity: (w > 0) & (w < arity),
    ("T", 2): lambda w, arity, least: w >= least,
    ("EXACTLY", 2): lambda w, arity, count: w == count,
}
_NAMES = "SAT_K, AND_K, MAJ_K, XOR_K, NAE_K, T_K_L, EXACTLY_K_L, HUANG_K_R, P_K, Q_K_B, NOTQ_K_B or a table like 0xe8"


def as_predicate(given: Any) -> Predicate:
    if isinstance(given, Predicate):
        return given
    text = given.strip().upper() if isinstance(given, str) else ""
    if match := re.fullmatch(r"(?:TABLE_([0-9]{1,9})_)?0X([0-9A-F]+)", text):
        return _of_digits(match[2], match[1])
    if match := re.fullmatch(r"([A-Z]+)_?([0-9]{1,18}(?:_[0-9]{1,18})?)", text):
        family, numbers = match[1], [int(number) for number in match[2].split("_")]
        if predicate := _of_family(family, numbers, "_".join(map(str, [family, *numbers]))):
            return predicate
    raise InputError(f"the predicate is {given!r:.40}; give {_NAMES}")


def predicate_of(function: Callable[[tuple[int, ...]], Any], arity: int) -> Predicate:
    """The predicate that accepts a tuple of ±1 where `function` is true.

    Args:
        arity: The length of the tuples.
    """
    patterns = all_patterns(require_whole(arity, "the arity of a truth table", 1, MAX_TABLE_ARITY)).tolist()
    return _of_table(np.array([bool(function(tuple(pattern))) for pattern in patterns]))


def _of_family(family: str, numbers: list[int], name: str) -> Predicate | None:
    first, last = numbers[0], numbers[-1]
    if rule := _SYMMETRIC.get((family, len(numbers))):
        require_whole(first, f"the arity of {name}", 1, MAX_ARITY)
        require_whole(last, f"the last number of {name}", 0, first)
        if family == "MAJ" and first % 2 == 0:
            raise InputError(f"{name} has an even arity; give an odd one, or T_{first}_{first // 2 + 1}")
        return Symmetric(name, rule(np.arange(first + 1), *numbers))
    if (family, len(numbers)) == ("HUANG", 2):
        require_whole(first, f"the first number of {name}", 3, MAX_SINGLETONS)
        return Huang(first, require_whole(last, f"the radius of {name}", 0, first + math.comb(first, 3)))
    if (family, len(numbers)) not in (("P", 1), ("Q", 2), ("NOTQ", 2)):
        return None
    if require_whole(first, f"the block size of {name}", 3, MAX_BLOCK) % 2 == 0:
        raise InputError(f"{name} has blocks of even size; give an odd one")
    if family == "P":
        return FourBlocks(first)
    return Blocks(first, require_whole(last, f"the number of blocks of {name}", 2, 4), negated=family == "NOTQ")


def _of_digits(digits: str, stated_arity: str | None) -> Predicate:
    require_at_most(len(digits), 1 << MAX_TABLE_ARITY - 2, "hex digits in the table", "use a family's name")
    if stated_arity is None and len(digits).bit_count() != 1:
        raise InputError(f"the table has {len(digits)} hex digits; give 2^K/4 with leading zeros, or TABLE_K_0x...")
    arity = int(stated_arity or len(digits).bit_length() + 1)
    size, number = 1 << require_whole(arity, "the arity of a truth table", 1, MAX_TABLE_ARITY), int(digits, 16)
    if number >> size:
        raise InputError(f"the table has {number.bit_length()} bits, but arity {arity} has {size}; raise the arity")
    packed = np.frombuffer(number.to_bytes(size // 8 + 1, "little"), np.uint8)
    return _of_table(np.unpackbits(packed, count=size, bitorder="little") > 0)


def _of_table(table: Flags) -> Predicate:
    arity = len(table).bit_length() - 1
    name = f"TABLE_{arity}_{table_text(table)}"
    by_weight = table[(1 << np.arange(arity + 1)) - 1]
    symmetric = (by_weight[np.bitwise_count(np.arange(len(table)))] == table).all()
    return Symmetric(name, by_weight) if symmetric else TruthTable(name, table)


def as_shift(given: Any, predicate: Predicate) -> Signs:
    """A number, or its hex text, in which bit j says that coordinate j + 1 is negated."""
    number = int(given, 16) if isinstance(given, str) and re.fullmatch(r"0[xX][0-9a-fA-F]+", given) else given
    if type(number) is not int or number < 0 or number >> predicate.arity:
        raise InputError(f"the shift is {given!r:.40}; give up to {predicate.arity} bits in hex, like 0x1")
    return np.array([1 - 2 * (number >> place & 1) for place in range(predicate.arity)], np.int8)


def shift_text(shift: Signs) -> str:
    return hex(sum(1 << place for place in np.flatnonzero(shift < 0).tolist()))
