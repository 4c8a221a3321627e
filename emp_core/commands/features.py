"""`emp features`: one row of features per graph."""

import sys
from argparse import Namespace
from pathlib import Path

from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs
from emp_core.commands.terminal import progress_bar, say, say_json
from emp_core.errors import InputError
from emp_core.files import replacing
from emp_core.text import count


def run(options: Namespace) -> None:
    output = None if options.output == "-" else options.output
    suffix = Path(output or "").suffix.lower()
    if suffix not in ("", ".csv", ".npz"):
        raise InputError(f"Features are written as .csv or .npz, not {suffix}.")
    check_outputs([output], options.files)
    data = inputs.read(options)

    from emp_core.export.tables import feature_table

    with inputs.working(options):
        table = feature_table(data, inputs.transformers(options, data), options.jobs)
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
        say(f"Wrote {count(len(table.columns), 'feature')} of {count(len(data), 'graph')} to {output}.")
