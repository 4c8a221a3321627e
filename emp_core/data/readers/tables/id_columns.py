"""The column by which a node table or a labels table names things in other files."""

from collections.abc import Callable

from emp_core.data.readers.reading import quote
from emp_core.data.readers.tables.roles import given_roles
from emp_core.data.readers.tables.table import Table
from emp_core.errors import InputError


def id_column(table: Table, known: set[str], normal: Callable[[str], str] = str) -> int:
    """The column with the role id. A guessed one gives way to another that matches twice as many names."""
    is_about_nodes = table.reading.kind == "nodes"
    [guessed], given = table.having("id"), given_roles(table)
    others = [i for i in table.having("attribute", "label", "ignore") if not {i, guessed} & {*given}]
    matches = {i: len(set(map(normal, table.cells[:, i])) & known) for i in [guessed, *others[:10]]}
    best = max(matches, key=matches.__getitem__)
    if matches[best] > 2 * matches[guessed] and matches[best] >= min(len(table), len(known)) / 2:
        table.reading.roles[table.names[guessed]] = "attribute"
        table.reading.roles[table.names[best]] = "id"
        return best
    if not matches[guessed]:
        raise InputError(
            f"no value in column {quote(table.names[guessed])}, such as {quote(table.cells[0, guessed])}, "
            f"names a {'node' if is_about_nodes else 'graph'} of the other files, such as "
            f"{quote(min(known, default=''))}. Give the right column the role id."
        )
    return guessed
