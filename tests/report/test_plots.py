from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.collections import PolyCollection

import certcheck
from certcheck.report.plots import plot, require_plot, save_plot

X, Y = [[0, 0], [1, 0], [3, 3], [4, 2], [0, 1]], [-1, -1, 1, 1, 1]


def lines(figure):
    return {line.get_label(): line.get_xydata() for line in figure.axes[0].lines}


def test_a_curve_draws_its_proved_values_and_the_models():
    result = certcheck.curve([[-3], [-1], [0], [2]], [-1, -1, 1, 1], gamma=[0, 1], model=[1], intercept=True)
    drawn = lines(plot(result))
    assert drawn["OPT, proved"].tolist() == [[0, 0], [1, 1]]
    assert drawn["the model"].tolist() == [[0, 0], [1, 2]]


def test_open_bounds_are_not_drawn_as_proved():
    assert "OPT, proved" not in lines(plot(certcheck.curve(X, Y, gamma=[0, 1], intercept=True, time_limit=0)))
    assert "best found (constant): error 2" in lines(plot(certcheck.opt(X, Y, gamma=1, intercept=True, time_limit=0)))


@pytest.mark.parametrize("norm", [1, 2, 3, np.inf])
def test_balls_have_the_norms_shape_and_the_budgets(norm):
    figure = plot(certcheck.opt(X, Y, gamma=0.25, norm=norm, budget=[2, 1], intercept=True))
    first_positive = next(each for each in figure.axes[0].collections if isinstance(each, PolyCollection))
    outline = first_positive.get_paths()[0].vertices - X[2]
    assert np.linalg.norm(outline / [2, 1], norm, axis=1) == pytest.approx(0.25)


def test_a_model_of_any_scale_is_drawn_where_its_score_is_zero():
    model = certcheck.Halfspace([10**390, 2 * 10**390], -3 * 10**390)
    ends = lines(plot(certcheck.certify(model, X, Y, gamma=0.1, intercept=True)))["model: error 1"]
    assert ends @ [1, 2] == pytest.approx([3, 3])


def test_names_stay_text(tmp_path):
    sample = certcheck.Sample(X, ["$a$", "$a$", "_b", "_b", "_b"], features=[r"$\nosuch{$", "<b>&\x01"])
    save_plot(certcheck.opt(sample, gamma=0.1, intercept=True), tmp_path / "plane.svg")
    texts = {node.text for node in ElementTree.parse(tmp_path / "plane.svg").iter()}
    assert {r"$\nosuch{$", r"<b>&\x01", "class −1: $a$", "class +1: _b"} <= texts


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")])
def test_each_format_is_written_the_same_every_time(tmp_path, name, start):
    result, written = certcheck.opt([[1, 1]], [1], gamma=0), []
    for _ in range(2):
        save_plot(result, tmp_path / name)
        written.append((tmp_path / name).read_bytes())
    assert written[0].startswith(start)
    assert written[0] == written[1]


def test_a_notebook_gets_a_picture():
    assert plot(certcheck.opt(X, Y, gamma=0.1))._repr_png_().startswith(b"\x89PNG")


def test_refusals_leave_the_old_file(tmp_path):
    (path := tmp_path / "old.png").write_text("old")
    with pytest.raises(certcheck.InputError, match="needs 2 features, and the sample has 1"):
        save_plot(certcheck.opt([[1]], [1], gamma=0), path)
    with pytest.raises(certcheck.InputError, match="too large to draw"):
        require_plot(path, certcheck.Sample([[10**200, 1]], [1]))
    with pytest.raises(certcheck.InputError, match="has no picture"):
        save_plot(3, path)
    with pytest.raises(certcheck.InputError, match=r"\.png, \.svg or \.pdf"):
        require_plot("picture.jpg")
    assert path.read_text() == "old"


def test_a_gap_draws_both_samples_across_the_margins():
    yes, no = certcheck.Sample([[1], [8]], [1, 1]), certcheck.Sample([[1], [-1], [8], [8]], [1] * 4)
    drawn = lines(plot(certcheck.gap(yes, no, gamma=8, nu=0.5)))
    assert drawn["YES, proved"].tolist() == [[margin, 0.5 * (margin > 1)] for margin in range(1, 9)]
    assert drawn["NO, proved"][:2].tolist() == [[1, 0.25], [2, 0.5]]
    assert drawn["compared: YES at γ, NO at (1 − ν)γ"].tolist() == [[8, 0.5], [4, 0.5]]


def test_a_curve_draws_each_model_and_the_constant():
    models = {"_a": [1], "b": [-1]}
    figure = plot(certcheck.curve([[-3], [0], [2]], [-1, 1, 1], gamma=[0, 1], model=models, intercept=True))
    drawn = lines(figure)
    assert (drawn["“_a”"][:, 1].tolist(), drawn["“b”"][:, 1].tolist()) == ([0, 1], [2, 3])
    assert drawn["best constant"][:, 1].tolist() == [1, 1]
    assert "“_a”" in [text.get_text() for text in figure.axes[0].get_legend().texts]


def test_an_attack_draws_the_error_at_every_size():
    drawn = lines(plot(certcheck.attack([1], [[-1], [1], [2]], [1, 1, 1], gamma=1.5, sample_weight=[1, 2, 4])))
    assert drawn["the model"][:3].tolist() == [[0, 1], [1, 3], [2, 7]]
    assert drawn["checked at γ = 1.5: 3"].tolist() == [[1.5, 3]]
    assert lines(plot(certcheck.attack([1], [[1]], [1], gamma=0, bounds=(0, 1))))["the model"][:, 1].tolist() == [0, 0]


def test_boxes_are_cut_to_the_bounds():
    figure = plot(certcheck.opt(X, Y, gamma=0.25, bounds=(0, 4), intercept=True))
    boxes = [each for each in figure.axes[0].collections if isinstance(each, PolyCollection)]
    corners = np.vstack([path.vertices for each in boxes for path in each.get_paths()])
    assert (corners.min(), corners.max()) == (0, 4)
