"""All the rules together, and the edits that repeat one of theirs."""

import ast
from collections.abc import Iterator

from . import arithmetic, calls, factors, matrices, moves, names, results, sizes, statements, subscripts
from .edit import Edit
from .scope import Scope

MODULES = [names, results, sizes, arithmetic, factors, matrices, subscripts, calls, moves, statements]
RULES = [rule for module in MODULES for rule in module.RULES]
MOST_REPEATS = 8
DEAREST_REPEAT = 6


def edits_in(scope: Scope) -> list[Edit]:
    edits = [edit for rule in RULES for edit in rule(scope)]
    return [*edits, *repetitions(scope, edits)]


def repetitions(scope: Scope, edits: list[Edit]) -> Iterator[Edit]:
    """The same edit wherever the same text stands, in a line or in all, and those of a family together."""
    groups: dict[tuple[object, ...], dict[ast.AST, Edit]] = {}
    for edit in edits:
        node, pattern, _ = edit.changes[0]
        if len(edit.changes) == 1 and edit.cost <= DEAREST_REPEAT and (text := scope.function.text(node)):
            for line in (getattr(node, "lineno", None), None):
                groups.setdefault((pattern, edit.words, text, line), {}).setdefault(node, edit)
        if edit.family:
            groups.setdefault((edit.family,), {}).setdefault(node, edit)
    distinct = {tuple(group.values()) for group in groups.values() if 1 < len(group) <= MOST_REPEATS}
    for members in (tuple(group.values()) for group in groups.values()):
        if members in distinct:
            distinct.remove(members)
            yield members[0]._replace(
                cost=max(edit.cost for edit in members) + 0.4,
                changes=tuple(change for edit in members for change in edit.changes),
                at=tuple(node for edit in members for node in edit.faulty),
            )
