"""The option --bounds, for the commands that take it."""

from typing import Annotated

from typer import Option

FeatureBounds = Annotated[
    list[str] | None,
    Option(
        metavar="SPEC",
        help="For --norm inf: perturbed points stay within LOW:HIGH, NAME=LOW:HIGH, or range; may be repeated.",
        rich_help_panel="Problem",
    ),
]


def joined(bounds: list[str] | None) -> str | None:
    return ",".join(bounds) if bounds else None
