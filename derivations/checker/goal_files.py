"""Writing the goal for a question that asks for one result, and trying it on the instructor's working."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from derivations.checker.checking import MOST_SECONDS, checked
from derivations.checker.course import Handouts
from derivations.checker.errors import InputError
from derivations.checker.grammar.lines import line_of
from derivations.checker.grammar.references import BAR
from derivations.checker.judging.forms import is_same
from derivations.checker.judging.goals import Goal
from derivations.checker.judging.rereading import judged
from derivations.checker.judging.targets import Target
from derivations.checker.judging.work import Line, Work
from derivations.checker.outline.chains import chains
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.problems import problems
from derivations.checker.outline.roles import Role
from derivations.checker.reading.documents import read
from derivations.checker.report.wording import shortfall
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Equation, Expr, Symbol
from derivations.engine.limits import time_limit
from derivations.engine.printing import latex

BUILT_IN = ("normal-equation", "ridge-solution", "cost-gradient", "mse-gradient", "trace-commutes")

_TRAITS = ("symmetric", "diagonal", "invertible", "positive", "orthonormal")
_GO_WITHOUT_SAYING = {"let X: m x n", "let θ: n x 1", "let y: m x 1", "let λ: scalar positive"}
_CLAIMS = {Role.IDENTITY, Role.CONSEQUENCE, Role.ANSWER, Role.RESTATEMENT}
_MINIMISER = re.compile(
    r"(?i)min(?:imi[sz]e|(?![a-z]))|optim(?:al|um)|estimat(?:or|e)\b|sol(?:ve|ution)|closed.form"
)
_GRADIENT = re.compile(r"(?i)gradient|derivative|nabla|partial|[∇∂]")
_SOMETHING_ELSE = re.compile(r"(?i)normal eq|hessian|second|variance|bias|expect|fitted|residuals\b|update")


@dataclass(frozen=True)
class _Problem:
    setting: list[Line]  # the question's definitions and premises
    cost: Expr | None
    parameters: list[Symbol]  # of that cost
    result: Equation


def sure_goal(question: str, request: slice, working: str) -> tuple[str, str, bool]:
    """A built-in goal's id or else a goal file, and whether the question states its `show` line."""
    with time_limit(MOST_SECONDS), TemporaryDirectory() as folder:
        posed, end = _lines(question, working)
        claims = [line for line in posed if request.start <= _place(line) < request.stop and _is_claim(line)]
        if len(claims) > 1 or any(len(line.sides) != 2 for line in claims):
            raise InputError("the question does not state one equation that the checker can read")
        problem = _problem([line for line in posed if line not in claims], request, [*claims, end][0])
        if not (claims or _is_asked(problem, question[request], has_cost=bool(_cost(posed)))):
            raise InputError("it is not sure that the answer ends at just what the question asks for")
        path, last = Path(folder, "drafted.goal"), end.sides[-1]
        target = _written(path, problem)
        ends = (target.equals(last, side) for side in e.sides(target.equation))
        if claims and not (is_same(last, problem.result.right) or any(ends)):
            raise InputError("the answer does not end at what the question asks for")
        for name in [name for name in BUILT_IN if _is_just(Goal.of(name).ends[0], target, problem.setting)]:
            with suppress(InputError):
                _require_sure(name, working, problem.result)
                return name, "", bool(claims)
        _require_sure(path, working, problem.result)
        return "", path.read_text("utf-8"), bool(claims)


def _lines(question: str, working: str) -> tuple[list[Line], Line]:
    """The question's lines, and the working's last equation. They are read together, in one notation."""
    document = read(f"{question}\n\n{working}", ".md")
    outline = problems(chains([line_of(row) for row in document.rows]), [], False, goal={})
    work = Work([context for problem in outline for context in judged(problem)], document)
    lines = sorted([*work.asked, *work.lines], key=_place)
    posed = [line for line in lines if _place(line) < len(question)]
    ends = [line for line in lines[len(posed) :] if line.steps and not line.says(Cue.EXPLAINS)]
    if not ends or len(ends[-1].sides) < 2:
        raise InputError("the answer does not end in an equation that the checker can read")
    return posed, ends[-1]


def _place(line: Line) -> int:
    return line.statement.chain.row.tokens[0].start


def _is_claim(line: Line) -> bool:
    return not _CLAIMS.isdisjoint(line.statement.roles[1:2])


def _problem(posed: list[Line], request: slice, shown: Line) -> _Problem:
    """If the question states no cost, it can only mean least squares."""
    setting = [line for line in posed if line.is_read and _is_setting(line, request)]
    cost = _cost(posed) or shown.context.translation.least_squares
    return _Problem(
        setting,
        cost and _written_out(cost, setting),
        [each for each in shown.context.argument.coefficients if cost and each in cost.symbols],
        Equation(*(_written_out(shown.sides[k], setting) for k in (0, -1))),
    )


def _is_setting(line: Line, request: slice) -> bool:
    """A definition or a premise. A hint after the request is neither, and what always holds is not given."""
    is_needed = line.is_false or any(each.rests_on or each.at_optimum_of for each in line.confirmed)
    is_given = _is_claim(line) and _place(line) < request.start and (is_needed or line.has(Role.ANSWER))
    return line.has(Role.DEFINITION) or line.has(Role.PREMISE) or is_given


def _cost(posed: list[Line]) -> Expr | None:
    """The last that the question states."""
    for line in reversed(posed):
        argument = line.context.argument
        for cost, row in [(argument.cost, argument.cost_row), *reversed(argument.earlier_costs)]:
            if row in line.statement.chain.rows:
                return cost
    return None


def _written_out(formula: Expr, setting: list[Line]) -> Expr:
    """With no name left but a mean, and those that the question defines."""
    known = {name.name for each in setting for name in each.sides[:1] if isinstance(name, e.Named)}

    def body(part: Expr) -> Expr | None:
        is_unknown = isinstance(part, e.Named) and part.name not in known and BAR not in part.name
        return e.substituted(part.children[0], body) if is_unknown else None

    return e.substituted(formula, body)


def _is_asked(problem: _Problem, request: str, has_cost: bool) -> bool:
    """With no equation in the request, only a minimiser and a gradient leave no doubt of what is wanted."""
    if len(problem.parameters) != 1 or _SOMETHING_ELSE.search(request):
        return False
    if _GRADIENT.search(re.split(r"\bby\b", request)[0]):
        left = problem.result.left
        return has_cost and isinstance(left, e.Gradient | e.Partial) and left.of == problem.cost
    return problem.result.left in problem.parameters and bool(_MINIMISER.search(request))


def _written(path: Path, problem: _Problem) -> Target:
    """The cost's gradient is given as zero only if the result needs that."""
    cost, result, parameters = problem.cost, problem.result, problem.parameters
    formulas = [*(side for line in problem.setting for side in line.sides), *e.sides(result)]
    flat = [e.Gradient(cost, each) for each in parameters if cost]
    for given in [flat] if result.left in parameters else [[], flat]:
        declarations = [_declaration(each) for each in e.find(Symbol, *formulas, *given)]
        lines = [each for each in declarations if each not in _GO_WITHOUT_SAYING]
        lines += map(_as_typed, problem.setting)
        lines += [*(f"given {latex(each)} = 0" for each in given), f"show {latex(result)}"]
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        with suppress(InputError):
            if goal := Handouts.read(path, None).goal:
                return goal.ends[0]
    raise InputError("the checker cannot confirm that the result follows from the question alone")


def _declaration(symbol: Symbol) -> str:
    shape = "scalar" if symbol.shape == SCALAR else f"{symbol.rows} x {symbol.columns}"
    return " ".join([f"let {symbol.name}: {shape}", *(each for each in symbol.traits if each in _TRAITS)])


def _as_typed(line: Line) -> str:
    """In the question's own spelling, so that h(x) or rᵢ keeps its arguments."""
    typed = " ".join(row.typed for row in dict.fromkeys(line.statement.chain.rows))
    is_named = line.has(Role.DEFINITION) or (line.has(Role.ANSWER) and isinstance(line.sides[0], e.Named))
    return "given " * (not is_named) + " ".join(re.sub(r"&|\\\\", " ", typed).split())


def _is_just(built_in: Target, target: Target, setting: list[Line]) -> bool:
    """The same result of the same cost. Its letters and scale are free only if the question names nothing."""
    own, theirs = ([each.of for each in one.derivatives] for one in (built_in, target))
    has_more = len(target.given) != len(built_in.given) or len(own) != len(theirs) or len(setting) > len(own)
    if has_more or (setting and set(built_in.symbols) != set(target.symbols)):
        return False
    is_like = built_in.equals if setting else built_in.is_multiple
    pairs = built_in.in_its_letters(*e.sides(target.equation))
    is_alike = any(built_in.is_start(start) and built_in.is_end(end) for start, end in pairs)
    return is_alike and all(map(is_like, theirs, own))


def _require_sure(goal: str | Path, working: str, result: Equation) -> None:
    report = checked(working, ".md", goal, None, hints=False)
    assert report.goal
    if not (report.goal.is_reached and report.goal.is_sure):
        why = shortfall(report.goal, hints=True) or "its steps may not be argument enough"
        raise InputError(f"the checker cannot confirm the answer by itself: {why}")
    if checked(f"$${latex(result)}$$", ".md", goal, None, hints=False).passes:
        raise InputError("the result would pass with no working")
