import gzip
from itertools import pairwise

import numpy as np
import pytest
from openpyxl import Workbook

from emp_core import InputError, load
from emp_core.data.loading import attempt
from tests.data.files import edges, node_values, notes, read, written

CLEAN = "source,target,weight\nZoë,007,1.5\n007,7,1200.25\n7,NA,-3\n"
WEIGHTS = {("007", "Zoë"): 1.5, ("007", "7"): 1200.25, ("7", "NA"): -3}
BODY = CLEAN.split("\n", 1)[1]

SAVED = {
    "clean": CLEAN,
    "no header": BODY,
    "from and to": " FROM , To ,Weight\n" + BODY,
    "commented header": "# source, target, weight\n" + BODY,
    "semicolons": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "quoted thousands": CLEAN.replace("1200.25", '"1,200.25"'),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces and comments": "% sym weighted\n% 3 4 4\n" + BODY.replace(",", "  "),
    "a bare line above comments": "example.org/data\n# Nodes: 4\n" + BODY.replace(",", "\t"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "My network,,\nExported,today,\n,,\n" + CLEAN,
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n"),
    "margins": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "row numbers": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "repeated header": CLEAN.replace("7,NA", "source,target,weight\n7,NA"),
    "minus sign": CLEAN.replace("-", "−"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,,1198.75\n",
    "a row of units": CLEAN.replace("weight\n", "weight\n-,-,-\n"),
    "prices": "from;to;weight\nZoë;007;1,50 €\n007;7;1.200,25 €\n7;NA;-3 €\n",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED)
def test_an_edge_list_reads_the_same_however_it_was_saved(form):
    [graph] = read(SAVED[form])
    assert edges(graph, "weight") == WEIGHTS
    assert list(graph.edge_attributes) == ["weight"]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2 3",
        "1\t2 5\n2\t3 6\n",
        "id_1,id_2\n1,2\n2,3\n",
        '"V1","V2"\n1,2\n2,3\n',
        "1 2 # first\n2 3\n",
        "1 -- 2\n2 -- 3\n",
        "1,,2\n2,,3\n",
        "3 3 2\n1 2\n2 3\n",
        "from,to\n1,2.0\n2,3.0\n",
        "from,to\n1E+00,2\n2E+00,3\n",
        written(lambda file: np.savetxt(file, [[1, 2], [2, 3]])),
        "1 2 {}\n2 3 {'weight': np.float64(2.0), 'kind': 'a, b'}\n",
    ],
)
def test_other_ways_to_write_a_path(text):
    assert edges(read(text, "path.txt")[0]) == {("1", "2"), ("2", "3")}


def test_hashtags_are_names_and_not_comments():
    assert edges(read("# tags\n#a,#b\n#b,c\n")[0]) == {("#a", "#b"), ("#b", "c")}


def test_what_is_merged_or_dropped_is_counted():
    data = read("source,target,weight,label\na,b,1,x\nb,a,3,y\nc,c,9,x\nd,,1,x\n")
    [graph] = data
    assert graph.nodes == ["a", "b", "c"]
    assert [graph.edge_attributes[name].tolist() for name in ("weight", "label", "count")] == [
        [2],
        ["x"],
        [2],
    ]
    for note in ("Self-loops dropped: 1", "merged: 1", "dropped: 1. The first is on line 5"):
        assert note in notes(data)


def test_gaps_are_reported_and_never_filled():
    data = read("source,target,weight\na,b,\nb,c,inf\nc,d,n/a\nd,e,2\n")
    np.testing.assert_array_equal(data[0].edge_attributes["weight"], [np.nan, np.inf, np.nan, 2])
    assert "edge:weight (3 of 4). One is at 'a' to 'b'." in notes(data)


def test_an_empty_column_is_named():
    assert "Column 'weight' has no values" in notes(read("source,target,weight\na,b,\nb,c,\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,target,weight\n\na,b,1\nb,c,heavy\n", "line 4: 'heavy' in column 'weight'"),
        ('source,target,weight\n"a\nb",b,1\nb,c,heavy\n', "line 4: 'heavy'"),
        ("source,target\na,b\nSmith, J,c\n", "line 3: there are 3 cells"),
        ("source\ttarget\tweight\na\tb\t1,234\n", "line 2: '1,234' may have a decimal comma"),
        ("source;target;guests\na;b;950\nb;c;1.200\n", "line 3: '1.200' may have a decimal point"),
        ('source,target\n"a,b\nb,c\n', "line 2: a quotation mark is never closed"),
        (",A,B,C\nA,0,1,oops\nB,1,0,1\nC,0,1,0\n", "line 2: the entry 'oops'"),
        (",A,B,C,D\nA,0,1,0,1\nB,1,0,1,0\n", "must be square"),
        ("0,1,0,1,1\n1,0,1,0,0\n0,1,0,1,1\n1,0,1,0,0\n1,0,1", "line 5: this row of the matrix is cut off"),
        ("x,y\n1,2\nabout 3,4\n", "line 3: 'about 3' in column 'x'"),
        ("This is not a graph at all.\n", "does not start an edge list"),
        ("id,name\n1,a\n2,b\n", "names no edges"),
        ("source,target\n", "no rows"),
        ("# nothing\n", "only comments"),
        (" \n", "empty"),
        (b"\x00\x01\xff", "not text"),
        ("<!DOCTYPE html><html></html>", "web page"),
    ],
)
def test_a_bad_table_is_refused_with_its_name_and_the_cause(text, message):
    with pytest.raises(InputError, match=rf"^bad\.dump\b.*{message}"):
        read(text, "bad.dump")


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nA,1,2,\nB,2,1,-3\nC,,-3,1\n",
        "city ,a,b,c\nA ,,2,0\nB ,2,,-3\nC ,0,-3,\n",
        "A,B,C\n0,2,0\n2,0,-3\n0,-3,0\n",
        '"A" "B" "C"\n"A" 0 2 0\n"B" 2 0 -3\n"C" 0 -3 0\n',
        "A,0,2,0\nB,2,0,-3\nC,0,-3,0\n",
        ",B,C,A\nA,2,0,0\nB,0,-3,2\nC,-3,0,0\n",
        ",A,B,C\nA,,,\nB,2,,\nC,0,-3,\n",
        "Group,Values,,\n,A,B,C\nA,-,2,0\nB,,-,-3\nC,,,-\n",
    ],
)
def test_named_matrices(text):
    [graph] = read(text)
    assert edges(graph, "weight") == {("A", "B"): 2, ("B", "C"): -3}
    assert "count" not in graph.edge_attributes


def test_a_zero_in_a_matrix_is_no_record():
    assert edges(read("0 4 0\n0 0 1\n0 3 0\n")[0], "weight") == {("0", "1"): 4, ("1", "2"): 2}


def test_a_lower_triangle_may_lack_its_diagonal():
    assert edges(read("1\n2,3\n4,5,6\n")[0], "weight") == edges(read("0\n1 0\n2 3 0\n4 5 6 0\n")[0], "weight")


def test_points_keep_other_columns_and_drop_unplaced_rows():
    data = read("name,x,y,heat\na,0,1,5\nb,,2,6\nc,2,3,7\n")
    [cloud] = data
    assert (cloud.kind, cloud.n_edges, cloud.point_columns) == ("points", 0, ("x", "y"))
    assert node_values(cloud, "heat") == {"a": 5, "c": 7}
    assert "coordinate, dropped: 1" in notes(data)


def test_a_guess_is_noted_and_can_be_overruled():
    text = "1,2\n2,3\n3,5\n"
    assert "Read as an edge list" in notes(read(text))
    assert read(text, kind="points")[0].node_attributes["y"].tolist() == [2, 3, 5]
    assert read(text, header=True, kind="edges")[0].n_edges == 2
    assert read(text, kind="image")[0].n_nodes == 6


def test_two_columns_of_the_same_names_are_the_ends():
    [graph] = read("day,winner,score,loser\n1,a,3,b\n2,b,4,c\n")
    assert edges(graph, "score") == {("a", "b"): 3, ("b", "c"): 4}


def test_roles_go_by_name_or_by_number():
    text = "Day,Caller,Callee,Minutes\n1,a,b,12\n2,b,c,3\n"
    outcome = attempt(
        ("calls.csv", text), roles={"caller": "source", 3: "target", "4": "weight", "Day": "ignore"}
    )
    assert edges(outcome.data[0], "weight") == {("a", "b"): 12, ("b", "c"): 3}
    assert list(outcome.readings[0].roles.values()) == ["ignore", "source", "target", "weight"]


def test_decimal_and_encoding_settle_what_a_file_cannot():
    text = "source\ttarget\tweight\nМосква\tb\t1,234\n".encode("cp1251")
    assert edges(read(text, decimal=",", encoding="cp1251")[0], "weight") == {("b", "Москва"): 1.234}
    guessed = read(text, decimal=".")
    assert guessed[0].edge_attributes["weight"].tolist() == [1234]
    assert "set the encoding" in notes(guessed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "tree"}, "kind must be one of"),
        ({"roles": {"source": "start"}}, "must be one of"),
        ({"roles": {"sauce": "source"}}, "no column 'sauce'"),
        ({"roles": {1: "source", 2: "source"}}, "only one column"),
        ({"encoding": "runes"}, "not a known text encoding"),
        ({"encoding": "undefined"}, "not a known text encoding"),
        ({"points": ["age"]}, "'age' cannot be a coordinate"),
        ({"per_file": {"other.csv": {}}}, "not among the files"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        read(CLEAN, **options)


def test_a_workbook_may_hold_edges_nodes_and_remarks():
    book = Workbook()
    book.active.append(["Made up for a test"])
    sheets = {
        "Ties": [["My ties"], [], ["From", "To", "Weight"], ["007", 7, 1.234], [7.0, "NA", 2]],
        "People": [["Name", "Age"], ["007", 50], [7, 7], ["NA", 1], ["Di", 2]],
    }
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    [graph] = load(("book.xlsx", written(book.save)))
    assert edges(graph, "weight") == {("007", "7"): 1.234, ("7", "NA"): 2}
    assert node_values(graph, "Age") == {"007": 50, "7": 7, "NA": 1, "Di": 2}


@pytest.mark.parametrize("header", [None, True])
@pytest.mark.parametrize("first", ["1,5", "k"])
def test_a_row_of_nodes_called_x_and_y_is_no_header(first, header):
    data = read(f"ab;p;q\n{first};x;y\n2,5;y;z\n3,5;z;w\n4,5;w;x", header=header)
    assert edges(data[0]) == {("x", "y"), ("y", "z"), ("w", "z"), ("w", "x")}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("x,y\ny,z\nz,x\n", 3),
        ("good,word\nclass,name\nword,bad\nname,good\n", 4),
        ("0,1\na,b\nb,c\n", 2),
        ("US,NA,3\nNA,NA,4\n", 1),
        ("1e3,1000\n1000,5\n5,6\n6,7\n", 4),
        ("node1,node2\n1,2\n2,3\n3,4\nA12,1\n", 4),
        ('node1 node2\n"Lee, K" Bo\n"Lee, K" Cy\n', 2),
        ("0,0,2\n0,0,5\n2,5,0\n", 2),
        (";1;2\n1;0;1\n2;1;0\n", 1),
        ("  1 2 3\n1 0 4 0\n2 4 0 5\n3 0 5 0\n", 2),
        ("7,3,12,9\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", 3),
        ("4 3\n1 2 5\n2 3 6\n1 4 7\n", 3),
        ('from,to,text\na,b,"one\n# two\n#three"\nb,c,four\n', 2),
    ],
)
def test_tables_that_look_like_something_else(text, count):
    assert read(text)[0].n_edges == count


def test_a_first_row_that_may_be_an_edge_is_refused():
    text = "person,friend\nAnn,Bo\nBo,Cy\n"
    with pytest.raises(InputError, match="Set header"):
        read(text)
    assert [read(text, header=header)[0].n_edges for header in (True, False)] == [2, 3]


@pytest.mark.parametrize("separator", " ,\t")
def test_networkx_dictionaries_after_any_separator(separator):
    assert edges(read("a|b|{'weight': 2.5}\n".replace("|", separator))[0], "weight") == {("a", "b"): 2.5}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_sides_of_a_bipartite_konect_file_are_numbered_apart(encoding):
    [graph] = read("% bip unweighted\n1 1\n1 2\n2 1\n".encode(encoding), "out.b")
    assert edges(graph) == {("left 1", "right 1"), ("left 1", "right 2"), ("left 2", "right 1")}


@pytest.mark.parametrize(
    "names", [["source", "a", "b", "c", "target"], ["x", "y", "z", "v", "w"], ["1", "2", "3", "x", "y"]]
)
@pytest.mark.parametrize("place", [0, 5])
def test_a_matrix_has_any_names_in_its_first_or_last_column(names, place):
    rows = [names.copy(), *(np.eye(5, k=1) + np.eye(5, k=-1)).astype(str).tolist()]
    for row, name in zip(rows, ["id", *names], strict=True):
        row.insert(place, name)
    [graph] = read("\n".join(map(",".join, rows)))
    assert graph.edges == list(pairwise(names))


def test_the_first_line_of_a_phylip_matrix_is_its_size():
    assert edges(read("3\nA 0 2 0\nB 2 0 3\nC 0 3 0\n")[0], "weight") == {("A", "B"): 2, ("B", "C"): 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [("<!DOCTYPE html>\n<p>Not found", "web page"), ("version https://git-lfs.github.com/spec/v1\n", "LFS")],
)
def test_a_failed_download_is_no_edge_list(text, message):
    with pytest.raises(InputError, match=message):
        read(text, "edges.csv")


def test_lines_keep_their_numbers_in_a_long_table():
    text = 'from,to,weight\n"a\nb",c,1\n' + "a,b,1\n\n# gap\n" * 6000 + "a,c,heavy\n"
    with pytest.raises(InputError, match="line 18004: 'heavy'"):
        read(text)
