"""Image files, which Pillow decodes."""

import warnings
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from emp_core.data.readers.images import image_graph
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.data.readers.size_checks import check_pixels
from emp_core.errors import InputError

FORMATS = ["PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP"]  # and none that Pillow hands to another program


def read_picture(source: InputFile, reading: Reading) -> Batch:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(source.content), formats=FORMATS) as file,
        ):
            check_pixels(file.width * file.height)
            reading.details += [str(file.format), f"{file.width} × {file.height} pixels"]
            if getattr(file, "is_animated", False):
                reading.notes.append("Only the first frame was read.")
            pixels = _pixels(ImageOps.exif_transpose(file))
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError("the image has too many pixels. Shrink or crop it.") from None
    except Image.UnidentifiedImageError:
        raise InputError("this is not an image, or its start is damaged.") from None
    except Exception as error:  # Pillow lets every kind of error through
        raise InputError(f"the image is damaged or cut off ({error}).") from None
    return Batch([image_graph(pixels)])


def _pixels(image: Image.Image) -> np.ndarray:
    if image.mode == "F" or image.mode.startswith("I"):  # more than 8 bits, which converting would clip
        return np.asarray(image)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    return np.asarray(image.convert(f"{mode}A" if image.has_transparency_data else mode))
