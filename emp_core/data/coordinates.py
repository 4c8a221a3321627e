"""Which node attributes are coordinates, and where they put the nodes."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

EARTH_RADIUS = 6371.0088  # km, the mean radius
LONGITUDE = re.compile(r"(.*[\W_])?(lon|lng|long|longitude)([\W_].*)?", re.IGNORECASE)
LATITUDE = re.compile(r"(.*[\W_])?(lat|latitude)([\W_].*)?", re.IGNORECASE)


def globe_axes(names: Sequence[str], attributes: Mapping[str, np.ndarray]) -> tuple[str, ...]:
    """The longitude and the latitude among the names, if both are there and hold degrees."""
    found = []
    for pattern, largest in ((LONGITUDE, 360), (LATITUDE, 90)):
        name = next(filter(pattern.fullmatch, names), None)
        if name is None or np.any(np.abs(attributes[name]) > largest):
            return ()
        found.append(name)
    return tuple(found)


def on_globe(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """(n, 3), in kilometers from the Earth's center."""
    east, north = np.radians(np.mod(longitude + 180, 360) - 180), np.radians(latitude)
    from_axis = np.where(np.abs(latitude) == 90, 0, np.cos(north))  # a pole is one point
    return EARTH_RADIUS * np.column_stack([from_axis * np.cos(east), from_axis * np.sin(east), np.sin(north)])
