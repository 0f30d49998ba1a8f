"""Whether a function of the solution is a built-in task, and under which conventions. Running it tells."""

import ast
import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from ..assignment.calls import parse_result
from ..assignment.effects import why_idle
from ..marking.attempt import Attempt
from ..marking.question import Question
from ..marking.survey import Reach, Survey, why_no_answer
from ..marking.verdicts import judge
from ..model import OWN, Outcome, Section
from ..tasks import TASKS, deal
from ..tasks.cases import Case
from ..tasks.layouts import layouts
from ..tasks.roles import DIVISORS, INTERCEPT_OF, result_words
from ..work.absent import bare_name
from .conventions import Replies
from .guesses import BLIND, Reading, call_text, doubt, readings
from .promises import left_open
from .samples import case_in_words
from .targets import Target
from .trials import SEED, Keys, Trials, widths

FIRST_CASES = 3  # enough to tell conventions apart. What agrees on them is then graded in full
MOST_READINGS = 30
MOST_RUNS = 600  # of one function, after which no further reading is tried
# Another answer to these comes of how the solution is written, and is not meant.
ACCIDENTS = ("integers", "mixed_types", "large_integers", "second_fit", "other_fit", "very_small", "offset")
HABITS = {
    "history": ["after", "before", "both"],
    "restarts": ["yes"],
    "order": ["given"],
    "replacement": ["no"],
}
CAUTIOUS = {"scale": "half_sse", "lam_factor": "m"}  # an α that is dealt for these is stable under all


class Recogniser:
    def __init__(self, trials: Trials) -> None:
        self.trials = trials
        self.dealt: dict[tuple[Any, ...], list[Case]] = {}
        self.near_miss = ""  # where the last function left the first task that it began to agree with
        self.has_more = False  # whether it is that task on ordinary cases, and something else on others
        self.reach = Reach(frozenset(), frozenset())  # of the last function that agreed

    def recognise(self, target: Target, docstring: str) -> Keys | None:
        self.near_miss, self.has_more = "", False
        plain_name = bare_name(target.steps[-1].name)
        named = [n for n, task in TASKS.items() if any(word in plain_name for word in task.named.split())]
        tasks = named + [name for name, task in TASKS.items() if name != OWN and not task.named]
        found = [(task, reading) for task in tasks for reading in readings(target.steps, task)]
        found = sorted(found, key=lambda pair: doubt(pair[1]))[:MOST_READINGS]
        plans = list(product([False, True], found, self.trials.containers(target)))
        plans.sort(key=lambda plan: BLIND / 2 * plan[0] + doubt(plan[1][1]))
        for is_fixed, (task, reading), container in plans:
            if self.trials.runs > MOST_RUNS:
                break
            for keys, is_line in forms(target, task, reading, is_fixed):
                left = call_text(target.steps, reading, task, is_line)
                for match in self.matches(target, left, {"task": task} | container | keys):
                    if agreed := self.agreed(target.name, match):
                        strict = self.with_habits(target.name, agreed, left_open(docstring))
                        return self.with_optional_start(target, reading, strict)
                    if self.has_more:
                        return None
        return None

    def with_optional_start(self, target: Target, reading: Reading, keys: Keys) -> Keys:
        """A θ whose default is None is also tried as that, if the solution then starts from zero."""
        parameters = [parameter for step in target.steps for parameter in step.parameters]
        defaults = [p.default for p, choice in zip(parameters, reading) if choice.role == "theta"]
        section = self.trials.section(target.name, keys)
        if not (section and defaults and defaults[0] and ast.unparse(defaults[0]) == "None"):
            return keys
        word = next(slot.word for slot in section.call.slots if slot.role == "theta")
        marked = keys | {"call": re.sub(rf"\b{word}(?=[,)])", f"{word}?", keys["call"], count=1)}
        return marked if self.passes(target.name, marked) else keys

    def with_habits(self, name: str, keys: Keys, spared: set[str]) -> Keys:
        """Students are held to these habits of the solution, and the starter tells them so."""
        for key, values in HABITS.items():
            section = self.trials.section(name, keys)
            if section and key not in spared and not why_idle(section, key, ""):
                stricter = [keys | {key: value} for value in values]
                keys = next((trial for trial in stricter if self.passes(name, trial)), keys)
        return keys

    def passes(self, name: str, keys: Keys) -> bool:
        section = self.trials.section(name, keys)
        return bool(section and judge(self.trials.session, Question(section, SEED)).passed)

    def agreed(self, name: str, keys: Keys) -> Keys | None:
        """The section, if the solution is that task on odd cases too, and wherever its branches lead.

        A kind of case that the solution was not written for is left out, for students too.
        """
        section = self.trials.section(name, keys)
        if not (section and (attempts := judge(self.trials.session, Question(section, SEED)).attempts)):
            return None
        attempt, failed = attempts[0], attempts[0].odd_failures
        if not (attempt.passed or failed):
            if not attempt.stopped:
                self.note_miss(attempt, attempt.question.cases[attempt.telling_failure])
            return None
        meant = [case for case, outcome in failed if not (case.kind in ACCIDENTS or why_no_answer(outcome))]
        self.has_more = bool(meant)
        if meant:
            self.note_miss(attempt, meant[0])
            return None
        section = section._replace(leave_out=tuple(dict.fromkeys(case.kind for case, _ in failed)))
        survey = Survey(self.trials.session, section, attempt.layout, attempt.question.cases)
        self.reach = survey.against_built_in()
        if self.reach.differs:
            self.has_more = True
            self.note_miss(attempt, self.reach.differs)
            return None
        return keys | {"leave_out": ", ".join(section.leave_out)} if failed else keys

    def note_miss(self, attempt: Attempt, case: Case) -> None:
        task, shown = attempt.question.section.task, case_in_words(attempt.question.section, case)
        self.near_miss = self.near_miss or f"It is the task {task}, but not on {shown}. Is that meant?"

    def matches(self, target: Target, left: str, keys: Keys) -> Iterator[Keys]:
        """The sections that agree with the function when it is called so, the plainest first."""
        main = TASKS[keys["task"]].main
        for results in [main, f"{main}, {INTERCEPT_OF.get(main)}"]:
            if probe := self.trials.section(target.name, keys | CAUTIOUS | {"call": f"{left} -> {results}"}):
                break
        else:
            return
        stops = "tolerance" in probe.call.roles  # where a run stops depends on its scale
        scales = list(DIVISORS) if stops else [probe.scale]
        for layout in layouts(probe):
            if not is_answered(self.trials.replies(probe, self.cases(probe, 1), layout)):
                continue
            for scale, attributes in product(scales, dict.fromkeys([target.attributes, ()])):
                cases = self.cases(probe._replace(scale=scale), FIRST_CASES + 3 * stops)
                if is_answered(replies := self.trials.replies(probe, cases, layout, attributes)):
                    replied = Replies(probe, cases, replies)
                    for words, conventions in replied.agreements(bool(attributes), [scale] if stops else []):
                        call = f"{left} -> {in_own_words(target, probe.task, words)}"
                        yield self.tidied(target.name, keys | {"call": call} | conventions)

    def cases(self, section: Section, count: int) -> list[Case]:
        call = section.call
        kind = (section.task, call.form, frozenset(call.roles), section.features, section.scale, count)
        if kind not in self.dealt:
            self.dealt[kind] = deal(section, SEED, count)
        return self.dealt[kind]

    def tidied(self, name: str, keys: Keys) -> Keys:
        """Without the keys that make no difference. The scale is kept, since every course has its own."""
        if not (section := self.trials.section(name, keys)):
            return keys
        for key in [key for key in keys if key not in ("task", "call")]:
            fewer = {other: value for other, value in keys.items() if other != key}
            value, without = getattr(section, key), self.trials.section(name, fewer)
            is_same = without is not None and without.call == section.call
            is_default = is_same and (key == "ones_column" or getattr(without, key) == value)
            if (is_default and key != "scale") or why_idle(section, key, value):
                keys = fewer
        return keys


def is_answered(replies: list[Outcome]) -> bool:
    return bool(replies) and not any(reply.error for reply in replies)


def forms(target: Target, task: str, reading: Reading, is_fixed: bool) -> Iterator[tuple[Keys, bool]]:
    """The ways in which X and θ may be laid out, the most general first, and whether x is then flat.

    They are for any number of features, or else for each fixed number that the function may have.
    """
    roles = {choice.role for choice in reading}
    counts = [{"features": count} for count in widths(target)] if is_fixed else [{}]
    if "ones_column" not in TASKS[task].keys or not roles & {"X", "points"}:
        yield from ((count, False) for count in counts if "X" in roles or not is_fixed)
        return
    ends = [{}, {"intercept": "last"}] if "b" not in roles else [{}]
    bare = [{"ones_column": "never"} | end for end in ends]
    with_ones = [] if roles & {"b", "points"} else ends[: 1 + ("lam" in roles)]
    names = [parameter.name for parameter in target.steps[-1].parameters]
    may_be_turned = "y" in roles or "X" in names  # θᵀx, meant for one example, would pass on columns too
    for count in counts:
        yield from ((keys | count, False) for keys in with_ones + bare)
        if not count and "points" not in roles:
            yield from ((keys, True) for keys in bare)
            yield from ((keys | {"shape": "column"}, True) for keys in bare[:1])
            turned = with_ones[:1] + bare[:1] if may_be_turned else []
            yield from ((keys | {"examples": "columns"}, False) for keys in turned)


def in_own_words(target: Target, task: str, words: list[str]) -> str:
    """The results under the names that the solution returns them by, where those are spellings of them."""
    returned = target.steps[-1].returned[-1:]
    names = [ast.unparse(part) for value in returned for part in getattr(value, "elts", [value])]
    if len(names) != len(words) or "=" in words[0]:
        return ", ".join(words)
    roles = [parse_result(word, task).role for word in words]
    fits = [role != "_" and name.lower() in result_words(role) for name, role in zip(names, roles)]
    return ", ".join(name if fit else word for name, word, fit in zip(names, words, fits))
