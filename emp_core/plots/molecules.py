"""What makes a drawing a molecule's: RDKit's layout, element symbols and bond orders.

As in any skeletal formula, carbon goes without its symbol. For another graph, these add nothing.
"""

from typing import Any

import numpy as np

from emp_core import text
from emp_core.data.graph import Graph
from emp_core.plots import drawing
from emp_core.plots.drawing import Part

_MOST_ATOMS = 600  # RDKit's layout takes seconds beyond this, and no symbol could be read
_AROMATIC = 1.5
_ON_MARKERS = "#ffffff"
_STROKE_GAP, _STROKE_TRIM = 0.2, 0.17  # of a bond's further strokes, as shares of its length


def is_molecule(graph: Graph) -> bool:
    has_chemistry = "atomic_number" in graph.node_attributes and "label" in graph.node_attributes
    return graph.smiles is not None and has_chemistry and graph.n_nodes <= _MOST_ATOMS


def _bond_orders(graph: Graph) -> dict[tuple[int, int], float]:
    orders = graph.edge_attributes.get("bond_order", np.ones(graph.n_edges))
    return {(u, v): order for (u, v), order in zip(graph.edge_index.tolist(), orders.tolist(), strict=True)}


def _rdkit_molecule(graph: Graph) -> Any:
    """With the graph's atoms in the graph's order."""
    from rdkit import Chem, rdBase

    numbers, orders = graph.node_attributes["atomic_number"].astype(int).tolist(), _bond_orders(graph)
    with rdBase.BlockLogs():
        written = Chem.MolFromSmiles(graph.smiles or "")
    # Only the SMILES knows cis from trans, but a file's atoms may come in another order.
    if written is not None and [atom.GetAtomicNum() for atom in written.GetAtoms()] == numbers:
        bonds = {tuple(sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))) for bond in written.GetBonds()}
        if bonds == orders.keys():
            return written
    built = Chem.RWMol()
    for number in numbers:
        built.AddAtom(Chem.Atom(number))
    kinds = {2.0: Chem.BondType.DOUBLE, 3.0: Chem.BondType.TRIPLE}
    for (u, v), order in orders.items():
        built.AddBond(u, v, kinds.get(order, Chem.BondType.SINGLE))
    built.UpdatePropertyCache(strict=False)
    Chem.SetHybridization(built)  # or a triple bond would get a kink
    return built


def depiction(graph: Graph) -> np.ndarray:
    """(atoms, 2): RDKit's layout."""
    from rdkit.Chem import rdDepictor

    molecule = _rdkit_molecule(graph)
    rdDepictor.Compute2DCoords(molecule)
    return molecule.GetConformer().GetPositions()[:, :2]


def further_strokes(graph: Graph, points: np.ndarray, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Segments beside those pairs of atoms that are double or triple bonds, and beside the aromatic ones."""
    orders = _bond_orders(graph) if is_molecule(graph) else {}
    solid, aromatic = [], []
    for u, v in np.sort(pairs).tolist() if orders else []:
        if (order := orders.get((u, v), 1)) <= 1:
            continue
        along = points[v] - points[u]
        aside = _STROKE_GAP * np.array([-along[1], along[0]])
        stroke = points[[u, v]] + np.outer([_STROKE_TRIM, -_STROKE_TRIM], along)
        # A ring's bonds have most of their neighbors, and all those of a like order, on the inside.
        votes = [
            each * np.sign((points[list(bond)].mean(axis=0) - points[u]) @ aside)
            for bond, each in orders.items()
            if (u in bond) != (v in bond)
        ]
        inward = aside if sum(votes) >= 0 else -aside
        if order == _AROMATIC:
            aromatic.append(stroke + inward)
        else:
            solid += [stroke + inward] if order < 3 else [stroke + aside, stroke - aside]
    return np.reshape(solid, (-1, 2, 2)), np.reshape(aromatic, (-1, 2, 2))


def bond_marks(graph: Graph, points: np.ndarray, pairs: np.ndarray, color: str, width: float) -> list[Part]:
    """`further_strokes` as lines, with the aromatic ones dashed."""
    solid, aromatic = further_strokes(graph, points, pairs)
    return [*drawing.lines(solid, color, width), *drawing.lines(aromatic, color, 0.8 * width, "3px,3px")]


def has_symbol(graph: Graph, atoms: np.ndarray) -> np.ndarray:
    if not is_molecule(graph):
        return np.zeros(len(atoms), bool)
    is_alone = np.bincount(graph.edge_index.ravel(), minlength=graph.n_nodes)[atoms] == 0
    return (graph.node_attributes["atomic_number"][atoms] != 6) | is_alone


def symbol_size(graph: Graph, scale: float = 1.0) -> float:
    return scale * float(np.clip(55 / np.sqrt(max(graph.n_nodes, 1)), 7, 13))


def node_sizes(graph: Graph, atoms: np.ndarray, size: float, scale: float = 1.0) -> float | list[float]:
    """Of markers: `size`, but in a molecule small for carbon, and with room for the others' symbols."""
    if not is_molecule(graph):
        return size
    return np.where(has_symbol(graph, atoms), 1.5 * symbol_size(graph, scale), 0.6 * size).tolist()


def symbols(
    graph: Graph, points: np.ndarray, atoms: np.ndarray, size: float, color: str = _ON_MARKERS
) -> list[Part]:
    """The elements' symbols, on their atoms."""
    atoms = atoms[has_symbol(graph, atoms)]
    if not len(atoms):
        return []
    written = [f"<b>{text.label(symbol)}</b>" for symbol in graph.node_attributes["label"][atoms]]
    font = {"size": size, "color": color, "shadow": "auto" if color == _ON_MARKERS else "none"}
    return [drawing.dots(points[atoms]) | {"mode": "text", "text": written, "textfont": font}]
