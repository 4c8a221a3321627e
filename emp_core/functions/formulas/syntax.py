"""A formula's text as Python's syntax tree, and errors that point into the text."""

import ast
from dataclasses import dataclass

from emp_core.errors import InputError

MOST_CHARACTERS = 1_000
_MOST_DEPTH = 100


def _depth(tree: ast.AST) -> int:
    depth, level = 0, [tree]
    while level:
        depth, level = depth + 1, [child for node in level for child in ast.iter_child_nodes(node)]
    return depth


@dataclass(frozen=True)
class Text:
    """One line, without spaces at its start."""

    line: str

    def tree(self) -> ast.expr:
        if not self.line:
            raise InputError("The formula is empty. Write one such as formula:abs(weight).")
        if len(self.line) > MOST_CHARACTERS:
            raise InputError(f"A formula can have {MOST_CHARACTERS:,} characters, not {len(self.line):,}.")
        try:
            tree = ast.parse(self.line, mode="eval").body
        except SyntaxError as error:
            start = min((error.offset or len(self.line)), len(self.line)) - 1
            problem = error.msg.partition(". ")[0]
            if problem == "invalid syntax":
                problem = 'this is incomplete or out of place. A name with spaces is written node["the name"]'
            raise self._error(start, len(self.line), problem) from None
        except (ValueError, RecursionError, MemoryError):
            raise InputError(f"The formula {self.line!r} cannot be read.") from None
        if _depth(tree) > _MOST_DEPTH:
            raise InputError(f"A formula can be nested {_MOST_DEPTH} deep, and this one is deeper.")
        return tree

    def span(self, node: ast.expr) -> tuple[int, int]:
        """In characters. The syntax tree counts bytes."""
        encoded = self.line.encode()
        return len(encoded[: node.col_offset].decode()), len(encoded[: node.end_col_offset].decode())

    def name(self, node: ast.Name | ast.Attribute) -> str:
        """As it was typed. Python's own reading would turn a column's µ into another letter."""
        return self.line[slice(*self.span(node))].rpartition(".")[2].strip()

    def error(self, node: ast.expr, problem: str) -> InputError:
        return self._error(*self.span(node), problem)

    def _error(self, start: int, end: int, problem: str) -> InputError:
        where = f"at {self.line[start:end]!r} (character {start + 1})"
        return InputError(f"In the formula {self.line!r}, {where}: {problem}.")
