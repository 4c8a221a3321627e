"""The unfitted scikit-learn pipeline that describes a run. `fitting.py` fits it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import RidgeClassifierCV, RidgeCV
from sklearn.pipeline import FeatureUnion, Pipeline
from sklearn.preprocessing import StandardScaler

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_choice, check_whole
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Function, check_combination, names_of
from emp_core.learn.columns import DistinctColumns, GraphSizes
from emp_core.learn.defaults import MODELS, MOST_TREES

PENALTIES = (0.1, 1.0, 10.0, 100.0, 1e3, 1e4, 1e5)
LINEAR_SIDE = 1_000  # ridge regression decomposes a square matrix in one call, which nothing can interrupt


def names_in_union(transformers: Iterable[Any]) -> list[str]:
    """Such as emp, emp_2 and gril."""
    names, seen = [], Counter[str]()
    for transformer in transformers:
        kind = type(transformer).__name__.lower()
        seen[kind] += 1
        names.append(kind if seen[kind] == 1 else f"{kind}_{seen[kind]}")
    return names


def union_of(features: Any) -> FeatureUnion:
    """Unfitted copies of one transformer or of several, side by side."""
    if type(features) is FeatureUnion and features.transformer_weights is None:
        features = [transformer for _, transformer in features.transformer_list if transformer != "drop"]
    given = list(features) if isinstance(features, Sequence) else [features]
    if not given or not all(
        hasattr(each, "transform") and hasattr(each, "get_params") and not isinstance(each, type)
        for each in given
    ):
        raise InputError(
            f"features must be a transformer such as EMP(), or a list of them, not {features!r}."
        )
    copies = list(map(clone, given))
    for transformer in copies:
        if isinstance(transformer, GridTransformer):
            transformer.set_params(flatten=True, n_jobs=None)
    return FeatureUnion(list(zip(names_in_union(copies), copies, strict=True)))


def build_pipeline(
    features: Any,
    n_graphs: int,
    model: str,
    trees: int,
    seed: int,
    most_columns: int | None = None,
    is_classes: bool = True,
) -> Pipeline:
    """From graphs to a target, in the steps features, distinct, scale (if linear) and model."""
    check_choice("model", model, MODELS)
    check_whole("trees", trees, 1, MOST_TREES)
    union = union_of(features)
    if model == "forest":
        forest = RandomForestClassifier if is_classes else RandomForestRegressor
        steps = [("model", forest(n_estimators=trees, max_features="sqrt", random_state=seed))]
    else:
        ridge = RidgeClassifierCV if is_classes else RidgeCV
        steps = [("scale", StandardScaler()), ("model", ridge(alphas=PENALTIES))]
        most_columns = LINEAR_SIDE if n_graphs > LINEAR_SIDE else most_columns
    ends_with_sizes = isinstance(union.transformer_list[-1][1], GraphSizes)
    distinct = DistinctColumns(most_columns, last=2 if most_columns and ends_with_sizes else 0)
    return Pipeline([("features", union), ("distinct", distinct), *steps])


def with_features(pipeline: Pipeline, features: Any) -> Pipeline:
    """The same model on other features."""
    return clone(pipeline).set_params(features=union_of(features), distinct__last=0)


def is_linear(pipeline: Pipeline) -> bool:
    return isinstance(pipeline["model"], RidgeClassifierCV | RidgeCV)


def transformers_of(pipeline: Pipeline) -> list[Any]:
    return [transformer for _, transformer in pipeline["features"].transformer_list]


def grid_transformers(pipeline: Pipeline) -> list[GridTransformer]:
    """Also those inside the caller's own pipelines."""
    return [each for each in pipeline.get_params().values() if isinstance(each, GridTransformer)]


def name_functions(transformers: Iterable[Any], data: Dataset) -> None:
    """Give the transformers' functions their full names. Only the data tells where a formula's values lie."""
    for each in transformers:
        if isinstance(each, GridTransformer):
            each.set_params(functions=names_of(check_combination(each.functions, data)))


def functions_of(transformers: Iterable[Any]) -> list[Function]:
    grids = (each for each in transformers if isinstance(each, GridTransformer))
    return list({f.digest: f for each in grids for f in check_combination(each.functions)}.values())
