"""Edits to a whole statement: one that is needless, overwrites a total, or updates θ too early."""

import ast
from collections.abc import Iterator

from ...work.trees import (
    LOOP,
    Change,
    base,
    callee,
    is_read,
    read,
    sign_of,
    targets,
    variable,
    within,
    written,
)
from ...work.turns import is_stuck, only_displays
from .arithmetic import OPERATOR, SIGN
from .edit import Edit, edit, holes
from .moves import SIMPLE, working
from .scope import Scope

SEQUENTIAL = "One parameter moves before the other partial derivatives are taken."
EXITS = (ast.Break, ast.Continue)
REMOVABLE = (*SIMPLE, *EXITS, ast.If, ast.For, ast.Assert, ast.Return)
OTHER_SIGNS = {"+": "-", "-": "+", "*": "/+", "/": "*", "//": "/"}


def needless_lines(scope: Scope) -> Iterator[Edit]:
    given = {parameter.arg for parameter in scope.parameters}
    for statement in (s for s in working(scope) if isinstance(s, REMOVABLE) and s is not scope.tree.body[-1]):
        value = getattr(statement, "value", statement)
        calls_the_unwritten = any(callee(node) and scope.is_foreign(node.func) for node in within(statement))
        if isinstance(statement, ast.Assign) and written(statement) & given - read(statement):
            words = "This line throws away a value that the function was given."
            earlier = [s for s in scope.statements if s.lineno < statement.lineno]
            was_used = any(written(statement) & read(s) for s in earlier)
            yield edit(3 if was_used else 1.5, words, statement, "", family=words)
        elif callee(value) == "shuffle" and read(value) & given:
            yield edit(2, "This shuffles one table alone, so the rows lose their targets.", statement, "")
        elif any(isinstance(s, EXITS) for s in [statement, *getattr(statement, "body", [])]):
            yield edit(3, "This line leaves out a part of the work.", statement, "")
        elif not calls_the_unwritten and not getattr(statement, "orelse", None):
            yield edit(3.9, "This line does not belong here.", statement, "")
    for raised in scope.crashed:
        if isinstance(raised, ast.Raise) and "NotImplementedError" in read(raised):
            yield edit(1, "This line is left over from the template: delete it.", raised, "")
    for shown in filter(only_displays, scope.statements):
        if shown in scope.crashed:
            yield edit(1, "This line only shows something, and crashes in doing so.", shown, "")


def inner_loops(scope: Scope) -> Iterator[Edit]:
    for loop in scope.statements:
        if isinstance(loop, ast.For) and scope.loops(loop):
            words = "This inner loop makes many updates, where one is asked for."
            if scope.run.is_descent:
                yield edit(5.2, words, loop.iter, "[__import__('random').choice(list(_0))]")
            body = "\n".join(holes(len(loop.body), 2))
            for outer in scope.indices(loop)[:1] if scope.kind(loop.target).sort == "int" else ():
                change = Change(loop, f"_1 = {outer}\n{body}", (loop.target, *loop.body))
                yield Edit(4.6, "This inner loop is one too many.", (change,))


def idle_counters(scope: Scope) -> Iterator[Edit]:
    for loop in (s for s in scope.statements if isinstance(s, ast.While)):
        for name in sorted(read(loop.test) - written(loop)):
            if is_stuck(loop):
                cost, words = 1.0, "Nothing in this loop changes what it tests, so it never ends."
            else:
                cost, words = 2.5, f"`{name}` stays the same on every turn, so it counts nothing."
            for sign in "+-" if scope.kind_of(name).sort == "int" else "":
                yield Edit(cost, words, (Change(loop.body[-1], f"_0\n{name} {sign}= 1"),), at=(loop,))


def updates(scope: Scope) -> Iterator[Edit]:
    for statement in working(scope):
        if isinstance(statement, ast.AugAssign) and (sign := sign_of(statement)):
            parts = statement.target, statement.value
            for new in OTHER_SIGNS.get(sign, ""):
                words = SIGN if sign in "+-" else OPERATOR
                cost = 4.4 if sign == "-" and scope.run.is_descent else 3.4  # θ −= αg is meant
                yield edit(cost, words, statement, f"_1 {new}= _2", *parts, family=f"{sign} {new}=")


def overwrites(scope: Scope) -> Iterator[Edit]:
    words = "It overwrites the old value, where it should build on it."
    for statement in (s for s in working(scope) if isinstance(s, ast.Assign) and scope.loops(s)):
        target, value = statement.targets[0], statement.value
        if scope.may_be(value, "float", "array") and variable(base(target)) not in {"", *read(value)}:
            for sign in "+-":
                yield edit(3.5, words, statement, f"_1 {sign}= _2", target, value, family=f"{sign}=")


def thrown_away(scope: Scope) -> Iterator[Edit]:
    for statement in (s for s in working(scope) if isinstance(s, ast.Expr) and not targets(s)):
        if scope.kind(statement.value).sort in ("float", "array", "list"):
            for name in sorted(read(statement) & set(scope.variables)):
                words = "The value is computed, and then thrown away."
                yield edit(2, words, statement, f"{name} = _1", statement.value)


def overwritten_too_soon(scope: Scope) -> Iterator[Edit]:
    """An entry that a loop needs on every turn, and itself changes: the pivot, or a row's factor."""
    for node in scope.expressions:
        loops = scope.loops(node)
        is_one_number = isinstance(node, ast.Subscript) and is_read(node) and scope.kind(node).sort == "float"
        if is_one_number and loops and isinstance(loop := loops[0], ast.For):
            table = variable(base(node))
            if table in written(scope.owners[node]) and not (read(node) - {table}) & written(loop):
                words = (
                    f"The loop changes {scope.quote(node, 'an entry')} while it still needs the old value."
                )
                changes = Change(node, "old_entry"), Change(loop, f"old_entry = {ast.unparse(node)}\n_0")
                yield Edit(2.5, words, changes, at=(node,))


def read_again(scope: Scope) -> Iterator[Edit]:
    """An entry that was kept in a variable, and is then read from its table, which has changed meanwhile."""
    for kept in (
        s for s in scope.statements if isinstance(s, ast.Assign) and isinstance(s.value, ast.Subscript)
    ):
        name, text = variable(kept.targets[0]), scope.function.text(kept.value)
        for node in scope.expressions if name and text else ():
            if node.lineno > kept.lineno and is_read(node) and scope.function.text(node) == text:
                yield edit(
                    2.4, f"{scope.quote(node)} has changed by now, and its old value is needed.", node, name
                )


def is_move(statement: ast.Assign | ast.AugAssign) -> bool:
    """Whether it changes a value by a step. To record a cost in a history is none."""
    if isinstance(statement, ast.AugAssign):
        return not isinstance(statement.value, ast.List)
    return bool(written(statement) & read(statement.value)) and callee(statement.value) != "append"


def simultaneous(scope: Scope) -> Iterator[Edit]:
    """Each parameter's update must see the old values of the others: read them from a copy."""
    for loop in (s for s in scope.statements if isinstance(s, LOOP)):
        inside = [
            s for s in within(loop) if isinstance(s, ast.Assign | ast.AugAssign) and s in scope.statements
        ]
        moves = [s for s in inside if is_move(s)]
        stored = {node for s in inside for target in targets(s) for node in within(target)}
        for name in dict.fromkeys(name for s in moves for name in sorted(written(s))):
            first = next(s for s in moves if name in written(s))
            nodes = [node for s in inside[: inside.index(moves[-1]) + 1] for node in within(s)]
            uses = [node for node in nodes if variable(node) == name and is_read(node) and node not in stored]
            if any(node.lineno > first.lineno or not variable(targets(first)[0]) for node in uses):
                copy = f"{name}.copy()" if scope.kind_of(name).is_table else name
                changes = [Change(node, "before_step") for node in uses]
                changes.append(Change(loop.body[0], f"before_step = {copy}\n_0"))
                words, mistake = f"This line changes `{name}`, and a later one needs its old value.", None
                if scope.run.is_descent:
                    words, mistake = SEQUENTIAL, "sequential-update"
                yield Edit(3.3, words, tuple(changes), at=(first,), mistake=mistake)


RULES = [
    needless_lines,
    inner_loops,
    idle_counters,
    updates,
    overwrites,
    thrown_away,
    overwritten_too_soon,
    read_again,
    simultaneous,
]
