"""The claim that a reduction behaves as stated on one instance. The sample and the witness are rebuilt here."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import Any

from certcheck.checker.bounds import Bounds, check_bounds
from certcheck.checker.checks import OPTIMUM, Check, fraction_text, outcome_of, tally
from certcheck.checker.claims import Outcome
from certcheck.checker.proof import Proof
from certcheck.checker.records import field
from certcheck.csp.checker.evidence import assignment_field, instance_field, optional
from certcheck.csp.checker.identities import exhaustive_checks, least_parity_mistakes, sample_checks
from certcheck.csp.checker.user_route import PREFIX, TableRoute, table_route
from certcheck.csp.model.basics import Flags, Signs, TooLarge
from certcheck.csp.model.chances import bound_text, tail
from certcheck.csp.model.counting import violated_everywhere
from certcheck.csp.model.hypotheses import Hypothesis
from certcheck.csp.model.instance import Instance, as_tuples
from certcheck.csp.model.reduction import Reduction, as_coins, route_of
from certcheck.csp.model.routes import Route
from certcheck.problem.counts import counted
from certcheck.problem.errors import ProofError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample

# Proved lower and upper bounds on the fewest mistakes in a class, by its name.
Optimum = dict[str, tuple[int, int]]


@dataclass(frozen=True, eq=False, repr=False)
class ReductionFacts:
    reduction: Reduction
    assignment: list[int]
    witness: Hypothesis
    mistakes: int
    violated: int
    # VAL, where the instance is small enough to enumerate.
    value: Fraction | None
    optimum: Optimum
    checks: list[Check]
    samples: Sequence[Sample]
    proofs: Sequence[Proof]
    _: KW_ONLY
    evidence: dict[str, Any]

    @property
    def instance(self) -> Instance:
        return self.reduction.instance

    @property
    def route(self) -> str:
        return self.reduction.name

    @property
    def user_route(self) -> dict[str, Any] | None:
        """None for a built-in route."""
        route = self.reduction.route
        return {"exact": route.exact, "sha256": route.sha256} if isinstance(route, TableRoute) else None

    @property
    def shift(self) -> str | None:
        return self.reduction.options()["shift"]

    @property
    def group(self) -> int | None:
        return self.reduction.options()["group"]

    @property
    def coins(self) -> str:
        return self.reduction.options()["coins"]

    @property
    def coin_source(self) -> str:
        """It is "seed" if the checker drew the same coins, "unused" if the route has none, and otherwise "given"."""
        return self.reduction.coin_source

    @property
    def seed(self) -> int | None:
        return self.reduction.seed

    @property
    def chance(self) -> Fraction | None:
        """Under `chance_premise`, the class fits the sample so well with at most this probability."""
        return None if self.coin_source == "given" or self.user_route else self._chance_for_fair_labels

    @property
    def chance_premise(self) -> str | None:
        """No checker can see whether this is true."""
        if self.chance is None:
            return None
        drawn = "the instance is" if self.group is None else "the instance and the fresh groups are"
        coins = ", and the coins are fair and independent of that" if self.coin_source == "seed" else ""
        return f"{drawn} uniformly random{coins}"

    @cached_property
    def _chance_for_fair_labels(self) -> Fraction:
        examples = len(self.labels)
        fewest = min([self.mistakes, *(upper for _, upper in self.optimum.values())])
        return min(Fraction(1), self.reduction.route.labellings(examples) * tail(examples, fewest))

    def superseded(self) -> dict[str, Any]:
        """The first release recorded no source of the coins, and gave a chance for any coins."""
        if self.user_route:
            return {}
        return {"coin_source": None, "chance": fraction_text(self._chance_for_fair_labels)}

    @property
    def points(self) -> Signs:
        return self.reduction.examples[0]

    @property
    def labels(self) -> Flags:
        return self.reduction.examples[1]

    @property
    def sample(self) -> dict[str, Any]:
        examples, dimension = self.points.shape
        return {
            "examples": examples,
            "dimension": dimension,
            "sha256": hashlib.sha256(self.reduction.csv()).hexdigest(),
        }

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.checks, all(lower == upper for lower, upper in self.optimum.values()))

    def describe(self) -> str:
        examples, dimension = self.points.shape
        optima = [
            f" OPT_{name} = {upper}." if lower == upper else f" {lower} ≤ OPT_{name} ≤ {upper}."
            for name, (lower, upper) in self.optimum.items()
        ]
        return (
            f"The route {self.route} sends {self.instance.describe()} to {counted(examples, 'example')} of dimension "
            f"{dimension:,}. An assignment that violates {self.violated:,} becomes {self.witness.describe()} that errs "
            f"on {self.mistakes:,}.{''.join(optima)} {tally(self.checks)}\n{self._describe_chance()}"
        )

    def _describe_chance(self) -> str:
        if self.user_route:
            return (
                "The route is the user's own. The checks are about the recorded table of its values, not about its "
                "code or other sizes, and no chance is stated."
            )
        if self.chance is None:
            return "The coins come from no recorded seed, so they may have been chosen, and no chance is stated."
        coins = (
            "This route uses no coins."
            if self.coin_source == "unused"
            else f"The coins are those of the seed {self.seed}."
        )
        return (
            f"{coins} If {self.chance_premise} (not checked), "
            f"the class fits the sample this well with probability {bound_text(self.chance)}."
        )

    def claim(self) -> dict[str, Any]:
        return {
            "kind": "csp",
            "check": "reduce",
            "instance": self.instance.summary,
            **self.reduction.options(),
            **({"user_route": self.user_route} if self.user_route else {}),
            "coin_source": self.coin_source,
            "seed": self.seed,
            **{name: getattr(self, name) for name in ("sample", "assignment", "violated", "mistakes")},
            "value": fraction_text(self.value),
            "optimum": {name: {"lower": str(ends[0]), "upper": str(ends[1])} for name, ends in self.optimum.items()},
            "checks": [{"name": each.name, "status": each.status, "detail": each.detail} for each in self.checks],
            "chance": fraction_text(self.chance),
        }


def check_reduction(
    evidence: dict[str, Any], samples: Sequence[Sample], proofs: Sequence[Proof], jobs: int
) -> ReductionFacts:
    reduction, stated = _reduction_field(evidence), field(evidence, "optimum", dict)
    rebuilt = reduction.halfspace_samples() if stated else {}
    if not len(stated) == len(rebuilt) == len(samples) == len(proofs):
        raise ProofError(f"this reduction has {len(rebuilt)} optima, each with one sample and one proof")
    bounds = {}
    for (name, sample), given, proof in zip(rebuilt.items(), samples, proofs, strict=True):
        if given.numerators.shape != sample.numerators.shape or not sample.same_values(given):
            raise ProofError(f"the {name} sample is not the one that the reduction gives")
        bounds[name] = check_bounds(MarginProblem.of(sample, 0), field(stated, name, dict), proof, jobs)
    return judge_reduction(reduction, assignment_field(evidence, reduction.instance), bounds)


def _reduction_field(evidence: dict[str, Any]) -> Reduction:
    instance, name = instance_field(evidence), field(evidence, "route", str)
    shift, group = optional(evidence, "shift", str), optional(evidence, "group", int)
    route: Route
    if name.startswith(PREFIX) and shift is None and group is None:
        route = table_route(name, field(evidence, "user_route", dict), instance)
    else:
        route = route_of(name, instance.predicate, instance.variables, shift=shift, group=group)
    fresh = None if group is None else as_tuples(field(evidence, "fresh", list), route.predicate.arity, route.variables)
    coins, seed = as_coins(field(evidence, "coins", str)), optional(evidence, "seed", int)
    return Reduction(instance, name, route, coins, fresh, seed)


def judge_reduction(reduction: Reduction, assignment: Signs, bounds: dict[str, Bounds]) -> ReductionFacts:
    """`bounds` are checked already: none, or one for each of the reduction's halfspace samples."""
    instance, route, (points, labels) = reduction.instance, reduction.route, reduction.examples
    witness, violated, least = route.witness(assignment), instance.violated(assignment), None
    mistakes = int((witness.predict(points) != labels).sum())
    with suppress(TooLarge):
        least = int(violated_everywhere(instance).min())
    optimum = {name: (int(each.lower), int(each.upper)) for name, each in bounds.items()}
    if reduction.name == "parity" and least is not None:
        optimum["parity"] = (fewest := least_parity_mistakes(points, labels), fewest)
    checks = [*sample_checks(reduction, assignment, mistakes, violated), *exhaustive_checks(route)]
    checks += _optimum_checks(optimum, violated if least is None else least)
    evidence = {
        "instance": instance.to_json(),
        **reduction.options(),
        **({"user_route": route.stated} if isinstance(route, TableRoute) else {}),
        "seed": reduction.seed,
        "fresh": None if reduction.fresh is None else reduction.fresh.tolist(),
        "assignment": assignment.tolist(),
        "optimum": {name: each.to_json() for name, each in bounds.items()},
    }
    return ReductionFacts(
        reduction,
        assignment.tolist(),
        witness,
        mistakes,
        violated,
        None if least is None else instance.value_at(least),
        optimum,
        checks,
        list(reduction.halfspace_samples().values()) if bounds else [],
        [each.proof for each in bounds.values()],
        evidence=evidence,
    )


def _optimum_checks(optimum: Optimum, violated: int) -> Iterator[Check]:
    """Compare with the fewest violated constraints that are known."""
    if "parity" in optimum:
        yield Check("optimum", OPTIMUM, f"OPT_parity = m·(1 − VAL) = {violated}", optimum["parity"][0], "=", violated)
    elif optimum:
        statement = " ≤ ".join([*(f"OPT_{name}" for name in reversed(optimum)), f"violated constraints ({violated})"])
        steps = list(pairwise([*reversed(optimum.values()), (violated, violated)]))
        # Bounds on the most by which a term of the chain exceeds the next.
        least = max(left_lower - right_upper for (left_lower, _), (_, right_upper) in steps)
        most = max(left_upper - right_lower for (_, left_upper), (right_lower, _) in steps)
        yield Check("optimum", OPTIMUM, statement, (Fraction(least), Fraction(most)), "≤", 0)
