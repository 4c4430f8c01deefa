"""Lemma 12 by exact binomial sums, and the parameters that section 4.2 derives from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from typing import Any, Literal, NamedTuple

from certcheck.checker.certificate import Certificate
from certcheck.checker.checks import side_text
from certcheck.checker.claims import Outcome, rational_field
from certcheck.checker.records import field
from certcheck.labelcover.model.instance import weak_threshold
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError

# m₀·Δ for m₀ = 15 and C = 1/√61. Lemma 12 is false for any smaller m₀, and larger ones give a larger product.
LEAST_K0 = 9_150_000
MAX_TERMS = 50_000
_LARGEST_SIZE = 10**200

_NEEDED = Fraction(2, 5)
_BERRY_ESSEEN = Fraction(56, 100)
# Just above 1/√(2π).
_NORMAL_DENSITY = Fraction(39895, 100_000)


class Quantile(NamedTuple):
    """The largest value with Pr[S_m ≥ value] ≥ 0.4."""

    m: int
    value: int

    @property
    def c_squared(self) -> Fraction:
        """Lemma 12 holds at this m exactly if C² is at most this."""
        return Fraction(max(self.value, 0) ** 2, self.m)


def quantiles() -> Iterator[Quantile]:
    """For m = 1, 2, ..."""
    # `ways` counts the sign vectors with `plus` or more plus signs, and `edge` those with just so many.
    plus, ways, edge = 0, 1, 1
    for m in count(1):
        below = edge * plus // (m - plus)
        ways, edge = 2 * ways + below, edge + below
        while 5 * (ways - edge) >= 2 << m:
            plus, ways, edge = plus + 1, ways - edge, edge * (m - plus) // (plus + 1)
        yield Quantile(m, 2 * plus - m)


def tail(m: int, c_squared: Fraction) -> Fraction:
    """Pr[S_m ≥ C√m], for C > 0."""
    plus = next(plus for plus in count(m // 2 + 1) if (2 * plus - m) ** 2 >= c_squared * m)
    return Fraction(2**m - sum(math.comb(m, middle) for middle in range(m - plus + 1, plus)), 2 ** (m + 1))


def normal_from(c_squared: Fraction) -> int | None:
    """From this m on, the Berry–Esseen theorem gives the lemma."""
    # √ is rounded up, and the series of the normal integral ends on a positive term.
    c = Fraction(math.isqrt(math.ceil(c_squared * 10**18)) + 1, 10**9)
    room = Fraction(1, 2) - _NORMAL_DENSITY * (c - c**3 / 6 + c**5 / 40) - _NEEDED
    return math.ceil((_BERRY_ESSEEN / room) ** 2) if room > 0 else None


def largest_c_squared(m0: int) -> Fraction:
    """The least over m ≥ m₀, as far as exact sums reach."""
    least, enough = Fraction(1), None
    for quantile in islice(quantiles(), m0 - 1, MAX_TERMS):
        if quantile.c_squared < least:
            least, enough = quantile.c_squared, normal_from(quantile.c_squared)
        if not least or (enough and quantile.m >= enough):
            break
    return least


@dataclass(frozen=True, eq=False, repr=False)
class Constants:
    c_squared: Fraction
    m0: int
    # The sizes of an instance. By default k is k₀, and n that of one part with two labels and two symbols.
    given_k: int | None
    given_n: int | None

    def __post_init__(self) -> None:
        require_whole(self.m0, "m0", 1, MAX_TERMS)
        if not Fraction(1, 10**12) <= self.c_squared < 1:
            raise InputError(f"C² is {self.c_squared}; give a C from 0.000001 up to but not including 1")
        for name, size in (("k", self.given_k), ("n", self.given_n)):
            if size is not None and not (type(size) is int and 2 <= size <= _LARGEST_SIZE):
                raise InputError(f"{name} is {size!r:.60}; give a whole number from 2 to 1e200")

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> "Constants":
        claim = certificate.claim
        return cls(rational_field(claim, "c_squared"), *(field(claim, name, int) for name in ("m0", "k", "n")))

    @property
    def Delta(self) -> int:
        return math.ceil(10**4 / self.c_squared)

    @property
    def k0(self) -> int:
        return self.m0 * self.Delta

    @property
    def k(self) -> int:
        return self.given_k or self.k0

    @property
    def n(self) -> int:
        return self.given_n or 2 * self.k + 2 * math.ceil(Fraction(self.k, self.Delta))

    @property
    def delta(self) -> Fraction:
        return Fraction(1, 10 * self.Delta) ** 4

    @property
    def mu(self) -> Fraction:
        return weak_threshold(self.Delta)

    @property
    def gamma_squared(self) -> Fraction:
        return self.c_squared * self.Delta / (4 * self.k)

    @property
    def ell(self) -> int:
        return math.isqrt(math.ceil(self.delta**2 * self.k) - 1) + 1

    @property
    def q(self) -> Fraction | None:
        """None where it has too many digits to write."""
        return Fraction(1, 1000 * self.n**self.ell) if self.ell * self.n.bit_length() < 10_000 else None

    @property
    def exact_up_to(self) -> int:
        return max(self.m0, min(normal_from(self.c_squared) or MAX_TERMS, MAX_TERMS))

    @cached_property
    def critical_m(self) -> int:
        """The first m at which the lemma fails, or else the one that comes closest."""
        checked = list(islice(quantiles(), self.m0 - 1, self.exact_up_to))
        failing = (quantile for quantile in checked if quantile.c_squared < self.c_squared)
        return (next(failing, None) or min(checked, key=lambda quantile: quantile.c_squared)).m

    @cached_property
    def critical_tail(self) -> Fraction:
        return tail(self.critical_m, self.c_squared)

    @property
    def status(self) -> Literal["holds", "fails", "undecided"]:
        if self.critical_tail < _NEEDED:
            return "fails"
        return "holds" if (normal_from(self.c_squared) or math.inf) <= self.exact_up_to else "undecided"

    @property
    def outcome(self) -> Outcome:
        return {"holds": Outcome.PROVED, "fails": Outcome.FAILED, "undecided": Outcome.UNDECIDED}[self.status]

    def claim(self) -> dict[str, Any]:
        counts = {
            name: getattr(self, name) for name in ("m0", "Delta", "k0", "k", "n", "ell", "exact_up_to", "critical_m")
        }
        ratios = {
            name: side_text(getattr(self, name))
            for name in ("c_squared", "critical_tail", "delta", "mu", "gamma_squared")
        }
        q = self.q and str(self.q)
        return {"kind": "labelcover", "check": "constants", "status": self.status, **counts, **ratios, "q": q}

    def describe(self) -> str:
        lemma, span = f"Lemma 12 with C² = {self.c_squared} and m₀ = {self.m0}", f"up to m = {self.exact_up_to:,}"
        return {
            "holds": f"{lemma} holds: by exact sums {span}, and beyond by the Berry–Esseen theorem (constant 0.56).",
            "fails": f"{lemma} FAILS: Pr[S_m ≥ C√m] is below 0.4 at m = {self.critical_m}.",
            "undecided": f"{lemma} is undecided: it holds {span}, but the Berry–Esseen theorem leaves a gap.",
        }[self.status]
