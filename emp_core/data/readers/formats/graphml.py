"""GraphML. networkx and igraph both refuse common files: wrong types, nested graphs, no namespace."""

from xml.etree.ElementTree import Element

from emp_core.data.readers.formats.named_graphs import described_graphs, named_graph
from emp_core.data.readers.formats.safe_xml import parse_xml, required
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError
from emp_core.progress import pulsed

HYPEREDGES = "Hyperedges dropped: {:,}."
NESTED = "Graphs nested in a node, merged into the outer graph: {:,}."


def read_graphml(source: InputFile, reading: Reading) -> Batch:
    root = parse_xml(source.text(reading), "graphml")
    node_keys, edge_keys, graph_keys = (_Keys(root, domain) for domain in ("node", "edge", "graph"))
    graphs, records = [], []
    for element in root.findall("graph"):
        nodes = [(required(node, "id"), node_keys.record(node)) for node in pulsed(element.iter("node"))]
        edges = [
            (required(edge, "source"), required(edge, "target"), edge_keys.record(edge))
            for edge in pulsed(element.iter("edge"))
        ]
        reading.changes[HYPEREDGES] += len(list(element.iter("hyperedge")))
        reading.changes[NESTED] += len(list(element.iter("graph"))) - 1
        is_directed = element.get("edgedefault") == "directed"
        graphs.append(named_graph(nodes, edges, reading, element.get("id", ""), is_directed))
        records.append(graph_keys.record(element))
    if not graphs:
        raise InputError("there is no <graph> in it.")
    return described_graphs(graphs, records, ("class", "label"))


class _Keys:
    """The declared attributes of nodes, of edges or of graphs."""

    def __init__(self, root: Element, domain: str) -> None:
        keys = [key for key in root.findall("key") if key.get("for", "all") in (domain, "all")]
        self.names = {key.get("id"): key.get("attr.name") or required(key, "id") for key in keys}
        defaults = {self.names[key.get("id")]: key.findtext("default", "").strip() for key in keys}
        self.defaults = {name: value for name, value in defaults.items() if value}

    def record(self, element: Element) -> dict[str, str]:
        record = dict(self.defaults)
        for data in element.findall("data"):
            if len(data):
                record = _drawing(data) | record
            elif value := (data.text or "").strip():
                record[self.names.get(data.get("key")) or required(data, "key")] = value
        return record


def _drawing(data: Element) -> dict[str, str]:
    """The label and the position in yEd's graphics."""
    label = (data.findtext(".//NodeLabel") or data.findtext(".//EdgeLabel") or "").strip()
    record = {"label": label} if label else {}
    if (box := data.find(".//Geometry")) is not None:
        record |= {axis: box.get(axis, "") for axis in "xy"}
    return record
