"""A decomposable Label Cover instance (Definitions 9 and 10)."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from certcheck.problem.counts import require_whole
from certcheck.problem.errors import InputError

MAX_VERTICES = 10_000
MAX_SYMBOLS = 10_000
MAX_MAP_ENTRIES = 1_000_000
# Keys for the author's own remarks. Nothing under them is read.
ANNOTATIONS = ("metadata", "name", "note", "expected")


class Block(NamedTuple):
    """A right vertex. proj[i][a] is the symbol that label a of the left vertex nbrs[i] projects to."""

    nbrs: tuple[int, ...]
    proj: tuple[tuple[int, ...], ...]

    def symbols(self, labelling: Sequence[int]) -> list[int]:
        return [images[labelling[vertex]] for vertex, images in zip(self.nbrs, self.proj, strict=True)]


@dataclass(frozen=True, repr=False)
class LabelCover:
    k: int
    # The right degree, Δ.
    degree: int
    sigma_u: int
    sigma_v: int
    # Each part splits the left vertices 0, ..., k − 1 into blocks.
    parts: tuple[tuple[Block, ...], ...]

    @classmethod
    def of(cls, document: Any) -> "LabelCover":
        """Validate what `to_json` writes."""
        k, degree, sigma_u, sigma_v, parts = members(
            document, "label_cover", "k", "Delta", "sigma_u", "sigma_v", "parts"
        )
        if not isinstance(parts, list | tuple) or not parts:
            raise InputError(f"parts is {parts!r:.60}; give a list of one or more parts, each a list of blocks")
        k, degree, sigma_u, sigma_v = require_shape(k, degree, sigma_u, sigma_v, len(parts))
        shape = cls(k, degree, sigma_u, sigma_v, ())
        read = tuple(shape._part(part, f"parts[{at}]") for at, part in enumerate(parts))
        _require_decomposition(read, k)
        return cls(k, degree, sigma_u, sigma_v, read)

    def _part(self, part: Any, place: str) -> tuple[Block, ...]:
        if not isinstance(part, list | tuple):
            raise InputError(f"{place} is {part!r:.60}; give a list of blocks")
        return tuple(self._block(block, f"{place}[{at}]") for at, block in enumerate(part))

    def _block(self, block: Any, place: str) -> Block:
        nbrs, proj = members(block, place, "nbrs", "proj")
        if isinstance(nbrs, list | tuple) and len(nbrs) != self.degree:
            raise InputError(
                f"the graph is not regular: {place} has {len(nbrs)} neighbours, but Delta is {self.degree}; "
                "give every block Delta neighbours"
            )
        vertices = indices(nbrs, f"{place}.nbrs", self.degree, self.k, "left vertices")
        if not isinstance(proj, list | tuple) or len(proj) != self.degree:
            raise InputError(f"{place}.proj is {proj!r:.60}; give {self.degree} maps, one for each neighbour")
        maps = (
            indices(row, f"{place}.proj[{at}]", self.sigma_u, self.sigma_v, "symbols") for at, row in enumerate(proj)
        )
        return Block(vertices, tuple(maps))

    def to_json(self) -> dict[str, Any]:
        parts = [[{"nbrs": list(b.nbrs), "proj": list(map(list, b.proj))} for b in part] for part in self.parts]
        return {"k": self.k, "Delta": self.degree, "sigma_u": self.sigma_u, "sigma_v": self.sigma_v, "parts": parts}

    def describe(self) -> str:
        return f"k = {self.k}, Δ = {self.degree}, t = {self.t}, |Σ_U| = {self.sigma_u}, |Σ_V| = {self.sigma_v}"

    def __repr__(self) -> str:
        return f"LabelCover({self.describe()})"

    @property
    def t(self) -> int:
        return len(self.parts)

    @property
    def m(self) -> int:
        """The blocks in one part."""
        return self.k // self.degree

    @property
    def n(self) -> int:
        """The paper's measure of size."""
        return self.k * self.sigma_u + len(self.blocks) * self.sigma_v

    @property
    def mu(self) -> Fraction:
        return weak_threshold(self.degree)

    @cached_property
    def blocks(self) -> list[Block]:
        return [block for part in self.parts for block in part]

    @cached_property
    def incident(self) -> list[list[int]]:
        """For each left vertex, the places of its blocks in `blocks`."""
        places: list[list[int]] = [[] for _ in range(self.k)]
        for place, block in enumerate(self.blocks):
            for vertex in block.nbrs:
                places[vertex].append(place)
        return places

    @cached_property
    def _edges(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Block after block: each member's vertex, and its map as a row."""
        nbrs = chain.from_iterable(block.nbrs for block in self.blocks)
        maps = chain.from_iterable(block.proj for block in self.blocks)
        return np.fromiter(nbrs, np.int64), np.fromiter(chain.from_iterable(maps), np.int64).reshape(-1, self.sigma_u)

    @cached_property
    def most_agreeing(self) -> NDArray[np.int64]:
        """For each block, the greatest number of its members that can project to one symbol."""
        images = np.sort(self._edges[1])
        is_first = np.ones(images.shape, np.bool_)
        is_first[:, 1:] = images[:, 1:] != images[:, :-1]
        places = np.arange(len(images))[:, None] // self.degree
        pairs, members = np.unique((places * self.sigma_v + images)[is_first], return_counts=True)
        most = np.zeros(len(self.blocks), np.int64)
        np.maximum.at(most, pairs // self.sigma_v, members)
        return most

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The names of a gadget's coordinates."""
        return (*(f"u{vertex}_{label}" for vertex in range(self.k) for label in range(self.sigma_u)), "star")

    @cached_property
    def cells(self) -> NDArray[np.int64]:
        """For each part and coordinate (u, a), the element (u, π(a)) of U × Σ_V, as u·|Σ_V| + π(a)."""
        return np.array([[vertex * self.sigma_v + symbol for vertex, _, symbol in row] for row in self._projections])

    @cached_property
    def slots(self) -> NDArray[np.int64]:
        """For each part and coordinate, the number of its (block, symbol) among those that the part reaches."""
        table = []
        for row in self._projections:
            pairs = [(block, symbol) for _, block, symbol in row]
            numbers = {pair: number for number, pair in enumerate(sorted(set(pairs)))}
            table.append([numbers[pair] for pair in pairs])
        return np.array(table)

    @cached_property
    def reached(self) -> list[int]:
        """For each part, how many pairs (block, symbol) its projections reach."""
        return [sum(len(set().union(*block.proj)) for block in part) for part in self.parts]

    @cached_property
    def _projections(self) -> list[list[tuple[int, int, int]]]:
        """For each part and coordinate (u, a): u, the place of its block, and π(a)."""
        table = []
        for part in self.parts:
            edges = sorted((u, at, images) for at, block in enumerate(part) for u, images in zip(*block, strict=True))
            table.append([(vertex, at, symbol) for vertex, at, images in edges for symbol in images])
        return table

    def labelling(self, labels: Any) -> tuple[int, ...]:
        return indices(labels, "the labelling", self.k, self.sigma_u, "labels")

    def value(self, labelling: Sequence[int], *, weak: bool = False) -> Fraction:
        """The fraction of blocks in which all projected labels agree, or with `weak` some two."""
        most = self.degree - 1 if weak else 1
        nbrs, proj = self._edges
        symbols = np.sort(proj[np.arange(len(nbrs)), np.array(labelling)[nbrs]].reshape(-1, self.degree))
        covered = int(np.count_nonzero((symbols[:, 1:] != symbols[:, :-1]).sum(axis=1) < most))
        return Fraction(covered, len(self.blocks))


def weak_threshold(degree: int) -> Fraction:
    """The paper's μ."""
    return Fraction(1, 100 * degree * (degree - 1))


def written_whole(value: Any, name: str, least: int, most: int) -> int:
    """Files also have whole numbers as "4" or 4.0."""
    match = type(value) is not int and re.fullmatch(r"(\d{1,9})(\.0*)?", str(value), re.ASCII)
    return require_whole(int(match[1]) if match else value, name, least, most)


def members(document: Any, place: str, *names: str) -> list[Any]:
    if not isinstance(document, Mapping):
        raise InputError(f"{place} is {document!r:.60}; give an object with the keys {', '.join(names)}")
    if missing := [name for name in names if name not in document]:
        raise InputError(f"{place} has no {missing[0]!r}; give the keys {', '.join(names)}")
    require_known_keys(document, place, names)
    return [document[name] for name in names]


def require_known_keys(document: Mapping[Any, Any], place: str, names: Sequence[str]) -> None:
    for key in document:
        if key not in names and key not in ANNOTATIONS:
            raise InputError(
                f"{place} has the unknown key {key!r:.60}; its keys are {', '.join(names)}, "
                'and anything of your own goes under "metadata"'
            )


def indices(values: Any, place: str, count: int, below: int, what: str) -> tuple[int, ...]:
    if not isinstance(values, list | tuple) or len(values) != count:
        raise InputError(f"{place} is {values!r:.60}; give a list of {count} {what}")
    if all(type(value) is int and 0 <= value < below for value in values):
        return tuple(values)
    return tuple(written_whole(value, f"entry {at} of {place}", 0, below - 1) for at, value in enumerate(values))


def require_shape(k: Any, degree: Any, sigma_u: Any, sigma_v: Any, t: int) -> tuple[int, int, int, int]:
    k = written_whole(k, "k", 2, MAX_VERTICES)
    degree = written_whole(degree, "the degree Delta", 2, k)
    sigma_u, sigma_v = (
        written_whole(sigma_u, "sigma_u", 1, MAX_SYMBOLS),
        written_whole(sigma_v, "sigma_v", 1, MAX_SYMBOLS),
    )
    if k % degree:
        raise InputError(f"blocks of Delta = {degree} cannot partition k = {k} vertices; make k a multiple of Delta")
    if (entries := k * t * sigma_u) > MAX_MAP_ENTRIES:
        raise InputError(f"the maps have k·t·sigma_u = {entries:,} entries; the limit is {MAX_MAP_ENTRIES:,}")
    return k, degree, sigma_u, sigma_v


def _require_decomposition(parts: Sequence[Sequence[Block]], k: int) -> None:
    for at, part in enumerate(parts):
        counts = Counter(vertex for block in part for vertex in block.nbrs)
        if faults := [vertex for vertex in range(k) if counts[vertex] != 1]:
            found = " and ".join(f"vertex {vertex} occurs {counts[vertex]} times" for vertex in faults[:2])
            degrees = Counter(vertex for other in parts for block in other for vertex in block.nbrs)
            irregular = ", and the graph is not regular" * (len({degrees[vertex] for vertex in range(k)}) > 1)
            raise InputError(
                f"parts[{at}] is not a partition of the left vertices ({found}){irregular}; "
                f"put each of 0 to {k - 1} in exactly one block of each part"
            )
