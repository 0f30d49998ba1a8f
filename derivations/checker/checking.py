"""One derivation, from its text to its report."""

from pathlib import Path

from derivations.checker.course import Handouts
from derivations.checker.errors import InputError
from derivations.checker.grammar.lines import line_of
from derivations.checker.judging.goals import assessed
from derivations.checker.judging.outcomes import Obstacle, Step, Unread
from derivations.checker.judging.rereading import judged
from derivations.checker.judging.results import without_loose_results
from derivations.checker.outline.chains import chains
from derivations.checker.outline.problems import problems
from derivations.checker.reading.documents import read
from derivations.checker.report.report import Report
from derivations.engine.limits import LimitError, time_limit

MOST_SECONDS = 120


def checked(
    text: str,
    suffix: str,
    goal: str | Path | None,
    notation: Path | None,
    hints: bool,
    folder: Path | None = None,
) -> Report:
    """`goal` is the id of a true statement, or the path of a goal file. Included files lie in `folder`."""
    try:
        with time_limit(MOST_SECONDS):
            return _checked(text, suffix, Handouts.read(goal, notation), hints, folder)
    except RecursionError:
        raise LimitError("a formula is past the limit on nesting") from None


def _checked(text: str, suffix: str, handouts: Handouts, hints: bool, folder: Path | None) -> Report:
    document = read(text, suffix, handouts.names, folder)
    goal = handouts.goal
    own = chains([line_of(row) for row in document.rows])
    outline = problems(own, handouts.chains, document.is_formal, goal.letters if goal else None)
    contexts = [context for problem in outline for context in judged(problem)]
    steps = [step for context in contexts for step in context.steps if not step.row.is_handed_out]
    if not (goal or document.is_formal):
        steps = without_loose_results(steps)
    steps += [Step(row, "unreadable", Unread(Obstacle.NOT_INCLUDED)) for row in document.not_included]
    order = {row: k for k, row in enumerate(document.rows)}
    steps.sort(key=lambda step: order.get(step.row, len(order)))
    if not steps:
        raise InputError(
            "no formula states something to check; in Markdown or LaTeX, put each between $$ or \\[ \\]"
        )
    passed_over = sorted(
        (row for context in contexts for row in context.passed_over if row in order), key=order.__getitem__
    )
    assessment = assessed(goal, contexts, steps, document) if goal else None
    return Report(steps, [context.translation for context in contexts], passed_over, assessment, hints)
