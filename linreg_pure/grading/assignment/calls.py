"""The `call` line of an assignment, such as `Model(lr, n_iters).fit(X, y) -> .weights, .bias`."""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from ...errors import LinRegError
from ..model import OWN, Call, Result, Section, Slot, Step
from ..tasks import TASKS
from ..tasks.cases import INPUTS, is_supplied
from ..tasks.roles import INTERCEPT_OF, argument_words, result_words

NAME = r"[^\W\d]\w*"
STEP = rf"\s*({NAME}(?:\s*\|\s*{NAME})*)\s*\(([^()]*)\)\s*"

Written = list[tuple[tuple[str, ...], list[str]]]  # the names and the arguments of each step


def parse_call(
    text: str, task: str, inputs: Mapping[str, Any] | None = None, others: Iterable[Section] = ()
) -> Call:
    """`inputs` are the section's `input.…` keys. One of the `others` may say how a model is fitted.

    >>> call = parse_call("least_squares(y, tx) -> w, loss", "normal_equation")
    >>> call.roles, [result.role for result in call.results]
    (['y', 'X'], ['theta', 'cost'])
    """
    left, arrow, right = text.replace("→", "->").partition("->")
    if not re.fullmatch(rf"{STEP}(\.{STEP})*", left):
        raise LinRegError(f"cannot read {text!r}; write it like {TASKS[task].call or 'f(X, y) -> result'}")
    written = [
        (tuple(map(str.strip, names.split("|"))), comma_separated(inside))
        for names, inside in re.findall(STEP, left)
    ]
    if any(len(names) > 1 for names, _ in written[1:]):
        raise LinRegError("only a function or a class can have other names after |, not a method")
    solves = fitting_task(written[:-1], others) if task == "predict" else task
    steps = parse_steps(written, solves, inputs or {})
    if solves != task:
        steps[-1] = steps[-1]._replace(slots=tuple(map(for_new_examples, steps[-1].slots)))
    right = (right if arrow else TASKS[task].call.partition("->")[2] or "result").strip()
    results = [
        parse_result(word, task) for word in comma_separated(right.removeprefix("(").removesuffix(")"))
    ]
    call = Call(tuple(steps), tuple(results), solves)
    call = call._replace(split=bool({"b", "db"} & {*call.roles, *(result.role for result in results)}))
    check_call(call, task)
    return call


def comma_separated(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def bare_words(written: Written) -> list[str]:
    return [word.rpartition("=")[2].strip(" ?") for _, inside in written for word in inside]


def fitting_task(written: Written, others: Iterable[Section]) -> str:
    """How `Model(…).fit(X, y).predict(X)` is fitted: as the section for `fit` says, or else the arguments."""
    given = bare_words(written)
    for other in others:
        steps = other.call.steps
        same_names = [step.names for step in steps] == [names for names, _ in written]
        same_words = [slot.word for step in steps for slot in step.slots] == given
        if same_names and same_words and steps and TASKS[other.task].main == "theta":
            return other.task

    def fit(task: str) -> tuple[int, int]:
        roles = {role for word in given if (role := argument_role(word, task, given))}
        return len(roles), -len(missing_roles(task, roles))

    if not any(argument_role(word, "normal_equation", given) == "y" for word in given):
        return "predict"
    return max((name for name, task in TASKS.items() if task.main == "theta" and not task.named), key=fit)


def for_new_examples(slot: Slot) -> Slot:
    return slot._replace(role="X_new") if slot.role == "X" else slot


def parse_steps(written: Written, task: str, inputs: Mapping[str, Any]) -> list[Step]:
    steps, taken = [], set[str | None]()
    for names, inside in written:
        slots = []
        for text in inside:
            slot = parse_slot(text.removesuffix("?"), task, bare_words(written), inputs)
            slot = slot._replace(optional=text.endswith("?"))
            if task == OWN and slot.role in taken and slot.role in ("X", "y"):
                slot = slot._replace(role=f"{slot.role}_new")
            taken.add(slot.role)
            slots.append(slot)
        steps.append(Step(names, tuple(slots)))
    return steps


def parse_slot(text: str, task: str, beside: list[str], inputs: Mapping[str, Any]) -> Slot:
    keyword, _, word = map(str.strip, text.rpartition("="))
    if keyword and not keyword.isidentifier():
        raise LinRegError(f"cannot read the argument {text!r}")
    if not word.isidentifier() or word in ("True", "False", "None"):
        return Slot(word, None, constant(word), keyword or None)
    how = inputs.get(word.lower(), word)
    if word.lower() in inputs and is_supplied(how):
        if task == OWN:
            return Slot(word, f"input.{word.lower()}", None, keyword or None)
        how = word  # a built-in task deals its own inputs
    if role := argument_role(how, task, beside):
        return Slot(word, role, None, keyword or None)
    if task == OWN:
        raise LinRegError(how_to_supply(word))
    roles = with_intercepts(TASKS[task].roles)
    raise LinRegError(f"the argument {how!r} has no role in this task; the roles are {', '.join(roles)}")


def how_to_supply(word: str) -> str:
    return (
        f"cannot tell what to pass as {word}. Add the line `input.{word} = …` to its section, with values to "
        f"try (such as 1, 2, 3), a role (such as X) or one of {', '.join(INPUTS)}"
    )


def argument_role(word: str, task: str, beside: Iterable[str] = ()) -> str | None:
    """What a word means in a task, given the words beside it.

    >>> argument_role("m", "cost", ["X", "y", "theta", "m"]), argument_role("m", "cost", ["b", "m", "points"])
    ('m', 'theta')
    """
    written, word, beside = word, word.lower(), {other.lower() for other in beside}
    roles = with_intercepts(TASKS[task].roles)
    if task == OWN and "a" not in beside:
        roles.remove("B")
    if task == "batch_descent" and word in argument_words("epochs"):
        return "steps"  # an epoch of batch descent is one step
    if word == "m" and "b" in roles and "b" in beside and not beside & set(argument_words("theta")):
        return "theta"  # as in y = mx + b
    if task == OWN and word in argument_words("sample_weight") and beside & set(argument_words("y")):
        has_model = beside & set(argument_words("X")) and not beside & set(argument_words("theta")) - {word}
        return "theta" if has_model and word in argument_words("theta") else "sample_weight"
    return role_of(written, roles, argument_words)


def with_intercepts(roles: list[str]) -> list[str]:
    return roles + (["b"] if "theta" in roles else [])


def role_of(word: str, roles: list[str], spellings: Callable[[str], list[str]]) -> str | None:
    """Letter case counts only where a spelling has a capital, as W beside w."""
    return next((role for form in (word, word.lower()) for role in roles if form in spellings(role)), None)


def constant(word: str) -> Any:
    try:
        value = ast.literal_eval(word)
    except (ValueError, SyntaxError, TypeError):
        value = ...
    if not isinstance(value, int | float | str | None):
        raise LinRegError(f"the argument {word!r} is neither a role nor a number or quoted text")
    return value


def parse_result(text: str, task: str) -> Result:
    match = re.fullmatch(rf"(?:({NAME})\s*=\s*(?=\.))?(\.?)({NAME})\s*(\??)", text)
    if not match:
        raise LinRegError(f"cannot read the result {text!r}")
    named, dot, name, optional = match.groups()
    roles = TASKS[task].gives.split()
    roles += ["_", *(INTERCEPT_OF[role] for role in roles if role in INTERCEPT_OF)]
    role = f"result.{name}" if task == OWN and name != "_" else role_of(named or name, roles, result_words)
    if not role:
        raise LinRegError(
            f"the result {named or name!r} has no role in this task; the roles are {', '.join(roles)}"
        )
    return Result(dot + name, role, name if dot else None, bool(optional))


def missing_roles(task: str, roles: Iterable[str]) -> list[str]:
    """What the arguments lack, to make up the nearest of the lists that the task accepts."""
    given = set(roles)
    given |= {"X", "y"} if "points" in given else set()
    return min(
        ([role for role in needs.split() if role not in given] for needs in TASKS[task].needs), key=len
    )


def check_call(call: Call, task: str) -> None:
    results = [result.role for result in call.results]
    required = [result.role for result in call.results if not result.optional]
    main = TASKS[task].main
    missing = missing_roles(call.solves, call.roles)
    missing += ["X, to predict on"] if call.solves != task and "X_new" not in call.roles else []
    if missing:
        raise LinRegError(f"the arguments must include {' and '.join(missing)}")
    if {"steps", "epochs"} <= set(call.roles) and task != OWN:
        raise LinRegError("the arguments must include epochs or else steps")
    if not set(required) - {"_"} or (main and main not in required):
        raise LinRegError(f"the results must include {main or 'one to compare'}")
    by_step = [[slot.role for slot in step.slots if slot.role] for step in call.steps]
    for roles in [*(by_step if task == OWN else [call.roles]), results]:
        if twice := [role for role in roles if role != "_" and roles.count(role) > 1]:
            raise LinRegError(f"{twice[0].rpartition('.')[2]} is given twice")
    if any(result.optional for result in call.results[: len(required)]):
        raise LinRegError("results marked ? must come last")
    if len(call.steps) == 1 and any(result.attribute for result in call.results):
        raise LinRegError(
            "a result with a dot is an attribute, so it needs a class: Model().fit(X, y) -> .theta"
        )
    may_start_empty = "alpha" in call.roles and task != OWN and "b" not in call.roles
    if any(s.optional and not (s.role == "theta" and may_start_empty) for t in call.steps for s in t.slots):
        raise LinRegError("of the arguments, only the whole theta of a descent can be marked ?")
    if call.split and task != OWN:
        if ("theta" in call.roles) != ("b" in call.roles):
            raise LinRegError("with a separate intercept, the arguments must include both w and b")
        if main in INTERCEPT_OF and INTERCEPT_OF[main] not in required:
            raise LinRegError(f"with a separate intercept, the results must include {INTERCEPT_OF[main]}")


def form_of(call: Call, ones_column: str, features: int | None) -> str:
    """How X arrives. Without its ones, a lower-case x is one feature, unless `features` asks for more."""
    if "points" in call.roles:
        return "features" if features and features > 1 else "line"
    if "ones_column" not in TASKS[call.solves].keys or not (call.split or ones_column == "never"):
        return "design"
    has_x = any(slot.word == "x" and slot.role != "input.x" for slot in call.slots)
    return "line" if has_x and features in (None, 1) else "features"
