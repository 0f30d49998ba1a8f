"""What a formula is read in: the problem's names, and what is particular to its own chain."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from derivations.checker.grammar.syntax import Node
from derivations.checker.notation.names import Names
from derivations.checker.outline.cases import Case
from derivations.engine.expressions import SCALAR, Expr, Index, Shape

THE_EXAMPLE = ""  # the name of the index that a bare x or y has


class Guess(Enum):
    """A liberty that was taken in reading a formula. A line that rests on one is never called wrong."""

    BRACKET = auto()  # one without a partner was added or dropped
    NUMBER_AT_THE_END = auto()  # a closing (2) was taken for the equation's number
    IDENTITY = auto()  # nothing shows the size of an I
    SQUARED_VECTOR = auto()  # v² was taken for vᵀv
    NO_SIGN = auto()  # it was taken to equal the formula above it
    TUPLE = auto()  # (a, b) may be a row or a column
    LIMIT = auto()  # a sum was taken over all that its index counts, although its limit names another size


UNCONFIRMED = frozenset(
    [Guess.SQUARED_VECTOR, Guess.LIMIT]
)  # a line that rests on these is not confirmed either


@dataclass(frozen=True)
class Scope:
    names: Names
    reader: Callable[[Node, Scope], Expr]
    define: Callable[[str], None]  # takes in the definition of a name, if the work gives it a little later
    is_one: bool = False  # a bare x or y is one example
    as_rows: bool = False  # a gradient is a row
    reaches_far: bool = False  # a derivative takes in the terms after it
    features: frozenset[str] = frozenset()  # the letters that index a parameter
    case: Case | None = None  # to which the chain keeps a free index
    bound: Mapping[str, Index] = field(default_factory=dict)
    free: dict[str, Index] = field(default_factory=dict)  # shared by the whole chain
    estimates: dict[str, str] = field(default_factory=dict)  # how the chain writes each parameter's estimate
    guesses: set[Guess] = field(default_factory=set)

    def read(self, tree: Node) -> Expr:
        return self.reader(tree, self)

    def shape(self, expr: Expr) -> Shape | None:
        return self.names.sizes.known(expr)

    def is_number(self, expr: Expr) -> bool:
        return self.shape(expr) == SCALAR

    def is_column(self, expr: Expr) -> bool:
        shape = self.shape(expr)
        return shape is not None and shape[0] != 1 == shape[1]

    def index(self, letter: str) -> Index:
        if letter not in self.bound and letter not in self.free:
            index = self.names.index(letter)
            if self.case and self.case.letter == letter:
                index = replace(index, position=0) if self.case.is_zero else replace(index, least=1)
            self.free[letter] = index
        return self.bound.get(letter) or self.free[letter]

    def binding(self, letter: str, index: Index) -> Scope:
        return replace(self, bound={**self.bound, letter: index}, is_one=self.is_one or letter == THE_EXAMPLE)

    def whole(self) -> Scope:
        """In which a bare y is all the targets."""
        return replace(self, is_one=False)

    def apart(self) -> Scope:
        """For a definition that is read in the middle of another formula."""
        return Scope(self.names, self.reader, self.define, is_one=True)
