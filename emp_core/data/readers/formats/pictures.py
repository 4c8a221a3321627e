"""Image files, which Pillow decodes."""

import re
from typing import Any

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from emp_core import limits
from emp_core.data.readers.images import (
    coarser_volume,
    fitting_shape,
    image_graph,
    opaque,
    scaled_down,
    volume_graph,
)
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, may_be_damaged
from emp_core.errors import InputError
from emp_core.progress import PulsedBytes, report

FORMATS = ["PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP"]  # and none that Pillow hands to another program
MOST_DECODED_PIXELS = 64_000_000  # before scaling down. A JPEG can be decoded at an eighth of its width.
DEEP_COLOR = re.compile(r"(RGB[AX]?|LA);16([BLN])")  # Pillow's names for 16 bits a channel
BITS_PER_SAMPLE = 258  # a TIFF tag


def read_picture(source: InputFile, reading: Reading) -> Batch:
    reading.settings.add("pixels")
    with may_be_damaged("the image"), _open(source.content) as file:
        reading.details += [str(file.format), f"{file.width} × {file.height} pixels"]
        if file.format == "TIFF" and file.is_animated:
            reading.kinds, reading.kind = ("image", "volume"), "image"
        is_volume = reading.options.kind == "volume"
        pixels = _pages(file, reading) if is_volume else _first_frame(file, source.content, reading)
    if is_volume:
        return Batch([volume_graph(coarser_volume(pixels, reading))])
    return Batch([image_graph(opaque(scaled_down(pixels, reading), reading))])


def _open(content: bytes) -> Any:
    try:
        return Image.open(PulsedBytes(content), formats=FORMATS)
    except Image.DecompressionBombError:
        raise InputError("the image has too many pixels. Shrink or crop it.") from None
    except Image.UnidentifiedImageError:
        raise InputError("this is not an image, or its start is damaged.") from None


def _first_frame(file: Any, content: bytes, reading: Reading) -> np.ndarray:
    if file.format not in ("JPEG", "MPO"):  # a phone's JPEG may carry a second, smaller picture
        _check_decodable(file)
        if getattr(file, "is_animated", False):
            other = " For a 3-D image, set the kind to volume." if "volume" in reading.kinds else ""
            reading.notes.append(f"Only the first frame was read.{other}")
    rows, columns = fitting_shape((file.height, file.width), reading)
    file.draft(None, (2 * columns, 2 * rows))
    _check_decodable(file)
    return _pixels(file, content)


def _check_decodable(file: Any) -> None:
    limits.check_limit("pixels", file.width * file.height, MOST_DECODED_PIXELS, "Shrink or crop the image.")


def _pages(file: Any, reading: Reading) -> np.ndarray:
    """(pages, rows, columns) of gray values."""
    if "volume" not in reading.kinds:
        raise InputError("a volume needs a TIFF of several pages, or a 3-D array.")
    reading.kind = "volume"
    size, n_pages, pages = file.size, file.n_frames, []
    limits.check_limit("voxels", size[0] * size[1] * n_pages, MOST_DECODED_PIXELS, "Crop the volume.")
    for done, page in enumerate(ImageSequence.Iterator(file)):
        report(done / n_pages, "Reading pages")
        if page.size != size:
            raise InputError(f"page {done + 1} differs in size from the first, so the pages are no volume.")
        pages.append(np.asarray(page.convert("F")))
    return np.array(pages)


def _pixels(file: Any, content: bytes) -> np.ndarray:
    if file.tile and (deep := DEEP_COLOR.fullmatch(_raw_mode(file.tile[0]))):
        return _deep_pixels(content, deep[1], deep[2])
    if file.mode == "F" or file.mode.startswith(
        "I"
    ):  # gray with more than 8 bits, which converting would clip
        return np.asarray(ImageOps.exif_transpose(file))
    if file.format == "TIFF" and np.max(file.tag_v2.get(BITS_PER_SAMPLE, 8)) > 8:
        raise InputError("this layout of 16-bit color is not supported. Save it as PNG.")
    mode = "L" if file.mode in ("1", "L", "LA") else "RGB"
    return np.asarray(
        ImageOps.exif_transpose(file).convert(f"{mode}A" if file.has_transparency_data else mode)
    )


def _raw_mode(tile: Any) -> str:
    """How the file lays out a pixel's bytes."""
    return str(tile.args[0] if isinstance(tile.args, tuple) else tile.args)


def _deep_pixels(content: bytes, channels: str, byte_order: str) -> np.ndarray:
    """Pillow keeps only the high byte of a 16-bit color, so the file is decoded once for each byte."""
    if channels == "LA":
        return np.ascontiguousarray(_decoded(content, "RGBA")).view(">u2").astype(np.uint16)
    first, second = _decoded(content, f"{channels};16B"), _decoded(content, f"{channels};16L")
    order = {"B": ">", "L": "<", "N": "="}[byte_order]
    return np.stack([first, second], axis=-1).view(f"{order}u2")[..., 0].astype(np.uint16)


def _decoded(content: bytes, raw_mode: str) -> np.ndarray:
    with _open(content) as file:
        file.tile = [
            tile._replace(args=(raw_mode, *tile.args[1:]) if isinstance(tile.args, tuple) else raw_mode)
            for tile in file.tile
        ]
        return np.asarray(ImageOps.exif_transpose(file))
