import networkx as nx
import pytest

import emp_core as emp
from emp_core.data.choosing import GROUP_COLUMN
from emp_core.data.loading import prepare
from emp_core.learn.rereading import prepared_alike, to_plain


def paths(labels=None):
    return emp.Dataset.from_networkx([nx.path_graph(size) for size in range(2, 8)], labels)


def test_groups_are_a_column_and_label_only_unlabeled_data():
    groups = {"small": [0, 1, 2], "middle": [2, 3]}
    expected = ["small", "small", "middle", "middle", "rest", "rest"]
    assert prepare(paths(), groups=groups).labels.tolist() == expected
    labeled = prepare(paths([0, 1] * 3), groups=groups)
    assert (labeled.labels.tolist(), labeled.table[GROUP_COLUMN].tolist()) == ([0, 1] * 3, expected)


def test_a_subset_keeps_the_positions_so_that_it_can_be_narrowed():
    some = prepare(paths(), groups={"large": [4, 5]}, only=[5, 1, 3])
    assert (some.positions.tolist(), some.labels.tolist()) == ([1, 3, 5], ["rest", "rest", "large"])
    assert prepare(some, only=[3]).sizes.tolist() == [[5, 4]]


def test_new_graphs_for_a_model_are_not_chosen_among():
    options = prepare(paths(), groups={"a": [0]}, only=[0, 1], largest_component=True).options
    assert to_plain(options) == {"largest_component": True}
    assert (len(prepared_alike(paths(), options)), prepared_alike(paths(), options).labels) == (6, None)


@pytest.mark.parametrize("only", [[], [6], [-1], [0.5], [True], "12", 3, [[1]]])
def test_what_names_no_graphs_is_refused(only):
    with pytest.raises(emp.InputError, match="only"):
        prepare(paths(), only=only)
