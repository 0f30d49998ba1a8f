"""Worlds: a few typical points that satisfy some equations, which Newton's method solves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, cycle

from derivations.engine import arithmetic as exact
from derivations.engine import expressions as e
from derivations.engine.arithmetic import Matrix, UndefinedError
from derivations.engine.evaluation import Example
from derivations.engine.expressions import SCALAR, Equation, Symbol
from derivations.engine.numerical import NEGLIGIBLE, STEP, Point, decimals, drawn, eliminated
from derivations.engine.sampling import basis

MOST_ITERATIONS = 40
PATIENCE = 4  # iterations, in which the error must fall a hundredfold
MOST_UNKNOWNS = 40  # entries
ENOUGH = 2  # points at which an equation is tried

# The sizes of the points, in the order in which they are tried: that of the examples, and then the others.
_SIZES = ((5, (3, 2, 4)), (6, (2, 3, 2)), (2, (4, 3, 2)), (7, (4, 2, 3)))


class Values(dict[Symbol, Matrix]):
    """A symbol gets a typical value when it is first asked for."""

    def __init__(self, sizes: dict[str, int], seed: int, known: Mapping[Symbol, Matrix]) -> None:
        super().__init__(known)
        self.sizes, self.seed = sizes, seed

    def __missing__(self, symbol: Symbol) -> Matrix:
        rows, columns = map(Example(self.sizes, {}).size, symbol.shape)
        self[symbol] = drawn(symbol, rows, columns, self.seed)
        return self[symbol]

    def __or__(self, other: Mapping[Symbol, Matrix]) -> Values:  # type: ignore[override]
        return Values(self.sizes, self.seed, {**self, **other})


@dataclass(frozen=True)
class Trial:
    """The points at which an equation held, and the first at which it did not."""

    agreeing: tuple[Point, ...] = ()
    failure: Example | None = None

    @property
    def holds(self) -> bool:
        return bool(self.agreeing) and self.failure is None


class World:
    """Each point is found once, when it is first needed, and remembers the formulas worked out at it.

    `letters` are the open sizes. The first is the number of examples if the world `is_tall`, and
    `fixed` sizes are the same at every point. Equations are solved for the `unknowns` where they can be.
    """

    def __init__(
        self,
        letters: Sequence[str],
        is_tall: bool,
        unknowns: Sequence[Symbol] = (),
        fixed: Mapping[str, int] | None = None,
    ) -> None:
        self.letters, self.is_tall, self.unknowns, self.fixed = letters, is_tall, unknowns, fixed or {}
        self.given: tuple[Equation, ...] = ()
        self._parent: World | None = None
        self._children: dict[int, World] = {}
        self._points: dict[int, Point | None] = {}
        self._pairs: dict[object, tuple[Point, Point]] = {}

    def where(self, *equations: Equation) -> World:
        """The part of this world in which these equations hold too."""
        world = self
        for equation in equations:
            if id(equation) not in world._children:
                child = World(self.letters, self.is_tall, self.unknowns)
                child.given, child._parent = (*world.given, equation), world
                world._children[id(equation)] = child
            world = world._children[id(equation)]
        return world

    def points(self) -> Iterator[Point]:
        return filter(None, map(self._point, range(len(_SIZES))))

    def is_typical(self, point: Point) -> bool:
        """Has it more examples than anything else?"""
        return point.sizes[self.letters[0]] == max(point.sizes.values())

    def trial(self, claim: Equation, enough: int = ENOUGH) -> Trial:
        agreeing: list[Point] = []
        for point in self.points():
            with suppress(UndefinedError), decimals():
                if failure := point.failure(claim):
                    return Trial(tuple(agreeing), failure)
                agreeing.append(point)
                if len(agreeing) == enough:
                    break
        return Trial(tuple(agreeing))

    def pair(self, point: Point, positive: Sequence[Symbol], moving: Sequence[Symbol]) -> tuple[Point, Point]:
        """One of its points with some numbers made positive, and that with other values for some symbols."""
        if (key := (id(point), frozenset(positive), frozenset(moving))) not in self._pairs:
            values = point.values | {s: [[abs(point.values[s][0][0])]] for s in positive}
            others = {s: drawn(s, point.size(s.rows), point.size(s.columns), -1) for s in moving}
            self._pairs[key] = Point(point.sizes, values), Point(point.sizes, values | others)
        return self._pairs[key]

    def _point(self, number: int) -> Point | None:
        if number not in self._points:
            self._points[number] = None
            if self._parent is None:
                tall, others = _SIZES[number]
                sizes = dict(zip(self.letters, chain([tall] if self.is_tall else [], cycle(others))))
                sizes.update(self.fixed)
                self._points[number] = Point(sizes, Values(sizes, number, {}))
            elif e.has_shape(self.given[-1].left - self.given[-1].right) and (
                start := self._parent._point(number)
            ):
                with suppress(UndefinedError), decimals():
                    self._points[number] = _met(start, self.given, self.unknowns)
        return self._points[number]


def _met(point: Point, given: Sequence[Equation], unknowns: Sequence[Symbol]) -> Point:
    """Meet the last equation by moving symbols that it has, without spoiling those before it."""
    last = given[-1]
    if not point.failure(last):
        return point
    if A := _said_orthonormal(last):
        columns = drawn(replace(A, traits=("orthonormal",)), *map(point.size, A.shape), 0)
        start = Point(point.sizes, point.values | {A: columns})
        for count in range(1, len(given)):
            start = _met(start, given[:count], unknowns)
        if start.failure(last):
            raise UndefinedError
        return start
    own = [s for s in (last.left - last.right).symbols if s != e.PI and "orthonormal" not in s.traits]
    own.sort(key=lambda s: not point.size(s.rows) > point.size(s.columns) > 1)  # the data move last
    for movers in _movers(last, own, unknowns):
        bearing = [each for each in given if set(movers) & each.symbols]
        with suppress(UndefinedError), decimals():
            solved = _newton(point, bearing, movers)
            zeros = [s for s in movers if max(map(abs, exact.entries(solved.values[s]))) < NEGLIGIBLE]
            is_lost = len(zeros) == len(movers) or any(s.shape != SCALAR for s in zeros)
            if not is_lost or len(own) == 1 or movers[0] in e.sides(last):  # zeros would make anything hold
                return solved
    match last:
        case Equation(e.Product((*_, Symbol(columns=1) as v)), e.Zero()) if v not in unknowns:
            return _newton(point, given, [v])  # of Av = 0, where A is invertible
    raise UndefinedError


def _said_orthonormal(equation: Equation) -> Symbol | None:
    """The A of AᵀA = I, which Newton's method is slow to find."""
    match equation:
        case Equation(e.Product((e.Transpose(Symbol() as A), B)), e.Identity()) if A == B:
            return A
    return None


def _movers(equation: Equation, own: list[Symbol], unknowns: Sequence[Symbol]) -> list[tuple[Symbol, ...]]:
    """What to solve for, the likeliest first. The unknowns make a gradient zero, and the data never do."""
    taken = [each for each in equation.left.parts if isinstance(each, e.Gradient | e.Partial)]
    inner = {id(part) for each in taken for part in each.of.parts}
    by = [each.variable for each in taken if id(each) not in inner]
    wanted = sorted((s for s in own if s in unknowns or s in by), key=lambda s: s not in by)
    free = tuple(s for s in wanted if "positive" not in s.traits)
    positive = [(s,) for s in wanted if "positive" in s.traits]
    if by:
        ways = [*positive, free] if "positive" in by[0].traits else [free, *positive]
    else:
        alone = [(s,) for s in own if s in e.sides(equation)]
        ways = [*positive, free, *alone, *((s,) for s in reversed(own))]
    return list(dict.fromkeys(filter(None, ways)))[:6]


def _newton(point: Point, equations: Sequence[Equation], movers: Sequence[Symbol]) -> Point:
    """Entries that the equations leave free keep their values."""
    directions = [(s, B) for s in movers for B in basis(s, point.size(s.rows), point.size(s.columns))]
    if len(directions) > MOST_UNKNOWNS:
        raise UndefinedError

    def residual(at: Point) -> list[Decimal]:
        return [
            x for each in equations for p in at.everywhere(each) for x in exact.entries(p.difference(each))
        ]

    def slope(at: Point, now: list[Decimal], symbol: Symbol, B: Matrix) -> list[Decimal]:
        nudged = at.with_value(symbol, exact.add(at.values[symbol], exact.scaled(STEP, B)))
        return [(b - a) / STEP for a, b in zip(now, residual(nudged))]

    def shifted(at: Point, steps: Sequence[tuple[int, Decimal]]) -> Point:
        values: dict[Symbol, Matrix] = {}
        for k, length in steps:
            symbol, B = directions[k]
            values[symbol] = exact.add(values.get(symbol) or at.values[symbol], exact.scaled(length, B))
        return Point(at.sizes, at.values | values)

    positive = [s for s in movers if s.shape == SCALAR and "positive" in s.traits]
    if positive:  # they are approached from below
        point = Point(point.sizes, point.values | {s: [[Decimal("0.4")]] for s in positive})
    errors: list[Decimal] = []
    for _ in range(MOST_ITERATIONS):
        now = residual(point)
        errors.append(max(map(abs, now)))
        if errors[-1] < NEGLIGIBLE / 1000:
            return point
        if len(errors) > PATIENCE and errors[-1] > errors[-PATIENCE] / 100 and not positive:
            break
        slopes = [slope(point, now, *direction) for direction in directions]
        reduced, pivots, _ = eliminated(exact.transpose([*slopes, now]), len(directions))
        if any(abs(row[-1]) > Decimal("1e-12") for row in reduced[len(pivots) :]):
            break
        after = shifted(point, [(k, -row[-1]) for k, row in zip(pivots, reduced)])
        if any(abs(x) > 10**6 for s in movers for x in exact.entries(after.values[s])):
            break
        overshot = {s: [[point.values[s][0][0] / 4]] for s in positive if after.values[s][0][0] <= 0}
        point = Point(point.sizes, after.values | overshot)
    raise UndefinedError
