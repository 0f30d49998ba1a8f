"""Lines joined into chains: a formula, and all that follow it after a sign."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from derivations.checker.grammar.lines import Line, Side
from derivations.checker.grammar.references import Reference, head_of, reference, references
from derivations.checker.grammar.syntax import Node, has, walk
from derivations.checker.outline.cues import Cue, cues
from derivations.checker.outline.declarations import as_equation, is_declaration
from derivations.checker.reading.rows import Row
from derivations.checker.reading.spellings import ARROWS


@dataclass(eq=False)
class Chain:
    """Each side stands on the row of the same number. A declaration has no sides."""

    row: Row
    cues: frozenset[Cue]
    sides: list[Side] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    @cached_property
    def trees(self) -> list[Node]:
        return [side.tree for side in self.sides if side.tree]

    @cached_property
    def nodes(self) -> list[Node]:
        return [part for tree in self.trees for part in walk(tree)]

    @cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(part.kind for part in self.nodes)

    @cached_property
    def references(self) -> list[Reference]:
        return [ref for tree in self.trees for ref in references(tree)]

    @cached_property
    def head(self) -> Reference | None:
        """The name that it opens with, as in `J(θ) = …`."""
        return head_of(self.sides[0].tree) if len(self.sides) > 1 else None

    @property
    def tail(self) -> Reference | None:
        """The name that it ends with."""
        return reference(self.sides[-1].tree) if len(self.sides) > 1 and self.sides[-1].tree else None

    @property
    def is_deduced(self) -> bool:
        return self.row.lead in ("=>", "<=>")


def chains(lines: list[Line]) -> list[Chain]:
    found: list[Chain] = []
    for line in lines:
        row = line.row
        if is_declaration(row):
            sides = as_equation(row)
            found.append(Chain(row, cues(row, frozenset()), sides, [row] * len(sides)))
            continue
        if found and _goes_on_without_a_sign(found[-1], line):
            found[-1].sides.append(replace(line.sides[0], sign="=", is_sign_supplied=True))
            found[-1].rows.append(row)
            continue
        chain = next(_continued(found, row), None) if line.continues else None
        if chain is None:
            chain = Chain(row, cues(row, found[-1].cues if found else frozenset()))
            found.append(chain)
        sides = [side for side in line.sides if side.sign != "∈"]
        chain.sides += sides
        chain.rows += [row] * len(sides)
    return found


def _goes_on_without_a_sign(chain: Chain, line: Line) -> bool:
    """A column of bare formulas in the parameters, or a bare formula after an arrow, is a run of steps."""
    last, first = chain.sides[-1].tree if chain.sides else None, line.sides[0].tree
    if len(line.sides) > 1 or line.continues or not (first and last) or line.row.section != chain.row.section:
        return False
    is_bare = len(chain.sides) == 1 or chain.sides[-1].is_sign_supplied
    is_below = (
        is_bare and not line.row.before and {line.row.setting, chain.row.setting} <= {"display", "plain"}
    )
    are_alike = has(first, "best") == has(last, "best") and all(
        any(ref.root in "θβw" for ref in references(tree)) for tree in (first, last)
    )
    return are_alike and (is_below or line.row.lead in ARROWS)


def _is_a_reason(chain: Chain, earlier: list[Chain], row: Row) -> bool:
    """It stands at the end of an earlier step's line, after "since" or in the margin."""
    lines = {each.line for other in earlier for each in other.rows} - {row.line}
    return chain.row.line in lines and (Cue.EXPLAINS in chain.cues or chain.row.is_in_the_margin)


def _continued(found: list[Chain], row: Row) -> Iterator[Chain]:
    """The chains that a line may go on from. It passes over a reason, and a display over a sentence."""
    recent = [chain for chain in reversed(found[-8:]) if chain.sides]
    recent = [chain for k, chain in enumerate(recent) if not _is_a_reason(chain, recent[k + 1 :], row)]
    if row.setting in ("display", "plain"):
        yield from (chain for chain in recent if chain.rows[-1].setting == row.setting)
    yield from recent
