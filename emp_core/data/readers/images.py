"""Images and volumes, as graphs of pixels whose clique complex is Freudenthal's triangulation.

Each pixel is joined to those that lie one step forward along any set of axes.
"""

import math
from functools import lru_cache
from itertools import count, product

import numpy as np

from emp_core.data.graph import Graph, read_only
from emp_core.data.readers.reading import Ambiguous, Reading
from emp_core.data.readers.size_checks import check_pixels, check_voxels
from emp_core.errors import InputError

CHANNELS = {1: (), 2: ("", "opacity"), 3: ("red", "green", "blue"), 4: ("red", "green", "blue", "opacity")}
LUMA = np.array([299, 587, 114])  # thousandths, as in ITU-R BT.601
SMALLER_SIZES = {
    "Scale down to 1 megapixel": {"pixels": 1_000_000},
    "Scale down to 250,000 pixels, which is quicker": {"pixels": 250_000},
}
SMALLER_VOLUMES = {
    "Scale down to 1 million voxels": {"pixels": 1_000_000},
    "Scale down to 125,000 voxels, which is quicker": {"pixels": 125_000},
}


def image_graph(pixels: np.ndarray) -> Graph:
    """From (rows, columns) or (rows, columns, channels). `x` is a pixel's column, and `y` its row."""
    rows, columns = pixels.shape[:2]
    check_pixels(rows * columns)
    values = pixels.reshape(rows * columns, -1).astype(float)
    edge_index, (y, x) = _lattice((rows, columns))
    intensity = values[:, :3] @ LUMA / 1000 if values.shape[1] >= 3 else values[:, 0]
    channels = {name: values[:, i] for i, name in enumerate(CHANNELS[values.shape[1]]) if name}
    attributes = {"intensity": intensity, **channels, "x": x, "y": y}
    return Graph(range(rows * columns), edge_index, attributes, kind="image", point_columns=("x", "y"))


def volume_graph(voxels: np.ndarray) -> Graph:
    """From (layers, rows, columns). `z` is a voxel's layer."""
    check_voxels(voxels.size)
    edge_index, (z, y, x) = _lattice(voxels.shape)
    attributes = {"intensity": voxels.astype(float).ravel(), "x": x, "y": y, "z": z}
    return Graph(range(voxels.size), edge_index, attributes, kind="image", point_columns=("x", "y", "z"))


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


def coarser_volume(voxels: np.ndarray, reading: Reading) -> np.ndarray:
    """The means of the smallest cubes that bring it within the option `pixels`, as `scaled_down` does."""
    most = reading.options.pixels
    if most is None:
        try:
            check_voxels(voxels.size)
        except InputError:
            doubt = f"the volume has too many voxels, {voxels.size:,}, but can be scaled down"
            raise Ambiguous(doubt, SMALLER_VOLUMES) from None
    if most is None or voxels.size <= most:
        return voxels
    side = next(side for side in count(2) if math.prod(-(-size // side) for size in voxels.shape) <= most)
    for axis, size in enumerate(voxels.shape):
        starts = np.arange(0, size, side)
        sums = np.add.reduceat(voxels, starts, axis, float)
        voxels = (sums.swapaxes(axis, -1) / np.diff(starts, append=size)).swapaxes(axis, -1)
    reading.notes.append(f"Scaled down to at most {most:,} voxels, by averaging cubes of side {side}.")
    return voxels


@lru_cache(maxsize=1)  # the images of a collection share their arrays
def _lattice(shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The edges, and (axes, pixels) positions."""
    places = np.indices(shape, np.int32).reshape(len(shape), -1)
    steps = np.array(list(product((False, True), repeat=len(shape)))[1:])
    has_next = places < np.array(shape)[:, None] - 1
    exists = np.column_stack([has_next[step].all(axis=0) for step in steps])
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    pixel = np.arange(places.shape[1], dtype=np.int32)
    neighbors = pixel[:, None] + (steps @ strides).astype(np.int32)
    edge_index = np.column_stack([np.repeat(pixel, exists.sum(axis=1)), neighbors[exists]])
    return read_only(edge_index), read_only(places.astype(float))
