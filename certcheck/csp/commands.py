"""certcheck csp"""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import certcheck
from certcheck.cli.command import WRITES, command, finish
from certcheck.cli.options import CertificateFile, Json, Seed, SolvingOptions, TimeLimit
from certcheck.report.console import emit, emit_json

app = typer.Typer(help="Check the average-case reductions from random CSPs to learning, on small instances.")


def _option(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text)


Name = Annotated[
    str, Argument(metavar="NAME", help="MAJ_5, SAT_3, XOR_4, T_10_7, HUANG_5_2, P_3, a table like 0xe8...")
]
File = Annotated[
    Path, Argument(metavar="FILE", help="DIMACS CNF, or a file from `csp generate`; - for standard input.")
]
Variables = Annotated[int, _option("N", "The number of variables.")]
Constraints = Annotated[int, _option("M", "The number of constraints.")]
Noise = Annotated[str, _option("P", "The chance that a planted constraint is replaced by a random one.")]
_ROUTES = "dnf, intersection, automaton, subset-automaton, halfspace, ternary, parity or four-halfspaces"
Jobs = Annotated[int | None, _option("N", "The most threads to use; this search needs one.")]
Shift = Annotated[str | None, _option("HEX", "Negate constraints by this shift; bit j negates coordinate j + 1.")]
Group = Annotated[int | None, _option("SIZE", "Negate constraints by fresh random groups of this size.")]


@app.command()
@command
def predicate(
    name: Name,
    t: Annotated[int, Option("--t", metavar="T", help="Give VAL_2 up to VAL_T; 0 gives none.")] = 2,
    shift: Annotated[str | None, _option("HEX", "Ask whether this is a shift.")] = None,
    implies: Annotated[str | None, _option("NAME", "Ask whether the predicate implies this one.")] = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """A predicate's mean, best pairwise and t-wise uniform values, 0-variability and shifts."""
    from certcheck.csp.text import predicate_lines

    result = certcheck.csp.predicate(name, t=t, shift=shift, implies=implies, time_limit=time_limit, jobs=jobs)
    finish(result, json=json, certificate=certificate, lines=list(predicate_lines(result)))


@app.command()
@command
def generate(
    name: Name,
    variables: Variables,
    constraints: Constraints,
    output: Annotated[Path, _option("FILE", "Write the instance here."), WRITES],
    planted: Annotated[str | None, _option("KIND", "Hide an assignment: satisfying or pairwise.")] = None,
    noise: Noise = "0",
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write a random or planted instance."""
    from certcheck.csp.text import assignment_lines

    size = {"variables": variables, "constraints": constraints}
    result = certcheck.csp.generate(name, **size, planted=planted, noise=noise, seed=seed, output=output)
    finish(result, json=json, lines=assignment_lines(result.assignment))


@app.command()
@command
def export(
    instance: File,
    output: Annotated[Path, _option("FILE", "Write the CNF here."), WRITES],
    form: Annotated[str, _option("KIND", "prime keeps the solutions; full also keeps the violation counts.")] = "prime",
    json: Json = False,
) -> None:
    """Write an instance as DIMACS CNF, for any SAT solver."""
    written = certcheck.csp.export(instance, output=output, form=form)
    if json:
        emit_json({"instance": written.summary, "form": form, "output": str(output)})
    else:
        emit(f"Wrote {written.describe()} to {output}, in the form {form}.")


@app.command()
@command
def value(
    instance: File,
    method: Annotated[str, _option("NAME", "auto, enumerate, sat or polynomial.")] = "auto",
    degree: Annotated[int | None, _option("T", "The polynomial's degree; by default 2.")] = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """Prove VAL, the largest fraction of the constraints that one assignment satisfies."""
    from certcheck.csp.text import live_value, value_lines

    search: dict[str, Any] = {"time_limit": time_limit, "jobs": jobs, "seed": seed, "progress": live_value}
    result = certcheck.csp.value(instance, method=method, degree=degree, **search)
    finish(result, json=json, certificate=certificate, lines=list(value_lines(result)))


@app.command()
@command
def refute(
    instance: File,
    method: Annotated[str, _option("NAME", "auto, block (constant size), tree (smallest DPLL tree) or sat.")] = "auto",
    output: Annotated[Path | None, _option("FILE", "Write the proof as text, one clause a line."), WRITES] = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """Prove by resolution that an instance is unsatisfiable. A satisfiable one exits with 1."""
    from certcheck.csp.text import refutation_lines

    result = certcheck.csp.refute(instance, method=method, time_limit=time_limit, jobs=jobs).for_output(output)
    files = [("Proof", output if result.status == "refuted" else None, result.save_proof)]
    finish(result, json=json, certificate=certificate, lines=refutation_lines(result), files=files)


@app.command()
@command
def reduce(
    instance: File,
    route: Annotated[str, _option("NAME", f"{_ROUTES}; or your own module:Class.")],
    solving: SolvingOptions,
    assignment: Annotated[str | None, _option("SIGNS", "Like +-+ or 1,-2,3; by default the best one found.")] = None,
    coins: Annotated[str | None, _option("BITS", "Your own 0 or 1 for each example; then no chance.")] = None,
    shift: Shift = None,
    group: Group = None,
    optimum: Annotated[bool, Option(help="For halfspace and ternary, prove the least error of any halfspace.")] = True,
    output: Annotated[Path | None, _option("FILE", "Write the sample as CSV."), WRITES] = None,
    witness: Annotated[Path | None, _option("FILE", "Write the assignment's hypothesis as JSON."), WRITES] = None,
) -> None:
    """Turn an instance into a sample and an assignment into a hypothesis, and check the reduction."""
    from certcheck.csp.text import reduction_lines

    choices: dict[str, Any] = {
        "assignment": assignment,
        "coins": coins,
        "shift": shift,
        "group": group,
        "optimum": optimum,
    }
    result = certcheck.csp.reduce(instance, route=route, **choices, **solving.arguments())
    files = [("Sample", output, result.save_sample), ("Witness", witness, result.save_witness)]
    solving.finish(result, lines=list(reduction_lines(result)), files=files)


@app.command()
@command
def scatter(
    examples: Annotated[int, Argument(metavar="M", help="The number of examples.")],
    beta: Annotated[str, _option("B", "The fraction of mistakes, below 1/2.")],
    draws: Annotated[int | None, _option("T", "Also bound the success of a learner that draws so many.")] = None,
    json: Json = False,
) -> None:
    """How scattered a sample with fair labels is, in exact arithmetic."""
    finish(certcheck.csp.scatter(examples, beta=beta, draws=draws), json=json)


@app.command()
@command
def distinguish(
    name: Name,
    route: Annotated[str, _option("NAME", f"{_ROUTES}.")],
    learner: Annotated[str, _option("NAME", "memorize, least-squares, elimination, or your module:function.")],
    variables: Variables,
    constraints: Constraints,
    draws: Annotated[int, _option("T", "How many examples the learner may draw.")],
    beta: Annotated[str | None, _option("B", "Accept at most this fraction of mistakes; by default 1/5.")] = None,
    alpha: Annotated[str | None, _option("A", "Agnostic: the learner's approximation ratio. β = α·η + ε.")] = None,
    eta: Annotated[str | None, _option("H", "Agnostic: the error rate of a good sample's best hypothesis.")] = None,
    epsilon: Annotated[str | None, _option("E", "Agnostic: the learner's additive error.")] = None,
    planted: Annotated[str, _option("KIND", "The planted patterns: satisfying or pairwise.")] = "satisfying",
    noise: Noise = "0",
    shift: Shift = None,
    group: Group = None,
    oracle: Annotated[bool, Option("--oracle", help="Call learner(draw), not learner(X, y).")] = False,
    trials: Annotated[int, _option("N", "The number of planted instances, and of random ones.")] = 100,
    output: Annotated[
        Path | None, _option("FILE", "Write each run's draws and predictions: JSON lines."), WRITES
    ] = None,
    time_limit: TimeLimit = None,
    jobs: Annotated[int, _option("N", "Runs of the learner at once, each in a thread.")] = 1,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Run Theorem 3.1's distinguisher around a learner, on planted and on random instances."""
    from certcheck.csp.text import distinction_lines

    instances: dict[str, Any] = {"variables": variables, "constraints": constraints, "planted": planted, "noise": noise}
    encoding: dict[str, Any] = {"route": route, "shift": shift, "group": group}
    learning: dict[str, Any] = {"learner": learner, "oracle": oracle, "draws": draws}
    promise: dict[str, Any] = {"beta": beta, "alpha": alpha, "eta": eta, "epsilon": epsilon}
    running: dict[str, Any] = {"trials": trials, "time_limit": time_limit, "jobs": jobs, "seed": seed}
    result = certcheck.csp.distinguish(name, **instances, **encoding, **learning, **promise, **running)
    finish(result, json=json, lines=list(distinction_lines(result)), files=[("Runs", output, result.save_runs)])
