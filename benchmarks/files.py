"""Seeded files of every format, with about a given number of edges, points or cells."""

import bz2
import json
from collections.abc import Callable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import networkx as nx
import numpy as np
import pandas as pd
from PIL import Image
from scipy.io import savemat


def _written(write: Callable[[BytesIO], object]) -> bytes:
    write(file := BytesIO())
    return file.getvalue()


def _rows(form: str, *columns: np.ndarray) -> str:
    return "".join(map(f"{form}\n".format, *(each.tolist() for each in columns)))


def _edges(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    random = np.random.default_rng(0)
    sources, targets = random.integers(1, size // 5 + 1, size=(size, 2)).T
    return sources, targets, random.random(size).round(5)


def _edge_text(head: str, node: str, middle: str, edge: str, tail: str = "") -> Callable[[int], bytes]:
    """Each part is a format: of the numbers of nodes and edges, of a node, and of an edge and its weight."""

    def text(size: int) -> bytes:
        nodes = _rows(node, np.arange(1, size // 5 + 1)) if node else ""
        return f"{head.format(size // 5, size)}{nodes}{middle}{_rows(edge, *_edges(size))}{tail}".encode()

    return text


def _frame(size: int) -> pd.DataFrame:
    return pd.DataFrame(dict(zip(("source", "target", "weight"), _edges(size), strict=True)))


def _messages(size: int) -> bytes:
    sources, targets, shares = _edges(size)
    times = np.datetime64("2020-01-01", "s") + (shares * 1e8 + sources).astype(int)
    return f"from,to,date\n{_rows('{},{},{}', sources, targets, times)}".encode()


def _matrix(size: int) -> bytes:
    matrix = np.random.default_rng(0).random((int(size**0.5),) * 2)
    return _written(lambda file: np.savetxt(file, matrix + matrix.T, "%.4f", ","))


def _subjects(size: int) -> bytes:
    random = np.random.default_rng(0)
    stack = np.dstack([np.corrcoef(random.normal(size=(100, 200))) for _ in range(size // 5000)])
    return _written(lambda file: savemat(file, {"connectivity": stack}, do_compression=True))


def _json(size: int) -> bytes:
    nodes = [{"id": node} for node in range(1, size // 5 + 1)]
    return json.dumps({"nodes": nodes, "links": _frame(size).to_dict("records")}).encode()


def _points(size: int) -> np.ndarray:
    return np.random.default_rng(0).random((size, 3)) * 99


def _mesh(head: str) -> Callable[[int], bytes]:
    def text(size: int) -> bytes:
        first = np.arange(size // 2 - 2)
        corners = _rows("{:.5f} {:.5f} {:.5f}", *_points(size // 2).T)
        faces = _rows("3 {} {} {}", first, first + 1, first + 2)
        return f"{head.format(size // 2, len(first))}{corners}{faces}".encode()

    return text


def _atoms(size: int) -> bytes:
    numbers = np.arange(size // 4)
    atom = "ATOM  {:5}  CA  GLY A{:4}    {:8.3f}{:8.3f}{:8.3f}  1.00 10.00           C"
    return _rows(atom, numbers % 99_999, numbers % 9_999, *_points(len(numbers)).T).encode()


def _collection(size: int) -> bytes:
    """Rings of twenty nodes, in the TU format."""
    nodes = np.arange(size // 20 * 20)
    following = nodes // 20 * 20 + (nodes + 1) % 20
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr("R_A.txt", _rows("{0}, {1}\n{1}, {0}", nodes + 1, following + 1))
        archive.writestr("R_graph_indicator.txt", _rows("{}", nodes // 20 + 1))
    return file.getvalue()


def _picture(size: int) -> bytes:
    pixels = np.random.default_rng(0).integers(256, size=(int(size**0.5),) * 2 + (3,), dtype=np.uint8)
    return _written(lambda file: Image.fromarray(pixels).save(file, "png"))


_edge_list = _edge_text("source,target,weight\n", "", "", "n{},n{},{:.5f}")
_PLY = "ply\nformat ascii 1.0\nelement vertex {}\n" + "".join(f"property float {axis}\n" for axis in "xyz")

FILES: dict[str, Callable[[int], bytes]] = {
    "edges.csv": _edge_list,
    "edges.csv.bz2": lambda size: bz2.compress(_edge_list(size)),
    "quoted.csv": _edge_text("source,target,weight\n", "", "", '"n{}","n{}",{}'),
    "edges.txt": _edge_text("# {} nodes\n", "", "", "{} {}"),
    "messages.csv": _messages,
    "points.csv": lambda size: ("x,y,z\n" + _rows("{:.6f},{:.6f},{:.6f}", *_points(size // 2).T)).encode(),
    "matrix.csv": _matrix,
    "edges.parquet": lambda size: _written(_frame(size).to_parquet),
    "edges.xlsx": lambda size: _written(lambda file: _frame(size // 10).to_excel(file, index=False)),
    "graph.graphml": _edge_text(
        '<graphml><key id="w" for="edge" attr.name="weight"/><graph>',
        '<node id="{}"/>',
        "",
        '<edge source="{}" target="{}"><data key="w">{}</data></edge>',
        "</graph></graphml>",
    ),
    "graph.gexf": _edge_text(
        "<gexf><graph><nodes>",
        '<node id="{}"/>',
        "</nodes><edges>",
        '<edge source="{}" target="{}" weight="{}"/>',
        "</edges></graph></gexf>",
    ),
    "graph.gml": _edge_text("graph [\n", "node [ id {} ]", "", "edge [ source {} target {} weight {} ]", "]"),
    "graph.net": _edge_text("*Vertices {}\n", '{0} "n{0}"', "*Edges\n", "{} {} {}"),
    "graph.json": _json,
    "graph.edgelist": _edge_text("", "", "", "{} {} {{'weight': {}}}"),
    "graph.adjlist": _edge_text("", "", "", "{} {}"),
    "graph.sif": _edge_text("", "", "", "{} pp {}"),
    "graph.mtx": _edge_text(
        "%%MatrixMarket matrix coordinate real general\n{0} {0} {1}\n", "", "", "{} {} {}"
    ),
    "graphs.g6": lambda size: (
        nx.to_graph6_bytes(nx.gnm_random_graph(30, 100, 0), header=False) * (size // 100)
    ),
    "mesh.off": _mesh("OFF\n{} {} 0\n"),
    "mesh.ply": _mesh(_PLY + "element face {}\nproperty list uchar int vertex_indices\nend_header\n"),
    "atoms.pdb": _atoms,
    "subjects.mat": _subjects,
    "points.npy": lambda size: _written(lambda file: np.save(file, _points(size))),
    "picture.png": _picture,
    "rings.zip": _collection,
}
