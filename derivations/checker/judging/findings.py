"""What a piece of work has of a goal: the answer, and an argument for it. Both kinds of goal share this.

The work surely has no argument if it has nothing but the goal's own formulas. It surely has one if lines
that hold lead from the problem to the answer. Whatever lies between the two is for a person to decide.
"""

from dataclasses import dataclass
from enum import Enum, auto

from derivations.checker.judging import costs
from derivations.checker.judging.forms import form, is_same
from derivations.checker.judging.outcomes import Fails
from derivations.checker.judging.targets import Target
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.cues import Cue, may_argue, names_a_method
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr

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


def no_argument(target: Target, work: Work, lines: list[Line]) -> Finding:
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
        if is_new(target, line, side)
    }
    is_only_the_answer = len(new) == 1 and all(target.fits(side, target.is_end) for side in new.values())
    return (
        Finding.NO
        if not new or (is_only_the_answer and not names_a_method(work.document.text))
        else Finding.UNKNOWN
    )


def is_new(target: Target, line: Line, side: Expr) -> bool:
    """Is it more than the problem: one of the goal's formulas, the cost as it is defined, or a bare ∇J?"""
    cost = line.context.argument.cost
    is_the_cost = cost is not None and is_same(side, cost) and not is_multiplied_out(line, side)
    is_bare = isinstance(side, e.Gradient) and isinstance(side.of, e.Named)
    return not (target.has(side) or is_the_cost or is_bare)


def is_multiplied_out(line: Line, side: Expr) -> bool:
    """Has it a quadratic term beside a linear one?"""
    sums = [part for part in costs.outside_names(side) if isinstance(part, e.Sum)]
    return any({e.degree(term, line.parameters_in(side)) for term in each.terms} >= {1, 2} for each in sums)


def ends_wrongly(target: Target, work: Work, last: Line) -> bool:
    """Is its result surely read, in the problem's own letters, and false? Nothing before it can mend that."""
    cost, result = last.context.argument.cost, last.sides[-1]
    known = {symbol.name for symbol in (*target.symbols, *(cost.symbols if cost else ()))}
    is_understood = target.fits(result) and {symbol.name for symbol in result.symbols} <= known
    is_final = all(line.is_read for line in work.lines[work.lines.index(last) :])
    is_final &= work.is_all_read or last.statement.chain.row.setting != "inline"
    is_final &= not any(isinstance(step.outcome, Fails) and step.outcome.doubts for step in last.steps)
    return last.is_false and last.is_read_surely and is_understood and is_final


def has_the_cost(target: Target, line: Line) -> bool:
    """A definition is taken at its word, so the work's own cost is compared with the goal's here."""
    cost, scale = line.context.argument.cost, line.context.scale
    own = [each.of for each in target.derivatives[::-1]]  # of a Hessian, the inner one
    if own and scale:  # it never defines its cost, so another factor may be one that it lost
        return target.equals(scale.new, own[0])
    is_guessed = cost in line.context.translation.guessed_costs
    return not own or cost is None or is_guessed or target.is_multiple(cost, own[0])


def inverses_in(*sides: Expr) -> list[Expr]:
    """Those that are written out in the line itself."""
    return [part for side in sides for part in costs.outside_names(side) if isinstance(part, e.Inverse)]
