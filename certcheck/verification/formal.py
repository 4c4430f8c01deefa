"""Running the checker in formal/, whose soundness is a theorem. See docs/formal.md."""

import hashlib
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from certcheck.checker.certificate import Certificate
from certcheck.problem.errors import InputError, ProofError
from certcheck.verification.formal_export import claim_lines, export_lines, require_covered, sample_lines

PROGRAM = "certcheck-formal"
BUILT = Path(__file__).parents[2] / "formal" / ".lake" / "build" / "bin"


def formal_program(certificate: Certificate) -> str:
    """The program that can check this certificate. Ask before any long work, since there may be none."""
    require_covered(certificate.claim)
    program = shutil.which(PROGRAM, path=BUILT) or shutil.which(PROGRAM)
    if program is None:
        raise InputError(
            f"--formal needs the program {PROGRAM}; install Lean 4, run `make formal` in certcheck's source folder, "
            "and add formal/.lake/build/bin to PATH (docs/formal.md has the steps)"
        )
    return program


def check_formally(certificate: Certificate, program: str) -> None:
    """Raise ProofError unless the program accepts the very claim and sample of the certificate."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen([program], stdin=pipe, stdout=pipe, stderr=pipe, encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"cannot run {program}: {error.strerror}; build it again with `make formal`") from error
    try:
        # The program stops reading at the first fault.
        with suppress(BrokenPipeError):
            cast(IO[str], process.stdin).writelines(export_lines(certificate))
        printed, complaint = process.communicate()
    except BaseException:
        process.kill()
        process.communicate()
        raise
    if process.returncode == 1 and complaint.startswith("rejected: "):
        raise ProofError(f"the verified checker rejected it: {complaint.removeprefix('rejected: ').strip()}")
    if process.returncode:
        raise InputError(
            f"{program} stopped with status {process.returncode} and no verdict: {complaint.strip()!r:.200}; "
            "it may be out of memory, or older than certcheck, in which case run `make formal` again"
        )
    if printed != acceptance(certificate):
        raise ProofError("the verified checker did not print the certificate's claim and sample")


def acceptance(certificate: Certificate) -> str:
    """What the program prints if it accepts this certificate."""
    digest = hashlib.sha256()
    for line in sample_lines(certificate.samples[0]):
        digest.update(line.encode())
    return "".join(claim_lines(certificate)) + f"sample.sha256 {digest.hexdigest()}\naccepted\n"
