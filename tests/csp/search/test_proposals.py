import errno
import tempfile

import pytest

from certcheck import csp
from certcheck.csp.checker.resolution import replay
from certcheck.csp.search import elaboration, programs
from certcheck.csp.search.elaboration import GaveUp, elaborate
from tests.csp.cases import ALL_SIGNS, generated


@pytest.mark.parametrize(
    "guess", [lambda slacks: slacks, lambda slacks: [0] * len(slacks), lambda slacks: [*range(len(slacks))]]
)
@pytest.mark.parametrize(("name", "value"), [("T_10_7", "5/14"), ("0x69969696", "3/4")])
def test_a_bad_guess_in_floats_costs_only_time(monkeypatch, guess, name, value):
    monkeypatch.setattr(programs, "_guess_basis", lambda gains, columns, ties, slacks, stopped: guess(slacks))
    assert str(csp.predicate(name, t=3).val_t[3]) == value


def test_lemmas_become_resolution_steps():
    formula = list(csp.read(ALL_SIGNS).axioms)
    # Nothing needs lemma 10, nor lemma 11, which is false.
    lrat = b"9 1 2 0 1 2 0,10 1 3 0 9 3 0,10 d 1 2 0,11 7 0 1 0,12 1 0 9 3 4 0,13 2 3 0 12 5 0,14 2 0 12 13 6 0".split(
        b","
    )
    assert replay(elaborate(formula, [*lrat, b"15 0 12 14 7 8 0"], lambda: False), formula).axioms == 8
    with pytest.raises(GaveUp, match="does not follow"):
        elaborate(formula, [*lrat, b"15 0 12 14 7 0"], lambda: False)
    with pytest.raises(GaveUp, match="no empty clause"):
        elaborate(formula, lrat, lambda: False)


def test_a_proof_too_long_for_a_certificate_is_undecided(monkeypatch):
    pytest.importorskip("pysat")
    monkeypatch.setattr(elaboration, "MAX_STEPS", 5)
    facts = csp.refute(generated("SAT_3", 20, 140), method="sat")
    assert facts.status == "undecided" and "holds 5 steps" in facts.notes[0]


def no_room():
    raise OSError(errno.ENOSPC, "No space left on device")


def cut_off(make=tempfile.TemporaryFile):
    trace = make()
    rewind = trace.seek
    trace.seek = lambda at: (trace.truncate(1), rewind(at))
    return trace


@pytest.mark.parametrize("temporary_file", [no_room, cut_off])
def test_a_full_temporary_folder_keeps_the_bounds(monkeypatch, temporary_file):
    pytest.importorskip("pysat")
    monkeypatch.setattr(tempfile, "TemporaryFile", temporary_file)
    facts = csp.value(ALL_SIGNS, method="sat")
    assert (str(facts.lower), facts.upper) == ("7/8", 1) and "TMPDIR" in facts.notes[0]
