"""What the GML and Pajek readers share: calling igraph, and taking over its graph."""

import re
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import igraph
import numpy as np

from emp_core.data.building import column, simple_graph
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.named_graphs import tidy, with_weight
from emp_core.data.readers.reading import Reading
from emp_core.errors import InputError


def parse(read: Callable[[str], igraph.Graph], text: str, title: str, lines_above: int = 0) -> igraph.Graph:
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


def attributes_of(sequence: Any) -> dict[str, np.ndarray]:
    """Names stay text even when they look like numbers."""
    found = {}
    for name in sequence.attributes():
        values = [None if value == "" else value for value in sequence[name]]
        is_text = name in ("label", "name") and any(isinstance(value, str) for value in values)
        found[name] = np.array(values, object) if is_text else column(values)
    return found


def named_graph(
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
    edge_attributes = with_weight(tidy(edge_attributes), reading)
    return simple_graph(
        ids, np.array(parsed.get_edgelist()), tidy(node_attributes), edge_attributes, reading.changes
    )
