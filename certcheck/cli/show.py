"""certcheck show"""

from pathlib import Path
from typing import Annotated

import typer

from certcheck.cli.command import command
from certcheck.cli.verify import StoredCertificate
from certcheck.problem.errors import InputError, ProofError
from certcheck.report.console import emit

app = typer.Typer()


@app.command()
@command
def show(
    certificate: StoredCertificate,
    limit: Annotated[
        int | None, typer.Option(metavar="N", help="The most rows of a sample, and steps of a proof; by default 1000.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Leave nothing out.")] = False,
    formal: Annotated[
        bool, typer.Option("--formal", help="Print all of it as the plain text that the verified checker reads.")
    ] = False,
) -> None:
    """Print a certificate's claim, sample and proof steps as JSON, without checking them."""
    from certcheck.report import contents

    if formal:
        if limit is not None:
            raise InputError("--formal prints the whole certificate; leave out --limit")
        _emit_export(certificate)
        return
    limit = 1000 if limit is None else limit
    emit(*contents.readable_json(contents.show(certificate, limit=None if everything else limit)).split("\n"))


def _emit_export(path: Path) -> None:
    from certcheck.checker.certificate import Certificate
    from certcheck.verification.formal_export import export_lines

    try:
        for line in export_lines(Certificate.load(path)):
            emit(line.removesuffix("\n"))
    except ProofError as error:
        raise InputError(f"the certificate is damaged: {error}; make it again") from error
