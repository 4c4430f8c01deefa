import json

import pytest

from tests.cli.running import run

IRIS = ("cases/iris.csv", "--intercept")


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("opt", *IRIS, "--gamma", "0.1", "--gamma=5"), "--gamma"),
        (("opt", *IRIS, "--gamma", "0.1", "--intercept"), "--intercept"),
        (("opt", *IRIS, "--gamma", "0.1", "--header", "--no-header"), "--header/--no-header"),
        (("verify", "absent.cert", "--delta", "1", "--delta", "1"), "--delta"),
        (("csp", "generate", "MAJ_3", "--seed", "1", "--seed", "2"), "--seed"),
    ],
)
def test_an_option_given_twice_is_refused(arguments, name):
    ran = run(*arguments)
    assert (ran.status, ran.out) == (2, "")
    assert f"{name} is given 2 times" in ran.err


@pytest.mark.parametrize(
    ("budgets", "expected"), [(("a=0", "b=2"), ["0", "2"]), (("b=0", "range"), ["3", "0"])], ids=str
)
def test_budgets_add_up(budgets, expected, tmp_path):
    (tmp_path / "data.csv").write_text("a,b,label\n1,1,0\n4,6,1\n")
    (tmp_path / "model.json").write_text("[1, 1]")
    options = [part for budget in budgets for part in ("--budget", budget)]
    ran = run("attack", tmp_path / "data.csv", "--model", tmp_path / "model.json", "--gamma", 1, *options, "--json")
    assert json.loads(ran.out)["budget"] == expected


def test_keep_adds_up(tmp_path):
    (tmp_path / "data.csv").write_text("id,index,a,label\n1,1,1,0\n2,2,6,1\n")
    ran = run("opt", tmp_path / "data.csv", "--gamma", 0, "--keep", "id", "--keep", "index", "--json")
    assert json.loads(ran.out)["data"]["features"] == ["id", "index", "a"]
