"""The `features` argument as arrays."""

from typing import Any

import numpy as np

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.functions.suitable import usual_pair

_HUGE = 1e100  # its square must still be a number


def _checked(values: Any, data: Dataset) -> np.ndarray:
    try:
        values = np.asarray(values.toarray() if hasattr(values, "toarray") else values, float)
    except (TypeError, ValueError):
        raise InputError("Features must be numbers.") from None
    if values.shape[:1] != (len(data),) or values.size == 0:
        raise InputError(
            f"Features need a row for each of the {len(data):,} graphs, not the shape {values.shape}."
        )
    if not (np.abs(values) < _HUGE).all():
        raise InputError("Features cannot be missing or infinite, or over 1e100.")
    return values if values.ndim > 1 else values[:, None]


def _of_one(data: Dataset, features: Any, n_jobs: int | None) -> tuple[np.ndarray, list[str]]:
    from emp_core.features.transformer import GridTransformer
    from emp_core.learn.models import union_of

    if hasattr(features, "shape"):
        return _checked(features, data), list(map(str, getattr(features, "columns", ())))
    transformer = union_of([features]).transformer_list[0][1]
    if isinstance(transformer, GridTransformer):
        transformer.set_params(flatten=False, n_jobs=n_jobs)
    values = _checked(transformer.fit_transform(data), data)
    try:
        return values, transformer.get_feature_names_out().tolist()
    except AttributeError:  # which a pipeline raises too, if one of its steps has no names
        return values, []


def feature_values(
    data: Dataset, features: Any, n_jobs: int | None
) -> tuple[list[np.ndarray], tuple[str, ...]]:
    """An array for each set of features, fitted without labels, and the names of all cells end to end."""
    from emp_core.features.emp import EMP

    features = EMP(usual_pair(data)) if features is None else features
    given = list(features) if isinstance(features, list | tuple) and features else [features]
    parts, names = [], []
    for done, each in enumerate(given):
        with progress.stage(done / len(given), (done + 1) / len(given)):
            values, own = _of_one(data, each, n_jobs)
        parts.append(values)
        own = own or [f"feature {at}" for at in range(values[0].size)]
        names += own if len(given) == 1 else [f"set {done + 1}: {name}" for name in own]
    return parts, tuple(names)
