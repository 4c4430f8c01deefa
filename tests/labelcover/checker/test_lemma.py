"""The rules of a lemma's proof, each on its own."""

from dataclasses import replace
from fractions import Fraction

import pytest

import certcheck
from certcheck import Halfspace, InputError, ProofError, labelcover
from certcheck.checker.proof import Proof
from certcheck.labelcover.checker.lemma import Lemma, require_families
from tests.labelcover.cases import stored

# A leaf without multipliers, which bounds the left side on the whole ball.
LEAF = {"rows": [], "multipliers": []}


@pytest.fixture(scope="module")
def certificate():
    return labelcover.lemma(stored("yes_k4_d2_constant"), linear={"star": -2, "u0_0": 1}, absolute="star=3").certificate


@pytest.fixture(scope="module")
def lemma(certificate):
    return Lemma.of_certificate(certificate, 1)


def test_a_witness_must_meet_the_whole_hypothesis(lemma):
    # A labelling's vector, which meets the hypothesis with room to spare.
    weights = [Fraction(1, 8), 0] * 4 + [Fraction(1, 2)]
    assert lemma.question.attained(Halfspace(weights)) == Fraction(5, 8)
    only_star = Halfspace([0] * (len(weights) - 1) + [1])
    for witness in (Halfspace(weights, ties=-1), lemma.witness.scaled(Fraction(2)), only_star):
        with pytest.raises(ProofError, match="does not meet"):
            lemma.question.attained(witness)


def test_a_tree_must_cover_every_case_once(lemma):
    question = lemma.question
    width, rows = len(question.linear), len(question.gadget.sample)
    assert question.tree_bound([LEAF]) == question.tree_bound([0, LEAF, LEAF]) == 5
    forged = [[], [0, LEAF], [LEAF, LEAF], [-1, LEAF, LEAF], [width, LEAF, LEAF], [0, 0, LEAF, LEAF, LEAF]]
    forged += [[{"rows": named, "multipliers": ["1"]}] for named in ([], [True], [-1], [rows])]
    for tree in forged:
        with pytest.raises(ProofError):
            question.tree_bound(tree)


def test_a_lemma_holds_nothing_unused(certificate, lemma):
    for extra in ({"proofs": [Proof()]}, {"samples": [lemma.question.gadget.sample]}):
        assert "no proof records" in certcheck.verify(replace(certificate, **extra)).reason


def test_a_lemma_assumes_some_family():
    with pytest.raises(InputError, match="one or more"):
        require_families([], ["1"])


@pytest.mark.parametrize(("at_most", "met"), [(-6, False), (-5, None), (4, None), (5, True)])
def test_without_a_witness_only_the_ball_refutes_a_bound(lemma, at_most, met):
    assert Lemma.checked(replace(lemma.question, at_most=Fraction(at_most)), None, [LEAF]).checks[-1].met is met


def test_a_stated_bound_need_not_be_the_best(lemma):
    loose = Lemma.checked(replace(lemma.question, at_most=Fraction(5)), lemma.witness, [LEAF])
    assert (loose.status, loose.outcome) == ("bounded", 0)
    assert "lies between" in loose.describe() and "no smaller one is true" in lemma.describe()


def test_the_left_side_in_words(lemma):
    assert lemma.question.expression() == "w[u0_0] − 2·w[star] + 3·|w[star]|"
    zeros = [Fraction(0)] * len(lemma.question.linear)
    assert replace(lemma.question, linear=zeros, absolute=zeros).expression() == "0"
