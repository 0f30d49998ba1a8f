"""A task as the instructor checks it: one call, with its arguments and its answer."""

from ..diagnosis.examples import show
from ..marking.question import Question
from ..model import OWN, Argument, Section
from ..tasks.cases import Case
from ..tasks.kinds import KINDS
from ..tasks.layouts import arguments, layouts, written_out

CONTAINERS = {"numpy": "NumPy arrays", "lists": "lists", "pandas": "pandas objects", "any": "lists or arrays"}


def case_in_words(section: Section, case: Case) -> str:
    """An odd case by its kind, and any other by its arguments, on one line."""
    if case.kind in KINDS:
        return f"an input with {case.words} (the kind {case.kind})"
    return ", ".join(written_out(section, arguments(section, case, layouts(section)[0])))


def sample_call(question: Question) -> list[str]:
    section, key = question.section, question.keys[0]
    call, tried = section.call, layouts(section)
    given = arguments(section, key.case, tried[0])
    lines = [call.heading()]
    for slot in call.slots:
        role = str(slot.role)
        sent = given.get(role, Argument("function", f"the work's own {role.replace('_', ' ')}"))
        columns = f", with the columns {', '.join(sent.columns)}" if sent.columns else ""
        word = f"{slot.word} (new examples)" if role.endswith("_new") else slot.word
        lines.append(f"  {word} = {show(sent.value)}{columns}")
    for result in call.results:
        if result.role == "_" or (section.task == OWN and result.role not in key.answers[0].values):
            lines.append(f"  -> {result.word} is not looked at")
        else:
            value = show(key.shown(result.role, key.answers[0]))
            lines.append(f"  -> {result.word} = {value}{' (may be left out)' if result.optional else ''}")
    odd = [key.case for key in question.odd_keys if key.case.counts]
    shapes = f", in any of {len(tried)} shapes" if len(tried) > 1 else ""
    others = " Other answers pass too." if len({str(answer.values) for answer in key.answers}) > 1 else ""
    lines.append(
        f"There are {len(question.cases) + len(odd)} cases, as {CONTAINERS[section.arrays]}{shapes}.{others}"
    )
    if kinds := [case.kind for case in odd if case.kind in KINDS]:
        lines.append(f"The odd ones are {', '.join(dict.fromkeys(kinds))}.")
    has_small_x = any(slot.word == "x" and slot.role == "X" for slot in call.slots)
    if has_small_x and call.form == "design" and section.task != "standardize":
        lines.append("x is a table with a column of ones. For one flat feature, add ones_column = never.")
    return lines
