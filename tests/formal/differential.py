"""Look for a forgery that only the Python checker accepts: python -m tests.formal.differential [FORGERIES [SEED]]."""

import random
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

import certcheck
from certcheck.checker.bounds import check_opt
from certcheck.checker.certify import check_certify
from certcheck.checker.groups import Group
from certcheck.checker.proof import Proof
from certcheck.problem.errors import InputError, ProofError
from certcheck.verification.formal import acceptance, formal_program
from certcheck.verification.formal_export import export_lines, require_covered
from certcheck.verification.kinds import check_certificate
from tests.boxed import boxed_case
from tests.degenerate import degenerate_case
from tests.trust import honest
from tests.trust.forgery import MISSHAPEN, mutant_of

NORMS = ["inf", "1", "2"]


def is_covered(certificate):
    try:
        require_covered(certificate.claim)
    except (InputError, ProofError):
        return False
    return True


def grouped(seed, norm):
    """Two groups of four distinct points."""
    draw = random.Random(f"groups {seed} {norm}")
    X = draw.sample([[a, b] for a in range(-3, 4) for b in range(-3, 4)], 8)
    y, terms = [1, -1] * 4, {"gamma": draw.choice(["1/2", "1", "2"]), "norm": norm, "intercept": True, "jobs": 1}
    whole, records, lower = certcheck.opt(X, y, **terms), [], 0
    for first in (0, 4):
        part = certcheck.opt(X[first : first + 4], y[:4], **terms)
        if proof := list(part.certificate.proofs[0]):
            records += [Group(np.arange(first, first + 4), np.ones(4, np.int64)).record(len(proof)), *proof]
            lower += part.lower
    claim = whole.certificate.claim | {"lower": str(lower), "status": "optimal" if lower == whole.upper else "bounded"}
    return replace(whole.certificate, claim=claim, proofs=[Proof.of_records(records)])


def opt_and_certify(case, draw):
    weights = [draw.choice([0, 0, 1, -1, "1/2", "-3/5", "4/5", 2]) for _ in case["X"][0]]
    model = certcheck.Halfspace(weights, draw.randint(-1, 1) * case["intercept"], ties=draw.choice([1, -1]))
    promise = {"delta": draw.choice([0, 1]), "nu": draw.choice([0, "1/2"]), "as_given": draw.random() < 0.3}
    return [
        certcheck.opt(**case, jobs=1).certificate,
        certcheck.certify(model, **case, **promise, epsilon=draw.choice([0, "1/8"]), jobs=1).certificate,
    ]


def fresh(seed):
    draw = random.Random(f"models {seed}")
    for norm in NORMS:
        yield from opt_and_certify(degenerate_case(seed, norm), draw)
        yield certcheck.opt(**honest.noisy_case(seed, norm, 7), jobs=1).certificate
        yield grouped(seed, norm)
    for own in (2 * seed, 2 * seed + 1):
        yield from opt_and_certify(boxed_case(own), draw)


def originals(seeds):
    stored = [certificate for certificate in honest.stored().values() if is_covered(certificate)]
    return stored + [certificate for seed in seeds for certificate in fresh(seed)]


class VerifiedChecker:
    """One process for many certificates, since starting it takes longer than checking a small one."""

    def __init__(self):
        self.process = None

    def complaint(self, certificate):
        """None if it accepts."""
        if self.process is None:
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            self.process = subprocess.Popen([formal_program(certificate)], text=True, **pipes)
        text, printed = "".join(export_lines(certificate)), ""
        with suppress(BrokenPipeError):
            self.process.stdin.write(text)
            self.process.stdin.flush()
        while not printed.endswith("\naccepted\n") and (line := self.process.stdout.readline()):
            printed += line
        return None if printed == acceptance(certificate) else f"{printed}{self.close()}{text}"

    def close(self):
        process, self.process = self.process, None
        return process.communicate()[1] if process else ""


def forgeries(starts, count, draw):
    """Distinct mutants within the verified checker's coverage."""

    def key(certificate):
        (sample,), (proof,) = certificate.samples, certificate.proofs
        cells = sample.numerators.tolist(), sample.labels.tolist(), sample.weight_numerators.tolist()
        return hash((repr([certificate.claim, cells, sample.denominator, sample.weight_denominator]), *proof))

    seen = set(map(key, starts))
    goal = len(seen) + count
    while len(seen) < goal:
        mutant = mutant_of(draw.choice(starts), draw)
        if is_covered(mutant) and (own := key(mutant)) not in seen:
            seen.add(own)
            yield mutant


def accepted_by_python(mutant, consistent):
    """If `consistent`, the claim's status, error and verdict are recomputed first, as a forger would."""
    if not consistent:
        with suppress(ProofError):
            check_certificate(mutant)
            return mutant
    else:
        with suppress(ProofError, *MISSHAPEN):
            check = check_opt if mutant.claim["kind"] == "opt" else check_certify
            return replace(mutant, claim=check(mutant, 1).claim)
    return None


def compare(starts, count, seed):
    """The tally, and what the verified checker said of each forgery that Python alone accepts."""
    draw, tally, complaints, verified = random.Random(seed), Counter(), [], VerifiedChecker()
    for mutant in forgeries(starts, count, draw):
        accepted = accepted_by_python(mutant, consistent=draw.random() < 0.8)
        if accepted is None:
            tally["rejected by Python"] += 1
        elif (complaint := verified.complaint(accepted)) is None:
            tally["accepted by both"] += 1
        else:
            tally["accepted by Python alone"] += 1
            complaints.append(complaint)
        if tally.total() % 20_000 == 0:
            print(f"{tally.total():,} so far: {dict(tally)}", flush=True)
    verified.close()
    return tally, complaints


def main(count=100_000, seed=0):
    starts = originals(range(1000 * seed, 1000 * seed + 1 + count // 4000))
    tally, complaints = compare(starts, count, seed)
    print(
        f"{count:,} forgeries of {len(starts):,} certificates:", ", ".join(f"{n:,} {key}" for key, n in tally.items())
    )
    for complaint in complaints[:10]:
        print(f"{complaint:.3000}")
    return bool(complaints)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
