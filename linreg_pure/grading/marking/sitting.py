"""Marking all the tasks of one submission: its functions, then its variables, and then what is written."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ...errors import LinRegError
from ..grades import Grade, TaskGrade
from ..handout.places import places_in, scripts_for
from ..model import CALLS, DERIVATION, MANUAL, UNDEALT, VALUE, Facts, Section
from ..running.processes import Launcher
from ..running.session import Session, UnreadableError, opened_session
from ..work.submission import Submission
from .attempt import Attempt
from .notebook_key import NotebookKey, as_called
from .values import charged_once, graded, mark_values, on_notebook_calls, unanswered
from .written import mark_written

OnDealtCases = Callable[[Session], list[tuple[TaskGrade, Attempt | None]]]


class Sitting:
    """`user` is the user and group that the work runs as."""

    def __init__(
        self, key: NotebookKey, submission: Submission, launcher: Launcher, user: tuple[int, int] | None
    ) -> None:
        self.key, self.assignment, self.launcher, self.user = key, key.assignment, launcher, user
        self.notes: list[str] = []
        self.work = submission.without(self.assignment.private, self.notes)
        self.places = places_in(self.assignment, self.work, self.notes)
        self.tasks: dict[str, TaskGrade] = {}
        self.facts: dict[str, Facts] = {}
        self.error: str | None = None  # why the work could not be read

    def of_kind(self, *tasks: str) -> list[Section]:
        return [section for section in self.key.sections if section.task in tasks]

    def grade(self, on_dealt_cases: OnDealtCases) -> Grade:
        dealt = [section for section in self.key.sections if section.task not in UNDEALT]
        functions, values = [*dealt, *map(as_called, self.of_kind(CALLS))], self.of_kind(VALUE)
        self.run(functions, lambda session: self.mark_functions(session, dealt, on_dealt_cases))
        patience = max((section.time_limit for section in values), default=0)
        patient = [section._replace(forbid=(), time_limit=patience) for section in values]
        self.run(patient, self.mark_variables)
        tasks = {section.name: self.in_its_place(section) for section in [*functions, *values]}
        in_words = self.of_kind(DERIVATION, MANUAL)
        written = list(mark_written(self.assignment, in_words, self.work, self.places))
        tasks |= {task.task: task for task in written}
        return Grade(
            self.work.name,
            [tasks[section.name] for section in self.key.sections],
            list(dict.fromkeys(self.notes)),
            None if any(task.steps or task.review for task in written) else self.error,
            self.work.id,
        )

    def run(self, sections: Sequence[Section], mark: Callable[[Session], Iterable[TaskGrade]]) -> None:
        if not sections:
            return
        scripts = scripts_for(self.places)
        try:
            with opened_session(
                self.work, self.assignment, sections, self.launcher, self.notes, self.user, scripts
            ) as session:
                self.facts |= session.facts
                for task in mark(session):
                    self.tasks[task.task] = task
                return
        except UnreadableError as error:
            self.error = str(error)
        except (LinRegError, OSError):
            raise
        except Exception as error:  # such as a garbled reply: one student's must not stop a class
            self.error = f"The grader failed on this work ({error!r:.200})."
        for section in sections:
            self.tasks[section.name] = graded(
                section._replace(feedback="full"), False, self.error, self.error
            )

    def mark_functions(
        self, session: Session, dealt: list[Section], on_dealt_cases: OnDealtCases
    ) -> Iterator[TaskGrade]:
        """One that is right on the dealt cases, and with no stand-in, gets the notebook's calls too."""
        for section in self.of_kind(CALLS):
            yield on_notebook_calls(session, as_called(section), None, self.key.calls[section.name])
        for section, (task, attempt) in zip(dealt, on_dealt_cases(session) if dealt else []):
            is_right_alone = task.passed and attempt and not attempt.helped_by
            calls = self.key.calls.get(section.name) if is_right_alone else None
            yield on_notebook_calls(session, section, task, calls) if calls else task

    def mark_variables(self, session: Session) -> Iterator[TaskGrade]:
        values = self.of_kind(VALUE)
        yield from mark_values(session, values, self.work, self.places, self.key)
        placed = [section for section in values if section.question in self.places]
        for section in sorted(placed, key=lambda s: len(self.places[s.question].script.so_far)):
            task, place = self.tasks[section.name], self.places[section.question]
            if not (task.passed or place.is_blank):
                yield charged_once(session, section, task, place.script, self.key)

    def in_its_place(self, section: Section) -> TaskGrade:
        """An untouched cell earns nothing. A failure is unsure if its cause may lie elsewhere."""
        task, placed = self.tasks[section.name], self.places.get(section.question)
        if not placed:
            return task
        doubt = placed.doubt_about(section.call.steps[0].names if section.call.steps else section.names)
        if placed.is_blank:
            return unanswered(section, doubt)
        if task.passed:
            return task
        return replace(task, review=task.review or doubt or self.other_cause(section))

    def other_cause(self, section: Section) -> str | None:
        """Only the functions that get dealt cases have stand-ins for one another."""
        sections = self.assignment.sections.values()
        has_no_stand_in = {s.question for s in sections if s.task in UNDEALT or section.task == CALLS}
        right = {name for name, task in self.tasks.items() if task.passed}
        unsound = {s.question for s in sections if s.name not in right}
        suspects = (has_no_stand_in & unsound) - {section.question}
        for question in self.facts.get(section.name, Facts()).rests_on:
            if question in suspects and not self.places[question].is_blank:
                return f"It may be wrong only through the answer to {question}."
        return None
