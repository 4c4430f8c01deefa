import copy
import json
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import certcheck
from certcheck import InputError
from certcheck.checker.holdout import require_holdout
from certcheck.checker.proof import Proof
from tests.cli.running import run
from tests.solve.coverage import simulate

MODEL = certcheck.Halfspace({"a": 1, "b": 0})


def table(seed, rows):
    draw = np.random.default_rng(seed)
    X = pd.DataFrame(draw.integers(-999, 1000, (rows, 2)) / 100, columns=["a", "b"])
    return X, pd.Series(np.where((X["a"] > 0) != (draw.random(rows) < 0.15), "good", "bad"), name="label")


def certified(model=MODEL, **changes):
    terms = {"gamma": "0.1", "delta": 2, "holdout": table(2, 150), "jobs": 1}
    return certcheck.certify(model, *table(1, 60), **terms | changes)


@pytest.fixture(scope="module")
def result():
    return certified()


def test_the_counts_are_those_of_the_holdout(result):
    population, holdout = result.population, table(2, 150)
    attacks = [certcheck.attack(model, *holdout, gamma="0.1") for model in (MODEL, result.witness)]
    counts = population.errors, population.clean_errors, population.witness_errors, population.witness_clean_errors
    assert counts == tuple(count for attack in attacks for count in (attack.error, attack.clean_error))
    assert 0 < population.lower <= certcheck.opt(*holdout, gamma="0.1").upper
    assert population.error_lower < Fraction(population.errors, 150) < population.error_upper


def test_the_certificate_says_the_same_with_its_premise(result, tmp_path):
    result.certificate.save(tmp_path / "p.cert")
    checked = certcheck.verify(tmp_path / "p.cert")
    assert checked.valid and checked.claim["population"]["verdict"] == "pass"
    assert checked.statement == result.describe() and result.premise in checked.statement


@pytest.mark.parametrize(
    ("changes", "verdicts"),
    [
        ({"delta": "0.4"}, ("pass", "undecided")),
        ({"delta": 0, "epsilon": "0.2"}, ("pass", "pass")),
        ({"model": [0, 1], "delta": "0.1"}, ("fail", "fail")),
        ({"model": [9, 0], "delta": 9, "as_given": True}, ("fail", "fail")),
    ],
    ids=str,
)
def test_verdicts(changes, verdicts):
    result = certified(**changes)
    assert (result.verdict, result.population.verdict) == verdicts
    assert bool(result) == (verdicts[0] == "pass")


def test_limits_that_meet_exactly_pass_and_do_not_fail(result):
    def verdict_at(population, epsilon):
        return replace(population, promise=replace(population.promise, delta=Fraction(0), epsilon=epsilon)).verdict

    good, bad = result.population, certified([0, 1], delta="0.1").population
    assert verdict_at(good, good.error_upper - good.opt_lower) == "pass"
    assert verdict_at(bad, bad.error_lower - bad.opt_upper) == "undecided"


def test_the_witness_and_the_budgets_come_from_the_sample_alone():
    X, y = table(2, 150)
    first, second = (certified(budget="range", gamma="0.01", holdout=(rows, y)) for rows in (X, -3 * X))
    assert first.witness == second.witness
    assert first.budget == second.budget == list(second.population.promise.problem.budget)


def test_columns_go_by_name_and_labels_by_value(result):
    X, y = table(2, 150)
    other = certified([1, 0], holdout=certcheck.Sample(X[["b", "a"]], y, positive="bad"))
    assert other.population.holdout.same_values(result.population.holdout)


def test_a_certificate_with_a_population_serves_as_stored_bounds(result):
    assert certified(holdout=None, using=result.certificate, time_limit=0).lower == result.lower


def mixed(copied):
    (X, y), (new_X, new_y) = table(1, 60), table(2, 60 - copied)
    return pd.concat([X[:copied], new_X], ignore_index=True), pd.concat([y[:copied], new_y], ignore_index=True)


REFUSED = {
    "is the sample itself": {"holdout": table(1, 60)},
    "is the sample itself;": {"holdout": tuple(part[::-1] for part in table(1, 60))},
    "30 of the holdout's 60 rows": {"holdout": mixed(30)},
    "12 of the holdout's 12 rows": {"holdout": tuple(part[:12] for part in table(1, 60))},
    "sample has weighted rows": {"sample_weight": [2] + [1] * 59},
    "holdout has weighted rows": {"holdout": certcheck.Sample(*table(2, 30), ["1/2"] * 30)},
    "in the holdout, row .* outside its bounds": {"bounds": "range"},
    "class weights": {"class_weight": {"bad": 5, "good": 1}},
    "no holdout": {"holdout": None, "confidence": 0.9},
    "like 0.95": {"confidence": 95},
    "above 0 and below 1": {"confidence": 1},
    "confidence is 0": {"confidence": 0},
    r"give \(X, y\)": {"holdout": "test.csv"},
    "in the holdout, the labels are": {"holdout": (table(2, 9)[0], [0, 1, 0] * 3)},
    "no names": {"holdout": (table(2, 9)[0].to_numpy(), table(2, 9)[1])},
    "same columns": {"model": [1, 0], "holdout": (table(2, 9)[0].add_prefix("x"), table(2, 9)[1])},
}


@pytest.mark.parametrize("message", REFUSED)
def test_refuses(message):
    with pytest.raises(InputError, match=message):
        certified(**REFUSED[message])


@pytest.mark.parametrize("values", [3, 30, 300, 3000])
def test_rows_that_repeat_by_chance_are_no_overlap(values):
    draw = np.random.default_rng(values)
    for sizes in [(200, 200), (1000, 30), (30, 1000)] * 10:
        holdout, sample = (certcheck.Sample(draw.integers(0, values, (n, 1)), draw.choice([-1, 1], n)) for n in sizes)
        require_holdout(holdout, sample)


STEP = Fraction(1, 10**6)
FORGED = {
    "error_lower": STEP,
    "error_upper": -STEP,
    "opt_lower": STEP,
    "opt_upper": -STEP,
    "confidence": Fraction(1, 100),
    "errors": -1,
    "clean_errors": -1,
    "witness_errors": -1,
    "witness_clean_errors": -1,
    "lower": 1,
}


def with_population(certificate, **changes):
    claim = copy.deepcopy(certificate.claim)
    claim["population"] |= changes
    return replace(certificate, claim=claim)


@pytest.mark.parametrize("name", FORGED)
def test_rejects_a_number_that_is_one_step_too_good(result, name):
    forged = str(getattr(result.population, name) + FORGED[name])
    assert not certcheck.verify(with_population(result.certificate, **{name: forged})).valid


def test_rejects_other_forgeries(result):
    honest = result.certificate
    (sample, holdout), (proof, _) = honest.samples, honest.proofs
    doubled = holdout.changed(weight_numerators=2 * holdout.weight_numerators)
    forgeries = {
        "evidence gives": with_population(honest, verdict="fail"),
        "evidence gives ": with_population(honest, rows=1500),
        "below 1": with_population(honest, confidence="1"),
        "does not support": with_population(honest, opt_lower="-1"),
        "sample itself": replace(honest, samples=[sample, sample], proofs=[proof, proof]),
        "weighted": replace(honest, samples=[sample, doubled]),
        "not the sample's": replace(honest, samples=[sample, holdout.changed(classes=sample.classes[::-1])]),
        "the proof shows": replace(honest, proofs=[proof, Proof()]),
        "two of each": replace(honest, samples=[sample], proofs=[proof]),
        "one sample": replace(honest, claim=honest.claim | {"population": None}),
    }
    for reason, forgery in forgeries.items():
        assert reason in certcheck.verify(forgery).reason


def test_the_limits_hold_as_often_as_promised():
    tally = simulate(60, 0, "0.5")
    assert 30 <= tally["held"] < 60 and tally["pass"] > 0
    assert tally["wrong verdict"] <= 60 - tally["held"]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, seed, rows in (("seen", 1, 60), ("held", 2, 150), ("other", 3, 150)):
        X, y = table(seed, rows)
        pd.concat([y.rename("outcome"), X.assign(note=1)], axis=1).to_csv(f"{name}.csv", index=False)
    MODEL.save("m.json")
    return ["--label", "outcome", "--drop", "note", "--model", "m.json", "--gamma", "0.1", "--delta", "2"]


def test_the_command_reads_the_holdout_like_the_sample(files, result):
    status, out, _ = run("certify", "seen.csv", "--holdout", "held.csv", *files, "--json")
    assert (status, json.loads(out)["population"]["errors"]) == (0, str(result.population.errors))
    assert json.loads(out)["premise"] == result.premise


def test_verify_compares_the_holdout_and_the_confidence(files):
    run("certify", "seen.csv", "--holdout", "held.csv", *files, "--confidence", "0.9", "--certificate", "p.cert")
    verify = ["verify", "p.cert", "--data", "seen.csv", *files]
    assert run(*verify, "--holdout", "held.csv", "--confidence", "9/10").status == 0
    status, out, _ = run(*verify, "--confidence", "0.9")
    assert status == 1 and "give their file to --holdout" in out
    assert "Not compared: data, holdout." in run("verify", "p.cert", *files[4:], "--confidence", "0.9").out
    status, out, _ = run(*verify, "--holdout", "held.csv")
    assert status == 1 and "confidence is 9/10, not 19/20" in out and "--holdout held.csv" in out
    status, out, _ = run(*verify, "--holdout", "other.csv", "--confidence", "0.9")
    assert status == 1 and "for the holdout, in row 1" in out
    run("certify", "seen.csv", *files, "--certificate", "p.cert")
    assert "has no holdout" in run(*verify, "--holdout", "held.csv").out


def test_verify_takes_a_holdout_as_certify_does(result):
    assert certcheck.verify(result.certificate, holdout=table(2, 150)).valid
    assert not certcheck.verify(result.certificate, holdout=table(2, 149)).valid


@pytest.mark.parametrize(
    ("seen", "held", "is_refused"),
    [("clerk cook", "cook pilot", True), ("cat dog", "hen owl", True), ("clerk cook", "cook clerk", False),
     ("no yes", "yes yes", False)],
)  # fmt: skip
def test_two_words_must_stand_for_the_same_numbers_in_both_files(saved, seen, held, is_refused):
    sample, holdout = (
        certcheck.read(saved("job,a,label\n{},{at},1\n{},-{at},0\n".format(*words.split(), at=at)))
        for at, words in enumerate((seen, held), 1)
    )
    with pytest.raises(InputError, match="give it to --categorical") if is_refused else nullcontext():
        assert certcheck.certify([0, 1], sample, holdout=holdout, gamma=0).population.errors == 0


def test_gaps_must_be_filled_alike_in_both_tables():
    sample, holdout = (certcheck.Sample([[at], [None]], [1, -1], impute={"x1": -at}) for at in (1, 2))
    with pytest.raises(InputError, match="filled with -2, but in the sample with -1"):
        certcheck.certify([1], sample, holdout=holdout, gamma=0)


def raw_table(seed, rows, kinds):
    X, y = table(seed, rows)
    return X.assign(b=X["b"].where(X["b"] > -8), kind=np.random.default_rng(seed).choice(kinds, rows)), y


def test_a_pipeline_takes_a_holdout_with_gaps_and_other_categories(tmp_path, monkeypatch):
    pytest.importorskip("sklearn")
    from sklearn import compose, impute, linear_model, pipeline, preprocessing

    (X, y), (new_X, new_y) = raw_table(1, 60, ["p", "r"]), raw_table(2, 90, ["q", "r"])
    encoder = preprocessing.OneHotEncoder(handle_unknown="ignore")
    columns = compose.make_column_transformer(
        (encoder, ["kind"]), (impute.SimpleImputer(strategy="median"), ["a", "b"])
    )
    model = pipeline.make_pipeline(columns, linear_model.LogisticRegression()).fit(X, y)
    terms = {"gamma": "0.01", "budget": "range", "bounds": "a=-10:10", "intercept": True, "delta": 1}
    result = certcheck.certify(model, X, y, holdout=(new_X[["kind", "b", "a"]], new_y), jobs=1, **terms)
    assert result.population.clean_errors == (model.predict(new_X) != new_y).sum()
    assert dict(zip(result.witness.features, result.witness.weights, strict=True))["kind=q"] == 0
    assert certcheck.verify(result.certificate, model=model, holdout=(new_X, new_y), **terms).valid

    monkeypatch.chdir(tmp_path)
    X.assign(label=y).to_csv("seen.csv", index=False)
    new_X.assign(label=new_y).to_csv("held.csv", index=False)
    reading = {"categorical": "kind", "impute": result.problem.sample.source["impute"]}
    checked = certcheck.verify(result.certificate, data="seen.csv", holdout="held.csv", model=model, **reading, **terms)
    assert checked.valid, checked.reason
    seen, held = (certcheck.read(name, **reading) for name in ("seen.csv", "held.csv"))
    from_files = certcheck.certify(certcheck.as_halfspace(model), seen, holdout=held, jobs=1, **terms)
    assert from_files.population.errors == result.population.errors and certcheck.verify(from_files.certificate).valid
