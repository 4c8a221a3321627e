"""graph6 and sparse6: one graph a line."""

import networkx as nx

from emp_core.data.building import from_networkx
from emp_core.data.dataset import check_size
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.reading import Batch, Reading
from emp_core.errors import InputError
from emp_core.progress import report

_BITS = bytes(max(0, byte - 63).bit_count() for byte in range(256))  # the edges that a character stands for


def _node_count(code: bytes) -> int:
    """It is the first character, or the three after one ~, or the six after two, at 6 bits each."""
    digits = code[2:8] if code.startswith(b"~~") else code[1:4] if code.startswith(b"~") else code[:1]
    return sum((byte - 63) << 6 * place for place, byte in enumerate(reversed(digits)))


def read_graph6(source: InputFile, reading: Reading) -> Batch:
    lines = source.text(reading).encode().split(b"\n")
    check_size(graphs=len(lines) - 1)
    graphs, nodes = [], 0
    for number, line in enumerate(lines, 1):
        line = line.strip().removeprefix(b">>graph6<<").removeprefix(b">>sparse6<<")
        if not line:
            continue
        report(number / len(lines), "Reading graphs")
        code = line.removeprefix(b":")
        if line.startswith((b"&", b";", b">>digraph6<<")):
            raise InputError(f"line {number}: digraph6 and incremental sparse6 are not supported.")
        if not code or min(code) < 63 or max(code) > 126:
            raise InputError(f"line {number}: this is not graph6, which has only the characters ? to ~.")
        try:
            nodes += _node_count(code)
            check_size(nodes=nodes, edges=sum(code.translate(_BITS)) if line == code else 0)
            parsed = nx.from_graph6_bytes(line) if line == code else nx.from_sparse6_bytes(line)
        except (nx.NetworkXError, IndexError) as error:
            raise InputError(f"line {number}: the graph is damaged or cut off ({error}).") from None
        graphs.append(from_networkx(parsed, reading.changes))
    return Batch(graphs)
