import certcheck
from certcheck.results import Result


class Example(Result):
    def describe(self):
        return "<script>"

    def to_json(self):
        return {"kind": "opt", "lower": "1/2", "<b>": "&", "witness": {"weights": []}}


def test_a_result_shows_its_plain_values_as_text():
    html = Example()._repr_html_()
    assert "&lt;script&gt;</p>" in html
    assert "<table><tr><th>lower</th><th>&lt;b&gt;</th></tr><tr><td>1/2</td><td>&amp;</td></tr></table>" in html


def test_a_result_warns_of_floats_that_look_like_rounded_fractions():
    result = certcheck.opt([[1 / 6], [-1]], [1, -1], gamma="1/6")
    assert "Fraction" in repr(result) and "Fraction" in result._repr_html_()
    assert "Read" not in repr(certcheck.opt(certcheck.read("cases/iris.csv"), gamma=0, time_limit=0))
