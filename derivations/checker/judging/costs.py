"""What is asked of a cost: where it is least, and which way is downhill."""

from collections.abc import Iterator, Sequence

from derivations.checker.grammar.syntax import Node, items
from derivations.checker.judging import comparisons
from derivations.checker.judging.premises import Argument
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol
from derivations.engine.solving import Trial, World


def outside_names(expr: Expr) -> Iterator[Expr]:
    """The parts that are written in the line itself, and not those of the definitions that it uses."""
    yield expr
    if not isinstance(expr, e.Named):
        for child in expr.children:
            yield from outside_names(child)


def derivatives(expr: Expr) -> list[e.Gradient | e.Partial]:
    return [part for part in outside_names(expr) if isinstance(part, e.Gradient | e.Partial)]


def put_for(cost: Expr | None, left: Expr, right: Expr) -> Expr | None:
    """The formula that stands in the place of the cost's name, in `… = J` or in `∇J = ∇(…)`."""
    if isinstance(left, e.Gradient) and isinstance(right, e.Gradient) and left.of is cost:
        return right.of
    return left if right is cost else None


def is_constant(equation: Equation) -> bool:
    """Does it only say that the derivative of a constant is 0?"""
    taken = [each for side in e.sides(equation) for each in derivatives(side)]
    return bool(taken) and all(each.variable not in each.of.symbols for each in taken)


def set_to_zero(sides: Sequence[Expr], so_far: Expr | None) -> Expr | None:
    """The cost whose derivative a chain sets to zero, unless that is only the cost so far in another form."""
    side = next((each for each in sides if derivatives(each)), None)
    if side is None or isinstance(side, e.Sum):
        return None
    cost = derivatives(side)[0].of
    variables = [each.variable for each in derivatives(side)]
    if isinstance(cost, e.Gradient) or cost.shape != SCALAR or e.degree(cost, variables) < 2:
        return None
    is_named = isinstance(cost, e.Named) or (
        isinstance(cost, e.Entry | e.Function) and isinstance(cost.of, e.Named)
    )
    return cost if is_named or so_far is None or not set(cost.symbols) <= set(so_far.symbols) else None


def misses_the_fit(cost: Expr, prediction: Expr, targets: Symbol, world: World) -> bool:
    """Where the data lie on a line, a cost of the residuals is flat there.

    One that adds the targets, loses a factor or does not square the residual is not. It is enough that
    it is flat by the targets or, with no penalty, by the parameters, since a constant may be left out.
    """
    parameters = [each for each in prediction.symbols if each in world.unknowns]
    own = {each for each in cost.symbols if not {"positive", "above zero"} & set(each.traits)}
    if not parameters or own != {*prediction.symbols, targets} or e.degree(cost, parameters) > 2:
        return False
    plain = cost
    for each in [each for each in cost.symbols if each.name in ("λ", "α", "γ")]:
        plain = plain.at(each, e.Zero(*each.shape))
    slopes = (e.Gradient(*pair).at(targets, prediction) for pair in ((cost, targets), (plain, parameters[0])))
    return all(world.trial(Equation(each, e.Zero(*each.shape))).failure for each in slopes)


def sense(tree: Node | None) -> int:
    """1 for an argmin, −1 for an argmax, and 0 for anything else."""
    best = items("mul", tree)[-1] if tree else None
    return 0 if best is None or best.kind != "best" else -1 if best.text.endswith("max") else 1


def is_flat_at_optimum(claim: Equation, world: World, argument: Argument, row: Row) -> Trial:
    """The second cost is flat where the first is."""
    first, second = (argument.as_cost(side) for side in e.sides(claim))
    moving = [each for each in argument.coefficients if each in first.symbols]
    if not moving or first.shape != SCALAR or second.shape != SCALAR:
        return Trial()
    best = world.where(*(each.equation for each in argument.optimum(first, row, moving)))
    trials = [best.trial(each.equation) for each in argument.optimum(second, row, moving)]
    return next((each for each in trials if not each.holds), trials[0])


def same_optimum(claim: Equation, world: World, argument: Argument, senses: Sequence[int], row: Row) -> Trial:
    """The second is flat where the first is, and bends the way that its min or max needs."""
    trial = is_flat_at_optimum(claim, world, argument, row)
    if not trial.holds:
        return trial
    both = [argument.as_cost(side) for side in e.sides(claim)]
    moving = next(each for each in argument.coefficients if each in both[0].symbols)
    first, second = (comparisons.curvature(cost, moving, world) * way for cost, way in zip(both, senses))
    return trial if first == second != 0 else Trial((), trial.agreeing[0])


def descends(claim: Equation, world: World, cost: Expr, argument: Argument) -> Trial:
    """The step from the left side to the right is a fixed positive multiple of the way downhill."""
    slope = argument.slope(cost, claim.left)
    moved = sorted(argument.parameters_in(claim.left), key=lambda each: each.name)
    if slope is None or not moved:
        return Trial()
    step = Equation(claim.right - claim.left, slope)
    downhill = -(comparisons.curvature(cost, moved[0], world) or 1)
    moving = [each for each in cost.symbols if each in argument.parameters or each.shape != SCALAR]
    trial = comparisons.proportional(step, world, moving, downhill)
    is_newton = any(isinstance(part, e.Inverse) and part.shape != SCALAR for part in claim.right.parts)
    return Trial() if is_newton and not trial.holds else trial
