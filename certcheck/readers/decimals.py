"""Reading many decimal numbers at once. Text is read digit by digit, so that no float is involved."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.numbers import INT64_LIMIT, MAX_EXPONENT, Integers
from certcheck.readers.floats import shortest_decimals

_LONGEST = 40
_CELLS_AT_ONCE = 1 << 14
_POWERS = 10 ** np.arange(20, dtype=np.uint64)


class Decimals(NamedTuple):
    """Where `parsed`, a cell is ±digits·10^exponent. Elsewhere it is for `exact` to judge, and digits is 0."""

    parsed: NDArray[np.bool_]
    negative: NDArray[np.bool_]
    digits: NDArray[np.uint64]
    exponents: NDArray[np.int16]

    def over_power_of_ten(self) -> tuple[Integers, int]:
        places = max(0, -int(self.exponents.min()))
        shifts = np.where(self.digits > 0, self.exponents + places, 0)
        if shifts.max() < len(_POWERS) and (self.digits <= np.uint64(INT64_LIMIT - 1) // _POWERS[shifts]).all():
            return (self.digits * _POWERS[shifts]).astype(np.int64) * np.where(self.negative, -1, 1), 10**places
        powers = [sign * 10**shift for shift in range(int(shifts.max()) + 1) for sign in (1, -1)]
        return self.digits.astype(object) * np.array(powers, object)[2 * shifts + self.negative], 10**places


def parse_decimals(cells: NDArray[Any]) -> Decimals:
    """Take a flat array of text, or of floats, which stand for their shortest decimals."""
    parse = _parse_floats if cells.dtype.kind == "f" else _parse_text
    parts = [parse(cells[at : at + _CELLS_AT_ONCE]) for at in range(0, len(cells), _CELLS_AT_ONCE)]
    return Decimals(*map(np.concatenate, zip(*parts, strict=True)))


def _parse_floats(cells: NDArray[Any]) -> Decimals:
    sure, digits, places = shortest_decimals(cells)
    decimals = Decimals(sure.copy(), cells < 0, *_without_trailing_zeros(digits.astype(np.uint64), -places))
    if not sure.all():
        others = cells[~sure]
        # NumPy's legacy printing, which the caller may have chosen, rounds.
        with np.printoptions(legacy=False):
            text = np.array(list(map(repr, others.tolist()))) if cells.dtype == np.float64 else others.astype(str)
        for values, printed in zip(decimals, _parse_text(text), strict=True):
            np.asarray(values)[~sure] = printed
    return decimals


def _characters(cells: NDArray[Any]) -> NDArray[np.uint8]:
    """Row k has each cell's k-th character, or 0 after its end. A cell that is too long is left empty."""
    lengths = np.strings.str_len(cells)
    width = int(np.clip(lengths.max(), 1, _LONGEST))
    codes = np.minimum(cells.astype(f"U{width}").view(np.uint32), 255).astype(np.uint8).reshape(-1, width).T.copy()
    codes[:, (codes > 0).sum(axis=0) != lengths] = 0
    return codes


def _parse_text(cells: NDArray[Any]) -> Decimals:
    codes = _characters(cells)
    count = codes.shape[1]
    digits, written_exponent, places = np.zeros(count, np.uint64), np.zeros(count, np.int16), np.zeros(count, np.int16)
    bad, has_digit, has_point, has_e, has_exponent, exponent_negative = np.zeros((6, count), np.bool_)
    may_sign = np.ones(count, np.bool_)
    for code in codes:
        value = code - np.uint8(ord("0"))
        digit, point, e, minus = value < 10, code == ord("."), code | 32 == ord("e"), code == ord("-")
        signed = (minus | (code == ord("+"))) & may_sign
        bad |= ~(digit | signed | (code == 0) | (point & ~has_point & ~has_e) | (e & has_digit & ~has_e))
        in_digits, in_exponent = digit & ~has_e, digit & has_e
        bad |= in_digits & (digits >= _POWERS[18])
        digits *= in_digits * np.uint8(9) + np.uint8(1)
        digits += value * in_digits
        places += in_digits & has_point
        if has_e.any():
            written_exponent = np.where(in_exponent, written_exponent * 10 + value, written_exponent)
            bad |= written_exponent > MAX_EXPONENT
            exponent_negative |= minus & has_e
            has_exponent |= in_exponent
        has_digit |= digit
        has_point |= point
        has_e |= e
        may_sign = e
    parsed = ~bad & has_digit & (has_e == has_exponent)
    digits *= parsed
    exponents = np.where(exponent_negative, -written_exponent, written_exponent) - places
    return Decimals(parsed, codes[0] == ord("-"), *_without_trailing_zeros(digits, exponents))


def _without_trailing_zeros(digits: Integers, exponents: Integers) -> tuple[Integers, Integers]:
    """Then a number such as 5.000000000000000000e-01 fits int64."""
    for zeros in (16, 8, 4, 2, 1):
        shorter = digits // _POWERS[zeros]
        whole = shorter * _POWERS[zeros] == digits
        digits = np.where(whole, shorter, digits)
        exponents += whole * np.int16(zeros)
    return digits, exponents * (digits > 0)
