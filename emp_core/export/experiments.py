"""Short scripts that repeat a run: its target, its split and its baselines."""

from collections.abc import Mapping
from typing import Any

from sklearn.pipeline import Pipeline

from emp_core.data.dataset import Dataset
from emp_core.export.script import Code, Origin, Script
from emp_core.learn.evaluation import Evaluation
from emp_core.learn.experiment import Experiment
from emp_core.learn.fitting import inner_folds
from emp_core.learn.models import functions_of, grid_transformers, is_linear
from emp_core.learn.saved_features import check_portable

_SCORING = {"rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error"}


def _define_labels(script: Script, data: Dataset, experiment: Experiment) -> None:
    """For scikit-learn's own tools, which take one target."""
    target = experiment.task.targets[0]
    labels = "data.labels" if target.name == data.label_column else f"data.columns[{target.name!r}]"
    # scikit-learn takes other types for measurements.
    if target.classes is not None and (
        target.classes.dtype.kind not in "biuU" or data.columns[target.name].dtype == object
    ):
        labels = f"{script.use('sklearn.preprocessing', 'LabelEncoder')}().fit_transform({labels})"
    script.lines.append(f"labels = {labels}")


def _define_experiment(script: Script, experiment: Experiment) -> None:
    settings = experiment.settings
    if not isinstance(settings["split"], str):
        folds = "".join(f"    ({train.tolist()}, {test.tolist()}),\n" for train, test in settings["split"])
        script.lines.append(f"split = [\n{folds}]")
        settings["split"] = Code("split")
    script.lines.append(f"experiment = {script.expression(settings)}")


def _define_folds(script: Script, data: Dataset, experiment: Experiment) -> None:
    task, splits = experiment.task, experiment.splits
    if splits.setting == "random" and len(task.targets) == 1 and len(task.labeled) == len(data):
        name = "RepeatedStratifiedKFold" if task.is_classes else "RepeatedKFold"
        settings = {"n_splits": splits.n_folds, "n_repeats": splits.repeats, "random_state": splits.seed}
        folds = script.call(script.use("sklearn.model_selection", name), [], settings)
    else:
        folds = Code("emp.plan(data, **experiment).splits.folds")
    script.lines += ["# Give it cv=folds: its own are neither shuffled nor grouped.", f"folds = {folds}"]


def _definitions(
    origin: Origin, data: Dataset, experiment: Experiment, pipeline: Pipeline, remark: str = ""
) -> Script:
    """`data`, `labels`, `experiment`, `pipeline` and `folds`: all that an import of the script makes."""
    origin = origin._replace(options=data.options | dict(origin.options))
    script, first = Script(origin), pipeline["features"].transformer_list[0][0]
    if data.rows is not None:
        script.lines.append(f"data = data[{data.rows.tolist()}]")
    check_portable(functions_of(grid_transformers(pipeline)))
    _define_labels(script, data, experiment)
    _define_experiment(script, experiment)
    script.lines += [
        "",
        *remark.splitlines(),
        f"# GridSearchCV reaches any setting by a name such as 'features__{first}__resolution'.",
        f"pipeline = {script.expression(pipeline)}",
    ]
    _define_folds(script, data, experiment)
    script.lines += ["", "if __name__ == '__main__':"]
    return script


def _report(result: str) -> list[str]:
    return [
        f"    print({result}.description, *{result}.notes, sep='\\n')",
        f"    print({result}.comparison.to_string(index=False))",
        f"    print({result}.conclusion)",
    ]


def evaluation(origin: Origin, result: Evaluation) -> str:
    script, model = (
        _definitions(origin, result.data, result.experiment, result.pipeline),
        result.pipeline["model"],
    )
    settings = "model='linear'" if is_linear(result.pipeline) else f"trees={model.n_estimators}"
    if not result.has_baselines:
        settings += ", baselines=False"
    script.lines.append(f"    result = emp.evaluate(data, pipeline['features'], **experiment, {settings})")
    is_tuned_by_group = inner_folds(result.pipeline, result.task, result.splits, result.task.labeled)
    if len(result.task.targets) == 1 and not is_tuned_by_group:
        scoring = _SCORING.get(result.metric, result.metric)
        if scoring == "roc_auc" and len(result.classes) > 2:
            scoring = "roc_auc_ovr"
        script.lines.append(
            f"    # In scikit-learn: cross_val_score(pipeline, data, labels, cv=folds, scoring={scoring!r})"
        )
    script.lines += [
        "    scores = result.fold_scores",
        "    print(f'{result.metric} {result.score:.4f} +/- {result.error:.4f}')",
        *_report("result"),
    ]
    return script.text("Repeats an evaluation made with EMP Explorer.")


def search(
    origin: Origin, data: Dataset, experiment: Experiment, pipeline: Pipeline, settings: Mapping[str, Any]
) -> str:
    """`pipeline` holds the leading pairs, and `settings` the other arguments of `rank_pairs`."""
    remark = (
        "# These pairs were chosen with every label, so cross-validating them on the same graphs is\n"
        "# optimistic. The held-out score below chooses again inside each training fold."
    )
    script = _definitions(origin, data, experiment, pipeline, remark)
    own = {
        name: value
        for name, value in settings.items()
        if name not in ("target", "split", "metric", "folds", "seed")
    }
    script.lines += [
        f"    ranking = {script.call('emp.rank_pairs', [Code('data'), Code('**experiment')], own, 4)}",
        "    print(f'held-out {ranking.metric} {ranking.score:.4f}')",
        *_report("ranking.nested"),
    ]
    return script.text("Repeats a search for pairs made with EMP Explorer.")
