from fractions import Fraction

import pytest

from certcheck import InputError, labelcover
from certcheck.labelcover.model.gadget import Gadget
from tests.labelcover.cases import document, stored


def block(case, part=0, at=0):
    return case["label_cover"]["parts"][part][at]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda case: block(case)["nbrs"].append(2), r"not regular: parts\[0\]\[0\] has 3 neighbours"),
        (lambda case: block(case, 1).update(nbrs=[0, 1]), r"parts\[1\] is not a partition.*vertex 1 occurs 2 times"),
        (lambda case: case["label_cover"]["parts"][2].pop(), "not a partition.*not regular"),
        (lambda case: block(case).update(nbrs=[0, 4]), r"entry 1 of parts\[0\]\[0\].nbrs is 4"),
        (lambda case: block(case).update(nbrs=[0, True]), "nbrs is True"),
        (lambda case: block(case).update(proj=[[0, 1], [0, -1]]), r"proj\[1\] is -1"),
        (lambda case: block(case).update(proj=[[0, 1], [0]]), "list of 2 symbols"),
        (lambda case: block(case).update(proj=[[0, 1]]), "give 2 maps"),
        (lambda case: block(case).pop("proj"), "has no 'proj'"),
        (lambda case: case["label_cover"].update(Delta=3), "multiple of Delta"),
        (lambda case: case["label_cover"].update(parts=[]), "one or more parts"),
        (lambda case: case.pop("label_cover"), "label_cover is None"),
        (lambda case: case["params"].update(gamma="2/5"), "leaves the unit ball.*at most 3/8"),
        (lambda case: case["params"].update(ell=2), "leaves the unit ball.*at most 1/4"),
        (lambda case: case["params"].update(ell=4), "at every gamma"),
        (lambda case: case["params"].update(gamma=0), "above 0"),
        (lambda case: case["params"].update(gamma="1e-300"), "denominator above"),
        (lambda case: case["params"].update(delta=1), "delta is 1"),
        (lambda case: case["params"].update(q=1), "q is 1"),
        (lambda case: case["params"].update(gama="1/4"), "some of gamma, delta"),
        (lambda case: case.update(case.pop("params")), 'outside "params"'),
    ],
)
def test_a_bad_case_is_refused_with_its_cause(damage, message):
    case = document("mid_k4_d2_frustrated")
    damage(case)
    with pytest.raises(InputError, match=message):
        labelcover.read(case)


@pytest.mark.parametrize("name", ["yes_k4_d4", "no_k4_d4_injective", "yes_k12_d4", "no_k4_d2_constant"])
def test_the_defaults_are_the_stored_parameters(name):
    assert labelcover.read(document(name)["label_cover"]) == labelcover.read(stored(name))


@pytest.mark.parametrize("ell", [1, 2, 3])
@pytest.mark.parametrize(("k", "degree", "parts"), [(4, 2, 5), (4, 4, 1), (9, 3, 2)])
def test_the_defaults_meet_the_ball_and_mass_conditions(k, degree, parts, ell):
    gadget = Gadget(labelcover.generate("random", k=k, degree=degree, parts=parts, ell=ell))
    assert abs(gadget.sample.numerators).max() <= gadget.sample.denominator
    assert gadget.min_hard_mass >= gadget.case.q / 4


def test_whole_numbers_may_be_text_or_have_a_point():
    case = document("yes_k4_d4")
    case["label_cover"].update(k="4", Delta=4.0)
    block(case).update(nbrs=["0", "1.0", 2, 3])
    assert labelcover.read(case, ell="1") == labelcover.read(stored("yes_k4_d4"))


def test_a_saved_case_reads_back(tmp_path):
    case = labelcover.generate("random", k=6, degree=3, parts=2, delta="1/7", output=tmp_path / "case.json")
    assert labelcover.read(tmp_path / "case.json") == case
    assert labelcover.read(case, gamma=0.1).gamma == Fraction(1, 10)


def test_a_file_is_read_exactly_in_any_unicode_encoding(tmp_path):
    text = stored("yes_k4_d4").read_text().replace('"3/8"', "0.12345678901234567890123")
    (tmp_path / "case.json").write_bytes(text.encode("utf-16"))
    assert labelcover.read(tmp_path / "case.json").gamma == Fraction("0.12345678901234567890123")


@pytest.mark.parametrize(("text", "message"), [("{", "not JSON"), ("[]", "give an object"), ('{"k":1,"k":2}', "two")])
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "case.json").write_text(text)
    with pytest.raises(InputError, match=f"case.json: .*{message}"):
        labelcover.read(tmp_path / "case.json")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda case: case.update(parameters=case.pop("params")), "unknown key 'parameters'"),
        (lambda case: case.update(gamma="1/8"), 'gamma stands outside "params"'),
        (lambda case: case["label_cover"].update(q="1/8"), "label_cover has the unknown key 'q'"),
        (lambda case: case["label_cover"]["parts"][0][0].update(weight=2), "unknown key 'weight'"),
        (lambda case: case.update(case["label_cover"]), "unknown key 'label_cover'"),
    ],
)
def test_no_key_is_dropped(spoil, message):
    case = document("yes_k4_d4") | {"metadata": {"gamma": "anything"}}
    assert labelcover.read(case).gamma == Fraction(3, 8)
    spoil(case)
    with pytest.raises(InputError, match=message):
        labelcover.read(case)
