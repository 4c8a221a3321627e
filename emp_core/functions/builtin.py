"""The functions that come with the library."""

from functools import partial

import numpy as np

from emp_core.data.graph import Graph
from emp_core.functions import costs, distances, local, ollivier, paths, spectral, weighted
from emp_core.functions.alpha.complexes import alpha, delaunay
from emp_core.functions.costs import per_cell, per_source
from emp_core.functions.function import Function

_local = partial(Function, group="Local shape")
_centrality = partial(Function, group="Centrality")
_on_edges = partial(Function, group="On edges")
_distance = partial(Function, group="Distances")
_weighted = partial(Function, group="Weighted", needs="weights", is_variant=True)
_SHORTEST_PATHS = per_source(2e-8, call=2e-4)


def _most_neighbors(graph: Graph) -> np.ndarray:
    """Once all edges are in, which in a point cloud join every two points."""
    if graph.kind == "points":
        return np.full(graph.n_nodes, graph.n_nodes - 1.0)
    return np.bincount(graph.edge_index.ravel(), minlength=graph.n_nodes).astype(float)


# fmt: off
BUILT_IN = (
    _local("degree", "node", local.degree, "Degree", "How many neighbors a node has."),
    _local("weighted_degree", "node", local.weighted_degree, "Weighted degree",
           "The sum of the weights of a node's edges.", needs="weights"),
    _local("in_degree", "node", local.in_degree, "In-degree",
           "How many edges lead to a node, with their repeats.", needs="directions", is_variant=True),
    _local("out_degree", "node", local.out_degree, "Out-degree",
           "How many edges lead from a node, with their repeats.", needs="directions", is_variant=True),
    _centrality("closeness", "node", paths.closeness, "Closeness",
                "High for a node that is few steps from all others.", per_source(4e-9)),
    _centrality("betweenness", "node", paths.betweenness, "Betweenness",
                "The share of shortest paths that pass through a node.", per_source(1e-8)),
    _centrality("katz", "node", spectral.katz, "Katz centrality",
                "Counts the walks that reach a node, with long ones counting less.", per_cell(5e-7)),
    _centrality("pagerank", "node", spectral.pagerank, "PageRank",
                "How often a random walk with restarts visits a node.", per_cell(5e-7)),
    _centrality("eigenvector", "node", spectral.eigenvector, "Eigenvector centrality",
                "High for a node whose neighbors are high too.", costs.eigenvector),
    _local("clustering", "node", local.clustering, "Clustering",
           "The share of a node's pairs of neighbors that are joined.", costs.triangles),
    _local("core_number", "node", local.core_number, "Core number",
           "The largest k such that the node lies in a subgraph where every degree is at least k.",
           per_cell(2e-7)),
    _centrality("eccentricity", "node", paths.eccentricity, "Eccentricity",
                "The steps from a node to the farthest one that it can reach.", per_source(4e-9)),
    _local("hks", "node", spectral.hks, "Heat kernel signature",
           "How much of the heat put on a node is there again after spreading for a while.",
           per_source(1.2e-8)),
    _distance("codensity", "node", distances.codensity, "Codensity",
              "The mean distance to the 5 nearest points: low in crowded places, high for outliers.",
              costs.nearest(distances.CODENSITY_NEIGHBORS), needs="distances"),
    _distance("neighbors", "node", _most_neighbors, "Neighbors",
              "Keeps the nodes with enough neighbors so far, which ignores outliers. With Rips: degree-Rips.",
              needs="nothing", is_variant=True, exact=True, counts_neighbors=True, descending=True),
    _on_edges("edge_betweenness", "edge", paths.edge_betweenness, "Edge betweenness",
              "The share of shortest paths that use an edge.", per_source(1e-8)),
    _on_edges("forman_ricci", "edge", local.forman_ricci, "Forman-Ricci curvature",
              "Low on edges between hubs, high on edges inside triangles.", costs.triangles),
    _on_edges("ollivier_ricci", "edge", ollivier.ollivier_ricci, "Ollivier-Ricci curvature",
              "Negative on bridges between communities, positive inside them.", costs.transport),
    _on_edges("jaccard", "edge", local.jaccard, "Jaccard similarity",
              "The share of the two ends' neighbors that they have in common.", costs.triangles),
    _distance("power", "pair", distances.power, "Power (hops)",
              "Joins two nodes at the number of steps between them.", costs.all_pairs),
    _distance("rips", "pair", distances.rips, "Rips distance",
              "Joins two points at the distance between them.", costs.rips, needs="points"),
    _distance("alpha", "pair", alpha, "Alpha radius",
              "Grows a ball around every point that is in. It has far fewer edges than Rips.",
              costs.triangulation(1e-5), needs="points", triangulates=True, follows_order=True),
    _distance("delaunay", "pair", delaunay, "Delaunay length",
              "One triangulation of all the points, by edge length. A point that is not in leaves a hole.",
              costs.triangulation(1e-5), needs="points", triangulates=True),
)
WEIGHTED = (
    _weighted("weighted_closeness", "node", weighted.closeness, "Weighted closeness",
              "Closeness, with the weights as the edges' lengths.", _SHORTEST_PATHS),
    _weighted("weighted_betweenness", "node", weighted.betweenness, "Weighted betweenness",
              "Betweenness, with the weights as the edges' lengths.", _SHORTEST_PATHS),
    _weighted("weighted_pagerank", "node", weighted.pagerank, "Weighted PageRank",
              "PageRank of a walk that prefers strong edges.", per_cell(5e-7)),
    _weighted("weighted_edge_betweenness", "edge", weighted.edge_betweenness, "Weighted edge betweenness",
              "Edge betweenness, with the weights as the edges' lengths.", _SHORTEST_PATHS),
    _weighted("weighted_forman_ricci", "edge", weighted.forman_ricci, "Weighted Forman-Ricci curvature",
              "Low on a heavy edge among many light ones.", per_cell(1.5e-7)),
    _weighted("weighted_ollivier_ricci", "edge", weighted.ollivier_ricci, "Weighted Ollivier-Ricci curvature",
              "Ollivier-Ricci curvature, with the weights as the edges' lengths.", costs.weighted_transport),
)
# fmt: on
