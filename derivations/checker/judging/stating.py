"""Lines that state something: a definition, a premise, or that a gradient is set to zero."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.syntax import Node
from derivations.checker.judging import comparisons, costs
from derivations.checker.judging.claims import Claim
from derivations.checker.judging.links import Context, Link
from derivations.checker.judging.outcomes import Doubt, Fails, Holds, Obstacle, Outcome, Stated, Unread
from derivations.checker.judging.premises import Premise
from derivations.checker.notation.scope import Guess
from derivations.checker.notation.translated import Translated
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import factors_in, is_cost, is_lone, is_prediction
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol
from derivations.engine.statements import is_positive


def declaration(statement: Translated, context: Context) -> Outcome | None:
    if not context.is_declared:
        return None
    if isinstance(fault := statement.formulas[0].fault, UnreadableError):
        return Unread(fault)
    return Stated(Role.NOTHING, tuple(each.expr for each in statement.formulas if each.expr))


def take_unnamed_cost(statement: Translated, context: Context) -> bool:
    """A cost needs no name if it is the first, or stands alone after a min."""
    chain, cost = statement.chain, statement.formulas[0].sound
    is_best = "best" in chain.kinds and len(chain.sides) == 1
    if not (
        cost and (is_best or (is_lone(chain) and not context.argument.cost)) and context.can_be_cost(cost)
    ):
        return False
    context.argument.set_cost(cost, chain.row)
    context.witness(cost)
    return True


def lone_formula(statement: Translated, context: Context) -> Outcome | None:
    """With no sign in it, it can only be a cost."""
    chain, formula = statement.chain, statement.formulas[0]
    if take_unnamed_cost(statement, context) and formula.sound:
        if "best" in chain.kinds:
            return _wrong_way(chain.sides[0].tree, context) or Stated(Role.OBJECTIVE, (formula.sound,))
        return None
    if chain.sides[0].sign and chain.row.setting != "prose":
        return Unread(Obstacle.NOTHING_BEFORE)
    if chain.row.setting == "plain" and context.is_declared and not chain.row.before.strip(" ."):
        return Unread(formula.fault if isinstance(formula.fault, UnreadableError) else Obstacle.NO_EQUATION)
    return None


def definition(link: Link, context: Context) -> Outcome:
    argument, body = context.argument, link.body.expr
    assert body
    named, earlier = link.statement.named or body, argument.cost
    if link.role is not Role.DEFINITION or is_cost(link.chain) or context.is_declared:
        context.witness(body)
    is_named_last = link.role is Role.NAMING and named.shape == SCALAR
    is_a_residual = earlier is not None and e.degree(named, argument.parameters) == 1  # such as e = θᵀx − y
    if (
        link.role is Role.OBJECTIVE or ((is_cost(link.chain) or is_named_last) and not is_a_residual)
    ) and context.can_be_cost(named):
        parameters = context.translation.problem.letters.parameters
        is_at_estimate = not any(ref.key in parameters for ref in link.chain.references)
        if not (is_at_estimate and argument.conditions) or link.role is Role.OBJECTIVE:
            argument.set_cost(named, link.row)
        if link.role is Role.OBJECTIVE and (fault := _wrong_way(link.chain.sides[link.k].tree, context)):
            return fault
        if link.role is Role.OBJECTIVE and earlier and (found := _as_the_same_cost(earlier, link, context)):
            return found
        if _is_strange(named, link, context):
            return Fails(None, doubts=frozenset([Doubt.STRANGE_COST]))
    if Guess.SQUARED_VECTOR in link.formulas[1].guesses:
        return Fails(None, doubts=frozenset([Guess.SQUARED_VECTOR]))
    has_inverse = any(isinstance(part, e.Inverse | e.Quotient) for part in costs.outside_names(body))
    if context.is_declared and has_inverse and not argument.world.trial(Equation(body, body)).agreeing:
        return Fails(Equation(body, body))  # it has a value nowhere
    return _as_a_claim(link, named, body, context) or Stated(link.role, (named,))


def _as_the_same_cost(earlier: Expr, link: Link, context: Context) -> Outcome | None:
    """An argmin that neither brings in a name nor drops a penalty should be best where the last cost is."""
    cost = context.argument.cost
    assert cost
    changed = {each.name for each in set(earlier.symbols) ^ set(cost.symbols)}
    is_smooth = all(each.name != "abs" for each in e.find(e.Function, earlier, cost))
    if earlier in cost.parts or not changed <= {"σ", "π"} or not is_smooth:
        return None
    compare = partial(costs.is_flat_at_optimum, argument=context.argument, row=link.row)
    found = context.examiner.examine(Claim(Equation(earlier, cost), compare=compare))
    if isinstance(found, Fails):
        return replace(found, doubts=frozenset([Doubt.REDEFINITION]))
    return found if isinstance(found, Holds) else None


def _is_strange(cost: Expr, link: Link, context: Context) -> bool:
    prediction, targets, argument = link.statement.prediction, context.translation.targets, context.argument
    if prediction is None or not isinstance(targets, Symbol) or prediction.shape != targets.shape:
        return False
    return costs.misses_the_fit(argument.as_cost(cost), prediction, targets, argument.world)


def _wrong_way(best: Node | None, context: Context) -> Fails | None:
    """Does this min or max of the present cost go against the way that it bends?"""
    cost = context.argument.cost
    for variable in [each for each in context.argument.coefficients if cost and each in cost.symbols][:1]:
        if cost and costs.sense(best) * comparisons.curvature(cost, variable, context.argument.world) < 0:
            return Fails(None, doubts=frozenset([Doubt.DIRECTION]))
    return None


def _as_a_claim(link: Link, named: Expr, body: Expr, context: Context) -> Outcome | None:
    """A definition also claims something if its name has a usual meaning, or if it looks like the answer."""
    statement, argument = link.statement, context.argument
    solved = [symbol for symbol in argument.parameters if symbol.shape == named.shape]
    is_solving = any(each.cost for each in argument.conditions)
    if statement.usual and statement.usual.shape == named.shape:
        claim, doubt = Claim(Equation(statement.usual, named)), Doubt.USUAL_MEANING
    elif statement.outline.may_be_answer and is_solving and len(solved) == 1:
        claim, doubt = Claim(Equation(solved[0], body), argument.conditions), Doubt.REDEFINITION
    else:
        return None
    found = context.examiner.examine(claim)
    return replace(found, doubts=frozenset([doubt])) if isinstance(found, Fails) else found


def leave_unread(link: Link, context: Context) -> None:
    """Later lines may rest on what was not understood."""
    if is_cost(link.chain):
        context.argument.lose_cost()
    elif link.role is not Role.DEFINITION or is_prediction(link.chain):
        context.doubts.add(Doubt.UNREAD_PREMISE)


def condition(link: Link, context: Context) -> Outcome | None:
    """Nothing, if what is set to zero is not the derivative of a cost."""
    argument, scale = context.argument, context.scale
    sides = [each.sound for each in link.statement.formulas if each.sound]
    context.is_set_to_zero = True
    cost = costs.set_to_zero(sides, argument.cost)
    if cost is None or not (isinstance(cost, e.Named) or context.has_targets(cost) or not argument.cost):
        return premise(link, context) if context.is_declared and link.row.lead == "assume" else None
    argument.set_cost(scale.new if scale and cost is scale.old else cost, link.row)
    assert argument.cost
    taken = [each for side in sides for each in costs.derivatives(side)]
    variables = list(dict.fromkeys(each.variable for each in taken))
    if link.row.is_handed_out and set(variables) <= set(argument.parameters):
        argument.varied = variables
    is_partial = context.is_declared or not set(variables) <= set(argument.parameters)
    argument.assume(argument.optimum(argument.cost, link.row, variables if is_partial else ()))
    return Stated(Role.CONDITION, (taken[0],))


def premise(link: Link, context: Context) -> Outcome:
    argument, equation, last = context.argument, link.equation, link.statement.formulas[-1].sound
    if isinstance(last, e.Zero) and last.shape == equation.left.shape:  # x̄ = ȳ = 0
        equation = Equation(equation.left, last)
    parameters = argument.parameters_in(*e.sides(equation))
    if argument.cost and parameters.isdisjoint(argument.cost.symbols):  # it is of another vector
        parameters = frozenset()
    if not context.is_declared and not any(argument.given(argument.facts).where(equation).points()):
        context.doubts.add(Doubt.UNREAD_PREMISE)
        return Unread(Obstacle.NO_EXAMPLE)
    is_about_new_names = not equation.symbols <= context.witnessed
    is_justified = argument.given([*argument.facts, *argument.conditions]).trial(equation).holds
    if parameters and argument.cost and not is_justified:
        is_justified = argument.given(argument.optimum(argument.cost, link.row)).trial(equation).holds
    if parameters and e.find(e.Inverse, *costs.outside_names(equation.left - equation.right)):
        is_justified = False  # it assumes the answer
    is_lasting = context.is_declared or link.row.is_handed_out or bool(factors_in(link.chain))
    is_passing = Cue.SUPPOSES in link.chain.cues and not is_lasting
    argument.assume([Premise(equation, link.row, parameters, until=argument.now + 2 if is_passing else inf)])
    context.witness(*e.sides(equation))
    return Stated(Role.PREMISE, is_justified=is_justified or (is_about_new_names and not parameters))


def bound(link: Link) -> Outcome | None:
    """It is confirmed only if it leaves out terms that are squares. Any other `≥ 0` is passed over."""
    left, right = (each.sound for each in link.formulas)
    if left and right and left.shape == SCALAR and link.chain.sides[link.k].sign == "≥":
        kept = () if isinstance(right, e.Zero) else e.terms_of(right)
        dropped = list(e.terms_of(left))
        for term in kept:
            with suppress(ValueError):
                dropped.remove(term)
        if (
            left.symbols
            and len(dropped) + len(kept) == len(e.terms_of(left))
            and all(map(_is_square, dropped))
        ):
            return Holds(Equation(left, right), is_proved=True)
    return None if isinstance(link.formulas[1].expr, e.Zero) else Unread(Obstacle.INEQUALITY)


def _is_square(expr: Expr) -> bool:
    return bool(isinstance(expr, e.Product) and e.gram_factor(expr.factors)) or is_positive(
        expr, or_zero=True
    )
