import json

import pytest

from tests.cli.running import run
from tests.labelcover.cases import CASES, stored

ERRATA = CASES / "errata"


def test_generate_reduce_and_opt_fit_together(tmp_path):
    case, sample = tmp_path / "no.json", tmp_path / "no.csv"
    assert run("labelcover", "generate", "weak-zero", "--maps", "injective", "--output", case).status == 0
    assert case.read_text() == run("labelcover", "generate", "weak-zero", "--maps", "injective").out
    assert json.loads(run("labelcover", "reduce", case, "--output", sample, "--json").out)["support"] == 290
    assert sample.read_text() == run("labelcover", "reduce", case).out
    assert json.loads(run("opt", sample, "--gamma", "3/8", "--json").out)["lower"] == "29/16384"
    assert run("labelcover", "check", case, "--sample", sample).status == 0
    assert run("labelcover", "check", case, "--sample", sample, "--q", "1/200").status == 1


def test_check_reports_the_fixed_keys():
    status, out, _ = run("labelcover", "check", stored("yes_k4_d2_identity"), "--json")
    report = json.loads(out)
    assert (status, report["val"], report["wval"], report["support"]) == (0, "1", "1", 74)
    assert report["opt_gamma"]["lower"] == report["opt_relaxed"]["upper"] == "5/4096"
    assert {row["status"] for row in report["checks"]} == {"holds", "not_applicable"}


def test_the_text_names_unmet_conditions_and_claims_no_hardness():
    out = run("labelcover", "check", stored("no_k4_d4_injective")).out
    assert "needs: val = 1" in out
    assert "not hardness" in out


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["check", stored("yes_k4_d4")], 0),
        (["check", stored("yes_k4_d4"), "--no-search"], 3),
        (["value", stored("mid_k4_d2_frustrated")], 0),
        (["gap", stored("yes_k4_d2_constant"), stored("no_k4_d2_constant")], 0),
        (["constants"], 0),
        (["constants", "--c", "1/5"], 1),
        (["lemma23", CASES / "lemma23.csv"], 0),
        (["lemma23", ERRATA / "lemma23_zero.csv", "--model", ERRATA / "zero.json"], 0),
    ],
)
def test_verify_exits_as_the_command_did(tmp_path, arguments, status):
    made = run("labelcover", *arguments, "--certificate", tmp_path / "proof.cert")
    checked = run("verify", tmp_path / "proof.cert")
    assert made.status == checked.status == status
    assert checked.out.startswith(f"Valid certificate. {made.out.splitlines()[0]}")


def test_decide_exits_1_on_a_wrong_answer():
    status, out, _ = run("labelcover", "decide", stored("no_k4_d4_injective"), "--json")
    assert (status, json.loads(out)["answer"], json.loads(out)["truth"]) == (1, "YES", "NO")


def test_bad_parameters_exit_2():
    status, out, err = run("labelcover", "check", stored("yes_k4_d4"), "--gamma", "1/2")
    assert (status, out) == (2, "")
    assert "leaves the unit ball" in err


@pytest.mark.parametrize(
    ("data", "model", "options", "error"),
    [
        ("fact1_short.csv", "fact1_short_model.json", ["--gamma", "1/2", "--as-given"], "1"),
        ("fact1_short.csv", "fact1_short_model.json", ["--gamma", "1/2"], "0"),
        ("fact1_domain.csv", "fact1_domain_model.json", ["--gamma", "3/5"], "1"),
        ("fact1_domain_corners.csv", "fact1_domain_model.json", ["--gamma", "1/20"], "0"),
    ],
)
def test_the_counterexamples_to_fact_1(data, model, options, error):
    assert (
        json.loads(run("certify", ERRATA / data, "--model", ERRATA / model, *options, "--json").out)["error"] == error
    )


def test_the_counterexample_to_the_chain_in_theorem_2():
    zero = "certify", ERRATA / "theorem2.csv", "--model", ERRATA / "zero.json", "--as-given", "--delta", "1/2"
    assert run(*zero, "--gamma", "1/2", "--nu", "1/10").status == 0
    assert run(*zero, "--gamma", "9/20").status == 1
