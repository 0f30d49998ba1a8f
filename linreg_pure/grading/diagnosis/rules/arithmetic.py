"""Edits to a formula as it stands: an operator, brackets, a number, a part too many."""

import ast
from collections.abc import Iterator

from ...work.trees import Change, base, callee, is_entry, is_number, sign_of, variable, written
from .edit import Edit, edit
from .scope import Scope

SIGN = "A sign is wrong."
OPERATOR = "An operator is not the right one."
BRACKETS = "Brackets are missing or misplaced, so the operations happen in the wrong order."
TOO_SOON = "It adds up first, and then does what should be done to each term."
MIXED_UP = "Totals and averages are mixed up, here or in a value that this one is combined with."
SUMS = ("sum", "mean", "fsum", "average")
OTHER_SIGNS: dict[str, list[tuple[float, str, str]]] = {
    "+": [(3.5, "-", SIGN), (5.5, "*", OPERATOR)],
    "-": [(3.5, "+", SIGN), (7, "*", OPERATOR), (7, "/", OPERATOR)],
    "*": [(4.5, "/", OPERATOR), (5.5, "+", OPERATOR), (6, "**", OPERATOR), (7, "-", OPERATOR)],
    "/": [(4.5, "*", OPERATOR), (7, "-", OPERATOR)],
    "//": [(1.5, "/", "`//` rounds down to a whole number.")],
    "^": [(1, "**", "`^` is not a power in Python.")],
    "**": [(5.5, "*", OPERATOR)],
    "%": [(6, "/", OPERATOR)],
}
OTHER_NUMBERS: dict[float, list[float]] = {0: [1, -1], 1: [0, 2, -1], 2: [1, 0.5, 0, 3], 0.5: [1, 2]}
# What it costs to read a · b ∘ c as a · (b ∘ c), by the two signs
LEFT_OUT = {"** /": 1.8, "/ *": 2.5, "- +": 2.8} | dict.fromkeys(
    ["- -", "/ /", "* +", "* -", "/ +", "/ -"], 4.0
)
LEFT_OUT |= dict.fromkeys(["@ -", "@ +", "* **", "* @"], 4.0)


def operators(scope: Scope) -> Iterator[Edit]:
    for node in scope.expressions:
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            yield edit(3, SIGN, node, "_1", node.operand, family="minus")
        if not (sign := sign_of(node)):
            continue
        sides = node.left, node.right
        odd = 1.5 * (scope.kind(node).sort == "int" and sign != "^")  # most whole numbers are bookkeeping
        is_a_step = sign == "-" and variable(base(node.left)) in written(scope.owners[node])  # θ − αg
        for cost, new, words in OTHER_SIGNS.get(sign, []):
            family = f"{sign} {new}" if cost < 4 else ""
            yield edit(cost + odd + is_a_step, words, node, f"_1 {new} _2", *sides, family=family)
        if sign == "-":
            yield edit(
                3.2 + odd, "The subtraction is the wrong way round.", node, "_2 - _1", *sides, family="-"
            )
        if sign == "/":
            yield edit(5.5, "The division is upside down.", node, "_2 / _1", *sides)
        if sign == "**" and scope.kind(node).is_numeric:
            yield edit(
                4.5, f"The power {scope.quote(node.right)} does not belong here.", node, "abs(_1)", node.left
            )
        if sign == "*" and is_number(node.right) and node.right.value == 2:
            yield edit(3, "It doubles a value that should be squared.", node, "_1 ** 2", node.left)


def brackets(scope: Scope) -> Iterator[Edit]:
    """The code says (a · b) ∘ c."""
    for node in scope.expressions:
        if not (outer := sign_of(node)) or not (inner := sign_of(node.left)):
            continue
        parts = a, b, _ = node.left.left, node.left.right, node.right
        pattern, signs = f"_1 {inner} (_2 {outer} _3)", f"{inner} {outer}"
        if signs in LEFT_OUT:
            is_classic = signs == "/ *" and is_number(b) and b.value == 2
            yield edit(1.8 if is_classic else LEFT_OUT[signs], BRACKETS, node, pattern, *parts, family=signs)
        elif inner in "+-" and scope.loops(node) and variable(a) in written(scope.owners[node]):
            words = "The running total is scaled inside the loop, so again on every turn."
            yield edit(3, words, node, pattern, *parts, family=words)
        elif inner in "+-" and outer not in "+-":
            yield edit(5, BRACKETS, node, pattern, *parts, family=signs)


def brackets_of_calls(scope: Scope) -> Iterator[Edit]:
    """f(a) ** 2 for f(a ** 2), and the other way round."""
    for node in scope.expressions:
        inside = scope.operands(node) if callee(node) in ("abs", "absolute") else []
        if inside and callee(inside[0]) in SUMS and (terms := scope.operands(inside[0])):  # type: ignore[arg-type]
            term = getattr(terms[0], "elt", terms[0])
            yield Edit(3, TOO_SOON, (Change(node, "_1", (inside[0],)), Change(term, "abs(_0)")))
    for node in (node for node in scope.expressions if sign_of(node)):
        parent, pattern = scope.parents[node], f"_0 {sign_of(node)} _1"
        taken_out = Change(node, "_1", (node.left,))
        if callee(node.left) in (*SUMS, "sqrt", "dot", "square") and (inside := scope.operands(node.left)):
            term = getattr(inside[0], "elt", inside[0])
            is_sum = callee(node.left) in SUMS
            words = TOO_SOON if is_sum else BRACKETS
            cost = 3 if sign_of(node) == "**" else 5
            yield Edit(cost, words, (taken_out, Change(term, pattern, (node.right,))))
        if callee(parent) not in ("", "range", "append") and node in parent.args:  # type: ignore[attr-defined]
            yield Edit(5.5, BRACKETS, (taken_out, Change(parent, pattern, (node.right,))))


def numbers(scope: Scope) -> Iterator[Edit]:
    for node in filter(is_number, scope.expressions):
        is_index = is_entry(parent := scope.parents[node])
        if isinstance(parent, ast.Subscript) and not is_index:  # it picks a size
            continue
        words = f"The number {scope.quote(node)} is not the right one."
        for rank, new in enumerate(OTHER_NUMBERS.get(node.value, [1, 2, 0, node.value - 1])):
            if new != -1 or is_index:
                yield edit(4 + 0.7 * rank, words, node, repr(new))


def surplus(scope: Scope) -> Iterator[Edit]:
    """A term, a factor or a power too many."""
    for node in scope.expressions:
        if sign := sign_of(node):
            what = {"+": "term", "-": "term", "**": "power"}.get(sign, "factor")
            choices = [(node.left, node.right)] + (
                [(node.right, node.left)] if sign not in ("/", "**") else []
            )
            for kept, dropped in choices:
                is_scale = is_number(dropped) or (sign == "/" and scope.kind(dropped).sort == "int")
                cost = (3.6 if is_scale else 4.4) + (scope.kind(node).sort == "int") / 2
                quoted = scope.quote(dropped, "")
                words = (
                    f"The {what} {quoted} does not belong here." if quoted else f"There is a {what} too many."
                )
                yield edit(cost, words, node, "_1", kept)


RULES = [operators, brackets, brackets_of_calls, numbers, surplus]
