from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import certcheck
from certcheck import InputError, csp
from certcheck.csp.checker.identities import identity_faults, with_both_coins
from certcheck.csp.model import dnf_routes, hypotheses, routes
from certcheck.csp.model.basics import all_patterns
from tests.csp.cases import ALL_SIGNS, COINS, CYCLE, SEPARABLE, STRICT, generated


def statuses(facts):
    return {check.name: check.status for check in facts.checks}


@pytest.mark.parametrize(
    ("path", "coins", "ternary", "cube"),
    [
        (COINS, "1010", 2, 2),
        (COINS, "1111", 2, 0),
        (COINS, "1001", 1, 0),
        (STRICT, "10101010", 2, 1),
        (SEPARABLE, "1010", 0, 0),
    ],
)
def test_known_halfspace_optima(tmp_path, path, coins, ternary, cube):
    facts = csp.reduce(path, route="halfspace", coins=coins, output=tmp_path / "cube.csv")
    assert facts and facts.optimum == {"ternary": (ternary, ternary), "cube": (cube, cube)}
    facts.certificate.save(tmp_path / "reduce.cert")
    assert certcheck.verify(tmp_path / "reduce.cert")
    if "0" in coins:
        assert certcheck.opt(certcheck.read(tmp_path / "cube.csv", positive="0"), gamma=0).upper == cube


def test_an_unsatisfiable_instance_has_a_perfect_halfspace():
    facts = csp.reduce(SEPARABLE, route="ternary", coins="1010", optimum=False)
    assert facts.value == Fraction(3, 4) and ((facts.points @ [0, -2, 2, 3] > 0) == facts.labels).all()


def test_parity_keeps_the_optimum():
    assert csp.reduce(CYCLE, route="parity").optimum == {"parity": (1, 1)}
    for arity in (1, 2, 3, 4):
        facts = csp.reduce(generated(f"XOR_{arity}", 8, 50), route="parity")
        assert set(statuses(facts).values()) == {"holds"} and facts.optimum["parity"][0] == 50 * (1 - facts.value)


@pytest.mark.parametrize("route", dnf_routes.TARGETS)
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("MAJ_3", {}),
        ("AND_2", {}),
        ("0xd8", {}),
        ("XOR_2", {"shift": "0x2"}),
        ("SAT_2", {"group": 2}),
        ("0x0", {}),
        ("0xf", {"group": 1}),
    ],
)
def test_dnf_routes_hold_exhaustively(route, name, options):
    facts = csp.reduce(generated(name, 3, 9), route=route, **options)
    assert set(statuses(facts).values()) == {"holds"} and certcheck.verify(facts.certificate)


@pytest.mark.parametrize(
    ("name", "route"), [("P_3", "four-halfspaces"), ("P_5", "four-halfspaces"), ("HUANG_5_2", "dnf")]
)
def test_a_satisfying_assignment_makes_no_mistake(name, route):
    made = csp.generate(name, variables=24 if "HUANG" in name else 40, constraints=30, planted="satisfying")
    facts = csp.reduce(made.instance, route=route, assignment=made.assignment)
    assert facts and facts.mistakes == 0 and statuses(facts)["fair_labels"] == "not_applicable"


def test_four_halfspaces_agree_with_the_predicate_on_every_pattern_of_a_half():
    route = routes.FourHalfspacesRoute(generated("P_3", 24, 1).predicate, 24)
    halves, assignment = all_patterns(12) * np.arange(1, 13), np.resize(np.int8([1, -1, -1, 1, 1]), 24)
    sources = np.hstack([halves, halves[::-1] + 12 * np.sign(halves[::-1])])
    assert not identity_faults(route, *with_both_coins(sources), assignment[None])
    right = [~route.mistakes(sources, np.full(len(sources), coin), assignment) for coin in (True, False)]
    assert ((right[0] & right[1]) == route.holds(sources, assignment)).all()


def test_fresh_groups_are_not_the_instance_under_the_same_seed():
    instance = generated("SAT_3", 9, 24, seed=3)
    assert csp.reduce(instance, route="dnf", group=2, seed=3).evidence["fresh"] != instance.constraints.tolist()


def lowered_threshold(halfspaces):
    return replace(halfspaces, weights=halfspaces.weights - 2 * np.eye(halfspaces.weights.shape[1], dtype=int)[-1])


def crossed(automaton):
    return replace(automaton, transitions=automaton.transitions[:, ::-1])


# The route, its predicate and options; the function to spoil, and how; the check that must fail.
PLANTED_ERRORS = [
    ("dnf", "MAJ_3", {}, dnf_routes, "one_hot", lambda points: np.roll(points, 1, axis=1), "identity_everywhere"),
    ("dnf", "MAJ_3", {}, dnf_routes, "covering_dnf", lambda dnf: hypotheses.Dnf(dnf.terms[1:]), "identity_everywhere"),
    ("dnf", "MAJ_3", {}, dnf_routes.ShiftRoute, "shown", abs, "identity"),
    ("dnf", "SAT_2", {"group": 2}, dnf_routes.GroupRoute, "cover", lambda cover: cover[:1], "identity_everywhere"),
    ("intersection", "MAJ_3", {}, hypotheses.Dnf, "negation_as_intersection", lowered_threshold, "identity"),
    ("automaton", "MAJ_3", {}, hypotheses.Dnf, "as_automaton", crossed, "identity"),
    ("subset-automaton", "MAJ_3", {}, hypotheses.Dnf, "as_subset_automaton", crossed, "identity"),
    ("halfspace", "MAJ_3", {}, routes, "into_cube", lambda points: np.roll(points, 1, axis=1), "identity_everywhere"),
    ("ternary", "MAJ_3", {}, routes, "signed_indicator", abs, "identity"),
    ("parity", "XOR_3", {}, routes.ParityRoute, "examples", lambda made: (made[0], ~made[1]), "identity"),
    ("four-halfspaces", "P_3", {}, routes.FourHalfspacesRoute, "witness", lowered_threshold, "identity"),
]


@pytest.mark.parametrize(("route", "name", "options", "owner", "function", "spoil", "check"), PLANTED_ERRORS)
def test_a_planted_error_is_caught(monkeypatch, route, name, options, owner, function, spoil, check):
    instance, original = generated(name, 24 if name == "P_3" else 4, 40), getattr(owner, function)
    monkeypatch.setattr(owner, function, lambda *arguments: spoil(original(*arguments)))
    facts = csp.reduce(instance, route=route, optimum=False, **options)
    assert facts.outcome == 1 and statuses(facts)[check] == "fails"


def test_negating_after_the_embedding_is_complete_but_leaks_the_label(monkeypatch):
    def examples(route, sources, coins):
        points = routes.into_cube(routes.signed_indicator(sources, route.variables))
        return np.where(coins[:, None], points, -points), coins

    monkeypatch.setattr(routes.CubeRoute, "examples", examples)
    found = statuses(csp.reduce(STRICT, route="halfspace", optimum=False))
    assert (found["identity_everywhere"], found["fair_labels"], found["paired_labels"]) == ("holds", "fails", "fails")


def test_the_chance_of_so_good_a_fit():
    facts = csp.reduce(generated("XOR_3", 10, 60, planted="satisfying"), route="parity")
    assert facts.chance == Fraction(2**10, 2**60)


def test_a_stop_leaves_the_optima_open():
    facts = csp.reduce(STRICT, route="halfspace", coins="10101010", time_limit=0)
    assert facts.optimum == {"ternary": (0, 3), "cube": (0, 3)} and certcheck.verify(facts.certificate).outcome == 3


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        (ALL_SIGNS, {"route": "halfspace"}, "needs MAJ_K"),
        (COINS, {"route": "parity"}, "needs XOR_K"),
        (COINS, {"route": "four-halfspaces"}, "needs P_K"),
        (COINS, {"route": "dnf", "shift": "0x1"}, "no shift of MAJ_3"),
        (COINS, {"route": "dnf", "group": 5}, "larger than the 4"),
        (COINS, {"route": "dnf", "group": 2, "shift": "0x7"}, "one of the two"),
        (COINS, {"route": "dnf", "coins": "101"}, "3 coins for 4"),
        (COINS, {"route": "dnf", "coins": "1021"}, "0 or 1"),
        (COINS, {"route": "dnf", "assignment": "1,2,2,4"}, "4 signs"),
        (generated("MAJ_101", 101, 2), {"route": "dnf"}, "prime patterns"),
        (generated("MAJ_3", 10**5, 1000), {"route": "halfspace"}, "entries in the sample"),
        (generated("MAJ_7", 7, 2), {"route": "subset-automaton"}, "states"),
    ],
)
def test_refusals(path, options, message):
    with pytest.raises(InputError, match=message):
        csp.reduce(path, **options)


def test_completeness_says_when_it_allows_every_mistake():
    facts = csp.reduce(ALL_SIGNS, route="dnf", group=8)
    assert [check.name for check in facts.checks if "vacuous" in check.detail] == ["completeness"]
