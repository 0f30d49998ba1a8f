"""A line that fails: the evidence from which the policy decides whether it is wrong or only doubtful."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from derivations.checker.grammar.references import is_iteration, references
from derivations.checker.grammar.syntax import Node
from derivations.checker.judging import comparisons, costs, policy
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.links import Context, Link
from derivations.checker.judging.outcomes import (
    Doubt,
    Fails,
    Hint,
    Holds,
    Obstacle,
    Slip,
    Stated,
    Step,
    Unread,
)
from derivations.checker.judging.posing import cost_for
from derivations.checker.judging.stating import leave_unread
from derivations.checker.notation.scope import Guess
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import USUAL_PARAMETERS, is_cost, is_prediction, is_setting
from derivations.checker.outline.roles import Role
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, ShapeClashError, Symbol

_ARRAYS = frozenset([*"xXyY", *USUAL_PARAMETERS])
_PLAIN = {(letter, False) for letter in "XyYθβw"}
ENOUGH_ARRAYS = 3  # vectors and matrices, such as X, y and θ, for a line to be about the goal itself
MOST_HINTS_IN_DOUBT = 2  # after so many failures, no slip is looked for in a line that cannot be accused


def ill_shaped(link: Link, clash: ShapeClashError, is_naming: bool, context: Context) -> Fails | Unread:
    repeats = next((row for earlier, row in context.clashes if earlier.parts == clash.parts), None)
    shapes = [part.shape for part in clash.parts]
    is_understood = all(set(part.symbols) <= context.last_held for part in clash.parts)
    alike = sum(shapes == [part.shape for part in earlier.parts] for earlier, _ in context.clashes)
    if alike > 1 and not (is_understood or context.is_declared or context.has_goal):
        return Unread(Obstacle.MISREAD)
    context.clashes.append((clash, link.row))
    if is_naming:
        leave_unread(link, context)
        assert link.body.expr
        strangers = _strangers(set(link.body.expr.symbols), context)
        return Fails(None, clash=clash, doubts=_doubts(link, context), strangers=strangers, repeats=repeats)
    argument = context.argument
    cost, row, _ = cost_for(link, context)
    claim = Claim(link.equation, None if link.role is Role.IDENTITY else argument.conditions)
    if link.role is Role.UPDATE and cost:
        claim = Claim(link.equation, compare=partial(costs.descends, cost=cost, argument=argument))
    elif claim.conditions == [] and cost and row:
        claim = Claim(link.equation, argument.optimum(cost, row))
    return explained(link, claim, Fails(link.equation, clash=clash, repeats=repeats), context)


def explained(link: Link, claim: Claim, failure: Fails, context: Context) -> Fails:
    left, right = ({*side.symbols} for side in e.sides(claim.equation))
    doubts, strangers, hint = _doubts(link, context), _strangers(left ^ right, context), None
    doubts -= set() if failure.clash else {Guess.TUPLE}
    names_a_guess = _has_guessed_cost(link, context) and not context.has_built_in_goal
    if (names_a_guess or (claim.guessed and not context.has_goal)) and not context.is_declared:
        doubts |= {Doubt.NO_COST}
    earlier = sum(isinstance(step.outcome, Fails) for step in context.steps)
    is_slow = link.role is Role.SAME_OPTIMUM or Doubt.READ_ALONE in doubts
    if not (doubts or strangers) or (earlier < MOST_HINTS_IN_DOUBT and not is_slow):
        is_equation = link.role in (Role.CONSEQUENCE, Role.ANSWER, Role.CONDITION)
        may_change_left = link.k == 1 and (is_equation or not link.statement.formulas[0].sound)
        hint = context.examiner.hint(claim, may_change_left, failure.clash is None)
    sides = e.sides(link.equation)
    is_restating = link.role is Role.RESTATEMENT or costs.put_for(context.argument.cost, *sides)
    if is_restating and _may_redefine(link, claim, hint, failure, context):
        doubts |= {Doubt.REDEFINITION}
    has_row = any(each.rows == 1 != each.columns for each in context.argument.parameters)
    if failure.clash and has_row and not context.is_declared:  # the writer may only leave transposes out
        doubts |= {Doubt.USUAL_MEANING}
    example = failure.counterexample
    if context.is_declared and example and not strangers:
        example = context.examiner.small_counterexample(claim) or example
    return replace(
        failure,
        counterexample=example,
        repeats=failure.repeats or _same_slip(claim.equation, context),
        hint=hint,
        doubts=doubts,
        strangers=strangers,
        is_witnessed=_is_about_the_problem(link, context) and not _strangers(left | right, context),
        may_be_a_case=context.has_goal and _may_be_a_case(link, claim, hint, context),
        is_central=context.has_goal and _is_central(link, failure.clash, context),
    )


def _is_about_the_problem(link: Link, context: Context) -> bool:
    """A formula in a sentence may be an aside on anything, unless it has the parameters in it."""
    if context.translation.problem.goal:
        return True
    has_parameters = bool(context.argument.parameters_in(*e.sides(link.equation)))
    return bool(context.translation.examples) and (has_parameters or link.row.setting in ("display", "plain"))


def _has_guessed_cost(link: Link, context: Context) -> bool:
    """It goes by the name, since the chain rule rewrites the cost."""
    guessed = {each.name for each in context.translation.guessed_costs if isinstance(each, e.Named)}
    return any(each.name in guessed for each in e.find(e.Named, *e.sides(link.equation)))


def _same_slip(equation: Equation, context: Context) -> Row | None:
    """An earlier false line that gives the same thing the same value, as two forms of a wrong gradient do."""
    for step in context.steps if e.has_shape(equation.left - equation.right) else ():
        earlier = step.outcome.claim if isinstance(step.outcome, Fails) and not step.outcome.clash else None
        if earlier is None or earlier.left != equation.left:
            continue
        if context.argument.world.trial(Equation(earlier.right, equation.right)).holds:
            return step.row
    return None


def with_strange_spellings(context: Context) -> list[Step]:
    """The problem's steps. A name counts as known only as the problem, or a line that holds, spells it.

    For the same letter can be the matrix in one spelling, and one example or one step in another.
    """
    settings = [
        each.chain for each in context.translation.statements if each.chain.sides and is_setting(each.chain)
    ]
    known = {spelling for chain in settings for spelling in _spellings(chain.trees[:2])} | _PLAIN
    failing = {
        id(tree) for step in context.steps if isinstance(step.outcome, Fails) for tree in _trees(step)[1:]
    }
    for step in context.steps:
        if isinstance(step.outcome, Holds | Stated):
            known |= _spellings([tree for tree in _trees(step) if id(tree) not in failing])
    steps = []
    for step in context.steps:
        if isinstance(step.outcome, Fails) and not _spellings(_trees(step)) <= known:
            outcome = replace(step.outcome, is_witnessed=False)
            verdict = policy.verdict(outcome, context.is_declared)
            step = replace(step, outcome=outcome, verdict=verdict)
        steps.append(step)
    return steps


def _trees(step: Step) -> list[Node]:
    sides = step.statement.chain.sides[max(step.side - 1, 0) : step.side + 1] if step.statement else []
    return [side.tree for side in sides if side.tree]


def _spellings(trees: Sequence[Node]) -> set[tuple[str, bool]]:
    """Each name of the data or the parameters, and whether it has an index. θ̂ is spelled as θ is."""
    refs = (ref for tree in trees for ref in references(tree) if ref.root in _ARRAYS)
    return {(ref.root + ref.label * is_iteration(ref), bool(ref.indices)) for ref in refs}


def _may_be_a_case(link: Link, claim: Claim, hint: Hint | None, context: Context) -> bool:
    """It has lost a letter, as for λ = 0; or it needs a square or symmetric matrix, or the best θ."""
    argument, (left, right) = context.argument, e.sides(link.equation)
    if not e.has_shape(left - right) or (hint and hint.slip in (Slip.NEEDS_SYMMETRY, Slip.CANCELLED)):
        return True
    if claim.conditions:
        return argument.cost is None or not set(argument.cost.symbols) <= link.equation.symbols
    if argument.cost and argument.cost_row and not costs.derivatives(left):
        at_best = argument.given(argument.optimum(argument.cost, argument.cost_row))
        if at_best.trial(link.equation).holds:
            return True
    return not set(left.symbols) <= set(right.symbols)


def _is_the_goals_working(link: Link, context: Context) -> bool:
    """Have both sides the same few of the goal's vectors and matrices, and no letter that could be misread?

    A rule that is quoted has fewer, and a line such as XᵀX = I, which the question may allow, loses one.
    In plain text it is a guess where a formula begins and ends.
    """
    goal, chain = context.translation.problem.goal or {}, link.chain
    left, right = e.sides(link.equation)
    names = {each.name for each in link.equation.symbols}
    if not names <= set(goal) or left.free_indices != right.free_indices:
        return False
    arrays = _arrays(left.symbols)
    own = _arrays(goal[each.name] for each in arrays)
    is_enough = len(arrays) >= min(ENOUGH_ARRAYS, len(_arrays(goal.values())))
    is_in_a_run = len(chain.sides) > 2 and Cue.NARROWS_A_MATRIX not in chain.cues
    is_known = arrays == _arrays(right.symbols) and _pattern(arrays) == _pattern(own)
    return link.row.is_typeset and is_enough and is_known and (chain.row.is_bare or is_in_a_run)


def _arrays(letters: Iterable[Expr]) -> list[Symbol]:
    found = {each for each in letters if isinstance(each, Symbol) and each.shape != SCALAR}
    return sorted(found, key=lambda each: each.name)


def _pattern(arrays: list[Symbol]) -> list[int]:
    """Which of their sizes are the same, whatever those are called."""
    sizes = [size for each in arrays for size in each.shape]
    return list(map(sizes.index, sizes))


def _is_central(link: Link, clash: ShapeClashError | None, context: Context) -> bool:
    if _is_the_goals_working(link, context):
        return True
    if not link.chain.row.is_bare or link.row.setting == "inline":
        return False  # its sentence may speak of another case
    if clash:  # most come of a misread name, but the goal has settled that X is not square
        inverted = [each.of for each in e.find(e.Inverse, *e.sides(link.equation)) if len(each.symbols) == 1]
        return any(clash.parts == (each,) for each in inverted)
    if link.role is Role.ANSWER:
        return not context.argument.parameters_in(link.equation.right)
    first = link.statement.formulas[0].expr
    taken = costs.derivatives(first) if first and link.role is Role.IDENTITY else []
    return bool(taken) and isinstance(taken[0].of, e.Named) and taken[0].of is context.argument.cost


def _may_redefine(link: Link, claim: Claim, hint: Hint | None, failure: Fails, context: Context) -> bool:
    if context.is_declared:
        return False
    if failure.clash:
        return is_prediction(link.chain)
    if context.has_goal and _is_the_goals_working(link, context) and not is_cost(link.chain):
        return False
    old, new = ({each.name for each in e.find(e.Function, side)} for side in e.sides(claim.equation))
    if hint is None or new - old or Cue.DEFINES in link.chain.cues or link.row.lead == "let":
        return True
    argument = context.argument
    if argument.cost_row and argument.cost_row.section != link.row.section and not context.has_goal:
        return True  # under another heading
    return comparisons.proportional(claim.equation, argument.world, argument.parameters, sign=1).holds


def _doubts(link: Link, context: Context) -> frozenset[Doubt | Guess]:
    found: set[Doubt | Guess] = {*context.doubts, *link.formulas[0].guesses, *link.formulas[1].guesses}
    if link.chain.cues & {Cue.SUPPOSES, Cue.DENIES} and not link.chain.is_deduced:
        found.add(Doubt.SUPPOSITION)
    if link.role is Role.ROUNDED and not context.is_declared:
        found.add(Doubt.ROUNDING)
    is_remark = link.row.setting == "inline" and link.chain.rows[link.before].setting != "inline"
    if context.is_in_a_case or is_remark:
        found.add(Doubt.SUPPOSITION)
    parts = {id(part) for formula in link.formulas if formula.expr for part in formula.expr.parts}
    if not parts.isdisjoint(map(id, context.translation.by_convention)):
        found.add(Doubt.USUAL_MEANING)
    return frozenset(found)


def _strangers(symbols: set[Symbol], context: Context) -> tuple[Symbol, ...]:
    """Those of which nothing has been said."""
    argument = context.argument

    def is_known(symbol: Symbol) -> bool:
        if argument.cost and symbol in argument.parameters and not context.is_declared:
            return symbol in argument.cost.symbols
        return symbol in context.witnessed or (symbol.shape == SCALAR and "positive" in symbol.traits)

    return tuple(sorted((each for each in symbols if not is_known(each)), key=lambda each: each.name))
