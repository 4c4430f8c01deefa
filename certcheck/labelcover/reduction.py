"""The reduction's output, as a sample."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from certcheck.checker.claims import Outcome
from certcheck.labelcover.gadgets import GadgetLike, Parameters, listed_gadget
from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.gadget import FIGURE_1, OWN
from certcheck.labelcover.oracle import Oracle
from certcheck.labelcover.parameters import CaseParameters
from certcheck.labelcover.reading import CaseLike, as_case
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number
from certcheck.problem.sample import Sample
from certcheck.readers.columns import WEIGHT_COLUMN
from certcheck.results import Result
from certcheck.runtime.files import PathLike, whole_file


@dataclass(frozen=True, eq=False, repr=False)
class Reduction(Result, CaseParameters):
    case: Case
    # The whole distribution with its probabilities as weights, or `draws` points of weight 1.
    sample: Sample
    draws: int | None
    # "figure-1" or "own".
    construction: str
    outcome = Outcome.PROVED

    def _case(self) -> Case:
        return self.case

    @property
    def relaxed_gamma(self) -> Fraction:
        return self.case.relaxed_gamma

    @property
    def epsilon_star(self) -> Fraction:
        return self.case.epsilon_star

    @property
    def dimension(self) -> int:
        return self.case.dimension

    @property
    def support(self) -> int | None:
        return None if self.draws else len(self.sample)

    def describe(self) -> str:
        name = "Your own gadget" if self.construction == OWN else "Figure 1"
        what = f"{name}, drawn {self.draws:,} times" if self.draws else f"{name} exactly: {self.support:,} points"
        return f"{what}, in dimension {self.dimension}, for {self.case.describe()}."

    def to_json(self) -> dict[str, Any]:
        numbers = {name: str(getattr(self, name)) for name in ("relaxed_gamma", "epsilon_star")}
        return {
            **self.case.parameters,
            **numbers,
            "dimension": self.dimension,
            "support": self.support,
            "draws": self.draws,
            "construction": self.construction,
        }


def csv_lines(sample: Sample) -> Iterator[str]:
    """In fractions, since the gadget's ties depend on exact values. The features' names must need no quoting."""
    weighted = sample.is_weighted
    cell = cache(lambda numerator: str(Fraction(numerator, sample.denominator)))
    mass = cache(lambda numerator: [str(Fraction(numerator, sample.weight_denominator))] if weighted else [])
    yield ",".join([*sample.feature_names, *([WEIGHT_COLUMN] if weighted else []), "label"])
    for point, weight, label in zip(
        sample.numerators, sample.weight_numerators.tolist(), sample.labels.tolist(), strict=True
    ):
        yield ",".join([*map(cell, point.tolist()), *mass(weight), str(label)])


def save_csv(sample: Sample, path: PathLike) -> None:
    with whole_file(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in csv_lines(sample))


def reduce(
    case: CaseLike,
    *,
    gadget: GadgetLike = None,
    parameters: Parameters = None,
    gamma: Number | None = None,
    delta: Number | None = None,
    ell: int | None = None,
    q: Number | None = None,
    draws: int | None = None,
    seed: int = 0,
    output: PathLike | None = None,
) -> Reduction:
    """The gadget as an exact weighted sample, or points drawn from its oracle.

    Args:
        case: A file name, a dict in the file's form, a `Case` or a `LabelCover`.
        gadget, parameters: A gadget of your own and its parameters, as in `check`.
        gamma: The margin γ*; by default the case's, or min(Δ, k − ℓ)/2k.
        delta: Soundness is at the margin (1 − δ)γ; by default the case's, or 1/100.
        ell: The largest subset in steps 4a and 4b; by default the case's, or 1.
        q: The chance of step 4c; by default the case's, or so small that no hard point weighs less than q/4.
        draws: Draw so many points; by default the whole distribution is listed.
        seed: Fixes the draws, and is refused without them.
        output: Save the sample here, as CSV.
    """
    if draws is None and seed != 0:
        raise InputError(f"seed is {seed!r}, but the whole distribution is not random; give draws, or leave seed out")
    chosen = as_case(case, gamma=gamma, delta=delta, ell=ell, q=q)
    if draws is None:
        sample = listed_gadget(chosen, gadget, parameters).sample
    else:
        sample = Oracle(chosen, gadget=gadget, parameters=parameters, seed=seed).draw(draws)
    if output is not None:
        save_csv(sample, output)
    return Reduction(chosen, sample, draws, FIGURE_1 if gadget is None else OWN)
