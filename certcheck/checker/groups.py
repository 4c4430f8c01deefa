"""Sums over groups: if the groups share out the points' weights, OPT is at least the sum of their optima."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from certcheck.checker.points import Points
from certcheck.checker.records import decode_record, encode_record, field
from certcheck.problem.errors import ProofError
from certcheck.problem.numbers import Integers


@dataclass(frozen=True, eq=False)
class Group:
    """Some of the points, each with a part of its weight. Its subproofs number them from 0."""

    members: Integers
    weights: Integers

    def __post_init__(self) -> None:
        if not len(self.members) or self.members.shape != self.weights.shape:
            raise ProofError("a group needs members, and one weight for each")
        if self.members.min() < 0 or (self.members[1:] <= self.members[:-1]).any():
            raise ProofError("a group's members must be numbers of points, in rising order")
        if self.weights.min() < 1:
            raise ProofError("a group gives a member a weight that is not positive")
        self.members.setflags(write=False)
        self.weights.setflags(write=False)

    def points(self, whole: Points) -> Points:
        self.require_within(whole)
        return whole.restricted(self.members, self.weights)

    def require_within(self, whole: Points) -> None:
        if self.members[-1] >= len(whole):
            raise ProofError(f"a group names point {self.members[-1]!s:.40}, which does not exist")

    def record(self, subproofs: int) -> bytes:
        return encode_record({"subproofs": subproofs}, {"members": self.members, "weights": self.weights})

    @classmethod
    def from_record(cls, record: bytes) -> tuple["Group", int]:
        """The group, and the number of subproofs that follow it."""
        fields, arrays = decode_record(record)
        if tuple(arrays) != ("members", "weights"):
            raise ProofError(f"a group has the wrong arrays: {list(arrays)[:20]!r:.300}")
        subproofs = field(fields, "subproofs", int)
        if subproofs < 1:
            raise ProofError("a group needs at least one subproof")
        return cls(arrays["members"], arrays["weights"]), subproofs


def is_group(fields: Mapping[str, object]) -> bool:
    """Whether a proof's record with these JSON fields is a group, and not a subproof."""
    return "subproofs" in fields


class Allocation:
    """The weight of each point that no group has taken yet."""

    def __init__(self, points: Points) -> None:
        self._points = points
        self._left = points.weights.copy()

    def take(self, group: Group) -> None:
        group.require_within(self._points)
        left = self._left[group.members]
        if (group.weights > left).any():
            point = group.members[group.weights > left][0]
            raise ProofError(f"the groups count point {point} beyond its weight")
        self._left[group.members] = left - group.weights


class Piece(NamedTuple):
    """A subproof's record, and the group that it is about."""

    group_number: int
    # None for the whole sample.
    group: Group | None
    record: bytes


def pieces(points: Points, records: Iterable[bytes]) -> Iterator[Piece]:
    """A proof is either subproofs about the whole sample, or groups that are each followed by their subproofs."""
    rest = iter(records)
    first = next(rest, None)
    if first is None:
        return
    if not is_group(decode_record(first)[0]):
        for record in chain([first], rest):
            yield Piece(0, None, record)
        return
    allocation = Allocation(points)
    for number, group_record in enumerate(chain([first], rest)):
        group, subproofs = Group.from_record(group_record)
        allocation.take(group)
        for _ in range(subproofs):
            following = next(rest, None)
            if following is None:
                raise ProofError("the proof ends before the last subproof of a group")
            yield Piece(number, group, following)
