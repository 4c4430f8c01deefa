"""One line for a test: the model is within 1 + δ of the best possible robust error."""

import json
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.problem.errors import UndecidedError
from certcheck.problem.numbers import Number
from certcheck.report.summary import formula
from certcheck.runtime.files import PathLike
from certcheck.solve.certify import CertifyResult, certify

_LONGEST_MODEL = 2000


def assert_near_optimal(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    gamma: Number,
    delta: Number = 0,
    using: Certificate | PathLike | None = None,
    time_limit: float | None = 60,
    **options: Any,
) -> CertifyResult:
    """Return only with a proof. Raise AssertionError on a proved failure, and UndecidedError at the time limit.

    The other options are those of `certcheck.certify`: norm, nu, epsilon, intercept, budget, sample_weight, ...

    Args:
        model, X, y, gamma, delta, using, time_limit: As in `certcheck.certify`.
        options: Its other options.
    """
    __tracebackhide__ = True
    result = certify(model, X, y, gamma=gamma, delta=delta, using=using, time_limit=time_limit, **options)
    require_pass(result)
    return result


def require_pass(result: CertifyResult) -> None:
    __tracebackhide__ = True
    if result.interrupted:
        raise KeyboardInterrupt
    if result.verdict == "undecided":
        raise UndecidedError(f"{result.describe()}\nRaise time_limit or delta, or pass a stored proof as using=.")
    if result.verdict == "fail":
        raise AssertionError(failure_message(result))


def failure_message(result: CertifyResult) -> str:
    sample = result.problem.sample
    lines = [result.describe(), f"The model: error {result.error} of {result.total}: {formula(result.model, sample)}"]
    if result.promise.outside_ball:
        lines.append("Scale it with Halfspace.normalized(norm), or pass as_given=False to judge only the classifier.")
    if result.upper < result.error:
        exactly = json.dumps(result.witness.to_json(), ensure_ascii=False)
        lines.append(f"A better classifier: error {result.upper} of {result.total}: {formula(result.witness, sample)}")
        lines += [f"As a model file: {exactly}"] * (len(exactly) <= _LONGEST_MODEL)
    return "\n".join(lines)
