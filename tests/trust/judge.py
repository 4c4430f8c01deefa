"""Whether a claim is true, by Z3 and brute force. No proof is read, and no arithmetic is the checker's."""

import math
import re
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import z3

from certcheck.labelcover.checker.review import claimed_case
from tests.boxed import corners, oracle_opt_in_boxes
from tests.labelcover.cases import as_masses, naive_figure_1, naive_maximum
from tests.oracle import oracle_opt, real


class Unjudged(Exception):
    """The oracles do not reach this claim."""


def rows_of(sample):
    return tuple(
        (tuple(sample.point(row)), int(sample.labels[row]), weight) for row, weight in enumerate(sample.weights)
    )


def optima(certificate):
    """For each OPT that is claimed: its rows, its margin, and the object with its bounds."""
    claim, samples = certificate.claim, [rows_of(sample) for sample in certificate.samples]
    kind = claim.get("check", claim["kind"]).removeprefix("own_")
    if kind == "reduce":
        return [(rows, 0, side) for rows, side in zip(samples, certificate.evidence["optimum"].values(), strict=True)]
    if kind == "curve":
        return [(samples[0], Fraction(point["gamma"]), point) for point in claim["points"]]
    if kind not in ("opt", "certify", "gap", "reduction", "lemma23"):
        return []
    gamma = Fraction(claim["gamma"])
    if kind == "lemma23":
        copies = math.ceil(Fraction(claim["alpha"]) * _total(samples[0]) + 1)
        image = [((*x, y), y, weight) for x, y, weight in samples[0]] + [
            ((1,) * len(samples[0][0][0]) + (0,), 1, copies)
        ]
        image = tuple((tuple(2 * gamma * value for value in x), y, weight) for x, y, weight in image)
        return [(samples[0], 0, claim["opt_source"]), (image, gamma, claim["opt_image"])]
    if kind in ("opt", "certify"):
        return [(samples[0], gamma, claim)]
    relaxed = gamma * (1 - Fraction(claim["delta" if claim["kind"] == "labelcover" else "nu"]))
    if kind == "gap":
        return [(samples[0], gamma, claim["yes"]), (samples[1], relaxed, claim["no"])]
    return [(samples[0], gamma, claim["opt_gamma"]), (samples[0], relaxed, claim["opt_relaxed"])]


def _total(rows):
    return sum(weight for _, _, weight in rows)


@cache
def _opt(rows, gamma, norm, intercept, budget, bounds=()):
    if norm not in ("inf", "1", "2"):
        raise Unjudged
    X, y, weights = zip(*rows, strict=True)
    if bounds:
        if not _are_inside(rows, norm, bounds):
            return math.inf
        terms = {"intercept": intercept, "sample_weight": weights, "budget": budget}
        return oracle_opt_in_boxes(X, y, gamma=gamma, bounds=bounds, as_claimed=True, **terms)
    return oracle_opt(X, y, gamma=gamma, norm=norm, intercept=intercept, sample_weight=weights, budget=budget)


def _bounds(claim):
    return tuple(tuple(end and Fraction(end) for end in ends) for ends in claim.get("bounds") or ())


def _are_inside(rows, norm, bounds):
    """Otherwise the claim is about nothing."""
    cells = [(value, *ends) for x, _, _ in rows for value, ends in zip(x, bounds, strict=True)]
    return norm == "inf" and all((low is None or low <= v) and (high is None or v <= high) for v, low, high in cells)


def error_in_boxes(claim, model, rows, gamma, as_given):
    """At each corner the score must clear what the vector's length leaves of the margin."""
    budget = claim["budget"] or [1] * len(model["weights"])
    length = sum(abs(Fraction(w) * Fraction(share)) for w, share in zip(model["weights"], budget, strict=True))
    left = gamma * (1 - length) * as_given
    boxes = [([(z, y, 1) for z in corners(x, gamma, budget, _bounds(claim))], weight) for x, y, weight in rows]
    return sum(weight for box, weight in boxes if error_of(model, box, left * abs(left)))


def _squared_length(claim, model):
    shares = claim.get("budget") or [1] * len(model["weights"])
    sizes = [abs(Fraction(weight) * Fraction(share)) for weight, share in zip(model["weights"], shares, strict=True)]
    return {"inf": sum(sizes) ** 2, "1": max(sizes) ** 2, "2": sum(size**2 for size in sizes)}[claim["norm"]]


def error_of(model, rows, squared_margin):
    error = 0
    for x, y, weight in rows:
        score = sum(Fraction(w) * value for w, value in zip(model["weights"], x, strict=True))
        score = y * (score + Fraction(model.get("intercept", 0)))
        slack = score * abs(score) - squared_margin
        error += weight * (slack < 0 or (slack == 0 and y != model.get("ties", 1)))
    return error


def _model_error(claim, rows, margin, model=None):
    model = model or claim["model"]
    unscaled = claim.get("as_given") or not (claim["intercept"] or any(map(Fraction, model["weights"])))
    if claim.get("bounds"):
        return error_in_boxes(claim, model, rows, margin, bool(unscaled))
    return error_of(model, rows, margin**2 * (1 if unscaled else _squared_length(claim, model)))


def is_true(certificate):
    claim, sides = certificate.claim, optima(certificate)
    setting = claim.get("norm", "inf"), claim.get("intercept", False), tuple(claim.get("budget") or ()), _bounds(claim)
    values = [_opt(rows, gamma, *setting) for rows, gamma, _ in sides]
    if not all(_within(value, side) for value, (_, _, side) in zip(values, sides, strict=True)):
        return False
    return all(_JUDGES[claim["kind"]](certificate, values))


def _within(value, bounds):
    lower, upper = Fraction(bounds["lower"]), Fraction(bounds["upper"])
    return lower <= value <= upper and (bounds.get("status") != "optimal" or lower == upper)


def _certify(certificate, values):
    claim, rows = certificate.claim, rows_of(certificate.samples[0])
    gamma, nu, delta, epsilon = (Fraction(claim[name]) for name in ("gamma", "nu", "delta", "epsilon"))
    error = _model_error(claim, rows, (1 - nu) * gamma)
    yield Fraction(claim["error"]) == error
    allowed = not (claim["as_given"] and _squared_length(claim, claim["model"]) > 1)
    passes = allowed and error <= (1 + delta) * values[0] + epsilon * _total(rows)
    yield claim["verdict"] in ("undecided", "pass" if passes else "fail")
    if claim.get("population"):
        yield from _population(claim, rows_of(certificate.samples[1]), allowed)


def _population(claim, rows, allowed):
    gamma, nu, delta, epsilon = (Fraction(claim[name]) for name in ("gamma", "nu", "delta", "epsilon"))
    stated = {name: Fraction(value) for name, value in claim["population"].items() if name != "verdict"}
    risk, size = (1 - stated["confidence"]) / 4, len(rows)

    def chance(counts, rate):
        return sum(math.comb(size, count) * rate**count * (1 - rate) ** (size - count) for count in counts)

    errors, witness_errors = _model_error(claim, rows, (1 - nu) * gamma), error_of(claim["witness"], rows, gamma**2)
    optimum = _opt(rows, gamma, claim["norm"], claim["intercept"], tuple(claim["budget"] or ()))
    yield all(weight == 1 for _, _, weight in rows) and stated["lower"] <= optimum
    yield (stated["errors"], stated["witness_errors"]) == (errors, witness_errors)
    yield stated["clean_errors"] == error_of(claim["model"], rows, 0)
    yield stated["witness_clean_errors"] == error_of(claim["witness"], rows, 0)
    for name, count in (("error_lower", errors), ("opt_lower", optimum)):
        yield stated[name] == 0 or chance(range(int(count), size + 1), stated[name]) <= risk
    for name, count in (("error_upper", errors), ("opt_upper", witness_errors)):
        yield stated[name] == 1 or chance(range(int(count) + 1), stated[name]) <= risk
    verdict = claim["population"]["verdict"]
    yield verdict != "pass" or (allowed and stated["error_upper"] <= (1 + delta) * stated["opt_lower"] + epsilon)
    yield verdict != "fail" or not allowed or stated["error_lower"] > (1 + delta) * stated["opt_upper"] + epsilon


def _attack(certificate, _):
    claim, rows = certificate.claim, rows_of(certificate.samples[0])
    if claim["norm"] not in ("inf", "1", "2"):
        raise Unjudged
    yield not claim.get("bounds") or _are_inside(rows, claim["norm"], _bounds(claim))
    yield Fraction(claim["error"]) == _model_error(claim, rows, Fraction(claim["gamma"]))
    yield Fraction(claim["clean_error"]) == _model_error(claim, rows, 0)


def _curve(certificate, _):
    for rows, gamma, point in optima(certificate) if certificate.claim["model"] else ():
        yield Fraction(point["error"]) == _model_error(certificate.claim, rows, gamma)
    for rows, gamma, point in optima(certificate) if certificate.claim.get("models") else ():
        for entry, error in zip(certificate.claim["models"], point["errors"], strict=True):
            yield Fraction(error) == _model_error(certificate.claim, rows, gamma, entry["model"])


def _gap(certificate, values):
    claim = certificate.claim
    yes, no = (value / sample.total for value, sample in zip(values, certificate.samples, strict=True))
    yield claim["ratio_lower"] is None or Fraction(claim["ratio_lower"]) * yes <= no
    yield claim["ratio_upper"] is None or Fraction(claim["ratio_upper"]) * yes >= no
    yield claim["ratio"] is None or Fraction(claim["ratio"]) * yes == no


def _label_cover_value(instance, weak):
    blocks = [block for part in instance["parts"] for block in part]
    most = instance["Delta"] - 1 if weak else 1

    def covered(labels):
        symbols = ({images[labels[u]] for u, images in zip(b["nbrs"], b["proj"], strict=True)} for b in blocks)
        return sum(len(each) <= most for each in symbols)

    return Fraction(max(map(covered, product(range(instance["sigma_u"]), repeat=instance["k"]))), len(blocks))


def _labelcover(certificate, values):
    claim = certificate.claim
    names = {"gap": ["yes_label_cover", "no_label_cover"], "reduction": ["label_cover"], "value": ["label_cover"]}
    if names := names.get(claim["check"]):
        yield _within(_label_cover_value(claim[names[0]], False), claim["val_bounds"])
        yield _within(_label_cover_value(claim[names[-1]], True), claim["wval_bounds"])
        for name, sample in zip(names, certificate.samples, strict=False) if values else ():
            yield as_masses(sample) == {
                x: mass for x, mass in naive_figure_1(claimed_case(claim, name)).items() if mass
            }
    if claim["check"] in ("gap", "own_gap"):
        yield from _gap(certificate, values)
    if claim["check"] == "lemma":
        yield from _lemma(certificate)
    if claim["check"] == "constants":
        c_squared = Fraction(claim["c_squared"])
        if claim["m0"] > 300:
            raise Unjudged
        yield claim["status"] != "holds" or all(_lemma_12(m, c_squared) for m in range(claim["m0"], 301))
        yield claim["status"] != "fails" or not _lemma_12(claim["critical_m"], c_squared)


def _lemma(certificate):
    claim, case = certificate.claim, claimed_case(certificate.claim)
    if claim["construction"] != "own" or case.dimension > 5:
        raise Unjudged
    names = [family["name"] for family in claim["families"] for _ in range(family["points"])]
    points = [certificate.samples[0].point(row) for row, name in enumerate(names) if name in claim["assumed"]]
    best = naive_maximum(
        points, case.relaxed_gamma, *([*map(Fraction, claim[side])] for side in ("linear", "absolute"))
    )
    yield best is None or (claim["upper"] is not None and best <= Fraction(claim["upper"]))
    yield claim["lower"] is None or (best is not None and Fraction(claim["lower"]) <= best)


@cache
def _lemma_12(m, c_squared):
    ways = sum(math.comb(m, plus) for plus in range(m // 2 + 1, m + 1) if (2 * plus - m) ** 2 >= c_squared * m)
    return 5 * ways >= 2 * 2**m


def _accepts(name):
    """A function of a tuple of truth values."""
    if match := re.fullmatch(r"TABLE_\d+_(0x\w+)", name):
        return lambda bits: int(match[1], 16) >> sum(bit << place for place, bit in enumerate(bits)) & 1
    rules = {"SAT": any, "AND": all, "XOR": lambda bits: sum(bits) % 2, "MAJ": lambda bits: 2 * sum(bits) > len(bits)}
    if name.split("_")[0] not in rules:
        raise Unjudged
    return rules[name.split("_")[0]]


@cache
def _val_t(name, arity, t):
    accepts, patterns = _accepts(name), list(product((0, 1), repeat=arity))
    masses, program = {pattern: z3.Real(str(pattern)) for pattern in patterns}, z3.Optimize()
    program.add([mass >= 0 for mass in masses.values()])
    for size in range(t + 1):
        for chosen in combinations(range(arity), size):
            ones = [mass for pattern, mass in masses.items() if all(pattern[at] for at in chosen)]
            program.add(z3.Sum(ones) == real(Fraction(1, 2**size)))
    best = program.maximize(z3.Sum([real(0), *(mass for pattern, mass in masses.items() if accepts(pattern))]))
    assert program.check() == z3.sat
    return Fraction(str(best.value()))


def _csp(certificate, values):
    claim = certificate.claim
    if claim["check"] == "predicate":
        name, arity = claim["predicate"], claim["arity"]
        if arity > 6:
            raise Unjudged
        accepted = sum(map(_accepts(name), product((0, 1), repeat=arity)))
        yield Fraction(claim["val_lower"]) == Fraction(accepted, 2**arity)
        for t, (lower, upper) in claim["val_t_bounds"].items():
            yield Fraction(lower) <= _val_t(name, arity, int(t)) <= Fraction(upper)
        return
    instance = certificate.evidence["instance"]
    accepts, constraints = _accepts(claim["instance"]["predicate"]), instance["constraints"]
    if instance["variables"] > 10:
        raise Unjudged

    def violated(signs):
        return sum(not accepts([signs[abs(literal) - 1] * literal > 0 for literal in row]) for row in constraints)

    value = 1 - Fraction(min(map(violated, product((1, -1), repeat=instance["variables"]))), len(constraints))
    if claim["check"] == "refute":
        yield claim["status"] in ("undecided", "satisfiable" if value == 1 else "refuted")
        return
    yield claim["violated"] == violated(claim["assignment"])
    yield claim["value"] is None or Fraction(claim["value"]) == value
    yield claim["check"] == "reduce" or _within(value, claim)
    yield from (_within(opt, claim["optimum"][name]) for opt, name in zip(values, ("ternary", "cube"), strict=False))


_JUDGES = {
    "opt": lambda *_: (),
    "certify": _certify,
    "attack": _attack,
    "curve": _curve,
    "gap": _gap,
    "labelcover": _labelcover,
    "csp": _csp,
}
