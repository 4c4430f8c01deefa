"""certcheck csp predicate"""

from typing import Any

from certcheck.csp.checker.predicate import check_predicate, degrees_up_to
from certcheck.csp.model.names import as_predicate, as_shift, shift_text
from certcheck.csp.results import PredicateResult
from certcheck.csp.search.programs import require_solvable, solve_program
from certcheck.problem.errors import InputError
from certcheck.runtime.effort import Effort
from certcheck.runtime.pacing import stoppable


def predicate(
    name: Any, *, t: int = 2, shift: Any = None, implies: Any = None, time_limit: Any = None, jobs: int | None = None
) -> PredicateResult:
    """A predicate's mean, its best values over 2-wise to t-wise uniform distributions, its 0-variability and shifts.

    Args:
        name: A predicate's name, like "MAJ_5" or "0xe8", or what `predicate_of` returns.
        t: Give VAL_2 up to VAL_t; 1 gives VAL_1, and 0 gives none.
        shift: Ask whether this is a shift, in hexadecimal.
        implies: Ask whether the predicate implies this one.
        time_limit: Seconds, after which the result has what is proved so far.
        jobs: The most threads to use. This search needs one.
    """
    effort, own, degrees = Effort(time_limit, jobs), as_predicate(name), degrees_up_to(t)
    other = None if implies is None else as_predicate(implies)
    if other is not None and other.arity != own.arity:
        raise InputError(f"{other.name:.40} has arity {other.arity}, not {own.arity}; compare predicates of one arity")
    evidence: dict[str, Any] = {
        "predicate": own.name,
        "t": int(t),
        "shift": None if shift is None else shift_text(as_shift(shift, own)),
        "implies": other and other.name,
    }
    for factor in own.factors if degrees else ():
        require_solvable(factor, degrees[-1])
    with stoppable(effort) as stopped:
        evidence["programs"] = {
            str(degree): [solve_program(factor, degree, stopped) for factor in own.factors] for degree in degrees
        }
    return PredicateResult.of(check_predicate(evidence), interrupted=effort.interrupted)
