"""One submission, loaded once and then called for each task. After a hang or an exit it is started again."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..handout.course_files import add_course_files
from ..handout.places import places_in, scripts_for
from ..model import (
    IMPORT_LIMIT,
    Argument,
    Done,
    Facts,
    HelperCall,
    Job,
    Loaded,
    Message,
    Running,
    Script,
    Section,
    Setup,
    Slot,
    Stopped,
)
from ..tasks.roles import argument_words, result_words
from ..work.submission import Submission, submission_at
from .child.caller import Caller
from .confinement import Confinement
from .processes import Launcher, NoReplyError, Process, borrowed_launcher
from .wire import reader, result_reader

MOST_RESTARTS = 4  # while loading
PACKAGES = {"lists": [], "any": ["numpy"], "numpy": ["numpy"], "pandas": ["numpy", "pandas"]}  # by `arrays`
T = TypeVar("T")
P = ParamSpec("P")
Answerer = Callable[[HelperCall], list[Argument] | None]


class UnreadableError(Exception):
    """No part of the work can be graded, for the reason given."""


class LimitError(Exception):
    """A request ran into a limit."""

    def __init__(self, stopped: Stopped) -> None:
        super().__init__(stopped.why or stopped.limit)
        self.stopped = stopped


class Errand(NamedTuple):
    """A job, and who answers the calls of its stand-ins."""

    job: Job
    answer: Answerer = lambda call: None


class Session:
    """What the grader can ask of loaded work, wherever that is."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment
        self.facts: dict[str, Facts] = {}  # by section
        self.refused: dict[str, str] = {}  # for each section, what confinement kept the work from doing

    def ask(
        self, errand: Errand, action: Callable[Concatenate[Any, P], T], *args: P.args, **_: P.kwargs
    ) -> T:
        """Have `Caller.perform` run an action beside the work, and return what that returns."""
        reply = self.exchange(errand, action, args)
        if isinstance(reply, Stopped):
            self.close()
            raise LimitError(reply)
        if action is Caller.outcomes:  # and not where it was an edit that tried it
            self.note_refusals(errand.job.section, reply)
        result: T = reply.result
        return result

    def exchange(self, errand: Errand, action: Callable[..., Any], args: tuple[Any, ...]) -> Done | Stopped:
        raise NotImplementedError

    def close(self) -> None:
        """End what is running. The next request starts afresh."""

    def note_refusals(self, section: str, reply: Done) -> None:
        if reply.refused:
            self.refused.setdefault(
                section, f"It tried to {' and to '.join(reply.refused)}, and was not let."
            )

    def job(self, section: Section, stand_ins: Sequence[Section] = ()) -> Job:
        call, fitter = section.call, self.assignment.fitter(section)
        steps = tuple(step._replace(slots=tuple(map(with_spellings, step.slots))) for step in call.steps)
        suppliers = self.assignment.suppliers(section)
        return Job(
            section.name,
            call._replace(steps=steps),
            passed={role: Argument("function", s.name) for role, s in suppliers.items()},
            fields=[r.attribute or r.word for r in call.results]
            + [name for result in call.results for name in result_words(result.role)],
            attributes=[result.attribute for result in call.results if result.attribute] or None,
            arrays=section.arrays,
            forbid=section.forbid,
            time_limit=section.time_limit,
            stand_ins=tuple(helper.name for helper in stand_ins if len(helper.call.steps) == 1),
            fitter=(fitter.name, fitter.call) if fitter and fitter in stand_ins else None,
        )


@lru_cache(maxsize=1024)
def with_spellings(slot: Slot) -> Slot:
    roles = ["steps", "epochs"] if slot.role in ("steps", "epochs") else [slot.role]
    spellings = (slot.word, *(word for role in roles for word in argument_words(role)))  # the likeliest first
    return slot._replace(spellings=(slot.keyword,) if slot.keyword else spellings)


class ProcessSession(Session):
    """The work is in a process of its own."""

    def __init__(self, assignment: Assignment, launcher: Launcher, setup: Setup) -> None:
        super().__init__(assignment)
        self.launcher, self.setup = launcher, setup
        self.process: Process | None = None
        self.notes: list[str] = []

    def load(self) -> Process:
        """The process with the work loaded. A statement that hangs or exits is skipped on the next try."""
        for _ in range(MOST_RESTARTS):
            if self.process:
                return self.process
            self.process, statement = self.launcher.start(), ""
            try:
                self.process.send(self.setup)
                message = self.process.receive(IMPORT_LIMIT)
                while isinstance(message, Running):
                    statement, message = message.statement, self.process.receive(min(message.seconds, 600))
                self.take_in(message)
                return self.process
            except NoReplyError:
                self.setup.stalled.append(statement)
                self.close()
        raise UnreadableError("The work hangs or ends Python each time it is loaded.")

    def take_in(self, message: Message) -> None:
        if isinstance(message, Stopped):
            raise LinRegError(f"the work cannot be confined ({message.why}): see --no-sandbox")
        assert isinstance(message, Done)
        self.facts, self.notes, self.setup.stalled[:], unreadable = reader(Loaded)(message.result)
        if unreadable:
            raise UnreadableError(unreadable)
        for section in self.facts:
            self.note_refusals(section, message)

    def exchange(self, errand: Errand, action: Callable[..., Any], args: tuple[Any, ...]) -> Done | Stopped:
        try:
            process = self.load()
            process.send((action, errand.job, *args))
            reply = process.receive(errand.job.time_limit)
            while isinstance(reply, HelperCall | Running):
                if isinstance(reply, HelperCall):
                    process.send(errand.answer(reply))
                reply = process.receive(min(reply.seconds, 600) if isinstance(reply, Running) else None)
        except NoReplyError as error:
            return Stopped("time" if error.late else "exit")
        except UnreadableError:  # it has spoilt its own files, and cannot be started again
            return Stopped("exit")
        if isinstance(reply, Done):
            return reply._replace(result=result_reader(action)(reply.result))
        return reply if isinstance(reply, Stopped) else Stopped("exit")

    def close(self) -> None:
        if self.process:
            self.process.end()
        self.process = None


@contextlib.contextmanager
def opened_session(
    submission: Submission,
    assignment: Assignment,
    sections: Sequence[Section],
    launcher: Launcher,
    notes: list[str],
    user: tuple[int, int] | None = None,
    scripts: Mapping[str, Script] | None = None,
) -> Iterator[ProcessSession]:
    """A scratch copy of the work, loaded for these sections. `user` is the user and group that it runs as.

    `scripts` are by question. Unless they are given, they are looked for in the work.
    """
    work = submission.without(assignment.private, notes)
    scripts = scripts_for(places_in(assignment, work, notes)) if scripts is None else scripts
    loaded = [*sections, *assignment.suppliers(*sections).values()]
    rules = [set(section.forbid) for section in sections]
    handed_over = {name for section in sections for name in PACKAGES[section.arrays]}
    with tempfile.TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch, "work").resolve()
        code = set_out(work, folder, notes)
        given = add_course_files(assignment, folder, code)
        if user:
            for path in [folder.parent, *folder.parent.rglob("*")]:
                os.chown(path, *user)
        setup = Setup(
            str(folder),
            sorted({*code, *given}),
            entries=[work.main] if work.main else [path for path in code if path not in given],
            calls={section.name: section.call for section in loaded if section.call.steps},
            is_guarded=any(rules),
            forbidden_packages=sorted(set.intersection(*rules) - handed_over),
            time_limit=min(section.time_limit for section in sections),
            memory_limit=assignment.memory_limit,
            user=user,
            hidden=launcher.hidden,
            stalled=[],
            scripts={s.name: scripts[s.question] for s in loaded if s.question in scripts},
            given=given,
        )
        with contextlib.closing(ProcessSession(assignment, launcher, setup)) as session:
            session.load()
            notes += session.notes
            yield session


def launcher_for(
    sections: Sequence[Section], confinement: Confinement
) -> contextlib.AbstractContextManager[Launcher]:
    may_want_numpy = any(section.arrays != "lists" for section in sections)
    return borrowed_launcher(may_want_numpy and bool(find_spec("numpy")), confinement)


@contextlib.contextmanager
def solution_session(
    assignment: Assignment,
    sections: Sequence[Section],
    confinement: Confinement,
    scripts: Mapping[str, Script] | None = None,
) -> Iterator[ProcessSession]:
    """The instructor's solution runs as a student's work does, but nothing is forbidden to it."""
    assert assignment.solution
    work, unbound = submission_at(assignment.solution), [s._replace(forbid=()) for s in sections]
    try:
        with (
            launcher_for(sections, confinement) as launcher,
            opened_session(work, assignment, unbound, launcher, [], None, scripts) as session,
        ):
            yield session
    except (UnreadableError, LimitError) as error:
        raise LinRegError(f"the solution {assignment.solution} cannot be run: {error}") from None


def set_out(submission: Submission, folder: Path, notes: list[str]) -> list[str]:
    """Copy the work to a new folder, and return the paths of its code."""
    folder.mkdir()
    try:
        code = submission.unpack(folder, notes)
        if not code or (submission.main and submission.main not in code):
            raise LinRegError(submission.why_no_code())
    except LinRegError as error:
        raise UnreadableError(f"{error}.") from None
    return code
