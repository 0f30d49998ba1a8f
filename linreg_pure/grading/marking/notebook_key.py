"""What the instructor's notebook gives when it is run: its variables, and the results of its own calls."""

import contextlib
import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..handout.master import Master, read_master
from ..handout.places import places_in, scripts_for
from ..model import (
    CALLS,
    IMPORT_LIMIT,
    OWN,
    VALUE,
    Call,
    NotebookCall,
    Piece,
    Replayed,
    Script,
    Section,
    Snapshot,
    Step,
    Unit,
)
from ..running.child.replay import Lookout, repeat_call, replay
from ..running.confinement import Confinement
from ..running.session import Errand, LimitError, ProcessSession, Session, solution_session
from ..work.sources import UNREADABLE, code_pieces, parts
from ..work.submission import Submission, is_code, submission_at, usual_ending
from .question import ODD_TIME

NEAR = 0.01  # a result that is off by less than this share goes to a person
STEADY = 3e-6  # and one that a rounding error in the input moves by more is not the only right one
PATIENCE_WITH_SOLUTION = 120  # seconds for one of its statements

Likeness = Literal["same", "near", "other"]


class KeptCall(NamedTuple):
    call: NotebookCall
    result: Snapshot


class NotebookKey:
    """For some sections of an assignment. Each part is worked out when it is first asked for."""

    def __init__(self, assignment: Assignment, sections: Sequence[Section], confinement: Confinement) -> None:
        self.assignment, self.sections, self.confinement = assignment, sections, confinement

    @cached_property
    def solution(self) -> Submission:
        assert self.assignment.solution
        return submission_at(self.assignment.solution)

    @cached_property
    def scripts(self) -> dict[str, Script]:
        return scripts_for(places_in(self.assignment, self.solution, []))

    def session(
        self, sections: Sequence[Section], scripts: Mapping[str, Script]
    ) -> contextlib.AbstractContextManager[ProcessSession]:
        patient = [section._replace(time_limit=PATIENCE_WITH_SOLUTION) for section in sections]
        return solution_session(self.assignment, patient, self.confinement, scripts)

    def run(self, script: Script, watched: dict[str, Lookout], seed: int = 0) -> Replayed:
        whole = Section("", VALUE, Call((), (), VALUE), question=script.question)
        with self.session([whole], {script.question: script}) as session:
            return replayed(session, whole, script, watched, seed)

    @cached_property
    def values(self) -> dict[str, list[Snapshot]]:
        found: dict[str, list[Snapshot]] = {}
        sections = [section for section in self.sections if section.task == VALUE]
        for script, watched in runs_for(sections, self.solution, self.scripts) if sections else []:
            seen = self.run(script, watched)
            found |= seen.values
            for name, watch in watched.items():
                for variable, value in zip(watch.expressions, seen.values[name]):
                    if value.problem:
                        errors = "".join(f"\n{finding}" for _, finding in seen.errors[:2])
                        raise LinRegError(f"[{name}] in the solution, {variable} is {value.problem}{errors}")
        for section in (section for section in sections if section.name not in found):
            raise LinRegError(f"[{section.name}] the solution does not set {section.names[0]}")
        return found

    @cached_property
    def recorded(self) -> dict[str, list[NotebookCall]]:
        """All the notebook is run for these, with its tests."""
        asked = [section for section in self.sections if takes_calls(section) and section.question]
        if not (asked and self.assignment.solution and self.solution.main):
            return {}
        master, path = read_master(self.assignment.solution.read_bytes()), self.solution.main
        cells = master.whole()
        pieces = [
            Piece(Unit(path, c.number), c.text if c.kind == "code" else "", "own", c.question) for c in cells
        ]
        asked = [section for section in asked if any(cell.question == section.question for cell in cells)]
        watched = {s.name: Lookout(s.question, function=as_called(s).call.steps[0].names[0]) for s in asked}
        found = self.run(Script(path, pieces), watched).calls if watched else {}
        return {name: [as_students_see(master, call) for call in calls] for name, calls in found.items()}

    @cached_property
    def calls(self) -> dict[str, list[KeptCall]]:
        """Those of the recorded calls that have one answer."""
        found: dict[str, list[KeptCall]] = {}
        sections = [as_called(section) for section in self.sections if self.recorded.get(section.name)]
        if sections:
            with self.session(sections, self.scripts) as session:
                for section in (section for section in sections if not session.facts[section.name].problem):
                    kept = (with_answer(session, section, call) for call in self.recorded[section.name])
                    found[section.name] = list(filter(None, kept))
        return found

    def require_answers(self) -> None:
        """A fault in the solution must show before any student is graded."""
        if self.assignment.practice:
            raise LinRegError("a practice file gives no marks: run the cells under the questions")
        for section in self.sections:
            if section.task == CALLS and not self.calls.get(section.name):
                raise LinRegError(
                    f"[{section.name}] the solution makes no call of {section.names[0]} that has one answer"
                )
        _ = self.values, self.calls


def as_students_see(master: Master, call: NotebookCall) -> NotebookCall:
    """Its place keeps its text only if that line is handed out."""
    lines = master.cells[(call.place.unit.cell or 1) - 1].parts.lines[call.place.line - 1 : call.place.line]
    is_given = all(line.kind == "given" for line in lines)
    return call if is_given else call._replace(place=call.place._replace(text=""))


def takes_calls(section: Section) -> bool:
    """Not if the task allows results that the solution does not give, as with examples in another order."""
    call = section.call
    is_free = any(result.optional or result.role == "_" for result in call.results)
    is_free |= call.solves in ("stochastic_descent", "minibatch_descent")
    has_history = any(result.role == "history" for result in call.results)
    is_free |= has_history and call.solves != OWN and section.history == "any"
    return section.task == CALLS or (section.notebook_calls and len(call.steps) == 1 and not is_free)


def as_called(section: Section) -> Section:
    """A `task = calls` with enough of a call for the loader to find its function."""
    call = section.call._replace(steps=(Step(section.names, ()),))
    return section._replace(call=call) if section.task == CALLS else section


def result_of(
    session: Session, section: Section, call: NotebookCall, seed: int = 0, is_nudged: bool = False
) -> Snapshot:
    job = session.job(section._replace(time_limit=ODD_TIME * section.time_limit))
    return session.ask(Errand(job), repeat_call, call.arguments, seed, is_nudged)


def with_answer(session: Session, section: Section, call: NotebookCall) -> KeptCall | None:
    """None if the solution raises an error, is random, takes too long, or is thrown by a rounding error."""
    section = section._replace(forbid=())
    with contextlib.suppress(LimitError):
        result = result_of(session, section, call)
        if not result.problem and is_steady(result_of(session, section, call, 1, True), result):
            return KeptCall(call, result)
    return None


def replayed(
    session: Session, section: Section, script: Script, watched: dict[str, Lookout], seed: int = 0
) -> Replayed:
    """Each statement has the time limit with which the session was opened."""
    job = session.job(section._replace(time_limit=IMPORT_LIMIT))
    return session.ask(Errand(job), replay, script, watched, seed)


def runs_for(
    sections: Sequence[Section], work: Submission, scripts: Mapping[str, Script]
) -> list[tuple[Script, dict[str, Lookout]]]:
    """Each notebook that must be run, as far as it must, and the variables to look at in it."""
    runs: dict[tuple[str, bool], tuple[Script, dict[str, Lookout]]] = {}
    for section in sections:
        if script := scripts.get(section.question) or script_that_sets(section.names[0], work):
            longest, watched = runs.get(key := (script.path, bool(script.question)), (script, {}))
            longest = max(script, longest, key=lambda each: len(each.so_far))
            runs[key] = longest, watched | {section.name: Lookout(script.question, section.names)}
    return [(script._replace(pieces=script.so_far), watched) for script, watched in runs.values()]


def script_that_sets(name: str, work: Submission) -> Script | None:
    """In work that is not from a handout, the first file that seems to. It is run to its end."""
    for path, data in work.contents([]):
        if is_code(path) and work.main in (None, str(path := usual_ending(path))):
            with contextlib.suppress(*UNREADABLE):
                pieces = code_pieces(str(path), parts(path.name, data))
                if any(re.search(rf"\b{name}\b[^=\n(]*=(?!=)", piece.text) for piece in pieces):
                    return Script(str(path), pieces)
    return None


def likeness(value: Snapshot, right: Snapshot, tolerance: float) -> Likeness:
    """It is near if only a person can tell whether it will do."""
    if value.problem or right.problem:
        return "near" if value.is_strange else "other"
    is_alike = (value.form, value.words) == (right.form, right.words) and tags_agree(value.tags, right.tags)
    if is_alike and widest_gap(value.levels, right.levels) <= tolerance:
        is_noise = right.is_tiny and not math.isclose(value.largest, right.largest, rel_tol=NEAR)
        return "near" if is_noise else "same"
    leeway = max(NEAR, tolerance)
    is_shuffled = widest_gap(value.loose_levels, right.loose_levels) <= leeway
    is_cut = value.is_table and is_among(value.columns, right.columns, leeway)
    is_near = (is_shuffled and value.loose_words == right.loose_words) or is_cut
    is_widened = (value.is_table or right.is_table) and is_among(right.columns, value.columns, leeway)
    return "near" if is_near or is_widened else "other"


def is_steady(other: Snapshot, value: Snapshot) -> bool:
    """Whether a value is as it was at another time, or in another run."""
    return likeness(other, value, STEADY) == "same"


def tags_agree(tags: Sequence[str], others: Sequence[str]) -> bool:
    return all(a == b for a, b in zip(tags, others) if a and b)


def is_among(columns: Sequence[Sequence[float]], others: Sequence[Sequence[float]], leeway: float) -> bool:
    return bool(columns) and all(any(widest_gap(a, b) <= leeway for b in others) for a in columns)


def widest_gap(levels: Sequence[float], others: Sequence[float]) -> float:
    gaps = [abs(a - b) for a, b in zip(levels, others)]
    return max(gaps, default=0) if len(levels) == len(others) and not any(map(math.isnan, gaps)) else math.inf
