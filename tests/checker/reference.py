"""A second checker for claims of kind "opt" with p = 1, 2 or inf, which follows docs/certificate.md and nothing else.

Its rules for conflicts also hold for other p, where the powers are short rationals.
It is slow, sets no limits on size, and rejects by raising any exception.
"""

import json
import math
import zlib
from collections import Counter
from fractions import Fraction
from itertools import islice


class Rejected(Exception):
    """The file does not prove its claim."""


def _require(condition):
    """Not an assert statement, which `python -O` would skip."""
    if not condition:
        raise Rejected


def check_file(content):
    """The proved (lower, upper)."""
    line, rest = content.split(b"\n", 1)
    _require(line in (b"certcheck certificate 1", b"certcheck certificate 2"))
    (header, _), *records = _records(rest)
    claim, (sample,), (count,) = header["claim"], header["samples"], header["proofs"]
    _require(claim["kind"] == "opt")
    weights = {}
    for _, arrays in records[: len(records) - count]:
        cells = (Fraction(numerator, sample["denominator"]) for numerator in arrays["numerators"])
        for y, weight in zip(arrays["labels"], arrays["weight_numerators"], strict=True):
            _require(y in (1, -1) and weight >= 0)
            point = tuple(islice(cells, sample["columns"])), y
            weights[point] = weights.get(point, 0) + weight
    divisor = math.gcd(*weights.values()) or 1
    unit = Fraction(divisor, sample["weight_denominator"])
    problem = Problem(claim, {point: weight // divisor for point, weight in weights.items()})
    lower, upper = Fraction(claim["lower"]), Fraction(claim["upper"])
    _require(upper == unit * problem.error(claim["witness"]))
    _require(0 <= lower <= unit * _proved(problem, claim, records[len(records) - count :]))
    return lower, upper


def _proved(problem, claim, records):
    if not records or "subproofs" not in records[0][0]:
        return problem.ledger(records)
    left, total = list(problem.weights), 0
    while records:
        fields, arrays = records[0]
        count = fields["subproofs"]
        _require(1 <= count < len(records) and arrays["members"] == sorted(set(arrays["members"])))
        weights = {}
        for member, weight in zip(arrays["members"], arrays["weights"], strict=True):
            _require(member >= 0 and 1 <= weight <= left[member])
            left[member] -= weight
            weights[problem.points[member]] = weight
        total += Problem(claim, weights).ledger(records[1 : 1 + count])
        records = records[1 + count :]
    return total


def _records(content):
    while content:
        end = 4 + int.from_bytes(content[:4], "little")
        text, data = zlib.decompress(content[4:end]).split(b"\n", 1)
        fields, arrays, content = json.loads(text), {}, content[end:]
        for name, width, count in fields["arrays"]:
            planes, data = data[: width * count], data[width * count :]
            arrays[name] = [int.from_bytes(planes[at::count], "little", signed=True) for at in range(count)]
        _require(not data)
        yield fields, arrays


def _cut(counts, *lists):
    _require(all(sum(counts) == len(values) for values in lists))
    entries = zip(*lists, strict=True)
    return [list(islice(entries, count)) for count in counts]


def _dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def _power(base, exponent):
    """sign(base)·|base|^exponent, where that is a short rational."""
    root = Fraction(base)
    if exponent.denominator > 1:
        root = Fraction(*(round(abs(part) ** (1 / exponent.denominator)) for part in root.as_integer_ratio()))
        _require(root**exponent.denominator == abs(base))
    return (-1 if base < 0 else 1) * abs(root) ** exponent.numerator


def _excess(vector, p, bound):
    """Has the sign of ‖vector‖_p − bound."""
    sizes = [abs(entry) for entry in vector]
    if p == "inf" or bound <= 0:
        return max(sizes, default=0) - bound
    return sum(_power(Fraction(size) / bound, Fraction(p)) for size in sizes) - 1


class Problem:
    def __init__(self, claim, weights):
        self.points, self.weights = list(weights), list(weights.values())
        self.gamma, self.p, self.intercept = Fraction(claim["gamma"]), claim["norm"], claim["intercept"]
        self.budget = [Fraction(share) for share in claim["budget"] or [1] * len(self.points[0][0])]
        _require(min(self.gamma, *self.budget) >= 0)

    def error(self, model):
        w, b = [Fraction(weight) for weight in model["weights"]], Fraction(model.get("intercept", 0))
        reach = [weight * share for weight, share in zip(w, self.budget, strict=True)]
        _require(_excess(reach, {"inf": "1", "1": "inf", "2": "2"}[self.p], 1) <= 0 and (self.intercept or not b))
        wrong = [_dot(w, x) + b < self.gamma if y > 0 else _dot(w, x) + b >= -self.gamma for x, y in self.points]
        return _dot(wrong, self.weights)

    def add_up(self, terms):
        _require(terms and all(multiplier >= 1 for _, multiplier in terms))
        totals, R, strict = [0] * (len(self.budget) + 1), 0, False
        for literal, multiplier in terms:
            (x, y), sign = self.points[literal // 2], -1 if literal % 2 else 1
            totals = [
                total + multiplier * sign * y * value for total, value in zip(totals, [*x, self.intercept], strict=True)
            ]
            R, strict = R + multiplier * sign * self.gamma, strict or sign * y < 0
        columns = list(zip(totals, [*self.budget, 0], strict=True))
        _require(not any(total for total, share in columns if not share))
        return [total / share for total, share in columns if share], R, strict

    def check_conflict(self, terms, refuted=0):
        v, R, strict = self.add_up(terms[: -refuted or None])
        slack = _excess(v, self.p, R)
        if refuted:
            _require(self.p not in ("1", "inf") and slack == 0 and R > 0)
            u = [_power(entry / R, Fraction(self.p) - 1) for entry in v]
            other_v, other_R, strict = self.add_up(terms[-refuted:])
            slack = _dot(u, other_v) - other_R
        _require(slack < 0 or (slack == 0 and strict))

    def conflicts(self, arrays):
        """The literals of each, once it is checked."""
        for terms in _cut(arrays["sizes"], arrays["literals"], arrays["multipliers"]):
            self.check_conflict(terms)
            yield [literal for literal, _ in terms]
        long = _cut(arrays["long_sizes"], arrays["long_literals"], arrays["long_multipliers"])
        for terms, refuted in zip(long, arrays["long_refuted"], strict=True):
            self.check_conflict(terms, refuted)
            yield {literal for literal, _ in terms}

    def ledger(self, records):
        width = len(self.points)
        open_nodes = Counter([(0,) * width])
        for fields, arrays in records:
            roots = [tuple(arrays["roots"][at : at + width]) for at in range(0, len(arrays["roots"]), width)]
            _require(roots and Counter(roots) <= open_nodes)
            open_nodes = open_nodes - Counter(roots) + Counter(self.replay(fields, arrays, list(roots)))
        _require(not records or not open_nodes)
        return max(0, min((fields["bound"] for fields, _ in records), default=0))

    def replay(self, fields, arrays, stack):
        bound, unit = fields["bound"], Fraction(fields["share_unit"])
        _require(type(bound) is int and unit > 0 and all(value >= 0 for values in arrays.values() for value in values))
        conflicts = list(self.conflicts(arrays))
        assumed, used = (
            _cut(arrays["assume_counts"], arrays["assumes"]),
            _cut(arrays["use_counts"], arrays["uses"], arrays["shares"]),
        )
        for kind, assumes, uses in zip(arrays["kinds"], assumed, used, strict=True):
            node, literals = stack.pop(), [literal for (literal,) in assumes]
            loose = [[at for at in conflicts[number] if node[at // 2] != 1 + at % 2] for number, _ in uses]
            _require(all(node[at // 2] == 0 for own in loose for at in own))
            if kind == 0:
                _require(len(literals) == 1 and not uses)
                stack.append(_assuming(node, [literals[0] ^ 1]))
            elif kind == 1:
                _require(loose == [[literal ^ 1] for literal in literals])
            else:
                B, spare = self.pack(node, loose, [share * unit for _, share in uses])
                if kind == 3:
                    _require(bound - 1 < B and not literals)
                    continue
                _require(kind == 2 and all(at % 2 == 0 and B + spare[at // 2] > bound - 1 for at in literals))
            stack.append(_assuming(node, literals))
        return stack

    def pack(self, node, loose, shares):
        spare = list(self.weights)
        for own, share in zip(loose, shares, strict=True):
            for literal in own:
                spare[literal // 2] -= share
                _require(literal % 2 == 0 and spare[literal // 2] >= 0)
        return _dot([state == 2 for state in node], self.weights) + sum(shares), spare


def _assuming(node, literals):
    states = list(node)
    for literal in literals:
        _require(states[literal // 2] == 0)
        states[literal // 2] = 1 + literal % 2
    return tuple(states)
