"""`emp distances`: the distances between all graphs, as CSV or NPY."""

import sys
from argparse import Namespace
from pathlib import Path

from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs
from emp_core.commands.terminal import say, say_json, warn
from emp_core.errors import InputError
from emp_core.files import replacing


def run(options: Namespace) -> None:
    output = None if options.output == "-" else options.output
    suffix = Path(output or "").suffix.lower()
    if suffix not in ("", ".csv", ".npy"):
        raise InputError(f"Distances are written as .csv or .npy, not {suffix}.")
    check_outputs([output], options.files)
    data = inputs.read(options)

    from emp_core.analysis.distances import KINDS, distance_matrix
    from emp_core.export.distances import as_csv, as_npy

    features = inputs.transformer(options, data)
    degree = max(options.degrees)
    if KINDS[options.distance].has_degree and len(set(options.degrees)) > 1 and not options.quiet:
        warn(f"note: This distance compares H{degree}. For another degree, give it alone to --degrees.")
    with inputs.working(options):
        matrix = distance_matrix(data, features, options.distance, degree, options.jobs)
    if output is not None:
        content = as_npy(matrix) if suffix == ".npy" else as_csv(matrix, data)
        with replacing(output) as file:
            file.write(content)

    if options.json:
        values = {"output": output} if output else {"distances": matrix.tolist()}
        say_json({"graphs": [graph.name for graph in data]} | values)
    elif output is None:
        sys.stdout.buffer.write(as_csv(matrix, data))
    else:
        say(f"Wrote the distances between {len(data):,} graphs to {output}.")
