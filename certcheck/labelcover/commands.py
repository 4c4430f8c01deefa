"""certcheck labelcover"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import certcheck
from certcheck.cli.command import WRITES, command, finish, require_plot
from certcheck.cli.options import CertificateFile, DataOptions, Jobs, Json, PlotFile, Seed, SolvingOptions, TimeLimit
from certcheck.labelcover.options import (
    CaseFile,
    Degree,
    Draws,
    Labels,
    NoFile,
    OutputFile,
    OwnGadget,
    Parameters,
    Vertices,
    YesFile,
    by_name,
)
from certcheck.report.console import emit, emit_json

app = typer.Typer(help="Check the reduction from Label Cover to robust halfspace learning, on small instances.")


@app.command()
@command
def generate(
    terms: Parameters,
    kind: Annotated[str, Argument(metavar="KIND", help="satisfiable, weak-zero or random.")] = "satisfiable",
    k: Vertices = 4,
    degree: Degree = None,
    parts: Annotated[int | None, Option(metavar="N", help="t, the number of random partitions; by default 1.")] = None,
    complete: Annotated[bool, Option("--complete", help="Every Δ-subset, split by Baranyai's theorem.")] = False,
    sigma_u: Labels = 2,
    sigma_v: Annotated[int | None, Option(metavar="N", help="Symbols of a block; by default Δ or as needed.")] = None,
    maps: Annotated[str, Option(metavar="NAME", help="The projections: random, constant or injective.")] = "random",
    seed: Seed = 0,
    output: OutputFile = None,
    json: Json = False,
) -> None:
    """Make a seeded instance with val = 1, with wval = 0, or with random projections."""
    shape: dict[str, Any] = {
        "k": k,
        "degree": degree,
        "parts": parts,
        "complete": complete,
        "sigma_u": sigma_u,
        "sigma_v": sigma_v,
    }
    case = certcheck.labelcover.generate(kind, **shape, maps=maps, **asdict(terms), seed=seed, output=output)
    emit(case.text() if json or output is None else f"Wrote {output}: a {kind} instance with {case.describe()}.")


@app.command()
@command
def value(
    case: CaseFile,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """Prove val and wval, without building the gadget."""
    from certcheck.labelcover.text import value_lines

    result = certcheck.labelcover.value(case, time_limit=time_limit, jobs=jobs, seed=seed)
    finish(result, json=json, certificate=certificate, lines=value_lines(result))


@app.command()
@command
def reduce(
    case: CaseFile,
    terms: Parameters,
    own: OwnGadget,
    draws: Draws = None,
    seed: Seed = 0,
    output: OutputFile = None,
    json: Json = False,
) -> None:
    """Write the gadget as an exact weighted CSV file, which opt and certify read."""
    from certcheck.labelcover.reduction import csv_lines

    result = certcheck.labelcover.reduce(
        case, **asdict(terms), **own.arguments(), draws=draws, seed=seed, output=output
    )
    if json:
        emit_json(result.to_json())
    elif output is None:
        emit(*csv_lines(result.sample))
    else:
        emit(result.describe(), f"Sample: {output}, for opt and certify with --gamma {result.gamma}")


@app.command()
@command
def check(
    case: CaseFile,
    terms: Parameters,
    own: OwnGadget,
    solving: SolvingOptions,
    model: Annotated[Path | None, Option(metavar="FILE", help="Evaluate the steps on this vector, as given.")] = None,
    sample: Annotated[Path | None, Option(metavar="FILE", help="Compare your own gadget with Figure 1.")] = None,
    search: Annotated[bool, Option(help="Without the search, the optima are only bounded.")] = True,
) -> None:
    """Check completeness, both optima and each step of the soundness proof."""
    from certcheck.labelcover.text import check_lines

    given: dict[str, Any] = {"model": model, "sample": sample, "search": search}
    result = certcheck.labelcover.check(case, **asdict(terms), **given, **own.arguments(), **solving.arguments())
    solving.finish(result, lines=check_lines(result))


@app.command()
@command
def gap(
    yes: YesFile,
    no: NoFile,
    terms: Parameters,
    own: OwnGadget,
    solving: SolvingOptions,
    plot: PlotFile = None,
) -> None:
    """Prove the ratio of OPT at (1 − δ)γ for NO to OPT at γ for YES."""
    from certcheck.labelcover.text import table_lines

    require_plot(plot)
    result = certcheck.labelcover.gap(yes, no, **asdict(terms), **own.arguments(), **solving.arguments())
    solving.finish(result, plot=plot, lines=[*result.notes, *table_lines(result.checks)[:-1]])


@app.command()
@command
def lemma(
    case: CaseFile,
    terms: Parameters,
    own: OwnGadget,
    linear: Annotated[list[str] | None, Option(metavar="NAME=C,…", help="c, like star=1,u0_*=-1.")] = None,
    absolute: Annotated[list[str] | None, Option(metavar="NAME=A,…", help="a, in the same form.")] = None,
    families: Annotated[list[str] | None, Option(metavar="NAME,…", help="By default the hard ones.")] = None,
    at_most: Annotated[str | None, Option(metavar="T", help="Prove this bound, or refute it and exit 1.")] = None,
    time_limit: TimeLimit = None,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """Prove the least t with ⟨c, w⟩ + ⟨a, |w|⟩ ≤ t for every w in the ball that gets some families right."""
    from certcheck.labelcover.text import lemma_lines

    lists = {"linear": linear, "absolute": absolute, "families": families}
    given: dict[str, Any] = {name: ",".join(texts) for name, texts in lists.items() if texts}
    given |= {"at_most": at_most, "time_limit": time_limit}
    result = certcheck.labelcover.lemma(case, **given, **asdict(terms), **own.arguments())
    finish(result, json=json, certificate=certificate, lines=lemma_lines(result))


@app.command()
@command
def best_gap(
    yes: YesFile,
    no: NoFile,
    terms: Parameters,
    own: OwnGadget,
    solving: SolvingOptions,
    over: Annotated[
        list[str] | None, Option(metavar="NAME=V,V,…", help="Values to try; repeat it. By default gamma = i/2k.")
    ] = None,
) -> None:
    """Prove the gap at every combination of some parameters' values, and report the largest."""
    from certcheck.labelcover.text import trial_lines

    axes = {name: text.split(",") for name, text in by_name(over or [], "--over", "gamma=1/4,1/3").items()}
    given = {**asdict(terms), **own.arguments(), **solving.arguments()}
    result = certcheck.labelcover.best_gap(yes, no, over=axes or None, **given)
    solving.finish(result, lines=trial_lines(result))


@app.command()
@command
def least_opt(
    terms: Parameters,
    own: OwnGadget,
    solving: SolvingOptions,
    k: Vertices = 4,
    degree: Degree = None,
    parts: Annotated[int, Option(metavar="N", help="t, the number of partitions.")] = 1,
    sigma_u: Labels = 2,
    sigma_v: Annotated[
        int | None, Option(metavar="N", help="Symbols of a block; by default Δ times the labels.")
    ] = None,
    instances: Annotated[int, Option(metavar="N", help="The most to try; if there are no more, all are listed.")] = 200,
    output: Annotated[Path | None, Option(metavar="FILE", help="Save the best case as JSON."), WRITES] = None,
) -> None:
    """Look for the instance with wval = 0, of a given shape, whose gadget has the least OPT."""
    shape: dict[str, Any] = {"k": k, "degree": degree, "parts": parts, "sigma_u": sigma_u, "sigma_v": sigma_v}
    given = {**asdict(terms), **own.arguments(), **solving.arguments()}
    result = certcheck.labelcover.least_opt(**shape, instances=instances, output=output, **given)
    solving.finish(result, lines=[result.case.text() if output is None else f"Case: {output}"])


@app.command()
@command
def decide(
    case: CaseFile,
    terms: Parameters,
    learner: Annotated[str, Option(metavar="NAME", help="optimal, paper, or your module:function.")] = "optimal",
    draws: Draws = None,
    both_labels: Annotated[bool, Option("--both-labels", help="Train on (−x, −1) beside each (x, +1).")] = False,
    as_given: Annotated[bool, Option("--as-given", help="Do not scale the learner's vector to unit norm.")] = False,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Decide an instance with a learner, as the proof of Theorem 3 does. A wrong answer exits 1."""
    learning: dict[str, Any] = {"learner": learner, "draws": draws, "both_labels": both_labels, "as_given": as_given}
    effort: dict[str, Any] = {"time_limit": time_limit, "jobs": jobs, "seed": seed}
    finish(certcheck.labelcover.decide(case, **learning, **asdict(terms), **effort), json=json)


@app.command()
@command
def constants(
    c: Annotated[
        str | None, Option("--c", "--C", metavar="C", help="1/8 or 1/sqrt(61); by default the largest.")
    ] = None,
    m0: Annotated[int, Option(metavar="N", help="Lemma 12 is to hold for every m from here on.")] = 15,
    k: Annotated[str | None, Option(metavar="N", help="The left vertices, for γ* and ℓ; by default k₀.")] = None,
    n: Annotated[str | None, Option(metavar="N", help="The instance's size, for q; by default 2k + 2k/Δ.")] = None,
    certificate: CertificateFile = None,
    json: Json = False,
) -> None:
    """Check Lemma 12 by exact binomial sums, and derive the paper's parameters from C and m₀."""
    from certcheck.labelcover.text import constants_lines

    result = certcheck.labelcover.constants(c=c, m0=m0, k=k, n=n)
    finish(result, json=json, certificate=certificate, lines=constants_lines(result))


@app.command()
@command
def lemma23(
    data: DataOptions,
    solving: SolvingOptions,
    alpha: Annotated[str, Option(metavar="A", help="The approximation ratio α.")] = "2",
    gamma: Annotated[str, Option(metavar="G", help="The margin of the image, at most 1/2.")] = "1/2",
    model: Annotated[Path | None, Option(metavar="FILE", help="The completeness witness; by default the best.")] = None,
    output: Annotated[Path | None, Option(metavar="FILE", help="Save the image as CSV."), WRITES] = None,
) -> None:
    """Apply the reduction of Lemma 23 to a sample, and check both directions."""
    from certcheck.labelcover.text import table_lines

    given: dict[str, Any] = {"alpha": alpha, "gamma": gamma, "model": model, "output": output}
    result = certcheck.labelcover.lemma23(data.read(), **given, **solving.arguments())
    solving.finish(result, sample=result.padding.source, lines=table_lines(result.checks))
