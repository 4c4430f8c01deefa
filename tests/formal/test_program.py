"""The verified checker by itself, on plain text."""

import hashlib
import subprocess

import pytest

from certcheck.verification.formal import acceptance
from tests.cli.running import run
from tests.trust.honest import STORED

# The example of docs/certificate.md: the points 0, 1 and 2 with the labels +1, −1 and +1.
CLAIM = """kind opt
status optimal
gamma 1/4
norm inf
intercept true
budget 1
bounds
total 3
lower 1
upper 1
witness.weights 0
witness.intercept 1
"""
SAMPLE = "sample 3 1 1 1\nrow 1 1 0\nrow -1 1 1\nrow 1 1 2\n"
PROOF = """records 2
whole
subproof 1 1 1
roots 0 0 0
kinds 3
assume_counts 0
assumes
use_counts 1
uses 0
shares 1
sizes 3
literals 0 2 4
multipliers 1 2 1
long_sizes
long_refuted
long_literals
long_multipliers
"""
EXPORT = f"certcheck export 1\n{CLAIM}{SAMPLE}{PROOF}"


def checked(program, text, *arguments):
    done = subprocess.run([program, *arguments], input=text, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout, done.stderr


def printed(claim, sample):
    return f"{claim}sample.sha256 {hashlib.sha256(sample.encode()).hexdigest()}\naccepted\n"


def test_it_prints_the_claim_and_the_digest_of_the_sample(program, saved):
    assert checked(program, EXPORT) == checked(program, "", saved(EXPORT)) == (0, printed(CLAIM, SAMPLE), "")


def test_the_digest_is_sha256_at_every_length(program):
    samples = [f"{SAMPLE.replace('sample 3', 'sample 4')}row 1 0 {'7' * digits}\n" for digits in range(1, 140)]
    proof = PROOF.replace("roots 0 0 0", "roots 0 0 0 0")
    text = "".join(f"certcheck export 1\n{CLAIM}{sample}{proof}" for sample in samples)
    assert checked(program, text) == (0, "".join(printed(CLAIM, sample) for sample in samples), "")


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("total 3", "total 4", "total weight"),
        ("status optimal", "status bounded", "status"),
        ("witness.weights 0", "witness.weights 2", "not in the class"),
        ("intercept true", "intercept false", "not in the class"),
        ("witness.intercept 1", "witness.intercept -1", "witness's error"),
        ("row 1 1 2", "row 1 1 2 5", "malformed"),
        ("budget 1", "budget -1", "malformed"),
        ("bounds", "bounds 0:1", "malformed"),
        ("bounds", "bounds 0:2 0:2", "malformed"),
        ("multipliers 1 2 1", "multipliers 1 1 1", "does not cancel"),
        ("row 1 1 2", "row 1 1 9", "Hölder's rule"),
        ("shares 1", "shares 2", "beyond its weight"),
        ("subproof 1", "subproof 2", "does not reach the bound"),
        ("subproof 1", "subproof 0", "does not reach the lower bound"),
        ("roots 0 0 0", "roots 1 0 0", "not open"),
        ("kinds 3", "kinds 2", "leaves nodes open"),
        ("whole", "members 0 1 2\nweights 2 1 1", "beyond its weight"),
    ],
)
def test_a_false_claim_or_proof_is_rejected(program, old, new, reason):
    status, out, err = checked(program, EXPORT.replace(old, new))
    assert (status, out) == (1, "") and reason in err


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("kind opt", "kind curve", '"curve" is not covered'),
        ("norm inf", "norm 3/2", '"3/2" is not covered'),
        ("total 3", "population 1\ntotal 3", '"population" is not covered'),
        ("sample 3", "thresholds 1\nsample 3", '"thresholds" is not covered'),
        ("export 1", "export 2", "must start with"),
        ("gamma 1/4", "gamma 0.25", '"0.25"'),
        ("gamma 1/4", "gamma 1/0", '"1/0"'),
        ("bounds", "bounds 0", "not LOW:HIGH"),
        ("row -1", "row 0", "the label 0"),
        ("shares 1", "shares -1", "shares has a malformed number"),
        ("sizes 3", "sizes 99999999999999999999", "do not add up"),
        ("records 2", "records 3", "cut short"),
        ("sample 3", "sample 99999999999999999999", 'this line must be "row"'),
        (EXPORT, "", "must start with"),
    ],
)
def test_what_is_not_covered_is_refused_by_name(program, old, new, named):
    status, out, err = checked(program, EXPORT.replace(old, new))
    assert (status, out) == (2, "") and named in err


def test_show_writes_what_the_program_reads(program, stored):
    status, export, _ = run("show", STORED / "v1/certify-pass.cert", "--formal")
    assert status == 0 and checked(program, export) == (0, acceptance(stored["certify-pass"]), "")


@pytest.mark.parametrize("name", ["certify-pass", "certify-fail", "certify-as-given"])
@pytest.mark.parametrize("change", [{"verdict": "undecided"}, {"error": "1/7"}, {"nu": "2"}])
def test_a_wrong_judgement_is_rejected(program, stored, name, change):
    _, export, _ = run("show", STORED / f"v1/{name}.cert", "--formal")
    ((member, value),) = change.items()
    status, out, _ = checked(
        program, export.replace(f"\n{member} {stored[name].claim[member]}\n", f"\n{member} {value}\n")
    )
    assert (status, out) == (1, "")
