"""Pajek networks and projects. igraph's reader would mix the relations, and lose a missing weight."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from emp_core.data.building import column
from emp_core.data.dataset import check_size
from emp_core.data.graph import Graph
from emp_core.data.numbers import is_missing
from emp_core.data.readers.formats.named_graphs import labeled_graph, unescaped
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.data.readers.tables.delimited import read_table
from emp_core.errors import InputError
from emp_core.progress import pulsed

HEADING = re.compile(r"(?m)^[ \t]*\*(\w+)(.*)")
RELATION = re.compile(r'\s*:\s*(\d{1,9})\s*"?([^"]*)')
# A number, a name and a position. Styles and time intervals may follow.
VERTEX = re.compile(r'(\S+)\s*(?:"([^"]*)"|([^\s"]+))?((?:\s+[-+.\d][-+.\deE]*(?!\S)){2,3})?')
LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
UNWEIGHTED = "Edges without a weight, which is 1 in Pajek: {:,}."
RELATIONS = "Each relation is a graph of its own, on the same nodes."

Line = tuple[int, str]


class Section(NamedTuple):
    name: str
    heading: str  # the rest of its first line
    lines: list[Line]  # without blanks and comments


@dataclass
class Links:
    """The arcs and edges of one relation."""

    ends: list[int] = field(default_factory=list)  # each one's source and target in turn
    weights: list[float | None] = field(default_factory=list)
    are_arcs: bool = True


@dataclass
class Network:
    size: int
    first_mode: int  # how many of a two-mode network's vertices are of the first kind, and else 0
    first_number: int = 1  # some programs count from 0
    attributes: dict[str, Any] = field(default_factory=dict)
    links: dict[int, Links] = field(default_factory=dict)  # by relation, which is 0 if none is given
    relation_names: dict[int, str] = field(default_factory=dict)

    def vertex(self, word: str, line: Line) -> int:
        if not (word.isascii() and word.isdigit() and len(word) < 19):
            raise InputError(f"line {line[0]}: {quote(line[1])} lacks a vertex's number.")
        if not 0 <= (position := int(word) - self.first_number) < self.size:
            raise InputError(f"line {line[0]}: Out-of-range vertex {word}. There are {self.size:,} vertices.")
        return position


def read_pajek(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    if not HEADING.search(text):  # many a .net is a plain edge list
        return read_table(source, reading)
    check_size(edges=text.count("\n"))
    networks = _networks(text, reading)
    sizes = [network.size for network in networks for _ in network.links or [0]]
    check_size(graphs=len(sizes), nodes=sum(sizes))
    return Batch([graph for network in networks for graph in _graphs(network, reading)])


def _sections(text: str) -> Iterator[Section]:
    preamble, *parts = HEADING.split(text)
    first = preamble.count("\n") + 1
    for name, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        lines = enumerate(map(str.strip, body.split("\n")), first)
        kept = [(number, line) for number, line in pulsed(lines) if line and line[0] not in "%#"]
        yield Section(name.lower(), heading.partition("%")[0], kept)
        first += body.count("\n")


def _networks(text: str, reading: Reading) -> list[Network]:
    networks: list[Network] = []
    part = Section("network", "", [])  # of a project. Its partitions and vectors have *Vertices too.
    for section in _sections(text):
        sizes = [int(size) for size in re.findall(r"(?<!\S)[0-9]{1,20}", section.heading)]
        if section.name not in ("vertices", *LINKS):
            part = section
            if part.name not in ("network", "partition", "vector"):
                reading.notes.append(f"Pajek's *{part.name.capitalize()} sections are not read.")
        elif part.name == "network" and section.name == "vertices" and sizes:
            check_size(nodes=sizes[0] + sum(network.size for network in networks))
            networks.append(_network(sizes, section.lines))
        elif part.name == "network" and section.name in LINKS and networks:
            _add_links(networks[-1], section)
        elif part.name in ("partition", "vector") and networks:
            _add_values(networks[-1], part, section.lines, reading)
        elif part.name == "network" and section.lines:
            raise InputError(f"line {section.lines[0][0]}: *Vertices and their number must come first.")
    if not networks:
        raise InputError("a Pajek network starts with *Vertices and their number, and there is no such line.")
    return networks


def _network(sizes: list[int], lines: list[Line]) -> Network:
    network = Network(sizes[0], sizes[1] if len(sizes) > 1 else 0)
    if network.first_mode > network.size:
        raise InputError(f"the first mode has {network.first_mode:,} of only {network.size:,} vertices.")
    if lines and lines[0][1].split()[0] == "0":
        network.first_number = 0
    labels, places = np.full(network.size, None), np.full((3, network.size), np.nan)
    for line in pulsed(lines):
        [(number, quoted, bare, place), *_] = VERTEX.findall(line[1])
        vertex = network.vertex(number, line)
        labels[vertex] = unescaped(quoted or bare)
        for axis, word in enumerate(place.split()):
            places[axis, vertex] = _number(word, line)
    if any(labels):
        network.attributes["label"] = labels
    for name, values in zip("xyz", places, strict=True):
        if len(np.unique(values)) > 1:  # a constant coordinate is a placeholder
            network.attributes[name] = values
    if network.first_mode:
        network.attributes["type"] = (np.arange(network.size) >= network.first_mode).astype(float)
    return network


def _add_values(network: Network, part: Section, lines: list[Line], reading: Reading) -> None:
    """A partition or a vector has a value for each vertex of the network before it."""
    name = part.heading.strip().strip('"') or part.name
    if len(lines) == network.size and name not in network.attributes:
        network.attributes[name] = column([text for _, text in lines])
    else:
        reading.notes.append(f"The {part.name} {quote(name)} does not fit the network, and was not read.")


def _add_links(network: Network, section: Section) -> None:
    named = RELATION.match(section.heading)
    relation = int(named[1]) if named else 0
    if named:
        network.relation_names[relation] = named[2].strip()
    if section.name == "matrix":
        _add_matrix(network, network.links.setdefault(relation, Links()), section.lines)
        return
    is_arc, is_list = section.name.startswith("arcs"), section.name.endswith("list")
    for line in pulsed(section.lines):
        words, own_relation = line[1].split(), relation
        if words[0][-1] == ":" and len(words) > 1 and re.fullmatch(r"[0-9]{1,9}:", words[0]):
            own_relation = int(words.pop(0)[:-1])
        if (links := network.links.get(own_relation)) is None:
            links = network.links[own_relation] = Links()
        links.are_arcs &= is_arc
        source = network.vertex(words[0], line)
        weight = None if is_list or len(words) < 3 else _weight(words[2], line)
        for target in words[1:] if is_list else words[1:2] or [""]:
            links.ends += (source, network.vertex(target, line))
            links.weights.append(weight)


def _weight(word: str, line: Line) -> float | None:
    """`None` if the word starts the line's styles or time intervals."""
    is_style = (word.isalpha() or word[0] == "[") and not is_missing(word) and word.lower() != "inf"
    return None if is_style else _number(word, line)


def _number(word: str, line: Line) -> float:
    try:
        return float(word)
    except ValueError:
        if is_missing(word):
            return np.nan
        raise InputError(f"line {line[0]}: {quote(word)} is not a number.") from None


def _add_matrix(network: Network, links: Links, lines: list[Line]) -> None:
    entries = np.array([_number(word, line) for line in pulsed(lines) for word in line[1].split()])
    rows, columns = network.first_mode or network.size, network.size - network.first_mode
    if len(entries) != rows * columns:
        raise InputError(f"the *Matrix has {len(entries):,} entries, and needs {rows * columns:,}.")
    ends = np.argwhere(entries.reshape(rows, columns)) + np.array([0, network.first_mode])
    links.ends += ends.ravel().tolist()
    links.weights += entries[entries != 0].tolist()


def _graphs(network: Network, reading: Reading) -> Iterator[Graph]:
    relations = network.links
    if len(relations.keys() - {0}) > 1:
        reading.notes.append(RELATIONS)
    else:
        relations = {0: _joined(list(relations.values()))}
    ids = [str(i + 1) for i in range(network.size)]
    for relation, links in relations.items():
        attributes = {}
        if (unweighted := links.weights.count(None)) < len(links.weights):
            reading.changes[UNWEIGHTED] += unweighted
            attributes["weight"] = np.array([1.0 if weight is None else weight for weight in links.weights])
        graph = labeled_graph(
            ids, np.array(links.ends), network.attributes, attributes, reading, links.are_arcs
        )
        name = network.relation_names.get(relation) or f"relation {relation}"
        yield replace(graph, name=name) if relation else graph


def _joined(relations: list[Links]) -> Links:
    return Links(
        [end for links in relations for end in links.ends],
        [weight for links in relations for weight in links.weights],
        all(links.are_arcs for links in relations),
    )
