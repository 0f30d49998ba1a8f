"""From the names of parameters to the roles that they may play, the likeliest first. Running settles it."""

import ast
import heapq
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..assignment.calls import argument_role, missing_roles, with_intercepts
from ..model import OWN
from ..tasks import TASKS
from ..tasks.bounds import COUNTS, SETTINGS
from .definitions import Definition, Parameter, literal, snake_case
from .promises import bounds_on

# What the name of a parameter suggests, where it is none of the role's own spellings.
HINTS = {
    "cost_function": r"(cost|loss|objective)_?f|^(compute|calc\w*)_(cost|loss)$",
    "gradient_function": r"grad\w*_f|^(compute|calc\w*)_grad",
    "predictions": r"pred|hat$|estimat|fitted|hypoth|^y_?p$|^outputs?$",
    "alpha": r"rate|^lr|alpha|step_?(size|len)|learn|^eta|^l$",
    "epochs": r"epoch|iter|passes",
    "steps": r"iter|steps?$|epoch|loops|cycle|^it$",
    "lam": r"lam|lm[bd]|^reg|_reg|penalt|l2|ridge|decay|^l$",
    "tolerance": r"tol|^eps|precision|thresh|converg",
    "batch_size": r"batch",
    "degree": r"deg|order|power",
    "seed": r"seed",
    "theta": r"theta|weight|coef|beta|param|slope|(^|_)[wm](_|\d|$)|^[bt]_?1$|^th$",
    "b": r"bias|intercept|(^|_)b(_|$)|^(theta|beta|th|[bwt])_?0$|^c$",
    "sample_weight": r"weight",
    "y": r"^y|_y$|target|label|output|response|tru(e|th)|actual|observ|^t$",
    "X": r"^x|_x$|feature|input|design|data|matrix|^phi|^(train|test|val)(_set)?$",
    "points": r"point|data|pairs|^df$",
}
FLAG = re.compile(r"verbose|plot|print|debug|show|display")
SHAPES_THE_RESULT = re.compile(r"bias|intercept|normali|standardi|scale|cent(er|re)|root|squared")
COUNT = re.compile(r"^(n|num|number_of)_|_count$")
SUMMARY = re.compile(r"(^|_)(mean|avg|bar|mu|std|sd|sigma|var|variance|sum|min|max)(_|$)")
ONE_EXAMPLE = re.compile(r"query|datum|^x_?(0|i|q|star)$|^(point|row|example)$")
KINDS_BY_NAME = {"z": "vector", "u": "vector", "v": "vector", "tau": "positive", "bandwidth": "positive"}
ARRAYS = {"X", "x", "y", "w", "theta", "y_true", "y_pred"}  # whatever range a docstring gives them
BOTH_WAYS = "True, False"
BLIND = 5  # the doubt of a role that nothing suggests
UNKNOWN = 100  # and that of an input which only the instructor can give
MOST_READINGS = 60


class Choice(NamedTuple):
    """What a parameter gets: a role, a constant or an `input.…` value. With none it is not passed."""

    doubt: float
    role: str = ""
    constant: str = ""
    supplied: str = ""


Reading = tuple[Choice, ...]  # a choice for each parameter, through all the steps of a call


def readings(steps: Sequence[Definition], task: str) -> list[Reading]:
    """The ways to give a task's roles to these parameters."""
    parameters = [parameter for step in steps for parameter in step.parameters]
    names = [parameter.name for parameter in parameters]
    found: list[Reading] = [()]
    for number, parameter in enumerate(parameters):
        options = list(choices_for(parameter, task, names, steps[-1]))
        first = names.index(parameter.name)  # a method may be given again what its constructor was
        longer = [
            (*known, choice)
            for known in found
            for choice in options
            if may_add(known, choice, task)
            or (task == OWN and first < number and is_same(known[first], choice))
        ]
        found = heapq.nsmallest(10 * MOST_READINGS, longer, key=doubt)
    complete = [reading for reading in found if is_complete(reading, task)]
    if task == OWN and not complete:
        return [tuple(Choice(UNKNOWN, supplied="2, 3") for _ in parameters)]
    return complete[:MOST_READINGS]


def doubt(reading: Reading) -> float:
    return sum(choice.doubt for choice in reading)


def may_add(reading: Reading, choice: Choice, task: str) -> bool:
    most = 2 if task == OWN and choice.role in ("X", "y") else 1  # the second is of other examples
    return not choice.role or sum(other.role == choice.role for other in reading) < most


def is_same(earlier: Choice, choice: Choice) -> bool:
    return earlier.role == choice.role and choice.role not in ("X", "y")


def is_complete(reading: Reading, task: str) -> bool:
    roles = {choice.role for choice in reading}
    overlaps = "points" in roles and roles & {"X", "y"}
    is_idle = task != OWN and {"predictions", "theta"} <= roles and not roles & {"lam", "X"}
    return not (missing_roles(task, roles) or overlaps or is_idle or ("b" in roles and "theta" not in roles))


def choices_for(parameter: Parameter, task: str, beside: list[str], owner: Definition) -> Iterator[Choice]:
    roles = with_intercepts(TASKS[task].roles)
    doubts = suggested(parameter.name, task, beside)
    is_known = bool(doubts or suggested(parameter.name, OWN, beside))
    for argument in [] if is_known else parameter.passed:
        if isinstance(argument, ast.Name):
            doubts = {role: 1 + d for role, d in suggested(argument.id, task, beside).items()} | doubts
    if task == OWN and "poly" in owner.name.lower() and re.fullmatch("[pkdnmPKDNM]", parameter.name):
        doubts = {"degree": 0}
    is_one_of_two = "y" in doubts and sum("y" in suggested(n, task, beside) for n in beside) > 1
    if "predictions" in roles and is_one_of_two:
        doubts = {"predictions": 3} | doubts  # one of two names for targets, as in (y, ytilde)
    if parameter.name == "a" and "A" in doubts and {"x", "y"} <= set(map(str.lower, beside)):
        doubts = {"alpha": 0.5, "A": 3}  # beside the data it is seldom a matrix
    if task == OWN and (numbers := number_roles(parameter.name, owner)):
        doubts = {role: d for role, d in doubts.items() if role in numbers}
        is_known = bool(doubts)
    default = parameter.default and literal(parameter.default)
    if default in ("True", "False") or str(default)[0:1] in ("'", '"'):
        doubts = {}  # an option, whatever its name
    elif task == OWN and re.fullmatch(r"0\.[5-9]\d*", str(default)) and "theta" in doubts:
        doubts = {}  # a rate of decay, as in beta=0.9
    elif task != OWN and not parameter.default and (not is_known or re.fullmatch("[^xXy]", parameter.name)):
        doubts = dict.fromkeys(roles, BLIND) | doubts
    yield from (Choice(d, role) for role, d in doubts.items())
    if parameter.default:
        is_idle = task == OWN and (default == "None" or set(doubts) & {"tolerance", "seed"})
        yield Choice(-1 if is_idle else 2 if doubts else 0.5 * is_known)
        if task == OWN and (values := varied(parameter)):
            yield Choice(1.9 if doubts else -0.5, supplied=values)
        return
    yield from supplies(parameter, task, owner) if not is_known else ()
    if task == OWN:
        if ONE_EXAMPLE.search(parameter.name):
            yield Choice(0.5, supplied="example")
        yield from (Choice(UNKNOWN + k, supplied=v) for k, v in enumerate(["2, 3", "vector", "matrix"]))


def number_roles(name: str, owner: Definition) -> set[str]:
    """All the roles that are left to a count such as `n_params`, or to a `beta` that is said to be "> 0"."""
    if COUNT.search(snake_case(name)):
        return set(COUNTS)
    if name not in ARRAYS and bounds_on(name, owner.docstring()):
        return set(SETTINGS) - ({"sample_weight"} if name == "weight" else set())
    return set()


def varied(parameter: Parameter) -> str:
    """The default of an option and another value near it, so that work which ignores the option fails."""
    match parameter.default:
        case ast.Constant(value=bool()) if SHAPES_THE_RESULT.search(parameter.name.lower()):
            return BOTH_WAYS
        case ast.Constant(value=int(count)) if 1 < count <= 10 and not FLAG.search(parameter.name):
            return f"{count}, {count + 1 if count == 2 else count - 1}"
        case ast.Constant(value=float(size)) if size >= 0.01:
            return f"{size}, {size / 2}"
    return ""


def suggested(name: str, task: str, beside: list[str]) -> dict[str, float]:
    """The task's roles that a name suggests, each with its doubt."""
    roles, plain = with_intercepts(TASKS[task].roles), snake_case(name).strip("_")
    hinted = [role for role, hint in HINTS.items() if role in roles and re.search(hint, plain)]
    if SUMMARY.search(plain):  # mean_x is not x
        hinted = [role for role in hinted if role not in ("X", "y")]
    exact = argument_role(name, task, beside) or argument_role(plain, task, beside)
    return {role: 1 + k / 10 for k, role in enumerate(hinted)} | ({exact: 0} if exact else {})


def kind_by_name(name: str, owner: Definition) -> str | None:
    """Any positive number will not do where the docstring sets another limit than 0."""
    kind = KINDS_BY_NAME.get(name)
    is_narrower = kind == "positive" and any(each.limit != 0 for each in bounds_on(name, owner.docstring()))
    return None if is_narrower else kind


def supplies(parameter: Parameter, task: str, owner: Definition) -> Iterator[Choice]:
    """For a parameter with no role: what the solution's calls give it, or what its name or use asks for."""
    values = list(dict.fromkeys(filter(None, map(literal, parameter.passed))))
    counts_to_it = rf"\brange\((\d, )?{parameter.name}( [+-] \d)?\)"
    if FLAG.search(parameter.name.lower()) and not any(value[0].isdigit() for value in values):
        yield Choice(0, constant="False")
    elif task == OWN and (kind := kind_by_name(parameter.name, owner)):
        yield Choice(1, supplied=kind)
    elif task == OWN and values:
        yield Choice(2, supplied=", ".join(values))
    elif task == OWN and re.search(counts_to_it, ast.unparse(owner.node)):
        yield Choice(3, supplied="2, 3, 1, 4")
    elif values and re.fullmatch(r"[^,()#;=]+", values[0]):
        yield Choice(BLIND + 1, constant=values[0])


def call_words(steps: Sequence[Definition], reading: Reading, task: str, is_line: bool) -> list[str]:
    """What the call writes for each parameter. It keeps its name wherever that is a spelling of its role."""
    names = [parameter.name for step in steps for parameter in step.parameters]
    roles = [choice.role for choice in reading]
    usual = [usual_word(role, "b" in roles, is_line) or name for name, role in zip(names, roles)]
    if task == OWN:  # a second X or y is of other examples
        usual = [
            f"{w}_test" if r in ("X", "y") and r in roles[:k] else w
            for k, (w, r) in enumerate(zip(usual, roles))
        ]
    meanings = [argument_role(name, task, [*usual[:k], *usual[k + 1 :]]) for k, name in enumerate(names)]
    words = [
        name if may_keep(name, role, word, meaning) else word
        for name, role, word, meaning in zip(names, roles, usual, meanings)
    ]
    is_clear = all(not role or argument_role(word, task, words) == role for word, role in zip(words, roles))
    return words if is_clear else usual


def call_text(steps: Sequence[Definition], reading: Reading, task: str, is_line: bool) -> str:
    """The left side of a `call`."""
    chosen, texts = iter(zip(reading, call_words(steps, reading, task, is_line))), []
    for step in steps:
        inside, by_keyword = [], False
        for parameter in step.parameters:
            choice, word = next(chosen)
            is_passed = any(choice[1:])
            by_keyword = by_keyword or parameter.by_keyword or not is_passed
            if is_passed:
                inside.append((f"{parameter.name}=" if by_keyword else "") + (choice.constant or word))
        texts.append(f"{step.name}({', '.join(inside)})")
    return ".".join(texts)


def may_keep(name: str, role: str, usual: str, meaning: str | None) -> bool:
    """A lower-case x, and no other word, says that there is one flat feature."""
    return not role or (meaning == role and (name == "x") == (usual == "x"))


def usual_word(role: str, is_split: bool, is_line: bool) -> str:
    return {"X": "x" if is_line else "X", "theta": "w" if is_split else "theta"}.get(role, role)
