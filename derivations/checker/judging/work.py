"""The student's own lines, with what was found of each."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from derivations.checker.judging import costs
from derivations.checker.judging.forms import is_same
from derivations.checker.judging.links import Context
from derivations.checker.judging.outcomes import Fails, Holds, Step
from derivations.checker.notation.translated import Translated
from derivations.checker.outline.cues import Cue, breaks_off, speaks_of_a_mean
from derivations.checker.outline.roles import Role
from derivations.checker.reading.documents import Document
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Symbol

_NOT_EQUAL = (Role.NOTHING, Role.BOUND, Role.PROPORTIONAL, Role.UP_TO_A_CONSTANT, Role.TO_FIRST_ORDER)
_MAY_BE_A_FORMULA = re.compile(r"\by\b|\$[^$]{4,}\$|\\\(|[\^ᵀ]|tr\(")  # and so the answer


@dataclass(frozen=True, eq=False)
class Line:
    """A formula, with all that follow it after a sign."""

    statement: Translated
    context: Context
    steps: list[Step]

    @cached_property
    def sides(self) -> list[Expr]:
        """Those that have a value and are joined by equals signs."""
        roles, named, scale = self.statement.roles, self.statement.named, self.context.scale
        end = next((k for k in range(1, len(roles)) if roles[k] in _NOT_EQUAL), len(roles))
        found = [each.sound for each in self.statement.formulas[:end] if each.sound]
        if roles[1:2] == (Role.DEFINITION,) and named and not isinstance(named, Symbol):
            found.insert(0, named)
        if scale:  # a cost that is never defined has the factor that its first line shows
            cost = e.Named("J", scale.new)
            return [e.substituted(side, lambda part: cost if part is scale.old else None) for side in found]
        return found

    @cached_property
    def changes(self) -> list[tuple[Expr, Expr]]:
        """Each two neighbouring sides that differ by more than their spelling."""
        return [(a, b) for a, b in pairwise(self.sides) if not is_same(a, b)]

    @property
    def confirmed(self) -> list[Holds]:
        return [step.outcome for step in self.steps if isinstance(step.outcome, Holds)]

    @property
    def is_false(self) -> bool:
        """Does it fail, or only follow from a line that does?"""
        fails = any(isinstance(step.outcome, Fails) for step in self.steps)
        return fails or any(each.carries for each in self.confirmed)

    @property
    def is_read(self) -> bool:
        unread = [step for step in self.steps if step.verdict == "unreadable"]
        if not any(side.sign for side in self.statement.chain.sides):
            unread = []  # it claims nothing
        is_exact = all(side.sign != "≈" for side in self.statement.chain.sides)
        return is_exact and not self.statement.misfits and all(step.role is Role.BOUND for step in unread)

    @property
    def is_bare(self) -> bool:
        return self.statement.chain.row.is_bare and self.statement.chain.row.setting != "inline"

    @property
    def holds(self) -> bool:
        return self.is_read and not self.is_false

    @property
    def is_read_surely(self) -> bool:
        """Was nothing guessed or taken from a convention, and does its sentence mark no special case?"""
        usual = self.context.translation.by_convention
        is_guessed = any(each.guesses for each in self.statement.formulas)
        is_guessed |= any(part in usual for side in self.sides for part in e.find(e.Named, side))
        return self.is_read and not (is_guessed or any(map(self.says, (Cue.SUPPOSES, Cue.DENIES, Cue.ASKS))))

    @property
    def varies(self) -> bool:
        """Does it work out the first-order change of a formula, as dJ = … and J(θ + h) = … + hᵀg + … do?"""
        moved = [each for each in e.find(e.At, *self.sides) if isinstance(each.value, e.Sum)]
        moves = {symbol for each in moved for symbol in each.value.symbols if symbol != each.variable}
        terms = [term for side in self.sides for term in e.terms_of(side) if not e.find(e.At, term)]
        return any(e.degree(term, [move]) == 1 for term in terms for move in moves)

    @property
    def differentiates(self) -> bool:
        return any(each.expr and costs.derivatives(each.expr) for each in self.statement.formulas)

    def has(self, role: Role) -> bool:
        return role in self.statement.roles[1:]

    def says(self, cue: Cue) -> bool:
        return cue in self.statement.chain.cues

    def parameters_in(self, side: Expr) -> frozenset[Symbol]:
        return self.context.argument.parameters_in(side)


class Work:
    """A fragment is a long formula that stands in a sentence with no sign, and so was not judged."""

    def __init__(self, contexts: Sequence[Context], document: Document) -> None:
        written = [
            Line(each, context, [step for step in context.steps if step.statement is each])
            for context in contexts
            for each in context.translation.statements
            if each.chain.sides and not each.chain.row.is_handed_out
        ]
        self.asked = [line for line in written if line.says(Cue.ASKS) and len(line.statement.roles) == 2]
        self.lines = [line for line in written if line not in self.asked]
        self.document = document
        lone = sum(len(line.statement.roles) == 1 and bool(line.sides) for line in self.lines)
        ending = written[-1].statement.chain.rows[-1].after if written else ""
        later = [line.statement.chain.row.before for line in written[1:]]
        self.speaks_of_a_mean = speaks_of_a_mean(" ".join([*later, ending]))
        stating = [line for line in self.lines if len(line.statement.roles) > 1]
        last = stating[-1].statement.chain.rows[-1].typed if stating else ""
        rest = document.text[document.text.rindex(last) + len(last) :] if stating else ""
        is_hidden = document.fragments > lone or _MAY_BE_A_FORMULA.search(rest.lstrip("$. \n") + ending)
        self.is_all_read = not is_hidden and all(line.is_read for line in self.lines)
        self.breaks_off = bool(stating) and stating[-1].is_read and breaks_off(last + rest)
