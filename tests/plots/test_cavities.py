"""Shapes with one cavity, as the viewing pages open on them."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.analysis import cells, lasting, slices, worms
from emp_core.plots import theme


def sphere(tmp_path):
    points = np.random.default_rng(1).normal(size=(70, 3))
    return emp.Dataset.from_points([points / np.linalg.norm(points, axis=1, keepdims=True)])[0]


def hollow_volume(tmp_path):
    np.save(tmp_path / "shell.npy", np.abs(np.linalg.norm(np.indices((9, 9, 9)) - 4, axis=0) - 3))
    return emp.load(tmp_path / "shell.npy", kind="volume")[0]


@pytest.mark.parametrize(
    ("shape", "pair"),
    [
        (lambda tmp_path: nx.octahedral_graph(), ("degree", "jaccard")),
        (sphere, ("codensity", "alpha")),
        (sphere, ("neighbors", "rips")),
        (hollow_volume, ("node:z", "node:intensity")),
    ],
)
def test_the_pages_open_on_the_cavity_and_draw_it_as_a_closed_surface(shape, pair, tmp_path):
    view = plots.View.of(shape(tmp_path), *pair, resolution=16)
    cell = lasting.opening_cell(view, cavities=True)
    (wall,) = cells.cavities_at(view, cell)
    sides = Counter(side for triangle in np.sort(wall).tolist() for side in combinations(triangle, 2))
    assert {count % 2 for count in sides.values()} == {0}

    figure = plots.subcomplex(view, cell, cavities=True)
    in_space = sum(
        len(trace.i) for trace in figure.data if trace.type == "mesh3d" and trace.color == theme.H2
    )
    violet = theme.fade(theme.H2, 0.3)
    flat = sum(each.path.count("Z") for each in figure.layout.shapes if each.fillcolor == violet)
    listed = plots.figure_table(figure).query("cell == 'triangle' and `part of` == 'cavity 1'")
    assert in_space + flat == len(listed) == len(wall)

    line = slices.opening_line(view, cavities=True)
    cut = slices.slice_of(view, line, cavities=True)
    assert cut.stage((2, cut.ranked(2)[0]), slices.opening_step(view, line, cavities=True)) == "alive"
    assert "H₂" in [trace.name for trace in plots.barcode(view, line, cavities=True).data]
    assert len(worms.surviving(view, worms.opening_worm(view, 2, 2, "band")[0], 0.001)) == 1


def test_a_hole_that_outlasts_the_last_scale_is_not_said_to_last_for_ever():
    view = plots.View(
        hexagon := nx.cycle_graph(6), emp.Grid.fit([hexagon], ("degree", "power"), 9, [[2], [1, 2]])
    )
    assert slices.story(view, plots.Row(0), (2, 0))[1] == "Still alive where the grid ends"
    assert slices.story(view, plots.Row(0), (0, 0))[1] == "Never dies"
