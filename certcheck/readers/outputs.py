"""The model inside a command's --json output, or inside an object that holds nothing else."""

from collections.abc import Mapping
from typing import Any

from certcheck.problem.errors import InputError
from certcheck.readers.table import listed
from certcheck.registry import KEYS_OF_OUTPUT_WITHOUT_KIND, REDUCTIONS

_PROBLEM = {"kind", "gamma", "norm", "intercept", "budget", "bounds", "total", "errors_by_class", "data"}
_OPT = {"status", "lower", "upper", "witness", "cross_check"}
_PROMISE = {"model", "as_given", "nu", "delta", "epsilon", "error", "verdict", "population", "premise"}
_COMPARISON = {"ratio", "least_delta", "constant_error", "constant_passes"}
_LEARNING = {"online", "mistake_bound", "restarts", "steps", "caveats", "log10_restarts_needed", "theorem2", "pure"}
_PURE = {"iterates", "coin", "successes", "undecided_runs", "log10_success_bound", "success_rate"}
# What each kind of output may hold. A key that somebody has added might change the classifier.
_KEYS = {
    "opt": _PROBLEM | _OPT,
    "certify": _PROBLEM | _OPT | _PROMISE | _COMPARISON | _LEARNING | _PURE,
    "attack": _PROBLEM | {"model", "error", "clean_error", "perturbation", "radii_exact", "points"},
    "curve": _PROBLEM | {"model", "status", "points", "constant_error"},
}


def inner_model(document: Mapping[Any, Any]) -> Mapping[Any, Any] | None:
    name = next((name for name in ("model", "witness") if isinstance(document.get(name), Mapping)), None)
    if name is None:
        return None
    kind = str(document.get("kind"))
    if kind not in REDUCTIONS and not document.keys() >= KEYS_OF_OUTPUT_WITHOUT_KIND:
        known = {name, "metadata", *_KEYS.get(kind, ())}
        unknown = [key for key in document if key not in known]
        # The output's own `intercept` only says whether the class has one.
        if "intercept" in known and not isinstance(document.get("intercept", True), bool):
            unknown.append("intercept")
        if unknown:
            raise InputError(
                f'the model has {listed(unknown, 12)} beside {name!r}; move that into it, or under "metadata"'
            )
    inner: Mapping[Any, Any] = document[name]
    return inner
