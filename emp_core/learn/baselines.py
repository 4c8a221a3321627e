"""What topology is compared with. Each gives held-out predictions by name, for the same folds."""

from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from emp_core import progress
from emp_core.data.dataset import Dataset
from emp_core.errors import InputError
from emp_core.features.emp import EMP
from emp_core.features.transformer import GridTransformer
from emp_core.functions.registry import Named, check_combination
from emp_core.learn.columns import GraphSizes
from emp_core.learn.counts import Counts
from emp_core.learn.fitting import held_out, held_out_on_table
from emp_core.learn.models import grid_transformers, is_linear, transformers_of, with_features
from emp_core.learn.predictors import predictor
from emp_core.learn.splits import Splits
from emp_core.learn.task import Task
from emp_core.learn.usual import usual_features

Outputs = dict[str, list[np.ndarray]]

_WORTH_THREADS = 2_000  # graphs: a tree on few columns of fewer is all Python, which threads only slow down
_COUNT_COLUMNS = 1_000  # counts change slowly from one cell to the next
_SPARSE_SHARE = (
    0.2  # of the columns, tried at each split. On numbers, the square root handicaps fingerprints.
)


def trivial_name(task: Task) -> str:
    if task.is_classes:
        return "majority"
    return "median" if task.metric.name == "mae" else "mean"


def _light_jobs(data: Dataset, n_jobs: int | None) -> int | None:
    return n_jobs if len(data) > _WORTH_THREADS else 1


def simple(data: Dataset, pipeline: Pipeline, task: Task, splits: Splits, n_jobs: int | None) -> Outputs:
    """The trivial guess, and the pipeline's model on the graphs' sizes."""
    text = "Scoring size alone"
    return {
        trivial_name(task): [np.tile(task.guess(train), (len(test), 1)) for train, test in splits.folds],
        "size_only": held_out_on_table(data.sizes, pipeline, task, splits, _light_jobs(data, n_jobs), text),
    }


def usual(data: Dataset, pipeline: Pipeline, task: Task, splits: Splits, n_jobs: int | None) -> Outputs:
    """The pipeline's model on the field's usual features, if there are any."""
    with progress.stage(0.0, 0.1):
        found = usual_features(data)
    if found is None:
        return {}
    name, features = found
    pipeline = with_features(pipeline, GraphSizes())
    if not task.is_classes and not is_linear(pipeline) and name != "edges":
        pipeline.set_params(model__max_features=_SPARSE_SHARE)
    with progress.stage(0.1, 1.0):
        text = f"Scoring {predictor(name).phrase}"
        return {name: held_out_on_table(features, pipeline, task, splits, n_jobs, text)}


def _own(setting: Any, axis: int) -> Any:
    """One function's part of a setting that may be given for each."""
    return setting if isinstance(setting, str) or not np.iterable(setting) else [list(setting)[axis]]


def _alone(transformer: GridTransformer, axis: int) -> EMP:
    shared = EMP().get_params().keys() & transformer.get_params().keys()
    return EMP(**{name: getattr(transformer, name) for name in shared}).set_params(
        functions=(transformer.functions[axis],),
        resolution=_own(transformer.resolution, axis),
        thresholds=_own(transformer.thresholds, axis),
    )


def _lesser_pipelines(pipeline: Pipeline) -> dict[str, Pipeline]:
    """The pipeline without its topology, and with each function alone."""
    counts: dict[frozenset[Named], Counts] = {}
    alone: dict[str, list[Any]] = {}
    for each in grid_transformers(pipeline):
        same_grid = Counts(each.functions, each.resolution, each.thresholds, each.scale)
        counts.setdefault(frozenset(each.functions), same_grid)
        for axis, name in enumerate(each.functions if len(each.functions) > 1 else ()):
            with suppress(InputError):  # some functions exist only beside another
                [function] = check_combination([name])
                alone.setdefault(f"alone:{function.name}", []).append(_alone(each, axis))
    if not counts:
        return {}
    sizes = [each for each in transformers_of(pipeline) if isinstance(each, GraphSizes)]
    on_counts = with_features(pipeline, [*counts.values(), *sizes]).set_params(distinct__most=_COUNT_COLUMNS)
    return {"counts": on_counts} | {
        name: with_features(pipeline, each + sizes) for name, each in alone.items()
    }


def lesser(
    data: Dataset, pipeline: Pipeline, task: Task, splits: Splits, n_jobs: int | None
) -> tuple[Outputs, list[str]]:
    """Counts on the pipeline's grids and each of its functions alone, and a note for each that is refused."""
    pipelines, outputs, notes = _lesser_pipelines(pipeline), {}, []
    for done, (name, each) in enumerate(pipelines.items()):
        phrase = predictor(name).phrase
        try:
            with progress.stage(done / len(pipelines), (done + 1) / len(pipelines)):
                outputs[name] = held_out(data, each, task, splits, n_jobs, f"Scoring {phrase}")
        except InputError as error:
            notes.append(f"There is no score for {phrase}. {error}")
    return outputs, notes
