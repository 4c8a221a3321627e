from collections import Counter

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.analysis import ranks, summands
from emp_core.analysis.slices import Line, Row, slice_of
from emp_core.analysis.view import View
from emp_core.topology.cycles import components
from tests.references import AWKWARD_GRAPHS, random_graph, rank


def random_view(seed):
    return View.of(random_graph(seed, 16, 7), "node:a", "edge:c", 8)


@pytest.mark.parametrize("seed", range(6))
def test_the_lit_bars_add_up_to_the_rank(seed):
    view, random = random_view(seed), np.random.default_rng(seed)
    for degree in (0, 1):
        for cells in np.sort(random.integers(view.shape, size=(10, 2, 2)), axis=1).tolist():
            positive, negative = ranks.totals(ranks.bars_across(view, degree, *cells))
            assert positive - negative == view.module.rank(*map(view.point, cells), degree)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("along", [Line(), Line(20, 0.1), Line(0, 0.2), Line(90, -0.3), Row(1)], ids=str)
def test_a_summands_bars_count_its_classes_along_the_line(seed, along):
    view = random_view(seed)
    cut = slice_of(view, along)
    for degree in (0, 1):
        owners, spans = summands.bar_summands(view, along, degree), cut.spans(degree)
        for number in summands.leading(view, degree):
            own = spans[owners == number]
            alive = [np.sum((own[:, 0] <= step) & (step < own[:, 1])) for step in range(len(cut.cells))]
            assert alive == [summands.region(view, degree, number)[cell] for cell in cut.cells]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("degree", [1, 2])
def test_the_summands_classes_are_a_basis_of_a_cells_homology(seed, degree):
    view = View.of(random_graph(seed + 3, 14, 7), "edge:c", "edge:d", 8)
    numbers = tuple(range(len(summands.decomposition(view, degree).summands)))
    cell = tuple(np.argwhere(view.betti(degree) == view.betti(degree).max())[-1].tolist())
    complex_ = nx.Graph(view.module.edges[view.module.subcomplex(*view.point(cell)).edges].tolist())
    cliques = [tuple(sorted(each)) for each in nx.enumerate_all_cliques(complex_)]
    bit = {clique: 1 << place for place, clique in enumerate(cliques)}

    def faces(simplex):
        return [simplex[:i] + simplex[i + 1 :] for i in range(len(simplex))]

    boundaries = [sum(map(bit.get, faces(each))) for each in cliques if len(each) == degree + 2]
    chains = [
        list(map(tuple, each.simplices.tolist())) for each in summands.classes_at(view, degree, cell, numbers)
    ]
    for chain in chains:
        assert not any(
            count % 2 for count in Counter(face for each in chain for face in faces(each)).values()
        )
    cycles = [sum(map(bit.__getitem__, chain)) for chain in chains]
    assert rank(boundaries + cycles) - rank(boundaries) == len(cycles) == view.betti(degree)[cell]


def test_each_of_three_clusters_is_the_component_of_one_summand():
    random = np.random.default_rng(0)
    points = np.repeat([[0, 0], [3, 0], [0, 5]], 15, axis=0) + random.normal(0, 0.1, (45, 2))
    view = View.of(emp.Dataset.from_points([points])[0], "codensity", "rips", 20)
    cell = (view.shape[0] - 1, int(np.searchsorted(view.axes[1], 1.0)) - 1)
    assert components(view.module, *view.point(cell)).max() == 2
    classes = summands.classes_at(view, 0, cell, (0, 1, 2))
    assert (
        sorted(each.simplices.ravel().tolist() for each in classes) == np.arange(45).reshape(3, 15).tolist()
    )


@pytest.mark.parametrize("name", [name for name, graph in AWKWARD_GRAPHS.items() if len(graph)])
@pytest.mark.parametrize("degree", [0, 1])
def test_the_figures_are_valid_and_their_tables_add_up(name, degree):
    view = View.of(AWKWARD_GRAPHS[name], "degree", "forman_ricci", 4)
    last = (view.shape[0] - 1, view.shape[1] - 1)
    figures = [
        plots.summand_regions(view, degree, cells=[last]),
        plots.signed_bars(view, degree, [(0, 0), last], boxes=True),
        plots.summands_on_graph(view, degree, last),
    ]
    regions, bars, classes = map(plots.figure_table, figures)
    assert regions.filter(like="summand").sum(axis=1).tolist() == view.betti(degree).ravel().tolist()
    assert (
        bars["weight"][np.isinf(bars.filter(like="at death")).all(axis=1)].sum() == view.betti(degree)[last]
    )
    assert classes.iloc[:, 1].nunique() == view.betti(degree)[last]
    for figure in figures:
        type(figure)(figure.to_dict())  # which validates it
