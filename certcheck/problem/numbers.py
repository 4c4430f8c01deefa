"""Exact numbers, one at a time and as integer arrays."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError

Number = int | float | str | Fraction | Decimal | np.number
# int64 where every entry fits, else Python integers.
Integers = NDArray[Any]

INT64_LIMIT = 2**63
MAX_DIGITS = 4000
MAX_EXPONENT = 400
_TOO_LONG = 10**MAX_DIGITS
# Below this many cells, a loop in Python beats the fixed cost of the array operations.
FEW = 256

_NUMBER = re.compile(r"[-+]?(?:\d+/\d+|(?:\d+(?:\.\d*)?|\.\d+)(?:[eE](?P<exponent>[-+]?\d+))?)", re.ASCII)


def exact(value: Any, name: str) -> Fraction:
    """The value as written: text as its digits, a float as its shortest decimal in its own type."""
    if type(value) is Fraction and type(value.numerator) is type(value.denominator) is int:
        return require_short(value, name)
    if isinstance(value, Rational):
        return require_short(Fraction(int(value.numerator), int(value.denominator)), name)
    if isinstance(value, np.bool_):
        return Fraction(int(value))
    text = _written(value)
    if len(text) > MAX_DIGITS and max(map(len, text.lstrip("-").split("/", 1))) > MAX_DIGITS:
        raise InputError(f"{name} has {len(text):,} characters; the limit is {MAX_DIGITS:,}, so round it")
    match = _NUMBER.fullmatch(text)
    if not match:
        shown = text if isinstance(value, np.generic) else value
        raise InputError(
            f"{name} is {shown!r:.60}, not a finite number; write a decimal or a fraction, like 0.1 or 3/8"
        )
    if abs(int(match["exponent"] or 0)) > MAX_EXPONENT:
        raise InputError(f"{name} is {text:.60}; exponents are limited to ±{MAX_EXPONENT}, so rescale it")
    try:
        return require_short(Fraction(text), name)
    except ZeroDivisionError:
        raise InputError(f"{name} is {text:.60}, a division by zero; correct it") from None


def _written(value: Any) -> str:
    # Not str() for floats, which follows NumPy's print options.
    if isinstance(value, float):
        return float.__repr__(value)
    if isinstance(value, np.floating):
        return np.format_float_scientific(value, unique=True)
    return str(value).strip() if isinstance(value, str | Decimal) else ""


def require_short(value: Fraction, name: str) -> Fraction:
    """Whatever passes can be written as a fraction, and read back by `exact`."""
    if abs(value.numerator) >= _TOO_LONG or value.denominator >= _TOO_LONG:
        raise InputError(f"{name} has more than {MAX_DIGITS:,} digits, which is the limit; round or rescale it")
    return value


def non_negative(value: Any, name: str, *, at_most: int | None = None) -> Fraction:
    number = exact(value, name)
    if number < 0 or (at_most is not None and number > at_most):
        allowed = "of 0 or more" if at_most is None else f"from 0 to {at_most}"
        raise InputError(f"{name} is {value}; give a value {allowed}")
    return number


def over_common_denominator(values: Sequence[Fraction | Decimal | int]) -> tuple[list[int], int]:
    ratios = [value.as_integer_ratio() for value in values]
    common = common_multiple({denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def common_multiple(denominators: Iterable[int]) -> int:
    multiple = 1
    for denominator in denominators:
        multiple = math.lcm(multiple, denominator)
        if multiple.bit_length() > 3 * MAX_DIGITS:
            raise InputError(f"the numbers' common denominator passes {3 * MAX_DIGITS:,} bits; round them to decimals")
    return multiple


def integers(values: Any) -> Integers:
    try:
        return np.asarray(values, dtype=np.int64)
    except OverflowError:
        return np.asarray(values, dtype=object)


def magnitude(values: Integers) -> int:
    """The largest absolute value, as a Python integer."""
    if values.size < FEW // 4:
        return int(max(map(abs, values.ravel().tolist()), default=0))
    return max(int(values.max()), -int(values.min()))


def wide_enough(values: Integers, bound: int) -> Integers:
    """The values in a type that holds every integer up to `bound`, since NumPy wraps around silently."""
    return values if bound < INT64_LIMIT else values.astype(object)


def scalable(values: Integers, factor: int, addend: int = 0) -> Integers:
    """The values in a type that holds `factor` times any of them, plus `addend`. Neither may be negative."""
    return values if values.dtype == object else wide_enough(values, (magnitude(values) + 1) * factor + addend)


def products(table: Integers, vector: Sequence[int], addend: int = 0) -> Integers:
    """table @ vector + addend."""
    if table.dtype == object:
        return table @ np.array(vector, object) + addend
    largest = magnitude(table) + 1
    if largest * (sum(map(abs, vector)) + 1) + abs(addend) < INT64_LIMIT:
        return table @ np.array(vector, np.int64) + addend
    # Long multiplication by digits of so many bits needs a Python integer only for each row and digit.
    bits, length = 62 - (largest * len(vector)).bit_length(), max(map(abs, vector)).bit_length()
    if bits < 1 or 2 * length >= bits * len(vector):
        return products(table.astype(object), vector, addend)
    sums = np.full(len(table), addend, object)
    for shift in range(0, length, bits):
        digits = [(abs(entry) >> shift) % (1 << bits) * (-1 if entry < 0 else 1) for entry in vector]
        sums += (table @ np.array(digits, np.int64)).astype(object) << shift
    return sums


def total(values: Integers) -> int:
    return sum(values.tolist()) if values.size < FEW else int(scalable(values, values.size).sum())


def integer_root(value: int, degree: int) -> int:
    """The floor of the real root of a non-negative integer."""
    if value < 2 or degree == 1:
        return value
    half = value.bit_length() // degree // 2
    if half < 8:
        root = 0
        for bit in reversed(range(value.bit_length() // degree + 1)):
            candidate = root + (1 << bit)
            if candidate**degree <= value:
                root = candidate
        return root
    # Newton's method falls to the floor from above, here from a start that has half of the bits right.
    root = (integer_root(value >> half * degree, degree) + 1) << half
    while True:
        lower = ((degree - 1) * root + value // root ** (degree - 1)) // degree
        if lower >= root:
            return root
        root = lower


def plain(value: Fraction) -> str:
    """The number as a decimal where one is exact, else as a fraction."""
    places = value.denominator.bit_length()
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    # Through Decimal, because str() refuses a long integer, and products of the numbers given can be long.
    if value.denominator == 1:
        return str(Decimal(value.numerator))
    if remainder or places > MAX_DIGITS // 4:
        return f"{Decimal(value.numerator)}/{Decimal(value.denominator)}"
    digits = str(Decimal(scaled)).rjust(places + 1, "0")
    sign = "-" if value < 0 else ""
    return f"{sign}{digits[:-places]}.{digits[-places:].rstrip('0')}"
