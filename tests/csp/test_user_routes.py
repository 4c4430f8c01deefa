import copy
import hashlib
import json
import sys
from dataclasses import replace

import numpy as np
import pytest

import certcheck
from certcheck import csp
from tests.cli.running import run


class Majority:
    def __init__(self, variables):
        self.variables = variables

    def example(self, constraint, coin):
        point = np.zeros(self.variables)
        for literal in constraint:
            point[abs(literal) - 1] = np.sign(literal) * (2 * coin - 1)
        return point, coin

    def twin(self, constraint):
        return [-literal for literal in constraint]

    def witness(self, assignment):
        return assignment


def generated(variables=4, name="MAJ_3"):
    return csp.generate(name, variables=variables, constraints=12, seed=1)


def statuses(route, instance=None, **options):
    return {check.name: check.status for check in csp.reduce(instance or generated(), route=route, **options).checks}


@pytest.mark.parametrize("variables", [4, 12])
def test_a_users_route_gets_the_checks_of_the_built_in_one(variables, tmp_path):
    own, built_in = (csp.reduce(generated(variables), route=route, optimum=False) for route in (Majority, "ternary"))
    assert own.to_json()["checks"] == built_in.to_json()["checks"] and own.sample == built_in.sample
    assert (own.route, own.chance, bool(own)) == ("user:Majority", None, True)
    own.certificate.save(tmp_path / "own.cert")
    status, out, _ = run("verify", tmp_path / "own.cert", "--route", "user:Majority")
    assert status == 0 and "The route is the user's own" in out
    assert not certcheck.verify(tmp_path / "own.cert", route="ternary")
    assert "not a built-in one" in certcheck.verify(tmp_path / "own.cert", data=generated(variables)).reason


class WrongOnOneAssignment(Majority):
    def witness(self, assignment):
        return assignment * (-1 if assignment.tolist() == [-1, 1, -1, 1] else 1)


class IgnoresTheCoin(Majority):
    def example(self, constraint, coin):
        return super().example(constraint, 1)


class NegatedWitness(Majority):
    def witness(self, assignment):
        return -assignment


class OwnTwin(Majority):
    def twin(self, constraint):
        return constraint[::-1]


@pytest.mark.parametrize(
    ("route", "failing"),
    [
        (WrongOnOneAssignment, {"identity_everywhere"}),
        (IgnoresTheCoin, {"paired_labels", "fair_labels"}),
        (NegatedWitness, {"identity", "completeness", "identity_everywhere"}),
        (OwnTwin, {"paired_labels"}),
    ],
)
def test_a_planted_error_fails_its_check(route, failing):
    planted = csp.Instance("MAJ_3", 4, [(1, 2, 3), (2, 3, -4), (1, -2, 4)])
    result = csp.reduce(planted, route=route, assignment="++++")
    assert {check.name for check in result.checks if check.status == "fails"} == failing
    assert certcheck.verify(result.certificate).outcome == 1


@pytest.mark.parametrize(
    ("name", "target"), [("AND_2", "dnf"), ("AND_2", "intersection"), ("AND_2", "automaton"), ("XOR_2", "parity")]
)
def test_each_class_of_witness_and_an_inexact_route(name, target):
    instance = generated(3, name).instance
    built_in = csp.reduce(instance, route=target).reduction.route

    class Copy:
        exact = built_in.exact

        def __init__(self, variables):
            pass

        def example(self, constraint, coin):
            points, labels = built_in.examples(np.array([constraint]), np.array([coin == 1]))
            return points[0], labels[0]

        def witness(self, assignment):
            return built_in.witness(assignment)

    expected = dict.fromkeys(["identity", "completeness", "identity_everywhere", "fair_labels"], "holds")
    assert statuses(Copy, instance) == expected | {"paired_labels": "not_applicable"}
    Copy.exact = True
    assert statuses(Copy, instance)["identity_everywhere"] == ("holds" if built_in.exact else "fails")


def shortened(table):
    table.update(constraints=table["constraints"][1:], twins=table["twins"][1:])
    table.update(points=table["points"][2:], labels=table["labels"][2:])


@pytest.mark.parametrize(
    "forge",
    [
        lambda route, table: table.update(labels="1" + table["labels"][1:]),
        lambda route, table: table["witnesses"].pop("++++"),
        lambda route, table: table["witnesses"].update({"++++": {"halfspaces": [[2**62] * 4]}}),
        lambda route, table: table["witnesses"].update({"++++": []}),
        lambda route, table: table["points"].__setitem__(0, "+x-0"),
        lambda route, table: table["constraints"].__setitem__(0, table["constraints"][1]),
        lambda route, table: shortened(table),
        lambda route, table: route["tables"].append(table),
        lambda route, table: route["tables"].clear(),
        lambda route, table: route.update(listed=False),
    ],
)
def test_a_forged_table_is_rejected_even_with_its_new_digest(forge):
    honest = csp.reduce(generated(), route=Majority).certificate
    evidence = copy.deepcopy(honest.evidence)
    forge(evidence["user_route"], evidence["user_route"]["tables"][0])
    digest = hashlib.sha256(json.dumps(evidence["user_route"], sort_keys=True).encode()).hexdigest()
    claim = honest.claim | {"user_route": {"exact": True, "sha256": digest}}
    assert not certcheck.verify(replace(honest, claim=claim, evidence=evidence)).valid


def test_a_users_table_cannot_pass_for_a_built_in_route():
    honest = csp.reduce(generated(), route=Majority).certificate
    for name in ("ternary", "user:ternary. It is built in"):
        renamed = replace(honest, claim=honest.claim | {"route": name}, evidence=honest.evidence | {"route": name})
        assert not certcheck.verify(renamed).valid


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"example": lambda *_: 1 / 0}, r"raised ZeroDivisionError, in example\(\(1, 2, 3\), 0\)"),
        ({"example": lambda *_: ([0.5], 1)}, "give a point of"),
        ({"example": lambda *_: ([1], -1)}, "a label 0 or 1"),
        ({"witness": lambda _, signs: signs / 2}, "whole numbers"),
        ({"witness": lambda _, signs: signs[1:]}, "rows of 4 integers"),
        ({"witness": lambda _, signs: {"terms": 3}}, "terms"),
        ({"exact": "no"}, "exact"),
    ],
)
def test_a_broken_route_is_bad_input(members, message):
    with pytest.raises(certcheck.InputError, match=message):
        csp.reduce(generated(), route=type("Broken", (Majority,), members))


def test_the_command_loads_a_route_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    generated().instance.save(tmp_path / "a.csp")
    status, out, _ = run("csp", "reduce", tmp_path / "a.csp", "--route", f"{__name__}:IgnoresTheCoin", "--json")
    assert (status, json.loads(out)["route"]) == (1, "user:IgnoresTheCoin")
