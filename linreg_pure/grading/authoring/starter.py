"""The starter file of an assignment: its signatures and formulas, with the bodies left to the student."""

import keyword
import math
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ..assignment.file import Assignment
from ..marking.question import ROUGH_LEEWAY, entries, expected_on, largest
from ..model import DERIVATION, OWN, Section, Step
from ..tasks import TASKS, deal, deal_odd
from ..tasks.bounds import options
from ..tasks.cases import Case
from ..tasks.kinds import KINDS
from ..tasks.layouts import arguments, is_array, layouts
from ..tasks.roles import DIVISORS

FORMS = {
    "design": "{X} has a row for each of the m examples",
    "features": "{X} has a row for each of the m examples, and no column of ones",
    "line": "{X} holds the one feature of each of the m examples",
}
IMPORTS = {"numpy": ["import numpy as np"], "pandas": ["import numpy as np", "import pandas as pd"]}
TERMS = (
    "Each function says what its inputs may be, and no other input costs a mark. An input may be odd in "
    "several of those ways at once, or have any size in between. Numbers are floats of "
    "either sign, unless they are counts or are said to be integers. A result must be right to about "
    "{digits} digits of its largest entry, and a vector may be flat, a row or a column. On an input that is "
    "marked with *, {leeway:.0%} is enough. So a guard such as + 1e-8 beside an SD or a "
    "variance is no fault, unless a function must be ready for very small values."
)


class Heading(NamedTuple):
    """What a function of the instructor's solution lends to the starter file."""

    parameters: list[str]  # as they are written, with any plain default
    docstring: str


def starter_files(
    assignment: Assignment, headings: Mapping[str, Heading], settled: Mapping[str, Sequence[Case]]
) -> dict[str, str]:
    """What is handed out, by the name of each file. `settled` has the cases of each own task."""
    written = [s for s in assignment.sections.values() if s.task == DERIVATION and not s.question]
    has_code = any(section.call.steps for section in assignment.sections.values())
    files = {"starter.py": starter(assignment, headings, settled)} if has_code else {}
    for section in written:
        name = section.file or f"{section.name}.md"
        if re.fullmatch(r"[\w -]+\.md", name):
            files[name] = f"# {section.name.replace('_', ' ').capitalize()}\n\nWrite your derivation here.\n"
    return files


def starter(
    assignment: Assignment,
    headings: Mapping[str, Heading] | None = None,
    settled: Mapping[str, Sequence[Case]] | None = None,
) -> str:
    """`headings` is by the name of a function, a class or a `Class.method`. The file's own has no name."""
    headings = headings or {}
    sections = [section for section in assignment.sections.values() if section.call.steps]
    blocks: dict[str, dict[str, str]] = {}  # for each function or class, its definitions by name
    for section in sections:
        name, *later = (step.names[0] for step in section.call.steps)
        labels = [f"{name}.{method}" for method in ["__init__", *later]] if later else [name]
        cases = (settled or {}).get(section.name, []) if section.task == OWN else dealt(section)
        section = renamed(section, [headings.get(label) for label in labels])
        first, *methods = section.call.steps
        block = blocks.setdefault(name, {})
        inputs = about_inputs(section, cases)
        if not methods:
            block.setdefault("", definition(first, [], section, headings.get(name), inputs))
            continue
        block.setdefault("", "\n".join([f"class {name}:", *indented(quoted(headings.get(name)))]))
        block.setdefault("__init__", initialiser(section, headings.get(f"{name}.__init__")))
        for method in methods:
            described = section if method is methods[-1] else None
            heading = headings.get(f"{name}.{method.names[0]}")
            if described or method.names[0] not in block:
                block[method.names[0]] = definition(method, ["self"], described, heading, inputs)
    imports = dict.fromkeys(line for section in sections for line in IMPORTS.get(section.arrays, []))
    tolerance = max(1e-15, min((section.tolerance for section in sections), default=0))
    terms = TERMS.format(digits=round(-math.log10(tolerance)), leeway=ROUGH_LEEWAY)
    head = [f"# {assignment.title}", *quoted(headings.get(""), textwrap.fill(terms, 92))]
    head += ["", *imports] if imports else []
    return "\n\n\n".join(["\n".join(head), *map(joined, blocks.values())]) + "\n"


def quoted(heading: Heading | None, *paragraphs: str) -> list[str]:
    """A docstring of the instructor's text and then ours, if there is any."""
    text = "\n\n".join(filter(None, [heading.docstring if heading else "", *paragraphs]))
    text = text.replace("\\", "\\\\").replace('"""', "'''")
    return [f'"""{text}\n"""'] if text else []


def indented(parts: list[str]) -> list[str]:
    return [textwrap.indent(part, "    ") for part in parts]


def joined(block: dict[str, str]) -> str:
    head, *methods = block.values()
    return "\n".join([head, textwrap.indent("\n\n".join(methods), "    ")]).rstrip()


def initialiser(section: Section, heading: Heading | None) -> str:
    written = heading.parameters if heading else parameters(section.call.steps[0])
    names = [text.partition("=")[0] for text in written if not text.startswith("*")]
    lines = [f"self.{name} = {name}" for name in names]
    lines += [f"self.{result.attribute} = None" for result in section.call.results if result.attribute]
    body = indented([*quoted(heading), *(lines or ["pass"])])
    return "\n".join([f"def __init__({', '.join(['self', *written])}):", *body])


def definition(
    step: Step, before: list[str], section: Section | None, heading: Heading | None, inputs: str
) -> str:
    written = heading.parameters if heading else parameters(step)
    texts = [*description(section), inputs] if section else ["Fit the model."]
    if section and section.task == OWN:
        texts[0] = "" if heading and heading.docstring else "See the assignment's text."
    paragraphs = [textwrap.fill(text, 88) for text in texts]
    body = "\n".join(indented([*quoted(heading, *paragraphs), "raise NotImplementedError"]))
    return f"def {step.names[0]}({', '.join(before + written)}):\n{body}"


def renamed(section: Section, headings: Sequence[Heading | None]) -> Section:
    """The section with each argument called what the signature calls it. There is a heading for each step."""
    steps = []
    for step, heading in zip(section.call.steps, headings):
        names = [text.partition("=")[0] for text in heading.parameters if text != "*"] if heading else []
        named = [slot._replace(word=slot.keyword or name) for slot, name in zip(step.slots, names)]
        steps.append(step._replace(slots=(*named, *step.slots[len(named) :])))
    return section._replace(call=section.call._replace(steps=tuple(steps)))


def parameters(step: Step) -> list[str]:
    names = [
        slot.keyword or (slot.word if slot.role else f"option_{k}") for k, slot in enumerate(step.slots, 1)
    ]
    return [name + ("_" if keyword.iskeyword(name) else "") for name in names]


def description(section: Section) -> list[str]:
    """The task's formula, and then what the arguments and results are like."""
    call, task = section.call, TASKS[section.task]
    words = {slot.role: slot.word for slot in call.slots}
    results = {result.role for result in call.results}
    h = words.get("predictions") or ("theta.x" if call.form == "design" else "w.x + b")
    lam = "lambda" if section.lam_factor == "1" else f"{section.lam_factor} * lambda"
    returned = cost_in_words(section, h, lam, section.cost_scale or section.scale, section.penalty_in_cost)
    cost = returned if task.main == "cost" else cost_in_words(section, h, lam, section.scale, True)
    says_cost = "{cost}" in task.formula and cost == returned
    spares_intercept = "lam" in words and not section.penalize_intercept
    remarks = {
        f"The cost to return is {returned}.": results & {"cost", "history"} and not says_cost,
        "Leave the intercept out of the penalty.": spares_intercept and section.task != OWN,
        f"Do not use {', '.join(section.forbid)}.": section.forbid,
        "Do not change the arguments.": section.mutation_penalty,
    }
    sentences = [*about_arguments(section), *task.remarks(section), *filter(remarks.get, remarks)]
    penalised = "the identity" + ("" if section.penalize_intercept else " with a 0 in the intercept's place")
    formula = task.formula.format(h=h, cost=cost, lam=lam, alpha=words.get("alpha"), penalised=penalised)
    if "X'y" in formula or "X'W" in formula:
        is_as_given = call.form == "design" and section.examples != "columns"
        formula += "" if is_as_given else " In this formula X has a row for each example, with a 1 in it."
    return [formula, " ".join([*sentences, about_results(section)]).strip()]


def about_results(section: Section) -> str:
    results = section.call.results
    if any(re.fullmatch(r"result(_\d+)?", result.word) for result in results):  # they have no names
        return f"Return {len(results)} values." if results[1:] else ""
    verb = "Set" if any(result.attribute for result in results) else "Return"
    wanted = ", ".join(r.word + (" (optional)" if r.optional else "") for r in results if r.role != "_")
    return f"{verb} {wanted}."


def dealt(section: Section) -> list[Case]:
    """The cases of a built-in task."""
    return deal(section, "practice 0") + [case for case in deal_odd(section) if expected_on(section, case)]


def about_inputs(section: Section, cases: Sequence[Case]) -> str:
    """What the inputs may be. It is read off the cases, so it says no more and no less than they ask."""
    cases, layout = [case for case in cases if case.counts], layouts(section)[0]
    sent = [arguments(section, case, layout) for case in cases]
    words = {slot.role: slot.word for slot in section.call.slots if slot.role not in ("m", "n", "seed")}
    has_integers = any("integers" in case.kind for case in cases)
    sentences = []
    for role, word in words.items():
        values = [given[role].value for given in sent if role in given]
        if role in ("alpha", "tolerance"):
            sentences.append(f"{word} is {'positive' if all(values) else '0 or more'}.")
        elif role in options(section, int) and set(map(type, values)) == {int}:
            *most, last = (f"{value:,}" for value in sorted(set(values)))
            sentences.append(f"{word} is {', '.join(most)} or {last}." if most else f"{word} is {last}.")
        elif role in ("theta", "b") and set(map(type, values)) == {float}:
            sentences.append(f"{word} is a number, {size_of(values)}.")
        elif values and (said := about_values(values)):
            sentences.append(f"The new {word} {said}." if role in ("X_new", "y_new") else f"{word} {said}.")
        if role in ("theta", "b") and has_integers and set(map(type, entries(values))) == {float}:
            sentences.append(f"{word} is never of an integer type.")
    kinds = list(dict.fromkeys(case.words + "*" * case.rough for case in cases if case.kind in KINDS))
    if len(kinds) > 1:
        kinds[-1] = f"or {kinds[-1]}"
    return " ".join([*sentences, f"Be ready for an input with {'; '.join(kinds)}."]) if kinds else ""


def about_values(values: list[Any]) -> str:
    """
    >>> about_values([[[1.5, -23.0]], [[0.0], [2.0]]]), about_values([0.5, 2500.0])
    ('has 1 to 2 rows and 1 to 2 columns, with entries up to 30 in size', 'is 0.5 to 2,500')
    """
    if all(type(value) in (int, float) for value in values):
        return f"is {span(values)}"
    if not any(isinstance(value, list) for value in values):
        return f"is {' or '.join(dict.fromkeys(map(repr, values)))}" if any(values) else ""
    arrays = [value for value in values if isinstance(value, list) and is_array(value)]
    if not largest(arrays):
        return ""
    limit = size_of(arrays)
    if widths := [len(array[0]) for array in arrays if isinstance(array[0], list)]:
        return f"has {span(list(map(len, arrays)), 'row')} and {span(widths, 'column')}, with entries {limit}"
    return f"has {span(list(map(len, arrays)), 'number')}, {limit}"


def size_of(values: list[Any]) -> str:
    unit = 10.0 ** math.floor(math.log10(size := largest(values) or 1))
    return f"up to {span([math.ceil(size / unit) * unit])} in size"


def span(numbers: Sequence[float], noun: str = "") -> str:
    ends = " to ".join(dict.fromkeys(f"{end:,.12g}" for end in (min(numbers), max(numbers))))
    return f"{ends} {noun}{'' if ends == '1' else 's'}" if noun else ends


def cost_in_words(section: Section, h: str, lam: str, scale: str, with_penalty: bool) -> str:
    total = f"the sum of ({h} - y)^2,"
    if with_penalty and "lam" in section.call.roles:
        spared = "" if section.penalize_intercept else " other than the intercept"
        total += f" plus {lam} times the sum of the squared parameters{spared}, all"
    return f"the square root of {total} over m" if scale == "rmse" else f"{total} over {DIVISORS[scale]}"


def about_arguments(section: Section) -> list[str]:
    call = section.call
    words = {slot.role: slot.word for slot in call.steps[-1].slots}
    X = words.get("X") or words.get("X_new")
    is_model = "ones_column" in TASKS[call.solves].keys
    has_ones = is_model and call.form == "design" and section.ones_column == "always"
    ones = f", {'starting' if section.intercept == 'first' else 'ending'} with a 1" if has_ones else ""
    form = FORMS[call.form]
    if is_model and section.examples == "columns":
        form = form.replace("no column", "no row").replace("has a row", "has a column")
    vectors = " and ".join(words[role] for role in ("y", "theta") if role in words and not call.split)
    has_theta = "theta" in words or any(result.role == "theta" for result in call.results)
    holds_intercept = has_theta and not call.split and call.form != "design"
    width = "is one feature" if section.features == 1 else f"are {section.features} features"
    shape = {"flat": "flat", "column": "a column"}.get(section.shape)
    remarks = {
        f"{form.format(X=X)}{ones}.": X,
        f"Each row of {words.get('points')} holds an example's x, and then its y.": "points" in words,
        f"There {width}.": section.features and X and call.form != "line",
        f"The intercept is the {section.intercept} of the parameters.": holds_intercept,
        "The arguments are plain lists.": section.arrays == "lists",
        "The data come as pandas objects.": section.arrays == "pandas",
        f"The columns are {', '.join(section.columns)}.": section.arrays == "pandas" and section.columns,
        f"Take {vectors} to be {shape}.": vectors and shape,
    }
    return [remark for remark, applies in remarks.items() if applies]
