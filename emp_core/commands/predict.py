"""`emp predict`: a saved model's predictions, one row per input record."""

import sys
from argparse import Namespace

from emp_core.commands import inputs, saved
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, warn
from emp_core.text import count, to_csv


def run(options: Namespace) -> None:
    output = None if options.output == "-" else options.output
    check_outputs([output], [options.model, *options.files])

    from emp_core.export.models import load_model

    model = load_model(options.model)
    data = saved.read(options, model.options)
    with inputs.working(options):
        table = model.predict(data, options.jobs)
    if not options.quiet:
        unlike = int(table["unlike_training"].sum())
        failed = int((table["note"] != "").sum()) - unlike
        warn(model.description)
        if failed:
            warn(f"note: No prediction for {count(failed, 'record')}. The column note says why.")
        if unlike:
            warn(f"note: Unlike all training graphs, and so less sure: {count(unlike, 'graph')}.")
    if output is not None:
        write_text(output, to_csv(table))
    if options.json:
        say_json({"model": model.description, "predictions": table.to_dict("records")})
    elif output is None:
        sys.stdout.buffer.write(to_csv(table).encode())
    else:
        say(f"Wrote {count(len(table), 'row')} to {output}.")
