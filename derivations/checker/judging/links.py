"""One sign of a chain, and what is known by the time that it is judged."""

from dataclasses import dataclass

from derivations.checker.judging.claims import Examiner
from derivations.checker.judging.outcomes import Doubt, Step
from derivations.checker.judging.premises import Argument, Restated
from derivations.checker.notation.translated import Formula, Translated, Translation
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.looks import is_setting
from derivations.checker.outline.roles import Role
from derivations.checker.reading.rows import Row
from derivations.engine.expressions import SCALAR, Equation, Expr, ShapeClashError, Symbol


@dataclass(frozen=True)
class Link:
    """The sign before side k of a chain, and the earlier side that it is compared with."""

    statement: Translated
    k: int
    before: int

    @property
    def chain(self) -> Chain:
        return self.statement.chain

    @property
    def role(self) -> Role:
        return self.statement.roles[self.k]

    @property
    def row(self) -> Row:
        return self.chain.rows[self.k]

    @property
    def formulas(self) -> tuple[Formula, Formula]:
        return self.statement.formulas[self.before], self.statement.formulas[self.k]

    @property
    def equation(self) -> Equation:
        left, right = (formula.expr for formula in self.formulas)
        assert left and right
        return Equation(left, right)

    @property
    def body(self) -> Formula:
        """The side that a definition gives a name to."""
        return self.formulas[self.role is not Role.NAMING]

    @property
    def opens(self) -> bool:
        """Is it an equation of its own, and not the rewriting of one side?"""
        return self.k == 1 or self.role is Role.ANSWER


class Context:
    """What the walk through one problem has found so far."""

    def __init__(self, translation: Translation) -> None:
        self.translation, self.has_goal = translation, translation.problem.goal is not None
        self.is_declared = translation.problem.is_declared
        is_handed_out = any(each.chain.row.is_handed_out for each in translation.statements)
        self.has_built_in_goal = self.has_goal and not is_handed_out  # whose J needs no definition
        self.argument = Argument(translation)
        self.examiner = Examiner(translation, self.argument)
        self.steps: list[Step] = []
        self.passed_over: list[Row] = []
        self.witnessed = set(translation.explained)  # symbols of the problem, or of lines that hold
        for statement in translation.statements:
            if statement.chain.sides and is_setting(statement.chain):
                self.witness(*(each.expr for each in statement.formulas if each.expr))
        self.doubts: set[Doubt] = set()  # that hang over the rest of the problem
        self.is_set_to_zero = False  # in words or in a formula
        self.is_in_a_case = False  # the chain before only gave a value, as in `at θ = 0`
        self.scale: Restated | None = None  # of a cost that the work never defines
        self.rules: list[tuple[Equation, float]] = []  # updates, and the last chain that each binds
        self.clashes: list[tuple[ShapeClashError, Row]] = []
        self.last_held: set[Symbol] = set()  # the symbols of the last line that held
        self.faulty_names: dict[Expr, Row] = {}  # whose definitions are in doubt

    def witness(self, *formulas: Expr) -> None:
        self.witnessed.update(symbol for each in formulas for symbol in each.symbols)

    def can_be_cost(self, expr: Expr) -> bool:
        is_number = expr.shape in (SCALAR, (self.translation.examples, 1))
        is_about_data = self.has_targets(expr) or self.is_declared
        return is_number and bool(self.argument.parameters_in(expr)) and is_about_data

    def has_targets(self, expr: Expr) -> bool:
        targets = self.translation.targets
        if targets is None or not set(targets.symbols).isdisjoint(expr.symbols):
            return True
        arrays = {each for each in expr.symbols if each.shape != SCALAR} - set(self.argument.parameters)
        return len(arrays) > 1 and arrays.isdisjoint(self.translation.explained)  # the data by other letters
