from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

import emp_core as emp
from emp_core.learn.copies import first_copies, with_copy_in_training
from emp_core.learn.splits import make_splits
from emp_core.learn.task import make_task
from tests.learn.collections import table

SUBJECTS = np.repeat(np.arange(20), 4)


def splits_of(data, split=None, **settings):
    return make_splits(data, make_task(data, "y"), split, **settings)


def as_lists(folds):
    return [(train.tolist(), test.tolist()) for train, test in folds]


def crosses(groups, folds):
    return any(set(groups[train]) & set(groups[test]) for train, test in folds)


@pytest.mark.parametrize("name", ["subject", "Patient ID", "participant_id", "src_subject_id", "USUBJID"])
def test_repeated_subjects_are_held_out_whole_by_default_inside_folds_too(name):
    data = table(y=SUBJECTS % 2, **{name: SUBJECTS})
    splits = splits_of(data, repeats=2)
    assert splits.setting == f"group:{name}"
    assert not crosses(SUBJECTS, splits.folds)
    assert all(data.columns["y"][test].tolist().count(1) == 4 == len(test) / 2 for _, test in splits.folds)
    assert as_lists(splits.folds[:10]) != as_lists(splits.folds[10:])
    train = splits.folds[0][0]
    inner = splits.inner(make_task(data, "y"), train)
    assert not crosses(SUBJECTS, inner)
    assert sorted(np.concatenate([test for _, test in inner])) == train.tolist()
    assert "on both sides" in splits_of(data, "random").notes[0]


@pytest.mark.parametrize(
    "columns", [{"subject": range(80)}, {"patient": ["yes", "no"] * 40}, {"subject_age": SUBJECTS}]
)
def test_other_columns_group_nothing(columns):
    assert splits_of(table(y=SUBJECTS % 2, **columns)).setting == "random"


def test_the_rare_classes_of_several_targets_are_shared_out():
    data = table(y=np.arange(40) < 4, z=np.arange(40) >= 36, once=np.arange(40) == 20)
    for _, test in make_splits(data, make_task(data, ["y", "z", "once"]), folds=4).folds:
        assert data.columns["y"][test].sum() == data.columns["z"][test].sum() == 1
        assert 8 <= len(test) <= 12


def test_few_groups_are_each_a_fold():
    splits = splits_of(table(y=[0, 1] * 6, site=list("aaaabbbbcccc")), "group:site", folds=10)
    assert sorted(test.tolist() for _, test in splits.folds) == [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]


def test_scaffolds(tmp_path):
    pytest.importorskip("rdkit")
    smiles = ["c1ccccc1O", "Nc1ccccc1", "C1CCCCC1", "CC1CCCCC1", "CCO", "OCC", "CCC"]
    (tmp_path / "m.csv").write_text("smiles,y\n" + "".join(f"{s},{i / 4}\n" for i, s in enumerate(smiles)))
    splits = splits_of(emp.load(tmp_path / "m.csv"), "scaffold")
    assert sorted(test.tolist() for _, test in splits.folds) == [[0, 1], [2, 3], [4, 5], [6]]


@pytest.mark.parametrize("as_text", [False, True])
def test_time_only_looks_back(as_text):
    days = np.datetime64("2024-01-01") + np.random.default_rng(0).integers(30, size=90)
    data = table(y=np.linspace(0, 1, 90), day=days.astype(str) if as_text else days)
    splits = splits_of(data, "time:day", folds=4)
    inner = splits.inner(make_task(data, "y"), splits.folds[-1][0])
    assert len(splits.folds) == 4
    assert all(days[train].max() < days[test].min() for train, test in splits.folds + inner)
    assert sum(map(len, splits.folds[-1])) == 90


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("set", ["Train", "test", "valid", "train"], [([0, 3], [1])]),
        ("set", ["train", "val", None, "train"], [([0, 3], [1])]),
        ("is_test", [False, True, False, False], [([0, 2, 3], [1])]),
        ("is_train", [1, 0, 1, 1], [([0, 2, 3], [1])]),
        ("fold", [10, 2, -1, 2], [([0, 2], [1, 3]), ([1, 2, 3], [0])]),
    ],
)
def test_given_splits(name, values, expected):
    assert as_lists(splits_of(table(y=[0, 1, 0, 1], **{name: values}), f"given:{name}").folds) == expected


def test_splitters_and_lists_give_their_own_folds_without_the_gaps():
    y = SUBJECTS % 2.0
    data = table(y=y, subject=SUBJECTS)
    stratified = StratifiedKFold(4, shuffle=True, random_state=1)
    assert as_lists(splits_of(data, stratified).folds) == as_lists(stratified.split(y, y))
    by_group = list(GroupKFold(5).split(y, y, SUBJECTS))
    for split in (GroupKFold(5), by_group, iter(by_group)):
        splits = splits_of(data, split)
        assert as_lists(splits.folds) == as_lists(by_group)
        assert splits.groups.tolist() == SUBJECTS.tolist()
    splits = splits_of(table(y=[0.5, np.nan, 2, 3]), KFold(2))
    assert as_lists(splits.folds) == [([2, 3], [0]), ([0], [2, 3])]
    assert splits.notes == ("Left out: 1 graph without y.",)


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ("groups", "split must be"),
        (3, "split must be"),
        (KFold, "split must be"),
        ("group:nope", "no column 'nope'"),
        ("group:same", "same same"),
        ("time:same", "two different values"),
        ("time:set", "no time"),
        ("given:set", "neither train"),
        ("given:same", "to train on"),
        ("scaffold", "needs molecules"),
        (GroupKFold(2), "needs groups"),
        (KFold(9), "cannot split"),
        ([([0, 1], [1, 2])], "both in training and in the test"),
        ([([0, 1], [9])], "positions from 0 to 3"),
        ([0, 1], "must be .train, test."),
        ([], "no graph"),
    ],
)
def test_unusable_splits_are_explained(split, message):
    with pytest.raises(emp.InputError, match=message):
        splits_of(table(y=[0, 1, 0, 1], same=[1] * 4, set=["train", "test", "x", "x"]), split)


def renumbered(graph, rng):
    copy = nx.Graph()
    copy.add_nodes_from((node, graph.nodes[node]) for node in rng.permutation(len(graph)).tolist())
    copy.add_edges_from(graph.edges(data=True))
    return copy


def test_identical_graphs_are_those_that_networkx_finds_isomorphic():
    rng = np.random.default_rng(0)
    graphs = [nx.random_regular_graph(degree, 8, seed=seed) for degree in (2, 3) for seed in range(12)]
    for graph in graphs:
        nx.set_node_attributes(graph, "C", "label")
        nx.set_edge_attributes(graph, 1.0, "weight")
    for graph in graphs[::2]:
        graph.nodes[0]["label"] = "N"
    for graph in graphs[::3]:
        graph.edges[next(iter(graph.edges))]["weight"] = 2.0
    graphs += [renumbered(graph, rng) for graph in graphs[::2]]
    first = first_copies(emp.Dataset.from_networkx(graphs))
    for i, j in combinations(range(len(graphs)), 2):
        assert (first[i] == first[j]) == nx.is_isomorphic(graphs[i], graphs[j], dict.__eq__, dict.__eq__)


def test_test_graphs_with_a_copy_in_training():
    data = emp.Dataset.from_networkx([nx.path_graph(4), nx.star_graph(3)] * 2 + [nx.path_graph([2, 0, 3, 1])])
    assert with_copy_in_training(data, [(np.array([0]), np.array([1, 3, 4]))]).tolist() == [4]
