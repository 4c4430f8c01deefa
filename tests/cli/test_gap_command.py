import json

import pytest

from tests.cli.running import run


@pytest.fixture
def files(tmp_path):
    (tmp_path / "yes.csv").write_text("kind,x\nb,1\nb,1\na,1\n")
    (tmp_path / "no.csv").write_text("kind,x\nb,1\nb,1\nb,1\nb,1\na,1\na,1\na,1\n")
    return tmp_path / "yes.csv", tmp_path / "no.csv"


def test_both_files_are_read_alike_and_the_certificate_matches_them(files, tmp_path):
    terms = ["--label", "kind", "--gamma", "0.5"]
    status, out, _ = run("gap", *files, *terms, "--certificate", tmp_path / "gap.cert")
    assert status == 0 and "The gap NO/YES is 9/7 ≈ 1.28571." in out and "NO: Labels: 'b' is +1 (4 rows)" in out
    assert run("verify", tmp_path / "gap.cert", "--data", files[0], "--data", files[1], *terms).status == 0
    document = json.loads(run("gap", *files, *terms, "--json").out)
    assert (document["ratio"], document["data"]["no"]["rows"]) == ("9/7", 7)


def test_a_constant_column_is_never_perturbed_on_one_side(files):
    files[1].write_text("kind,const,x\nb,1,1\na,1,2\n")
    status, _, err = run("gap", *files, "--label", "kind", "--gamma", "0.5")
    assert status == 2 and "--intercept" in err
