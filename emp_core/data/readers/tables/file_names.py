"""What a table's file name says about it, and which other files it goes with."""

import re
import unicodedata
from pathlib import PurePosixPath

from emp_core.data.readers.input_file import InputFile

NODE_WORDS = r"node_?(list|table|attributes|labels)|nodes?|vertices|vertex|attributes|features"
EDGE_WORDS = r"edge_?(list|table)|edges?|links?|ties|adjacency|adj|matrix"
LABEL_WORDS = r"labels?|classes|targets|metadata|participants|subjects|phenotyp(ic|es?)"
POINT_WORDS = r"points?|(point_?)?clouds?|coord(inate)?s?"
SERIES_WORDS = r"time[ _-]?(series|courses?)|bold|rois"


def says(source: InputFile, *words: str) -> bool:
    return re.search(rf"(?<![a-z])({'|'.join(words)})(?![a-z])", source.stem.lower()) is not None


def says_series(name: str) -> bool:
    """Whether a file, or the folder that it is in, is named for time series."""
    ending = "/".join(PurePosixPath(name).parts[-2:]).lower()
    return re.search(rf"(?<![a-z])({SERIES_WORDS})(?![a-z])", ending) is not None


def family(source: InputFile) -> tuple[str, ...]:
    """What g1_edges.csv has in common with g1_nodes.csv, and edges/g1.csv with nodes/g1.csv."""
    parts = (*source.path.parent.parts, source.stem)
    return tuple(re.sub(rf"{NODE_WORDS}|{EDGE_WORDS}|[\W_]", "", part.lower()) for part in parts)


def spellings(source: InputFile) -> set[str]:
    """The ways in which a labels table may name a file."""
    parts = source.path.parts
    paths = {"/".join(parts[i:]) for i in range(len(parts))}
    bare = {path.removesuffix(source.path.suffix) for path in paths}
    subjects = {source.stem[: gap.start()] for gap in re.finditer("_", source.stem)}  # s1 of s1_scan2
    short = {PurePosixPath(source.name).name, family(source)[-1]}
    return set(map(normal, paths | bare | subjects | short)) - {""}


def normal(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower().replace("\\", "/").removeprefix("./")
