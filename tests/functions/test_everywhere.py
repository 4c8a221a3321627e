"""Formulas and Function objects, through the parts that take functions."""

import networkx as nx
import numpy as np
import pytest
from joblib import parallel_config

import emp_core as emp
from emp_core import cli


def collection(seed):
    """The classes differ only in the size of an attribute whose sign is random."""
    random, graphs = np.random.default_rng(seed), []
    for i in range(24):
        graph = nx.gnm_random_graph(9, 14, seed=seed + i)
        for edge in graph.edges:
            graph.edges[edge]["flow"] = random.choice([-1, 1]) * (1 + 3 * (i % 2) + random.random())
        graphs.append(graph)
    return emp.Dataset.from_networkx(graphs, np.arange(24) % 2)


DATA, UNSEEN = collection(0), collection(100)
FORMULA = "formula:abs(flow)"
MAGNITUDE = emp.Function("magnitude", "edge", lambda graph: np.abs(graph.edge_attributes["flow"]))


def test_a_formula_is_saved_with_its_model(tmp_path):
    result = emp.classify(DATA, emp.EMP(("degree", FORMULA), resolution=4), folds=2, trees=10)
    result.fit().save(tmp_path / "model.emp")
    predicted = emp.load_model(tmp_path / "model.emp").predict(UNSEEN)["prediction"]
    assert predicted.tolist() == UNSEEN.labels.tolist()


def test_python_code_is_used_by_a_model_but_not_saved(tmp_path):
    model = emp.classify(DATA, emp.EMP(("degree", MAGNITUDE), resolution=4), folds=2, trees=10).fit()
    assert model.predict(UNSEEN)["prediction"].tolist() == UNSEEN.labels.tolist()
    with pytest.raises(emp.InputError, match="formula"):
        model.save(tmp_path / "model.emp")


def test_the_pair_finder_takes_formulas_and_objects_alike():
    rankings = [
        emp.rank_pairs(DATA, functions=["degree", each], folds=2, trees=10, n_jobs=1)
        for each in (FORMULA, MAGNITUDE)
    ]
    assert rankings[0].score == rankings[1].score == 1


def test_an_object_is_computed_in_other_processes():
    fresh = emp.Function("magnitude", "edge", MAGNITUDE.compute, descending=True)
    with parallel_config(backend="loky", n_jobs=2):
        remote = emp.EMP(("degree", fresh), resolution=4).fit_transform(DATA)
    np.testing.assert_array_equal(
        remote, emp.EMP(("degree", f"{FORMULA}:desc"), resolution=4).fit_transform(DATA)
    )


def test_the_command_takes_a_formula(tmp_path, capsys):
    (edges := tmp_path / "edges.csv").write_text("source,target,flow\na,b,-2\nb,c,1\nc,d,-3\nd,a,1\n")
    assert cli.main(["features", str(edges), "-f", "degree", FORMULA, "-o", str(tmp_path / "out.csv")]) == 0
    assert "abs(edge.flow)" in (tmp_path / "out.csv").read_text()
