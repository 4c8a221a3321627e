"""`emp module`: each graph's signed barcode, or its summands."""

from argparse import Namespace
from functools import partial

from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import progress_bar, say, say_json, warn
from emp_core.errors import check_whole
from emp_core.text import count, to_csv


def run(options: Namespace) -> None:
    output = None if options.output == "-" else options.output
    check_outputs([output], options.files)
    data = inputs.read(options)

    from emp_core.export.modules import Graded, signed_table, summand_table
    from emp_core.features.grid import Grid
    from emp_core.functions.suitable import usual_pair
    from emp_core.topology.grading import bifiltration

    first, second = options.functions or usual_pair(data)
    for number in options.graph or ():
        check_whole("--graph", number, 0, len(data) - 1)
    graphs = {number: data[number] for number in options.graph or range(len(data))}
    degrees = list(dict.fromkeys(options.degrees))
    with progress_bar(options.quiet):
        graded: Graded = partial(bifiltration, first=first, second=second, cliques=options.cliques)
        if options.resolution is not None:
            graded = partial(
                Grid.fit(data, (first, second), options.resolution).bifiltration, cliques=options.cliques
            )
        if options.summands:
            table = summand_table(graphs, graded, degrees, options.seconds)
        else:
            table = signed_table(graphs, graded, degrees)

    if not options.quiet and not options.functions:
        warn(f"note: The functions are {first} and {second}. Choose others with -f.")
    if options.summands and (whole := int((table["kind"] == "not split").sum())):
        warn(f"note: {count(whole, 'block')} could not be split. Raise --seconds, or lower --resolution.")
    if output is not None:
        write_text(output, to_csv(table))
    if options.json:
        rows = {"output": output} if output else {"rows": table.to_dict("records")}
        say_json({"functions": [first, second], "count": len(table)} | rows)
    elif output is None:
        say(*to_csv(table).splitlines())
    else:
        found = count(len(table), "summand" if options.summands else "rectangle")
        say(f"Wrote {found} of {count(len(graphs), 'graph')} to {output}.")
