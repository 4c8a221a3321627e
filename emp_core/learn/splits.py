"""From the `split` setting to folds. docs/experiments.md describes each kind."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from emp_core.data import windows
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError, check_whole
from emp_core.learn import folds as cuts
from emp_core.learn.defaults import FOLDS, MOST_FOLDS, MOST_REPEATS, MOST_SEED
from emp_core.learn.folds import Split
from emp_core.learn.groups import groups_in, scaffolds, subject_column, time_ranks
from emp_core.learn.targets import column, is_known
from emp_core.learn.task import Task
from emp_core.text import count

MOST_SPLITS = MOST_FOLDS * MOST_REPEATS
_KINDS = "random, scaffold, blocks, group:COLUMN, time:COLUMN or given:COLUMN"


@dataclass(frozen=True, eq=False)
class Splits:
    """Graphs without a target are in no fold. Under some kinds, others are never tested either."""

    folds: list[Split]
    setting: Any  # the `split` that gives these folds again
    description: str
    groups: np.ndarray | None = None  # each graph's group, if groups are held out whole
    order: np.ndarray | None = None  # each graph's place in time, if tests come after their training
    repeats: int = 1
    seed: int = 0
    notes: tuple[str, ...] = ()
    asked: int | None = None  # the number of folds that was asked for
    spans: np.ndarray | None = None  # of windows: none trains a model that is tested on the same time

    @property
    def n_folds(self) -> int:
        """In one repeat."""
        return len(self.folds) // self.repeats

    def inner(self, task: Task, train: np.ndarray, folds: int = 5) -> list[Split]:
        """Folds within a training set, which hold out what these do. There is none if it cannot be cut."""
        made = self._inner(task, train, folds)
        if self.spans is None:
            return made
        return [(inside, test) for inside, test in cuts.purged(made, self.spans) if len(inside)]

    def _inner(self, task: Task, train: np.ndarray, folds: int) -> list[Split]:
        if self.order is not None and np.ptp(self.order[train]) > 0:
            return cuts.forward(train, self.order, folds)
        groups = np.arange(len(task.truth)) if self.groups is None else self.groups
        folds = min(folds, len(np.unique(groups[train])))
        return cuts.grouped(task, train, groups, folds, 1, self.seed) if folds > 1 else []


def _random(task: Task, folds: int | None, repeats: int, seed: int) -> Splits:
    most = len(task.labeled)
    classes = task.targets[0].classes
    if classes is not None and len(task.targets) == 1:
        sizes = np.nansum(task.outputs, axis=0)
        most, name = int(sizes.min()), classes.tolist()[sizes.argmin()]
        if most < (folds or 2):
            fewer = f"Use at most {most} folds" if most > 1 else "Add graphs to it"
            raise InputError(
                f"Class {name!r} has only {count(most, 'graph')}, and each of {folds or 2} folds needs "
                f"one of every class. {fewer}, merge it with another, or leave it out."
            )
    elif most < (folds or 2):
        raise InputError(f"{count(most, 'graph')} cannot fill {folds} folds. Use at most {most}.")
    folds = folds or min(FOLDS, most)
    return Splits(cuts.shuffled(task, task.labeled, folds, repeats, seed), "random", f"{folds} random folds")


def _grouped(
    task: Task, setting: str, groups: np.ndarray, folds: int | None, repeats: int, seed: int
) -> Splits:
    name, n_groups = setting.removeprefix("group:"), len(np.unique(groups[task.labeled]))
    if n_groups < 2:
        raise InputError(f"Every graph has the same {name}, so none can be held out.")
    folds = min(folds or FOLDS, n_groups)
    description = f"{folds} folds that hold out each {name} whole ({n_groups:,} in all)"
    return Splits(
        cuts.grouped(task, task.labeled, groups, folds, repeats, seed), setting, description, groups
    )


def _in_blocks(task: Task, spans: np.ndarray | None, folds: int | None) -> Splits:
    if spans is None:
        raise InputError("The split blocks is for windows of time. Try time:COLUMN.")
    rows = task.labeled
    folds = min(folds or FOLDS, len(rows))
    block_of = cuts.blocks(rows, spans, folds)
    made = [(rows[block_of[rows] != each], rows[block_of[rows] == each]) for each in range(folds)]
    return Splits(made, "blocks", f"{folds} blocks of consecutive windows", block_of)


def _apart_in_time(splits: Splits, spans: np.ndarray, kind: str) -> Splits:
    """Folds that were chosen at random or by the caller stay as they are, with a warning."""
    made = cuts.purged(splits.folds, spans)
    overlaps = any(len(new[0]) < len(old[0]) for new, old in zip(made, splits.folds, strict=True))
    if kind in ("blocks", "time", "group"):
        made = [(train, test) for train, test in made if len(train)]
        notes = ("Windows that overlap a tested one are left out of its training.",) if overlaps else ()
        return replace(splits, folds=made, spans=spans, notes=notes)
    if not overlaps and kind != "random":
        return splits
    why = "share records with" if overlaps else "lie next to"
    note = f"Tested windows {why} training ones, so the score is too high. The split blocks prevents that."
    return replace(splits, notes=(note,))


def _forward(data: Dataset, task: Task, name: str, folds: int | None) -> Splits:
    order = time_ranks(data, name)
    made = cuts.forward(task.labeled[order[task.labeled] >= 0], order, folds or FOLDS)
    if not made:
        raise InputError(f"A split in time needs at least two different values of {name!r}.")
    return Splits(made, f"time:{name}", f"{count(len(made), 'step')} forward in {name}", order=order)


def _given(data: Dataset, task: Task, name: str) -> Splits:
    values = column(data, name)
    made = cuts.given(name, task.labeled[is_known(values)[task.labeled]], values)
    if len(made) > MOST_FOLDS:
        raise InputError(
            f"{name!r} would give {len(made):,} folds. To hold its values out, use group:{name}."
        )
    what = "the test set" if len(made) == 1 else f"the {len(made)} folds"
    return Splits(made, f"given:{name}", f"{what} given in {name}")


def _by_splitter(data: Dataset, task: Task, splitter: Any, subjects: str | None) -> Splits:
    name, truth = type(splitter).__name__, task.truth[:, 0]
    routing = getattr(splitter, "get_metadata_routing", None)
    takes_groups = routing is not None and routing().consumes("split", ["groups"])
    if takes_groups and subjects is None:
        raise InputError(
            f"{name} needs groups, and no column names repeated subjects. Use split='group:COLUMN', or "
            "list(splitter.split(data, groups=...))."
        )
    extra = {"groups": groups_in(data, subjects)} if takes_groups and subjects else {}
    try:
        made = list(splitter.split(np.arange(len(data))[:, None], np.nan_to_num(truth, nan=-1), **extra))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} cannot split these graphs: {error}") from None
    splits = _listed(task, made)
    return replace(splits, description=f"{count(len(made), 'split')} by {name}")


def _listed(task: Task, folds: Iterable[Any]) -> Splits:
    made = [
        (train[np.isin(train, task.labeled)], test[np.isin(test, task.labeled)])
        for train, test in cuts.listed(folds, len(task.truth))
    ]
    made = [(train, test) for train, test in made if len(test)]
    if len(made) > MOST_SPLITS:
        raise InputError(f"There are {len(made):,} splits, and the limit is {MOST_SPLITS:,}.")
    return Splits(made, made, count(len(made), "given split"))


def _check_sides(task: Task, splits: Splits) -> None:
    if not splits.folds or not all(len(test) for _, test in splits.folds):
        raise InputError("The split leaves no graph with a target to test on.")
    for number, (train, _) in enumerate(splits.folds, 1):
        for target, _, has, _ in task.known(train):
            if not has.any():
                raise InputError(f"Fold {number} has no graph with a known {target.name} to train on.")


def _with_notes(data: Dataset, task: Task, splits: Splits, subjects: str | None) -> Splits:
    """What is left out, and whether subjects cross. Where they do not, inner folds hold them out too."""
    notes, groups = list(splits.notes), splits.groups
    if gaps := len(data) - len(task.labeled):
        what = task.names[0] if len(task.names) == 1 else "any of the targets"
        notes.append(f"Left out: {count(gaps, 'graph')} without {what}.")
    used = np.zeros(len(data), bool)
    for train, test in splits.folds:
        used[train] = used[test] = True
    if unused := len(task.labeled) - int(used.sum()):
        notes.append(f"Left out: {count(unused, 'graph')} that the split puts in neither training nor test.")
    if subjects is not None:
        of_graph = groups_in(data, subjects)
        if any(np.isin(of_graph[test], of_graph[train]).any() for train, test in splits.folds):
            notes.append(
                f"The same {subjects} is on both sides of this split, so the score is too high for a new "
                f"{subjects}. The split group:{subjects} prevents that."
            )
        elif groups is None:
            groups = of_graph
    return replace(splits, notes=tuple(notes), groups=groups)


def usual_split(data: Dataset, targets: Collection[str] = ()) -> str:
    """Windows stay in blocks, and subjects whole."""
    if windows.spans(data) is not None:
        return "blocks"
    subjects = subject_column(data, targets)
    return "random" if subjects is None else f"group:{subjects}"


def make_splits(
    data: Dataset, task: Task, split: Any = None, folds: int | None = None, repeats: int = 1, seed: int = 0
) -> Splits:
    """By default the `usual_split`, in ten folds or as many as fit."""
    if folds is not None:
        check_whole("folds", folds, 2, MOST_FOLDS)
    check_whole("repeats", repeats, 1, MOST_REPEATS)
    check_whole("seed", seed, 0, MOST_SEED)
    subjects, spans = subject_column(data, task.names), windows.spans(data)
    if split is None:
        split = usual_split(data, task.names)

    kind, _, name = split.partition(":") if isinstance(split, str) else ("", "", "")
    if repeats > 1 and kind not in ("random", "scaffold", "group"):
        raise InputError("Only random, scaffold and group folds can be shuffled anew. Leave repeats at 1.")
    if (kind, name) == ("random", ""):
        splits = _random(task, folds, repeats, seed)
    elif (kind, name) == ("scaffold", ""):
        splits = _grouped(task, split, scaffolds(data), folds, repeats, seed)
    elif (kind, name) == ("blocks", ""):
        splits = _in_blocks(task, spans, folds)
    elif kind == "group" and name:
        splits = _grouped(task, split, groups_in(data, name), folds, repeats, seed)
    elif kind == "time" and name:
        splits = _forward(data, task, name, folds)
    elif kind == "given" and name:
        splits = _given(data, task, name)
    elif isinstance(split, str | bytes | type) or not (
        hasattr(split, "split") or isinstance(split, Iterable)
    ):
        raise InputError(
            f"split must be {_KINDS}, a scikit-learn splitter or a list of (train, test), not {split!r}."
        )
    elif hasattr(split, "split"):
        splits = _by_splitter(data, task, split, subjects)
    else:
        splits = _listed(task, split)
    if spans is not None:
        splits = _apart_in_time(splits, spans, kind)
    _check_sides(task, splits)
    description = splits.description if repeats == 1 else f"{splits.description}, {repeats} times over"
    splits = replace(splits, description=description, repeats=repeats, seed=seed, asked=folds)
    return _with_notes(data, task, splits, subjects)
