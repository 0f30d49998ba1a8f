"""Slips planted in every right write-up of the tests, one and two at a time, are never endorsed.

A plant is false by construction, with no help from the checker. It goes into an equation that is true, and
changes the value of one side only: a term gets another sign or factor, or loses its inverse or its square.
That leaves the equation true only if the term is zero or the factor does not matter, as in STILL_TRUE.
"""

import re
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import pytest

from tests.derivations.test_goals import REACHED, ROUTES
from tests.derivations.work import HOLDS, IS_LONG, Homework, homework, report, standing

WITH_GOALS = REACHED + [("normal-equation", text) for text in ROUTES.values()]
WRITE_UPS = [work for work in homework() if work.is_right] + [
    Homework(f"{goal}-{k}.txt", text, {}, goal, True) for k, (goal, text) in enumerate(WITH_GOALS)
]
SLIPS = [
    (r"(?<= )\+(?= )", "-"),
    (r"(?<=[^=] )[-−](?= )", "+"),
    (r"(?<=[ =(-])2(?![\d.)])", "3"),
    (r"(?<![<:!])=(?= [^-0])", "= -"),
    (r"(?<![<:!])=(?= [A-Za-z(|])", "= 3"),
    (r"(?<=\))(\^-1|\^\{-1\}|⁻¹)|\binv(?=\()", ""),
    (r"(?<=\|)\^2|(?<=‖)²", ""),
]
REMARK = re.compile(r"[#%]|\\q?quad|&&|\\text\{\(|\(transpose")
STILL_TRUE = {
    "=> 3 X'W (X theta - y) = 0",  # a multiple of zero
    "grad(J, theta) = grad(1/2 (theta'X'X theta - 2 y'X theta - y'y), theta)",  # a constant has no gradient
    "J(b - d) = J(b) + ||X d||^2",  # a bowl is symmetric about its bottom
}


class Plant(NamedTuple):
    line: int
    text: str


def plants(work):
    """Each slip at each place, in the lines that claim something and neither define nor assume."""
    steps = work.report().steps
    for number, line in enumerate(work.text.split("\n"), 1):
        if line.endswith("="):  # its formula belongs to the signs of two lines
            continue
        found = [step.verdict for step in steps if step.line == number]
        if found[1:] and found[-1] == "assumed":  # a gradient, worked out and then set to zero
            found.pop()
        if found and set(found) <= {"proved", "checked"}:
            for pattern, slip in SLIPS:
                for match in re.finditer(pattern, REMARK.split(line)[0]):
                    text = line[: match.start()] + slip + line[match.end() :]
                    if text.strip() not in STILL_TRUE:
                        yield Plant(number, text)


def are_apart(first, second, every):
    """Two slips on the two sides of one equals sign might leave it true."""
    is_next = not any(first.line < plant.line < second.line for plant in every)
    return first.line < second.line and not (is_next and second.text.lstrip("$& .123456789").startswith("="))


def endorsed(work, chosen):
    """The planted lines in which nothing is found amiss, or all of them if the whole passes."""
    lines = work.text.split("\n")
    for plant in chosen:
        lines[plant.line - 1] = plant.text
    found = report("\n".join(lines), Path(work.name).suffix, work.goal)
    amiss = set() if found.passes else {step.line for step in found.steps if standing(step) not in HOLDS}
    return [plant.text for plant in chosen if plant.line not in amiss]


@pytest.mark.slow(5)
@pytest.mark.parametrize("work", WRITE_UPS, ids=lambda work: work.name)
def test_no_plant_is_endorsed(work):
    random, every = Random(work.name), list(plants(work))
    pairs = [pair for pair in combinations(every, 2) if are_apart(*pair, every)]
    singles = [(plant,) for plant in every]
    most = len(singles) + len(pairs) if IS_LONG else 1
    trials = [trial for kind in (singles, pairs) for trial in random.sample(kind, min(len(kind), most))]
    print(f"trials: {len(trials)}, plants: {sum(map(len, trials))}")
    assert not [(missed, chosen) for chosen in trials if (missed := endorsed(work, chosen))]


def test_most_write_ups_have_room_for_a_plant():
    sample = WRITE_UPS[::5]
    assert sum(any(plants(work)) for work in sample) >= 0.75 * len(sample)
