"""`emp pairs`: the leaderboard of function pairs, and the held-out score of the model over all of them."""

from __future__ import annotations

import math
from argparse import Namespace
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from emp_core import text
from emp_core.commands import inputs
from emp_core.commands.evaluate import say_scores
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, say_table
from emp_core.errors import InputError, check_whole

if TYPE_CHECKING:
    from emp_core.learn.finder.ranking import PairRanking
    from emp_core.learn.metrics import Metric


def _with_error(value: float, error: float, metric: Metric | None, is_change: bool = False) -> str:
    """Without a metric, the value is a share."""
    if math.isnan(value):
        return ""

    if metric is None or metric.is_percent:
        shown, spread = f"{100 * value:.1f}", f"{100 * error:.1f}"
    else:
        shown, spread = metric.show(value), metric.show_error(error)
    sign = "+" if is_change and value >= 0 else ""
    return f"{sign}{shown}" if math.isnan(error) else f"{sign}{shown} +/- {spread}"


def _features(row: Mapping[Any, Any]) -> str:
    rule = " uniform" if row["thresholds"] == "uniform" else ""
    triangles = "" if row["cliques"] else ", no triangles"
    return f"{row['summary']}, {row['degrees']}, grid {row['resolution']}{rule}{triangles}"


def _say_leaders(ranking: PairRanking, top: int) -> None:
    metric = ranking.experiment.task.metric if ranking.experiment else None
    if metric is None:
        measure, gain = f"{ranking.measure} %", ""
    else:
        measure, gain = f"{metric.title} %" if metric.is_percent else metric.title, "gain"
    rows = [("rank", "first", "second", measure, gain, "cost", "features")]
    for row in ranking.table.head(top).to_dict("records"):
        rows.append(
            (
                f"={row['rank']}" if row["tied"] else str(row["rank"]),
                row["first"],
                row["second"],
                _with_error(row["score"], row["error"], metric),
                _with_error(row["gain"], row["gain_error"], metric, is_change=True),
                f"{row['seconds']:g} s",
                _features(row),
            )
        )
    say_table(rows)
    if ranking.n_first > 1:
        say(f"The first {ranking.n_first:,} pairs cannot be told apart (=).")


def _say_left_out(ranking: PairRanking) -> None:
    """Functions that are left out for the same reason share a line."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in ranking.left_out.items():
        by_reason.setdefault(reason, []).append(name)
    if by_reason:
        say("", "Left out:", *(f"  {', '.join(names)}: {reason}" for reason, names in by_reason.items()))
    if ranking.full_budget > ranking.settings["budget"]:
        say(f"--budget {math.ceil(ranking.full_budget)} would cover every function.")


def run(options: Namespace) -> None:
    check_whole("--top", options.top, 0, 10**6)
    check_outputs([options.output, options.script, options.save], options.files)
    if options.script and not options.nested:
        raise InputError("--script repeats the held-out score, so it does not go with --no-nested.")
    data = inputs.read(options)

    from emp_core.learn.finder.pairs import rank_pairs
    from emp_core.learn.task import make_task

    names = ("target", "split", "metric", "folds", "functions", "also", "budget", "trees", "nested")
    settings = {name: getattr(options, name) for name in names}
    if (
        options.script or options.save
    ):  # they need a target: if there is none, refuse now and not after the search
        settings["target"] = make_task(data, options.target, options.metric).names
    with inputs.working(options):
        ranking = rank_pairs(data, options.seed, **settings, n_jobs=options.jobs)
        if options.save:
            ranking.fit().save(options.save)
    if options.output:
        write_text(options.output, text.to_csv(ranking.table))
    if options.script:
        write_text(options.script, inputs.script_of(ranking, options))
    if options.json:
        return say_json(ranking.to_dict())

    sizes = f"{text.count(len(data), 'graph')}, {text.count(len(ranking.table), 'pair')}"
    say(f"{data.name}: {sizes}, {ranking.seconds:.1f} s")
    if ranking.experiment:
        say(ranking.experiment.description)
    say(*([] if ranking.nested else ranking.notes), "")  # the held-out scores come with the notes
    _say_leaders(ranking, options.top)
    _say_left_out(ranking)
    if ranking.nested is not None:
        optimistic = "The scores above were used to choose, so they are optimistic."
        say("", f"{optimistic} Held out, choosing in each fold:")
        say_scores(ranking.nested, "Topology, all pairs")
