"""The tiny graphs of lessons 1 to 4."""

from itertools import combinations

import numpy as np

from emp_core.lessons.example import (
    VALUE_AND_WEIGHT,
    Example,
    Sketch,
    on_a_circle,
    read_sketch,
    sketched_graph,
)

HOUSE = "a1 b1 c1 d1 e1 ab1 cd1 bc2 ad3 ce4 de5 ac6"
LEVELS = 4  # of the editable graph's values and weights
EDITABLE = "a1 b1 c2 d3 e2 ab1 bc1 cd2 de1 ae2 be4 ce3"


def house(cliques: bool = True) -> Example:
    """A square under a roof, in one slice: the square closes at 3, the roof at 5, and a diagonal at 6."""
    graph = sketched_graph(read_sketch(HOUSE), [(0, 0), (2, 0), (2, 1.5), (0, 1.5), (1, 2.5)], "House")
    return Example.of(graph, VALUE_AND_WEIGHT, [1], np.arange(8), cliques=cliques)


def editable(text: str = EDITABLE) -> Example:
    graph, levels = sketched_graph(read_sketch(text, LEVELS), name="Edited graph"), np.arange(1, LEVELS + 1)
    return Example.of(graph, VALUE_AND_WEIGHT, levels, levels)


def editable_parts(sketch: Sketch) -> list[str]:
    """Every node, and then every pair of nodes."""
    nodes = sorted(name for name in sketch if len(name) == 1)
    return nodes + ["".join(pair) for pair in combinations(nodes, 2)]


def raised(sketch: Sketch, part: str) -> Sketch:
    """The sketch with one number raised. Past the last level a node starts again, and an edge goes."""
    number = sketch.get(part, 0) + 1
    if number > LEVELS and len(part) == 2:
        return {name: value for name, value in sketch.items() if name != part}
    return sketch | {part: 1 if number > LEVELS else number}


def cells_holding(edge: str, text: str = EDITABLE) -> int:
    """In how many cells of an editable graph's grid an edge is present."""
    example = editable(text)
    row, (xs, ys) = example.graph.edges.index((edge[0], edge[1])), example.grid.axes
    module = example.grid.bifiltration(example.graph)
    return sum(int(module.contains(x, y)[1][row]) for x in xs for y in ys)


def twins(late: int = 3, heavy: int = 3) -> tuple[Example, Example]:
    """Two graphs of two squares, one with early nodes and one with late ones.

    The light edges are on the early square in the first graph, and on the late square in the second.
    """
    square = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    places, levels = np.concatenate([square, square + np.array([1.7, 0])]), np.arange(1, LEVELS + 1)
    nodes = dict.fromkeys("abcd", 1) | dict.fromkeys("efgh", late)

    def example(name: str, on_early: int, on_late: int) -> Example:
        edges = dict.fromkeys(["ab", "bc", "cd", "ad"], on_early)
        edges |= dict.fromkeys(["ef", "fg", "gh", "eh"], on_late)
        return Example.of(sketched_graph(nodes | edges, places, name), VALUE_AND_WEIGHT, levels, levels)

    return example("A", 1, heavy), example("B", heavy, 1)


def same_alone(one: Example, other: Example) -> bool:
    """Whether each function by itself gives both examples the same barcodes."""
    return all(
        sorted(a.bars(-1, degree).tolist()) == sorted(b.bars(-1, degree).tolist())
        for a, b in ((one, other), (one.swapped(), other.swapped()))
        for degree in (0, 1)
    )


def compare_twins(late: int, heavy: int) -> tuple[bool, int]:
    """`same_alone` of the twins, and in how many cells their numbers of holes differ."""
    one, other = twins(late, heavy)
    return same_alone(one, other), int(np.count_nonzero(one.betti(1) != other.betti(1)))


def wheel(hub: int = 3, spokes: int = 5) -> Example:
    """A rim that closes at value 1 and weight 2, and is filled once the hub and its spokes are in."""
    sketch = (
        read_sketch("a1 b1 c1 d1 e1 ab1 bc1 cd2 de1 ae2")
        | {"f": hub}
        | {f"{end}f": spokes for end in "abcde"}
    )
    graph, levels = sketched_graph(sketch, [*on_a_circle(5), (0, 0)], "Wheel"), np.arange(1, 7)
    return Example.of(graph, VALUE_AND_WEIGHT, levels, levels)
