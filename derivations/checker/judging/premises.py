"""What a line may rest on. The only premises are the problem's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from derivations.checker.grammar.references import HAT
from derivations.checker.judging.comparisons import slope
from derivations.checker.notation.translated import Translation
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.expressions import Equation, Expr, Symbol
from derivations.engine.solving import World

MOST_CARRIED = 3  # slips that a line may follow from
LONGEST_GAP = 6  # chains, between a slip, or the last line that followed from it, and the next such line


@dataclass(frozen=True, eq=False)
class Premise:
    equation: Equation
    row: Row
    parameters: frozenset[Symbol] = frozenset()  # that it settles
    cost: Expr | None = None  # if it says that this cost's gradient is zero
    until: float = inf  # a supposition in a sentence lasts for a few chains only


@dataclass(frozen=True, eq=False)
class Restated:
    """A name, and what a line that failed has made of it."""

    old: Expr
    new: Expr
    row: Row
    _changed: dict[int, tuple[Equation, Equation]] = field(default_factory=dict)

    def applied(self, equation: Equation) -> Equation:
        if id(equation) not in self._changed:
            sides = (
                e.substituted(side, lambda part: self.new if part is self.old else None)
                for side in e.sides(equation)
            )
            self._changed[id(equation)] = equation, Equation(*sides)
        return self._changed[id(equation)][1]


class Ground(NamedTuple):
    """One set of premises. If it `carries` a slip, a line that holds on it only follows from that slip."""

    premises: tuple[Premise, ...]
    restated: Restated | None = None
    carries: Row | None = None

    def changed(self, equation: Equation) -> Equation:
        return self.restated.applied(equation) if self.restated else equation

    @property
    def equations(self) -> list[Equation]:
        return [self.changed(premise.equation) for premise in self.premises]


class Argument:
    """The state of one problem's argument."""

    def __init__(self, translation: Translation) -> None:
        self.parameters = translation.parameters
        self.varied: Sequence[Symbol] = self.parameters  # a goal may ask for the best α at a given θ
        self.coefficients = [each for each in self.parameters if "positive" not in each.traits]  # no variance
        unknowns = [*self.parameters, *map(self.estimate_of, self.parameters)]
        self.is_declared = translation.problem.is_declared
        self.world = World(translation.sizes, bool(translation.examples), unknowns)
        self.one_example = World(translation.sizes, True, self.parameters, {translation.examples: 1})
        self.cost: Expr | None = None
        self.cost_row: Row | None = None
        self.earlier_costs: list[tuple[Expr, Row]] = []
        self.has_lost_cost = False  # the work states one, which was not understood
        self.facts: list[Premise] = []  # about the data. They stand to the end of the problem
        self.conditions: list[Premise] = []  # on the parameters, or what a run of ⇒ starts from
        self.last: Premise | None = None  # the last right consequence of the conditions
        self.is_spent = False  # something has been deduced from them
        self.slips: list[Premise] = []  # equations that failed
        self.restated: list[Restated] = []
        self.now = 0  # how many chains have been judged
        self.last_used: dict[Row, int] = {}  # when each slip was made, or last carried
        self._costs: dict[int, tuple[Expr, Expr]] = {}
        self._flat: dict[tuple[int, Symbol], Equation] = {}
        self._slopes: dict[tuple[int, Expr], tuple[Expr, Expr | None]] = {}

    def parameters_in(self, *formulas: Expr) -> frozenset[Symbol]:
        return frozenset(symbol for each in formulas for symbol in each.symbols if symbol in self.parameters)

    def go_on(self) -> None:
        """To the next chain."""
        self.now += 1
        self.facts = [each for each in self.facts if each.until >= self.now]

    def age(self, slip: Premise) -> int:
        return self.now - self.last_used[slip.row]

    def leave(self, slip: Premise) -> None:
        """Later lines may follow from it, whether it is wrong or a premise that only the prose explains."""
        self.slips.append(slip)
        self.last_used[slip.row] = self.now

    def given(self, premises: Sequence[Premise]) -> World:
        return self.world.where(*(each.equation for each in premises))

    def world_of(self, ground: Ground) -> World:
        return self.world.where(*ground.equations)

    def estimate_of(self, parameter: Symbol) -> Symbol:
        """θ̂ as a symbol of its own, for a line that has θ too."""
        return Symbol(parameter.name[0] + HAT + parameter.name[1:], *parameter.shape, parameter.traits)

    def as_cost(self, cost: Expr) -> Expr:
        """It is always the same object, so that its optimum is found once."""
        if id(cost) not in self._costs:
            self._costs[id(cost)] = cost, self._as_cost(cost)
        return self._costs[id(cost)][1]

    def _as_cost(self, cost: Expr) -> Expr:
        """A cost for each example stands for their sum, and a likelihood for its logarithm."""
        if cost.shape[0] != 1 == cost.shape[1]:
            index = e.Index("ι", cost.shape[0])
            cost = e.Summation(index, cost[index])
        for index in sorted(cost.free_indices, key=str):
            cost = e.Summation(index, cost)
        functions = {each.name for each in e.find(e.Function, cost)}
        return e.Function("log", cost) if "exp" in functions and "log" not in functions else cost

    def set_cost(self, cost: Expr, row: Row) -> None:
        if (cost := self.as_cost(cost)) != self.cost:
            self.lose_cost()
            self.cost, self.cost_row, self.has_lost_cost = cost, row, False

    def lose_cost(self) -> None:
        """In free prose, what was found of the old cost's parameters goes with it."""
        if self.cost and self.cost_row:
            self.earlier_costs.append((self.cost, self.cost_row))
        self.cost, self.cost_row, self.has_lost_cost = None, None, True
        if not self.is_declared and self.earlier_costs:
            self.conditions, self.last = [], None
            self.slips = [slip for slip in self.slips if not slip.parameters]

    def optimum(self, cost: Expr, row: Row, only: Sequence[Symbol] = ()) -> list[Premise]:
        """That the cost's gradient is zero, by each of its parameters. A variance comes last."""
        moved = only or [symbol for symbol in self.varied if symbol in cost.symbols]
        moved = sorted(moved, key=lambda symbol: "positive" in symbol.traits)
        return [
            Premise(self._gradient_is_zero(cost, symbol), row, frozenset([symbol]), cost) for symbol in moved
        ]

    def _gradient_is_zero(self, cost: Expr, symbol: Symbol) -> Equation:
        """It is always the same object, so that its world is solved once."""
        flat = Equation(e.Gradient(cost, symbol), e.Zero(*symbol.shape))
        return self._flat.setdefault((id(cost), symbol), flat)

    def slope(self, cost: Expr, variable: Expr) -> Expr | None:
        """It is always the same object, so that a point works it out once."""
        if (id(cost), variable) not in self._slopes:
            self._slopes[id(cost), variable] = cost, slope(cost, variable)
        return self._slopes[id(cost), variable][1]

    def assume(self, premises: Sequence[Premise]) -> None:
        """A new condition ends the run before it, but not a condition on other parameters."""
        settled = frozenset().union(*(premise.parameters for premise in premises))
        if not settled and (any(each.parameters for each in self.conditions) or not self.is_declared):
            self.facts += premises
            return
        kept = [each for each in self.conditions if each.parameters and not each.parameters & settled]
        if not self.is_spent:  # nothing has been deduced from them yet, so they stand together
            unused = [each for each in self.conditions if each not in kept and not each.cost]
            self.facts += [each for each in unused if not each.parameters]
            kept += [each for each in unused if each.parameters]
        self.conditions, self.last, self.is_spent = [*kept, *premises], None, False
        if self.is_declared:
            self.slips = [slip for slip in self.slips if slip.cost]

    def standing(self) -> tuple[Premise, ...]:
        """The premises that even an identity may use."""
        return (*self.facts, *(each for each in self.conditions if not each.parameters))

    def grounds(
        self, claim: Equation, conditions: Sequence[Premise] | None, is_next: bool, is_deduced: bool
    ) -> Iterator[Ground]:
        """The premises to try, the true ones first. An identity has no `conditions`.

        A line that `is_next` must follow from the one before it, and cannot go back to the start of the run.
        A slip is carried only into a line that goes on solving, or that `is_deduced` from it with an arrow.
        """
        if is_next and self.last and len(self.conditions) == 1:
            base, full = tuple(self.facts), (*self.facts, self.last)
        else:
            base = self.standing()
            full = (*base, *(each for each in conditions or () if each.parameters))
        tried = [base, full]
        if base and not self.is_declared:  # a fact that was misread may leave no example, so first go without
            tried = [(), tuple(each for each in full if each.parameters), *tried]
        yield from map(Ground, dict.fromkeys(tried))
        parts = {
            id(part) for side in e.sides(claim, *(each.equation for each in full)) for part in side.parts
        }
        for restated in [each for each in reversed(self.restated) if id(each.old) in parts][:MOST_CARRIED]:
            yield Ground(base, restated, restated.row)
            if full != base:
                yield Ground(full, restated, restated.row)
        symbols = claim.symbols
        for slip in [each for each in self.slips if self.age(each) <= LONGEST_GAP][: -MOST_CARRIED - 1 : -1]:
            shared = symbols & slip.equation.symbols
            is_solving = (
                bool(slip.parameters & symbols)
                and conditions is not None
                and (bool(conditions) or self.has_lost_cost)
            )
            if slip.equation != claim and (is_solving or (is_deduced and shared and self.age(slip) < 2)):
                yield from self._after(slip, tuple(self.facts), conditions or ())

    def _after(
        self, slip: Premise, base: tuple[Premise, ...], conditions: Sequence[Premise]
    ) -> Iterator[Ground]:
        """The slip by itself, and in the place of the condition on each parameter in turn."""
        yield Ground((*base, slip), carries=slip.row)
        if not slip.parameters and conditions:
            yield Ground((*base, slip, *conditions), carries=slip.row)
        for replaced in conditions if len(conditions) > 1 and slip.parameters else ():
            yield Ground(
                (*base, *(each for each in conditions if each is not replaced), slip), carries=slip.row
            )
