import numpy as np
import pytest
from sklearn import metrics as reference

import emp_core as emp
from emp_core.learn.defaults import METRIC_NAMES
from emp_core.learn.metrics import METRICS, standard_error
from emp_core.learn.task import make_task
from tests.learn.collections import table


def noisy(task, rng):
    """Predictions that know something, with many ties."""
    return (task.outputs + rng.normal(0, 0.8, task.outputs.shape)).round(1)


@pytest.mark.parametrize("classes", [2, 3])
def test_metrics_of_classes_equal_scikit_learns(classes):
    rng, rows = np.random.default_rng(classes), np.arange(80)
    truth = np.minimum(rng.integers(5, size=80), classes - 1)
    task = make_task(table(y=truth), "y")
    scores = noisy(task, rng)
    members = truth == 1 if classes == 2 else task.outputs
    ranked = scores[:, 1] if classes == 2 else scores
    expected = {
        "accuracy": reference.accuracy_score(truth, scores.argmax(axis=1)),
        "balanced_accuracy": reference.balanced_accuracy_score(truth, scores.argmax(axis=1)),
        "roc_auc": reference.roc_auc_score(members, ranked),
        "average_precision": reference.average_precision_score(members, ranked),
    }
    assert {each.name: task.score(rows, scores, each) for each in task.metrics} == pytest.approx(expected)


def test_metrics_of_numbers_equal_scikit_learns():
    rng, rows = np.random.default_rng(0), np.arange(50)
    truth = rng.normal(3, 2, 50)
    task = make_task(table(y=truth), "y")
    guesses = noisy(task, rng)
    expected = {
        "rmse": reference.root_mean_squared_error(truth, guesses),
        "mae": reference.mean_absolute_error(truth, guesses),
        "r2": reference.r2_score(truth, guesses),
    }
    assert {each.name: task.score(rows, guesses, each) for each in task.metrics} == pytest.approx(expected)


@pytest.mark.parametrize("name", METRICS)
def test_the_marks_give_the_error_that_a_bootstrap_gives(name):
    rng, rows = np.random.default_rng(1), np.arange(400)
    values = (rng.random((2, 400)) < 0.3).astype(float) if METRICS[name].for_classes else rng.random((2, 400))
    values[1, :150] = np.nan
    task = make_task(table(a=values[0], b=values[1]), ["a", "b"], name)
    predicted = noisy(task, rng)
    marks = task.marks(rows, predicted)
    resampled = [task.score(each, predicted[each]) for each in rng.integers(400, size=(300, 400))]
    assert marks.mean() == pytest.approx(task.score(rows, predicted))
    assert standard_error(marks) == pytest.approx(np.std(resampled), rel=0.15)


def test_four_copies_of_each_graph_are_no_more_evidence_than_one():
    marks = np.random.default_rng(0).random(30)
    assert standard_error(np.tile(marks, 4), np.tile(np.arange(30), 4)) == pytest.approx(
        standard_error(marks)
    )


@pytest.mark.parametrize(
    ("name", "values", "metric"),
    [
        ("y", [0] * 7 + [1] * 3, "accuracy"),
        ("y", [0] * 71 + [1] * 29, "roc_auc"),
        ("y", [0.0] * 8 + [1.0] * 2 + [np.nan] * 20, "roc_auc"),
        ("y", ["a", "b", "c", None], "accuracy"),
        ("y", [True, False], "accuracy"),
        ("digit", list(range(10)) * 5, "accuracy"),
        ("class", list(range(15)) * 5, "accuracy"),
        ("y", [0.5, 1.0, 1.5] * 9, "rmse"),
        ("age", list(range(20, 60)) * 10, "rmse"),
        ("label", list(range(20, 60)) * 10, "rmse"),
        ("label", np.random.default_rng(0).binomial(200, 0.02, 900), "rmse"),
        ("score", list(range(40)) * 10, "rmse"),
    ],
)
def test_the_values_choose_the_metric(name, values, metric):
    assert make_task(table(**{name: values}), name).metric.name == metric


def test_a_metric_overrules_the_guess():
    data = table(y=[1, 2, 3] * 4, age=list(range(20, 26)) * 2)
    assert make_task(data, "y", "mae").targets[0].classes is None
    assert make_task(data, "age", "accuracy").targets[0].classes.tolist() == list(range(20, 26))


def test_gaps_are_left_out_of_each_targets_score_and_guess():
    task = make_task(table(a=[1.5, 2.5, np.nan, np.nan], b=[np.nan, 1, 4.5, np.nan]), ["a", "b"], "mae")
    assert task.labeled.tolist() == [0, 1, 2]
    assert task.guess(task.labeled).tolist() == [2, 2.75]
    assert task.scores(task.labeled, np.zeros((3, 2))).tolist() == [2, 2.75]
    assert task.score(np.array([0]), np.zeros((1, 2))) == 1.5


def test_of_two_named_classes_the_rarer_is_ranked():
    task = make_task(table(y=["active"] + ["inactive"] * 9), "y", "average_precision")
    assert task.score(task.labeled, np.tile(task.guess(task.labeled), (10, 1))) == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("target", "metric", "message"),
    [
        (None, None, "Choose a target"),
        ("sise", None, "Did you mean 'size'"),
        ([], None, "name of a column"),
        (["size", "kind"], None, "no metric scores both"),
        ("kind", "rmse", "holds text"),
        ("size", "accuracy", "names or measurements"),
        ("size", "f1", "metric must be one of"),
        ("empty", None, "is empty"),
        ("huge", None, "infinite"),
    ],
)
def test_unusable_targets_are_explained(target, metric, message):
    sizes = np.linspace(0, 1, 12)
    data = table(size=sizes, kind=["a", "b"] * 6, empty=[None] * 12, huge=[np.inf, *sizes[1:]])
    with pytest.raises(emp.InputError, match=message):
        make_task(data, target, metric)


def test_the_command_offers_every_metric():
    assert tuple(METRICS) == METRIC_NAMES
