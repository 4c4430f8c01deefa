"""An instance together with the free parameters of its reduction."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from certcheck.labelcover.model.instance import LabelCover, require_known_keys, written_whole
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import exact, require_short

PARAMETERS = ("gamma", "delta", "ell", "q")
MAX_ELL = 100
MAX_PLACES = 100


@dataclass(frozen=True, repr=False)
class Case:
    instance: LabelCover
    gamma: Fraction
    # The relative loss of margin in the soundness case.
    delta: Fraction
    ell: int
    q: Fraction

    @classmethod
    def of(cls, document: Any, **overrides: Any) -> "Case":
        """Take {"label_cover": ..., "params": ...} or a bare instance. An override of None is no override."""
        if not isinstance(document, Mapping):
            raise InputError(f'the case is {document!r:.60}; give an object with the key "label_cover"')
        if misplaced := [name for name in PARAMETERS if name in document]:
            raise InputError(f'{misplaced[0]} stands outside "params"; move it there')
        if "parts" in document:
            instance = LabelCover.of({key: value for key, value in document.items() if key != "params"})
        else:
            require_known_keys(document, "the case", ("label_cover", "params"))
            instance = LabelCover.of(document.get("label_cover"))
        stored = document.get("params", {})
        if not isinstance(stored, Mapping) or not stored.keys() <= set(PARAMETERS):
            raise InputError(f"params is {stored!r:.120}; give an object with some of {', '.join(PARAMETERS)}")
        given = {name: value for source in (stored, overrides) for name, value in source.items() if value is not None}
        return cls.with_defaults(instance, **given)

    @classmethod
    def with_defaults(
        cls, instance: LabelCover, gamma: Any = None, delta: Any = "1/100", ell: Any = 1, q: Any = None
    ) -> "Case":
        """The default γ and q meet the ball and mass conditions, and for odd k/Δ the completeness bound too."""
        k = instance.k
        ell = written_whole(ell, "ell", 1, MAX_ELL)
        if ell >= k:
            raise InputError(f"ell is {ell}, so step 4a leaves the unit ball at every gamma; keep ell below k = {k}")
        widest = Fraction(k - ell, 2 * k)
        gamma = min(Fraction(1, 2 * instance.m), widest) if gamma is None else exact(gamma, "gamma")
        if gamma <= 0:
            raise InputError(f"gamma is {gamma}; give a value above 0 and at most {widest}")
        if gamma > widest:
            raise InputError(
                f"gamma is {gamma}, so step 4a leaves the unit ball: 2·gamma + ell/k = {2 * gamma + Fraction(ell, k)} "
                f"is above 1; give a gamma of at most {widest}"
            )
        delta = exact(delta, "delta")
        if not 0 <= delta < 1:
            raise InputError(f"delta is {delta}; give the relative loss of margin, from 0 up to but not including 1")
        if max(gamma.denominator, delta.denominator) > 10**MAX_PLACES:
            raise InputError(f"gamma or delta has a denominator above 1e{MAX_PLACES}, which is the limit; round it")
        q = require_short(default_q(instance, ell), "q") if q is None else exact(q, "q")
        if not 0 < q < 1:
            raise InputError(f"q is {q}; give a probability strictly between 0 and 1")
        return cls(instance, gamma, delta, ell, q)

    @property
    def parameters(self) -> dict[str, Any]:
        return {"gamma": str(self.gamma), "delta": str(self.delta), "ell": self.ell, "q": str(self.q)}

    def to_json(self) -> dict[str, Any]:
        return {"label_cover": self.instance.to_json(), "params": self.parameters}

    def text(self) -> str:
        """The JSON file, with one block on each line."""
        *shape, (_, parts) = self.instance.to_json().items()
        sizes = "".join(f'    "{name}": {size},\n' for name, size in shape)
        blocks = "\n      ],\n      [\n".join(",\n".join(f"        {json.dumps(b)}" for b in part) for part in parts)
        instance = f'{{\n{sizes}    "parts": [\n      [\n{blocks}\n      ]\n    ]\n  }}'
        return f'{{\n  "label_cover": {instance},\n  "params": {json.dumps(self.parameters)}\n}}'

    def save(self, path: str | os.PathLike[str]) -> None:
        from certcheck.runtime.files import whole_file

        with whole_file(path) as stream:
            stream.write(f"{self.text()}\n".encode())

    def describe(self) -> str:
        q = self.q
        shown = (
            f"2^-{q.denominator.bit_length() - 1}"
            if q.numerator == q.denominator.bit_count() == 1 and q < 2**-40
            else q
        )
        return f"{self.instance.describe()}; γ = {self.gamma}, δ = {self.delta}, ℓ = {self.ell}, q = {shown}"

    def __repr__(self) -> str:
        return f"Case({self.describe()})"

    @cached_property
    def relaxed_gamma(self) -> Fraction:
        return (1 - self.delta) * self.gamma

    @cached_property
    def epsilon_star(self) -> Fraction:
        return Fraction(3, 20) * self.q

    @cached_property
    def soundness_threshold(self) -> Fraction:
        return Fraction(8, 5) * self.epsilon_star

    @property
    def dimension(self) -> int:
        return self.instance.k * self.instance.sigma_u + 1


def default_q(instance: LabelCover, ell: int) -> Fraction:
    """The largest power of 2 at which no hard point of Figure 1 weighs less than q/4."""
    subsets = sum(subset_counts(instance.k * instance.sigma_v, ell))
    return Fraction(1, 2 ** max(instance.k, (2 * instance.t * subsets).bit_length()))


def subset_counts(elements: int, most: int) -> list[int]:
    """How many subsets have each size from 0 to `most`."""
    counts = [1]
    for size in range(most):
        counts.append(counts[-1] * (elements - size) // (size + 1))
    return counts
