"""The claim that an instance is unsatisfiable, with the size of a resolution proof; or that it is satisfiable."""

from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, Literal

from certcheck.checker.claims import Outcome
from certcheck.csp.checker.evidence import assignment_field, instance_field, optional
from certcheck.csp.checker.resolution import replay
from certcheck.csp.model.basics import TooLarge
from certcheck.csp.model.chances import block_probability
from certcheck.csp.model.counting import least_leaves
from certcheck.csp.model.instance import Instance
from certcheck.problem.errors import ProofError


@dataclass(frozen=True, eq=False, repr=False)
class RefutationFacts:
    instance: Instance
    status: Literal["refuted", "satisfiable", "undecided"]
    assignment: list[int] | None = None
    steps: int | None = None
    lines: int | None = None
    width: int | None = None
    # The fewest leaves of any DPLL tree, if that was asked for.
    leaves: int | None = None
    # The variables, if the proof's axioms are all the sign patterns on them.
    block: list[int] | None = None
    _: KW_ONLY
    evidence: dict[str, Any]

    @property
    def axioms(self) -> int:
        """The number of distinct prime clauses of the instance."""
        return len(self.instance.axioms)

    @property
    def block_probability(self) -> Fraction | None:
        """That one smallest forcing pattern gives a block in a random instance of this size. No part of the claim."""
        instance, pattern = self.instance, self.instance.predicate.forcing_pattern()
        if pattern is not None:
            with suppress(TooLarge):
                return block_probability(instance.variables, int(abs(pattern).sum()), len(instance))
        return None

    @property
    def outcome(self) -> Outcome:
        return {"refuted": Outcome.PROVED, "satisfiable": Outcome.FAILED}.get(self.status, Outcome.UNDECIDED)

    def describe(self) -> str:
        subject = f"the instance with {self.instance.describe()}"
        if self.status == "satisfiable":
            return f"No refutation exists: an assignment satisfies {subject}."
        if self.status == "undecided":
            return f"Undecided: neither a refutation nor a satisfying assignment of {subject}."
        tree = f" The smallest DPLL tree has {self.leaves:,} leaves." if self.leaves else ""
        return (
            f"Resolution refutes {subject}, in {self.lines:,} lines ({self.steps:,} steps) of width {self.width}.{tree}"
        )

    def claim(self) -> dict[str, Any]:
        names = ("status", "axioms", "lines", "steps", "width", "leaves", "block", "assignment")
        own = {name: getattr(self, name) for name in names}
        return {"kind": "csp", "check": "refute", "instance": self.instance.summary, **own}


def check_refutation(evidence: dict[str, Any]) -> RefutationFacts:
    return judge_refutation(instance_field(evidence), evidence)


def judge_refutation(instance: Instance, evidence: dict[str, Any]) -> RefutationFacts:
    if evidence.get("assignment") is not None:
        assignment = assignment_field(evidence, instance)
        if violated := instance.violated(assignment):
            raise ProofError(f"the assignment violates {violated} constraints")
        return RefutationFacts(instance, "satisfiable", assignment.tolist(), evidence=evidence)
    if (proof := optional(evidence, "resolution", dict)) is None:
        return RefutationFacts(instance, "undecided", evidence=evidence)
    size = replay(proof, instance.axioms)
    scopes = {tuple(sorted(map(abs, axiom))) for axiom in proof["axioms"]}
    return RefutationFacts(
        instance,
        "refuted",
        steps=size.steps,
        lines=size.axioms + size.steps,
        width=size.width,
        leaves=int(least_leaves(instance)[0]) if optional(evidence, "count_leaves", bool) else None,
        # Clauses on the same variables are unsatisfiable only if none is missing.
        block=list(min(scopes)) if len(scopes) == 1 else None,
        evidence=evidence,
    )
