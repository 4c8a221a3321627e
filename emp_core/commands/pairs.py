"""`emp pairs`: the leaderboard of function pairs, and the nested estimate."""

from __future__ import annotations

import math
from argparse import Namespace
from typing import TYPE_CHECKING

from emp_core import text
from emp_core.commands import inputs
from emp_core.commands.classify import say_scores
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, say_table
from emp_core.errors import InputError, check_whole

if TYPE_CHECKING:
    from emp_core.learn.finder.ranking import PairRanking


def _points(value: float, error: float, sign: str = "") -> str:
    if math.isnan(value):
        return ""
    return f"{100 * value:{sign}.1f}" + ("" if math.isnan(error) else f" +/- {100 * error:.1f}")


def _say_leaders(ranking: PairRanking, top: int) -> None:
    gain = "gain" * (ranking.measure == "accuracy")
    rows = [("rank", "first", "second", f"{ranking.measure} %", gain, "cost", "features")]
    for row in ranking.table.head(top).to_dict("records"):
        grid = f"grid {row['resolution']}" + " uniform" * (row["thresholds"] == "uniform")
        rows.append(
            (
                "=" * row["tied"] + str(row["rank"]),
                row["first"],
                row["second"],
                _points(row["score"], row["error"]),
                _points(row["gain"], row["gain_error"], "+"),
                f"{row['seconds']:g} s",
                f"{row['summary']}, {row['degrees']}, {grid}",
            )
        )
    say_table(rows)
    if ranking.n_first > 1:
        say(f"The first {ranking.n_first:,} pairs cannot be told apart (=).")


def run(options: Namespace) -> None:
    check_whole("--top", options.top, 0, 10**6)
    check_outputs([options.output, options.script], options.files)
    if options.script and not options.nested:
        raise InputError("--script repeats the nested estimate, so it does not go with --no-nested.")
    data = inputs.read(options)

    from emp_core.learn.finder.pairs import LEAST_CLASS, rank_pairs
    from emp_core.learn.labels import encode

    if options.script:
        encode(data, LEAST_CLASS)  # refuse now, not after the search
    names = ("functions", "budget", "folds", "trees", "nested")
    with inputs.working(options):
        settings = {name: getattr(options, name) for name in names}
        ranking = rank_pairs(data, options.seed, **settings, n_jobs=options.jobs)
    if options.output:
        write_text(options.output, text.to_csv(ranking.table))
    if options.script:
        write_text(options.script, inputs.script_of(ranking, options))
    if options.json:
        return say_json(ranking.to_dict())

    sizes = f"{text.count(len(data), 'graph')}, {text.count(len(ranking.table), 'pair')}"
    say(f"{data.name}: {sizes}, {ranking.seconds:.1f} s", *ranking.notes, "")
    _say_leaders(ranking, options.top)
    if ranking.left_out:
        say("", "Left out:")
        say_table((f"  {name}", reason) for name, reason in ranking.left_out.items())
    if ranking.full_budget > options.budget:
        say(f"--budget {math.ceil(ranking.full_budget)} would cover every function.")
    if ranking.nested is not None:
        say(
            "",
            "The scores above were used to choose, so they are optimistic. Held out, choosing in each fold:",
        )
        say_scores(ranking.nested, "Forest on the leading pairs")
