"""Finding each answer in a student's notebook, by laying that beside the handout.

A cell is known by its mark, or else by its text, or else by where it stands among cells that are known.
"""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..model import NotebookCell, Piece, Script, Sheets, Unit
from ..work.sources import UNREADABLE
from ..work.submission import Submission, is_notebook, usual_ending
from .master import read_master
from .sheets import cells_in, squashed, with_marks

HANDOUT = "the handout"  # the file of a given cell that the student has changed or deleted
ALIKE = 0.6  # the share of its words that a given cell keeps, if it is still to be known by its text

Pairs = dict[int, int]  # for a cell of the handout, the student's that stands for it


class Placed(NamedTuple):
    """One question in one of a student's notebooks."""

    script: Script
    cells: list[NotebookCell]  # the answer's own, and those that the student added next to them
    handed_out: list[NotebookCell]  # the answer's cells as they were at first
    strays: list[NotebookCell]  # what the student added or changed, outside all answers
    others: list[NotebookCell]  # what they wrote in the other answers
    doubt: str = ""  # why these may be the wrong cells

    @property
    def written(self) -> list[str]:
        """What the student wrote, without regard to spaces."""
        before = {"", *(squashed(cell.text) for cell in self.handed_out)}
        return [text for cell in self.cells if (text := squashed(cell.text)) not in before]

    @property
    def is_blank(self) -> bool:
        return not self.written

    def doubt_about(self, names: Sequence[str] = (), is_manual: bool = False) -> str:
        """Why a failure may not be the student's. `names` are those that its code is to define."""
        suspects = [*self.strays, *(self.others if self.is_blank and (names or is_manual) else [])]
        if names:
            suspects += [cell for cell in self.cells if cell.kind != "code"]
            defines = re.compile(
                rf"(?m)^(?:(?:def|class) +|[\w, ]*,\s*)?(?:{'|'.join(names)})\b *(?:[(:,].*)?[:=]"
            )
            suspects = [cell for cell in suspects if defines.search(cell.text)]
        else:
            kinds = {"markdown", "raw", *(cell.kind for cell in self.handed_out if is_manual)}
            suspects = [
                cell for cell in suspects if self.is_blank and cell.kind in kinds and cell.text.strip()
            ]
        if not suspects:
            return self.doubt
        place = f"{self.script.path}, cell {suspects[0].number}"
        return f"The answer may be in {place}, where it is not looked for."


def places_in(assignment: Assignment, submission: Submission, notes: list[str]) -> dict[str, Placed]:
    """By the name of each question. There are none in work that does not come from the handout."""
    found: dict[str, list[Placed]] = {}
    with contextlib.suppress(LinRegError):  # the loader will say why it cannot be read
        for path, data in submission.contents([]) if assignment.sheets else []:
            path = usual_ending(path)
            if is_notebook(path) and submission.main in (None, str(path)):
                with contextlib.suppress(*UNREADABLE):
                    for question, placed in located(path, *laid_beside(assignment, data), notes).items():
                        found.setdefault(question, []).append(placed)
    return {question: meant(copies, assignment.sheets) for question, copies in found.items()}


def scripts_for(places: Mapping[str, Placed]) -> dict[str, Script]:
    return {question: placed.script for question, placed in places.items()}


def laid_beside(assignment: Assignment, data: bytes) -> tuple[Sheets, list[NotebookCell]]:
    """The handout and the notebook's cells. The instructor's own is laid beside itself."""
    solution = assignment.solution
    is_as_long = solution and solution.is_file() and solution.stat().st_size == len(data)
    if not (solution and is_as_long and solution.read_bytes() == data):  # so it is not read for each student
        return assignment.sheets, cells_in(data)
    cells = with_marks("", read_master(data).solved())
    return {"": [cell._replace(text="") if cell.question else cell for cell in cells]}, cells


def meant(copies: list[Placed], sheets: Sheets) -> Placed:
    """Of several copies of a notebook, one that has an answer and kept its name."""
    best = max(copies, key=lambda copy: (not copy.is_blank, PurePosixPath(copy.script.path).name in sheets))
    for other in copies:
        if other.written not in ([], best.written):
            doubt = f"{best.script.path} was marked, but {other.script.path} has another answer."
            return best._replace(doubt=doubt)
    return best


def located(
    path: PurePosixPath, sheets: Sheets, cells: list[NotebookCell], notes: list[str]
) -> dict[str, Placed]:
    marks, texts = {cell.mark for cell in cells}, {squashed(cell.text) for cell in cells}

    def likeness(sheet: list[NotebookCell]) -> float:
        is_marked = any(cell.question and cell.mark in marks for cell in sheet)
        known = sum(cell.mark in marks or squashed(cell.text) in texts for cell in sheet)
        return is_marked + known / len(sheet)

    sheet = max(sheets.values(), key=likeness)
    if likeness(sheet) < 1 / 3:
        return {}
    pairs, unsure = aligned(sheet, cells)
    given = {j: sheet[k] for k, j in pairs.items() if not sheet[k].question}
    changed = [j for j in sorted(given) if not is_same_text(cells[j], given[j])]
    cells = without_displaced(sheet, cells, pairs)
    owners = questions_of(sheet, cells, pairs)
    added = [j for j in range(len(cells)) if j not in given and j not in owners and cells[j].text.strip()]
    if numbers := [str(j + 1) for j in changed if given[j].kind == "code"]:
        notes.append(
            f"Given code was run as it was handed out, and not as in {path}, cell {', '.join(numbers)}."
        )
    written = {j: new_lines(cells[j], [sheet[k] for k in pairs if pairs[k] == j]) for j in owners}
    pieces = list(pieces_of(sheet, cells, pairs, owners, str(path)))
    return {
        question: Placed(
            Script(str(path), pieces, question),
            [cells[j] for j in sorted(owners) if owners[j] == question],
            [cell for cell in sheet if cell.question == question],
            [*(cells[j] for j in added), *(new_lines(cells[j], [given[j]]) for j in changed)],
            [cell for j, cell in written.items() if owners[j] != question],
            f"The cell of its answer could not be told for sure in {path}." if question in unsure else "",
        )
        for question in dict.fromkeys(cell.question for cell in sheet if cell.question)
    }


def without_displaced(
    sheet: list[NotebookCell], cells: list[NotebookCell], pairs: Pairs
) -> list[NotebookCell]:
    """A cell is emptied if it has only given code that was split off or moved, or that would run twice."""
    moved = [
        new_lines(given, [cells[pairs[k]]] if k in pairs else [])
        for k, given in enumerate(sheet)
        if given.kind == "code" and not given.question
    ]
    return [
        cell
        if j in pairs.values() or re.search(r"\w", new_lines(cell, moved).text) or cell.kind != "code"
        else cell._replace(text="")
        for j, cell in enumerate(cells)
    ]


def is_same_text(cell: NotebookCell, given: NotebookCell) -> bool:
    def lines(text: str) -> list[str]:
        return [line.rstrip() for line in text.split("\n") if line.strip()]

    return cell.kind == given.kind and lines(cell.text) == lines(given.text)


def new_lines(cell: NotebookCell, before: list[NotebookCell]) -> NotebookCell:
    """The cell with each line left empty that was handed out. A line that only opens a formula is kept."""
    old = {line.strip() for given in before for line in given.text.split("\n")}
    old = {line for line in old if cell.kind == "code" or re.search(r"\w", line)}
    lines = ["" if line.strip() in old else line for line in cell.text.split("\n")]
    return cell._replace(text="\n".join(lines))


def aligned(sheet: list[NotebookCell], cells: list[NotebookCell]) -> tuple[Pairs, set[str]]:
    """The pairs, and the questions whose cell is missing or was a guess."""
    pairs: Pairs = {}
    for k, given in enumerate(sheet):
        if copies := [j for j, cell in enumerate(cells) if cell.mark == given.mark]:
            pairs[k] = max(copies, key=lambda j: cells[j].saved.get("id") == given.mark)
    known = {j: k for k, j in pairs.items()}
    ours = [k if k in pairs or cell.question else squashed(cell.text) for k, cell in enumerate(sheet)]
    theirs = [known.get(j, squashed(cell.text)) for j, cell in enumerate(cells)]
    for k, j, size in SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks():
        pairs |= {k + step: j + step for step in range(size)}
    unsure = set()
    for k in sorted(set(range(len(sheet))) - set(pairs), key=lambda k: (bool(sheet[k].question), k)):
        before = max((i for i in pairs if i < k), default=-1)
        after = min((i for i in pairs if i > k), default=len(sheet))
        between = range(pairs.get(before, -1) + 1, pairs.get(after, len(cells)))
        gap = [j for j in between if j not in pairs.values()]
        scores = {j: resemblance(sheet[k], cells[j]) for j in gap if cells[j].kind == sheet[k].kind}
        if sheet[k].question:
            rivals = {c.question for c in sheet[before + 1 : after] if c.question and c.kind == sheet[k].kind}
            unsure |= rivals if not scores or len(rivals) > 1 else set()
            choices = [*scores, *gap]
        else:
            choices = [j for j in sorted(scores, key=scores.__getitem__, reverse=True) if scores[j] >= ALIKE]
        if choices:
            pairs[k] = choices[0]
    return pairs, unsure


def resemblance(given: NotebookCell, cell: NotebookCell) -> float:
    return SequenceMatcher(None, given.text.split(), cell.text.split()).quick_ratio()


def questions_of(sheet: list[NotebookCell], cells: list[NotebookCell], pairs: Pairs) -> dict[int, str]:
    """An added cell belongs to the answer that it follows, or else to the one that it comes just before."""
    questions = {j: sheet[k].question for k, j in pairs.items()}
    owners: dict[int, str] = {}
    for order in (range(len(cells)), reversed(range(len(cells)))):
        question = ""
        for j in order:
            question = questions.get(j, question)
            if question:
                owners.setdefault(j, question)
    return owners


def pieces_of(
    sheet: list[NotebookCell], cells: list[NotebookCell], pairs: Pairs, owners: dict[int, str], path: str
) -> Iterator[Piece]:
    """The code in the student's order. A given cell is as it was handed out, even if it was deleted."""
    known = {j: k for k, j in pairs.items()}

    def as_handed_out(k: int) -> Piece:
        is_given = sheet[k].kind == "code" and not sheet[k].question
        return Piece(Unit(HANDOUT, k + 1), sheet[k].text if is_given else "", "given", sheet[k].question)

    def lost_after(k: int) -> Iterator[Piece]:
        return map(as_handed_out, range(k + 1, min((i for i in pairs if i > k), default=len(sheet))))

    lost = lost_after(-1)
    for j, cell in enumerate(cells):
        unit, code, k = Unit(path, j + 1), cell.text if cell.kind == "code" else "", known.get(j)
        if k is not None:
            yield from lost
            lost = lost_after(k)
        if k is None or sheet[k].question:
            yield Piece(unit, code, "own", owners.get(j, ""))
        elif is_same_text(cell, sheet[k]):
            yield Piece(unit, code, "given")
        else:
            yield as_handed_out(k)
            yield Piece(unit, code, "edited")
    yield from lost
