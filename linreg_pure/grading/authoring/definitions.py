"""What the text of a solution says about its functions. Nothing is run here."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from .starter import Heading

HIDDEN = re.compile(  # as nbgrader and otter-grader mark it. A part that is never closed runs to the end
    r"^[^\n]*BEGIN[ _]+(SOLUTION|HIDDEN|MARK).*?(END[ _]+\1[^\n]*\n?|\Z)|^[^\n]*#\s*SOLUTION\b[^\n]*\n?",
    re.IGNORECASE | re.DOTALL | re.MULTILINE,
)


class Parameter(NamedTuple):
    name: str
    default: ast.expr | None
    by_keyword: bool  # whether it can be passed in no other way
    passed: list[ast.expr]  # what the solution's own calls give it


class Definition(NamedTuple):
    """A function, or a method. A constructor goes by the name of its class."""

    name: str
    parameters: list[Parameter]
    node: ast.AST
    text: str = ""

    def nodes(self) -> Iterator[ast.AST]:
        return ast.walk(self.node)

    @property
    def words(self) -> set[str]:
        """The names in it: of variables, attributes and keywords."""
        names = (getattr(n, field, None) for n in self.nodes() for field in ("id", "attr", "arg"))
        return {name for name in names if name}

    @property
    def returned(self) -> list[ast.expr]:
        if isinstance(self.node, ast.Lambda):
            return [self.node.body]
        return [n.value for n in own_nodes(self.node) if isinstance(n, ast.Return) and n.value]

    @property
    def gives_a_value(self) -> bool:
        return any(ast.unparse(value) not in ("self", "None") for value in self.returned)

    @property
    def attributes(self) -> list[str]:
        """Those of `self` that it sets, and then those that it fills."""
        stores = [n for n in self.nodes() if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
        for node in self.nodes():
            match node:
                case (
                    ast.Attribute(value=ast.Attribute() as filled, attr="append" | "extend")
                    | ast.Subscript(value=ast.Attribute() as filled, ctx=ast.Store())
                ) if ast.unparse(filled.value) == "self":
                    stores.append(filled)
        return list(dict.fromkeys(n.attr for n in stores if isinstance(n.value, ast.Name)))

    @property
    def reads(self) -> set[str]:
        """The attributes of `self` that it uses."""
        found = [node for node in self.nodes() if isinstance(node, ast.Attribute)]
        return {n.attr for n in found if ast.unparse(n.value) == "self" and isinstance(n.ctx, ast.Load)}

    def heading(self) -> Heading:
        written = [p.name + (f"={plain_default(p.default)}" if p.default else "") for p in self.parameters]
        if marks := [k for k, p in enumerate(self.parameters) if p.by_keyword]:
            written.insert(marks[0], "*")
        return Heading(written, self.docstring())

    def docstring(self) -> str:
        return question_in(self.node, self.text.split("\n")) if isinstance(self.node, ast.FunctionDef) else ""


class Class(NamedTuple):
    constructor: Definition
    methods: list[Definition]
    properties: list[str]
    bases: list[str]
    docstring: str


def question_in(node: ast.FunctionDef | ast.ClassDef | ast.Module, lines: list[str]) -> str:
    """The docstring, without what stands between solution markers. `lines` start at the node's first."""
    if not (docstring := ast.get_docstring(node)):
        return ""
    above = "\n".join(lines[: node.body[0].lineno - getattr(node, "lineno", 1)])
    return HIDDEN.sub("", f"{above}\n\0\n{docstring}").partition("\0")[2].strip()


def plain_default(default: ast.expr) -> str:
    """A default as the starter may show it. One that is worked out could be part of the solution."""
    return literal(default) or "None"


def literal(node: ast.expr) -> str:
    """The text of a number, a string, a truth value or None; nothing for anything else."""
    inner = node.operand if isinstance(node, ast.UnaryOp) else node
    is_plain = isinstance(inner, ast.Constant) and isinstance(inner.value, int | float | str | None)
    return ast.unparse(node) if is_plain else ""


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)


def definitions(statements: list[tuple[ast.stmt, list[str]]]) -> dict[str, Definition | Class]:
    """The last function or class of each name. Each statement comes with the lines of its file or cell."""
    calls = [n for node, _ in statements for n in ast.walk(node) if isinstance(n, ast.Call)]
    found: dict[str, Definition | Class] = {}
    for node, lines in statements:
        match node:
            case ast.FunctionDef():
                found[node.name] = defined(node.name, node, calls, lines)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Lambda() as function):
                found[name] = defined(name, function, calls, lines)
            case ast.ClassDef():
                bases = [found.get(ast.unparse(base)) for base in node.bases]
                found[node.name] = class_of(node, [b for b in bases if isinstance(b, Class)], calls, lines)
    return found


def defined(
    name: str, node: ast.FunctionDef | ast.Lambda, calls: list[ast.Call], lines: list[str], skip: int = 0
) -> Definition:
    """`skip` is 1 for a method, whose first parameter is `self`."""
    arguments = node.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = dict(zip(reversed(positional), reversed(arguments.defaults)))
    written = [(a.arg, defaults.get(a), False) for a in positional[skip:]]
    written += [(a.arg, default, True) for a, default in zip(arguments.kwonlyargs, arguments.kw_defaults)]
    own_calls = [call for call in calls if ast.unparse(call.func).rpartition(".")[2] == name]
    parameters = [
        Parameter(word, default, by_keyword, [a for call in own_calls for a in argument(call, k, word)])
        for k, (word, default, by_keyword) in enumerate(written)
    ]
    return Definition(name, parameters, node, "\n".join(lines[node.lineno - 1 : node.end_lineno]))


def argument(call: ast.Call, position: int, name: str) -> list[ast.expr]:
    return [*call.args[position : position + 1], *(k.value for k in call.keywords if k.arg == name)]


def class_of(node: ast.ClassDef, bases: list[Class], calls: list[ast.Call], lines: list[str]) -> Class:
    methods = {method.name: method for base in reversed(bases) for method in base.methods}
    properties = [name for base in bases for name in base.properties]
    fields = [
        Parameter(ast.unparse(field.target), field.value, False, [])
        for field in node.body
        if isinstance(field, ast.AnnAssign) and node.decorator_list  # a dataclass
    ]
    constructor = bases[0].constructor if bases and not fields else Definition("", fields, ast.Pass())
    for part in node.body:
        if isinstance(part, ast.FunctionDef):
            decorators = set(map(ast.unparse, part.decorator_list))
            if part.name == "__init__":
                constructor = defined(node.name, part, calls, lines, 1)
            elif decorators <= {"staticmethod", "classmethod"}:
                methods[part.name] = defined(part.name, part, calls, lines, "staticmethod" not in decorators)
            elif "property" in decorators:
                properties.append(part.name)
    names = list(map(ast.unparse, node.bases))
    docstring = question_in(node, lines[node.lineno - 1 :])
    return Class(constructor._replace(name=node.name), list(methods.values()), properties, names, docstring)


def snake_case(name: str) -> str:
    """
    >>> snake_case("computeCostMulti"), snake_case("least_squares_SGD")
    ('compute_cost_multi', 'least_squares_sgd')
    """
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
