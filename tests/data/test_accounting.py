"""A reading accounts for every line and cell, or else the possible readings are offered."""

import re
import zipfile
from io import BytesIO

import numpy as np
import pytest
from openpyxl import Workbook
from scipy.spatial.distance import pdist, squareform

from emp_core import InputError, load
from emp_core.data.loading import attempt
from emp_core.data.readers.reading import Ambiguous
from tests.data.files import edges, node_values, notes, read, written, zipped

CONTACTS = [(100, 11, 12), (120, 11, 13), (140, 12, 13), (160, 11, 12), (180, 13, 14), (200, 12, 13)]
RING = "from,to\nAnn,Bo\nBo,Cy\nCy,Di\nDi,Ann\n"


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def answers(text, name="data.csv"):
    """The graph of each reading that is offered, by its title."""
    with pytest.raises(Ambiguous, match=f"^{name}") as question:
        read(text, name)
    return {title: read(text, name, **options)[0] for title, options in question.value.choices.items()}


@pytest.mark.parametrize("extra", [(), ("B", "A")])
def test_a_first_column_of_times_is_asked_about(extra):
    found = answers(lines([row + extra for row in CONTACTS], " "), "contacts.dat")
    assert edges(found["Time, source, target"], "time") == {
        ("11", "12"): 100,
        ("11", "13"): 120,
        ("12", "13"): 140,
        ("13", "14"): 180,
    }
    assert (found["Source, target, weight"].n_edges, found["Point cloud"].n_nodes) == (6, 6)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("a;b;c;d\nb;c\nc;d;e\ne;a\n", (5, 7)),
        ("a,b,c,d\nb,c,,\nc,d,e,\ne,a,,\n", (5, 7)),
        ("a b c d\nb c\nc d\ne a\n", (5, 6)),
        ("1 2 3 4 5 6\n2 3\n3 4 5\n7\n", (7, 8)),
        ("a,b,c\nb,c,d\nc,d,a\nd,a,b\n", (4, 6)),
        ("hub,one,two,three\nstar,four\nstar,hub\n", (6, 5)),
    ],
)
def test_rows_of_neighbors_are_asked_about(text, size):
    graph = answers(text)["Adjacency list"]
    assert (graph.n_nodes, graph.n_edges) == size


@pytest.mark.parametrize(
    "text",
    [
        "a,b,friend\nb,c,\n",
        "a,b,,\nb,c,1,x\n",
        "1,2,3\n2,3,\n",
        "a b\nb c 2\n",
        "1 2 0.5\n2 3\n",
        "1 2 3\n2 3 1\n",
    ],
)
def test_an_edges_own_values_are_no_neighbors(text):
    assert read(text)[0].n_edges == 2


def test_a_first_row_of_new_names_is_asked_about():
    found = answers("Alice,Bob\nCarol,Dave\nDave,Erin\nErin,Carol\nErin,Frank\n")
    assert {title: graph.n_edges for title, graph in found.items()} == {
        "It names the columns": 4,
        "It is data": 5,
    }


def test_the_decimal_mark_is_asked_by_its_result():
    found = answers("from\tto\tweight\na\tb\t1,234\n")
    assert {title: graph.edge_attributes["weight"][0] for title, graph in found.items()} == {
        "It is 1234": 1234,
        "It is 1.234": 1.234,
    }


def test_most_rows_are_dropped_only_on_request():
    [cloud] = answers("x,y\n0.5,1\n1.5,\n2.5,\n").values()
    assert cloud.n_nodes == 1


def test_a_line_of_values_above_points_is_their_function():
    [cloud] = read("5,6,7,8\n0.5,0.1\n1.5,0.2\n1.4,1.3\n0.2,1.1\n")
    assert cloud.node_attributes["function"].tolist() == [5, 6, 7, 8]
    assert cloud.coordinates[-1].tolist() == [0.2, 1.1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("target,weight\nBen,1.5\nCarl,2\n", "the source column is missing"),
        ("source,weight,day\nBen,1,2024-03-01\nCarl,2,2024-03-02\n", "the target column is missing"),
        ("name,age\nAnn,30\nBo,41\n", "names no edges and no coordinates"),
        ("1,2\n2,3\n\nsource,target\n4,5\n", "line 4: this is a header"),
        ("#DIV/0!,0.5\n0.1,0.2\n0.3,0.4\n0.5,0.6\n", "line 1: '#DIV/0!'"),
        ("0,1,2,3,4\n5,0,6\n7,8,0\n9,1,2,0\n3,4,5,6,0\n", "line 2: this row of the matrix is cut off"),
        ("from,to\na\0,b\n" + "a,b\n" * 50, "line 2: there is a zero byte"),
    ],
)
def test_what_no_reading_accounts_for_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("gap", [0, 1])
@pytest.mark.parametrize("shape", ["lower", "upper", "upper at the left", "upper over zeros"])
def test_every_triangle_gives_the_whole_matrix(shape, gap, named):
    matrix = squareform(np.arange(15) + 1.5)
    rows = {
        "lower": [row[: i + 1 - gap] for i, row in enumerate(matrix.tolist())],
        "upper": [[""] * (i + gap) + row[i + gap :] for i, row in enumerate(matrix.tolist())],
        "upper at the left": [row[i + gap :] for i, row in enumerate(matrix.tolist())],
        "upper over zeros": np.triu(matrix).tolist(),
    }[shape]
    if named:
        rows = [["", *"ABCDEF"], *([name, *row] for name, row in zip("ABCDEF", rows, strict=True))]
    [graph] = read(lines(rows))
    assert (graph.n_nodes, graph.n_edges, graph.weight_kind) == (6, 15, "distances")
    assert graph.edge_attributes["weight"].tolist() == matrix[tuple(graph.edge_index.T)].tolist()


@pytest.mark.parametrize("blank", ["nan", "NA", ""])
def test_a_blank_in_the_first_cell_loses_no_node(blank):
    rows = [[blank, 0.9, 0.8, 0.3], [0.9, blank, 0.5, 0.2], [0.8, 0.5, blank, 0.1], [0.3, 0.2, 0.1, blank]]
    assert read(lines(rows)).sizes.tolist() == [[4, 6]]


def test_a_blank_diagonal_makes_no_names_of_whole_numbers():
    assert read(",1,0,0\n1,,1,0\n0,1,,1\n0,0,1,\n").sizes.tolist() == [[4, 3]]


def test_a_short_row_makes_no_titles_of_those_above_it():
    [cloud] = read("name,size\na,1\nb,2\nc,\nd,4\n", kind="points")
    assert cloud.nodes == ["a", "b", "d"]


def test_a_first_region_without_signal_stays():
    [graph] = read("nan,nan,nan,nan\nnan,1,0.5,0.2\nnan,0.5,1,0.3\nnan,0.2,0.3,1\n")
    assert (graph.n_nodes, graph.n_edges, graph.weight_kind) == (4, 3, "similarities")


@pytest.mark.parametrize("scale", [1e-9, 0.1, 100])
def test_the_diagonal_tells_distances_from_correlations_at_any_scale(scale):
    points = np.random.default_rng(0).random((6, 9))
    assert read(lines(scale * squareform(pdist(points))))[0].weight_kind == "distances"
    assert read(lines(scale * np.corrcoef(points) ** 2))[0].weight_kind == "similarities"


def test_a_distance_of_zero_is_an_edge():
    [graph] = read("0,0,3,4\n0,0,3,4\n3,3,0,5\n4,4,5,0\n")
    assert (graph.n_edges, edges(graph, "weight")["0", "1"]) == (6, 0)


@pytest.mark.parametrize(
    "text", ["0,0,1,1\n0,0,1,1\n1,1,0,0\n1,1,0,0\n", "0,2,0,5\n2,0,3,0\n0,3,0,4\n5,0,4,0\n"]
)
def test_a_zero_in_an_adjacency_matrix_is_none(text):
    [ring] = read(text)
    assert (ring.n_edges, ring.weight_kind) == (4, None)


def test_negative_entries_are_never_distances():
    text = "0,-0.5,0.2\n-0.5,0,0.7\n0.2,0.7,0\n"
    assert read(text)[0].weight_kind == "similarities"
    with pytest.raises(InputError, match="cannot be negative"):
        read(text, weights="distances")


def test_one_subjects_negative_entry_makes_correlations_of_all():
    data = load(
        ("p.csv", "0,-0.5,0.2\n-0.5,0,0.7\n0.2,0.7,0\n"), ("q.csv", "0,0.5,0.2\n0.5,0,0.7\n0.2,0.7,0\n")
    )
    assert [graph.weight_kind for graph in data] == ["similarities"] * 2
    assert "distances" not in notes(data)


def test_correlations_over_their_p_values_are_not_averaged_unasked():
    [graph] = answers("1,0.8,0.6\n0.01,1,0.5\n0.03,0.2,1\n").values()
    assert graph.n_edges == 3


@pytest.mark.parametrize(
    "table",
    [
        "name,age,network\nAnn,30,North\nBo,40,North\nCy,50,South\nDi,22,South\n",
        "id,age,origin,destination\nAnn,30,Oslo,Rome\nBo,40,Oslo,Bern\nCy,50,Riga,Rome\nDi,22,Lima,Nice\n",
    ],
)
@pytest.mark.parametrize("step", [1, -1])
def test_a_table_that_lists_the_nodes_is_about_them_whatever_its_other_columns(table, step):
    [graph] = load(*[("ties.csv", RING), ("people.csv", table)][::step])
    assert (graph.n_edges, node_values(graph, "age")) == (4, {"Ann": 30, "Bo": 40, "Cy": 50, "Di": 22})


def test_a_node_tables_coordinates_are_kept():
    table = "id,east,north,age\nAnn,0,0,1\nBo,0,1,2\nCy,1,1,3\nDi,1,0,4\n"
    roles = {"people.csv": {"kind": "nodes", "roles": {"east": "coordinate", "north": "coordinate"}}}
    assert load(("ties.csv", RING), ("people.csv", table), per_file=roles)[0].coordinate_names == (
        "east",
        "north",
    )


@pytest.mark.parametrize(
    ("header", "coordinates"),
    [
        ("x1,x2,y", ("x1", "x2")),
        ("lat,long,pop", ("lat", "long")),
        ("length,width,cluster", ("length", "width")),
        ("time,length,width", ("length", "width")),
    ],
)
def test_only_plain_coordinates_place_the_points(header, coordinates):
    rows = [(i + 0.5, i / 8, i % 3) for i in range(30)]
    assert read(header + "\n" + lines(rows))[0].coordinate_names == coordinates


def test_an_edge_list_keeps_its_directions():
    assert read(RING)[0].edge_records.is_directed
    assert not read("% sym unweighted\n1 2\n", "out.a")[0].edge_records.is_directed


def workbook(result):
    """With one formula, whose cell is saved as `result`."""
    book = Workbook()
    for row in (["from", "to", "weight"], ["a", "b", 2], ["b", "c", "=C2*2"]):
        book.active.append(row)
    archive = zipfile.ZipFile(BytesIO(written(book.save)))
    saved = f'<c r="C3"{result}</c>'.encode()
    return zipped(
        {name: re.sub(rb'<c r="C3".*?</c>', saved, archive.read(name)) for name in archive.namelist()}
    )


@pytest.mark.parametrize("result", ["><f>C2*2</f><v/>", "><f>C2*2</f><v>0</v>"])
def test_a_formula_that_was_never_worked_out_is_refused(result):
    with pytest.raises(InputError, match=r"^a\.xlsx: the formula in cell C3 .* no saved result"):
        read(workbook(result), "a.xlsx")


@pytest.mark.parametrize(
    ("result", "weight"), [("><f>C2*2</f><v>4</v>", 4), (' t="str"><f>""</f><v/>', np.nan)]
)
def test_a_formula_gives_its_saved_result(result, weight):
    np.testing.assert_array_equal(read(workbook(result), "a.xlsx")[0].edge_attributes["weight"], [2, weight])


def test_a_failed_reading_shows_the_first_lines():
    outcome = attempt(("a.csv", "a;b;c;d\nb;c\n"))
    assert outcome.readings[0].first_lines[:2] == ["a;b;c;d", "b;c"]
    assert "title" not in notes(read("a b c d\nb c\nc d\n", kind="neighbors")).lower()


@pytest.mark.parametrize(
    ("name", "text", "size"),
    [
        ("water.xyz", "3\nwater molecule\nO 0 0 0.117\nH 0 0.757 -0.469\nH 0 -0.757 -0.469\n", [3, 0]),
        ("counted.txt", "3 2\n0.1 0.2\n0.3 0.4\n0.5 0.1\n", [3, 0]),
        ("phylip.txt", "4\nA\nB 2.5\nC 3.5 4.5\nD 1.5 2.2 6.1\n", [4, 6]),
        ("lower.csv", "A\nB,2.5\nC,3.5,4.5\nD,1.5,2.2,6.1\n", [4, 6]),
        ("unreachable.csv", "0,3,inf,7\n3,0,2,inf\ninf,2,0,1\n7,inf,1,0\n", [4, 4]),
        ("colons.txt", "1: 2 3\n2: 3\n3: 4\n5:\n", [5, 4]),
        ("ties.csv", "id,from,to\n1,1.0,2.0\n2,2.0,3.0\n", [3, 2]),
        (
            "airports.csv",
            "code,name,city,lat,lon\nA,Oslo,Oslo,60,11\nB,Fiumicino,Rome,42,12\nC,Bern,Belp,47,7\n",
            [3, 0],
        ),
    ],
)
def test_layouts_of_other_programs(name, text, size):
    assert read(text, name).sizes.tolist() == [size]


def test_a_first_row_that_may_count_the_others_is_asked_about():
    found = answers("5 4\n1 2\n2 3\n1 4\n1 5\n")
    assert [graph.n_edges for graph in found.values()] == [4, 5]


def test_unix_times_in_the_first_column_are_no_nodes():
    assert answers("1385982020 1 2\n1385982040 3 4\n")["Time, source, target"].n_nodes == 4
    assert "time" in read("1385982020 a b\n1385982040 b c\n1385982060 c a\n")[0].edge_attributes


def test_the_first_entry_of_a_triangle_is_no_count_of_its_rows():
    assert read("2\n3,4\n5,6,7\n").sizes.tolist() == [[4, 6]]


def test_numbered_regions_over_time_series_are_a_header():
    text = lines([[2001, 2002, 2101, 2102, 2111], *np.random.default_rng(0).normal(size=(9, 5))])
    assert read(text, kind="series")[0].nodes == ["2001", "2002", "2101", "2102", "2111"]


def test_a_name_typed_in_two_ways_is_noted():
    assert "nodes of their own: 2. The first is 'bo'" in notes(read("from,to\nAnn,Bo\nbo,Cy\nCy.,Ann\n"))
