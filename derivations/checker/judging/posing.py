"""What a line claims: its role turned into an equation, a way to compare the sides, and the conditions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from derivations.checker.judging import comparisons, costs
from derivations.checker.judging.claims import Claim, Comparison
from derivations.checker.judging.links import Context, Link
from derivations.checker.judging.outcomes import Holds
from derivations.checker.judging.premises import Premise, Restated
from derivations.checker.notation.scope import THE_EXAMPLE
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import is_cost
from derivations.checker.outline.numbers import decimal_places
from derivations.checker.outline.roles import Role, small_name
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr


def posed(link: Link, context: Context) -> Claim | None:
    """Nothing, for an update that has no cost to go by."""
    argument, role, chain = context.argument, link.role, link.chain
    equation = context.scale.applied(link.equation) if context.scale else link.equation
    parts = {id(part) for side in e.sides(link.equation) for part in side.parts}
    guessed = next((cost for cost in context.translation.guessed_costs if id(cost) in parts), None)
    if compare := _comparison(link, context):
        return Claim(equation, compare=compare, guessed=guessed)
    cost, cost_row, is_guessed = cost_for(link, context)
    guessed = guessed or (cost if is_guessed else None)
    claim = Claim(equation, for_one_example=_is_for_one_example(link, context), guessed=guessed)
    if role is Role.UPDATE:
        if cost is None or not argument.parameters_in(equation.left) <= set(equation.right.symbols):
            return None
        return replace(claim, compare=partial(costs.descends, cost=cost, argument=argument))
    has_equation = argument.last or any(
        each.row.is_handed_out and not each.cost for each in argument.conditions
    )
    is_least_value = is_cost(chain) and has_equation  # the normal equation is put into the cost
    is_identity = (role is Role.IDENTITY and not is_least_value) or (
        role is Role.CONDITION and costs.is_constant(equation)
    )
    if (
        is_identity
        or _is_about_the_true_value(link, context)
        or (role is Role.RESTATEMENT and is_cost(chain) and not argument.conditions)
    ):
        return replace(
            claim, may_be_apart=_spells_both(link, context), guessed=None if guessed is cost else guessed
        )
    conditions: Sequence[Premise] = argument.conditions
    if not conditions and may_open(link, context):
        conditions = argument.optimum(cost, cost_row) if cost and cost_row else ()
    elif guessed is cost and not any(each.cost is cost for each in conditions):
        guessed = None
    is_deduced = chain.is_deduced and link.k == 1
    return replace(
        claim,
        conditions=conditions,
        is_deduced=is_deduced,
        is_next=is_deduced and context.is_declared,
        may_be_apart="derivative" not in chain.kinds and (not is_cost(chain) or _spells_both(link, context)),
        guessed=guessed,
    )


def _is_about_the_true_value(link: Link, context: Context) -> bool:
    """In θ̂ = … = θ + Aε the later sides hold for every θ. Where the cost is least, Aε would vanish."""
    head, letters = link.chain.head, context.translation.problem.letters
    has_noise = any(each.name in ("ε", "u") for each in e.find(e.Named, *e.sides(link.equation)))
    return has_noise and link.before > 0 and head is not None and letters.is_estimate(head)


def _comparison(link: Link, context: Context) -> Comparison | None:
    match link.role:
        case Role.PROPORTIONAL:
            return partial(comparisons.proportional, moving=context.argument.coefficients)
        case Role.UP_TO_A_CONSTANT:
            return partial(comparisons.up_to_a_constant, moving=context.argument.coefficients)
        case Role.TO_FIRST_ORDER:
            return partial(comparisons.to_first_order, small=small_name(link.chain.sides[link.k].tree))
        case Role.ROUNDED:
            return partial(comparisons.rounded, places=decimal_places(link.chain.sides[link.k].tree))
        case Role.SAME_OPTIMUM:
            senses = [costs.sense(link.chain.sides[j].tree) for j in (link.before, link.k)]
            return partial(costs.same_optimum, argument=context.argument, senses=senses, row=link.row)
    return None


def cost_for(link: Link, context: Context) -> tuple[Expr | None, Row | None, bool]:
    """The cost, its place, and whether it is a guess.

    It is the cost so far; or else the first that comes later; or else least squares, which is the guess.
    """
    argument, translation = context.argument, context.translation
    if argument.cost:
        return argument.cost, argument.cost_row, argument.cost in translation.guessed_costs
    following = translation.statements[translation.statements.index(link.statement) :]
    for later in [] if argument.has_lost_cost else following:
        named = later.named
        if is_cost(later.chain) and named and named.shape == SCALAR and context.can_be_cost(named):
            return named, later.chain.row, False
    usual = translation.least_squares
    return usual and _suited(usual, link.equation, context), link.row, True


def _suited(cost: Expr, equation: Equation, context: Context) -> Expr:
    """A guessed cost has weights if the line has a W, and ridge's penalty if it has a λ."""
    translation, parts = context.translation, (equation.left - equation.right).parts
    plain, penalty = translation.least_squares, translation.penalty
    W = next((each for each in parts if isinstance(each, e.Symbol | e.Named) and each.name == "W"), None)
    if W and isinstance(plain, e.SquaredNorm) and W not in cost.parts and W.shape == (plain.of.shape[0],) * 2:
        cost = plain.of.T @ W @ plain.of
    if penalty is None or penalty.children[0] in cost.parts:
        return cost
    return cost + penalty if penalty.children[0] in parts else cost


def scaled(claim: Claim, row: Row, context: Context) -> Claim:
    """A cost that is never defined gets the usual factor that its first line has, and keeps it."""
    assert claim.guessed
    if not any(claim.guessed is part for side in e.sides(claim.equation) for part in side.parts):
        return claim  # the line only rests on the cost, and so fits any factor
    m, whole = e.Count(context.translation.examples), _suited(claim.guessed, claim.equation, context)
    for cost in (whole, whole / 2, whole / m, whole / (2 * m)):
        scale = Restated(claim.guessed, cost, row)
        other = replace(claim, equation=scale.applied(claim.equation))
        found = context.examiner.examine(replace(other, conditions=None))
        if isinstance(found, Holds) and not found.carries:
            context.scale = scale
            return other
    return claim


def may_open(link: Link, context: Context) -> bool:
    """Can it be the first line that sets the gradient to zero? Declared work must say that it does."""
    argument, sides = context.argument, e.sides(link.equation)
    parameters = argument.parameters_in(*sides)
    has_estimate = any(map(context.translation.problem.letters.is_estimate, link.chain.references))
    if not parameters or (context.is_declared and not (context.is_set_to_zero or has_estimate)):
        return False
    if link.role is Role.ANSWER or any(isinstance(side, e.Zero) for side in sides):
        return True
    if link.k > 1 and len({*map(argument.parameters_in, sides)}) == 1:
        return False  # it only rewrites the formula before it
    return e.degree(sides[0] - sides[1], parameters) <= 1 or _spells_both(link, context)


def _spells_both(link: Link, context: Context) -> bool:
    """Does one side have both θ̂ and θ?"""
    return "derivative" not in link.chain.kinds and any(
        context.examiner.has_both(Equation(side, side)) for side in e.sides(link.equation)
    )


def _is_for_one_example(link: Link, context: Context) -> bool:
    """Does it set a formula for one example against the cost, or step by one?"""
    (left, right), examples = e.sides(link.equation), context.translation.examples
    own = [index for index in right.free_indices - left.free_indices if index.size == examples]
    has_all = any(
        part == e.Count(examples) or (isinstance(part, e.Summation) and part.index.size == examples)
        for part in costs.outside_names(right)
    )
    if len(own) != 1 or has_all:  # one example would hide a wrong index, or a lost ∑
        return False
    if link.role is Role.UPDATE:
        return True
    has_cost = any(isinstance(each.of, e.Named) for each in costs.derivatives(left))
    has_bare_x = any(ref.key == "x" and not ref.upper for ref in link.chain.references)
    is_bare = has_bare_x and any(index.name == THE_EXAMPLE for index in own)
    has_index = any(ref.root in "JL" and ref.indices for ref in link.chain.references)  # ∇Jᵢ
    return has_cost and (is_bare or has_index or Cue.ONE_EXAMPLE in link.chain.cues)
