"""Every later release must verify these files. Add to them; never replace or remove one."""

import hashlib
import subprocess
import sys

import pytest

import certcheck
from certcheck.checker.certificate import FORMAT_VERSION
from certcheck.registry import CHECKERS
from tests.trust.honest import STORED, stored

FILES = sorted(STORED.glob("*/*.cert"))
NOT_PROVED = {"certify-fail": "failed", "csp-refute-satisfiable": "failed", "opt-bounded": "undecided"}


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_certificate_is_valid(path):
    verification = certcheck.verify(path)
    assert verification.valid, verification.reason
    assert verification.outcome.name.lower() == NOT_PROVED.get(path.stem, "proved")


def test_the_stored_files_are_unchanged():
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.parent.name}/{path.name}" for path in FILES]
    assert sorted(lines) == sorted((STORED / "SHA256SUMS").read_text().splitlines())


def test_every_kind_and_every_format_is_stored():
    certificates = stored().values()
    assert {certificate.claim["kind"] for certificate in certificates} == set(CHECKERS)
    assert {certificate.version for certificate in certificates} == set(range(1, FORMAT_VERSION + 1))


def strings(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)
    elif isinstance(value, str):
        yield value


def test_no_claim_holds_a_phrase():
    assert [text for each in stored().values() for text in strings(each.claim) if " " in text] == []


def test_verifying_words_the_checks_afresh():
    assert all(check["detail"] for check in certcheck.verify(STORED / "v1/csp-reduce-parity.cert").claim["checks"])


def test_verifying_loads_no_solver():
    program = (
        "import sys, certcheck\n"
        "assert all(certcheck.verify(path).valid for path in sys.argv[1:])\n"
        "print(*{name.split('.')[0] for name in sys.modules} & {'numba', 'z3', 'flint', 'pysat', 'scipy', 'pulp'})"
    )
    assert subprocess.check_output([sys.executable, "-c", program, *FILES], text=True).split() == []
