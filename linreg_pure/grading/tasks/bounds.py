"""The ranges of a task's settings. No case lies outside the key `bounds`, and some lie at its ends."""

import operator
from collections.abc import Iterator
from itertools import product
from typing import Any

from ..model import OWN, Bound, Section
from .cases import Case

COUNTS = ("steps", "epochs", "batch_size", "degree")
SETTINGS = ("lam", "alpha", "tolerance", "sample_weight", *COUNTS)
SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
EXAMPLES = 7  # in a case at an edge
HIGHEST_DEGREE = 5
NEARLY = 0.01  # how near a float comes to a limit that it may not reach
MOST_CHOICES = 4

Settings = dict[str, Any]  # by role


def options(section: Section, *types: type) -> dict[str, tuple[Any, ...]]:
    """By role, the lists in `input.…` keys whose values are all of these types."""
    lists = {f"input.{word}": how for word, how in section.inputs.items() if isinstance(how, tuple)}
    return {role: values for role, values in lists.items() if all(type(x) in types for x in values)}


def inputs_like(section: Section, *kinds: str) -> list[str]:
    return [word for word, how in section.inputs.items() if how in kinds]


def boundable(section: Section) -> dict[str, str]:
    """The roles that a bound may name, by their words in the call."""
    drawn = [f"input.{word}" for word in inputs_like(section, "number", "positive")]
    roles = [*SETTINGS, *options(section, int, float), *drawn]
    return {slot.word.lower(): str(slot.role) for slot in section.call.slots if slot.role in roles}


def is_within(section: Section, case: Case) -> bool:
    def holds(bound: Bound) -> bool:
        m, _ = case.size
        value = m if bound.word == "m" else case[boundable(section)[bound.word]]
        limit = m if bound.limit is None else bound.limit
        return all(SIGNS[bound.sign](x, limit) for x in (value if isinstance(value, list) else [value]))

    return all(map(holds, section.bounds))


def edges(section: Section) -> list[Settings]:
    """Each setting at each end of its range. A whole number may be a code, so it has only stated ends."""
    roles = section.call.roles
    found: list[tuple[str, float]] = list(stated_edges(section))
    found += [(role, 0.0) for role in options(section, int, float) if role not in options(section, int)]
    if "degree" in roles:
        found += [("degree", 0), ("degree", HIGHEST_DEGREE)]
    if section.task == OWN:  # a built-in descent has the key `zero_steps`
        found += [(role, 0) for role in ("steps", "epochs") if role in roles]
    if "batch_size" in roles:
        found += [("batch_size", 1), *([("batch_size", EXAMPLES + 1)] if "epochs" in roles else [])]
    return [{role: value} for role, value in dict.fromkeys(found)]


def stated_edges(section: Section) -> Iterator[tuple[str, float]]:
    for word, sign, limit in section.bounds:
        role = boundable(section).get(word, "")
        inwards = {">": 1, "<": -1}.get(sign, 0)
        end = EXAMPLES if limit is None else limit
        if role in ("steps", "epochs", "alpha", "tolerance") and (sign, end) == (">=", 0):
            yield role, 0 if role in COUNTS else 0.0
        elif role == "degree" or role in options(section, int):
            yield role, round(end) + inwards
        elif role == "lam" or role in options(section, int, float):
            yield role, end + inwards * min(NEARLY, abs(end) / 2 or NEARLY)


def flag_settings(section: Section) -> list[Settings]:
    """The ways to set the options that are flags or words. Each kind of case is dealt under each."""
    flags = options(section, bool, str, type(None))
    ways = [dict(zip(flags, values)) for values in product(*flags.values())]
    half = MOST_CHOICES // 2  # from each end, so that every flag is set both ways
    return ways if len(ways) <= MOST_CHOICES else ways[:half] + ways[-half:]
