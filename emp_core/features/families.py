"""Every kind of feature by name. Nothing here waits for scikit-learn."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from emp_core.errors import InputError, check_choice, check_degrees
from emp_core.features.euler import Characteristics
from emp_core.features.filling import PlacedFeatures
from emp_core.features.grid import Grid
from emp_core.features.landscapes import Landscapes
from emp_core.features.measures import BettiMeasure, RankMeasure
from emp_core.features.summaries import SUMMARIES, Summary
from emp_core.features.surfaces import Surfaces

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer

_SHARED_SETTINGS = ("degrees", "resolution", "thresholds", "scale", "cliques")
_CENTERS_OF_ONE_GRAPH, _CENTERS_OF_MEANS = 50, 20


@dataclass(frozen=True)
class Family:
    """One kind of feature. The command, the pages and the pair finder know only what is said here."""

    name: str
    title: str
    help: str
    method: str  # the heading under which related families are offered
    make: Callable[..., GridTransformer]  # from functions, and settings by name
    settings: tuple[str, ...]  # those of `make` that not every family has
    # From a grid, a degree, `cliques`, a level and a number of graphs: the features behind one heatmap.
    pictured: Callable[[Grid, int, bool, int, int], PlacedFeatures]
    has_levels: bool = False  # a highest value at each place, a second highest, and so on
    slices: bool = True  # the last function is swept and the others are held, so there are two orders
    symmetric: bool = False  # swapping the functions only rearranges the features
    counts: bool = False  # its values are whole numbers
    signed: bool = False  # its values can be negative
    searched: bool = True  # the pair finder tries it
    n_functions: tuple[int, ...] = (1, 2, 3)

    def transformer(self, functions: Sequence[str], **settings: Any) -> GridTransformer:
        """Unfitted. Settings that only other families have are ignored, and `None` is the default."""
        known = {*_SHARED_SETTINGS, *(name for each in FAMILIES.values() for name in each.settings)}
        if unknown := sorted(settings.keys() - known):
            raise InputError(f"No kind of feature has the setting {unknown[0]!r}.")
        own = (*_SHARED_SETTINGS, *self.settings)
        given = {name: value for name, value in settings.items() if name in own and value is not None}
        return self.make(functions, **given)


def _emp(functions: Sequence[str], **settings: Any) -> GridTransformer:
    from emp_core.features.emp import EMP

    return EMP(functions, **settings)


def _gril(functions: Sequence[str], **settings: Any) -> GridTransformer:
    from emp_core.features.gril import GRIL

    return GRIL(functions, **settings)


def _euler(functions: Sequence[str], degrees: Sequence[int] = (1,), **settings: Any) -> GridTransformer:
    from emp_core.features.signed import EulerSurface

    check_degrees(degrees)
    return EulerSurface(functions, max(1, *degrees), **settings)


def _measure(functions: Sequence[str], **settings: Any) -> GridTransformer:
    from emp_core.features.signed import SignedMeasure

    return SignedMeasure(functions, **settings)


def _of_summary(name: str, summary: Summary) -> Family:
    def pictured(grid: Grid, degree: int, cliques: bool, level: int, n_graphs: int) -> PlacedFeatures:
        return Surfaces(grid, (degree,), cliques, name, level if summary.has_levels else 1)

    return Family(
        name,
        summary.title,
        summary.help,
        "EMP",
        partial(_emp, summary=name),
        summary.settings,
        pictured,
        has_levels=summary.has_levels,
        symmetric=summary.counts,  # a count belongs to its cell, whichever way the slices run
        counts=summary.counts,
    )


def _pictured_gril(grid: Grid, degree: int, cliques: bool, level: int, n_graphs: int) -> PlacedFeatures:
    centers = _CENTERS_OF_ONE_GRAPH if n_graphs == 1 else _CENTERS_OF_MEANS
    return Landscapes(grid, (degree,), cliques, level, centers=centers)


FAMILIES = {name: _of_summary(name, summary) for name, summary in SUMMARIES.items()}
FAMILIES["gril"] = Family(
    "gril",
    "GRIL",
    "How wide a worm can grow round each center while k classes last across it.",
    "GRIL",
    _gril,
    ("centers", "ranks", "ell", "worm"),
    _pictured_gril,
    has_levels=True,
    slices=False,
    symmetric=True,
    n_functions=(2,),
)
_signed = partial(Family, method="Other", slices=False, symmetric=True, signed=True, searched=False)
FAMILIES["euler"] = _signed(
    "euler",
    "Euler surface",
    "Components less holes at each cell, whichever degree is chosen. With H₂, cavities are added.",
    make=_euler,
    settings=(),
    pictured=lambda grid, degree, cliques, *_: Characteristics(grid, (max(degree, 1),), cliques),
    counts=True,
)
FAMILIES["betti_measure"] = _signed(
    "betti_measure",
    "Betti measure",
    "Where the Betti grid changes, smoothed: plus where a class is born, and minus where it dies.",
    make=partial(_measure, invariant="betti"),
    settings=("pixels", "sigma"),
    pictured=lambda grid, degree, cliques, *_: BettiMeasure(grid, (degree,), cliques, pixels=40, sigma=1),
    n_functions=(2,),
)
FAMILIES["rank_measure"] = _signed(
    "rank_measure",
    "Rank measure",
    "The signed barcode, smoothed, so it also tells which birth goes with which death. It is drawn by birth.",
    make=partial(_measure, invariant="rank"),
    settings=("pixels", "sigma"),
    pictured=lambda grid, degree, cliques, *_: RankMeasure(grid, (degree,), cliques),
    n_functions=(2,),
)


def family(name: object) -> Family:
    check_choice("summary", name, FAMILIES)
    return FAMILIES[str(name)]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(each) for each in value] if isinstance(value, list | tuple | range) else value


def to_dict(fitted: GridTransformer) -> dict[str, Any]:
    """A fitted transformer as data that JSON can hold. `from_dict` gives one with the same features."""
    names = (*_SHARED_SETTINGS, *family(fitted.family).settings)
    settings = {name: _plain(getattr(fitted, name)) for name in names}
    return {"family": fitted.family, "settings": settings, "grid": fitted.grid_.to_dict()}


def from_dict(saved: Mapping[str, Any]) -> GridTransformer:
    """The data may come from anyone: what is not a transformer raises `InputError`."""
    if not isinstance(saved, Mapping) or not isinstance(settings := saved.get("settings"), Mapping):
        raise InputError("Saved features need a family, settings and a grid.")
    if "functions" in settings or "self" in settings:
        raise InputError("The functions of saved features belong to their grid.")
    grid = Grid.from_dict(saved.get("grid"))
    return family(saved.get("family")).transformer(grid.functions, **settings).use_grid(grid)
