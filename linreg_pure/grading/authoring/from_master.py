"""From a notebook with solution markers to an assignment. Each answer becomes one task or several."""

import math
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ...text import how_many
from ..assignment.file import path_from
from ..assignment.keys import paths_text, spelling
from ..handout.master import Exercise, Master, MasterCell
from ..handout.sheets import SHEETS
from ..model import CALLS, DERIVATION, MANUAL, VALUE, Section
from .definitions import snake_case
from .draft import Draft
from .rehearsal import MEMORY, Rehearsal
from .trials import Keys

SLOWER = 10  # times the solution's slowest statement, that a student's may take
MOST_ERRORS = 5  # that are shown. A name that is missing mostly follows from an earlier error
CUT_SHORT = (
    "All of cell {} from the start of its answer is withheld. If some of that is for students, use markers."
)
ASK = {"other_answers": "ask"}


class Proposal(NamedTuple):
    """A task for some part of an answer. With no keys, that part is left to a person."""

    name: str
    keys: Keys
    remarks: list[str]
    goal: str = ""  # the text of the goal file that it names


def for_a_person(reason: str) -> Proposal:
    return Proposal("", {}, [reason])


def draft_master(solution: Path, master: Master, folder: Path, sandbox: bool | None) -> Draft:
    seen = Rehearsal(solution.resolve(), master, sandbox)
    dealt, shown = seen.dealt, "\n".join(cell.text for cell in master.handed_out())
    result = Draft(shared={"handout": SHEETS, "memory_limit": str(MEMORY), **dealt.shared}, cases=dealt.cases)
    if seen.assignment.files:
        result.shared["files"] = paths_text(path_from(folder, file) for file in seen.assignment.files)
    for name, heading in dealt.headings.items():
        if all(line.strip() in shown for line in heading.docstring.split("\n")):
            result.headings[name] = heading
    result.reaches = {t.name: dealt.reaches[t.name] for t in seen.targets if t.name in dealt.reaches}
    errors = [found for _, found in seen.first.errors]
    causes = errors[:1] + [found for found in errors[1:] if not found.text.startswith(NameError.__name__)]
    result.troubles = [f"The notebook stops with an error here: {found}" for found in causes[:MOST_ERRORS]]
    result.troubles += [CUT_SHORT.format(each.cell.number) for each in master.cells if is_cut_short(each)]
    for exercise in master.exercises:
        add_tasks(result, exercise, list(proposals(seen, exercise)), {target.name for target in seen.targets})
    return result


def is_cut_short(each: MasterCell) -> bool:
    """An announced answer has no end, so of several paragraphs the last may be meant for students."""
    is_within = each.parts.has_answer and not each.is_marked and each.parts.having("given").strip()
    return bool(is_within) and "\n\n" in each.parts.having("answer").strip()


def add_tasks(result: Draft, exercise: Exercise, proposed: list[Proposal], dealt: set[str]) -> None:
    """A question's points are shared equally among its tasks. The `dealt` functions keep their names."""
    tasks, points = [proposal for proposal in proposed if proposal.keys], exercise.points or 0
    reasons = [reason for proposal in proposed if not proposal.keys for reason in proposal.remarks]
    if (reasons or not tasks) and points:
        tasks.append(Proposal(exercise.name, {"task": MANUAL}, reasons))
    if not tasks:
        result.left_out[exercise.name] = "it has no points, and nothing that can be checked"
    for number, (name, keys, remarks, goal) in enumerate(tasks):
        name, share = spelling(name), round(points / (len(tasks) - number), 4)
        while "call" not in keys and name in {"assignment", *result.sections, *dealt}:
            name += "_2"
        question = {"question": exercise.name} if exercise.cells else {}
        result.sections[name], result.remarks[name] = keys | question | {"points": f"{share:g}"}, remarks
        result.files |= {keys["goal"]: goal} if goal else {}
        points -= share


def proposals(seen: Rehearsal, exercise: Exercise) -> Iterator[Proposal]:
    if not exercise.cells:
        yield for_a_person("It has no cell for an answer.")
    elif exercise.name not in seen.asked:
        yield from as_derivation(seen, exercise)
    elif error := seen.errors.get(exercise.name):
        yield for_a_person(f"Its cell stops with an error: {' '.join(error.text.split())}")
    else:
        for name in seen.asked[exercise.name].functions:
            yield from as_function(seen, exercise.name, name)
        yield from as_variables(seen, exercise.name)
        if seen.asked[exercise.name].has_picture:
            yield for_a_person("It draws a picture.")


def as_function(seen: Rehearsal, question: str, name: str) -> Iterator[Proposal]:
    """A class may have a task for each method."""
    if targets := [t for t in seen.targets if (t.question, t.steps[0].name) == (question, name)]:
        for t in targets:
            yield Proposal(t.name, seen.dealt.sections[t.name], seen.dealt.remarks.get(t.name, []))
    elif calls := seen.calls(question, name):
        keys = {"task": CALLS, "names": name} | (ASK if name in seen.asked[question].draws else {})
        remark = f"It gets only the notebook's {how_many(len(calls), 'call')} of it."
        yield Proposal(snake_case(name), keys, [remark])
    else:
        why = seen.dealt.left_out.get(name, "no call of it in the notebook has one answer to compare")
        yield for_a_person(f"{name} cannot be marked by running it: {why.splitlines()[0]}.")


def as_variables(seen: Rehearsal, question: str) -> Iterator[Proposal]:
    """What is only typed in is a choice. Unless it is one word, the question may allow other choices."""
    asked, names, typed = seen.asked[question], [], list[object]()
    for name, value in seen.variables(question):
        if value.problem:
            yield for_a_person(f"{name} is {value.problem}.")
        else:
            names.append(name)
            typed += asked.typed[name] if value.form == str(len(asked.typed.get(name, []))) else []
    keys = {"task": VALUE, "names": ", ".join(names)} | ({"practice": "form"} if typed else {})
    if asked.draws or asked.is_open or typed[1:] or any(type(x) in (int, float) for x in typed):
        keys |= ASK
    if (seconds := math.ceil(SLOWER * seen.first.slowest)) > Section._field_defaults["time_limit"]:
        keys["time_limit"] = str(min(seconds, 600))
    if names:
        yield Proposal(names[0].strip("_") if question.startswith("question_") else question, keys, [])


def as_derivation(seen: Rehearsal, exercise: Exercise) -> Iterator[Proposal]:
    cells = [seen.master.cells[k] for k in exercise.cells]
    working = "\n\n".join(each.parts.having("answer").strip() for each in cells)
    has_formulas = working.count("=") >= 2 and ("$" in working or "\\" in working)
    if not has_formulas or any(each.cell.kind == "code" for each in cells):
        return
    question = seen.reader.question_text(exercise)
    try:
        goal = import_module("derivations.checker.goal_drafts").drafted(question, working)
    except ModuleNotFoundError as error:
        yield for_a_person(f"The checker of derivations needs {error.name}, which is not installed.")
    except ValueError as error:
        yield for_a_person(f"The checker cannot mark it: {error}.")
    else:
        keys = {"task": DERIVATION, "goal": goal.id or f"goals/{exercise.name}.goal"}
        keys |= {"practice": "full"} if goal.text and goal.is_in_question else {}
        yield Proposal(exercise.name, keys, [], goal.text)
