"""One piece of a lower-bound proof, and its record."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, islice

import numpy as np

from certcheck.checker.conflicts import Conflict
from certcheck.checker.records import decode_record, encode_record, field
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import Integers, exact, integers

# What a node assumes of a point. Literal l is assumed when its point's state is RIGHT + l % 2.
FREE, RIGHT, WRONG = 0, 1, 2
# The kinds of step.
SPLIT, FORCE, HARDEN, CLOSE = 0, 1, 2, 3

_ARRAYS = ("roots", "kinds", "assume_counts", "assumes", "use_counts", "uses", "shares")
_ARRAYS_OF_CONFLICTS = ("sizes", "literals", "multipliers")
_ARRAYS_OF_LONG_CONFLICTS = ("long_sizes", "long_refuted", "long_literals", "long_multipliers")


@dataclass(frozen=True, eq=False)
class Subproof:
    """Shows that a hypothesis at one of the `roots` errs on at least `bound`, or lies in a node that is left open."""

    bound: int
    # The weight that a share of 1 stands for.
    share_unit: Fraction
    # The nodes to start from, one state for each point, the last node on top.
    roots: Integers
    # Step k has kinds[k], the next assume_counts[k] of `assumes`, and the next use_counts[k] of `uses` and `shares`.
    kinds: Integers
    assume_counts: Integers
    assumes: Integers
    use_counts: Integers
    uses: Integers
    shares: Integers
    # Conflict k has the next sizes[k] of `literals` and `multipliers`.
    sizes: Integers
    literals: Integers
    multipliers: Integers
    # Conflicts that need the pin rule or multipliers beyond int64. They are numbered after the others.
    long_conflicts: tuple[Conflict, ...] = ()

    def __post_init__(self) -> None:
        if type(self.bound) is not int or type(self.share_unit) is not Fraction or self.share_unit <= 0:
            raise ProofError("a subproof needs an integer bound and a positive share unit")
        for name in _ARRAYS + _ARRAYS_OF_CONFLICTS:
            values = getattr(self, name)
            if values.dtype != np.int64 or values.ndim != 1 or values.min(initial=0) < 0:
                raise ProofError(f"{name} must be a list of integers from 0 to 2^63 - 1")
            # What is saved later must be what was checked.
            values.setflags(write=False)
        if not len(self.kinds) == len(self.assume_counts) == len(self.use_counts):
            raise ProofError("every step needs a kind and two counts")
        _require_partition(self.assume_counts, self.assumes)
        _require_partition(self.use_counts, self.uses, self.shares)
        _require_partition(self.sizes, self.literals, self.multipliers)

    @cached_property
    def record(self) -> bytes:
        long = self.long_conflicts
        long_arrays = (
            [len(conflict.literals) for conflict in long],
            [conflict.refuted for conflict in long],
            list(chain.from_iterable(conflict.literals for conflict in long)),
            list(chain.from_iterable(conflict.multipliers for conflict in long)),
        )
        arrays = {name: getattr(self, name) for name in _ARRAYS + _ARRAYS_OF_CONFLICTS}
        arrays |= dict(zip(_ARRAYS_OF_LONG_CONFLICTS, map(integers, long_arrays), strict=True))
        return encode_record({"bound": self.bound, "share_unit": str(self.share_unit)}, arrays)

    @classmethod
    def from_record(cls, record: bytes) -> "Subproof":
        fields, arrays = decode_record(record)
        if tuple(arrays) != _ARRAYS + _ARRAYS_OF_CONFLICTS + _ARRAYS_OF_LONG_CONFLICTS:
            raise ProofError(f"a subproof has the wrong arrays: {list(arrays)[:20]!r:.300}")
        sizes, refuted, literals, multipliers = (arrays.pop(name) for name in _ARRAYS_OF_LONG_CONFLICTS)
        _require_partition(sizes, literals, multipliers)
        if len(refuted) != len(sizes) or sizes.min(initial=1) < 1:
            raise ProofError("every long conflict needs literals and a count of refuted ones")
        each_literal, each_multiplier = iter(literals.tolist()), iter(multipliers.tolist())
        long = tuple(
            Conflict(list(islice(each_literal, size)), list(islice(each_multiplier, size)), count)
            for size, count in zip(sizes.tolist(), refuted.tolist(), strict=True)
        )
        unit = exact(field(fields, "share_unit", str), "share_unit")
        return cls(field(fields, "bound", int), unit, **arrays, long_conflicts=long)


def _require_partition(counts: Integers, *lists: Integers) -> None:
    length = len(lists[0])
    # Each count is tested first, so that their sum cannot wrap around.
    if counts.max(initial=0) > length or counts.sum() != length or len(lists[-1]) != length:
        raise ProofError("a subproof's counts do not add up to the lengths of its lists")
