"""Options that several commands share. Numbers stay text here, so that they reach the checker as written."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Argument, Option

from certcheck.cli.command import WRITES, finish
from certcheck.report.console import live_bounds

if TYPE_CHECKING:
    from certcheck.problem.sample import Sample


def _option(panel: str, metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel=panel)


def _flag(panel: str, name: str, text: str) -> Any:
    return Option(name, help=text, rich_help_panel=panel)


Gamma = Annotated[str, _option("Problem", "G", "The margin γ: how far a point may be perturbed, like 0.05 or 1/20.")]
Norm = Annotated[str, _option("Problem", "P", "The L_p norm of the perturbations: inf, 2, 1, 3/2, ...")]
Nu = Annotated[str, _option("Problem", "N", "Judge the model at the smaller margin (1 − ν)γ.")]
Delta = Annotated[str, _option("Problem", "D", "Allow an error of (1 + δ)·OPT.")]
Epsilon = Annotated[str, _option("Problem", "E", "Allow a further ε·total.")]
ModelFile = Annotated[Path, _option("Problem", "FILE", "The model: JSON, a LIBLINEAR file or R's coefficients.")]
Jobs = Annotated[int | None, _option("Search", "N", "Threads to use; by default every core.")]
Seed = Annotated[int, _option("Search", "N", "Seed of the random choices.")]
TimeLimit = Annotated[str | None, _option("Search", "SECONDS", "Stop after this long, with proved bounds.")]
Json = Annotated[bool, _flag("Output", "--json", "Write one JSON object to standard output.")]
CertificateFile = Annotated[Path | None, _option("Output", "FILE", "Save the proof, for `certcheck verify`."), WRITES]
PlotFile = Annotated[Path | None, _option("Output", "FILE", "Draw the result: .png, .svg or .pdf."), WRITES]


@dataclass(frozen=True)
class DataOptions:
    path: Annotated[Path, Argument(metavar="DATA", help="CSV, LIBSVM, ARFF, NumPy, Parquet or xlsx; - for stdin.")]
    label: Annotated[
        str | None,
        _option("Data", "COLUMN", "The labels, by name or number; by default as the file declares, else last."),
    ] = None
    positive: Annotated[str | None, _option("Data", "VALUE", "The label that is +1, against all others.")] = None
    classes: Annotated[str | None, _option("Data", "A,B", "Keep only the rows with these two labels.")] = None
    drop: Annotated[list[str] | None, _option("Data", "COLUMN", "Leave out a column; may be repeated.")] = None
    keep: Annotated[
        list[str] | None, _option("Data", "COLUMN", "Use a column that looks like IDs as a feature; may be repeated.")
    ] = None
    categorical: Annotated[
        list[str] | None, _option("Data", "COLUMN", "Encode a column one-hot, never perturbed; may be repeated.")
    ] = None
    impute: Annotated[
        list[str] | None, _option("Data", "COLUMN=NUMBER", "Fill a column's gaps with this number; may be repeated.")
    ] = None
    missing_indicator: Annotated[
        list[str] | None, _option("Data", "COLUMN", "Also mark an imputed column's gaps, in a further feature.")
    ] = None
    weight: Annotated[str | None, _option("Data", "COLUMN", "The column of the rows' weights.")] = None
    class_weight: Annotated[
        str | None, _option("Data", "SPEC", "Multiply the weights by class: balanced, or like bad=5,good=1.")
    ] = None
    drop_missing: Annotated[bool, _flag("Data", "--drop-missing", "Leave out rows with a missing value.")] = False
    header: Annotated[
        bool | None, _flag("Data", "--header/--no-header", "Whether the first row has names, where that is unclear.")
    ] = None
    sheet: Annotated[str | None, _option("Data", "NAME", "Excel: the sheet, if several have cells.")] = None
    dimension: Annotated[int | None, _option("Data", "N", "LIBSVM: the number of features.")] = None
    zero_based: Annotated[bool, _flag("Data", "--zero-based", "LIBSVM: the indices count from 0.")] = False

    def read(self) -> "Sample":
        from certcheck.readers.data import read

        return read(**asdict(self))


@dataclass(frozen=True)
class ClassOptions:
    """A problem without its margin."""

    norm: Norm = "inf"
    intercept: Annotated[
        bool, _flag("Problem", "--intercept", "All halfspaces, not only those through the origin.")
    ] = False
    budget: Annotated[
        list[str] | None,
        _option("Problem", "SPEC", "Multiply γ per feature: std, range, age=2,year=0 or *=0,age=2; may be repeated."),
    ] = None

    def arguments(self) -> dict[str, Any]:
        return asdict(self) | {"budget": ",".join(self.budget) if self.budget else None}


@dataclass(frozen=True)
class _Margin:
    gamma: Gamma


@dataclass(frozen=True)
class ProblemOptions(ClassOptions, _Margin):
    """gamma, norm, intercept and budget."""


@dataclass(frozen=True)
class SolvingOptions:
    time_limit: TimeLimit = None
    jobs: Jobs = None
    seed: Seed = 0
    certificate: CertificateFile = None
    json: Json = False

    def arguments(self) -> dict[str, Any]:
        return {"time_limit": self.time_limit, "jobs": self.jobs, "seed": self.seed, "progress": live_bounds()}

    def finish(self, result: Any, **report: Any) -> NoReturn:
        finish(result, json=self.json, certificate=self.certificate, **report)


@dataclass(frozen=True)
class LongRunOptions(SolvingOptions):
    """For a command that is one search, which can be spread over a cluster and resumed."""

    scheduler: Annotated[str | None, _option("Search", "ADDRESS", "Search on this Dask cluster.")] = None
    checkpoint: Annotated[Path | None, _option("Search", "DIR", "Save progress here, and resume it.")] = None

    def arguments(self) -> dict[str, Any]:
        return {**super().arguments(), "scheduler": self.scheduler, "checkpoint": self.checkpoint}
