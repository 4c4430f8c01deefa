"""A command's --json output as a model file."""

import json
from pathlib import Path

import pytest

from certcheck import Halfspace, InputError, read_model
from tests.cli.running import run

MODEL = ["--model", "m.json"]
LEARN = ["learn", "--nu", "0.5", "--delta", "1"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("seen.csv").write_text("a,label\n1,1\n-1,0\n")
    Path("held.csv").write_text("a,label\n2,1\n-2,0\n")
    Path("m.json").write_text('{"weights": [1.0001], "digits": 40}')


def output_of(command, *options):
    Path("out.json").write_text(run(command, "seen.csv", "--gamma", "0.25", *options, "--json").out)
    return json.loads(Path("out.json").read_text())


@pytest.mark.parametrize(
    "command",
    [
        ["opt", "--bounds", "range"],
        ["opt", "--cross-check", "z3"],
        ["certify", *MODEL, "--holdout", "held.csv"],
        ["attack", *MODEL],
        ["curve", *MODEL],
        LEARN,
        [*LEARN, "--pure"],
    ],
    ids=" ".join,
)
def test_it_is_a_model_until_a_key_is_added(command):
    document = output_of(*command)
    assert (
        read_model("out.json").weights == Halfspace(document.get("model", document.get("witness"))["weights"]).weights
    )
    for key in ("threshold", "intercept"):
        Path("out.json").write_text(json.dumps(document | {key: 0.7}))
        with pytest.raises(InputError, match=f"has '{key}' beside"):
            read_model("out.json")


@pytest.mark.parametrize("command", ["certify", "attack", "curve"])
def test_a_rounded_model_keeps_its_guard(command):
    output_of(command, *MODEL)
    status, _, message = run("attack", "seen.csv", "--model", "out.json", "--gamma", "1")
    assert status == 2 and "rounded to 40 digits" in message
