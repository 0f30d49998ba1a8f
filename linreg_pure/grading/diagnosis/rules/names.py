"""Edits to names: the wrong variable, a global, a misspelling, a missing import."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from difflib import get_close_matches

from ...work.trees import Change, base, callee, is_read, read, sign_of, targets, variable, written
from .edit import Edit, alike, edit
from .scope import UNKNOWN, Scope
from .watching import Kind

MODULES = {"np": "numpy", "numpy": "numpy", "math": "math", "random": "random", "copy": "copy"}
SIZE_NAME = re.compile(r"[mnd]|n_.*|num.*|.*(size|count|len|samples|examples|features)", re.IGNORECASE)
UNLIKE = {("float", "int"): 2, ("array", "float"): 2, ("float", "list"): 2.5}


def distance(old: Kind, new: Kind) -> float | None:
    """How unlike two kinds are; None if one would hardly be written for the other."""
    if UNKNOWN in (old, new) or (old.sort, old.shape) == (new.sort, new.shape):
        return 0
    if old.is_table and new.is_table:
        return 1 if len(old.shape) == len(new.shape) else 1.5
    return UNLIKE.get((min(old.sort, new.sort), max(old.sort, new.sort)))


def other_variable(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        old, kind = variable(node), scope.kind(node)
        if not old or not is_read(node) or scope.is_foreign(node):
            continue
        if kind.sort == "other" and not scope.crashed_in(node):
            continue
        indices, quoted = scope.indices(node), scope.quote(node)
        is_left_over = isinstance(scope.owners[node], ast.Return) and is_only_a_start(scope, old)
        for new, other in scope.known_at(node).items():
            gap = distance(UNKNOWN if kind.sort == "other" else kind, other)
            are_sizes = {kind.value, other.value} <= set(scope.sizes) and not {old, new} & set(indices)
            if new == old or gap is None or are_sizes:  # another rule has better words for sizes
                continue
            if (
                other.sort in ("list", "int")
                and new in written(scope.owners[node])
                and sign_of(scope.parents[node])
            ):
                continue  # a += a or k *= k in a loop could fill all memory
            cost = max(3.2, 5 + gap - 2.5 * (new in scope.unused) - alike(old, new))
            if old in indices and new in indices:
                yield edit(3.5, f"{quoted} is the wrong index here.", node, new)
            elif is_left_over:
                words = f"It returns {quoted} untouched: the work goes into another variable."
                yield edit(cost - 1.2, words, node, new)
            elif makers := makers_from(scope, old, new, node):
                words = f"`{new}` is right as it is, and this line makes a wrong value of it."
                yield edit(cost, words, node, new)._replace(at=makers)
            else:
                cost += 1.5 * bool({old, new} & set(indices)) - 1.5 * (kind is UNKNOWN)
                yield edit(cost, f"{quoted} is not the variable that belongs here.", node, new)


def makers_from(scope: Scope, old: str, new: str, use: ast.AST) -> tuple[ast.AST, ...]:
    """The line that makes `old` from `new`, for this one use. To write `new` there is to undo that line."""
    simple = [s for s in scope.statements if not hasattr(s, "body")]
    users = [s for s in simple if old in read(s) - written(s)]
    makers = [s for s in simple if old in written(s) and new in read(s)]
    return tuple(makers[-1:]) if users == [scope.owners[use]] else ()


def is_only_a_start(scope: Scope, name: str) -> bool:
    """Whether a variable is set just once, to a zero or a copy, as templates do."""
    setters = [statement for statement in scope.statements if name in written(statement)]
    if len(setters) != 1 or not isinstance(setter := setters[0], ast.Assign):
        return False
    values = setter.value.elts if isinstance(setter.value, ast.Tuple) else [setter.value]
    value = dict(zip(map(variable, targets(setter)), values)).get(name, setter)
    return isinstance(value, ast.Constant) or callee(value) in ("copy", "zeros", "zeros_like")


def foreign_names(scope: Scope) -> Iterator[Edit]:
    """A name that the function is not given. Every use of it is replaced at once."""
    uses: dict[str, list[ast.AST]] = {}
    for node in filter(scope.is_foreign, scope.owners):
        uses.setdefault(variable(node), []).append(node)
    for name, nodes in uses.items():
        nodes.sort(key=lambda node: not scope.crashed_in(node))
        if scope.owners[nodes[0]] in scope.statements:
            for cost, words, new, mistake in meanings(scope, name, nodes[0]):
                yield Edit(cost, words, tuple(Change(node, new) for node in nodes), mistake=mistake)
            for cost, words, line in missing_lines(scope, name, nodes):
                yield Edit(cost, words, (Change(scope.tree.body[0], f"{line}\n_0"),), at=(nodes[0],))


def outside(scope: Scope, name: str) -> str:
    return f"It uses the global {name}" if name in scope.globals else f"{name} is not defined in the function"


def meanings(scope: Scope, name: str, node: ast.AST) -> Iterator[tuple[float, str, str, str | None]]:
    """What a foreign name may stand for: the cost, the words, the replacement, and the mistake's id."""
    said, kind = outside(scope, name), scope.kind(node)
    if scope.is_called(node):
        known = [word for word, value in (vars(builtins) | scope.globals).items() if callable(value)]
        for new in get_close_matches(name, known, 4, 0.5):
            yield 2, f"No function is called {name}.", new, None
        if name in ("mean", "average"):
            yield 2, f"No function is called {name}.", "sum", None
        return
    for new, other in scope.known_at(node).items():
        if distance(kind, other) is not None:
            cost = 3 - (new in scope.unused) - 1.2 * alike(name, new)
            yield cost, f"{said}. Work with what the function is given, or has computed.", new, None
    if kind.sort in ("int", "float", "unknown"):
        for size, text in scope.sizes.items():
            things = scope.run.counts.get(size)
            meaning = f", where the number of {things}s belongs" if things else ""
            cost = (1.3 if things == "example" else 1.5) + (not SIZE_NAME.fullmatch(name))
            yield cost, f"{said}{meaning}. Take sizes from the arguments.", text, "fixed-size"
            yield 3, f"{said}. Take sizes from the arguments.", f"{text} - 1", "fixed-size"
        yield 3, f"{said}, and the call does not give it.", "1", None


def missing_lines(scope: Scope, name: str, nodes: list[ast.AST]) -> Iterator[tuple[float, str, str]]:
    """The lines that would give a foreign name a value."""
    homes = [home for home in ("numpy", "numpy.linalg", "math") if name in vars(sys.modules.get(home, sys))]
    if name not in scope.globals and name in MODULES:
        yield 1, f"{name} is used, but has not been imported.", f"import {MODULES[name]} as {name}"
    elif name not in scope.globals and homes and len(name) > 1:
        yield 1.8, f"{name} is used, but has not been imported.", f"from {homes[0]} import {name}"
    is_filled = any(base(target) in nodes for s in scope.statements for target in targets(s))
    if is_filled and scope.may_be(nodes[0], "list"):
        yield 2, f"{outside(scope, name)}. Each call needs one of its own.", f"{name} = []"


def order_of_parameters(scope: Scope) -> Iterator[Edit]:
    """The names of the graded function's parameters may show the order that it expects."""
    words, given = "The parameters are not in the order in which it is called.", scope.parameters
    if scope.function is scope.run.functions[0]:
        slots = scope.run.job.call.steps[0].slots
        meant = [next((p for p in given if p.arg.lower() in slot.spellings), None) for slot in slots]
        changes = [Change(p, other.arg) for p, other in zip(given, meant) if other and other is not p]
        renamed = {p.arg for p in given if p in [change.node for change in changes]}
        if changes and {change.pattern for change in changes} == renamed:
            yield Edit(1, words, tuple(changes), at=(changes[0].node,))


RULES = [other_variable, foreign_names, order_of_parameters]
