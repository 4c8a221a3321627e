"""Each lesson's example shows what the lesson says, checked independently where that is possible."""

from itertools import combinations, product

import gudhi
import numpy as np
import pytest

from emp_core import EMP, GRIL, InputError
from emp_core.analysis.view import View
from emp_core.lessons import choosing, clouds, graphs, neighbors, ranks, stability
from emp_core.lessons.example import read_sketch, write_sketch


def test_a_triangle_is_no_hole_and_a_diagonal_fills_the_square():
    filled, bare = graphs.house(), graphs.house(cliques=False)
    assert filled.betti(0)[0].tolist() == [5, 3, 2, 2, 1, 1, 1, 1]
    assert filled.bars(0, 1).tolist() == [[3, 6]]
    assert bare.bars(0, 1).tolist() == [[3, np.inf], [5, np.inf], [6, np.inf]]


def test_an_edge_waits_for_its_weight_and_for_both_ends():
    sketch = read_sketch(graphs.EDITABLE)
    assert (sketch["cd"], sketch["c"], sketch["d"]) == (2, 2, 3)
    assert graphs.cells_holding("cd") == 6


def test_the_grid_follows_an_edit():
    sketch = read_sketch(graphs.EDITABLE)
    assert graphs.editable().betti(1)[3].tolist() == [0, 1, 1, 0]
    assert graphs.editable(write_sketch(graphs.raised(sketch, "be"))).betti(1)[3].tolist() == [0, 1, 1, 1]
    assert graphs.raised({"a": 4}, "a") == {"a": 1}
    assert graphs.raised({"a": 1, "b": 1}, "ab") == {"a": 1, "b": 1, "ab": 1}


def test_sketches_are_read_however_they_are_spaced():
    assert write_sketch(read_sketch(" BA2, b1_a3 ")) == "a3 b1 ab2"
    assert graphs.editable("c4").betti(0)[:, 0].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at least one"),
        ("a5", "1 to 4"),
        ("a1 aa1", "itself"),
        ("a1 ab1", "ends at b"),
        ("a1 a2", "twice"),
    ],
)
def test_a_bad_sketch_names_its_fault(text, message):
    with pytest.raises(InputError, match=message):
        graphs.editable(text)


@pytest.mark.parametrize(("late", "heavy"), list(product(range(1, 5), repeat=2)))
def test_only_the_pair_tells_the_twins_apart(late, heavy):
    assert graphs.compare_twins(late, heavy) == (True, (late - 1) * (heavy - 1))


def test_different_barcodes_are_noticed():
    assert not graphs.same_alone(graphs.twins(3, 3)[0], graphs.twins(3, 2)[0])
    assert not graphs.same_alone(graphs.twins(3, 3)[0], graphs.twins(2, 3)[0])


def test_swapping_transposes_the_betti_surface_but_changes_the_landscape():
    def surfaces(summary):
        return [
            EMP(grid.functions, summary, (1,), thresholds=grid.axes, flatten=False).fit_transform([graph])[
                0, 0
            ]
            for graph, grid, _ in (graphs.wheel(), graphs.wheel().swapped())
        ]

    one, other = surfaces("betti")
    assert (one == other.T).all()
    assert (one != other).any()
    assert [each.max() for each in surfaces("landscape")] == [2.5, 3]


def test_the_lookalikes_share_all_ranks_but_not_the_worm():
    assert ranks.rank_agreement() == (441, 441)
    assert ranks.measure_worm(ranks.CENTER, 2, ell=2) == [(0, 1.5), (1, 3)]
    for center in product(range(14), repeat=2):
        assert len(set(ranks.measure_worm(center, 2, ell=1))) == 1


def splits(example):
    """Whether H0 has a nontrivial idempotent endomorphism on the even sums of vertices, by brute force."""
    module = example.grid.bifiltration(example.graph, cliques=False)
    kernels = [np.eye(3, dtype=int)[edge].sum(axis=0)[:2] for edge in module.edges]  # c's entry follows
    projections = [m for m in np.reshape(list(product((0, 1), repeat=4)), (-1, 2, 2)) if np.trace(m) == 1]
    return any(
        all(not (m @ v % 2).any() or (m @ v % 2 == v).all() for v in kernels)
        for m in projections
        if (m @ m % 2 == m).all()
    )


def test_three_merges_leave_a_two_dimensional_piece_that_does_not_split():
    three, two = ranks.three_merges(), ranks.three_merges(2)
    assert ranks.dying_classes(3) == (["ab", "bc", "ac"], 2)
    assert ranks.dying_classes(2) == (["ab", "bc"], 2)
    assert not splits(three)
    assert splits(two)
    assert all((p[0] - q[0]) * (p[1] - q[1]) < 0 for p, q in combinations(ranks.MERGES.values(), 2))


def test_outliers_ruin_the_rips_bar_and_density_brings_it_back():
    clean, spoiled = clouds.circle_with_outliers(0), clouds.circle_with_outliers(clouds.OUTLIERS)
    assert clouds.longest_cycle(spoiled) < clouds.longest_cycle(clean) / 2
    assert clouds.longest_cycle(spoiled, clouds.DENSE_ROW) == clouds.longest_cycle(clean)
    assert clouds.points_in(View(*spoiled), (clouds.DENSE_ROW, 0)) == clouds.CIRCLE_POINTS

    points = np.column_stack([spoiled.graph.node_attributes[name] for name in "xy"])
    tree = gudhi.RipsComplex(points=points).create_simplex_tree(2)
    tree.compute_persistence()
    longest = np.diff(tree.persistence_intervals_in_dimension(1)).max()
    assert clouds.longest_cycle(spoiled) == pytest.approx(longest, abs=clouds.SCALES[1])


def test_the_last_row_holds_every_outlier():
    for outliers in range(21):
        view = View(*clouds.circle_with_outliers(outliers))
        assert clouds.points_in(view, (view.shape[0] - 1, 0)) == clouds.CIRCLE_POINTS + outliers


def test_a_wide_range_of_k_shows_the_circle():
    view = View(*neighbors.buried_circle(neighbors.OUTLIERS))
    ranges = neighbors.circle_ranges(view)
    assert ranges[-1] < neighbors.WIDE / 4
    assert np.ptp(neighbors.good_run(ranges)) >= 10
    assert view.betti(1)[neighbors.PLAIN_CELL] > 5
    assert view.betti(0)[neighbors.CIRCLE_CELL] == view.betti(1)[neighbors.CIRCLE_CELL] == 1


def test_the_corner_has_one_negative_bar_and_the_merges_one_summand_that_is_no_interval():
    assert ranks.corner(0).exact().signed_barcode(0).weights.tolist() == [1, 1, -1]
    kinds = [[each.kind for each in ranks.three_merges(edges).exact().summands(0)] for edges in (2, 3)]
    assert kinds == [["interval"] * 3, ["interval", "no interval"]]


def test_the_second_landscape_counts_circles():
    shapes = clouds.three_shapes()
    gril = GRIL(shapes[0].grid.functions, (1,), 2, centers=50, thresholds=shapes[0].grid.axes, flatten=False)
    peaks = gril.fit_transform([each.graph for each in shapes]).max(axis=(1, 2, 3))
    assert (peaks[:, 0] > 0.15).all()
    assert peaks[1, 1] > 0.15
    assert (peaks[[0, 2], 1] < 0.02).all()


@pytest.mark.parametrize("draw", range(3))
def test_betti_numbers_jump_and_gril_moves_no_more_than_the_noise(draw):
    still = stability.change(0, draw)
    assert (still.betti, still.gril) == (0, 0)
    for noise in (0.01, 0.03, 0.07, stability.MOST_NOISE):
        moved = stability.change(noise, draw)
        assert moved.betti >= 5
        assert noise / 2 < moved.gril <= noise + 1e-12


def test_the_best_of_many_scores_flatters():
    winners = [choosing.leaderboard(choosing.scores(draw=draw), 10)[0] for draw in range(4)]
    assert min(winner.known for winner in winners) > 0.6
    assert max(abs(winner.new - 0.5) for winner in winners) < 0.1


def test_a_real_signal_wins_and_holds_up_on_new_graphs():
    found = choosing.scores(signal=True)
    assert [len(choosing.leaderboard(found, functions)) for functions in (2, 4, 10)] == [1, 6, 45]
    winner, *others = choosing.leaderboard(found, 10)
    assert winner.pair == ("a", "b")
    assert winner.new > 0.85 > 0.65 > max(other.new for other in others)
