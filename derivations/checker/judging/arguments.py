"""What a piece of work has of a goal: the answer, and an argument for it.

The work surely has no argument if it has nothing but the goal's own formulas. It surely has one if lines
that hold lead from the problem to the answer. Whatever lies between the two is for a person to decide.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise

from derivations.checker.judging import comparisons, costs
from derivations.checker.judging.forms import form, gist, is_misexpanded, is_same
from derivations.checker.judging.targets import Target, Task
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.cues import Cue, may_argue, names_a_method
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol

MOST_FRAGMENTS = 2  # more formulas in sentences than these may be an argument in words


class Finding(Enum):
    """Only YES and NO are sure."""

    YES = auto()
    LIKELY = auto()
    UNKNOWN = auto()
    NO = auto()

    @property
    def is_so(self) -> bool:
        return self in (Finding.YES, Finding.LIKELY)


@dataclass(frozen=True)
class Found:
    answer: Finding
    argument: Finding
    progress: float
    has_other_answer: bool = False


def found(target: Target, work: Work) -> Found:
    return _minimiser(target, work) if target.is_to_solve else _statement(target, work)


def passes_through(via: Target, work: Work) -> bool:
    """Each side may be in any equal form. A gradient may also be a multiple, or stand with no ∇."""
    left, right = e.sides(via.equation)
    changes = [pair for line in work.lines if line.confirmed and line.holds for pair in line.changes]
    worked = [side for pair in changes for side in pair if not costs.derivatives(side)]
    if costs.derivatives(left) and any(via.is_multiple(side, right) for side in worked):
        return True
    pairs = (pair for a, b in changes for ours in via.in_its_letters(a, b) for pair in (ours, ours[::-1]))
    return any(via.are_equal(one, left) and via.is_end(other) for one, other in pairs)


# What the two kinds of goal share


def _no_argument(target: Target, work: Work, lines: list[Line]) -> Finding:
    """None was found. That is sure if the lines only repeat the goal, and the sentences hide nothing."""
    may_hide_a_slope = not work.is_all_read and any(line.says(Cue.DIFFERENTIATES) for line in work.lines)
    is_wordy = work.document.fragments > MOST_FRAGMENTS or may_argue(work.document.text, target.is_to_solve)
    if may_hide_a_slope or is_wordy or not all(line.is_read for line in work.lines):
        return Finding.UNKNOWN
    new = {
        form(side): side
        for line in lines
        if line.changes or line.has(Role.DEFINITION) or any(map(line.parameters_in, line.sides))
        for side in line.sides
        if _is_new(target, line, side)
    }
    is_only_the_answer = len(new) == 1 and all(target.fits(side, target.is_end) for side in new.values())
    return (
        Finding.NO
        if not new or (is_only_the_answer and not names_a_method(work.document.text))
        else Finding.UNKNOWN
    )


def _is_new(target: Target, line: Line, side: Expr) -> bool:
    """Is it more than the problem: one of the goal's formulas, the cost as it is defined, or a bare ∇J?"""
    cost = line.context.argument.cost
    is_the_cost = cost is not None and is_same(side, cost) and not _is_multiplied_out(line, side)
    is_bare = isinstance(side, e.Gradient) and isinstance(side.of, e.Named)
    return not (target.has(side) or is_the_cost or is_bare)


def _is_multiplied_out(line: Line, side: Expr) -> bool:
    """Has it a quadratic term beside a linear one?"""
    sums = [part for part in costs.outside_names(side) if isinstance(part, e.Sum)]
    return any({e.degree(term, line.parameters_in(side)) for term in each.terms} >= {1, 2} for each in sums)


def _ends_wrongly(target: Target, work: Work, last: Line) -> bool:
    """Is its result surely read, in the problem's own letters, and false? Nothing before it can mend that."""
    cost, result = last.context.argument.cost, last.sides[-1]
    known = {symbol.name for symbol in (*target.symbols, *(cost.symbols if cost else ()))}
    is_understood = target.fits(result) and {symbol.name for symbol in result.symbols} <= known
    is_final = all(line.is_read for line in work.lines[work.lines.index(last) :])
    is_final &= work.is_all_read or last.statement.chain.row.setting != "inline"
    return last.is_false and last.is_read_surely and is_understood and is_final


def _has_the_cost(target: Target, line: Line) -> bool:
    """A definition is taken at its word, so the work's own cost is compared with the goal's here."""
    cost, scale = line.context.argument.cost, line.context.scale
    own = [each.of for each in target.derivatives[::-1]]  # of a Hessian, the inner one
    if own and scale:  # it never defines its cost, so another factor may be one that it lost
        return target.equals(scale.new, own[0])
    is_guessed = cost in line.context.translation.guessed_costs
    return not own or cost is None or is_guessed or target.is_multiple(cost, own[0])


def _inverses(*sides: Expr) -> list[Expr]:
    """Those that are written out in the line itself."""
    return [part for side in sides for part in costs.outside_names(side) if isinstance(part, e.Inverse)]


# A minimiser. The argument shows where the cost is least: by its slope, or by making it one square.


def _minimiser(target: Target, work: Work) -> Found:
    answers = {line: formulas for line in work.lines if (formulas := _solutions(target, line))}
    solutions = [formula for formulas in answers.values() for formula in formulas]
    slopes = [line for line in work.lines if _is_true_slope(target, line)]
    others = [line for line in work.lines if _is_one_square(target, line, solutions)]
    others += [*_first_order_changes(work, answers), *_parabolas(work, solutions)]
    working = [line for line in work.lines if line not in answers or len(line.sides) > len(answers[line]) + 1]
    if slopes or others:
        is_whole = sum(_is_explained(line, work) for line in slopes) >= len(target.derivatives)
        is_sure = (others or is_whole) and all(_has_the_cost(target, line) for line in (*slopes, *others))
        argument = Finding.YES if is_sure else Finding.LIKELY
    else:
        argument = _no_argument(target, work, working)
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
        line for line in lines if line.holds and any(_is_multiplied_out(line, side) for side in line.sides)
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
    if last and set(right) <= {last} and _ends_wrongly(target, work, last):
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
        is_solved = any(each.shape != SCALAR for each in _inverses(side))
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


# Any other statement. The argument is a formula on the way from one side to the other.


def _statement(target: Target, work: Work) -> Found:
    lines = [line for line in work.lines if not line.has(Role.PREMISE)]
    if not target.given:  # what is true only where the cost is least shows nothing
        lines = [line for line in lines if not any(each.at_optimum_of for each in line.confirmed)]
        lines = [line for line in lines if line.statement.roles[1:] != (Role.CONDITION,)]
    route = _route(target, lines)
    between = {form(side): side for line in lines if line.holds for side in _between(target, line, route)}
    if between:
        is_sure = not _leaps(target, lines, list(between.values()))
        is_sure &= all(_has_the_cost(target, line) for line in route)
        argument = Finding.YES if is_sure else Finding.LIKELY
    elif _may_need_no_more(target, {side for line in route for side in line.sides}):
        argument = Finding.UNKNOWN
    else:
        argument = _no_argument(target, work, lines)
    answer = _arrival(target, work, lines, route)
    attempts = len(between) + sum(not line.holds for line in lines)
    has_ended = answer.is_so or attempts > max(1, len(between))
    return Found(answer, argument, (1 if has_ended else 0.5) if attempts else 0)


def _route(target: Target, lines: list[Line]) -> list[Line]:
    """The equations that have the goal's left side, and all that are joined to them by a side in common."""
    rest = [line for line in lines if len(line.sides) > 1]
    route = [line for line in rest if any(target.fits(side, target.is_start) for side in line.sides)]
    for line in route:
        own = {form(side) for side in line.sides if side.symbols}
        route += [each for each in rest if each not in route and not own.isdisjoint(map(form, each.sides))]
    return [line for line in lines if line in route]


def _may_need_no_more(target: Target, spellings: set[Expr]) -> bool:
    """Respelling can be all that it takes: for Hᵀ = H, to cancel an inverse, or to tidy up a chain rule."""
    is_short = Task.DIFFERENTIATE in target.tasks or is_same(*e.sides(target.equation))
    is_respelled = len(spellings) > 2 and (is_short or bool(_inverses(*spellings)))
    return is_respelled or any(map(_is_a_grouped_trace, spellings))


def _arrival(target: Target, work: Work, lines: list[Line], route: list[Line]) -> Finding:
    """Does the route come to the right side? If not, a line beside it may still close the gap."""
    is_derivative = Task.DIFFERENTIATE in target.tasks
    beside = [line for line in lines if line not in route and line.changes]
    sides = [side for line in (*route, *(beside if is_derivative else ())) for side in line.sides]
    starts = [side for side in sides if target.fits(side, target.is_start)]
    pairs = (ours for start in starts for end in sides for ours in target.in_its_letters(start, end))
    if any(target.is_start(start) and target.is_end(end) for start, end in pairs):
        return Finding.YES
    if target.tasks and work.lines and _gives_the_answer(target, work.lines[-1]):
        return Finding.LIKELY if len(work.lines[-1].statement.roles) == 1 else Finding.YES
    if work.breaks_off:
        return Finding.NO
    sides = [side for line in work.lines for side in line.sides if side.symbols]
    if any(target.fits(side, target.is_end) and side not in starts for side in sides):
        return Finding.UNKNOWN
    worked = [side for line in route if line.holds for side in line.sides if not costs.derivatives(side)]
    if is_derivative and any(target.equals(side, target.equation.right) for side in worked):
        return Finding.UNKNOWN  # it is left as a sum, which the question may allow
    if route and route[-1] is lines[-1] and _ends_wrongly(target, work, route[-1]):
        return Finding.NO
    is_read = work.is_all_read and all(line.is_false or all(map(target.fits, line.sides)) for line in lines)
    may_close = any(line.holds for line in beside) and not is_derivative
    is_doubted = any(step.verdict == "doubtful" for line in lines for step in line.steps)
    return Finding.NO if is_read and not (may_close or is_doubted) else Finding.UNKNOWN


def _gives_the_answer(target: Target, last: Line) -> bool:
    """What is to be worked out may come last with no name, or with a new one, as in "so H = XᵀX"."""
    only_names = last.says(Cue.DEFINES) or last.statement.chain.row.lead == "let"
    sides = last.sides[1:] if last.has(Role.DEFINITION) else last.sides
    return last.holds and bool(sides) and not only_names and all(target.fits(s, target.is_end) for s in sides)


def _between(target: Target, line: Line, route: list[Line]) -> Iterator[Expr]:
    """The line's formulas that are on the way, and are more than one of the goal's own respelled."""
    if (
        line not in route
        and len(line.sides) > 2
        and gist(line.sides[0], line.sides[-1]) == gist(*e.sides(target.equation))
    ):
        ends = {form(line.sides[0]), form(line.sides[-1])}  # it is the goal, rearranged
        yield from (
            side for side in line.sides[1:-1] if form(side) not in ends or _is_regrouped(target, side)
        )
        return
    is_derivative = Task.DIFFERENTIATE in target.tasks
    is_a_deduction = any(each.statement.chain.is_deduced for each in route)
    is_on_the_way = line in route or (is_a_deduction and any(each.rests_on for each in line.confirmed))
    for k, side in enumerate(line.sides):
        is_tidied = Task.OPEN_BRACKETS in target.tasks and any(side is a for a, _ in line.changes)
        is_end = target.fits(side, target.is_end) and not is_tidied
        is_new = not is_end and _is_new(target, line, side)
        if is_on_the_way:
            if is_new or (0 < k < len(line.sides) - 1 and _is_regrouped(target, side)):
                yield side
        elif is_derivative and is_new and _prepares_a_derivative(target, line, side):
            yield side


def _is_regrouped(target: Target, side: Expr) -> bool:
    """A respelling that lays the next step bare: X(XᵀX)⁻¹XᵀX for HX, tr((AB)C), or (aᵀ − bᵀ)(a − b)."""
    if _is_ready_to_cancel(side) and not target.given:
        return True
    if _is_a_grouped_trace(side):
        return True
    rows = [part for part in costs.outside_names(side) if isinstance(part, e.Sum) and part.shape[0] == 1]
    return Task.OPEN_BRACKETS in target.tasks and any(part.shape != SCALAR for part in rows)


def _is_a_grouped_trace(side: Expr) -> bool:
    return isinstance(side, e.Trace) and any(isinstance(each, e.Product) for each in e.factors_of(side.of))


def _is_ready_to_cancel(side: Expr) -> bool:
    factors = e.factors_of(side)
    return bool(_inverses(side)) and len(factors) > 1 and not any(isinstance(f, e.Sum) for f in factors)


def _prepares_a_derivative(target: Target, line: Line, side: Expr) -> bool:
    """Is a part differentiated, or is the cost multiplied out, perhaps after a small move?"""
    if len(line.sides) < 2 or not line.parameters_in(side):
        return False
    arrays = [sum(symbol.shape != SCALAR for symbol in each.symbols) for each in (side, target)]
    if len(side.symbols) < 2 or arrays[0] < min(2, arrays[1]):  # a rule for θ alone, or for numbers
        return False
    is_a_step = line.differentiates if target.fits(side) else side.shape == SCALAR
    return _is_multiplied_out(line, side) or (is_a_step and bool(line.changes))


def _leaps(target: Target, lines: list[Line], between: list[Expr]) -> bool:
    """Might the hard part have been skipped? Every step is true, so truth alone cannot tell."""
    changes = [(line, a, b) for line in lines if line.holds for a, b in line.changes]
    if any((is_misexpanded(a, b) or _is_lucky(line, a, b)) and not target.has(b) for line, a, b in changes):
        return True
    reasons = [line.sides for line in lines if line.says(Cue.EXPLAINS) and len(line.sides) == 2]
    if any(gist(*each) == gist(*e.sides(target.equation)) for each in reasons):
        return True  # it gives the goal as a reason
    if e.find(e.Inverse, *target.formulas) and not target.given:
        return not any(_cancels_an_inverse(target, *change) for change in changes)
    return len(between) == 1 and not (target.given or target.tasks or e.find(e.Entry, *between))


def _is_lucky(line: Line, a: Expr, b: Expr) -> bool:
    """Would it be false, by one term's factor, if its names stood for anything else? That term is then 0."""

    def free(part: Expr) -> Expr | None:
        if not isinstance(part, e.Named) or (line.parameters_in(part) and part.shape == SCALAR):
            return None
        return Symbol(f"{part.name}′", *part.shape)

    a, b = (e.substituted(side, free) for side in (a, b))
    world, terms = line.context.argument.world, e.terms_of(b)
    if len(terms) < 3 or a.free_indices or world.trial(Equation(a, b)).holds:
        return False
    return any(
        comparisons.proportional(Equation(a - b, each), world, (a - b).symbols).holds for each in terms
    )


def _has_the_inverted(side: Expr) -> bool:
    """Is it one term, with XᵀX written out beside the name that holds its inverse?"""
    factors = e.factors_of(side)
    runs = [e.Product(pair) for pair in pairwise(factors)] + list(factors)
    return any(is_same(run, each.of) for each in e.find(e.Inverse, side) for run in runs)


def _cancels_an_inverse(target: Target, line: Line, a: Expr, b: Expr) -> bool:
    """The step needs the inverse to be one, and shows it: written out, or gone, as from XᵀXθ̂ = Xᵀy."""

    def spoiled(side: Expr) -> Expr:
        return e.substituted(side, lambda part: 2 * part if isinstance(part, e.Inverse) else None)

    if _inverses(a, b):
        is_shown = _is_ready_to_cancel(a) or not (target.has(a) and target.has(b))
    else:
        is_gone = bool(e.find(e.Inverse, a)) != bool(e.find(e.Inverse, b))
        is_shown = (is_gone and not is_same(b, target.equation.right)) or _has_the_inverted(a)
    return is_shown and not line.context.argument.world.trial(Equation(spoiled(a), spoiled(b))).holds
