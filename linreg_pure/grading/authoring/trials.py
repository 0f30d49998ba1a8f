"""A solution that is loaded in its process, and the sections that are tried on it."""

import ast
import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import permutations
from pathlib import Path

from ...errors import LinRegError
from ..assignment.file import linked, read_section
from ..assignment.keys import MOST_FEATURES, SECTION_KEYS, read_values
from ..marking.attempt import outcomes_of
from ..model import Outcome, Section
from ..running.session import Errand, LimitError, Session
from ..tasks.cases import Case
from ..tasks.layouts import Layout, arguments
from ..tasks.roles import RESULT_SPELLINGS
from .targets import Target

SEED = "marking 0"
MOST_STALLS = 2  # runs of one function that may hit a limit before it is given up
PANDAS_WORDS = {"iloc", "loc", "iterrows", "itertuples", "to_numpy", "columns", "DataFrame"}

Keys = dict[str, str]  # a section as it is written


class StalledError(Exception):
    """The function has run past a limit too often to be tried any more."""


class Trials:
    def __init__(self, session: Session, uses_numpy: bool) -> None:
        self.session, self.uses_numpy = session, uses_numpy
        self.accepted: dict[str, Section] = session.assignment.sections
        self.accepted.clear()
        self.stalls = self.runs = 0  # of the function in hand

    def section(self, name: str, keys: Keys) -> Section | None:
        """The section that these keys make, if they make one."""
        keys = {key.lower(): text for key, text in keys.items()}  # as when they are read from the file
        try:
            values = read_values(name, keys, SECTION_KEYS)
            section = read_section(name, values, {}, self.accepted.values(), Path())
            return linked(self.session.assignment, section)
        except LinRegError:
            return None

    def replies(
        self, section: Section, cases: Sequence[Case], layout: Layout, attributes: Sequence[str] = ()
    ) -> list[Outcome]:
        """What the solution does on each case: what it returns, or else these attributes."""
        fields = list(attributes) or " ".join(RESULT_SPELLINGS.values()).split()
        job = self.session.job(section)._replace(fields=fields, attributes=[] if attributes else None)
        self.runs += 1
        try:
            sent = [arguments(section, case, layout) for case in cases]
            return outcomes_of(self.session, Errand(job), sent)
        except LimitError:
            self.stalls += 1
            if self.stalls >= MOST_STALLS:
                raise StalledError from None
            return []

    def containers(self, target: Target) -> Iterator[Keys]:
        """What the data may come in, the likeliest first."""
        frames = [{"arrays": "pandas", "columns": ", ".join(order)} for order in column_orders(target)]
        frames.append({"arrays": "pandas"})
        plain = [{}, {"arrays": "lists"}] if self.uses_numpy else [{"arrays": "lists"}, {}]
        if target.container:
            yield from (k for k in plain + frames if k.get("arrays", "numpy") == target.container)
            return
        yield from (keys for keys in plain if keys or find_spec("numpy"))
        if find_spec("pandas") and (target.words & {*PANDAS_WORDS, "values"} or len(frames) > 1):
            yield from frames


def column_orders(target: Target) -> Iterator[tuple[str, ...]]:
    """The names in `data["km"]` and `data.iloc[i].km`, in each order that they may have."""
    names = []
    for node in target.steps[-1].nodes():
        match node:
            case ast.Subscript(slice=ast.Constant(value=str(name)), ctx=ast.Load()):
                names.append(name)
            case ast.Attribute(value=ast.Subscript(value=ast.Attribute(attr="iloc" | "loc")), attr=name):
                names += [] if name in ("values", "to_numpy") else [name]
    names = [name for name in dict.fromkeys(names) if re.fullmatch(r"[^,#;]+", name)]
    return permutations(names) if 2 <= len(names) <= 3 else iter(())


def widths(target: Target) -> list[str]:
    """The counts of features that the function may be written for: 1, 2, and what its numbers suggest."""
    nodes = [node for step in target.steps for node in step.nodes()]
    numbers = {n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is int}
    near = [k for k in range(3, MOST_FEATURES + 1) if any(n > 2 and abs(n - k) <= 1 for n in numbers)]
    return list(map(str, [1, 2, *near[:4]]))
