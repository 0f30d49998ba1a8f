"""Which functions and methods of a solution can become tasks, judged by their text."""

import ast
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import LinRegError
from .definitions import Class, Definition, snake_case

WRITTEN_HERE = re.compile(r"#+\s*BEGIN SOLUTION", re.IGNORECASE)  # as nbgrader and otter-grader mark it
FITS = re.compile(r"fit|train|learn|solve|descent")
NO_MATHEMATICS = re.compile(r"^(_|main$|test)|(^|_)(plot|draw|show|print|load|read|save|write|visuali[sz]e)")
NAMES_A_FILE = re.compile(r"path|file|folder|dir$|url|^ax$|^fig")

Defined = dict[str, Definition | Class]


class Target(NamedTuple):
    """What may become a section: a function, or a constructor and the methods that follow it."""

    name: str
    steps: tuple[Definition, ...]
    words: frozenset[str]  # the names in it, and in all that it calls
    reads: frozenset[str]  # the attributes that these use
    attributes: tuple[str, ...]  # those that it sets, public ones first, and the properties of its class
    question: str = ""  # of the handout
    container: str = ""  # what the notebook's calls hand its data in, as the key `arrays` would say

    @property
    def label(self) -> str:
        return label(self.steps)

    def is_needed_by(self, other: "Target") -> bool:
        """Whether this is a method that fits a model, and the other uses what it has set."""
        if len(self.steps) < 2 or self.steps[0] is not other.steps[0] or FITS.search(other.steps[-1].name):
            return False
        return bool(FITS.search(self.steps[1].name) and other.reads & set(self.attributes))

    def after(self, fit: "Target") -> "Target":
        return self._replace(steps=(*fit.steps, self.steps[-1]), words=self.words | fit.words)


def label(steps: Sequence[Definition]) -> str:
    return steps[-1].name if len(steps) == 1 else f"{steps[0].name}.{steps[-1].name}"


def calls_in(found: Defined) -> list[tuple[Definition, ...]]:
    """Each function, and each method with its constructor. A base class counts only through its heirs."""
    bases = {base for thing in found.values() if isinstance(thing, Class) for base in thing.bases}
    calls: list[tuple[Definition, ...]] = []
    for name, thing in found.items():
        if isinstance(thing, Definition):
            calls.append((thing,))
        elif name not in bases or any(FITS.search(m.name) and m.attributes for m in thing.methods):
            calls += [(thing.constructor, method) for method in thing.methods]
    return calls


def targets_in(found: Defined, only: Sequence[str]) -> tuple[list[Target], dict[str, str]]:
    """Those to try, and why each of the others is left out. `only` names some, or is empty for all."""
    calls = calls_in(found)
    for name in only:
        if not any(name in (*(step.name for step in steps), label(steps)) for steps in calls):
            raise LinRegError(f"the solution defines no {name}; it has {', '.join(found) or 'no function'}")
    is_marked = any(WRITTEN_HERE.search(steps[-1].text) for steps in calls)
    counts = Counter(snake_case(steps[-1].name) for steps in calls)
    targets: dict[str, Target] = {}
    left_out = {}
    for steps in calls:
        is_named = steps[-1].name in only or label(steps) in only
        if only and not is_named and steps[0].name not in only:
            continue
        reached = reached_from(steps, found)
        owner = found[steps[0].name]
        attributes = [name for part in reached for name in part.attributes] if len(steps) > 1 else []
        attributes += owner.properties if isinstance(owner, Class) and attributes else []
        not_meant = "" if is_named else why_not_meant(steps[-1], is_marked)
        if reason := why_not_set(steps, bool(attributes)) or not_meant:
            left_out[label(steps)] = reason
            continue
        is_shared = counts[snake_case(steps[-1].name)] > 1
        name = "_".join(snake_case(step.name) for step in (steps if is_shared else steps[-1:]))
        while name in ("assignment", *targets):
            name += "_2"
        words = frozenset(word for part in reached for word in part.words)
        reads = frozenset(name for part in reached for name in part.reads)
        public_first = tuple(sorted(dict.fromkeys(attributes), key=is_private))
        targets[name] = Target(name, steps, words, reads, public_first)
    return list(targets.values()), left_out


def is_private(name: str) -> bool:
    return name.startswith("_")


def reached_from(steps: Sequence[Definition], found: Defined) -> list[Definition]:
    """The function or method, and those of the solution that it calls, directly or not."""
    owner = found[steps[0].name]
    known = {name: thing for name, thing in found.items() if isinstance(thing, Definition)}
    known |= {method.name: method for method in owner.methods} if isinstance(owner, Class) else {}
    reached = [steps[-1]]
    for part in reached:
        reached += [known[word] for word in sorted(part.words & set(known)) if known[word] not in reached]
    return reached


def why_not_set(steps: Sequence[Definition], sets_attributes: bool) -> str:
    last = steps[-1]
    if any(isinstance(node, ast.Yield) for node in last.nodes()):
        return "it is a generator"
    if not (last.returned or sets_attributes):
        return "it returns nothing"
    return "it takes no input" if len(steps) == 1 and not last.parameters else ""


def why_not_meant(function: Definition, is_marked: bool) -> str:
    names = [parameter.name.lower() for parameter in function.parameters if not parameter.default]
    if NO_MATHEMATICS.search(snake_case(function.name)) or any(map(NAMES_A_FILE.search, names)):
        return "it seems to be private, or for files, figures or tests"
    is_handed_out = is_marked and not WRITTEN_HERE.search(function.text)
    return "it has no BEGIN SOLUTION, so it is handed out" if is_handed_out else ""
