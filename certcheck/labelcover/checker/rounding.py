"""The random labelling of Lemma 21, in exact probabilities."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from math import prod

from certcheck.labelcover.model.instance import Block, LabelCover
from certcheck.problem.numbers import over_common_denominator

# For each left vertex, whole numbers in proportion to the chances of its labels.
Odds = list[list[int]]


def rounding_odds(instance: LabelCover, weights: Sequence[Fraction]) -> Odds:
    """Label a has the chance |w(u, a)|/M_u, and all are equally likely where M_u = 0."""
    sizes, _ = over_common_denominator([abs(weight) for weight in weights])
    rows = (sizes[vertex * instance.sigma_u : (vertex + 1) * instance.sigma_u] for vertex in range(instance.k))
    return [row if any(row) else [1] * instance.sigma_u for row in rows]


def weak_cover_chance(block: Block, odds: Odds) -> Fraction:
    # The ways to give the members so far different symbols, by the symbols taken that later members can reach.
    ways = Counter({frozenset[int](): 1})
    for member, (vertex, images) in enumerate(zip(block.nbrs, block.proj, strict=True)):
        later, following = set().union(*block.proj[member + 1 :]), Counter[frozenset[int]]()
        for taken, count in ways.items():
            for symbol, weight in zip(images, odds[vertex], strict=True):
                if weight and symbol not in taken:
                    following[(taken | {symbol}) & later] += count * weight
        ways = following
    return 1 - Fraction(ways.total(), prod(sum(odds[vertex]) for vertex in block.nbrs))
