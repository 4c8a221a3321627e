import numpy as np
import plotly.graph_objects as go
import pytest

import emp_core as emp
from emp_core.features.summaries import SUMMARIES
from emp_core.learn.explanation import explain
from emp_core.plots import explanations, figure_table
from tests.learn.collections import planted

PAIR = ("node:a", "node:b:desc")


def test_means_are_the_classes_surfaces_and_importance_lies_where_both_functions_act():
    data, transformer = planted(), emp.EMP(PAIR, resolution=7, flatten=False)
    why, surfaces = explain(data, transformer), transformer.fit_transform(data)
    np.testing.assert_allclose(
        why.means, [surfaces[data.labels == each].mean(axis=0) for each in why.classes]
    )
    assert why.importance.sum() == pytest.approx(1)
    assert why.importance[:, :-1, :-1].sum() > 0.9  # the last row and column are each function alone
    assert why.truth[why.typical].tolist() == [0, 1]
    assert abs(np.corrcoef(why.positions[:, 0], why.truth)[0, 1]) > 0.5
    assert why.places.cell_at(0.01, 1.0) == (0, 6)


@pytest.mark.parametrize(
    "transformer",
    [
        *(emp.EMP(PAIR, summary, resolution=5) for summary in SUMMARIES),
        emp.GRIL(PAIR, (1,), centers=4, resolution=9),
        emp.GRIL(PAIR, centers=7, resolution=2),
        emp.EMP(PAIR, resolution=1, degrees=(0,), thresholds=[[-1], [99]]),
    ],
)
def test_every_kind_of_feature_is_drawn_on_the_grid(transformer):
    why = explain(planted(8), transformer)
    degree = why.strongest_degree
    assert why.means.shape == (2, len(why.degrees), *map(len, why.axes))
    assert np.isfinite(why.means).all()
    for figure in (
        explanations.class_mean(why, 0, degree),
        explanations.class_difference(why, 0, 1, degree),
        explanations.importance(why, degree),
    ):
        go.Figure(figure.to_dict())
        assert len(figure_table(figure)) == why.importance[0].size
