import json

import pytest

from emp_core import InputError
from tests.data.files import edges, node_values, notes, read

NODES = [{"name": "a"}, {"name": "b"}, {"name": "c"}]
PAJEK_NODES = '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n'

# Each is the path a - b - c, with weights 2 and 1.
PATHS = {
    "typed as text.graphml": """<graphml><key id="w" for="edge" attr.name="Weight" attr.type="string">
        <default>1</default></key><graph edgedefault="directed"><node id="a"/>
        <node id="b"><graph><node id="c"/><edge source="c" target="b"/></graph></node>
        <edge source="a" target="b"><data key="w">2.0</data></edge></graph></graphml>""",
    "www.gexf": """<gexf xmlns="http://www.gexf.net/1.3"><graph><nodes><node id="a"/><node id="b"/>
        <node id="c"/></nodes><edges><edge source="a" target="b" weight="2"/><edge source="b" target="c"/>
        </edges></graph></gexf>""",
    "duplicates.gml": """graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ]
        edge [ source 1 target 2 value 1 ] edge [ source 2 target 1 value 3 ]
        edge [ source 2 target 3 value 1 ] ]""",
    "named ids.gml": """graph [ node [ id "a" in-degree 0 ] node [ id "b" ] node [ id "c" ] # the edges
        edge [ source "a" target "b" weight 2.E+00 ] edge [ source "b" target "c" weight "1" ] ]""",
    "blank lines.net": f'\n*Network x\n{PAJEK_NODES}\n*Arcs :1 "r"\n1 2 2 c Blue [1-4]\n\n*Edges\n\n2 3\n',
    "matrix.net": f"{PAJEK_NODES}*Matrix\n0 2 0\n0 0 1\n0 0 0\n",
    "project.paj": f"{PAJEK_NODES}*Edges\n1 2 2\n2 3 1\n\n*Partition p\n*Vertices 3\n1\n2\n1\n",
    "from zero.net": "*vertices 3\n0 a\n1 b\n2 c\n*edges\n0 1 2\n1 2 1\n",
    "old mac.net": f"% made up\n{PAJEK_NODES}*Edges\n1 2 2\n2 3 1\n".replace("\n", "\r"),
    "plain list.net": "a b 2\nb c 1\n",
    "positions.json": json.dumps(
        {
            "nodes": NODES,
            "links": [{"source": 0, "target": 1, "value": 2}, {"source": 1, "target": 2, "value": 1}],
        }
    ),
    "keys.json": json.dumps(
        {
            "nodes": [{"key": key} for key in "abc"],
            "edges": [{"source": u, "target": v, "attributes": {"weight": w}} for u, v, w in ("ab2", "bc1")],
        }
    ),
    "flat.cyjs": json.dumps(
        {
            "elements": [{"data": {"id": key}} for key in "abc"]
            + [{"data": {"id": u + v, "source": u, "target": v, "weight": w}} for u, v, w in ("ab2", "bc1")]
        }
    ),
}


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_that_plain_readers_refuse(name, encoding):
    [graph] = read(PATHS[name].encode(encoding), name)
    assert list(graph.nodes) == ["a", "b", "c"]
    assert edges(graph, "weight") == {("a", "b"): 2, ("b", "c"): 1}


@pytest.mark.parametrize("name", PATHS)
def test_the_content_counts_for_more_than_the_suffix(name):
    assert edges(read(PATHS[name], "download.txt")[0]) == {("a", "b"), ("b", "c")}


def test_labels_that_repeat_stay_an_attribute():
    [graph] = read('graph [ node [ id 4 label "&#201;" ] node [ id 9 label "&#201;" ] ]', "atoms.gml")
    assert node_values(graph, "label") == {"4": "É", "9": "É"}


def test_a_gml_file_may_hold_several_graphs():
    data = read('graph [ node [ id 0 label "graph [" ] ]\ngraph [ node [ id 0 ] node [ id 1 ] ]', "two.gml")
    assert [list(graph.nodes) for graph in data] == [["graph ["], ["0", "1"]]


def test_a_commented_size_line_is_used_if_it_fits():
    data = read("%MatrixMarket matrix coordinate pattern symmetric\n% 4 4 2\n2 1\n3 2\n", "m.mtx")
    assert (data[0].n_nodes, edges(data[0])) == (4, {("1", "2"), ("2", "3")})
    assert "size line" in notes(data)


@pytest.mark.parametrize("field", ["real", "integer", "pattern"])
def test_matrix_market_weights_survive_a_wrong_banner(field):
    [graph] = read(f"%%MatrixMarket matrix coordinate {field} symmetric\n3 3 2\n2 1 1.5\n3 2 4\n", "m.mtx")
    assert edges(graph, "weight") == {("1", "2"): 1.5, ("2", "3"): 4}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.graphml", "<graphml>\n<graph>\n<node id=", "damaged or cut off.*line 3"),
        ("a.graphml", "<graphml><graph><edge source='a'/></graph></graphml>", "<edge> has no target"),
        ("a.xml", "<svg/>", "starts with <svg>"),
        ("a.gml", "graph [\nnode [ id 0 ]\nedge [ source 0 target 1 ] ]", "line 3.*target '1' is no node"),
        ("a.gml", "graph [\nnode [ id 0 ]\nnode [ id 0 ] ]", "line 3.*two nodes have the id '0'"),
        ("a.gml", "graph [ node [ id 0 ]\nedge [ source 0 ] ]", "line 2.*has no target"),
        ("a.gml", 'graph [\nnode [ id 0 label "a ] ]', "line 2.*out of place"),
        ("a.gml", "graph [\nnode [ id 0 ]\n", "line 2.*never closed"),
        ("a.net", "*Vertices 3\n*Edges\n1 9\n", "(Invalid|Out-of-range) vertex"),
        ("a.json", '{"nodes": [\n{"id": 1},', "line 2: the JSON is damaged"),
        ("a.json", '{"nodes": [{}], "links": [{"source": 0, "target": 5}]}', "ends at '5'"),
        ("a.net", "% made up\n\n*Vertices 3\n*Edges\n1 2\nx\n", "line 6"),
        ("a.net", "*Vertices 2\n*Matrix\n0 1\n1", "3 entries, and needs 4"),
        ("a.net", "*Vertices 3\n*Edges\n1 2\n2,3\n", "line 4: '2,3'"),
        ("a.json", '{"price": 3}', "no graph in it"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 5\n1 2 0.5\n", "damaged"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1,5\n", "line 3: .* no commas"),
        ("a.g6", "&DI?AO?\n", "digraph6 .* not supported"),
        ("a.g6", "Bw\nX}rM\n", "line 2: the graph is damaged"),
        ("a.gpickle", "anything", "never opened"),
        ("a.txt", "c made up\np sp 3 2\na 1 2 803\na 2 3 5\n", "DIMACS is not supported"),
        ("a.dot", "graph { a -- b }", "not supported"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(name, text, message):
    with pytest.raises(InputError, match=f"^{name}.*{message}"):
        read(text, name)


def test_coordinates_in_json_are_no_edge_list():
    assert read("[[1, 2], [2, 3]]", "a.json")[0].n_edges == 2
    with pytest.raises(InputError, match="no graph in it"):
        read("[[0.1, 0.2], [0.3, 0.4]]", "a.json")


def test_a_multiline_adjacency_list_is_not_taken_for_a_plain_one():
    with pytest.raises(InputError, match="multiline"):
        read("a 1\nb {}\nb 0\n", "a.adjlist")


def test_gml_ids_keep_all_their_digits_and_only_ids_are_ids():
    u, v = 2**62 + 1, 2**62 + 2
    text = (
        f'graph [ node [ id {u} source "blog" ] node [ id {v} source "web" ] edge [ source {u} target {v} ] ]'
    )
    [graph] = read(text, "a.gml")
    assert edges(graph) == {(str(u), str(v))}
    assert node_values(graph, "source") == {str(u): "blog", str(v): "web"}


@pytest.mark.parametrize("text", ['graph [ node [ id 1 label "{}" ] ]', '*Vertices 1\n1 "{}"\n'])
def test_entities_in_names_are_replaced_once(text):
    assert read(text.format("Zo&#235;?a&region &amp;lt;"), "a.txt")[0].nodes == ["Zoë?a&region &lt;"]


def test_pajek_lists_may_count_from_zero():
    assert edges(read("*vertices 3\n0 a\n1 b\n2 c\n*edgeslist\n1 2\n", "a.net")[0]) == {("b", "c")}


def test_matrix_market_has_fortrans_exponents_and_dense_rectangles():
    [graph] = read("%%MatrixMarket matrix array real general\n1 3\n1.5D+02\n0\n2\n", "a.mtx")
    assert edges(graph, "weight") == {("column 1", "row 1"): 150, ("column 3", "row 1"): 2}


@pytest.mark.parametrize(("z", "axes"), [("0.0", ("x", "y")), ("3", ("x", "y", "z"))])
def test_gexf_positions_have_a_depth_unless_they_are_flat(z, axes):
    text = f'<gexf><graph><node id="a"><position x="1" y="2" z="{z}"/></node></graph></gexf>'
    assert read(text, "a.gexf")[0].coordinate_names == axes


def test_a_comma_in_a_graph_files_number_needs_the_decimal_mark():
    text = '<graphml><graph><node id="a"><data key="size">1,500</data></node></graph></graphml>'
    assert "set the decimal mark" in notes(read(text, "a.graphml"))
    sizes = [node_values(read(text, "a.graphml", decimal=mark)[0], "size")["a"] for mark in (None, ",", ".")]
    assert sizes == ["1,500", 1.5, 1500]


@pytest.mark.parametrize("layout", ["{0}\n\n{0}\n", "[{0},\n{0}]"])
def test_json_lines_may_have_blank_lines_or_be_a_list(layout):
    assert read(layout.format(PATHS["keys.json"]), "a.jsonl").sizes.tolist() == [[3, 2], [3, 2]]


def test_a_comment_may_end_a_line_of_neighbors():
    assert read("a b c#1 # the hub\n", "a.adjlist")[0].nodes == ["a", "b", "c#1"]


def test_one_tab_in_a_sif_file_lets_all_names_hold_spaces():
    assert read("a\tbinds\tb c\nleft all alone\n", "a.sif")[0].nodes == ["a", "b c", "left all alone"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.edgelist", "# made up\n#cat ant {}\n#cat bee {}\n# ant doe {}\nant bee {}\n"),
        ("a.adjlist", "#script.py\n# made up\n#cat ant bee\nant bee #pets\nbee\n"),
        ("a.adjlist", "ant #cat bee\nbee #cat\n#cat\n"),
        ("a.sif", "#made by me\n#cat likes ant bee\nant likes bee\n"),
    ],
)
def test_a_name_may_start_with_a_hash(name, text):
    assert edges(read(text, name)[0]) == {("#cat", "ant"), ("#cat", "bee"), ("ant", "bee")}


def test_a_pajek_weight_may_be_missing():
    found = edges(read("*Vertices 4\n*Arcs\n1 2 NaN\n2 3 5\n3 4 c Blue\n", "a.net")[0], "weight")
    assert found == pytest.approx({("1", "2"): float("nan"), ("2", "3"): 5, ("3", "4"): 1}, nan_ok=True)


@pytest.mark.parametrize(
    "links",
    [
        '*Arcs :1 "likes"\n1 2 3\n*Arcs :2 "dislikes"\n1 2 -1\n',
        '*Arcs :1 "likes"\n*Arcs :2 "dislikes"\n*Arcs\n1: 1 2 3\n2: 1 2 -1\n',
    ],
)
def test_each_pajek_relation_is_a_graph(links):
    found = {graph.name: edges(graph, "weight") for graph in read(PAJEK_NODES + links, "a.net")}
    assert found == {"likes": {("a", "b"): 3}, "dislikes": {("a", "b"): -1}}


def test_a_pajek_projects_partitions_and_two_modes():
    [graph] = read("*Vertices 3 1\n*Matrix\n0 4\n*Partition team.clu\n*Vertices 3\n7\n8\n7\n", "a.paj")
    assert edges(graph, "weight") == {("1", "3"): 4}
    assert {name: list(values) for name, values in graph.node_attributes.items()} == {
        "type": [0, 1, 1],
        "team.clu": [7, 8, 7],
    }


@pytest.mark.parametrize(("early", "late"), [("9", "10"), ("2019-12-31", "2020-01-01T08:00:00Z")])
def test_a_gexf_value_is_the_latest_in_time(early, late):
    values = f'<attvalue for="v" value="2" start="{late}"/><attvalue for="v" value="1" start="{early}"/>'
    text = f'<gexf><graph mode="dynamic"><node id="a"><attvalues>{values}</attvalues></node></graph></gexf>'
    assert node_values(read(text, "a.gexf")[0], "v") == {"a": 2}


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
def test_matrix_markets_duplicates_add_up(symmetry):
    text = f"%%MatrixMarket matrix coordinate real {symmetry}\n3 3 4\n2 1 1.5\n2 1 2\n3 2 4\n2 3 4\n"
    assert edges(read(text, "a.mtx")[0], "weight") == {("1", "2"): 3.5, ("2", "3"): 4}


@pytest.mark.filterwarnings("error")
def test_gml_gives_positions_and_no_warnings():
    text = (
        'Creator "me"\ngraph [ site "north" style [ a 1 ] node [ id 1 graphics [ x 2 y 3 Line [ x 9 ] ] ] ]'
    )
    data = read(text, "a.gml")
    assert (data[0].coordinates.tolist(), data.table["site"].tolist()) == ([[2, 3]], ["north"])


def test_a_graphs_own_attributes_are_columns():
    graphs = [
        {"graph": {"label": label, "age": age}, "nodes": [1]} for label, age in (("ill", 30), ("well", 41))
    ]
    assert read(json.dumps(graphs), "a.json").table.to_dict("list") == {
        "age": [30, 41],
        "label": ["ill", "well"],
    }
