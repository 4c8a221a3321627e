"""scc2020, the chain complexes that mpfree and multipers write. Only simplicial ones are read."""

import re
from itertools import islice

from emp_core.data.dataset import check_size
from emp_core.data.readers.formats.graded_complexes import Line, Listing, Simplex, complex_graph, grades_of
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading, quote
from emp_core.errors import InputError

WHOLE_NUMBERS = re.compile(r"(\d{1,18}\b\s*)*", re.ASCII)
NOT_SIMPLICIAL = "Only simplicial complexes are read, and not presentations or reduced chain complexes."


def read_scc(source: InputFile, reading: Reading) -> Batch:
    text = source.text(reading)
    check_size(edges=text.count("\n"))
    stripped = enumerate((line.partition("#")[0].strip() for line in text.split("\n")), 1)
    lines = [(number, line) for number, line in stripped if line]
    flags = [line for line in lines if line[1].startswith("--")]
    blocks = _blocks([line for line in lines if not line[1].startswith("--")])
    listed: list[Listing] = []
    below: list[Simplex] = []
    for dimension, block in enumerate(blocks):
        start = len(listed)
        for position, (number, line) in enumerate(block):
            grades, _, boundary = line.partition(";")
            simplex = _simplex((number, boundary.strip()), dimension, position, below)
            listed.append((simplex, number, grades_of((number, grades.strip()), simplex)))
        below = [simplex for simplex, _, _ in listed[start:]]
        if len(set(below)) < len(below):
            raise InputError(f"two cells of dimension {dimension} have the same faces. {NOT_SIMPLICIAL}")
    return Batch([complex_graph(listed, _reversed_axes(flags), reading)])


def _whole_numbers(line: Line) -> list[int]:
    if not WHOLE_NUMBERS.fullmatch(line[1]):
        raise InputError(f"line {line[0]}: {quote(line[1])} is not a list of whole numbers.")
    return [int(word) for word in line[1].split()]


def _reversed_axes(flags: list[Line]) -> list[bool]:
    """--reverse lists the parameters, from 1, that run downward."""
    axes = set()
    for number, line in flags:
        flag, *words = line.split()
        if flag == "--reverse":
            axes.update(_whole_numbers((number, " ".join(words))))
        elif flag == "--field" and words != ["2"]:
            raise InputError(f"line {number}: only the field with 2 elements is supported.")
    return [1 in axes, 2 in axes]


def _blocks(lines: list[Line]) -> list[list[Line]]:
    """The lines of the vertices, of the edges and so on. The file lists them from the highest dimension."""
    if len(lines) < 3 or lines[0][1].lower() != "scc2020":
        raise InputError(
            "an scc2020 file starts with that word, the number of parameters and the blocks' sizes."
        )
    if _whole_numbers(lines[1]) != [2]:
        raise InputError(
            f"line {lines[1][0]}: a bifiltration has 2 parameters, and not {quote(lines[1][1])}."
        )
    sizes, rest = _whole_numbers(lines[2]), lines[3:]
    while sizes and not sizes[-1]:
        sizes.pop()
    if sizes and len(rest) == sum(sizes[:-1]):
        raise InputError(f"the last block's {sizes[-1]:,} generators have no grades. {NOT_SIMPLICIAL}")
    if len(rest) != sum(sizes):
        raise InputError(
            f"line {lines[2][0]} promises {sum(sizes):,} generators, and there are {len(rest):,}."
        )
    remaining = iter(rest)
    return [list(islice(remaining, size)) for size in sizes][::-1]


def _simplex(boundary: Line, dimension: int, position: int, below: list[Simplex]) -> Simplex:
    faces = _whole_numbers(boundary)
    if max(faces, default=-1) >= len(below):
        raise InputError(f"line {boundary[0]}: the next block has no generator {max(faces)}.")
    if dimension == 0:
        return (position,)
    vertices = {vertex for face in faces for vertex in below[face]}
    if not len(faces) == len(set(faces)) == len(vertices) == dimension + 1:
        raise InputError(f"line {boundary[0]}: this is not the boundary of a simplex. {NOT_SIMPLICIAL}")
    return tuple(sorted(vertices))
