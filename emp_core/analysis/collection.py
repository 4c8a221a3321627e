"""What the map and the distances start from: several graphs, and features fitted on them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from emp_core.data.dataset import Dataset, as_dataset
from emp_core.data.type_names import type_name
from emp_core.errors import InputError
from emp_core.functions.suitable import usual_pair
from emp_core.text import count

if TYPE_CHECKING:
    from emp_core.features.transformer import GridTransformer


def several(graphs: Iterable[Any], what: str) -> Dataset:
    data = as_dataset(graphs)
    if len(data) < 2:
        raise InputError(
            f"{what} compares the graphs of a collection, and this data has {count(len(data), 'graph')}. "
            "Load several files together, or cut a graph with timed edges into windows."
        )
    return data


def fitted_on(data: Dataset, features: GridTransformer | None, n_jobs: int | None) -> GridTransformer:
    """A fitted copy of the transformer. Without one, Betti numbers of the data's usual pair."""
    from sklearn.base import clone

    from emp_core.features.emp import EMP
    from emp_core.features.transformer import GridTransformer

    features = EMP(usual_pair(data)) if features is None else features
    if not isinstance(features, GridTransformer):
        raise InputError(f"features must be one transformer, such as EMP or GRIL, not {type_name(features)}.")
    fitted = clone(features).set_params(n_jobs=n_jobs).fit(data)
    return fitted.set_params(n_jobs=features.n_jobs)
