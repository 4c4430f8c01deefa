"""Seeded Label Cover instances."""

from collections.abc import Sequence
from math import comb
from random import Random
from typing import Any

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.instance import MAX_MAP_ENTRIES, require_shape
from certcheck.labelcover.search.baranyai import baranyai
from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number
from certcheck.runtime.files import PathLike

KINDS = ("satisfiable", "weak-zero", "random")
MAPS = ("random", "constant", "injective")
MAX_COMPLETE_PARTS = 10_000


def generate(
    kind: str = "satisfiable",
    *,
    k: int = 4,
    degree: int | None = None,
    parts: int | None = None,
    complete: bool = False,
    sigma_u: int = 2,
    sigma_v: int | None = None,
    maps: str = "random",
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    seed: int = 0,
    output: PathLike | None = None,
) -> Case:
    """Make a seeded Label Cover instance, with the parameters of its reduction.

    Args:
        kind: "satisfiable" has val = 1, "weak-zero" has wval = 0, and "random" has independent maps.
        k: The number of left vertices.
        degree: Δ, the size of a block; by default k.
        parts: t, the number of random partitions into blocks; by default 1.
        complete: Take every Δ-subset once, in place of random partitions.
        sigma_u: The number of labels of a left vertex.
        sigma_v: The number of symbols of a block; by default Δ, or more if the kind needs them.
        maps: The projections: "random", "constant" or "injective".
        gamma: The margin γ*; by default min(Δ, k − ℓ)/2k.
        delta: Soundness is at the margin (1 − δ)γ; by default 1/100.
        ell: The largest subset in steps 4a and 4b; by default 1.
        q: The chance of step 4c; by default so small that no hard point weighs less than q/4.
        seed: Fixes every random choice.
        output: Save the case here, as JSON.
    """
    for name, value, choices in (("kind", kind, KINDS), ("maps", maps, MAPS)):
        if value not in choices:
            raise InputError(f"{name} is {value!r:.60}; choose from {', '.join(choices)}")
    random = Random(require_whole(seed, "seed", 0))
    k, degree, sigma_u, _ = require_shape(k, k if degree is None else degree, sigma_u, 1, 1)
    # The members of a block need disjoint images for wval = 0.
    needed = (sigma_u if maps == "injective" else 1) * (degree if kind == "weak-zero" else 1)
    t = _part_count(k, degree, parts, complete)
    *_, sigma_v = require_shape(k, degree, sigma_u, max(needed, degree) if sigma_v is None else sigma_v, t)
    if sigma_v < needed:
        raise InputError(f"sigma_v is {sigma_v}, but a {kind} instance with {maps} maps needs {needed} or more symbols")
    hidden = [random.randrange(sigma_u) for _ in range(k)]

    def draw_map(symbols: Sequence[int]) -> list[int]:
        if maps == "injective":
            return random.sample(symbols, sigma_u)
        return [random.choice(symbols)] * sigma_u if maps == "constant" else random.choices(symbols, k=sigma_u)

    def draw_block(vertices: Sequence[int]) -> dict[str, Any]:
        if kind == "weak-zero":
            shuffled = random.sample(range(sigma_v), min(sigma_v, degree * sigma_u))
            return {"nbrs": vertices, "proj": [draw_map(shuffled[at::degree]) for at in range(degree)]}
        proj = [draw_map(range(sigma_v)) for _ in vertices]
        if kind == "satisfiable":
            # Renaming the symbols of each map keeps it constant or injective.
            agreed = random.randrange(sigma_v)
            shifts = [agreed - images[hidden[vertex]] for vertex, images in zip(vertices, proj, strict=True)]
            proj = [[(image + shift) % sigma_v for image in images] for images, shift in zip(proj, shifts, strict=True)]
        return {"nbrs": vertices, "proj": proj}

    graph = baranyai(k, degree) if complete else [_partition(k, degree, random) for _ in range(t)]
    blocks = [[draw_block(vertices) for vertices in part] for part in graph]
    instance = {"k": k, "Delta": degree, "sigma_u": sigma_u, "sigma_v": sigma_v, "parts": blocks}
    case = Case.of(instance, gamma=gamma, delta=delta, ell=ell, q=q)
    if output is not None:
        case.save(output)
    return case


def _part_count(k: int, degree: int, parts: int | None, complete: bool) -> int:
    if not complete:
        return require_whole(1 if parts is None else parts, "parts", 1, MAX_MAP_ENTRIES)
    count = comb(k - 1, degree - 1)
    if count > MAX_COMPLETE_PARTS:
        raise InputError(
            f"the complete hypergraph has binom({k - 1}, {degree - 1}) parts, and the limit is {MAX_COMPLETE_PARTS:,}; "
            "lower k or the degree"
        )
    if parts not in (None, count):
        raise InputError(f"parts is {parts}, but the complete hypergraph has {count:,}; leave parts out")
    return count


def _partition(k: int, degree: int, random: Random) -> list[tuple[int, ...]]:
    order = random.sample(range(k), k)
    return sorted(tuple(sorted(order[first : first + degree])) for first in range(0, k, degree))
