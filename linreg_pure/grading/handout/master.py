"""The instructor's notebook as questions. It is written for nbgrader, for otter, or with markers alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import LinRegError
from ..assignment.keys import spelling
from ..model import NotebookCell
from ..work.sources import UNREADABLE
from ..work.submission import is_notebook
from .markers import MarkedLine, Split, announcement, split, withheld_from
from .otter import Sorted, files_in, otter_setting, points_in, sorted_cells
from .sheets import cells_in

STATED_POINTS = re.compile(r"(?i)[(\[] *(\d+(?:\.\d+)?) *(?:points?|pts?|marks?)\.? *[)\]]")
MADE_UP = re.compile(r"|cell_\w+|[0-9a-f]{16,}")  # a name that is none, or that a tool has drawn


@dataclass
class Exercise:
    """One question. `cells` are the places of its answer among the master's cells, and `tests` likewise."""

    name: str = ""
    points: float | None = None
    is_manual: bool = False
    cells: list[int] = field(default_factory=list)
    tests: list[int] = field(default_factory=list)


class MasterCell(NamedTuple):
    cell: NotebookCell
    parts: Split
    is_handed_out: bool = True

    @property
    def is_marked(self) -> bool:
        """A text that only announces an answer may be from a student's notebook as well."""
        is_announced = announcement(self.cell) is not None and not self.parts.having("marker").strip()
        return self.parts.has_answer and not is_announced

    @property
    def solved(self) -> str:
        """In code the markers and the prompts stay, since they may open or close a string."""
        if self.cell.kind == "code" and self.is_handed_out:
            return self.parts.having("given", "answer", "prompt", "marker")
        return self.parts.having("given", "answer")


class Master(NamedTuple):
    cells: list[MasterCell]
    exercises: list[Exercise]
    files: list[str]  # that otter is told to hand out

    def with_texts(self, texts: Iterator[str]) -> list[NotebookCell]:
        questions = {k: exercise.name for exercise in self.exercises for k in exercise.cells}
        cells = (each.cell._replace(question=questions.get(k, "")) for k, each in enumerate(self.cells))
        return [cell._replace(text=text) for cell, text in zip(cells, texts)]

    def handed_out(self) -> list[NotebookCell]:
        cells = self.with_texts(each.parts.handed_out if each.is_handed_out else "" for each in self.cells)
        return [cell for cell in cells if cell.text.strip() or cell.question]

    def solved(self) -> list[NotebookCell]:
        """As a student with the instructor's answers would hand it in. Every cell keeps its number."""
        return self.with_texts(each.solved for each in self.cells)

    def whole(self) -> list[NotebookCell]:
        """With its tests too."""
        return self.with_texts(each.cell.text for each in self.cells)


def master_at(path: Path) -> Master | None:
    """None unless it is a notebook with solution markers."""
    if not (is_notebook(path) and path.is_file()):
        return None
    try:
        master = read_master(path.read_bytes())
    except LinRegError as error:
        raise LinRegError(f"{path}, {error}") from None
    except UNREADABLE:  # the loader will say why
        return None
    return master if master.exercises and any(each.is_marked for each in master.cells) else None


def read_master(data: bytes) -> Master:
    """One reader serves all three ways of writing, since real notebooks mix them."""
    found, master = list(sorted_cells(cells_in(data))), Master([], [], [])
    for k, each in enumerate(found):
        master.cells.append(master_cell(each))
        if each.opens == "QUESTION":
            is_manual = otter_setting(each.settings, "manual").lower() == "true"
            name = otter_setting(each.settings, "name")
            master.exercises.append(Exercise(name, points_in(each.settings), is_manual))
        master.files.extend(files_in(each.settings))
        add_to_exercises(master, k, each.block)
    for exercise in master.exercises:
        settle_block(master, exercise, found)
    settle_points(master, has_tool=any(each.opens or for_nbgrader(each.cell) for each in found))
    name_exercises(master.exercises)
    return master


def for_nbgrader(cell: NotebookCell) -> dict[str, Any]:
    return dict(cell.saved["metadata"].get("nbgrader") or {})


def master_cell(each: Sorted) -> MasterCell:
    cell = each.cell
    if each.block in ("TESTS", "DROPPED"):
        return MasterCell(cell, Split([MarkedLine("hidden", line) for line in cell.text.split("\n")]), False)
    is_tagged = for_nbgrader(cell).get("solution") or "solution" in (cell.saved["metadata"].get("tags") or [])
    return MasterCell(cell, split_cell(cell, bool(is_tagged)))


def split_cell(cell: NotebookCell, is_answer: bool) -> Split:
    """A cell that `is_answer` is withheld whole, and another from an announcement on. Markers win."""
    try:
        parts = split(cell.text, cell.kind == "code")
    except LinRegError as error:
        raise LinRegError(f"cell {cell.number}: {error}") from None
    start = 0 if is_answer else announcement(cell)
    if start is None or parts.has_answer or parts.asks:
        return parts
    answer = withheld_from(start, cell.text, cell.kind == "code")
    return Split(parts.lines[:start] + answer)


def add_to_exercises(master: Master, k: int, block: str) -> None:
    """A cell opens a question, belongs to one above it, or is given."""
    (cell, parts, _), exercises = master.cells[k], master.exercises
    own = for_nbgrader(cell)
    name, points = str(own.get("grade_id", "")), float(own.get("points") or 0)
    if block in ("PROMPT", "SOLUTION", "TESTS") and exercises:
        (exercises[-1].tests if block == "TESTS" else exercises[-1].cells).append(k)
    elif own.get("task") or (own.get("solution") and own.get("grade")):
        exercises.append(Exercise(name, points, True, [k] if own.get("solution") else []))
    elif own.get("grade"):
        for exercise in (tested := last_tested(master)):
            exercise.tests.append(k)
            exercise.points = (exercise.points or 0) + points / len(tested)
    elif own.get("solution") or asks_something(cell, parts):
        exercises.append(Exercise(name, cells=[k]))


def last_tested(master: Master) -> list[Exercise]:
    """Those that share the points of a test of nbgrader's: the answers between it and the tests before."""
    if not (automatic := [exercise for exercise in master.exercises if not exercise.is_manual]):
        return master.exercises[-1:]
    return [exercise for exercise in automatic if exercise.tests == automatic[-1].tests]


def asks_something(cell: NotebookCell, parts: Split) -> bool:
    """An import that only the solution needs is no question."""
    answer = [line for line in parts.having("answer").split("\n") if line.strip()]
    only_imports = bool(answer) and all(re.match(r"(from \S+ )?import ", line) for line in answer)
    return parts.asks and not (cell.kind == "code" and only_imports)


def settle_block(master: Master, exercise: Exercise, found: list[Sorted]) -> None:
    """In otter's solution block all text is withheld. So is all code, unless some of it has markers."""
    block = [k for k in exercise.cells if found[k].block == "SOLUTION"]
    is_marked = any(master.cells[k].parts.has_answer and found[k].cell.kind == "code" for k in block)
    has_place = any(found[k].block == "PROMPT" for k in exercise.cells)  # to write a text in
    for k in block:
        cell = found[k].cell
        parts = split_cell(cell, cell.kind != "code" or not is_marked)
        if cell.kind != "code" and has_place:
            parts = Split([line._replace(gap=None) for line in parts.lines])
        has_place |= cell.kind != "code"
        master.cells[k] = MasterCell(cell, parts)
        if not (parts.has_answer or parts.asks):
            exercise.cells.remove(k)


def settle_points(master: Master, has_tool: bool) -> None:
    """To nbgrader and otter an answer with no test is worth nothing. If that holds of all, each gets 1."""
    for points, sharing in [] if has_tool else stated_points(master):
        for exercise in sharing:
            exercise.points = points / len(sharing)
    for exercise in (exercise for exercise in master.exercises if exercise.points is None):
        stated = sum(points_in(master.cells[k].cell.text) or 0 for k in exercise.tests)
        exercise.points = stated or float(bool(exercise.tests or exercise.is_manual or not has_tool))
    if not any(exercise.points for exercise in master.exercises):
        for exercise in master.exercises:
            exercise.points = 1


def stated_points(master: Master) -> list[tuple[float, list[Exercise]]]:
    """Points in a heading are shared by the answers in its section. Any others are for the next answer."""
    found: list[tuple[float, list[Exercise]]] = []
    exercises = {max(exercise.cells): exercise for exercise in master.exercises if exercise.cells}
    is_open, depth = False, 0  # whether the latest points can go to more answers, and their heading's level
    for k, each in enumerate(master.cells):
        for line in each.parts.handed_out.split("\n"):
            level = len(line) - len(line.lstrip("#")) if each.cell.kind != "code" else 0
            if stated := STATED_POINTS.findall(line):
                found.append((float(stated[-1]), []))
                is_open, depth = True, level
            elif 0 < level <= depth and found[-1][1]:
                is_open = False
        if is_open and k in exercises:
            found[-1][1].append(exercises[k])
            is_open = depth > 0
    return found


def name_exercises(exercises: list[Exercise]) -> None:
    taken = {"assignment"}
    for number, exercise in enumerate(exercises, 1):
        name = spelling(" ".join(re.findall(r"[^\W_]+", exercise.name)))
        name = f"question_{number}" if MADE_UP.fullmatch(name) else name
        exercise.name = name if name not in taken else f"{name}_{number}"
        taken.add(exercise.name)
