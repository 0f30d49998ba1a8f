"""The table of what a problem's names mean. Declarations and definitions add to it in turn."""

import re

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import SQUARE, Reference
from derivations.checker.grammar.syntax import Node, name, node
from derivations.checker.notation.notation import Kind, Layout, Notation, Usage
from derivations.checker.notation.sizes import Sizes, letters_in
from derivations.checker.notation.usual import EXAMPLES, usual_traits
from derivations.checker.outline.declarations import declared
from derivations.checker.outline.looks import CONSTANTS, COUNTS, USUAL_PARAMETERS, is_cost_name
from derivations.checker.outline.problems import Problem
from derivations.checker.reading.rows import Row
from derivations.engine import expressions as e
from derivations.engine.expressions import SCALAR, Expr, Index, Shape, Size, Symbol
from derivations.engine.limits import LimitError

MOST_SIZES = 6  # declared letters
PREDICTION = "y\u0302"


class Names:
    def __init__(self, problem: Problem, usage: Usage, notation: Notation) -> None:
        self.problem, self.letters, self.usage, self.notation = problem, problem.letters, usage, notation
        self.sizes = Sizes()
        self.examples: Size = self.sizes.unknown()
        self.features: Size = self.sizes.unknown()
        self.coefficients = e.total_size(self.features, int(notation.layout is Layout.ONE_APPENDED))
        self.sizes.keep_apart(self.examples, self.features)
        self.meanings: dict[str, Expr] = {EXAMPLES: e.Count(self.examples)}
        self.arguments: dict[str, tuple[Symbol | None, ...]] = {}  # by function; None where it takes data
        self.labelled: set[str] = set()  # names such as Rₙ, whose subscript is no index
        self.broken: dict[str, Row] = {}  # names whose definitions have no meaning
        self.declared: set[str] = set()
        self.size_letters: set[str] = set(usage.sizes)
        self.counted: dict[str, None] = {}  # the size letters that stand as numbers
        self.parameters: list[Symbol] = []
        self.estimates: dict[str, e.Named] = {}
        self.answers: dict[str, e.Named] = {}  # the formula that the work has found for each estimate
        self.noise = ""
        self.model: Expr | None = None  # the Xθ of y = Xθ + ε, which no later ŷ = … changes
        self.spread: Node = node("sup", name("σ"), SQUARE)  # the variance of the noise, as it was last stated
        self.cost = "J"  # the name of the latest
        self.objective: Expr | None = None  # of the last argmin
        self.data: dict[str, Symbol] = {}
        self.usual_traits = {} if problem.is_declared else usual_traits(problem)
        self.declared_sizes = dict.fromkeys(
            "mn" if problem.is_declared and not self.letters.is_one_feature else ""
        )
        self.said_shape: Shape | None = None  # of X, in a sentence
        self.said_sizes: list[tuple[Size, str]] = []  # as in Iₙ
        self.by_convention: list[Expr] = []
        self.guessed_costs: list[e.Named] = []
        if problem.is_declared and not self.letters.is_one_feature:
            self.sizes.same(self.examples, "m")
            self.sizes.same(self.features, "n+1" if self.letters.counts_from_zero else "n")

    def declare(self, row: Row) -> list[Symbol]:
        """In free prose, a declaration of the data or the parameters only gives letters to their sizes."""
        symbols = declared(row, self._declared_so_far)
        for symbol in symbols:
            ref, letters = (
                Reference(symbol.name),
                [each for size in symbol.shape for each in letters_in(size)],
            )
            self.size_letters |= set(letters)
            if len(self.size_letters) > MOST_SIZES and self.problem.is_declared:
                raise LimitError(f"the sizes are past the limit of {MOST_SIZES} letters")
            if symbol.name in COUNTS and ">" in row.texts:
                continue
            is_strict = self.problem.is_declared or row.is_handed_out
            if not is_strict and (
                self.letters.has_design
                and (self.letters.is_data(ref) or self.letters.parameter(ref) or ref.root in "yYεe")
            ):
                self.said_shape = (
                    symbol.shape if ref.key == "X" and 1 not in symbol.shape else self.said_shape
                )
            elif (
                is_strict
                or symbol.shape != SCALAR
                or ("∈" in row.texts and symbol.name not in (*CONSTANTS, *COUNTS, *self.size_letters))
            ):
                self._adopt(symbol if row.is_handed_out else self._with_traits(symbol), ref)
                if is_strict or not self.letters.has_design:
                    self.declared_sizes |= dict.fromkeys(letters)
                    self.sizes.keep_apart(*self.declared_sizes)
        return symbols

    def _declared_so_far(self, key: str) -> Symbol | None:
        ref = Reference(key)
        if key in self.meanings:
            found = self.meanings[key]
        elif self.letters.is_data(ref) and key in "Xy":
            found = self.design() if key == "X" else self.target()
        else:
            return None
        return found if isinstance(found, Symbol) else None

    def name_the_sizes(self) -> None:
        """Give the numbers of examples and of features their letters, where no sum has done so."""
        own = (self.features, self.examples) if self.has_columns else (self.examples, self.features)
        said = zip(own, self.said_shape or ())
        used = [(size, letter) for letter in self.counted for size in (self.examples, self.features)]
        is_asked = "n" in self.counted and "n" in (self.problem.goal or ())  # as in tr(H) = n
        for size, letter in (*said, *self.said_sizes, *[(self.features, "n")] * is_asked, *used):
            is_free = all(self.sizes.resolved(each) == each for each in letters_in(letter))
            if is_free and str(self.sizes.resolved(size))[0] == "?":
                self.sizes.same(size, letter)

    def _with_traits(self, symbol: Symbol) -> Symbol:
        if symbol.traits or symbol.shape == SCALAR or symbol.rows != symbol.columns:
            return symbol
        return Symbol(symbol.name, *symbol.shape, self._traits(symbol.name))

    def _adopt(self, symbol: Symbol, ref: Reference) -> None:
        is_feature = self.letters.is_one_feature and ref.key == "x"
        if (self.letters.is_target(ref) or is_feature) and symbol.rows != 1:
            self.examples = symbol.rows
            self.meanings[EXAMPLES] = e.Count(symbol.rows)
        self.meanings[symbol.name] = symbol
        self.declared.add(symbol.name)
        self.broken.pop(symbol.name, None)
        if self.letters.parameter(ref) and not self.letters.is_estimate(ref):
            self.parameters.append(symbol)

    # The data

    def design(self) -> Expr:
        """X as the work writes it."""
        if "X" in self.meanings:
            return self.meanings["X"]
        if self.letters.is_one_feature:
            slope = "".join(self.letters.parameters).replace("θ", "")
            has_only_a_slope = slope in ("a", "b") and slope not in self.usage.digits
            both = e.Blocks((e.Ones(self.examples), self.feature()), across=True)
            return self.meanings.setdefault("X", e.Named("X", self.feature() if has_only_a_slope else both))
        shape = (self.features, self.examples) if self.has_columns else (self.examples, self.features)
        has_intercept = self.letters.counts_from_zero and self.letters.parameters[0] in self.usage.indexed
        written = next((key for key in ("X", "Φ") if key in self.usage.kinds), "X")
        if self.has_columns and has_intercept:
            return self.meanings.setdefault(
                "X", e.Named(written, self._datum(written + "′", *shape[::-1], "intercept").T)
            )
        return self._datum(written, *shape, *(["intercept"] if has_intercept else []))

    @property
    def has_columns(self) -> bool:
        return self.notation.layout in (Layout.EXAMPLES_IN_COLUMNS, Layout.TARGETS_IN_A_ROW)

    def rows(self) -> Expr:
        """X with an example in each row."""
        return self.design().T if self.has_columns else self.design()

    def feature(self) -> Expr:
        """The column of x's, where there is one feature."""
        return self.meanings.get("x") or self._datum("x", self.examples, 1)

    def target(self) -> Expr:
        letter = self.letters.target
        if not self.letters.has_design:
            return self.meanings.get(letter) or self.new_symbol(letter)
        if found := self.meanings.get(letter) or self.meanings.get(letter.upper()):
            return found
        written = letter if letter in self.usage.kinds or "Y" not in self.usage.kinds else "Y"
        if self.notation.layout is Layout.TARGETS_IN_A_ROW:
            return self._datum(written, 1, self.examples)
        return self._datum(written, self.examples, self._outputs())

    def _outputs(self) -> Size:
        if self.notation.layout is not Layout.SEVERAL_TARGETS:
            return 1
        self.sizes.keep_apart("?0", self.examples, self.features)
        return "?0"

    def _datum(self, key: str, rows: Size, columns: Size, *traits: str) -> Symbol:
        return self.data.setdefault(key, Symbol(key, rows, columns, traits))

    def is_over_examples(self, size: Size) -> bool:
        return self.sizes.resolved(size) == self.sizes.resolved(self.examples)

    def first_number(self, size: Size) -> int:
        """What the first position along this size is called."""
        is_features = self.sizes.resolved(size) in (self.sizes.resolved(self.features), 2)
        return 0 if is_features and self.letters.counts_from_zero else 1

    # The parameters

    def parameter(self, key: str) -> Expr:
        """`key` is a parameter's letter, perhaps with a digit. A letter alone stands for all its digits."""
        if key in self.meanings:
            return self.meanings[key]
        digits = self.usage.digits.get(key, [])
        if self.letters.is_one_feature and len(digits) > 1:
            self.meanings[key] = e.Named(
                key, e.Blocks(tuple(self.parameter(f"{key}_{digit}") for digit in digits))
            )
        else:
            self.parameters.append(self.new_symbol(key))
        return self.meanings[key]

    def estimate(self, ref: Reference, parameter: Expr) -> Expr:
        """θ̂ is θ, under another name."""
        return self.estimates.setdefault(ref.key, e.Named(ref.key, parameter))

    def solution(self, ref: Reference) -> Expr:
        """The formula for an estimate: the work's own, or that of least squares if its label says so."""
        if ref.key in self.answers:
            return self.answers[ref.key]
        if re.search("LS|ML", ref.key, re.IGNORECASE) and self.letters.has_design:
            return e.Named(ref.key, e.Inverse(self.rows().T @ self.rows()) @ self.rows().T @ self.target())
        raise UnreadableError(f"no formula for {ref.key} stands before it")

    def prediction(self) -> Expr:
        """The model's prediction for every example, laid out as the targets are."""
        return self.meanings.setdefault(PREDICTION, self.line())

    def line(self) -> Expr:
        """The work's own prediction, or else the usual one."""
        return self.meanings.get(PREDICTION) or self.usual_line()

    def usual_line(self) -> Expr:
        if not (self.letters.has_design and self.letters.parameters):
            raise UnreadableError("it is not said what the prediction is")
        theta = self.parameter(self.letters.parameters[0])
        biases = [
            self.parameter(key) * e.Ones(self.examples) for key in self.letters.parameters[1:] if key == "b"
        ]
        if self.sizes.of(theta) != SCALAR:
            slope = self.rows() @ (theta.T if self.sizes.of(theta)[0] == 1 else theta)
        elif len(self.letters.parameters) == 1 + len(biases):
            slope = theta * self.feature()
        else:
            raise UnreadableError("it is not said what the prediction is")
        line = e.Sum((slope, *biases)) if biases else slope
        if not self.sizes.known(line):
            raise UnreadableError("it is not said what the prediction is")
        return e.Named(PREDICTION, self.laid_out(line))

    def laid_out(self, column: Expr) -> Expr:
        return column.T if self.notation.layout is Layout.TARGETS_IN_A_ROW else column

    def least_squares(self) -> Expr:
        """The cost of a problem that states none."""
        if system := self.letters.system:
            A, b = (self.meanings.get(key) or self.new_symbol(key) for key in (system.matrix, system.target))
            return e.SquaredNorm(A @ self.parameter(system.unknown) - b)
        return e.SquaredNorm((self.model or self.prediction()) - self.target())

    def penalty(self) -> Expr | None:
        """Ridge's, if the problem has a λ."""
        if "λ" not in self.meanings or not self.parameters:
            return None
        penalty = self.meanings["λ"] * e.SquaredNorm(self.parameters[0])
        return penalty if self.sizes.known(penalty) == SCALAR else None

    # Other names

    def is_cost(self, key: str) -> bool:
        return is_cost_name(key) or key in self.usage.costs

    def is_count(self, key: str) -> bool:
        return (key in COUNTS or key in self.size_letters) and key not in self.letters.parameters

    def count(self, key: str) -> Expr:
        self.counted[key] = None
        return e.Count(key)

    def new_symbol(self, key: str) -> Symbol:
        kind = self.notation.kinds.get(
            key, Kind.COLUMN if key in USUAL_PARAMETERS and not self.letters.is_one_feature else Kind.NUMBER
        )
        is_chief = self.letters.is_coefficients(key)
        is_weight = key in "wσ" and not is_chief and kind is Kind.COLUMN
        size = (
            self.coefficients
            if is_chief
            else self.examples
            if is_weight and self.letters.has_design
            else self.sizes.unknown()
        )
        traits = self._traits(key) if kind is Kind.MATRIX else ()
        if kind is Kind.NUMBER:
            shape, traits = (
                SCALAR,
                ("positive",)
                if (key[0] in CONSTANTS and (key[0] == "σ" or key not in self.letters.parameters))
                or (key == "β" and not self.letters.is_one_feature)
                else (),
            )
        elif self.letters.system and key == self.letters.system.matrix:
            shape, traits = (self.examples, self.features), ()
        elif kind is Kind.MATRIX:
            is_square = traits and (traits != ("orthonormal",) or key not in self.usual_traits or key == "V")
            shape = size, size if is_square else self.sizes.unknown()
            if (own := (self.problem.goal or {}).get(key)) and len({1, *own.shape}) == 3:
                self.sizes.keep_apart(*shape)  # a slip must not make the goal's matrix square
        elif kind is Kind.ROW:
            shape = 1, size
        else:
            shape, traits = (size, self._outputs() if is_chief else 1), ("above zero",) if is_weight else ()
        self.meanings[key] = symbol = Symbol(key, *shape, traits)
        if key in self.usual_traits and key not in self.problem.traits:
            self.by_convention.append(symbol)
        return symbol

    def _traits(self, key: str) -> tuple[str, ...]:
        said, usual = self.problem.traits.get(key), self.usual_traits.get(key, ())
        return () if said == () else tuple(sorted({*usual, *(said or ())}))

    def index(self, letter: str) -> Index:
        return Index(letter, self.sizes.unknown())
