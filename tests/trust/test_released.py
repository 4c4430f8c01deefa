"""Every later release must open these files whole. Add to them; never replace or remove one."""

import csv
import shutil
from fractions import Fraction
from pathlib import Path

import certcheck
from certcheck.search import runs

RELEASED = Path(__file__).parent / "released/0.1.0"


def test_a_finished_checkpoint_needs_no_search(tmp_path, monkeypatch, caplog):
    folder = shutil.copytree(RELEASED / "checkpoint", tmp_path / "checkpoint")
    monkeypatch.setattr(runs, "prove", None)
    result = certcheck.opt(certcheck.read("cases/haberman100.csv"), gamma="0.01", intercept=True, checkpoint=folder)
    assert (result.lower, result.upper) == (20, 20)
    assert certcheck.verify(result.certificate).valid
    assert str(folder) not in caplog.text


def test_a_model_keeps_its_numbers():
    model = certcheck.as_halfspace(RELEASED / "model.json")
    assert list(model.weights) == [Fraction(weight, 10_000) for weight in (-155, 259, -3560, -6010)]
    assert model.intercept == Fraction("0.4238")
    assert certcheck.attack(RELEASED / "model.json", certcheck.read("cases/iris.csv"), gamma="0.05").error == 8


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.DictReader(stream))


def test_a_sweep_keeps_its_rows_and_runs_no_cell_again(tmp_path):
    table = shutil.copy(RELEASED / "sweep.csv", tmp_path / "sweep.csv")
    certcheck.sweep(RELEASED / "sweep.toml", output=table, jobs=1)
    stored = rows(RELEASED / "sweep.csv")
    assert [{name: row[name] for name in stored[0]} for row in rows(table)] == stored
