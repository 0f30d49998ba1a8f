"""Running a function with its branches watched, or with one of them altered.

A branch is a test, a comparison, a bound such as `clip` or `max`, an `or 1`, or an `except`. It matters in a
case if altering it changes the answer there.
"""

import ast
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from ...model import Arguments, Outcome, Place
from ...work.functions import Function, reached, restored, with_trees
from ...work.loaded import everywhere
from ...work.rewriting import rewritten
from ...work.trees import callee, deep
from ...work.turns import TURN, Turns, counted, only_displays
from .caller import Caller

WATCH = "__watch__"
EXEMPT = re.compile(r"#.*(not graded|pragma: no cover)", re.IGNORECASE)
SATURATED = 25  # beyond this 1 + exp(-z) is so near to 1 that right formulas disagree
WORST_CONDITION = 1e10  # of XᵀX
SOLVERS = {"solve", "inv", "pinv", "lstsq", "polyfit", "qr", "svd", "cholesky"}
SELECTS = re.compile(r"(nan)?arg(m[ai]|sort|part).*|idxm..|index|n(small|larg)est|lexsort|sort_values|sorted")
ASKS = re.compile(r"any|all|is|has")  # how the names of functions that give True or False begin
PICKS = {"maximum", "minimum", "fmax", "fmin"}
TIES = {"lt": operator.le, "le": operator.lt, "gt": operator.ge, "ge": operator.gt}
ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge", ast.Eq: "eq", ast.NotEq: "ne"}

# A test is made always or never true, or a tie goes the other way. A `max` or `min` keeps to its first or its
# second argument. A `clip` never acts, or loses its first or its second bound. A `sign` takes 0 as positive.
How = Literal["always", "never", "tied", "first", "second", "signed"]
Strain = Literal["singular", "saturated", "rounding"]
Alteration = tuple[int, How]  # of the branch with this number
Operand = tuple[int, int, int]  # a branch, one of its limits, and 0 or 1 for the side of the comparison
Span = tuple[float, float]  # the least and the greatest number


class Branch(NamedTuple):
    place: Place
    column: int
    needed: list[How]  # if one of these alterations never changes its value, some of the code never acts
    selects: bool = False  # it picks or orders entries, and so settles any tie among them in passing


class Watched(NamedTuple):
    """One call."""

    outcome: Outcome
    seen: list[int]  # the branches that it came to
    felt: list[Alteration]  # those that would have changed a value on the way
    strains: list[Strain]  # why other right code might give another answer
    constants: list[float]  # what it tested for equality
    loops: list[tuple[int, bool]]  # those that it came to, and whether it entered them
    turns: int
    spans: list[tuple[Operand, Span]]  # only shortcuts.py notes these


class Watch:
    """What the marked code calls at each branch."""

    def __init__(self, altered: Alteration | None) -> None:
        self.altered = altered
        self.seen: set[int] = set()
        self.felt: set[Alteration] = set()
        self.strains: set[Strain] = set()
        self.constants: set[float] = set()
        self.loops: dict[int, bool] = {}
        self.spans: dict[Operand, Span] = {}

    def choose(self, branch: int, value: Any, others: dict[How, Callable[[], Any]]) -> Any:
        self.seen.add(branch)
        for how, other in others.items():
            if self.altered == (branch, how):
                return other()
            if not self.altered and (branch, how) not in self.felt and differ(value, other):
                self.felt.add((branch, how))
        return value

    def test(self, branch: int, value: Any) -> Any:
        return self.choose(branch, bool(value), {"always": lambda: True, "never": lambda: False})

    def loop(self, branch: int, items: Iterable[Any]) -> Iterator[Any]:
        self.loops.setdefault(branch, False)
        for item in items:
            self.loops[branch] = True
            yield item

    def compare(self, branch: int, order: str, left: Any, right: Any) -> Any:
        compare = getattr(operator, order)
        value = compare(left, right)
        others: dict[How, Callable[[], Any]] = {
            "always": lambda: value | True,
            "never": lambda: value & False,
        }
        if order in ("eq", "ne"):
            self.constants.update(float(x) for x in (left, right) if type(x) in (int, float))
        elif not (isinstance(left, int) and isinstance(right, int)):
            others["tied"] = lambda: TIES[order](left, right)
        return self.choose(branch, value, others)

    def pick(self, branch: int, function: Any, first: Any, second: Any) -> Any:
        value = function(first, second)
        return self.choose(
            branch, value, {"first": lambda: first + 0 * second, "second": lambda: second + 0 * first}
        )

    def clip(self, branch: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        value, numpy = function(*args, **keywords), sys.modules.get("numpy")
        if not numpy or not (given := with_owner(function, args)):
            return value
        free = given[0]
        others: dict[How, Callable[[], Any]] = {
            "never": lambda: free,
            "first": lambda: numpy.minimum(free, value),
            "second": lambda: numpy.maximum(free, value),
        }
        return self.choose(branch, value, others)

    def default(self, branch: int, value: Any, otherwise: Callable[[], Any]) -> Any:
        return self.choose(branch, value or otherwise(), {"never": lambda: value})

    def close(self, branch: int, function: Any, /, *args: Any, **keywords: Any) -> Any:
        value = function(*args, **keywords)
        self.constants.update(float(x) for x in [*args, *keywords.values()][:2] if type(x) in (int, float))
        return self.choose(branch, value, {"never": lambda: value & False})

    def sign(self, branch: int, function: Any, x: Any) -> Any:
        value = function(x)
        return self.choose(branch, value, {"signed": lambda: value + (value == 0)})

    def call(self, name: str, function: Any, /, *args: Any, **keywords: Any) -> Any:
        if args and not self.altered and (strain := strain_in(name, args)):
            self.strains.add(strain)
        return function(*args, **keywords)


def with_owner(function: Any, args: Sequence[Any]) -> list[Any]:
    """The arguments of np.clip(a, 0, 1), and likewise those of a.clip(0, 1)."""
    owner = getattr(function, "__self__", None)
    return [owner, *args] if hasattr(owner, "shape") else list(args)


def differ(value: Any, other: Callable[[], Any]) -> bool:
    try:
        unequal = value != other()
        return bool(sys.modules["numpy"].any(unequal) if hasattr(unequal, "shape") else unequal)
    except (TypeError, ValueError):  # it is not of numbers
        return False


def strain_in(name: str, args: Sequence[Any]) -> Strain | None:
    numpy = sys.modules.get("numpy")
    try:
        if name not in SOLVERS:
            return "saturated" if (numpy.abs(args[0]).max() if numpy else abs(args[0])) > SATURATED else None
        if not numpy:
            return None
        A = numpy.vander(args[0], args[2] + 1) if name == "polyfit" else numpy.asarray(args[0], float)
        m, n = A.shape
        gram = A if m == n and numpy.allclose(A, A.T) else A.T @ A
        return None if numpy.linalg.cond(gram) < WORST_CONDITION else "singular"
    except (TypeError, ValueError, IndexError):  # it is some other function of that name
        return None


def gives_no_answer(block: list[ast.stmt]) -> bool:
    """Whether it only prints, or refuses the input."""
    idle = all(isinstance(statement, ast.Pass) or only_displays(statement) for statement in block)
    return idle or isinstance(block[-1], ast.Raise)


class Marker(ast.NodeTransformer):
    """Puts a call of the watch at each branch of a function, and lists the branches."""

    watcher = Watch

    def __init__(self, function: Function, branches: list[Branch]) -> None:
        self.function, self.branches = function, branches

    def visit(self, node: ast.AST) -> Any:
        is_exempt = isinstance(node, ast.stmt) and EXEMPT.search(self.function.lines[node.lineno - 1])
        return node if is_exempt or isinstance(node, ast.Assert | ast.Raise) else super().visit(node)

    def new_branch(self, node: ast.expr | ast.ExceptHandler, needed: list[How]) -> int:
        if EXEMPT.search(self.function.lines[node.lineno - 1]):
            needed = []
        self.branches.append(Branch(self.function.place(node), node.col_offset, needed))
        return len(self.branches) - 1

    def condition(self, node: ast.expr, needed: list[How], in_parts: Sequence[How] = ()) -> ast.expr:
        if isinstance(node, ast.Compare) and is_plain(node):
            return self.comparison(node, needed)
        if isinstance(node, ast.BoolOp):
            node.values = [self.condition(part, list(in_parts)) for part in node.values]
        else:
            self.generic_visit(node)
        return watch(node, "test", self.new_branch(node, needed), node)

    def comparison(self, node: ast.Compare, needed: list[How]) -> ast.expr:
        self.generic_visit(node)
        order = ORDERS[type(node.ops[0])]
        return watch(node, "compare", self.new_branch(node, needed), order, node.left, node.comparators[0])

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        return self.comparison(node, ["always", "never"]) if is_plain(node) else self.generic_visit(node)

    def visit_If(self, node: ast.If) -> ast.AST:
        test, node.test = node.test, ast.Constant(True)
        needed: list[How] = [] if gives_no_answer(node.body) else ["never"]
        skips_the_rest = isinstance(node.body[-1], ast.Return | ast.Continue | ast.Break)
        if not gives_no_answer(node.orelse) or (skips_the_rest and not node.orelse):
            needed.append("always")
        self.generic_visit(node)
        node.test = self.condition(test, needed) if needed else test
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        first = node.values[0]
        joins_tests = isinstance(first, ast.Compare | ast.UnaryOp) or ASKS.match(callee(first))
        self.generic_visit(node)
        value, *others = node.values
        if isinstance(node.op, ast.And) or others[1:] or joins_tests:
            return node
        otherwise = ast.Lambda(ast.arguments([], [], None, [], [], None, []), others[0])
        return watch(node, "default", self.new_branch(node, ["never"]), value, otherwise)

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        node.test = self.condition(node.test, ["always", "never"])
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        test, node.test = node.test, ast.Constant(True)
        self.generic_visit(node)
        is_and = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
        node.test = self.condition(test, ["never"], ["always"] if is_and else [])
        return node

    def loop(self, items: ast.expr) -> ast.expr:
        return watch(items, "loop", self.new_branch(items, ["never"]), items)

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.iter = node.iter if gives_no_answer(node.body) else self.loop(node.iter)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        node.iter = self.loop(self.visit(node.iter))
        node.ifs = [self.condition(test, ["always", "never"]) for test in node.ifs]
        return node

    def visit_Try(self, node: ast.Try) -> ast.AST:
        handlers = [handler for handler in node.handlers if not gives_no_answer(handler.body)]
        self.generic_visit(node)
        for handler in handlers:
            branch = self.new_branch(handler, ["never"])
            node.body.insert(0, ast.copy_location(ast.Expr(watch(node, "test", branch, False)), node))
            is_caught = ast.If(watch(handler, "test", branch, True), handler.body, [ast.Raise()])
            handler.body = [ast.copy_location(is_caught, handler)]
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = callee(node)
        self.generic_visit(node)
        picks = name in PICKS or (name in ("max", "min") and isinstance(node.func, ast.Name))
        if picks and len(node.args) == 2 and not node.keywords:
            return through_watch(node, "pick", self.new_branch(node, ["first", "second"]))
        if name == "clip":
            return through_watch(node, "clip", self.new_branch(node, ["never"]))
        if name == "sign" and len(node.args) == 1 and not node.keywords:
            return through_watch(node, "sign", self.new_branch(node, []))
        if name in ("isclose", "allclose"):
            return through_watch(node, "close", self.new_branch(node, ["never"]))
        if SELECTS.fullmatch(name) or any(keyword.arg == "key" for keyword in node.keywords):
            self.branches.append(Branch(self.function.place(node), node.col_offset, [], selects=True))
        if name in SOLVERS or name in ("exp", "expit", "logaddexp"):
            return through_watch(node, "call", name)
        return node


def is_plain(node: ast.Compare) -> bool:
    return len(node.ops) == 1 and type(node.ops[0]) in ORDERS


def watch(place: ast.AST, method: str, *args: ast.expr | int | str) -> ast.Call:
    function = ast.Attribute(ast.Name(WATCH, ast.Load()), method, ast.Load())
    arguments = [arg if isinstance(arg, ast.expr) else ast.Constant(arg) for arg in args]
    return ast.copy_location(ast.Call(function, arguments, []), place)


def through_watch(call: ast.Call, method: str, label: int | str) -> ast.Call:
    """The same call, made by a method of the watch."""
    marked = watch(call, method, label, call.func, *call.args)
    marked.keywords = call.keywords
    return marked


def watched_calls(
    caller: Caller, marker: type[Marker], cases: list[tuple[Arguments, Alteration | None]], most_turns: int
) -> tuple[list[Branch], list[Watched]]:
    """The branches of the job's functions, and what became of each case."""
    text_of = caller.work.text_of
    starts = [caller.job.section, *(passed.value for passed in caller.job.passed.values())]
    functions = with_trees(reached(map(caller.function, starts), text_of), text_of)
    branches: list[Branch] = []
    trees = [marker(f, branches).visit(rewritten(deep(f.tree), guarded=False)) for f in functions]
    with restored(functions):
        for function, tree in zip(functions, trees if cases else []):
            function.live.__code__ = function.compiled(counted(ast.fix_missing_locations(tree)))
        calls = [watched_call(caller, case, marker.watcher(altered), most_turns) for case, altered in cases]
    return branches, calls


def watched_call(caller: Caller, case: Arguments, seeing: Watch, most_turns: int) -> Watched:
    turns = Turns()
    turns.allow(most_turns)
    with everywhere(**{WATCH: seeing, TURN: turns}):
        outcome = caller.outcome(case, seed=0)
    return Watched(
        outcome=outcome,
        seen=sorted(seeing.seen),
        felt=sorted(seeing.felt),
        strains=sorted(seeing.strains),
        constants=sorted(seeing.constants, key=abs)[-4:],
        loops=list(seeing.loops.items()),
        turns=turns.taken,
        spans=list(seeing.spans.items()),
    )
