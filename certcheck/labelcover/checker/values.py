"""Bounds on val and wval: a labelling from below, and a tree of case distinctions from above."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import Outcome
from certcheck.checker.records import field
from certcheck.labelcover.model.instance import LabelCover
from certcheck.problem.errors import ProofError

# In a tree, which is listed in pre-order: no further split. Any other entry is a vertex, with a child for each label.
LEAF = -1


class PartialLabelling:
    """Counts the blocks that some completion could still cover, each block taken by itself."""

    def __init__(self, instance: LabelCover, weak: bool) -> None:
        self.instance, self.weak = instance, weak
        self.labels: list[int | None] = [None] * instance.k
        self._open: list[bool] = (instance.most_agreeing >= (2 if weak else instance.degree)).tolist()
        self.coverable = sum(self._open)

    @cached_property
    def _symbols(self) -> list[list[int]]:
        """For each block and member, the symbols that it can still take, as bits."""
        return [[_bits(images) for images in block.proj] for block in self.instance.blocks]

    @cached_property
    def _edges(self) -> list[list[tuple[int, int, tuple[int, ...], int]]]:
        edges: list[list[tuple[int, int, tuple[int, ...], int]]] = [[] for _ in self.labels]
        for place, block in enumerate(self.instance.blocks):
            for member, (vertex, images) in enumerate(zip(block.nbrs, block.proj, strict=True)):
                edges[vertex].append((place, member, images, _bits(images)))
        return edges

    def assign(self, vertex: int, label: int | None) -> None:
        self.labels[vertex] = label
        for place, member, images, every in self._edges[vertex]:
            symbols = self._symbols[place]
            symbols[member] = every if label is None else 1 << images[label]
            now = self._coverable(symbols)
            self.coverable += now - self._open[place]
            self._open[place] = now

    def _coverable(self, symbols: list[int]) -> bool:
        once, twice, always = 0, 0, -1
        for own in symbols:
            twice |= once & own
            once |= own
            always &= own
        return bool(twice if self.weak else always)


def _bits(images: Sequence[int]) -> int:
    bits = 0
    for image in images:
        bits |= 1 << image
    return bits


def tree_bound(instance: LabelCover, tree: Iterable[Any], weak: bool) -> int:
    """No labelling covers more blocks than this."""
    partial, path, bound = PartialLabelling(instance, weak), [], 0
    nodes = iter(tree)
    for vertex in nodes:
        if type(vertex) is not int or not LEAF <= vertex < instance.k:
            raise ProofError(f"a labelling tree names the vertex {vertex!r:.20}, which does not exist")
        if vertex != LEAF:
            if partial.labels[vertex] is not None:
                raise ProofError(f"a labelling tree splits twice on vertex {vertex}")
            path.append([vertex, 0])
            partial.assign(vertex, 0)
            continue
        bound = max(bound, partial.coverable)
        while path and path[-1][1] == instance.sigma_u - 1:
            partial.assign(path.pop()[0], None)
        if not path:
            if list(nodes):
                raise ProofError("a labelling tree goes on after its last leaf")
            return bound
        path[-1][1] += 1
        partial.assign(*path[-1])
    raise ProofError("a labelling tree leaves a case open")


@dataclass(frozen=True)
class Value:
    """lower ≤ val (or wval) ≤ upper. The labelling shows the first, and the tree the second."""

    lower: Fraction
    upper: Fraction
    labelling: tuple[int, ...]
    tree: Sequence[int]

    @classmethod
    def checked(cls, instance: LabelCover, labels: Any, tree: Sequence[Any], weak: bool) -> "Value":
        labelling = instance.labelling(labels)
        upper = Fraction(tree_bound(instance, tree, weak), len(instance.blocks))
        return cls(instance.value(labelling, weak=weak), upper, labelling, tree)

    @classmethod
    def of_evidence(cls, instance: LabelCover, evidence: Any, name: str) -> "Value":
        own = field(evidence, name, dict)
        return cls.checked(instance, field(own, "labelling", list), field(own, "tree", list), name == "wval")

    def evidence(self) -> dict[str, Any]:
        return {"labelling": list(self.labelling), "tree": list(self.tree)}

    @property
    def exact(self) -> Fraction | None:
        return self.lower if self.lower == self.upper else None

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        return self.lower, self.upper

    def claim(self, name: str) -> dict[str, Any]:
        bounds = {"lower": str(self.lower), "upper": str(self.upper), "labelling": list(self.labelling)}
        return {name: None if self.exact is None else str(self.exact), f"{name}_bounds": bounds}

    def describe(self, name: str) -> str:
        return f"{self.lower} ≤ {name} ≤ {self.upper}" if self.exact is None else f"{name} = {self.exact}"


@dataclass(frozen=True, eq=False, repr=False)
class Values:
    instance: LabelCover
    val_bounds: Value
    wval_bounds: Value

    @classmethod
    def of_certificate(cls, certificate: Certificate, jobs: int) -> "Values":
        instance = LabelCover.of(certificate.claim.get("label_cover"))
        return cls(instance, *(Value.of_evidence(instance, certificate.evidence, name) for name in ("val", "wval")))

    @property
    def label_cover(self) -> dict[str, Any]:
        return self.instance.to_json()

    @property
    def val(self) -> Fraction | None:
        """None, like `wval`, where only bounds are proved."""
        return self.val_bounds.exact

    @property
    def wval(self) -> Fraction | None:
        return self.wval_bounds.exact

    @property
    def outcome(self) -> Outcome:
        return Outcome.UNDECIDED if None in (self.val, self.wval) else Outcome.PROVED

    def evidence(self) -> dict[str, Any]:
        return {"val": self.val_bounds.evidence(), "wval": self.wval_bounds.evidence()}

    def claim(self) -> dict[str, Any]:
        values = self.val_bounds.claim("val") | self.wval_bounds.claim("wval")
        return {"kind": "labelcover", "check": "value", "label_cover": self.label_cover, **values}

    def describe_values(self) -> str:
        return f"{self.val_bounds.describe('val')}, {self.wval_bounds.describe('wval')}"

    def describe(self) -> str:
        return f"Label Cover with {self.instance.describe()}: {self.describe_values()}."
