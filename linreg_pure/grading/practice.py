"""What the cell under each question of a handout calls. It needs the practice file, and not the solution."""

import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import LinRegError
from .assignment.file import PRACTICE, Assignment, load_assignment
from .grades import TaskGrade, text_html
from .handout.places import places_in
from .live import check
from .marking.practice_key import Seal
from .marking.values import graded, how_it_differs
from .marking.write_ups import find
from .marking.written import answer_alone
from .model import CALLS, DERIVATION, VALUE, Section
from .running.child.snapshots import evaluated
from .work.loaded import Namespace
from .work.submission import Submission, disk_file

LATER = "Whether it is right is decided when it is marked."


class Undecided(str):
    """Words that stand in the place of a verdict."""


@dataclass(frozen=True)
class Practised:
    """What is said of each task of one question: a verdict, or only words."""

    results: list[Any]

    @property
    def passed(self) -> bool:
        """A task that gets only words is not known to pass."""
        verdicts = [result for result in self.results if not isinstance(result, str)]
        return self.is_decided and all(verdict.passed for verdict in verdicts)

    @property
    def is_decided(self) -> bool:
        return not any(isinstance(result, Undecided) for result in self.results)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return "\n".join(map(str, self.results))

    def _repr_html_(self) -> str:
        return "".join(text_html(r) if isinstance(r, str) else r._repr_html_() for r in self.results)


def practise(handout: str, question: str) -> Practised:
    """Check the answer to one question of the notebook that calls this. `handout` is that notebook's name."""
    path, space = Path(handout + PRACTICE), sys._getframe(1).f_globals
    if not path.is_file():
        lack = Undecided(f"This cell needs {path}, which came with the notebook, in {Path.cwd()}.")
        return Practised([lack])
    assignment = load_assignment(path)
    sections = [section for section in assignment.sections.values() if section.question == question]
    if not sections:
        raise LinRegError(f"{path} has no question {question!r}")
    return Practised(
        [result for section in sections for result in results_for(assignment, path, section, space)]
    )


def results_for(assignment: Assignment, path: Path, section: Section, space: Namespace) -> list[Any]:
    if section.task == DERIVATION:
        return checked_as_saved(assignment, section)
    seals = [Seal(*seal) for seal in assignment.practice["seals"].get(section.name, [])]
    if section.task == VALUE:
        return [against_seals(section, seals, space)]
    names = section.names or section.call.steps[0].names
    if not (function := next((space[name] for name in names if callable(space.get(name))), None)):
        return [graded(section, False, f"There is no function {names[0]} yet. Run the cell that defines it.")]
    if section.task == CALLS:
        return [against_seals(section, seals, space)]
    if section.practice == "full":
        return [check(function, path, section.name)]
    return [Undecided(f"{names[0]} is defined. {LATER}")]


def against_seals(section: Section, seals: list[Seal], space: Namespace) -> TaskGrade | str:
    """With `practice = form` a seal has no digest, since trying each choice would give the answer."""
    values = [evaluated(seal.expression, space) for seal in seals]
    said = [
        how_it_differs(seal.expression, value, seal.form)
        for seal, value in zip(seals, values)
        if value.problem
        or value.form != seal.form
        or (seal.digest and not seal.fits(value, section.tolerance))
    ]
    if said and section.other_answers == "ask":
        said.append("If you have another right answer, keep it: a person will look.")
    if said or (seals and all(seal.digest for seal in seals)):
        return graded(section._replace(feedback="full"), not said, "\n".join(said))
    found = "has the form that is asked for" if seals else "is defined, but cannot be tried here"
    return Undecided(f"{', '.join(section.names)} {found}. {LATER}")


def checked_as_saved(assignment: Assignment, section: Section) -> list[Any]:
    """A running notebook cannot see its own text cells, so they are read from its file."""
    newest = sorted(Path().glob("*.ipynb"), key=lambda path: path.stat().st_mtime, reverse=True)
    found = (places_in(assignment, alone(path), []).get(section.question) for path in newest)
    if not (placed := next(filter(None, found), None)):
        return [Undecided(f"This cell reads the notebook's file, and there is none in {Path.cwd()}. {LATER}")]
    saved = (
        f"This is {placed.script.path} as it was last saved. After a change, save it and run this cell again."
    )
    write_ups = find(section, {PurePosixPath(placed.script.path): answer_alone(placed)}, []).write_ups
    if not write_ups:
        return [Undecided("Save the notebook first. As it was last saved, your answer has no equation.")]
    suffix, text = write_ups[0].for_checker()
    given = assignment.practice["goals"].get(section.name, {})
    with tempfile.TemporaryDirectory() as folder:
        files = {key: Path(folder, f"{section.name}.{key}") for key in given}
        for key, file in files.items():
            file.write_text(given[key], encoding="utf-8")
        goal = files.get("goal", section.goal) if section.practice == "full" else None
        try:
            result = import_module("derivations").check(
                text, goal, hints=True, notation=files.get("notation"), suffix=suffix
            )
        except ValueError as error:
            return [Undecided(f"It cannot be checked: {error}."), saved]
        except ModuleNotFoundError as error:
            return [Undecided(f"This cell needs {error.name}: run %pip install {error.name} in a cell.")]
    if goal:
        return [result, saved]
    return [result, Undecided(f"Only the steps were checked, and not the answer. {LATER}"), saved]


def alone(path: Path) -> Submission:
    return Submission(path.name, lambda: [disk_file(path, Path())])
