"""GRIL as a differentiable PyTorch layer. It needs the extra `torch`."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from emp_core import limits
from emp_core.data.building import as_graph
from emp_core.data.graph import Graph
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
        if 2 in degrees:
            raise InputError("The layer's degrees are 0 and 1, since it takes no grades of tetrahedra.")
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
        complexes: Any,
        node_grades: torch.Tensor,
        edge_grades: torch.Tensor | None = None,
        triangle_grades: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """(complexes, degrees, centers, ranks), with the type and device of `node_grades`.

        A complex is a graph, or a `Bifiltration` whose own grades are ignored. Each tensor is (cells, 2),
        with all complexes' cells end to end. A cell waits for its faces, and with no grade enters with them.

        PyTorch Geometric's `Batch`, `Data` or bare edge index may stand for the list. `edge_grades` then has
        a row for each column of the index. An edge waits for both directions, and loops are ignored.
        """
        items = _batch_items(complexes, node_grades)
        simple, rows = zip(*map(_simplified, items), strict=True) if items else ((), ())
        shapes = [self._shape(each, listed=triangle_grades is not None) for each in simple]
        n_given = [len(shape.edges if own is None else own) for shape, own in zip(shapes, rows, strict=True)]
        given = [
            _split("node_grades", node_grades, [len(shape.grades[0]) for shape in shapes]),
            list(map(_merged, _split("edge_grades", edge_grades, n_given), rows)),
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


def _has_edge_index(item: Any) -> bool:
    return torch.is_tensor(getattr(item, "edge_index", None))


def _batch_items(complexes: Any, node_grades: torch.Tensor) -> list[Any]:
    if torch.is_tensor(complexes):
        return [SimpleNamespace(edge_index=complexes, num_nodes=len(node_grades))]
    if _has_edge_index(complexes):
        return complexes.to_data_list() if hasattr(complexes, "to_data_list") else [complexes]
    if hasattr(complexes, "edges"):
        raise InputError("PersGRIL takes a batch: put a single graph or complex in a list.")
    return list(complexes)


def _simplified(item: Any) -> tuple[Any, np.ndarray | None]:
    """For an item with an edge index, its simple graph and each column's edge in it, or -1 for a loop."""
    if not _has_edge_index(item):
        return item, None
    index, n = item.edge_index.cpu().numpy(), item.num_nodes
    if (
        index.ndim != 2
        or len(index) != 2
        or index.dtype.kind not in "iu"
        or ((index < 0) | (index >= n)).any()
    ):
        raise InputError(f"An edge index must have two rows of whole numbers from 0 to {n - 1}.")
    is_edge, rows = index[0] != index[1], np.full(index.shape[1], -1)
    edges, rows[is_edge] = np.unique(np.sort(index.T[is_edge], axis=1), axis=0, return_inverse=True)
    return Graph(range(n), edges.astype(np.int32)), rows


def _merged(grades: torch.Tensor | None, rows: np.ndarray | None) -> torch.Tensor | None:
    if grades is None or rows is None:
        return grades
    places = torch.as_tensor(rows + 1, device=grades.device)[:, None].expand(-1, 2)  # loops go to a spare row
    merged = grades.new_full((rows.max(initial=-1) + 2, 2), -np.inf)
    return merged.scatter_reduce(0, places, grades, "amax")[1:]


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
