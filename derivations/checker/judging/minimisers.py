"""A goal that asks where a cost is least. The argument goes by its slope, or makes it one square."""

from collections.abc import Iterator
from fractions import Fraction

from derivations.checker.judging import comparisons, costs
from derivations.checker.judging.findings import (
    Finding,
    Found,
    ends_wrongly,
    has_the_cost,
    inverses_in,
    is_multiplied_out,
    no_argument,
)
from derivations.checker.judging.forms import is_same
from derivations.checker.judging.targets import Target
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Expr, Symbol


def found(target: Target, work: Work) -> Found:
    answers = {line: formulas for line in work.lines if (formulas := _solutions(target, line))}
    solutions = [formula for formulas in answers.values() for formula in formulas]
    slopes = [line for line in work.lines if _is_true_slope(target, line)]
    others = [line for line in work.lines if _is_one_square(target, line, solutions)]
    others += [*_first_order_changes(work, answers), *_parabolas(work, solutions)]
    working = [line for line in work.lines if line not in answers or len(line.sides) > len(answers[line]) + 1]
    if slopes or others:
        is_whole = sum(_is_explained(line, work) for line in slopes) >= len(target.derivatives)
        is_sure = (others or is_whole) and all(has_the_cost(target, line) for line in (*slopes, *others))
        argument = Finding.YES if is_sure else Finding.LIKELY
    else:
        argument = no_argument(target, work, working)
    answer = _last_answer(target, work, answers)
    if argument.is_so or any(map(_is_slope, work.lines)):
        return Found(answer, argument, 1 if answers else _how_far(work), bool(answers))
    has_begun = argument is Finding.UNKNOWN and any(line.changes for line in working)
    return Found(answer, argument, 1 / 3 if has_begun else 0, bool(answers))


def _first_order_changes(work: Work, answers: dict[Line, list[Expr]]) -> list[Line]:
    """Those of the cost, if an equation for θ comes after them."""
    lines = [line for line in work.lines if line.holds and line not in answers]
    ends = [k for k, line in enumerate(lines) if any(each.at_optimum_of for each in line.confirmed)]
    return [line for line in lines[: max(ends, default=0)] if line.varies]


def _parabolas(work: Work, solutions: list[Expr]) -> list[Line]:
    """The cost multiplied out, if the answer is then given as the vertex −b/(2a)."""
    bottoms = [part.children[1] for each in solutions for part in e.find(e.Quotient, each)]
    is_halved = any(e.Number(Fraction(2)) in e.factors_of(each) for each in bottoms)
    lines = work.lines if is_halved and any(line.says(Cue.FINDS_A_VERTEX) for line in work.lines) else []
    return [
        line for line in lines if line.holds and any(is_multiplied_out(line, side) for side in line.sides)
    ]


def _how_far(work: Work) -> float:
    """A third for the slope, a third for setting it to zero, and a third for solving."""
    roles = {role for line in work.lines for role in line.statement.roles}
    if Role.ANSWER in roles:
        return 1
    return 2 / 3 if roles & {Role.CONDITION, Role.CONSEQUENCE, Role.PREMISE} else 1 / 3


def _solutions(target: Target, line: Line) -> list[Expr]:
    """The formulas that the line gives for the parameter that is asked for."""
    parameters = line.context.argument.parameters
    asked = {each for each in parameters if each == target.equation.left} or set(parameters)
    is_solving = any((side.body if isinstance(side, e.Named) else side) in asked for side in line.sides)
    if not (is_solving or line.statement.outline.may_be_answer) or line.has(Role.UPDATE):
        return []
    return [side for side in line.sides if side.symbols and asked.isdisjoint(side.symbols)]


def _last_answer(target: Target, work: Work, answers: dict[Line, list[Expr]]) -> Finding:
    """The last one counts. It may stand by itself, as in "so the minimiser is …"."""
    right = [line for line in work.lines if any(target.fits(side, target.is_end) for side in line.sides)]
    last = next(reversed(answers), None)
    if last and target.fits(answers[last][-1], target.is_end):
        return Finding.YES
    if right and right[-1] is work.lines[-1] and (last is None or last.holds):
        return Finding.YES if last else Finding.LIKELY  # the sentence may only say what was hoped for
    if last and set(right) <= {last} and ends_wrongly(target, work, last):
        return Finding.NO
    is_asked = any(target.fits(side, target.is_end) for line in work.asked for side in line.sides)
    if work.breaks_off and not (last or right):
        return Finding.NO
    is_read = work.is_all_read and not any(map(_may_be_solved, work.lines))
    is_read &= not (work.speaks_of_a_mean and target.equation.left.shape == SCALAR)  # "so c is the mean"
    return Finding.NO if is_read and not (last or right or (is_asked and work.lines)) else Finding.UNKNOWN


def _may_be_solved(line: Line) -> bool:
    """It is not if θ still stands on both sides."""
    return line.has(Role.ANSWER) and len({*map(line.parameters_in, line.sides)}) > 1


def _is_slope(line: Line) -> bool:
    """Does it work out a derivative, or set a formula to zero? It need not be right."""
    if line.has(Role.IDENTITY) and line.differentiates:
        return True
    return any(isinstance(side, e.Zero) for side in line.sides) and any(_worked(line))


def _worked(line: Line) -> Iterator[Expr]:
    """The sides that have a parameter, and have neither a ∇ nor the answer's inverse."""
    for side in line.sides:
        is_solved = any(each.shape != SCALAR for each in inverses_in(side))
        if line.parameters_in(side) and not (costs.derivatives(side) or is_solved):
            yield side


def _is_true_slope(target: Target, line: Line) -> bool:
    """Has it a formula that is zero just where the cost is flat? In a sentence, it must be the gradient."""

    def is_flat(ours: Expr) -> bool:
        is_zero_there = comparisons.vanishes(ours, target.world.where(*target.given))
        return is_zero_there and not comparisons.vanishes(ours, target.world)

    if len(line.statement.roles) == 1:
        return any(target.equals(side, each) for side in _worked(line) for each in target.derivatives)
    return line.holds and _is_slope(line) and any(target.fits(side, is_flat) for side in _worked(line))


def _is_explained(slope: Line, work: Work) -> bool:
    """With no ∇, words must say that it is a slope, or it must lead to the answer from a reason."""
    so_far = work.lines[: work.lines.index(slope) + 1]
    if any(line.differentiates or line.says(Cue.DIFFERENTIATES) for line in so_far):
        return True
    has_reason = slope.says(Cue.PROJECTS) or not any(each.guessed_cost for each in slope.confirmed)
    return has_reason and not any(line.has(Role.ANSWER) for line in so_far)


def _is_one_square(target: Target, line: Line, solutions: list[Expr]) -> bool:
    """Is the cost written as a constant and one square? That is, in one of these ways:

    J(θ) = c + ‖A(θ − θ̂)‖²    the bracket is zero at the answer
    J(θ̂ + d) = c + ‖Ad‖²      the same, told by the move away from it
    J(θ) = ‖Aθ − b‖²          with new data, so that the problem has become ordinary least squares
    """
    argument, cost = line.context.argument, target.derivatives[0].of
    parts = [part for side in line.sides for part in costs.outside_names(side) if part.shape == SCALAR]
    if not (line.holds and len(argument.parameters) == 1 and any(target.is_multiple(p, cost) for p in parts)):
        return False
    [theta], world = argument.parameters, argument.given(argument.standing())
    values = [each for each in solutions if each.shape == theta.shape]
    for side in e.sides(*(each.claim for each in line.confirmed)):
        moves = [each for each in side.symbols if each.shape == theta.shape and each not in cost.symbols]
        if any(_squared_bracket(side, move) == move for move in moves if move != theta):
            return True
        if bracket := _squared_bracket(side, theta):
            there = (bracket.at(theta, each).at(argument.estimate_of(theta), each) for each in values)
            names = [each for each in bracket.parts if isinstance(each, e.Named | e.Blocks)]
            has_new_data = any(theta not in each.symbols and len(each.symbols) > 1 for each in names)
            squares = side, e.factors_of(side)[-1]  # it may have a factor ½
            is_ordinary = has_new_data and any(is_same(each, e.SquaredNorm(bracket)) for each in squares)
            if is_ordinary or any(comparisons.vanishes(each, world) for each in there):
                return True
    return False


def _squared_bracket(side: Expr, variable: Symbol) -> Expr | None:
    """The one bracket that holds the variable, if every term with it is quadratic."""

    def brackets(part: Expr) -> set[Expr]:
        if not (degree := e.degree(part, [variable])):
            return set()
        is_bracket = degree == 1 and isinstance(part, e.Sum | Symbol)
        return {part} if is_bracket else set().union(*map(brackets, part.children))

    degrees = {e.degree(term, [variable]) for term in e.terms_of(side)}
    inside = brackets(side)
    return inside.pop() if degrees - {0} == {2} and len(inside) == 1 else None
