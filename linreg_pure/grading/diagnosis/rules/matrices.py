"""Edits to matrix algebra: a transpose, a product, an inverse, an axis, a sum, a shape."""

import ast
from collections.abc import Iterator

from ...work.trees import callee, is_int, is_number, is_read, sign_of
from .edit import Edit, edit
from .scope import Scope

REDUCTIONS = (
    "sum",
    "mean",
    "std",
    "var",
    "average",
    "nanmean",
    "nanstd",
    "max",
    "min",
    "amax",
    "amin",
    "ptp",
    "median",
)
FOR_A_STAR = {"_1 @ _2": 2.8, "_1.T @ _2": 4, "_2.T @ _1": 4.5, "_2 @ _1": 4.5, "_1 @ _2.T": 5}
REORDERED = {"_2 @ _1": 3.5, "_2.T @ _1": 4.5, "_2 @ _1.T": 5}


def sides(scope: Scope, node: ast.AST) -> list[ast.expr]:
    """The two sides of a matrix product, if the node is one."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.MatMult):
        return [node.left, node.right]
    if isinstance(node, ast.Call) and callee(node) in ("dot", "matmul") and len(scope.operands(node)) == 2:
        return scope.operands(node)
    return []


def applied_to(node: ast.BinOp | ast.Call) -> list[ast.expr]:
    """The a and b of a * b, and likewise of np.multiply(a, b)."""
    return [node.left, node.right] if isinstance(node, ast.BinOp) else node.args


def transposes(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        parent, kind = scope.parents[node], scope.kind(node)
        is_measured = callee(parent) == "len" or getattr(parent, "attr", "") in ("T", "shape", "transpose")
        if getattr(node, "attr", "") == "T":
            yield edit(3.2, "A transpose stands where none belongs.", node, "_1", node.value)
        elif callee(node) == "transpose" and (inside := scope.operands(node)):
            yield edit(3.2, "A transpose stands where none belongs.", node, "_1", inside[-1])
        elif kind.is_matrix and is_read(node) and not is_measured:
            is_multiplied = sides(scope, parent) or sides(scope, scope.parents[parent])
            cost = (3 if is_multiplied else 4.5) + 0.5 * isinstance(node, ast.BinOp)
            pattern = "_0.T" if kind.sort == "array" else "[list(row) for row in zip(*_0)]"
            yield edit(cost, f"{scope.quote(node, 'A matrix')} needs transposing here.", node, pattern)


def products(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        if (pair := sides(scope, node)) and not scope.is_own(node):
            yield edit(4, "This is a matrix product, where another kind belongs.", node, "_1 * _2", *pair)
            for pattern, cost in REORDERED.items():
                yield edit(cost, "The two sides of the product are in the wrong order.", node, pattern, *pair)
        pair = applied_to(node) if sign_of(node) == "*" or callee(node) == "multiply" else []
        if len(pair) == 2 and all(scope.may_be(side, "array", "list") for side in pair):
            words = "It multiplies entry by entry, where a matrix product, which also adds up, belongs."
            for pattern, cost in FOR_A_STAR.items():
                yield edit(cost, words, node, pattern, *pair, family=pattern)


def helper_calls(scope: Scope) -> Iterator[Edit]:
    """Work on lists multiplies and solves through functions of its own, or of the course's."""
    for node in scope.expressions:
        if not isinstance(node, ast.Call) or len(node.args) != 2 or node.keywords:
            continue
        name, (first, second) = callee(node), map(scope.kind, node.args)
        if first.is_table and second.is_table and (scope.is_own(node) or name == "solve"):
            words = f"The two arguments of `{name}` are in the wrong order."
            yield edit(2.9, words, node, "_1(_3, _2)", node.func, *node.args)
        if name == "dot" and scope.is_own(node) and first.is_matrix and not second.is_matrix:
            words = "`dot` takes two vectors, and gets a matrix here. Each row needs a product of its own."
            pattern = f"{scope.numpy('array')}([_1(each_row, _3) for each_row in _2])"
            yield edit(2.5, words, node, pattern, node.func, *node.args)


def inverses(scope: Scope) -> Iterator[Edit]:
    inverse = f"{scope.numpy('linalg.inv')}(_1)"
    words = "It takes 1/x of each entry, which is not the inverse of the matrix."
    mistake = "elementwise-inverse"
    for node in scope.expressions:
        power = applied_to(node) if sign_of(node) == "**" or "pow" in callee(node) else []
        if len(power) == 2 and isinstance(power[1], ast.UnaryOp) and scope.kind(power[0]).is_matrix:
            yield edit(1.5, words, node, inverse, power[0], mistake=mistake)
        elif sign_of(node) == "/" and scope.kind(node.right).is_matrix:
            pattern = inverse if is_number(node.left) else f"{inverse} @ _2"
            yield edit(2, words, node, pattern, node.right, node.left, mistake=mistake)
        elif sign_of(node) == "^" and scope.kind(node.left).is_matrix:
            factors = factors_of(node.right)  # in A^-1 @ b, Python works out -1 @ b first
            if isinstance(factors[0], ast.UnaryOp):
                pattern = " @ ".join([inverse, *(f"_{k + 2}" for k in range(len(factors) - 1))])
                yield edit(1, "`^-1` is not an inverse in Python.", node, pattern, node.left, *factors[1:])


def factors_of(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and sign_of(node) == "@":
        return [*factors_of(node.left), node.right]
    return [node]


def diagonals(scope: Scope) -> Iterator[Edit]:
    words = "A number that is added to a matrix goes to every entry, and not only to the diagonal."
    for node in (node for node in scope.expressions if sign_of(node) == "+"):
        for matrix, number in [(node.left, node.right), (node.right, node.left)]:
            shape = scope.kind(matrix).shape
            if scope.kind(number).sort == "float" and len(shape) == 2 and shape[0] == shape[1]:
                yield edit(2.5, words, node, f"_1 + _2 * {scope.numpy('eye')}(len(_1))", matrix, number)


def axes(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        if callee(node) not in REDUCTIONS or scope.is_own(node) or not (inside := scope.operands(node)):
            continue
        name = scope.numpy(callee(node))
        given = [keyword.value for keyword in node.keywords if keyword.arg == "axis"] + inside[1:]
        if given and is_int(given[0]):
            words = "It works along the wrong axis."
            yield edit(3, words, given[0], "0" if given[0].value else "1", family="other axis")
        elif scope.kind(inside[0]).is_matrix:
            words = "It works on the whole table at once, where an axis is needed."
            for axis in (0, 1):
                yield edit(
                    2.5 + axis, words, node, f"{name}(_1, axis={axis})", inside[0], family=f"axis {axis}"
                )
        for ddof in (0, 1) if callee(node) in ("std", "var") else ():
            pattern = f"{name}(_1, axis=0, ddof={ddof})"
            yield edit(5.5, "The variance has the wrong divisor.", node, pattern, inside[0])


def totals(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        kind = scope.kind(node)
        is_product = sign_of(node) in ("*", "/", "**") or callee(node) in ("square", "power", "multiply")
        if kind.is_table and (is_product or node in scope.values) and callee(scope.parents[node]) != "mean":
            cost, words = 3.5 if is_product else 4.5, "The terms are never added up."
            if set(kind.shape) == {1}:
                words = "This is an array with one entry, where a plain number belongs."
            yield edit(cost, words, node, "_0.sum()" if kind.sort == "array" else "sum(_0)")


def shapes(scope: Scope) -> Iterator[Edit]:
    words = "A flat vector meets a column or a table here, and they do not pair up."
    for node in (node for node in scope.expressions if isinstance(node, ast.BinOp)):
        kinds = {side: scope.kind(side) for side in (node.left, node.right)}
        for side, kind in kinds.items() if {len(kind.shape) for kind in kinds.values()} == {1, 2} else ():
            if kind.sort == "array" and (not kind.is_matrix or 1 in kind.shape):
                yield edit(3.5, words, side, "_0.ravel()" if kind.is_matrix else "_0.reshape(-1, 1)")


RULES = [transposes, products, helper_calls, inverses, diagonals, axes, totals, shapes]
