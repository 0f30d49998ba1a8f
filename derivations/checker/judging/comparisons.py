"""The ways in which two formulas are compared, other than being equal. Each is tried at a world's points."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from derivations.engine import arithmetic as exact
from derivations.engine import expressions as e
from derivations.engine.arithmetic import UndefinedError
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol
from derivations.engine.numerical import Point, decimals
from derivations.engine.solving import ENOUGH, Trial, World

Pairs = list[tuple[Decimal, Decimal]]  # matching entries of the two sides
_CLOSE = Decimal("1e-18")


def proportional(claim: Equation, world: World, moving: Sequence[Symbol], sign: int = 0) -> Trial:
    """The sides differ by a factor that stays as some symbols move, and has this sign if one is given."""

    def test(pairs: Pairs) -> bool:
        a, b = max(pairs, key=lambda pair: abs(pair[1]))
        if min(abs(a), abs(b)) < _CLOSE**4 or a * b * sign < 0:
            return False
        return all(abs(p * b - q * a) <= _CLOSE * abs(a * b) for p, q in pairs)

    return _tried(claim, world, moving, test)


def up_to_a_constant(claim: Equation, world: World, moving: Sequence[Symbol]) -> Trial:
    def test(pairs: Pairs) -> bool:
        half = len(pairs) // 2
        return all(abs(a - b - p + q) < _CLOSE for (a, b), (p, q) in zip(pairs[:half], pairs[half:]))

    return _tried(claim, world, moving, test)


def rounded(claim: Equation, world: World, places: int) -> Trial:
    """The right side is the left, rounded or cut off at its last decimal place. A whole number is exact."""
    unit = Decimal(10) ** -places if places else _CLOSE

    def test(pairs: Pairs) -> bool:
        return all(abs(a - b) <= unit / 2 or (abs(a - b) < unit and abs(b) < abs(a)) for a, b in pairs)

    return _tried(claim, world, (), test)


def to_first_order(claim: Equation, world: World, small: str) -> Trial:
    """As the `small` name shrinks, the difference of the sides shrinks faster than it does."""
    gap, size = claim.left - claim.right, e.Number(Fraction(10**25))
    for symbol in [each for each in gap.symbols if each.name == small]:
        gap = gap.at(symbol, symbol / size)
    return world.trial(Equation(size * gap, e.Zero(*gap.shape)))


def _tried(claim: Equation, world: World, moving: Sequence[Symbol], test: Callable[[Pairs], bool]) -> Trial:
    agreeing: list[Point] = []
    rates = [s for s in claim.left.symbols + claim.right.symbols if s.shape == SCALAR and s not in moving]
    for point in world.points():
        with suppress(UndefinedError), decimals():
            point, other = world.pair(point, rates, moving)
            if not test([*_pairs(claim, point), *_pairs(claim, other)]):
                return Trial(tuple(agreeing), point.everywhere(claim)[0])
            agreeing.append(point)
            if len(agreeing) == ENOUGH:
                break
    return Trial(tuple(agreeing))


def _pairs(claim: Equation, point: Point) -> Iterator[tuple[Decimal, Decimal]]:
    for each in point.everywhere(claim):
        yield from zip(*(exact.entries(each.value(side)) for side in e.sides(claim)))


def slope(cost: Expr, variable: Expr) -> Expr | None:
    """The derivative of a cost by a parameter, an entry of one, or a column of several."""
    match variable:
        case Symbol():
            return e.Gradient(cost, variable)
        case e.Named(_, body):
            return slope(cost, body)
        case e.Transpose(of) if whole := slope(cost, of):
            return whole.T
        case e.Entry(of, row, column) if whole := slope(cost, of):
            return e.Entry(whole, row, column)
        case e.Blocks(parts) if all(slopes := [slope(cost, part) for part in parts]):
            return e.Blocks(tuple(filter(None, slopes)))
    return None


def curvature(cost: Expr, variable: Symbol, world: World) -> int:
    """1 for a bowl, −1 for a dome such as a log-likelihood, and 0 if that cannot be told."""
    bend = cost.at(variable, 2 * variable) + cost.at(variable, e.Zero(*variable.shape)) - 2 * cost
    return sign(bend, world) or 0


def sign(number: Expr, world: World) -> int | None:
    """At the first point where it has a value."""
    for point in world.points():
        with suppress(UndefinedError), decimals():
            value = point.everywhere(Equation(number, number))[0].value(number)[0][0]
            return int(value > _CLOSE) - int(value < -_CLOSE)
    return None


def vanishes(expr: Expr, world: World) -> bool:
    return world.trial(Equation(expr, e.Zero(*expr.shape))).holds
