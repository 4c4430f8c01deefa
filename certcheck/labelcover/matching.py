"""The terms of the claims about Label Cover."""

import json
import os
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from certcheck.labelcover.model.case import PARAMETERS, Case
from certcheck.labelcover.model.figure import HARD_STEPS
from certcheck.labelcover.model.gadget import FIGURE_1, OWN
from certcheck.labelcover.model.instance import LabelCover
from certcheck.labelcover.model.objective import coefficients, coefficients_text, family_names
from certcheck.labelcover.model.roots import square_of
from certcheck.problem.errors import InputError
from certcheck.problem.norm import Norm
from certcheck.problem.numbers import exact
from certcheck.problem.sample import Sample
from certcheck.verification.matching import Comparison, rational
from certcheck.verification.matching_samples import match_model, match_sample, match_sample_and_model, referees_sample


def match_labelcover(comparison: Comparison) -> None:
    check = comparison.claim["check"].removeprefix("own_")
    comparison.command = f"labelcover {'check' if check == 'reduction' else check}"
    _CHECKS[check](comparison)
    if "norm" in comparison.claim:
        comparison.consequence("norm", lambda value, _: str(Norm.of(value)))


def _match_value(comparison: Comparison) -> None:
    for data in comparison.data(1):
        _match_instance(comparison, "label_cover", _referees_case(data, {}))


def _match_reduction(comparison: Comparison) -> None:
    _match_cases(comparison, {"label_cover": ""})
    match_model(comparison)
    # The gadget that the author built, and had compared with Figure 1.
    for claimed in comparison.certificate.samples[1:]:
        if (given := comparison.take("sample")) is not None:
            match_sample(comparison, referees_sample(comparison, given), claimed, "for --sample, ")


def _match_gap(comparison: Comparison) -> None:
    _match_cases(comparison, {"yes_label_cover": "for YES, ", "no_label_cover": "for NO, "})
    comparison.consequence("nu", rational)


def _match_lemma(comparison: Comparison) -> None:
    _match_cases(comparison, {"label_cover": ""})
    claim, features = comparison.claim, LabelCover.of(comparison.claim["label_cover"]).features

    def side(value: Any, name: str) -> str:
        return coefficients_text(coefficients(value, features, name), features)

    def names(value: Any, _name: str = "") -> str:
        return ",".join(family_names(value))

    for name in ("linear", "absolute"):
        comparison.term(name, side(claim[name], name), side, default=side(None, name))
    own_hard = [family["name"] for family in claim["families"] if family["hard"]]
    hard = own_hard if claim["construction"] == OWN else HARD_STEPS
    comparison.term("families", names(claim["assumed"]), names, default=names(hard))
    comparison.term("at_most", claim["at_most"], lambda value, name: str(exact(value, name)))


def _match_construction(comparison: Comparison) -> None:
    if comparison.claim.get("construction") == OWN:
        comparison.own("construction", OWN, FIGURE_1)
    elif "construction" in comparison.given:
        comparison.expect("construction", FIGURE_1, comparison.given["construction"])


def _match_lemma23(comparison: Comparison) -> None:
    match_sample_and_model(comparison)
    comparison.term("gamma", comparison.claim["gamma"], rational)
    comparison.term("alpha", comparison.claim["alpha"], rational, default="2")


def _match_constants(comparison: Comparison) -> None:
    claim = comparison.claim
    comparison.term("c", _as_root(Fraction(claim["c_squared"])), lambda value, _: _as_root(square_of(value)))
    for name in ("m0", "k", "n"):
        comparison.term(name, str(claim[name]), rational)
    for name in ("delta", "ell", "q"):
        if name in comparison.given:
            comparison.expect(name, str(claim[name]), rational(comparison.given[name], name))


def _as_root(c_squared: Fraction) -> str:
    return f"1/sqrt({1 / c_squared})"


_CHECKS = {
    "constants": _match_constants,
    "gap": _match_gap,
    "lemma": _match_lemma,
    "lemma23": _match_lemma23,
    "reduction": _match_reduction,
    "value": _match_value,
}


def _match_cases(comparison: Comparison, sides: dict[str, str]) -> None:
    """`sides` has the claim's key for each instance. In place of a case, the referee may give its gadget."""
    _match_construction(comparison)
    claim = comparison.claim
    overrides = {name: comparison.given[name] for name in PARAMETERS if name in comparison.given}
    # These have the defaults, which depend on the instance and on ℓ.
    cases = [Case.of(claim[key], ell=claim["ell"]) for key in sides]
    default_ell = 1
    for at, (key, data) in enumerate(zip(sides, comparison.data(len(sides)), strict=False)):
        if (document := _case_document(data)) is None:
            if not comparison.certificate.samples:
                raise InputError("this certificate holds no sample; give the Label Cover case as the data")
            comparison.samples.append(referees_sample(comparison, data))
            match_sample(comparison, comparison.samples[-1], comparison.certificate.samples[at], sides[key])
            comparison.not_compared.append(key)
        else:
            cases[at] = _referees_case(data, overrides)
            _match_instance(comparison, key, cases[at], sides[key])
            if claim.get("construction") == OWN:
                comparison.not_compared.append(key.replace("label_cover", "gadget"))
            # A case with parameters states the problem, as it does for the command.
            comparison.strict |= bool(document.get("params"))
            default_ell = cases[at].ell
    defaults = {"gamma": cases[0].gamma, "delta": cases[0].delta, "ell": default_ell, "q": min(c.q for c in cases)}
    for name in PARAMETERS:
        comparison.term(name, str(claim[name]), rational, default=str(defaults[name]))
    for name in ("gamma", "delta", "ell"):
        if comparison.strict and name not in overrides and getattr(cases[0], name) != getattr(cases[-1], name):
            comparison.differ(f"the two cases differ in {name}, and the claim has one value for both")


def _case_document(data: Any) -> Mapping[str, Any] | None:
    """The case as a JSON object, or None for a gadget."""
    if isinstance(data, Sample):
        return None
    if not isinstance(data, str | os.PathLike):
        return data if isinstance(data, Mapping) else data.to_json() if isinstance(data, Case) else {}
    if not os.path.isfile(data):
        # A stream can be read only once, so it is taken for a case with parameters.
        return {"params": PARAMETERS}
    from certcheck.readers.arrays import is_numpy
    from certcheck.readers.content import read_bytes, text_lines

    content = read_bytes(data)
    if is_numpy(content) or not (text := "".join(text_lines(content))).lstrip().startswith("{"):
        return None
    try:
        return dict(json.loads(text))
    except (ValueError, RecursionError):
        # The reader of cases says what is wrong.
        return {}


def _referees_case(data: Any, overrides: dict[str, Any]) -> Case:
    from certcheck.labelcover.reading import as_case

    try:
        return as_case(data, **overrides)
    except InputError:
        if not overrides:
            raise
        # A parameter that the instance does not allow is not the claim's, so it is reported as a difference.
        return as_case(data)


def _match_instance(comparison: Comparison, key: str, case: Case, side: str = "") -> None:
    for name, value in case.instance.to_json().items():
        if (claimed := comparison.claim[key][name]) != value:
            values = "" if isinstance(value, list) else f": {value}, not {claimed}"
            comparison.differ(f"{side}the data's instance differs from the certificate's in its {name}{values}")
            return
