"""A View under a fixed series of noises: how far each probe moves, against the bound that holds."""

from typing import NamedTuple

import numpy as np

from emp_core import progress
from emp_core.analysis.memory import remembered
from emp_core.analysis.view import View
from emp_core.errors import InputError, check_choice
from emp_core.features import noise as trials

NOISES = (0.0, 0.001, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1)
USUAL = 0.02
TRIED_DRAWS = 8
_ROUNDING = 1e-9


class Probe(NamedTuple):
    """A summary, and where the noise goes."""

    axis: int | None  # the one function that is moved under the EMP landscape, or `None`: both, under GRIL
    is_bounded: bool = True

    @property
    def on_raw_grades(self) -> bool:
        """Otherwise grades move to thresholds, which adds a step to the bound."""
        return self.axis is None


PROBES = {"gril": Probe(None), "second": Probe(1), "first": Probe(0, is_bounded=False)}


class Outcome(NamedTuple):
    """At one amount of noise. For the probe `first`, `bound` is only what would hold on the second."""

    change: float
    bound: float
    row: int  # where on the first axis the change is largest

    @property
    def jumps(self) -> bool:
        return self.change > self.bound + _ROUNDING


@remembered
def response(view: View, probe: str, degree: int, draw: int) -> trials.Response:
    check_choice("probe", probe, PROBES)
    if (axis := PROBES[probe].axis) is None:
        return trials.gril_response(view.graph, view.grid, NOISES, degree, draw, view.cliques, n_jobs=-1)
    return trials.landscape_response(view.graph, view.grid, NOISES, axis, degree, draw, view.cliques)


def step_of(noise: float) -> int:
    if noise not in NOISES:
        raise InputError(f"noise must be one of {', '.join(map(str, NOISES))}, not {noise!r}.")
    return NOISES.index(noise)


def bounds(view: View, probe: str) -> np.ndarray:
    return np.add(NOISES, 0.0 if PROBES[probe].on_raw_grades else trials.widest_step(view.grid))


def moves(view: View, probe: str, noise: float, degree: int, draw: int) -> np.ndarray:
    """The change at each place. Of GRIL's ranks, it is that of the one that moves most."""
    found = response(view, probe, degree, draw)
    changes = np.atleast_3d(found.noisy[step_of(noise)] - found.clean)
    return np.take_along_axis(changes, np.abs(changes).argmax(axis=2, keepdims=True), axis=2)[:, :, 0]


def outcome(view: View, probe: str, noise: float, degree: int = 1, draw: int = 0) -> Outcome:
    by_row = np.abs(moves(view, probe, noise, degree, draw)).max(axis=1)
    row = int(by_row.argmax()) if by_row.any() else len(by_row) - 1
    return Outcome(float(by_row.max()), float(bounds(view, probe)[step_of(noise)]), row)


def jumping_draw(view: View, degree: int) -> int:
    """The first of a few draws in which the usual noise on the first function makes a row jump, or 0."""
    for draw in range(TRIED_DRAWS):
        with progress.stage(draw / TRIED_DRAWS, (draw + 1) / TRIED_DRAWS):
            found = trials.landscape_response(view.graph, view.grid, [USUAL], 0, degree, draw, view.cliques)
        if found.changes[0] > bounds(view, "first")[step_of(USUAL)]:
            return draw
    return 0
