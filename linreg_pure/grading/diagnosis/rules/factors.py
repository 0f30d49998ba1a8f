"""Edits that add what a formula lacks: a constant factor, a square, a variable."""

import ast
from collections.abc import Iterator

from ...work.trees import base, callee, is_number, is_read, sign_of, variable, within
from .arithmetic import SUMS
from .edit import Edit, edit
from .matrices import sides
from .scope import Scope
from .watching import Kind

# The factors that slips in 2 and m leave, with m for the number of examples.
FACTORS = {
    "_0 / 2": 4, "2 * _0": 4, "_0 / m": 4, "_0 / (2 * m)": 4.2, "2 * m * _0": 4.4, "m * _0": 4.6,
    "2 * _0 / m": 4.6, "m * _0 / 2": 6, "4 * _0": 4.3, "_0 / 4": 4.3,
}  # fmt: skip
RESHAPES = ("reshape", "flatten", "ravel", "squeeze", "copy", "array", "asarray", "tolist", "item")
CANCELS = "Values of opposite sign cancel here, where each should count by its size."
CONSTANT = "A constant factor is missing or wrong, here or elsewhere on the way to the result."
FACTOR, TERM, DIVISION = "A factor is missing.", "A term is missing.", "A division is missing."


def terms(scope: Scope) -> dict[ast.expr, float]:
    """The whole values and the terms of sums, each with how odd a place it is for a factor."""
    sums = [node for node in scope.expressions if sign_of(node) in ("+", "-")]
    nodes = [*scope.values, *(part for total in sums for part in (total.right, total.left))]
    return {
        node: oddness(scope, node) for node in nodes if scope.kind(node).is_numeric and not is_number(node)
    }


def oddness(scope: Scope, node: ast.expr) -> float:
    """A factor most likely belongs where there is one already, and not where a value is only handed on."""
    is_product = sign_of(node) in ("*", "/")
    if is_product and any(sign_of(part) == "/" or is_number(part) for part in within(node)):
        return 0
    if is_only_collected(scope, node):
        return 1  # a total is mostly scaled when it is whole
    if is_product:
        return 0.2
    if isinstance(node, ast.BinOp) and sign_of(node) in ("+", "-"):
        return 1.9 if oddness(scope, node.left) or oddness(scope, node.right) else 0.1
    return 1.9 if callee(node) in RESHAPES else 0.9 if variable(node) or scope.is_own(node) else 0.4


def is_only_collected(scope: Scope, node: ast.expr) -> bool:
    """Whether a value is added to a total which its loop does not otherwise use."""
    statement = scope.owners[node]
    if sign_of(statement) != "+" or not (loops := scope.loops(node)):
        return False
    total = base(statement.target)
    return all(part is total or variable(part) != variable(total) for part in within(loops[0]))


def partners_of(scope: Scope, node: ast.expr) -> str:
    """A word that is the same for the values which may all lack one factor, as dw and db may."""
    if node not in scope.values:
        return f"times {variable(node.left)}" if isinstance(node, ast.BinOp) and variable(node.left) else ""
    if isinstance(scope.owners[node], ast.Return):
        return "returned"
    return "product" if sign_of(node) in ("*", "/") else ""


def constant_factors(scope: Scope) -> Iterator[Edit]:
    for node, odd in terms(scope).items():
        partners = partners_of(scope, node)
        for factor, cost in FACTORS.items():
            if scope.examples or "m" not in factor:
                pattern = factor.replace("m", scope.examples)
                family = f"{factor} {partners}" if partners else ""
                yield edit(cost + odd, CONSTANT, node, pattern, mistake="wrong-scale", family=family)


def powers(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        if scope.kind(node).is_numeric and is_read(node) and not is_number(node):
            if sign_of(node) == "-" or variable(node) or scope.is_own(node):
                cost = 4.5 if sign_of(node) else 6
                yield edit(cost, "A value should be squared, and is not.", node, "_0 ** 2")
                yield edit(cost + 0.3, CANCELS, node, "abs(_0)")
            if isinstance(scope.parents[node], ast.Lambda):  # as in the search for a pivot
                yield edit(
                    3, "It compares values with their signs, where their sizes matter.", node, "abs(_0)"
                )
            if node in scope.values:
                yield edit(5.2, "A root is missing.", node, "_0 ** 0.5")


def omissions(scope: Scope) -> Iterator[Edit]:
    """A variable, or an entry of one. It is far likelier to be one that the function never uses."""
    places = {node: min(odd, 0.9) for node, odd in terms(scope).items()}
    for node in scope.expressions:
        inner = node.args[:1] if callee(node) in (*SUMS, "solve") else sides(scope, node)
        inner += (
            node.args[1:] if callee(node) == "solve" else [node.left] if sign_of(node) in ("**", "/") else []
        )
        places |= {part: 0.6 for part in inner if scope.kind(part).is_numeric and part not in places}
    for node, odd in places.items():
        indices = scope.indices(node)[:2]
        for name, kind in scope.known_at(node).items():
            if not (is_unused := name in scope.unused) and not scope.run.wants_long_shots:
                continue
            for extra, words, pattern in ways_to_use(name, kind, scope.kind(node), indices):
                yield edit((3.3 if is_unused else 6.7) + odd + extra, words, node, pattern)
            shape = scope.kind(node).shape
            if is_unused and kind.sort == "float" and len(shape) == 2 and shape[0] == shape[1]:
                yield edit(3, TERM, node, f"_0 + {name} * {scope.numpy('eye')}(len(_0))")


def ways_to_use(name: str, kind: Kind, beside: Kind, indices: list[str]) -> Iterator[tuple[float, str, str]]:
    """How a variable may join a value, as far as their shapes allow."""
    if kind.is_numeric and kind.shape in ((), beside.shape, beside.shape[1:]):
        yield from [(0, FACTOR, f"{name} * _0"), (0.5, DIVISION, f"_0 / {name}")]
        yield from [(0.2, TERM, f"_0 + {name}"), (0.2, TERM, f"_0 - {name}")]
    if kind.sort == beside.sort == "array":
        products = {f"{name}.T @ _0": kind.shape[0], f"{name} @ _0": kind.shape[-1]} if kind.is_matrix else {}
        patterns = [pattern for pattern, size in products.items() if size == beside.shape[0]]
        patterns += [f"_0 @ {name}"] if beside.is_matrix and beside.shape[1] == kind.shape[0] else []
        yield from ((-0.5, "One side of a matrix product is missing.", pattern) for pattern in patterns)
    if kind.is_table:
        entries = [f"{name}[{i}]" for i in indices if not (kind.is_matrix and beside.shape)]
        if kind.is_matrix and beside.shape:
            entries += [f"{name}[:, {j}]" for j in indices]
        elif kind.is_matrix:
            entries += [f"{name}[{i}][{j}]" for i in indices for j in indices if i != j]
        for entry in entries:
            yield from [(-1, FACTOR, f"_0 * {entry}"), (0, TERM, f"_0 - {entry}")]


RULES = [constant_factors, powers, omissions]
