"""Grading a submission from start to finish."""

import os
import threading
from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from ..errors import LinRegError
from .assignment.file import Assignment, load_assignment
from .diagnosis.evidence import Means
from .grades import Grade, TaskGrade
from .marking.answer_key import AnswerKey, Solution, solution_results
from .marking.attempt import Attempt
from .marking.charging import charge_once, pointing_elsewhere
from .marking.credit import Diagnosis, doubt_about, task_grade
from .marking.notebook_key import NotebookKey
from .marking.practice_key import PracticeKey
from .marking.question import Question
from .marking.shortcuts import with_shortcuts_tried
from .marking.sitting import Sitting
from .marking.verdicts import Verdict, judge, with_asides
from .model import OWN, UNDEALT, Section
from .running.confinement import confinement_for
from .running.processes import Launcher
from .running.session import PACKAGES, Session, launcher_for
from .work.submission import Submission, submission_at

Where = str | os.PathLike[str]


def grade(
    submission: Where,
    assignment: Where,
    *,
    tasks: Iterable[str] | None = None,
    seed: int = 0,
    sandbox: bool | None = None,
) -> Grade:
    """Grade a .py file, a notebook, a folder or a zip against a preset or an assignment file.

    In a test, `result = grade("work.py", "ng-ex1")` and then `assert result.passed, result`.
    """
    work = submission_at(submission)
    tasks = [tasks] if isinstance(tasks, str) else tasks
    grader = Grader(
        load_assignment(assignment),
        tasks,
        seed,
        sandbox=sandbox,
        private=[Path(submission), Path(assignment)],
    )
    with grader.launcher() as launcher:
        return grader.grade(work, launcher)


class Grader:
    """An assignment with its cases dealt. Threads may share one, each with a launcher of its own.

    `sandbox` is True for --sandbox and False for --no-sandbox. The work must not read what is `private`.
    `user` is the user and group that it runs as.
    """

    def __init__(
        self,
        assignment: Assignment,
        tasks: Iterable[str] | None = None,
        seed: int = 0,
        *,
        sandbox: bool | None = None,
        private: Iterable[Path] = (),
        user: tuple[int, int] | None = None,
    ) -> None:
        self.assignment, self.sections, self.seed = assignment, assignment.chosen(tasks), seed
        self.coded = [section for section in self.sections if section.task not in UNDEALT]
        self.confinement = confinement_for(sandbox, [*private, *assignment.private])
        self.user = user
        needed = {name for s in self.coded if s.arrays != "any" for name in PACKAGES[s.arrays]}
        if missing := " ".join(sorted(name for name in needed if not find_spec(name))):
            raise LinRegError(f"this assignment hands arrays to the work, so it needs: pip install {missing}")
        self.answer_key = (PracticeKey if assignment.practice else AnswerKey)(assignment, self.confinement)
        self.notebook_key = NotebookKey(assignment, self.sections, self.confinement)
        self.questions: dict[tuple[str, str], Question] = {}
        self.lock = threading.Lock()
        for section in self.coded:  # a fault in the solution must show before any student is graded
            if section.task == OWN:
                self.question(section)

    def launcher(self) -> AbstractContextManager[Launcher]:
        return launcher_for(self.coded, self.confinement)

    def question(self, section: Section, purpose: str = "marking") -> Question:
        with self.lock:
            seed = f"{purpose} {self.seed}"
            if (section.name, purpose) not in self.questions and section.task == OWN:
                own = self.answer_key.questions([s for s in self.coded if s.task == OWN], seed)
                self.questions |= {(name, purpose): question for name, question in own.items()}
            elif (section.name, purpose) not in self.questions:
                self.questions[section.name, purpose] = question = Question(section, seed)
                question.waived = partial(self.answer_key.waived, section)
            return self.questions[section.name, purpose]

    def grade(self, submission: Submission, launcher: Launcher) -> Grade:
        with self.lock:
            self.notebook_key.require_answers()
        for section in self.coded:  # while the launcher starts up
            self.question(section)
        return Sitting(self.notebook_key, submission, launcher, self.user).grade(self.mark)

    def mark(self, session: Session, only: Collection[str] = ()) -> list[tuple[TaskGrade, Attempt | None]]:
        """Mark every task of the loaded work, and only then look into the failures.

        Each grade comes with the attempt that it reports. If `only` names some tasks, the others are judged
        just for their bearing on a failure of those.
        """
        asked = [section for section in self.coded if not only or section.name in only]
        verdicts = {section.name: self.verdict(session, section) for section in asked}
        if not all(verdict.passed for verdict in verdicts.values()):
            verdicts = {s.name: verdicts.get(s.name) or self.verdict(session, s) for s in self.coded}
        with self.answer_key.on_demand() as solution:
            oracle = partial(solution_results, solution)
            charge_once(session, verdicts, partial(self.question, purpose="helpers"), oracle)
            sound = [name for name, v in verdicts.items() if v.passed and not v.stand_ins.helpers]
            wanted = {section.name: with_asides(session, verdicts[section.name]) for section in asked}
            failed = [name for name, verdict in verdicts.items() if not verdict.passed]
            found = {name: self.look_into(session, verdicts[name], sound, solution) for name in failed}
        marked = []
        for name, verdict in wanted.items():
            diagnosis, fault = found.get(name, (Diagnosis(), None))
            doubt = session.facts[name].review or session.refused.get(name) or fault
            if verdict.passed:
                doubt = doubt_about(verdict, {helper: pair[0] for helper, pair in found.items()})
            elif not diagnosis.edits:
                verdict = pointing_elsewhere(session, verdict, verdicts)
            attempt = diagnosis.attempt or next(iter(verdict.attempts), None)
            marked.append((task_grade(verdict, diagnosis, doubt, session.facts[name]), attempt))
        return marked

    def verdict(self, session: Session, section: Section) -> Verdict:
        return with_shortcuts_tried(session, judge(session, self.question(section)), self.answer_key)

    def look_into(
        self, session: Session, verdict: Verdict, sound: list[str], solution: Solution
    ) -> tuple[Diagnosis, str | None]:
        """The diagnosis, and why there is none if the search broke down. That must cost no marks."""
        from .diagnosis.account import diagnose

        try:
            fresh = partial(self.question, verdict.question.section, "confirming")
            return diagnose(session, verdict, Means(fresh, sound, solution)), None
        except (LinRegError, OSError):
            raise
        except Exception as error:
            session.close()  # it may be in the middle of an answer
            return Diagnosis(text="It is wrong."), f"The search for the fault broke down ({error!r:.200})."
