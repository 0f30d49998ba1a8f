"""A student's own text in the report: their code with its faulty lines and edits, and their derivation."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from typing import Any

from ...errors import LinRegError
from ...text import printable
from ..grades import TaskGrade
from ..model import Unit
from ..work.sources import UNREADABLE, parts
from ..work.submission import Submission, is_code, usual_ending

MOST_LINES = 400  # of one student's code
WIDEST = 300  # characters of a line
AROUND = 15  # lines shown on each side of a faulty line that is in no function
STARTS_A_BLOCK = re.compile(r"[^\s#)\]}]")
MATHML = re.compile(  # these tags and escaped text, and nothing else, whatever a saved grade may hold
    r'(?:[^<>]|<math displaystyle="true">'
    r"|</?m(?:ath|i|n|o|text|row|sub|sup|frac|sqrt|over|under|underover|table|tr|td)>)*"
)

Saved = Mapping[str, Any]


def text(words: str) -> str:
    return html.escape(printable(words))


def unit_of(place: Saved) -> Unit:
    return Unit(place.get("file") or "", place.get("cell"))


class WorkText:
    """The lines of a submission's code, and of the files that hold its derivations. Nothing is run."""

    def __init__(self, submission: Submission, tasks: list[TaskGrade]) -> None:
        self.lines: dict[Unit, list[str]] = {}
        self.code: list[Unit] = []
        written = {step.get("file") for task in tasks for step in task.steps}
        with suppress(LinRegError):  # the grade says why
            for path, data in submission.contents([]):
                if is_code(path) or str(path) in written:
                    self.add(str(usual_ending(path)), data, is_code(path))

    def add(self, name: str, data: bytes, may_be_code: bool) -> None:
        try:
            found = parts(name, data)
        except UNREADABLE:
            return
        for part in found:
            self.lines[Unit(name, part.cell)] = part.text.rstrip().split("\n")
            if may_be_code and part.kind == "code" and part.text.strip():
                self.code.append(Unit(name, part.cell))

    def line(self, place: Saved) -> str:
        return "".join(self.lines.get(unit_of(place), [])[place["line"] - 1 : place["line"]])


def code_listing(work: WorkText, tasks: list[TaskGrade], graded: set[str]) -> str:
    """`graded` are the names of the functions that were asked for, which come first if not all fits."""
    faulty: dict[tuple[Unit, int], list[str]] = defaultdict(list)
    mended: dict[tuple[Unit, int], list[str]] = {}  # by the last line that an edit replaces
    for task in tasks:
        for place in [*task.lines, *task.edits]:
            faulty[unit_of(place), place["line"]] += [task.task]
        for edit in task.edits:
            mended[unit_of(edit), replaced(edit)[-1]] = new_rows(edit)
            for number in replaced(edit):
                faulty.setdefault((unit_of(edit), number), [])
    shown, pieces = chosen(work, set(faulty), graded), []
    for unit in work.code:
        rows, previous = [], 0
        for number in sorted(shown[unit]):
            rows += [row("", "gap", "⋮")] if number > previous + 1 else []
            kind, blamed = ("faulty" if (unit, number) in faulty else ""), faulty.get((unit, number), [])
            rows.append(row(work.lines[unit][number - 1], kind, number, ", ".join(dict.fromkeys(blamed))))
            rows += mended.get((unit, number), [])
            previous = number
        pieces += [f'<h4>{text(str(unit))}</h4><pre class="code">{"".join(rows)}</pre>'] if rows else []
    if hidden := sum(len(work.lines[unit]) - len(shown[unit]) for unit in work.code):
        pieces.append(f'<p class="aside">{hidden:,} more lines are not shown.</p>')
    return "".join(pieces)


def chosen(work: WorkText, faulty: set[tuple[Unit, int]], graded: set[str]) -> dict[Unit, set[int]]:
    """The numbers of the lines to show: all, or else the faulty ones and as many functions as fit."""
    if sum(len(work.lines[unit]) for unit in work.code) <= MOST_LINES:
        return {unit: set(range(1, len(work.lines[unit]) + 1)) for unit in work.code}
    shown: dict[Unit, set[int]] = {unit: set() for unit in work.code}
    for unit, number in faulty:
        if unit in shown:
            shown[unit].update(
                range(max(number - AROUND, 1), min(number + AROUND, len(work.lines[unit])) + 1)
            )
    found = [
        (name, unit, numbers) for unit in work.code for name, numbers in top_level_blocks(work.lines[unit])
    ]
    room = MOST_LINES
    for _, unit, numbers in sorted(found, key=lambda definition: definition[0] not in graded):
        shown[unit].update(numbers[:room])
        room = max(room - len(numbers), 0)
    return shown


def top_level_blocks(lines: list[str]) -> Iterator[tuple[str, range]]:
    starts = [k for k, line in enumerate(lines) if STARTS_A_BLOCK.match(line)]
    for start, end in zip(starts, [*starts[1:], len(lines)]):
        if head := re.match(r"(?:def|class) +(\w+)", lines[start]):
            yield head[1], range(start + 1, end + 1)


def replaced(edit: Saved) -> range:
    """The numbers of the lines that an edit replaces."""
    return range(edit["line"], edit["line"] + edit["old"].count("\n") + 1)


def new_rows(edit: Saved) -> list[str]:
    return [row(line, "mended", "+") for line in (edit["new"] or "(removed)").split("\n")]


def row(line: str, kind: str, number: int | str, remark: str = "") -> str:
    line = line.expandtabs(4)
    line = line if len(line) <= WIDEST else line[:WIDEST] + " …"
    attributes = (f' class="{kind}"' if kind else "") + (f' data-task="{text(remark)}"' if remark else "")
    return f'<span data-n="{number}"{attributes}>{text(line)}\n</span>'


def edit_listing(task: TaskGrade) -> str:
    """What mends one task, by itself."""
    pieces = []
    for edit in task.edits:
        old = [row(line, "faulty", number) for number, line in zip(replaced(edit), edit["old"].split("\n"))]
        rows = old + new_rows(edit)
        heading = f"The edit that mends it, in {text(str(unit_of(edit)))}"
        pieces.append(f'<h4>{heading}</h4><pre class="code edit">{"".join(rows)}</pre>')
    return "".join(pieces)


def derivation_listing(steps: Iterable[Saved], work: WorkText) -> str:
    """Each line typeset and as it was written, and beside it the verdict on each of its steps."""
    rows = []
    for (unit, number), group in groupby(steps, lambda step: (unit_of(step), step["line"])):
        own = list(group)
        verdicts = "".join(
            f'<div class="{text(step["verdict"].replace(" ", "-"))}"><b>{text(step["verdict"])}</b> '
            f"{text(step.get('message') or '')}</div>"
            for step in own
        )
        formulas = [step["mathml"] for step in own if "mathml" in step and MATHML.fullmatch(step["mathml"])]
        typeset = "".join(f'<div class="typeset">{printable(formula)}</div>' for formula in formulas)
        written = f'<div class="written">{text(work.line(own[0])[: 4 * WIDEST])}</div>'
        rows.append(f"<tr><th>{text(str(unit))}, line {number}<td>{typeset}{written}<td>{verdicts}\n")
    return f'<table class="steps">\n{"".join(rows)}</table>' if rows else ""
