"""A handout: the notebook with a cell to check each answer, the practice file, and the course's files."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..assignment.file import PRACTICE, Assignment, saved_json, sections_text
from ..assignment.keys import read_sections
from ..grader import Grader
from ..handout.course_files import course_files
from ..handout.master import Master
from ..handout.sheets import SHEETS, notebook_text, sheets_json, sheets_text, with_marks
from ..marking.notebook_key import is_steady
from ..marking.practice_key import Seal, practice_cases, sealed
from ..model import CALLS, DERIVATION, MANUAL, OWN, VALUE, NotebookCell, Section, Sheets, Snapshot
from ..running.child.replay import Lookout
from ..tasks import TASKS
from .asked import Reader

FOLDER = "handout"
MOST_SEALED_CALLS = 3
CHECK_CELL = """\
# Run this cell to check your answer.
import linreg_pure.grading

linreg_pure.grading.practise({}, {})"""


def practised(assignment: Assignment) -> list[Section]:
    return [
        s for s in assignment.sections.values() if s.question and s.task != MANUAL and s.practice != "none"
    ]


def sheets_of(master: Master, name: str, assignment: Assignment) -> Sheets:
    """A check cell states the conventions that the solution settles, since the question may not."""
    given, sections, cells = master.handed_out(), practised(assignment), []
    ends = {cell.question: k for k, cell in enumerate(given)}
    for k, cell in enumerate(given):
        cells.append(cell)
        own = [section for section in sections if section.question == cell.question]
        if own and ends[cell.question] == k:
            terms = [f"# {term}\n" for s in own if s.task in TASKS for term in TASKS[s.task].remarks(s)]
            words = (json.dumps(word, ensure_ascii=False) for word in (Path(name).stem, cell.question))
            cells.append(NotebookCell("code", "".join(terms) + CHECK_CELL.format(*words)))
    return {name: with_marks(name, cells)}


def handout_files(master: Master, assignment: Assignment, sandbox: bool | None) -> dict[str, bytes]:
    """By their paths from the assignment's folder."""
    assert assignment.solution
    name = assignment.solution.name
    sheets = sheets_of(master, name, assignment)
    grader = Grader(assignment._replace(sheets=sheets), sandbox=sandbox)
    files = {str(file.name): file.data for file in course_files(assignment)}
    files[name] = notebook_text(sheets[name], is_locked=True).encode()
    if practised(assignment):
        files[Path(name).stem + PRACTICE] = json.dumps(practice_record(master, grader)).encode()
    return {
        SHEETS: sheets_text(sheets).encode(),
        **{f"{FOLDER}/{name}": data for name, data in files.items()},
    }


def is_out_of_date(master: Master, assignment: Assignment) -> bool:
    assert assignment.solution and assignment.handout
    name = assignment.solution.name
    practice = assignment.handout.with_name(FOLDER) / (Path(name).stem + PRACTICE)
    if practice.exists() and saved_json(practice)["assignment"] != practice_text(assignment):
        return True
    return sheets_json(sheets_of(master, name, assignment)) != sheets_json(assignment.sheets)


def practice_record(master: Master, grader: Grader) -> dict[str, object]:
    assignment = grader.assignment
    sections = practised(assignment)
    own = [section for section in assignment.sections.values() if section.task == OWN]
    return {
        "format": 1,
        "assignment": practice_text(assignment),
        "notebooks": sheets_json(assignment.sheets),
        "cases": {
            s.name: practice_cases(grader.question(s, "practice")) if s in sections else [[], []] for s in own
        },
        "seals": seals_for(master, grader, sections),
        "goals": {s.name: dict(goal_texts(s)) for s in sections if s.task == DERIVATION},
    }


def practice_text(assignment: Assignment) -> str:
    """The assignment file without its comments, its paths, and the cases that the instructor wrote."""
    written = read_sections(assignment.text)
    is_path = re.compile(r"solution|handout|files|notation|case\..*")
    for name, keys in written.items():
        written[name] = keys = {key: value for key, value in keys.items() if not is_path.fullmatch(key)}
        if (section := assignment.sections.get(name)) and section.task == DERIVATION:
            is_named = section.practice == "full" and (name, "goal") not in assignment.checker_files
            keys |= {"goal": section.goal if is_named else name, "practice": section.practice}
    written["assignment"]["solution"] = "."
    return sections_text(written)


def goal_texts(section: Section) -> Iterator[tuple[str, str]]:
    """Where only the steps are checked, a goal lends its letters and definitions, and keeps its answer."""
    notation = Path(section.notation).read_text(encoding="utf-8-sig") if section.notation else ""
    if Path(section.goal).is_absolute():
        lines = Path(section.goal).read_text(encoding="utf-8-sig").split("\n")
        goal = "\n".join(line for line in lines if not line.lstrip().startswith("#"))
        if section.practice == "full":
            yield "goal", goal
        else:
            notation += "\n" + re.split(r"(?im)^\s*(?:given|via|show)\b", goal)[0]
    if notation.strip():
        yield "notation", notation


def seals_for(master: Master, grader: Grader, sections: list[Section]) -> dict[str, list[Seal]]:
    """Of each variable; and of those calls of a `task = calls` that can be made just after its answer."""
    key = grader.notebook_key
    found = {s.name: list(zip(s.names, key.values[s.name])) for s in sections if s.task == VALUE}
    if called := [section for section in sections if section.task == CALLS]:
        script = key.scripts[called[0].question]
        reader = Reader(master, script.path)
        watched = {s.name: Lookout(s.question, tuple(reader.visible_calls(s.names[0]))) for s in called}
        first, second = (key.run(script, watched, seed).values for seed in (0, 1))
        for name, watch in watched.items():
            tried = zip(watch.expressions, first[name], second[name])
            found[name] = [(call, a) for call, a, b in tried if is_steady(b, a)][:MOST_SEALED_CALLS]
    return {s.name: [seal_for(s, *pair) for pair in found[s.name]] for s in sections if s.name in found}


def seal_for(section: Section, expression: str, right: Snapshot) -> Seal:
    if section.practice == "full" and not right.is_tiny:
        return sealed(expression, right, section.tolerance)
    return Seal(expression, right.form, "", "", [])
