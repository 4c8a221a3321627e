"""`compare_groups`: how often it finds what is not there, and whether it finds what is."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.ndimage import gaussian_filter1d

import emp_core as emp
from emp_core.data.samples import samples
from emp_core.data.windows import Window

EDGE = emp.Dataset.from_networkx(nx.path_graph(2))[0]
RUNS = 200


def table(**columns):
    """Equal graphs, for tests that bring their own features."""
    return emp.Dataset([EDGE] * len(next(iter(columns.values()))), table=columns)


def noise(rng, rows, cells=40):
    """Neighboring cells are alike, as on a surface."""
    return 2.7 * gaussian_filter1d(rng.normal(size=(rows, cells)), 2, axis=1, mode="wrap")


def plain(rng):
    return table(x=np.arange(40) % 2), noise(rng, 40), {}


def sparse_counts(rng):
    return table(x=np.arange(45) % 3), np.floor(np.exp(noise(rng, 45) - np.linspace(-1, 2, 40))), {}


def number(rng):
    return table(x=rng.exponential(size=40)), noise(rng, 40), {}


def confound(rng):
    """Age acts on a curve, and the groups differ in age and in site."""
    age, site = rng.uniform(20, 80, 80), rng.integers(3, size=80)
    x = rng.random(80) < 0.1 + 0.6 * ((age - 20) / 60) ** 2 + 0.1 * site
    values = noise(rng, 80) + (5 * ((age - 20) / 60) ** 3 + (site == 2))[:, None]
    return table(x=x, age=age, site=site), values, {"adjust": ["age", "site"]}


def small_noisy_group(rng):
    x = np.arange(60) < 10
    return table(x=x), noise(rng, 60) * np.where(x, 3, 1)[:, None], {}


def one_noisy_group(rng):
    x = np.arange(24) < 12
    return table(x=x), rng.normal(size=(24, 100)) * np.where(x, 3, 1)[:, None], {}


def repeated_subjects(rng):
    subject = np.repeat(np.arange(24), rng.integers(1, 6, 24))
    return table(x=subject % 2, subject=subject), noise(rng, 24)[subject] + noise(rng, len(subject)) / 2, {}


def before_and_after(rng):
    subject = np.repeat(np.arange(16), 2)
    return table(x=np.arange(32) % 2, subject=subject), 3 * noise(rng, 16)[subject] + noise(rng, 32), {}


def windows_of(values, length):
    graphs = [Window(EDGE.nodes, EDGE.edge_index, start=t, end=t + length) for t in range(len(values))]
    return emp.Dataset(graphs, table={"x": np.arange(len(values)) >= len(values) // 2}), values, {}


def drifting_windows(rng):
    values = noise(rng, 140)
    for t in range(1, 140):
        values[t] += 0.6 * values[t - 1]
    return windows_of(values[20:], 1)


def sliding_windows(rng):
    return windows_of(np.lib.stride_tricks.sliding_window_view(noise(rng, 124), 5, axis=0).sum(axis=2), 5)


def rejections(make, runs=RUNS, changed=lambda data: data, **settings):
    """The shares of runs with a finding, and with an outlined cell."""
    found = []
    for seed in range(runs):
        data, values, own = make(np.random.default_rng(seed))
        test = emp.compare_groups(changed(data), values, "x", permutations=99, seed=seed, **own | settings)
        found.append([test.p_value <= 0.0501, (test.cell_p_values <= 0.0501).any()])
    return np.mean(found, axis=0)


NULLS = [plain, sparse_counts, number, confound, small_noisy_group, repeated_subjects, before_and_after]
NULLS += [one_noisy_group, drifting_windows, sliding_windows]


@pytest.mark.parametrize("make", NULLS)
def test_without_a_difference_it_rejects_about_one_time_in_twenty(make):
    overall, any_cell = rejections(make)
    assert 0.015 <= overall <= 0.085
    assert any_cell <= overall


def test_those_cases_would_fool_a_test_that_took_no_care():
    def stripped(data):
        return table(x=data.columns["x"])

    assert rejections(confound, 20, adjust=None)[0] > 0.5
    for make in (repeated_subjects, drifting_windows, sliding_windows):
        assert rejections(make, 20, stripped)[0] > 0.5


def test_random_labels_on_real_surfaces_are_rejected_one_time_in_twenty():
    data = samples()["subjects"].load()
    values = emp.EMP(("weighted_degree", "edge:weight:desc"), resolution=10).fit_transform(data)
    overall, _ = rejections(lambda rng: (table(x=rng.permutation(90) % 2), values, {}))
    assert 0.015 <= overall <= 0.085


def test_a_planted_difference_is_found_in_its_cells_at_its_size():
    rng, x = np.random.default_rng(0), np.arange(100) % 2
    age = rng.normal(size=100) + x
    values = rng.normal(size=(100, 20, 20)) + age[:, None, None]
    values[:, 5:8, 10:14] += 2 * x[:, None, None]
    test = emp.compare_groups(table(x=x, age=age), values, "x", "age")
    assert not test.notes
    assert "also differ in age" in emp.compare_groups(table(x=x, age=age), values, "x").notes[0]
    planted = np.zeros((20, 20), bool)
    planted[5:8, 10:14] = True
    assert test.p_value < 0.005
    assert np.array_equal(test.significant, planted)
    assert test.difference[planted].mean() == pytest.approx(2, abs=0.2)
    assert test.standardized[planted].mean() == pytest.approx(2, abs=0.3)
    assert test.cells["significant"].tolist() == [True] * 12 + [False] * 388


def test_effects_are_the_textbook_ones():
    rng, x = np.random.default_rng(1), np.arange(30) % 3
    values = rng.normal(size=30) + x
    slope = emp.compare_groups(table(x=x + rng.random(30)), values, "x")
    assert not slope.groups
    assert slope.p_value < 0.05
    f = stats.f_oneway(*(values[x == each] for each in range(3))).statistic
    assert emp.compare_groups(table(x=x), values, "x").effect == pytest.approx(2 * (f - 1) / (2 * f + 27))
    two = emp.compare_groups(table(x=x), values, "x", groups=[2, 0])
    t = stats.ttest_ind(values[x == 0], values[x == 2]).statistic
    assert two.groups == {2: 10, 0: 10}
    assert two.standardized[0] == pytest.approx(t * np.sqrt(0.2))


def test_pairs_get_the_p_value_of_trying_every_swap():
    rng = np.random.default_rng(2)
    before, gain = 10 * rng.normal(size=10), rng.normal(0.6, 1, 10)
    data = table(x=np.repeat([0, 1], 10), subject=np.tile(np.arange(10), 2))
    exact = np.mean(
        [abs(gain @ signs) >= abs(gain.sum()) - 1e-9 for signs in itertools.product([-1, 1], repeat=10)]
    )
    test = emp.compare_groups(data, np.append(before, before + gain), "x", permutations=20_000)
    assert test.p_value == pytest.approx(exact, abs=0.01)
    assert "compared with itself" in test.description


def test_several_sets_of_features_are_corrected_for():
    def ten_sets(rng):
        return table(x=np.arange(30) % 2), [noise(rng, 30, 5) for _ in range(10)], {}

    assert rejections(ten_sets, 100)[0] <= 0.08
    data, values, _ = plain(np.random.default_rng(0))
    values += data.columns["x"][:, None]
    test = emp.compare_groups(data, [noise(np.random.default_rng(1), 40), values], "x")
    assert test.p_values[1] < 0.01 < 0.05 < test.p_values[0]
    assert "the 2 sets" in str(test)
    again = emp.compare_groups(data, values, "x", tried=7)
    assert again.p_value == pytest.approx(7 / 1001)
    assert "Corrected for 7" in str(again)


def test_it_tells_density_from_shape():
    rng, x = np.random.default_rng(0), np.arange(60) % 2
    edges = rng.integers(40, 70, 60) + 18 * x
    random = [nx.gnm_random_graph(30, int(each), seed=seed) for seed, each in enumerate(edges)]
    features = emp.EMP(("degree", "jaccard"), resolution=10)
    denser = emp.compare_groups(emp.Dataset.from_networkx(random, x), features)
    assert denser.p_value < 0.05
    assert denser.only_size
    assert "only a difference of size" in str(denser)

    def nearest(edges):
        points = rng.random((30, 2))
        pairs = sorted(
            itertools.combinations(range(30), 2), key=lambda pair: np.hypot(*np.diff(points[list(pair)].T))
        )
        return nx.compose(nx.empty_graph(30), nx.Graph(pairs[:edges]))

    mixed = [
        nearest(size) if is_near else graph for graph, size, is_near in zip(random, edges, x, strict=True)
    ]
    shaped = emp.compare_groups(emp.Dataset.from_networkx(mixed, x), features)
    assert not shaped.only_size
    assert "more than size or density" in str(shaped)
    assert shaped.difference.shape[0] == 2
    assert shaped.cells["cell"].iloc[0].startswith("H")


def test_threads_do_not_change_the_result():
    data, values, _ = plain(np.random.default_rng(3))
    one, two = (emp.compare_groups(data, values, "x", permutations=60_000, n_jobs=each) for each in (1, 2))
    assert one.p_value == two.p_value
    assert np.array_equal(one.cell_p_values, two.cell_p_values)


def test_what_limits_a_test_is_said():
    rng, x = np.random.default_rng(0), np.arange(20) % 2
    data = table(x=x, age=np.append([np.nan] * 3, rng.random(17)), site=["A"] * 20)
    test = emp.compare_groups(data, noise(rng, 20), "x", ["age", "site"])
    assert test.notes == [
        "Left out: 3 graphs without age.",
        "Every graph has the same site, so it needs no adjusting.",
    ]
    tiny = emp.compare_groups(table(x=x[:6]), x[:6] + 0.01 * rng.random(6), "x")
    assert tiny.p_value > 0.05
    assert "Too little data" in tiny.headline
    assert "below about 0.1" in tiny.notes[0]
    flat = emp.compare_groups(data, np.ones((20, 3)), "x")
    assert flat.p_value == 1
    assert "do not vary" in flat.notes[0]


X = [0, 1] * 5


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"x": [0]}, {}, "this is 1 graph"),
        ({"x": [0] + [1] * 9}, {}, "group 0 has only 1 graph"),
        ({"x": X, "subject": X[::-1], "who": X}, {"subjects": "who"}, "only 1 subject"),
        ({"x": ["a"] * 10}, {}, "Every graph has the same x"),
        ({"x": list("abcdefghijkl")}, {}, "look like names"),
        ({"x": X}, {"adjust": ["age"]}, "no column 'age'"),
        ({"x": X}, {"adjust": "x"}, "is what is tested"),
        ({"x": X, "age": [np.nan] * 10}, {"adjust": ["age"]}, "'age' is empty"),
        ({"x": X, "age": [np.nan, 3.5] * 5}, {"adjust": ["age"]}, "nothing to compare. Left out: 5 graphs"),
        ({"x": X, "site": list("ab" * 5)}, {"adjust": ["site"]}, "'x' follows from site"),
        ({"x": X, "site": list("abcdefghia")}, {"adjust": ["site"]}, "too few to adjust"),
        ({"x": X}, {"groups": [0, 2]}, "no group '2'"),
        ({"x": X}, {"groups": 1}, "two or more values"),
        ({"x": X}, {"permutations": 0}, "permutations must be"),
        ({"x": X}, {"features": np.ones(3)}, "a row for each of the 10"),
        ({"x": X}, {"features": "betti"}, "must be a transformer"),
    ],
)
def test_what_cannot_be_tested_is_explained(columns, settings, message):
    with pytest.raises(emp.InputError, match=message):
        emp.compare_groups(table(**columns), by="x", **settings)


def test_no_result_depends_on_the_units_of_a_column_or_of_the_features():
    rng = np.random.default_rng(0)
    dose, age = rng.random((2, 30))
    values = rng.normal(size=(30, 5)) + np.outer(dose, [3, 1, 0, 0, 0])

    def test(of_columns, of_values):
        table = {"dose": dose * of_columns, "age": age * of_columns}
        data = emp.Dataset.from_networkx([nx.path_graph(3)] * 30, table=table)
        return emp.compare_groups(data, values * of_values, by="dose", adjust="age", permutations=199)

    usual = test(1, 1)
    assert usual.p_value < 0.05
    for units in [(1e-12, 1), (1e12, 1), (1, 1e-12), (1, 1e12)]:
        np.testing.assert_allclose(test(*units).cell_p_values, usual.cell_p_values)
        np.testing.assert_allclose(test(*units).standardized, usual.standardized)
    with pytest.raises(emp.InputError, match="over 1e100"):
        test(1, 1e200)
