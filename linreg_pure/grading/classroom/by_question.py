"""The part of the report in which a person marks one question for the whole class, and saves the marks."""

import contextlib
import hashlib
import html
import json
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import IO

from ...errors import LinRegError
from ..assignment.keys import spelling
from ..grades import TaskGrade
from ..handout.master import master_at
from ..handout.places import places_in
from ..handout.sheets import squashed
from ..marking.write_ups import FOR_PEOPLE, Files
from ..marking.written import BY_HAND, own_files
from ..model import DERIVATION, MANUAL, NotebookCell, Section
from ..work.sources import UNREADABLE, parts
from ..work.submission import Submission, is_code
from .listing import text
from .marks import ClassMarks
from .overrides import COLUMNS, Mark, OverrideRow, is_a_score
from .tables import as_text, points
from .typeset import CONVERTER, PICTURES, can_typeset, cell_html

FEWEST_WORDS = 12  # of a written answer that two students would not both think of
ENTRY = """\
<fieldset class="answer" data-student="{student}" data-task="{task}" data-row="{row}"{waits}>
<legend>{link}</legend>{answer}
<p class="form"><label>Mark
<input type="number" min="0" max="{most}" step="any" value="{score}" placeholder="{automatic}">
of {most}</label>{offer}<label>Comment <textarea rows="1">{comment}</textarea></label></p></fieldset>
"""
OFFER = '<button type="button" value="{0}">Give {0}</button>'
SAVING = """\
<p id="saving"><button type="button" id="save">Save overrides.csv</button> <b id="state"></b>
Put that file in the place of the one beside this page, and run the same command again.</p>
"""


class Handed:
    """What one student handed in."""

    def __init__(self, marks: ClassMarks, submission: Submission) -> None:
        assignment = marks.grader.assignment
        work = submission.without(assignment.private, [])
        self.places, self.files = places_in(assignment, work, []), Files()
        with contextlib.suppress(LinRegError):  # the grade says why
            self.files = own_files(assignment, work, [])

    def digest(self) -> str:
        """Of all that the student wrote, without regard to spaces, outputs or the names of files."""
        written = [text for placed in self.places.values() for text in placed.written]
        for path, data in self.files.items() if not self.places else []:
            with contextlib.suppress(*UNREADABLE):
                texts = [part.text for part in parts(path.name, data)] if is_code(path) else [data.hex()]
                written += filter(None, map(squashed, texts))
        return hashlib.sha256(ascii(sorted(written)).encode()).hexdigest() if written else ""

    def answer_html(self, section: Section) -> str:
        placed = self.places.get(section.question)
        folder = PurePosixPath(placed.script.path if placed else "").parent
        files = {p.relative_to(folder): data for p, data in self.files.items() if p.is_relative_to(folder)}
        cells = list(placed.cells) if placed else []
        if placed and placed.is_blank:
            cells += [cell for cell in placed.strays if cell.kind != "code"]
        if section.task in (MANUAL, DERIVATION) and (not placed or placed.is_blank):
            cells += self.loose_cells(section, files)
        return "".join(cell_html(cell, files) for cell in cells)

    def loose_cells(self, section: Section, files: Files) -> Iterator[NotebookCell]:
        """The files that may hold a written answer which has no cell: pictures, and a text of its name."""
        for path, data in files.items():
            if path.suffix.lower() in PICTURES:
                yield NotebookCell("markdown", f"`{path}`\n![]({path})")
            elif path.suffix.lower() in FOR_PEOPLE:
                yield NotebookCell("markdown", f"Open `{path}` in the student's work.")
            elif spelling(path.stem) == section.name and not is_code(path):
                yield NotebookCell("markdown", data.decode(errors="replace"))


def spool() -> IO[str]:
    return tempfile.SpooledTemporaryFile(1 << 20, "w+", encoding="utf-8")


class ByQuestion:
    """Students are added one at a time, and their answers wait in a file for each task."""

    def __init__(self, marks: ClassMarks, stack: contextlib.ExitStack) -> None:
        self.marks, self.sections = marks, marks.grader.sections
        self.ids = Counter(submission.id for submission in marks.roster.submissions)
        self.spools = {section.name: stack.enter_context(spool()) for section in self.sections}
        self.alike: dict[tuple[str, str], list[str]] = defaultdict(list)  # by task, or by "" for all the work
        self.rows: dict[object, list[tuple[int, OverrideRow]]] = defaultdict(list)
        for number, row in enumerate(marks.table.rows):
            self.rows[row.student, row.override.task].append((number, row))

    def add(self, link: str, submission: Submission, mark: Mark) -> None:
        handed, saved = Handed(self.marks, submission), self.marks.store.load(submission)
        if any("unfilled" not in task.mistakes for task in mark.tasks) and (digest := handed.digest()):
            self.alike["", digest].append(link)
        for section, task in zip(self.sections, saved.tasks):
            written = " ".join(placed.written) if (placed := handed.places.get(section.question)) else ""
            if section.task == MANUAL and len(written.split()) >= FEWEST_WORDS:
                self.alike[section.name, written].append(link)
            if task.waits or section.task in (MANUAL, DERIVATION) or (written and not task.passed):
                self.spools[section.name].write(
                    self.entry(link, submission, task, handed.answer_html(section))
                )

    def entry(self, link: str, submission: Submission, task: TaskGrade, answer: str) -> str:
        """The form stands for the row that gives a score, or else the first that only comments."""
        rows = [(n, r.override) for n, r in self.rows[submission, task.task] if (r.override.score or 0) >= 0]
        number, given = max(rows, key=lambda row: is_a_score(row[1]), default=(-1, None))
        score = points(given.score) if given and given.score is not None else ""
        is_settled = any(is_a_score(r.override) for _, r in self.rows[submission, ""])
        is_by_hand = task.review == BY_HAND
        said = "" if is_by_hand else "\n".join(dict.fromkeys(filter(None, [task.feedback, task.review])))
        suggested = points(task.score)
        return ENTRY.format(
            student=text(self.name_of(submission)),
            task=text(task.task),
            row=number,
            waits=" data-waits" if task.waits and not is_settled else "",
            link=link,
            answer=answer + (f'<pre class="note">{text(said)}</pre>' if said else ""),
            most=points(task.max_score),
            score=score,
            automatic="" if task.waits else suggested,
            offer="".join(map(OFFER.format, dict.fromkeys([suggested, points(task.max_score)]))),
            comment=html.escape(given.comment) if given else "",
        )

    def name_of(self, submission: Submission) -> str:
        """One that overrides.csv takes for this student alone."""
        is_shared = self.ids[submission.id] > 1
        return as_text(submission.name if is_shared or not submission.id else submission.id)

    def marking(self, script: str) -> Iterator[str]:
        if not (sections := [section for section in self.sections if self.spools[section.name].tell()]):
            return
        header, rows = self.marks.table
        columns = {name: header.index(cell) for cell in header if (name := spelling(cell)) in COLUMNS}
        table = json.dumps({"header": header, "columns": columns, "rows": [row.cells for row in rows]})
        yield f'<section id="marking" data-table="{html.escape(table)}">\n<h2>Mark by question</h2>\n'
        if not can_typeset():
            yield f'<p class="warning">To typeset formulas, pip install {CONVERTER} and run again.</p>\n'
        answers = instructors_answers(self.marks)
        for section in sections:
            yield f'<details><summary><span class="name">{text(section.name)}</span> '
            yield '<span class="left"></span></summary>\n'
            yield from answers.get(section.question, [])
            self.spools[section.name].seek(0)
            yield from self.spools[section.name]
            yield "</details>\n"
        yield f"{SAVING}</section>\n<script>{script}</script>\n"

    def identical(self) -> Iterator[str]:
        groups = [(task, links) for (task, _), links in self.alike.items() if len(links) > 1]
        whole = [links for task, links in groups if not task]
        partly = [(task, links) for task, links in groups if links not in whole]
        if groups:
            yield '<section id="identical">\n<h2>Identical work</h2>\n<ul>\n'
            yield from (f"<li>All of it: {', '.join(links)}\n" for links in whole)
            yield from (f"<li>The answer to {text(task)}: {', '.join(links)}\n" for task, links in partly)
            yield '</ul>\n<p class="aside">Spaces, outputs and file names are ignored.</p>\n</section>\n'


def instructors_answers(marks: ClassMarks) -> dict[str, list[str]]:
    """For each question, the text that asks it, and the instructor's own answer with any mark scheme."""
    assignment, found = marks.grader.assignment, defaultdict[str, list[str]](list)
    if not (master := assignment.solution and assignment.sheets and master_at(assignment.solution)):
        return found
    asking = question = ""
    for cell, (_, lines, is_handed_out) in zip(master.solved(), master.cells):
        own = cell._replace(text=lines.having("given", "answer", "hidden").strip())
        is_scheme = cell.kind != "code" and is_handed_out and own.text and not cell.text.strip()
        if cell.question or is_scheme:
            question, label = cell.question or question, "Your answer" if cell.question else "Your scheme"
            found[question] += [asking, f"<details><summary>{label}</summary>{cell_html(own, {})}</details>"]
            asking = ""
        elif cell.kind != "code" and cell.text.strip():
            asking = cell_html(own, {})
    return found
