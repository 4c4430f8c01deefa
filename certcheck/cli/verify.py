"""certcheck verify"""

from dataclasses import asdict, dataclass, fields, make_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import certcheck
from certcheck.cli.command import command, finish
from certcheck.cli.options import DataOptions, Json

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
    model: Annotated[Path | None, _term("Claim", "model", "FILE", "The model.")] = None
    kind: Annotated[str | None, _term("Claim", "kind", "COMMAND", "The command, like certify or 'csp refute'.")] = None
    gamma: Annotated[
        list[str] | None,
        _term("Claim", "gamma", "G", "The margin or margins. With it, terms left out have their defaults."),
    ] = None
    norm: Annotated[str | None, _term("Claim", "norm", "P", "The norm of the perturbations.")] = None
    intercept: Annotated[bool, _term("Claim", "intercept", None, "The class is all halfspaces.")] = False
    budget: Annotated[list[str] | None, _term("Claim", "budget", "SPEC", "The features' budgets.")] = None
    delta: Annotated[str | None, _term("Claim", "delta", "D", "δ of certify or labelcover.")] = None
    nu: Annotated[str | None, _term("Claim", "nu", "N", "ν of certify or gap.")] = None
    epsilon: Annotated[str | None, _term("Claim", "epsilon", "E", "ε of certify.")] = None
    as_given: Annotated[bool, _term("Claim", "as-given", None, "The vector itself was judged.")] = False
    expect_opt: Annotated[str | None, _term("Claim", "expect-opt", "VALUE", "OPT must be proved to be this.")] = None
    require: Annotated[list[str] | None, _term("Claim", "require", "NAME", "This check must hold.")] = None


@dataclass(frozen=True)
class LabelCoverTerms:
    ell: Annotated[int | None, _term("Label Cover", "ell", "L", "ℓ of check or gap.")] = None
    q: Annotated[str | None, _term("Label Cover", "q", "P", "q of check or gap.")] = None
    sample: Annotated[Path | None, _term("Label Cover", "sample", "FILE", "The gadget that check compared.")] = None
    alpha: Annotated[str | None, _term("Label Cover", "alpha", "A", "α of lemma23.")] = None
    c: Annotated[str | None, _term("Label Cover", "c", "C", "C of constants.")] = None
    m0: Annotated[int | None, _term("Label Cover", "m0", "N", "m₀ of constants.")] = None
    k: Annotated[str | None, _term("Label Cover", "k", "N", "k of constants.")] = None
    n: Annotated[str | None, _term("Label Cover", "n", "N", "n of constants.")] = None


@dataclass(frozen=True)
class CspTerms:
    predicate: Annotated[str | None, _term("CSP", "predicate", "NAME", "The predicate.")] = None
    t: Annotated[int | None, _term("CSP", "t", "T", "The largest t of predicate.")] = None
    implies: Annotated[str | None, _term("CSP", "implies", "NAME", "The other predicate of predicate.")] = None
    route: Annotated[str | None, _term("CSP", "route", "NAME", "The route of reduce.")] = None
    shift: Annotated[str | None, _term("CSP", "shift", "HEX", "The shift of predicate or reduce.")] = None
    group: Annotated[int | None, _term("CSP", "group", "SIZE", "The groups of reduce.")] = None
    coins: Annotated[str | None, _term("CSP", "coins", "BITS", "The coins of reduce.")] = None
    seed: Annotated[int | None, _term("CSP", "seed", "N", "The seed of the coins of reduce.")] = None
    assignment: Annotated[str | None, _term("CSP", "assignment", "SIGNS", "The assignment of reduce.")] = None


@app.command()
@command
def verify(
    certificate: StoredCertificate,
    terms: Terms,
    reading: ReaderOptions,
    labelcover: LabelCoverTerms,
    csp: CspTerms,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes for a long proof; by default one a core.")
    ] = None,
    json: Json = False,
) -> None:
    """Check a certificate in exact arithmetic, with no solver, and that its claim has the terms that you give."""
    from certcheck.report.verification import verification_lines

    given = _given(terms) | _given(reading) | _given(labelcover) | _given(csp)
    for name in given.keys() & {"gamma", "budget"}:
        given[name] = ",".join(given[name])
    result = certcheck.verify(certificate, jobs=jobs, **given)
    sample = result.samples[0] if len(result.samples) == 1 else None
    finish(result, json=json, sample=sample, lines=verification_lines(result))


def _given(options: Any) -> dict[str, Any]:
    defaults = asdict(type(options)())
    return {name: value for name, value in asdict(options).items() if value not in (defaults[name], [])}
