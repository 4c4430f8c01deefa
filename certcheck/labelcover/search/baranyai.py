"""Baranyai's theorem, constructively: all Δ-subsets of k vertices, split into partitions of the vertices."""

from collections import defaultdict, deque
from math import comb

Subset = tuple[int, ...]


def baranyai(k: int, degree: int) -> list[list[Subset]]:
    """Add the vertices one at a time, keeping each subset as frequent as its completions by later vertices."""
    parts: list[list[Subset]] = [[()] * (k // degree) for _ in range(comb(k - 1, degree - 1))]
    for vertex in range(k):
        options = [[subset for subset in dict.fromkeys(part) if len(subset) < degree] for part in parts]
        room = {subset: comb(k - vertex - 1, degree - len(subset) - 1) for open_ in options for subset in open_}
        for subset, takers in _matching(options, room).items():
            for taker in takers:
                parts[taker][parts[taker].index(subset)] = (*subset, vertex)
    return parts


def _matching(options: list[list[Subset]], room: dict[Subset, int]) -> dict[Subset, list[int]]:
    """Give each part one of its options, by augmenting paths. A fractional solution exists, so a whole one does."""
    takers: dict[Subset, list[int]] = defaultdict(list)
    held: dict[int, Subset] = {}
    for newcomer, own in enumerate(options):
        # For each subset reached, the part that would move to it.
        moves = dict.fromkeys(own, newcomer)
        waiting, fresh = deque[int](), own
        # The emptiest subset first, which keeps later paths short.
        while not (free := [subset for subset in fresh if len(takers[subset]) < room[subset]]):
            waiting.extend(taker for subset in fresh for taker in takers[subset])
            taker = waiting.popleft()
            fresh = [option for option in options[taker] if option not in moves]
            moves.update(dict.fromkeys(fresh, taker))
        target: Subset | None = min(free, key=lambda subset: len(takers[subset]) / room[subset])
        while target is not None:
            taker = moves[target]
            takers[target].append(taker)
            left, held[taker] = held.get(taker), target
            target = left
            if target is not None:
                takers[target].remove(taker)
    return takers
