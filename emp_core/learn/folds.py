"""Ways to cut graphs into folds. Each takes and gives positions in the collection."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from emp_core.errors import InputError
from emp_core.learn.task import Task

Split = tuple[np.ndarray, np.ndarray]  # the positions of the training graphs, and of the held-out ones

_TRAINING = ("train", "training")
_TESTING = ("test", "testing", "holdout")
_VALIDATING = ("valid", "validation", "val", "dev")


def shuffled(task: Task, rows: np.ndarray, folds: int, repeats: int, seed: int) -> list[Split]:
    """Folds that share out each class evenly, one repeat after another."""
    from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

    truth = task.truth[rows, 0]
    if task.is_classes and (len(task.targets) > 1 or np.unique_counts(truth).counts.min() < folds):
        return grouped(task, rows, np.arange(len(task.truth)), folds, repeats, seed)
    kind = RepeatedStratifiedKFold if task.is_classes else RepeatedKFold
    splitter = kind(n_splits=folds, n_repeats=repeats, random_state=seed)
    return [(rows[train], rows[test]) for train, test in splitter.split(rows, truth)]


def _deal(shares: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each group, given its share of each class. Large ones go first, where there is least."""
    order = rng.permutation(len(shares))
    order = order[np.argsort(-shares[order].max(axis=1), kind="stable")]
    fold_of, held = np.empty(len(shares), int), np.zeros((folds, shares.shape[1]))
    for turn, group in enumerate(order):
        fold = turn if turn < folds else (held @ shares[group]).argmin()
        fold_of[group] = fold
        held[fold] += shares[group]
    return fold_of


def grouped(
    task: Task, rows: np.ndarray, groups: np.ndarray, folds: int, repeats: int, seed: int
) -> list[Split]:
    """Folds of whole groups, as even in size and in each class as the groups allow."""
    _, group_of = np.unique(groups[rows], return_inverse=True)
    members = np.nan_to_num(task.outputs[rows]) if task.is_classes else np.ones((len(rows), 1))
    counts = np.column_stack([np.bincount(group_of, each) for each in members.T])
    shares, rng = counts / np.maximum(counts.sum(axis=0), 1), np.random.default_rng(seed)
    deals = [_deal(shares, folds, rng)[group_of] for _ in range(repeats)]
    return [(rows[deal != fold], rows[deal == fold]) for deal in deals for fold in range(folds)]


def forward(rows: np.ndarray, order: np.ndarray, folds: int) -> list[Split]:
    """Periods of about equal size. Each but the first is tested, after training on all before it."""
    times = order[rows]
    distinct, sizes = np.unique(times, return_counts=True)
    if len(distinct) <= folds + 1:
        starts = distinct[1:]
    else:
        before = np.cumsum(sizes)[:-1]
        wanted = len(rows) * np.arange(1, folds + 1) / (folds + 1)
        starts = np.unique(distinct[1:][np.abs(before - wanted[:, None]).argmin(axis=1)])
    period = np.searchsorted(starts, times, side="right")
    return [(rows[period < each], rows[period == each]) for each in range(1, len(starts) + 1)]


def blocks(rows: np.ndarray, spans: np.ndarray, folds: int) -> np.ndarray:
    """Each window's block: the rows are cut into that many runs of consecutive ones. The others get -1."""
    block_of = np.full(len(spans), -1)
    block_of[rows[np.argsort(spans[rows, 0], kind="stable")]] = np.arange(len(rows)) * folds // len(rows)
    return block_of


def purged(folds: list[Split], spans: np.ndarray) -> list[Split]:
    """Without the training windows that share time, and so records, with a tested one."""
    starts, ends = spans.T

    def is_apart(train: np.ndarray, test: np.ndarray) -> np.ndarray:
        begun = np.searchsorted(np.sort(starts[test]), ends[train])
        return begun == np.searchsorted(np.sort(ends[test]), starts[train], side="right")

    return [(train[is_apart(train, test)], test) for train, test in folds]


def given(name: str, rows: np.ndarray, values: np.ndarray) -> list[Split]:
    """One split from a column of train and test, or else a fold for each value. Fold -1 always trains."""
    words = np.array([str(value).strip().lower().removesuffix(".0") for value in values[rows].tolist()])
    if np.isin(words, _TRAINING + _TESTING).any():
        if strange := sorted(set(words.tolist()) - {*_TRAINING, *_TESTING, *_VALIDATING}):
            raise InputError(f"{name!r} holds {strange[0]!r}, which is neither train, valid nor test.")
        is_test = np.isin(words, _TESTING) if np.isin(words, _TESTING).any() else np.isin(words, _VALIDATING)
        return [(rows[np.isin(words, _TRAINING)], rows[is_test])]
    if set(words.tolist()) in ({"0", "1"}, {"false", "true"}, {"no", "yes"}):
        is_yes = np.isin(words, ("1", "true", "yes"))
        says_train, says_test = (any(w in name.lower() for w in each) for each in (_TRAINING, _TESTING))
        if says_train != says_test:
            return [(rows[is_yes == says_train], rows[is_yes == says_test])]
    names = sorted(set(words.tolist()) - {"-1"}, key=lambda word: (len(word), word))
    return [(rows[words != each], rows[words == each]) for each in names]


def listed(folds: Iterable[Any], n_graphs: int) -> list[Split]:
    """The caller's own (train, test) pairs, checked."""
    checked = []
    for number, fold in enumerate(folds, 1):
        try:
            train, test = (np.arange(n_graphs)[np.asarray(side)] for side in fold)
            shared = np.intersect1d(train, test) if train.ndim == test.ndim == 1 else None
        except (TypeError, ValueError, IndexError):
            shared = None
        if shared is None:
            raise InputError(
                f"Split {number} must be (train, test): two lists of positions from 0 to {n_graphs - 1:,}."
            )
        if len(shared):
            raise InputError(f"Split {number} has graph {shared[0]} both in training and in the test.")
        checked.append((train, test))
    return checked
