"""Accuracy on TU collections, beside the published figures.

emp: the EMP paper's protocol, which reports the best of nine variants. gril: the GRIL paper's two
bifiltrations under a linear model. auto: the nested estimate of `rank_pairs` with its defaults.
"""

import json
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

import emp_core as emp
from benchmarks import harness
from emp_core.learn.columns import DistinctColumns
from emp_core.learn.labels import split


class Published(NamedTuple):
    """Percent, from arXiv 2401.13713 (EMP), arXiv 2304.04970 (GRIL) and the methods that they cite."""

    pair: tuple[str, str] | None
    emp: float | None
    hks: float | None
    alpha: float | None
    best: float


ON_RICCI = ("katz", "power:ollivier_ricci")
ON_WEIGHT = ("weighted_degree", "power:edge:weight")
PUBLISHED = {
    "MUTAG": Published(ON_RICCI, 88.8, 89.4, None, 89.9),
    "BZR_MD": Published(ON_WEIGHT, 77.8, None, None, 77.8),
    "COX2_MD": Published(ON_WEIGHT, 70.1, None, None, 70.1),
    "DHFR_MD": Published(ON_WEIGHT, 80.1, None, None, 80.1),
    "COX2": Published(None, 79.9, 78.7, 80.6, 80.6),  # the EMP paper does not state its pair
    "DHFR": Published(None, None, 71.3, 61.8, 81.7),
    "PROTEINS": Published(("closeness", "power:edge_betweenness"), 72.8, 71.6, None, 73.9),
    "IMDB-BINARY": Published(ON_RICCI, 74.4, None, None, 75.1),
    "IMDB-MULTI": Published(ON_RICCI, 48.0, None, None, 51.1),
    "REDDIT-BINARY": Published(("katz", "ollivier_ricci"), 91.0, None, None, 91.0),
    "REDDIT-MULTI-5K": Published(("katz", "ollivier_ricci"), 54.4, None, None, 54.4),
}
SMALL = [name for name in PUBLISHED if not name.startswith("REDDIT")]


def emp_protocol(data: emp.Dataset, published: Published, options: Namespace) -> dict[str, Any]:
    """The thresholds take no labels, so they are fitted once, and not again for each of the 90 forests."""
    if published.pair is None:
        return {}
    folds, variants = split(data, 10, 1, options.seed), {}
    forest = RandomForestClassifier(options.trees, random_state=options.seed, n_jobs=options.jobs)
    for summary in ("betti", "entropy", "silhouette"):
        transformer = emp.EMP(published.pair, summary, thresholds=options.thresholds, flatten=False)
        surfaces = transformer.set_params(n_jobs=options.jobs).fit_transform(data).astype(np.float32)
        for name, degrees in {"H0": [0], "H1": [1], "H0+H1": [0, 1]}.items():
            columns = DistinctColumns().fit_transform(surfaces[:, degrees].reshape(len(data), -1))
            scores = cross_val_score(forest, np.hstack([columns, data.sizes]), data.labels, cv=folds)
            variants[f"{summary} {name}"] = 100 * scores.mean()
    return {"best": max(variants.values()), "mean": np.mean(list(variants.values())), "variants": variants}


def gril_protocol(data: emp.Dataset, published: Published, options: Namespace) -> dict[str, Any]:
    """121 centers and 10 ranks on a 100 x 100 grid over each graph's own range, with the authors' worm."""
    shared = {"ranks": 10, "centers": 11, "worm": "squares", "scale": "graph", "thresholds": "uniform"}
    transformers = {
        "hks": emp.GRIL(("hks", "forman_ricci"), cliques=False, **shared),
        "alpha": emp.GRIL(("codensity", "delaunay"), **shared),
    }
    return {
        name: 100 * emp.classify(data, each, seed=options.seed, model="linear", n_jobs=options.jobs).accuracy
        for name, each in transformers.items()
        if getattr(published, name) is not None
    }


def automatic(data: emp.Dataset, published: Published, options: Namespace) -> dict[str, Any]:
    ranking = emp.rank_pairs(data, options.seed, n_jobs=options.jobs)
    scores = {
        name: 100 * getattr(ranking.nested, name) for name in ("accuracy", "std", "size_only", "majority")
    }
    return scores | {"pair": " x ".join(ranking.best.functions), "top score": 100 * ranking.table["score"][0]}


PARTS = {"emp": emp_protocol, "gril": gril_protocol, "auto": automatic}


def print_table(results: dict[str, Any], names: list[str]) -> None:
    def row(name: str) -> list[float | None]:
        ours = {part: results.get(f"{name} {part}", {}) for part in PARTS}
        paper = PUBLISHED[name]
        return [
            *(ours["emp"].get("mean"), ours["emp"].get("best"), paper.emp),
            *(ours["gril"].get("hks"), paper.hks, ours["gril"].get("alpha"), paper.alpha),
            *(ours["auto"].get(key) for key in ("majority", "size_only", "accuracy")),
            paper.best,
        ]

    rows = {name: row(name) for name in names}
    if set(SMALL) <= set(names):
        columns = zip(*(rows[name] for name in SMALL), strict=True)
        rows["Mean of the nine small"] = [None if None in each else np.mean(each) for each in columns]
    headings = ["Collection", "EMP, mean of 9", "EMP, best of 9", "paper", "GRIL hks", "paper"]
    headings += ["GRIL alpha", "paper", "Majority", "Size only", "Automatic, nested", "Best published"]
    cells = ([name, *("" if each is None else f"{each:.1f}" for each in row)] for name, row in rows.items())
    harness.print_table(headings, cells)


def main() -> None:
    parser = harness.parser(__doc__)
    add = parser.add_argument
    add("--collections", nargs="+", choices=PUBLISHED, default=list(PUBLISHED), metavar="NAME")
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--trees", type=int, default=100, help="for the emp part; the paper has 1000 (default: 100)")
    add("--thresholds", default="auto", help="for the emp part; the paper states no rule (default: auto)")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=-1)
    add("--results", type=Path, help="a JSON file that keeps each result, so that a run can be resumed")
    options = parser.parse_args()

    saved = options.results and options.results.exists()
    results = json.loads(options.results.read_text()) if saved else {}
    for name in options.collections:
        missing = [part for part in options.parts if f"{name} {part}" not in results]
        data = emp.load(options.data / f"{name}.zip") if missing else None
        for part in missing:
            started = time.process_time()
            found = PARTS[part](data, PUBLISHED[name], options)
            results[f"{name} {part}"] = found | {"cpu seconds": round(time.process_time() - started)}
            print(name, part, json.dumps(results[f"{name} {part}"]), file=sys.stderr)
            if options.results:
                options.results.write_text(json.dumps(results, indent=1))
    print_table(results, options.collections)


if __name__ == "__main__":
    main()
