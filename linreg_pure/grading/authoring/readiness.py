"""Whether the cases hold students to all that the instructor's solution does, and what to do if not."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from ..marking.survey import Reach, Side
from ..model import OWN, Section
from .samples import case_in_words

WAYS_OUT = (
    "Give an input that reaches it, as in case.NAME = {example}{first}. "
    "If it depends on an option, put that in the call, and give its values as input.NAME. "
    "If students need not write it, end the line with # not graded."
)
SATURATED = (
    "On some inputs your solution hands exp a number beyond ±25. Work that differs there goes to a person. "
    "To fail such work, give an input as case.NAME. To pass it, add {kinds} to leave_out."
)


class Readiness(NamedTuple):
    faults: list[str]  # each says why a task is not ready
    notes: list[str]


def readiness(sections: Mapping[str, Section], reaches: Mapping[str, Reach]) -> Readiness:
    """A helper's branch need only be reached through one of the tasks that call it."""
    taken = {side for reach in reaches.values() for side in reach.taken}
    mattered = {
        part(side) for reach in reaches.values() for side in (reach.needed & reach.taken) - reach.idle
    }
    faults, notes = [], []
    for name, section in sections.items():
        if not (reach := reaches.get(name)):
            continue
        if reach.differs:
            faults.append(
                f"[{name}] is not ready: your solution differs from the built-in task {section.task} on "
                f"{case_in_words(section, reach.differs)}. Mend it, or set task = solution, "
                "or name such kinds of case in leave_out."
            )
        for place in places(reach.needed - taken):
            faults.append(f"[{name}] is not ready: no case reaches a branch at {place}. {ways_out(section)}")
        for place in places(side for side in reach.idle if part(side) not in mattered):
            notes.append(f"[{name}] The branch at {place} changes no answer, so work without it passes.")
        if kinds := ", ".join(sorted(reach.saturated)):
            notes.append(f"[{name}] {SATURATED.format(kinds=kinds)}")
    return Readiness(faults, notes)


def part(side: Side) -> tuple[object, ...]:
    """A test matters if either of its ways does. Each argument of a `max` must matter by itself."""
    return side if side.how in ("first", "second") else side.place


def places(sides: Iterable[Side]) -> Iterator[str]:
    return (f"{unit}, line {line}" for unit, line in sorted({(str(side.unit), side.line) for side in sides}))


def ways_out(section: Section) -> str:
    example = ", ".join(f"{slot.word}=…" for slot in section.call.slots)
    return WAYS_OUT.format(example=example, first="" if section.task == OWN else ", with task = solution")
