"""Results in, Plotly figures out. The dashboard shows these same figures.

view = plots.View.of(graph, "degree", "forman_ricci")
plots.betti_heatmap(view, degree=1).show()
"""

from emp_core.analysis.distances import Distances
from emp_core.analysis.graph_map import GraphMap
from emp_core.analysis.groups import Groups
from emp_core.analysis.sides import Comparison, Side
from emp_core.analysis.slices import Line, Row
from emp_core.analysis.stack import Stack
from emp_core.analysis.timeline import Timeline
from emp_core.analysis.view import View
from emp_core.analysis.worms import Worm
from emp_core.plots.barcodes import barcode, diagram
from emp_core.plots.betti import betti_heatmap
from emp_core.plots.comparison import compared, difference, slice_diagrams, slice_distances
from emp_core.plots.complexes import bar_on_graph, subcomplex
from emp_core.plots.distances import distance_heatmap
from emp_core.plots.graphs import graph_values
from emp_core.plots.groups import group_difference, group_values
from emp_core.plots.maps import collection_map, typical_graphs, unusual_cells
from emp_core.plots.matching import matched_bars, matching_line
from emp_core.plots.mosaic import subcomplex_grid
from emp_core.plots.noise import noise_curve, noise_map, noisy_slice
from emp_core.plots.signed import signed_bars
from emp_core.plots.summand_classes import summands_on_graph
from emp_core.plots.summands import summand_regions
from emp_core.plots.surfaces import persistence_image, surface
from emp_core.plots.tables import figure_table
from emp_core.plots.thumbnails import thumbnail
from emp_core.plots.timeline import change_surface, timeline, window_surface
from emp_core.plots.worms import gril_landscape, rank_curve, worm_corners, worm_plane

__all__ = [
    "Comparison",
    "Distances",
    "GraphMap",
    "Groups",
    "Line",
    "Row",
    "Side",
    "Stack",
    "Timeline",
    "View",
    "Worm",
    "bar_on_graph",
    "barcode",
    "betti_heatmap",
    "change_surface",
    "collection_map",
    "compared",
    "diagram",
    "difference",
    "distance_heatmap",
    "figure_table",
    "graph_values",
    "gril_landscape",
    "group_difference",
    "group_values",
    "matched_bars",
    "matching_line",
    "noise_curve",
    "noise_map",
    "noisy_slice",
    "persistence_image",
    "rank_curve",
    "signed_bars",
    "slice_diagrams",
    "slice_distances",
    "subcomplex",
    "subcomplex_grid",
    "summand_regions",
    "summands_on_graph",
    "surface",
    "thumbnail",
    "timeline",
    "typical_graphs",
    "unusual_cells",
    "window_surface",
    "worm_corners",
    "worm_plane",
]
