"""A formula may be stated for the intercept alone, or for every parameter but that."""

import re
from functools import lru_cache
from typing import NamedTuple

from derivations.checker.outline.chains import Chain
from derivations.checker.reading.tokens import tokenize

_CASE = re.compile(
    r"(?:for|if|when|\W)*(?P<letter>[a-z])(?:(?P<zero>=0)|≥1|>0|≠0|[=∈]\(?1,(?:\d,)*…,?[a-zA-Z])[).;]*"
)


class Case(NamedTuple):
    letter: str  # of the index
    is_zero: bool  # or else it is anything but 0


@lru_cache(maxsize=4096)
def case_of(chain: Chain) -> Case | None:
    """From the rest of the line on which it ends, if that says nothing else."""
    row = chain.rows[-1]
    text, start = row.source.text, max(token.end for token in row.tokens)
    rest = tokenize(text, start, start + len(text[start : start + 200].partition("\n")[0]))
    found = _CASE.fullmatch("".join(token.text for token in rest if token.kind not in ("gap", "break")))
    return found and Case(found["letter"], bool(found["zero"]))
