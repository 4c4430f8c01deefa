import json

from tests.cli.running import run

TERMS = ("cases/iris.csv", "--gamma", "0.05", "--nu", "0.1", "--delta", "0.5", "--intercept")


def test_the_saved_model_is_the_certified_one(tmp_path):
    model, proof = tmp_path / "model.json", tmp_path / "learn.cert"
    status, out, _ = run("learn", *TERMS, "--output", model, "--certificate", proof, "--json")
    report = json.loads(out)
    assert (status, report["verdict"], report["model"]) == (0, "pass", json.loads(model.read_text()))
    assert run("verify", proof, "--data", "cases/iris.csv", "--model", model).status == 0
    assert run("certify", *TERMS, "--model", model).status == 0


def test_the_report_says_whether_the_guarantee_applies(tmp_path):
    assert "does not apply: the class has an intercept" in run("learn", *TERMS).out
    (tmp_path / "ball.csv").write_text("x,y\n1,1\n-1,-1\n")
    out = run("learn", tmp_path / "ball.csv", "--gamma", "1/2", "--nu", "1/2", "--delta", "1/2", "--norm", "2").out
    assert "Theorem 2 asks for 34,672 points" in out and "does not apply" not in out


def test_no_gap_is_bad_input(tmp_path):
    status, _, err = run("learn", *TERMS[:3], "--nu", "0", "--delta", "1", "--output", tmp_path / "model.json")
    assert status == 2 and "margin gap" in err and not (tmp_path / "model.json").exists()
