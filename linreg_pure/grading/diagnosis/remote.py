"""The grader's end of child/editor.py. Inputs go to the student's process, and never an answer."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from ..marking.attempt import with_results
from ..marking.question import Question
from ..marking.stand_ins import NO_STAND_INS, StandIns
from ..model import Outcome, Stopped
from ..running.session import LimitError, Session
from ..tasks.cases import Case
from ..tasks.layouts import Layout
from .child.editor import Described, Edited, Editor, Followed, Opened, Sample

LEAST_SECONDS = 3  # for one request, which holds many calls
LEAST_WORK = 4  # tries, that any request is charged
ROOM = 8  # how many times more turns a loop gets when an edit is confirmed than when it is first tried
T = TypeVar("T")
P = ParamSpec("P")


class LaidOut(NamedTuple):
    """A version of the work, in a layout."""

    layout: Layout
    edited: Edited = Edited()


class RemoteEditor:
    """Any request raises `LimitError` if the work is too slow or too odd to be searched."""

    def __init__(self, session: Session, question: Question, stand_ins: StandIns = NO_STAND_INS) -> None:
        self.session, self.question, self.section = session, question, question.section
        patient = self.section._replace(time_limit=max(self.section.time_limit, LEAST_SECONDS))
        self.errand = cache(lambda layout: stand_ins.errand(session, patient, layout, set()))
        self.work = 0  # in tries of a small function

    def ask(
        self, layout: Layout, action: Callable[Concatenate[Editor, P], T], *args: P.args, **_: P.kwargs
    ) -> T:
        result = self.session.ask(self.errand(layout), action, *args, **_)
        self.work += max(LEAST_WORK, getattr(result, "work", 0))
        return result

    def sample(self, layout: Layout, case: int, question: Question | None = None, room: int = 1) -> Sample:
        """It has far more turns of a loop than a plain solution takes."""
        key = (question or self.question).keys[case]
        m, n = key.case.size
        turns = 1000 + 12 * m * n * max(n, int(key.case.values.get("steps", 1)))
        return Sample(key.sent(layout), case, room * turns, bool(key.case.kind))

    def open(self, version: LaidOut, case: int, long_shots: bool) -> Opened:
        sample, counts = self.sample(version.layout, case), self.counts(self.question.cases[case])
        return self.ask(version.layout, Editor.open, version.edited, sample, counts, long_shots)

    def probe(self, layout: Layout, number: int, edits: Sequence[int], case: int) -> dict[int, Outcome]:
        """The outcomes of edits on one case, for those that make Python."""
        tried = self.ask(layout, Editor.tries, number, edits, [self.sample(layout, case)], True)
        distinct = [with_results(self.section.call, outcome) for outcome in tried.outcomes]
        return {edit: distinct[row[0]] for edit, row in zip(edits, tried.rows) if row}

    def run(
        self, version: LaidOut, cases: Sequence[int], question: Question | None = None, room: int = ROOM
    ) -> dict[int, Outcome]:
        """The outcome of one version on each case, with nothing left out."""
        layout, (number, edit) = version
        samples = [self.sample(layout, case, question, room) for case in cases]
        outcomes, (row,), _ = self.ask(layout, Editor.tries, number, [edit], samples, False)
        if len(row) != len(cases):
            raise LimitError(Stopped("exit", why="the work can no longer be run"))
        return {case: with_results(self.section.call, outcomes[k]) for case, k in zip(cases, row)}

    def describe(self, version: LaidOut) -> Described:
        return self.ask(version.layout, Editor.describe, version.edited)

    def follow(self, version: LaidOut, case: int) -> Followed:
        run = self.ask(version.layout, Editor.follow, version.edited, self.sample(version.layout, case))
        return run._replace(outcome=with_results(self.section.call, run.outcome))

    def counts(self, case: Case) -> dict[int, str]:
        """What each size of a case counts, where that can be told from the size."""
        (m, n), roles = case.size, self.section.call.roles
        if m == n or "B" in roles:
            return {}
        return {n: "column", m: "row"} if "A" in roles else {n - 1: "feature", n: "feature", m: "example"}
