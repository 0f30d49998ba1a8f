"""Whole derivations, right and wrong, have exactly their wrong lines flagged."""

import pytest

from tests.derivations.work import HOLDS, WRONG, homework, standing

HOMEWORK = list(homework())


def fits(mark, found):
    """Do the verdicts on one line fit its mark?"""
    faults = [each for each in found if each not in HOLDS]
    match mark:
        case "holds":
            return bool(found) and not faults
        case "none":
            return not found
        case "flagged":
            return bool({*WRONG, "doubtful"} & set(found))
        case "innocent":
            return not WRONG & set(found)
    return (faults or found)[-1:] == [mark]


@pytest.mark.slow(5)
@pytest.mark.parametrize("work", HOMEWORK, ids=lambda work: work.name)
def test_exactly_the_wrong_lines_are_flagged(work):
    report = work.report()
    misfits = []
    for number, line in enumerate(work.text.split("\n"), 1):
        steps = [step for step in report.steps if step.line == number]
        mark = work.marks.get(number, "holds" if steps or "=" in line else "none")
        if not fits(mark, list(map(standing, steps))):
            misfits.append((line, mark, [f"{standing(step)}: {report.message(step)}" for step in steps]))
    assert not misfits
    assert work.is_right or not report.passes
    assert work.goal is None or report.passes == report.goal.is_reached == work.is_reached


def test_there_are_right_ones_and_wrong_ones():
    right = sum(work.is_right for work in HOMEWORK)
    assert min(right, len(HOMEWORK) - right) >= 15
