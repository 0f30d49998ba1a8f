"""Watching a student's work for shortcuts, caps and cutoffs of its own.

It has the branches that a solution has. To them come counts that are written out, and all that is not plain
arithmetic. Work without a branch is one formula.
"""

import ast
import math
import sys
from collections.abc import Sized
from typing import Any

from ...work.trees import callee, indices_of
from ...work.turns import only_displays
from .branches import Branch, How, Marker, Operand, Watch, gives_no_answer, watch, with_owner

GUARD = 1e-8  # a tolerance up to this size is there against rounding
SMALL_COUNT = 2  # up to here a whole number tells of a form, such as the count of axes, and is no cap
COUNTS = {"range": 2, "arange": 2, "islice": 1, "head": 0, "sample": 1}  # the position of a count
ARITHMETIC = set(
    "sum fsum mean std var sqrt square power pow dot matmul inner outer einsum add subtract multiply divide "
    "inv solve cholesky qr trace diag eye identity zeros ones empty zeros_like ones_like array "
    "asarray matrix copy deepcopy reshape ravel flatten transpose hstack vstack column_stack concatenate "
    "append insert shape size len range zip enumerate reversed list tuple float item tolist astype".split()
)
CHOICES = (ast.BoolOp, ast.Mod, ast.FloorDiv, ast.Set, ast.SetComp, ast.DictComp, ast.Compare, ast.Match)


class WorkWatch(Watch):
    """It also notes the span of the numbers at each branch, and where only rounding parts them."""

    def note(self, operand: Operand, numbers: list[float]) -> None:
        if ends := [*numbers, *self.spans.get(operand, ())]:
            self.spans[operand] = min(ends), max(ends)

    def meet(self, branch: int, value: Any, limit: Any, part: int = 0) -> None:
        values, limits = numbers_in(value), numbers_in(limit)
        if values and limits:
            self.note((branch, part, 0), values)
            self.note((branch, part, 1), limits)
        if any(x and is_slight(x, y) for x, y in paired(values, limits)):
            self.strains.add("rounding")

    def test(self, branch: int, value: Any) -> Any:
        self.meet(branch, value, 0)
        return super().test(branch, value)

    def compare(self, branch: int, order: str, left: Any, right: Any) -> Any:
        self.meet(branch, left, right)
        return super().compare(branch, order, left, right)

    def pick(self, branch: int, function: Any, first: Any, second: Any) -> Any:
        self.meet(branch, first, second)
        return super().pick(branch, function, first, second)

    def clip(self, branch: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        free, *limits = with_owner(function, [*args, *keywords.values()])
        for part, limit in enumerate(limits[:2]):
            self.meet(branch, free, limit, part)
        return super().clip(branch, function, *args, **keywords)

    def close(self, branch: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        value, (a, b, *_) = super().close(branch, function, *args, **keywords), [*args, *keywords.values()]
        slight = [is_slight(x, y) for x, y in paired(numbers_in(a), numbers_in(b)) if x != y]
        if any(slight) and (all(slight) or len(numbers_in(value * 1)) > 1):
            self.strains.add("rounding")
        return value

    def count(self, branch: int, count: Any) -> Any:
        """A count that may cap something. What it is held against is known only if there is a `cut`."""
        if type(count) is not int:
            return count
        self.note((branch, 0, 1), [abs(count)])
        return self.choose(branch, count, {"never": lambda: 10 * count})

    def cut(self, branch: int, sequence: Any, axis: int) -> Any:
        sizes = getattr(sequence, "shape", [len(sequence)] if isinstance(sequence, Sized) else [])
        self.note((branch, 0, 0), list(sizes[axis : axis + 1]))
        return sequence


def is_slight(x: float, y: float) -> bool:
    return 0 < abs(x - y) <= (GUARD if abs(y) <= GUARD else 1e-9 * abs(y))


def numbers_in(value: Any) -> list[float]:
    """The finite entries of a number or an array, and none of anything else."""
    if type(value) is float or (type(value) is int and abs(value) < sys.maxsize):
        return [value] if math.isfinite(value) else []
    numpy = sys.modules.get("numpy")
    if not (numpy and hasattr(value, "shape") and (array := numpy.asarray(value)).dtype.kind in "fi"):
        return []
    return list(filter(math.isfinite, array.ravel().tolist()))


def paired(first: list[float], second: list[float]) -> list[tuple[float, float]]:
    """Entry by entry, or each entry with a single number."""
    return list(zip(first * (1 if first[1:] else len(second)), second * (1 if second[1:] else len(first))))


class WorkMarker(Marker):
    """No line is exempt. A branch is `needed` unless it only refuses the input."""

    watcher = WorkWatch
    refuses = False  # whether the test in hand is a refusal

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Raise) or only_displays(node):
            return node
        if not self.is_arithmetic(node):
            self.new_branch(self.function.tree, [])
        if not isinstance(node, ast.Assert):
            return ast.NodeTransformer.visit(self, node)
        node.test = self.refusal(node.test)
        return node

    def is_arithmetic(self, node: ast.AST) -> bool:
        """The work's own helpers are looked at in turn. A solver's further arguments may be cutoffs."""
        if not isinstance(node, ast.Call):
            return not isinstance(node, CHOICES)
        name, space = callee(node), self.function.live.__globals__
        if name in ("pinv", "lstsq"):
            further = [*node.args[1 + (name == "lstsq") :], *(keyword.value for keyword in node.keywords)]
            return all(getattr(x, "value", x) is None for x in further)
        return name in ARITHMETIC or getattr(space.get(name), "__globals__", None) is space

    def new_branch(self, node: ast.stmt | ast.expr | ast.ExceptHandler, needed: list[How]) -> int:
        needed = [] if self.refuses else ["never"]
        self.branches.append(Branch(self.function.place(node), node.col_offset, needed))
        return len(self.branches) - 1

    def loop(self, items: ast.expr) -> ast.expr:
        return items  # a loop is plain arithmetic

    def refusal(self, test: ast.expr) -> ast.expr:
        self.refuses = True
        test = self.condition(test, [])
        self.refuses = False
        return test

    def visit_If(self, node: ast.If) -> ast.AST:
        super().visit_If(node)
        if callee(node.test) not in ("test", "compare") and gives_no_answer(node.body):
            node.test = self.refusal(node.test)
        return node

    def count(self, node: ast.expr) -> ast.expr:
        return watch(node, "count", self.new_branch(node, []), node) if may_be_fixed(node) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        for axis, part in enumerate(indices_of(node)):
            if isinstance(part, ast.Slice) and not (part.lower and part.upper):
                end = "upper" if part.upper else "lower"
                if may_be_fixed(bound := getattr(part, end)):
                    setattr(part, end, self.count(bound))
                    node.value = watch(node, "cut", len(self.branches) - 1, node.value, axis)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = callee(node)
        if (visited := super().visit_Call(node)) is not node:
            return visited
        for number, argument in enumerate(node.args):
            if number == COUNTS.get(name):
                node.args[number] = self.count(argument)
        for keyword in node.keywords:
            if keyword.arg in ("size", "maxlen"):
                keyword.value = self.count(keyword.value)
        return node


def may_be_fixed(node: ast.expr | None) -> bool:
    """Whether it is a name, or a count that is written out."""
    node = node.operand if isinstance(node, ast.UnaryOp) else node
    is_written = isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value > SMALL_COUNT
    return is_written or isinstance(node, ast.Name)
