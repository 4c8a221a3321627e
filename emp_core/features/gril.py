"""The GRIL transformer."""

from collections.abc import Sequence

from emp_core.features.grid import Grid, Thresholds
from emp_core.features.landscapes import Landscapes
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Named


class GRIL(GridTransformer):
    """The generalized rank invariant landscape (arXiv 2304.04970), as a scikit-learn transformer.

    Each axis's m thresholds are put at 0, 1/m .. (m - 1)/m, and the centers at (1/c .. c/c) squared. A
    feature is the largest width of a worm at a center over which the generalized rank is at least k.

    `worm` is band, the paper's definition, or squares, what its authors' program computes. With
    `flatten=False` the result is (graphs, degrees, centers, centers, ranks). After `fit`, `grid_.axes`
    holds the thresholds.
    """

    def __init__(
        self,
        functions: Sequence[Named] = ("hks", "forman_ricci"),
        degrees: Sequence[int] = (0, 1),
        ranks: int = 5,
        ell: int = 2,
        worm: str = "band",
        centers: int = 10,
        resolution: int | Sequence[int] = 100,
        thresholds: Thresholds = "auto",
        scale: str = "dataset",
        cliques: bool = True,
        flatten: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.functions = functions
        self.degrees = degrees
        self.ranks = ranks
        self.ell = ell
        self.worm = worm
        self.centers = centers
        self.resolution = resolution
        self.thresholds = thresholds
        self.scale = scale
        self.cliques = cliques
        self.flatten = flatten
        self.n_jobs = n_jobs

    @property
    def family(self) -> str:
        return "gril"

    def _features(self, grid: Grid) -> Landscapes:
        return Landscapes(grid, self.degrees, self.cliques, self.ranks, self.ell, self.worm, self.centers)
