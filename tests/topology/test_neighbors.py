"""`neighbors`, and complexes with several grades a cell, against their definitions."""

from itertools import product, takewhile

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import emp_core as emp
from emp_core.analysis.lasting import opening_cell
from emp_core.analysis.survivors import survivors
from emp_core.analysis.view import View
from emp_core.data.rivet_writer import rivet_text
from emp_core.data.scc_writer import scc_text
from emp_core.learn.counts import Counts
from emp_core.topology import traced
from tests import shapes
from tests.references import (
    AWKWARD_GRAPHS,
    below,
    gudhi_bars,
    gudhi_betti,
    limit_to_colimit_rank,
    random_complex,
    random_graph,
    resolved_betti,
    worm_points,
)


def literal(lengths, k, t, top=3):
    """The cliques among the nodes with at least k neighbors within t."""
    graph = nx.from_numpy_array((lengths <= t) & ~np.eye(len(lengths), dtype=bool))
    cliques = nx.enumerate_all_cliques(graph.subgraph(node for node, degree in graph.degree if degree >= k))
    return [tuple(sorted(clique)) for clique in takewhile(lambda each: len(each) <= top + 1, cliques)]


def rank_between(early, late, degree):
    bars = gudhi_bars(dict.fromkeys(late, 1.0) | dict.fromkeys(early, 0.0), degree)
    return bars.count((0, np.inf))


def rank_by_bars(module, p, q, degree):
    births, deaths, weights = module.signed_barcode(degree)
    born = (births * module.signs <= module.orient(p)).all(axis=1)
    return weights[born & (module.orient(q) < deaths * module.signs).all(axis=1)].sum()


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("seed", range(4))
def test_degree_rips_is_the_definition_cell_by_cell(seed, degree):
    random = np.random.default_rng(seed)
    points = random.normal(size=(14 + 3 * seed, 3))
    points = (points / np.linalg.norm(points, axis=1, keepdims=True)).round(1)
    lengths, ks, ts = squareform(pdist(points)), np.arange(len(points))[::-1], np.linspace(0.003, 1.903, 11)
    [cloud] = emp.Dataset.from_points([points])
    module, swapped = (
        emp.bifiltration(cloud, "neighbors", "rips"),
        emp.bifiltration(cloud, "rips", "neighbors"),
    )
    complexes = {(k, t): literal(lengths, k, t, degree + 1) for k in ks for t in ts}
    expected = np.reshape([gudhi_betti(each, degree) for each in complexes.values()], (len(ks), -1))
    assert np.array_equal(module.betti(ks, ts, degree), expected)
    assert np.array_equal(swapped.betti(ts, ks, degree).T, expected)
    assert np.array_equal(resolved_betti(module, ks, ts, degree), expected)
    assert np.array_equal(resolved_betti(swapped, ts, ks, degree).T, expected)
    for i, j in np.argwhere(expected)[::3]:
        p, q = (
            (ks[i], ts[j]),
            (ks[min(i + random.integers(4), len(ks) - 1)], ts[min(j + random.integers(2), 10)]),
        )
        rank = rank_between(complexes[p], complexes[q], degree)
        assert module.rank(p, q, degree) == rank_by_bars(module, p, q, degree) == rank
    assert expected.any() or degree > 0


@pytest.mark.parametrize("seed", range(12))
def test_a_weighted_graph_counts_its_strongest_edges_first(seed):
    graph, ks, ts = random_graph(seed, 20), np.arange(8)[::-1], np.arange(6)[::-1]
    lengths = -nx.to_numpy_array(graph, weight="c", nonedge=-np.inf)
    pair = "neighbors", "edge:c:desc"
    surfaces = emp.EMP(pair, thresholds=[ks, ts], flatten=False).fit_transform([random_graph(99), graph])[1]
    counts = Counts(pair, thresholds=[ks, ts], flatten=False).fit_transform([random_graph(99), graph])[1]
    for (i, k), (j, t) in product(enumerate(ks), enumerate(ts)):
        cells = literal(lengths, k, -t, 2)
        assert surfaces[:, i, j].tolist() == [gudhi_betti(cells, degree) for degree in (0, 1)]
        assert counts[:, i, j].tolist() == [sum(len(cell) == size for cell in cells) for size in (1, 2)]


def test_degree_rips_finds_a_ring_that_outliers_hide_from_rips():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 150)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.04, (150, 2))
    data = emp.Dataset.from_points([np.concatenate([ring, random.uniform(-1, 1, (30, 2))])])
    view = View.of(data[0], "neighbors", "rips")
    assert view.axes[0][-4:].tolist() == [3, 2, 1, 0]
    cell = opening_cell(view)
    assert view.betti(1)[cell] == 1
    assert view.axes[0][cell[0]] > 0
    lasting = (view.betti(1) == 1).sum(axis=1)
    assert lasting.max() >= 1.5 * lasting[-1]
    features = emp.GRIL(("neighbors", "rips"), resolution=50, degrees=(1,), flatten=False).fit_transform(data)
    assert np.array_equal(
        features[0, 0].reshape(100, 5), view.module.gril(list(product(np.arange(1, 11) / 10, repeat=2)))
    )


def with_two_grades(seed):
    """The union of two complexes, in which a simplex of both has two grades."""
    first, second = (random_complex(seed + step, most_nodes=7, top=5) for step in (0, 100))
    return {
        simplex: [each[simplex] for each in (first, second) if simplex in each] for simplex in first | second
    }


@pytest.mark.parametrize("seed", range(10))
def test_several_grades_a_cell_survive_files_and_give_the_literal_ranks(seed, tmp_path):
    grades, steps = with_two_grades(seed), np.arange(7)
    listed = [(simplex, grade) for simplex, own in grades.items() for grade in own]
    modules = [emp.Bifiltration.from_simplices(*zip(*listed, strict=True))]
    for name, write in (("a.txt", rivet_text), ("b.scc", scc_text)):
        (tmp_path / name).write_text(write(modules[0]))
        modules.append(emp.bifiltration(emp.load(tmp_path / name)[0], "grade:x", "grade:y"))
    for module, degree in product(modules, (0, 1, 2)):
        expected = [[gudhi_betti(below(grades, (x, y)), degree) for y in steps] for x in steps]
        assert module.betti(steps, steps, degree).tolist() == expected
        assert resolved_betti(module, steps, steps, degree).tolist() == expected
    for center, degree in product([(3, 3), (4, 3), (5, 5)], (0, 1)):
        rank = limit_to_colimit_rank(grades, worm_points(center, 1, 2, "band"), degree)
        assert modules[0].generalized_rank(center, 1, degree) == rank
        assert len(survivors(modules[0], center, 1, degree)) == rank


def test_an_edge_with_two_grades_joins_its_ends_from_either(tmp_path):
    (tmp_path / "edge.txt").write_text("--datatype bifiltration\n1 ; 1 0\n2 ; 0 1\n1 2 ; 2 1 1 2")
    module = emp.bifiltration(emp.load(tmp_path / "edge.txt")[0], "grade:x", "grade:y")
    assert module.betti(range(3), range(3), 0).tolist() == [[0, 1, 1], [1, 2, 1], [1, 1, 1]]
    assert [sorted(each.tolist()) for each in module.bigraded_betti(0)] == [
        [[0, 1], [1, 0]],
        [[1, 2], [2, 1]],
        [[2, 2]],
    ]


def test_the_file_of_degree_rips_holds_the_same_module(tmp_path):
    module = emp.bifiltration(random_graph(3), "neighbors", "edge:c")
    (tmp_path / "out.txt").write_text(rivet_text(module))
    again, ks, ts = (
        emp.bifiltration(emp.load(tmp_path / "out.txt")[0], "grade:x", "grade:y"),
        np.arange(9),
        np.arange(6),
    )
    assert len(module.simplices) == len(module.grades) > len(set(module.simplices))
    for degree in (0, 1):
        assert np.array_equal(again.betti(-ks, ts, degree), module.betti(ks, ts, degree))


@pytest.mark.parametrize("scale", ["dataset", "graph"])
@pytest.mark.parametrize("other", ["jaccard", "power"])
def test_at_no_neighbors_awkward_graphs_are_whole(other, scale):
    graphs = list(AWKWARD_GRAPHS.values())
    both = emp.EMP(("neighbors", other), scale=scale, flatten=False).fit_transform(graphs)
    assert np.array_equal(both[:, :, -1], emp.EMP((other,), scale=scale, flatten=False).fit_transform(graphs))
    assert np.isfinite(emp.GRIL((other, "neighbors"), scale=scale).fit_transform(graphs)).all()


@pytest.mark.parametrize("others", [(), ("degree",), ("alpha",), ("degree", "jaccard"), ("neighbors",)])
def test_it_needs_one_function_whose_edges_it_counts(others):
    with pytest.raises(emp.InputError, match="neighbors needs one other function"):
        emp.Grid.fit([nx.path_graph(3)], ("neighbors", *others))


def dense_cases(seed):
    """A noisy ring, a lattice with holes and many ties, and random weights with holes that never fill."""
    random = np.random.default_rng(seed)
    ring = shapes.ring(random, 60, noise=0.1)
    lattice = np.argwhere(random.random((9, 9)) < 0.7).astype(float)
    for points in (np.concatenate([ring, random.uniform(-1.5, 1.5, (15, 2))]), lattice):
        yield emp.Dataset.from_points([points])[0], "rips"
    graph = nx.gnp_random_graph(40, 0.25, seed=seed)
    nx.set_edge_attributes(graph, dict(zip(graph.edges, random.random(1000), strict=False)), "c")
    yield graph, "edge:c"


@pytest.mark.parametrize("degree", [0, 1])
@pytest.mark.parametrize("seed", range(4))
def test_rows_that_end_with_their_last_change_give_the_module_of_whole_rows(seed, degree, monkeypatch):
    def modules():
        for graph, other in dense_cases(seed):
            for pair in (("neighbors", other), (other, "neighbors")):
                yield emp.bifiltration(graph, *pair)
                yield emp.Grid.fit([graph], pair, 12).bifiltration(graph)

    def bars(module):
        return sorted(map(tuple, np.column_stack(module.signed_barcode(degree))))

    shortened, horizons = [], traced.horizons
    monkeypatch.setattr(traced, "horizons", lambda *given: shortened.append(1) or horizons(*given))
    short = list(map(bars, modules()))
    monkeypatch.setattr(traced, "has_horizons", lambda cells, degree: False)
    assert short == list(map(bars, modules()))
    assert all(short)
    assert len(shortened) >= 8
