"""`emp features`: one row of features per graph."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from emp_core.commands import inputs, saved
from emp_core.commands.outputs import check_outputs
from emp_core.commands.terminal import progress_bar, say, say_json, warn
from emp_core.errors import InputError
from emp_core.files import replacing
from emp_core.text import count

if TYPE_CHECKING:
    from emp_core.export.tables import FeatureTable


def _on_own_grid(options: Namespace) -> FeatureTable:
    data = inputs.read(options)

    from emp_core.export.tables import feature_table

    with inputs.working(options):
        table = feature_table(data, inputs.transformers(options, data), options.jobs)
    if not options.quiet and not options.save_grid and len(data) > 1:
        warn(
            "note: The thresholds are fitted on these graphs. For other files to get the same columns, "
            "add --save-grid FILE here and --grid FILE there."
        )
    return table


def _on_saved_grid(options: Namespace) -> FeatureTable:
    if changed := [
        name for name, usual in options.feature_defaults.items() if getattr(options, name) != usual
    ]:
        flag = "no-cliques" if changed[0] == "cliques" else changed[0].replace("_", "-")
        raise InputError(f"--grid already fixes the features, so it does not go with --{flag}.")

    from emp_core.export.grids import load_grid
    from emp_core.export.tables import table_on_grid

    grid = load_grid(options.grid)
    data = saved.read(options, grid.options)
    with inputs.working(options):
        return table_on_grid(data, grid, options.jobs)


def run(options: Namespace) -> None:
    output = None if options.output == "-" else options.output
    suffix = Path(output or "").suffix.lower()
    if suffix not in ("", ".csv", ".npz"):
        raise InputError(f"Features are written as .csv or .npz, not {suffix}.")
    check_outputs([output, options.save_grid], [*options.files, *filter(None, [options.grid])])
    table = _on_saved_grid(options) if options.grid else _on_own_grid(options)
    if options.save_grid:
        content = table.grid.to_bytes()
        with replacing(options.save_grid) as file:
            file.write(content)
    if output is not None:
        with progress_bar(options.quiet), replacing(output) as file:
            (table.write_npz if suffix == ".npz" else table.write_csv)(file)

    if options.json:
        labels = None if table.labels is None else table.labels.tolist()
        values = {"output": output} if output else {"features": table.values.tolist()}
        say_json(
            {"shape": table.values.shape, "columns": table.columns, "graphs": table.graphs, "labels": labels}
            | values
        )
    elif output is None:
        table.write_csv(sys.stdout.buffer)
    else:
        graphs, features = table.values.shape
        say(f"Wrote {count(features, 'feature')} of {count(graphs, 'graph')} to {output}.")
