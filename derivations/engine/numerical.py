"""The evaluator in decimals of 120 digits, for what has no exact value: log, exp and powers of any kind.

A derivative is a difference quotient with a step of 10⁻³⁰. That leaves some 28 digits right, and two sides
count as equal when 20 agree. No slip of algebra is as small as that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Context, Decimal, DecimalException, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import product
from random import Random

from derivations.engine import arithmetic as exact
from derivations.engine import expressions as e
from derivations.engine.arithmetic import Matrix, Number, UndefinedError
from derivations.engine.evaluation import Example
from derivations.engine.expressions import Equation, Expr, Symbol

STEP = Decimal("1e-30")
NEGLIGIBLE = Decimal("1e-22")
MOST_POSITIONS = 5  # of the free indices, at which an equation is tried
_PI = Decimal("3.14159265358979323846264338327950288419716939937510")


@contextmanager
def decimals() -> Iterator[None]:
    """Every use of a Point stands inside this."""
    try:
        with localcontext(Context(prec=120, Emax=9999, Emin=-9999)):
            yield
    except DecimalException:
        raise UndefinedError from None


class Point(Example):
    """An example whose numbers are decimals."""

    def everywhere(self, equation: Equation) -> list[Example]:
        """This point with the equation's free indices at each of their positions."""
        points: list[Example] = [self]
        for index in sorted(equation.left.free_indices | equation.right.free_indices, key=str):
            positions = range(index.least, self.size(index.size))
            points = [point.at_position(index, k) for point, k in product(points, positions)]
        if not points:
            raise UndefinedError
        return points

    def failure(self, equation: Equation) -> Example | None:
        """A position of the free indices at which the sides differ, if one is found."""
        points = self.everywhere(equation)
        if len(points) > MOST_POSITIONS:
            points = [*points[:2], points[-1], *Random(0).sample(points[2:-1], MOST_POSITIONS - 3)]
        return next((point for point in points if not point.satisfies(equation)), None)

    def satisfies(self, equation: Equation) -> bool:
        left, right = (exact.entries(self.value(side)) for side in e.sides(equation))
        allowed = NEGLIGIBLE * (1 + 100 * max(map(abs, left + right)))
        return all(abs(a - b) <= allowed for a, b in zip(left, right))

    def _number(self, number: Fraction) -> Number:
        return Decimal(number.numerator) / number.denominator

    def _inverse(self, A: Matrix) -> Matrix:
        return inverse(A)

    def _irrational(self, expr: Expr) -> Matrix:
        A = self.value(expr.children[0])
        match expr:
            case e.Root():
                return [[Decimal(A[0][0]).sqrt()]]
            case e.Function("det"):
                return [[eliminated(A, len(A))[2]]]
            case e.Function(name):
                return [[_function(name, Decimal(a)) for a in row] for row in A]
            case e.RealPower(_, exponent) if len(A) == 1:
                return [[Decimal(A[0][0]) ** self.value(exponent)[0][0]]]
            case e.RealPower(_, exponent) if 2 * self.value(exponent)[0][0] == 1:
                return _matrix_root(A)
        raise UndefinedError

    def _derivative(self, f: Expr, variable: Symbol, i: int, j: int) -> Matrix:
        nudged = [list(row) for row in self.values[variable]]
        nudged[i][j] += STEP
        before, after = self.value(f), self.with_value(variable, nudged).value(f)
        return [[(b - a) / STEP for a, b in zip(p, q)] for p, q in zip(before, after)]


@lru_cache(maxsize=4096)
def _function(name: str, x: Decimal) -> Decimal:
    if name == "log" and x < NEGLIGIBLE**4:
        raise UndefinedError
    return (
        x.ln() if name == "log" else x.exp() if name == "exp" else abs(x) if name == "abs" else x.compare(0)
    )


def eliminated(A: Matrix, width: int) -> tuple[Matrix, list[int], Number]:
    """Gauss-Jordan on the first `width` columns: the result, its pivot columns, and the determinant."""
    A, pivots, determinant = list(A), list[int](), Decimal(1)
    noise = max(NEGLIGIBLE, Decimal("1e-16") * max(abs(a) for row in A for a in row[:width]))
    for j in range(width):
        top = len(pivots)
        i = max(range(top, len(A)), key=lambda i: abs(A[i][j]), default=None)
        if i is None or abs(A[i][j]) <= noise:
            determinant = Decimal(0)
            continue
        A[i], A[top] = A[top], A[i]
        pivot = Decimal(A[top][j])
        determinant *= pivot if i == top else -pivot
        A[top] = [a / pivot for a in A[top]]
        for i, row in enumerate(A):
            if i != top and (factor := row[j]):
                A[i] = [a - factor * b for a, b in zip(row, A[top])]
        pivots.append(j)
    return A, pivots, determinant


def inverse(A: Matrix) -> Matrix:
    n = len(A)
    if n == 1 and abs(A[0][0]) > NEGLIGIBLE:
        return [[1 / Decimal(A[0][0])]]
    reduced, pivots, _ = eliminated([row + unit for row, unit in zip(A, exact.identity(n, n))], n)
    if len(pivots) < n:
        raise UndefinedError
    return [row[n:] for row in reduced]


def _matrix_root(A: Matrix) -> Matrix:
    """The iteration of Denman and Beavers: Y tends to the root, and Z to its inverse."""
    Y, Z, half = A, exact.identity(len(A), len(A)), Decimal("0.5")
    for _ in range(14):
        Y, Z = exact.scaled(half, exact.add(Y, inverse(Z))), exact.scaled(half, exact.add(Z, inverse(Y)))
    if any(abs(a - b) > STEP for a, b in zip(exact.entries(exact.multiply(Y, Y)), exact.entries(A))):
        raise UndefinedError
    return Y


@lru_cache(maxsize=4096)
def drawn(symbol: Symbol, rows: int, columns: int, seed: int) -> Matrix:
    """A typical value with the symbol's traits. It depends on no other symbol. Do not change it in place."""
    if symbol == e.PI:
        return [[_PI]]
    random = Random(f"{symbol.name} {seed}")
    is_positive = "above zero" in symbol.traits or ("positive" in symbol.traits and rows == 1)
    signs = (1,) if is_positive else (1, -1)
    A: Matrix = [
        [Decimal(random.randint(31, 199) * random.choice(signs)) / 100 for _ in range(columns)]
        for _ in range(rows)
    ]
    if "intercept" in symbol.traits:
        A = [[1, *row[1:]] for row in A]
    if "orthonormal" in symbol.traits:
        return _orthonormal(A)
    if "positive" in symbol.traits and rows > 1:
        A = exact.add(exact.multiply(A, exact.transpose(A)), exact.identity(rows, rows))
    elif symbol.symmetric:
        A = [[A[min(i, j)][max(i, j)] for j in range(rows)] for i in range(rows)]
    if "diagonal" in symbol.traits:
        A = [[A[i][j] if i == j else 0 for j in range(rows)] for i in range(rows)]
    return A


def _orthonormal(A: Matrix) -> Matrix:
    """By Gram and Schmidt."""
    if len(A) < len(A[0]):
        raise UndefinedError
    done: Matrix = []
    for v in exact.transpose(A):
        for u in done:
            along = sum(a * b for a, b in zip(u, v))
            v = [b - along * a for a, b in zip(u, v)]
        length = Decimal(sum(a * a for a in v)).sqrt()
        done.append([a / length for a in v])
    return exact.transpose(done)
