import pytest

from tests.formal.differential import VerifiedChecker, compare, originals

pytestmark = pytest.mark.usefixtures("program")


@pytest.fixture(scope="module")
def starts():
    return originals(range(12))


def test_honest_certificates_are_accepted(starts):
    verified = VerifiedChecker()
    assert [complaint for certificate in starts if (complaint := verified.complaint(certificate))] == []
    assert verified.close() == ""


def test_python_accepts_no_forgery_that_the_verified_checker_rejects(starts):
    tally, complaints = compare(starts, 5000, seed=0)
    assert complaints == []
    assert tally["accepted by both"] > 250 and tally["rejected by Python"] > 2500


@pytest.mark.parametrize(
    ("rule", "stand_in", "name", "reason"),
    [
        ("conflicts._holder_rule", True, "opt-l1", "Hölder's rule"),
        ("conflicts._pin_rule", True, "opt-pin-l2", "pin rule"),
        ("tree._check_forces", None, "opt-subproofs", "Force step"),
        ("tree._check_packs", None, "opt-subproofs", "pack"),
        ("groups.Allocation.take", None, "opt-groups", "the groups count a point"),
    ],
)
def test_a_python_checker_that_lacks_a_rule_is_found_out(monkeypatch, stored, rule, stand_in, name, reason):
    monkeypatch.setattr(f"certcheck.checker.{rule}", lambda *_: stand_in)
    complaints = (complaint for seed in range(60) for complaint in compare([stored[name]], 50, seed)[1])
    assert any(reason in complaint.partition("\n")[0] for complaint in complaints)
