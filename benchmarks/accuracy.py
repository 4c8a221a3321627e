"""Accuracy on TU collections, beside the published figures, and the pair finder's scores on molecules.

emp: the EMP paper's protocol, which reports the best of nine variants. gril: the GRIL paper's two
bifiltrations under a linear model. auto: the held-out score of `rank_pairs` with its defaults.
"""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import cross_val_score

import emp_core as emp
from benchmarks import harness
from emp_core.learn.columns import DistinctColumns
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.predictors import TRIVIAL, USUAL
from emp_core.learn.targets import target_columns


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
    folds, variants = emp.plan(data, folds=10, seed=options.seed).splits.folds, {}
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


def _held_out(ranking: PairRanking, metric: str, scale: float) -> dict[str, Any]:
    """Every predictor's score, under the names of FINDER_COLUMNS."""
    nested = ranking.nested
    assert nested is not None
    general = dict.fromkeys(TRIVIAL, "trivial") | dict.fromkeys(USUAL, "usual")
    scores = {
        general.get(name, name): scale * (nested.score_by(metric, name) or 0) for name in nested.outputs
    }
    pair = " x ".join(ranking.best.functions)
    return scores | {"metric": metric, "pair": pair, "conclusion": ranking.conclusion}


def automatic(data: emp.Dataset, published: Published, options: Namespace) -> dict[str, Any]:
    return _held_out(emp.rank_pairs(data, options.seed, n_jobs=options.jobs), "accuracy", 100)


def on_scaffolds(data: emp.Dataset, options: Namespace) -> dict[str, Any]:
    """Five scaffold folds, by RMSE for numbers and ROC AUC for classes."""
    target = None if data.labels is not None else target_columns(data)
    metric = "roc_auc" if emp.plan(data, target).task.is_classes else "rmse"
    experiment: dict[str, Any] = {"target": target, "split": "scaffold", "metric": metric, "folds": 5}
    return _held_out(emp.rank_pairs(data, options.seed, **experiment, n_jobs=options.jobs), metric, 1)


PARTS = {"emp": emp_protocol, "gril": gril_protocol, "auto": automatic}
FINDER_COLUMNS = {
    "trivial": "Trivial guess",
    "size_only": "Size",
    "counts": "Counts",
    "alone": "One function",
    "usual": "Usual features",
    "best_pair": "Best pair",
    "model": "All pairs",
    "combined": "With usual features",
}


def _print_rows(headings: list[str], rows: dict[str, list[float | None]], digits: int) -> None:
    if set(SMALL) <= rows.keys():
        columns = zip(*(rows[name] for name in SMALL), strict=True)
        rows["Mean of the nine small"] = [None if None in each else np.mean(each) for each in columns]
    cells = (
        [name, *("" if each is None else f"{each:.{digits}f}" for each in row)] for name, row in rows.items()
    )
    if rows:
        harness.print_table(["Collection", *headings], cells)


def print_tables(results: dict[str, Any], options: Namespace) -> None:
    def of_finder(name: str) -> list[float | None]:
        return [results[f"{name} auto"].get(key) for key in FINDER_COLUMNS]

    def of_papers(name: str) -> list[float | None]:
        surfaces, gril, paper = (
            results.get(f"{name} emp", {}),
            results.get(f"{name} gril", {}),
            PUBLISHED[name],
        )
        ours = [surfaces.get("mean"), surfaces.get("best"), paper.emp]
        return [*ours, gril.get("hks"), paper.hks, gril.get("alpha"), paper.alpha]

    titles = list(FINDER_COLUMNS.values())
    if {"emp", "gril"} & set(options.parts):
        headings = ["EMP, mean of 9", "best of 9", "paper", "GRIL hks", "paper", "GRIL Delaunay", "paper"]
        _print_rows(headings, {name: of_papers(name) for name in options.collections}, 1)
    if "auto" in options.parts:
        rows = {name: [*of_finder(name), PUBLISHED[name].best] for name in options.collections}
        _print_rows([*titles, "Best published"], rows, 1)
    _print_rows(titles, {path.stem: of_finder(path.stem) for path in options.molecules}, 3)


def main() -> None:
    parser = harness.parser(__doc__)
    add = parser.add_argument
    add("--collections", nargs="*", choices=PUBLISHED, default=list(PUBLISHED), metavar="NAME")
    add("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    add("--molecules", nargs="+", type=Path, default=[], metavar="FILE", help="tables of SMILES and targets")
    add("--trees", type=int, default=100, help="for the emp part; the paper has 1000 (default: 100)")
    add("--thresholds", default="auto", help="for the emp part; the paper states no rule (default: auto)")
    add("--seed", type=int, default=0)
    add("--jobs", type=int, default=-1)
    add("--results", type=Path, help="a JSON file that keeps each result, so that a run can be resumed")
    options = parser.parse_args()

    saved = options.results and options.results.exists()
    results = json.loads(options.results.read_text()) if saved else {}

    def measure(key: str, path: Path, protocol: Callable[..., dict[str, Any]], *arguments: Any) -> None:
        if key in results:
            return
        data, started = emp.load(path), time.process_time()
        found = protocol(data, *arguments, options)
        results[key] = found | {"cpu seconds": round(time.process_time() - started)}
        print(key, json.dumps(results[key]), file=sys.stderr)
        if options.results:
            options.results.write_text(json.dumps(results, indent=1))

    for name in options.collections:
        for part in options.parts:
            measure(f"{name} {part}", options.data / f"{name}.zip", PARTS[part], PUBLISHED[name])
    for path in options.molecules:
        measure(f"{path.stem} auto", path, on_scaffolds)
    print_tables(results, options)


if __name__ == "__main__":
    main()
