"""Edits to how a list or an array is indexed, sliced, copied or typed."""

import ast
from collections.abc import Iterator

from ...work.trees import (
    base,
    callee,
    indices_of,
    is_entry,
    is_int,
    is_read,
    sign_of,
    targets,
    variable,
    written,
)
from .edit import Edit, edit
from .scope import Scope


def subscripts(scope: Scope) -> list[ast.Subscript]:
    return [node for node in scope.expressions if is_entry(node) and not scope.is_module(node.value)]


def other_index(scope: Scope) -> Iterator[Edit]:
    for index in (index for node in subscripts(scope) for index in indices_of(node)):
        if isinstance(index, ast.Slice):
            yield from other_slice(index)
        elif is_int(index):
            for name in scope.indices(index):
                yield edit(4.5, f"The index {scope.quote(index)} is the same on every turn.", index, name)
        elif scope.kind(index).sort == "int":
            for pattern in ("_0 - 1", "_0 + 1"):
                yield edit(6.5, "An index is off by one.", index, pattern)


def other_slice(part: ast.Slice) -> Iterator[Edit]:
    words = "The slice does not take the right entries."
    if part.lower:
        yield edit(3.5 if is_int(part.lower) else 6, words, part.lower, "0", family="lower")
    if part.upper:
        yield edit(5 if part.lower else 3.5, words, part.upper, "None", family="upper")
        yield edit(5.5, words, part.upper, "_0 + 1")
    if part.upper and not part.lower:
        yield edit(5, words, part, "slice(_1, None)", part.upper)
    if part.lower and part.upper:
        yield edit(5, words, part.upper, "_1 + _0", part.lower, family="from the start")


def rows_and_columns(scope: Scope) -> Iterator[Edit]:
    for node in subscripts(scope):
        table, indices, kind, quoted = node.value, indices_of(node), scope.kind(node.value), scope.quote(node)
        has_slice = any(isinstance(index, ast.Slice) for index in indices)
        order = "The two indices are in the wrong order."
        if len(indices) == 2:
            words = f"{quoted} mixes up rows and columns." if has_slice else order
            yield edit(3.2, words, node, "_1[_3, _2]", table, *indices, family=f"swap {has_slice}")
        elif isinstance(table, ast.Subscript):
            yield edit(3.2, order, node, "_1[_3][_2]", table.value, table.slice, node.slice)
        elif kind.is_matrix and not has_slice and getattr(scope.parents[node], "slice", node) is node:
            column = "_1[:, _2]" if kind.sort == "array" else "[row[_2] for row in _1]"
            words = f"{quoted} is a row, where a column belongs."
            yield edit(3.5, words, node, column, table, node.slice, family="column")


def whole_for_part(scope: Scope) -> Iterator[Edit]:
    """y for y[i]. The arguments of one call are changed together too, as X and y must be."""
    for node in scope.expressions:
        kind, parent = scope.kind(node), scope.parents[node]
        is_owner = isinstance(parent, ast.Attribute | ast.Subscript) and parent.value is node
        if not (variable(node) and is_read(node) and kind.is_table) or is_owner or callee(parent) == "len":
            continue
        words = f"All of {scope.quote(node, 'a table')} is used, where one part of it belongs."
        for i in scope.indices(node)[:2]:
            yield edit(4.5, words, node, f"_0[{i}]", family=f"[{i}] in {id(parent)}")


def as_its_partner(scope: Scope) -> Iterator[Edit]:
    """X and y must be cut alike: give one the rows that are taken of the other."""
    taken = [node for node in subscripts(scope) if is_read(node) and scope.kind(node.value).is_table]
    batches = [node for node in taken if len(scope.kind(node).shape) == len(scope.kind(node.value).shape)]
    for node in scope.expressions:
        table = node.value if node in taken else node
        is_owner = isinstance(scope.parents[node], ast.Attribute | ast.Subscript)
        for other in batches if variable(table) and is_read(node) and not is_owner else ():
            same_rows = scope.kind(table).shape[:1] == scope.kind(other.value).shape[:1]
            is_near = scope.counters[node] == scope.counters[other] and callee(scope.parents[node]) != "len"
            if same_rows and is_near and variable(table) != variable(other.value):
                partner = scope.quote(other, "its partner")
                words = f"{scope.quote(node)} does not hold the same examples as {partner}."
                yield edit(3.3, words, node, "_1[_2]", table, indices_of(other)[0])


def filled_in(scope: Scope) -> set[str]:
    """The variables that are appended to, added to, or set entry by entry."""
    pairs = [(statement, target) for statement in scope.statements for target in targets(statement)]
    return {variable(base(t)) for s, t in pairs if isinstance(s, ast.Expr | ast.AugAssign) or not variable(t)}


def part_for_whole(scope: Scope) -> Iterator[Edit]:
    for node in filter(is_read, subscripts(scope)):
        quoted, index = scope.quote(node), scope.function.text(node.slice)
        words = f"{quoted} takes one part, where the whole belongs."
        yield edit(5, words, node, "_1", node.value, family=f"[{index}] on line {node.lineno}")
        is_handed_on = isinstance(scope.parents[node], ast.Call | ast.Assign | ast.Tuple)
        if is_handed_on and scope.kind(node.slice).sort == "int" and scope.kind(node.value).is_table:
            words = f"{quoted} is one example on its own, where a batch that holds one example is needed."
            yield edit(5, words, node, "_1[_2 : _2 + 1]", node.value, node.slice, family="batch of one")


def missing_copies(scope: Scope) -> Iterator[Edit]:
    for node in scope.values:
        kind = scope.kind(node)
        rows = "[list(row) for row in _0]"
        if variable(node) and kind.is_table and isinstance(scope.owners[node], ast.Assign | ast.Expr):
            words = f"This does not copy {scope.quote(node, 'it')}: both names stand for one {kind.sort}."
            pattern = rows if kind.sort == "list" and kind.is_matrix else "_0.copy()"
            mistake = "sequential-update" if scope.run.is_descent and scope.loops(node) else None
            yield edit(3, words, node, pattern, mistake=mistake, family="copy")
        if (
            isinstance(node, ast.Subscript)
            and kind.sort == "array"
            and isinstance(scope.owners[node], ast.Assign)
        ):
            words = f"{scope.quote(node)} is not a copy, but a view: it changes when the array does."
            yield edit(3.2, words, node, "_0.copy()", family="view")
        if sign_of(node) == "*" and kind.sort == "list" and kind.is_matrix:
            yield edit(1.5, "Every row of this table is one and the same list.", node, rows)


def types(scope: Scope) -> Iterator[Edit]:
    for node in scope.values:
        if scope.kind(node).is_whole and written(scope.owners[node]) & filled_in(scope):
            words = "This array holds integers, so it cannot take the decimals that are stored in it."
            yield edit(1.5, words, node, "_0.astype(float)", family="floats")
    for node in filter(scope.crashed_in, scope.expressions):
        if is_read(node) and scope.kind(node).sort == "list":
            words = f"{scope.quote(node, 'One value here')} is a list, and is used as if it were an array."
            cost = 3.5 if sign_of(scope.parents[node]) else 5
            yield edit(cost, words, node, f"{scope.numpy('array')}(_0)", family="arrays")


RULES = [other_index, rows_and_columns, whole_for_part, as_its_partner, part_for_whole, missing_copies, types]
