from dataclasses import replace

import pytest
from sklearn.linear_model import LogisticRegression

import certcheck
from certcheck import Halfspace, InputError, read, verify

DATA = "id,a,b,n,label\n1,1,0,1,yes\n2,0.1,0,2,yes\n3,-0.1,0,1,no\n4,0.2,0,1,no\n"
READING = {"drop": "id", "weight": "n"}
MODEL = Halfspace([0, -1], features=["b", "a"], classes=["yes", "no"])


@pytest.fixture
def sample(saved):
    return read(saved(DATA), **READING)


@pytest.fixture
def passed(sample):
    return certcheck.certify(MODEL, sample, gamma="0.05", delta="1/2").certificate


def test_everything_given_matches(passed, saved):
    matching = {"gamma": "1/20", "norm": "Linf", "delta": 0.5, "nu": 0, "epsilon": "0.0"}
    result = verify(passed, data=saved(DATA.replace(",", ";")), model=MODEL, **matching, **READING)
    assert (result.valid, bool(result), result.claim["verdict"], result.reason) == (True, True, "pass", None)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"gamma": "0.06"}, "gamma is 1/20, not 3/50"),
        ({"norm": 2}, "norm is inf, not 2"),
        ({"delta": 0}, "delta is 1/2, not 0"),
        ({"nu": 0.1}, "nu is 0"),
        ({"epsilon": 0.1}, "epsilon is 0"),
        ({"expect_opt": 3}, "not OPT = 3"),
        ({"model": [-2, 0]}, "weight of 'a' is -2, but -1"),
        ({"model": Halfspace([-1, 0], 1)}, "intercept is 1, but 0"),
        ({"model": Halfspace([-1, 0], ties=-1)}, "ties"),
        ({"model": Halfspace([-1, 0], classes=["no", "yes"])}, "weight of 'a' is 1, but -1"),
        ({"model": [1]}, "1 weights"),
    ],
)
def test_a_mismatch_is_rejected(passed, given, reason):
    result = verify(passed, **given)
    assert (result.valid, bool(result), result.outcome) == (False, False, 1)
    assert reason in result.reason


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("0.2,", "0.21,", "row 4 of the sample, feature 'a' is 0.21 in the data, but 0.2"),
        ("-0.1,0,1,no", "-0.1,0,1,yes", "row 3 of the sample, the label"),
        ("0,2,yes", "0,2.5,yes", "row 2 of the sample, the weight is 2.5"),
        ("4,0.2,0,1,no\n", "", "3 rows"),
        ("a,b", "b,a", "the feature 'b'"),
        ("yes", "perhaps", "classes"),
    ],
)
def test_the_first_difference_from_the_data_is_named(passed, saved, old, new, reason):
    result = verify(passed, data=saved(DATA.replace(old, new)), positive="no", **READING)
    assert not result.valid
    assert reason in result.reason


def test_an_option_that_the_claim_lacks_is_a_mismatch(sample):
    certificate = certcheck.opt(sample, gamma="0.05").certificate
    assert verify(certificate, expect_opt=1, data=sample).valid
    assert "has no delta" in verify(certificate, delta=0).reason
    assert "has no model" in verify(certificate, model=MODEL).reason


def test_a_sample_made_in_python_is_tied_to_its_file(saved):
    certificate = certcheck.opt([[1], [2]], ["a", "b"], gamma=0, positive="a").certificate
    assert verify(certificate, data=saved("1,a\n2,b\n"), positive="a").valid
    assert "--positive a" in verify(certificate, data=saved("1,a\n2,b\n")).matching_options
    assert not verify(certificate, data=saved("1,b\n2,a\n")).valid


def test_a_libsvm_file_is_read_at_the_referees_width(saved):
    path = saved("1 2:5\n-1 2:-5\n")
    certificate = certcheck.certify([0, 1, 1], read(path, dimension=3), gamma=1).certificate
    assert verify(certificate, data=path, model=[0, 1, 1], dimension=3)
    assert "--dimension 3" in verify(certificate, data=path, model=[0, 1, 1]).matching_options


def test_damage_is_invalid_and_another_file_is_bad_input(passed, saved, tmp_path):
    passed.save(tmp_path / "whole")
    result = verify(saved((tmp_path / "whole").read_bytes()[:-3]))
    assert (result.valid, result.outcome, result.claim) == (False, 1, {})
    assert not verify(replace(passed, claim=passed.claim | {"error": "0"})).valid
    with pytest.raises(InputError, match="not a certcheck certificate"):
        verify(saved(DATA))


@pytest.mark.parametrize(("check", "options"), [("value", {}), ("reduce", {"route": "halfspace"})])
def test_a_claim_about_a_csp_is_tied_to_its_instance(saved, check, options):
    text = "p csp MAJ_3 4 2\n1 2 3 0\n-1 2 4 0\n"
    certificate = getattr(certcheck.csp, check)(saved(text), **options).certificate
    assert verify(certificate, data=saved("c a comment\n" + text)).valid
    other = verify(certificate, data=saved(text.replace("-1", "1")))
    assert not other.valid and "sha256" in other.reason


def test_a_claim_about_a_predicate_matches_no_instance(saved):
    result = verify(certcheck.csp.predicate("MAJ_3").certificate, data=saved("p csp MAJ_3 3 1\n1 2 3 0\n"))
    assert not result.valid and "has no data" in result.reason


def test_data_that_is_neither_a_file_nor_a_sample_is_refused(passed):
    with pytest.raises(InputError, match="data has a list"):
        verify(passed, data=[[[1]]])


def test_a_claim_about_label_cover_is_tied_to_its_case_or_its_gadget(tmp_path):
    yes, no = "cases/labelcover/yes_k4_d2_identity.json", "cases/labelcover/yes_k4_d2_constant.json"
    certificate = certcheck.labelcover.check(yes).certificate
    certcheck.labelcover.reduce(yes, output=tmp_path / "gadget.csv")
    for data in (yes, certcheck.labelcover.read(yes), tmp_path / "gadget.csv"):
        assert verify(certificate, data=data)
    assert "data" in verify(certificate).not_compared
    assert "instance differs" in verify(certificate, data=no).reason


def test_as_given_must_be_true_or_false(passed, sample):
    with pytest.raises(InputError, match="as_given is 'false'"):
        verify(passed, as_given="false")
    with pytest.raises(InputError, match="as_given is 'false'"):
        certcheck.certify(MODEL, sample, gamma=0, as_given="false")


def test_an_estimator_that_predicts_otherwise_is_not_the_certified_model():
    class Contrary(LogisticRegression):
        def predict(self, X):
            return -super().predict(X)

    X, y = [[-2], [-1], [1], [2]], [-1, -1, 1, 1]
    honest = LogisticRegression().fit(X, y)
    certificate = certcheck.attack(honest, X, y, gamma=0).certificate
    assert verify(certificate, model=honest)
    with pytest.raises(InputError, match="its own predict"):
        verify(certificate, model=Contrary().fit(X, y))
