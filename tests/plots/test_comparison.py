"""The Compare page's figures, against the transformers and gudhi."""

import gudhi.wasserstein
import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest

import emp_core as emp
from emp_core.analysis import noise as probing
from emp_core.analysis.sides import Comparison, Side
from emp_core.data.samples import BUILT_IN, samples
from emp_core.features.families import FAMILIES
from emp_core.features.grid import Grid
from emp_core.plots import View, comparison, figure_table, matching, noise
from tests.references import AWKWARD_GRAPHS, random_graph

PAIR = ("node:a", "edge:c:desc")


@pytest.fixture(scope="module")
def data():
    return emp.Dataset.from_networkx([random_graph(seed) for seed in range(300)], ["x", "y", "x"] * 100)


def heights(figure):
    return np.asarray(figure.data[0].z).T


@pytest.mark.parametrize("summary", [name for name in FAMILIES if not FAMILIES[name].signed])
def test_classes_are_the_means_of_the_transformers_features_on_one_scale(data, summary):
    if summary == "gril":
        features = emp.GRIL(PAIR, (1,), centers=20, resolution=50, flatten=False).fit_transform(data)[..., 0]
    else:
        features = emp.EMP(PAIR, summary, (1,), flatten=False).fit_transform(data)
    expected = [features[data.labels == label, 0].mean(axis=0) for label in "xy"]
    grid = Grid.fit(data, PAIR)
    both = Comparison(Side(data, grid, label="x"), Side(data, grid, label="y"))
    for side in (0, 1):
        figure = comparison.compared(both, side, summary)
        assert heights(figure) == pytest.approx(expected[side])
        assert (figure.data[0].zmin, figure.data[0].zmax) == pytest.approx((0, np.max(expected)))
    figure = comparison.difference(both, summary)
    assert heights(figure) == pytest.approx(expected[1] - expected[0])
    assert figure.data[0].zmin == -figure.data[0].zmax


def test_a_signed_surface_shows_its_negative_values(data):
    euler = emp.EulerSurface(PAIR, cliques=False, flatten=False).fit(data)
    both = Comparison(Side(data, euler.grid_, 0), Side(data, euler.grid_, 2), cliques=False)
    figure, expected = comparison.compared(both, 0, "euler", degree=0), euler.transform(data[:1])[0, 0]
    assert np.array_equal(heights(figure), expected)
    assert figure.data[0].zmin <= expected.min() < 0


def test_two_pairs_share_a_grid_on_which_each_keeps_its_own_betti_numbers():
    data, pairs = samples()["karate"].load(), [("degree", "forman_ricci"), ("closeness:desc", "edge:weight")]
    grids = [Grid.fit(data, pair) for pair in pairs]
    both = Comparison(*(Side(data, grid, 0) for grid in grids))
    assert both.shape == tuple(np.max([grid.shape for grid in grids], axis=0))
    for side, (pair, grid) in enumerate(zip(pairs, grids, strict=True)):
        figure = comparison.compared(both, side, degree=0)
        xs, ys = figure.data[0].customdata[0, :, 0], figure.data[0].customdata[:, 0, 1]
        assert (set(xs), set(ys)) == tuple(map(set, grid.axes))
        assert np.array_equal(heights(figure), emp.bifiltration(data[0], *pair).betti(xs, ys, 0))


def test_the_drawn_diagrams_are_as_far_apart_as_the_bars_say(data):
    grid = Grid.fit(data, PAIR)
    both = Comparison(Side(data, grid, 0), Side(data, grid, 2))
    distances = comparison.slice_distances(both, degree=0).data[0].y
    assert distances.sum() > 0
    for row, distance in enumerate(distances):
        table = figure_table(comparison.slice_diagrams(both, row, degree=0))
        assert (table.birth > table.death).all()  # the sweep runs downward
        bars = table.loc[table.index.repeat(table.bars)]
        diagrams = (-bars[bars.side == side][["birth", "death"]].to_numpy() for side in "AB")
        assert distance == pytest.approx(gudhi.wasserstein.wasserstein_distance(*diagrams))


def test_the_matching_is_drawn_with_its_line_and_its_longest_move(data):
    grid = Grid.fit(data, PAIR)
    both = Comparison(Side(data, grid, 0), Side(data, grid, 2))
    a, b = (grid.unit_bifiltration(data[index]) for index in (0, 2))
    distance, figure = emp.matching_distance(a, b, 0, until=(1, 1)), matching.matched_bars(both, 0)
    assert figure_table(figure)["move"].max() == pytest.approx(distance)
    start, _, stop, _ = (float(at.split(",")[0]) for at in figure.layout.shapes[0].path[1:].split("L"))
    assert abs(stop - start) == pytest.approx(distance, abs=1e-4)

    start, stop = both.matching_line(0).ends()
    step = (stop - start) / (stop - start).max()
    bars = (np.minimum(each.barcode(start, step, 0).intervals, (stop - start).max()) for each in (a, b))
    assert step.min() * gudhi.bottleneck_distance(*bars) == pytest.approx(distance, abs=1e-3)
    with pytest.raises(emp.InputError, match="not between means"):
        Comparison(Side(data, grid, label="x"), Side(data, grid, 2)).matched(0)


def every_figure(data, first, second, degrees=(0, 1)):
    both = Comparison(Side(data, first, 0), Side(data, second, len(data) - 1))
    view = View(data[0], first)
    for degree in degrees:
        for summary in FAMILIES:
            yield comparison.compared(both, 1, summary, degree, level=2)
            yield comparison.difference(both, summary, degree, level=2)
        yield comparison.slice_distances(both, degree, 2, row=0)
        yield comparison.slice_diagrams(both, 0, degree)
        yield matching.matched_bars(both, degree)
        yield matching.matching_line(both, degree)
        yield noise.noisy_slice(view, "first", degree=degree)
        for probe in probing.PROBES:
            yield noise.noise_curve(view, probe, degree=degree)
            yield noise.noise_map(view, probe, degree=degree)


@pytest.mark.parametrize("pair", [("codensity", "alpha"), ("neighbors", "rips")])
def test_cavities_are_compared_and_keep_their_bounds(pair):
    points = np.random.default_rng(0).normal(size=(2, 36, 3))
    spheres = emp.Dataset.from_points(points / np.linalg.norm(points, axis=2, keepdims=True))
    grid = Grid.fit(spheres, pair, 12, "uniform")
    assert all(figure.data for figure in every_figure(spheres, grid, grid, degrees=(2,)))
    assert Comparison(Side(spheres, grid, 0), Side(spheres, grid, 1)).distances(2).sum() > 0
    for probe in ("gril", "second"):
        found = probing.outcome(View(spheres[0], grid), probe, 0.1, degree=2)
        assert found.change > 0
        assert not found.jumps


def test_figures_are_valid_plotly(data):
    for figure in every_figure(data, Grid.fit(data, PAIR), Grid.fit(data, ("degree", "jaccard"))):
        assert go.Figure(figure.to_dict()).data


@pytest.mark.parametrize("name", [*(sample.key for sample in BUILT_IN), *AWKWARD_GRAPHS])
def test_every_kind_of_data_gives_finite_figures(name):
    if name in AWKWARD_GRAPHS:
        data, pair = emp.Dataset.from_networkx(AWKWARD_GRAPHS[name]), ("degree", "forman_ricci")
    else:
        data, pair = samples()[name].load()[:5], samples()[name].functions
    for figure in every_figure(data, Grid.fit(data, pair, 12), Grid.fit(data, pair[::-1], 12)):
        assert np.isfinite(figure_table(figure).select_dtypes("number").to_numpy()).all()


def test_the_opening_example_shows_a_jump_past_the_bound_of_the_second_function():
    view = View.of(samples()["hills"].load()[0], *samples()["hills"].functions)
    draw = probing.jumping_draw(view, 1)
    found = probing.outcome(view, "first", probing.USUAL, draw=draw)
    clean, noisy = (trace.y for trace in noise.noisy_slice(view, "first", draw=draw).data)
    assert np.abs(noisy - clean).max() == found.change > found.bound


def test_unusable_sides_name_their_cause(data):
    grid = Grid.fit(data, PAIR)
    for side, cause in [(Side(data, grid, label="z"), "label 'z'"), (Side(data, grid, 300), "0 to 299")]:
        with pytest.raises(emp.InputError, match=cause):
            Comparison(Side(data, grid), side)
    with pytest.raises(emp.InputError, match="noise must be one of"):
        noise.noise_curve(View.of(nx.cycle_graph(5), "degree", "jaccard"), "gril", 0.5)
