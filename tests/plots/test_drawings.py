"""Molecules are drawn as molecules, and clouds in space can be turned."""

import json
import re

import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.spatial.distance import pdist

import emp_core as emp
from emp_core import plots
from emp_core.analysis import cells, lasting, slices
from emp_core.plots import layout, molecules, theme
from tests.shapes import cloud, ring


def molecule(smiles):
    pytest.importorskip("rdkit")
    return emp.Dataset.from_smiles([smiles])[0]


def symbols(figure):
    written = [
        each
        for trace in figure.data
        if trace.type == "scatter" and trace.mode == "text"
        for each in trace.text
    ]
    return set(re.findall("<b>([A-Z][a-z]?)</b>", "".join(written)))


def test_the_layout_is_rdkits_and_tells_cis_from_trans():
    from_end_to_end = []
    for smiles in ("C/C=C\\C", "C/C=C/C"):
        points = layout.positions(molecule(smiles))
        from_end_to_end.append(np.linalg.norm(points[0] - points[3]) / np.linalg.norm(points[0] - points[1]))
    assert from_end_to_end == pytest.approx([2, 7**0.5])


def test_atoms_in_another_order_than_the_smiles_are_laid_out_too():
    chem = pytest.importorskip("rdkit.Chem")
    shuffled = chem.RenumberAtoms(chem.MolFromSmiles("N#Cc1ccccc1O"), [4, 0, 8, 2, 6, 1, 3, 7, 5])
    graph = emp.load(("one.sdf", (chem.MolToMolBlock(shuffled) + "$$$$\n").encode()))[0]
    ends = layout.positions(graph)[graph.edge_index]
    lengths = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1)
    assert lengths == pytest.approx(lengths[0])
    assert pdist(layout.positions(graph)).min() == pytest.approx(lengths[0])


def test_bonds_have_a_stroke_for_each_order_and_a_rings_lie_inside_it():
    graph = molecule("c1ccccc1C(=O)C#N")
    points = layout.positions(graph)
    solid, aromatic = molecules.further_strokes(graph, points, graph.edge_index)
    assert (len(solid), len(aromatic)) == (1 + 2, 6)
    middle = points[:6].mean(axis=0)
    assert np.linalg.norm(aromatic - middle, axis=2).max() < 0.8 * np.linalg.norm(points[0] - middle)


def test_every_drawing_of_a_molecule_has_its_symbols():
    view = plots.View.of(molecule("Clc1ccncc1C=O"), "node:mass", "edge:bond_order")
    last = (view.shape[0] - 1, view.shape[1] - 1)
    for figure in (
        plots.graph_values(view.graph, "node:partial_charge"),
        plots.subcomplex_grid(view),
        plots.subcomplex(view, last),
        plots.bar_on_graph(view, plots.Line(), (1, 0)),
        plots.worm_corners(view, plots.Worm((0.9, 0.9)), 0.01),
    ):
        assert symbols(figure) == {"Cl", "N", "O"}
        go.Figure(json.loads(figure.to_json()))  # validates


def test_a_cloud_in_space_is_drawn_there_with_its_distances_and_its_cycle():
    random = np.random.default_rng(0)
    flat = ring(random, 80)
    points = np.column_stack([flat, 0.4 * flat[:, 0] * flat[:, 1]])
    view = plots.View.of(cloud(points)[0], "codensity", "alpha")
    ratios = pdist(layout.turnable_positions(view.graph)) / pdist(points)
    assert ratios == pytest.approx(ratios[0])
    cell = lasting.opening_cell(view)
    figure = plots.subcomplex(view, cell)
    [loop] = [trace for trace in figure.data if trace.type == "scatter3d" and trace.line.color == theme.H1]
    assert len(loop.z) == 3 * len(cells.cycles_at(view, cell)[0])
    bar = plots.bar_on_graph(view, slices.opening_line(view), (1, 0))
    for each in (figure, bar, plots.graph_values(view.graph, "codensity")):
        assert {trace.type for trace in each.data} <= {"scatter3d", "mesh3d"}
        go.Figure(json.loads(each.to_json()))


def test_a_flat_cloud_in_space_is_drawn_flat():
    flat = ring(np.random.default_rng(0), 30)
    assert layout.turnable_positions(cloud(np.column_stack([flat, flat[:, 0]]))[0]).shape == (30, 2)


def test_times_are_shown_as_dates_and_exported_as_numbers():
    rows = [f"{i},{(i + 1) % 6},2024-03-{10 + 3 * i}" for i in range(6)]
    graph = emp.load(("ring.csv", "\n".join(["source,target,time", *rows]).encode()))[0]
    view = plots.View.of(graph, "degree", "edge:time")
    assert view.bound(1, 1) == "time (edge) ≤ 2024-03-13"
    heatmap = plots.betti_heatmap(view, 1, bigraded=True)
    assert heatmap.layout.yaxis.ticktext == ("2024-03-10", "2024-03-25")
    assert heatmap.data[0].customdata[2][0][1] == "2024-03-16"
    assert plots.figure_table(heatmap)["second: edge:time"][0] == 1710028800
    figures = [plots.barcode(view, plots.Row(0)), plots.diagram(view, plots.Line()), plots.surface(view)]
    for figure in [*figures, plots.graph_values(graph, "edge:time"), plots.subcomplex(view, (0, 5))]:
        assert "2024-03-" in figure.to_json()
        assert "e+09" not in figure.to_json()
