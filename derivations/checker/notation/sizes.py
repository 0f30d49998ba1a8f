"""Unknown sizes. Wherever the shape rules need two sizes to be the same, they are made so.

An unknown is written ?1, ?2 and so on, and is never 1. The sizes of a bare 0 are written ~1, and may be 1.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count

from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Index, Shape, ShapeClashError, Size
from derivations.engine.shapes import Shapes


@lru_cache(maxsize=4096)
def letters_in(size: Size) -> list[str]:
    return [term for term in str(size).split("+") if not term.isdigit()]


class Sizes(Shapes):
    def __init__(self) -> None:
        self._bound: dict[str, Size] = {}
        self._apart: set[frozenset[str]] = set()
        self._shapes: dict[int, tuple[Expr, Shape | ShapeClashError]] = {}
        self._finished: dict[int, tuple[Expr, Expr]] = {}
        self._numbers = count(1)
        self.letters: dict[str, None] = {}  # those of the finished formulas, in the order in which they came

    def unknown(self, may_be_one: bool = False) -> str:
        return f"{'~' if may_be_one else '?'}{next(self._numbers)}"

    def keep_apart(self, *sizes: Size) -> None:
        """No two of these are ever made the same, as the numbers of examples and of features must not be."""
        letters = {letter for size in sizes for letter in letters_in(self.resolved(size))}
        self._apart.add(frozenset(letters))

    def resolved(self, size: Size) -> Size:
        while size in self._bound:
            size = self._bound[size]
        if isinstance(size, int) or "+" not in size:
            return size
        return e.total_size(*(term if term.isdigit() else self.resolved(term) for term in size.split("+")))

    def of(self, expr: Expr) -> Shape:
        if id(expr) not in self._shapes:
            try:
                self._shapes[id(expr)] = expr, self.rule(expr)  # keeping expr keeps its id its own
            except ShapeClashError as clash:
                self._shapes[id(expr)] = expr, clash
        found = self._shapes[id(expr)][1]
        if isinstance(found, ShapeClashError):
            raise found.with_traceback(None)
        return found if found == e.SCALAR else (self.resolved(found[0]), self.resolved(found[1]))

    def known(self, expr: Expr) -> Shape | None:
        """Its shape, unless it has none."""
        try:
            return self.of(expr)
        except ShapeClashError:
            return None

    def same(self, a: Size, b: Size) -> bool:
        a, b = self.resolved(a), self.resolved(b)
        if a == b:
            return True
        return any(self._bind(unknown, size) for unknown, size in _solutions(a, b))

    def _bind(self, unknown: str, size: Size) -> bool:
        if size == 1 and unknown[0] != "~":
            return False
        self._bound[unknown] = size
        if all(map(self._are_apart, self._apart)):
            return True
        del self._bound[unknown]
        return False

    def _are_apart(self, group: frozenset[str]) -> bool:
        terms = [letters_in(self.resolved(each)) for each in group]
        letters = [letter for each in terms for letter in each]
        return all(terms) and len(set(letters)) == len(letters)

    def mark(self) -> int:
        return len(self._bound)

    def undo(self, mark: int) -> None:
        """Forget what was learnt since the mark."""
        while len(self._bound) > mark:
            self._bound.popitem()
        self._shapes.clear()

    def finished(self, expr: Expr, spare: Iterable[str]) -> Expr:
        """With its sizes as they were learnt. Each that is still unknown takes one of the `spare` letters."""

        def size(old: Size) -> Size:
            for letter in letters_in(self.resolved(old)):
                if letter[0] in "?~":
                    self._bound[letter] = 1 if letter[0] == "~" else next(iter(spare))
            self.letters |= dict.fromkeys(letters_in(self.resolved(old)))
            return self.resolved(old)

        def index(old: Index | None) -> Index | None:
            return old and replace(old, size=size(old.size))

        def change(part: Expr) -> Expr:
            if id(part) not in self._finished:
                self._finished[id(part)] = part, changed(part)
            return self._finished[id(part)][1]

        def changed(part: Expr) -> Expr:
            match part:
                case e.Symbol(name, rows, columns, traits):
                    return e.Symbol(name, size(rows), size(columns), traits)
                case e.Count(old) | e.Identity(old) | e.Ones(old):
                    return type(part)(size(old))
                case e.Zero(rows, columns):
                    return e.Zero(size(rows), size(columns))
            return e.rebuilt(part, change, index)

        return change(expr)


@lru_cache(maxsize=4096)
def _solutions(a: Size, b: Size) -> list[tuple[str, Size]]:
    """The ways to make two sizes the same by giving one letter a value. A letter outlasts an unknown."""
    left, right = _terms(a) - _terms(b), _terms(b) - _terms(a)
    ways = [(list(one.elements()), other) for one, other in ((left, right), (right, left)) if other]
    found = [
        (one[0], e.total_size(*other.elements())) for one, other in ways if len(one) == 1 and one != ["1"]
    ]
    return sorted(found, key=lambda way: (way[0][0] != "~", way[0][0] != "?"))


def _terms(size: Size) -> Counter[str]:
    """n+2 as n, 1 and 1."""
    number = sum(int(term) for term in str(size).split("+") if term.isdigit())
    return Counter([*letters_in(size), *["1"] * number])
