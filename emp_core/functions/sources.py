"""Work that starts from every node in turn, in blocks so that it can be watched and stopped."""

from collections.abc import Iterator

from emp_core import limits, progress
from emp_core.data.graph import Graph


def source_blocks(graph: Graph, passes: float = 1) -> Iterator[tuple[int, int]]:
    """Blocks of nodes, for a function that makes `passes` over the whole graph from each node."""
    steps = graph.n_nodes + graph.n_edges
    limits.check_limit(
        "steps (nodes x (nodes + edges)) for a function that starts from every node",
        graph.n_nodes * steps,
        limits.PATH_STEPS,
        "Choose degree, core_number, pagerank, katz or another local function.",
    )
    return progress.blocks(graph.n_nodes, passes * steps)
