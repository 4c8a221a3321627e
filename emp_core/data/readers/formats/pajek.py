"""Pajek networks and projects, which igraph parses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import igraph
import numpy as np

from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.readers.formats.through_igraph import attributes_of, labeled_graph, parse
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError

HEADING = re.compile(r"(?m)^[ \t]*\*(\w+)(.*)")
# Each keeps what igraph takes of a line, and leaves out styles and time intervals.
VERTEX = re.compile(
    r'(?m)^[ \t]*(\d+)[ \t]+(?:"([^"\n]*)"|([^\s"]+))((?:[ \t]+[-+.\d][-+.\deE]*(?!\S)){2,3})?.*'
)
EDGE = re.compile(r"(?m)^([ \t]*\d+[ \t]+\d+(?:[ \t]+[-+.\d]\S*)?)(?!\S).*")
STRAY_LINE = re.compile(r"(?m)^[ \t]*+(?![-+.\d][-+.\deE]*(?!\S))\S.*")  # igraph would stop there silently
NUMBERED_BY = {  # the sections of a network, and the parts of their lines that number vertices
    "vertices": r"(?m)^[ \t]*\d+",
    "arcs": r"(?m)^[ \t]*\d+[ \t]+\d+",
    "edges": r"(?m)^[ \t]*\d+[ \t]+\d+",
    "arcslist": r".+",
    "edgeslist": r".+",
    "matrix": r"\A",
}
UNWEIGHTED = "Edges without a weight, which is 1 in Pajek: {:,}."


class Section(NamedTuple):
    name: str
    sizes: list[int]  # of *Vertices: all of them and, in a two-mode network, those of the first mode
    body: str  # from the end of the heading's line, without comments
    line: int


def read_pajek(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    if not HEADING.search(text):  # many a .net is a plain edge list
        return read_table(source, reading)
    networks = _networks(text, reading)
    check_size(graphs=len(networks), nodes=sum(network[0].sizes[0] for network in networks))
    return Batch([_graph(network, reading) for network in networks])


def _sections(text: str) -> Iterator[Section]:
    preamble, *parts = HEADING.split(text)
    line = preamble.count("\n") + 1
    for name, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        sizes = [int(size) for size in re.findall(r"(?<!\S)[0-9]{1,20}", heading.partition("%")[0])[:2]]
        yield Section(name.lower(), sizes, re.sub(r"(?m)^[ \t]*[%#].*", "", body), line)
        line += body.count("\n")


def _networks(text: str, reading: Reading) -> list[list[Section]]:
    """The sections of each network, without a project's partitions and vectors, which igraph refuses."""
    networks: list[list[Section]] = []
    is_in_network = True
    for section in _sections(text):
        if section.name not in NUMBERED_BY:
            is_in_network = section.name == "network"
            if not is_in_network:
                reading.notes.append(f"Pajek's *{section.name.capitalize()} sections are not read.")
        elif is_in_network and section.name == "vertices" and section.sizes:
            networks.append([section])
        elif is_in_network and networks:
            networks[-1].append(section)
    if not networks:
        raise InputError("a Pajek network starts with *Vertices and their number, and there is no such line.")
    return networks


def _graph(network: list[Section], reading: Reading) -> Graph:
    text = "".join(_standard_section(section, network[0]) for section in network).rstrip()
    text = re.sub(r"(?m)^[ \t]*$", "%", text) + "\n"  # igraph takes a blank line for the end of the file
    parsed = parse(igraph.Graph.Read_Pajek, text, "Pajek", network[0].line - 1)
    node_attributes = {
        "label" if name in ("name", "id") else name: values  # igraph 0.11 says id
        for name, values in attributes_of(parsed.vs).items()
        if name not in ("x", "y", "z") or np.ptp(values) != 0  # a constant coordinate is a placeholder
    }
    edge_attributes = attributes_of(parsed.es)
    if "weight" in edge_attributes:
        is_missing = np.isnan(edge_attributes["weight"])
        reading.changes[UNWEIGHTED] += int(is_missing.sum())
        edge_attributes["weight"][is_missing] = 1
    ids = [str(i + 1) for i in range(parsed.vcount())]
    return labeled_graph(parsed, ids, node_attributes, edge_attributes, reading)


def _standard_section(section: Section, vertices: Section) -> str:
    name, body = section.name, section.body
    if stray := STRAY_LINE.search(body):
        line = section.line + body.count("\n", 0, stray.start())
        raise InputError(f"line {line}: {quote(stray[0].strip())} does not start with a vertex's number.")
    if re.match(r"\s*0\s", vertices.body):  # some programs count from 0
        body = re.sub(NUMBERED_BY[name], _plus_one, body)
    if name == "vertices":
        heading = " ".join(map(str, [name, *section.sizes]))
        return f"*{heading}" + VERTEX.sub(r'\1 "\2\3"\4', body)
    if name == "matrix":
        _check_matrix(body, vertices.sizes)
    return f"*{name}" + (EDGE.sub(r"\1", body) if name in ("arcs", "edges") else body)


def _plus_one(numbers: re.Match[str]) -> str:
    return re.sub(r"[0-9]{1,18}", lambda number: str(int(number[0]) + 1), numbers[0])


def _check_matrix(body: str, sizes: list[int]) -> None:
    """igraph would fill a matrix that is cut off with zeros."""
    expected = sizes[1] * (sizes[0] - sizes[1]) if len(sizes) > 1 else sizes[0] ** 2
    if (found := len(body.split())) != expected:
        raise InputError(f"the *Matrix has {found:,} entries, and needs {expected:,}.")
