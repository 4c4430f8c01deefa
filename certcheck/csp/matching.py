"""The terms of the claims about predicates and CSP instances."""

from typing import Any

from certcheck.csp.model.basics import signs_text
from certcheck.csp.model.instance import as_assignment
from certcheck.csp.model.names import as_predicate, as_shift, shift_text
from certcheck.csp.model.reduction import as_coins
from certcheck.verification.matching import Comparison, rational


def match_csp(comparison: Comparison) -> None:
    check = comparison.claim["check"]
    comparison.command = f"csp {check}"
    if check == "predicate":
        _match_predicate(comparison)
    else:
        _match_instance(comparison)
    if check == "reduce":
        _match_reduction(comparison)


def _match_predicate(comparison: Comparison) -> None:
    claim = comparison.claim
    comparison.term("predicate", claim["predicate"], _predicate_name)
    comparison.term("t", max(claim["val_t"], key=int, default="0"), rational)
    for shift in claim["is_shift"]:
        _match_shift(comparison, shift, claim["predicate"])
    for other in claim["implies"]:
        comparison.term("implies", other, _predicate_name)


def _match_instance(comparison: Comparison) -> None:
    claimed = comparison.claim["instance"]
    if "predicate" in comparison.given:
        comparison.term("predicate", claimed["predicate"], _predicate_name)
    for data in comparison.data(1):
        from certcheck.csp.dimacs import as_instance

        for name, value in as_instance(data).summary.items():
            if claimed[name] != value:
                comparison.differ(
                    f"the data's instance differs from the certificate's in its {name}: {value}, not {claimed[name]}"
                )
                return


def _match_reduction(comparison: Comparison) -> None:
    claim, instance = comparison.claim, comparison.claim["instance"]
    if "user_route" in claim:
        comparison.own("route", claim["route"], "a built-in one")
        comparison.not_compared.append("the table of the user's route")
    else:
        comparison.term("route", claim["route"], lambda value, _: value)
    if claim["shift"] is not None:
        _match_shift(comparison, claim["shift"], instance["predicate"])
    if claim["group"] is not None:
        comparison.term("group", str(claim["group"]), rational)
        comparison.not_compared.append("fresh constraints")
    # The checker has drawn the coins from the seed, if the claim has one. So either term settles them.
    if claim["seed"] is not None and ("seed" in comparison.given or "coins" not in comparison.given):
        comparison.term("seed", str(claim["seed"]), rational)
    if claim["seed"] is None or "coins" in comparison.given:
        comparison.term("coins", claim["coins"], _bits)
    signs, variables = signs_text(claim["assignment"]), instance["variables"]
    comparison.term("assignment", signs, lambda value, _: signs_text(as_assignment(value, variables)))


def _match_shift(comparison: Comparison, claimed: str, predicate: str) -> None:
    comparison.term("shift", claimed, lambda value, _: shift_text(as_shift(value, as_predicate(predicate))))


def _predicate_name(value: Any, _: str) -> str:
    return as_predicate(value).name


def _bits(value: Any, _: str) -> str:
    return "".join("01"[coin] for coin in as_coins(value).tolist())
