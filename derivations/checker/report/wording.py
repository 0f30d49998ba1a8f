"""The message of one step, and of a goal that is not reached."""

from contextlib import suppress

from derivations.checker.errors import UnreadableError
from derivations.checker.judging.goals import Assessment, Lack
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
from derivations.checker.judging.policy import WRONG
from derivations.checker.notation.scope import Guess
from derivations.checker.outline.roles import Role
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.arithmetic import UndefinedError
from derivations.engine.evaluation import Example
from derivations.engine.expressions import Equation, Expr, Symbol
from derivations.engine.judge import counterexample_text, sizes_list, sizes_text
from derivations.engine.numerical import decimals
from derivations.engine.printing import clash_text, shape_text, text
from derivations.engine.statements import conditions, description, is_positive_definite

_RELATIONS = {
    Role.UPDATE: (
        "the step goes down the cost's slope",
        "the step is no fixed multiple of the way down the cost's slope",
    ),
    Role.SAME_OPTIMUM: ("both are best at the same place", "the two are not best at the same place"),
    Role.OBJECTIVE: ("it is best where the cost before it is", "it is not best where the cost before it is"),
    Role.ROUNDED: ("the sides agree to the digits shown", "the sides differ in the digits shown"),
    Role.PROPORTIONAL: (
        "the sides differ by a constant factor",
        "the ratio of the sides depends on the parameters",
    ),
    Role.TO_FIRST_ORDER: ("the sides agree to first order", "the sides differ in the first order"),
    Role.UP_TO_A_CONSTANT: (
        "the sides differ by a constant",
        "the difference of the sides depends on the parameters",
    ),
}
_OBSTACLES = {
    Obstacle.NO_EQUATION: "expected an equation, but found no `=`",
    Obstacle.NOTHING_BEFORE: "there is no formula before it that it could be compared with",
    Obstacle.IN_NUMBERS: "a worked example is judged only where its data are given as matrices",
    Obstacle.INEQUALITY: "an inequality is judged only if it leaves out terms that are squares",
    Obstacle.NO_COST: "no cost that was understood stands before it. Write the cost as J = …",
    Obstacle.NO_EXAMPLE: "no example was found in which it has a value and its premises hold",
    Obstacle.EMPTY: "as it was read, both sides are always 0. Check its definitions",
    Obstacle.UNDECIDED: "neither a proof nor a counterexample was found. Split it into smaller steps",
    Obstacle.MISREAD: "its shapes clash as earlier ones do, so a name may be misread. Declare it with `let`",
    Obstacle.LOOSE_RESULT: "no line that holds uses this name, so the formula could not be checked. "
    "If it only defines the name, write `:=`",
    Obstacle.NOT_INCLUDED: "this file was not read. It must lie beside the document, or in a folder there",
}
_DOUBTS: dict[Doubt | Guess, str] = {
    Doubt.REDEFINITION: "If it gives the name a new meaning, write `:=`",
    Doubt.NO_COST: "The work states no cost, so least squares was tried. Write the cost as J = …",
    Doubt.OTHER_COST: "An earlier line differentiates another cost. If that one is meant, write it as J = …",
    Doubt.SUPPOSITION: "Its sentence may suppose or deny something. Write what it supposes as `assume … = …`",
    Doubt.DATA_IN_WORDS: "The text says something of the data in words. Write that as `assume … = …`",
    Doubt.USUAL_MEANING: "A name in it was given its usual meaning. If it has another, declare it with `let`",
    Doubt.UNREAD_PREMISE: "It may rest on an earlier line that was not understood",
    Doubt.ROUNDING: "If that comes from rounding, write `≈`",
    Doubt.READ_ALONE: "This part was read by itself, since its names do not fit the rest",
    Doubt.OTHER_RATE: "Its factor is not that of the rule before it. If the rate takes that in, say so",
    Doubt.DIRECTION: "This cost has no such best value. Check its sign, and whether you mean min or max",
    Doubt.STRANGE_COST: "This cost is not least at a perfect fit. Check its signs, factors and square",
    Guess.BRACKET: "A bracket in it has no partner, so it may have been misread",
    Guess.NUMBER_AT_THE_END: "The number in brackets at its end was taken for the equation's number",
    Guess.IDENTITY: "Nothing shows the size of I. Write it, as in I_n",
    Guess.NO_SIGN: "It has no sign, so it was taken to equal the formula before it. Write what it equals",
    Guess.TUPLE: "A list in brackets may be a row or a column. Write it as a matrix",
    Guess.LIMIT: "The limit of a sum in it is the letter of another size. Check that letter",
    Guess.SQUARED_VECTOR: "A vector has no square. If you mean the square of its length, write ‖v‖² or vᵀv",
}
_SLIPS = {
    Slip.SIGN: "Check a sign",
    Slip.TRANSPOSE: "Check a transpose",
    Slip.FACTOR: "Check a factor",
    Slip.ORDER: "Check the order of the factors",
    Slip.NABLA: "Check the ∇",
    Slip.INVERSE: "Check an inverse",
    Slip.SQUARE: "Check a square",
    Slip.MISSING_IDENTITY: "Check for a missing I",
    Slip.INDEX: "Check an index",
    Slip.MISSING_SUM: "Check for a missing sum",
    Slip.MISSING_FACTOR: "Check for a lost factor from {}",
    Slip.CROSS_TERMS: "The cross terms are missing: in a product of two brackets, each term meets each term",
    Slip.CANCELLED: "{} was cancelled, but a matrix cancels only through its inverse",
    Slip.NOT_YET_ZERO: "It holds only where the gradient of {} is zero. Set the gradient to zero first",
    Slip.NEEDS_SYMMETRY: "It holds only if {0} is symmetric. If it is, write `let {0}: symmetric`",
    Slip.OTHER_COST: "It solves the cost of {}, and not the present one",
    Slip.GOING_BACK: "It does follow from {}, but `=>` goes on from the line before",
    Slip.ONE_WAY: "The step holds one way only: {} does not follow from this line. Write `=>`",
}


def message(step: Step, hints: bool) -> str:
    """With `hints`, it shows no corrected formula."""
    match step.outcome:
        case Stated() as stated:
            return _stated(stated)
        case Holds() as holds:
            return _holds(holds, step.role)
        case Unread(UnreadableError() as error):
            column = f"column {step.row.source.column(error.position)}: " if error.position >= 0 else ""
            return f"{column}{error}"
        case Unread(Obstacle() as obstacle):
            return _OBSTACLES[obstacle]
    assert isinstance(step.outcome, Fails)
    return _fails(step.outcome, step, hints)


def is_qualified(step: Step) -> bool:
    """Does a step that holds need its message, lest it be taken for more than it is?"""
    return isinstance(step.outcome, Holds) and bool(
        step.outcome.carries or step.outcome.guessed_cost or step.outcome.for_one_example
    )


def shortfall(found: Assessment, hints: bool) -> str:
    """What is still missing. With `hints`, it does not give the answer away."""
    end = found.goal.ends[0]
    left = text(end.equation.left)
    if not hints:
        shapes = ", ".join(f"{symbol.name} is {description(symbol)}" for symbol in end.symbols)
        given = "".join(f", given {text(each)}" for each in end.given)
        task = f"show {text(end.equation)}{given} ({shapes})"
    else:
        task = (
            f"solve for {left}"
            if isinstance(end.equation.left, Symbol)
            else f"bring {left} to the form that is asked for"
        )
    via = found.missed_via
    words = {
        Lack.WRONG_STEP: "a step is wrong",
        Lack.ASSUMPTION: "the work assumes something that was not given",
        Lack.OTHER_ANSWER: "the answer is not the one that is asked for"
        + ("" if hints else f", which is {text(end.equation)}"),
        Lack.ANSWER: f"the work has yet to {task}",
        Lack.ARGUMENT: (
            "there is no argument yet: work out the gradient, and set it to zero"
            if end.is_to_solve
            else "there is no argument yet: write out the steps between the two sides"
        ),
        Lack.ROUTE: "the answer is right, but the checker does not recognise the way to it"
        + (", since it finds no gradient that is worked out" if end.is_to_solve else ""),
        Lack.VIA: "the work does not pass through "
        + (text(via.equation) if via and not hints else "a line that the goal asks for"),
        Lack.UNSURE_STEP: "not every step could be confirmed",
    }
    return "; ".join(words[lack] for lack in found.lacks)


def _stated(stated: Stated) -> str:
    match stated.role, stated.subjects:
        case Role.CONDITION, (subject,):
            return f"{text(subject)} is set to zero"
        case Role.PREMISE, _:
            return "it is taken as given"
        case Role.ANSWER, _:
            return "it is announced before its proof, so nothing may rest on it"
        case Role.MODEL, _:
            return "it is the model"
        case Role.OBJECTIVE, _:
            return "it names the cost"
    return "; ".join(f"{text(each)} is {_described(each)}" for each in stated.subjects)


def _described(expr: Expr) -> str:
    if isinstance(expr, Symbol):
        return description(expr)
    return "a number" if expr.shape == e.SCALAR else shape_text(expr.shape)


def _holds(holds: Holds, role: Role) -> str:
    if role is Role.BOUND:
        return "the sides differ by a sum of squares"
    named = ("what is given" if row.is_handed_out else row.place for row in holds.rests_on)
    places = " and ".join(dict.fromkeys(named))
    if holds.carries:
        return f"it follows from {holds.carries.place}, and is no more right than that"
    if role in _RELATIONS:
        words = _RELATIONS[role][0]
    elif holds.at_optimum_of:
        words = f"holds where the gradient of {_short(holds.at_optimum_of)} is zero" + (
            f", given {places}" if places else ""
        )
    elif places:
        words = f"follows from {places}"
    elif holds.compared_with:
        words = f"equals {holds.compared_with.place}" + (
            " (passing over the slip)" if holds.passes_over else ""
        )
    else:
        words = "holds"
    comma = "," if places or holds.at_optimum_of else ""
    if holds.is_proved:
        words += f"{comma} for all sizes"
    else:
        sizes = sizes_list([sizes_text(_own(example, holds.claim).sizes) for example in holds.examples])
        words += f"{comma} in examples{f' with {sizes}' if sizes else ''}; no proof for all sizes was found"
    if needed := conditions(*e.sides(holds.claim), is_sure=is_positive_definite):
        words += f", provided that {' and '.join(needed)}"
    for index in holds.claim.left.free_indices | holds.claim.right.free_indices:
        if index.least:
            words += f". It was judged only for {index.name} ≥ 1"
    if holds.for_one_example:
        words += ". The cost was read for one example"
    if holds.guessed_cost:
        words += f". No cost is stated, so it was taken to be {text(_written_out(holds.guessed_cost))}"
    return words


def _fails(failure: Fails, step: Step, hints: bool) -> str:
    if step.verdict == "unreadable":
        names = " or ".join(symbol.name for symbol in failure.strangers)
        return f"it is not said what {names} is. Declare it, as in `let A: m x n`, or define it"
    sentences = [_hint(failure.hint, failure, step, hints)] if failure.hint else []
    if evidence := _evidence(failure, step):
        sentences.append(evidence[0].upper() + evidence[1:] if sentences else evidence)
    if step.verdict not in WRONG:
        sentences += [words for doubt, words in _DOUBTS.items() if doubt in failure.doubts][:2]
        if not failure.doubts:
            sentences.append(
                "If it is a premise, write `assume` before it. If a name was misread, declare it with `let`"
            )
    elif step.role is Role.RESTATEMENT and step.statement and step.statement.named and not failure.clash:
        sentences.append(f"To give {text(step.statement.named)} a new meaning, write `:=`")
    return " ".join(each if each.endswith("?") or each is sentences[-1] else each + "." for each in sentences)


def _hint(hint: Hint, failure: Fails, step: Step, hints: bool) -> str:
    about = hint.about.place if isinstance(hint.about, Row) else _short(hint.about) if hint.about else ""
    words = _SLIPS[hint.slip].format(about)
    if hints or hint.mended is None:
        return words
    start = "" if step.side > 1 else text(hint.mended.left) + " "
    return f"{words}: did you mean {start}= {text(hint.mended.right)}?"


def _evidence(failure: Fails, step: Step) -> str:
    if failure.clash:
        return clash_text(failure.clash)
    if failure.claim is None:
        return ""
    if step.role in _RELATIONS and Doubt.OTHER_RATE not in failure.doubts:
        return _RELATIONS[step.role][1]
    if failure.counterexample is None:
        needed = conditions(*e.sides(failure.claim))
        return (
            f"it has no value, unless for special sizes such as m = n: it needs that {' and '.join(needed)}"
            if needed
            else "it has no value"
        )
    left, right = map(text, e.sides(failure.claim))
    read = "" if step.verdict in WRONG else f"it was read as {left} = {right}, and "
    if left == right:  # a name in its usual meaning, and as it is defined here
        read = f"it is not the usual {left}, and "
    with suppress(UndefinedError), decimals():
        return read + counterexample_text(failure.claim, _own(failure.counterexample, failure.claim))
    return read + "the sides differ"


def _own(example: Example, claim: Equation) -> Example:
    """With only the values that the claim has."""
    values = {symbol: example.values[symbol] for symbol in (claim.left - claim.right).symbols}
    return type(example)(example.sizes, values, example.positions)


def _short(expr: Expr) -> str:
    return text(expr) if isinstance(expr, e.Named | Symbol | e.Transpose) else "the cost"


def _written_out(cost: Expr) -> Expr:
    return e.substituted(
        cost,
        lambda part: (
            _written_out(part.body) if isinstance(part, e.Named) and part.shape == e.SCALAR else None
        ),
    )
