"""Formulas as immutable trees. A size is a whole number, a letter or a sum such as n+1. A scalar is 1×1.

Any tree can be built and printed, so that a slip can be quoted. Asking for its `shape` is what checks it.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import Any, Generic, TypeVar

Size = int | str
Shape = tuple[Size, Size]
SCALAR: Shape = (1, 1)


Kept = TypeVar("Kept")


class cached_property(Generic[Kept]):  # noqa: N801
    """As in functools, whose lock costs more than most of these properties before Python 3.12."""

    def __init__(self, compute: Callable[[Any], Kept]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type) -> Kept:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


class ShapeClashError(Exception):
    """Shapes that do not fit. Each {} of the template stands for one part, named with its shape."""

    def __init__(self, template: str, *parts: Expr) -> None:
        super().__init__(template)
        self.template, self.parts = template, parts


@dataclass(frozen=True)
class Index:
    """A position among `size` rows or columns: any one, or the one given (from 0; -1 is the last)."""

    name: str
    size: Size
    position: int | None = None
    least: int = 0  # the first position of which a claim speaks, while the index is free


@dataclass(frozen=True)
class Expr:
    """A formula. The operators only build trees; `*` and `@` are the same product."""

    @cached_property
    def shape(self) -> Shape:
        return _shape(self)

    @cached_property
    def children(self) -> tuple[Expr, ...]:
        values = [getattr(self, name) for name in self.__dataclass_fields__]
        flat = [item for value in values for item in (value if isinstance(value, tuple) else (value,))]
        return tuple(item for item in flat if isinstance(item, Expr))

    @cached_property
    def parts(self) -> tuple[Expr, ...]:
        """Every part, inside definitions too, each before whatever contains it. A shared one stands once."""
        inner = {id(part): part for child in self.children for part in child.parts}
        return (*inner.values(), self)

    @cached_property
    def depth(self) -> int:
        return 1 + max((child.depth for child in self.children), default=0)

    @cached_property
    def operations(self) -> int:
        """How many nodes it has when every definition is written out."""
        return 1 + sum(child.operations for child in self.children)

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        """The symbols that it depends on, through definitions too, in order of appearance."""
        inner = [symbol for child in self.children for symbol in child.symbols]
        return tuple(dict.fromkeys([*inner, self] if isinstance(self, Symbol) else inner))

    @cached_property
    def free_indices(self) -> frozenset[Index]:
        """Those that no sum or product inside it runs over, and that are not fixed."""
        own = {each for each in vars(self).values() if isinstance(each, Index) and each.position is None}
        inner = frozenset(own.union(*(child.free_indices for child in self.children)))
        return inner - {self.index} if isinstance(self, Summation | Multiplication) else inner

    @cached_property
    def inputs(self) -> frozenset[Index | str]:
        """All that its value changes with: its free indices, and the names of its symbols."""
        return self.free_indices.union(symbol.name for symbol in self.symbols)

    @property
    def T(self) -> Expr:
        return Transpose(self)

    def __add__(self, other: Expr | int) -> Expr:
        return Sum((*(self.terms if isinstance(self, Sum) else (self,)), _lift(other)))

    def __sub__(self, other: Expr | int) -> Expr:
        return self + Negative(_lift(other))

    def __rsub__(self, other: int) -> Expr:
        return _lift(other) - self

    def __neg__(self) -> Expr:
        return Negative(self)

    def __mul__(self, other: Expr) -> Expr:
        return Product((*(self.factors if isinstance(self, Product) else (self,)), other))

    __matmul__ = __mul__

    def __rmul__(self, other: int) -> Expr:
        return Product((_lift(other), self))

    def __truediv__(self, other: Expr | int) -> Expr:
        return Quotient(self, _lift(other))

    def __rtruediv__(self, other: int) -> Expr:
        return Quotient(_lift(other), self)

    def __pow__(self, exponent: int) -> Expr:
        return Power(self, exponent)

    def __getitem__(self, where: Index | tuple[Index | slice, Index | slice]) -> Entry:
        """v[i], A[i, j], the row A[i, :] or the column A[:, j]."""
        pair = where if isinstance(where, tuple) else (where, slice(None))
        row, column = (index if isinstance(index, Index) else None for index in pair)
        return Entry(self, row, column)

    def at(self, variable: Symbol, value: Expr) -> Expr:
        return At(self, variable, value)


@dataclass(frozen=True)
class Symbol(Expr):
    """A real matrix. Its traits are among: symmetric, diagonal, invertible, positive, orthonormal.

    A positive matrix is positive definite, and orthonormal speaks of the columns. If it `completes`
    another, the columns of the two together are an orthonormal basis. Two more traits only guide the
    numerical examples: all entries are `above zero`, or the first column is an `intercept` of ones.
    """

    name: str
    rows: Size = 1
    columns: Size = 1
    traits: tuple[str, ...] = ()
    completes: Symbol | None = None

    @property
    def symmetric(self) -> bool:
        return any(trait in self.traits for trait in ("symmetric", "diagonal", "positive"))

    @property
    def invertible(self) -> bool:
        return "invertible" in self.traits or "positive" in self.traits


@dataclass(frozen=True)
class Number(Expr):
    value: Fraction


@dataclass(frozen=True)
class Count(Expr):
    """A size used as a number, as in 1/m."""

    size: Size


@dataclass(frozen=True)
class Ordinal(Expr):
    """An index used as a number, as in xʲ. It counts from `first`."""

    index: Index
    first: int


@dataclass(frozen=True)
class Identity(Expr):
    size: Size


@dataclass(frozen=True)
class Zero(Expr):
    rows: Size
    columns: Size


@dataclass(frozen=True)
class Ones(Expr):
    """A column of ones."""

    size: Size


@dataclass(frozen=True)
class Unit(Expr):
    """The column eᵢ, with a one at the index and zeros elsewhere."""

    index: Index


@dataclass(frozen=True)
class Named(Expr):
    """A definition: printed as its name, judged as its body. A `gloss` tells a long body in words."""

    name: str
    body: Expr
    gloss: str = ""


@dataclass(frozen=True)
class Sum(Expr):
    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Negative(Expr):
    of: Expr


@dataclass(frozen=True)
class Product(Expr):
    """Multiplied from left to right. Whatever is 1×1 multiplies anything."""

    factors: tuple[Expr, ...]


@dataclass(frozen=True)
class Quotient(Expr):
    top: Expr
    bottom: Expr


@dataclass(frozen=True)
class Power(Expr):
    of: Expr
    exponent: int  # not negative


@dataclass(frozen=True)
class Transpose(Expr):
    of: Expr


@dataclass(frozen=True)
class Inverse(Expr):
    of: Expr


@dataclass(frozen=True)
class Trace(Expr):
    of: Expr


@dataclass(frozen=True)
class SquaredNorm(Expr):
    """The sum of the squares of all entries."""

    of: Expr


@dataclass(frozen=True)
class Inner(Expr):
    left: Expr
    right: Expr


@dataclass(frozen=True)
class Root(Expr):
    of: Expr


@dataclass(frozen=True)
class Entry(Expr):
    """One entry or, where an index is None, a whole row or column."""

    of: Expr
    row: Index | None
    column: Index | None


@dataclass(frozen=True)
class Summation(Expr):
    """The sum over an index that runs from `first` to its size."""

    index: Index
    of: Expr
    first: int = 1


@dataclass(frozen=True)
class Multiplication(Expr):
    """The product of numbers over an index."""

    index: Index
    of: Expr


@dataclass(frozen=True)
class Function(Expr):
    """The det of a matrix; or log, exp, abs or sign, entry by entry."""

    name: str
    of: Expr


@dataclass(frozen=True)
class RealPower(Expr):
    """A number to any power, or a positive definite matrix to the power ½."""

    of: Expr
    exponent: Expr


@dataclass(frozen=True)
class Diagonal(Expr):
    """The diagonal matrix with this column's entries."""

    of: Expr


@dataclass(frozen=True)
class Blocks(Expr):
    """Matrices one above another or, `across`, side by side."""

    blocks: tuple[Expr, ...]
    across: bool = False


@dataclass(frozen=True)
class Gradient(Expr):
    """Of a scalar it has the variable's shape. Of a column, its column k is the gradient of entry k."""

    of: Expr
    variable: Symbol


@dataclass(frozen=True)
class Partial(Expr):
    """The derivative by one entry of a variable."""

    of: Expr
    variable: Symbol
    row: Index | None
    column: Index | None = None


@dataclass(frozen=True)
class At(Expr):
    """The value of a formula when its variable is given a value, as in J(θ + d)."""

    of: Expr
    variable: Symbol
    value: Expr


@dataclass(frozen=True)
class Equation:
    left: Expr
    right: Expr

    @property
    def symbols(self) -> set[Symbol]:
        return {*self.left.symbols, *self.right.symbols}

    def check_shapes(self) -> None:
        if self.left.shape != self.right.shape:
            raise ShapeClashError("{} cannot equal {}", self.left, self.right)


Kind = TypeVar("Kind", bound=Expr)
PI = Symbol("π", traits=("positive",))


def total_size(*sizes: Size) -> Size:
    """Their sum, always spelled in one way.

    >>> total_size(1, "p+1", "m"), total_size(1, 2)
    ('m+p+2', 3)
    """
    terms = [term for size in sizes for term in str(size).split("+")]
    number = sum(int(term) for term in terms if term.isdigit())
    letters = sorted(term for term in terms if not term.isdigit())
    return "+".join(letters + [str(number)] * (number > 0)) if letters else number


def terms_of(expr: Expr) -> tuple[Expr, ...]:
    """Anything but a sum is its own one term."""
    return expr.terms if isinstance(expr, Sum) else (expr,)


def factors_of(expr: Expr) -> tuple[Expr, ...]:
    """Anything but a product is its own one factor."""
    return expr.factors if isinstance(expr, Product) else (expr,)


def find(kind: type[Kind], *formulas: Expr) -> list[Kind]:
    """The distinct parts of one kind."""
    return list(dict.fromkeys(part for expr in formulas for part in expr.parts if isinstance(part, kind)))


def rebuilt(
    expr: Expr, change: Callable[[Expr], Expr], reindex: Callable[[Index], Index | None] = lambda index: index
) -> Expr:
    """The same node with `change` applied to each child, in order, and `reindex` to each of its indices."""

    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(changed, value))
        if isinstance(value, Index):
            return reindex(value)
        return change(value) if isinstance(value, Expr) else value

    return type(expr)(*(changed(getattr(expr, name)) for name in expr.__dataclass_fields__))


def substituted(expr: Expr, new: Callable[[Expr], Expr | None]) -> Expr:
    """With each part replaced for which `new` gives a formula. What does not change stays the same object."""
    done: dict[int, Expr] = {}

    def change(part: Expr) -> Expr:
        if id(part) not in done:
            found = new(part)
            if found is None:
                is_same = all([change(child) is child for child in part.children])  # noqa: C419
                found = part if is_same else rebuilt(part, change)
            done[id(part)] = found
        return done[id(part)]

    return change(expr)


def degree(expr: Expr, variables: Collection[Symbol]) -> float:
    """An upper bound on the degree in the entries of these symbols."""
    if not any(symbol in variables for symbol in expr.symbols):
        return 0
    match expr:
        case Symbol():
            return int(expr in variables)
        case Product() | Inner():
            return sum(degree(child, variables) for child in expr.children)
        case Power(of, exponent):
            return degree(of, variables) * max(exponent, 1)
        case SquaredNorm(of):
            return 2 * degree(of, variables)
        case Inverse() | Root() | Function() | RealPower() | Multiplication():
            return inf
        case Quotient(top, bottom):
            return inf if degree(bottom, variables) else degree(top, variables)
        case Gradient(of, variable) | Partial(of, variable):
            return max(0, degree(of, variables) - (variable in variables))
        case At(of, variable, value):
            inner = degree(value, variables)
            through_value = degree(of, [variable]) * inner if inner else 0
            return through_value + degree(of, [each for each in variables if each != variable])
    return max(degree(child, variables) for child in expr.children)


def sides(*equations: Equation) -> list[Expr]:
    return [side for equation in equations for side in (equation.left, equation.right)]


def indices(*formulas: Expr) -> list[Index]:
    values = [value for expr in formulas for part in expr.parts for value in vars(part).values()]
    return list(dict.fromkeys(value for value in values if isinstance(value, Index)))


def size_letters(*formulas: Expr) -> list[str]:
    """The sizes that are left open, in alphabetical order."""
    sizes = {size for expr in formulas for part in expr.parts for size in part.shape}
    sizes |= {count.size for count in find(Count, *formulas)} | {index.size for index in indices(*formulas)}
    return sorted(size for size in sizes if isinstance(size, str))


def gram_factor(factors: Sequence[Expr]) -> Expr | None:
    """The A of a product that reads AᵀA, as θᵀXᵀXθ does."""
    half = len(factors) // 2
    pairs = zip(factors[:half], reversed(factors[half:]))
    is_mirrored = half and len(factors) == 2 * half and all(a == b.T or b == a.T for a, b in pairs)
    is_chain = all(a.shape[1] == b.shape[0] for a, b in pairwise(factors))
    return Product(tuple(factors[half:])) if is_mirrored and is_chain else None


def _lift(value: Expr | int) -> Expr:
    return value if isinstance(value, Expr) else Number(Fraction(value))


def _shape(expr: Expr) -> Shape:
    from derivations.engine.shapes import shape_of  # the rules need the node types above

    return shape_of(expr)


def has_shape(*formulas: Expr) -> bool:
    try:
        return all(each.shape for each in formulas)
    except ShapeClashError:
        return False
