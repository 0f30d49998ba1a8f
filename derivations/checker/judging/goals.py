"""Does the work answer a question? Three things are judged apart: its answer, its steps, and its argument."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import dropwhile, permutations, takewhile

from derivations.catalogue import all_claims
from derivations.checker.grammar.syntax import is_zero
from derivations.checker.judging import costs, identities, minimisers
from derivations.checker.judging.findings import Finding, Found
from derivations.checker.judging.links import Context
from derivations.checker.judging.outcomes import Fails, Holds, Slip, Stated, Step, Unread
from derivations.checker.judging.policy import UNSURE, WRONG
from derivations.checker.judging.targets import Target
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.roles import Role
from derivations.checker.reading.documents import Document
from derivations.engine import claims
from derivations.engine.expressions import Count, Expr, Inverse, factors_of, find, sides
from derivations.engine.printing import text


@dataclass(frozen=True)
class Goal:
    """The work must reach one of the `ends`, and pass each of the `vias`."""

    id: str
    ends: tuple[Target, ...]
    vias: tuple[Target, ...] = ()

    @staticmethod
    def of(statement: str) -> "Goal":
        parts = all_claims()[statement].statement
        one_way = [part for part in parts if not (isinstance(part, claims.Deduction) and part.both_ways)]
        ends = [Target(*part.conclusion) for part in one_way]
        return Goal(statement, tuple([end for end in ends if end.is_to_solve] or ends))  # not its lemma

    @property
    def letters(self) -> dict[str, Expr]:
        counts = {str(each.size): each for end in self.ends for each in find(Count, *end.formulas)}
        return {**counts, **{each.name: each for end in self.ends for each in end.symbols}}


class Lack(Enum):
    """What stands between the work and the goal, the gravest first."""

    WRONG_STEP = auto()
    ASSUMPTION = auto()  # it assumes what was not given
    OTHER_ANSWER = auto()  # it ends at something else
    ANSWER = auto()
    ARGUMENT = auto()
    ROUTE = auto()  # it is sound, but goes by a way that is not recognised
    VIA = auto()
    UNSURE_STEP = auto()


@dataclass(frozen=True)
class Assessment:
    goal: Goal
    is_answer_right: bool
    has_argument: bool
    lacks: tuple[Lack, ...]
    missed_via: Target | None
    slips: int  # each counted once, however far it is carried
    progress: float  # how much of the way it goes, from 0 to 1, with its slips forgiven
    is_sure: bool  # that it passes, or that it does not
    is_share_sure: bool  # the slips and the progress too

    @property
    def is_reached(self) -> bool:
        return not self.lacks


def assessed(
    goal: Goal, contexts: Sequence[Context], steps: Sequence[Step], document: Document
) -> Assessment:
    """One sure NO fails the work, whatever else is in doubt. To pass it, all three must be a sure YES."""
    work = Work(contexts, document)
    ways = [(minimisers if end.is_to_solve else identities).found(end, work) for end in goal.ends]
    found = max(ways, key=lambda each: (each.answer.is_so, each.progress))
    missed = next((via for via in goal.vias if not _passes_through(via, work)), None)
    asides = {
        id(step) for line in work.lines for step in line.steps if _is_aside(step, line, goal.ends[0], work)
    }
    faulty = [step for step in steps if step.verdict in WRONG + UNSURE and id(step) not in asides]
    wrong = [step for step in faulty if step.verdict in WRONG]
    assumes = any(isinstance(step.outcome, Stated) and not step.outcome.is_justified for step in steps)
    is_unknown_route = found.argument is Finding.UNKNOWN and found.answer.is_so and found.progress > 0
    present = {
        Lack.WRONG_STEP: bool(wrong),
        Lack.ASSUMPTION: assumes,
        Lack.OTHER_ANSWER: found.has_other_answer and not found.answer.is_so,
        Lack.ANSWER: not (found.answer.is_so or found.has_other_answer),
        Lack.ARGUMENT: not (found.argument.is_so or is_unknown_route)
        and (found.answer.is_so or not found.progress),
        Lack.ROUTE: is_unknown_route,
        Lack.VIA: missed is not None,
        Lack.UNSURE_STEP: faulty != wrong,
    }
    lacks = tuple(lack for lack, is_so in present.items() if is_so)
    remarks = {id(step) for line in _remarks(goal.ends[0], work, found) for step in line.steps}
    on_the_way = [step for step in faulty if id(step) not in remarks]
    is_wrong = any(map(_is_plainly_wrong, takewhile(lambda step: step.verdict in WRONG, on_the_way)))
    is_wrong |= any(map(_is_mended, on_the_way))  # after a doubt, which may be a premise or a misreading
    is_whole = all(step.statement for step in steps)  # no included file is missing
    fails = is_wrong or (is_whole and Finding.NO in (found.answer, found.argument))
    passes = not lacks and found.answer is found.argument is Finding.YES and not work.breaks_off
    is_all_clear = all(map(_is_plainly_wrong, faulty)) and not (assumes or is_unknown_route)
    own = [step for line in work.lines for step in line.steps]
    has_merit = any(map(_is_right, own)) or any(map(_is_near_miss, wrong))
    return Assessment(
        goal,
        found.answer.is_so,
        found.argument.is_so,
        lacks,
        missed,
        sum(isinstance(step.outcome, Fails) and not step.outcome.repeats for step in wrong),
        found.progress if has_merit else 0,
        is_sure=passes or fails,
        is_share_sure=passes or (fails and is_all_clear),
    )


def _passes_through(via: Target, work: Work) -> bool:
    """Each side may be in any equal form. A gradient may also be a multiple, or stand with no ∇."""
    left, right = sides(via.equation)
    changes = [pair for line in work.lines if line.confirmed and line.holds for pair in line.changes]
    worked = [side for pair in changes for side in pair if not costs.derivatives(side)]
    if costs.derivatives(left) and any(via.is_multiple(side, right) for side in worked):
        return True
    pairs = (pair for a, b in changes for ours in via.in_its_letters(a, b) for pair in permutations(ours))
    return any(via.are_equal(one, left) and via.is_end(other) for one, other in pairs)


def _remarks(target: Target, work: Work, found: Found) -> list[Line]:
    """The lines that words may bring in as a special case, a warning or a false start.

    They come after the right answer. If the argument is right too they may come before it, unless they lead
    to the answer or another line follows from them.
    """
    carried = {each.carries for line in work.lines for each in line.confirmed}

    def arrives(line: Line) -> bool:
        return len(line.sides) > 1 and target.fits(line.sides[-1], target.is_end)

    def is_beside_the_way(line: Line) -> bool:
        chain, outcomes = line.statement.chain, [step.outcome for step in line.steps]
        is_a_case = not line.is_bare and any(
            isinstance(each, Fails) and each.may_be_a_case for each in outcomes
        )
        is_used = arrives(line) or not carried.isdisjoint(chain.rows)
        return (is_a_case or chain.row.setting == "inline") and not is_used

    later = list(dropwhile(lambda line: not (line.holds and arrives(line)), work.lines))[1:]
    anywhere = work.lines if found.answer.is_so and found.argument.is_so else []
    return [*dropwhile(lambda line: line.is_bare, later), *filter(is_beside_the_way, anywhere)]


def _is_aside(step: Step, line: Line, target: Target, work: Work) -> bool:
    """Is it unconfirmed, and yet surely no false claim? So is a line with no sign, which claims nothing."""
    has_sign = any(side.sign for side in line.statement.chain.sides)
    if isinstance(step.outcome, Unread) and (not has_sign or _says_the_inverse_exists(line, target)):
        return True
    return target.is_to_solve and step.verdict in UNSURE and _is_about_a_null_vector(line, work)


def _is_about_a_null_vector(line: Line, work: Work) -> bool:
    """As each step of "XᵀXv = 0, so Xv = 0, so v = 0" is. That too only shows that the inverse exists."""
    later = (each.statement.chain for each in work.lines[work.lines.index(line) :])
    run = list(takewhile(lambda chain: len(chain.trees) > 1 and is_zero(chain.trees[-1]), later))
    names = {chain.head.key for chain in run if chain.head}
    symbols = {each for side in line.sides for each in side.symbols} - line.context.translation.explained
    lengths = {each.shape for each in line.context.argument.coefficients}
    return line.statement.is_understood and any(s.name in names and s.shape in lengths for s in symbols)


def _says_the_inverse_exists(line: Line, target: Target) -> bool:
    """As rank X = n and ker(XᵀX) = {0} do for (XᵀX)⁻¹. The goal itself takes that for granted.

    The size has the goal's letter, unless the work has a use of its own for that letter.
    """
    typed = "".join(each for row in dict.fromkeys(line.statement.chain.rows) for each in row.texts)
    said = re.sub(r"\^[Tt']|[T']", "ᵀ", re.sub(r"[(){}\\]", "", typed))
    others = [each.chain for each in line.context.translation.statements if each is not line.statement]
    stating = [chain for chain in others if len(chain.sides) != 1]
    used = {each for chain in stating for row in (chain.row, *chain.rows) for each in row.texts}
    for inverse in find(Inverse, *target.formulas) if target.is_to_solve else ():
        matrices = inverse.of, factors_of(inverse.of)[-1]
        names = "|".join(re.escape(re.sub("[() ]", "", text(each))) for each in matrices)
        sizes = {inverse.shape[0]} - used or {each.rows for each in line.context.argument.coefficients}
        full = [rf"(rank({names})=)+{re.escape(str(size))}" for size in sizes]
        if re.fullmatch("|".join([*full, f"ker({names})=0"]), said):
            return True
    return False


def _is_plainly_wrong(step: Step) -> bool:
    """Plain lines are held to stricter rules than their writer may know of. A mark needs more than that."""
    failure = step.outcome
    if not (isinstance(failure, Fails) and step.verdict in WRONG):
        return False
    if failure.hint and failure.hint.slip in (Slip.GOING_BACK, Slip.ONE_WAY):  # only its arrow is at fault
        return False
    return failure.hint is not None or failure.is_central or failure.repeats is not None


def _is_mended(step: Step) -> bool:
    """Is it wrong, and does one edit put it right?"""
    hint = step.outcome.hint if isinstance(step.outcome, Fails) else None
    return step.verdict in WRONG and hint is not None and hint.mended is not None


def _is_right(step: Step) -> bool:
    return isinstance(step.outcome, Holds) and not step.outcome.carries and step.role is not Role.ANSWER


def _is_near_miss(step: Step) -> bool:
    return isinstance(step.outcome, Fails) and step.outcome.hint is not None and step.role is not Role.ANSWER
