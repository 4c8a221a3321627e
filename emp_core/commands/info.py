"""`emp info`: how files are read, what is in them, and which functions suit them."""

from argparse import Namespace
from typing import Any

from emp_core.commands.inputs import in_flags
from emp_core.commands.reading_flags import reading_options
from emp_core.commands.terminal import progress_bar, say, say_json, say_table, warn
from emp_core.data.dataset import Dataset
from emp_core.data.loading import attempt
from emp_core.data.overview import class_counts
from emp_core.data.readers.reading import Reading

LISTED = 12  # files or classes


def _facts(data: Dataset, readings: list[Reading]) -> dict[str, Any]:
    from emp_core.functions.suitable import available

    nodes, edges = data.sizes.sum(axis=0).tolist()
    return {
        "name": data.name,
        "graphs": len(data),
        "nodes": nodes,
        "edges": edges,
        "classes": class_counts(data) or None,
        "columns": list(data.columns),
        "node_attributes": data.attribute_names("node"),
        "edge_attributes": data.attribute_names("edge"),
        "functions": available(data),
        "notes": data.notes,
        "files": [
            {"file": each.file, "format": each.format, "kind": each.kind, "roles": each.roles}
            for each in readings
        ],
    }


def _first_few(items: list[str]) -> list[str]:
    return items if len(items) <= LISTED else [*items[:LISTED], f"and {len(items) - LISTED:,} more"]


def _describe(reading: Reading) -> str:
    roles = _first_few([f"{column}={role}" for column, role in reading.roles.items()])
    return reading.describe() + (f" Columns: {', '.join(roles)}." if roles else "")


def run(options: Namespace) -> None:
    with progress_bar(options.quiet):
        found = attempt(*options.files, **reading_options(options))
    if found.data is None:
        warn(*(_describe(reading) for reading in found.readings[-1:] if reading.roles))
        assert found.error is not None
        raise in_flags(found.error)
    data, facts = found.data, _facts(found.data, found.readings)
    if options.json:
        return say_json(facts)

    rows = [("Graphs", f"{len(data):,}")]
    for title, sizes in zip(("Nodes", "Edges"), data.sizes.T, strict=True):
        spread = f" ({sizes.min():,} to {sizes.max():,} a graph, mean {sizes.mean():,.1f})"
        rows.append((title, f"{sizes.sum():,}{spread if len(data) > 1 else ''}"))
    classes = [f"{label} ({size:,})" for label, size in (facts["classes"] or {}).items()]
    rows += [
        ("Classes", ", ".join(_first_few(classes)) or "none"),
        ("Columns", ", ".join(_first_few(facts["columns"])) or "none"),
        ("Node attributes", ", ".join(facts["node_attributes"]) or "none"),
        ("Edge attributes", ", ".join(facts["edge_attributes"]) or "none"),
        ("Functions", ", ".join(facts["functions"])),
        *(("Note", note) for note in data.notes),
    ]
    say(*_first_few([_describe(reading) for reading in found.readings]), "")
    say_table(rows)
