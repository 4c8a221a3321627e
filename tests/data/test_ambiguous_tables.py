"""A table that could be two things is read right, or its message names the setting that decides."""

import pytest

from emp_core import InputError, load
from tests.data.files import edges, node_values, notes, read

WHOLE_NUMBERS = "caller,callee\n1,2\n2,3\n3,5\n"


@pytest.mark.parametrize("text", [WHOLE_NUMBERS, "a;b\n0;2\n1;0\n", "age,rooms,rent\n3,2,1.5\n2,5,2.5\n"])
def test_whole_numbers_under_unknown_names_need_their_kind(text):
    with pytest.raises(InputError, match=r"may be edges or points\. Set the kind"):
        read(text)
    rows = text.count("\n") - 1
    assert read(text, kind="edges")[0].n_edges == read(text, kind="points")[0].n_nodes == rows


def test_roles_or_the_files_name_settle_it_too():
    assert read(WHOLE_NUMBERS, roles={"caller": "source"})[0].n_edges == 3
    assert read(WHOLE_NUMBERS, "edges.csv")[0].n_edges == 3
    assert read(WHOLE_NUMBERS, "points.csv")[0].kind == "points"


def test_beside_a_graph_they_may_be_a_node_table():
    [graph] = load(("people.csv", "person,age\n1,30\n2,40\n"), ("calls.csv", "from,to\n1,2\n"))
    assert node_values(graph, "age") == {"1": 30, "2": 40}
    with pytest.raises(InputError, match=r"^calls\.csv.*edges or points"):
        load(("people.csv", "id,team\n1,red\n2,red\n"), ("calls.csv", WHOLE_NUMBERS))


@pytest.mark.parametrize(
    "table", ["Nr,name,age\n1,a,9\n2,b,8\n3,c,7\n5,d,6\n", "id,age\n1,9\n2,8\n3,7\n5,6\n"]
)
def test_a_node_table_that_lists_them_all_makes_them_edges(table):
    [graph] = load(("people.csv", table), ("calls.csv", WHOLE_NUMBERS + "1,3\n"))
    assert (graph.n_edges, node_values(graph, "age")) == (4, {"1": 9, "2": 8, "3": 7, "5": 6})


@pytest.mark.parametrize("text", ["x;y\n0;1\n1;0\n", "x,y,z\n0,1.5,2\n1.5,0,3\n2,3,0\n"])
def test_a_symmetric_square_under_x_and_y_needs_its_kind(text):
    with pytest.raises(InputError, match=r"may be matrix or points\. Set the kind"):
        read(text)
    assert read(text, kind="matrix")[0].nodes[:2] == ["x", "y"]
    assert read(text, kind="points")[0].point_columns[:2] == ("x", "y")


@pytest.mark.parametrize(
    ("text", "kind", "nodes", "note"),
    [
        ("1,0\n2,1\n", "graph", 3, "Read as an edge list"),
        ("0 1\n2 0\n", "graph", 3, "Read as an edge list"),
        ("0 5\n5 0\n", "graph", 2, "Read as a matrix"),
        ("A,B\n1,0.5\n0.5,1\n", "graph", 2, "Read as a matrix"),
        ("x;y\n1;2\n2;3\n", "points", 2, "Read as a point cloud"),
        (",0,1,2\n0,-5.7,1.5,4.6\n1,10.3,12.4,8.7\n2,4.1,11.5,8.3\n", "graph", 3, "Read as a matrix"),
    ],
)
def test_a_guess_at_a_small_square_is_noted(text, kind, nodes, note):
    data = read(text)
    assert (data[0].kind, data[0].n_nodes) == (kind, nodes)
    assert note in notes(data)


@pytest.mark.parametrize("title", ["Details,,Values\n", "Exported,today\nBy,me\n\n", "Calls\n\n"])
@pytest.mark.parametrize(
    "table", ["who,whom,minutes\n1a,2a,3\n2a,3a,4\n", ",1,2,3\n1,0,3,0\n2,3,0,4\n3,0,4,0\n"]
)
def test_titles_above_a_header_of_unknown_names(title, table):
    assert read(title + table)[0].edges == read(table)[0].edges
    assert read(table)[0].n_edges == 2


def test_a_header_is_one_even_if_nodes_have_its_names():
    assert edges(read("u,v,weight\nu,w,1\nw,v,2\n")[0], "weight") == {("u", "w"): 1, ("v", "w"): 2}


def test_a_matrix_may_have_numbers_for_row_names():
    assert edges(read("7,0,2,0\n8,2,0,3\n9,0,3,0\n")[0], "weight") == {("7", "8"): 2, ("8", "9"): 3}


def test_a_stray_word_in_a_matrixs_first_row_is_no_header():
    rows = [",".join("0" if i == j else "1.5" for j in range(6)) for i in range(6)]
    with pytest.raises(InputError, match=r"line 1: .*'#DIV/0!'"):
        read("\n".join(rows).replace("1.5", "#DIV/0!", 1))


def test_a_pivot_tables_totals_are_no_node():
    data = read(",A,B,C,Grand Total\nA,,1,2,3\nB,1,,4,5\nC,2,4,,6\nGrand Total,3,5,6,14\n")
    assert edges(data[0], "weight") == {("A", "B"): 1, ("A", "C"): 2, ("B", "C"): 4}
    assert "totals" in notes(data)


def test_a_last_row_that_is_no_sum_stays():
    assert read("from,to,weight\na,b,1\nb,c,2\ntotal,c,7\n")[0].n_edges == 3


def test_the_numbers_of_other_columns_settle_the_decimal_mark():
    [graph] = read("from;to;share;guests\na;b;0,5%;950\nb;c;12%;1.200\n")
    assert [graph.edge_attributes[name].tolist() for name in ("share", "guests")] == [[0.5, 12], [950, 1200]]
