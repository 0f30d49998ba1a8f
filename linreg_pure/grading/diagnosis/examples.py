"""A case that the work fails, as a student reads it. It shows inputs and numbers, and never a solution."""

import math
from collections.abc import Sequence
from textwrap import indent
from typing import Any

from ...scalars import Matrix
from ..marking.attempt import Attempt
from ..marking.question import COSTS, Expected, entries, floats, is_rows, outline, squeezed
from ..model import Outcome
from ..tasks.layouts import arguments
from ..tasks.solver import Answer

LONGEST_VALUE = 600  # characters
SAMPLED = ("stochastic_descent", "minibatch_descent")
CONTAINERS = {
    "array": "NumPy arrays",
    "matrix": "np.matrix",
    "frame": "pandas objects",
    "plain": "lists",
}


def example(attempt: Attempt, number: int, parameters: tuple[str, ...], eliminated: Matrix | None) -> str:
    """A case that is wrong: what went in, the right working, and what should have come out and did.

    The inputs go by the names of the student's `parameters`.
    `eliminated` is the student's [A | I] where it goes wrong.
    """
    key, outcome = attempt.question.keys[number], attempt.outcomes[number]
    call = key.section.call
    given = arguments(key.section, key.case, attempt.layout)
    types = {type(x) for each in given.values() if isinstance(each.value, list) for x in entries(each.value)}
    of_floats = " of floats" * (types == {float})  # whole ones are shown with no point
    lines = [f"An input that shows it, as {CONTAINERS[attempt.layout.kind]}{of_floats}:"]
    if key.case.earlier:
        lines.append("  (the same model has been fitted to other examples first)")
    for slot in call.slots_named(parameters):
        if slot.role in given:
            purpose = " (to predict on)" if slot.role == "X_new" and key.section.task == "predict" else ""
            lines.append(f"  {slot.word}{purpose} = {show(given[slot.role].value)}")
    if eliminated:
        lines += ["Your [A | I] at that point:", *(f"  {show(row, 6)}" for row in eliminated)]
    lines += unused_in_words(key, outcome) if key.case.tests_sampling else comparison(key, outcome)
    if outcome.printed.strip():
        lines += ["The end of what it printed:", indent(outcome.printed.strip(), "  ")]
    return "\n".join(lines)


def unused_in_words(key: Expected, outcome: Outcome) -> list[str]:
    if not (outcome.results and (unused := key.unused_examples(outcome.results))):
        return []
    rows = ", ".join(str(i + 1) for i in unused)
    return [f"Every example must get its turn, but the result shows no use of example {rows} of 3."]


def comparison(key: Expected, outcome: Outcome) -> list[str]:
    results = outcome.results or {}
    call = key.section.call
    has_main = bool(set(results) - set(COSTS))
    agreeing = next(key.agreeing(results), None) if has_main else None
    answer, lines = agreeing or key.answers[0], []
    for result in call.results:
        role = result.role
        if role == "_" or (role not in results and (results or result.optional)):
            continue
        if has_main and (role in COSTS) != bool(agreeing):
            continue
        expected = key.shown(role, answer)
        if role not in results:
            lines.append(f"expected {result.word} = {show(expected)}")
        elif not key.has(role, results[role], answer):
            actual = shaped_like(expected, results[role])
            lines += [
                f"expected {result.word} = {show(expected)}",
                f" but got {result.word} = {show(actual)}",
                *hidden_difference(result.word, expected, actual),
            ]
            if role == "history" and key.section.history == "any":
                before = key.costs(answer)[:: answer.stride][:-1]
                lines.append(f"The cost may also be recorded before each update, which gives {show(before)}.")
    if outcome.misfit and len(call.steps) == 1:
        lines.append(f" but it returned {show(outcome.returned)}")
    if agreeing:
        lines.append("The other results are right.")
    elif results and has_many_orders(key):
        lines.append("The examples may be taken in any order. The expected result is for the order given.")
    return lines if outcome.misfit else right_working(key, agreeing) + lines


def has_many_orders(key: Expected) -> bool:
    return len(key.answers) > 2 and key.section.call.solves in SAMPLED


def shaped_like(expected: Any, actual: Any) -> Any:
    """A result is shown squeezed, but not beside a table, nor if that would turn a vector into a number."""
    is_kept = isinstance(expected, list) and (is_rows(expected) or not isinstance(squeezed(actual), list))
    return actual if is_kept else squeezed(actual)


def hidden_difference(name: str, expected: Any, actual: Any) -> list[str]:
    """The entry that is furthest off, where two values are so long that they are shown alike."""
    are_lists = isinstance(expected, list) and isinstance(actual, list)
    if not are_lists or show(expected) != show(actual) or outline(expected) != outline(actual):
        return []
    while isinstance(expected, list) and isinstance(actual, list):
        gaps = list(map(gap, expected, actual))
        k = gaps.index(max(gaps))
        name, expected, actual = f"{name}[{k}]", expected[k], actual[k]
    return [f"They differ further on: {name} should be {show(expected)}, and is {show(actual)}."]


def gap(expected: Any, actual: Any) -> float:
    gaps = [abs(e - a) for e, a in zip(entries(expected), entries(actual)) if isinstance(a, float)]
    return math.inf if any(map(math.isnan, gaps)) else max(gaps, default=0)


def right_working(key: Expected, agreeing: Answer | None) -> list[str]:
    """The values on the way to the right result; or to the right cost, if only that is wrong."""
    has_cost = any(result.role == "cost" for result in key.section.call.results)
    if agreeing and agreeing.path and (has_cost or key.section.history != "before"):
        values = {"final theta": list(agreeing.path[-1]), **key.solver.errors_at(agreeing.path[-1])}
    elif key.case.values.get("steps") == 0:
        return []
    else:
        values = key.solver.working()
    results = [] if agreeing else list(key.answers[0].values.values())
    rows = [
        f"  {name} = {show(floats(value), 6)}"
        for name, value in values.items()
        if floats(value) not in results
    ]
    return ["The right working:", *rows] if rows else []


def show(value: Any, digits: int = 10) -> str:
    """
    >>> show([[1.0, 2 / 3], "None", 5])
    '[[1, 0.6666666667], None, 5]'
    """
    if isinstance(value, list):
        text = f"[{', '.join(show(part, digits) for part in value)}]"
        return text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + " …"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def in_a_list(items: Sequence[object]) -> str:
    """
    >>> in_a_list([4]), in_a_list([4, 5, 7])
    ('4', '4, 5 and 7')
    """
    *most, last = map(str, items)
    return f"{', '.join(most)} and {last}" if most else last
