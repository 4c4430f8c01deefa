"""A sample on which a learner broke its promise. Saved, it is a certificate like any other."""

from dataclasses import dataclass, replace
from typing import Any

from certcheck.checker.bounds import check_bounds, claimed_problem
from certcheck.checker.certificate import Certificate
from certcheck.checker.claims import model_field
from certcheck.checker.verdict import Promise
from certcheck.learners.fitting import Fit, as_array, call_learner
from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace
from certcheck.problem.numbers import plain
from certcheck.problem.sample import Sample
from certcheck.results import Described
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike
from certcheck.solve.certify import CertifyResult, decide
from certcheck.testing.assertions import failure_message, require_pass
from certcheck.verification.verify import verify

_MOST_CELLS = 200


@dataclass(frozen=True, eq=False, repr=False)
class Counterexample(Described):
    # The proved failure.
    result: CertifyResult

    @property
    def sample(self) -> Sample:
        return self.result.problem.sample

    @property
    def X(self) -> Any:
        return as_array(self.sample.numerators, self.sample.denominator)

    @property
    def y(self) -> Any:
        return self.sample.labels.astype(int)

    @property
    def model(self) -> Halfspace:
        """What the learner returned."""
        return self.result.model

    @property
    def certificate(self) -> Certificate:
        return self.result.certificate

    def save(self, path: PathLike) -> None:
        self.certificate.save(path)

    @classmethod
    def load(cls, path: PathLike) -> "Counterexample":
        """Read and check what `save` wrote."""
        checked = verify(path)
        if not checked.valid or checked.claim["kind"] != "certify" or checked.claim["verdict"] != "fail":
            raise InputError(f"{path} is not a counterexample: {checked.reason or 'it proves no failure of a model'}")
        stored = Certificate.load(path)
        claim, problem = stored.claim, claimed_problem(stored.claim, stored.samples[0])
        terms = (claim[name] for name in ("nu", "delta", "epsilon", "as_given"))
        promise = Promise.of(problem, model_field(claim, "model", problem.sample), *terms)
        return cls(CertifyResult(problem, check_bounds(problem, claim, stored.proofs[0]), False, promise))

    def replay(self, fit: Fit, *, time_limit: float | None = 60) -> CertifyResult:
        """Judge a learner on this sample, by the same promise."""
        promise = refitted(self.result.promise, fit, self.sample)
        return decide(promise, Effort(time_limit))

    def assert_fixed(self, fit: Fit, *, time_limit: float | None = 60) -> None:
        __tracebackhide__ = True
        require_pass(self.replay(fit, time_limit=time_limit))

    def describe(self) -> str:
        sample, lines = self.sample, [failure_message(self.result)]
        if sample.numerators.size <= _MOST_CELLS:
            rows = ", ".join(f"[{', '.join(map(plain, sample.point(row)))}]" for row in range(len(sample)))
            lines += [f"X = [{rows}]", f"y = {sample.labels.tolist()}"]
            if set(sample.weights) != {1}:
                lines.append(f"sample_weight = [{', '.join(map(plain, sample.weights))}]")
        return "\n".join(lines)


def refitted(promise: Promise, fit: Fit, sample: Sample) -> Promise:
    """The same promise, about the learner's model for this sample."""
    model, seen = call_learner(fit, sample)
    problem = replace(promise.problem, sample=seen)
    return Promise.of(problem, model, promise.nu, promise.delta, promise.epsilon, promise.as_given)
