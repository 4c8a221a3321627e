"""Pajek networks and projects, which igraph parses."""

import re
from functools import partial

import igraph
import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.through_igraph import attributes_of, named_graph, parse
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.source import Source
from emp_core.errors import InputError

VERTEX = re.compile(
    r'^[ \t]*(\d+)[ \t]+(?:"([^"\n]*)"|(\S+))((?:[ \t]+[-+.\d][-+.\deE]*(?!\S)){2,3})?.*', re.M
)
EDGE = re.compile(r"^([ \t]*\d+[ \t]+\d+(?:[ \t]+[-+.\d]\S*)?)(?!\S).*", re.MULTILINE)
# igraph would stop at such a line without a word.
STRAY_LINE = re.compile(r"^[ \t]*+(?![-+.\d][-+.\deE]*(?!\S))\S.*", re.MULTILINE)
SECTION = re.compile(r"^[ \t]*\*(\w+)[^\n]*", re.MULTILINE)
NETWORK = ("vertices", "arcs", "edges", "arcslist", "edgeslist", "matrix")
UNWEIGHTED = "Edges without a weight, which is 1 in Pajek: {:,}."


def read_pajek(source: Source, reading: Reading) -> Batch:
    graphs: list[Graph] = []
    whole = source.text(reading)
    if not SECTION.search(whole):  # many a .net is a plain edge list
        from emp_core.data.readers.tables.delimited import read_table

        return read_table(source, reading)
    networks = _networks(whole, reading)
    counts = re.findall(r"(?i)\*vertices\s+(\d{1,20})", "".join(networks.values()))
    check_size(graphs=len(networks), nodes=sum(map(int, counts)))
    for lines_above, text in networks.items():
        parsed = parse(igraph.Graph.Read_Pajek, text, "Pajek", lines_above)
        node_attributes, edge_attributes = attributes_of(parsed.vs), attributes_of(parsed.es)
        if "id" in node_attributes:  # older igraph's name for it
            node_attributes["name"] = node_attributes.pop("id")
        if "name" in node_attributes:
            node_attributes["label"] = node_attributes.pop("name")
        for axis in {"x", "y", "z"} & node_attributes.keys():
            if np.ptp(node_attributes[axis]) == 0:  # a placeholder
                del node_attributes[axis]
        if "weight" in edge_attributes:
            is_missing = np.isnan(edge_attributes["weight"])
            reading.changes[UNWEIGHTED] += int(is_missing.sum())
            edge_attributes["weight"][is_missing] = 1
        ids = [str(i + 1) for i in range(parsed.vcount())]
        graphs.append(named_graph(parsed, ids, node_attributes, edge_attributes, reading))
    return Batch(graphs)


def _networks(text: str, reading: Reading) -> dict[int, str]:
    """Each network of a file or a project, without the partitions and vectors that igraph refuses.

    Styles and time intervals are cut off each line. A network's key is the number of lines above it.
    """
    networks: dict[int, list[str]] = {}
    lines_above = counted = 0
    sections = list(SECTION.finditer(text))
    is_network, counts_from_zero = True, False
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        name, body = section[1].lower(), text[section.end() : following.start() if following else None]
        body = re.sub(r"(?m)^[ \t]*[%#].*", "", body)
        if is_network and name in NETWORK and (stray := STRAY_LINE.search(body)):
            line = text.count("\n", 0, section.start()) + body.count("\n", 0, stray.start()) + 1
            raise InputError(f"line {line}: {quote(stray[0].strip())} does not start with a vertex's number.")
        if name not in NETWORK:
            is_network = name == "network"
            if not is_network:
                reading.notes.append(f"Pajek's *{name.capitalize()} sections are not read.")
        elif is_network and name == "vertices":
            counts_from_zero = bool(re.match(r"\s*0\s", body))
            body = VERTEX.sub(partial(_vertex, shift=counts_from_zero), body)
            lines_above += text.count("\n", counted, section.start())
            counted = section.start()
            networks[lines_above] = [section[0].lstrip() + body]
        elif is_network and networks:
            if name == "matrix":
                _check_matrix(networks[lines_above][0], body)
            if name in ("arcs", "edges"):
                body = EDGE.sub(r"\1", body)
                if counts_from_zero:
                    body = re.sub(
                        r"(?m)^[ \t]*(\d{1,9})[ \t]+(\d{1,9})",
                        lambda m: f"{int(m[1]) + 1} {int(m[2]) + 1}",
                        body,
                    )
            networks[lines_above].append(f"*{name}{body}")  # without a relation's number and name
    if not networks:
        raise InputError("a Pajek network starts with a *Vertices line, and there is none.")
    # igraph takes a blank line for the end of the file, and a comment for nothing.
    return {
        key: re.sub(r"(?m)^[ \t]*$", "%", "".join(parts).rstrip()) + "\n" for key, parts in networks.items()
    }


def _check_matrix(vertices: str, body: str) -> None:
    """igraph would fill a matrix that is cut off with zeros."""
    sizes = [int(size) for size in re.findall(r"\d{1,20}", vertices.partition("\n")[0])] or [0]
    expected = sizes[1] * (sizes[0] - sizes[1]) if len(sizes) > 1 else sizes[0] ** 2
    if (found := len(body.split())) != expected:
        raise InputError(f"the *Matrix has {found:,} entries, and needs {expected:,}.")


def _vertex(line: re.Match[str], shift: int) -> str:
    label = (line[2] or line[3] or "").replace('"', "")
    return f'{int(line[1][:18]) + shift} "{label}"{line[4] or ""}'
