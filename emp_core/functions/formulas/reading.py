"""From a formula's text to its terms. Only what is listed here is understood, and all else is refused."""

import ast
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial

from emp_core.data.dataset import Dataset
from emp_core.data.graph import ELEMENTS, Element, role_name
from emp_core.errors import InputError
from emp_core.functions.costs import per_cell
from emp_core.functions.formulas.evaluation import evaluate
from emp_core.functions.formulas.operations import CONSTANTS, OF_GRAPH, OF_NEIGHBORS, POINTWISE, WITHIN_GRAPH
from emp_core.functions.formulas.syntax import MOST_CHARACTERS, Text
from emp_core.functions.formulas.terms import Term
from emp_core.functions.function import Function

GROUP = "Formulas"

# Functions that take a parameter, by what a formula calls them: `hks(1)` is `hks:1`.
_FAMILIES = {
    "hks": "hks",
    "codensity": "codensity",
    "near": "near",
    "share": "share",
    "distance_from": "from",
}
_CALLS = [*POINTWISE, *OF_GRAPH, *OF_NEIGHBORS, *WITHIN_GRAPH, *_FAMILIES]
_OWNERS: dict[str, Element] = {"node": "node", "edge": "edge", "u": "edge", "v": "edge"}
_EDGE_ATTRIBUTES = ("weight", "count")
# fmt: off
_OPERATORS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.And: "and", ast.Or: "or", ast.Not: "not",
}
# fmt: on
_INSTEAD: dict[type, str] = {
    ast.BitXor: "a power is written **",
    ast.BitAnd: "write `and`",
    ast.BitOr: "write `or`",
}


def _pointwise(name: str, *parts: Term) -> Term:
    return Term("pointwise", parts[0].element, name, parts)


def _suggestion(name: str, known: Collection[str]) -> str:
    by_lower = {each.lower(): each for each in known}
    close = get_close_matches(name.lower(), by_lower, n=1)
    return f" (did you mean {by_lower[close[0]]}?)" if close else ""


@dataclass
class _Reader:
    text: Text
    functions: Mapping[str, Function]
    parse: Callable[[str], Function]
    places: Mapping[str, Element]  # of the bare attributes, where the data settles that
    inputs: list[Function] = field(default_factory=list)
    n_terms: int = 0

    def whole(self, node: ast.expr, usual: Element) -> Term:
        return self._term(node, self._element(node) or usual)

    def _element(self, node: ast.AST) -> Element | None:
        """Whether an expression is on the nodes or the edges, if anything in it says."""
        match node:
            case ast.Attribute(ast.Name(owner)) | ast.Subscript(ast.Name(owner)):
                return _OWNERS.get(owner)
            case ast.Name(name) if name in self.functions:
                return "edge" if self.functions[name].domain == "edge" else "node"
            case ast.Name(name):
                return self.places.get(name, "edge" if role_name(name) in _EDGE_ATTRIBUTES else None)
            case ast.Call(ast.Name(name), [_]) if name in OF_GRAPH:
                return None
            case ast.Call(ast.Name(name)) if name in OF_NEIGHBORS or name in _FAMILIES:
                return "node"
        found = set(map(self._element, ast.iter_child_nodes(node)))
        return "edge" if "edge" in found else "node" if "node" in found else None

    def _term(self, node: ast.expr, element: Element) -> Term:
        term = partial(self._term, element=element)
        self.n_terms += 1
        if self.n_terms > MOST_CHARACTERS:  # a comparison repeats a part, so nested ones multiply
            raise self.text.error(node, "there are too many comparisons inside each other")
        match node:
            case ast.Constant(str() as value):
                return Term("constant", element, value)
            case ast.Constant(int() | float() as value):
                return Term("constant", element, float(min(value, 1e308)))
            case ast.Name():
                return self._bare_name(node, element)
            case ast.Attribute(ast.Name(owner)) | ast.Subscript(ast.Name(owner)) if owner in _OWNERS:
                return self._owned(node, owner, element)
            case ast.Call(ast.Attribute(ast.Name("u" | "v" as end), name)) if name in _FAMILIES:
                return Term("end", "edge", end, (self._member(node, name, "node"),))
            case ast.Call(ast.Name(name)):
                return self._call(node, name, element)
            case ast.UnaryOp(ast.UAdd() | ast.USub() as sign, operand):
                factor = Term("constant", element, -1.0 if isinstance(sign, ast.USub) else 1.0)
                return _pointwise("*", factor, term(operand))
            case ast.UnaryOp(operator, operand):
                return _pointwise(self._operator(node, operator), term(operand))
            case ast.BinOp(left, operator, right):
                return _pointwise(self._operator(node, operator), term(left), term(right))
            case ast.BoolOp(operator, values):
                return _joined(self._operator(node, operator), [*map(term, values)])
            case ast.Compare(left, operators, rest):
                steps = zip([left, *rest], operators, rest, strict=False)
                return _joined("and", [self._comparison(node, *step, element) for step in steps])
            case ast.IfExp(condition, then, otherwise):
                return _pointwise("where", term(condition), term(then), term(otherwise))
        raise self.text.error(node, "a formula has only numbers, names, arithmetic and calls such as log(x)")

    def _operator(self, node: ast.expr, operator: ast.AST) -> str:
        if type(operator) not in _OPERATORS:
            raise self.text.error(node, _INSTEAD.get(type(operator), "formulas do not have this operator"))
        return _OPERATORS[type(operator)]

    def _comparison(
        self, node: ast.expr, left: ast.expr, operator: ast.cmpop, right: ast.expr, element: Element
    ) -> Term:
        if not isinstance(operator, ast.In | ast.NotIn):
            return _pointwise(
                self._operator(node, operator), *(self._term(each, element) for each in (left, right))
            )
        items = getattr(right, "elts", [])
        if not items:
            raise self.text.error(node, '`in` takes a list, as in label in ("C", "N")')
        found = _joined("or", [self._comparison(node, left, ast.Eq(), item, element) for item in items])
        return found if isinstance(operator, ast.In) else _pointwise("not", found)

    def _bare_name(self, node: ast.Name, element: Element) -> Term:
        name = self.text.name(node)
        if name in self.functions:
            return self._input(node, name, element)
        if name in CONSTANTS and name not in self.places:
            return Term("constant", element, CONSTANTS[name])
        self._check_element(node, self.places.get(node.id, element), element)
        return Term("attribute", element, name)

    def _owned(self, node: ast.Attribute | ast.Subscript, owner: str, element: Element) -> Term:
        """Such as `u.age`, `v.degree` or `edge["sent to"]`."""
        if isinstance(node, ast.Attribute):
            name = self.text.name(node)
        elif isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
            name = node.slice.value
        else:
            raise self.text.error(node, f'an attribute\'s name goes in quotes, as in {owner}["body mass"]')
        if owner in ELEMENTS:
            self._check_element(node, _OWNERS[owner], element)
            return Term("attribute", element, name)
        is_function = isinstance(node, ast.Attribute) and name in self.functions
        at_node = self._input(node, name, "node") if is_function else Term("attribute", "node", name)
        return Term("end", "edge", owner, (at_node,))

    def _check_element(self, node: ast.expr, found: str, wanted: Element) -> None:
        if found not in ELEMENTS:
            raise self.text.error(node, "a formula takes only functions on nodes and on edges")
        if (found, wanted) == ("node", "edge"):
            problem = "this is on the nodes, and the rest is on the edges. Read it at an edge's ends, as u.x"
            raise self.text.error(
                node, f"{problem} and v.x, or bring the rest to the nodes with neighbor_sum"
            )
        if found != wanted:
            raise self.text.error(node, "this is on the edges, and u and v are nodes")

    def _input(self, node: ast.expr, name: str, element: Element) -> Term:
        try:
            function = self.parse(name)
        except InputError as error:
            raise self.text.error(node, str(error).removesuffix(".")) from None
        self._check_element(node, function.domain, element)
        if function not in self.inputs:
            self.inputs.append(function)
        return Term("input", element, self.inputs.index(function))

    def _member(self, node: ast.Call, family: str, element: Element) -> Term:
        match [*node.args, *node.keywords]:
            case [ast.Constant(str() | int() | float() as value)]:
                return self._input(node, f"{_FAMILIES[family]}:{value}", element)
            case [ast.keyword(str() as column, ast.Constant(str() | int() | float() as value))]:
                return self._input(node, f"{_FAMILIES[family]}:{column}={value}", element)
        raise self.text.error(node, f"{family} takes one plain value, as in hks(1) or near(label=3)")

    def _call(self, node: ast.Call, name: str, element: Element) -> Term:
        if name in _FAMILIES:
            return self._member(node, name, element)
        if name not in _CALLS:
            hint = f"; write {name} without brackets" if name in self.functions else _suggestion(name, _CALLS)
            raise self.text.error(node.func, f"there is no such operation{hint}")
        if node.keywords:
            raise self.text.error(node, f"the arguments of {name} have no names")
        match node.args:
            case [part] if name in OF_GRAPH:
                return Term("graph", element, name, (self.whole(part, element),))
            case [part] if name in WITHIN_GRAPH:
                return Term("within", element, name, (self._term(part, element),))
            case [part] if name in OF_NEIGHBORS:
                self._check_element(node, "node", element)
                return Term("neighbors", element, name, (self.whole(part, "node"),))
        wanted = POINTWISE[name].arguments if name in POINTWISE else 1
        if len(node.args) != (wanted or max(len(node.args), 2)):
            raise self.text.error(
                node, f"{name} takes {wanted or 'one or more'}, not {len(node.args)} values"
            )
        return _pointwise(name, *(self._term(part, element) for part in node.args))


def _joined(operator: str, parts: list[Term]) -> Term:
    """Halving keeps the tree of a long list shallow."""
    half = len(parts) // 2
    return (
        _pointwise(operator, _joined(operator, parts[:half]), _joined(operator, parts[half:]))
        if half
        else parts[0]
    )


def _placed(text: Text, functions: Collection[str], data: Dataset) -> dict[ast.Name, Element]:
    """The bare attributes that the data has only on its nodes, or only on its edges."""
    nodes = list(ast.walk(text.tree()))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    owners = {node.value for node in nodes if isinstance(node, ast.Attribute | ast.Subscript)}
    known = {element: data.attribute_names(element) for element in ELEMENTS}
    is_empty = not any(graph.n_edges or graph.kind == "points" for graph in data)
    placed = {}
    for node in nodes:
        if not isinstance(node, ast.Name) or node in called or node in owners or node.id in functions:
            continue
        name = text.name(node)
        places = [element for element in ELEMENTS if {name, role_name(name)} & set(known[element])]
        if len(places) == 1:
            placed[node] = places[0]
        elif not places and name not in (*CONSTANTS, "count") and not is_empty:
            hint = _suggestion(name, [*known["node"], *known["edge"], *functions])
            raise text.error(node, f"there is no attribute or function of this name{hint}")
    return placed


def _spelled_out(text: Text, placed: Mapping[ast.Name, Element]) -> str:
    line = text.line
    for node in sorted(placed, key=lambda node: -node.col_offset):
        start = text.span(node)[0]
        line = f"{line[:start]}{placed[node]}.{line[start:]}"
    return line


def formula(
    text: str,
    functions: Mapping[str, Function],
    parse: Callable[[str], Function],
    data: Dataset | None = None,
    usual: Element = "node",
) -> Function:
    """A formula over attributes and `functions`. It is on the `usual` elements unless it says otherwise.

    Only `data` can tell where a bare attribute is. The result's name spells that out where it is needed.
    """
    typed = Text(text.replace("\n", " ").replace("\r", " ").strip())

    def read(placed: Mapping[ast.Name, Element]) -> tuple[Term, list[Function]]:
        reader = _Reader(typed, functions, parse, {node.id: element for node, element in placed.items()})
        return reader.whole(typed.tree(), usual), reader.inputs

    placed = {} if data is None else _placed(typed, functions, data)
    (term, inputs), line = read(placed), _spelled_out(typed, placed)
    with suppress(InputError):
        if placed and read({}) == (term, inputs):
            line = typed.line
    return Function(
        f"formula:{line}",
        term.element,
        partial(evaluate, text=line, term=term),
        line,
        f"Your formula on the {term.element}s.",
        per_cell(2e-7, call=1e-5),
        "edges" if term.needs_edges() else "nothing",
        group=GROUP,
        exact=True,
        batched=True,
        inputs=tuple(inputs),
    )
