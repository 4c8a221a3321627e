"""Meshes, protein structures and scc2020."""

from io import BytesIO

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core.data.scc_writer import scc_text
from tests.data.files import edges, notes, read, written

CORNERS = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 2)]
TUBE = [(0, 1, 3, 2), (2, 3, 7, 6), (6, 7, 5, 4), (4, 5, 1, 0)]  # a box without its top and its bottom
BODY = "".join(f"{x} {y} {z}\n" for x, y, z in CORNERS) + "".join(
    f"4 {a} {b} {c} {d}\n" for a, b, c, d in TUBE
)
PLY = (
    "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
    f"element face 4\nproperty list uchar int vertex_indices\nend_header\n{BODY}"
)
PDB = """\
ATOM      1  N  AGLY A   1       3.800   0.500   0.000  0.60 11.50           N
ATOM      2  N  BGLY A   1       3.900   0.500   0.000  0.40 12.00           N
ATOM      3  CA  GLY A   1       7.600   2.000-100.000  1.00 20.25           C
HETATM    4  O   HOH A 101      11.400   4.500   0.000  1.00 30.00           O
"""
PATH_SCC = "scc2020\n2\n2 3 0\n1 1 ; 0 1\n2 1 ; 1 2\n0 1 ;\n1 0 ;\n0 0 ;\n"


def assert_is_tube(graph):
    assert (graph.n_nodes, graph.n_edges) == (8, 16)
    assert graph.coordinates.tolist() == [list(corner) for corner in CORNERS]
    module = emp.bifiltration(graph, *graph.opening_pair)
    assert module.betti([0, 2], [0, 1], degree=1).tolist() == [[0, 1], [0, 1]]


@pytest.mark.parametrize(
    "start", ["OFF\n8 4 0\n", "# made up\nOFF\n\n8 4 16 # counts\n", "OFF8 4 0\n", "nOFF\n3\n8 4 0\n"]
)
@pytest.mark.parametrize("name", ["a.off", "a.txt"])
def test_an_off_mesh_keeps_its_holes(start, name):
    assert_is_tube(read(start + BODY, name)[0])


def test_a_ply_mesh_is_the_same_as_text_and_as_bytes():
    plyfile = pytest.importorskip("plyfile")
    binary = plyfile.PlyData(plyfile.PlyData.read(BytesIO(PLY.encode())).elements, byte_order=">")
    for content in (
        PLY,
        PLY.replace("\n", " \r\n"),
        PLY.replace("element f", "comment Zoë\nelement f"),
        written(binary.write),
    ):
        assert_is_tube(read(content, "a.ply")[0])
    with pytest.raises(emp.InputError, match="promises more than it holds"):
        read(PLY.replace("vertex 8", "vertex 8000000"), "a.ply")


def test_a_mesh_without_faces_is_a_cloud():
    [cloud] = read("OFF\n2 0 0\n0.1 0 0\n1.5 0 0\n", "a.off")
    assert (cloud.kind, cloud.coordinates[:, 0].tolist()) == ("points", [0.1, 1.5])


def test_a_protein_is_the_cloud_of_its_atoms_in_pdb_and_in_mmcif():
    gemmi = pytest.importorskip("gemmi")
    structure = gemmi.read_pdb_string(PDB)
    structure.setup_entities()
    for text in (PDB, structure.make_mmcif_document().as_string()):
        data = read(text, "download")
        assert data[0].nodes == ["A GLY1 N", "A GLY1 CA", "A HOH101 O"]
        assert data[0].coordinates.tolist() == [[3.8, 0.5, 0], [7.6, 2, -100], [11.4, 4.5, 0]]
        assert data[0].node_attributes["b_factor"].tolist() == [11.5, 20.25, 30]
        assert "alternative conformations, dropped: 1" in notes(data)
    assert len(read(f"MODEL        1\n{PDB}ENDMDL\nMODEL        2\n{PDB}ENDMDL\n", "a.pdb")) == 2
    with pytest.raises(emp.InputError, match="only 4 of its 8 atoms"):
        read(f"{PDB}END\n{PDB}END\n", "a.pdb")
    with pytest.raises(emp.InputError, match=r"line 3: .* no coordinates"):
        read(PDB.replace("7.600", "7,600"), "a.pdb")


@pytest.mark.parametrize("text", [PATH_SCC, PATH_SCC.replace("2 3 0\n", "# sizes\n0 2 3\n")])
def test_scc2020_is_a_bifiltration(text):
    [graph] = read(text, "a.txt")
    assert (graph.kind, edges(graph)) == ("complex", {("0", "1"), ("1", "2")})
    assert emp.bifiltration(graph, "grade:x", "grade:y").betti([0, 1, 2], [0, 1], 0).tolist() == [
        [1, 2],
        [2, 2],
        [2, 1],
    ]


@pytest.mark.parametrize("functions", [("degree", "forman_ricci"), ("degree:desc", "edge:weight")])
def test_a_bifiltration_survives_scc2020(functions):
    before = emp.bifiltration(nx.karate_club_graph(), *functions)
    after = emp.bifiltration(read(scc_text(before, functions), "a.scc")[0], "grade:x", "grade:y")
    xs, ys = (np.unique(axis) for axis in before.grades.T)
    for degree in (0, 1):
        expected = before.betti(xs, ys, degree)
        assert expected.any()
        assert after.betti(xs * before.signs[0], ys * before.signs[1], degree).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.off", "OFF\n9 4 0\n" + BODY, "promises 9 vertices and 4 faces, and 12 lines follow"),
        ("a.off", "OFF\n8 4 0\n" + BODY.replace("5 1 0", "5 1 8"), "face 4 has a corner"),
        ("a.off", "OFF\n8 4 0\n" + BODY.replace("5 1 0", "5 1"), "line 14: .* not a face"),
        ("a.off", "OFF\n2000000000 0 0\n", "numbers of vertices"),
        ("a.scc", PATH_SCC.replace("\n2\n", "\n3\n"), "2 parameters"),
        ("a.scc", PATH_SCC.replace("; 1 2", "; 1"), "line 5: this is not the boundary of a simplex"),
        ("a.scc", PATH_SCC.replace("; 1 2", "; 1 3"), "line 5: .* no generator 3"),
        (
            "a.scc",
            PATH_SCC.replace("1 1 ;", "0 1 ;"),
            r"line 4: the simplex \[0, 1\] enters before its face \[1\]",
        ),
        ("a.scc", PATH_SCC.replace("0 0 ;\n", ""), "promises 5 generators, and there are 4"),
        ("a.txt", "--datatype metric\n-1 -2 -3\n1.5 2.5\n3.5\n", "line 2: a distance cannot be negative"),
        ("a.txt", "--datatype metric\n1\n2 3\n4 5 6\n", "neither a symmetric matrix"),
        ("a.cx", '[{"numberVerification": []}, {"nodes": [{"@id": 0}]}]', "CX format is not supported"),
    ],
)
def test_a_file_that_does_not_add_up_is_refused(name, text, message):
    with pytest.raises(emp.InputError, match=message):
        read(text, name)


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("--datatype points_fn\n--xreverse\n5,6\n0,1\n-2,3\n", ("node:function:desc", "rips")),
        ("--datatype metric_fn\n5,6,7\n0.1 0.2\n0.3\n", ("node:function", "edge:weight")),
    ],
)
def test_a_rivet_file_opens_on_its_own_pair(text, pair):
    assert read(text, "a.txt")[0].opening_pair == pair
