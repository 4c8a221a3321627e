import math

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import emp_core as emp
from emp_core.functions.registry import parse
from emp_core.functions.values import collection_values
from tests.references import renumbered


def people(seed=0):
    graph, random = nx.gnm_random_graph(12, 20, seed=seed), np.random.default_rng(seed)
    graph.add_node(12)
    for node in graph:
        graph.add_node(node, age=int(random.integers(20, 26)), town="ABC"[node % 3], gap=node or None)
        graph.nodes[node].update({"body mass": random.random(), "µ": 2.0})
    for u, v in graph.edges:
        graph.add_edge(u, v, weight=random.normal(), amount=random.random() + 1)
    return graph


G = people()
AGE, TOWN = dict(G.nodes("age")), dict(G.nodes("town"))
WEIGHTS = [weight for *_, weight in G.edges(data="weight")]

ON_NODES = {
    "-age ** 2 / 4 + age % 3 - age // 2": lambda n: -(AGE[n] ** 2) / 4 + AGE[n] % 3 - AGE[n] // 2,
    "log(age) * sqrt(degree) + pi": lambda n: math.log(AGE[n]) * G.degree[n] ** 0.5 + math.pi,
    "21 < age <= 24 and not degree == 3": lambda n: 21 < AGE[n] <= 24 and G.degree[n] != 3,
    "age if town == 'A' or degree > 3 else 0": lambda n: AGE[n] if TOWN[n] == "A" or G.degree[n] > 3 else 0,
    'town not in ("A", "C")': lambda n: TOWN[n] == "B",
    'node["body mass"] * µ': lambda n: 2 * G.nodes[n]["body mass"],
    "fill(gap, -1) + missing(gap) / 2": lambda n: n or -0.5,
    "max(age, 22, 7 * degree)": lambda n: max(AGE[n], 22, 7 * G.degree[n]),
    "rank(age)": lambda n: stats.rankdata(list(AGE.values()))[n],
    "zscore(age)": lambda n: stats.zscore(list(AGE.values()))[n],
    "zscore(0.1 * µ)": lambda n: 0,
    "age - median(age) + mean(amount > 0)": lambda n: AGE[n] - np.median(list(AGE.values())) + 1,
    "neighbor_sum(age)": lambda n: sum(AGE[m] for m in G[n]),
    "neighbor_mean(age)": lambda n: np.mean([AGE[m] for m in G[n]] or 0),
    "neighbor_max(amount)": lambda n: max((G[n][m]["amount"] for m in G[n]), default=0),
    "neighbor_sum(weight * (v.age - u.age))": lambda n: sum(
        G[n][m]["weight"] * (AGE[m] - AGE[n]) for m in G[n]
    ),
    "hks(1) + near(town='A')": lambda n: sum(emp.function_values(G, f)[n] for f in ("hks:1", "near:town=A")),
    "2": lambda n: 2,
}
ON_EDGES = {
    "abs(weight)": lambda u, v: abs(G[u][v]["weight"]),
    "abs(u.age - v.age)": lambda u, v: abs(AGE[u] - AGE[v]),
    "log(amount)": lambda u, v: math.log(G[u][v]["amount"]),
    "u.town == v.town": lambda u, v: TOWN[u] == TOWN[v],
    "amount * u.degree * v.degree": lambda u, v: G[u][v]["amount"] * G.degree[u] * G.degree[v],
    "rank(weight) / max(age)": lambda u, v: (
        (1 + sorted(WEIGHTS).index(G[u][v]["weight"])) / max(AGE.values())
    ),
    "1 - jaccard": lambda u, v: 1 - next(nx.jaccard_coefficient(G, [(u, v)]))[2],
}


@pytest.mark.parametrize("text", ON_NODES)
def test_a_node_formula_equals_python(text):
    assert emp.function_values(G, f"formula:{text}") == pytest.approx([float(ON_NODES[text](n)) for n in G])


@pytest.mark.parametrize("text", ON_EDGES)
def test_an_edge_formula_equals_python(text):
    expected = [float(ON_EDGES[text](*edge)) for edge in G.edges]
    assert emp.function_values(G, f"formula:{text}:desc") == pytest.approx(expected)


@pytest.mark.parametrize("text", ["rank(age) + zscore(neighbor_mean(weight))", "zscore(abs(u.age - v.age))"])
def test_ranks_and_means_stay_within_each_graph(text):
    graphs = [people(1), people(2)]
    together = collection_values(emp.Dataset.from_networkx([*graphs, nx.Graph()]), f"formula:{text}")
    apart = [value for graph in graphs for value in emp.function_values(graph, f"formula:({text})")]
    assert together.tolist() == apart


def test_sums_do_not_depend_on_the_numbering():
    name = "formula:zscore(neighbor_sum(amount * v.age / 7))"
    assert sorted(emp.function_values(G, name)) == sorted(emp.function_values(renumbered(G, 3), name))


def test_small_values_beside_huge_ones_are_kept():
    assert len(set(emp.function_values(G, "formula:10 ** (5 * rank(node['body mass']))"))) == len(G)


def test_a_name_says_where_its_attributes_are_only_if_it_must():
    data = emp.Dataset.from_networkx([G])
    assert parse("formula:log(amount):desc", data).name == "formula:log(edge.amount):desc"
    for name in ("formula:abs(weight)", "formula:age / 2", "formula:amount * (u.age + v.age)"):
        assert parse(name, data) == parse(name)
    heavy = nx.path_graph(3)
    nx.set_node_attributes(heavy, 70, "weight")
    assert emp.function_values(heavy, "formula:weight / degree").tolist() == [70, 35, 70]


def test_a_formula_gives_the_lengths_of_a_power_filtration():
    expected = nx.floyd_warshall_numpy(G, weight="amount")
    np.testing.assert_allclose(emp.function_values(G, "power:formula:2 * amount"), 2 * expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("abs(wieght)", r"at 'wieght' \(character 5\).*did you mean weight"),
        ("µ + sqr(age)", r"at 'sqr' \(character 5\).*did you mean sqrt"),
        ("abs(age", r"character 4.*never closed"),
        ("body mass", r'node\["the name"\]'),
        ("age ^ 2", r"written \*\*"),
        ("log(age, 2)", "takes 1, not 2"),
        ("age * weight", r"at 'age'.*is on the nodes"),
        ("u.jaccard + v.jaccard", "is on the edges"),
        ("power + 1", "only functions on nodes and on edges"),
        ("hks(0)", "time above 0"),
        ("u.age - v.age", "depends on which end is u: the edge '0' – "),
        ("rank(u.age) + rank(v.age)", "depends on which end"),
        ("town + 1", "'town' is text"),
        ("1 / degree", "the node '12' gets inf"),
        ("gap > 3", "the node '0' gets no number"),
        ("log(weight)", r"the edge '\d+' – '\d+' gets no number"),
        ("9 ** 9 ** 9", "gets inf"),
        ("-" * 500 + "age", "nested"),
        ("age+" * 300 + "1", "1,000 characters"),
        ("(1<" * 30 + "age" + "<2)" * 30, "too many comparisons"),
        ("age\0", "formula"),
        ("print(1)", "no such operation"),
        ("age.real.imag", "only numbers, names"),
        ("(lambda: 1)()", "only numbers, names"),
        ("[1, 2]", "only numbers, names"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_its_cause(text, message):
    with pytest.raises(emp.InputError, match=message):
        emp.function_values(G, f"formula:{text}")
