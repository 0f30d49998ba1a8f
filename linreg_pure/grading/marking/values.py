"""Marking by the instructor's notebook: a variable against its own, and a function on its calls."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..assignment.file import LEEWAY_OF_VALUES
from ..grades import TaskGrade
from ..handout.places import Placed, scripts_for
from ..model import CALLS, Piece, Replayed, Script, Section, Snapshot, Unit
from ..running.child.replay import Lookout
from ..running.session import LimitError, Session
from ..work.submission import Submission
from .charging import CHARGED
from .notebook_key import KeptCall, Likeness, NotebookKey, likeness, replayed, result_of, runs_for

IS_NEAR = "It is close to the solution's, or holds the same numbers in another form."
HAS_ERROR = "Its code stops with an error here, which it may not have done for the student."
NO_PLACE = "The work is not in the handout, so its answer could not be told for sure."
MAY_BE_FREE = "It is not the solution's, but the question may have other right answers."


def graded(section: Section, passed: bool, feedback: str = "", review: str = "") -> TaskGrade:
    """Of a task that earns all or nothing."""
    said = "" if section.feedback == "score" else feedback
    return TaskGrade(
        section.name, section.points * passed, section.points, passed, [], said, review=review or None
    )


def unanswered(section: Section, doubt: str) -> TaskGrade:
    return replace(graded(section, False, "[unfilled] It is not answered.", doubt), mistakes=["unfilled"])


def how_it_differs(name: str, value: Snapshot, form: str) -> str:
    """It shows the student's value, and of the right one only its size."""
    if value.problem:
        return f"{name} is {value.problem}."
    size = f" Its size is {value.form}, and should be {form}." if value.form != form else ""
    return f"{name} is {value.shown}, which is not what was expected.{size}" if value.shown else size.strip()


def doubt_for(section: Section, value: Snapshot, found: Likeness) -> str:
    """Why a value that is not the same may still be right."""
    if found == "near":
        return f"It is {value.problem}." if value.problem else IS_NEAR
    return MAY_BE_FREE if section.other_answers == "ask" and not value.problem else ""


def value_grade(section: Section, seen: Replayed, right: list[Snapshot], question: str) -> TaskGrade:
    """One variable that is surely wrong fails the task. If another is right, that earns the partial share."""
    said, doubts = [], []
    for name, value, key in zip(section.names, seen.values[section.name], right):
        if (found := likeness(value, key, section.tolerance)) != "same":
            said.append(how_it_differs(name, value, key.form))
            doubts.append(doubt_for(section, value, found))
    if not said:
        return graded(section, True)
    errors = [finding for place, finding in seen.errors if place == question][:1]
    doubt = HAS_ERROR if errors else doubts[0] if all(doubts) else ""
    return replace(
        graded(section, False, "\n".join([*map(str, errors), *said]), doubt),
        score=round(section.points * section.partial, 6) if len(said) < len(right) else 0,
        lines=[place.location() for finding in errors for place in finding.places],
    )


def mark_values(
    session: Session,
    sections: Sequence[Section],
    work: Submission,
    places: Mapping[str, Placed],
    key: NotebookKey,
) -> Iterator[TaskGrade]:
    """Each notebook is run once, for all its variables."""
    runs = runs_for(sections, work, scripts_for(places))
    for script, watched in runs:
        own = [section for section in sections if section.name in watched]
        try:
            seen = replayed(session, own[0], script, watched)
        except LimitError:
            reason = f"{script.path} hangs, ends Python or runs out of memory."
            yield from (graded(section, False, reason, reason) for section in own)
            continue
        for section in own:
            grade = value_grade(section, seen, key.values[section.name], script.question and section.question)
            is_unsure = section.question and not (grade.passed or script.question)
            yield replace(grade, review=grade.review or NO_PLACE) if is_unsure else grade
    for section in sections:
        if not any(section.name in watched for _, watched in runs):
            reason = f"The work does not set {section.names[0]}."
            yield graded(section, False, reason, section.question and NO_PLACE)


def after_the_solution(script: Script, solution: Script, keeps_helpers: bool) -> Script:
    """One answer, after the given code and the solution's earlier answers.

    The student's earlier code is left out; or with `keeps_helpers`, it is kept where it defines new names.
    """
    start = min(k for k, piece in enumerate(solution.pieces) if piece.question == script.question)
    earlier = [Piece(Unit("the solution", p.unit.cell), p.text, "given") for p in solution.pieces[:start]]
    own = [piece for piece in script.so_far if piece.question == script.question]
    helpers = [piece for piece in script.so_far if piece.origin != "given" and piece not in own]
    kept = [piece._replace(origin="edited", question="") for piece in helpers if keeps_helpers]
    return script._replace(pieces=[*earlier, *kept, *own])


def charged_once(
    session: Session, section: Section, grade: TaskGrade, script: Script, key: NotebookKey
) -> TaskGrade:
    """A value that is wrong only through the code before it keeps its points.

    It is done last, and no word of the run is kept, since the process has then seen the solution's code.
    """
    watched = {section.name: Lookout(section.question, section.names)}
    for keeps_helpers in (False, True) if section.question in key.scripts else ():
        with contextlib.suppress(LimitError):
            mended = after_the_solution(script, key.scripts[section.question], keeps_helpers)
            seen = replayed(session, section, mended, watched)
            again = value_grade(section, seen, key.values[section.name], section.question)
            if again.passed:
                return graded(section, True, f"It is right once the code before it is mended. {CHARGED}")
            if again.review != HAS_ERROR:
                is_unsure = again.review or (not grade.lines and grade.review)
                return replace(grade, score=max(grade.score, again.score), review=is_unsure or None)
    return replace(grade, review=grade.review or "It may be wrong only through an earlier answer.")


def on_notebook_calls(
    session: Session, section: Section, grade: TaskGrade | None, calls: list[KeptCall]
) -> TaskGrade:
    """`grade` is that of the dealt cases, which it has passed. A `task = calls` has none.

    The arguments may be the answers to other questions, so neither they nor the result are shown.
    """
    facts = session.facts[section.name]
    if facts.problem:
        return graded(section, False, str(facts.problem), facts.review or "")
    tolerance = section.tolerance if section.task == CALLS else max(section.tolerance, LEEWAY_OF_VALUES)
    for call, right in calls:
        line = call.place.text
        which = f"the call in this line: {line:.120}" if line else "one of the course's calls."
        try:
            result = result_of(session, section, call)
        except LimitError:
            slow = f"It runs past a limit on {which}"
            return replace(grade, review=slow) if grade else graded(section, False, slow, slow)
        if (found := likeness(result, right, tolerance)) != "same":
            said = how_it_differs("Its result", result._replace(shown=""), right.form)
            doubt = facts.review or session.refused.get(section.name) or doubt_for(section, result, found)
            return graded(section, False, f"It is wrong on {which}\n{said}".strip(), doubt)
    return grade or graded(section, True)
