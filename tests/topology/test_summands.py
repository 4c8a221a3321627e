from collections import Counter
from functools import partial
from itertools import product

import networkx as nx
import numpy as np
import pytest

import emp_core as emp
from emp_core import progress
from emp_core.topology.modules import split
from emp_core.topology.presentation import Presentation, minimize
from emp_core.topology.summands import decomposition
from emp_core.topology.summands.decomposition import decompose
from emp_core.topology.summands.locality import is_local
from tests.references import AWKWARD_GRAPHS, random_graph, rank, renumbered

LEVELS = np.arange(12.0)
PLANE = emp.Bifiltration.from_simplices([[0], [1]], [LEVELS[[0, 0]], LEVELS[[-1, -1]]])


def presented(generators, relations):
    """The module of generators' grades and of (grade, generators as the bits of an integer)."""
    columns = [[g for g in range(len(generators)) if bits >> g & 1] for _, bits in relations]
    given = Presentation(
        np.array(generators, np.int32),
        np.array([grade for grade, _ in relations], np.int32).reshape(-1, 2),
        np.cumsum([0, *map(len, columns)]),
        np.array([g for column in columns for g in column], np.int32),
    )
    return split(*minimize(given, np.zeros(1, np.int8)), LEVELS, LEVELS, 1)


def as_bits(module):
    """(grade, bits) of a presentation's or a module's relations."""
    offsets = np.zeros(len(module.relations), int)
    if hasattr(module, "generator_starts"):
        offsets = np.repeat(module.generator_starts[:-1], np.diff(module.relation_starts))
    return [
        (grade, sum(1 << int(g + offset) for g in module.members[start:end]))
        for grade, offset, start, end in zip(
            module.relations, offsets, module.starts, module.starts[1:], strict=False
        )
    ]


def zero_at(relations, point):
    return [bits for grade, bits in relations if (grade <= point).all()]


def rank_of(module, p, q):
    dead = zero_at(as_bits(module), q)
    return rank(dead + [1 << g for g, grade in enumerate(module.generators) if (grade <= p).all()]) - rank(
        dead
    )


def image(images, bits):
    total = 0
    for g, each in enumerate(images):
        total ^= each * (bits >> g & 1)
    return total


def has_idempotent(module):
    """Tries every matrix that respects the grades, for a map other than 0 and 1 that is its own square."""
    grades, relations = module.generators, as_bits(module)

    def is_zero(bits, point):
        return rank([*zero_at(relations, point), bits]) == rank(zero_at(relations, point))

    def vanishes(images):
        return all(map(is_zero, images, grades))

    allowed = [sum(1 << h for h, other in enumerate(grades) if (other <= grade).all()) for grade in grades]
    for images in product(*([bits for bits in range(mask + 1) if bits & mask == bits] for mask in allowed)):
        if (
            all(is_zero(image(images, bits), grade) for grade, bits in relations)
            and vanishes([image(images, each) ^ each for each in images])
            and not vanishes(images)
            and not vanishes([each ^ 1 << g for g, each in enumerate(images)])
        ):
            return True
    return False


def assert_is_direct_sum(module, parts):
    """The summands' generators are a graded basis, their relations hold, and no relation is missing."""
    relations, basis = as_bits(module), []
    for part in parts:
        sums = [part.sum_of(g) for g in range(len(part.generators))]
        for grade, members in zip(part.presentation.generators, sums, strict=True):
            assert module.generators[members].max(axis=0).tolist() == grade.tolist()
        images = [sum(1 << int(g) for g in members) for members in sums]
        basis += images
        for grade, bits in as_bits(part.presentation):
            assert rank([*zero_at(relations, grade), image(images, bits)]) == rank(zero_at(relations, grade))
    assert rank(basis) == len(basis) == len(module.generators)
    assert sorted(each.tolist() for part in parts for each in part.presentation.relations) == sorted(
        module.relations.tolist()
    )


def shapes(parts):
    return [(part.is_interval, part.betti(LEVELS, LEVELS).tolist()) for part in parts]


def random_presentation(random, count):
    generators = random.integers(0, random.integers(1, 4), (count, 2))
    relations = [
        ((x + 2, 7 - x), int(random.integers(1, 2**count))) for x in random.integers(0, 6, count + 2)
    ]
    return generators.tolist(), relations


def scrambled_sum(random, parts):
    generators, relations = [], []
    for own_generators, own_relations in parts:
        relations += [(grade, bits << len(generators)) for grade, bits in own_relations]
        generators += own_generators
    for g, h in random.integers(len(generators), size=(40 * len(generators), 2)).tolist():
        if g != h and np.less_equal(generators[h], generators[g]).all():
            relations = [(grade, bits ^ (bits >> g & 1) << h) for grade, bits in relations]
    return presented(generators, relations)


def four_subspaces(matrix):
    """V + V over the axes, the diagonal and a matrix's graph. Its maps are those that commute with it."""
    n = len(matrix)
    spans = (
        [1 << i for i in range(n)],
        [1 << n + i for i in range(n)],
        [1 << i | 1 << n + i for i in range(n)],
        [1 << i | row << n for i, row in enumerate(matrix)],
    )
    return [[0, 0]] * (2 * n), [((x + 1, 4 - x), bits) for x, span in enumerate(spans) for bits in span]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("functions", [("node:a", "edge:c"), ("edge:c:desc", "edge:d"), ("node:a", "node:b")])
def test_summands_add_up_to_the_module_whatever_the_numbering(seed, functions):
    graph, random = random_graph(seed, 24, 9), np.random.default_rng(seed)
    module, other = (emp.bifiltration(each, *functions) for each in (graph, renumbered(graph, seed)))
    for degree in (0, 1):
        parts = module.summands(degree)
        assert all(part.is_indecomposable for part in parts)
        assert shapes(parts) == shapes(other.summands(degree))
        assert_is_direct_sum(module.module(degree), parts)
        grids = [part.betti(LEVELS[::-1], LEVELS) for part in parts]
        assert (sum(grids) == module.betti(LEVELS[::-1], LEVELS, degree)).all()
        assert [part.is_interval for part in parts] == [grid.max() == 1 for grid in grids]
        for points in random.integers(0, 10, (5, 2, 2)):
            p, q = np.sort(points * module.signs, axis=0)
            ranks = [rank_of(part.presentation, p, q) for part in parts]
            assert sum(ranks) == module.rank(p * module.signs, q * module.signs, degree)


@pytest.mark.parametrize(("functions", "degree"), [(("neighbors", "edge:c"), 1), (("edge:c", "edge:d"), 2)])
def test_cavities_and_cells_with_several_grades_add_up_too(functions, degree):
    graphs = [each for each in map(partial(random_graph, levels=9), range(30)) if each.number_of_edges() > 45]
    found = 0
    for graph in graphs[:3]:
        module = emp.bifiltration(graph, *functions)
        parts = module.summands(degree)
        assert shapes(parts) == shapes(emp.bifiltration(renumbered(graph, 0), *functions).summands(degree))
        assert (
            sum(part.betti(LEVELS, LEVELS) for part in parts) == module.betti(LEVELS, LEVELS, degree)
        ).all()
        weights = Counter()
        for sign, each in [
            (-1, module.signed_barcode(degree)),
            *((1, part.signed_barcode()) for part in parts),
        ]:
            for *corners, weight in np.column_stack(each).tolist():
                weights[tuple(corners)] += sign * weight
        assert not any(weights.values())
        found += len(parts)
    assert found > 3


def test_no_summand_of_a_small_module_has_an_idempotent():
    random, sizes = np.random.default_rng(0), Counter()
    for _ in range(60):
        module = presented(*random_presentation(random, 3))
        parts = decompose(PLANE, module)
        assert_is_direct_sum(module, parts)
        assert not any(has_idempotent(part.presentation) for part in parts)
        sizes.update(len(part.generators) for part in parts)
    assert min(sizes[1], sizes[2], sizes[3]) > 3
    assert has_idempotent(presented([[0, 0], [1, 0]], [((2, 2), 0b11)]))


@pytest.mark.parametrize("seed", range(10))
def test_a_sum_is_found_again_in_any_basis(seed):
    random = np.random.default_rng(seed)
    pieces = [random_presentation(random, int(random.integers(2, 6))) for _ in range(6)] * 3
    expected = [each for piece in pieces for each in shapes(decompose(PLANE, presented(*piece)))]
    module = scrambled_sum(random, pieces)
    parts = decompose(PLANE, module)
    assert sorted(shapes(parts)) == sorted(expected)
    assert_is_direct_sum(module, parts)


@pytest.mark.parametrize(
    "matrix",
    [[0b10, 0b11], [0b010, 0b100, 0b011], [0b010, 0b100, 0b000], [0b0010, 0b0100, 0b1000, 0b0101]],
    ids=["field of 4", "field of 8", "nilpotent", "field of 4 and nilpotent"],
)
@pytest.mark.parametrize("copies", [1, 3])
def test_summands_with_many_maps_are_proved_indecomposable(matrix, copies):
    module = scrambled_sum(np.random.default_rng(0), [four_subspaces(matrix)] * copies)
    parts = decompose(PLANE, module)
    assert [(len(part.generators), part.is_indecomposable) for part in parts] == [
        (2 * len(matrix), True)
    ] * copies
    assert_is_direct_sum(module, parts)


def test_a_search_that_finds_nothing_proves_nothing(monkeypatch):
    monkeypatch.setattr(decomposition, "_TRIES", 0)
    module = scrambled_sum(np.random.default_rng(0), [four_subspaces([0b10, 0b11])] * 2)
    [whole] = decompose(PLANE, module, seconds=0.2)
    assert not whole.is_indecomposable


@pytest.mark.parametrize(
    ("basis", "expected"),
    [
        ([[1, 0, 0, 1], [0, 1, 1, 1]], True),
        ([[1, 0, 0, 1], [0, 1, 0, 0]], True),
        ([[1, 0, 0, 0], [0, 0, 0, 1]], False),
        ([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]], False),
        (np.eye(4, dtype=int), False),
        (np.vstack([np.eye(3, dtype=int).ravel(), np.eye(9, dtype=int)[[1, 2, 5]]]), True),
    ],
    ids=["field", "dual numbers", "diagonal", "triangular", "all matrices", "noncommutative and local"],
)
def test_local_algebras_are_told_from_others(basis, expected):
    basis = np.array(basis)
    matrices = basis.reshape(len(basis), int(basis.shape[1] ** 0.5), -1)
    coordinates = {
        tuple(each @ basis % 2): each for each in np.array(list(product((0, 1), repeat=len(basis))))
    }
    products = np.array(
        [[coordinates[tuple((a @ b % 2).ravel())] for b in matrices] for a in matrices], float
    )
    assert is_local(products) == expected


def test_a_block_that_is_not_split_comes_whole_and_says_so(monkeypatch):
    module = scrambled_sum(np.random.default_rng(0), [four_subspaces([0b10, 0b11])] * 2)
    late = decompose(PLANE, module, seconds=0)
    monkeypatch.setattr(decomposition, "MOST_GENERATORS", 5)
    for parts in (late, decompose(PLANE, module)):
        assert [(part.is_indecomposable, part.is_interval) for part in parts] == [(False, False)]
        assert "not split" in repr(parts[0])
        assert_is_direct_sum(module, parts)
    with pytest.raises(emp.InputError, match="negative"):
        decompose(PLANE, module, seconds=-1)


def test_a_listener_stops_the_search():
    def stop(fraction, text):
        raise progress.Stopped

    with progress.watch(stop), pytest.raises(progress.Stopped):
        decompose(PLANE, presented(*four_subspaces([0b10, 0b11])))


def test_the_ring_is_the_first_summand_of_a_noisy_ring():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 80)
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.05, (80, 2))
    [cloud] = emp.Dataset.from_points([np.vstack([ring, random.uniform(-1.3, 1.3, (20, 2))])])
    parts = emp.bifiltration(cloud, "codensity", "rips").summands(1)
    densest_four_fifths = np.quantile(emp.function_values(cloud, "codensity"), 0.8)
    assert [part.betti([densest_four_fifths], [0.8]).item() for part in parts] == [1] + [0] * (len(parts) - 1)
    assert [part.area for part in parts] == sorted((part.area for part in parts), reverse=True)


@pytest.mark.parametrize("name", AWKWARD_GRAPHS)
def test_endless_summands_count_the_components(name):
    graph = AWKWARD_GRAPHS[name]
    parts = emp.bifiltration(graph, "degree", "forman_ricci").summands(0)
    assert sum(part.betti([99], [99]).item() for part in parts) == nx.number_connected_components(graph)
