"""A user's gadget: a function from a case to named families. Only this module calls it."""

import inspect
import time
import traceback
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from certcheck.labelcover.model.case import Case
from certcheck.labelcover.model.choices import Choice
from certcheck.labelcover.model.families import Families, Family
from certcheck.labelcover.model.gadget import Gadget, Listing, require_name
from certcheck.problem.errors import InputError
from certcheck.problem.numbers import Number, exact
from certcheck.runtime.effort import Effort
from certcheck.runtime.functions import named_function

# A string is module:function.
OwnGadget = Callable[..., Families] | str
# None is Figure 1.
GadgetLike = OwnGadget | None
Parameters = Mapping[str, Number] | None


def listed_gadget(case: Case, gadget: GadgetLike, parameters: Parameters) -> Gadget | Listing:
    families = own_families(case, gadget, parameters)
    return Gadget(case) if families is None else Listing.of(case, families)


def listed_in_time(case: Case, gadget: GadgetLike, parameters: Parameters, effort: Effort) -> Gadget | Listing:
    """The checks come after the search, and take about as long as the listing. The time limit leaves them room."""
    started = time.monotonic()
    listed = listed_gadget(case, gadget, parameters)
    effort.deadline -= time.monotonic() - started
    return listed


def own_families(case: Case, gadget: GadgetLike, parameters: Parameters) -> Families | None:
    """None for Figure 1."""
    values = exact_parameters(parameters)
    if gadget is None:
        if values:
            raise InputError(f"Figure 1 has no parameter {min(values)}; give the gadget that takes it, or leave it out")
        return None
    function = named_function(gadget) if isinstance(gadget, str) else gadget
    if not callable(function):
        raise InputError(f"gadget is {gadget!r:.60}; give a function from a case to a dict of families")
    try:
        inspect.signature(function).bind(case, **values)
    except TypeError as error:
        raise InputError(f"the gadget is called with a case and its parameters, but: {error}") from None
    families = _validated(_blamed(function, "the gadget")(case, **values))
    return {name: each.changed(points=_blamed(each.points, f"family {name}")) for name, each in families.items()}


def _blamed(function: Callable[..., Any], subject: str) -> Callable[..., Any]:
    """An exception in the user's code is bad input, and no fault of ours."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return function(*arguments, **keywords)
        except InputError:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__, limit=2)[-1]
            raise InputError(f"{subject} raised {error!r:.300} at line {place.lineno} of {place.filename}") from error

    return call


def exact_parameters(parameters: Parameters) -> dict[str, Fraction]:
    if not isinstance(parameters, Mapping | None):
        raise InputError(f'parameters is {parameters!r:.60}; give a dict, like {{"chance": "1/20"}}')
    return {name: exact(value, f"the parameter {name}") for name, value in (parameters or {}).items()}


def _validated(families: object) -> Families:
    if not isinstance(families, Mapping) or not families:
        raise InputError(f"the gadget returned {families!r:.60}; return a dict from names to families")
    for name, family in families.items():
        require_name(name)
        if not isinstance(family, Family) or not callable(family.points) or not isinstance(family.hard, bool):
            raise InputError(
                f"family {name} is {family!r:.60}; give Family(mass=, points=FUNCTION, hard=True or False)"
            )
        if not family.choices or not all(isinstance(choice, Choice) for choice in family.choices):
            raise InputError(
                f"the choice of family {name} is {family.choice!r:.60}; give Coins, Subsets or OneOf, or a list of them"
            )
    return families
