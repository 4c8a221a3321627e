"""The scikit-learn pipelines that are validated, and fitting them in steps that can be stopped."""

import time
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifierCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import StandardScaler

from emp_core import progress
from emp_core.errors import InputError, check_choice, check_whole
from emp_core.features.transformer import GridTransformer
from emp_core.learn.columns import DistinctColumns, GraphSizes
from emp_core.learn.defaults import MODELS, MOST_TREES

PENALTIES = (0.1, 1.0, 10.0, 100.0, 1e3, 1e4, 1e5)
LINEAR_SIDE = 1_000  # ridge regression decomposes a square matrix in one call, which nothing can interrupt
_STEP_SECONDS = 0.2


def union_of(features: Any) -> FeatureUnion:
    """Unfitted copies of one transformer or of several, side by side, named emp, emp_2, gril and so on."""
    given = list(features) if isinstance(features, Sequence) else [features]
    if not given or not all(
        hasattr(each, "transform") and hasattr(each, "get_params") and not isinstance(each, type)
        for each in given
    ):
        raise InputError(
            f"features must be a transformer such as EMP(), or a list of them, not {features!r}."
        )
    named, seen = [], Counter[str]()
    for transformer in map(clone, given):
        if isinstance(transformer, GridTransformer):
            transformer.set_params(flatten=True, n_jobs=None)
        kind = type(transformer).__name__.lower()
        seen[kind] += 1
        named.append((kind if seen[kind] == 1 else f"{kind}_{seen[kind]}", transformer))
    return FeatureUnion(named)


def build_pipeline(
    features: Any, n_graphs: int, model: str, trees: int, seed: int, most_columns: int | None = None
) -> Pipeline:
    """From graphs to classes, in the steps features, distinct, scale (if linear) and model."""
    check_choice("model", model, MODELS)
    check_whole("trees", trees, 1, MOST_TREES)
    union = union_of(features)
    if model == "forest":
        steps = [("model", RandomForestClassifier(n_estimators=trees, random_state=seed))]
    else:
        steps = [("scale", StandardScaler()), ("model", RidgeClassifierCV(alphas=PENALTIES))]
        most_columns = LINEAR_SIDE if n_graphs > LINEAR_SIDE else most_columns
    ends_with_sizes = isinstance(union.transformer_list[-1][1], GraphSizes)
    distinct = DistinctColumns(most_columns, last=2 if most_columns and ends_with_sizes else 0)
    return Pipeline([("features", union), ("distinct", distinct), *steps])


def fit_model(model: Any, features: np.ndarray, labels: np.ndarray) -> None:
    """`model.fit`, with progress. A forest grows a few trees at a time, into exactly the same forest."""
    if not isinstance(model, RandomForestClassifier):
        model.fit(features, labels)
        return
    features = np.asfortranarray(features, np.float32)  # what trees work on, converted only once
    wanted, grown, step = model.n_estimators, 0, 2
    while grown < wanted:
        progress.report(grown / wanted)
        started, grown = time.perf_counter(), min(grown + step, wanted)
        model.set_params(n_estimators=grown, warm_start=True).fit(features, labels)
        step = max(1, int(step * _STEP_SECONDS / (time.perf_counter() - started)))
    model.set_params(warm_start=False)


def class_scores(model: Any, features: np.ndarray) -> np.ndarray:
    """(graphs, classes), largest for the class that `model.predict` gives."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(features)
    scores = model.decision_function(features)
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores
