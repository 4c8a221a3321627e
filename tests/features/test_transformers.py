import pickle

import joblib
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from gudhi.representations import Landscape
from joblib import parallel_config
from scipy.stats import norm
from sklearn.base import clone
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import emp_core as emp
from emp_core import limits, parallel
from emp_core.features.summaries import SUMMARIES
from emp_core.functions.suitable import available
from tests.references import (
    AWKWARD_GRAPHS,
    below,
    clique_grades,
    gudhi_bars,
    gudhi_betti,
    random_graph,
    renumbered,
)

GRAPHS = [random_graph(seed) for seed in range(12)]
UNEVEN = np.array([0, 1, 2.5, 3, 5])


def summarize(bars, t, summary, degree):
    """The design's table of summaries, written out."""
    end, points = t[-1] + np.diff(t).mean(), np.interp(np.arange(2 * len(t) - 1) / 2, range(len(t)), t)
    if summary == "landscape" and degree == 0 and bars:
        bars.remove(min(bar for bar in bars if bar[1] == np.inf))
    b, d = np.reshape([(b, min(d, end)) for b, d in bars], (-1, 2)).T[..., None]
    tents, alive, share = (
        np.maximum(0, np.minimum(points - b, d - points)),
        (b <= t) & (t < d),
        (d - b) / np.sum(d - b),
    )
    borders = np.linspace(0, end - t[0], 11)
    up, across = (np.diff(norm.cdf((borders - mean) / borders[1])) for mean in (d - b, b - t[0]))
    return {
        "betti": alive.sum(axis=0),
        "landscape": tents.max(axis=0, initial=0),
        "silhouette": (share * tents).sum(axis=0),
        "entropy": -(alive * share * np.log(share)).sum(axis=0),
        "image": (((d - b) * up).T @ across).ravel(),
    }[summary]


@pytest.mark.parametrize("summary", SUMMARIES)
@pytest.mark.parametrize("names", [("node:a", "node:b"), ("node:a", "edge:c"), ("edge:d", "edge:c:desc")])
def test_summaries_of_gudhis_barcodes(summary, names):
    rows, t = [1, 2, 4], UNEVEN - 5 * names[1].endswith("desc")
    given = -t if names[1].endswith("desc") else t
    surfaces = emp.EMP(names, summary, thresholds=(rows, given), flatten=False).fit_transform(GRAPHS)
    for graph, surface in zip(GRAPHS, surfaces, strict=True):
        grades = clique_grades(graph, names)
        for degree, row in np.ndindex(2, 3):
            times = {s: t[np.searchsorted(t, grades[s][1])] for s in below(grades, (rows[row], t[-1]))}
            np.testing.assert_allclose(
                surface[degree, row], summarize(gudhi_bars(times, degree), t, summary, degree), atol=1e-12
            )


def test_deeper_landscapes_equal_gudhis():
    graph, t = nx.gnp_random_graph(20, 0.3, seed=0), np.arange(8.0)
    nx.set_edge_attributes(graph, {edge: i % 8 for i, edge in enumerate(graph.edges)}, "c")
    model = emp.EMP(("edge:c",), "landscape", (1,), thresholds=[t], levels=4)
    bars = np.minimum(
        gudhi_bars({s: max(g[0], 0) for s, g in clique_grades(graph, ["edge:c"]).items()}, 1), 8
    )
    expected = Landscape(num_landscapes=4, resolution=15, sample_range=[0, 7]).fit_transform(
        [bars]
    ) / np.sqrt(2)
    np.testing.assert_allclose(model.fit_transform([graph]), expected, atol=1e-12)


def test_three_functions_give_two_slice_axes():
    names, axes = ("node:a", "edge:c", "node:b"), ([1, 4], [0, 2, 5], [1, 2, 3, 5])
    model = emp.EMP(names, thresholds=axes, flatten=False)
    for graph, surface in zip(GRAPHS, model.fit_transform(GRAPHS), strict=True):
        assert surface.shape == (2, 2, 3, 4)
        grades = clique_grades(graph, names)
        for degree, i, j, k in np.ndindex(surface.shape):
            assert surface[degree, i, j, k] == gudhi_betti(
                below(grades, (axes[0][i], axes[1][j], axes[2][k])), degree
            )
        np.testing.assert_array_equal(
            model.grid_.bifiltration(graph, layer=1).betti(*axes[1:], 0), surface[0, 1]
        )


def test_swapping_transposes_the_betti_surface():
    first, second = (
        emp.EMP(p, flatten=False).fit_transform(GRAPHS) for p in [("katz", "jaccard"), ("jaccard", "katz")]
    )
    np.testing.assert_array_equal(first, second.swapaxes(2, 3))


@pytest.mark.parametrize("scale", ["dataset", "graph"])
def test_renumbering_changes_no_feature(scale):
    graphs = [
        nx.petersen_graph(),
        nx.grid_2d_graph(4, 5),
        nx.barbell_graph(12, 3),
        nx.balanced_tree(2, 4),
        *GRAPHS[:3],
    ]
    shuffled = [renumbered(graph, 5) for graph in graphs]
    for name in available(emp.Dataset.from_networkx(graphs)):
        for rule in ("quantile", "uniform"):
            settings = {"functions": ("hks:desc", name), "resolution": 11, "thresholds": rule, "scale": scale}
            for model in (emp.EMP(**settings), emp.GRIL(**settings, centers=4)):
                np.testing.assert_array_equal(
                    model.fit_transform(graphs), model.fit_transform(shuffled), err_msg=name
                )


@pytest.mark.parametrize("graph", AWKWARD_GRAPHS.values(), ids=AWKWARD_GRAPHS)
@pytest.mark.parametrize("scale", ["dataset", "graph"])
def test_awkward_graphs_give_finite_features(graph, scale):
    graph = graph.copy()
    nx.set_node_attributes(graph, 7, "constant")
    nx.set_edge_attributes(graph, 2, "weight")
    for name in {
        *available(emp.Dataset.from_networkx([graph])),
        "rips",
        "alpha",
        "codensity",
        "weighted_degree",
    }:
        models = [emp.EMP(("node:constant", name), summary, scale=scale) for summary in SUMMARIES]
        for model in [*models, emp.GRIL((name, "degree"), scale=scale)]:
            features = model.fit_transform([graph])
            assert np.isfinite(features).all()
            assert features.shape == (1, len(set(model.get_feature_names_out())))
        module = emp.bifiltration(graph, name, "degree")
        assert (
            module.betti([99], [99], 0)[0, 0]
            == module.generalized_rank((99, 99), 1, 0)
            == module.rank((99, 99), (99, 99), 0)
        )
        assert np.isfinite(module.gril_gradient([[99, 99]], ell=3).slopes).all()


def line(values):
    graph = nx.path_graph(len(values))
    nx.set_node_attributes(graph, dict(enumerate(values)), "v")
    return graph


@pytest.mark.parametrize(
    ("values", "settings", "expected"),
    [
        ([3, 1, 1, 8], {}, [1, 3, 8]),
        ([3, 1, 1, 8], {"functions": ["node:v:desc"]}, [8, 3, 1]),
        ([0, 0, 0, 0, 0, 1, 2, 3, 9], {"resolution": 3}, [0, 9]),
        (range(10), {"resolution": 3}, [0, 4.5, 9]),
        ([0, 1, 9], {"resolution": 4, "thresholds": "uniform"}, [0, 3, 6, 9]),
        ([0, 1, 9], {"resolution": 1}, [9]),
        ([2, 2], {"thresholds": "uniform"}, [2]),
        ([1, 1 + 1e-13], {}, [1, 1 + 1e-13]),
        ([2, 3, 6], {"scale": "graph"}, [0, 0.25, 1]),
        ([2, 3, 6], {"functions": ["node:v:desc"], "scale": "graph"}, [1, 0.25, 0]),
        (range(5), {"functions": ["power"]}, [0, 1, 2, 3, 4]),
        (range(8), {"functions": ["power"], "resolution": 4}, [0, 3, 6, 7]),
        ([5, 6, 9], {"functions": ["rips"], "resolution": 3}, [0, 2, 4]),
    ],
)
def test_threshold_rules(values, settings, expected):
    assert emp.Grid.fit([line(values)], **{"functions": ["node:v"], **settings}).axes[0].tolist() == expected


def test_large_values_enter_last_on_fitted_thresholds_and_never_on_explicit_ones():
    fitted = emp.EMP(["node:v"], degrees=[0]).fit([line([0, 1])])
    explicit = emp.EMP(["node:v"], degrees=[0], thresholds=[[0, 1]]).fit([line([0, 1])])
    assert [model.transform([line([0, 5, 0])]).tolist() for model in (fitted, explicit)] == [
        [[2, 1]],
        [[2, 2]],
    ]


@pytest.mark.parametrize("cliques", [True, False])
def test_gril_features_are_landscapes_of_the_grid_on_the_unit_square(cliques):
    names = ("node:a", "edge:c")
    model = emp.GRIL(
        names, ranks=3, centers=4, thresholds=(range(5), range(6)), cliques=cliques, flatten=False
    )
    centers = [(i / 4, j / 4) for i in range(1, 5) for j in range(1, 5)]
    for graph, features in zip(GRAPHS, model.fit_transform(GRAPHS), strict=True):
        grades = {
            s: (a / 5, c / 6)
            for s, (a, c) in clique_grades(graph, names, 0).items()
            if a < 5 and len(s) < 3 + cliques
        }
        module = emp.Bifiltration.from_simplices(grades, list(grades.values()))
        np.testing.assert_array_equal(features, [module.gril(centers, k, 3).reshape(4, 4, 3) for k in (0, 1)])
        np.testing.assert_array_equal(
            features[1].reshape(16, 3), model.grid_.unit_bifiltration(graph, cliques).gril(centers, 1, 3)
        )


@pytest.mark.parametrize("model", [emp.EMP(("closeness", "power"), "image"), emp.GRIL()])
def test_chunks_threads_and_processes_give_identical_features(model, monkeypatch):
    expected = model.fit_transform(GRAPHS)
    monkeypatch.setattr(parallel, "CHUNK_SECONDS", 1e-4)
    np.testing.assert_array_equal(clone(model).set_params(n_jobs=2).fit_transform(GRAPHS), expected)
    with joblib.parallel_config("loky", n_jobs=2):
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).transform(GRAPHS), expected)


def test_a_dataset_works_in_a_grid_search():
    data = emp.Dataset.from_networkx(
        [make(n) for n in range(5, 11) for make in (nx.cycle_graph, nx.path_graph)], [1, 0] * 6
    )
    pipeline = make_pipeline(emp.EMP(), RidgeClassifier())
    search = GridSearchCV(pipeline, {"emp__summary": ["betti", "silhouette"]}, cv=3, error_score="raise")
    assert search.fit(data, data.labels).score(data, data.labels) == 1


def test_feature_names_give_the_degree_and_both_thresholds():
    model = emp.EMP(("degree:desc", "jaccard"), thresholds=([3, 1], [0.5])).fit(GRAPHS)
    assert model.get_feature_names_out()[2] == "H1 betti degree>=3 jaccard=0.5"


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (emp.EMP("degree"), "one to three names"),
        (emp.EMP(("jaccard", "power")), "only with node functions"),
        (emp.EMP(summary="mean"), "summary must be one of"),
        (emp.EMP(degrees=(3,)), "degrees must be a whole number from 0 to 2"),
        (emp.EMP(degrees=1), "degrees must list"),
        (emp.EMP(resolution=0), "resolution"),
        (emp.EMP(resolution=10**6), "resolution"),
        (emp.EMP(thresholds="even"), "auto, quantile, uniform"),
        (emp.EMP(thresholds=[1, 2]), "one array per function"),
        (emp.EMP(thresholds=([2, 1], [0])), "must rise"),
        (emp.EMP(scale="unit"), "scale"),
        (emp.EMP(n_jobs=0), "n_jobs"),
        (emp.GRIL(("degree",)), "exactly two"),
        (emp.GRIL(centers=0), "centers"),
    ],
)
def test_bad_settings_are_refused_by_name(model, message):
    with pytest.raises(emp.InputError, match=message):
        model.fit_transform(GRAPHS)


def test_too_much_feature_memory_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "FEATURE_BYTES", 1000)
    with pytest.raises(emp.InputError, match="lower resolution"):
        emp.GRIL().fit_transform(GRAPHS)


def test_huge_values_give_finite_features_or_a_refusal():
    for summary in SUMMARIES:
        assert np.isfinite(emp.EMP(["node:v"], summary).fit_transform([line([1e18, 1e18])])).all()
    with pytest.raises(emp.InputError, match="missing or infinite"):
        emp.EMP(["node:v"]).fit([line([-1e308, 1e308])])


def test_gril_refuses_a_batch_past_the_limits(monkeypatch):
    monkeypatch.setattr(limits, "TRIANGLES", 6)
    with pytest.raises(emp.InputError, match="Too many triangles: 7"):
        emp.GRIL().fit_transform([nx.wheel_graph(7), nx.wheel_graph(8)])


def test_a_batch_that_outgrows_the_first_tables_equals_its_rows_one_by_one():
    graphs, random = [nx.gnp_random_graph(n, 0.12, seed=n) for n in (20, 120, 30)], np.random.default_rng(0)
    for graph in graphs:
        nx.set_edge_attributes(
            graph, {edge: {"c": random.random(), "d": random.random()} for edge in graph.edges}
        )
    model = emp.EMP(("edge:c", "edge:d"), resolution=200, flatten=False)
    for graph, surface in zip(graphs, model.fit_transform(graphs), strict=True):
        for degree, row in [(0, 60), (1, 120), (1, 199)]:
            bars, t = model.grid_.barcode(graph, row, degree), model.grid_.axes[1][:, None]
            assert (
                surface[degree, row].tolist() == ((bars.births <= t) & (t < bars.deaths)).sum(axis=1).tolist()
            )


def test_pandas_output_keeps_the_rows_of_a_reordered_frame():
    graphs = pd.Series([nx.cycle_graph(5), nx.path_graph(4), nx.wheel_graph(6)], index=[7, 3, 5])
    frame = emp.EMP(resolution=3).set_output(transform="pandas").fit_transform(graphs)
    assert frame.index.tolist() == [7, 3, 5]
    assert np.array_equal(frame, emp.EMP(resolution=3).fit_transform(list(graphs)))


def test_a_back_end_that_cannot_stream_gives_the_same_features():
    graphs = [nx.wheel_graph(size) for size in range(4, 12)]
    expected = emp.EMP(resolution=3).fit_transform(graphs)
    with parallel_config(backend="multiprocessing", n_jobs=2):
        assert np.array_equal(emp.EMP(resolution=3).fit_transform(graphs), expected)


def test_a_fine_lattice_of_squares_is_the_same_in_a_collection_as_alone():
    graphs = [nx.gnm_random_graph(n, 2 * n, seed=n) for n in (1, 8, 14, 20)]
    model = emp.GRIL(("hks", "forman_ricci"), ell=1, centers=24).fit(graphs)
    together = model.transform(graphs)
    assert together.any()
    assert np.array_equal(together, [model.transform([graph])[0] for graph in graphs])
