"""The instances of one shape that have wval = 0: in each block, no two members' maps share a symbol."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, product
from random import Random

from certcheck.labelcover.model.instance import Block, LabelCover

Maps = tuple[tuple[int, ...], ...]
Partition = tuple[tuple[int, ...], ...]


def all_instances(shape: LabelCover, most: int, *, symmetric: bool) -> list[LabelCover] | None:
    """None if there are more than `most`. `symmetric` skips renamings of vertices and of a block's symbols."""
    maps = list(islice(_all_maps(shape, symmetric), most + 1))
    partitions = list(islice(_all_partitions(range(shape.k), shape.degree), most + 1))
    graphs = [partitions[:1] if symmetric else partitions, *[partitions] * (shape.t - 1)]
    if len(maps) ** len(shape.blocks) * len(graphs[0]) * len(partitions) ** (shape.t - 1) > most:
        return None
    parts = [
        [tuple(map(Block, partition, chosen)) for partition in graph for chosen in product(maps, repeat=shape.m)]
        for graph in graphs
    ]
    return [replace(shape, parts=chosen) for chosen in product(*parts)]


def _all_maps(shape: LabelCover, symmetric: bool) -> Iterator[Maps]:
    """The maps of one block, built label by label."""
    labels, waiting = shape.sigma_u, [list[int]()]
    while waiting:
        images = waiting.pop()
        member = len(images) // labels
        if member == shape.degree:
            yield tuple(tuple(images[first : first + labels]) for first in range(0, len(images), labels))
            continue
        unused = sorted(set(range(shape.sigma_v)) - set(images))
        # Each later member needs a symbol of its own.
        fresh = unused[: 1 if symmetric else None] if len(unused) >= shape.degree - member else []
        waiting += [[*images, symbol] for symbol in reversed([*sorted(set(images[member * labels :])), *fresh])]


def _all_partitions(vertices: Sequence[int], size: int) -> Iterator[Partition]:
    if not vertices:
        yield ()
        return
    for others in combinations(vertices[1:], size - 1):
        for rest in _all_partitions([vertex for vertex in vertices[1:] if vertex not in others], size):
            yield (vertices[0], *others), *rest


def neighbour(instance: LabelCover, random: Random) -> LabelCover:
    """With one member's map drawn again, or two vertices exchanged in one part."""
    parts = [list(part) for part in instance.parts]
    part = random.choice(parts)
    if instance.m > 1 and random.random() < 1 / 4:
        pair = random.sample(range(instance.k), 2)
        exchanged = dict(zip(pair, reversed(pair), strict=True))
        part[:] = [block._replace(nbrs=tuple(exchanged.get(vertex, vertex) for vertex in block.nbrs)) for block in part]
    else:
        place, member = random.randrange(instance.m), random.randrange(instance.degree)
        maps = list(part[place].proj)
        free = sorted(set(range(instance.sigma_v)).difference(*maps[:member], *maps[member + 1 :]))
        symbols = random.sample(free, random.randint(1, min(len(free), instance.sigma_u)))
        maps[member] = tuple(random.choices(symbols, k=instance.sigma_u))
        part[place] = part[place]._replace(proj=tuple(maps))
    return replace(instance, parts=tuple(map(tuple, parts)))
