"""What runs over an index: ∑, ∏, means, and vectors and matrices that are written out."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import atoms, is_index, reference, references
from derivations.checker.grammar.syntax import (
    DOTS,
    NOTHING,
    ZERO,
    Node,
    is_zero,
    items,
    joined,
    name,
    node,
    spelling,
    walk,
)
from derivations.checker.notation.scope import THE_EXAMPLE, Guess, Scope
from derivations.checker.outline.numbers import is_arithmetic
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Index


class _Run(NamedTuple):
    """A body at every position of an index. A run from 1 over features that count from 0 leaves one out."""

    over: Index
    body: Expr
    left_out: Expr | None = None  # the body at that position
    first: int = 1  # anything else makes a sum ill-shaped


def big(tree: Node, scope: Scope) -> Expr:
    lower, last, body = tree.parts
    first = lower.parts[1] if lower.kind == "limit" else NOTHING
    if lower.kind == "list" and lower.parts[-1].kind == "limit":  # ∑ over i, j = 1
        first, lower = lower.parts[-1].parts[1], node("list", *lower.parts[:-1], lower.parts[-1].parts[0])
    letters = atoms(lower.parts[0] if lower.kind == "limit" else lower) if lower != NOTHING else []
    if len(letters) > 1:
        for each in reversed(letters):
            body = node(
                "big", node("limit", each, first) if first != NOTHING else each, last, body, text=tree.text
            )
        return scope.read(body)
    loose = loose_indices(body)
    if letters and letters[0].kind != "name":
        raise UnreadableError("expected an index under the sum")
    unbound = sorted(loose, key=lambda each: each in scope.bound)  # in ∑xᵢ∑yᵢ each sum has its own i
    letter = letters[0].text if letters else next(iter(unbound), THE_EXAMPLE)
    run = _run(letter if letter in loose else THE_EXAMPLE, first, last, lambda inner: inner.read(body), scope)
    skipped = lower.parts[2:] if lower.kind == "limit" else ()  # the j of k ≠ j
    if tree.text == "∏" and skipped:
        raise UnreadableError("a product that leaves out a factor is not judged")
    if tree.text == "∏":
        return e.Multiplication(run.over, run.body)
    total: Expr = e.Summation(run.over, run.body, run.first)
    for each in skipped:
        total -= scope.binding(letter, scope.index(each.text)).read(body)
    return total - run.left_out if run.left_out else total


def mean(tree: Node, scope: Scope) -> Expr:
    letter = next((each for each in loose_indices(tree) if each not in scope.bound), THE_EXAMPLE)
    if (ref := reference(tree)) and not ref.indices and ref.key in scope.names.usage.indexed - set("xyXY"):
        tree, letter = node("sub", tree, name("ι")), "ι"
    run = _run(letter, NOTHING, NOTHING, lambda inner: inner.read(tree), scope)
    if run.over not in run.body.free_indices:
        raise UnreadableError("it is not said what the mean runs over")
    return e.Summation(run.over, run.body) / e.Count(run.over.size)


def _run(letter: str, first: Node, last: Node, body: Callable[[Scope], Expr], scope: Scope) -> _Run:
    names = scope.names
    index = names.index(letter or "ι")
    value = body(scope.binding(letter, index))
    if last == NOTHING and index not in value.free_indices:
        names.sizes.same(index.size, names.examples)
    if first != NOTHING and first.text not in ("0", "1"):
        if first.kind == "name" and last == NOTHING:  # ∑ over i ∈ D
            return _Run(index, value)
        raise UnreadableError("expected a sum that starts at 0 or 1")
    start = int(first.text) if first != NOTHING else names.first_number(index.size)
    is_from_zero = names.first_number(index.size) == 0
    if names.usage.examples_from_zero and names.is_over_examples(index.size) and last.kind == "name":
        start = 1 if not names.problem.is_declared else start
    if last != NOTHING and not _has_size(index, last, 0 if is_from_zero else start, scope):
        if names.problem.is_declared or start == 0:
            return (
                _Run(index, value, first=0)
                if start == 0
                else _Run(replace(index, size=last.text or "?"), value)
            )
        scope.guesses.add(Guess.LIMIT)
    if is_from_zero and start == 1:
        return _Run(index, value, body(scope.binding(letter, Index("0", index.size, 0))))
    return _Run(index, value)


def _has_size(index: Index, last: Node, start: int, scope: Scope) -> bool:
    """Make the index run from `start` to `last`, if it can."""
    size, *rest = items("add", last)
    shifts = list(map(spelling, rest))
    if size.kind not in ("name", "number") or not all(each.removeprefix("-").isdecimal() for each in shifts):
        raise UnreadableError("expected a letter as the limit of the sum")
    extra = 1 - start + sum(map(int, shifts))
    same = scope.names.sizes.same
    if extra < 0:
        return same(e.total_size(index.size, -extra), size.text)
    is_loosely_counted = start == 0 and scope.names.first_number(index.size) == 0
    return same(index.size, e.total_size(size.text, extra)) or (
        is_loosely_counted and same(index.size, size.text)
    )


def loose_indices(tree: Node) -> list[str]:
    """The letters that index something in it, and that no sum inside it runs over."""
    if ref := reference(tree):
        own = [index.text for index in ref.indices if index.kind == "name"]
        return own + [
            part.text for script in ref.raised for part in walk(script) if part.text in tuple("ijkικϱς")
        ]
    inner = [
        letter
        for part in (tree.parts[2:] if tree.kind == "big" else tree.parts)
        for letter in loose_indices(part)
    ]
    if tree.kind == "sub":
        inner += [atom.text for atom in atoms(tree.parts[1]) if atom.kind == "name" and is_index(atom)]
    if tree.kind == "big":
        lower = tree.parts[0].parts[0] if tree.parts[0].kind == "limit" else tree.parts[0]
        bound = {part.text for part in walk(lower)} if lower != NOTHING else set(inner[:1])
        inner = [letter for letter in inner if letter not in bound]
    return [letter for letter in inner if letter != tree.text or tree.kind != "range"]


def with_reach(terms: Sequence[Node], scope: Scope) -> list[Node]:
    """A ∑ takes in the terms after it that have its index. So does a derivative, if nothing else fits."""
    for k, term in enumerate(terms[:-1]):
        last = items("mul", term.parts[0] if term.kind == "neg" else term)[-1]
        if last.kind == "big" and last.text == "∑":
            own = (
                set(loose_indices(last.parts[2]))
                - set(loose_indices(last))
                - set(scope.bound)
                - set(scope.free)
            )
            end = max((j for j in range(k + 1, len(terms)) if own & set(loose_indices(terms[j]))), default=k)
        else:
            is_open = last.kind == "derivative" and last.parts[1].kind == "open"
            end = len(terms) - 1 if is_open and scope.reaches_far else k
        if end > k:
            return [*terms[:k], _widened(term, terms[k + 1 : end + 1]), *with_reach(terms[end + 1 :], scope)]
    return list(terms)


def _widened(term: Node, others: Sequence[Node]) -> Node:
    *before, last = term.parts
    is_reached = term.kind in ("big", "open")
    return term._replace(
        parts=(*before, node("add", last, *others) if is_reached else _widened(last, others))
    )


def with_repeated_indices_summed(tree: Node) -> Node:
    """In AᵢⱼBⱼₖ, j is summed over."""

    def summed(term: Node) -> Node:
        counts = Counter(_paired_indices(term))
        for letter in [letter for letter, count in counts.items() if count > 1]:
            term = node("big", name(letter), NOTHING, term, text="∑")
        return term

    return joined("add", [summed(term) for term in items("add", tree)])


def _paired_indices(tree: Node) -> Iterator[str]:
    if tree.kind == "sub" and len(pair := atoms(tree.parts[1])) == 2:
        yield from (atom.text for atom in pair if atom.kind == "name" and is_index(atom))
    else:
        for part in tree.parts[:1] if tree.kind == "add" else tree.parts:
            yield from _paired_indices(part)


def matrix(tree: Node, scope: Scope) -> Expr:
    """A `matrix`, a `row` or a `list`."""
    is_across = tree.kind != "matrix"
    whole = scope.whole() if any(part.kind == "range" for part in tree.parts) else scope
    if tree.kind == "matrix" and is_arithmetic(tree) and not is_zero(tree):  # then a 0 is one number
        rows = (e.Blocks(tuple(map(scope.read, items("row", row))), across=True) for row in tree.parts)
        return e.Blocks(tuple(rows))
    blocks: list[Expr] = []
    for part in tree.parts:
        if part == DOTS or set(part.parts) == {DOTS}:
            raise UnreadableError("the pattern of the dots is not understood")
        if part.kind != "range":
            blocks.append(_cell(part, scope))
            continue
        first, last, body = part.parts
        run = _run(part.text, first, last, lambda inner, body=body: inner.read(body), whole)  # type: ignore[misc]
        block: Expr = e.Summation(run.over, _placed(run.body, run.over, is_across), run.first)
        if run.left_out and not blocks:
            raise UnreadableError("the entries start at 1, but the features start at 0")
        if run.left_out:  # the cell before the run takes the place that it leaves out
            block += _placed(blocks.pop() - run.left_out, Index("0", run.over.size, 0), is_across)
        blocks.append(block)
    return blocks[0] if len(blocks) == 1 else e.Blocks(tuple(blocks), is_across)


def _cell(tree: Node, scope: Scope) -> Expr:
    sizes = scope.names.sizes
    if tree.kind == "sub" and tree.parts[0] == ZERO and references(tree.parts[1]):  # 0ₚ
        return e.Zero(sizes.unknown(), sizes.unknown(may_be_one=True))
    if tree == ZERO:
        return e.Zero(sizes.unknown(may_be_one=True), sizes.unknown(may_be_one=True))
    return scope.read(tree)


def _placed(cell: Expr, index: Index, is_across: bool) -> Expr:
    return e.Product((cell, e.Unit(index).T) if is_across else (e.Unit(index), cell))
