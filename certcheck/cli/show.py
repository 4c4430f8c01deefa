"""certcheck show"""

from typing import Annotated

import typer

from certcheck.cli.command import command
from certcheck.cli.verify import StoredCertificate
from certcheck.report.console import emit

app = typer.Typer()


@app.command()
@command
def show(
    certificate: StoredCertificate,
    limit: Annotated[int, typer.Option(metavar="N", help="The most rows of a sample, and steps of a proof.")] = 1000,
    everything: Annotated[bool, typer.Option("--all", help="Leave nothing out.")] = False,
) -> None:
    """Print a certificate's claim, sample and proof steps as JSON, without checking them."""
    from certcheck.report import contents

    emit(*contents.readable_json(contents.show(certificate, limit=None if everything else limit)).split("\n"))
