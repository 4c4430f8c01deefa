import json

import pytest

from tests.cli.running import run


@pytest.fixture
def arguments(tmp_path):
    (tmp_path / "data.csv").write_text("=a,b,y\n2,0,1\n1,0,1\n1,0,-1\n")
    (tmp_path / "model.json").write_text('{"weights": [3, 4], "intercept": -1}')
    return "attack", tmp_path / "data.csv", "--model", tmp_path / "model.json", "--gamma", "0.5", "--norm", "2"


def test_text_csv_and_certificate(arguments, tmp_path):
    status, out, _ = run(*arguments, "--output", tmp_path / "out.csv", "--certificate", tmp_path / "attack.cert")
    assert status == 0 and "robust error is 2 of 3" in out and "(0.7, -0.4)" in out
    expected = ["row,robust,radius,'=a,b,label", "1,1,1,2,0,1", "2,0,0.4,0.7,-0.4,1", "3,0,0,1,0,-1"]
    assert (tmp_path / "out.csv").read_text().splitlines() == expected
    assert run("verify", tmp_path / "attack.cert", "--data", arguments[1], "--model", arguments[3]).status == 0


def test_json(arguments):
    report = json.loads(run(*arguments, "--json").out)
    assert report["error"] == "2"
    assert report["points"][1] == {"row": 2, "robust": False, "radius": "2/5", "example": ["7/10", "-2/5"]}


def test_the_table_keeps_the_rows_weights(tmp_path):
    (tmp_path / "data.csv").write_text("a,sample_weight,y\n2,0.5,1\n-2,3,-1\n")
    (tmp_path / "model.json").write_text("[1]")
    run("attack", tmp_path / "data.csv", "--model", tmp_path / "model.json", "--gamma", 1, "--output", tmp_path / "o")
    lines = (tmp_path / "o").read_text().splitlines()
    assert lines == ["row,robust,radius,a,sample_weight,label", "1,1,2,2,0.5,1", "2,1,2,-2,3,-1"]
