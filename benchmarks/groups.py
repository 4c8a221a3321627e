"""The group test: its speed beside SciPy's permutation test, and how often it finds what is not there."""

import time
from collections.abc import Callable

import numpy as np
from scipy import stats

import emp_core as emp
from benchmarks.harness import duration, parser, print_table
from emp_core.data.windows import Window

PAIR = ("weighted_degree", "edge:weight:desc")
REGIONS = 30
Case = tuple[emp.Dataset, list[str]]


def matrix(rng: np.random.Generator, reach: float = 0.5) -> np.ndarray:
    """Correlations among regions on a ring, in which each carries on `reach` of its neighbor."""
    series = rng.normal(size=(REGIONS, 100))
    return np.corrcoef(series + reach * np.roll(series, 1, axis=0))


def collection(matrices: list[np.ndarray], **table: np.ndarray) -> emp.Dataset:
    return emp.Dataset.from_matrices(matrices, table=table)


def noise(rng: np.random.Generator, sizes: tuple[int, int] = (30, 30)) -> Case:
    return collection([matrix(rng) for _ in range(sum(sizes))], x=np.repeat([0, 1], sizes)), []


def confound(rng: np.random.Generator) -> Case:
    x = np.arange(60) % 2
    age = rng.normal(45 + 10 * x, 10)
    return collection([matrix(rng, each / 100) for each in age], x=x, age=age), ["age"]


def repeated(rng: np.random.Generator) -> Case:
    subject = np.repeat(np.arange(24), rng.integers(1, 5, 24))
    reach = rng.uniform(0.2, 0.8, 24)[subject]
    return collection([matrix(rng, each) for each in reach], x=subject % 2, subject=subject), []


def sliding(rng: np.random.Generator) -> Case:
    series = rng.normal(size=(REGIONS, 25 * 123))
    data = collection([np.corrcoef(series[:, 25 * t : 25 * (t + 4)]) for t in range(120)])
    graphs = [
        Window(graph.nodes, graph.edge_index, {}, graph.edge_attributes, start=t, end=t + 4)
        for t, graph in enumerate(data)
    ]
    return emp.Dataset(graphs, table={"x": np.arange(120) >= 60}), []


CASES: dict[str, Callable[[np.random.Generator], Case]] = {
    "Noise, 30 and 30": noise,
    "Noise, 12 and 48": lambda rng: noise(rng, (12, 48)),
    "Groups 10 years apart, adjusted for age": confound,
    "24 subjects with 1 to 4 scans": repeated,
    "Halves of 120 sliding windows": sliding,
}


def rates(name: str, runs: int) -> list[str]:
    found = []
    for seed in range(runs):
        data, adjust = CASES[name](np.random.default_rng(seed))
        values = emp.EMP(PAIR, resolution=15).fit_transform(data)
        test = emp.compare_groups(data, values, "x", adjust, seed=seed)
        bare = emp.Dataset.from_points([np.zeros((1, 1))] * len(data), data.columns["x"])
        careless = emp.compare_groups(bare, values, seed=seed)
        found.append([test.p_value <= 0.05, test.significant.any(), careless.p_value <= 0.05])
    return [name, *(f"{share:.1%}" for share in np.mean(found, axis=0))]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def speed() -> list[list[str]]:
    rng, x = np.random.default_rng(0), np.arange(200) % 2
    data = collection([matrix(rng, 0.5 + 0.1 * each) for each in x], x=x, age=rng.normal(size=200))
    emp.compare_groups(data[:20], emp.EMP(PAIR), "x")  # loads the kernels
    ours = cpu_seconds(lambda: emp.compare_groups(data, emp.EMP(PAIR), "x", ["age"], 10_000))
    dense = rng.normal(size=(200, 5_000))
    worst = cpu_seconds(lambda: emp.compare_groups(data, dense, "x", ["age"], 10_000))

    def largest_t(one: np.ndarray, other: np.ndarray, axis: int) -> np.ndarray:
        return np.abs(stats.ttest_ind(dense[one], dense[other], axis=axis - 1).statistic).max(axis=-1)

    sides = np.flatnonzero(x), np.flatnonzero(1 - x)
    peer = 50 * cpu_seconds(lambda: stats.permutation_test(sides, largest_t, n_resamples=200, batch=10))
    rows = {"Betti surfaces, with computing them": ours, "5,000 cells that all differ": worst}
    rows["SciPy's largest t on those, from 200 permutations"] = peer
    return [[name, duration(seconds), f"{peer / seconds:.0f}x"] for name, seconds in rows.items()]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--runs", type=int, default=400, help="for each rate (default: 400)")
    runs = arguments.parse_args().runs
    print_table(["10,000 permutations of 200 graphs at 50 x 50", "CPU time", "Against SciPy"], speed())
    header = ["No difference", "p ≤ 0.05", "Any cell outlined", "p ≤ 0.05 if the design is ignored"]
    print_table(header, (rates(name, runs) for name in CASES if runs))


if __name__ == "__main__":
    main()
