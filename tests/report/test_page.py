import shlex
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

import certcheck
from tests.cli.running import run
from tests.trust.honest import STORED, fresh

CASES = Path(__file__).parents[2] / "cases"
IRIS, MODEL = CASES / "iris.csv", CASES / "iris-model.json"
PROBLEM = ["--gamma", "0.03", "--intercept"]


class Page(HTMLParser):
    def __init__(self, path="page.html"):
        super().__init__()
        self.tags, self.attributes, self.commands, self._text, self._in_command = [], set(), [], [], False
        self.feed(Path(path).read_text(encoding="utf-8"))
        self.text = " ".join("".join(self._text).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= {name for name, value in attrs if not (name == "href" and value.startswith("#"))}
        self._in_command = ("class", "command") in attrs
        self._text += [" "] * (tag in ("td", "th"))

    def handle_data(self, data):
        self._text.append(data)
        self.commands += [data] * self._in_command
        self._in_command = False

    def require_passing_commands(self):
        assert self.commands
        for command in self.commands:
            status, out, err = run(*shlex.split(command)[1:])
            assert out.startswith("Valid certificate"), command + out + err
            assert f"exits with status {status}" in self.text


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def make(name, command, *options, data=IRIS):
    assert run(command, data, *options, "--certificate", name).status in (0, 1, 3)
    return name


def report(*arguments):
    assert run("report", *arguments, "--output", "page.html") == (0, "Report: page.html\n", "")
    return Page()


@pytest.mark.parametrize(
    ("delta", "heading"),
    [
        ("0.5", "PASS On the sample, the model's error is at most 1.5 times"),
        ("0.1", "FAIL On the sample, the model's error is more than 1.1 times"),
    ],
)
def test_the_verdict_is_in_words_and_percentages(delta, heading):
    make("opt.cert", "opt", *PROBLEM)
    page = report(make("a b.cert", "certify", "--model", MODEL, *PROBLEM, "--delta", delta, "--using", "opt.cert"))
    for words in (heading, "model errs on 6 of 100 rows (6%)", "exactly 4 of 100 rows (4%)", "error is 1.5 times the"):
        assert words in page.text
    assert "Under manipulation 6% (6) 4% (4) 50% (50)" in page.text
    assert "your own data or model" in page.text and "Anything about new data" in page.text
    page.require_passing_commands()


def test_an_undecided_verdict_is_called_so():
    page = report(make("u.cert", "certify", "--model", MODEL, *PROBLEM, "--time-limit", "0"))
    assert "UNDECIDED It is not known" in page.text and "PASS" not in page.text


@pytest.mark.parametrize(
    ("terms", "caution"),
    [
        ({"intercept": False}, "only over classifiers without an intercept"),
        ({"nu": "1/4"}, "manipulations of only 75% of the size"),
        ({"epsilon": 1}, "This pass says little"),
        ({"as_given": True}, "FAIL The model's weight vector is longer"),
    ],
    ids=str,
)
def test_a_weak_or_unusual_test_is_pointed_out(terms, caution):
    X, y, problem = [[1], [2], [-1], [-2]], [1, 1, -1, -1], {"gamma": "1/2", "intercept": True}
    certcheck.certify([2], X, y, **problem).certificate.save("plain.cert")
    certcheck.certify([2], X, y, **problem | terms).certificate.save("weak.cert")
    assert caution in report("weak.cert").text and caution not in report("plain.cert").text


def test_the_rows_that_flip_most_easily_come_first_and_budgets_have_names():
    sample = certcheck.Sample([[9, 0], [3, 0], [-1, 0], [-2, 1], [5, 1]], [1, 1, -1, 1, 1], features=["age", "kind"])
    attacked = certcheck.attack([1, 0], sample, gamma=2, budget={"age": 2, "kind": 0}, bounds={"age": (-5, None)})
    attacked.certificate.save("a.cert")
    page = report("a.cert")
    assert "age ±4 -5 to ∞ 2 -2 to 9" in page.text
    assert "Cannot be changed: kind." in page.text
    assert "can flip 2." in page.text and "3 -1 0.5 25% 2 1 1.5 75%" in page.text
    page.require_passing_commands()


@pytest.mark.parametrize("path", sorted(STORED.glob("*/*.cert")), ids=lambda path: path.stem)
def test_every_stored_certificate_has_a_page_whose_command_passes(path):
    report(path).require_passing_commands()


@pytest.mark.parametrize("seed", range(4))
def test_degenerate_samples_have_pages(seed):
    certificates = {f"{number}.cert": certificate for number, certificate in enumerate(fresh(seed))}
    for name, certificate in certificates.items():
        certificate.save(name)
    report(*certificates).require_passing_commands()


def test_the_population_has_its_limits_and_its_premise():
    stored = STORED / "v2/certify-population.cert"
    population, text = certcheck.verify(stored).claim["population"], report(stored).text
    assert f"From {population['rows']} further rows" in text and "90% confidence" in text
    assert "drawn independently" in text and "Held out, without it" in text


@pytest.mark.parametrize("odd", ["", "\n", "\u202e", ",", "'$(x)", "\ud800"], ids=ascii)
def test_names_stay_text(odd):
    names = [f"{name}{odd}." for name in ("<script>a()</script>", '"><img src=x onerror=a()>', "</title></svg>{{7*7}}")]
    X, y = [[1, 2, 0], [2, 1, 1], [-1, 0, 1], [0, 1, 1]], [names[0], names[0], names[1], names[1]]
    sample, problem = certcheck.Sample(X, y, features=names), {"intercept": True, "budget": [2, 0, 1]}
    certcheck.certify([1, 0, 0], sample, gamma=1, **problem).certificate.save("<b>.cert")
    models = {names[2]: [1, 0, 0], names[1]: [0, 1, 0]}
    certcheck.curve(sample, gamma=[0, 1], model=models, **problem).certificate.save("curve.cert")
    certcheck.save_report(["<b>.cert", "curve.cert"], "page.html", title="</title><script>")
    page = Page()
    assert not {"script", "img", "link"} & set(page.tags) and not {"src", "href", "onerror"} & page.attributes
    assert page.tags.count("article") == page.tags.count("svg") == 1
    assert page.text.count("</title></svg>{{7*7}}") >= 5 and "\u202e" not in page.text
    page.require_passing_commands()


OTHERS = {
    "a curve of the model": (["curve", "--model", MODEL, "--gamma", "0,0.06", "--intercept"], 1),
    "the optimum": (["opt", *PROBLEM], 1),
    "an attack": (["attack", "--model", MODEL, *PROBLEM], 1),
    "another margin": (["opt", "--gamma", "0.01", "--intercept"], 2),
    "another class": (["curve", "--gamma", "0,0.03"], 2),
    "another norm": (["curve", *PROBLEM, "--norm", "2"], 2),
    "other budgets": (["curve", *PROBLEM, "--budget", "x1=0"], 2),
    "other bounds": (["curve", *PROBLEM, "--bounds", "0:1"], 2),
    "another model": (["curve", "--model", "other.json", *PROBLEM], 2),
    "other columns": (["curve", *PROBLEM, "--drop", "x1"], 2),
    "another verdict": (["certify", "--model", MODEL, *PROBLEM, "--delta", "2"], 2),
}


@pytest.mark.parametrize("name", OTHERS)
def test_only_certificates_about_the_same_thing_share_a_part(name):
    certcheck.Halfspace([1, 1, 1, 1], -2).save("other.json")
    command, parts = OTHERS[name]
    page = report(make("b.cert", *command), make("a.cert", "certify", "--model", MODEL, *PROBLEM, "--delta", "1"))
    assert page.tags.count("article") == parts and ("separate parts" in page.text) == (parts > 1)
    assert len(page.commands) == 2


def test_the_overview_tells_samples_and_problems_apart():
    sample = certcheck.read(IRIS)
    for name, rows, gamma in (("a", sample, 0), ("b", sample.rows(slice(99)), 0), ("c", sample, 1)):
        certcheck.opt(rows, gamma=gamma, intercept=True).certificate.save(name)
    assert "1. a opt S1 P1 – 2. b opt S2 P1 – 3. c opt S1 P2 –" in report("a", "b", "c").text


def test_given_files_are_compared_and_named():
    certificates = make("a.cert", "certify", "--model", MODEL, *PROBLEM), make("b.cert", "opt", *PROBLEM)
    page = report(*certificates, "--data", IRIS, "--label", "label", "--model", MODEL)
    assert ["--model" in command for command in page.commands] == [True, False]
    assert all(f"--data {shlex.quote(str(IRIS))}" in command for command in page.commands)
    assert "your own" not in page.text
    page.require_passing_commands()


def test_the_command_repeats_lists_of_columns_and_classes_as_they_were_typed():
    Path("t.csv").write_text("x,p,q,label\n1,a,c,no\n2,b,c,yes\n3,a,d,no\n4,b,d,maybe\n")
    reading = ["--categorical", "p,q", "--classes", "no,yes"]
    report(
        make("a.cert", "opt", *PROBLEM, *reading, data="t.csv"), "--data", "t.csv", *reading
    ).require_passing_commands()


def test_nothing_is_written_unless_every_certificate_holds():
    honest = certcheck.Certificate.load(make("a.cert", "opt", *PROBLEM))
    replace(honest, claim=honest.claim | {"lower": "5"}).save("forged.cert")
    Path("cut.cert").write_bytes(Path("a.cert").read_bytes()[:-9])
    for arguments in (["forged.cert"], ["cut.cert"], ["--data", CASES / "haberman100.csv"]):
        status, out, _ = run("report", "a.cert", *arguments, "--output", "page.html")
        assert status == 1 and out.startswith("REJECTED") and not Path("page.html").exists()
    with pytest.raises(certcheck.ProofError, match=r"forged\.cert"):
        certcheck.save_report("forged.cert", "page.html")


@pytest.mark.parametrize(
    ("certificates", "options", "message"),
    [
        ([], {}, "no certificate"),
        ("absent.cert", {}, "not a file"),
        ("a.cert", {"output": "./a.cert"}, "overwrite"),
        ("a.cert", {"model": MODEL}, "leave out --model"),
        ("a.cert", {"label": "x1"}, "no use"),
        (certcheck.Certificate({}), {}, "save it"),
    ],
)
def test_refuses(certificates, options, message):
    make("a.cert", "opt", *PROBLEM)
    with pytest.raises(certcheck.InputError, match=message):
        certcheck.save_report(certificates, **{"output": "page.html"} | options)
