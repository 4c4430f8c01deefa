"""certcheck csp refute"""

from collections.abc import Callable, Iterator
from typing import Any

from certcheck.csp.checker.refutation import check_refutation
from certcheck.csp.checker.resolution import resolvents
from certcheck.csp.dimacs import as_instance
from certcheck.csp.model.basics import one_of, patterns_of
from certcheck.csp.model.counting import least_leaves, violated_everywhere
from certcheck.csp.model.instance import Instance
from certcheck.csp.results import RefuteResult
from certcheck.csp.search.derivation import block_refutation, shortest_tree_refutation
from certcheck.csp.search.elaboration import GaveUp
from certcheck.csp.search.sat import refutation, solve
from certcheck.runtime.effort import Effort
from certcheck.runtime.files import PathLike, whole_file
from certcheck.runtime.pacing import stoppable

METHODS = ("auto", "block", "tree", "sat")
_AUTO_TREE_VARIABLES = 10


def refute(
    instance: Any, *, method: str = "auto", time_limit: Any = None, output: PathLike | None = None
) -> RefuteResult:
    """Prove by resolution that no assignment satisfies every constraint, or find one that does.

    Args:
        instance: An `Instance`, or the name of a DIMACS file.
        method: "block" is the constant-size proof, "tree" the smallest DPLL tree, "sat" a solver's proof; "auto"
            chooses by size.
        time_limit: Seconds, after which the result is undecided.
        output: Save the proof here, one clause a line.
    """
    effort, instance = Effort(time_limit), as_instance(instance)
    notes: tuple[str, ...] = ()
    try:
        with stoppable(effort) as stopped:
            found = _search(instance, one_of(method, "method", METHODS), stopped)
    except GaveUp as reason:
        found, notes = {}, (str(reason),)
    facts = check_refutation({"instance": instance.to_json(), **found})
    if output is not None and facts.status == "refuted":
        with whole_file(output) as stream:
            stream.writelines(f"{line}\n".encode() for line in _proof_lines(instance, found["resolution"]))
    elif output is not None:
        notes += (f"There is no refutation, so {output} was not written.",)
    return RefuteResult.of(facts, notes=notes, interrupted=effort.interrupted)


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


def _proof_lines(instance: Instance, proof: dict[str, Any]) -> Iterator[str]:
    def text(clause: Any) -> str:
        return " ".join(map(str, [*sorted(clause, key=abs), 0]))

    clauses = [tuple(axiom) for axiom in proof["axioms"]]
    line_of = list(range(1, len(clauses) + 1))
    yield from (f"{at}: {text(axiom)} axiom {instance.axioms[axiom]}" for at, axiom in enumerate(clauses, 1))
    for chain in proof["chains"]:
        previous, line = line_of[chain[0]], line_of[-1]
        for step in resolvents(clauses, chain):
            line += 1
            yield f"{line}: {text(step.resolvent)} resolve {previous} {line_of[step.premise]} on {step.variable}"
            previous = line
        line_of.append(line)
