"""One run of the student's code with every value seen: what kind it is, and what it was made from."""

import ast
import math
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple

from ...model import Place
from ...running.child.values import plain
from ...work.functions import Function
from ...work.trees import base, in_context, rebuilt, targets, variable, within

SEEN = "__seen__"
MOST_EVENTS = 1000
LARGEST_VALUE = 100  # entries
NOT_VALUES = (ast.Starred, ast.Slice)
UNWATCHED = (ast.JoinedStr, ast.pattern, ast.arguments)

Variable = tuple[Function | None, str]  # an attribute belongs to no one function


class Kind(NamedTuple):
    """`sort` is int, float, array, list, tuple or other. `value` is that of an int."""

    sort: str
    shape: tuple[int, ...] = ()
    value: int | None = None
    is_whole: bool = False  # an array of integers

    @property
    def is_numeric(self) -> bool:
        return self.sort in ("float", "array")

    @property
    def is_table(self) -> bool:
        return self.sort in ("array", "list")

    @property
    def is_matrix(self) -> bool:
        return len(self.shape) == 2


def kind_of(value: Any) -> Kind:
    if isinstance(value, float):
        return Kind("float")
    if isinstance(value, tuple):
        return Kind("tuple", (len(value),))
    if isinstance(value, list):
        first = value[0] if value else None
        return Kind("list", (len(value), len(first)) if isinstance(first, list | tuple) else (len(value),))
    if isinstance(shape := getattr(value, "shape", None), tuple) and shape:
        return Kind("array", shape, is_whole=getattr(getattr(value, "dtype", None), "kind", "") in ("i", "u"))
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return Kind("int", value=int(value))
    is_real = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return Kind("float" if shape == () or is_real else "other")


class Site(NamedTuple):
    """A place where a value is seen, and what happens there.

    A statement is about to `begin`, a `parameter` is given, or an expression is `read`. A variable is set by
    `assign`, by `update` from its old value, or in one `entry`. A function gives a `return`, which may have
    several parts, each a `result`.
    """

    function: Function
    node: Any
    action: str


class Made(NamedTuple):
    """A value that a statement made."""

    value: Any
    sources: list[int]  # the earlier ones that it was made from
    is_returned: bool
    place: Place
    is_in_helper: bool  # whether another of the student's functions has called the one that made it


class State(NamedTuple):
    """The work's tables, by their variables, just after a line has changed one."""

    place: Place
    tables: dict[str, list[list[float]]]


class Watcher:
    """`watched` gives a function's tree with a call to this object round every expression."""

    def __init__(self, see: Callable[[Site, Any], None] | None = None) -> None:
        self.sites: list[Site] = []
        self.kinds: dict[ast.AST, Kind] = {}  # the first of each expression; but a start such as 0 gives way
        self.first: dict[ast.AST, int] = {}  # when each was first evaluated
        self.last: dict[ast.AST, int] = {}
        self.clock = 0
        self.see = see

    def __call__(self, number: int, value: Any = None) -> Any:
        _, node, action = site = self.sites[number]
        self.clock += 1
        self.last[node] = self.clock
        if node not in self.first:
            self.first[node], self.kinds[node] = self.clock, kind_of(value)
        elif self.kinds[node].sort == "int" and type(value) is not int and action != "begin":
            self.kinds[node] = kind if (kind := kind_of(value)).sort != "int" else self.kinds[node]
        if self.see:
            self.see(site, value)
        return value

    def watched(self, function: Function, tree: ast.FunctionDef) -> ast.FunctionDef:
        self.function = function
        result: ast.FunctionDef = self.visit(tree)
        return result

    def visit(self, node: Any) -> Any:
        if isinstance(node, UNWATCHED):
            return node
        copy = rebuilt(node, self.visit)
        return self.statement(node, copy) if isinstance(node, ast.stmt) else self.expression(node, copy)

    def expression(self, node: Any, copy: Any) -> Any:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name | ast.Attribute):
            copy.func = copy.func.args[1]  # what is called is no value of interest, though its owner is
        holds_slice = isinstance(node, ast.Tuple) and any(isinstance(part, NOT_VALUES) for part in node.elts)
        is_value = isinstance(node, ast.expr) and not isinstance(node, NOT_VALUES) and not holds_slice
        is_loaded = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        return self.seen(node, "read", copy) if is_value and is_loaded else copy

    def statement(self, node: Any, copy: Any) -> Any:
        if isinstance(node, ast.FunctionDef):
            given = node.args.posonlyargs + node.args.args + node.args.kwonlyargs
            names = [ast.copy_location(ast.Name(p.arg, ast.Load()), p) for p in given]
            copy.body[:0] = [self.noted(p, "parameter", name) for p, name in zip(given, names)]
            return copy
        if isinstance(node, ast.Return) and node.value:
            parts = node.value.elts if isinstance(node.value, ast.Tuple) else []
            if parts and not any(isinstance(part, NOT_VALUES) for part in parts):
                several = copy.value.args[1]
                several.elts = [self.seen(old, "result", new) for old, new in zip(parts, several.elts)]
            copy.value = self.seen(node, "return", copy.value)
        if isinstance(node, ast.For):
            copy.body[:0] = self.stores(node)
            return [self.noted(node, "begin"), copy]
        return [self.noted(node, "begin"), copy, *self.stores(node)]

    def stores(self, statement: ast.stmt) -> list[ast.stmt]:
        """The statements that show what a statement has just assigned."""
        whole = "update" if isinstance(statement, ast.AugAssign | ast.Expr) else "assign"
        return [
            self.noted(target, whole if variable(target) else "entry", in_context(target, ast.Load()))
            for target in targets(statement)
            if variable(base(target)) and not any(isinstance(part, ast.Call) for part in within(target))
        ]

    def seen(self, node: Any, action: str, *value: ast.expr) -> ast.expr:
        self.sites.append(Site(self.function, node, action))
        at: dict[str, Any] = {"lineno": node.lineno, "col_offset": node.col_offset}
        number = ast.Constant(len(self.sites) - 1, **at)
        return ast.Call(ast.Name(SEEN, ast.Load(), **at), [number, *value], [], **at)

    def noted(self, node: Any, action: str, *value: ast.expr) -> ast.stmt:
        return ast.Expr(self.seen(node, action, *value), lineno=node.lineno, col_offset=node.col_offset)


class Recorder:
    """Keeps each value that a statement makes, with the earlier ones that the statement read."""

    def __init__(self) -> None:
        self.events: list[Made] = []
        self.makers: dict[Variable, set[int]] = {}  # of each variable's value
        self.reads: dict[Function | None, set[int]] = {}  # of each function's current statement
        self.handed: set[int] = set()  # from one function to another: arguments, or what is returned
        self.parts: set[int] = set()  # of what is about to be returned
        self.loops: dict[ast.AST, set[int] | None] = {}  # by a loop's variable: of what the loop runs over
        self.helpers: set[Function] = set()
        self.active: Function | None = None

    def see(self, site: Site, value: Any) -> None:
        function, node, action = site
        name = node.arg if action == "parameter" else variable(base(node))
        key = (None if name.startswith("self.") else function, name)
        reads = self.reads.setdefault(function, set())
        if function != self.active:
            if action == "parameter" and self.active and name not in ("self", "cls"):
                self.helpers.add(function)
            self.handed, self.active = set(self.reads.get(self.active, ())), function
            reads |= self.handed
        if action == "begin":
            reads.clear()
            self.loops |= dict.fromkeys(targets(node) if isinstance(node, ast.For) else ())
        elif action == "parameter":
            self.makers[key] = set(self.handed)
        elif action == "read":
            reads |= self.makers.get(key, set())
        elif len(self.events) < MOST_EVENTS:
            self.record(site, key, value)

    def record(self, site: Site, key: Variable, value: Any) -> None:
        function, node, action = site
        reads, old, made = self.reads[function], self.makers.get(key, set()), {len(self.events)}
        if node in self.loops:  # it owes nothing to the last statement of the turn before
            first = self.loops[node]
            reads = self.loops[node] = set(reads) if first is None else first
        sources = sorted(reads | {"update": old, "return": self.parts}.get(action, set()))
        is_returned, place = action in ("return", "result"), function.place(node)
        if is_returned and variable(node.value if action == "return" else node) and sources[1:]:
            place = self.events[sources[-1]].place  # it only hands on a table that was filled there
        self.events.append(Made(small(value), sources, is_returned, place, function in self.helpers))
        if action == "result":
            self.reads[function], self.parts = set(), self.parts | made
        elif action == "return":
            self.reads[function], self.parts = made, set()
        else:
            self.makers[key] = made | old if action == "entry" else made


class TableRecorder:
    """Keeps a copy of all tables of numbers with so many rows, each time that a statement changes one."""

    def __init__(self, rows: int) -> None:
        self.rows = rows
        self.held: dict[str, Any] = {}  # by function and variable
        self.states: list[State] = []

    def see(self, site: Site, value: Any) -> None:
        function, node, action = site
        if action in ("assign", "parameter"):
            self.held[f"{id(function)} {node.arg if action == 'parameter' else variable(node)}"] = value
        if action in ("assign", "parameter", "update", "entry") and len(self.states) < MOST_EVENTS:
            tables = {name: small(value) for name, value in self.held.items() if kind_of(value).is_matrix}
            tables = {
                name: rows for name, rows in tables.items() if is_numbers(rows) and len(rows) == self.rows
            }
            if not self.states or tables != self.states[-1].tables:
                self.states.append(State(function.place(node), tables))


def is_numbers(value: Any) -> bool:
    """Whether a value is a number or a table of them."""
    if not isinstance(value, list):
        return isinstance(value, float)
    return all(map(is_numbers, value)) and len({len(x) if isinstance(x, list) else None for x in value}) <= 1


def small(value: Any) -> Any:
    """A number or a small table as plain floats, and None for anything else."""
    kind = kind_of(value)
    is_small = kind.sort not in ("other", "tuple") and math.prod(kind.shape) <= LARGEST_VALUE
    return plain(value) if is_small else None
