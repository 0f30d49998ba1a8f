"""The values that right work may pass through on one case, and recognising them among a student's."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from ...errors import LinRegError
from ...scalars import Matrix, Vector
from ...textbook import dot, inverse, matmul, matvec, predict, residuals, transpose
from ..marking.question import Expected, entries, floats
from ..tasks.descent import Descent
from .rules.watching import is_numbers

MOST_THETAS = 40
TINY = 1e-12
GIVEN = "given"
FINENESS = 1e8  # two numbers are one if their logarithms differ by less than one over this


class Match(NamedTuple):
    name: str  # as the task's working calls it; "" for a value on the way to one; GIVEN for an input
    factor: float = 0  # what the landmark is multiplied by
    is_whole: bool = False  # whether the value has as many entries as the landmark


class Landmarks:
    """`solved` are the values that the instructor's solution makes, in a task of their own."""

    def __init__(self, key: Expected, solved: Sequence[Any] = ()) -> None:
        m, roles = key.case.size[0], key.section.call.roles
        rates = [1.0, *(float(key.case[role]) for role in ("alpha", "lam") if role in roles)]
        self.scales = [a * b * c for a, b, c in product((1, 2, 0.5), (1, 1 / m, m), rates) if c]
        self.are_many = bool(solved) or "B" in roles or ("A" not in roles and bool(key.solver.working()))
        self.names: list[str] = []
        self.sizes: list[int] = []
        self.index: dict[int, set[tuple[int, bool]]] = {}  # by an entry's size: its landmark, and its sign
        for name, value in [*right_values(key), *(("", value) for value in solved if is_numbers(value))]:
            for x in (x for x in entries(floats(value)) if TINY < abs(x) < math.inf):
                self.index.setdefault(level(x), set()).add((len(self.names), x > 0))
            self.names.append(name)
            self.sizes.append(len(entries(value)))

    def match(self, value: Any) -> Match | None:
        """The landmark that holds every entry of a value, all under one sign and one simple factor."""
        if not all(map(math.isfinite, entries(value))):
            return None
        numbers = [x for x in entries(value) if abs(x) > TINY and x != 1]  # tables start as zeros or ones
        found = [(k, sign * scale) for scale in self.scales for k, sign in self.holding(numbers, scale)]
        if not numbers or any(self.names[k] == GIVEN for k, _ in found):
            return Match(GIVEN)
        if found:
            k, factor = found[0]
            return Match(self.names[k], factor, self.sizes[k] == len(entries(value)))
        is_a_count = not isinstance(value, list) and value == round(value)
        return Match(GIVEN) if is_a_count else None

    def holding(self, numbers: list[float], scale: float) -> list[tuple[int, int]]:
        """The landmarks that hold these numbers under a scale, each with the sign that it takes."""
        common: set[tuple[int, bool]] = set()
        for count, x in enumerate(numbers):
            near = [entry for k in (-1, 0, 1) for entry in self.index.get(level(x / scale) + k, ())]
            here = {(landmark, is_positive == (x > 0)) for landmark, is_positive in near}
            if not (common := common & here if count else here):
                break
        return sorted((landmark, 1 if is_same else -1) for landmark, is_same in common)


def level(x: float) -> int:
    return round(math.log(abs(x)) * FINENESS)


def right_values(key: Expected) -> Iterator[tuple[str, Any]]:
    given = key.case.values
    yield GIVEN, 1.0
    for role in {*key.section.call.roles, "theta"} & set(given):
        if all(isinstance(x, int | float) for x in entries(given[role])):
            yield GIVEN, given[role]
    working = key.solver.working()
    yield from working.items()
    for answer in key.answers[:2]:
        for value in answer.values.values():
            if all(isinstance(x, float) for x in entries(value)):
                yield "", value
    with contextlib.suppress(LinRegError, ArithmeticError):
        yield from (("", value) for value in on_the_way(key, [floats(value) for value in working.values()]))


def on_the_way(key: Expected, working: list[Any]) -> Iterator[Any]:
    """What the usual ways of writing the task compute, besides its working."""
    given, roles = key.case.values, key.section.call.roles
    if "B" in roles:
        yield [[a * b for a in entries(given["A"])] for b in entries(given["B"])]
    if not working or "X" not in given:
        return
    X, y = given["X"], given.get("y", [])
    thetas = dict.fromkeys(tuple(floats(list(theta))) for answer in key.answers for theta in answer.path[:4])
    for theta in list(thetas)[:MOST_THETAS] if y else ():
        yield from at(key, X, y, list(theta))
    tables = [value for value in working if isinstance(value, list) and isinstance(value[0], list)]
    for vector in (value for value in working if isinstance(value, list) and value not in tables):
        yield from ([x * x for x in vector], dot(vector, vector), sum(vector))
    for table in [X, *tables]:
        yield from ([[x * x for x in row] for row in table], matmul(transpose(table), table))
        yield [sum(column) for column in transpose(table)]
        yield [dot(column, column) / max(1, len(table) - 1) for column in transpose(table)]
    if "sample_weight" in roles:
        yield [[w * x for x in [*row, target]] for row, target, w in zip(X, y, given["sample_weight"])]
    if y and not {"alpha", "theta"} & set(roles):
        yield from (matvec(transpose(X), y), sum(y))
        for A in (table for table in tables if len(table) == len(table[0]) == len(X[0])):
            yield from (inverse(A), matmul(inverse(A), transpose(X)))


def at(key: Expected, X: Matrix, y: Vector, theta: Vector) -> Iterator[Any]:
    """The values that belong to one θ."""
    errors = residuals(X, y, theta)
    yield from (theta, predict(X, theta), errors, [r * r for r in errors], dot(errors, errors))
    yield [[x * t for x, t in zip(row, theta)] for row in X]
    yield [dot(row[1:], theta[1:]) for row in X]
    yield [[x * r for x in row] for row, r in zip(X, errors)]
    yield from (matvec(transpose(X), errors), floats(key.solver.gradient(X, y, theta)))
    epochs = key.solver.epochs() if isinstance(key.solver, Descent) else []
    for batch in sorted({batch for epoch in epochs for batch in epoch if 1 < len(batch) < len(y)}):
        total = matvec(transpose([X[i] for i in batch]), [errors[i] for i in batch])
        yield from (total, [slope / len(batch) for slope in total])
    yield from (float(key.solver.cost(theta)), dot(theta, theta), dot(theta[1:], theta[1:]))
