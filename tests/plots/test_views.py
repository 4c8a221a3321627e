"""The figures of a View show the library's numbers, and Plotly accepts them."""

import json
import random
import re

import gudhi
import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest

import emp_core as emp
from emp_core import cache, plots
from emp_core.analysis import cells, lasting, slices, summands, worms
from emp_core.data.readers.images import image_graph
from emp_core.data.samples import samples
from emp_core.features.summaries import SUMMARIES
from emp_core.plots import drawing, layout, theme
from emp_core.plots.summands import color_of

KARATE = nx.karate_club_graph()
PAIR = ("degree", "edge:weight:desc")
LINES = [plots.Line(45), plots.Line(0, 0.3), plots.Line(90, -0.4), plots.Line(20, 0.2), plots.Line(70, 9)]


@pytest.fixture(scope="module")
def view():
    return plots.View.of(KARATE, *PAIR)


def every_figure(view, degrees=None):
    cell, line = lasting.opening_cell(view), slices.opening_line(view)
    yield plots.subcomplex_grid(view, cell=cell)
    yield plots.subcomplex(view, cell, 2 in view.degrees)
    yield plots.graph_values(view.graph, view.grid.functions[-1])
    for degree in degrees or view.degrees:
        yield plots.betti_heatmap(view, degree, True, cells.opening_cells(view), line)
        for along in (line, plots.Row(view.shape[0] - 1)):
            ranked = slices.slice_of(view, along, degree == 2).ranked(degree)
            bars = [(degree, int(index)) for index in ranked[-1:]]
            yield plots.barcode(view, along, *bars, step=0, cavities=degree == 2)
            yield plots.diagram(view, along, *bars, cavities=degree == 2)
            yield from (plots.bar_on_graph(view, along, bar) for bar in bars)
        worm = worms.opening_worm(view, degree, 2, "band")[0]
        yield plots.worm_plane(view, degree, worms.reach(view, worm), worm, 0.01)
        yield plots.gril_landscape(view, degree)
        yield plots.rank_curve(view, worm, 0.01)
        yield plots.worm_corners(view, worm, 0.01)
    yield from (plots.surface(view, summary, row=0) for summary in SUMMARIES)
    yield plots.surface(view, relief=True, row=0)
    yield plots.persistence_image(view, 1, 0)


def holes_in(figure):
    """The traces' fields and the shapes that hold NaN or infinity. Only a raster may leave pixels empty."""
    holes = [shape.path for shape in figure.layout.shapes if re.search("nan|inf", shape.path or "")]
    for trace in figure.data:
        fields = {name: trace[name] for name in ("x", "y", "z", "base") if name in trace}
        if "marker" in trace and "size" in trace.marker:
            fields["size"] = trace.marker.size
        if trace.type == "heatmap" and trace.hoverinfo in ("skip", "z"):
            del fields["z"]
        numbers = {name: np.asarray(each, float) for name, each in fields.items() if each is not None}
        holes += [name for name, each in numbers.items() if not np.isfinite(each).all()]
    return holes


def test_the_check_for_holes_sees_them():
    assert holes_in(theme.figure([{"type": "scatter", "x": np.array([0, np.nan]), "y": [1, 2]}])) == ["x"]
    assert holes_in(theme.figure([{"type": "heatmap", "z": [[1.0, np.inf]]}])) == ["z"]
    assert holes_in(theme.figure(shapes=drawing.lines(np.full((1, 2, 2), np.nan), "red", 1)))


def test_plotly_still_skips_its_validation_on_request():
    """`theme.figure` asks for that through the undocumented `_validate`."""
    figure = theme.figure([{"type": "scatter", "mode": "no such mode"}])
    assert figure.to_dict()["data"][0]["mode"] == "no such mode"
    with pytest.raises(ValueError, match="Invalid value"):
        figure.update_traces(mode="no such mode")


def test_views_of_equal_content_have_one_key_and_no_others_do():
    key = plots.View.of(KARATE, *PAIR).key
    assert plots.View.of(KARATE.copy(), *PAIR).key == key
    others = [
        plots.View.of(nx.relabel_nodes(KARATE, {0: "Mr Hi"}), *PAIR),
        plots.View.of(KARATE, *PAIR[::-1]),
        plots.View.of(KARATE, *PAIR, resolution=3),
        plots.View.of(KARATE, *PAIR, cliques=False),
    ]
    assert len({key, *(other.key for other in others)}) == 5


def test_plotly_accepts_every_figure():
    sample = samples()["hills"]
    for figure in every_figure(plots.View.of(sample.load()[0], *sample.functions), (0, 1)):
        go.Figure(json.loads(figure.to_json()))  # validates
        assert len(plots.figure_table(figure))


@pytest.mark.parametrize(
    ("graph", "pair"),
    [
        (nx.empty_graph(0), ("degree", "forman_ricci")),
        (nx.empty_graph(1), ("degree", "power")),
        (nx.empty_graph(3), ("jaccard", "degree:desc")),
        (nx.complete_graph(5), ("degree", "degree")),
        (nx.octahedral_graph(), ("degree", "jaccard")),
        (KARATE, ("neighbors", "edge:weight:desc")),
        (nx.cycle_graph(6), ("power", "neighbors")),
        (image_graph(np.random.default_rng(0).random((40, 40))), ("node:intensity", "node:x")),
    ],
)
def test_unusual_graphs_give_finite_figures_and_tables(graph, pair):
    for figure in every_figure(plots.View.of(graph, *pair)):
        assert not holes_in(figure)
        plots.figure_table(figure)


def test_the_heatmap_and_its_table_hold_the_betti_numbers(view):
    expected = emp.bifiltration(KARATE, *PAIR).betti(*view.axes, degree=1)
    figure = plots.betti_heatmap(view, 1, bigraded=True)
    assert np.array_equal(figure.data[0].z, expected.T)
    table = plots.figure_table(figure)
    assert np.array_equal(table["first: degree"], np.repeat(view.axes[0], view.shape[1]))
    signed = table["generators"] - table["relations"] + table["second syzygies"]
    assert np.array_equal(signed.to_numpy().reshape(view.shape).cumsum(0).cumsum(1), expected)


@pytest.mark.parametrize("along", [*LINES, plots.Row(0), plots.Row(9)])
@pytest.mark.parametrize("degree", [0, 1])
def test_the_bars_alive_at_each_step_are_that_cells_betti_number(view, along, degree):
    cut = slices.slice_of(view, along)
    births, deaths = cut.spans(degree)[cut.ranked(degree)].T
    alive = [np.count_nonzero((births <= step) & (step < deaths)) for step in range(len(cut.cells))]
    assert alive == [view.betti(degree)[cell] for cell in cut.cells]


def test_a_rows_table_is_gudhis_barcode_in_the_functions_units(view):
    kept = KARATE.subgraph(node for node, degree in KARATE.degree if degree <= view.axes[0][9])
    tree = gudhi.SimplexTree()
    for node in kept:
        tree.insert([node], -view.axes[1][0])
    for u, v, weight in kept.edges(data="weight"):
        tree.insert([u, v], -weight)
    tree.expansion(2)
    bars = tree.persistence(2, persistence_dim_max=True)
    expected = sorted((degree, -birth, -death) for degree, (birth, death) in bars if degree < 2)
    table = plots.figure_table(plots.barcode(view, plots.Row(9)))
    assert sorted(table[["degree", "birth", "death"]].itertuples(index=False, name=None)) == expected


def test_the_listed_cycles_are_closed_walks_in_the_graph(view):
    cell = lasting.opening_cell(view)
    cycles = cells.cycles_at(view, cell)
    assert len(cycles) == view.betti(1)[cell] > 0
    for cycle in cycles:
        walk = [int(name) for name in slices.spell(view, 1, cycle).split(" → ")]
        assert walk[0] == walk[-1]
        assert len(walk) == len(cycle) + 1
        assert nx.is_path(KARATE, walk)


@pytest.mark.parametrize("summary", SUMMARIES)
def test_surfaces_are_the_transformers_rows(view, summary):
    expected = emp.EMP(PAIR, summary, flatten=False).fit_transform([KARATE])[0, 1]
    assert np.allclose(plots.surface(view, summary, 1).data[0].z, expected)


def test_a_layer_is_the_transformers_with_three_functions():
    transformer = emp.EMP(("clustering", *PAIR), "landscape", flatten=False, levels=2)
    expected = transformer.fit_transform([KARATE])[0, 0, 7]
    layer = plots.View(KARATE, transformer.grid_, layer=7)
    assert np.allclose(plots.surface(layer, "landscape", 0, level=2).data[0].z, np.hsplit(expected, 2)[1])


def test_the_landscape_is_the_transformers(view):
    transformer = emp.GRIL(PAIR, centers=worms.CENTERS, resolution=50, flatten=False)
    expected = transformer.fit_transform([KARATE])[0, 0, :, :, 1]
    assert np.allclose(plots.gril_landscape(view, 0, k=2).data[0].z, expected.T)


def test_the_rank_falls_below_k_at_the_kth_width(view):
    worm = plots.Worm((0.61, 0.33), 0)
    widths = worms.widths(view, worm)
    assert len(set(widths)) > 1
    for k, width in enumerate(widths, 1):
        assert worms.rank_at(view, worm, width - 1e-6) >= k > worms.rank_at(view, worm, width + 1e-6)


def test_names_stay_text_in_every_figure():
    graph = nx.relabel_nodes(nx.cycle_graph(5), {0: "<a href='x'>"})
    nx.set_node_attributes(graph, dict(zip(graph, range(5), strict=True)), "<a href='y'>%{z}")
    for figure in every_figure(plots.View.of(graph, "jaccard", "node:<a href='y'>%{z}")):
        spec = str(json.loads(figure.to_json()))
        assert "<a href" not in spec
        assert "&gt;%{z}" not in spec


def test_a_large_drawing_says_that_it_is_simplified_and_keeps_exact_numbers():
    view = plots.View.of(nx.path_graph(2000), "degree", "jaccard")
    figure = plots.subcomplex(view, (view.shape[0] - 1, 0))
    assert "1,500 of 2,000 nodes" in figure.layout.meta["note"]
    assert plots.figure_table(figure)["cell"].value_counts().to_dict() == {"node": 2000, "edge": 1999}


def test_layouts_keep_nodes_apart_and_inside_the_square():
    graph = nx.disjoint_union_all(
        [nx.petersen_graph(), nx.path_graph(2), nx.empty_graph(3), nx.star_graph(600)]
    )
    points = layout.positions(emp.Dataset.from_networkx([graph])[0])
    assert len(np.unique(points.round(6), axis=0)) == len(graph)
    assert np.abs(points - 0.5).max() == pytest.approx(0.5)


def test_a_large_layout_is_the_same_each_time_and_uses_no_random_numbers_of_the_caller():
    graph, before = (
        emp.Dataset.from_networkx([nx.barabasi_albert_graph(600, 2, seed=0)])[0],
        random.getstate(),
    )
    first = layout.positions(graph)
    cache.results.clear()
    assert layout.positions(graph) is not first
    assert np.array_equal(layout.positions(graph), first)
    assert random.getstate() == before


def test_a_figure_takes_plotly_s_usual_edits():
    figure = plots.betti_heatmap(plots.View.of(nx.karate_club_graph(), "degree", "jaccard"))
    figure.update_layout(title="Holes", xaxis_title="Across").update_traces(colorscale="magma")
    spec = figure.to_dict()
    assert (spec["layout"]["title"]["text"], spec["layout"]["xaxis"]["title"]["text"]) == ("Holes", "Across")
    assert spec["data"][0]["colorscale"][0][1] == "#000004"


def test_numbered_nodes_are_shown_by_name_and_exported_with_both():
    graph = nx.cycle_graph(4)
    nx.set_node_attributes(graph, dict(enumerate("xxyy")), "team")
    nx.set_node_attributes(graph, dict(enumerate(["Oslo", "Bern", "Rome", "Riga"])), "town")
    view = plots.View.of(graph, "degree", "jaccard")
    assert slices.spell(view, 1, cells.cycles_at(view, (0, 0))[0]).startswith("Oslo → Bern")
    table = plots.figure_table(plots.subcomplex(view, (0, 0)))
    assert table[["node", "name"]].to_numpy()[:2].tolist() == [["0", "Oslo"], ["1", "Bern"]]
    named = plots.View.of(
        nx.relabel_nodes(graph, dict(enumerate(["OSL", "BRN", "FCO", "RIX"]))), "degree", "hks"
    )
    assert named.names([0]) == ["OSL"]


def test_one_huge_threshold_squeezes_no_bar_and_changes_no_number():
    graph = nx.path_graph(21)
    weights = [*range(1, 20), 10**6]
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    figure = plots.barcode(plots.View.of(graph, "degree", "edge:weight"), plots.Row(1))
    assert min(figure.data[0].x) > max(figure.data[0].x) / 25
    assert sorted(plots.figure_table(figure)["death"]) == [*weights[1:], np.inf]


def test_a_cycle_is_absent_before_its_birth_and_dotted_after_its_death():
    sample = samples()["hills"]
    hills, bar = plots.View.of(sample.load()[0], *sample.functions), (1, 0)
    birth, death = slices.slice_of(hills, plots.Line()).spans(1)[0]

    def drawn(step):
        figure = plots.bar_on_graph(hills, plots.Line(), bar, step)
        dashes = [shape.line.dash for shape in figure.layout.shapes if shape.line.color == theme.H1]
        return dashes, any(plots.figure_table(figure)["part of"])

    assert drawn(birth - 1) == ([], False)
    assert drawn(birth) == drawn(death - 1) == (["solid"], True)
    assert drawn(death) == (["dot"], True)


@pytest.mark.parametrize("center", [(0.5, 0.3), (0.4, 0.5), (0.7, 0.4), (0.55, 0.55), (0.1, 0.1)])
def test_the_rank_curve_starts_at_the_centers_betti_number_on_a_border_too(center):
    sample = samples()["hills"]
    hills = plots.View.of(sample.load()[0], *sample.functions)
    figure = plots.rank_curve(hills, plots.Worm(center), 0.0)
    betti = hills.betti(1)[hills.cell_at(center)]
    assert figure.data[0].y[0] == figure.data[-1].y[0] == len(plots.figure_table(figure)) == betti
    assert betti < figure.layout.yaxis.range[1]


def test_an_images_table_names_its_columns_and_is_a_row_of_the_surfaces(view):
    table = plots.figure_table(plots.persistence_image(view, 0, 3))
    assert list(table) == ["slice: degree", "birth: edge:weight:desc", "length: edge:weight:desc", "H0 image"]
    whole = plots.figure_table(plots.surface(view, "image", 0))
    assert np.array_equal(whole[whole["slice: degree"] == view.axes[0][3]], table)
    trace = plots.persistence_image(view, 0, 3).data[0]
    assert table.iloc[12, 1:].tolist() == [trace.x[2], trace.y[1], trace.z[1][2]]


def test_a_large_views_slices_are_small_and_their_bars_are_the_same(monkeypatch):
    view, along = plots.View.of(KARATE, *PAIR), plots.Line(60)
    bars = [(degree, index) for degree in (0, 1) for index in slices.slice_of(view, along).ranked(degree)]
    expected = [slices.members(view, along, bar).tolist() for bar in bars]
    cache.results.clear()
    monkeypatch.setattr(plots.View, "is_large", True)
    assert not len(slices.slice_of(view, along).barcodes[1].sweep.edges)
    assert [slices.members(view, along, bar).tolist() for bar in bars] == expected


def test_each_bar_has_the_color_of_the_region_that_the_line_crosses_there():
    sample = samples()["hills"]
    view, line = plots.View.of(sample.load()[0], *sample.functions), plots.Line(45, -0.1)
    cut = slices.slice_of(view, line)
    bars = next(each for each in plots.barcode(view, line, summands=1).data if each.name == "H₁")
    spans, colors = cut.spans(1)[cut.ranked(1)], np.array(bars.marker.color)
    assert len(set(colors)) > 2
    for number in summands.leading(view, 1):
        own = spans[colors == color_of(number)]
        alive = [np.sum((own[:, 0] <= step) & (step < own[:, 1])) for step in range(len(cut.cells))]
        assert alive == [summands.region(view, 1, number)[cell] for cell in cut.cells]


def test_a_cell_says_what_it_means_in_plain_words():
    sample = samples()["hills"]
    view = plots.View.of(sample.load()[0], *sample.functions)
    assert cells.meaning(view, (6, 6)) == (
        "keeps the nodes with altitude ≤ 700 and the edges with minutes ≤ 35. "
        "That leaves 1 connected piece with 3 holes."
    )
    star = plots.View.of(nx.star_graph(3), "degree", "degree:desc")
    assert (
        cells.meaning(star, (0, 0)) == "keeps the nodes with Degree ≤ 1 and Degree ≥ 3. That leaves nothing."
    )
