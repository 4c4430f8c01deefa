"""certcheck verify"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields, make_dataclass
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.command import command, finish
from certcheck.cli.options import DataOptions, Json
from certcheck.registry import REDUCTIONS

app = typer.Typer()

StoredCertificate = Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A file that --certificate wrote.")]

# Every option with which the other commands read their data.
ReaderOptions: Any = make_dataclass(
    "ReaderOptions", [(own.name, own.type, own.default) for own in fields(DataOptions) if own.name != "path"]
)


def _term(panel: str, name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=text, rich_help_panel=panel)


@dataclass(frozen=True)
class Terms:
    data: Annotated[list[Path] | None, _term("Claim", "data", "FILE", "The data or instance; twice for a gap.")] = None
    model: Annotated[list[Path] | None, _term("Claim", "model", "FILE", "The model, or each of a curve's.")] = None
    kind: Annotated[str | None, _term("Claim", "kind", "COMMAND", "The command, as typed, like certify.")] = None
    gamma: Annotated[
        list[str] | None,
        _term("Claim", "gamma", "G", "The margin or margins. With it, terms left out have their defaults."),
    ] = None
    norm: Annotated[str | None, _term("Claim", "norm", "P", "The norm of the perturbations.")] = None
    intercept: Annotated[bool, _term("Claim", "intercept", None, "The class is all halfspaces.")] = False
    budget: Annotated[list[str] | None, _term("Claim", "budget", "SPEC", "The features' budgets.")] = None
    bounds: Annotated[list[str] | None, _term("Claim", "bounds", "SPEC", "The features' bounds.")] = None
    delta: Annotated[str | None, _term("Claim", "delta", "D", "δ of certify or a reduction.")] = None
    nu: Annotated[str | None, _term("Claim", "nu", "N", "ν of certify or gap.")] = None
    epsilon: Annotated[str | None, _term("Claim", "epsilon", "E", "ε of certify.")] = None
    as_given: Annotated[bool, _term("Claim", "as-given", None, "The vector itself was judged.")] = False
    holdout: Annotated[Path | None, _term("Claim", "holdout", "FILE", "The held-out rows of certify.")] = None
    confidence: Annotated[str | None, _term("Claim", "confidence", "C", "The confidence of its limits.")] = None
    expect_opt: Annotated[str | None, _term("Claim", "expect-opt", "VALUE", "OPT must be proved to be this.")] = None
    require: Annotated[list[str] | None, _term("Claim", "require", "NAME", "This check must hold.")] = None


def _reduction_terms() -> Iterator[tuple[str, Any, None]]:
    for reduction in REDUCTIONS:
        declared = import_module(f"certcheck.{reduction}.terms")
        for name, (kind, metavar, text) in declared.TERMS.items():
            yield name, Annotated[kind | None, _term(declared.TITLE, name.replace("_", "-"), metavar, text)], None


ReductionTerms: Any = make_dataclass("ReductionTerms", _reduction_terms())


@app.command()
@command
def verify(
    certificate: StoredCertificate,
    terms: Terms,
    reading: ReaderOptions,
    reductions: ReductionTerms,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes for a long proof; by default one a core.")
    ] = None,
    formal: Annotated[
        bool, typer.Option("--formal", help="Also run the checker whose soundness is a theorem; see docs/formal.md.")
    ] = False,
    json: Json = False,
) -> None:
    """Check a certificate in exact arithmetic, with no solver, and that its claim has the terms that you give."""
    from certcheck.report.verification import verification_lines

    given = _given(terms) | _given(reading) | _given(reductions)
    for name in given.keys() & {"gamma", "budget", "bounds"}:
        given[name] = ",".join(given[name])
    if len(given.get("model", ())) == 1:
        given["model"] = given["model"][0]
    result = certcheck.verify(certificate, jobs=jobs, formal=formal, **given)
    sample = result.samples[0] if len(result.samples) == 1 else None
    finish(result, json=json, sample=sample, lines=verification_lines(result))


def _given(options: Any) -> dict[str, Any]:
    defaults = asdict(type(options)())
    return {name: value for name, value in asdict(options).items() if value not in (defaults[name], [])}
