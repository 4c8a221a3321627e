import networkx as nx
import numpy as np
import pytest
from PIL import Image

import emp_core as emp
from emp_core.data.rivet_writer import rivet_text
from tests.data.files import edges, notes, npy, read, written

RNG = np.random.default_rng(0)
HEAD = "--datatype bifiltration\n"


def png(pixels):
    return written(lambda file: Image.fromarray(pixels).save(file, "PNG"))


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (4, 1), (3, 5)])
def test_an_image_is_a_triangulated_rectangle(rows, columns):
    pixels = RNG.integers(256, size=(rows, columns), dtype=np.uint8)
    [image] = read(png(pixels), "a.png")
    x, y, intensity = (image.node_attributes[name].astype(int) for name in ("x", "y", "intensity"))
    np.testing.assert_array_equal(pixels[y, x], intensity)
    triangles = sum(nx.triangles(image.to_networkx()).values()) // 3
    assert triangles == 2 * (rows - 1) * (columns - 1)
    assert image.n_nodes - image.n_edges + triangles == 1


def test_a_dark_ring_is_a_cycle_until_its_bright_center_enters():
    pixels = np.zeros((3, 3), np.uint8)
    pixels[1, 1] = 200
    module = emp.bifiltration(read(png(pixels), "ring.png")[0], "node:intensity", "node:x")
    assert module.betti([0, 200], [2], degree=1).ravel().tolist() == [1, 0]


def test_channels_and_depth():
    [color] = read(png(np.array([[[255, 0, 0], [9, 9, 9]]], np.uint8)), "a.png")
    assert color.node_attributes["red"].tolist() == [255, 9]
    assert color.node_attributes["intensity"].tolist() == [76.245, 9]
    assert (
        read(png(np.array([[3, 60_000]], np.uint16)), "a.png")[0].node_attributes["intensity"].max() == 60_000
    )
    jpeg = written(lambda file: Image.new("L", (5, 4), 128).save(file, "JPEG"))
    assert read(jpeg, "a.jpg")[0].node_attributes["intensity"].tolist() == [128] * 20


@pytest.mark.parametrize(
    ("array", "kind", "count", "nodes"),
    [
        (1 - np.eye(6), "graph", 1, 6),
        (np.stack([np.eye(5, k=1)] * 3), "graph", 3, 5),
        (np.array([[0, 1, 2], [1, 2, 3]]), "graph", 1, 4),
        (np.array([[0, 1, 2], [1, 2, 3]], np.uint32), "graph", 1, 4),
        (RNG.normal(size=(30, 2)), "points", 1, 30),
        (np.asfortranarray(RNG.normal(size=(4, 30, 3))), "points", 4, 30),
        (RNG.random((8, 8)), "image", 1, 64),
        (RNG.integers(256, size=(6, 5, 3), dtype=np.uint8), "image", 1, 30),
        (RNG.integers(17, size=(7, 8, 8)), "image", 7, 64),
    ],
)
def test_an_array_is_read_by_its_shape_and_says_so(array, kind, count, nodes):
    data = read(npy(array), "a.npy")
    assert (data[0].kind, len(data), data[0].n_nodes) == (kind, count, nodes)
    assert "set the kind" in notes(data)


@pytest.mark.parametrize("rows", [[[0, 1], [1, 2]], [[0, 1], [1, 2], [2, 3]], [[0, 1, 7], [1, 2, 7]] * 2])
@pytest.mark.parametrize("dtype", [np.int64, np.uint32])
def test_rows_of_two_or_three_integers_need_their_kind(rows, dtype):
    content = npy(np.array(rows, dtype))
    with pytest.raises(emp.InputError, match=r"edges or points\. Set the kind"):
        read(content, "a.npy")
    assert read(content, "a.npy", kind="edges")[0].edges[:2] == [(0, 1), (1, 2)]
    assert read(content, "a.npy", kind="points")[0].n_nodes == len(rows)


def test_a_color_that_is_marked_as_transparent_has_no_opacity():
    image = Image.fromarray(np.array([[0, 9]], np.uint8))
    [graph] = read(written(lambda file: image.save(file, "PNG", transparency=9)), "a.png")
    assert graph.node_attributes["opacity"].tolist() == [255, 0]


def test_an_arrays_kind_can_be_given():
    array = np.asfortranarray(RNG.random((5, 5)))
    assert read(npy(array), "a.npy", kind="points")[0].node_attributes["x2"].tolist() == array[:, 1].tolist()


def test_a_graphs_attributes_can_be_its_points():
    [graph] = emp.load(
        ("e.csv", "from,to\na,b\n"), ("n.csv", "id,x,y,age\na,0,0,9\nb,3,4,70\n"), points=["x", "y"]
    )
    assert emp.function_values(graph, "codensity").tolist() == [5, 5]


@pytest.mark.parametrize("functions", [("degree", "forman_ricci"), ("katz:desc", "edge:weight:desc")])
def test_a_bifiltration_survives_rivets_format(functions):
    before = emp.bifiltration(nx.les_miserables_graph(), *functions)
    after = emp.bifiltration(read(rivet_text(before, functions), "out.txt")[0], "grade:x", "grade:y")
    xs, ys = (np.unique(axis)[::3] for axis in before.grades.T)
    assert len(after.grades) == len(before.grades)
    for degree in (0, 1):
        expected = before.betti(xs, ys, degree)
        assert expected.any()
        np.testing.assert_array_equal(
            after.betti(xs * before.signs[0], ys * before.signs[1], degree), expected
        )


def test_rivets_old_and_new_forms_agree_and_keep_tetrahedra():
    faces = nx.enumerate_all_cliques(nx.complete_graph([9, 3, 5, 1]))
    lines = "".join(f"{' '.join(map(str, face))} ; {len(face)} {max(face)}\n" for face in faces)
    new, old = read(HEAD + lines, "a.txt"), read("bifiltration\nx\ny\n" + lines.replace("; ", ""), "a.txt")
    assert new.fingerprint == old.fingerprint
    assert (new[0].n_nodes, new[0].n_edges, len(new[0].cells.triangles)) == (4, 6, 4)
    assert len(new[0].cells.tetrahedra) == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("0 ; 0 0\n0 1 ; 1 1", r"line 3: the simplex \[0, 1\] lacks its face \[1\]"),
        ("0 ; 0 0\n1 ; 0 2\n0 1 ; 1 1", r"line 4: the simplex \[0, 1\] enters before its face \[1\]"),
        ("0 ; 0 0\n1 ; 0 0\n2 ; 0 0\n3 ; 0 0\n0 1 2 3 ; 0 0", r"line 6: .* lacks its face \[0, 1, 2\]"),
        ("0 ; 0 nan", "line 2: .* finite"),
        ("", "no simplices"),
    ],
)
def test_an_invalid_complex_is_refused_by_name(lines, message):
    with pytest.raises(emp.InputError, match=message):
        read(HEAD + lines, "a.txt")


def test_rivets_points_and_metrics():
    new = read("--datatype points_fn\n5,6\n0,1\n-2,3\n", "a.txt")
    assert new.fingerprint == read("points\n2\n9\ntime\n0 1 5\n-2 3 6\n", "a.txt").fingerprint
    assert new[0].node_attributes["function"].tolist() == [5, 6]
    [space] = read("--datatype metric\n2 3\n4\n", "a.txt")
    assert edges(space, "weight") == {("0", "1"): 2, ("0", "2"): 3, ("1", "2"): 4}


@pytest.mark.parametrize("rows", ["0 3\n4\n", "0,0,3\n0,0,4\n3,4,0\n"])
def test_a_distance_of_zero_in_rivets_metric_is_an_edge(rows):
    [space] = read("--datatype metric\n" + rows, "a.txt")
    assert edges(space, "weight") == {("0", "1"): 0, ("0", "2"): 3, ("1", "2"): 4}


@pytest.mark.parametrize(
    "text",
    [
        "points\n1\n2.5\n[-] density\n0 5\n1 6\n",
        "metric\n[-] density\n5 6\n-log p\n2.5\n1\n",
        "-x 20\n--datatype points_fn\n--xreverse\n--maxdist 2.5\n5,6\n0\n1\n",
    ],
)
def test_rivets_settings_that_are_not_applied_are_noted(text):
    data = read(text, "a.txt")
    assert data[0].node_attributes["function"].tolist() == [5, 6]
    assert "node:function:desc" in notes(data)
    assert "largest distance, 2.5," in notes(data)
