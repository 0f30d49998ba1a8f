"""What is written out with dots, as one body with a running letter: a₁ + … + aₙ becomes ∑ₖ aₖ.

The item before the dots and the last item must differ only where one has a number and the other a size.
"""

from collections.abc import Sequence
from itertools import pairwise

from derivations.checker.grammar.syntax import (
    DOTS,
    ZERO,
    Node,
    items,
    joined,
    mapped,
    name,
    node,
    unbracketed,
    walk,
)

_LETTERS = "ικϱς"  # for the running index: no formula uses them
ONE = Node("number", "1")
Run = tuple[Node, Node]  # a first number and a last size


def without_dots(tree: Node) -> Node:
    """Dots that show no pattern are left in place."""
    return mapped(tree, _closed) if any(part == DOTS for part in walk(tree)) else tree


def _closed(tree: Node) -> Node:
    if tree.kind == "add":
        terms = [each for pair in pairwise([*tree.parts, DOTS]) for each in _parted(*pair)]
        return joined("add", [_as_big(each, "∑") for each in _runs(terms)])
    if tree.kind in ("list", "given"):
        return node(tree.kind, *_runs(tree.parts))
    if tree.kind == "matrix":
        rows = [row if set(row.parts) != {DOTS} else DOTS for row in tree.parts]
        cells = [cell for row in tree.parts for cell in row.parts]
        if len(rows) > 2 and set(cells) == {ZERO, ONE, DOTS} and cells[-1] == ONE:
            return name("I" if cells[0] == ONE else "I′")
        if diagonal := _diagonal(rows):
            return node("call", node("paren", node("list", *_runs(diagonal))), text="diag")
        return node(
            "matrix", *_runs([row if row == DOTS else node("row", *_runs(row.parts)) for row in rows])
        )
    return tree


def _parted(term: Node, following: Node) -> list[Node]:
    """The terms of `a … b`, where a plus sign beside the dots was left out. − … stands among minuses."""
    if term == node("neg", DOTS) and following.kind == "neg":
        return [DOTS]
    factors = items("mul", term)
    if DOTS not in factors or len(factors) == 1:
        return [term]
    k = factors.index(DOTS)
    return [joined("mul", each) for each in (factors[:k], (DOTS,), factors[k + 1 :]) if each]


def _as_big(item: Node, sign: str) -> Node:
    if item.kind != "range":
        return item
    first, last, body = item.parts
    return node("big", node("limit", name(item.text), first), last, body, text=sign)


def _diagonal(rows: list[Node]) -> list[Node]:
    """The diagonal of a matrix with dots in which all else is 0, or is left empty."""
    kept = [[cell for cell in row.parts if cell not in (ZERO, DOTS)] if row != DOTS else [] for row in rows]
    has_zeros = any(ZERO in row.parts for row in rows)
    if has_zeros and all(len(cells) < 2 for cells in kept) and not all(kept) and len(rows[0].parts) > 1:
        return [cells[0] if cells else DOTS for cells in kept]
    return []


def _runs(listed: Sequence[Node]) -> list[Node]:
    """The items, with each run as one `range`."""
    listed = [item for k, item in enumerate(listed) if item != DOTS or not k or listed[k - 1] != DOTS]
    if DOTS not in listed[1:-1]:
        return listed
    k = listed.index(DOTS, 1)
    used = {part.text for item in listed for part in walk(item)}
    letter = next((each for each in _LETTERS if each not in used), "")
    end = k + 3 if listed[k + 2 : k + 3] == [DOTS] else k + 1  # a₁, …, aᵢ, …, aₙ
    for after in (end + 1, end):
        found: list[Run] = []
        body = (
            _pattern(listed[k - 1], listed[after], name(letter), found)
            if letter and after < len(listed)
            else None
        )
        if (
            body
            and len(set(found)) == 1
            and (after == end or _instance(body, letter, _less(found[0][1])) == _plain(listed[end]))
        ):
            first, last = found[0]
            if last == _less(items("add", last)[0]) and _instance(body, letter, last.parts[0]) in map(
                _plain, listed[after + 1 : after + 2]
            ):
                last, after = last.parts[0], after + 1  # …, aₙ₋₁, aₙ
            start, number = k - 1, int(first.text)
            while start and _instance(body, letter, Node("number", str(number - 1))) == _plain(
                listed[start - 1]
            ):
                start, number = start - 1, number - 1
            run = node("range", Node("number", str(number)), last, body, text=letter)
            return [*listed[:start], run, *_runs(listed[after + 1 :])]
    return listed


def _less(size: Node) -> Node:
    return node("add", size, node("neg", Node("number", "1")))


def _plain(tree: Node) -> Node:
    """With each script such as 12, n1 or 1,2 as a list of single letters and digits, and x¹ as x."""

    def plain(part: Node) -> Node:
        if part.kind == "sub":
            atoms = [each for item in items("list", part.parts[1]) for each in items("mul", item)]
            digits = [
                each
                for atom in atoms
                for each in ([Node("number", d) for d in atom.text] if atom.kind == "number" else [atom])
            ]
            return node("sub", part.parts[0], joined("list", digits))
        return part.parts[0] if part.kind == "sup" and part.parts[1] == Node("number", "1") else part

    return mapped(tree, plain)


def _instance(body: Node, letter: str, value: Node) -> Node:
    return _plain(mapped(body, lambda part: value if part == name(letter) else part))


def _pattern(first: Node, last: Node, letter: Node, found: list[Run]) -> Node | None:
    def merged(a: Node, b: Node) -> Node | None:
        if a == b:
            return a
        b = unbracketed(b) if a.kind == "number" else b
        if a.kind == "number" and a.text.isdigit() and b.kind in ("name", "add"):
            found.append((a, b))
            return letter
        if b.kind == "sup" and a.kind != "sup":
            a = node("sup", a, Node("number", "1"))
        if (a.kind, a.text, len(a.parts)) != (b.kind, b.text, len(b.parts)) or not a.parts:
            return None
        parts = [merged(p, q) for p, q in zip(a.parts, b.parts)]
        return a._replace(parts=tuple(filter(None, parts))) if all(parts) else None

    return merged(_plain(first), _plain(last))
