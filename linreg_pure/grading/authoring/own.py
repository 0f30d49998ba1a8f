"""A function that is no built-in task: finding inputs on which the solution can be its own answer key."""

import ast
import re
import time
from collections.abc import Iterator
from itertools import product
from operator import itemgetter
from typing import NamedTuple

from ...errors import LinRegError
from ..marking.answer_key import NoAnswerError, recorded
from ..marking.question import Question, entries
from ..model import OWN, Section
from ..tasks.layouts import Layout, layouts
from ..tasks.roles import RESULT_SPELLINGS
from ..tasks.solution import SIZES
from ..work.trees import callee
from .definitions import Definition
from .guesses import UNKNOWN, Reading, call_text, call_words, readings
from .promises import has_ones
from .targets import Target, is_private
from .trials import SEED, Keys, Trials, widths

TABLE_WORDS = re.compile(
    r"\b(axis|transpose|matmul|hstack|p?inv|solve|lstsq)\b|\.T\b|shape\[1\]| @ |\[:, (?!None|np)"
)
OVER_EXAMPLES = {"sum", "mean", "max", "len", "shape", "size", "T", "transpose", "norm", "zip", "range"}
SAYS_COLUMN = r"[(\[]\s*(?!\d\b)\w+\s*,\s*1\s*[)\]]|\b\w[- ]?(by|[x×*])[- ]?1\b|column vector"
SAYS_FLAT = r"[(\[]\s*\w+\s*,\s*[)\]]|\b1-?\s?d(im\w*)?\b"
CONVERTERS = {"", "array", "asarray", "ravel", "flatten", "reshape", "squeeze", "astype", "int"}
CLASSIFIES = re.compile(r"sigmoid|logistic|entropy|log_?loss|expit", re.IGNORECASE)
PATIENCE = 20  # seconds of processor time, for a solution that is slower than most
MOST_READINGS = 8
FOLLOWED = ("arrays", "columns", "features", "intercept", "examples")  # the keys that a fit hands on


class Form(NamedTuple):
    """How X comes."""

    keys: Keys
    is_line: bool = False
    is_one_example: bool = False


class OwnTask:
    """`fitter` is the built-in section of the model's `fit`, with its keys, if the method follows one."""

    def __init__(self, trials: Trials, target: Target, fitter: tuple[Section, Keys] | None = None) -> None:
        self.trials, self.target, self.fitter = trials, target, fitter
        self.steps = target.steps[-1:] if fitter else target.steps
        if len(self.steps) == 2 and not (target.reads or target.attributes):  # it needs nothing of its object
            required = [parameter for parameter in self.steps[0].parameters if not parameter.default]
            self.steps = (self.steps[0]._replace(parameters=required), self.steps[1])
        self.parameters = [parameter for step in self.steps for parameter in step.parameters]
        found = readings(self.steps, OWN)
        self.unknown = self.unknown_in(found[0])  # the parameters that the instructor must supply
        self.readings = [reading for reading in found if self.unknown_in(reading) == self.unknown]

    def unknown_in(self, reading: Reading) -> list[str]:
        return [p.name for p, choice in zip(self.parameters, reading) if choice.doubt >= UNKNOWN]

    def keys(self) -> Keys:
        """The section, or an error that says why the solution gives no answers.

        The first that answers every case on flat vectors is taken: on columns, a table for x may run by
        broadcasting alone. An unknown parameter is given values on trial, which are not kept.
        """
        candidates, faults, partly = list(self.candidates()), [], []
        for keys in candidates:
            try:
                question, layout = self.answered(keys)
                if len(question.cases) == len(SIZES) and layout == layouts(question.section)[0]:
                    return self.without_unknown(self.settled(keys))
                partly.append((len(question.cases) == len(SIZES), keys))
            except NoAnswerError as error:
                faults.append(error.reason)
                if error.is_final:
                    faults = [error.reason]
                    break
        if partly:
            return self.without_unknown(self.settled(max(partly, key=itemgetter(0))[1]))
        if self.unknown:
            return self.without_unknown(candidates[0])
        raise LinRegError(faults[0])

    def without_unknown(self, keys: Keys) -> Keys:
        on_trial = [f"input.{name}" for name in self.unknown]
        return {key: value for key, value in keys.items() if key not in on_trial}

    def candidates(self) -> Iterator[Keys]:
        """Every reading's likeliest form comes first, since a wrong reading often runs in some rare form."""
        containers = [{}] if self.fitter else self.trials.containers(self.target)
        ways = [(k, r, form) for r in self.readings[:MOST_READINGS] for k, form in enumerate(self.forms(r))]
        for container, (_, reading, form) in product(containers, sorted(ways, key=itemgetter(0))):
            call = {"task": OWN, "call": self.call(reading, form)}
            yield call | container | form.keys | self.inputs(reading, form)

    def call(self, reading: Reading, form: Form) -> str:
        fit = f"{self.fitter[0].call.heading()}." if self.fitter else ""
        return f"{fit}{call_text(self.steps, reading, OWN, form.is_line)} -> {self.results()}"

    def inputs(self, reading: Reading, form: Form) -> Keys:
        kinds = self.labels() | ({"X": "example", "y": "number"} if form.is_one_example else {})
        words = call_words(self.steps, reading, OWN, form.is_line)
        values = [choice.supplied or kinds.get(choice.role) for choice in reading]
        return {f"input.{word}": value for word, value in zip(words, values) if value}

    def results(self) -> str:
        """The solution's own names are kept only where they are the usual ones, and so give nothing away."""
        returned = self.steps[-1].returned
        if len(self.target.steps) > 1 and all(ast.unparse(value) == "self" for value in returned):
            return ", ".join(f".{name}" for name in self.target.attributes if not is_private(name))
        values = returned[-1].elts if isinstance(returned[-1], ast.Tuple) else returned[-1:]
        usual = set(" ".join(RESULT_SPELLINGS.values()).split()) - {"_"}
        names = [ast.unparse(value) for value in values]
        plain = ["result"] if len(names) == 1 else [f"result_{k}" for k in range(1, len(names) + 1)]
        return ", ".join(n if n.lower() in usual and names.count(n) == 1 else p for n, p in zip(names, plain))

    def labels(self) -> Keys:
        """A classifier's targets are 0 and 1, and right formulas agree on no others."""
        if "accuracy" in self.target.name and any(map(compares_entries, self.steps[-1].nodes())):
            return {"y": "labels", "predictions": "labels"}
        words = " ".join([self.target.label, *self.target.words])
        if len(self.parameters) < 2 or not CLASSIFIES.search(words):
            return {}
        return {"y": "labels", "predictions": "probabilities"}

    def forms(self, reading: Reading) -> list[Form]:
        """The ways in which X may come. Most functions run in several, so the likeliest must be first."""
        names = {choice.role: p.name for p, choice in reversed(list(zip(self.parameters, reading)))}
        bare: Keys = {} if "b" in names else {"ones_column": "never"}
        if self.fitter:
            form, written = self.fitter[0].call.form, self.fitter[1]
            keys = {key: written[key] for key in written if key in FOLLOWED}
            return [Form(keys if form == "design" else keys | bare, form == "line")]
        text = ast.unparse(self.steps[-1].node)
        skips_first = "theta" in names and re.search(rf"\b{names['theta']}\[(1:|\w+ \+ 1)\]", text)
        for_one = bare if skips_first else {}  # whether a single example has no entry for the intercept
        if "X" not in names:
            return [Form(for_one if any(choice.supplied == "example" for choice in reading) else {})]
        tables = [Form(bare), *([Form({})] if bare else [])]
        tables = tables[::-1] if self.expects_ones(names) else tables
        flat = [Form(bare, is_line=True)]
        if "theta" in names:
            flat.append(Form(for_one, is_line=True, is_one_example=True))
        flat = flat if "b" in names else flat[::-1]
        fixed = [Form(table.keys | {"features": count}) for count in widths(self.target) for table in tables]
        turned = [Form(table.keys | {"examples": "columns"}) for table in tables]
        is_column = says(self.steps, names["X"], SAYS_COLUMN) and "theta" not in names
        likely = flat + tables if self.expects_flat(names["X"]) else tables + flat
        if names["X"] == "x" and "y" in names and not self.target.words & OVER_EXAMPLES:
            likely.sort(key=lambda form: not form.is_one_example)
        return ([Form(bare | {"features": "1"})] if is_column else []) + likely + fixed + turned

    def expects_flat(self, name: str) -> bool:
        text = " ".join(ast.unparse(step.node) for step in self.steps)
        is_small_x = re.match(r"x(?![a-z]{2})|.*_x$", name) is not None
        return says(self.steps, name, SAYS_FLAT) or (is_small_x and not TABLE_WORDS.search(text))

    def expects_ones(self, names: dict[str, str]) -> bool:
        if "theta" in names or has_ones(self.steps[-1].docstring()):
            return True
        others = [
            s for s in self.trials.accepted.values() if s.task != OWN and {"X", "y"} <= set(s.call.roles)
        ]
        others_do = bool(others) and all(section.call.form == "design" for section in others)
        adds_its_own = self.target.words & {"ones", "ones_like", "insert"}
        return "y" in names and (others_do or names["X"] == "tx") and not adds_its_own

    def settled(self, keys: Keys) -> Keys:
        """The section, with the shape and the time that the solution needs."""
        start = time.monotonic()
        first, _ = self.answered(keys)
        if time.monotonic() - start > 2:  # for two runs
            return keys | {"time_limit": str(PATIENCE)}
        try:
            column, _ = self.answered(keys | {"shape": "column"})
        except NoAnswerError:
            return keys
        is_larger = size(first) > size(column)
        broadcasts = is_larger or (self.ignores_order(first) and not self.ignores_order(column))
        return keys | {"shape": "column"} if broadcasts else keys

    def answered(self, keys: Keys) -> tuple[Question, Layout]:
        section = self.trials.section(self.target.name, keys | {"time_limit": str(PATIENCE)})
        if not section:
            raise NoAnswerError(self.target.name, "it has no result that can be compared")
        question, layout = recorded(self.trials.session, section, SEED)
        if len({str(key.answers[0].values) for key in question.keys}) == 1:
            raise NoAnswerError(self.target.name, "it gives the same result on every input")
        return question, layout

    def ignores_order(self, question: Question) -> bool:
        """Whether y may be reversed, as it may where a column minus a flat y pairs it with every example."""
        section, key = question.section, question.keys[-1]
        targets = {role: v for role, v in key.case.values.items() if role in ("y", "input.y")}
        case = key.case.having(**{role: v[::-1] for role, v in targets.items() if isinstance(v, list)})
        replies = self.trials.replies(section, [case], layouts(section)[0])
        return any(reply.results and key.accepts(reply.results) for reply in replies)


def says(steps: tuple[Definition, ...], name: str, pattern: str) -> bool:
    """Whether a docstring describes this parameter so."""
    lines = [line for step in steps for line in step.docstring().split("\n")]
    return any(
        re.match(rf"\W*(param\s+)?{name}\b", line) and re.search(pattern, line, re.IGNORECASE)
        for line in lines
    )


def size(question: Question) -> int:
    return len(entries(list(question.keys[-1].answers[0].values.values())))


def compares_entries(node: ast.AST) -> bool:
    """Whether it tests data for equality as they are, and not something that is worked out from them."""
    if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq)):
        return False
    sides = node.left, *node.comparators
    return any({callee(part) for part in ast.walk(side)} <= CONVERTERS for side in sides)
