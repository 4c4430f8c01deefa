"""The arguments and options that several labelcover commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from certcheck.cli.command import WRITES
from certcheck.problem.errors import InputError

CaseFile = Annotated[Path, Argument(metavar="CASE", help="A Label Cover instance and its parameters, as JSON.")]
YesFile = Annotated[Path, Argument(metavar="YES", help="A satisfiable case.")]
NoFile = Annotated[Path, Argument(metavar="NO", help="A case of the same k and Δ, with a small weak value.")]
Vertices = Annotated[int, Option(metavar="N", help="Left vertices.")]
Degree = Annotated[int | None, Option(metavar="N", help="Δ, the size of a block; by default k.")]
Labels = Annotated[int, Option(metavar="N", help="Labels of a left vertex.")]
OutputFile = Annotated[Path | None, Option(metavar="FILE", help="Write here, not to standard output."), WRITES]
Draws = Annotated[int | None, Option(metavar="N", help="Draw N points from the oracle, not the whole distribution.")]


def _parameter(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="Parameters (these replace the file's)")


@dataclass(frozen=True)
class Parameters:
    gamma: Annotated[str | None, _parameter("G", "The margin γ*; by default min(Δ, k − ℓ)/2k.")] = None
    delta: Annotated[str | None, _parameter("D", "Soundness is at the margin (1 − δ)γ; by default 1/100.")] = None
    ell: Annotated[int | None, _parameter("L", "The largest subset in steps 4a and 4b; by default 1.")] = None
    q: Annotated[str | None, _parameter("P", "The chance of step 4c; by default no hard point is below q/4.")] = None


def _own(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="A gadget of your own")


@dataclass(frozen=True)
class OwnGadget:
    gadget: Annotated[str | None, _own("MODULE:FUNCTION", "Build this in place of Figure 1.")] = None
    parameters: Annotated[list[str] | None, _own("NAME=VALUE,…", "Numbers that the function takes.")] = None

    def arguments(self) -> dict[str, Any]:
        entries = [entry for text in self.parameters or () for entry in text.split(",")]
        return {"gadget": self.gadget, "parameters": by_name(entries, "--parameters", "chance=1/20")}


def by_name(entries: list[str], option: str, example: str) -> dict[str, str]:
    values = {}
    for entry in entries:
        name, equals, value = (part.strip() for part in entry.partition("="))
        if not name or not equals or name in values:
            raise InputError(f"{option} has {entry!r:.60}; give each name once, like {option} {example}")
        values[name] = value
    return values
