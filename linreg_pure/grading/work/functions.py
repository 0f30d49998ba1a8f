"""The student's functions that a task reaches, and running other syntax trees in their place."""

import __future__

import ast
import contextlib
import inspect
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ..model import Place, Unit
from .loaded import Text
from .trees import filled, shallow, variable

LONGEST_FUNCTION = 400  # lines
MOST_FUNCTIONS = 60

Texts = Callable[[FunctionType], Text | None]


class Function:
    """A live function, with the tree of its text. That has no docstring and no decorators."""

    def __init__(self, live: FunctionType, unit: Unit, lines: list[str]) -> None:
        self.live, self.code, self.unit, self.lines = live, live.__code__, unit, lines
        self.source = source_of(self.code, lines)
        self.tree = stripped(self.source)

    def compiled(self, tree: ast.FunctionDef) -> CodeType:
        """The code of another tree, fit to replace this function's: it has the same class and closure."""
        module: Any = tree
        if free := ", ".join(self.code.co_freevars):
            used = {variable(node) for node in ast.walk(tree)}
            if not set(self.code.co_freevars) <= used | ({"__class__"} if "super" in used else set()):
                kept = filled(f"if 0: {free}", tree)  # an edit took a use away
                module = shallow(tree, body=tree.body + kept)
            module = filled(f"def __outer__({free}): _0", tree, module)[0]
        owner = "".join(self.live.__qualname__.split(".")[-2:-1])
        if owner.isidentifier():  # in a class, __names are spelt with the class's name
            module = filled(f"class {owner}: _0", tree, module)[0]
        return next(part for part in codes_in(compiled(module, self.unit)) if part.co_name == tree.name)

    def is_as_written(self) -> bool:
        """Whether the text is still that of the live function: its file may have been edited since."""
        body = self.tree.body if isinstance(self.source, ast.Lambda) else self.source.body
        with contextlib.suppress(SyntaxError, ValueError):
            if fingerprint(self.compiled(shallow(self.tree, body=body))) == fingerprint(self.code):
                return True
            # Imports at the top of a file change the code of its functions.
            whole = compile("\n".join(self.lines), str(self.unit), "exec", dont_inherit=True)
            return fingerprint(self.code) in map(fingerprint, codes_in(whole))
        return False

    def place(self, node: Any) -> Place:
        return Place(self.unit, node.lineno, self.lines[node.lineno - 1].strip())

    def text(self, node: Any) -> str:
        """What the student wrote where a node stands, if it is all on one line."""
        if node.lineno != node.end_lineno:
            return ""
        line: str = self.lines[node.lineno - 1]
        return line.encode()[node.col_offset : node.end_col_offset].decode(errors="replace")


def compiled(node: ast.stmt, unit: Unit) -> CodeType:
    flags = __future__.annotations.compiler_flag  # annotations are not evaluated, so they need nothing
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    code: CodeType = compile(ast.Module([node], []), str(unit), "exec", flags, dont_inherit=True)
    return code


def source_of(code: CodeType, lines: list[str]) -> ast.FunctionDef | ast.Lambda:
    first = code.co_firstlineno
    block = "".join(inspect.getblock([f"{line}\n" for line in lines[first - 1 : first + LONGEST_FUNCTION]]))
    if block.count("\n") > LONGEST_FUNCTION:
        raise ValueError("too long to search")
    indented = block[:1].isspace()
    tree = ast.parse(("if 1:\n" if indented else "") + block)
    for node in ast.walk(ast.increment_lineno(tree, first - 1 - indented)):
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            names = [a.arg for a in node.args.posonlyargs + node.args.args]
            same = getattr(node, "name", "<lambda>") == code.co_name
            if same and names == list(code.co_varnames[: code.co_argcount]):
                return node
    raise ValueError("the text is not that of the function")


def stripped(source: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    tree: ast.FunctionDef = filled("def unnamed(): pass", ast.copy_location(ast.Pass(), source))[0]
    tree.args = source.args
    if isinstance(source, ast.Lambda):
        tree.body = [ast.copy_location(ast.Return(source.body), source.body)]
    else:
        texts = [s for s in source.body if isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant)]
        tree.name, tree.returns = source.name, source.returns
        tree.body = [s for s in source.body if s not in texts] or source.body
    return tree


def reached(starts: Iterable[Any], text_of: Texts) -> list[FunctionType]:
    """The student's functions that these functions and classes may call, judged by the names they use."""
    found: list[FunctionType] = []
    seen: dict[int, Any] = {}

    def visit(value: Any, names: set[str]) -> None:
        if isinstance(value, ModuleType):
            for name in sorted(names & set(vars(value))):
                visit(vars(value)[name], names - {name})
            return
        if id(value) in seen or len(found) >= MOST_FUNCTIONS:
            return
        seen[id(value)] = value
        if isinstance(value, type):
            for member in [member for owner in value.__mro__[:-1] for member in vars(owner).values()]:
                if isinstance(member, FunctionType | staticmethod | classmethod | property):
                    visit(member, names)
        elif isinstance(value, staticmethod | classmethod | MethodType):
            visit(value.__func__, names)
        elif isinstance(value, property):
            visit(value.fget, names)
        elif isinstance(value, FunctionType) and not is_the_graders(value) and text_of(value):
            found.append(value)
            names = names_in(value.__code__)
            for other in [*(value.__globals__.get(name) for name in sorted(names)), *held_by(value)]:
                visit(other, names)
        elif callable(value) and (wrapped := inspect.getattr_static(value, "__wrapped__", None)):
            visit(wrapped, names)

    for start in starts:
        visit(start, set())
    return found


def is_the_graders(function: FunctionType) -> bool:
    """A wrapper such as `bounded` takes the module's name from what it wraps, but keeps its own globals."""
    return str(function.__globals__.get("__name__")).startswith("linreg_pure.grading.")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(code: CodeType) -> set[str]:
    return {name for part in codes_in(code) for name in part.co_names}


def fingerprint(code: CodeType) -> list[Any]:
    return [
        (c.co_code, c.co_names, [k for k in c.co_consts if not isinstance(k, CodeType | str)])
        for c in codes_in(code)
    ]


def held_by(function: FunctionType) -> Iterator[Any]:
    yield from function.__defaults__ or ()
    for cell in function.__closure__ or ():
        with contextlib.suppress(ValueError):  # it is not set yet
            yield cell.cell_contents


def with_trees(functions: Iterable[FunctionType], text_of: Texts) -> list[Function]:
    """Those whose text can be found and read."""
    found = []
    for live in functions:
        with contextlib.suppress(Exception):
            if text := text_of(live):
                found.append(Function(live, *text))
    return found


@contextlib.contextmanager
def restored(functions: list[Function]) -> Iterator[None]:
    """Give the functions their own code back, whatever is put in its place meanwhile."""
    before = [function.live.__code__ for function in functions]
    try:
        yield
    finally:
        for function, code in zip(functions, before):
            function.live.__code__ = code
