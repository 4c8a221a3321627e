"""Images, as graphs of pixels with one diagonal per square, so that the clique complex triangulates them."""

from functools import lru_cache

import numpy as np

from emp_core.data.graph import Graph, read_only
from emp_core.data.readers.size_checks import check_pixels

CHANNELS = {1: (), 2: ("", "opacity"), 3: ("red", "green", "blue"), 4: ("red", "green", "blue", "opacity")}
LUMA = np.array([299, 587, 114])  # thousandths, as in ITU-R BT.601


def image_graph(pixels: np.ndarray) -> Graph:
    """From (rows, columns) or (rows, columns, channels). `x` is a pixel's column, and `y` its row."""
    rows, columns = pixels.shape[:2]
    check_pixels(rows * columns)
    values = pixels.reshape(rows * columns, -1).astype(float)
    edge_index, x, y = _lattice(rows, columns)
    intensity = values[:, :3] @ LUMA / 1000 if values.shape[1] >= 3 else values[:, 0]
    channels = {name: values[:, i] for i, name in enumerate(CHANNELS[values.shape[1]]) if name}
    attributes = {"intensity": intensity, **channels, "x": x, "y": y}
    return Graph(range(rows * columns), edge_index, attributes, kind="image", point_columns=("x", "y"))


@lru_cache(maxsize=1)  # the images of a collection share their arrays
def _lattice(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    pixel = np.arange(rows * columns, dtype=np.int32)
    y, x = np.divmod(pixel, columns)
    right, below = x < columns - 1, y < rows - 1
    neighbors = pixel[:, None] + np.array([1, columns, columns + 1], np.int32)
    exists = np.column_stack([right, below, right & below])
    edge_index = np.column_stack([np.repeat(pixel, exists.sum(axis=1)), neighbors[exists]])
    return read_only(edge_index), read_only(x.astype(float)), read_only(y.astype(float))
