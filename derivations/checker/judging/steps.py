"""The walk through a problem, which gives each sign its outcome."""

from dataclasses import replace
from itertools import pairwise
from math import inf

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.syntax import is_zero
from derivations.checker.judging import comparisons, costs, failures, policy, posing, stating
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.links import Context, Link
from derivations.checker.judging.outcomes import (
    Doubt,
    Fails,
    Hint,
    Holds,
    Obstacle,
    Outcome,
    Slip,
    Stated,
    Step,
    Unread,
)
from derivations.checker.judging.premises import Premise, Restated
from derivations.checker.notation.scope import UNCONFIRMED
from derivations.checker.notation.translated import Translated, Translation
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import has_moment, is_cost
from derivations.checker.outline.roles import Role
from derivations.checker.reading.rows import Row
from derivations.checker.reading.spellings import EQUALS
from derivations.engine import expressions as e
from derivations.engine.expressions import Equation, ShapeClashError

_NOT_EQUALITIES = (
    Role.NOTHING,
    Role.OBJECTIVE,
    Role.PROPORTIONAL,
    Role.UP_TO_A_CONSTANT,
    Role.TO_FIRST_ORDER,
    Role.MODEL,
    Role.BOUND,
)
_SHOW_A_SCALE = (Role.IDENTITY, Role.CONSEQUENCE, Role.TO_FIRST_ORDER)
_NAMINGS = (Role.DEFINITION, Role.NAMING, Role.OBJECTIVE, Role.MODEL)


def walked(translation: Translation, doubts: frozenset[Doubt] = frozenset()) -> Context:
    context = Context(translation)
    context.doubts |= doubts
    for statement in translation.statements:
        chain, count = statement.chain, len(context.steps)
        if chain.sides:
            context.argument.go_on()
        context.is_set_to_zero |= Cue.SETS_TO_ZERO in chain.cues and Cue.ASKS not in chain.cues
        if Cue.NARROWS_THE_DATA in chain.cues and not context.is_declared:
            context.doubts.add(Doubt.DATA_IN_WORDS)
        if len(chain.sides) > 1:
            stating.take_unnamed_cost(statement, context)
            if _differentiates_another_cost(statement, context):
                context.doubts.add(Doubt.OTHER_COST)
            _chain(statement, context)
        elif outcome := (stating.lone_formula if chain.sides else stating.declaration)(statement, context):
            verdict = policy.verdict(outcome, context.is_declared)
            context.steps.append(Step(chain.row, verdict, outcome, statement=statement))
        context.argument.is_spent |= chain.is_deduced
        if chain in translation.problem.borrowed:
            del context.steps[count:]
            continue
        is_idle = len(context.steps) == count and bool(chain.sides)
        if is_idle and chain.row not in context.passed_over:
            context.passed_over.append(chain.row)
        head = chain.head if is_idle and chain.sides[-1].sign == "=" else None
        context.is_in_a_case = bool(
            head and (head.root == "λ" or translation.problem.letters.parameter(head))
        )
    context.steps = failures.with_strange_spellings(context)
    return context


def _differentiates_another_cost(statement: Translated, context: Context) -> bool:
    side, cost = statement.formulas[0].sound, context.argument.cost
    first = next(iter(costs.derivatives(side)), None) if side else None
    if not (isinstance(first, e.Gradient) and cost) or context.is_declared or context.has_goal:
        return False
    is_whole = set(first.of.symbols) == set(cost.symbols) and first.of.shape == cost.shape
    if not is_whole or cost in first.of.parts or e.degree(first.of, [first.variable]) != 2:
        return False
    slopes = Equation(first, e.Gradient(cost, first.variable))
    return not comparisons.proportional(slopes, context.argument.world, [first.variable]).holds


def _chain(statement: Translated, context: Context) -> None:
    """A side that fails against the one before it is also tried against the last that was right."""
    formulas, roles = statement.formulas, statement.roles
    before = right = 0  # the last side that has a meaning, and the last that is equal to the first
    slip: Row | None = None
    for k in range(1, len(formulas)):
        link = Link(statement, k, 0 if roles[k] is Role.ANSWER else before)
        if _are_alike_misfits(Link(statement, k, k - 1)):
            link = Link(statement, k, k - 1)
        outcome = _outcome(link, context)
        if isinstance(outcome, Fails) and right != before and formulas[right].sound and formulas[k].sound:
            again = _outcome(replace(link, before=right), context)
            if isinstance(again, Holds):
                link, outcome, slip = replace(link, before=right), again, None
        if outcome:
            _record(link, outcome, context)
        elif link.chain.sides[k].sign not in EQUALS:
            context.passed_over.append(link.row)
        is_false = isinstance(outcome, Fails) or (isinstance(outcome, Holds) and outcome.carries)
        slip = slip or (link.row if is_false and formulas[k].sound else None)
        if formulas[k].sound or not formulas[before].sound or roles[k] in _NOT_EQUALITIES:
            before = k
            right = right if slip and roles[k] not in _NOT_EQUALITIES else k
        if roles[k] is Role.CONDITION and all(each.sound for each in link.formulas):
            slip = None
    _close(statement, before, slip, context)


def _are_alike_misfits(link: Link) -> bool:
    """Two sides that fit each other, though not the start of the chain, have only one slip between them."""
    left, right = (each.expr if each.fault else None for each in link.formulas)
    return bool(left and right and e.has_shape(left, right) and left.shape == right.shape)


def _record(link: Link, outcome: Outcome, context: Context) -> None:
    chain = link.chain
    is_marked = chain.sides[link.k].sign == ":=" and link.role is not Role.UPDATE
    if isinstance(outcome, Fails):
        is_defining = (link.role is Role.DEFINITION or is_marked) and not context.is_declared
        if is_defining or Doubt.REDEFINITION in outcome.doubts:
            context.doubts.add(Doubt.UNREAD_PREMISE)
        if link.role is Role.DEFINITION and link.statement.named:
            context.faulty_names[link.statement.named] = link.row
        if link.statement.answer:
            context.faulty_names[link.statement.answer] = link.row
    if isinstance(outcome, Unread) and "prose" in (chain.row.setting, link.row.setting):
        return
    if isinstance(outcome, Holds):
        context.witness(*e.sides(outcome.claim))
        context.last_held = outcome.claim.symbols
        used = (*e.sides(outcome.claim), *filter(None, [outcome.at_optimum_of]))
        rows = (row for name, row in context.faulty_names.items() if any(name in each.parts for each in used))
        outcome = replace(outcome, carries=outcome.carries or next(rows, None))
        if (earlier := chain.rows[link.before]) is not link.row and link.k > 1:
            outcome = replace(outcome, compared_with=earlier, passes_over=link.before < link.k - 1)
    verdict = policy.verdict(outcome, context.is_declared)
    context.steps.append(Step(link.row, verdict, outcome, link.role, link.statement, link.k))


def _close(statement: Translated, last: int, slip: Row | None, context: Context) -> None:
    """A chain that ends in a false formula leaves it behind, for later lines to follow from."""
    formulas, named, argument = statement.formulas, statement.named, context.argument
    ends = [end for each in formulas[: last + 1] if (end := each.sound) and not isinstance(end, e.Zero)]
    if slip is None and Role.CONDITION in statement.roles:
        own = (step for step in context.steps[-len(formulas) :] if step.statement is statement)
        slip = next((step.row for step in own if isinstance(step.outcome, Fails)), None)
    if slip is None or not ends:
        argument.slips = [each for each in argument.slips if not (len(ends) > 1 and each.cost == ends[0])]
        return
    new, parameters = statement.restated or ends[-1], argument.parameters_in(ends[-1])
    others = (costs.put_for(argument.cost, *pair) for pair in pairwise(ends))
    if named is None and (other := next(filter(None, others), None)):
        named, new = argument.cost, other
    may_be_meant = not context.is_declared or is_cost(statement.chain)
    if isinstance(named, e.Named) and may_be_meant and new.shape == named.shape and not new.free_indices:
        argument.restated.append(Restated(named, new, slip))
    elif costs.derivatives(ends[0]) and not costs.derivatives(ends[-1]) and parameters:
        argument.leave(Premise(Equation(ends[-1], e.Zero(*ends[-1].shape)), slip, parameters, ends[0]))


def _outcome(link: Link, context: Context) -> Outcome | None:
    match link.role:
        case Role.NOTHING:
            return None
        case Role.IN_NUMBERS:
            return Unread(Obstacle.IN_NUMBERS)
        case Role.BOUND:
            return stating.bound(link)
        case _ if fault := _fault(link, context):
            return fault
        case role if role in _NAMINGS:
            return stating.definition(link, context)
        case Role.PREMISE:
            return stating.premise(link, context)
        case Role.CONDITION if not costs.is_constant(link.equation):
            return stating.condition(link, context) or _claim(link, context)
    return _claim(link, context)


def _fault(link: Link, context: Context) -> Unread | Fails | None:
    """What keeps a side from having a value."""
    role, named = link.role, link.statement.named
    formulas = [link.body] if role in _NAMINGS else link.formulas
    if unread := next((each.fault for each in formulas if isinstance(each.fault, UnreadableError)), None):
        if role in (Role.DEFINITION, Role.PREMISE, Role.MODEL):
            stating.leave_unread(link, context)
        if role is Role.RESTATEMENT and named and is_cost(link.chain):
            context.argument.set_cost(named, link.row)
        return Unread(unread)
    if link.statement.roles[link.before] is Role.TO_FIRST_ORDER is not role:  # the remainder has gone
        return Unread(Obstacle.NOTHING_BEFORE)
    senses = (costs.sense(link.chain.sides[j].tree) for j in (link.before, link.k))
    if any(each.expr is None for each in formulas) or (role is Role.SAME_OPTIMUM and not all(senses)):
        return Unread(Obstacle.NOTHING_BEFORE)
    clash = next((each.fault for each in formulas if isinstance(each.fault, ShapeClashError)), None)
    if clash is None or _are_alike_misfits(link):
        return None
    return failures.ill_shaped(link, clash, role in _NAMINGS, context)


def _claim(link: Link, context: Context) -> Outcome:
    if (claim := posing.posed(link, context)) is None:
        return Unread(Obstacle.NO_COST)
    shows_a_scale = context.scale is None and link.role in _SHOW_A_SCALE
    if shows_a_scale and claim.guessed in context.translation.guessed_costs:
        claim = posing.scaled(claim, link.row, context)
    found = context.examiner.examine(claim)
    if isinstance(found, Holds):
        left, right = (each.guesses & UNCONFIRMED for each in link.formulas)
        if guesses := left ^ right if link.k == 1 else right - left:
            return Fails(None, doubts=guesses)
        if not (context.is_declared or claim.compare) and _is_empty(link, claim.equation, context):
            return Unread(Obstacle.EMPTY)
        is_rule = link.role is Role.UPDATE and not (claim.for_one_example or claim.guessed)
        return (is_rule and _against_the_rule(claim.equation, context)) or _held(link, claim, found, context)
    if isinstance(found, Fails):
        has_no_cost = claim.conditions == () and posing.may_open(link, context)
        found = Unread(Obstacle.NO_COST) if has_no_cost else failures.explained(link, claim, found, context)
        _leave_as_slip(link, context)
    return found


def _is_empty(link: Link, equation: Equation, context: Context) -> bool:
    """Sides that are always 0 agree whatever slip lies between them, and show that a name is misread.

    A derivative or a variance is 0 whenever the work has not said what varies.
    """
    argument, chain, right = context.argument, link.chain, equation.right
    if link.role is Role.IDENTITY and not costs.derivatives(right) and argument.parameters_in(right):
        return comparisons.vanishes(right, argument.world)
    may_be_misread = ("derivative" in chain.kinds or has_moment(chain)) and not any(map(is_zero, chain.trees))
    return may_be_misread and bool(right.symbols) and comparisons.vanishes(right, argument.world)


def _against_the_rule(update: Equation, context: Context) -> Fails | None:
    """After θ := θ − α∇J, or after a step in the line before, the same step should have the same size."""
    argument = context.argument
    for rule in [each for each, until in context.rules if each.left == update.left and argument.now <= until][
        -1:
    ]:
        if set(rule.right.symbols) == set(update.right.symbols):
            failure = argument.world.trial(claim := Equation(rule.right, update.right)).failure
            return Fails(claim, failure, doubts=frozenset([Doubt.OTHER_RATE])) if failure else None
    is_general = any(each.of is argument.cost for each in costs.derivatives(update.right))
    context.rules.append((update, inf if is_general else argument.now + 1))
    return None


def _held(link: Link, claim: Claim, found: Holds, context: Context) -> Outcome:
    """An equation that needs the conditions becomes the line that the next one goes on from."""
    argument, chain, scale = context.argument, link.chain, context.scale
    needs_premise = bool(found.rests_on or found.at_optimum_of)
    if claim.guessed and (needs_premise or claim.conditions is None):
        found = replace(
            found, guessed_cost=scale.new if scale and scale.old is claim.guessed else claim.guessed
        )
    if found.carries:
        argument.last_used[found.carries] = argument.now
    if claim.conditions is None or found.carries or not needs_premise:
        return found
    if found.at_optimum_of and not (argument.cost or claim.guessed or argument.conditions):
        is_derived = any(isinstance(step.outcome, Holds) for step in context.steps[-1:])
        is_announced = link.role is Role.ANSWER and not is_derived
        return Stated(Role.ANSWER) if is_announced else found  # before its cost, so nothing may rest on it
    if Cue.ASKS in chain.cues and len(chain.sides) == 2:
        return found
    if chain.row.lead == "<=>" and claim.is_next:
        before = argument.last or argument.conditions[-1]
        if back := context.examiner.follows(before.equation, claim.equation):
            return replace(back, hint=Hint(Slip.ONE_WAY, about=before.row))
    if claim.conditions is not argument.conditions:
        argument.assume(claim.conditions)
    if link.opens:
        if chain.is_deduced or not context.is_declared:
            argument.last = Premise(
                claim.equation, link.row, argument.parameters_in(*e.sides(claim.equation))
            )
        argument.slips = [slip for slip in argument.slips if not slip.parameters]
    return found


def _leave_as_slip(link: Link, context: Context) -> None:
    argument, equation = context.argument, link.equation
    is_linear = context.is_declared or e.degree(equation.left - equation.right, argument.coefficients) <= 1
    if link.role in (Role.CONSEQUENCE, Role.ANSWER) and link.opens and is_linear:
        argument.leave(Premise(equation, link.row, argument.parameters_in(*e.sides(equation))))
