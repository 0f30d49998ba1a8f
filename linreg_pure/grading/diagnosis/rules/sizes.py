"""Edits to whole numbers: a size, a loop's bounds, a test."""

import ast
from collections.abc import Iterator

from ...work.trees import callee, is_int, is_number, is_read, sign_of, variable
from .edit import Edit, edit
from .scope import Scope

RANGES = ("range", "arange", "xrange", "trange")
DRAWS = ("randint", "randrange", "integers")
LIMITS = ("clip", "min", "max", "minimum", "maximum")
COMPARISONS: dict[type, list[str]] = {
    ast.Lt: ["<=", ">", "!="], ast.LtE: ["<", ">="], ast.Gt: [">=", "<", "!="],
    ast.GtE: [">", "<="], ast.Eq: ["!="], ast.NotEq: ["==", ">", "<"],
}  # fmt: skip


def is_size(scope: Scope, node: ast.AST) -> bool:
    """Whether an expression is a count, and not a counter or a sum of counts."""
    if isinstance(node, ast.Subscript):
        return "shape" in (getattr(node.value, "attr", ""), callee(node.value))
    if callee(node) in ("len", "size") or getattr(node, "attr", "") == "size":
        return True
    is_plain = bool(variable(node)) and variable(node) not in scope.counters[node]
    return is_plain and is_read(node) and scope.kind(node).sort == "int" and not scope.is_foreign(node)


def is_a_loops_range(scope: Scope, node: ast.AST) -> bool:
    return callee(node) in RANGES and getattr(scope.parents[node], "iter", None) is node


def other_size(scope: Scope) -> Iterator[Edit]:
    for node in (node for node in scope.expressions if is_size(scope, node)):
        old, quoted = scope.kind(node).value, scope.quote(node)
        parent = scope.parents[node]
        if isinstance(parent, ast.Compare) and any(map(is_number, [parent.left, *parent.comparators])):
            continue  # another size would only switch the test off
        is_bound = is_a_loops_range(scope, parent)
        for new, text in scope.sizes.items():
            was, should = scope.run.counts.get(old or 0), scope.run.counts.get(new)
            if not was or not should or was == should:
                words = f"{quoted} is not the size that belongs here."
            elif is_bound:
                words = f"It runs once for each {was}, and should run once for each {should}."
            else:
                words = f"{quoted} counts the {was}s, not the {should}s."
            if new != old:
                has_a_name = any(kind.value == new for kind in scope.known_at(node).values())
                yield edit(3 if not variable(node) else 2.8 if has_a_name else 3.6, words, node, text)
        yield edit(5, f"{quoted} does not belong here.", node, "1")
        words = "The loop's bounds are off by one." if is_bound else f"{quoted} is off by one."
        for pattern in ("_0 - 1", "_0 + 1"):
            yield edit(4.5 if callee(parent) in RANGES else 6.5, words, node, pattern)


def is_limit(scope: Scope, node: ast.AST) -> bool:
    """Whether a number is a bound on data, or a threshold for them."""
    parent = scope.parents[node]
    if isinstance(parent, ast.UnaryOp | ast.keyword):
        return is_limit(scope, parent)
    if isinstance(parent, ast.Compare):
        return any(scope.kind(side).sort in ("float", "array") for side in (parent.left, *parent.comparators))
    return callee(parent) in LIMITS and scope.kind(parent).sort != "int"


def fixed_number(scope: Scope) -> Iterator[Edit]:
    """A number that is right for the course's data alone: 97 examples, 2 parameters, 1500 steps."""
    for node in filter(is_number, scope.expressions):
        parent, number = scope.parents[node], node.value
        sign = sign_of(parent)
        is_doubling = number == 2 and sign in ("*", "/") and scope.kind(parent).sort != "list"
        if number >= 2 and number % 1 == 0 and sign not in ("**", "+", "-") and not is_doubling:
            mistake = None if scope.run.is_odd or is_limit(scope, node) else "fixed-size"
            for size, text in scope.sizes.items():
                things = f"the number of {scope.run.counts[size]}s" if size in scope.run.counts else "a size"
                words = f"It takes {things} to be {{:g}}, whatever it is given."
                words = words if mistake else f"The number {number:g} does not suit every input."
                yield edit(2.2, words.format(number), node, text, mistake=mistake)
                if number > 4 and number % 2 == 0:
                    yield edit(3, words.format(number / 2), node, f"2 * {text}", mistake=mistake)
        for name, kind in scope.known_at(node).items():
            if name in scope.unused and kind.sort in ("int", "float"):
                words = f"The number {scope.quote(node)} stands where a variable belongs."
                yield edit(4.5 if number in (0, 1, 2) else 2, words, node, name)


def loop_bounds(scope: Scope) -> Iterator[Edit]:
    for node in (node for node in scope.expressions if callee(node) in (*RANGES, *DRAWS) and node.args):
        is_draw = callee(node) in DRAWS
        what = "loop" if is_a_loops_range(scope, node) else "range"
        words = "It draws from the wrong range." if is_draw else f"The {what} {{}}: check its bounds."
        start, stop = node.args[:2] if len(node.args) > 1 else (None, node.args[0])
        if start and not (is_int(start) and start.value == 0):
            cost = 2 if is_int(start) else 5
            yield edit(cost, words.format("starts too late"), start, "0", family="start")
        elif not is_draw and len(node.args) < 3:
            yield edit(5.5, words.format("starts too early"), node, "_1(1, _2)", node.func, stop)
            for outer in scope.indices(node)[:1]:
                yield edit(5, words.format("starts too early"), node, f"_1({outer}, _2)", node.func, stop)
        if sign_of(stop) in ("+", "-") and is_int(stop.right):
            how = "stops too early" if sign_of(stop) == "-" else "runs too far"
            yield edit(2, words.format(how), stop, "_1", stop.left, family="stop")


def tests(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        parent = scope.parents[node]
        if isinstance(node, ast.Compare) and len(node.ops) == 1:
            for sign in COMPARISONS.get(type(node.ops[0]), []):
                words = "The comparison is not the right one."
                yield edit(4.5, words, node, f"_1 {sign} _2", node.left, *node.comparators)
        if isinstance(parent, ast.If | ast.IfExp) and parent.test is node:
            for cost, pattern in [(4.8, "False"), (5.2, "True")]:
                yield edit(cost, "This test sends a case down the wrong branch.", node, pattern)


RULES = [other_size, fixed_number, loop_bounds, tests]
