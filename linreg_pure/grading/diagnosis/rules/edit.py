"""What a rule gives."""

import ast
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from ...work.trees import Change


class Edit(NamedTuple):
    """One small edit of a function.

    The higher its `cost`, the less likely it is to be the mend: 1 is for a line that is wrong on the face of
    it, 3 for a common slip, and 7 for a long shot. `words` tell the student what kind of thing is wrong, and
    never what is right. Edits of one `family` are also tried all together, since a slip is often repeated.
    """

    cost: float
    words: str
    changes: tuple[Change, ...]
    at: tuple[ast.AST, ...] = ()  # what is faulty, if that is not simply all that changes
    mistake: str | None = None  # its id, if this edit names one
    family: str = ""

    @property
    def faulty(self) -> tuple[ast.AST, ...]:
        return self.at or tuple(change.node for change in self.changes)


def edit(
    cost: float,
    words: str,
    node: ast.AST,
    pattern: str,
    *parts: ast.AST,
    mistake: str | None = None,
    family: str = "",
) -> Edit:
    """An edit of one node."""
    return Edit(cost, words, (Change(node, pattern, parts),), (), mistake, family)


def holes(count: int, first: int = 1) -> list[str]:
    return [f"_{k + first}" for k in range(count)]


@lru_cache(maxsize=4096)
def alike(a: str, b: str) -> bool:
    """Whether one name may be a misspelling or a variant of the other.

    >>> alike("w", "initial_w"), alike("self.weigths", "weights"), alike("theta", "alpha")
    (True, True, False)
    """
    a, b = a.removeprefix("self.").lower(), b.removeprefix("self.").lower()
    return a in b.split("_") or b in a.split("_") or SequenceMatcher(None, a, b).ratio() > 0.7
