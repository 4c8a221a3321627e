"""Sizes past which work is refused before it starts. docs/limits.md explains them."""

from emp_core.errors import InputError

FILE_BYTES = 200 * 2**20
UNPACKED_BYTES = 2**30
GRAPHS = 200_000
PERMUTATIONS = 1_000_000
STACKED_GRAPHS = 5_000  # whose surfaces a page keeps; no fewer than WINDOWS
WINDOWS = 5_000  # of one timed graph
NODES = 10_000_000  # in a collection
EDGES = 20_000_000  # in a collection
PAIRS = 50_000_000  # of nodes in a collection, under power and rips
PAIRED_NODES = 10_000  # in one graph, under power and rips
TRIANGLES = 20_000_000  # in one graph, of those that its module needs
TETRAHEDRA = 5_000_000  # the same, for H2
DENSE_TETRAHEDRA = 1_000_000  # of those that a dense one needs, which are much more tangled
CAVITY_NODES = 2_000_000  # in one graph, for H2
CAVITY_TRIANGLES = 200_000_000  # in its clique complex, as far as the degrees tell
COUNTED_EDGES = 5_000_000  # in one graph, under neighbors
ROW_STEPS = 10**9  # rows x cells, in the module of a complex with several grades a cell
TRIANGULATED_POINTS = {2: 500_000, 3: 200_000, 4: 20_000, 5: 2_000, 6: 300}  # by dimension
TRIANGULATED_POINTS_BEYOND = 16
FEATURE_BYTES = 2 * 2**30
RESOLUTION = 1_000
RANKS = 1_000
ELL = 100
CENTERS = 500  # along one axis
GRIL_BYTES = 2**29  # for elimination among the H1 generators that triangles tie together
HELD_BYTES = 4 * 2**30  # by all open pages together
MATRIX_NODES = 16_000  # in a matrix of all pairs from function_values
SHARE_POINTS = 30_000  # in a cloud, under share
TRANSPORT_STEPS = 10**10  # in one graph, under ollivier_ricci
TRANSPORT_NODES = 4_000  # in one graph, under weighted_ollivier_ricci
TRANSPORT_PLANS = 10**9  # pairs of neighbors in one graph, under weighted_ollivier_ricci
PATH_STEPS = 10**11  # nodes x (nodes + edges), for functions that start from every node


def check_limit(what: str, amount: float, limit: float, advice: str) -> None:
    """Refuse `amount` of `what` past `limit`, and say what to do instead."""
    if amount > limit:
        raise InputError(f"Too many {what}: {amount:,.0f}, and the limit is {limit:,.0f}. {advice}")


def check_rows(n_rows: int, n_cells: int) -> None:
    """Where cells have several grades, the work is that of one whole complex for each row."""
    advice = "Use a grid, as in Grid.fit(...).bifiltration(graph), or a lower resolution."
    check_limit("rows times cells, where cells have several grades", n_rows * n_cells, ROW_STEPS, advice)
