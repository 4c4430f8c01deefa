"""A wrong gadget or a wrong claim is caught: by `verify`, by a comparison, or by the rows themselves."""

import copy
from dataclasses import replace
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import certcheck
from certcheck import labelcover
from certcheck.labelcover.model.figure import figure_1
from certcheck.labelcover.model.gadget import Gadget
from tests.labelcover.cases import CASES, document, statuses, stored

CASE = stored("mid_k4_d2_frustrated")


def dropped_step(gadget):
    kept = np.ones(len(gadget.sample), bool)
    kept[gadget.rows["3", 0][1:]] = False
    return gadget.sample.rows(kept)


def wrong_sign(gadget):
    points = gadget.sample.numerators.copy()
    points[gadget.rows["4a", 0][1], :-1] *= -1
    return gadget.sample.changed(numerators=points)


def wrong_mass(gadget):
    return gadget.sample.changed(weight_numerators=gadget.sample.weight_numerators * (2 - gadget.hard))


@cache
def certificate(name):
    return {
        "check": lambda: labelcover.check(CASE),
        "gap": lambda: labelcover.gap(stored("yes_k4_d4"), stored("no_k4_d4_injective")),
        "constants": lambda: labelcover.constants(c="1/8"),
        "lemma23": lambda: labelcover.lemma23(certcheck.read(CASES / "lemma23.csv")),
    }[name]().certificate


@pytest.mark.parametrize("plant", [dropped_step, wrong_sign, wrong_mass])
def test_a_wrong_sample_is_rejected_and_fails_the_comparison(plant):
    wrong = plant(Gadget(labelcover.read(CASE)))
    assert "Figure 1" in certcheck.verify(replace(certificate("check"), samples=[wrong])).reason
    compared = labelcover.check(CASE, sample=wrong)
    assert [name for name, status in statuses(compared).items() if status == "fails"] == ["figure_1"]
    verified = certcheck.verify(compared.certificate)
    assert verified.valid
    assert not verified


def test_the_comparison_ignores_order_repeats_and_scale():
    sample = labelcover.reduce(CASE).sample
    twice = sample.rows([*range(len(sample))][::-1] * 2).changed(weight_denominator=1)
    assert statuses(labelcover.check(CASE, sample=twice))["figure_1"] == "holds"


def with_x(change):
    def changed(family):
        def points(outcomes, part):
            x, star = family.points(outcomes, part)
            return change(x), star

        return family.changed(points=points)

    return changed


negated = with_x(lambda x: -x)


@pytest.mark.parametrize(
    ("name", "change", "row"),
    [
        ("3", lambda step: step.changed(points=lambda sets, part: step.points(0 * sets, part)), "equation_4"),
        ("4b", lambda step: step.changed(mass=Fraction(0)), "total_mass"),
        ("2", negated, "completeness_hard_points"),
        ("3", negated, "completeness_hard_points"),
        ("4a", negated, "equation_7"),
        ("4b", negated, "equation_8"),
        ("4c", with_x(abs), "sign_symmetry"),
        ("4c", lambda step: step.changed(mass=2 * step.mass), "completeness_error"),
    ],
)
def test_a_fault_in_the_construction_itself_fails_a_row(monkeypatch, name, change, row):
    def faulty(case):
        families = figure_1(case)
        return families | {name: change(families[name])}

    with monkeypatch.context() as patch:
        patch.setattr("certcheck.labelcover.model.gadget.figure_1", faulty)
        result = labelcover.check(CASE)
    assert statuses(result)[row] == "fails"
    assert not certcheck.verify(result.certificate).valid


@pytest.mark.parametrize(
    ("name", "forge"),
    [
        ("check", lambda claim, evidence: claim.update(val="1")),
        ("check", lambda claim, evidence: claim.update(q="1/256")),
        ("check", lambda claim, evidence: claim.update(delta="1/2")),
        ("check", lambda claim, evidence: claim.update(check="other")),
        ("check", lambda claim, evidence: claim.update(decoded=[0, 0, 0, 0])),
        ("check", lambda claim, evidence: claim.update(label_cover=document("yes_k4_d2_identity")["label_cover"])),
        ("check", lambda claim, evidence: claim["opt_gamma"].update(lower="1/512")),
        ("check", lambda claim, evidence: claim["checks"][0].update(status="holds")),
        ("check", lambda claim, evidence: evidence["wval"].update(tree=[-1])),
        ("check", lambda claim, evidence: evidence["val"].update(labelling=[0, 0, 0, 2])),
        ("check", lambda claim, evidence: evidence.clear()),
        ("check", lambda claim, evidence: claim["checks"].pop(1)),
        ("lemma23", lambda claim, evidence: claim["checks"].pop()),
        ("check", lambda claim, evidence: claim.update(model={"weights": ["0"] * 20})),
        ("lemma23", lambda claim, evidence: claim.update(model={"weights": []})),
        ("gap", lambda claim, evidence: claim.update(ratio="2")),
        ("gap", lambda claim, evidence: claim.update(nu="1/2")),
        ("gap", lambda claim, evidence: claim.update(no_label_cover=claim["yes_label_cover"])),
        ("gap", lambda claim, evidence: claim.update(meets_thresholds=True)),
        ("constants", lambda claim, evidence: claim.update(m0=14)),
        ("constants", lambda claim, evidence: claim.update(Delta=4)),
        ("lemma23", lambda claim, evidence: claim.update(alpha="3")),
        ("lemma23", lambda claim, evidence: claim["opt_image"].update(lower="4")),
    ],
)
def test_a_forged_claim_is_rejected(name, forge):
    honest = certificate(name)
    claim, evidence = copy.deepcopy((honest.claim, honest.evidence))
    forge(claim, evidence)
    assert certcheck.verify(honest)
    assert not certcheck.verify(replace(honest, claim=claim, evidence=evidence)).valid


@pytest.mark.parametrize("name", ["check", "gap", "lemma23"])
@pytest.mark.parametrize("part", ["samples", "proofs"])
def test_a_certificate_with_a_part_missing_is_rejected(name, part):
    honest = certificate(name)
    assert not certcheck.verify(replace(honest, **{part: getattr(honest, part)[1:]})).valid
