"""`emp evaluate`: held-out scores beside the baselines."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import progress_bar, say, say_json, say_table, warn
from emp_core.learn.defaults import MODELS
from emp_core.learn.predictors import TRIVIAL
from emp_core.text import number

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation

_MOST_CLASSES_SHOWN = 12
_MISSES_SHOWN = 5


def say_scores(result: Validation, title: str) -> None:
    """Every predictor with its paired error, the notes, and the sentence. `title` names the model's row."""
    metric = result.task.metric
    rows = [("", metric.title, "topology is better by")]
    for row in result.comparison.to_dict("records"):
        is_model = row["predictor"] == "model"
        score = f"{metric.show(row['score'])} ± {metric.show_error(row['error'])}"
        lead = "" if is_model else metric.show_change(row["gain"], row["gain_error"])
        rows.append((title if is_model else row["title"], score, lead))
    say_table([cell.replace("±", "+/-") for cell in row] for row in rows)
    others = [each for each in result.task.metrics if each is not metric]
    say(
        "Also: " + ", ".join(f"{each.title} {each.show(result.score_by(each.name))}" for each in others) + "."
    )
    say(*result.notes, "")
    if result.baselines.keys() - {"size_only", *TRIVIAL}:
        say(f"Does topology add anything? {result.conclusion}")
    else:
        say(f"{result.verdict}.")


def _say_details(result: Validation, names: list[str]) -> None:
    metric = result.task.metric
    if len(result.task.targets) > 1:
        say_table([("target", metric.title), *((n, metric.show(s)) for n, s in result.target_scores.items())])
    elif not result.task.is_classes:
        worst = result.misses.head(_MISSES_SHOWN)
        rows = zip(worst["graph"], worst["true"], worst["predicted"], strict=True)
        say_table(
            [("worst misses", "true", "predicted"), *((names[g], number(t), number(p)) for g, t, p in rows)]
        )
    elif len(classes := result.classes.tolist()) <= _MOST_CLASSES_SHOWN:
        counts = [(label, *row) for label, row in zip(classes, result.confusion.tolist(), strict=True)]
        say_table([("true / predicted", *classes), *counts])


def run(options: Namespace, as_classes: bool | None = None) -> None:
    check_outputs([options.script, options.save], options.files)
    data = inputs.read(options)

    from emp_core.learn import evaluation
    from emp_core.learn.experiment import plan
    from emp_core.learn.recipes import describe

    asked = (options.target, options.split, options.metric, options.folds, options.seed)
    with progress_bar(options.quiet):
        experiment = plan(data, *asked, repeats=options.repeats, as_classes=as_classes)
    features = inputs.transformers(options, data)
    if not options.quiet:
        warn(experiment.description)
    settings = {name: getattr(options, name) for name in ("model", "trees")}
    with inputs.working(options):
        result = evaluation.run(
            data, experiment, features, **settings, baselines=options.baselines, n_jobs=options.jobs
        )
        model = result.fit(options.jobs) if options.save else None
    if model is not None:
        model.save(options.save)
    if options.script:
        write_text(options.script, inputs.script_of(result, options))
    if options.json:
        return say_json(result.to_dict() | settings | {"features": list(map(describe, features))})

    say(f"{data.name}: {len(data):,} graphs, {result.seconds:.1f} s", result.description)
    say(*(f"  {describe(each)}" for each in features), "")
    say_scores(result, f"Topology, {MODELS[options.model].lower()}")
    say("")
    _say_details(result, [graph.name or str(position) for position, graph in enumerate(data)])
