"""GRIL as a differentiable PyTorch layer. It needs the extra `torch`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.data.building import as_graph
from emp_core.errors import InputError, as_numbers, check_degrees, check_whole
from emp_core.features.landscapes import lattice
from emp_core.topology.bifiltration import Bifiltration
from emp_core.topology.complexes import Complex, unit_complex
from emp_core.topology.gril.worms import check_worm

try:
    import torch
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("PersGRIL needs PyTorch: pip install torch") from error


class PersGRIL(torch.nn.Module):
    """The exact GRIL values of a batch of complexes, differentiable in their grades (arXiv 2304.04970).

    `centers` is an array (centers, 2) in the grades' units, or c for the lattice (1/c .. c/c) squared.
    `cliques` says whether a graph's triangles are filled. The layer has no parameters of its own.
    """

    def __init__(
        self,
        centers: int | ArrayLike = 4,
        degrees: Sequence[int] = (0, 1),
        ranks: int = 2,
        ell: int = 2,
        worm: str = "band",
        cliques: bool = True,
    ) -> None:
        super().__init__()
        check_worm(ell, worm)
        check_whole("ranks", ranks, 1, limits.RANKS)
        check_degrees(degrees)
        if isinstance(centers, int | np.integer):
            check_whole("centers", centers, 1, limits.CENTERS)
            centers = lattice(int(centers))
        self.centers = as_numbers("centers", centers, (None, 2))
        self.degrees, self.ranks, self.ell, self.worm = tuple(degrees), ranks, ell, worm
        self.cliques = cliques

    def extra_repr(self) -> str:
        return f"{len(self.centers)} centers, degrees={self.degrees}, ranks={self.ranks}, ell={self.ell}"

    def forward(
        self,
        complexes: Iterable[Any],
        node_grades: torch.Tensor,
        edge_grades: torch.Tensor | None = None,
        triangle_grades: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """(complexes, degrees, centers, ranks), with the type and device of `node_grades`.

        A complex is a graph, or a `Bifiltration` whose own grades are ignored. Each tensor is (cells, 2),
        with all complexes' cells end to end. A cell waits for its faces, and with no grade enters with them.
        """
        if hasattr(complexes, "edges"):
            raise InputError("PersGRIL takes a batch: put a single graph or complex in a list.")
        shapes = [self._shape(each, listed=triangle_grades is not None) for each in complexes]
        given = [
            _split("node_grades", node_grades, [len(shape.grades[0]) for shape in shapes]),
            _split("edge_grades", edge_grades, [len(shape.edges) for shape in shapes]),
            _split("triangle_grades", triangle_grades, [len(shape.sides) for shape in shapes]),
        ]
        if not shapes:
            return node_grades.new_zeros((0, len(self.degrees), len(self.centers), self.ranks))
        return torch.stack([self._landscapes(*each) for each in zip(shapes, *given, strict=True)])

    def _shape(self, item: Any, listed: bool) -> Complex:
        if not isinstance(item, Bifiltration):
            graph = as_graph(item)
            item = Bifiltration(unit_complex(graph.n_nodes, graph.edge_index, bool(self.cliques)))
        return item.with_all_triangles() if listed else item.cells

    def _landscapes(
        self, shape: Complex, nodes: torch.Tensor, edges: torch.Tensor | None, triangles: torch.Tensor | None
    ) -> torch.Tensor:
        edges = _after_faces(edges, nodes, shape.edges)
        parts = [nodes, edges, _after_faces(triangles, edges, shape.sides)]
        plain = Bifiltration(shape.regraded(*(part.detach().cpu().double().numpy() for part in parts)))
        # GRIL is piecewise linear, so each value plus its slopes times a change of zero is its own graph
        # for autograd. The spare row lets a complex without cells be indexed.
        grades = torch.cat([*parts, nodes.new_zeros((1, 2))])
        change, results = grades - grades.detach(), []
        for degree in self.degrees:
            found = plain.gril_gradient(self.centers, degree, self.ranks, self.ell, self.worm)
            moved = change[found.cells, np.arange(2)] * nodes.new_tensor(found.slopes)
            results.append(nodes.new_tensor(found.values) + moved.sum(dim=-1))
        return torch.stack(results)


def _split(name: str, grades: torch.Tensor | None, counts: list[int]) -> Sequence[Any]:
    if grades is None and name != "node_grades":
        return [None] * len(counts)
    if not torch.is_tensor(grades) or not grades.is_floating_point() or grades.shape != (sum(counts), 2):
        raise InputError(f"{name} must be a floating-point tensor of shape ({sum(counts)}, 2).")
    if not grades.isfinite().all():
        raise InputError(f"{name} cannot be missing or infinite.")
    return grades.split(counts)


def _after_faces(own: torch.Tensor | None, below: torch.Tensor, faces: np.ndarray) -> torch.Tensor:
    last_face = below[faces.astype(np.int64)].amax(dim=1)
    return last_face if own is None else torch.maximum(own.to(below), last_face)
