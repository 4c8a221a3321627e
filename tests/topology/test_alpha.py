"""`alpha` against gudhi's alpha complex of just the points that are in, and `delaunay` against Qhull."""

from itertools import combinations, product

import gudhi
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay

import emp_core as emp
from emp_core.features import noise
from emp_core.functions.suitable import available, usual_pair
from tests.references import gudhi_bars

RANDOM = np.random.default_rng(0)
TURN = np.linalg.qr(RANDOM.normal(size=(3, 3)))[0]
ANGLES = np.arange(24) * np.pi / 12


def lattice(*sizes):
    return np.array(list(product(*map(range, sizes))), float)


CLOUDS = {
    "line": RANDOM.random((20, 1)),
    "plane": RANDOM.random((60, 2)),
    "space": RANDOM.random((45, 3)),
    "four dimensions": RANDOM.random((22, 4)),
    "eight dimensions": RANDOM.random((9, 8)),
    "square lattice": lattice(7, 6),
    "cubic lattice": lattice(3, 4, 3),
    "turned lattice": lattice(3, 4, 3) @ TURN,
    "flat lattice in space": lattice(6, 5, 1) @ TURN,
    "flat in space": RANDOM.random((40, 3)) * [1, 1, 0],
    "line in space": RANDOM.random((15, 1)) * [1, 2, 3],
    "circle": np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]),
    "duplicates": RANDOM.random((20, 2))[RANDOM.integers(20, size=50)],
    "far from the origin": RANDOM.random((40, 2)) + 1e6,
    "tiny": RANDOM.random((40, 2)) * 1e-9,
    "one place": np.ones((3, 2)),
}


def cloud(points, **values):
    axes = tuple(f"p{axis}" for axis in range(points.shape[1]))
    attributes = dict(zip(axes, points.T.copy(), strict=True)) | values
    no_edges = np.empty((0, 2), np.int32)
    return emp.Graph(range(len(points)), no_edges, attributes, kind="points", point_columns=axes)


def marked(points, seed=0):
    random = np.random.default_rng(seed)
    return cloud(
        points, f=random.integers(6, size=len(points)) * 1.0, g=random.integers(3, size=len(points)) * 1.0
    )


def alpha_bars(points, degree):
    tree = gudhi.AlphaComplex(np.unique(points, axis=0), precision="exact").create_simplex_tree()
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    return np.sqrt(tree.persistence_intervals_in_dimension(degree).reshape(-1, 2))


def alpha_betti(points, radii, degree):
    bars, radii = (
        alpha_bars(points, degree) if len(points) else np.empty((0, 2)),
        np.multiply(radii, 1 + 1e-9),
    )
    return ((bars[:, :1] <= radii) & (radii < bars[:, 1:])).sum(axis=0).tolist()


def lasting(bars, width):
    kept = bars[bars[:, 1] - bars[:, 0] > 1e-7 * width]
    return kept[np.lexsort((kept / width).round(7).T)]


@pytest.mark.parametrize("name", CLOUDS)
@pytest.mark.parametrize("sign", [1, -1])
def test_every_row_has_the_barcode_of_the_points_that_are_in(name, sign):
    points, graph = CLOUDS[name], marked(CLOUDS[name])
    values, width = graph.node_attributes["f"], np.ptp(points, axis=0).max() or 1
    first = "node:f" if sign > 0 else "node:f:desc"
    module, swapped = emp.bifiltration(graph, first, "alpha"), emp.bifiltration(graph, "alpha", first)
    for x, degree in product(np.unique(values), (0, 1)):
        expected = lasting(alpha_bars(points[sign * values <= sign * x], degree), width)
        for found in (module.barcode((x, 0), (0, 1), degree), swapped.barcode((0, x), (1, 0), degree)):
            np.testing.assert_allclose(lasting(found.intervals, width), expected, atol=1e-7 * width)


@given(
    st.integers(2, 3).flatmap(
        lambda d: st.lists(st.lists(st.integers(0, 4), min_size=d, max_size=d), min_size=1, max_size=25)
    )
)
def test_whole_number_points_in_any_order(rows):
    points, radii = np.array(rows, float), np.sqrt(np.arange(40) / 8)
    module = emp.bifiltration(cloud(points, f=np.arange(len(points)) * 1.0), "node:f", "alpha")
    for degree in (0, 1):
        expected = [alpha_betti(points[: last + 1], radii, degree) for last in range(len(points))]
        assert module.betti(range(len(points)), radii, degree).tolist() == expected


@pytest.mark.parametrize("name", ["plane", "square lattice", "duplicates", "space"])
@pytest.mark.parametrize("functions", [("codensity", "alpha"), ("alpha", "node:f:desc")])
def test_every_cell_of_the_default_grid(name, functions):
    graph, place = marked(CLOUDS[name]), functions.index("alpha")
    model = emp.EMP(functions, resolution=12, flatten=False)
    found = np.moveaxis(model.fit_transform([graph])[0], 1 + place, 2)
    sign, xs, radii = model.grid_.signs[1 - place], model.grid_.axes[1 - place], model.grid_.axes[place]
    values = emp.function_values(graph, functions[1 - place])
    for degree in (0, 1):
        rows = [alpha_betti(CLOUDS[name][sign * values <= sign * x + 1e-9], radii, degree) for x in xs]
        assert found[degree].tolist() == rows


def test_three_functions_get_a_complex_for_each_layer():
    points, graph = CLOUDS["plane"], marked(CLOUDS["plane"])
    f, g, radii = graph.node_attributes["f"], graph.node_attributes["g"], np.linspace(0, 0.4, 15)
    expected = [[alpha_betti(points[(g <= a) & (f <= b)], radii, 1) for b in range(6)] for a in range(3)]
    axes = {"node:g": range(3), "node:f": range(6), "alpha": radii}
    for names, back in (
        (("node:g", "node:f", "alpha"), (0, 1, 2)),
        (("node:g", "alpha", "node:f"), (0, 2, 1)),
    ):
        model = emp.EMP(names, degrees=(1,), thresholds=[axes[name] for name in names], flatten=False)
        assert model.fit_transform([graph])[0, 0].transpose(back).tolist() == expected
    with pytest.raises(emp.InputError, match="alpha must be the second or the last"):
        emp.EMP(("alpha", "node:g", "node:f")).fit([graph])


def enclosing_radius(points):
    """The radius at which gudhi's alpha complex of two or three points becomes contractible."""
    deaths = np.concatenate([alpha_bars(points, degree)[:, 1] for degree in (0, 1)])
    longest = max(np.linalg.norm(a - b) for a, b in combinations(points, 2))
    return max(longest / 2, *deaths[np.isfinite(deaths)])


def test_gril_and_slanted_slices_are_those_of_the_cech_complex():
    points, values = CLOUDS["plane"][:16], np.random.default_rng(2).random(16) / 3
    simplices = [list(s) for k in (1, 2, 3) for s in combinations(range(16), k)]
    grades = [(values[s].max(), enclosing_radius(points[s]) if s[1:] else 0.0) for s in simplices]
    cech = emp.Bifiltration.from_simplices(simplices, np.round(grades, 10))
    module = emp.bifiltration(cloud(points, f=values), "node:f", "alpha")
    centers = lattice(20, 30) / [50, 80]
    for degree in (0, 1):
        assert cech.gril(centers, degree).any()
        np.testing.assert_allclose(module.gril(centers, degree), cech.gril(centers, degree), atol=1e-8)
        times = {tuple(s): max(x - 0.1, y) for s, (x, y) in zip(simplices, grades, strict=True)}
        bars = lasting(module.barcode((0.1, 0), (1, 1), degree).intervals, 1)
        np.testing.assert_allclose(bars, lasting(np.array(gudhi_bars(times, degree)), 1), atol=1e-8)


def test_noise_on_the_other_function_leaves_no_false_holes():
    points, graph = CLOUDS["plane"], marked(CLOUDS["plane"])
    cells = noise.perturbed(graph, emp.Grid.fit([graph], ("node:f", "alpha")), (0.4, 0))
    radii, present = np.linspace(0, 0.5, 20), cells.grades[0][:, 0] <= 2.5
    assert (present != (graph.node_attributes["f"] <= 2.5)).any()
    assert emp.Bifiltration(cells).betti([2.5], radii)[0].tolist() == alpha_betti(points[present], radii, 1)


def test_delaunay_is_one_triangulation_graded_by_length():
    points = CLOUDS["plane"]
    module = emp.bifiltration(marked(points), "node:f", "delaunay")
    assert sorted(module.triangles.tolist()) == sorted(np.sort(Delaunay(points).simplices).tolist())
    for simplex, (_, length) in zip(module.simplices, module.grades, strict=True):
        sides = [np.linalg.norm(points[u] - points[v]) for u, v in combinations(simplex, 2)]
        assert length == pytest.approx(max(sides, default=0))


@pytest.mark.parametrize("name", ["duplicates", "flat in space", "line in space", "one place"])
def test_delaunay_ends_in_one_piece_without_holes(name):
    module = emp.bifiltration(marked(CLOUDS[name]), "node:f", "delaunay")
    assert [module.betti([9], [99], degree)[0, 0] for degree in (0, 1)] == [1, 0]


@pytest.mark.parametrize(("name", "sweep"), [("space", "alpha"), ("four dimensions", "rips")])
def test_many_dimensions_open_on_rips(name, sweep):
    data = emp.Dataset([cloud(CLOUDS[name])])
    assert usual_pair(data) == ("codensity", sweep)
    assert ("delaunay" in available(data)) == (sweep == "alpha")


def test_a_graph_without_nodes_has_no_cells():
    data = emp.Dataset.from_networkx([marked(CLOUDS["plane"]), nx.Graph()])
    assert not emp.EMP(("codensity", "alpha")).fit_transform(data)[1].any()
