"""The groups whose bounds count, and the batches of new groups that may replace them."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from certcheck.checker.groups import Allocation, Group
from certcheck.checker.points import Points
from certcheck.checker.proof import Proof
from certcheck.search.groups.solving import GroupSearch
from certcheck.search.spool import SpooledProof


@dataclass(eq=False)
class Batch:
    """The `new` groups share out the same weights as the `old` ones."""

    old: Sequence[GroupSearch]
    # Empty while they are being dealt.
    new: Sequence[GroupSearch] = ()
    waiting: deque[GroupSearch] = field(default_factory=deque)
    busy: set[GroupSearch] = field(default_factory=set)
    # A first visit to each group with little work, which shows whether their size is right.
    piloting: bool = False
    # If not 0, the groups only use up the time that is left, and this is each one's part of it.
    leftover: float = 0.0
    # The group that was visited last.
    latest: GroupSearch | None = None


class Partition:
    def __init__(self, groups: Sequence[GroupSearch], settled: Sequence[GroupSearch]) -> None:
        """The `settled` groups count too, but are never dealt again."""
        self._counted, self._settled = {group: group.proved for group in (*groups, *settled)}, set(settled)
        self.lower = sum(bound for bound, _ in self._counted.values())

    def __iter__(self) -> Iterator[GroupSearch]:
        return (group for group in self._counted if group not in self._settled)

    def __contains__(self, group: GroupSearch) -> bool:
        return group in self._counted

    def update(self, batch: Batch, visited: Sequence[GroupSearch]) -> None:
        """Count the batch's progress, once its sum has caught up with that of the old groups."""
        if batch.new[0] not in self:
            if sum(group.proved[0] for group in batch.new) < sum(self._counted[group][0] for group in batch.old):
                return
            self.lower -= sum(self._counted.pop(group)[0] for group in batch.old)
            visited = batch.new
        for group in visited:
            before, self._counted[group] = self._counted.get(group, (0, None)), group.proved
            self.lower += self._counted[group][0] - before[0]

    def checked(self, points: Points) -> tuple[int, Proof]:
        """The sum and its proof. Raises ProofError unless the checker finds that the groups fit the weights."""
        allocation, parts, lower = Allocation(points), [], 0
        for search, (bound, proof) in self._counted.items():
            if proof is not None:
                allocation.take(search.group)
                parts.append((search.group, proof))
                lower += bound
        return lower, GroupedProof(parts)


class GroupedProof(Proof):
    def __init__(self, parts: list[tuple[Group, SpooledProof]]) -> None:
        self._parts = parts

    @property
    def size(self) -> int:
        return sum(proof.size for _, proof in self._parts)

    def __len__(self) -> int:
        return sum(1 + len(proof) for _, proof in self._parts)

    def __iter__(self) -> Iterator[bytes]:
        for group, proof in self._parts:
            yield group.record(len(proof))
            yield from proof

    def __reduce__(self) -> tuple[object, ...]:
        return GroupedProof, (self._parts,)
