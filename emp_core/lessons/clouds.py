"""Lesson 6: a circle among outliers, and the three shapes of the GRIL paper's Figure 4."""

import numpy as np

from emp_core.analysis.view import Cell, View
from emp_core.analysis.worms import RANKS, landscape_values
from emp_core.data.readers.points import point_cloud
from emp_core.data.shapes import circle, disk, scattered
from emp_core.features.landscapes import lattice
from emp_core.lessons.example import Example

CIRCLE_POINTS = 50
OUTLIERS = 6
DENSE_ROW = 11  # a codensity that the circle stays under, and a few outliers do not
CODENSITIES = np.arange(40) / 40
SCALES = np.arange(40) / 20


def _density_rips(points: np.ndarray, name: str) -> Example:
    return Example.of(point_cloud(points, name=name), ("codensity", "rips"), CODENSITIES, SCALES)


def circle_with_outliers(outliers: int) -> Example:
    random = np.random.default_rng(3)
    ring = circle(CIRCLE_POINTS, random) + random.normal(0, 0.02, (CIRCLE_POINTS, 2))
    return _density_rips(np.concatenate([ring, scattered(outliers, 0.7, random)]), "Circle with outliers")


def longest_cycle(example: Example, row: int = -1) -> float:
    """The length of the longest H1 bar among the points whose codensity is within that row's threshold."""
    return float(np.diff(example.bars(row, 1)).max(initial=0))


def measure_outliers(outliers: int, row: int) -> list[float]:
    """The longest cycle without the outliers, with them, and among the points of a row."""
    clean, spoiled = circle_with_outliers(0), circle_with_outliers(outliers)
    return [longest_cycle(clean), longest_cycle(spoiled), longest_cycle(spoiled, row)]


def points_in(view: View, cell: Cell) -> int:
    return int(view.module.contains(*view.point(cell))[0].sum())


def three_shapes(noise: float = 0.03) -> list[Example]:
    """One circle, two circles, and a circle with a disk, each point moved by Gaussian noise."""
    random, shift = np.random.default_rng(0), np.array([1.4, 0])
    shapes = {
        "One circle": [circle(40, random)],
        "Two circles": [circle(40, random) - shift, circle(40, random) + shift],
        "Circle and disk": [circle(40, random) - shift, disk(50) + shift],
    }
    clouds = {name: np.concatenate(parts) for name, parts in shapes.items()}
    return [
        _density_rips(each + noise * random.normal(size=each.shape), name) for name, each in clouds.items()
    ]


def peak_center(view: View, k: int) -> tuple[float, float]:
    """Where in the unit square the k-th H1 landscape is highest."""
    values = landscape_values(view, 1, 2, "band", RANKS)[:, :, k - 1]
    x, y = lattice(len(values))[values.argmax()].round(6).tolist()
    return x, y
