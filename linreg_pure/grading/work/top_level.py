"""Which top-level statements the graded functions need. The others, such as a training run, are never run.

The last three functions find those among them that a graded function may rely on all the same.
"""

import ast
import builtins
import dis
import inspect
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib import import_module
from types import CodeType
from typing import Any

from ..model import Unit
from .functions import codes_in, compiled
from .rewriting import drop_unknowns, parts_of, rewritten
from .sources import Source
from .trees import COMPREHENSION

DEFINITION = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORT = (ast.Import, ast.ImportFrom)
OWN_SCOPE = (*DEFINITION, ast.Lambda, *COMPREHENSION)
REACH_ANY_NAME = {"exec", "globals", "locals", "vars"}


class Statement:
    def __init__(self, source: Source, unit: Unit, node: ast.stmt, guarded: bool) -> None:
        self.node, self.place, self.guarded = node, source.place(unit, node.lineno), guarded
        self.key = f"{unit}:{node.lineno}:{node.col_offset}"
        self.parts = list(outer_nodes(node))
        self.defines = {name for part in self.parts for name in defined_by(part)}
        self.assigns = {p.id for p in self.parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
        self.alters = {name for part in self.parts for name in altered_by(part)}
        self.clobbers: set[str] = set()  # the functions that it must not replace

    @property
    def binds(self) -> set[str]:
        return self.defines | self.assigns | self.alters

    @cached_property
    def code(self) -> CodeType:
        return compiled(rewritten(self.node, self.guarded), self.place.unit)

    @cached_property
    def reads(self) -> set[str]:
        try:
            return global_names(self.code)
        except (SyntaxError, RecursionError):  # such as a stray `return`; running it reports the error
            return set()

    @cached_property
    def borrowings(self) -> list[ast.alias | ast.Attribute]:
        """Wherever it may take a name from another module."""
        return [part for part in parts_of(self.node) if isinstance(part, ast.alias | ast.Attribute)]

    @property
    def star_import(self) -> str:
        """The module of `from module import *`, which is also how `%run` is read."""
        match self.node:
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")], level=0):
                return module
        return ""

    def has(self, *kinds: type) -> bool:
        return any(isinstance(part, kinds) for part in self.parts)


def statements(source: Source, guarded: bool, own_modules: set[str]) -> list[Statement]:
    """The statements of a file. Those under `if __name__ == "__main__"` count if they alone set a name."""
    found = [
        (Statement(source, unit, piece, guarded), inner is not node)
        for unit, node in source.nodes
        for inner in (node.body if isinstance(node, ast.If) and is_main_test(node.test) else [node])
        for piece in one_name_each(inner)
    ]
    outside = {name for s, in_main in found if not in_main for name in s.defines | s.assigns}
    kept = [s for s, in_main in found if not (in_main and outside & s.binds)]
    kept = without_rivals(without_edits(source, kept), own_modules)
    settle_names(kept)
    return kept


def as_written(source: Source) -> list[Statement]:
    """The statements of a notebook as Jupyter would run them."""
    found = [
        Statement(source, unit, piece, False) for unit, node in source.nodes for piece in one_name_each(node)
    ]
    return without_edits(source, found)


def without_edits(source: Source, statements: list[Statement]) -> list[Statement]:
    """Of a given cell that was edited, only what binds new names is kept, such as one more import."""
    given = {name for s in statements if source.origins.get(s.place.unit) == "given" for name in s.binds}
    edited = [s for s in statements if source.origins.get(s.place.unit) == "edited"]
    dropped = {s for s in edited if s.binds & given or not s.binds}
    return [s for s in statements if s not in dropped]


def up_to(statements: list[Statement], units: set[Unit]) -> list[Statement]:
    """The statements of these cells. Later ones count only for the names that these do not bind."""
    earlier = [s for s in statements if s.place.unit._replace(magic=None) in units]
    bound = {name for s in earlier for name in s.defines | s.assigns}
    return earlier + [s for s in statements[len(earlier) :] if not s.binds & bound]


def without_rivals(statements: list[Statement], own_modules: set[str]) -> list[Statement]:
    """A package's namesake, imported further down to compare with, must not replace the student's work."""
    kept, written = [], set[str]()
    for s in statements:
        if isinstance(s.node, DEFINITION):
            written.add(s.node.name)
        elif (
            isinstance(s.node, ast.ImportFrom)
            and not s.node.level
            and str(s.node.module).split(".")[0] not in own_modules
        ):
            if s.defines & written:
                continue
            s.clobbers = set(written) if "*" in s.defines else set()
        kept.append(s)
    return kept


def settle_names(statements: list[Statement]) -> None:
    """Keep `cost = cost(X, y, theta)` from replacing a function, and count names set through `global`."""
    imported = {name for s in statements if s.has(*IMPORT) for name in s.defines}
    functions = {name for s in statements for name in s.defines} | set(vars(builtins))
    set_by = {
        s.node.name: {name for n in parts_of(s.node) if isinstance(n, ast.Global) for name in n.names}
        for s in statements
        if isinstance(s.node, ast.FunctionDef)
    }
    for s in statements:
        if isinstance(s.node, ast.Assign) and old_name(s.node) in functions:
            s.defines |= s.assigns
        s.clobbers |= (s.assigns & functions) - s.defines
        s.assigns -= functions
        s.alters -= imported - {root(part) for part in s.parts if is_stored_into(part)}  # `np.float = float`
        for part in s.parts:
            if isinstance(part, ast.Call) and isinstance(part.func, ast.Name):
                s.assigns |= set_by.get(part.func.id, set())


def needed(statements: list[Statement], names: Iterable[str]) -> list[Statement]:
    """The statements that give these names their values, and those that they need in turn."""
    wanted, chosen = {"*", *names}, set[Statement]()
    while fresh := [s for s in statements if s not in chosen and wanted & s.binds]:
        chosen.update(fresh)
        wanted.update(*(s.reads for s in fresh))
    return [s for s in statements if s in chosen]


def run(statement: Statement, namespace: dict[str, Any]) -> None:
    functions = {name: namespace[name] for name in statement.clobbers if name in namespace}
    try:
        if inspect.iscoroutine(waiting := eval(statement.code, namespace)):  # a notebook allows `await` here
            import_module("asyncio").run(waiting)
        if statement.star_import and not re.search(r"import\W*\*", statement.place.text):
            names = vars(sys.modules[statement.star_import])  # `%run` brings `_private` names too
            namespace.update({name: names[name] for name in names if not name.startswith("__")})
    except NameError:
        if not isinstance(statement.node, DEFINITION):
            raise
        drop_unknowns(statement.node, {*namespace, *vars(builtins)})
        exec(compiled(statement.node, statement.place.unit), namespace)
    finally:
        for name in statement.clobbers:
            namespace.pop(name, None)
        namespace.update(functions)
    if isinstance(statement.node, DEFINITION):
        import_ahead(statement, dict(namespace))


def import_ahead(definition: Statement, namespace: dict[str, Any]) -> None:
    """Do a function's imports now, off the task's clock. A package that is missing is reported at the end."""
    missing = []
    for node in parts_of(definition.node):
        if isinstance(node, IMPORT):
            try:
                exec(compiled(node, definition.place.unit), namespace)
            except ModuleNotFoundError as error:
                missing.append(error)
            except Exception:  # the call will meet it again
                continue
    if missing:
        raise missing[0]


def taken_from_others(source: Source) -> set[str]:
    """The names that a file may expect of the modules it imports."""
    nodes = [node for _, top in source.nodes for node in parts_of(top)]
    aliases = [node for node in nodes if isinstance(node, ast.alias)]
    modules = {(alias.asname or alias.name).split(".")[0] for alias in aliases}
    names = {alias.name for alias in aliases}
    names |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and root(node) in modules}
    if "*" in names:
        variables = [node for node in nodes if isinstance(node, ast.Name)]
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        names |= (
            {v.id for v in variables} - parameters - {v.id for v in variables if isinstance(v.ctx, ast.Store)}
        )
    return names


def is_main_test(test: ast.expr) -> bool:
    return ast.unparse(test) in ("__name__ == '__main__'", "'__main__' == __name__")


def one_name_each(node: ast.stmt) -> list[ast.stmt]:
    """Split `import a, b`, so that a missing `a` does not take `b` with it."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.copy_location(ast.ImportFrom(node.module, [a], node.level), node) for a in node.names]
    return [node]


def outer_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, short of the insides of functions, classes and comprehensions."""
    yield node
    if not isinstance(node, OWN_SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from outer_nodes(child)


def defined_by(node: ast.AST) -> list[str]:
    """The names that a def, a class, an import or `f = lambda …` binds."""
    if isinstance(node, DEFINITION):
        return [node.name]
    if isinstance(node, ast.alias):
        return [(node.asname or node.name).split(".")[0]]
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    return []


def old_name(node: ast.Assign) -> str:
    """The g of `f = g`, or the f of `f = wrap(f)`."""
    if isinstance(node.value, ast.Call) and node.value.args:
        return root(node.value.args[0]) if root(node.value.args[0]) == root(node.targets[0]) else ""
    return node.value.id if isinstance(node.value, ast.Name) else ""


def altered_by(node: ast.AST) -> list[str]:
    """The a of `a.b = …`, `a[i] = …`, `a.append(…)`, `setattr(a, …)` or `@add(a)`."""
    if is_stored_into(node):
        return [root(node)]
    if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
        if isinstance(call.func, ast.Attribute) and isinstance(call.func.value, ast.Name):
            return [call.func.value.id]
        if root(call.func) == "setattr":
            return [root(argument) for argument in call.args[:1]]
    if isinstance(node, ast.FunctionDef):
        return [root(a) for call in node.decorator_list if isinstance(call, ast.Call) for a in call.args]
    return []


def is_stored_into(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)


def root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def global_names(code: CodeType) -> set[str]:
    instructions = (instruction for part in codes_in(code) for instruction in dis.get_instructions(part))
    return {i.argval for i in instructions if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")}


def relied_on(statements: list[Statement], name: str) -> list[Statement]:
    """The statements behind a name, followed into other files through `helpers.f` and `import f as g`."""
    names = {name}
    while True:
        used = needed(statements, names)
        modules = {module for s in used if s.has(*IMPORT) for module in s.defines}
        more = {taken for s in used for taken in taken_from(modules, s)}
        if more <= names:
            return used
        names |= more


def taken_from(modules: set[str], statement: Statement) -> Iterator[str]:
    for node in statement.borrowings:
        match node:
            case ast.alias(name=name):
                yield name
            case ast.Attribute(value=ast.Name(id=module), attr=name) if module in modules:
                yield name


def may_matter(statements: list[Statement], used: list[Statement], graded: set[str]) -> Iterator[Statement]:
    """The top-level calls that could change a variable of the used statements, as `fill(TABLE)` does."""
    variables = {name for s in used for name in s.assigns}
    helpers = {name for s in statements if isinstance(s.node, DEFINITION) for name in s.defines} - graded
    for statement in statements:
        names = {part.id for part in statement.parts if isinstance(part, ast.Name)}
        if statement in used or not statement.has(ast.Call) or not names & (helpers | REACH_ANY_NAME):
            continue
        called = [s for s in needed(statements, names & helpers) if s.defines & helpers]
        reads = names.union(*(s.reads for s in called))
        if reads & (REACH_ANY_NAME | variables):
            yield statement
