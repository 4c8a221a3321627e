"""Short scikit-learn scripts that repeat a run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from emp_core.export.script import Code, Origin, Script


def _with_labels(origin: Origin, classes: np.ndarray) -> Script:
    script, labels = Script(origin), "data.labels"
    if classes.dtype.kind not in "biuU":  # scikit-learn takes other types for measurements
        labels = f"{script.use('sklearn.preprocessing', 'LabelEncoder')}().fit_transform(data.labels)"
    script.lines += [f"labels = {labels}", ""]
    return script


def _define_pipeline(script: Script, pipeline: Pipeline, folds: int, repeats: int, seed: int) -> None:
    first = pipeline["features"].transformer_list[0][0]
    splitter = script.use("sklearn.model_selection", "RepeatedStratifiedKFold")
    script.lines += [
        f"# GridSearchCV reaches any setting by a name such as 'features__{first}__resolution'.",
        f"pipeline = {script.expression(pipeline)}",
        "# Give it cv=folds: its own are not shuffled, and files often list similar graphs together.",
        f"folds = {splitter}(n_splits={folds}, n_repeats={repeats}, random_state={seed})",
    ]


def classification(
    origin: Origin, classes: np.ndarray, pipeline: Pipeline, folds: int, repeats: int, seed: int
) -> str:
    script = _with_labels(origin, classes)
    _define_pipeline(script, pipeline, folds, repeats, seed)
    script.use("sklearn.model_selection", "cross_val_score")
    script.lines += [
        "",
        "if __name__ == '__main__':",
        "    scores = cross_val_score(pipeline, data, labels, cv=folds)",
        "    print(f'accuracy {scores.mean():.4f} +/- {scores.std():.4f}')",
    ]
    return script.text("Repeats a classification made with EMP Explorer.")


def pair_search(origin: Origin, classes: np.ndarray, pipeline: Pipeline, settings: Mapping[str, Any]) -> str:
    script = _with_labels(origin, classes)
    script.lines += [
        "# These pairs were chosen with every label, so cross-validating them on the same graphs is",
        "# optimistic. The nested accuracy below chooses again inside each training fold.",
    ]
    _define_pipeline(script, pipeline, settings["folds"], 1, settings["seed"])
    script.lines += [
        "",
        "if __name__ == '__main__':",
        "    pipeline.fit(data, labels)  # ready for pipeline.predict(new_graphs)",
        f"    ranking = {script.call('emp.rank_pairs', [Code('data')], settings, 4)}",
        "    print(f'nested accuracy {ranking.accuracy:.4f}')",
    ]
    return script.text("Repeats a search for pairs made with EMP Explorer.")
