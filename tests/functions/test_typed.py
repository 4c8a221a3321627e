import networkx as nx
import pytest

import emp_core as emp
from emp_core.functions.registry import parse
from emp_core.functions.suitable import available
from emp_core.functions.typed import typed_function
from emp_core.plots.sketches import sketches

DATA = emp.Dataset.from_networkx([nx.karate_club_graph()])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (" Katz Centrality", "katz"),
        ("weight", "edge:weight"),
        ("edge:weight:desc", "edge:weight:desc"),
        ("hks:3", "hks:3"),
        ("near:club=Mr. Hi", "near:club=Mr. Hi"),
        ("= 1 / weight", "formula:1 / weight"),
        ("club == 'a:b'", "formula:club == 'a:b'"),
        ("formula:2 * degree", "formula:2 * degree"),
    ],
)
def test_typed_text_finds_its_function(text, name):
    assert typed_function(text, DATA, available(DATA)).name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("clsoeness", "did you mean closeness"),
        ("node:club", "holds text"),
        ("near:club=Hi", "No node's club is 'Hi'"),
        ("grade:x", "does not apply"),
    ],
)
def test_typed_text_that_cannot_work_is_refused(text, message):
    with pytest.raises(emp.InputError, match=message):
        typed_function(text, DATA, available(DATA))


def test_sketches_shade_by_value_and_skip_what_is_slow_or_fails():
    slow = emp.Function(
        "slow", "node", lambda graph: pytest.fail("computed"), seconds=lambda data: data.sizes[:, 0]
    )
    listed = [*map(parse, ["from:0", "jaccard", "power", "formula:1 / clustering"]), slow]
    graph = emp.Dataset.from_networkx([nx.path_graph(6)])[0]
    found = sketches(graph, listed)["functions"]
    assert found["from:0"] == {"shades": "07ELSZ", "span": "0 to 5"}
    assert found["jaccard"] == {"shades": "00000", "span": "0 everywhere"}
    assert "gets inf" in found["formula:1 / clustering"]["problem"]
    assert "Too slow" in found["slow"]["note"]
    assert "power" not in found
