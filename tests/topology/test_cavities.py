"""H2, against gudhi and against the definition of GRIL's rank."""

from collections import Counter
from functools import partial
from itertools import combinations, product

import gudhi
import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import limits
from emp_core.analysis.survivors import survivors
from emp_core.analysis.view import View
from emp_core.data.rivet_writer import rivet_text
from emp_core.data.scc_writer import scc_text
from emp_core.features.summaries import SUMMARIES
from emp_core.topology.cavities import cavity_basis
from emp_core.topology.cycles import representative
from tests.references import (
    AWKWARD_GRAPHS,
    below,
    clique_grades,
    gudhi_bars,
    gudhi_betti,
    limit_to_colimit_rank,
    resolved_betti,
    worm_points,
)

STEPS = np.arange(6)
PAIRS = [("node:a", "edge:c"), ("edge:c", "node:a"), ("node:a", "node:b"), ("edge:c", "edge:d")]


def hollow_graph(seed, n, density):
    random, graph = np.random.default_rng(seed), nx.gnp_random_graph(n, density, seed=seed)
    for _, record in graph.nodes(data=True):
        record.update(a=int(random.integers(4)), b=int(random.integers(4)))
    for _, _, record in graph.edges(data=True):
        record.update(
            c=int(random.integers(6) * random.integers(2)),
            d=int(random.integers(6) * (random.random() < 0.3)),
        )
    return graph


def sphere(n, seed=0):
    points = np.random.default_rng(seed).normal(size=(n, 3))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def is_closed(triangles):
    sides = Counter(side for corners in np.sort(triangles).tolist() for side in combinations(corners, 2))
    return len(triangles) >= 4 and all(count % 2 == 0 for count in sides.values())


@pytest.mark.parametrize("pair", PAIRS)
@pytest.mark.parametrize(("n", "density"), [(8, 0.8), (14, 0.8), (24, 0.6), (70, 0.35)])
def test_betti_numbers_and_the_presentation_equal_gudhi(pair, n, density):
    seen = 0
    for seed in range(6 if n < 20 else 1):
        graph = hollow_graph(seed, n, density)
        grades, module = clique_grades(graph, pair, start=0, top=3), emp.bifiltration(graph, *pair)
        expected = [[gudhi_betti(below(grades, (x, y)), 2) for y in STEPS] for x in STEPS]
        assert module.betti(STEPS, STEPS, 2).tolist() == expected
        assert resolved_betti(module, STEPS, STEPS, 2).tolist() == expected
        seen += np.sum(expected)
    assert seen or n == 8


@pytest.mark.parametrize("seed", range(4))
def test_bars_equal_gudhi_and_each_has_a_closed_wall(seed):
    graph = hollow_graph(seed, 18, 0.8)
    grades, module = clique_grades(graph, PAIRS[0], start=0, top=3), emp.bifiltration(graph, *PAIRS[0])
    times = {simplex: max(x, 2 * y) for simplex, (x, y) in grades.items()}
    bars = module.barcode((0, 0), (1, 0.5), 2)
    assert sorted(map(tuple, bars.intervals.tolist())) == gudhi_bars(times, 2) != []
    for index, birth in enumerate(bars.births):
        wall = representative(bars, index)
        assert is_closed(wall)
        assert max(times[tuple(corners)] for corners in wall.tolist()) == birth


@pytest.mark.parametrize("seed", range(3))
def test_the_rank_over_a_worm_is_that_of_the_definition(seed):
    graph, random = nx.complete_graph(7), np.random.default_rng(seed)
    for u, v, record in graph.edges(data=True):  # two octahedra come early, and their diagonals late
        c, d = random.integers(2, 9, 2) if min(u // 2, 2) == min(v // 2, 2) else random.integers(0, 2, 2)
        record.update(c=int(c), d=int(d))
    grades, module = clique_grades(graph, PAIRS[3], start=0, top=3), emp.bifiltration(graph, *PAIRS[3])
    ranks = []
    for center, width in product([(2, 2), (3, 3), (4, 3), (6, 2)], (0, 1)):
        ranks.append(limit_to_colimit_rank(grades, worm_points(center, width, 2, "band"), 2))
        assert module.generalized_rank(center, width, 2) == ranks[-1]
        assert np.count_nonzero(module.gril([np.add(center, 0.01)], 2, ranks=9) > width) == ranks[-1]
        found = survivors(module, center, width, 2)
        assert len(found) == ranks[-1]
        assert all(is_closed(each.in_a) and is_closed(each.in_b) for each in found)
    assert any(ranks)


@pytest.mark.parametrize(
    "points",
    [
        sphere(120),
        np.random.default_rng(1).random((150, 3)),
        np.array([*product(range(4), repeat=3)], float),
        np.random.default_rng(2).random((60, 2)),
        np.random.default_rng(3).random((40, 4)),
    ],
    ids=["sphere", "cube", "lattice", "plane", "four dimensions"],
)
def test_alpha_has_the_cavities_of_the_points_that_are_in(points):
    [cloud] = emp.Dataset.from_points([points])
    module, values = emp.bifiltration(cloud, "codensity", "alpha"), emp.function_values(cloud, "codensity")
    for level in np.quantile(values, [0.6, 1], method="higher"):
        tree = gudhi.AlphaComplex(points[values <= level], precision="exact").create_simplex_tree()
        expected = np.sqrt(np.reshape(gudhi_bars({tuple(s): t for s, t in tree.get_simplices()}, 2), (-1, 2)))
        assert gudhi.bottleneck_distance(module.barcode((level, 0), (0, 1), 2).intervals, expected) < 1e-7


@pytest.mark.parametrize("scale", ["rips", "alpha", "delaunay"])
def test_a_sphere_has_one_lasting_cavity_in_every_view(scale):
    data = emp.Dataset.from_points([sphere(80) + np.random.default_rng(0).normal(0, 0.01, (80, 3))])
    view = View.of(data[0], "codensity", scale, 20)
    assert view.degrees == (0, 1, 2)
    last_row = view.betti(2)[-1]
    assert np.count_nonzero(last_row == 1) >= 4
    [wall] = cavity_basis(view.module, *view.point((19, int(np.flatnonzero(last_row == 1)[2]))))
    assert is_closed(wall)
    surfaces = emp.EMP(("codensity", scale), resolution=20, degrees=(0, 1, 2), flatten=False).fit_transform(
        data
    )
    assert np.array_equal(surfaces[0], [view.betti(degree) for degree in (0, 1, 2)])
    assert emp.GRIL(("codensity", scale), resolution=20, degrees=(2,), centers=20).fit_transform(data).any()


@pytest.mark.parametrize("scale", ["dataset", "graph"])
@pytest.mark.parametrize("size", [150, 2000])
def test_the_automatic_scales_run_until_a_cavity_has_filled(size, scale):
    data = emp.Dataset.from_points([sphere(size) * 3 + np.random.default_rng(0).normal(0, 0.02, (size, 3))])
    last_row = emp.EMP(("node:z", "alpha"), degrees=(2,), scale=scale, flatten=False).fit_transform(data)[
        0, 0, -1
    ]
    assert np.count_nonzero(last_row == 1) > 15
    assert last_row[-1] == 0


def test_a_collection_gives_each_graph_its_own_cavities():
    graphs = [hollow_graph(seed, 8 + 3 * seed, 0.8) for seed in range(5)]
    features = emp.EMP(PAIRS[0], thresholds=[STEPS, STEPS], degrees=(2, 1), flatten=False).fit_transform(
        graphs
    )
    for graph, found in zip(graphs, features, strict=True):
        module = emp.bifiltration(graph, *PAIRS[0])
        assert np.array_equal(found, [module.betti(STEPS, STEPS, degree) for degree in (2, 1)])


@pytest.mark.parametrize("summary", SUMMARIES)
@pytest.mark.parametrize("first", ["node:a", "neighbors"])
def test_a_degree_has_the_same_features_whatever_others_are_asked_for(summary, first):
    graphs = [hollow_graph(seed, 12, 0.8) for seed in range(3)]

    def features(*degrees):
        return emp.EMP((first, "edge:c"), summary=summary, degrees=degrees, flatten=False).fit_transform(
            graphs
        )

    assert np.allclose(features(0, 1, 2), np.hstack([features(0), features(1), features(2)]), 0, 1e-12)


def test_a_hollow_volume_has_its_two_cavities_until_they_fill(tmp_path):
    voxels = np.zeros((9, 5, 5))
    voxels[2, 2, 2], voxels[6, 2, 2] = 3, 5
    np.save(tmp_path / "block.npy", voxels)
    [volume] = emp.load(tmp_path / "block.npy", kind="volume")
    module = emp.bifiltration(volume, "node:intensity", "node:z")
    assert module.betti([0, 3, 5], [99], 2).ravel().tolist() == [2, 1, 0]
    assert [len(wall) for wall in cavity_basis(module, 0, 99)] == [24, 24]


def test_an_imported_tetrahedron_fills_its_cavity(tmp_path):
    simplices = [s for size in (1, 2, 3, 4) for s in combinations(range(4), size)]
    grades = [(len(simplex), 0) for simplex in simplices]
    lines = [f"{' '.join(map(str, s))} ; {x} {y}" for s, (x, y) in zip(simplices, grades, strict=True)]
    (tmp_path / "solid.txt").write_text("--datatype bifiltration\n" + "\n".join(lines))
    loaded = emp.bifiltration(emp.load(tmp_path / "solid.txt")[0], "grade:x", "grade:y")
    for module in (emp.Bifiltration.from_simplices(simplices, grades), loaded):
        assert module.barcode((0, 0), (1, 0), 2).intervals.tolist() == [[3, 4]]
        assert [each.tolist() for each in module.bigraded_betti(2)] == [[[3, 0]], [[4, 0]], []]
        assert module.gril_gradient([(3.5, 5)], 2, ranks=1, ell=1).values.tolist() == [[0.5]]


@pytest.mark.parametrize("cliques", [True, False])
@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_awkward_graphs_have_no_cavity(name, cliques):
    for first in ("degree", "neighbors"):
        module = emp.bifiltration(AWKWARD_GRAPHS[name], first, "jaccard", cliques)
        assert not module.betti([0, 99], [0, 99], 2).any()
        assert len(module.bigraded_betti(2).generators) == len(module.barcode((0, 0), (1, 1), 2)) == 0


def test_h2_is_offered_only_where_there_is_room_for_a_cavity():
    assert View.of(nx.octahedral_graph(), "degree", "jaccard").degrees == (0, 1, 2)
    assert View.of(nx.octahedral_graph(), "degree", "jaccard", cliques=False).degrees == (0, 1)
    assert View.of(nx.triangular_lattice_graph(12, 20), "degree", "jaccard").degrees == (0, 1)


def test_h2_has_limits_of_its_own(monkeypatch):
    module = emp.bifiltration(hollow_graph(0, 30, 0.9), *PAIRS[3])
    monkeypatch.setattr(limits, "TETRAHEDRA", 100)
    with pytest.raises(emp.InputError, match="Too many tetrahedra for H2"):
        module.betti(STEPS, STEPS, 2)
    monkeypatch.setattr(limits, "CAVITY_TRIANGLES", 100)
    with pytest.raises(emp.InputError, match="Too many possible triangles for H2"):
        module.bigraded_betti(2)
    assert module.betti(STEPS, STEPS, 1).any()


@pytest.mark.parametrize("pair", [("codensity", "rips"), ("codensity", "alpha"), ("neighbors", "rips")])
@pytest.mark.parametrize("write", [rivet_text, scc_text])
def test_a_file_for_degree_two_holds_the_cavities_and_keeps_them(write, pair):
    points = np.random.default_rng(0).normal(size=(16, 3))
    [sphere] = emp.Dataset.from_points([points / np.linalg.norm(points, axis=1, keepdims=True)])
    module, degree = emp.bifiltration(sphere, *pair), 2
    axes = [module.cells.grades[0][:, 0].max() - np.arange(3) * 0.3 + 1e-6, np.linspace(0.01, 2.01, 30)]
    expected = module.betti(axes[0] * module.signs[0], axes[1], 2)
    assert expected.any()
    assert not expected[:, -1].any()
    module = emp.Bifiltration(module.cells, solid=partial(module.cells_for, 2))  # runs upward
    for _ in range(2):
        [read] = emp.load(("sphere.txt", write(module, degree=degree)))
        module, degree = emp.bifiltration(read, "grade:x", "grade:y"), None
        assert np.array_equal(module.betti(*axes, 2), expected)


def test_gudhi_gets_the_tetrahedra_that_were_given_or_asked_for():
    module = emp.bifiltration(nx.complete_graph(5), "degree", "jaccard")
    assert [module.to_gudhi(degree)[0].num_simplices() for degree in (None, 2)] == [25, 30]
    assert emp.Bifiltration.from_gudhi(*module.to_gudhi(2)).to_gudhi()[0].num_simplices() == 30
