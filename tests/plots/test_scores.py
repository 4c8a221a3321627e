import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import average_precision_score, roc_auc_score

import emp_core as emp
from emp_core.learn.explanation import explain
from emp_core.plots import explanations, figure_table, pairs, scores
from tests.learn.collections import planted, relabeled, rings, with_table

FEATURES = emp.EMP(("degree", "jaccard"), resolution=4)


@pytest.fixture(scope="module")
def data():
    """`cycles` is a number that H1 counts, with a gap. `rare` is a class of a fifth of the graphs."""
    data = rings()
    cycles = (data.sizes[:, 1] - data.sizes[:, 0] + 1.5).astype(float)
    cycles[0] = np.nan
    return with_table(data, cycles=cycles, rare=(np.arange(len(data)) >= 29).astype(int))


def evaluated(data, target, **settings):
    return emp.evaluate(data, FEATURES, target, folds=3, trees=5, **settings)


def test_a_bar_misses_the_line_just_where_the_difference_is_clear(data):
    result = evaluated(data, "cycles")
    figure = scores.comparison(result)
    assert figure.layout.shapes[0].x0 == result.score
    clear = {}
    for name, dot in zip(result.comparison["predictor"], figure.data, strict=False):
        lead, error = result.gain_over(name)
        clear[name] = abs(dot.x[0] - result.score) > dot.error_x.array[0]
        assert clear[name] == (abs(lead) > 2 * error)
    assert clear["mean"]
    assert not clear["model"]
    assert figure_table(figure)["rmse"].tolist() == result.comparison["score"].tolist()


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision"])
def test_the_area_under_a_curve_is_that_of_scikit_learn(data, metric):
    result = evaluated(data, "rare", metric=metric, baselines=False)
    curve, probabilities = scores.ranking_curve(result).data[1], result.mean_outputs[:, 1]
    if metric == "roc_auc":
        area, expected = np.trapezoid(curve.y, curve.x), roc_auc_score(result.truth, probabilities)
    else:
        area = np.diff(curve.x, prepend=0) @ curve.y
        expected = average_precision_score(result.truth, probabilities)
    assert area == pytest.approx(expected)


def test_the_figures_of_a_number_leave_out_its_gaps_and_name_their_columns(data):
    result = evaluated(data, "cycles", baselines=False)
    table = figure_table(scores.predicted_against_true(result)).sort_values("graph")
    np.testing.assert_array_equal(table["true cycles"], data.columns["cycles"][1:])
    np.testing.assert_array_equal(table["predicted cycles"], result.predictions[1:])

    why = explain(data, FEATURES, target="cycles")
    assert figure_table(explanations.graph_map(why))["graph"].tolist() == list(range(1, len(data)))
    last_cell = figure_table(explanations.correlation(why, 1))["H1 correlation with cycles"].iloc[-1]
    expected = spearmanr(FEATURES.fit_transform(data)[1:, -1], data.columns["cycles"][1:]).statistic
    assert last_cell == pytest.approx(expected)


def test_figures_are_valid_and_keep_names_as_text():
    data = planted(12)
    names = np.where(data.labels == "along", "<b>x</b>", "%{y}z")
    data = with_table(relabeled(data, names), **{"<b>x": np.arange(12) / 7, "%{y}z": np.arange(12) / 9})
    classes, numbers = emp.classify(data, FEATURES, 2, trees=3), evaluated(data, ["<b>x", "%{y}z"])
    unlabeled = emp.rank_pairs(relabeled(data, None), functions=["degree", "katz", "jaccard"])
    for figure in (
        scores.comparison(numbers),
        scores.target_scores(numbers),
        scores.predicted_against_true(numbers.of_target("<b>x")),
        scores.fold_scores(classes),
        scores.confusion(classes),
        pairs.pair_scores(unlabeled, frozenset({"degree", "katz"})),
        pairs.correlations(unlabeled),
        explanations.graph_map(explain(data, FEATURES), classes.misclassified),
        explanations.graph_map(explain(data, FEATURES, target="%{y}z")),
    ):
        shown = str(go.Figure(figure.to_dict()).to_dict())
        assert "<b>x" not in shown
        assert "%{y}z" not in shown
        assert len(figure_table(figure)) > 0
