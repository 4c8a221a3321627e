import struct
import zlib

import numpy as np
import pytest
from PIL import Image

import emp_core as emp
from emp_core import limits
from emp_core.data.loading import attempt
from tests.data.files import notes, npy, read, written


def saved(pixels, layout="PNG"):
    return written(lambda file: Image.fromarray(pixels).save(file, layout))


def deep_png(pixels):
    """16 bits a channel, which Pillow cannot write."""
    rows, columns, channels = pixels.shape
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", columns, rows, 16, {2: 4, 3: 2, 4: 6}[channels], 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.astype(">u2").tobytes() for row in pixels)),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize(
    ("channels", "names"), [(2, ["intensity"]), (3, ["red", "green", "blue"]), (4, ["red", "green", "blue"])]
)
def test_color_keeps_all_16_bits(channels, names):
    pixels = np.random.default_rng(0).integers(2**16, size=(3, 5, channels))
    pixels[..., len(names) :] = 2**16 - 1
    [image] = read(deep_png(pixels), "a.png")
    for channel, name in enumerate(names):
        assert image.node_attributes[name].tolist() == pixels[..., channel].ravel().tolist()


@pytest.mark.parametrize(("ink", "ground"), [(0, 255), (255, 0)])
def test_ink_on_transparency_shows(ink, ground):
    pixels = np.full((3, 3, 4), ink, np.uint8)
    pixels[..., 3] = [[255, 255, 255], [255, 0, 255], [255, 255, 255]]
    for name, content in {"a.png": saved(pixels), "a.npy": npy(pixels)}.items():
        [image] = read(content, name, kind="image")
        assert image.node_attributes["intensity"].tolist() == [ink] * 4 + [ground] + [ink] * 4


@pytest.mark.parametrize("layout", ["PNG", "JPEG"])
def test_a_picture_past_the_limit_is_offered_scaled_down(layout, monkeypatch):
    monkeypatch.setattr(limits, "NODES", 1_000_000)
    pixels = np.zeros((900, 1200), np.uint8)
    pixels[:, 600:] = 200
    content = saved(pixels, layout)
    *_, smallest = attempt(("photo", content)).error.choices.values()
    data = read(content, "photo", **smallest)
    x, y, intensity = (data[0].node_attributes[name] for name in ("x", "y", "intensity"))
    assert 248_000 < data[0].n_nodes <= 250_000
    assert (x.max() + 1) / (y.max() + 1) == pytest.approx(4 / 3, rel=0.01)
    off_border = abs(x - x.mean()) > 1
    assert abs(intensity - np.where(x > x.mean(), 200, 0))[off_border].max() <= 2
    assert "Scaled down" in notes(data)


def test_scaling_averages_and_leaves_small_pictures_alone():
    content = saved(np.array([[0, 10, 100, 100], [20, 30, 100, 100]], np.uint8))
    assert read(content, "a.png", pixels=2)[0].node_attributes["intensity"].tolist() == [15, 100]
    assert read(content, "a.png", pixels=8).fingerprint == emp.load(("a.png", content)).fingerprint
