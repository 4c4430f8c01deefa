"""An author proves something true of another problem. The referee must notice, and learn which problem it is."""

import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import certcheck
from tests.cli.running import run

STORED = Path("tests/trust/certificates/v1").resolve()
GADGETS = Path("cases/labelcover").resolve()
YES, NO = GADGETS / "yes_k4_d2_constant.json", GADGETS / "no_k4_d2_constant.json"
TABLE = "a,it's b,n,label\n1,0,1,1\n0.1,2,2,1\n-0.1,1,1,-1\n0.2,3,3,-1\n"
MODEL = ["--model", "m.json"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my data.csv").write_text(TABLE)
    Path("m.json").write_text('{"weights": [1, 0, 0]}')
    Path("i.csp").write_text("p csp MAJ_3 4 2\n1 2 3 0\n-1 2 4 0\n")


def verified(*options, certificate="a.cert"):
    status, out, _ = run("verify", certificate, *options, "--json")
    return status, json.loads(out)


def rejected_until_pasted(*options, certificate="a.cert"):
    """Returns why the options were rejected."""
    status, out, _ = run("verify", certificate, *options)
    assert (status, out.startswith("REJECTED")) == (1, True)
    pasted = out.partition("It would match with these options: ")[2].splitlines()[0]
    assert verified(*shlex.split(pasted), certificate=certificate)[1]["valid"]
    return out.splitlines()[0]


@pytest.mark.parametrize(
    ("command", "authors", "word"),
    [
        (["opt"], ["--intercept"], "intercept"),
        (["opt"], ["--norm", "2"], "norm"),
        (["opt"], ["--budget", "a=0.001"], "budget"),
        (["opt"], ["--budget", "range"], "budget"),
        (["opt"], ["--drop", "it's b"], "3 features"),
        (["opt"], ["--drop", "a", "--budget", "n=2"], "budget"),
        (["opt"], ["--weight", "n"], "3 features"),
        (["opt"], ["--positive", "-1"], "label +1"),
        (["curve"], ["--intercept"], "intercept"),
        (["curve"], ["--gamma", "0.1:0.2:0.1"], "gamma"),
        (["attack", *MODEL], ["--budget", "a=0"], "budget"),
        (["attack", *MODEL], ["--norm", "1"], "norm"),
        (["certify", *MODEL], ["--epsilon", "1"], "epsilon"),
        (["certify", *MODEL], ["--delta", "9"], "delta"),
        (["certify", *MODEL], ["--nu", "1"], "nu"),
        (["certify", *MODEL], ["--as-given"], "as_given"),
        (["labelcover", "lemma23"], ["--alpha", "3"], "alpha"),
    ],
)
def test_a_term_that_is_left_out_has_its_default(command, authors, word):
    if "lemma23" in command:
        Path("my data.csv").write_text("a,b,label\n1,0,1\n0,1,-1\n")
    made = run(*command, "my data.csv", "--gamma", "0.05", *authors, "--certificate", "a.cert").status
    asked = ["--data", "my data.csv", "--gamma", "0.05", *(MODEL if "m.json" in command else [])]
    assert word in rejected_until_pasted(*asked)
    status, result = verified(*asked, *authors)
    assert (status, result["valid"], set(result["not_compared"]) - {"model"}) == (made, True, set())


@pytest.mark.parametrize("path", sorted(STORED.glob("*.cert")), ids=lambda path: path.stem)
def test_every_kind_of_claim_rejects_a_foreign_term_and_names_its_own(path):
    foreign = ["--epsilon", "0"] if "certify" not in path.name else ["--ell", "1"]
    result = verified(*foreign, certificate=path)[1]
    assert (result["valid"], "has no" in result["reason"]) == (False, True)
    pasted = verified(*shlex.split(result["matching_options"]), "--kind", result["kind"], certificate=path)[1]
    assert pasted["valid"]
    assert set(pasted["not_compared"]) <= {"data", "model", "sample", "fresh constraints"}


def test_rows_that_the_author_left_out_are_noticed():
    Path("three.csv").write_text('x,label\n1,"a,b"\n2,c\n3,d\n')
    run("opt", "three.csv", "--gamma", "0", "--classes", '"a,b",c', "--certificate", "a.cert")
    status, _, err = run("verify", "a.cert", "--data", "three.csv")
    assert (status, """--classes '"a,b",c'""" in err) == (2, True)
    rejected_until_pasted("--data", "three.csv", "--classes", "c,d")


def test_no_options_are_offered_for_other_data():
    run("opt", "my data.csv", "--gamma", "0", "--certificate", "a.cert")
    Path("other.csv").write_text(TABLE.replace("0.2", "0.3"))
    status, result = verified("--data", "other.csv")
    assert (status, result["matching_options"]) == (1, None)


def test_the_authors_names_do_not_steer_the_referees_budget():
    honest = certcheck.opt([[1, 5], [2, 7]], [1, -1], gamma=1, budget=[0, 1]).certificate
    ours = certcheck.Sample([[1, 5], [2, 7]], [1, -1], features=["a", "b"])
    assert certcheck.verify(honest, data=ours, gamma=1, budget={"a": 0})
    assert not certcheck.verify(honest, data=ours, gamma=1, budget={"b": 0}).valid
    swapped = replace(honest, samples=[ours.changed(classes=("1", "-1"))])
    assert "label +1" in certcheck.verify(swapped, data=ours).reason


def test_recorded_options_cannot_write_a_line_of_the_report():
    honest = certcheck.opt(certcheck.read("my data.csv"), gamma=0).certificate
    forged = honest.samples[0].changed(source={"drop": ["x\nCompared: data."], "unknown": 1})
    replace(honest, samples=[forged]).save("a.cert")
    assert "\nCompared" not in run("verify", "a.cert").out
    assert verified("--data", "my data.csv")[0] == 0
    assert verified("--data", "my data.csv", "--gamma", "1")[1]["matching_options"] is None


def test_an_attack_does_not_pass_for_a_verdict():
    run("attack", "my data.csv", *MODEL, "--gamma", "0.05", "--intercept", "--certificate", "a.cert")
    asked = ["--data", "my data.csv", *MODEL, "--gamma", "0.05", "--intercept"]
    assert verified(*asked, "--kind", "attack")[0] == 0
    assert "kind is attack, not certify" in verified(*asked, "--kind", "certify")[1]["reason"]


def test_terms_that_were_not_compared_are_listed():
    run("certify", "my data.csv", *MODEL, "--gamma", "0.05", "--epsilon", "1", "--certificate", "a.cert")
    out = run("verify", "a.cert").out
    assert "compared with nothing" in out and "--epsilon 1" in out and '"weights": ["1", "0", "0"]' in out
    status, result = verified("--data", "my data.csv", "--delta", "0")
    assert (status, result["compared"]) == (0, ["data", "delta"])
    assert {"model", "gamma", "norm", "intercept", "budget", "nu", "epsilon", "as_given"} <= {*result["not_compared"]}


def test_a_reader_option_with_no_file_to_read_is_refused():
    run("opt", "my data.csv", "--gamma", "0", "--certificate", "a.cert")
    assert run("verify", "a.cert", "--drop", "a").status == 2
    with pytest.raises(certcheck.InputError, match="has no use"):
        certcheck.verify("a.cert", data=certcheck.read("my data.csv"), drop="a")
    with pytest.raises(TypeError, match="gama"):
        certcheck.verify("a.cert", gama=1)


def test_a_gap_takes_both_files_in_order():
    Path("no.csv").write_text(TABLE.replace("0.2", "2"))
    certcheck.gap(*map(certcheck.read, ["my data.csv", "no.csv"]), gamma="0.05", nu="0.5").certificate.save("a.cert")
    assert "nu" in rejected_until_pasted("--data", "my data.csv", "--data", "no.csv", "--gamma", "0.05")
    assert "for YES" in verified("--data", "no.csv", "--data", "my data.csv")[1]["reason"]
    assert "for NO" in verified("--data", "my data.csv", "--data", "my data.csv")[1]["reason"]
    assert "twice" in verified("--data", "my data.csv")[1]["reason"]


@pytest.mark.parametrize("authors", [["--gamma", "1/8"], ["--delta", "1/7"], ["--q", "1/9999"]])
@pytest.mark.parametrize("command", [["check", NO], ["gap", YES, NO]])
def test_a_case_states_its_parameters(command, authors):
    run("labelcover", *command, *authors, "--certificate", "a.cert")
    asked = [word for case in command[1:] for word in ("--data", case)]
    assert authors[0][2:] in rejected_until_pasted(*asked)
    assert verified(*asked, *authors)[1]["valid"]
    assert "instance differs" in verified(*asked[:-1], YES, *authors)[1]["reason"]


def test_a_bare_instance_has_default_parameters_once_gamma_is_given():
    Path("bare.json").write_text(json.dumps(json.loads(NO.read_text())["label_cover"]))
    run("labelcover", "check", "bare.json", "--gamma", "1/8", "--ell", "2", "--no-search", "--certificate", "a.cert")
    assert verified("--data", "bare.json")[1]["not_compared"] == ["gamma", "delta", "ell", "q"]
    for data in ([], ["--data", "bare.json"]):
        assert "ell is 2, not 1" in rejected_until_pasted(*data, "--gamma", "1/8")
        assert verified(*data, "--gamma", "1/8", "--ell", "2")[1]["valid"]
        assert verified(*data, "--gamma", "9", "--ell", "2")[0] == 1


def test_checks_that_were_not_shown_are_named_and_can_be_required():
    run("labelcover", "check", NO, "--certificate", "a.cert")
    assert "soundness" in run("verify", "a.cert").out.partition("Not applicable, so not shown:")[2]
    assert verified()[1]["not_shown"]["soundness"] == "not_applicable"
    assert [verified("--require", name)[0] for name in ("sign_symmetry", "soundness", "unknown")] == [0, 1, 1]


@pytest.mark.parametrize(
    "term", [["--route", "ternary"], ["--coins", "01"], ["--assignment", "++++"], ["--predicate", "SAT_3"]]
)
def test_the_choices_of_a_reduction_are_terms(term):
    authors = ["--route", "halfspace", "--coins", "11", "--assignment", "-+++"]
    run("csp", "reduce", "i.csp", *authors, "--certificate", "a.cert")
    assert term[0][2:] in rejected_until_pasted("--data", "i.csp", *term)


def test_chosen_coins_do_not_pass_for_those_of_a_seed():
    run("csp", "reduce", "i.csp", "--route", "halfspace", "--seed", "5", "--certificate", "a.cert")
    assert "seed is 5, not 0" in rejected_until_pasted("--seed", "0")
    assert verified("--seed", "5", "--coins", verified()[1]["claim"]["coins"])[0] == 0
    run("csp", "reduce", "i.csp", "--route", "halfspace", "--coins", "11", "--certificate", "a.cert")
    assert "has no seed" in rejected_until_pasted("--seed", "0")


def test_the_constants_and_predicates_have_terms():
    assert "c is" in rejected_until_pasted("--c", "1/1000", certificate=STORED / "labelcover-constants.cert")
    assert "SAT_7" in rejected_until_pasted("--predicate", "SAT_7", certificate=STORED / "csp-predicate-table.cert")


def test_a_plain_verify_imports_no_data_reader():
    program = "import sys, certcheck; [certcheck.verify(path) for path in sys.argv[1:]]; print(*sys.modules)"
    paths = [STORED / f"{name}.cert" for name in ("certify-pass", "labelcover-reduction", "csp-refute")]
    done = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, text=True, check=True)
    readers = {f"certcheck.readers.{name}" for name in ("data", "model", "content", "dimacs", "labelcover")}
    assert not readers & set(done.stdout.split())


def test_the_referees_files_are_read_before_the_proof_is_checked(monkeypatch):
    run("opt", "my data.csv", "--gamma", "0.1", "--certificate", "a.cert")
    monkeypatch.delattr(sys.modules["certcheck.checker.bounds"], "check_opt")
    for options, word in ((["--data", "typo.csv"], "typo.csv"), (["--data", "my data.csv", "--drop", "z"], "'z'")):
        status, _, message = run("verify", "a.cert", *options)
        assert status == 2 and word in message


@pytest.mark.parametrize("command", ["attack", "curve"])
def test_a_count_of_errors_does_not_pass_for_a_verdict(command):
    terms = [*MODEL, "--gamma", "0.1"]
    run(command, "my data.csv", *terms, "--certificate", "a.cert")
    assert "is no PASS or FAIL" in run("verify", "a.cert", *terms).out
    for demand in (["--kind", "certify"], ["--delta", "0"], ["--epsilon", "0"], ["--nu", "0"], ["--as-given"]):
        assert verified(*terms, *demand)[0] == 1


def test_a_report_compares_a_users_gadget_and_names_it():
    from certcheck.labelcover import check, figure_1

    check(YES, gadget=figure_1).certificate.save("a.cert")
    assert run("report", "a.cert", "--data", YES, "--output", "a.html").status == 0
    assert "--construction own" in Path("a.html").read_text(encoding="utf-8")
    assert run("report", "a.cert", "--data", NO, "--output", "b.html").status == 1


def test_other_bounds_are_shown_as_they_are_typed():
    run("opt", "my data.csv", "--gamma", "0.1", "--bounds", "n=0:", "--certificate", "a.cert")
    assert "bounds is (:, :, 0:), not none" in rejected_until_pasted("--gamma", "0.1")
