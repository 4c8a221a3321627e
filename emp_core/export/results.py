"""Evaluations and rankings as plain data: the folds and what was found on them, and nothing that follows.

What is read back may come from a stranger, or meet data that reads differently now, so all of it is checked.
"""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from emp_core.data import windows
from emp_core.data.dataset import Dataset
from emp_core.errors import check_whole
from emp_core.functions.registry import check_combination, parse
from emp_core.learn.defaults import MOST_REPEATS, MOST_SEED
from emp_core.learn.evaluation import Evaluation
from emp_core.learn.experiment import Experiment
from emp_core.learn.finder.candidates import Candidate
from emp_core.learn.finder.ensemble import Choice
from emp_core.learn.finder.leaderboard import Entry, leaderboard
from emp_core.learn.finder.ranking import PairRanking
from emp_core.learn.finder.runs import leaders_pipeline
from emp_core.learn.finder.training import Trainer
from emp_core.learn.finder.training_sets import TrainingSet
from emp_core.learn.folds import Split
from emp_core.learn.models import build_pipeline, grid_transformers, name_functions
from emp_core.learn.plain import Arrays, Settings, array, positions, require, under, within
from emp_core.learn.predictors import TRIVIAL, predictor
from emp_core.learn.recipes import Recipe
from emp_core.learn.splits import MOST_SPLITS, Splits
from emp_core.learn.task import Task, make_task
from emp_core.learn.validation import Validation

Plain = tuple[Settings, Arrays]

RECIPE = asdict(Recipe(()))
_SIDES = ("train", "test")
_MOST_PAIRS = 100_000


def with_tuples(value: Any) -> Any:
    """Settings as frozen dataclasses hold them."""
    if isinstance(value, dict):
        return {name: with_tuples(each) for name, each in value.items()}
    return tuple(map(with_tuples, value)) if isinstance(value, list) else value


def _folds_to_plain(folds: Sequence[Split]) -> Arrays:
    return {
        f"{number}/{side}": rows.astype(np.int32)
        for number, fold in enumerate(folds)
        for side, rows in zip(_SIDES, fold, strict=True)
    }


def _folds(arrays: Arrays, graphs: int) -> list[Split]:
    def rows(name: str) -> np.ndarray:
        found = positions(arrays, name, graphs).astype(np.int64)
        require(0 < len(found) <= graphs, "A fold is empty or too large.")
        return found

    check_whole("The number of folds", len(arrays) // 2, 1, MOST_SPLITS)
    return [(rows(f"{number}/train"), rows(f"{number}/test")) for number in range(len(arrays) // 2)]


def _experiment_to_plain(experiment: Experiment) -> Plain:
    task, splits = experiment.task, experiment.splits
    settings = {"targets": task.names, "metric": task.metric.name, "copies": experiment.copies}
    settings |= {"notes": experiment.notes, "split": splits.setting, "description": splits.description}
    settings |= {"repeats": splits.repeats, "seed": splits.seed, "folds": splits.asked}
    settings["purged"] = splits.spans is not None
    arrays = {"truth": task.truth, "groups": splits.groups, "order": splits.order}
    present = {name: values for name, values in arrays.items() if values is not None}
    return settings, present | under("folds", _folds_to_plain(splits.folds))


def _experiment(settings: Settings, arrays: Arrays, data: Dataset) -> Experiment:
    task = make_task(data, list(settings["targets"]), settings["metric"])
    is_same = np.array_equal(task.truth, arrays["truth"], equal_nan=True)
    require(is_same, "The data now has other graphs or targets than this run had. Run it again.")
    folds = _folds(within(arrays, "folds"), len(data))
    groups, order = (
        array(arrays, name, "i", (len(data),)) if name in arrays else None for name in ("groups", "order")
    )
    require(groups is None or 0 <= groups.min() <= groups.max() <= 2 * len(data), "Its groups are unusable.")
    spans = windows.spans(data) if settings["purged"] else None
    repeats, seed, asked = settings["repeats"], settings["seed"], settings["folds"]
    check_whole("repeats", repeats, 1, min(MOST_REPEATS, len(folds)))
    check_whole("seed", seed, 0, MOST_SEED)
    splits = Splits(folds, str(settings["split"]), str(settings["description"]), groups, order, repeats, seed)
    splits = replace(splits, asked=None if asked is None else int(asked), spans=spans)
    return Experiment(task, splits, int(settings["copies"]), tuple(map(str, settings["notes"])))


def _outputs_to_plain(result: Validation) -> Arrays:
    return under("outputs", {name: np.concatenate(folds) for name, folds in result.outputs.items()})


def _outputs(arrays: Arrays, experiment: Experiment) -> dict[str, list[np.ndarray]]:
    ends = np.cumsum([len(test) for _, test in experiment.splits.folds])
    shape, saved = (int(ends[-1]), experiment.task.blocks[-1].stop), within(arrays, "outputs")
    require({"model", "size_only"} <= saved.keys() and saved.keys() & TRIVIAL, "It lacks a baseline.")
    for name in saved:
        predictor(name)
    return {name: np.split(array(saved, name, "f", shape), ends[:-1]) for name in saved}


def evaluation_to_plain(result: Evaluation) -> Plain:
    settings, arrays = _experiment_to_plain(result.experiment)
    return {"experiment": settings, "seconds": result.seconds}, arrays | _outputs_to_plain(result)


def evaluation(settings: Settings, arrays: Arrays, data: Dataset, given: Settings) -> Evaluation:
    """`given` holds the fields of a `Recipe`, the model, its number of trees, and the experiment's."""
    experiment = _experiment(settings["experiment"], arrays, data)
    is_as_given = (given["targets"], given["metric"]) == (experiment.task.names, experiment.task.metric.name)
    is_as_given &= all(given[name] == settings["experiment"][name] for name in ("split", "repeats", "seed"))
    require(is_as_given, "Its result is not that of its settings.")
    recipe = Recipe(**{name: each for name, each in with_tuples(given).items() if name in RECIPE})
    require([*map(len, recipe.pairs)] == [2] and len(recipe.summaries) <= 10, "Its features are unusable.")
    model = (given["model"], given["trees"], experiment.splits.seed)
    pipeline = build_pipeline(recipe.transformers(), len(data), *model, is_classes=experiment.task.is_classes)
    name_functions(grid_transformers(pipeline), data)
    outputs = _outputs(arrays, experiment)
    return Evaluation(experiment, outputs, data, pipeline, float(settings["seconds"]), has_baselines=True)


def _candidate(saved: Settings) -> Candidate:
    candidate = Candidate(**with_tuples(saved))
    check_combination(candidate.functions)
    candidate.transformer()
    return candidate


def _choice_to_plain(choice: Choice) -> Settings:
    alone = choice.alone and asdict(choice.alone)
    return {"leaders": list(map(asdict, choice.leaders)), "best": asdict(choice.best), "alone": alone}


def _choice(saved: Settings) -> Choice:
    alone = _candidate(saved["alone"]) if saved["alone"] else None
    return Choice(list(map(_candidate, saved["leaders"])), _candidate(saved["best"]), alone)


def ranking_to_plain(ranking: PairRanking) -> Plain:
    settings: Settings = {name: getattr(ranking, name) for name in ("left_out", "notes", "settings")}
    settings |= {"seconds": ranking.seconds, "full_budget": ranking.full_budget}
    settings["functions"] = list(ranking.matrix.index)
    settings["rows"] = [
        {"pair": asdict(entry.candidate), "seconds": entry.seconds, "refined": entry.refined}
        for entry in ranking.entries
    ]
    arrays = {"matrix": ranking.matrix.to_numpy()}
    for row, entry in enumerate(ranking.entries):
        own = {"marks": entry.marks, "alone": entry.alone, "predicted": entry.predicted}
        arrays |= under(f"rows/{row}", {name: values for name, values in own.items() if values is not None})
    if ranking.correlations is not None:
        return settings, arrays | {"correlations": ranking.correlations.to_numpy()}

    assert ranking.nested is not None
    assert ranking.trainer is not None
    assert ranking.choice is not None
    settings["experiment"], of_experiment = _experiment_to_plain(ranking.nested.experiment)
    settings["pairs"] = list(map(asdict, ranking.trainer.pairs))
    settings["choices"] = list(map(_choice_to_plain, [ranking.choice, *ranking.choices]))
    arrays |= under("inner", _folds_to_plain(ranking.trainer.whole.inner))
    return settings, arrays | of_experiment | _outputs_to_plain(ranking.nested)


def _numbers(arrays: Arrays, name: str, shape: tuple[int | None, ...]) -> np.ndarray:
    """Unlike `array`, it allows the gaps that a leaderboard has."""
    array({name: np.nan_to_num(arrays[name])}, name, "f", shape)
    return arrays[name]


def _predicted(arrays: Arrays, name: str, task: Task) -> np.ndarray:
    if not task.is_classes:
        return _numbers(arrays, name, (len(task.truth),))
    classes = array(arrays, name, "i", (len(task.truth),))
    require(-1 <= classes.min() <= classes.max() < task.targets[0].width, "It predicts an unknown class.")
    return classes


def _entries(rows: list[Settings], arrays: Arrays, marks: int | None, task: Task | None) -> list[Entry]:
    check_whole("The number of pairs", len(rows), 1, _MOST_PAIRS)
    return [
        Entry(
            _candidate(saved["pair"]),
            _numbers(arrays, f"rows/{row}/marks", (marks,)),
            float(saved["seconds"]),
            _numbers(arrays, f"rows/{row}/alone", (marks,)) if f"rows/{row}/alone" in arrays else None,
            _predicted(arrays, f"rows/{row}/predicted", task) if task else None,
            bool(saved["refined"]),
        )
        for row, saved in enumerate(rows)
    ]


def ranking(settings: Settings, arrays: Arrays, data: Dataset, given: Settings) -> PairRanking:
    names = [parse(name).name for name in settings["functions"]]

    def square(name: str) -> pd.DataFrame:
        return pd.DataFrame(_numbers(arrays, name, (len(names), len(names))), names, names)

    def built(measure: str, table: pd.DataFrame, entries: list[Entry], **more: Any) -> PairRanking:
        require(all(each.candidate.bases <= set(names) for each in entries), "A pair is not in its matrix.")
        left_out = {str(name): str(reason) for name, reason in settings["left_out"].items()}
        arguments = settings["settings"] | {"budget": float(settings["settings"]["budget"])}
        require(all(map(str.isidentifier, arguments)), "It has an unknown setting.")
        rest = (list(map(str, settings["notes"])), arguments, float(settings["full_budget"]))
        return PairRanking(
            measure, table, entries, square("matrix"), left_out, *rest, float(settings["seconds"]), **more
        )

    if "experiment" not in settings:
        entries = _entries(settings["rows"], arrays, None, None)
        return built("novelty", leaderboard(entries), entries, correlations=square("correlations"))

    experiment = _experiment(settings["experiment"], arrays, data)
    task, splits, trees = experiment.task, experiment.splits, settings["settings"]["trees"]
    whole = TrainingSet(task.labeled, task.labeled[:0], _folds(within(arrays, "inner"), len(data)))
    entries = _entries(settings["rows"], arrays, len(whole.scored), task)
    groups = None if splits.groups is None else splits.groups[whole.scored]
    choice, *choices = map(_choice, settings["choices"])
    return built(
        task.metric.name,
        leaderboard(entries, task.metric.sign, groups),
        entries,
        experiment=experiment,
        pipeline=leaders_pipeline(
            [each for each in entries if each.refined], task, groups, trees, splits.seed
        ),
        nested=Validation(experiment, _outputs(arrays, experiment)),
        choices=choices,
        choice=choice,
        trainer=Trainer(data, task, list(map(_candidate, settings["pairs"])), whole, trees, splits.seed, -1),
    )
