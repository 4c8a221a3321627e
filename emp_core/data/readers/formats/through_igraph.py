"""What the GML and Pajek readers share: calling igraph, and taking over its graph."""

import html
import re
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import igraph
import numpy as np

from emp_core.data.building import column
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.attributes import attributed_graph
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError

ENTITY = re.compile(r"&#?\w{1,30};")  # html.unescape alone would take the &reg of a URL's &region for one


def parse(read: Callable[[str], igraph.Graph], text: str, title: str, lines_above: int) -> igraph.Graph:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        path = Path(folder) / "graph"  # igraph reads real files only
        path.write_text(text, encoding="utf-8", newline="\n")
        try:
            parsed = read(str(path))
        except (igraph.InternalError, NotImplementedError, UnicodeError) as error:
            cause = re.sub(r"^Error at \S+ |\s*-- [\w ]+$", "", str(error)).rstrip(".")
            cause = re.sub(r"(?<=line )\d+", lambda line: str(int(line[0]) + lines_above), cause)
            raise InputError(f"the {title} is damaged or cut off: {cause}.") from None
    check_size(nodes=parsed.vcount(), edges=parsed.ecount())
    return parsed


def attributes_of(sequence: igraph.VertexSeq | igraph.EdgeSeq) -> dict[str, np.ndarray]:
    """Names stay text even when they look like numbers."""
    found = {}
    for name in sequence.attributes():
        values = [_unescaped(value) if isinstance(value, str) else value for value in sequence[name]]
        is_text = name in ("label", "name") and any(isinstance(value, str) for value in values)
        found[name] = np.array(values, object) if is_text else column(values)
    return found


def _unescaped(text: str) -> str | None:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text) or None


def labeled_graph(
    parsed: igraph.Graph,
    ids: list[str],
    node_attributes: dict[str, np.ndarray],
    edge_attributes: dict[str, np.ndarray],
    reading: Reading,
) -> Graph:
    """Labels name the nodes if they are all there and all different."""
    labels = node_attributes.get("label")
    if labels is not None and labels.dtype == object and len(set(labels) - {None}) == len(ids):
        ids = node_attributes.pop("label").tolist()
    return attributed_graph(ids, np.array(parsed.get_edgelist()), node_attributes, edge_attributes, reading)
