"""GEXF 1.1 to 1.3. networkx accepts only some of the namespaces that Gephi writes."""

import math
from contextlib import suppress
from datetime import UTC, datetime
from xml.etree.ElementTree import Element

from emp_core.data.readers.formats.named_graphs import named_graph
from emp_core.data.readers.formats.safe_xml import parse_xml, required
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError
from emp_core.progress import pulsed

DYNAMIC = "The graph changes over time. All its nodes and edges are kept, each with its latest values."
DEFAULT_WEIGHTS = "Edges without a weight, which is 1 in GEXF: {:,}."


def read_gexf(source: InputFile, reading: Reading) -> Batch:
    graph = parse_xml(source.text(reading), "gexf").find("graph")
    if graph is None:
        raise InputError("there is no <graph> in it.")
    if graph.get("mode") == "dynamic":
        reading.notes.append(DYNAMIC)
    node_columns, edge_columns = _Columns(graph, "node"), _Columns(graph, "edge")
    nodes = [(required(node, "id"), node_columns.record(node)) for node in pulsed(graph.iter("node"))]
    if {record.get("z", "") for _, record in nodes} <= {"", "0", "0.0"}:  # a flat drawing
        nodes = [(node, record | {"z": ""}) for node, record in pulsed(nodes)]
    edges = [
        (required(edge, "source"), required(edge, "target"), edge_columns.record(edge))
        for edge in pulsed(graph.iter("edge"))
    ]
    unweighted = [record for _, _, record in pulsed(edges) if "weight" not in map(str.lower, record)]
    if len(unweighted) < len(edges):  # Gephi leaves out a weight of 1
        reading.changes[DEFAULT_WEIGHTS] += len(unweighted)
        for record in unweighted:
            record["weight"] = "1"
    is_directed = graph.get("defaultedgetype") == "directed"
    return Batch([named_graph(nodes, edges, reading, is_directed=is_directed)])


class _Columns:
    """The declared attributes of nodes or of edges."""

    def __init__(self, graph: Element, domain: str) -> None:
        groups = [group for group in graph.findall("attributes") if group.get("class") == domain]
        self.titles: dict[str, str] = {}
        self.defaults: dict[str, str] = {}
        for column in (column for group in groups for column in group.findall("attribute")):
            title = column.get("title") or required(column, "id")
            title = self.titles[required(column, "id")] = "weight" if title.lower() == "weight" else title
            if default := column.findtext("default", "").strip():
                self.defaults[title] = default

    def record(self, element: Element) -> dict[str, str]:
        record = {
            name: element.attrib[name] for name in ("label", "weight", "start", "end") if element.get(name)
        }
        if not len(element):  # most edges hold no elements, and searching for those is slow
            return self.defaults | record
        if (position := element.find("position")) is not None:
            record |= {axis: position.get(axis, "") for axis in "xyz"}
        if starts := [spell for spell in element.findall("spells/spell") if _start(spell)]:
            record.setdefault("start", _start(min(starts, key=_period)))
        for value in sorted(element.findall("attvalues/attvalue"), key=_period):
            column = value.get("for") or required(value, "id")
            if self.titles.get(column) != "networkx_key":
                record[self.titles.get(column, column)] = value.get("value", "")
        return self.defaults | record


def _start(element: Element) -> str:
    return element.get("start") or element.get("startopen") or element.get("timestamp") or ""


def _period(element: Element) -> tuple[float, float]:
    """When a value starts and ends. Without a start it has always held, and without an end it still does."""
    start, end = _start(element), element.get("end") or element.get("endopen")
    return _moment(start) if start else -math.inf, _moment(end) if end else math.inf


def _moment(text: str) -> float:
    with suppress(ValueError):
        return float(text)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise InputError(
            f"the time {quote(text)} is neither a number nor a date such as 2024-01-31."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
