"""One claim: does it hold on the problem's premises? If not, what can be said of the failure?"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from derivations.checker.judging import slips
from derivations.checker.judging.mending import mends
from derivations.checker.judging.outcomes import Fails, Hint, Holds, Obstacle, Slip, Unread
from derivations.checker.judging.premises import Argument, Ground, Premise
from derivations.checker.notation.translated import Translation
from derivations.engine import expressions as e
from derivations.engine.evaluation import Example
from derivations.engine.expressions import Equation, Expr, Symbol
from derivations.engine.judge import judge
from derivations.engine.limits import LimitError
from derivations.engine.prover import prove
from derivations.engine.solving import ENOUGH, Trial, World

Comparison = Callable[[Equation, World], Trial]


@dataclass(frozen=True)
class Claim:
    equation: Equation
    conditions: Sequence[Premise] | None = None  # an identity has none
    is_next: bool = False  # it must follow from the line before it
    may_be_apart: bool = False  # θ̂ beside θ is the solution, and not another spelling of θ
    compare: Comparison | None = None  # if the sides need not be equal
    for_one_example: bool = False
    is_deduced: bool = False  # it opens with an arrow
    guessed: Expr | None = None  # the cost that is taken for granted, where the work states none


class Examiner:
    def __init__(self, translation: Translation, argument: Argument) -> None:
        self.translation, self.argument = translation, argument
        self._renamed: dict[int, tuple[Premise, Premise]] = {}

    def examine(self, claim: Claim) -> Holds | Fails | Unread:
        """The failure is that on the true premises."""
        failure: Holds | Fails | Unread = Unread(Obstacle.NO_EXAMPLE)
        for equation, ground in self._attempts(claim):
            trial = self._trial(claim, equation, ground, enough=1)
            if trial.holds and (proof := self._proved(claim, equation, ground)):
                return proof
            trial = self._trial(claim, equation, ground) if trial.holds else trial
            if trial.holds:
                return self._checked(claim, equation, ground, trial)
            if not ground.carries:
                failure = self._failure(claim, equation, ground, trial) or Unread(Obstacle.NO_EXAMPLE)
                if isinstance(failure, Holds):
                    break
        return failure

    def _failure(
        self, claim: Claim, equation: Equation, ground: Ground, trial: Trial
    ) -> Holds | Fails | Unread | None:
        """Premises such as AᵀA = 0 have no typical example. In declared work the exact judges then decide."""
        if trial.failure:
            return Fails(equation, trial.failure)
        if claim.compare or not _can_be_sampled(equation, ground.equations):
            return None
        if not any(self.argument.world_of(ground).points()):
            if not self.argument.is_declared:
                return None
            found = judge(equation, ground.equations)
            if found.verdict == "proved":
                return _holds(equation, ground, is_proved=True)
            return (
                Fails(equation, found.counterexample)
                if found.verdict == "refuted"
                else Unread(Obstacle.UNDECIDED)
            )
        has_facts = not all(each.parameters for each in ground.premises)  # DX = 0 may be met by X = 0
        return None if has_facts and not self.argument.is_declared else Fails(equation)

    def follows(self, equation: Equation, premise: Equation) -> Fails | None:
        """A failure, if the equation does not follow from this premise and the facts."""
        given = [*(each.equation for each in self.argument.facts), premise]
        example = (
            judge(equation, given, only_refute=True).counterexample
            if _can_be_sampled(equation, given)
            else None
        )
        example = example or self.argument.world.where(*given).trial(equation).failure
        return Fails(equation, example) if example else None

    def _attempts(self, claim: Claim) -> Iterator[tuple[Equation, Ground]]:
        is_apart = claim.may_be_apart and self.has_both(claim.equation)
        for ground in self.argument.grounds(
            claim.equation, claim.conditions, claim.is_next and not is_apart, claim.is_deduced
        ):
            if is_apart:
                yield (
                    self._apart(ground.changed(claim.equation)),
                    ground._replace(premises=tuple(map(self._of_estimates, ground.premises))),
                )
            else:
                yield ground.changed(claim.equation), ground

    def _trial(self, claim: Claim, equation: Equation, ground: Ground, enough: int = ENOUGH) -> Trial:
        world = self.argument.one_example if claim.for_one_example else self.argument.world_of(ground)
        if claim.compare:
            return claim.compare(equation, world)
        trial = world.trial(equation, enough)
        if ground.carries and self.translation.examples and not any(map(world.is_typical, trial.agreeing)):
            return Trial()  # a slip that can be met only with few examples would make much else true
        if trial.holds and ground.carries and self._loses_a_parameter(equation, ground, world):
            return Trial()
        if (
            trial.holds
            and any(each.parameters for each in ground.premises)
            and self._are_both_zero(equation, world)
        ):
            return self._trial_away_from_zero(equation, ground)
        return trial

    def _trial_away_from_zero(self, equation: Equation, ground: Ground) -> Trial:
        """On one condition alone, if that makes the sides equal and not zero. Otherwise on none."""
        for premise in (each for each in ground.premises if each.parameters):
            world = self.argument.world.where(premise.equation)
            if not self._are_both_zero(equation, world) and (trial := world.trial(equation)).holds:
                return trial
        return self.argument.world.trial(equation)

    def _loses_a_parameter(self, equation: Equation, ground: Ground, world: World) -> bool:
        """A slip and the true condition that it spoils may agree only at w = 0, where no term in w counts."""
        if sum(bool(each.parameters) for each in ground.premises) < 2:
            return False
        inside = self.argument.parameters_in(*e.sides(equation)) - set(e.sides(equation))
        return any(world.trial(Equation(each, e.Zero(*each.shape)), enough=1).holds for each in inside)

    def _are_both_zero(self, equation: Equation, world: World) -> bool:
        """Two forms of a gradient agree where both are zero, whatever slip lies between them."""
        if not all(self.argument.parameters_in(side) for side in e.sides(equation)):
            return False
        zero = Equation(equation.left, e.Zero(*equation.left.shape))
        return world.trial(zero, enough=1).holds and not self.argument.world.trial(zero, enough=1).holds

    # From examples to proof

    def _proved(self, claim: Claim, equation: Equation, ground: Ground) -> Holds | None:
        """The prover only raises `checked` to `proved`. It starts from the line before, if any."""
        last = self.argument.last
        if claim.compare or claim.for_one_example:
            return None
        ways = [ground]
        if last and not ground.carries and any(each.parameters for each in ground.premises):
            nearest = ground._replace(
                premises=(*(each for each in ground.premises if not each.parameters), last)
            )
            ways = (
                [nearest, ground]
                if self.argument.is_declared or len(self.argument.parameters) == 1
                else [nearest]
            )
        for way in ways:
            try:
                if prove(equation, way.equations, is_brief=not self.argument.is_declared):
                    return _holds(equation, way, is_proved=True)
            except LimitError:
                if self.argument.is_declared:
                    raise
        return None

    def _checked(
        self, claim: Claim, equation: Equation, ground: Ground, trial: Trial
    ) -> Holds | Fails | Unread:
        """With no proof, declared work is also tried at special examples, such as singular matrices."""
        if self.argument.is_declared and _is_exact(claim, equation, ground):
            if counterexample := judge(equation, ground.equations, only_refute=True).counterexample:
                return Fails(equation, counterexample)
            if not all(map(_gives_a_value, ground.premises)):
                return Unread(Obstacle.UNDECIDED)
        return replace(
            _holds(equation, ground, is_proved=False),
            examples=trial.agreeing,
            for_one_example=claim.for_one_example,
        )

    def small_counterexample(self, claim: Claim) -> Example | None:
        """In whole numbers, which a student can check by hand."""
        equation, ground = [each for each in self._attempts(claim) if not each[1].carries][-1]
        if not _is_exact(claim, equation, ground):
            return None
        return judge(equation, ground.equations, only_refute=True).counterexample

    # θ̂ beside θ

    def has_both(self, equation: Equation) -> bool:
        found = self._spellings(equation.left) | self._spellings(equation.right)
        return any((symbol, True) in found for symbol, is_estimate in found if not is_estimate)

    def _spellings(self, expr: Expr) -> set[tuple[Symbol, bool]]:
        """The parameters in it, and whether each stands as an estimate."""
        if not self.translation.estimates or not self.argument.parameters_in(expr):
            return set()
        if isinstance(expr, Symbol) or self._is_estimate(expr):
            return {(symbol, symbol is not expr) for symbol in expr.symbols}
        if isinstance(expr, e.At):
            return self._spellings(expr.of) - {(expr.variable, False)} | self._spellings(expr.value)
        found = set[tuple[Symbol, bool]]().union(*map(self._spellings, expr.children))
        is_function_of_theta = isinstance(expr, e.Named) and not any(is_estimate for _, is_estimate in found)
        return set() if is_function_of_theta and expr.shape != e.SCALAR else found  # ŷ is also Xθ̂

    def _is_estimate(self, expr: Expr) -> bool:
        return any(expr is each for each in self.translation.estimates)

    def _apart(self, equation: Equation) -> Equation:
        def own(part: Expr) -> Expr | None:
            return self._at_estimates(part.children[0]) if self._is_estimate(part) else None

        return Equation(*(e.substituted(side, own) for side in e.sides(equation)))

    def _of_estimates(self, premise: Premise) -> Premise:
        if not premise.parameters:
            return premise
        if (key := id(premise.equation)) not in self._renamed:
            renamed = Equation(*map(self._at_estimates, e.sides(premise.equation)))
            new = Premise(renamed, premise.row, premise.parameters, premise.cost)
            self._renamed[key] = premise, new  # keeping the old one keeps its id its own
        return self._renamed[key][1]

    def _at_estimates(self, expr: Expr) -> Expr:
        for symbol in [each for each in self.argument.parameters if each in expr.symbols]:
            own = self.argument.estimate_of(symbol)
            expr = own if expr == symbol else expr.at(symbol, own)
        return expr

    # What kind of slip it is

    def hint(self, claim: Claim, may_change_left: bool, is_well_shaped: bool) -> Hint | None:
        """The first explanation that fits."""
        holds = partial(self._holds, claim)
        equation, cost = claim.equation, self.argument.cost
        symbols = dict.fromkeys(
            [*equation.left.symbols, *equation.right.symbols, *(cost.symbols if cost else ())]
        )
        known = [symbol for symbol in symbols if symbol not in self.argument.parameters and symbol != e.PI]
        edits = mends(equation, may_change_left, self.translation.examples, known)

        def is_mend(mended: Equation) -> bool:
            return holds(mended) and not (is_well_shaped and self._says_the_same(equation, mended))

        found = next((hint for hint in edits if hint.mended and is_mend(hint.mended)), None)
        if not is_well_shaped or claim.compare:
            return found
        others = slips.recognised(equation, holds, claim.conditions is not None)
        return (
            next(self._of_premises(claim), None) or next(others, found)
            if not found or self._has_matrices(equation)
            else found
        )

    def _says_the_same(self, first: Equation, second: Equation) -> bool:
        """An edit that changes no value mends nothing, though it may seem to follow from an earlier slip."""
        gaps = first.left - first.right, second.left - second.right
        return gaps[0].shape == gaps[1].shape and self.argument.world.trial(Equation(*gaps)).holds

    def _has_matrices(self, equation: Equation) -> bool:
        return any(s.rows == s.columns != 1 for s in (equation.left - equation.right).symbols)

    def _holds(self, claim: Claim, equation: Equation) -> bool:
        """On the fullest true premises, or on those of the last slip."""
        edited = replace(claim, equation=equation)
        attempts = list(self._attempts(edited))
        true = [each for each in attempts if not each[1].carries]
        tried = [true[0] if not claim.conditions else true[-1], *attempts[len(true) : len(true) + 2]]
        return any(self._trial(edited, *each).holds for each in tried) or (
            len(true) > 1 and self._trial(edited, *true[0]).holds
        )

    def _of_premises(self, claim: Claim) -> Iterator[Hint]:
        """It would hold on other premises than those that it has."""
        argument, equation = self.argument, claim.equation
        if claim.conditions is None or not (equation.left - equation.right).symbols:
            return

        def holds_on(premises: Sequence[Premise]) -> bool:
            return self._trial(claim, equation, Ground((*argument.facts, *premises))).holds

        if claim.is_next and argument.conditions and holds_on(argument.conditions):
            yield Hint(Slip.GOING_BACK, about=argument.conditions[-1].row)
        if argument.cost and argument.cost_row and argument.parameters_in(*e.sides(equation)):
            if not claim.conditions and holds_on(argument.optimum(argument.cost, argument.cost_row)):
                yield Hint(Slip.NOT_YET_ZERO, about=argument.cost)
            for cost, row in argument.earlier_costs[::-1][:2]:
                if holds_on(argument.optimum(cost, row)):
                    yield Hint(Slip.OTHER_COST, about=row)


def _holds(equation: Equation, ground: Ground, is_proved: bool) -> Holds:
    rows = tuple(dict.fromkeys(each.row for each in ground.premises if not each.cost))
    cost = next((each.cost for each in ground.premises if each.cost), None)
    return Holds(equation, is_proved, rests_on=rows, at_optimum_of=cost, carries=ground.carries)


def _gives_a_value(premise: Premise) -> bool:
    """Does it give one symbol in terms of others? Examples of any other premise may miss a whole kind."""
    left, right = e.sides(premise.equation)
    return bool(premise.cost) or any(
        isinstance(a, Symbol) and a not in b.symbols for a, b in ((left, right), (right, left))
    )


def _is_exact(claim: Claim, equation: Equation, ground: Ground) -> bool:
    """Is it a plain equation about all the examples, which the exact sampler can try?"""
    return not claim.compare and not claim.for_one_example and _can_be_sampled(equation, ground.equations)


def _can_be_sampled(equation: Equation, given: list[Equation]) -> bool:
    """The exact sampler knows no logarithm, no column of ones and no size such as n + 1."""
    if not e.has_shape(*e.sides(equation, *given)):
        return False
    parts = [part for side in e.sides(equation, *given) for part in side.parts]
    symbols = [part for part in parts if isinstance(part, Symbol)]
    if any({"intercept", "above zero"} & set(symbol.traits) for symbol in symbols):
        return False
    if any(isinstance(part, e.Function | e.RealPower | e.Blocks) for part in parts):
        return False
    return all(letter.isalnum() for letter in e.size_letters(*e.sides(equation, *given)))
