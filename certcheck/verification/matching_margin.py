"""The terms of the claims about margins: opt, certify, attack, curve and gap."""

from dataclasses import replace
from typing import Any

import numpy as np

from certcheck.checker.bounds import claimed_problem
from certcheck.problem.errors import InputError
from certcheck.problem.margin import MarginProblem
from certcheck.problem.sample import Sample
from certcheck.verification.advice import budget_text
from certcheck.verification.matching import Comparison, rational
from certcheck.verification.matching_population import match_population
from certcheck.verification.matching_samples import match_model, match_sample, match_sample_and_model, referees_sample


def match_opt(comparison: Comparison) -> None:
    sample = match_sample_and_model(comparison)
    comparison.term("gamma", comparison.claim["gamma"], rational)
    _match_problem(comparison, sample)


def match_certify(comparison: Comparison) -> None:
    match_opt(comparison)
    for name in ("nu", "delta", "epsilon"):
        comparison.term(name, comparison.claim[name], rational, default="0")
    comparison.term("as_given", comparison.claim["as_given"], _flag, default=False)
    match_population(comparison)


def match_attack(comparison: Comparison) -> None:
    sample = match_sample_and_model(comparison)
    comparison.term("gamma", comparison.claim["gamma"], rational)
    _match_problem(comparison, sample, has_class=False)


def match_curve(comparison: Comparison) -> None:
    sample = (
        _match_sample_and_models(comparison) if "models" in comparison.claim else match_sample_and_model(comparison)
    )
    comparison.term("gamma", ",".join(point["gamma"] for point in comparison.claim["points"]), _margins)
    _match_problem(comparison, sample)


def _match_sample_and_models(comparison: Comparison) -> Sample:
    """The referee's models go by name where the names are the claim's, and otherwise in order."""
    given = comparison.take("model")
    if given is None:
        return match_sample_and_model(comparison)
    from certcheck.readers.several import is_several, named_models

    ours = named_models(given if is_several(given) else {"": given})
    claimed = {entry["name"]: entry["model"] for entry in comparison.claim["models"]}
    if len(ours) != len(claimed):
        comparison.differ(f"the curve has {len(claimed)} models, not {len(ours)}")
        return match_sample_and_model(comparison)
    unnamed = (model for name, model in ours.items() if name not in claimed)
    models = [ours[name] if name in ours else next(unnamed) for name in claimed]
    # As in the command, the first model may say which label is +1.
    first = replace(comparison, given=comparison.given | {"model": models[0]})
    sample = match_sample_and_model(first)
    comparison.has_read = first.has_read
    for (name, theirs), model in zip(claimed.items(), models, strict=True):
        own = replace(comparison, claim={"model": theirs}, given={"model": model}, compared=[], differences=[])
        match_model(own)
        comparison.differences += [f"for {name!r:.60}, {difference}" for difference in own.differences]
    return sample


def match_gap(comparison: Comparison) -> None:
    claimed = comparison.certificate.samples
    comparison.samples = [referees_sample(comparison, data) for data in comparison.data(2)]
    for side, ours, theirs in zip(("YES", "NO"), comparison.samples, claimed, strict=False):
        match_sample(comparison, ours, theirs, f"for {side}, ")
    comparison.term("gamma", comparison.claim["gamma"], rational)
    comparison.term("nu", comparison.claim["nu"], rational, default="0")
    _match_problem(comparison, (comparison.samples or claimed)[0])


def _match_problem(comparison: Comparison, sample: Sample, *, has_class: bool = True) -> None:
    """Every key of `MarginProblem.to_json` is a term, so a new one is compared without being listed here.

    The referee's problem is made as the command makes it, so it has the same defaults, and budgets go by the
    referee's names and ranges.
    """
    theirs = comparison.certificate.samples[0]
    claimed = claimed_problem(comparison.claim | {"gamma": "0"}, theirs).to_json()
    del claimed["gamma"]
    claimed.setdefault("bounds", None)
    stated = {name: comparison.given[name] for name in claimed if name in comparison.given}
    expected = MarginProblem.of(sample, 0, **stated).to_json()
    if not has_class:
        # An attack is on one model. Like the command, this takes --intercept, and the claim is the same with it.
        del claimed["intercept"]
        comparison.compared += ["intercept"] if "intercept" in stated else []
    # For the advice only. The author may have dropped columns, so the author's names come first.
    named = theirs if theirs.features and sample.features else sample
    for name, value in claimed.items():
        comparison.claimed_terms[name] = _AS_TEXT[name](value, named) if name in _AS_TEXT and value else value
        if name in stated or comparison.strict:
            comparison.expect(name, value, expected.get(name))
        else:
            comparison.not_compared.append(name)


def _bounds_text(bounds: list[list[str | None]], sample: Sample) -> str:
    """What --bounds takes for these pairs."""
    names = sample.feature_names if sample.has_plain_names else range(1, len(bounds) + 1)
    texts = [f"{low or ''}:{high or ''}" for low, high in bounds]
    return ",".join(f"{name}={text}" for name, text in zip(names, texts, strict=False) if text != ":")


_AS_TEXT = {"budget": budget_text, "bounds": _bounds_text}


def _margins(value: Any, _: str) -> str:
    from certcheck.readers.margins import as_margins

    return ",".join(map(str, as_margins(value)))


def _flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} is {value!r:.60}; give True or False")
    return bool(value)
