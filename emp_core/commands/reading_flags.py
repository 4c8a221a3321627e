"""The options of `load`, as every command that reads files takes them."""

import argparse
import shlex
from collections.abc import Mapping
from typing import Any

from emp_core.data.readers.options import KINDS, ROLES, WEIGHTS

_AS_GIVEN = (
    *("kind", "header", "decimal", "encoding", "day_first", "weights", "pixels", "variable"),
    *("window", "step", "time", "start"),
    *("merge", "strongest", "density", "per_node", "absolute", "largest_component"),
)


def add_flags(parser: argparse.ArgumentParser) -> None:
    either = argparse.BooleanOptionalAction
    add = parser.add_argument_group("reading (worked out from the file unless given)").add_argument
    add("--kind", choices=KINDS, metavar="KIND", help=f"what a table or an array holds: {', '.join(KINDS)}")
    roles = f"a column, by name or by number from 1, and one of {', '.join(ROLES)}; repeatable"
    add("--role", type=_role, action="append", metavar="COLUMN=ROLE", help=roles)
    add("--header", action=either, help="whether the first row names the columns")
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", help="of text, such as cp1250")
    add("--day-first", action=either, help="whether 03/04/2024 is in April")
    add("--weights", choices=WEIGHTS, help="what the edge weights are")
    add("--pixels", type=int, metavar="N", help="scale each picture down to at most this many")
    add("--variable", metavar="NAME", help="the array to read from a .mat or .npz file")
    add("--points", metavar="X,Y", help="the node attributes that are coordinates")

    add = parser.add_argument_group("preparing graphs").add_argument
    add("--window", metavar="LENGTH", help="cut timed edges into one graph a window: 7D, 12h or a number")
    add("--step", metavar="LENGTH", help="from one window's start to the next (default: its length)")
    add("--time", metavar="NAME", help="the edge attribute to cut by (default: the one that holds times)")
    add("--start", metavar="DATE", help="of the first window (default: the first record's time)")
    add("--merge", metavar="RULE", help="for repeated edges: min, mean, sum or max")
    missing = (
        "drop (its node or edge), drop_graph or a number; for one attribute, as in node:age=0; repeatable"
    )
    add("--missing", type=_missing, action="append", metavar="RULE", help=missing)
    add("--strongest", type=float, metavar="SHARE", help="keep this share of the edges, such as 0.1")
    add("--density", type=float, metavar="SHARE", help="keep the strongest edges, on this share of all pairs")
    add("--per-node", type=int, metavar="K", help="keep each node's K strongest edges")
    add("--absolute", action="store_true", default=None, help="count a negative weight by its size")
    add("--largest-component", action="store_true", default=None, help="keep only that, in each graph")


def reading_options(flags: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments of `load` that were given."""
    given = {name: getattr(flags, name) for name in _AS_GIVEN}
    given["roles"] = dict(flags.role) if flags.role else None
    given["points"] = flags.points.split(",") if flags.points else None
    missing = dict(flags.missing or ())
    given["missing"] = missing[""] if list(missing) == [""] else missing or None
    return {name: value for name, value in given.items() if value is not None}


def as_flags(options: Mapping[str, Any]) -> str:
    """How a file's options are typed."""
    words = []
    for name, value in options.items():
        if name == "roles":
            words += [word for column, role in value.items() for word in ("--role", f"{column}={role}")]
        elif isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            words += [f"--{name}", str(value)]
    return shlex.join(words)


def _role(text: str) -> tuple[str | int, str]:
    column, equals, role = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write COLUMN=ROLE, as in from=source, not {text!r}")
    return int(column) if column.isdecimal() else column, role


def _missing(text: str) -> tuple[str, str | float]:
    attribute, _, rule = text.rpartition("=")
    try:
        return attribute, float(rule)
    except ValueError:
        return attribute, rule
