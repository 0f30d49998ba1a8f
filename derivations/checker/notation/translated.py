"""A problem once it is translated, with a letter for each of its sizes."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain as one_after_another
from itertools import count

from derivations.checker.errors import UnreadableError
from derivations.checker.notation.names import Names
from derivations.checker.notation.scope import Guess
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.looks import is_objective, is_plain
from derivations.checker.outline.problems import Problem
from derivations.checker.outline.roles import Role, Statement
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, ShapeClashError, Symbol, has_shape


@dataclass(frozen=True)
class Formula:
    """One side of a chain. If its shapes clash it has both a formula and a fault."""

    expr: Expr | None = None
    fault: UnreadableError | ShapeClashError | None = None
    guesses: frozenset[Guess] = frozenset()

    @property
    def sound(self) -> Expr | None:
        return None if self.fault else self.expr


@dataclass(frozen=True, eq=False)
class Translated:
    outline: Statement
    formulas: tuple[Formula, ...]  # one for each side; a declaration has one for each name
    named: Expr | None = None  # the name that it defines or restates
    restated: Expr | None = None  # what a restatement makes of that name
    usual: Expr | None = None  # what the defined name means by convention
    answer: Expr | None = None  # the formula that it finds for an estimate
    prediction: Expr | None = None  # the model at the time, if it states a cost

    @property
    def chain(self) -> Chain:
        return self.outline.chain

    @property
    def roles(self) -> Sequence[Role]:
        return self.outline.roles

    @property
    def is_understood(self) -> bool:
        return not any(each.fault for each in self.formulas)

    @property
    def clashing(self) -> set[str]:
        """The names in the parts whose shapes clash."""
        clashes = [each.fault for each in self.formulas if isinstance(each.fault, ShapeClashError)]
        return {symbol.name for clash in clashes for part in clash.parts for symbol in part.symbols}

    @property
    def misfits(self) -> int:
        return sum(isinstance(each.fault, ShapeClashError) for each in self.formulas)


@dataclass(frozen=True)
class Translation:
    problem: Problem
    statements: list[Translated]
    sizes: list[str]  # the letters of the open sizes, those of the examples and the features first
    examples: str  # the letter for their number, if there are any
    parameters: list[Symbol]
    estimates: list[Expr]  # θ̂ and its like, each of which is a parameter under another name
    targets: Expr | None
    explained: set[Symbol]  # the data, the parameters and all that is declared
    by_convention: list[Expr]  # the names whose meanings or traits the work does not state
    guessed_costs: list[Expr]  # names such as J that are used and never defined
    least_squares: Expr | None  # the cost to go by, if none of the problem's own is understood
    penalty: Expr | None  # what ridge adds to it


def finished_translation(names: Names, done: dict[Statement, Translated]) -> Translation:
    """With every size given a letter."""
    sizes, letters = names.sizes, names.letters
    is_regression = letters.has_design or letters.system
    costs = [each for each in done.values() if is_objective(each.chain)]
    unread = [
        each.chain
        for each in costs
        if not any(formula.sound for formula in each.formulas[1:] or each.formulas)
    ]
    least_squares = None
    if is_regression and names.parameters and all(map(is_plain, unread)):
        with suppress(UnreadableError, ShapeClashError):
            sizes.of(guess := names.least_squares())
            least_squares = guess
    names.name_the_sizes()
    taken = {*names.size_letters, *names.counted, *names.meanings, *"mn" * names.problem.is_declared}
    taken |= {letter for _, letter in names.said_sizes}
    usual = one_after_another("mnpqrsuv", (f"n{k}" for k in count(1)))
    finished = partial(sizes.finished, spare=(letter for letter in usual if letter not in taken))

    counts = [finished(e.Count(size)) for size in (names.examples, names.features) if is_regression]
    statements = [_finished(done[each], finished) for each in names.problem.statements]
    goal = names.problem.goal
    given = [*names.declared, *([*goal, *(letters.system or ())] if goal else ())]
    known = [*names.data.values(), *names.parameters, *filter(None, map(names.meanings.get, given))]
    return Translation(
        problem=names.problem,
        statements=statements,
        parameters=[each for each in map(finished, names.parameters) if isinstance(each, Symbol)],
        estimates=list(map(finished, names.estimates.values())),
        targets=finished(names.target()) if letters.has_design else None,
        explained={each for each in map(finished, known) if isinstance(each, Symbol)},
        by_convention=list(map(finished, names.by_convention)),
        guessed_costs=list(filter(has_shape, map(finished, names.guessed_costs))),
        least_squares=least_squares and finished(least_squares),
        penalty=(penalty := names.penalty()) and finished(penalty),
        examples=next(iter(sizes.letters)) if counts else "",
        sizes=list(sizes.letters),
    )


def _finished(found: Translated, finished: Callable[[Expr], Expr]) -> Translated:
    def side(each: Formula) -> Formula:
        fault, expr = each.fault, each.expr and finished(each.expr)
        if isinstance(fault, ShapeClashError):
            fault = ShapeClashError(fault.template, *map(finished, fault.parts))
        if expr and not fault and not has_shape(expr):
            return Formula(fault=UnreadableError("its sizes could not be settled"))
        return Formula(expr, fault, each.guesses)

    others = [
        each and finished(each)
        for each in (found.named, found.restated, found.usual, found.answer, found.prediction)
    ]
    others = [each if each and has_shape(each) else None for each in others]
    return Translated(found.outline, tuple(map(side, found.formulas)), *others)
