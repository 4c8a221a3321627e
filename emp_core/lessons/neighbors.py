"""Lesson 6c: degree-Rips on a circle among many outliers."""

import numpy as np

from emp_core.analysis.view import View
from emp_core.data.readers.points import point_cloud
from emp_core.data.shapes import circle, scattered
from emp_core.lessons.example import Example

CIRCLE_POINTS, OUTLIERS = 150, 60
NEIGHBORS = np.arange(20, -1, -1)
SCALES = np.arange(30) / 50
PLAIN_CELL, CIRCLE_CELL = (20, 17), (8, 17)  # one scale, with k = 0 and with k = 12
WIDE = 0.2  # of a range of scales


def buried_circle(outliers: int) -> Example:
    random = np.random.default_rng(3)
    ring = circle(CIRCLE_POINTS, random) + random.normal(0, 0.02, (CIRCLE_POINTS, 2))
    cloud = point_cloud(
        np.concatenate([ring, scattered(outliers, 1.3, random)]), name="Circle among outliers"
    )
    return Example.of(cloud, ("neighbors", "rips"), NEIGHBORS, SCALES)


def circle_ranges(view: View) -> np.ndarray:
    """For each of `NEIGHBORS`, the total length of the scales with one component and one hole."""
    return (((view.betti(0) == 1) & (view.betti(1) == 1)).sum(axis=1) * SCALES[1]).round(6)


def good_run(ranges: np.ndarray) -> tuple[int, int]:
    """The first and last k of the run around the best one whose ranges are all `WIDE`."""
    runs = np.cumsum(ranges < WIDE)
    good = NEIGHBORS[(runs == runs[ranges.argmax()]) & (ranges >= WIDE)]
    return int(good.min()), int(good.max())
