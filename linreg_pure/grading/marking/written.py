"""What a student writes in words and formulas. The checker marks a derivation, and a person all the rest."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..grades import TaskGrade
from ..handout.course_files import course_files
from ..handout.places import Placed, new_lines
from ..model import DERIVATION, Section
from ..work.submission import Submission, is_notebook
from .derivation import mark_derivation
from .own_text import MAGIC
from .values import graded, unanswered
from .write_ups import FOR_PEOPLE, Files

BY_HAND = "A person marks this."


def mark_written(
    assignment: Assignment, sections: Sequence[Section], work: Submission, places: Mapping[str, Placed]
) -> Iterator[TaskGrade]:
    if not sections:
        return
    left_out: list[str] = []
    try:
        files = own_files(assignment, work, left_out)
    except LinRegError as error:
        yield from (graded(section, False, f"{error}.", f"{error}.") for section in sections)
        return
    derivations = [name for name, section in assignment.sections.items() if section.task == DERIVATION]
    beside = {path: data for path, data in files.items() if not is_notebook(path)}
    unread = [*left_out, *(f"It may be in {path}." for path in beside if path.suffix.lower() in FOR_PEOPLE)]
    for section in sections:
        placed = places.get(section.question)
        doubt = placed.doubt_about(is_manual=section.task != DERIVATION) if placed else ""
        if section.task == DERIVATION:
            own = beside | {PurePosixPath(placed.script.path): answer_alone(placed)} if placed else files
            others = [name for name in derivations if name != section.name]
            task = mark_derivation(section, own, others, left_out)
            yield task if task.passed else replace(task, review=task.review or doubt or None)
        elif placed and placed.is_blank:
            yield unanswered(section, doubt or "".join(unread[:1]))
        else:
            yield graded(section, False, BY_HAND, BY_HAND)


def own_files(assignment: Assignment, work: Submission, left_out: list[str]) -> Files:
    """Without the course's. If one file was named, the others are only there to be imported."""
    given = {file.data for file in course_files(assignment)}
    files = list(work.contents(left_out))
    return {path: data for path, data in (files[:1] if work.main else files) if data not in given}


def answer_alone(placed: Placed) -> bytes:
    """A notebook in which nothing is left but the student's own text for one question."""
    kept = [*([] if placed.is_blank else placed.cells), *(c for c in placed.strays if MAGIC.match(c.text))]
    own = {c.number: c if MAGIC.match(c.text) else new_lines(c, placed.handed_out) for c in kept}
    cells = [own[k][:2] if k in own else ("markdown", "") for k in range(1, max(own, default=1) + 1)]
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]}).encode()
