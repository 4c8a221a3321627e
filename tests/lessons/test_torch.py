import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import emp_core as emp

if not os.environ.get("CI"):
    pytest.importorskip("torch")

import torch

from emp_core.torch import PersGRIL

GRAPHS = [nx.gnp_random_graph(9, 0.45, seed=1), nx.cycle_graph(5), nx.wheel_graph(6)]
NODES, EDGES = sum(map(len, GRAPHS)), sum(graph.size() for graph in GRAPHS)


def generic(count, seed, high=0.6):
    return torch.tensor(np.random.default_rng(seed).uniform(0, high, (count, 2)), requires_grad=True)


@pytest.mark.parametrize(("ell", "worm"), [(1, "band"), (2, "band"), (3, "band"), (2, "squares")])
@pytest.mark.parametrize("cliques", [True, False])
def test_gradcheck_on_node_and_edge_grades(ell, worm, cliques):
    layer = PersGRIL(centers=3, ell=ell, worm=worm, cliques=cliques)
    grades = generic(NODES, 0), generic(EDGES, 1)
    assert layer(GRAPHS, *grades).amax(dim=(0, 2, 3)).min() > 0
    assert torch.autograd.gradcheck(lambda *each: layer(GRAPHS, *each), grades)


def test_gradcheck_where_edges_tie_with_their_ends():
    assert torch.autograd.gradcheck(lambda nodes: PersGRIL(3)(GRAPHS, nodes), generic(NODES, 2))


def test_gradcheck_on_a_complex_with_its_own_triangles():
    simplices = [[0], [1], [2], [3], [0, 1], [1, 2], [0, 2], [1, 3], [2, 3], [0, 1, 2]]
    shape = emp.Bifiltration.from_simplices(simplices, np.zeros((10, 2)))
    grades = generic(4, 0, 0.2), generic(5, 1, 0.3), torch.tensor([[0.83, 0.91]]).double().requires_grad_()
    layer = PersGRIL(5, degrees=(1,))
    assert torch.autograd.gradcheck(lambda *each: layer([shape], *each), grades)
    layer([shape], *grades).sum().backward()
    assert grades[2].grad.abs().sum() > 0


def test_values_are_the_librarys_for_each_graph_of_a_batch():
    layer, nodes = PersGRIL([(0.5, 0.6), (0.9, 0.8)], ranks=3), generic(NODES, 3)
    found = layer(GRAPHS, nodes)
    assert found.shape == (3, 2, 2, 3)
    for graph, values, own in zip(GRAPHS, found, nodes.split([len(g) for g in GRAPHS]), strict=True):
        graph = graph.copy()
        nx.set_node_attributes(graph, {v: {"f": f, "g": g} for v, (f, g) in enumerate(own.tolist())})
        module = emp.bifiltration(graph, "node:f", "node:g")
        assert values.tolist() == [module.gril(layer.centers, degree, 3).tolist() for degree in (0, 1)]


def test_single_precision_and_empty_input():
    nodes = generic(1, 0).detach().float().requires_grad_()
    found = PersGRIL()([nx.empty_graph(0), nx.empty_graph(1)], nodes)
    found.sum().backward()
    assert found.dtype == nodes.grad.dtype == torch.float32
    assert found[0].abs().sum() == 0
    assert (nodes.grad < 0).all()  # an earlier vertex leaves more room for every worm
    assert PersGRIL()([], torch.zeros(0, 2)).shape == (0, 2, 16, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: PersGRIL()(GRAPHS, torch.zeros(3, 2)), rf"shape \({NODES}, 2\)"),
        (lambda: PersGRIL()(GRAPHS, torch.zeros(NODES, 2, dtype=torch.long)), "floating-point"),
        (lambda: PersGRIL()(GRAPHS, torch.full((NODES, 2), torch.nan)), "missing or infinite"),
        (lambda: PersGRIL()(GRAPHS[0], torch.zeros(9, 2)), "in a list"),
        (lambda: PersGRIL(degrees=(2,)), "degrees"),
        (lambda: PersGRIL(ell=3, worm="squares"), "not nested"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(emp.InputError, match=message):
        call()


def test_the_lessons_do_not_import_torch():
    code = "import sys, emp_core.lessons.ascent; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_two_way_edge_index_is_taken_as_it_is():
    graph, layer = nx.cycle_graph(5), PersGRIL(centers=3)
    generator = torch.Generator().manual_seed(0)
    nodes, edges = torch.rand((2, 5, 2), generator=generator, dtype=torch.float64) / 2
    edges.requires_grad_()
    expected = layer([graph], nodes, edges)
    [slopes] = torch.autograd.grad(expected.sum(), edges)
    one_way = torch.tensor(list(graph.edges)).T
    index = torch.cat([one_way.flip(0), torch.tensor([[2], [2]]), one_way], dim=1)
    found = layer(index, nodes, torch.cat([edges, edges[:1] + 9, edges]))
    assert slopes.any()
    assert torch.equal(found, expected)
    assert torch.allclose(torch.autograd.grad(found.sum(), edges)[0], slopes)
    with pytest.raises(emp.InputError, match="whole numbers from 0 to 3"):
        layer(index, nodes[:4])
