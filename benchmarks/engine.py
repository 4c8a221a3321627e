"""EMP against a gudhi pipeline, and GRIL against its authors' stated times: warm, on one core."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import gudhi
import numpy as np
from gudhi import representations

import emp_core as emp
from benchmarks.harness import (
    FUNCTIONS,
    SMALL_COLLECTIONS,
    duration,
    parser,
    print_table,
    ready_made,
    sample,
    timed,
    use_cores,
)
from emp_core.features.summaries import SUMMARIES, Sampling

AUTHORS_SECONDS = {"MUTAG": 6.0, "PROTEINS": 7.6}  # a graph; stated, not run here


def gudhi_diagrams(graph: emp.Graph, rows: np.ndarray, columns: np.ndarray) -> list[list[np.ndarray]]:
    """By degree and row: one simplex tree per slice, filled in batches and expanded by gudhi."""
    values, ends = graph.node_attributes["f"], graph.edge_index
    edge_rows, edge_times = (
        values[ends].max(axis=1),
        columns[np.searchsorted(columns, graph.edge_attributes["g"])],
    )
    diagrams: list[list[np.ndarray]] = [[], []]
    for row in rows:
        tree, vertices, kept = gudhi.SimplexTree(), np.flatnonzero(values <= row), edge_rows <= row
        tree.insert_batch(vertices[None], np.full(len(vertices), columns[0]))
        tree.insert_batch(ends[kept].T, edge_times[kept])
        tree.expansion(2)
        tree.compute_persistence(2, persistence_dim_max=tree.dimension() < 2)
        for degree in (0, 1):
            diagrams[degree].append(tree.persistence_intervals_in_dimension(degree).reshape(-1, 2))
    return diagrams


def gudhi_vectors(diagrams: list[np.ndarray], degree: int, summary: str, sampling: Sampling) -> np.ndarray:
    """gudhi's own vectorizers, set to our conventions as far as their options go."""
    t, points, borders = sampling.thresholds, sampling.points, sampling.pixel_borders
    if summary == "landscape" and degree == 0:
        diagrams = [np.delete(d, np.lexsort((d[:, 0], -d[:, 1]))[:1], axis=0) for d in diagrams]
    diagrams = [np.minimum(diagram, sampling.ends[-1]) for diagram in diagrams]
    span = {"resolution": len(points), "sample_range": [t[0], t[-1]]}
    if summary == "betti":
        return representations.BettiCurve(predefined_grid=t).fit_transform(diagrams)
    if summary == "landscape":
        return representations.Landscape(num_landscapes=1, **span).fit_transform(diagrams) / np.sqrt(2)
    if summary == "silhouette":
        model = representations.Silhouette(weight=lambda bar: bar[1] - bar[0], **span)
        return model.fit_transform(diagrams) / np.sqrt(2)
    if summary == "entropy":
        # Just after each threshold, since gudhi rounds a bar's ends up to its samples.
        after = [t[0] + 1e-9, t[-1] + 1e-9]
        return representations.Entropy("vector", False, len(t), after).fit_transform(diagrams)
    first, last = borders[1] / 2, borders[-1] - borders[1] / 2
    model = representations.PersistenceImage(
        borders[1], lambda p: p[1], [10, 10], [t[0] + first, t[0] + last, first, last]
    )
    return model.fit_transform(diagrams) * borders[1] ** 2


def against_gudhi(name: str, whole: emp.Dataset) -> Iterator[list[str]]:
    data = ready_made(sample(whole), "degree", "forman_ricci")
    axes = emp.Grid.fit(data, FUNCTIONS, 50, "uniform").axes
    barcode_seconds, diagrams = timed(lambda: [gudhi_diagrams(graph, *axes) for graph in data])
    for summary in SUMMARIES:
        model = emp.EMP(FUNCTIONS, summary, thresholds="uniform", flatten=False)
        model.fit_transform(data)
        ours, features = timed(partial(model.fit_transform, data))

        def vectorize(summary: str = summary) -> np.ndarray:
            sampling = Sampling(axes[1])
            return np.array(
                [[gudhi_vectors(each[k], k, summary, sampling) for k in (0, 1)] for each in diagrams]
            )

        vector_seconds, expected = timed(vectorize)
        # gudhi samples each Gaussian at the pixel's center, where we integrate it over the pixel.
        allowed = 0.08 if summary == "image" else 1e-9
        assert np.abs(features - expected).max() <= allowed * expected.max(), f"{name} {summary} differs"
        theirs = barcode_seconds + (0 if summary == "betti" else vector_seconds)
        yield [
            summary,
            name,
            duration(ours / len(data)),
            duration(theirs / len(data)),
            f"{theirs / ours:.0f}x",
        ]


def against_authors(name: str, whole: emp.Dataset) -> Iterator[list[str]]:
    data = ready_made(whole, "hks", "forman_ricci")
    for worm in ("band", "squares"):
        seconds = []
        for cliques in (False, True):
            model = emp.GRIL(FUNCTIONS, worm=worm, centers=50, scale="graph", cliques=cliques)
            model.fit_transform(data[:2])
            seconds.append(timed(partial(model.fit_transform, data))[0] / len(data))
        stated = f"{AUTHORS_SECONDS[name] / seconds[0]:,.0f}x" if name in AUTHORS_SECONDS else "none stated"
        yield [
            name,
            worm,
            duration(seconds[0]),
            stated,
            f"{duration(seconds[1])} ({seconds[1] / seconds[0]:.1f}x)",
        ]


def two_threads(name: str, whole: emp.Dataset) -> Iterator[list[str]]:
    data = ready_made(whole, "katz", "forman_ricci")
    models = {
        "GRIL, 2,500 centers": emp.GRIL(FUNCTIONS, centers=50, scale="graph"),
        "EMP silhouette": emp.EMP(FUNCTIONS, "silhouette"),
    }
    for title, model in models.items():
        one, expected = timed(partial(model.set_params(n_jobs=1).fit_transform, data))
        two, features = timed(partial(model.set_params(n_jobs=2).fit_transform, data))
        assert np.array_equal(features, expected)
        yield [title, name, duration(one), duration(two), f"{one / two:.2f}x"]


def main(folder: Path) -> None:
    collections = {name: emp.load(folder / f"{name}.zip") for name in SMALL_COLLECTIONS}
    tables = [
        (1, against_gudhi, ["Summary", "Collection", "Ours, a graph", "gudhi, a graph", "Ratio"]),
        (
            1,
            against_authors,
            ["Collection", "Worm", "No triangles, a graph", "Authors' time / ours", "With triangles"],
        ),
        (2, two_threads, ["Work", "Collection", "One thread", "Two threads", "Ratio"]),
    ]
    for cores, measure, header in tables:
        use_cores(cores)
        if cores > 1:  # the others are done too soon for EMP to gain from threads
            collections["REDDIT-BINARY"] = emp.load(folder / "REDDIT-BINARY.zip")
        print_table(header, (row for name, data in collections.items() for row in measure(name, data)))


if __name__ == "__main__":
    main(parser(__doc__).parse_args().data)
