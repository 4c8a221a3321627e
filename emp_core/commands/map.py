"""`emp map`: the most unusual graphs of a collection, its clusters, and every graph's place."""

from __future__ import annotations

from argparse import Namespace
from typing import TYPE_CHECKING

from emp_core import text
from emp_core.commands import inputs
from emp_core.commands.outputs import check_outputs, write_text
from emp_core.commands.terminal import say, say_json, say_table, warn
from emp_core.errors import check_whole

if TYPE_CHECKING:
    import pandas as pd

    from emp_core.analysis.graph_map import GraphMap


def _table(atlas: GraphMap, options: Namespace) -> pd.DataFrame:
    table = atlas.table
    table.insert(0, "name", [atlas.data[graph].name for graph in table.index])
    if options.clusters is not None:
        found = atlas.clusters(options.clusters or None)
        table["cluster"], table["typical"] = found.labels[table.index], table.index.isin(found.typical)
    if options.near is not None:
        graphs, distances = atlas.neighbors(options.near, len(table))
        table = table.loc[graphs]
        table.insert(1, "distance", distances)
    table = table.reset_index()
    own = atlas.data.table.rename(columns=lambda name: f"{name} (table)" if name in table else name)
    return table.join(own, on="graph")


def run(options: Namespace) -> None:
    check_outputs([options.output], options.files)
    check_whole("--top", options.top, 0, 2**31)
    data = inputs.read(options)

    from emp_core.analysis.graph_map import GraphMap

    with inputs.working(options):
        atlas = GraphMap(data, inputs.transformer(options, data), options.seed, options.jobs)
        table = _table(atlas, options)
    found = None if options.clusters is None else atlas.clusters(options.clusters or None)
    if options.output:
        write_text(options.output, text.to_csv(table))
    if options.json:
        about = {"shares": atlas.shares.tolist(), "notes": atlas.notes, "clusters": found and found.verdict}
        say_json(about | {"graphs": table.to_dict("records")})
        return
    if not options.quiet:
        warn(*(f"note: {note}" for note in atlas.notes))
    columns = ["graph", "name", *(["unusualness", "differs most"] if options.near is None else ["distance"])]
    say_table([columns, *table[columns].head(options.top).round(2).to_numpy().tolist()])
    if found:
        say("")
        rows = zip(range(len(found.typical)), found.sizes, found.typical, strict=True)
        say_table([("cluster", "graphs", "typical graph"), *rows])
        say(found.verdict)
