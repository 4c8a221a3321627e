"""A default axis of distances spans the scales at which something happens."""

import gudhi
import numpy as np
import pytest

import emp_core as emp
from emp_core import plots
from emp_core.analysis.sides import Comparison, Side
from emp_core.data.readers.images import image_graph
from emp_core.data.samples import samples
from tests.shapes import cloud, ring

DEATH_OF_A_UNIT_RING = {"alpha": 1.0, "rips": 3**0.5, "delaunay": 2.0}


@pytest.mark.parametrize("scale", DEATH_OF_A_UNIT_RING)
@pytest.mark.parametrize(
    "functions", [("codensity", None), (None, "codensity"), ("node:x:desc", None), (None,)]
)
def test_a_far_point_does_not_squeeze_the_ring(scale, functions):
    data = cloud(ring(np.random.default_rng(0), 350), [[80, 50]])
    axis = emp.Grid.fit(data, [name or scale for name in functions]).axes[functions.index(None)]
    assert axis[0] == 0
    assert 0.8 < axis[-1] / DEATH_OF_A_UNIT_RING[scale] < 1.5


def test_the_axis_of_dense_noise_ends_soon_after_its_last_hole():
    points = np.random.default_rng(0).random((3000, 2))
    tree = gudhi.AlphaComplex(points).create_simplex_tree()
    tree.compute_persistence()
    births, deaths = np.sqrt(tree.persistence_intervals_in_dimension(1)).T
    last = deaths[deaths > 1.5 * births].max()
    assert last <= emp.Grid.fit(cloud(points), ("node:x", "alpha")).axes[1][-1] < 3 * last


def test_the_axis_reaches_the_scale_at_which_clusters_join():
    random = np.random.default_rng(0)
    data = cloud(random.normal(0, 0.3, (80, 2)), random.normal(4, 0.3, (80, 2)))
    components = emp.EMP(("codensity", "alpha"), flatten=False).fit_transform(data)[0, 0, -1]
    assert components[-1] == 1
    assert np.count_nonzero(components == 2) > 25


def test_the_default_features_of_the_noisy_circle_show_it():
    cycles = emp.EMP(("codensity", "alpha"), flatten=False).fit_transform(samples()["noisy_circle"].load())[
        0, 1
    ]
    assert np.mean(cycles == 1) > 0.3


def test_the_order_of_a_collection_does_not_change_its_axis():
    random = np.random.default_rng(0)
    graphs = [cloud(ring(random, 30, 1 + size / 10), [[20, size]])[0] for size in range(20)]
    one, other = (emp.Grid.fit(each, ("codensity", "rips")).axes[1] for each in (graphs, graphs[::-1]))
    assert np.array_equal(one, other)
    assert 2.5 * 3**0.5 < one[-1] < 10


def test_an_images_shades_are_evenly_spaced_however_plain_its_background():
    pixels = np.random.default_rng(0).normal(250, 2, (40, 40))
    pixels[5:9, 5:9] = 0
    axis = emp.Grid.fit([image_graph(pixels)], ("node:intensity", "node:y")).axes[0]
    assert np.allclose(axis, np.linspace(0, pixels.max(), 50))


def test_two_pairs_share_their_scale_and_the_circle_is_far_from_the_diagonal():
    data = samples()["noisy_circle"].load()
    sides = (Side(data, emp.Grid.fit(data, (first, "alpha")), 0) for first in ("codensity", "node:x"))
    comparison = Comparison(*sides)
    assert comparison.same_axes == [False, True]
    figure = plots.slice_diagrams(comparison, 35)
    assert max(figure.data[0].y - figure.data[0].x) > np.ptp(figure.layout.yaxis.range) / 3


def test_a_larger_cloud_that_was_not_seen_has_its_hole_at_the_last_radius():
    random = np.random.default_rng(0)
    fitted = emp.EMP(("node:x", "alpha"), flatten=False).fit(cloud(ring(random, 60)))
    assert fitted.transform(cloud(ring(random, 200, radius=3)))[0, 1, -1, -1] == 1
