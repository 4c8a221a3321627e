"""A View's EMP surfaces."""

import numpy as np

from emp_core.analysis.memory import remembered
from emp_core.analysis.view import View
from emp_core.data.dataset import Dataset
from emp_core.features.families import family
from emp_core.features.surfaces import Surfaces


def surface_features(view: View, summary: str, degree: int = 0, levels: int = 1) -> Surfaces:
    return Surfaces(view.grid.reordered((-2, -1)), (degree,), view.cliques, summary, levels)


@remembered
def surface_values(view: View, summary: str, degree: int, level: int) -> np.ndarray:
    """(slices, values): what `EMP` gives for this graph and layer. `level` picks one of the landscape's."""
    features = surface_features(view, summary, degree, level if family(summary).has_levels else 1)
    values = np.empty((1, *features.shape))
    batch, offsets = view.grid.leveled(Dataset([view.graph]), view.cliques, view.layer)
    features.write(batch, offsets, values)
    return features.heatmap(values[0]).values
