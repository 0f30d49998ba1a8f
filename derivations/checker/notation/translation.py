"""A whole problem in the engine's formulas, under one notation. Each formula is translated once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import (
    head_of,
    variables,
)
from derivations.checker.grammar.syntax import Node, has, joined
from derivations.checker.notation import entries, moments, sums
from derivations.checker.notation.definitions import noise_in, with_name
from derivations.checker.notation.formulas import formula, term
from derivations.checker.notation.names import PREDICTION, Names
from derivations.checker.notation.notation import Notation, Usage
from derivations.checker.notation.scope import Guess, Scope
from derivations.checker.notation.translated import Formula, Translated
from derivations.checker.outline.cases import Case, case_of
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.looks import has_matrices, has_moment, is_objective
from derivations.checker.outline.problems import Problem
from derivations.checker.outline.roles import Role, Statement, defined_key, unnamed
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, ShapeClashError
from derivations.engine.limits import LimitError

MOST_DEPTH = 60
MOST_OPERATIONS = 20_000

_UNRELATED = (Role.NOTHING, Role.OBJECTIVE, Role.DEFINITION, Role.IN_NUMBERS)  # the two sides need not fit


@dataclass
class Translator:
    names: Names
    later: dict[str, Statement] = field(
        default_factory=dict
    )  # definitions that may be used before they stand
    done: dict[Statement, Translated] = field(default_factory=dict)
    section: int = 0
    gradients_as_rows: dict[str, bool] = field(default_factory=dict)

    @staticmethod
    def of(
        problem: Problem, usage: Usage, notation: Notation, statements: Sequence[Statement]
    ) -> "Translator":
        translator = Translator(Names(problem, usage, notation))
        lines = Counter(statement.chain.row.place for statement in statements)
        for statement in reversed(statements):
            if problem.is_declared and lines[statement.chain.row.place] == 1:
                continue  # there it may come later only on the same line, after a `where`
            if statement.roles[1:2] == (Role.DEFINITION,) and statement.chain.head:
                translator.later[defined_key(statement.chain.head)] = statement
            if Role.MODEL in statement.roles:
                translator.later[PREDICTION] = statement
        for statement in statements:
            translator.section = statement.chain.row.section
            translator.take(statement)
        return translator

    def take(self, statement: Statement) -> None:
        if statement not in self.done:
            self.later = {key: each for key, each in self.later.items() if each is not statement}
            self.done[statement] = (
                self._chain(statement) if statement.chain.sides else self._declaration(statement)
            )

    def _define(self, key: str) -> None:
        """Take in a definition that comes later under the same heading, as in `… where W = diag(w)`."""
        if (
            key in self.later
            and key not in self.names.meanings
            and self.later[key].chain.row.section == self.section
        ):
            self.take(self.later[key])

    def _declaration(self, statement: Statement) -> Translated:
        try:
            return Translated(statement, tuple(map(Formula, self.names.declare(statement.chain.row))))
        except UnreadableError as error:
            return Translated(statement, (Formula(fault=error),))
        except LimitError:
            if self.names.problem.is_declared:
                raise
            return Translated(statement, (Formula(),))  # such as the size of a real data set

    def _chain(self, statement: Statement) -> Translated:
        if Role.UPDATE in statement.roles and (head := statement.chain.head) and head.label:
            self.names.meanings.pop(head.key, None)
        scope, formulas = self._fitting(statement)
        worked = formulas[1].sound if len(formulas) > 1 else None
        if (gradient := _gradient_name(statement.chain)) and worked and not isinstance(worked, e.Zero):
            self.gradients_as_rows.setdefault(gradient, scope.as_rows)
        found = with_name(statement, formulas, scope)
        is_known = PREDICTION in self.names.meanings or not self.names.letters.is_one_feature
        if is_objective(statement.chain) and is_known:
            with suppress(UnreadableError):
                return replace(found, prediction=self.names.line())
        return found

    def _fitting(self, statement: Statement) -> tuple[Scope, list[Formula]]:
        """The first scope in which its shapes fit, or else the one in which most do."""
        sizes = self.names.sizes
        tried: list[tuple[int, Scope]] = []
        scopes = list(self._scopes(statement))
        if len(scopes) == 1:
            return scopes[0], self._sides(statement, scopes[0])
        for scope in scopes:
            mark, known = sizes.mark(), len(self.done)
            formulas = self._sides(statement, scope)
            misfits = sum(isinstance(each.fault, ShapeClashError) for each in formulas)
            if not misfits:
                return scope, formulas
            tried.append((misfits, scope))
            if len(self.done) == known:  # what a definition has taught must stay
                sizes.undo(mark)
        scope = replace(min(tried, key=lambda each: each[0])[1], free={})
        return scope, self._sides(statement, scope)

    def _scopes(self, statement: Statement) -> Iterator[Scope]:
        """How far an operator reaches, and whether a bare y is one target, may differ from chain to chain."""
        chain, letters = statement.chain, self.names.letters
        features = {index.text for ref in chain.references if letters.parameter(ref) for index in ref.indices}
        if not letters.is_one_feature:
            features |= (
                {"j"}
                if any(index.text == "i" for ref in chain.references for index in ref.indices)
                else set()
            )
        features -= {
            index.text
            for ref in chain.references
            if letters.is_target(ref)
            for index in ref.indices[:1]
            if ref.upper or "j" not in index.text
        }
        is_one = self._is_about_one_example(chain)
        has_derivative = "derivative" in chain.kinds or any(
            ref.raised and ref.key in self.names.arguments for ref in chain.references
        )
        layout = self.gradients_as_rows.get(_gradient_name(chain))
        as_rows = [layout] if layout is not None else [False, True] if has_derivative else [False]
        reaches_far = [False, True] if "open" in chain.kinds and "add" in chain.kinds else [False]
        case = self._case(statement, features)
        has_choice = not (self.names.problem.is_declared or _has_bare_x(chain, self.names))
        for far, one, rows in product(
            reaches_far, [is_one, False] if is_one and has_choice else [is_one], as_rows
        ):
            yield Scope(self.names, formula, self._define, one, rows, far, frozenset(features), case)

    def _case(self, statement: Statement, features: set[str]) -> Case | None:
        """Only a claim in free prose can have one, and only where there is an intercept θ₀."""
        is_claim = set(statement.roles[1:]) <= {Role.IDENTITY, Role.CONSEQUENCE, Role.UPDATE}
        if not (is_claim and self.names.letters.counts_from_zero) or self.names.problem.is_declared:
            return None
        case = case_of(statement.chain)
        return case if case and case.letter in features else None

    def _is_about_one_example(self, chain: Chain) -> bool:
        names = self.names
        has_x = any(ref.key == "x" for ref in chain.references)
        if not names.letters.has_design or ("given" in chain.kinds and ("big" in chain.kinds or not has_x)):
            return False  # p(y | θ) is the density of all the targets
        if _has_bare_x(chain, names) and "x" not in names.declared:
            return True
        bare = {ref.key for ref in chain.references if not ref.indices}
        is_matrix = bool(bare & {"X", "Φ"}) and (not names.letters.is_one_feature or bool(bare & set("θβ")))
        shapes = [names.sizes.known(names.meanings[key]) for key in bare - {"X"} if key in names.meanings]
        is_matrix |= any(shape and 1 not in shape for shape in shapes)
        is_whole = (
            has_matrices(chain) or is_matrix or bool(chain.kinds & {"matrix"}) or bool(bare & set("WIHP𝟙"))
        )
        return not (is_whole or "x" in names.declared or (names.problem.is_declared and "x" not in bare))

    def _sides(self, statement: Statement, scope: Scope) -> list[Formula]:
        chain, roles = statement.chain, statement.roles
        pair = _free_pair(chain)
        formulas: list[Formula] = []
        previous: Expr | None = None
        for k, side in enumerate(chain.sides):
            following = roles[k + 1] if k + 1 < len(roles) else Role.NOTHING
            is_name = (k == 0 and following is Role.DEFINITION) or roles[k] is Role.NAMING
            is_idle = {roles[k], following} <= {Role.NOTHING, Role.IN_NUMBERS} and len(roles) > 1
            if is_name or (is_idle and Role.CONDITION not in roles):
                formulas.append(Formula())
            elif side.tree is None:
                formulas.append(Formula(fault=side.error))
            else:
                tree = side.tree if pair is None else sums.with_repeated_indices_summed(side.tree)
                tree = (
                    _without_noise(tree, self.names)
                    if Role.MODEL in roles
                    else _without_constant(tree, roles[k])
                )
                if roles[k] is Role.ANSWER and k > 1 and formulas[0].expr:
                    previous = formulas[0].sound
                found = self._side(
                    tree,
                    None if roles[k] in (*_UNRELATED, Role.SAME_OPTIMUM) else previous,
                    pair,
                    replace(scope, guesses=set()),
                    has_moment(chain),
                )
                liberties = {Guess.BRACKET: side.is_repaired, Guess.NO_SIGN: side.is_sign_supplied}
                formulas.append(replace(found, guesses=found.guesses.union(filter(liberties.get, liberties))))
                previous = found.sound or previous
            if roles[k] in _UNRELATED and k:
                previous = formulas[k].sound
        return formulas

    def _side(
        self, tree: Node, previous: Expr | None, pair: tuple[Node, ...] | None, scope: Scope, is_random: bool
    ) -> Formula:
        sizes = self.names.sizes
        try:
            expr = term(tree, scope)
            if is_random:
                expr = moments.fitted(expr, self.names)
            if tree.kind == "paren" and tree.parts[0].kind in ("list", "range"):
                expr = expr.T
            if pair and scope.shape(expr) not in (None, e.SCALAR):
                expr = entries.picked(expr, pair, scope)
        except UnreadableError as error:
            return Formula(fault=error)
        except ShapeClashError:
            return Formula(fault=UnreadableError("a name in it has no shape that fits"))
        except LimitError as error:
            if self.names.problem.is_declared:
                raise
            return Formula(fault=UnreadableError(str(error)))
        _check_growth(expr)
        if has(tree, "call"):
            _size_the_identities(expr, previous, scope)
        try:
            sizes.common("{} cannot equal {}", previous or expr, expr)
        except ShapeClashError as clash:
            for part in expr.parts:  # so that each I in it learns its size
                sizes.known(part)
            return Formula(expr, clash, frozenset(scope.guesses))
        return Formula(expr, None, frozenset(scope.guesses))


def _size_the_identities(expr: Expr, previous: Expr | None, scope: Scope) -> None:
    """Nothing in tr(I) shows its size, so it takes that of the trace before it."""
    for trace in [
        part for part in expr.parts if isinstance(part, e.Trace) and isinstance(part.of, e.Identity)
    ]:
        shapes = [
            scope.shape(part.of) for part in (previous.parts if previous else ()) if isinstance(part, e.Trace)
        ]
        size = scope.names.sizes.of(trace.of)[0]
        if str(size)[0] == "?" and not (
            shapes and shapes[-1] and scope.names.sizes.same(size, shapes[-1][0])
        ):
            scope.guesses.add(Guess.IDENTITY)


def _check_growth(expr: Expr) -> None:
    if expr.depth > MOST_DEPTH:
        raise LimitError(f"the nesting is past the limit of {MOST_DEPTH} levels, through definitions")
    if expr.operations > MOST_OPERATIONS:
        raise LimitError(f"written out, a formula is past the limit of {MOST_OPERATIONS:,} operations")


def _has_bare_x(chain: Chain, names: Names) -> bool:
    """Is there an x of several features, with no index for its example?"""
    letters = names.letters
    if letters.is_one_feature or names.usage.is_x_the_matrix:
        return False
    features = {index for ref in chain.references if letters.parameter(ref) for index in ref.indices}
    return any(
        ref.key == "x"
        and not ref.upper
        and all(index in features or index.kind == "number" for index in ref.lower)
        and len(ref.lower) < 2
        for ref in chain.references
    )


def _gradient_name(chain: Chain) -> str:
    """The J of a chain that opens with ∇J. Within a problem that is always a column, or always a row."""
    first = chain.sides[0].tree
    if first is None or first.kind != "derivative" or len(first.parts[0].parts) > 1:
        return ""
    ref = head_of(first.parts[1].parts[0] if first.parts[1].kind == "open" else first.parts[1])
    by = "".join(each.root + "ⱼ" * len(each.indices) + "ᵀ" * len(each.raised) for each in variables(first))
    return f"{first.text} {ref.key} {by}" if ref else ""


def _free_pair(chain: Chain) -> tuple[Node, ...] | None:
    """If it sums over repeated indices with no ∑, the two that stay free. Otherwise nothing."""
    if "big" in chain.kinds or not (has(joined("list", chain.trees or [Node("")]), "derivative", "call")):
        return None
    if all(sums.with_repeated_indices_summed(tree) == tree for tree in chain.trees):
        return None
    return next((ref.lower for tree in chain.trees for ref in variables(tree) if len(ref.lower) == 2), ())


def _without_noise(line: Node, names: Names) -> Node:
    return joined("add", line.parts[:-1]) if noise_in(line, names) else line


def _without_constant(tree: Node, role: Role) -> Node:
    if role is Role.UP_TO_A_CONSTANT:
        return joined("add", [each for each in tree.parts if not unnamed(each)])
    return joined("add", tree.parts[:-1]) if role is Role.TO_FIRST_ORDER else tree
