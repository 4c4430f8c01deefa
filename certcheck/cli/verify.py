"""certcheck verify"""

from pathlib import Path
from typing import Annotated

import typer

import certcheck
from certcheck.cli.command import command, finish
from certcheck.cli.options import Json

app = typer.Typer()

StoredCertificate = Annotated[Path, typer.Argument(metavar="CERTIFICATE", help="A file that --certificate wrote.")]
Expected = Annotated[str | None, typer.Option(metavar="VALUE", help="The claim must have this value.")]


@app.command()
@command
def verify(
    certificate: StoredCertificate,
    data: Annotated[Path | None, typer.Option(metavar="FILE", help="The claim must be about this data.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="FILE", help="The claim must be about this model.")] = None,
    gamma: Expected = None,
    norm: Expected = None,
    delta: Expected = None,
    nu: Expected = None,
    epsilon: Expected = None,
    expect_opt: Annotated[str | None, typer.Option(metavar="VALUE", help="OPT must be proved to be this.")] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes for a long proof; by default one a core.")
    ] = None,
    json: Json = False,
) -> None:
    """Check a certificate in exact arithmetic, with no solver."""
    from certcheck.report.summary import verification_lines

    expected = {"gamma": gamma, "norm": norm, "delta": delta, "nu": nu, "epsilon": epsilon, "expect_opt": expect_opt}
    result = certcheck.verify(certificate, data=data, model=model, jobs=jobs, **expected)
    finish(result, json=json, sample=result.sample, lines=verification_lines(result))
