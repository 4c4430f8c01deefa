"""certcheck csp refute"""

from collections.abc import Callable
from typing import Any

from certcheck.csp.checker.refutation import RefutationFacts, judge_refutation
from certcheck.csp.dimacs import as_instance
from certcheck.csp.model.basics import one_of, patterns_of
from certcheck.csp.model.counting import least_leaves, violated_everywhere
from certcheck.csp.model.instance import Instance
from certcheck.csp.results import RefuteResult
from certcheck.csp.search.derivation import block_refutation, shortest_tree_refutation
from certcheck.csp.search.elaboration import GaveUp
from certcheck.csp.search.sat import refutation, solve
from certcheck.csp.search.waiting import answer_in_time
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike

METHODS = ("auto", "block", "tree", "sat")
_AUTO_TREE_VARIABLES = 10


def refute(
    instance: Any,
    *,
    method: str = "auto",
    time_limit: Any = None,
    jobs: int | None = None,
    output: PathLike | None = None,
) -> RefuteResult:
    """Prove by resolution that no assignment satisfies every constraint, or find one that does.

    Args:
        instance: An `Instance`, what `generate` returns, or the name of a DIMACS file.
        method: "block" is the constant-size proof, "tree" the smallest DPLL tree, "sat" a solver's proof; "auto"
            chooses by size.
        time_limit: Seconds, after which the result is undecided.
        jobs: The most threads to use. This search needs one.
        output: Save the proof here, one clause a line.
    """
    effort, instance = Effort(time_limit, jobs), as_instance(instance)
    method, stated = one_of(method, "method", METHODS), {"instance": instance.to_json()}

    def judged() -> RefutationFacts:
        return judge_refutation(instance, stated | _search(instance, method, lambda: effort.spent))

    try:
        facts, reason = answer_in_time(judged, effort), "The search was stopped."
    except GaveUp as stop:
        facts, reason = None, str(stop)
    notes = (reason,) if facts is None else ()
    facts = facts or judge_refutation(instance, stated)
    result = RefuteResult.of(facts, notes=notes, interrupted=effort.interrupted).for_output(output)
    if output is not None and result.status == "refuted":
        result.save_proof(output)
    return result


def _search(instance: Instance, method: str, stopped: Callable[[], bool]) -> dict[str, Any]:
    if method == "tree" or (method == "auto" and instance.variables <= _AUTO_TREE_VARIABLES):
        leaves = least_leaves(instance)
        if leaves[0] <= 1 << instance.variables:
            return {"resolution": shortest_tree_refutation(instance, leaves), "count_leaves": True}
        return {"assignment": patterns_of(violated_everywhere(instance).argmin(), instance.variables).tolist()}
    if method != "sat" and (proof := block_refutation(instance)):
        return {"resolution": proof}
    if method == "block":
        raise GaveUp("No set of variables occurs with all its sign patterns.")
    formula = list(instance.axioms)
    answer = solve(formula, instance.variables, stopped)
    if answer.model is None:
        return {"resolution": refutation(formula, answer, stopped)}
    return {"assignment": answer.model.tolist()}
