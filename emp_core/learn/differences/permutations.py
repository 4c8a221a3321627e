"""The permutation test of a linear model with many responses, on plain arrays.

What is tested is freed of the covariates and then rearranged (Smith's scheme in Winkler et al. 2014). Each
statistic is an F ratio whose denominator allows for unequal spread (Brown and Forsythe 1974).

Permutations are exact where rows are alike, but find a difference far too often in a small group that is
also the noisier one. Flips of sign allow for that, but not for skewed values. So at any hint of uneven
noise, a finding must pass both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from emp_core import parallel, progress
from emp_core.jit import inner_loop, uncounted

_FLOOR = 0.01  # added to variances near 1, so that a cell without any noise has a finite ratio
_TIE = 1 - 1e-4  # a draw this near the observed value differs only by rounding
_HINT = 0.2  # the p-value below which the noise is taken as uneven
_QUIETEST = 0.1  # of the mean noise, so that no few rows get all the weight
_ROUNDING = 1e-9
_BLOCK = 2**20  # numbers in one block of draws


@dataclass(frozen=True, eq=False)
class Model:
    """One row for each independent unit, or for each graph where units are compared with themselves."""

    tested: np.ndarray  # (rows, contrasts), at right angles to the covariates
    covariates: np.ndarray  # (rows, k), orthonormal
    units: np.ndarray | None = None  # each row's unit, from 0, where the contrasts lie within units

    def freed(self, values: np.ndarray) -> np.ndarray:
        return values - self.covariates @ (self.covariates.T @ values)


class PValues(NamedTuple):
    """Each is corrected for all parts, and those of cells for all cells too."""

    parts: np.ndarray
    cells: np.ndarray


def basis(columns: np.ndarray) -> np.ndarray:
    """Orthonormal columns with the same span, for columns whose lengths are near 1 or 0."""
    vectors, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return vectors[:, lengths > 1e-7]


@inner_loop
def _ratio(
    cell: np.ndarray, slopes: np.ndarray, contrasts: np.ndarray, weights: np.ndarray, pooled: float
) -> float:
    explained, spread = 0.0, 0.0
    for slope in slopes:
        explained += slope * slope
    for row in range(len(cell)):
        error = cell[row]
        for k in range(len(slopes)):
            error -= slopes[k] * contrasts[k, row]
        spread += weights[row] * error * error
    return explained / (max(spread, pooled) + _FLOOR)


@uncounted
def _largest_ratios(
    cells: np.ndarray,
    slopes: np.ndarray,
    contrasts: np.ndarray,
    weights: np.ndarray,
    free: float,
    out: np.ndarray,
) -> None:
    """The pooled ratio bounds a cell's own, so few cells need a pass over their rows."""
    for draw in range(len(slopes)):
        rank, largest = slopes.shape[1], 0.0
        share = rank / (free - rank)
        for cell in range(len(cells)):
            explained = 0.0
            for k in range(rank):
                explained += slopes[draw, k, cell] ** 2
            pooled = share * (free - explained)
            if explained > largest * (pooled + _FLOOR):
                ratio = _ratio(cells[cell], slopes[draw, :, cell], contrasts[draw], weights[draw], pooled)
                largest = max(largest, ratio)
        out[draw] = largest


class _Ratios:
    """The statistics of any arrangement of what is tested."""

    def __init__(self, model: Model, parts: Sequence[np.ndarray]) -> None:
        self.model, self.free = model, len(model.tested) - model.covariates.shape[1]
        self.leverage = (model.covariates**2).sum(axis=1)
        scaled = (part * np.sqrt(self.free / (part**2).sum(axis=0)) for part in parts)
        self.parts = [np.ascontiguousarray(part.T, np.float32) for part in scaled]
        self.lengths = [(part**2).sum(axis=0) for part in self.parts]
        self.grams = [part.T @ part if len(part) > part.shape[1] else None for part in self.parts]

    def _prepared(self, tested: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For (draws, rows, contrasts): orthonormal contrasts by row, and each row's weight in the noise."""
        free = self.model.freed(tested).transpose(0, 2, 1)
        squares, turns = np.linalg.eigh(free @ free.transpose(0, 2, 1))
        scales = (squares > _ROUNDING) / np.sqrt(np.maximum(squares, _ROUNDING))
        contrasts = (turns * scales[:, None]).transpose(0, 2, 1) @ free
        own = (contrasts**2).sum(axis=1)
        weights = own / np.maximum(1 - own - self.leverage, 0.05)
        return np.ascontiguousarray(contrasts, np.float32), weights.astype(np.float32)

    def of_draws(self, tested: np.ndarray) -> np.ndarray:
        """(draws, parts, 2): the ratio of the sums over a part's cells, and its largest cell's ratio."""
        contrasts, weights = self._prepared(tested)
        flat, out = contrasts.reshape(-1, contrasts.shape[2]), np.empty((len(self.parts), 2, len(tested)))
        for cells, gram, lengths, (whole, largest) in zip(
            self.parts, self.grams, self.lengths, out, strict=True
        ):
            slopes = flat @ cells.T
            back = (slopes @ cells if gram is None else flat @ gram).reshape(contrasts.shape)
            explained = back @ contrasts.transpose(0, 2, 1)
            errors = lengths + (contrasts * (explained @ contrasts - 2 * back)).sum(axis=1)
            whole[:] = np.trace(explained, axis1=1, axis2=2) / (
                (weights * errors).sum(axis=1) + _FLOOR * len(cells)
            )
            slopes = slopes.reshape(*contrasts.shape[:2], -1)
            _largest_ratios(cells, slopes, contrasts, weights, float(self.free), largest)
        return out.transpose(2, 0, 1)

    def of_cells(self, cells: np.ndarray) -> np.ndarray:
        (contrasts,), (weights,) = self._prepared(self.model.tested[None])
        slopes = cells @ contrasts.T
        explained, rank = (slopes**2).sum(axis=1), len(contrasts)
        pooled = rank * (self.free - explained) / (self.free - rank)
        return explained / (np.maximum((cells - slopes @ contrasts) ** 2 @ weights, pooled) + _FLOOR)


def _draws(model: Model, count: int, flips: bool, seed: np.random.SeedSequence) -> np.ndarray:
    rng, rows = np.random.default_rng(seed), len(model.tested)
    if not flips:
        return model.tested[rng.permuted(np.tile(np.arange(rows), (count, 1)), axis=1)]
    units = np.arange(rows) if model.units is None else model.units
    return model.tested * rng.choice([-1.0, 1.0], (count, units.max() + 1))[:, units, None]


def _share_reaching(drawn: np.ndarray, values: np.ndarray) -> np.ndarray:
    return 1 - np.searchsorted(np.sort(drawn), values * _TIE) / len(drawn)


def _p_values(ratios: _Ratios, count: int, flips: bool, seed: int, n_jobs: int | None) -> PValues:
    model = ratios.model
    size = max(16, _BLOCK // (model.tested.shape[1] * max(max(part.shape) for part in ratios.parts)))
    sizes = [stop - start for start, stop in pairwise([*range(0, count, size), count])]
    blocks = zip(sizes, np.random.SeedSequence([seed, flips]).spawn(len(sizes)), strict=True)
    arguments = ((ratios, size, flips, seeds) for size, seeds in blocks)
    drawn = parallel.run(_block, arguments, len(sizes), n_jobs, "Permuting")
    found = np.concatenate([ratios.of_draws(model.tested[None]), *drawn])

    # A draw's smallest p-value, over the parts and both statistics, is itself a statistic (Tippett).
    own = np.apply_along_axis(lambda values: _share_reaching(values, values), 0, found)
    own = own.min(axis=2) + own.max(axis=2) / (2 * len(own))  # the larger one breaks ties
    parts = (own.min(axis=1)[:, None] <= own[0]).mean(axis=0)
    largest = found[:, :, 1].max(axis=1)
    cells = [
        np.maximum(_share_reaching(largest, ratios.of_cells(cells)), whole)
        for cells, whole in zip(ratios.parts, parts, strict=True)
    ]
    return PValues(parts, np.concatenate(cells))


def _block(ratios: _Ratios, count: int, flips: bool, seed: np.random.SeedSequence) -> np.ndarray:
    return ratios.of_draws(_draws(ratios.model, count, flips, seed))


def _uneven_noise(model: Model, parts: Sequence[np.ndarray]) -> np.ndarray | None:
    """The relative noise to expect in each row, unless nothing hints that it goes with what is tested."""
    from scipy.special import fdtrc

    tested = basis(model.tested / np.linalg.norm(model.tested, axis=0))
    own, noise = (tested**2).sum(axis=1), np.full(len(tested), _ROUNDING)
    for part in parts:
        noise += (part - tested @ (tested.T @ part)) ** 2 @ (1 / (part**2).sum(axis=0))
    noise /= np.maximum(1 - own - (model.covariates**2).sum(axis=1), 0.05)
    causes = basis(np.column_stack([tested, own - own.mean()]))
    expected = causes @ (causes.T @ noise)
    rest, free = noise - noise.mean() - expected, len(noise) - causes.shape[1] - 1
    ratio = (expected @ expected / causes.shape[1]) / max(rest @ rest / max(free, 1), _ROUNDING**2)
    if free > 0 and fdtrc(causes.shape[1], free, ratio) > _HINT:  # Levene's test
        return None
    return np.maximum(1 + expected / noise.mean(), _QUIETEST)


def p_values(
    model: Model, parts: Sequence[np.ndarray], count: int, seed: int, n_jobs: int | None = None
) -> PValues:
    """`parts` are (rows, cells), freed of the covariates, and every cell varies."""
    model = replace(model, tested=model.tested / np.abs(model.tested).max(axis=0))  # in any unit
    is_within = model.units is not None
    noise = None if is_within else _uneven_noise(model, parts)
    with progress.stage(0.0, 1.0 if noise is None else 0.5):
        found = _p_values(_Ratios(model, parts), count, is_within, seed, n_jobs)
    if noise is None:
        return found
    scales = 1 / np.sqrt(noise)[:, None]
    even = Model(model.tested * scales, basis(model.covariates * scales))
    even = Model(even.freed(even.tested), even.covariates)
    ratios = _Ratios(even, [even.freed(part * scales) for part in parts])
    with progress.stage(0.5, 1.0):
        return PValues(*map(np.maximum, found, _p_values(ratios, count, True, seed, n_jobs)))
