"""A row as formulas joined by signs."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.dots import without_dots
from derivations.checker.grammar.parser import parse
from derivations.checker.grammar.syntax import Node
from derivations.checker.reading.rows import Row, outermost
from derivations.checker.reading.spellings import RELATIONS
from derivations.checker.reading.tokens import Token, partners
from derivations.engine.limits import LimitError, check_time

MOST_TOKENS = 3000
MOST_SIDES = 40


@dataclass(frozen=True)
class Side:
    """A formula and the sign before it. If it cannot be parsed, `error` says why."""

    sign: str
    tree: Node | None
    error: UnreadableError | None = None
    is_repaired: bool = False  # by guessing where a bracket without a partner belongs
    is_sign_supplied: bool = False  # it only stands below the formula before it
    start: int = -1  # its place in the document


@dataclass(frozen=True, eq=False)
class Line:
    row: Row
    sides: tuple[Side, ...]

    @property
    def continues(self) -> bool:
        """Does it start with a sign, and so go on from the formula before it?"""
        return bool(self.sides[0].sign)

    @property
    def trees(self) -> list[Node]:
        return [side.tree for side in self.sides if side.tree]


def line_of(row: Row) -> Line:
    check_time()
    tokens = _with_step_numbers(row.tokens)
    signs = [k for k, token in outermost(tokens) if token.kind == "sign" and token.text in RELATIONS]
    try:
        if len(tokens) > MOST_TOKENS:
            raise LimitError(f"the step is past the limit of {MOST_TOKENS} symbols in length")
        if len(signs) >= MOST_SIDES:
            raise LimitError(f"the line is past the limit of {MOST_SIDES} formulas in length")
        sides = [
            replace(
                _side(
                    tokens[a].text if a >= 0 else "",
                    tokens[a + 1 : b],
                    tokens[b].start if b < len(tokens) else tokens[-1].end,
                    row,
                ),
                start=tokens[min(a + 1, len(tokens) - 1)].start,
            )
            for a, b in pairwise([-1, *signs, len(tokens)])
            if b > 0 and not (a > 0 and _is_left_open(tokens[a : b + 1]))
        ]
    except LimitError as error:
        if row.setting != "prose":
            raise LimitError(f"{row.place}: {error}") from None
        sides = [Side("", None, UnreadableError(str(error)))]
    return Line(row, tuple(sides))


def _is_left_open(tokens: list[Token]) -> bool:
    """An `=` with nothing after it, or only dots or question marks, claims nothing."""
    return re.fullmatch(r"=(?:[…?]+=?)?", "".join(token.text for token in tokens)) is not None


def _with_step_numbers(tokens: list[Token]) -> list[Token]:
    """Beside θ^{t+1}, the t of θ^t counts the steps, and is no transpose."""
    texts = [token.text for token in tokens]
    if not re.search(r"\^\{t[+-]1", "".join(texts)):
        return tokens
    counts = [k for k, text in enumerate(texts) if text == "t" and texts[k - 1] in ("^", "{")]
    alone = [k for k in counts if texts[k + 1 : k + 3] not in (["+", "1"], ["-", "1"])]
    return [token._replace(text="(t)") if k in alone else token for k, token in enumerate(tokens)]


def _side(sign: str, tokens: list[Token], end: int, row: Row) -> Side:
    try:
        return Side(sign, without_dots(parse(tokens, end, row.is_typeset)))
    except UnreadableError as error:
        pairs = partners(tokens)
        stray = [
            k
            for k, token in enumerate(tokens)
            if token.text in "()" and token.kind == "sign" and k not in pairs
        ]
        if len(stray) == 1 and row.is_typeset:  # LaTeX typesets it without complaint
            k = stray[0]
            mended = (
                tokens[:k] + tokens[k + 1 :]
                if tokens[k].text == ")"
                else [*tokens, tokens[k]._replace(text=")")]
            )
            if tree := _side(sign, mended, end, row).tree:
                return Side(sign, tree, error, is_repaired=k < len(tokens) - 1)
        return Side(sign, None, error)
