"""Which node attributes are coordinates, and where they put the nodes."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

EARTH_RADIUS = 6371.0088  # km, the mean radius
LONGITUDE = re.compile(r"(.*[\W_])?(lon|lng|long|longitude)([\W_].*)?", re.IGNORECASE)
LATITUDE = re.compile(r"(.*[\W_])?(lat|latitude)([\W_].*)?", re.IGNORECASE)
LETTERED_AXIS = re.compile(
    r"((?:pos|position|coords?|viz)[\W_]?)?([xyz])([\W_]?(?:pos|coord))?", re.IGNORECASE
)
NUMBERED_AXIS = re.compile(
    r"(x|pos|position|coords?|coordinates?|pc|umap|tsne)[\W_]?(\d{1,4})", re.IGNORECASE
)


def plain_axes(attributes: Mapping[str, np.ndarray]) -> tuple[str, ...]:
    """Those of the numeric attributes that are named as coordinates: lon and lat, x and y, or pos1, pos2."""
    if found := globe_axes(list(attributes), attributes):
        return found
    families: dict[tuple[str, ...], dict[str, str]] = {}
    for name in attributes:
        if match := LETTERED_AXIS.fullmatch(name):
            families.setdefault((match[1], match[3]), {})[match[2].lower()] = name
    for family in families.values():
        if "x" in family and "y" in family:
            return tuple(family[axis] for axis in "xyz" if axis in family)
    numbered: dict[str, list[str]] = {}
    for match in filter(None, map(NUMBERED_AXIS.fullmatch, attributes)):
        numbered.setdefault(match[1].lower(), []).append(match[0])
    # x1, x2 and so on may also be features, so any other family comes first.
    stems = sorted((stem for stem in numbered if len(numbered[stem]) > 1), key=lambda stem: stem == "x")
    return tuple(numbered[stems[0]]) if stems else ()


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
