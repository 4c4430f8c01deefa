"""Try to make the checker accept a false claim: python -m tests.trust.forgery [MUTANTS [SEED]]."""

import copy
import random
import sys
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from importlib import import_module

from certcheck.checker.proof import Proof
from certcheck.checker.records import decode_record, encode_record
from certcheck.labelcover.checker.review import claimed_case
from certcheck.labelcover.model.gadget import Gadget
from certcheck.problem.errors import CertcheckError, InputError, ProofError
from certcheck.problem.numbers import integers
from certcheck.registry import CHECKERS
from certcheck.verification.kinds import check_certificate
from tests.trust import honest
from tests.trust.judge import Unjudged, error_in_boxes, error_of, is_true, optima, rows_of

WILD = [None, True, False, 0, -1, 2**63, 10**30, "", "0", "-1", "1/0", "1e999999999", "9" * 4000, [], [[]], {}]
WORDS = [
    ["pass", "fail", "undecided"],
    ["optimal", "bounded"],
    ["holds", "fails", "not_applicable"],
    ["refuted", "satisfiable"],
    ["trivial", "enumeration", "resolution", "polynomial"],
    ["SAT_2", "XOR_2", "AND_2"],
    ["SAT_3", "XOR_3", "AND_3", "MAJ_3", "0xd8", "0x17", "TABLE_3_0xd8"],
    ["dnf", "intersection", "automaton", "subset-automaton", "ternary", "halfspace", "parity"],
    list(CHECKERS),
]
# What reading a claim raises once it has lost its shape.
MISSHAPEN = (LookupError, TypeError, ValueError, ArithmeticError, AttributeError)


def places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list) and key != "checks":
            yield from places(holder[key])


def nearby(value, key, draw):
    if key == "norm":
        return draw.choice(["inf", "1", "2", "1/2"])
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return draw.choice([value + 1, value - 1, value + 2, -value])
    if isinstance(value, list) and value:
        at = draw.randrange(len(value))
        return draw.choice([value[:at] + value[at + 1 :], [*value, copy.deepcopy(value[at])], value[::-1]])
    if isinstance(value, dict) and value:
        return dict(draw.sample(list(value.items()), len(value) - 1))
    if words := next((words for words in WORDS if value in words), None):
        return draw.choice(words)
    if key == "coins" and isinstance(value, str):
        return "".join(draw.choice("01") for _ in value)
    if isinstance(value, str) and len(value) < 999 and "e" not in value:
        with suppress(ValueError, ZeroDivisionError):
            number, step = Fraction(value), draw.choice([1, 1, Fraction(1, 4), Fraction(1, 10**20)])
            return str(draw.choice([number + step, number - step, number / 2, number * 2, -number]))
    return copy.deepcopy(draw.choice(WILD))


def change_field(certificate, draw):
    document = draw.choice([certificate.claim, certificate.evidence]) or certificate.claim
    if draw.random() < 0.05 and isinstance(document.get("checks"), list):
        document = document["checks"] or document
    holder, key = draw.choice(list(places(document)))
    holder[key] = copy.deepcopy(draw.choice(WILD)) if draw.random() < 0.1 else nearby(holder[key], key, draw)


def change_setting(certificate, draw):
    key = draw.choice(["gamma", "gamma", "norm", "intercept", "budget", "nu", "delta", "epsilon", "as_given"])
    if key == "budget" and key in certificate.claim:
        certificate.claim[key] = [draw.choice(["0", "1/2", "1", "2"]) for _ in range(certificate.samples[0].dimension)]
    elif key in certificate.claim:
        certificate.claim[key] = nearby(certificate.claim[key], key, draw)
    else:
        change_field(certificate, draw)


def change_bounds(certificate, draw):
    """Bounds just around the sample can lower OPT, and wider ones raise it."""
    sample = certificate.samples[0]
    columns = zip(*map(sample.point, range(len(sample))), strict=True)
    rooms = [0, 0, 0, 0, Fraction(1, 4), Fraction(-1, 4), 1, None]

    def beyond(end, sign):
        room = draw.choice(rooms)
        return None if room is None else str(end + sign * room)

    bounds = [[beyond(min(column), -1), beyond(max(column), 1)] for column in columns]
    certificate.claim["bounds"] = bounds if draw.random() < 0.9 else None


def change_sample(certificate, draw):
    at = draw.randrange(len(certificate.samples))
    sample, name = certificate.samples[at], draw.choice(["numerators", "numerators", "labels", "weight_numerators"])
    values = getattr(sample, name).astype(object)
    row = draw.randrange(len(values))
    if name == "labels":
        values[row] *= -1
    elif draw.random() < 0.2:
        values[row] = values[draw.randrange(len(values))]
    else:
        step = draw.choice([1, sample.denominator, 2**64]) * draw.choice([-1, 1])
        values.flat[draw.randrange(values.size)] += step
    with suppress(InputError):
        certificate.samples[at] = sample.changed(**{name: integers(values)})


def change_proof(certificate, draw):
    at = draw.choice([at for at, proof in enumerate(certificate.proofs) if len(proof)] or [0])
    if not (records := list(certificate.proofs[at])):
        return
    which = draw.randrange(len(records))
    fields, arrays = decode_record(records[which])
    lists = {name: values.tolist() for name, values in arrays.items()}
    name = draw.choice([*fields, "steps", "records", *(name for name in lists if lists[name])])
    if name in fields:
        fields[name] = nearby(fields[name], name, draw)
    elif name == "steps" and "kinds" in lists:
        _drop_steps(lists, draw)
    elif name in lists:
        old = lists[name][place := draw.randrange(len(lists[name]))]
        wraps = [0, 2**62, 2**63 - 1, old + 2**32, old + 2**64]
        lists[name][place] = draw.choice(
            [old + 1, old - 1, old ^ 1, 2 * old, draw.choice(lists[name]), draw.choice(wraps)]
        )
    records[which] = encode_record(fields, {name: integers(values) for name, values in lists.items()})
    certificate.proofs[at] = Proof.of_records(nearby(records, None, draw) if name == "records" else records)


def _drop_steps(lists, draw):
    """A run of steps, such as a subtree, with every count kept right."""
    first = draw.randint(0, len(lists["kinds"]))
    last = draw.randint(first, len(lists["kinds"]))
    for counts, names in (("assume_counts", ["assumes"]), ("use_counts", ["uses", "shares"])):
        for name in names:
            del lists[name][sum(lists[counts][:first]) : sum(lists[counts][:last])]
        del lists[counts][first:last]
    del lists["kinds"][first:last]


def overclaim(certificate, draw):
    """Raise the bound of a whole proof, and the lower bounds to match."""
    for at, proof in enumerate(certificate.proofs):
        records = [decode_record(record) for record in proof]
        with suppress(*MISSHAPEN):
            raised = [
                encode_record(fields | {"bound": fields["bound"] + 1} if "bound" in fields else fields, arrays)
                for fields, arrays in records
            ]
            certificate.proofs[at] = Proof.of_records(raised)
    with suppress(*MISSHAPEN):
        rows, _, bounds = draw.choice(_readable_optima(certificate))
        bounds["lower"] = str(Fraction(bounds["lower"]) + min(weight for _, _, weight in rows if weight))


def repeat_proof(certificate, draw):
    """Count every group twice, and double the lower bounds to match."""
    certificate.proofs[:] = [Proof.of_records([*proof, *proof]) for proof in certificate.proofs]
    with suppress(*MISSHAPEN):
        _, _, bounds = draw.choice(_readable_optima(certificate))
        bounds["lower"] = str(2 * Fraction(bounds["lower"]))


def _readable_optima(certificate):
    # Fraction would set out to write this number in full.
    return [] if "1e999999999" in repr([certificate.claim, certificate.evidence]) else optima(certificate)


def made_consistent(certificate):
    """Recompute what follows from the changed fields, as a forger would, so that only the proof can be at fault."""
    claim = certificate.claim
    with suppress(*MISSHAPEN, CertcheckError):
        if claim["kind"] == "labelcover" and claim["check"] in ("gap", "reduction"):
            names = ["label_cover"] if "label_cover" in claim else ["yes_label_cover", "no_label_cover"]
            certificate.samples[: len(names)] = [Gadget(claimed_case(claim, name)).sample for name in names]
        for rows, gamma, bounds in _readable_optima(certificate):
            if claim.get("bounds"):
                bounds["upper"] = str(error_in_boxes(claim, bounds["witness"], rows, gamma, as_given=True))
            else:
                bounds["upper"] = str(error_of(bounds["witness"], rows, gamma**2))
    if (kind := claim.get("kind")) not in list(CHECKERS):
        return certificate
    check = getattr(import_module(CHECKERS[kind]), f"check_{kind}")
    return replace(certificate, claim=check(certificate, 1).claim)


def mutant_of(original, draw):
    claim, evidence = copy.deepcopy([original.claim, original.evidence])
    mutant = replace(original, claim=claim, evidence=evidence, samples=[*original.samples], proofs=[*original.proofs])
    changes = [change_field, change_field]
    changes += [change_setting, change_sample] * bool(mutant.samples)
    changes += [change_bounds] * (bool(mutant.samples) and mutant.claim.get("norm") == "inf")
    changes += [change_proof, change_proof, change_proof, overclaim, repeat_proof] * bool(mutant.proofs)
    for change in draw.choices(changes, k=draw.choice([1, 1, 2, 3])):
        change(mutant, draw)
    return mutant


def _content(certificate):
    parts = [rows_of(sample) for sample in certificate.samples], [list(proof) for proof in certificate.proofs]
    return repr([certificate.claim, certificate.evidence, *parts])


def forge(originals, count, seed):
    """Judge `count` distinct mutants. Return the tally for each kind, and the false claims that were accepted."""
    draw, tally, false = random.Random(seed), defaultdict(Counter), []
    seen = {hash(_content(original)) for original in originals}
    goal = len(seen) + count
    while len(seen) < goal:
        original = draw.choice(originals)
        mutant, consistent = mutant_of(original, draw), draw.random() < 0.8
        if (key := hash(_content(mutant))) in seen:
            continue
        seen.add(key)
        try:
            with suppress(InputError):
                mutant = made_consistent(mutant) if consistent else mutant
            check_certificate(mutant)
            verdict = "true" if is_true(mutant) else "FALSE"
        except ProofError:
            verdict = "rejected"
        except Unjudged:
            verdict = "unjudged"
        except Exception as error:
            error.add_note(f"The mutant: {_content(mutant):.3000}")
            raise
        tally[original.claim["kind"]][verdict] += 1
        false += [mutant] * (verdict == "FALSE")
    return tally, false


def main(count=100_000, seed=0):
    originals = [*honest.stored().values()] * 3 + [each for at in range(30) for each in honest.fresh(100 * seed + at)]
    originals += [each for at in range(30) for each in honest.within_bounds(100 * seed + at)]
    tally, false = forge(originals, count, seed)
    for kind, counts in [*sorted(tally.items()), ("all", sum(tally.values(), Counter()))]:
        print(
            f"{kind:11}{counts.total():8,} mutants:", ", ".join(f"{n:,} {name}" for name, n in sorted(counts.items()))
        )
    for mutant in false[:10]:
        print("ACCEPTED AND FALSE:", _content(mutant))
    return bool(false)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
