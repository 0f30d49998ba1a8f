"""Ending a loop by counting its turns, which needs no signal, and ends it at the same turn on any machine."""

import ast
import math
import time
from functools import lru_cache
from typing import Any

from .trees import LOOP, REMEMBERED, callee, filled, read, rebuilt, shallow, variable, written

TURN = "__turn__"
STUCK = 1000  # what a turn counts for in a loop that can never end
BLOCKS = ("body", "orelse", "finalbody", "handlers")
DISPLAY = {"print", "display", "plt", "pprint", "logging", "logger", "sleep"}


class EndlessLoop(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


class Turns:
    def __init__(self, stop: type[BaseException] = EndlessLoop) -> None:
        self.stop = stop
        self.taken, self.most, self.deadline = 0, math.inf, math.inf

    def __call__(self, count: int = 1) -> bool:
        self.taken += count
        if self.taken > self.most or (not self.taken % 64 and time.monotonic() > self.deadline):
            self.most = 0
            raise self.stop
        return True

    def allow(self, most: float, seconds: float = math.inf) -> None:
        self.taken, self.most, self.deadline = 0, most, time.monotonic() + seconds


@lru_cache(maxsize=REMEMBERED)
def counted(node: Any, silent: bool = False) -> Any:
    """A statement whose loops count their turns. If silent, it prints and plots nothing, which is quicker."""
    if silent and only_displays(node):
        return ast.copy_location(ast.Pass(), node)
    if not hasattr(node, "body"):
        return node
    copy = shallow(node)
    for block in BLOCKS:
        if statements := getattr(node, block, None):
            setattr(copy, block, [counted(statement, silent) for statement in statements])
    if isinstance(node, LOOP):
        copy.body[:0] = [turn_at(node.lineno, STUCK if is_stuck(node) else 1)]
    return copy


@lru_cache(maxsize=REMEMBERED)
def turn_at(line: int, count: int) -> ast.stmt:
    return ast.increment_lineno(ast.parse(f"{TURN}({count})").body[0], line - 1)


def with_counted_comprehensions(node: Any) -> Any:
    copy = rebuilt(node, with_counted_comprehensions)
    if isinstance(node, ast.comprehension):
        copy.ifs = [filled(f"{TURN}()", node.iter), *copy.ifs]
    return copy


def only_displays(statement: ast.AST) -> bool:
    if isinstance(statement, ast.If):
        return all(map(only_displays, statement.body + statement.orelse))
    if not isinstance(statement, ast.Expr) or not isinstance(statement.value, ast.Call):
        return False
    owner = getattr(statement.value.func, "value", statement)
    return callee(statement.value) in DISPLAY or variable(owner) in DISPLAY


def is_stuck(loop: ast.AST) -> bool:
    """Whether a `while` compares values that its body never changes, and has no other way out."""
    if not isinstance(loop, ast.While) or not isinstance(loop.test, ast.Compare | ast.Constant):
        return False
    parts = list(ast.walk(loop))
    owners = {
        variable(part.func.value)
        for part in parts
        if isinstance(part, ast.Call) and isinstance(part.func, ast.Attribute)
    }
    exits = (ast.Break, ast.Return, ast.Raise, ast.Yield, ast.NamedExpr, ast.Delete)
    return (
        all(callee(part) in ("", "len", "abs") for part in ast.walk(loop.test))
        and not read(loop.test) & (written(loop) | (owners - {"self"}))
        and not any(isinstance(part, exits) for part in parts)
    )
