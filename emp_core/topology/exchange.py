"""Complexes to and from gudhi and multipers, neither of which has to be installed until then."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any

import numpy as np

from emp_core.errors import InputError
from emp_core.topology.complexes import Complex

Listed = tuple[list[list[int]], list[Any]]  # simplices, and a grade for each


def _library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        raise InputError(f"This needs the package {name}: pip install {name}") from None


def _batches(cells: Complex) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each dimension, the (corners, cells) vertices and the grades of the cells that ever enter."""
    if cells.owners is not None:
        raise InputError(
            "Here a cell has several grades. Write an scc2020 or a RIVET file, which can hold them."
        )
    for dimension, grades in enumerate(cells.grades):
        entering = np.flatnonzero(np.isfinite(grades).all(axis=1))
        if len(entering):
            yield np.ascontiguousarray(cells.vertices(dimension, entering).T, np.int32), grades[entering]


def _simplices(tree: Any, kind: str) -> list[tuple[list[int], Any]]:
    if not hasattr(tree, "get_simplices"):
        raise InputError(f"Expected a {kind}, not a {type(tree).__module__}.{type(tree).__name__}.")
    return [([int(vertex) for vertex in simplex], np.array(grade)) for simplex, grade in tree.get_simplices()]


def to_gudhi(cells: Complex) -> tuple[Any, Any]:
    first, second = (_library("gudhi").SimplexTree() for _ in range(2))
    for vertices, grades in _batches(cells):
        first.insert_batch(vertices, grades[:, 0].copy())
        second.insert_batch(vertices, grades[:, 1].copy())
    return first, second


def from_gudhi(first: Any, second: Any) -> Listed:
    xs, ys = (
        sorted(_simplices(tree, "gudhi.SimplexTree"), key=lambda each: each[0]) for tree in (first, second)
    )
    simplices = [simplex for simplex, _ in xs]
    if simplices != [simplex for simplex, _ in ys]:
        raise InputError("The two simplex trees must have the same simplices.")
    return _by_size(simplices, [(x, y) for (_, x), (_, y) in zip(xs, ys, strict=True)])


def to_multipers(cells: Complex) -> Any:
    tree = _library("multipers").SimplexTreeMulti(num_parameters=2, dtype=np.float64)
    for vertices, grades in _batches(cells):
        tree.insert_batch(vertices, grades)
    return tree


def from_multipers(tree: Any) -> Listed:
    listed = _simplices(tree, "multipers.SimplexTreeMulti")
    if any(grade.shape[-1:] != (2,) for _, grade in listed):
        raise InputError("The simplex tree must have two parameters.")
    each = [(simplex, grade) for simplex, grades in listed for grade in grades.reshape(-1, 2)]
    return _by_size([simplex for simplex, _ in each], [grade for _, grade in each])


def _by_size(simplices: list[list[int]], grades: list[Any]) -> Listed:
    """In the order that keeps each vertex at its position."""
    order = sorted(range(len(simplices)), key=lambda i: (len(simplices[i]), simplices[i]))
    return [simplices[i] for i in order], [grades[i] for i in order]
