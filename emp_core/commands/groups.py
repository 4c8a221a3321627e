"""`emp groups`: whether groups of graphs differ, and in which cells."""

from argparse import Namespace

from emp_core import text
from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, say_table

_CELLS_SHOWN = 5


def run(options: Namespace) -> None:
    check_outputs([options.output], options.files)
    data = inputs.read(options)

    from emp_core.learn.differences.comparing import compare_groups
    from emp_core.learn.differences.result import spell
    from emp_core.learn.recipes import describe

    features = inputs.transformers(options, data)
    names = ("by", "adjust", "permutations", "seed", "groups", "subjects", "tried")
    with inputs.working(options):
        test = compare_groups(
            data, features, **{name: getattr(options, name) for name in names}, n_jobs=options.jobs
        )
    if options.output:
        write_text(options.output, text.to_csv(test.cells))
    if options.json:
        return say_json(test.to_dict() | {"features": list(map(describe, features))})

    groups = ", ".join(f"{name} ({size:,})" for name, size in test.groups.items())
    say(f"{data.name}: by {test.by}{f': {groups}' if groups else ''}")
    for number, (each, p_value) in enumerate(zip(features, test.p_values, strict=True), 1):
        say(
            f"  set {number}: {describe(each)}: {spell(p_value)}"
            if len(features) > 1
            else f"  {describe(each)}"
        )
    say("", *str(test).splitlines())
    best = test.cells.query("significant").drop_duplicates("standardized").head(_CELLS_SHOWN)
    if len(best):
        rows = (
            (row.cell, text.number(row.difference), text.number(row.standardized, 2), f"{row.p_value:.2g}")
            for row in best.itertuples()
        )
        say("")
        say_table([("strongest cells", "difference", "in standard deviations", "corrected p"), *rows])
