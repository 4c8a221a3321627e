import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, RandomForestRegressor

from emp_core import progress
from emp_core.learn import forest

FEATURES, UNSEEN = np.random.default_rng(0).random((2, 60, 5))
SUMS = FEATURES.sum(axis=1)


@pytest.mark.parametrize(("extra", "kind"), [(False, RandomForestClassifier), (True, ExtraTreesClassifier)])
def test_the_forest_is_scikit_learns_with_room_for_a_missing_class(extra, kind):
    truth = 2 * (SUMS > 2.5)
    predicted = forest.grow(FEATURES, truth, 3, 9, 3, extra).predict(UNSEEN)
    expected = kind(9, random_state=3).fit(FEATURES, truth).predict_proba(UNSEEN)
    np.testing.assert_array_equal(predicted, np.insert(expected, 1, 0, axis=1))


def test_the_forest_of_numbers_is_scikit_learns():
    expected = RandomForestRegressor(9, max_features="sqrt", random_state=3).fit(FEATURES, SUMS)
    predicted = forest.grow(FEATURES, SUMS, None, 9, 3).predict(UNSEEN)
    np.testing.assert_array_equal(predicted[:, 0], expected.predict(UNSEEN))


def test_gaps_do_not_pull_a_joint_forest_toward_the_mean():
    x = np.linspace(0, 1, 200)[:, None]
    outputs = np.hstack([x > 0.5, x > 0.5]).astype(float)
    outputs[np.arange(200) % 5 > 0, 1] = np.nan
    trees = forest.grow_jointly(x, outputs, np.arange(2), 5, 0)
    np.testing.assert_allclose(trees.predict(np.array([[0.1], [0.31], [0.9]])), [[0, 0], [0, 0], [1, 1]])


def test_a_forest_can_be_stopped():
    def stop_halfway(fraction, text):
        if fraction > 0.5:
            raise progress.Stopped

    with progress.watch(stop_halfway), pytest.raises(progress.Stopped):
        forest.grow(FEATURES, SUMS, None, 9, 0)
