import pickle
from copy import deepcopy
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from sklearn.base import clone

import emp_core as emp
from emp_core.functions.registry import FUNCTIONS, Function, parse
from emp_core.functions.suitable import available
from emp_core.functions.ties import merge_in_each, merge_ties, tolerance

GRAPHS = [nx.gnm_random_graph(10, 18, seed=seed) for seed in range(4)]


def degrees(graph):
    return np.bincount(graph.edge_index.ravel(), minlength=graph.n_nodes)


def constant(value, **options):
    return Function("mine", "node", lambda graph: [value] * graph.n_nodes, **options)


def test_replacing_or_deleting_an_entry_takes_effect(monkeypatch):
    graph = nx.path_graph(2)
    for value in (1, 2):
        monkeypatch.setitem(FUNCTIONS, "mine", constant(value))
        assert emp.function_values(graph, "mine").tolist() == [value] * 2
        assert emp.function_values(graph, "formula:3 * mine").tolist() == [3 * value] * 2
    del FUNCTIONS["mine"]
    with pytest.raises(emp.InputError, match="Unknown function"):
        emp.function_values(graph, "mine")


def test_a_built_in_function_can_be_replaced(monkeypatch):
    assert emp.function_values(nx.path_graph(2), "degree").tolist() == [1, 1]
    monkeypatch.setitem(FUNCTIONS, "degree", replace(FUNCTIONS["degree"], compute=lambda graph: [4, 5]))
    assert emp.function_values(nx.path_graph(2), "degree").tolist() == [4, 5]


def test_a_function_that_needs_nothing_is_offered(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "mine", constant(1, needs="nothing"))
    assert "mine" in available(emp.Dataset.from_networkx(GRAPHS))


@pytest.mark.parametrize("descending", [False, True])
def test_an_object_goes_where_a_name_does(descending):
    before, name = dict(FUNCTIONS), "degree:desc" if descending else "degree"
    mine = Function("mine", "node", degrees, descending=descending)
    expected = emp.EMP((name, "jaccard"), resolution=5).fit_transform(GRAPHS)
    fitted = pickle.loads(pickle.dumps(clone(emp.EMP((mine, "jaccard"), resolution=5)).fit(GRAPHS)))
    np.testing.assert_array_equal(fitted.transform(GRAPHS), expected)
    grids = [emp.bifiltration(GRAPHS[0], each, "power").betti([2, 4], [1, 2], 0) for each in (mine, name)]
    np.testing.assert_array_equal(*grids)
    assert before == FUNCTIONS


def test_the_digest_follows_the_definition():
    mine = Function("mine", "node", degrees)
    assert deepcopy(mine).digest == parse(pickle.loads(pickle.dumps(mine.name))).digest == mine.digest
    assert mine.name == "mine" == constant(1).name != mine.name
    assert parse("hks:1").digest == parse("hks:1.0:desc").digest != parse("hks:2").digest
    assert parse("power:jaccard").digest != parse("power:edge_betweenness").digest


def test_a_pair_function_may_give_a_matrix():
    gap = Function("gap", "pair", lambda graph: abs(np.subtract.outer(*[np.arange(graph.n_nodes)] * 2)))
    np.testing.assert_array_equal(*(emp.function_values(nx.path_graph(4), each) for each in (gap, "power")))


@pytest.mark.parametrize(
    ("result", "message"),
    [([1], "one number per node"), (["a", "b"], "array of numbers"), ([1, np.nan], "is not finite")],
)
def test_a_wrong_result_is_refused(result, message):
    with pytest.raises(emp.InputError, match=message):
        emp.function_values(nx.path_graph(2), Function("mine", "node", lambda graph: result))


def test_ties_merge_in_a_collection_as_in_each_graph():
    random = np.random.default_rng(0)
    parts = [random.integers(3, size=9) * (1 + 1e-14 * random.random(9)) for _ in range(5)]
    parts += [np.empty(0), np.append(4e-10 * random.permutation(50), 1)]
    values = np.concatenate(parts)
    merge_in_each(values, np.cumsum([0, *map(len, parts)]))
    assert values.tolist() == [value for part in parts for value in merge_ties(part, tolerance(part))]
