"""Any other goal. The argument is a formula on the way from one side of it to the other."""

from collections.abc import Iterator
from itertools import permutations

from derivations.checker.judging import comparisons, costs
from derivations.checker.judging.findings import (
    Finding,
    Found,
    ends_wrongly,
    has_the_cost,
    inverses_in,
    is_multiplied_out,
    is_new,
    no_argument,
)
from derivations.checker.judging.forms import form, gist, is_misexpanded, is_same
from derivations.checker.judging.targets import Target, Task
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol


def found(target: Target, work: Work) -> Found:
    lines = [line for line in work.lines if not line.has(Role.PREMISE)]
    if not target.given:  # what is true only where the cost is least shows nothing
        lines = [line for line in lines if not any(each.at_optimum_of for each in line.confirmed)]
        lines = [line for line in lines if line.statement.roles[1:] != (Role.CONDITION,)]
    route = _route(target, lines)
    true = [line for line in lines if line.holds]
    between = {form(side): side for line in true for side in _between(target, line, route)}
    between |= {form(side): side for side in _beside(target, true)}
    if any(_clears_the_inverses(target, line) for line in true):
        argument = Finding.YES
    elif between:
        is_sure = not _leaps(target, lines, list(between.values()))
        is_sure &= all(has_the_cost(target, line) for line in route)
        argument = Finding.YES if is_sure else Finding.LIKELY
    elif _may_need_no_more(target, {side for line in route for side in line.sides}):
        argument = Finding.UNKNOWN
    else:
        argument = no_argument(target, work, lines)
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
    is_respelled = len(spellings) > 2 and (is_short or bool(inverses_in(*spellings)))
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
    difference = target.equation.left - target.equation.right
    if any(is_same(gap, difference) for line in lines if line.holds for gap in _differences(line)):
        return Finding.YES  # a term stands on the other side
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
    if route and route[-1] is lines[-1] and ends_wrongly(target, work, route[-1]):
        return Finding.NO
    is_read = work.is_all_read and all(line.is_false or all(map(target.fits, line.sides)) for line in lines)
    may_close = any(line.holds for line in beside) and not is_derivative
    is_doubted = any(step.verdict == "doubtful" for line in lines for step in line.steps)
    return Finding.NO if is_read and not (may_close or is_doubted) else Finding.UNKNOWN


def _differences(line: Line) -> list[Expr]:
    first, last = line.sides[:1], line.sides[1:][-1:]
    return [a - b for a, b in permutations(first + last, 2) if a.shape == b.shape]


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
        is_more = not is_end and is_new(target, line, side)
        if len(line.sides) == 2 and not (k or is_derivative) and target.fits(side, target.is_start):
            continue  # it only puts the question in another form
        if line.has(Role.UPDATE) and not k:
            continue  # the θ of θ := … is not equal to the step
        if is_on_the_way:
            if is_more or (0 < k < len(line.sides) - 1 and _is_regrouped(target, side)):
                yield side
        elif is_derivative and is_more and _prepares_a_derivative(target, line, side):
            yield side


def _beside(target: Target, lines: list[Line]) -> list[Expr]:
    """The new formulas of work that does not start from the goal's left side.

    It multiplies out a number that is a part of the goal, as 2J is. Or it takes two steps from what is given.
    """
    stated = [gist(*e.sides(each)) for each in (target.equation, *target.given)]
    expanded, deduced = list[Expr](), list[Expr]()
    for line in (line for line in lines if not (line.has(Role.UPDATE) or line.differentiates)):
        steps = [
            [side for side in pair if is_new(target, line, side) and not target.fits(side, target.is_end)]
            for pair in line.changes
            if gist(*pair) not in stated
        ]
        sums = [side for new in steps for side in new if len(e.terms_of(side)) > 2]
        if sums and _is_a_part(target, line.sides[0]):
            expanded += sums
        if target.given and any(each.rests_on for each in line.confirmed):
            deduced += [new[-1] for new in steps if new]
    return expanded + (deduced if len(deduced) > 1 else [])


def _clears_the_inverses(target: Target, line: Line) -> bool:
    """Is it the goal, multiplied by the sums that the goal inverts, and then multiplied out?

    So Xᵀ(XXᵀ + λI) = XᵀXXᵀ + λXᵀ = (XᵀX + λI)Xᵀ is the whole argument for moving Xᵀ through an inverse.
    """
    middle = [side for side in line.sides[1:-1] if isinstance(side, e.Sum) and not inverses_in(side)]
    if not middle:
        return False
    first, last = line.sides[0], line.sides[-1]
    if inverses_in(first, last) or is_same(first, last):
        return False
    left = target.equation.left
    inverted = [each.children[0] for each in inverses_in(*e.sides(target.equation))]
    sums = [each for each in inverted if isinstance(each, e.Sum)]
    products = [A @ left for A in sums] + [A @ left @ B for A, B in permutations(sums, 2)]
    return any(e.has_shape(each) and target.equals(middle[0], each) for each in products)


def _is_a_part(target: Target, side: Expr) -> bool:
    """Is it a multiple of the goal's left side, or of a term of the goal?"""
    left, right = e.sides(target.equation)
    terms = [left, *e.terms_of(left), *e.terms_of(right)] if left.shape == side.shape == SCALAR else []
    return any(target.is_multiple(side, term) or target.is_multiple(-side, term) for term in terms)


def _is_regrouped(target: Target, side: Expr) -> bool:
    """A respelling that lays the next step bare: X(XᵀX)⁻¹XᵀX for HX, tr((AB)C), or (aᵀ − bᵀ)(a − b)."""
    if any(side == name.body for name in e.find(e.Named, *target.formulas)):
        return False  # it copies a definition from the question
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
    return bool(inverses_in(side)) and len(factors) > 1 and not any(isinstance(f, e.Sum) for f in factors)


def _prepares_a_derivative(target: Target, line: Line, side: Expr) -> bool:
    """Is a part differentiated, or is the cost multiplied out, perhaps after a small move?"""
    if len(line.sides) < 2 or not line.parameters_in(side):
        return False
    arrays = [sum(symbol.shape != SCALAR for symbol in each.symbols) for each in (side, target)]
    if len(side.symbols) < 2 or arrays[0] < min(2, arrays[1]):  # a rule for θ alone, or for numbers
        return False
    is_a_step = line.differentiates if target.fits(side) else side.shape == SCALAR
    return is_multiplied_out(line, side) or (is_a_step and bool(line.changes))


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
    needs_work = bool(target.given or target.tasks or e.find(e.Gradient, *target.formulas))
    return len(between) == 1 and not (needs_work or e.find(e.Entry, *between))


def _is_lucky(line: Line, a: Expr, b: Expr) -> bool:
    """Would it be false, by one term's factor, if its names stood for anything else? That term is then 0."""

    def free(part: Expr) -> Expr | None:
        if not isinstance(part, e.Named) or (line.parameters_in(part) and part.shape == SCALAR):
            return None
        return Symbol(f"{part.name}′", *part.shape)

    a, b = (e.substituted(side, free) for side in (a, b))
    world, terms = line.context.argument.world, e.terms_of(b)
    if len(terms) < 3 or a.free_indices or not e.has_shape(a - b) or world.trial(Equation(a, b)).holds:
        return False
    return any(
        comparisons.proportional(Equation(a - b, each), world, (a - b).symbols).holds for each in terms
    )


def _cancels_an_inverse(target: Target, line: Line, a: Expr, b: Expr) -> bool:
    """The step needs the inverse to be one, and shows it: written out, or gone, as from XᵀXθ̂ = Xᵀy."""

    def spoiled(side: Expr) -> Expr:
        return e.substituted(side, lambda part: 2 * part if isinstance(part, e.Inverse) else None)

    if inverses_in(a, b):
        is_shown = _is_ready_to_cancel(a) or not (target.has(a) and target.has(b))
    else:
        is_gone = bool(e.find(e.Inverse, a)) != bool(e.find(e.Inverse, b))
        is_shown = is_gone and not is_same(b, target.equation.right)
    return is_shown and not line.context.argument.world.trial(Equation(spoiled(a), spoiled(b))).holds
