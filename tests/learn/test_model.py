"""Fitting on all graphs, saving, and predicting new ones."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import FunctionTransformer

import emp_core as emp
from emp_core.data.loading import prepare
from emp_core.learn.columns import GraphSizes
from emp_core.learn.rereading import from_plain, read_alike, to_plain
from tests.learn.collections import planted, rings, scans, with_table

QUICK = {"folds": 2, "trees": 8, "baselines": False, "n_jobs": 1}
PAIR = emp.EMP(("node:a", "node:b:desc"), resolution=5)


@pytest.fixture(scope="module")
def model():
    return emp.evaluate(planted(), PAIR, **QUICK).fit()


@pytest.mark.parametrize("kind", ["forest", "linear"])
@pytest.mark.parametrize("target", ["label", "number"])
def test_a_saved_model_predicts_as_scikit_learns_pipeline_does(kind, target, tmp_path):
    data, new = planted(30), planted(10, seed=1)
    data = with_table(data, number=(data.labels == "along") + np.linspace(0, 1, 30))
    features = [PAIR, emp.GRIL(("degree", "formula:abs(u.a - v.a)"), centers=2, resolution=6), GraphSizes()]
    result = emp.evaluate(data, features, target, model=kind, **QUICK)
    result.fit().save(tmp_path / "model.emp")
    table = emp.load_model(tmp_path / "model.emp").predict(new)
    pipeline = result.pipeline.fit(data, data.columns[target])
    assert table["prediction"].tolist() == pytest.approx(pipeline.predict(new).tolist())
    pd.testing.assert_frame_equal(table, result.fit().predict(new))
    if target == "label":
        np.testing.assert_allclose(table[["probability against", "probability along"]].sum(axis=1), 1)


def test_a_prediction_does_not_depend_on_the_other_graphs(model):
    new = planted(6, seed=2)
    alone = pd.concat([model.predict([graph]) for graph in new], ignore_index=True)
    pd.testing.assert_frame_equal(alone.drop(columns="name"), model.predict(new).drop(columns="name"))
    assert list(model.predict([])) == list(alone)


def test_each_of_several_targets_has_its_columns():
    data = planted(40)
    data = with_table(data, flag=np.where(np.arange(40) < 5, np.nan, data.labels == "along"))
    model = emp.load_model(emp.evaluate(data, PAIR, ["label", "flag"], **QUICK).fit().to_bytes())
    new = planted(20, seed=3)
    table = model.predict(new)
    assert (table["label prediction"] == new.labels).mean() > 0.8
    assert (table["flag prediction"] == (new.labels == "along")).mean() > 0.8
    assert "flag probability 1" in table


def test_a_graph_that_lacks_an_attribute_gets_the_reason_and_the_others_a_prediction(model):
    new = [*planted(3, seed=4), nx.path_graph(3), *planted(2, seed=5)]
    table = model.predict(new)
    assert table["prediction"].isna().tolist() == [False] * 3 + [True] + [False] * 2
    assert "'a'" in table["note"][3]
    assert not table["unlike_training"][3]
    with pytest.raises(emp.InputError, match="cannot predict these graphs"):
        model.predict(rings(2, 2))


def test_there_is_a_row_for_each_record_of_a_molecule_table(tmp_path):
    pytest.importorskip("rdkit")
    chains = emp.Dataset.from_smiles(["C" * n + end for n in range(1, 9) for end in ("O", "N")])
    model = emp.evaluate(with_table(chains, size=chains.sizes[:, 0] / 4), GraphSizes(), **QUICK).fit()
    (tmp_path / "new.csv").write_text("name,smiles\na,CCO\nb,C(((\nc,CCCCl\nd,\ne,CCCCCCCN\n")
    table = model.predict(tmp_path / "new.csv")
    assert table["name"].tolist() == list("abcde")
    assert table["prediction"].isna().tolist() == [False, True, False, True, False]
    assert (table["note"] != "").tolist() == [False, True, True, True, False]
    assert table["note"][table["unlike_training"]].tolist() == ["No training graph has a node labeled Cl."]
    assert table["prediction"][0] < table["prediction"][4]


def test_only_graphs_unlike_all_training_graphs_are_flagged():
    data = rings(3, 40)
    model = emp.evaluate(data, emp.EMP(resolution=4), **QUICK).fit()
    assert not model.predict(data)["unlike_training"].any()
    assert model.predict(rings(3, 40, seed=1))["unlike_training"].mean() < 0.05
    strangers = model.predict(
        [nx.path_graph(200), nx.star_graph(13), nx.complete_graph(12), nx.empty_graph(1)]
    )
    assert strangers["unlike_training"].all()
    assert strangers["note"][0] == "Its number of nodes is 200, and in training it was 10 to 14."


def test_new_files_are_read_as_the_training_files_were(tmp_path):
    rows = "".join(f"g{g};a;{end};{g},5;{g % 2}\n" for g in range(8) for end in "bc")
    (tmp_path / "old.csv").write_text(f"net;x;y;cost;kind\n{rows}")
    (tmp_path / "new.csv").write_text("net;x;y;cost\nn;a;b;2,5\nm;a;b;1\n")
    roles = {"net": "graph", 2: "source", "y": "target", "cost": "weight", "kind": "label"}
    data = emp.load(tmp_path / "old.csv", roles=roles, decimal=",")
    model = emp.load_model(emp.evaluate(data, emp.EMP(("edge:weight",)), **QUICK).fit().to_bytes())
    assert model.options == {"roles": roles, "decimal": ","}
    assert model.read(tmp_path / "new.csv")[0].edge_attributes["weight"].tolist() == [2.5]
    assert model.predict(tmp_path / "new.csv")["name"].tolist() == ["n", "m"]


def test_loaded_graphs_are_prepared_as_the_training_graphs_were():
    whole = scans(6)
    thinned = prepare(whole, strongest=np.float32(0.5), missing={"edge:weight": 0})
    model = emp.load_model(emp.evaluate(thinned, GraphSizes(), **QUICK).fit().to_bytes())
    for data in (whole, thinned):
        assert not model.predict(data)["unlike_training"].any()
    assert model.predict(prepare(whole, per_node=9))["unlike_training"].all()


def test_the_options_of_one_uploaded_file_pass_to_the_next():
    saved = from_plain(to_plain({"per_file": {"old.csv": {"kind": "points", "header": None}}}))
    assert read_alike([("new.csv", b"1,2\n2,3\n3,1\n")], saved, {})[0].kind == "points"


def test_what_a_file_cannot_hold_still_predicts_but_is_not_saved():
    own = emp.Function("twice", "node", lambda graph: np.arange(graph.n_nodes) * 2.0)
    sizes = FunctionTransformer(lambda graphs: graphs.sizes)
    for features, message in [(emp.EMP((own, "degree")), "own Python code"), (sizes, "FunctionTransformer")]:
        model = emp.evaluate(rings(2, 4), features, **QUICK).fit()
        assert len(model.predict(rings(2, 1))) == 2
        with pytest.raises(emp.InputError, match=message):
            model.to_bytes()
