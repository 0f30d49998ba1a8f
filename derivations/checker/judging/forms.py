"""When two formulas are the same but for their spelling, so that there is no step between them."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from math import prod

from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Expr, Symbol

# A term is a number, the scalar factors in any order, and the matrix factors in their order.
Term = tuple[Fraction, frozenset[tuple[Hashable, int]], tuple[Hashable, ...]]


def is_same(a: Expr, b: Expr) -> bool:
    """But for their spelling. A row counts as the column with the same entries."""
    return form(a) == form(b) or (1 in a.shape and form(a.T) == form(b))


def is_misexpanded(product: Expr, total: Expr) -> bool:
    """Has the product's longest term another number before it in the total, as in (I − H)² = I − H²?"""

    def longest(part: Expr) -> Expr | None:
        if not isinstance(part, e.Sum):
            return None
        return e.substituted(max(part.terms, key=lambda term: term.operations), longest)

    if isinstance(product, e.Summation) and isinstance(total, e.Summation):
        return is_misexpanded(product.of, total.of)
    if len(_terms(product, False)) != 1 or len(terms := _terms(total, False)) == 1:
        return False
    return any(
        0 != sum(term[0] for term in terms if term[1:] == own[1:]) != own[0]
        for own in _terms(e.substituted(product, longest), False)
    )


def gist(a: Expr, b: Expr) -> Hashable:
    """What a = b says, on whichever side each term stands, and whatever factor all of them have."""
    terms = [*_terms(a, False), *_terms(-b, False)]
    words = [word for _, _, word in terms]
    for first, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while all(word[1:] for word in words) and len({word[first] for word in words}) == 1:
            words = [word[rest] for word in words]
    units = [sign * max(abs(term[0]) for term in terms) for sign in (1, -1)] if terms else []
    return frozenset(
        frozenset((number / unit, scalars, word) for (number, scalars, _), word in zip(terms, words))
        for unit in units
        if unit
    )


def form(expr: Expr, is_turned: bool = False) -> Hashable:
    """Definitions are written out and transposes taken inside. Brackets stay, and nothing cancels."""
    return frozenset(Counter(_terms(expr, is_turned)).items())


def _terms(expr: Expr, is_turned: bool) -> list[Term]:
    match expr:
        case e.Named(_, body):
            return _terms(body, is_turned)
        case e.Transpose(of):
            return _terms(of, not is_turned)
        case e.Sum(summands):
            return [term for each in summands for term in _terms(each, is_turned)]
        case e.Negative(of):
            return [(-number, scalars, word) for number, scalars, word in _terms(of, is_turned)]
        case e.Zero():
            return []
        case e.Number(value):
            return [(value, frozenset(), ())]
        case e.Identity():
            return [(Fraction(1), frozenset(), ())]
        case e.At(of, variable, e.Named(_, body)) if body == variable:
            return _terms(of, is_turned)
        case e.Summation(index, e.Entry(of, row, column)) if index == row == column:
            return _terms(e.Trace(of), is_turned)
    factors = _factors(expr)
    if factors is None:
        return [_single(_atom(expr, is_turned), expr)]
    parts: list[Term] = []
    for factor in reversed(factors) if is_turned else factors:
        terms = _terms(factor, is_turned)
        parts.append(terms[0] if len(terms) == 1 else _single(frozenset(Counter(terms).items()), factor))
    scalars = sum((Counter(dict(part[1])) for part in parts), Counter[Hashable]())
    word = tuple(letter for part in parts for letter in part[2])
    return [(prod((part[0] for part in parts), start=Fraction(1)), frozenset(scalars.items()), word)]


def _factors(expr: Expr) -> tuple[Expr, ...] | None:
    match expr:
        case e.Product(factors):
            return factors
        case e.Power(of, exponent):
            return (of,) * exponent
        case e.SquaredNorm(of) if of.shape[1] == 1:
            return of.T, of
        case e.Inner(left, right) if left.shape[1] == 1:
            return left.T, right
        case e.Quotient(top, e.Number(value)) if value:
            return top, e.Number(1 / value)
        case e.Quotient(top, bottom):
            return top, e.Inverse(bottom)
    return None


def _single(atom: Hashable, expr: Expr) -> Term:
    if expr.shape == SCALAR:
        return Fraction(1), frozenset([(atom, 1)]), ()
    return Fraction(1), frozenset(), (atom,)


def _atom(expr: Expr, is_turned: bool) -> Hashable:
    if isinstance(expr, Symbol):
        return expr.name, is_turned and not expr.symmetric and expr.shape != SCALAR
    if isinstance(expr, e.Inverse):
        return "inverse", form(expr.of, is_turned and expr.shape != SCALAR)
    if isinstance(expr, e.Trace):
        return "trace", frozenset([form(expr.of), form(expr.of, is_turned=True)])
    inside = tuple(form(child) for child in expr.children)
    return type(expr).__name__, getattr(expr, "name", ""), inside, is_turned and expr.shape != SCALAR
