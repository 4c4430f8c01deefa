"""Verifying the certificates of a page, and the command with which its reader can do the same."""

import hashlib
import os
import shlex
from dataclasses import dataclass
from typing import Any

from certcheck.checker.certificate import Certificate
from certcheck.problem.errors import InputError, ProofError
from certcheck.problem.sample import Sample
from certcheck.verification.advice import as_options, authors_reading
from certcheck.verification.matching import compare
from certcheck.verification.verify import VerifyResult, verify

# The member that a claim must have for each file to apply to it. Every claim has a kind.
_MEMBERS = {"data": "kind", "model": "model", "holdout": "population"}


@dataclass(frozen=True, eq=False)
class Checked:
    path: str
    certificate: Certificate
    result: VerifyResult
    # The files that it was compared with, by keyword, and the options with which they were read.
    files: dict[str, Any]
    reading: dict[str, Any]

    @property
    def claim(self) -> dict[str, Any]:
        return self.result.claim

    @property
    def kind(self) -> str:
        return self.claim["kind"]

    @property
    def sample(self) -> Sample:
        return self.certificate.samples[0]

    @property
    def digest(self) -> str:
        with open(self.path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    @property
    def not_compared(self) -> list[str]:
        return [name for name in _MEMBERS if name in self.result.not_compared]

    @property
    def authors_reading(self) -> str:
        return as_options(authors_reading(self.certificate))

    @property
    def command(self) -> str:
        path = os.path.join(os.curdir, self.path) if self.path.startswith("-") else self.path
        options = as_options({"kind": self.result.kind} | self.files | self.reading | self._terms())
        return f"certcheck verify {shlex.quote(path)} {options}"

    def _terms(self) -> dict[str, Any]:
        """The claim's terms, unless odd names or a missing holdout keep them from being typed and matched."""
        claimed = compare(self.certificate, self.claim, {}, {})
        terms = {name: value for name, value in claimed.claimed_terms.items() if value is not None}
        try:
            differences = compare(self.certificate, self.claim, self.files | terms, self.reading).differences
        except InputError:
            return claimed.own_terms
        can_be_typed = all(str(value).isprintable() for value in terms.values())
        return terms if can_be_typed and not differences else claimed.own_terms


def checked_certificates(
    paths: list[str], files: dict[str, list[str]], reading: dict[str, Any], jobs: int | None
) -> list[Checked]:
    given = {name: named if name == "data" or len(named) != 1 else named[0] for name, named in files.items()}
    checked = [_checked(path, given, reading, jobs) for path in dict.fromkeys(paths)]
    for name in files:
        if not any(name in each.files for each in checked):
            raise InputError(f"no certificate has a {name} to compare; leave out --{name}")
    return checked


def _checked(path: str, given: dict[str, Any], reading: dict[str, Any], jobs: int | None) -> Checked:
    try:
        certificate = Certificate.load(path)
        files = {name: value for name, value in given.items() if certificate.claim.get(_MEMBERS[name])}
        result = verify(certificate, jobs=jobs, **files, **reading)
        if not result.valid and result.claim and (own := compare(certificate, result.claim, {}, {}).own_terms):
            # The page says whose construction it is, and its command names that.
            result = verify(certificate, jobs=jobs, **files, **reading, **own)
        if not result.valid:
            raise ProofError(result.reason)
    except ProofError as error:
        raise ProofError(f"{path}: {error}") from None
    return Checked(path, certificate, result, files, reading)
