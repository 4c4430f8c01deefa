"""Patterns of signs, and the limits on whatever grows exponentially."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.errors import InputError

# Entries are +1 and −1; in a partial pattern 0 means unset.
Signs = NDArray[np.int8]
Flags = NDArray[np.bool_]
Literals = NDArray[np.int64]


class TooLarge(InputError):
    """A size is past its limit. Nothing has been built yet."""


def require_at_most(size: int, limit: int, what: str, remedy: str) -> None:
    if size > limit:
        shown = f"{size:,}" if size < 10**15 else f"over 2^{size.bit_length() - 1}"
        raise TooLarge(f"there are {shown} {what}, but the limit is {limit:,}; {remedy}")


def one_of(value: Any, name: str, choices: Any) -> str:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} is {value!r:.40}; choose from {', '.join(choices)}")
    return value


def patterns_of(numbers: Any, arity: int) -> Signs:
    """Coordinate l of a pattern is +1 iff bit l of its number is set."""
    bits = np.asarray(numbers, np.int64)[..., None] >> np.arange(arity) & 1
    return (2 * bits - 1).astype(np.int8)


def numbers_of(patterns: Signs) -> Literals:
    return (patterns > 0) @ (1 << np.arange(patterns.shape[-1]))


def signs_text(signs: Any) -> str:
    return "".join("+" if sign > 0 else "-" for sign in signs)


def all_patterns(arity: int) -> Signs:
    return patterns_of(np.arange(1 << arity), arity)


def hadamard(values: NDArray[Any]) -> NDArray[Any]:
    """Entry x of the result is Σ_S values[S]·(−1)^|S ∩ x|. The caller keeps Σ|values| within the type."""
    values = values.copy()
    for bit in range(len(values).bit_length() - 1):
        pairs = values.reshape(-1, 2, 1 << bit)
        low = pairs[:, 0].copy()
        pairs[:, 0] += pairs[:, 1]
        np.subtract(low, pairs[:, 1], out=pairs[:, 1])
    return values


def on_the_cube(coefficients: NDArray[Any]) -> NDArray[Any]:
    """The polynomial Σ_S coefficients[S]·Π_{i∈S} z_i at each pattern, by number."""
    return hadamard(coefficients)[::-1]
