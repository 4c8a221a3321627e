"""Telling node tables and labels tables from the tables that hold graphs, among several files."""

from collections import defaultdict

from emp_core.data.readers.collection import Collection, Member
from emp_core.data.readers.input_file import InputFile
from emp_core.data.readers.options import Options
from emp_core.data.readers.reading import blaming
from emp_core.data.readers.tables import file_names
from emp_core.data.readers.tables.column_names import named_ends
from emp_core.data.readers.tables.delimited import graphs_of
from emp_core.data.readers.tables.file_names import EDGE_WORDS, LABEL_WORDS, NODE_WORDS, says
from emp_core.data.readers.tables.kinds import Guess, guess_kind
from emp_core.data.readers.tables.label_tables import attach_labels
from emp_core.data.readers.tables.node_tables import attach_nodes
from emp_core.data.readers.tables.roles import assign_roles, data_columns
from emp_core.data.readers.tables.table import SAMPLED_ROWS, Table
from emp_core.errors import InputError

SIDE_KINDS = ("nodes", "labels")


class SideTables:
    """A table that may be about other files waits until those are read."""

    def __init__(self, collection: Collection, sources: list[InputFile]) -> None:
        self.collection = collection
        self.sources = sources
        self.waiting: list[tuple[Table, Guess]] = []
        self.graph_names = {name for source in sources for name in file_names.spellings(source)}
        self.with_edges: list[Member] = []
        self.families: dict[tuple[str, ...], list[Member]] = {}

    def read_or_hold(self, table: Table, shares_options: bool) -> None:
        guess = guess_kind(table)
        # A kind that is given for all the files is not meant for the one table that lists them.
        if shares_options and table.reading.options.kind and self._names_graphs(table):
            table.reading.options, guess = Options(), Guess("labels", is_certain=True)
        if _may_describe_others(table, guess):
            self.waiting.append((table, guess))
        else:
            self.collection.add(graphs_of(table, guess), table.source)

    def _names_graphs(self, table: Table) -> bool:
        """Whether a column mostly holds different names, each of a graph or of another file."""
        says_labels = says(table.source, LABEL_WORDS) and not says(table.source, NODE_WORDS)
        may_be_numbers = says_labels or "class" in table.names or "label" in table.names
        for cells in (set(column.sample) for column in table.columns[:6]):
            names = set(map(file_names.normal, cells))
            matches = 0 if table.source.stem.lower() in names else len(self.graph_names & names)
            are_distinct = len(cells) > min(len(table), SAMPLED_ROWS) / 2
            if (
                are_distinct
                and matches >= max(2, len(cells) / 2)
                and (may_be_numbers or not all(map(str.isdigit, cells)))
            ):
                return True
        return False

    def settle(self) -> None:
        if not self.waiting:
            return
        self._settle_doubts()
        # Node tables are told from edge lists by the graphs beside them, so some graphs must come first.
        has_edges = any(member.graph.kind == "graph" for member in self.collection.members)
        first = [entry for entry in self.waiting if not has_edges and _is_likely_edge_list(*entry)]
        rest = [entry for entry in self.waiting if has_edges or not _is_likely_edge_list(*entry)]
        rest.sort(key=lambda entry: not entry[1].rival)  # an unread edge list is the cause of other errors
        side_tables = self._read_those_with_graphs(first) + self._read_those_with_graphs(rest)
        self.collection.sort_like(self.sources)
        for table, kind in side_tables:
            with blaming(table.source.name):
                self._attach(table, kind)

    def _settle_doubts(self) -> None:
        """Whole numbers are the ends of edges if another table has a row for each of them."""
        ids = [
            set(table.cells[:, 0]) for table, guess in self.waiting[:20] if _could_list_nodes(table, guess)
        ]
        for i, (table, guess) in enumerate(self.waiting):
            if guess.kind == "edges" and guess.rival and not says(table.source, NODE_WORDS):
                ends = set(table.cells[:, data_columns(table)[:2]].flat)
                if any(ends <= listed for listed in ids):
                    self.waiting[i] = table, Guess("edges")

    def _read_those_with_graphs(self, tables: list[tuple[Table, Guess]]) -> list[tuple[Table, str]]:
        """Gives back the others, with their kinds."""
        self._survey()
        others = []
        for table, guess in tables:
            with blaming(table.source.name):
                if kind := guess.kind if guess.is_certain else self._side_kind(table, guess):
                    others.append((table, kind))
                else:
                    self.collection.add(graphs_of(table, guess), table.source)
        return others

    def _survey(self) -> None:
        members = self.collection.members
        self.graph_names |= {member.graph.name.lower() for member in members} - {""}
        self.with_edges = [member for member in members if member.graph.kind in ("graph", "complex")]
        self.families = defaultdict(list)
        for member in self.with_edges:
            self.families[file_names.family(member.source)].append(member)

    def _owners(self, table: Table) -> list[Member]:
        return self.families.get(file_names.family(table.source)) or self.with_edges

    def _side_kind(self, table: Table, guess: Guess) -> str | None:
        says_nodes = says(table.source, NODE_WORDS)
        says_labels = says(table.source, LABEL_WORDS) and not says_nodes
        columns = [set(column.cells) for column in table.columns[:6]]
        if self._names_graphs(table):
            return "labels"
        if says_labels and len(self.collection.members) > 1:
            return "labels"
        if not self.with_edges or (guess.kind == "matrix" and not says_nodes and not says_labels):
            return None
        if says_nodes or says_labels or guess.kind in ("nodes", None):
            return "nodes"
        nodes = {str(node) for member in self._owners(table)[:50] for node in member.graph.nodes}
        names_nodes = [len(cells & nodes) >= len(cells) / 2 for cells in columns]
        if guess.kind != "edges":
            return "nodes" if any(names_nodes) or table.header else None
        has_values = table.header or table.columns[0].holds_numbers != table.columns[1].holds_numbers
        second_end = (named_ends(table.header) or (0, 1))[1]
        joins_nodes = not nodes.isdisjoint(table.cells[:, second_end]) if second_end > 1 else names_nodes[1]
        return "nodes" if has_values and names_nodes[0] and not joins_nodes else None

    def _attach(self, table: Table, kind: str) -> None:
        table.reading.kind = kind
        assign_roles(table, kind)
        if not (self.with_edges if kind == "nodes" else self.collection.members):
            raise InputError("there is no graph that this table could be about. Load it with its edge list.")
        if not table.having("id"):
            raise InputError("the table needs a column with the role id.")
        if kind == "nodes":
            self.collection.members += attach_nodes(table, self._owners(table))
        else:
            attach_labels(table, self.collection, self.graph_names)


def _may_describe_others(table: Table, guess: Guess) -> bool:
    if guess.kind in SIDE_KINDS or guess.is_certain:
        return guess.kind in SIDE_KINDS
    if guess.rival or says(table.source, NODE_WORDS, LABEL_WORDS):
        return True
    repeats_sources = guess.kind == "edges" and len(set(table.cells[:, 0])) < len(table)
    return not (repeats_sources or guess.kind == "matrix" or says(table.source, EDGE_WORDS))


def _could_list_nodes(table: Table, guess: Guess) -> bool:
    return guess.kind != "edges" or says(table.source, NODE_WORDS)


def _is_likely_edge_list(table: Table, guess: Guess) -> bool:
    return guess.kind == "edges" and not guess.rival and not says(table.source, NODE_WORDS, LABEL_WORDS)
