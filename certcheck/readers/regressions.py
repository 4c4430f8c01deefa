"""Binary regressions of statsmodels as halfspaces, cut at the probability 1/2. statsmodels is never imported."""

from typing import Any

import numpy as np

from certcheck.problem.errors import InputError
from certcheck.problem.halfspace import Halfspace

# With these links the probability is 1/2 exactly where the score is 0.
_SYMMETRIC_LINKS = ("Logit", "Probit", "Cauchy", "logit", "probit", "cauchy")
_REMEDY = "pass the certcheck.Halfspace(weights, intercept) that you mean"


def is_statsmodels(model: Any) -> bool:
    return any(owner.__module__.startswith("statsmodels.") for owner in type(model).__mro__)


def statsmodels_halfspace(results: Any) -> Halfspace:
    if not (hasattr(results, "params") and hasattr(results, "model")):
        raise InputError(f"the {type(results).__name__} is not a fitted result; pass what its fit() returns")
    model, kind = results.model, type(results.model).__name__
    if kind == "GLM" and type(model.family).__name__ == "Binomial":
        if (link := type(model.family.link).__name__) not in _SYMMETRIC_LINKS:
            raise InputError(f"the GLM's link {link} does not give the probability 1/2 at a score of 0; {_REMEDY}")
    elif kind not in ("Logit", "Probit"):
        raise InputError(f"the statsmodels {kind} is not a Logit, a Probit or a binomial GLM; {_REMEDY}")
    if any(np.any(getattr(model, name, None)) for name in ("offset", "exposure")):
        raise InputError(f"the {kind} has an offset, which is no function of the features; {_REMEDY}")
    if not isinstance(model.endog_names, str):
        raise InputError(f"the {kind}'s response is {model.endog_names!r:.80}; fit it on one column of 0 and 1")
    # Names that statsmodels made up are x1, x2, … and const, which is found by its name.
    references = _reference_terms(model)
    weights = [*np.asarray(results.params), *[0] * len(references)]
    return Halfspace(weights, None, [*model.exog_names, *references], ["0", "1"], ties=-1)


def _reference_terms(model: Any) -> list[str]:
    """A formula gives no term to one level of a factor, and the frame that it was fitted on shows which."""
    frame: Any = getattr(model.data, "frame", None)
    terms: list[str] = []
    for column in getattr(frame, "columns", ()):
        for start in (f"{column}[T.", f"C({column})[T."):
            if any(name.startswith(start) for name in model.exog_names):
                levels = {f"{start}{level}]" for level in frame[column].dropna().unique()}
                absent = levels - set(model.exog_names)
                terms += absent if len(absent) == 1 else []
    return terms
