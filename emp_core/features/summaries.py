"""Summaries: each turns a slice's barcode into a vector. A new one is one entry in `SUMMARIES`."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from emp_core.jit import kernel
from emp_core.topology.persistence import BIRTH, DEATH
from emp_core.topology.slices import COUNT, Barcodes, betti_curves, sum_over_living


@dataclass(frozen=True)
class Sampling:
    """The swept function's ascending thresholds, and the settings that some summaries have."""

    thresholds: np.ndarray
    levels: int = 1
    pixels: int = 10
    sigma: float = 1.0  # in pixels

    @property
    def ends(self) -> np.ndarray:
        """The thresholds, then where endless bars end: one mean step past the last."""
        t = self.thresholds
        return np.append(
            t, t[-1] + ((t[-1] - t[0]) / (len(t) - 1) if len(t) > 1 else max(1.0, 1e-15 * abs(t[0])))
        )

    @property
    def points(self) -> np.ndarray:
        """The thresholds and the midpoints between them."""
        doubled = np.repeat(self.thresholds, 2)
        return (doubled[:-1] + doubled[1:]) / 2

    @property
    def pixel_borders(self) -> np.ndarray:
        """Along either side of the image, counted from the first threshold or from a length of 0."""
        return np.linspace(0, self.ends[-1] - self.thresholds[0], self.pixels + 1)


def _lengths(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    return sampling.ends[barcodes.bars[:, DEATH]] - sampling.ends[barcodes.bars[:, BIRTH]]


def _shares(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    """Each bar's length over the total length of its barcode."""
    lengths, sizes = _lengths(barcodes, sampling), np.diff(barcodes.starts)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return lengths / np.bincount(owner, lengths * barcodes.bars[:, COUNT], len(sizes))[owner]


def _zeros(barcodes: Barcodes, *shape: int) -> np.ndarray:
    return np.zeros((len(barcodes.starts) - 1, *shape))


def betti(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    return betti_curves(barcodes, len(sampling.thresholds))


def entropy(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    shares, out = _shares(barcodes, sampling), _zeros(barcodes, len(sampling.thresholds))
    sum_over_living(barcodes.bars, barcodes.starts, -barcodes.bars[:, COUNT] * shares * np.log(shares), out)
    return out


@kernel
def _add_tents(
    bars: np.ndarray,
    starts: np.ndarray,
    weights: np.ndarray,
    ends: np.ndarray,
    points: np.ndarray,
    out: np.ndarray,
) -> None:
    for barcode in range(len(out)):
        for bar in range(starts[barcode], starts[barcode + 1]):
            birth, death = bars[bar, BIRTH], bars[bar, DEATH]
            total, under = out[barcode, 2 * birth : 2 * death], points[2 * birth : 2 * death]
            left, right, weight = ends[birth], ends[death], weights[bar]
            for i in range(len(total)):
                total[i] += weight * min(under[i] - left, right - under[i])


def silhouette(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    weights, out = (
        barcodes.bars[:, COUNT] * _shares(barcodes, sampling),
        _zeros(barcodes, len(sampling.points)),
    )
    _add_tents(barcodes.bars, barcodes.starts, weights, sampling.ends, sampling.points, out)
    return out


@kernel
def _keep_highest_tents(barcodes: Barcodes, ends: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    bars, starts, _, n_degrees = barcodes
    n_levels, sinking = out.shape[1], np.empty(len(points))
    for barcode in range(len(out)):
        oldest = -1  # in H0 the oldest endless bar covers all others
        for bar in range(starts[barcode], starts[barcode + 1] if barcode % n_degrees == 0 else 0):
            if bars[bar, DEATH] == len(ends) - 1 and (oldest < 0 or bars[bar, BIRTH] < bars[oldest, BIRTH]):
                oldest = bar
        for bar in range(starts[barcode], starts[barcode + 1]):
            birth, death = bars[bar, BIRTH], bars[bar, DEATH]
            under, left, right = points[2 * birth : 2 * death], ends[birth], ends[death]
            for _ in range(min(bars[bar, COUNT] - (bar == oldest), n_levels)):
                for i in range(len(under)):
                    sinking[i] = min(under[i] - left, right - under[i])
                for level in range(n_levels):
                    kept = out[barcode, level, 2 * birth : 2 * death]
                    for i in range(len(kept)):
                        kept[i], sinking[i] = max(kept[i], sinking[i]), min(kept[i], sinking[i])


def landscape(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    out = _zeros(barcodes, sampling.levels, len(sampling.points))
    _keep_highest_tents(barcodes, sampling.ends, sampling.points, out)
    return out.reshape(len(out), -1)


@kernel
def _pixel_masses(means: np.ndarray, borders: np.ndarray, sigma: float) -> np.ndarray:
    masses = np.empty((len(means), len(borders) - 1))
    for i in range(len(means)):
        below = math.erf((borders[0] - means[i]) / (sigma * math.sqrt(2)))
        for pixel in range(len(borders) - 1):
            above = math.erf((borders[pixel + 1] - means[i]) / (sigma * math.sqrt(2)))
            masses[i, pixel], below = (above - below) / 2, above
    return masses


@kernel
def _add_blobs(
    starts: np.ndarray,
    kinds: np.ndarray,
    counts: np.ndarray,
    up: np.ndarray,
    across: np.ndarray,
    out: np.ndarray,
) -> None:
    for barcode in range(len(out)):
        for bar in range(starts[barcode], starts[barcode + 1]):
            for row in range(out.shape[1]):
                weight = counts[bar] * up[kinds[bar], row]
                for column in range(out.shape[2]):
                    out[barcode, row, column] += weight * across[kinds[bar], column]


def image(barcodes: Barcodes, sampling: Sampling) -> np.ndarray:
    bars, ends, borders = barcodes.bars, sampling.ends, sampling.pixel_borders
    keys = bars[:, BIRTH] * len(ends) + bars[:, DEATH]
    occurs = np.bincount(keys) > 0  # few distinct bars fit on a grid, so each is integrated once
    births, deaths = ends[np.array(np.divmod(np.flatnonzero(occurs), len(ends)))]
    sigma, lengths = sampling.sigma * borders[1], deaths - births
    up = lengths[:, None] * _pixel_masses(lengths, borders, sigma)
    across = _pixel_masses(births - ends[0], borders, sigma)
    out = _zeros(barcodes, sampling.pixels, sampling.pixels)
    _add_blobs(barcodes.starts, np.cumsum(occurs)[keys] - 1, bars[:, COUNT], up, across, out)
    return out.reshape(len(out), -1)


@dataclass(frozen=True)
class Summary:
    """`compute` gives (barcodes, values). `positions` gives, for each value, where on the sweep it lies."""

    title: str
    help: str
    compute: Callable[[Barcodes, Sampling], np.ndarray]
    positions: Callable[[Sampling], np.ndarray]
    details: Callable[[Sampling], list[str]] | None = None  # what else tells values at one position apart
    settings: tuple[str, ...] = ()  # the fields of `Sampling` that change it
    counts: bool = False  # its values are numbers of bars

    @property
    def has_levels(self) -> bool:
        return "levels" in self.settings


def _pixel_centers(sampling: Sampling) -> np.ndarray:
    return (sampling.pixel_borders[:-1] + sampling.pixel_borders[1:]) / 2


SUMMARIES = {
    "betti": Summary(
        "Betti curve",
        "How many bars are alive at each threshold.",
        betti,
        lambda s: s.thresholds,
        counts=True,
    ),
    "landscape": Summary(
        "Landscape",
        "The highest of the tents that stand on the bars: large in the middle of a long bar.",
        landscape,
        lambda s: np.tile(s.points, s.levels),
        lambda s: [f"level {k + 1}" if s.levels > 1 else "" for k in range(s.levels) for _ in s.points],
        settings=("levels",),
    ),
    "silhouette": Summary(
        "Silhouette",
        "The mean of the tents that stand on the bars, with longer bars counting more.",
        silhouette,
        lambda s: s.points,
    ),
    "entropy": Summary(
        "Entropy",
        "The living bars' part in the entropy of all bar lengths: high for many bars of similar length.",
        entropy,
        lambda s: s.thresholds,
    ),
    "image": Summary(
        "Persistence image",
        "The diagram blurred into pixels, with birth across and length upward, row after row.",
        image,
        lambda s: np.tile(s.thresholds[0] + _pixel_centers(s), s.pixels),
        lambda s: [f"length {length:.4g}" for length in np.repeat(_pixel_centers(s), s.pixels)],
        settings=("pixels", "sigma"),
    ),
}
