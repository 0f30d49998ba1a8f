"""What can be found of a step. Reasons are codes: the words for them are in `report`."""

from dataclasses import dataclass
from enum import Enum, auto

from derivations.checker.errors import UnreadableError
from derivations.checker.notation.scope import Guess
from derivations.checker.notation.translated import Translated
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.roles import Role
from derivations.checker.reading.rows import Row
from derivations.engine.evaluation import Example
from derivations.engine.expressions import Equation, Expr, ShapeClashError, Symbol


class Doubt(Enum):
    """Why a line that fails may still be right."""

    REDEFINITION = auto()  # it may give its name a new meaning
    NO_COST = auto()  # the work states none, so least squares was tried
    OTHER_COST = auto()  # a line before it differentiates another cost than the one that was stated
    SUPPOSITION = auto()  # its sentence supposes or denies something
    DATA_IN_WORDS = auto()  # a sentence says more of the data than the formulas do
    USUAL_MEANING = auto()  # a trait or a formula comes from a convention
    UNREAD_PREMISE = auto()  # a definition or a premise before it was not understood
    ROUNDING = auto()  # the numbers before it may have been rounded
    READ_ALONE = auto()  # its part of the problem was read without the rest
    OTHER_RATE = auto()  # a factor may have gone into the learning rate
    DIRECTION = auto()  # it asks for the least value of a dome, or the greatest of a bowl
    STRANGE_COST = auto()  # it defines a cost that is not least at a perfect fit


class Slip(Enum):
    """The kinds of slip. Those up to MISSING_FACTOR are mended by one edit."""

    SIGN = auto()
    TRANSPOSE = auto()
    FACTOR = auto()
    ORDER = auto()
    NABLA = auto()
    INVERSE = auto()
    SQUARE = auto()
    MISSING_IDENTITY = auto()
    INDEX = auto()
    MISSING_SUM = auto()
    MISSING_FACTOR = auto()
    CROSS_TERMS = auto()
    CANCELLED = auto()
    NOT_YET_ZERO = auto()
    NEEDS_SYMMETRY = auto()
    OTHER_COST = auto()
    GOING_BACK = auto()
    ONE_WAY = auto()


class Obstacle(Enum):
    """Why a line that was parsed is not judged."""

    NO_EQUATION = auto()
    NOTHING_BEFORE = auto()
    IN_NUMBERS = auto()
    INEQUALITY = auto()
    NO_COST = auto()
    NO_EXAMPLE = auto()
    EMPTY = auto()  # both sides are always 0
    UNDECIDED = auto()
    MISREAD = auto()  # several lines clash in the same way
    LOOSE_RESULT = auto()  # it gives a formula for a new name, which nothing confirms
    NOT_INCLUDED = auto()


@dataclass(frozen=True)
class Hint:
    slip: Slip
    mended: Equation | None = None
    about: Expr | Row | None = None


@dataclass(frozen=True)
class Stated:
    """There is nothing to check. A premise that `is_justified` is true where the cost is least."""

    role: Role
    subjects: tuple[Expr, ...] = ()
    is_justified: bool = True


@dataclass(frozen=True)
class Holds:
    claim: Equation
    is_proved: bool
    examples: tuple[Example, ...] = ()
    rests_on: tuple[Row, ...] = ()  # the premises that it needs
    at_optimum_of: Expr | None = None  # the cost, if it needs its gradient to be zero
    compared_with: Row | None = None  # if that is not the line itself
    passes_over: bool = False  # a slip or an unread formula lies between the two
    carries: Row | None = None  # the slip from which alone it follows
    for_one_example: bool = False
    guessed_cost: Expr | None = None


@dataclass(frozen=True)
class Fails:
    """It has a counterexample or a clash, or else it has a value nowhere."""

    claim: Equation | None
    counterexample: Example | None = None
    clash: ShapeClashError | None = None
    hint: Hint | None = None
    doubts: frozenset[Doubt | Guess] = frozenset()
    strangers: tuple[Symbol, ...] = ()  # names of which nothing has been said
    is_witnessed: bool = False  # all its names are known from the problem or from lines that hold
    may_be_a_case: bool = False  # it may be true of a special case that words bring in
    is_central: bool = False  # with a goal and hardly a word, it gives the gradient or answer, or inverts X
    repeats: Row | None = None  # an earlier line with the same slip


@dataclass(frozen=True)
class Unread:
    why: UnreadableError | Obstacle


Outcome = Stated | Holds | Fails | Unread


@dataclass(frozen=True)
class Step:
    """The sign before side `side` of a chain, with what was found of it."""

    row: Row
    verdict: str
    outcome: Outcome
    role: Role = Role.NOTHING
    statement: Translated | None = None
    side: int = 0

    @property
    def chain(self) -> Chain | None:
        return self.statement.chain if self.statement else None

    @property
    def line(self) -> int:
        """Where the formula after its sign starts, since a row may run over several lines."""
        sides = self.statement.chain.sides if self.statement else []
        start = sides[self.side].start if self.side else -1
        return self.row.source.line(start) if start >= 0 else self.row.line
