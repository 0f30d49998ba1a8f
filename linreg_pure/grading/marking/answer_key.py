"""The instructor's solution, which gives the answers of the tasks that are not built in.

It runs as a student's work does, in a process of its own and confined in the same way. Only the
numbers that it returns leave that process: its errors go to the instructor, and never into feedback.
"""

import contextlib
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..model import OWN, Arguments, Outcome, Results, Section
from ..running.confinement import Confinement
from ..running.session import Errand, LimitError, ProcessSession, Session, solution_session
from ..tasks import deal, deal_further, deal_odd
from ..tasks.cases import FEWEST_CASES, Case
from ..tasks.layouts import Layout, arguments, layouts
from .attempt import Attempt, outcomes_of
from .question import SEEDLESS, Expected, Question, keys_on
from .survey import Reach, Survey, why_no_answer
from .verdicts import attempt_on, judge

Solution = Callable[[], Session | None]  # there is none where students practise


class NoAnswerError(LinRegError):
    """The solution gives no answers to a task. If that `is_final`, other inputs would not help."""

    def __init__(self, name: str, reason: str, is_final: bool = False) -> None:
        super().__init__(f"[{name}] {reason}")
        self.reason, self.is_final = reason, is_final


class AnswerKey:
    def __init__(self, assignment: Assignment, confinement: Confinement) -> None:
        self.assignment, self.confinement = assignment, confinement
        self.sections = [section for section in assignment.sections.values() if section.task == OWN]
        self.odd: dict[str, tuple[list[Case], Reach]] = {}  # they are the same on every seed
        self.failed_kinds: dict[str, set[str]] = {}
        self.further: dict[str, list[Expected]] = {}
        self.standings: dict[Expected, bool | None] = {}
        self.lock = threading.Lock()

    def session(self, sections: Sequence[Section] = ()) -> contextlib.AbstractContextManager[ProcessSession]:
        return solution_session(self.assignment, sections or self.sections, self.confinement)

    def questions(self, sections: Sequence[Section], seed: str) -> dict[str, Question]:
        with self.session() as session:
            try:
                return {section.name: self.question(session, section, seed) for section in sections}
            except LinRegError as error:
                raise LinRegError(f"the solution {self.assignment.solution}: {error}") from None

    def question(self, session: Session, section: Section, seed: str) -> Question:
        cases, survey = surveyed(session, section, seed)
        if section.name not in self.odd:
            self.odd[section.name] = survey.odd_cases()
        odd, _ = self.odd[section.name]
        if lost := set(section.written) - {case.kind for case in odd if case.written}:
            raise NoAnswerError(section.name, f"it gives no answer to case.{min(lost)}")
        return Question(section, seed, cases, odd)

    def waived(self, section: Section) -> set[str]:
        """The kinds of odd case on which the solution is not its built-in task. They do not count."""
        if not self.assignment.kept_solution:
            return set()
        with self.lock:
            if section.name not in self.failed_kinds:
                attempt = None
                with contextlib.suppress(LinRegError), self.session([section]) as session:
                    attempt = attempt_by(session, section, "marking 0")
                failures = attempt.odd_failures if attempt else []
                self.failed_kinds[section.name] = {case.kind for case, _ in failures}
            return self.failed_kinds[section.name]

    def further_cases(self, question: Question, limits: tuple[float, ...] = ()) -> list[Expected]:
        """Those that have an answer: the cases for any work, or else those at some work's own limits."""
        section, waived = question.section, sorted(question.waived())
        if section.task == OWN and section.name not in self.odd:  # as where students practise
            return []
        known = self.further if section.task == OWN else SEEDLESS
        with self.lock:
            if (name := repr((section, waived, limits))) not in known:
                marked = [key.case for key in [*question.keys, *question.odd_keys] if key.case.fixed]
                marked = [case for case in marked if case.counts and case.kind not in waived]
                far = self.odd[section.name][1].saturated if section.task == OWN else ()
                marked += [case for case in deal_odd(section) if case.kind in far] if far else []
                section = section._replace(leave_out=(*section.leave_out, *waived))
                cases = deal_further(section, marked, limits)
                if section.task == OWN:
                    with self.session([section]) as session:
                        trials = surveyed(session, section, "marking 0")[1].trials(cases)
                    cases = [t.answered for t in trials if t.strains <= ({"saturated"} if far else set())]
                known[name] = keys_on(section, cases)
            return known[name]

    def settled(self, question: Question, keys: list[Expected]) -> list[tuple[Expected, bool]]:
        """Those of the further cases that the solution stands by, each with whether it counts."""
        section = question.section
        with self.lock:
            new = [key for key in keys if key not in self.standings]
            if new and self.assignment.kept_solution:
                with contextlib.suppress(LinRegError), self.session([section]) as session:
                    if section.task == OWN:
                        _, survey = surveyed(session, section, "marking 0")
                        self.standings |= {key: survey.standing(key.case) for key in new}
                    elif attempt := attempt_by(session, section, "marking 0"):
                        right = attempt_on(session, attempt, new).right or [False] * len(new)
                        self.standings |= {key: agrees or None for key, agrees in zip(new, right)}
        found = [(key, self.standings.get(key, section.task != OWN)) for key in keys]
        return [(key, counts) for key, counts in found if counts is not None]

    def reaches(self, sections: Sequence[Section], seed: str) -> dict[str, Reach]:
        """What the cases do for the solution's branches, in each task that it has and does not fail."""
        found = {}
        with self.session(sections) as session:
            for section in sections:
                if section.task == OWN:
                    if section.name not in self.odd:
                        self.question(session, section, seed)
                    found[section.name] = self.odd[section.name][1]
                elif attempt := attempt_by(session, section, seed):
                    survey = Survey(session, section, attempt.layout, attempt.question.cases)
                    reach = survey.against_built_in()
                    failed = (case for case, _ in attempt.odd_failures)
                    found[section.name] = reach._replace(differs=next(failed, reach.differs))
        return found

    @contextlib.contextmanager
    def on_demand(self) -> Iterator[Solution]:
        """The solution is started when it is first asked for, since most work never needs it."""
        with contextlib.ExitStack() as stack:

            @cache
            def started() -> Session:
                session = stack.enter_context(self.session())
                shutil.rmtree(session.setup.folder, ignore_errors=True)  # a student's code is running
                return session

            yield started


def solution_outcomes(session: Session, section: Section, sent: list[Arguments]) -> list[Outcome]:
    try:
        return outcomes_of(session, Errand(session.job(section._replace(forbid=()))), sent)
    except LimitError as error:
        causes = {"time": "runs past time_limit", "memory": "runs past memory_limit", "exit": "ends Python"}
        raise NoAnswerError(section.name, f"it {causes[error.stopped.limit]}", is_final=True) from None


def solution_results(solution: Solution, section: Section, sent: Arguments) -> Results:
    """With its first argument given, this is the `Oracle` of a stand-in."""
    session = solution()
    if not session or (results := solution_outcomes(session, section, [sent])[0].results) is None:
        raise LinRegError("the solution gives no answer")
    return results


def recorded(session: Session, section: Section, seed: str) -> tuple[Question, Layout]:
    """The ordinary cases with the solution's answers, and the first layout in which it answers the most.

    A case that it cannot answer, as where it takes the logarithm of 0, is left out.
    """
    if problem := session.facts[section.name].problem:
        raise NoAnswerError(section.name, str(problem), is_final=True)
    cases, tried = deal(section, seed), []
    for layout in layouts(section):
        found = solution_outcomes(session, section, [arguments(section, case, layout) for case in cases])
        answered = [case.having(recorded=o.results) for case, o in zip(cases, found) if not why_no_answer(o)]
        tried.append((answered, layout, found))
        if len(answered) == len(cases):
            break
    answered, layout, found = max(tried, key=lambda trial: len(trial[0]))
    if 2 * len(answered) <= len(cases):
        raise NoAnswerError(section.name, next(filter(None, map(why_no_answer, found))))
    question = Question(section, seed, answered, [])
    again = solution_outcomes(session, section, [arguments(section, case, layout) for case in answered[::-1]])
    if not all(o.results and key.accepts(o.results) for key, o in zip(question.keys[::-1], again)):
        reason = "it is random: it gives other results when it is run again"
        raise NoAnswerError(section.name, reason, is_final=True)
    return question, layout


def attempt_by(session: Session, section: Section, seed: str) -> Attempt | None:
    """The solution's attempt at a built-in task, if it is right on the ordinary cases."""
    attempts = judge(session, Question(section._replace(forbid=()), seed)).attempts
    return next((attempt for attempt in attempts if attempt.passed or attempt.odd_failures), None)


def surveyed(session: Session, section: Section, seed: str) -> tuple[list[Case], Survey]:
    """The ordinary cases that have one answer, and the survey that found them."""
    answered, layout = recorded(session, section, seed)
    survey = Survey(session, section, layout, answered.cases)
    if len(cases := survey.sound_ordinary()) < FEWEST_CASES:
        raise NoAnswerError(section.name, "its answers change when the input is nudged by a rounding error")
    return cases, survey
