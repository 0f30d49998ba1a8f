"""Moodle's grading worksheet: which row is whose, and how a mark is filled in."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from ...errors import LinRegError
from ...text import printable
from ..grades import Grade
from ..work.submission import Submission
from .tables import NUMBER, Row, points, read_table

PARTICIPANT = re.compile(r"\D+(\d+)")
HEADER = ["Identifier", "Full name", "Grade", "Maximum grade", "Last modified (grade)", "Feedback comments"]
LATE = re.compile(r"\d[\w ]* late\b")
HEADLINE = r"[^<\n]*?: (?P<score>[\d.]+)/(?P<most>[\d.]+)\s"  # how our comment begins
OUR_COMMENT = re.compile(rf"<pre>{HEADLINE}[^<]*</pre>")
TASK_LINE = r"\s(?:ok|FAIL) +\S+: [\d.]+/"  # it shows a comment to be ours if its tags were stripped
OUR_MARK = re.compile(rf"(?:<pre>|^(?=[^<]*?{TASK_LINE})){HEADLINE}")
SECOND_UPLOAD = (
    "Moodle skips a student whom it has graded since the worksheet was downloaded. To upload a second time, "
    'grade with a fresh worksheet, or tick "Allow updating records that have been modified more recently".'
)
GROUP = re.compile(r"(?i)^\S{0,4}\d+$|\b(group|team|grup|groep|ryhm|[ée]quip|групп|команд)|组|グループ")


class Worksheet:
    """Its headers may be translated, so columns are also found by place."""

    def __init__(self, header: Row, rows: list[Row], is_moodles_own: bool = True) -> None:
        self.is_moodles_own = is_moodles_own
        self.header, self.rows = header, [row + [""] * (len(header) - len(row)) for row in rows]
        names = self.names = [name.strip().lower() for name in header]
        self.identifier = names.index("identifier") if "identifier" in names else 0
        self.full_name = names.index("full name") if "full name" in names else self.identifier + 1
        if not rows or not all(PARTICIPANT.fullmatch(row[self.identifier].strip()) for row in self.rows):
            raise LinRegError("its first column must hold identifiers such as Participant 12")
        self.ids = [PARTICIPANT.sub(r"\1", row[self.identifier].strip()) for row in self.rows]
        self.owners: list[Submission | None] = []  # for each row, once `find_owners` has run
        self.by_number_alone: dict[Submission, str] = {}  # the owners that it found under another name
        if "grade" in names:
            self.grade = names.index("grade")
            self.maximum = names.index("maximum grade") if "maximum grade" in names else None
            self.comments = names.index("feedback comments") if "feedback comments" in names else None
        else:
            self.maximum = self.maximum_column()
            self.grade = self.maximum - 1
            last_modified = max(
                (j for j, name in enumerate(names) if name.endswith((")", "）"))), default=len(names)
            )
            self.comments = last_modified + 1 if self.maximum < last_modified < len(names) - 1 else None
        if "scale" in names:
            raise LinRegError("the Moodle assignment is graded on a scale, and it must be graded in points")
        for row in self.rows:
            if self.maximum is not None and not NUMBER.fullmatch(row[self.maximum].strip()):
                raise LinRegError(
                    f"the maximum grade of {row[self.identifier].strip()} is {row[self.maximum]!r:.40}, "
                    "and must be a plain number such as 100.00"
                )

    def maximum_column(self) -> int:
        """The last column with one number in every row, after a column of numbers or blanks: the grades."""
        columns = [{cell.strip() for cell in column} for column in zip(*self.rows)]
        for j in range(len(columns) - 1, 1, -1):
            if len(columns[j]) == 1 and all(map(NUMBER.fullmatch, columns[j] | (columns[j - 1] - {""}))):
                return j
        raise LinRegError("it has no Grade column, nor a column that holds the maximum grade in every row")

    def find_owners(self, submissions: list[Submission]) -> None:
        """Each row's submission. Groups have numbers as participants do, so a number alone is not trusted."""
        by_id = {s.id: s for s in submissions}
        numbered = [by_id.get(id) for id in self.ids]
        columns = [j for j in range(self.grade) if j not in (self.identifier, self.full_name)]
        columns = [self.names.index("group")] if "group" in self.names else columns
        groups = [self.members(j, submissions) for j in columns]
        members = max(groups, key=lambda owners: len(set(owners)), default=[])
        pairs = [(row, s) for row, s in zip(self.rows, numbered) if s]
        strangers = [(row, s) for row, s in pairs if not self.is_named(row, s.own_name)]
        if any(members) and ("group" in self.names or strangers or not pairs):
            self.owners = members
            return
        # A zip may garble a name beyond recognition, but only one in another alphabet.
        misfits = [s for _, s in strangers if re.search("[a-zA-Z]", s.own_name) or GROUP.search(s.own_name)]
        if not pairs or 2 * len(misfits) > len(pairs) or (strangers and "group" in self.names):
            stranger = [*misfits, *submissions][0].name
            raise LinRegError(
                f"the worksheet does not fit the download: no row has the name or the group {stranger}. "
                "Use the worksheet of this assignment, and the zip as Moodle made it"
            )
        for row, submission in strangers:
            if any(self.is_named(other, submission.own_name) for other in self.rows):
                raise LinRegError(
                    f"the worksheet does not fit the download: participant {submission.id} is "
                    f"{row[self.full_name]} in the one, and {submission.own_name} in the other"
                )
        self.by_number_alone = {submission: row[self.full_name] for row, submission in strangers}
        self.owners = numbered

    def members(self, column: int, submissions: list[Submission]) -> list[Submission | None]:
        """Each row's submission, if that column holds the name of the row's group."""
        groups = {row[column].strip() for row in self.rows} - {""}
        owner: dict[str, Submission] = {}
        spelling: Callable[[str], object]
        for spelling in (as_file_name, letters):
            cells, found = defaultdict(list), defaultdict(list)
            for group in groups - set(owner):
                cells[spelling(group)].append(group)
            for submission in set(submissions) - set(owner.values()):
                found[spelling(submission.own_name)].append(submission)
            for key in filter(None, cells.keys() & found.keys()):
                if len(cells[key]) + len(found[key]) > 2:
                    raise LinRegError(
                        f"the download does not tell the group {min(cells[key])} from another of a like "
                        "name: rename one in Moodle, and download both files again"
                    )
                owner[cells[key][0]] = found[key][0]
        return [owner.get(row[column].strip()) for row in self.rows]

    def is_named(self, row: Row, name: str) -> bool:
        """A site may put a username or a group before the name. In blind marking all are Participant."""
        given, own = words(name), words(row[self.full_name])
        return (
            letters(name)
            in (letters(row[self.full_name]), letters(row[self.identifier].rstrip("0123456789 ")))
            or bool(own and own <= given)
            or bool(given and given <= own and len(given) > 1)
        )

    def cell(self, row: Row, name: str) -> str:
        """Empty where the worksheet has no column of this English name."""
        return row[self.names.index(name)].strip() if name in self.names else ""

    def lateness(self, row: Row) -> str:
        status = LATE.search(self.cell(row, "status"))
        return status[0] if status else ""

    def doubts(self, row: Row) -> list[str]:
        """What the instructor should know of a row before it is uploaded."""
        name, found = row[self.full_name if "full name" in self.names else self.identifier].strip(), []
        if self.cell(row, "status").lower().startswith("draft"):
            found.append(f"Moodle has the work of {name} as a draft, which was not submitted.")
        if grade := self.grade_by_hand(row):
            found.append(
                f"Moodle has the grade {grade} for {name}. It is kept, unless an override gives a score."
            )
        if self.comment_by_hand(row):
            found.append(f"Moodle has a comment for {name}. It is kept, above the feedback.")
        if self.cell(row, "grade can be changed").lower() == "no":
            found.append(f"Moodle will not let the grade of {name} be changed.")
        return found

    def grade_by_hand(self, row: Row) -> str:
        """A grade that is in the row already, unless our own comment beside it shows that it is ours."""
        grade = row[self.grade].strip()
        ours = OUR_MARK.findall(row[self.comments]) if self.comments is not None else []
        if ours and NUMBER.fullmatch(grade) and all(map(NUMBER.fullmatch, ours[-1])):
            was_uploaded = self.scaled(row, *map(float, ours[-1]))
            if abs(cell_number(grade) - was_uploaded) < 0.0051:  # Moodle shows two decimals
                return ""
        return "" if grade == "-" else grade

    def comment_by_hand(self, row: Row) -> str:
        return "" if self.comments is None else OUR_COMMENT.sub("", row[self.comments]).strip()

    def scaled(self, row: Row, score: float, most: float) -> float:
        return score / most * cell_number(row[self.maximum]) if self.maximum is not None and most else score

    def filled(self, row: Row, grade: Grade, is_final: bool) -> Row:
        """The grade is scaled to Moodle's maximum. Only one that `is_final` replaces one given by hand.

        The row of a grade that waits for a person is left as it is, so Moodle does nothing with it.
        """
        if grade.waits or (self.grade_by_hand(row) and not is_final):
            return row
        row, score = list(row), points(self.scaled(row, grade.score, grade.max_score))
        maximum = "" if self.maximum is None else row[self.maximum].strip()
        if maximum and self.is_moodles_own and float(score) > cell_number(maximum):
            raise LinRegError(
                f"{grade.name} would get {score} of {maximum}, and Moodle skips a grade above its maximum. "
                "Lower that score in overrides.csv"
            )
        row[self.grade] = score.replace(".", ",") if "," in maximum else score
        if self.comments is not None:  # Moodle shows it as HTML
            row[self.comments] = f"{self.comment_by_hand(row)}<pre>{html.escape(printable(str(grade)))}</pre>"
        return row


def cell_number(cell: str) -> float:
    return float(cell.replace(",", "."))


def as_file_name(name: str) -> str:
    """As Moodle writes a name in a download."""
    name = re.sub(r"""amp;|[&<>"`|':/\\]""", "", unicodedata.normalize("NFC", name))
    return " ".join(name.replace("_", " ").split())


def words(name: str) -> set[str]:
    return set(filter(None, map(letters, re.split(r"[\s_,-]+", name))))


def letters(name: str) -> str:
    """Without case, accents or punctuation, which zips and disks may change."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def read_worksheet(path: Path) -> Worksheet:
    try:
        table = read_table(path, lambda row: sum(bool(cell.strip()) for cell in row) >= 3)  # and not a title
        rows = list(table.values())
        return Worksheet(rows[0] if rows else [], rows[1:])
    except LinRegError as error:
        raise LinRegError(f"{path} cannot be used as a Moodle grading worksheet: {error}") from None


def english_worksheet(submissions: list[Submission], max_score: float) -> Worksheet | None:
    """A worksheet as an English site takes it, for when the instructor's own is not at hand.

    There is none for what may be group work: a group's number would be taken for some participant's.
    """
    names = [s.own_name for s in submissions if s.id]
    if not names or 2 * sum(bool(GROUP.search(name)) for name in names) >= len(names):
        return None
    rows = [[f"Participant {s.id}", s.name, "", points(max_score), "-", ""] for s in submissions if s.id]
    sheet = Worksheet(HEADER, rows, is_moodles_own=False)
    sheet.owners = [s for s in submissions if s.id]
    return sheet
