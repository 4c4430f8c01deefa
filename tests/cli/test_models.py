import json

import pytest

from certcheck import read_model
from tests.cli.running import run

TERMS = ("cases/iris.csv", "--gamma", "0.03", "--intercept", "--json")
MODEL = ("--model", "cases/iris-model.json")


@pytest.mark.parametrize(
    ("arguments", "key"),
    [
        (("opt", *TERMS), "witness"),
        (("certify", *TERMS, *MODEL), "model"),
        (("attack", *TERMS, *MODEL), "model"),
        (("curve", *TERMS, *MODEL), "model"),
        (("learn", *TERMS, "--nu", "0.5", "--delta", "5"), "model"),
        (("labelcover", "decide", "cases/labelcover/yes_k4_d4.json", "--json"), "model"),
    ],
    ids=["opt", "certify", "attack", "curve", "learn", "decide"],
)
def test_a_commands_output_is_a_model_file(arguments, key, tmp_path):
    (tmp_path / "out.json").write_text(output := run(*arguments).out)
    assert read_model(tmp_path / "out.json").to_json() == json.loads(output)[key]
