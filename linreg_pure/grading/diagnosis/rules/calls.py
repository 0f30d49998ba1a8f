"""Edits to a call: another function, none at all, or other arguments."""

import ast
from collections.abc import Iterator
from itertools import pairwise, permutations
from types import FunctionType

from ...work.trees import Change, callee, is_number, sign_of, variable
from .arithmetic import MIXED_UP
from .edit import Edit, alike, edit, holes
from .names import distance
from .scope import Scope

ROUNDING = ("round", "around", "round_", "rint")
ROOT = "It takes a square root that does not belong here."
NEEDLESS = {
    "sqrt": (3, ROOT),
    "abs": (4, "It takes an absolute value that does not belong here."),
    "sum": (4, "It adds up values that should stay apart."),
    "mean": (4.5, "It averages values that should stay apart."),
    "square": (5, "It squares a value that should not be squared."),
    "int": (2.5, "It cuts off the decimals."),
    "astype": (3, "It cuts off the decimals."),
    "inv": (5, "It inverts a matrix that should not be inverted."),
    "reshape": (5, "It forces a shape that does not fit every input."),
}
OTHERS = {
    "sum": "mean", "mean": "sum", "median": "mean", "var": "std", "std": "var", "max": "min", "min": "max",
    "ones": "zeros", "zeros": "ones", "empty": "zeros", "ones_like": "zeros_like", "empty_like": "zeros_like",
    "invert": "linalg.inv", "inv": "linalg.pinv", "inverse": "linalg.inv", "outer": "dot", "cross": "dot",
    "sqrt": "square", "subtract": "add", "add": "subtract", "divide": "multiply",
}  # fmt: skip


def calls(scope: Scope) -> list[ast.Call]:
    return [node for node in scope.expressions if callee(node)]


def with_arguments(call: ast.Call, name: str, order: list[str], given: list[ast.expr]) -> Change:
    """A call of `name` on the arguments in `order`, where _1, _2, … are those given. Keywords are kept."""
    marks = holes(len(call.keywords), len(given) + 1)
    named = [f"{k.arg}={mark}" if k.arg else f"**{mark}" for k, mark in zip(call.keywords, marks)]
    return Change(call, f"{name}({', '.join(order + named)})", (*given, *(k.value for k in call.keywords)))


def needless_calls(scope: Scope) -> Iterator[Edit]:
    for node in calls(scope):
        if not scope.operands(node) or scope.kind(inside := scope.operands(node)[0]).sort == "int":
            continue
        name = callee(node)
        if name in ROUNDING:
            words = "It rounds along the way. Round only what you print."
            yield edit(1.2, words, node, "_1", inside, mistake="rounded", family="rounding")
        elif name in NEEDLESS:
            yield edit(*NEEDLESS[name], node, "_1", inside, family=name)
        elif len(scope.operands(node)) == 1 and scope.kind(node).is_numeric and scope.kind(inside).is_numeric:
            yield edit(6, f"The call of {name} does not belong here.", node, "_1", inside)
        if name == "sqrt":  # the RMSE, for a cost that is halved
            if isinstance(inside, ast.BinOp) and sign_of(inside) == "*" and is_number(inside.left):
                yield edit(3.2, ROOT, node, "_1", inside.right)
            else:
                yield edit(3.2, ROOT, node, "_1 / 2", inside)
        if name in ("abs", "absolute", "fabs", "norm"):
            pattern = "_0 ** 2" if name == "norm" else "_1 ** 2"
            yield edit(3, "A value should be squared, and is not.", node, pattern, inside)


def other_function(scope: Scope) -> Iterator[Edit]:
    for node in calls(scope):
        name, given = callee(node), scope.operands(node)
        words = f"{name} is not the function that belongs here."
        if name in ("sum", "mean") and not scope.is_own(node):  # either may do, if the rest suits it
            words = MIXED_UP
        if scope.is_own(node):
            homes = [f.place(f.source) for f in scope.run.functions if f.code.co_name == name]
            words = f"What `{name}` gives is not what is needed here."
            words += f" It is the one in {homes[0].unit}, line {homes[0].line}." if homes else ""
            for new in helpers_for(scope, node):
                yield edit(2.9 if alike(name, new) else 6, words, node.func, new)
        elif name in OTHERS and given and not isinstance(given[0], ast.GeneratorExp):
            change = with_arguments(node, scope.numpy(OTHERS[name]), holes(len(given)), given)
            yield Edit(3.8, words, (change,), family=name)


def helpers_for(scope: Scope, call: ast.Call) -> Iterator[str]:
    """The student's other functions that take as many arguments."""
    old = scope.globals.get(variable(call.func))
    for name, new in scope.globals.items() if isinstance(old, FunctionType) else ():
        if isinstance(new, FunctionType) and new not in (old, scope.function.live):
            most, count = new.__code__.co_argcount, len(call.args) + len(call.keywords)
            if new.__module__ == old.__module__ and most - len(new.__defaults__ or ()) <= count <= most:
                yield name


def other_data(scope: Scope) -> Iterator[Edit]:
    """X and y go together: a batch's in the place of all the data, or the other way round."""
    whole = [p.arg for p in scope.parameters if scope.kind(p).is_table][:2]
    for node in filter(scope.is_own, calls(scope)):
        known = {name: kind for name, kind in scope.known_at(node).items() if kind.sort != "int"}
        batch = [name for name in known if name in scope.unused or name in scope.counters[node]]
        for pair in pairwise(node.args[:3]):
            old = set(map(variable, pair))
            if any(map(scope.is_foreign, pair)):  # another rule has the words for that
                continue
            if old == set(whole):
                pool, words = batch, "It looks at all the examples, where only some of them belong."
            else:
                pool, words = whole, "It looks at a part of the data, where all the examples belong."
            for new in permutations(pool, 2):
                fits = all(distance(scope.kind(a), scope.kind_of(b)) is not None for a, b in zip(pair, new))
                if fits and not old & set(new):
                    yield Edit(2.8, words, tuple(map(Change, pair, new)))


RULES = [needless_calls, other_function, other_data]
