import json
from dataclasses import replace
from fractions import Fraction

import pytest

import certcheck
from certcheck.checker.proof import Proof
from certcheck.problem.margin import MarginProblem
from certcheck.readers.margins import as_margins
from certcheck.solve import curve as curves
from certcheck.solve.margins import default_margins
from tests.cli.running import run
from tests.degenerate import degenerate_case
from tests.oracle import oracle_opt

# At margin 1/2 the inner points tie, and only the positive one may.
X, Y = [[-3], [-1], [0], [2]], [-1, -1, 1, 1]


def values(result):
    return [(point.lower, point.upper) for point in result.points]


@pytest.mark.parametrize("seed", range(12))
def test_every_value_is_the_oracles(seed):
    case = degenerate_case(seed, ("inf", "1")[seed % 2])
    margins = sorted({Fraction(0), *(Fraction(case["gamma"]) * factor for factor in (Fraction(1, 2), 1, 2))})
    result = certcheck.curve(**{**case, "gamma": margins})
    assert values(result) == [(oracle_opt(**{**case, "gamma": margin}),) * 2 for margin in margins]
    assert certcheck.verify(result.certificate)


def test_a_value_that_stays_the_same_is_proved_once():
    result = certcheck.curve(X, Y, gamma="0.25,0.5,0.75,1", intercept=True)
    assert values(result) == [(0, 0), (1, 1), (1, 1), (1, 1)]
    assert [len(proof) for proof in result.certificate.proofs] == [0, 1, 0, 0]


def test_the_models_error_is_that_of_its_classifier():
    result = certcheck.curve(X, Y, gamma=[0, 1, 2, 3], model=[100])
    assert [point.error for point in result.points] == [0, 2, 2, 4]
    assert certcheck.verify(result.certificate, model=[100])
    with pytest.raises(certcheck.InputError, match="--intercept"):
        certcheck.curve(X, Y, model=certcheck.Halfspace([1], 1))


def test_with_no_time_the_bounds_still_hold_and_use_the_model():
    result = certcheck.curve(X, Y, gamma=[0, 1], model=[100], time_limit=0)
    assert values(result) == [(0, 0), (0, 2)]
    assert not result
    assert certcheck.verify(result.certificate).outcome == 3


def test_ctrl_c_keeps_what_was_proved(monkeypatch):
    prove_bounds = curves.prove_bounds

    def interrupted_at_2(problem, effort, **options):
        if problem.gamma == 2:
            raise KeyboardInterrupt
        return prove_bounds(problem, effort, **options)

    monkeypatch.setattr(curves, "prove_bounds", interrupted_at_2)
    result = certcheck.curve(X, Y, gamma=[1, 2, 3], intercept=True)
    assert result.interrupted
    assert [point.lower for point in result.points] == [1, 1, 1]
    assert certcheck.verify(result.certificate).valid


def forged(certificate, at, **changes):
    points = [point | changes if index == at else point for index, point in enumerate(certificate.claim["points"])]
    return replace(certificate, claim=certificate.claim | {"points": points})


def test_the_checker_rejects_forgeries():
    honest = certcheck.curve(X, Y, gamma="0.25,0.5,1,2", model=[1], intercept=True).certificate
    first, second, *rest = honest.claim["points"]
    falling = replace(
        honest,
        claim=honest.claim | {"points": [second, first | {"lower": "1"}, *rest]},
        proofs=[honest.proofs[1], Proof(), *honest.proofs[2:]],
    )
    reasons = {
        "must rise": falling,
        "claimed lower bound is 1": replace(honest, proofs=[Proof(), Proof(), *honest.proofs[2:]]),
        "claimed lower bound is 2": forged(honest, 2, lower="2"),
        "claimed lower bound is -1": forged(honest, 2, lower="-1"),
        "claimed upper bound is 0": forged(honest, 2, upper="0"),
        "'points'": forged(honest, 3, error="0"),
        "one proof": replace(honest, proofs=honest.proofs[:-1]),
        "at least one margin": replace(honest, claim=honest.claim | {"points": []}, proofs=[]),
    }
    for reason, certificate in reasons.items():
        assert reason in certcheck.verify(certificate).reason


@pytest.mark.parametrize("scale", [Fraction(1, 10**350), 1, 10**350], ids=["tiny", "plain", "huge"])
def test_the_default_margins_follow_the_datas_scale(scale):
    problem = MarginProblem.of(certcheck.Sample([[x * scale] for (x,) in X], Y), 0, intercept=True)
    assert [margin / scale for margin in default_margins(problem)] == [Fraction(step, 5) for step in range(9)]


@pytest.mark.parametrize(
    "case",
    [
        {"X": [[0, 0], [1, 1], [0, 1], [1, 0]], "y": [1, 1, -1, -1]},
        {"X": [[0], [0]], "y": [1, -1]},
        {"X": X, "y": [1] * 4},
        {"X": X, "y": Y, "budget": [0]},
        {"X": X, "y": Y, "sample_weight": [0] * 4},
    ],
)
def test_degenerate_samples_get_default_margins(case):
    result = certcheck.curve(**case, intercept=True)
    assert result
    assert 6 <= len(result.points) <= 13


def test_margins_are_read_exactly():
    assert as_margins("0.3, 0:0.25:0.1,1/8") == [Fraction(n, 40) for n in (0, 4, 5, 8, 12)]
    assert as_margins(0.1) == [Fraction(1, 10)]


@pytest.mark.parametrize("given", ["", "0:1", "1:0:1", "0:1:0", "-1", "0:1:1e-300", [], "0,,1", range(10**9)])
def test_bad_margins_are_refused(given):
    with pytest.raises(certcheck.InputError, match=r"gamma|range"):
        as_margins(given)


def test_a_notebook_shows_a_table():
    html = certcheck.curve(X, Y, gamma=[1], model=[1])._repr_html_()
    assert "<tr><td>1</td><td>2</td><td>2</td></tr>" in html


def test_command_line(tmp_path):
    stored, picture = tmp_path / "curve.cert", tmp_path / "curve.png"
    options = ("--intercept", "--gamma", "0.03", "--gamma", "0.1", "--certificate", stored, "--plot", picture)
    status, out, _ = run("curve", "cases/iris.csv", *options, "--json")
    assert status == 0
    assert json.loads(out)["points"][0]["lower"] == "4"
    assert picture.read_bytes().startswith(b"\x89PNG")
    status, out, _ = run("verify", stored, "--data", "cases/iris.csv")
    assert status == 0
    assert "0.03    4" in out
    assert run("curve", "cases/iris.csv", "--time-limit", "0").status == 3
    assert run("curve", "cases/iris.csv", "--plot", tmp_path / "curve.gif").status == 2


def test_several_models_are_counted_and_compared_by_name():
    models = {"plain": [1], "shifted": certcheck.Halfspace([2], 1)}
    result = certcheck.curve(X, Y, gamma=[0, "1/4", 3], model=models, intercept=True)
    assert result.errors_by_model == {"plain": [0, 1, 4], "shifted": [0, 0, 4]}
    assert [point.errors for point in result.points] == [(0, 0), (1, 0), (4, 4)]
    assert "'plain'  'shifted'" in result.describe() and "constant classifier has error 2" in result.describe()
    certificate, plain, shifted = result.certificate, certcheck.Halfspace([1]), models["shifted"]
    assert certcheck.verify(certificate).not_compared.count("model") == 1
    assert certcheck.verify(certificate, model={"shifted": shifted, "plain": plain}, data=certcheck.Sample(X, Y))
    assert certcheck.verify(certificate, model=[plain, shifted])
    assert "for 'plain'" in certcheck.verify(certificate, model={"shifted": plain, "plain": shifted}).reason
    assert "2 models, not 1" in certcheck.verify(certificate, model=plain).reason


def test_models_that_disagree_on_the_positive_class_are_each_read_in_their_own_way():
    labels, opposed = ["a", "a", "b", "b"], certcheck.Halfspace([-1], classes=["b", "a"], ties=-1)
    result = certcheck.curve(X, labels, gamma=[0], model=[opposed, certcheck.Halfspace([1])])
    assert result.errors_by_model == {"model 1": [0], "model 2": [0]}


def test_doubtful_lists_of_models_are_refused():
    with pytest.raises(certcheck.InputError, match="several models or one"):
        certcheck.curve(X, Y, model=[[1], [2]])
    with pytest.raises(certcheck.InputError, match="for the model 'wide'"):
        certcheck.curve(X, Y, model={"narrow": [1], "wide": [1, 2]})


def test_the_checker_rejects_forged_lists_of_models():
    honest = certcheck.curve(X, Y, gamma=[1], model={"a": [1], "b": [-1]}).certificate
    first, second = honest.claim["models"]
    for changes in (
        {"models": [second, first]},
        {"models": [first]},
        {"models": [first, second | {"name": "a"}]},
        {"models": [first, second | {"name": 2}]},
        {"models": []},
        {"model": first["model"]},
    ):
        assert not certcheck.verify(replace(honest, claim=honest.claim | changes)).valid
    assert not certcheck.verify(forged(honest, 0, errors=["2", "0"])).valid


def test_the_command_line_takes_several_models(tmp_path):
    other, stored = tmp_path / "other.json", tmp_path / "curve.cert"
    certcheck.Halfspace([0, 0, 0, 0], 1).save(other)
    models = ("--model", "cases/iris-model.json", "--model", other)
    _, out, _ = run(
        "curve", "cases/iris.csv", "--intercept", "--gamma", "0", *models, "--certificate", stored, "--json"
    )
    assert [entry["name"] for entry in json.loads(out)["models"]] == ["iris-model", "other"]
    assert run("verify", stored, "--data", "cases/iris.csv", *models).status == 0
    assert run("verify", stored, "--data", "cases/iris.csv", *models[:2]).status == 1
