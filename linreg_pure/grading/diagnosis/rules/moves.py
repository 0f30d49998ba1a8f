"""Edits that move a statement: into a loop, out of one, or once more at the end."""

import ast
from collections.abc import Iterator, Sequence

from ...work.trees import LOOP, Change, callee, read, targets, variable, within, written
from ...work.turns import only_displays
from .edit import Edit, holes
from .scope import Scope

SIMPLE = (ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr)
FURTHEST = 6  # statements that one may be moved past


def before(cost: float, words: str, group: Sequence[ast.stmt], anchor: ast.stmt) -> Edit:
    put = Change(anchor, "\n".join([*holes(len(group)), "_0"]), tuple(group))
    return Edit(cost, words, (*(Change(s, "") for s in group), put), at=tuple(group))


def after(cost: float, words: str, group: Sequence[ast.stmt], anchor: ast.stmt) -> Edit:
    put = Change(anchor, "\n".join(["_0", *holes(len(group))]), tuple(group))
    return Edit(cost, words, (*(Change(s, "") for s in group), put), at=tuple(group))


def working(scope: Scope) -> list[ast.stmt]:
    """The statements that compute. Those of a loop count even if it made no turn."""
    idle = [s for s in scope.statements if isinstance(s, LOOP) and s.body[0] not in scope.statements]
    skipped = [s for loop in idle for s in within(loop)[1:] if isinstance(s, ast.stmt)]
    return sorted((s for s in [*scope.statements, *skipped] if not only_displays(s)), key=lambda s: s.lineno)


def out_of_block(scope: Scope) -> Iterator[Edit]:
    for statement in working(scope):
        parent, block, loops = scope.parents[statement], scope.block(statement), scope.loops(statement)
        returns, rest = isinstance(statement, ast.Return), block[block.index(statement) :]
        if not isinstance(parent, (*LOOP, ast.If)) or (len(block) == 1 and not returns):
            continue
        where, odd = ("`if`", 1.5) if isinstance(parent, ast.If) else ("loop", 0)
        words = f"This line is inside the {where}, and belongs after it: check its indentation."
        later = [s for s in scope.statements if s.lineno > statement.lineno and s not in within(parent)]
        is_kept = any(written(statement) & read(s) for s in [*later, *loops[1:]])
        if returns or is_kept or "self" in scope.locals:  # or else the move would only be a way to delete it
            yield after(odd + (1 if returns else 3.4 if len(rest) == 1 else 4.2), words, [statement], parent)
        if 1 < len(rest) < len(block):
            yield after(odd + 3.8, words, rest, parent)
        if isinstance(statement, ast.Assign) and not odd and not read(statement) & written(parent):
            words = "This line starts afresh on every turn of the loop, and belongs before the loop."
            yield before(2.7, words, [statement], parent)


def from_before_a_loop(scope: Scope) -> Iterator[Edit]:
    """A line, alone or with those that build on it."""
    words = "This line runs only once, before the loop, and is needed afresh on every turn."
    for loop in (s for s in scope.statements if isinstance(s, LOOP)):
        block = scope.block(loop)
        earlier = [s for s in block[: block.index(loop)][-FURTHEST:] if isinstance(s, SIMPLE)]
        for k, statement in enumerate(earlier):
            is_stale = bool(read(statement) & (written(loop) - written(statement)))
            if is_stale or written(statement) & written(loop):
                group = [statement, *(s for s in earlier[k + 1 :] if read(s) & written(statement))]
                for count in {1, len(group)}:
                    yield before(3 if is_stale else 3.9, words, group[:count], loop.body[0])


def from_after_a_block(scope: Scope) -> Iterator[Edit]:
    for loop in (s for s in scope.statements if isinstance(s, LOOP)):
        block = scope.block(loop)
        later = block[block.index(loop) + 1 :][:FURTHEST]
        words = "This line runs only once, after the loop, and belongs inside it: check its indentation."
        for count, last in enumerate(later, 1):
            if not isinstance(last, ast.Return):
                yield after(3 + count / 10, words, later[:count], loop.body[-1])


def stale(scope: Scope) -> Iterator[Edit]:
    """A result that was last computed before the last update: compute it once more."""
    last = scope.tree.body[-1]
    steps = [s for s in working(scope) if isinstance(s, SIMPLE) and targets(s)]
    updates = [s for s in steps if written(s) & read(s) and not isinstance(s, ast.Expr)]
    plain = [s for s in steps if s not in updates and callee(getattr(s, "value", s)) != "copy"]
    for statement in (s for s in plain if isinstance(last, ast.Return) and written(s) & read(last)):
        group = [statement]
        for other in reversed(plain[: plain.index(statement)]):
            if scope.loops(other) and any(written(other) & read(s) for s in group):
                group.insert(0, other)
        if not (changes := [update for update in updates if any(written(update) & read(s) for s in group)]):
            continue
        faulty = [s for s in plain if written(s) & written(statement)][-1]
        if group[1:] and only_keeps(faulty):
            faulty = group[-2]
        words = "This is not computed again after the last update, so what is returned is out of date."
        anchor = last
        if statement in scope.tree.body and len(group) > 1:
            words, anchor = "This comes after the last update, but uses a value from before it.", group.pop()
        elif faulty not in scope.statements:
            words = "This line never runs if there are no steps, and the result is needed then too."
        elif isinstance(scope.parents[faulty], ast.If):
            words = "This is not computed on every turn, so what is returned may be out of date."
        elif all(change.lineno < s.lineno for change in changes for s in [faulty, *group[:-1]]):
            continue  # it is up to date, so its fault is another
        for count in range(1, min(len(group), 4) + 1):
            again = Change(anchor, "\n".join([*holes(count), "_0"]), tuple(group[-count:]))
            yield Edit(2.6 + count / 10, words, (again,), at=(faulty,))


def only_keeps(statement: ast.stmt) -> bool:
    """Whether it is like `costs.append(cost)`, which computes nothing."""
    call = getattr(statement, "value", None)
    return isinstance(call, ast.Call) and callee(call) == "append" and all(map(variable, call.args))


RULES = [out_of_block, from_before_a_loop, from_after_a_block, stale]
