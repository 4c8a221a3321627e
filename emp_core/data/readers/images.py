"""Images, as graphs of pixels with one diagonal per square, so that the clique complex triangulates them."""

import math
from functools import lru_cache

import numpy as np

from emp_core.data.graph import Graph, read_only
from emp_core.data.readers.reading import Ambiguous, Reading
from emp_core.data.readers.size_checks import check_pixels
from emp_core.errors import InputError

CHANNELS = {1: (), 2: ("", "opacity"), 3: ("red", "green", "blue"), 4: ("red", "green", "blue", "opacity")}
LUMA = np.array([299, 587, 114])  # thousandths, as in ITU-R BT.601
SMALLER_SIZES = {
    "Scale down to 1 megapixel": {"pixels": 1_000_000},
    "Scale down to 250,000 pixels, which is quicker": {"pixels": 250_000},
}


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


def opaque(pixels: np.ndarray, reading: Reading) -> np.ndarray:
    """The image as it looks on white, or on black if its ink is light. Its opacity stays a channel."""
    if pixels.ndim < 3 or pixels.shape[2] not in (2, 4):
        return pixels
    colors, opacity = pixels[..., :-1].astype(float), pixels[..., -1:].astype(float)
    full = _full_value(pixels)
    cover = opacity / full
    if not 0 <= cover.min() < 1 or not 0 < cover.max() <= 1:
        return pixels
    is_ink_light = (colors * cover).mean() > cover.mean() * full / 2
    reading.notes.append(f"Transparent pixels were laid over {'black' if is_ink_light else 'white'}.")
    return np.dstack([colors * cover + (0 if is_ink_light else full) * (1 - cover), opacity])


def _full_value(pixels: np.ndarray) -> int:
    """What white and full opacity are: 1, or the largest number of 8 or of 16 bits."""
    if pixels.dtype == np.uint16 or pixels.max() > 255:
        return 65535
    return 1 if pixels.dtype.kind in "fb" and pixels.max() <= 1 else 255


def fitting_shape(shape: tuple[int, ...], reading: Reading) -> tuple[int, int]:
    """The rows and columns within the option `pixels`. Without it, an image past the limit offers it."""
    rows, columns = shape[:2]
    most = reading.options.pixels
    if most is None:
        try:
            check_pixels(rows * columns)
        except InputError:
            raise Ambiguous(
                f"the picture has too many pixels, {columns:,} × {rows:,}, but can be scaled down",
                SMALLER_SIZES,
            ) from None
    if most is None or rows * columns <= most:
        return rows, columns
    fewer_rows = min(most, max(1, int(rows * math.sqrt(most / (rows * columns)))))
    fewer_columns = max(1, min(most // fewer_rows, round(columns * fewer_rows / rows)))
    check_pixels(fewer_rows * fewer_columns)
    reading.notes.append(f"Scaled down to at most {most:,} pixels, by averaging.")
    return fewer_rows, fewer_columns


def scaled_down(pixels: np.ndarray, reading: Reading) -> np.ndarray:
    from PIL import Image

    rows, columns = fitting_shape(pixels.shape, reading)
    if (rows, columns) == pixels.shape[:2]:
        return pixels
    channels = (
        Image.fromarray(each.astype(np.float32)) for each in np.moveaxis(np.atleast_3d(pixels), -1, 0)
    )
    means = np.dstack([np.asarray(each.resize((columns, rows), Image.Resampling.BOX)) for each in channels])
    return means.round().astype(pixels.dtype) if pixels.dtype.kind in "iu" else means


@lru_cache(maxsize=1)  # the images of a collection share their arrays
def _lattice(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    pixel = np.arange(rows * columns, dtype=np.int32)
    y, x = np.divmod(pixel, columns)
    right, below = x < columns - 1, y < rows - 1
    neighbors = pixel[:, None] + np.array([1, columns, columns + 1], np.int32)
    exists = np.column_stack([right, below, right & below])
    edge_index = np.column_stack([np.repeat(pixel, exists.sum(axis=1)), neighbors[exists]])
    return read_only(edge_index), read_only(x.astype(float)), read_only(y.astype(float))
