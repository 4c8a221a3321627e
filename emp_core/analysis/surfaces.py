"""A View's EMP surfaces."""

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.view import View
from emp_core.features.families import family
from emp_core.features.summaries import SUMMARIES
from emp_core.features.surfaces import Surfaces


def surface_features(view: View, summary: str, degree: int = 0, levels: int = 1) -> Surfaces:
    return Surfaces(view.grid.reordered((-2, -1)), (degree,), view.cliques, summary, levels)


@remembered
def surface_values(view: View, summary: str, degree: int, level: int) -> np.ndarray:
    """(slices, values): what `EMP` gives for this graph and layer. `level` picks one of the landscape's."""
    features = surface_features(view, summary, degree, level if family(summary).has_levels else 1)
    barcodes = view.barcodes(1, degree)
    values = SUMMARIES[summary].compute(barcodes, features.sampling)[barcodes.of_row[0]]
    return features.heatmap(values).values
