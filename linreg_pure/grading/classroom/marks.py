"""A class's marks: the saved grades, joined to the worksheet's rows and the instructor's overrides."""

from collections.abc import Hashable, Iterator
from pathlib import Path

from ..grader import Grader
from ..grades import Grade, TaskGrade
from ..work.submission import Submission
from .output import write_whole
from .overrides import COLUMNS, Mark, Override, OverrideTable, is_a_score, overridden, read_overrides
from .roster import Roster
from .store import Store
from .tables import Row, csv_lines
from .worksheet import Worksheet

NO_ROW = "It matches no student, so it is in scores.csv but not gradebook.csv."
CHANGED = "The work has changed since it was marked by hand, and that mark still counts."


class ClassMarks:
    def __init__(self, grader: Grader, roster: Roster, store: Store, sheet: Worksheet | None) -> None:
        self.grader, self.roster, self.store, self.sheet = grader, roster, store, sheet
        self.overrides: dict[Hashable, list[Override]] = {}  # by submission, or by a row's number
        self.table = OverrideTable(COLUMNS, [])
        self.changed: set[Submission] = set()
        self.strays = set(roster.submissions) - set(sheet.owners) if sheet else set()
        self.strays |= {s for s in roster.submissions if roster.platform == "canvas" and not s.id}

    def read_overrides(self, path: Path) -> list[str]:
        """Returns warnings. Where there is no such file, an empty one is left to be filled in."""
        if not path.exists():  # the mark at its start makes Excel keep it in UTF-8
            write_whole(path, ["\ufeff", *csv_lines([COLUMNS])])
        names: dict[Hashable, list[str]] = {
            s: [s.name, s.own_name, s.id or s.name] for s in self.roster.submissions
        }
        if sheet := self.sheet:
            for number, (row, owner) in enumerate(zip(sheet.rows, sheet.owners)):
                alone = owner and (sheet.is_named(row, owner.own_name) or owner.name == row[sheet.full_name])
                called = [row[sheet.identifier], row[sheet.full_name]]
                names.setdefault(owner if alone else number, []).extend(called)
        warnings: list[str] = []
        maxima = {name: section.points for name, section in self.grader.assignment.sections.items()}
        graded = {"", *(section.name for section in self.grader.sections)}
        self.table = read_overrides(path, names, maxima, warnings)
        found = self.table.by_student()
        self.overrides = {student: [o for o in own if o.task in graded] for student, own in found.items()}
        self.changed = {
            student
            for student, own in found.items()
            if isinstance(student, Submission)
            and any(map(is_a_score, own))
            and self.store.has_changed_since(student, own)
        }
        return warnings + sorted(f"{submission.name}: {CHANGED}" for submission in self.changed)

    def mark(self, submission: Submission) -> Mark:
        doubts = [*submission.doubts, *([NO_ROW] if submission in self.strays else [])]
        doubts += [CHANGED] if submission in self.changed else []
        return overridden(self.store.load(submission), self.overrides.get(submission, []), doubts)

    def __iter__(self) -> Iterator[Mark]:
        return map(self.mark, self.roster.submissions)

    def worksheet_rows(self) -> Iterator[Row]:
        """A member of a group may have overrides of their own. So may one who handed in nothing."""
        assert self.sheet
        yield self.sheet.header
        for number, (row, owner) in enumerate(zip(self.sheet.rows, self.sheet.owners)):
            own = self.overrides.get(number, [])
            if owner:
                own = self.overrides.get(owner, []) + own
                yield self.sheet.filled(
                    row, overridden(self.store.load(owner), own), any(map(is_a_score, own))
                )
            elif own:
                tasks = [TaskGrade(s.name, 0, s.points, False, [], "") for s in self.grader.sections]
                nothing = Grade(row[self.sheet.identifier], tasks, error="Nothing was handed in.")
                filled = self.sheet.filled(row, overridden(nothing, own), is_final=True)
                if not any(map(is_a_score, own)):
                    filled[self.sheet.grade] = row[self.sheet.grade]
                yield filled
            else:
                yield row


def with_worksheet(roster: Roster, sheet: Worksheet) -> Roster:
    """Add what only the worksheet tells: that work is late, marked already, or under another name.

    The sheet's owners are replaced too.
    """
    told = {s: s._replace(late=sheet.lateness(row)) for row, s in zip(sheet.rows, sheet.owners) if s}
    for row, owner in zip(sheet.rows, sheet.owners):
        if owner:
            told[owner] = told[owner]._replace(doubts=(*told[owner].doubts, *sheet.doubts(row)))
    for s, name in sheet.by_number_alone.items():
        told[s] = told[s]._replace(doubts=(*told[s].doubts, f"The worksheet has {name} under this number."))
    sheet.owners = [told[s] if s else None for s in sheet.owners]  # they must stay equal to the roster's
    return roster._replace(submissions=[told.get(s, s) for s in roster.submissions])
