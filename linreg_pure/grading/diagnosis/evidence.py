"""Where a failed task is wrong: by the edits that mend it, or else by its values and where it crashed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from ...scalars import Matrix
from ..marking.answer_key import Solution
from ..marking.attempt import Attempt, is_right
from ..marking.question import Question
from ..model import OWN, Finding, Outcome, Place
from ..tasks.layouts import layouts
from .child.editor import Editor, Searched
from .elimination import LARGEST_ORDER, elimination_fault
from .landmarks import Landmarks
from .nearness import signature
from .remote import LaidOut, RemoteEditor
from .search import MARGIN, Candidate, Search
from .trail import first_wrong_value

MOST_FOR_CREDIT = 2  # edits
MOST_OTHER_MENDS = 3
NAMES_ITS_LINE = ("NameError", "UnboundLocalError", "NotImplementedError")  # whatever the line was handed


class Means(NamedTuple):
    """What a diagnosis has to work with, besides the work."""

    fresh: Callable[[], Question]  # the task on other cases, which confirm a mend
    sound: list[str]  # the tasks that the work has passed
    solution: Solution


@dataclass
class Evidence:
    """It is filled in bit by bit, so that what is known survives if the student's process does not."""

    attempt: Attempt
    faults: list[Finding] = field(default_factory=list)  # each is shown by an edit
    is_whole: bool = False  # whether mending these faults makes the work right
    has_merit: bool = False
    edits: list[dict[str, Any]] = field(default_factory=list)
    elsewhere: list[Place] = field(default_factory=list)  # where another edit would mend it too
    case: int | None = None  # one that shows every fault
    trail: Finding | None = None  # this and the next are of what is left wrong after those faults
    stops: list[Place] = field(default_factory=list)  # where it crashed, or returned something unfit
    fixed: list[Place] = field(default_factory=list)  # the lines that name a column or a parameter by number
    elimination: tuple[Finding, Matrix] | None = None

    @property
    def shown_case(self) -> int:
        return self.attempt.telling_failure if self.case is None else self.case

    @property
    def places(self) -> list[Place]:
        """The likeliest first."""
        firsts = [fault.places[0] for fault in self.faults]
        repeats = [place for fault in self.faults for place in fault.places[1:]]
        rest = [*self.stops, *(self.trail.places if self.trail else ())]
        if self.elimination:  # a crash or a wrong value only follows from that
            rest = [] if self.is_whole else list(self.elimination[0].places)
        return [*firsts, *rest[:1], *repeats, *self.elsewhere, *rest[1:]]


def gather_evidence(
    evidence: Evidence, editor: RemoteEditor, attempts: Sequence[Attempt], means: Means
) -> None:
    if not (functions := editor.ask(attempts[0].layout, Editor.begin, means.sound)):
        return
    if attempts[0].stopped:
        attempts = [cut_short(editor, attempts[0])]
        if attempts[0].passed:  # it is only slow
            return
    evidence.fixed = [place for function in functions if not function.is_sound for place in function.fixed]
    shown = attempts[0].outcomes[attempts[0].telling_failure]
    evidence.stops = crash_places(shown, functions)
    search = Search(editor, means.fresh)
    search.run(attempts)
    if search.mends:
        record_mend(evidence, editor, search.mends)
        if not evidence.attempt.stopped:
            evidence.attempt = next(a for a in attempts if a.layout == search.mends[0].version.layout)
            evidence.case = showing_all(editor, search.mends[0], evidence.attempt)
    else:
        rest = search.furthest()
        evidence.faults = editor.describe(rest.version).faults
        evidence.stops = crash_places(rest.outcome, functions)
        if rest.outcome.results is not None:
            evidence.trail = trail_of(editor, rest, means.solution)
        elif rest.outcome.misfit:
            made = editor.follow(rest.version, rest.probe).made
            evidence.stops = [value.place for value in made[-1:] if value.is_returned]
        if evidence.stops and not evidence.faults and shown.results:
            evidence.case = rest.probe  # the line where it stops says nothing about a wrong result
    if editor.section.task == "inverse" and not evidence.attempt.stopped:
        attempt, case = evidence.attempt, evidence.shown_case
        if len(A := attempt.question.cases[case]["A"]) <= LARGEST_ORDER:
            states = editor.ask(attempt.layout, Editor.states, editor.sample(attempt.layout, case), len(A))
            evidence.elimination = elimination_fault(A, states, attempt.outcomes[case])


def crash_places(outcome: Outcome, functions: list[Searched]) -> list[Place]:
    """The lines of a crash, innermost first. If a function is known to be right, its caller is at fault.

    Several calls down there is no telling who was handed the wrong thing, so the outermost line goes first.
    """
    if not (error := outcome.error):
        return []
    sound = [(f.heading.unit, n) for f in functions if f.is_sound for n in range(f.heading.line, f.last + 1)]
    places = [place for place in reversed(error.places) if place[:2] not in sound]
    if len(places) > 2 and error.kind not in NAMES_ITS_LINE:
        places.insert(0, places.pop())
    return [error.cause, *places] if error.cause else places


def trail_of(editor: RemoteEditor, rest: Candidate, solution: Solution) -> Finding | None:
    """Whole numbers agree by chance, so the first case gives way to the second if that fails too."""
    keys = editor.question.keys
    for case in [1, 0] if rest.probe == 0 and len(keys) > 1 else [rest.probe]:
        run, key = editor.follow(rest.version, case), keys[case]
        if run.outcome.results is not None and not key.case.tests_sampling and not is_right(key, run.outcome):
            landmarks = key.once("landmarks", key, partial(landmarks_for, editor.question, case, solution))
            return first_wrong_value(key, landmarks, run)
    return None


def landmarks_for(question: Question, case: int, solution: Solution) -> Landmarks:
    """The solution is followed in the first layout in which it gives its answer."""
    key = question.keys[case]
    if question.section.task == OWN and (session := solution()):
        unbound = question.with_keys(question.keys)
        unbound.section = unbound.section._replace(forbid=())
        editor = RemoteEditor(session, unbound)
        for layout in layouts(question.section):
            has_text = editor.ask(layout, Editor.begin, [])
            if has_text and is_right(key, editor.run(LaidOut(layout), [case])[case]):
                return Landmarks(key, editor.ask(layout, Editor.values, editor.sample(layout, case)))
    return Landmarks(key)


def record_mend(evidence: Evidence, editor: RemoteEditor, mends: list[Candidate]) -> None:
    best, *others = mends
    told = editor.describe(best.version)
    evidence.faults, evidence.is_whole, evidence.stops = told.faults, True, []
    evidence.edits = [old.location() | {"old": old.text, "new": new} for old, new in told.rewritten]
    before, after = told.operations
    added = min(best.length, after - before)  # near-empty work has less than twice what its edits add
    evidence.has_merit = best.length <= MOST_FOR_CREDIT and before >= max(1, 2 * added)
    for other in others[:MOST_OTHER_MENDS]:
        if other.length == best.length and other.cost <= best.cost + MARGIN:
            evidence.elsewhere += [fault.places[0] for fault in editor.describe(other.version).faults]


def cut_short(editor: RemoteEditor, attempt: Attempt) -> Attempt:
    """An attempt that ran out of time, made again with its loops ended by a count of their turns."""
    again = Attempt(attempt.question, attempt.layout)
    outcomes = editor.run(LaidOut(attempt.layout), range(len(attempt.question.cases)), room=1)
    again.record(list(outcomes.values()))
    return again


def showing_all(editor: RemoteEditor, mend: Candidate, attempt: Attempt) -> int | None:
    """The smallest case on which the work is wrong until the last edit, and each edit changes the outcome."""
    cases = [k for k, right in enumerate(attempt.right) if not right] if mend.length > 1 else []
    later: dict[int, object] = {}
    step = mend.before
    while cases and step:
        outcomes = editor.run(step.version, cases)
        shown = {
            k: signature(outcomes[k]) for k in cases if not is_right(editor.question.keys[k], outcomes[k])
        }
        later = {k: text for k, text in shown.items() if text != later.get(k)}
        cases, step = list(later), step.before
    return cases[0] if cases else None
