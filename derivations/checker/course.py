"""What an instructor gives: a course's notation, and a goal of their own. Both are files of plain lines."""

import re
from dataclasses import dataclass
from pathlib import Path

from derivations.checker.errors import InputError
from derivations.checker.grammar.lines import line_of
from derivations.checker.judging.goals import Goal
from derivations.checker.judging.outcomes import Fails, Step
from derivations.checker.judging.policy import HOLDING, STATED
from derivations.checker.judging.steps import walked
from derivations.checker.judging.targets import Target
from derivations.checker.notation.settling import settled
from derivations.checker.outline.chains import Chain, chains
from derivations.checker.outline.problems import problems
from derivations.checker.reading.documents import read, text_of
from derivations.checker.report.wording import message
from derivations.engine.expressions import Equation

_KEYWORD = re.compile(r"^[ \t]*(given|via|show)\b:?", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Handouts:
    """The `chains` are the declarations, definitions and givens with which the student's work starts."""

    chains: list[Chain]
    names: frozenset[str]
    goal: Goal | None

    @staticmethod
    def read(goal: str | Path | None, notation: Path | None) -> "Handouts":
        found = Handouts([], frozenset(), Goal.of(goal) if isinstance(goal, str) else None)
        if notation:
            found = found._with_file(notation, is_goal=False)
        return found._with_file(goal, is_goal=True) if isinstance(goal, Path) else found

    def _with_file(self, path: Path, is_goal: bool) -> "Handouts":
        own, names, keywords = _read(path, self.names)
        marked = {
            word: [chain for chain in own if keywords.get(chain.row.line) == word]
            for word in ("given", "via", "show")
        }
        if not is_goal and keywords:
            raise InputError(f"{path.name}: a notation has no goal in it")
        for chain in marked["given"]:
            chain.row.lead = "assume"
        asked = [*marked["via"], *marked["show"]]
        start = [*self.chains, *(chain for chain in own if chain not in asked)]
        context = walked(settled(problems(asked, start, is_declared=True, goal={})[0]))
        for step in context.steps:
            if step.verdict not in STATED + HOLDING:
                is_asked = (
                    isinstance(step.outcome, Fails) and not step.outcome.clash and step.row.line in keywords
                )
                why = (
                    "this does not follow from what is given, so it cannot be a goal"
                    if is_asked
                    else message(step, False)
                )
                raise InputError(f"{path.name}, {step.row.place}: {why}")
        if not is_goal:
            return Handouts(start, names, self.goal)
        if len(marked["show"]) != 1:
            raise InputError(f"{path.name}: a goal has one line that begins with `show`")
        given, vias, ends = (
            [_equation(path, chain, context.steps) for chain in marked[word]] for word in marked
        )
        end, *passed = (Target(each, tuple(given)) for each in (*ends, *vias))
        return Handouts(start, names, Goal(path.stem, (end,), tuple(passed)))


def _read(path: Path, names: frozenset[str]) -> tuple[list[Chain], frozenset[str], dict[int, str]]:
    """Its chains, its names of several letters, and the keyword on each line that has one."""
    try:
        content = re.sub(r"\r\n?", "\n", text_of(path))
    except (OSError, InputError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    keywords = {
        content.count("\n", 0, found.end()) + 1: found[1].lower() for found in _KEYWORD.finditer(content)
    }
    document = read(_KEYWORD.sub(lambda found: " " * len(found[0]), content), ".txt", names)
    for row in document.rows:
        row.is_handed_out, row.before = True, ""
    return chains([line_of(row) for row in document.rows]), document.names, keywords


def _equation(path: Path, chain: Chain, steps: list[Step]) -> Equation:
    found = next((step.statement for step in steps if step.statement and step.row is chain.row), None)
    sides = [each.sound for each in found.formulas] if found else []
    if len(sides) != 2 or sides[0] is None or sides[1] is None or chain.sides[1].sign != "=":
        raise InputError(
            f"{path.name}, {chain.row.place}: expected one equation, whose names are all declared"
        )
    return Equation(sides[0], sides[1])
