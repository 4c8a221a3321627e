"""A matrix of distances as a file."""

import io

import numpy as np

from emp_core import text
from emp_core.data.dataset import Dataset


def as_npy(matrix: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, matrix)
    return file.getvalue()


def as_csv(matrix: np.ndarray, data: Dataset) -> bytes:
    """With the graphs' names, or else their positions, down the side and across the top."""
    import pandas as pd

    names = [graph.name or str(position) for position, graph in zip(data.positions, data, strict=True)]
    table = pd.DataFrame(matrix, columns=names)
    table.insert(0, "graph", names, allow_duplicates=True)
    return text.to_csv(table).encode()
