"""What a run leaves in the output folder: a gradebook, a page, and feedback for each student."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ...text import printable
from ..grades import TaskGrade
from ..work.file_names import DEVICE
from ..work.submission import Submission
from .marks import ClassMarks
from .output import GRADEBOOK, Output
from .overrides import Mark
from .page import page
from .tables import Row, csv_lines, points


def write_reports(output: Output, marks: ClassMarks) -> list[str]:
    """Write everything, reading one grade at a time, and return what the instructor should be told."""
    title, submissions = marks.grader.assignment.title, marks.roster.submissions
    rows = plain_rows(marks)
    if marks.sheet or marks.roster.platform == "canvas":
        output.draft("scores.csv", csv_lines(rows))
        rows = marks.worksheet_rows() if marks.sheet else canvas_rows(marks, title)
    output.draft(GRADEBOOK, csv_lines(rows))
    output.draft("report.html", page(marks))
    for name, mark in zip(file_names(submissions), marks):
        output.draft(f"feedback/{name}", [printable(f"{title}\n\n{mark}\n")])
    strays = sorted(submission.name for submission in marks.strays)
    return output.publish() + [
        f"{name} matches no student, so it is in scores.csv but not gradebook.csv" for name in strays
    ]


def file_names(submissions: list[Submission]) -> Iterator[str]:
    """A name for each student's feedback that is safe on any system, and that no other student has."""
    taken = set()
    for submission in submissions:
        stem = re.sub(r"[^\w.-]+", "_", unicodedata.normalize("NFC", submission.name)).strip(".")[:50]
        name = stem = ("_" if re.match(DEVICE, stem.lower()) else "") + (stem or "student")
        number = 1
        while name.casefold() in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name.casefold())
        yield name + ".txt"


def plain_rows(marks: ClassMarks) -> Iterator[Row]:
    """The last columns are there only if the class has a use for them."""
    submissions, tasks = marks.roster.submissions, [section.name for section in marks.grader.sections]
    extras = [key for key in ("id", "late", "submitted") if any(getattr(s, key) for s in submissions)]
    waits = any(mark.waits for mark in marks)
    last = [*(["by_hand"] if marks.overrides else []), *(["so_far"] if waits else [])]
    yield ["name", "score", "max_score", *tasks, "mistakes", "note", *extras, *last]
    for submission, mark in zip(submissions, marks):
        yield [
            mark.name,
            final_score(mark),
            points(mark.max_score),
            *map(final_score, mark.tasks),
            " ".join(mark.mistakes),
            mark.error or " ".join(" ".join(mark.doubts).split()),
            *(getattr(submission, key) or "" for key in extras),
            *([" ".join(mark.by_hand)] if marks.overrides else []),
            *([points(mark.score)] if waits else []),
        ]


def final_score(mark: Mark | TaskGrade) -> str:
    """Empty while it waits for a person, so that no platform takes it for a mark."""
    return "" if mark.waits else points(mark.score)


def canvas_rows(marks: Iterable[Mark], title: str) -> Iterator[Row]:
    """Canvas matches students by ID, and makes an assignment of any further column; so there is only one."""
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title]
    yield from ([mark.name, mark.id, "", "", "", final_score(mark)] for mark in marks if mark.id)
