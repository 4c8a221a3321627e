"""The transformers whose features are signed sums: the Euler surface, and the signed measures."""

from collections.abc import Sequence

from emp_core.errors import check_choice
from emp_core.features.euler import Characteristics
from emp_core.features.filling import PlacedFeatures
from emp_core.features.grid import Grid, Thresholds
from emp_core.features.measures import BettiMeasure, RankMeasure
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Named

_MEASURES = {"betti": (BettiMeasure, 20), "rank": (RankMeasure, 6)}  # with their usual pixels


class EulerSurface(GridTransformer):
    """Components less holes at each cell of the grid, as a scikit-learn transformer.

    `degree=2` adds the cavities. That is the Euler characteristic wherever no higher homology is left out:
    always with `cliques=False`, for a flat image and for `alpha` in the plane. With `flatten=False` the
    result is (graphs, 1, thresholds, thresholds).
    """

    def __init__(
        self,
        functions: Sequence[Named] = ("degree", "forman_ricci"),
        degree: int = 1,
        resolution: int | Sequence[int] = 50,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        cliques: bool = True,
        flatten: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.functions = functions
        self.degree = degree
        self.resolution = resolution
        self.thresholds = thresholds
        self.scale = scale
        self.cliques = cliques
        self.flatten = flatten
        self.n_jobs = n_jobs

    @property
    def degrees(self) -> Sequence[int]:  # type: ignore[override]
        return (self.degree,)

    @property
    def family(self) -> str:
        return "euler"

    def _features(self, grid: Grid) -> Characteristics:
        return Characteristics(grid, self.degrees, self.cliques)


class SignedMeasure(GridTransformer):
    """A smoothed signed measure (Loiseaux et al. 2023), as a scikit-learn transformer.

    With `invariant="betti"` it is that of the Betti grid, and with `"rank"` the signed barcode. It is read at
    `pixels` places along each axis, by default 20 and 6, under a Gaussian of height 1 and of width `sigma`,
    in pixels. With `flatten=False` the result is (graphs, degrees, pixels, pixels) for `"betti"`. For
    `"rank"`, each of the last two axes has every birth pixel with every death pixel that is no earlier.
    """

    def __init__(
        self,
        functions: Sequence[Named] = ("hks", "forman_ricci"),
        invariant: str = "betti",
        degrees: Sequence[int] = (0, 1),
        pixels: int | None = None,
        sigma: float = 0.5,
        resolution: int | Sequence[int] = 50,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        cliques: bool = True,
        flatten: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.functions = functions
        self.invariant = invariant
        self.degrees = degrees
        self.pixels = pixels
        self.sigma = sigma
        self.resolution = resolution
        self.thresholds = thresholds
        self.scale = scale
        self.cliques = cliques
        self.flatten = flatten
        self.n_jobs = n_jobs

    @property
    def family(self) -> str:
        return f"{self.invariant}_measure"

    def _features(self, grid: Grid) -> PlacedFeatures:
        check_choice("invariant", self.invariant, _MEASURES)
        measure, usual = _MEASURES[self.invariant]
        return measure(
            grid, self.degrees, self.cliques, usual if self.pixels is None else self.pixels, self.sigma
        )
