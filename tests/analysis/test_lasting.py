"""The pages open on the structure that was planted in the data."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import emp_core as emp
from emp_core import plots
from emp_core.analysis import cells, lasting, slices, worms
from emp_core.data.readers.images import image_graph
from emp_core.functions.suitable import usual_pair
from emp_core.plots.layout import positions
from tests.shapes import cloud, ring

SHAPES = Path(__file__).parent / "shapes"


def opened(data, pair=None):
    return plots.View.of(data[0], *(pair or usual_pair(data)))


def cycles_shown(view):
    """In the opening cell, between Algebra's two cells, along the line, and across the worm."""
    line = slices.opening_line(view)
    on_line = slices.slice_of(view, line).cells[slices.opening_step(view, line)]
    worm, count = worms.opening_worm(view, 1, 2, "band")
    width = worms.step_inside(worms.maximal_width(view, worm, count))
    return {
        view.betti(1)[lasting.opening_cell(view)],
        view.module.rank(*map(view.point, cells.opening_cells(view))),
        view.betti(1)[on_line],
        worms.rank_at(view, worm, width) if width else 0,
    }


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize(
    ("name", "rings"), [("one_ring.csv", 1), ("eight.csv", 2), ("three_rings.csv", 3), ("rings.jpg", 2)]
)
def test_rings_are_counted_and_drawn_round(name, rings, swapped):
    data = emp.load(SHAPES / name)
    view = opened(data, usual_pair(data)[:: -1 if swapped else 1])
    assert cycles_shown(view) == {rings}
    cell = lasting.opening_cell(view)
    assert all(index in drawn for index, drawn in zip(cell, cells.tiles(view), strict=True))
    loops = [positions(view.graph)[view.module.edges[cycle].ravel()] for cycle in cells.cycles_at(view, cell)]
    assert min(np.ptp(loop, axis=0).min() for loop in loops) > 0.2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rings", "outliers"),
    [
        ([(150, 0, 1)], 40),
        ([(200, 0, 1), (80, 2.2, 0.4)], 0),
        ([(90, 2.6 * i, 1) for i in range(5)], 0),
        ([(300, 0, 2), (150, 0, 0.9)], 0),
    ],
    ids=["outliers", "unequal", "five", "nested"],
)
def test_seeded_rings(rings, outliers, seed):
    random = np.random.default_rng(seed)
    points = [ring(random, count, radius) + np.array([x, 0]) for count, x, radius in rings]
    assert cycles_shown(opened(cloud(*points, random.uniform(-1.2, 1.2, (outliers, 2))))) == {len(rings)}


@pytest.mark.parametrize(("word", "holes"), [("B", 2), ("A8", 3), ("OK", 1)])
def test_letters_under_noise(word, holes):
    picture = Image.new("L", (120, 90), 230)
    ImageDraw.Draw(picture).text((10, 0), word, 20, ImageFont.load_default(70), stroke_width=1)
    pixels = np.array(picture) + np.random.default_rng(0).normal(0, 8, (90, 120))
    assert cycles_shown(opened(emp.Dataset([image_graph(pixels)]))) == {holes}


def test_clusters_without_holes_open_on_their_components():
    random = np.random.default_rng(0)
    view = opened(cloud(*(random.normal(center, 0.3, (100, 2)) for center in ((0, 0), (3, 0), (1, 3)))))
    assert [view.betti(degree)[lasting.opening_cell(view)] for degree in (0, 1)] == [3, 0]


def test_noise_opens_on_few_of_its_cycles():
    view = opened(cloud(np.random.default_rng(0).random((400, 2))))
    assert view.betti(1)[lasting.opening_cell(view)] <= 3 < view.betti(1).max() / 10


def test_many_cycles_that_last_alike_are_all_shown():
    view = plots.View.of(nx.grid_2d_graph(8, 8), "core_number", "jaccard")
    assert view.betti(1)[lasting.opening_cell(view)] == 49


def test_a_very_fine_grid_opens_alike():
    view = plots.View.of(emp.load(SHAPES / "eight.csv")[0], "codensity", "alpha", resolution=1000)
    assert view.betti(1)[lasting.opening_cell(view)] == 2


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [2, 3, 5])
def test_degree_rips_opens_on_the_clusters_among_outliers(count, seed):
    random, turns = np.random.default_rng(seed), np.arange(count) * 2 * np.pi / count
    centers = np.column_stack([np.cos(turns), np.sin(turns)]).repeat(60, axis=0)
    data = cloud(random.normal(centers, 0.09), random.uniform(-1.5, 1.5, (30, 2)))
    view = opened(data, ("neighbors", "rips"))
    assert view.betti(0)[lasting.opening_cell(view)] == count
