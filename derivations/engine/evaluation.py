"""The second judge's formulas: matrices written out, sums as loops, derivatives entry by entry."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import TypeVar

from derivations.engine import arithmetic as exact
from derivations.engine import expressions as e
from derivations.engine.arithmetic import Dual, Matrix, Number, UndefinedError
from derivations.engine.expressions import SCALAR, Equation, Expr, Index, Size, Symbol
from derivations.engine.limits import check_time

Same = TypeVar("Same", bound="Example")


@dataclass(frozen=True)
class Example:
    """A value for every size, symbol and free index."""

    sizes: dict[str, int]
    values: dict[Symbol, Matrix]
    positions: dict[Index, int] = field(default_factory=dict)
    depth: int = 0  # how many derivatives are under way
    outer: Example | None = field(default=None, compare=False)  # the same but for what has `moved`
    moved: Index | str | None = field(default=None, compare=False)  # an index, or the name of a symbol
    _remembered: dict[int, tuple[Expr, Matrix]] = field(default_factory=dict, init=False, compare=False)

    @staticmethod
    def of(values: dict[Symbol, Matrix]) -> Example:
        """The example with these values, and the sizes that they have."""
        pairs = [pair for s, A in values.items() for pair in zip(s.shape, (len(A), len(A[0])))]
        return Example({size: count for size, count in pairs if isinstance(size, str)}, values)

    def size(self, size: Size) -> int:
        if isinstance(size, int):
            return size
        if size in self.sizes:
            return self.sizes[size]
        return sum(int(term) if term.isdigit() else self.sizes[term] for term in size.split("+"))

    def with_value(self: Same, symbol: Symbol, value: Matrix) -> Same:
        values = self.values | {symbol: value}
        return type(self)(self.sizes, values, self.positions, self.depth, self, symbol.name)

    def difference(self, equation: Equation) -> Matrix:
        return exact.add(self.value(equation.left), exact.scaled(-1, self.value(equation.right)))

    def satisfies(self, equation: Equation) -> bool:
        return all(map(exact.is_zero, exact.entries(self.difference(equation))))

    def value(self, expr: Expr) -> Matrix:
        home = self
        while home.outer and home.moved not in expr.inputs:
            home = home.outer
        if id(expr) not in home._remembered:
            check_time()
            home._remembered[id(expr)] = expr, home._computed(expr)  # keeping expr keeps its id its own
        return home._remembered[id(expr)][1]

    def at_position(self, index: Index, position: int) -> Example:
        return type(self)(
            self.sizes, self.values, {**self.positions, index: position}, self.depth, self, index
        )

    def _computed(self, expr: Expr) -> Matrix:
        value = self.value
        match expr:
            case Symbol():
                return self.values[expr]
            case e.Product(factors):
                return reduce(exact.multiply, map(value, factors))
            case e.Entry(of, row, column):
                A = [value(of)[self._position(row)]] if row else value(of)
                return [[each[self._position(column)]] for each in A] if column else A
            case e.Transpose(of):
                return exact.transpose(value(of))
            case e.Sum(terms):
                return reduce(exact.add, map(value, terms))
            case e.Negative(of):
                return exact.scaled(-1, value(of))
            case e.Named(_, body):
                return value(body)
            case e.Number(number):
                return [[self._number(number)]]
            case e.Count(size):
                return [[self.size(size)]]
            case e.Ordinal(index, first):
                return [[self._position(index) + first]]
            case e.Identity(size):
                return exact.identity(self.size(size), self.size(size))
            case e.Zero(rows, columns):
                return [[0] * self.size(columns) for _ in range(self.size(rows))]
            case e.Ones(size):
                return [[1] for _ in range(self.size(size))]
            case e.Unit(index):
                return [[int(i == self._position(index))] for i in range(self.size(index.size))]
            case e.Quotient(top, bottom):
                return exact.scaled(self._inverse(value(bottom))[0][0], value(top))
            case e.Power(of, exponent):
                A = value(of)
                return reduce(exact.multiply, [A] * exponent) if exponent else exact.identity(len(A), len(A))
            case e.Inverse(of):
                return self._inverse(value(of))
            case e.Trace(of):
                return [[sum(row[i] for i, row in enumerate(value(of)))]]
            case e.SquaredNorm(of):
                return [[sum(a * a for a in exact.entries(value(of)))]]
            case e.Inner(left, right):
                return [[sum(a * b for a, b in zip(exact.entries(value(left)), exact.entries(value(right))))]]
            case e.Summation(index, of):
                return reduce(exact.add, self._along(index, of))
            case e.Multiplication(index, of):
                return reduce(exact.multiply, self._along(index, of))
            case e.Diagonal(of):
                return [[a * (i == j) for j in range(len(value(of)))] for i, [a] in enumerate(value(of))]
            case e.Blocks(parts, across):
                lines = [row for part in parts for row in (exact.transpose if across else list)(value(part))]
                return exact.transpose(lines) if across else lines
            case e.Gradient(of, variable):
                return self._gradient(of, variable)
            case e.Partial(of, variable, row, column):
                return self._derivative(of, variable, *(self._position(k) if k else 0 for k in (row, column)))
            case e.At(of, variable, new):
                return self.with_value(variable, value(new)).value(of)
        return self._irrational(expr)

    def _along(self, index: Index, of: Expr) -> list[Matrix]:
        return [self.at_position(index, i).value(of) for i in range(self.size(index.size))]

    def _position(self, index: Index) -> int:
        position = self.positions[index] if index.position is None else index.position
        if position >= self.size(index.size):
            raise UndefinedError
        return position % self.size(index.size)

    # What depends on the kind of number. `numerical` does each of these in decimals.

    def _number(self, number: Fraction) -> Number:
        return number.numerator if number.denominator == 1 else number

    def _inverse(self, A: Matrix) -> Matrix:
        return exact.inverse(A) if len(A) > 1 else [[exact.reciprocal(A[0][0])]]

    def _irrational(self, expr: Expr) -> Matrix:
        if not isinstance(expr, e.Root):
            raise UndefinedError
        return [[exact.square_root(self.value(expr.of)[0][0])]]

    def _gradient(self, f: Expr, variable: Symbol) -> Matrix:
        rows, columns = range(self.size(variable.rows)), range(self.size(variable.columns))
        if variable.shape == SCALAR:
            return self._derivative(f, variable, 0, 0)
        if f.shape == SCALAR:
            return [[self._derivative(f, variable, i, j)[0][0] for j in columns] for i in rows]
        return [exact.entries(self._derivative(f, variable, i, 0)) for i in rows]

    def _derivative(self, f: Expr, variable: Symbol, i: int, j: int) -> Matrix:
        """Add ε to one entry of the variable, and read off the coefficient of ε."""
        depth = self.depth + 1
        nudged = [list(row) for row in self.values[variable]]
        nudged[i][j] = Dual(nudged[i][j], 1, depth)

        def slope(x: Number) -> Number:
            return x.slope if isinstance(x, Dual) and x.depth == depth else 0

        moved = Example(self.sizes, {**self.values, variable: nudged}, self.positions, depth)
        return [[slope(x) for x in row] for row in moved.value(f)]
