"""Class labels: whether they can be learned, and how they split into folds."""

import numpy as np

from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_whole
from emp_core.learn.defaults import MOST_FOLDS, MOST_REPEATS, MOST_SEED
from emp_core.learn.folds import Split
from emp_core.text import count


def encode(data: Dataset, folds: int = 2) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes and each graph's position among them, if every class can fill `folds` folds."""
    if len(data) < 2:
        raise InputError(
            f"Classification needs many labeled graphs, and this data has {count(len(data), 'graph')}."
        )
    if data.labels is None:
        raise InputError(
            "These graphs have no class labels. Put each class in a folder of its own, or add a table "
            "with a graph column and a label column."
        )
    if missing := sum(label is None or label != label for label in data.labels.tolist()):
        raise InputError(f"The label is missing for {count(missing, 'graph')}. Label them or leave them out.")
    try:
        classes, codes, sizes = np.unique(data.labels, return_inverse=True, return_counts=True)
    except TypeError:
        raise InputError("The labels mix text and numbers. Use one or the other.") from None
    if len(classes) == 1:
        raise InputError(
            f"Every graph has the label {classes.tolist()[0]!r}, so there is nothing to tell apart."
        )
    if len(classes) > max(10, len(data) / 2):
        raise InputError(
            f"There are {len(classes):,} different labels for {len(data):,} graphs, so they look like names "
            "or measurements. Group them into a few classes."
        )
    if (smallest := int(sizes.min())) < folds:
        fewer = f"Use at most {smallest} folds" if smallest > 1 else "Add graphs to it"
        raise InputError(
            f"Class {classes.tolist()[sizes.argmin()]!r} has only {count(smallest, 'graph')}, and each of "
            f"{folds} folds needs one of every class. {fewer}, merge it with another, or leave it out."
        )
    return classes, codes


def most_folds(data: Dataset) -> int:
    """The size of the smallest class, up to the limit on folds."""
    return min(int(np.bincount(encode(data)[1]).min()), MOST_FOLDS)


def split(data: Dataset, folds: int, repeats: int, seed: int) -> list[Split]:
    """Shuffled, stratified folds, one repeat after another."""
    from sklearn.model_selection import RepeatedStratifiedKFold

    check_whole("folds", folds, 2, MOST_FOLDS)
    check_whole("repeats", repeats, 1, MOST_REPEATS)
    check_whole("seed", seed, 0, MOST_SEED)
    _, codes = encode(data, folds)
    splitter = RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed)
    return list(splitter.split(codes, codes))
