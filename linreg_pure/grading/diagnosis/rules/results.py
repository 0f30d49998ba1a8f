"""Edits to what is handed back: which results, in which order, and under which attribute."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations

from ...work.trees import Change, callee, variable, within, written
from ...work.turns import only_displays
from .edit import Edit, alike, edit, holes
from .scope import Scope

MOST_RESULTS = 3


def other_results(scope: Scope) -> Iterator[Edit]:
    for statement in scope.statements:
        if not isinstance(statement, ast.Return) or not (value := statement.value):
            continue
        parts = list(value.elts) if isinstance(value, ast.Tuple | ast.List) else [value]
        if len(parts) > MOST_RESULTS + 1:
            continue
        old, returned = holes(len(parts)), set(map(variable, parts))
        for order in list(permutations(old))[1:] if len(parts) <= MOST_RESULTS else ():
            yield edit(1.8, "The results are in the wrong order.", value, ", ".join(order), *parts)
        for size in range(1, len(parts)):
            for kept in combinations(old, size):
                yield edit(4, "It returns more than is asked for.", value, ", ".join(kept), *parts)
        others = [
            n for n, kind in scope.known_at(statement).items() if kind.sort != "int" and n not in returned
        ]
        words = "A result is missing from what it returns."
        for new in others if len(parts) < MOST_RESULTS else ():
            for order in ((*old, new), (new, *old)):
                yield edit(3 if new in scope.unused else 5.5, words, value, ", ".join(order), *parts)
        for two in permutations(others[-4:], 2) if len(parts) == 1 else ():
            yield edit(5, "Results are missing from what it returns.", value, ", ".join(["_0", *two]))


def no_return(scope: Scope) -> Iterator[Edit]:
    last = scope.tree.body[-1]
    if last not in scope.statements or any(isinstance(s, ast.Return) and s.value for s in scope.statements):
        return
    words = "The function ends without returning its result."
    cost = 5 if "self" in scope.locals else 1
    if isinstance(last, ast.Expr):
        yield edit(cost, words, last, "return _1", last.value)
    if only_displays(last):
        shown = [part for node in within(last) if callee(node) for part in node.args]
        shown += [node.value for node in within(last) if isinstance(node, ast.FormattedValue)]
        for value in (value for value in shown if not isinstance(value, ast.Constant | ast.JoinedStr)):
            yield edit(cost, "It prints its result, and must return it.", last, "return _1", value)
    kept = "" if isinstance(last, ast.Return) else "_0\n"
    end = [node for node in within(last) if isinstance(node, ast.stmt)][-1]
    latest = [name for name, (_, kind) in scope.variables.items() if kind.sort != "int"][::-1]
    for size, among in [(1, 10), (2, 8), (3, 4)]:
        for order in permutations(dict.fromkeys([*latest[:among], *updated(scope)]), size):
            yield Edit(cost + size, words, (Change(last, f"{kept}return {', '.join(order)}"),), at=(end,))


def updated(scope: Scope) -> list[str]:
    """The parameters that the function gives new values, as a descent does θ."""
    return [p.arg for p in scope.parameters if p.arg in written(scope.tree)][:2]


def unpacking(scope: Scope) -> Iterator[Edit]:
    words = "This gives several values, and all of them are taken for one."
    for statement in scope.statements:
        if isinstance(statement, ast.Assign) and not isinstance(statement.targets[0], ast.Tuple):
            kind = scope.kind(statement.value)
            for k in range(min(kind.shape[0], 4) if kind.sort == "tuple" else 0):
                yield edit(2.5, words, statement.value, f"_0[{k}]")


def other_attribute(scope: Scope) -> Iterator[Edit]:
    """The result is kept under another name than the task asks for, or in a local variable."""
    wanted = [f"self.{name}" for name in scope.run.job.attributes or []]
    mine = dict.fromkeys(
        name for name in map(variable, scope.expressions) if "." in name and name not in wanted
    )
    for new in wanted:
        for old in mine:
            uses = [node for node in scope.parents if variable(node) == old]
            words = f"`{old}` is not the attribute that the assignment asks for."
            yield Edit(2 if alike(old, new) else 6, words, tuple(Change(node, new) for node in uses))
        name = new.removeprefix("self.")
        if name in scope.locals and name not in {p.arg for p in scope.parameters}:
            uses = [node for node in scope.owners if variable(node) == name]
            words = f"`{name}` is a local variable, so the object does not keep it."
            yield Edit(2.5, words, tuple(Change(node, new) for node in uses))


RULES = [other_results, no_return, unpacking, other_attribute]
