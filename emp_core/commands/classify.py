"""`emp classify`: cross-validated scores beside the baselines."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, say_table
from emp_core.learn.defaults import BASELINES, MODELS

if TYPE_CHECKING:
    from emp_core.learn.validation import Validation


def say_scores(result: Validation, title: str) -> None:
    rows = [("", "accuracy", "balanced", "ROC AUC")]
    for name, folds in result.scores.items():
        accuracy, balanced, area = folds.mean(axis=0)
        spread = f"{accuracy:.1%} +/- {100 * folds[:, 0].std():.1f}"
        rows.append((BASELINES.get(name, title), spread, f"{balanced:.1%}", f"{area:.3f}"))
    say_table(rows)
    gain, error = result.gain
    say(f"{result.verdict} ({100 * gain:+.1f} +/- {100 * error:.1f} points).")


def run(options: Namespace) -> None:
    check_outputs([options.script], options.files)
    data = inputs.read(options)

    from emp_core.learn.classification import classify
    from emp_core.learn.recipes import describe

    features = inputs.transformers(options, data)
    settings = {name: getattr(options, name) for name in ("folds", "seed", "model", "repeats", "trees")}
    with inputs.working(options):
        result = classify(data, features, **settings, n_jobs=options.jobs)
    if options.script:
        write_text(options.script, inputs.script_of(result, options))
    if options.json:
        return say_json(result.to_dict() | settings | {"features": list(map(describe, features))})

    repeats = f" x {result.repeats} repeats" * (result.repeats > 1)
    say(f"{data.name}: {len(data):,} graphs, {result.folds} folds{repeats}, {result.seconds:.1f} s")
    say(*(f"  {describe(each)}" for each in features), "")
    say_scores(result, MODELS[options.model])
    say("")
    classes = result.classes.tolist()
    counts = [(label, *row) for label, row in zip(classes, result.confusion.tolist(), strict=True)]
    say_table([("true / predicted", *classes), *counts])
