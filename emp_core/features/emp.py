"""The EMP transformer."""

from collections.abc import Sequence

from emp_core.features.grid import Grid, Thresholds
from emp_core.features.surfaces import Surfaces
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Named


class EMP(GridTransformer):
    """Effective multidimensional persistence (arXiv 2401.13713), as a scikit-learn transformer.

    Row i of a graph's surface summarizes the barcode of slice i: the first function is held at its i-th
    threshold while the last one sweeps. With three functions the first two slice; one gives a single row.

    `summary` is betti, landscape, silhouette, entropy or image. `levels` is the landscape's depth, and
    `pixels` and `sigma` (in pixels) shape the image. `thresholds` is auto, quantile, uniform, or one array
    per function. With `flatten=False` the result is (graphs, degrees, slices, values). After `fit`,
    `grid_.axes` holds the thresholds.
    """

    def __init__(
        self,
        functions: Sequence[Named] = ("degree", "forman_ricci"),
        summary: str = "betti",
        degrees: Sequence[int] = (0, 1),
        resolution: int | Sequence[int] = 50,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        flatten: bool = True,
        n_jobs: int | None = None,
        cliques: bool = True,
        levels: int = 1,
        pixels: int = 10,
        sigma: float = 1.0,
    ) -> None:
        self.functions = functions
        self.summary = summary
        self.degrees = degrees
        self.resolution = resolution
        self.thresholds = thresholds
        self.scale = scale
        self.flatten = flatten
        self.n_jobs = n_jobs
        self.cliques = cliques
        self.levels = levels
        self.pixels = pixels
        self.sigma = sigma

    @property
    def family(self) -> str:
        return self.summary

    def _features(self, grid: Grid) -> Surfaces:
        return Surfaces(grid, self.degrees, self.cliques, self.summary, self.levels, self.pixels, self.sigma)
