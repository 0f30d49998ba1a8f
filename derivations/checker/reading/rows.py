"""Cutting tokens into steps: a formula may run over several lines, and a line may hold several steps."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from derivations.checker.reading.spellings import ARROWS, CLOSERS, EQUALS, OPENERS, OPERATORS, RELATIONS
from derivations.checker.reading.tokens import Token, partners

# A line of plain text; a formula set apart; one in a sentence; or bare text among Markdown or LaTeX.
Setting = Literal["plain", "display", "inline", "prose"]

MOST_BARE_WORDS = 3  # such as "and so". More before a formula may bring in another case

_UNFINISHED = (*RELATIONS, *OPERATORS, *ARROWS, "_", "^")
_NUMBERING = re.compile(
    r"(?:\s|\\q?quad|&|\.\.|dots)[(\[（](?:\d{1,2}(?:[.-]\d{1,2}){0,2}[a-z]?|\*{1,3})[)\]）]\Z"
)
_SHAPE = re.compile(r"\(\w(?: x | ?× ?| ?\\times )\w\)")
_FULL_STOP = re.compile(r"(?<=[^\s.])\. +[A-Z](?:[a-z]| is |ED)|(?<= 0)\. ")  # before a new sentence
_SIDE = re.compile("[LR]HS")
_LEADS = dict.fromkeys(("let", "set", "setting", "define", "where"), "let")
_LEADS |= dict.fromkeys(("assume", "assuming", "suppose"), "assume")
_LEADS |= dict.fromkeys(("therefore", "hence", "thus", "so"), "=>")


@dataclass(frozen=True)
class Source:
    """A file's text, or one cell of a notebook."""

    text: str
    cell: int | None = None
    file: str | None = None  # if the document includes it

    @cached_property
    def _breaks(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def line(self, position: int) -> int:
        return bisect_left(self._breaks, position) + 1

    def place(self, line: int) -> str:
        within = f"cell {self.cell}" if self.cell else self.file
        return f"{within}, line {line}" if within else f"line {line}"

    def column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position)


@dataclass(eq=False)
class Row:
    """The tokens of one step, and the words around it."""

    source: Source
    tokens: list[Token]
    setting: Setting
    lead: str = ""  # how it opens: let, assume, => or <=>
    before: str = ""  # the words since the last formula that stated something
    after: str = ""  # a remark that follows it
    section: int = 0  # how many headings come before it
    starts_paragraph: bool = False
    is_handed_out: bool = False  # it is the instructor's, from a notation or a goal

    @property
    def line(self) -> int:
        return self.source.line(self.tokens[0].start)

    @property
    def place(self) -> str:
        return self.source.place(self.line)

    @property
    def is_typeset(self) -> bool:
        return self.setting in ("display", "inline")

    @property
    def is_bare(self) -> bool:
        return len(self.before.split()) <= MOST_BARE_WORDS

    @property
    def is_in_the_margin(self) -> bool:
        """Does it stand in brackets, or in a column of its own, after something else on its line?"""
        before = self.source.lines[self.line - 1][: self.source.column(self.tokens[0].start) - 1]
        return "&&" in before or before.endswith((" (", "&("))

    @property
    def texts(self) -> list[str]:
        return [token.text for token in self.tokens]

    @property
    def typed(self) -> str:
        return self.source.text[self.tokens[0].start : max(token.end for token in self.tokens)]


def rows_in(source: Source, tokens: list[Token], setting: Setting) -> list[Row]:
    """The steps in a stretch of tokens."""
    is_typeset = setting in ("display", "inline")
    has_hard_breaks = any(token.kind == "break" and token.text != "\n" for token in tokens)
    lines = [(is_hard, line) for is_hard, line in _lines(tokens) if not _is_ruler(line)]
    joined: list[list[Token]] = []
    has_comma = False  # at the end of the line before
    for (is_hard, line), (_, after) in pairwise([*lines, (True, [])]):
        is_new = has_comma and has_sign(line, RELATIONS)
        has_comma = "," in [token.text for token in line if token.kind != "gap"][-1:]
        line = _trimmed(source, line)
        is_soft = is_typeset and not is_hard
        if (
            line
            and joined
            and not is_new
            and _continues(source, joined[-1], line, after, is_soft, has_hard_breaks)
        ):
            is_repeated = joined[-1][-1].text == line[0].text and line[0].text in ("=", "+", "-")
            joined[-1] += line[is_repeated:]
        elif line:
            joined.append(line)
    rows, words = list[Row](), ""
    for line in joined:
        is_declaring = _lead(line[0]) in ("let", "assume") and not has_sign(line, EQUALS)
        if is_declaring and len(line) > 1:
            rows += [Row(source, part, setting, _lead(line[0]), words) for part in _declarations(line[1:])]
            continue
        first = len(rows)
        for before, lead, part, remark in _steps(source, line):
            words += " " + before
            if (
                len(rows) > first
                and not lead
                and before.strip() in ("", "and")
                and rows[-1].lead not in ARROWS
                and (not part or ". " not in source.text[rows[-1].tokens[-1].end : part[0].start])
            ):
                lead = rows[-1].lead  # let a = 1, b = 2
            if len(rows) > first:
                rows[-1].after += f" {before} {' '.join(token.text for token in part[:8])}"
            is_remark = len(rows) > first and not lead and not has_sign(part, RELATIONS)
            if part and not is_remark:
                rows.append(Row(source, part, setting, lead, words.strip(), remark))
                words = ""
            elif lead and not part and not (len(rows) > first and lead not in ARROWS):
                rows.append(Row(source, [line[-1]._replace(kind="sign", text="")], setting, lead, words))
    return rows


def rejoined(rows: list[Row]) -> list[Row]:
    """An `=` that ends one formula, or an arrow on its own, belongs to the next."""
    for row in rows:  # LHS $= a =$ RHS
        if row.tokens[0].text == "=" and _SIDE.fullmatch(row.before[-3:]) and len(row.tokens) > 2:
            del row.tokens[0]
        if row.tokens[-1].text == "=" and _SIDE.match(row.source.text[row.tokens[-1].end :].lstrip("$\\) ")):
            del row.tokens[-1]
    rows = [row for row in rows if row.tokens]
    for row, after in pairwise(rows):
        last, first = row.tokens[-1], after.tokens[0]
        if not last.text:
            after.lead, after.before = after.lead or row.lead, f"{row.before} {after.before}"
        elif last.text == "=" and _goes_on(row, after):
            row.tokens.pop()
            if first.text != "=":
                after.tokens.insert(0, last._replace(start=first.start, end=first.start))
    return [row for row in rows if row.tokens and row.tokens[-1].text]


def _goes_on(row: Row, after: Row) -> bool:
    is_near = row.setting != "prose" or (after.setting != "prose" and after.place == row.place)
    return is_near and (after.tokens[0].text == "=" or not after.before.strip())


def has_sign(tokens: list[Token], signs: tuple[str, ...]) -> bool:
    return any(token.kind == "sign" and token.text in signs for _, token in outermost(tokens))


def outermost(tokens: list[Token]) -> Iterator[tuple[int, Token]]:
    """The tokens that no closed bracket encloses, with their places."""
    pairs, k = partners(tokens), 0
    while k < len(tokens):
        yield k, tokens[k]
        k = max(pairs.get(k, 0), k + 1)


def _lead(token: Token) -> str:
    if token.kind == "prose":
        return _LEADS.get(re.split(r"\W+", token.text.lower().strip(" ,(") + " ")[0], "")
    return token.text if token.text in ARROWS else ""


def _lines(tokens: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    """Each line that is not empty, and whether a typeset break comes before it."""
    line, is_hard = list[Token](), False
    for token in [*tokens, Token("break", "\n", 0, 0)]:
        if token.kind != "break":
            is_hard |= not line and token.kind == "gap" and token.text != "&"
            line += [token] if line or token.kind != "gap" else []
            continue
        if line:
            yield is_hard, line
            line, is_hard = [], False
        is_hard |= token.text != "\n"


def _is_ruler(line: list[Token]) -> bool:
    texts = {token.text for token in line if token.kind != "gap"}
    return texts == {"…"} or (line[-1].end - line[0].start > 2 and texts in ({"="}, {"-"}, {"^", "*"}, {"_"}))


def _trimmed(source: Source, tokens: list[Token]) -> list[Token]:
    """Without the punctuation and the equation number at its end. One that may be a factor is a `tag`."""
    tokens = list(tokens)
    while tokens:
        last = tokens[-1]
        number = _NUMBERING.search(source.text, max(0, last.end - 20), last.end)
        count = sum(token.start >= number.start() for token in tokens[-8:]) if number else 0
        if (
            last.kind == "gap"
            or last.text in (".", ",", ";", "∎", ":")
            or (last.text == "…" and tokens[-2:-1] and tokens[-2].text not in OPERATORS)
        ):
            tokens.pop()
        elif number and 0 < count < len(tokens) and tokens[-count - 1].text not in (*_UNFINISHED, "J"):
            digits, is_close = (
                tokens[-2],
                number[0][0] == " " and source.text[number.start() - 1] not in " \t.,",
            )
            tokens[-count:] = [digits._replace(kind="tag")] if is_close and digits.text.isdigit() else []
        else:
            break
    return tokens


def _continues(
    source: Source,
    before: list[Token],
    line: list[Token],
    after: list[Token],
    is_soft: bool,
    has_hard_breaks: bool,
) -> bool:
    """Is this line the rest of the formula before it? A line break `is_soft` if it is not typeset."""
    first, last = line[0], before[-1]
    if _lead(first) or (first.text in RELATIONS and last.text != first.text):
        return False
    if last.text in _UNFINISHED or (len(before) == 1 and _lead(last) and has_sign(line, RELATIONS)):
        return last.kind == "sign" or len(before) == 1
    if (_lead(before[0]) in ("let", "assume") and not has_sign(before, EQUALS)) or first.kind == "prose":
        return False
    is_equation, is_head = has_sign(line, RELATIONS), bool(after) and after[0].text in EQUALS
    if first.text in OPERATORS and line[1:] and all(token.kind == "prose" for token in line[1:]):
        return False  # a bullet, or a signature
    if first.text in OPERATORS:
        is_flush = source.column(first.start) == 1 and not is_soft
        return (
            first.text != "-" or (is_soft and has_hard_breaks) or not (is_equation or (is_head and is_flush))
        )
    signs = [token.text for token in before[-600:] if token.kind == "sign"]
    if sum((sign in OPENERS) - (sign in CLOSERS) for sign in signs) > 0:
        return is_soft or not is_equation
    if is_equation and has_sign(before, RELATIONS):
        return is_soft and (
            has_hard_breaks
            or first.text == "⟦"
            or last.text == "⟧"
            or (first.text == "(" and "∂" in signs[-4:])
        )
    return is_soft


def _steps(source: Source, line: list[Token]) -> Iterator[tuple[str, str, list[Token], str]]:
    """The formulas of a line, parted by arrows, commas, gaps and words.

    Each comes with the words before it, how it opens, and a remark in brackets after it.
    """
    line = [token for token in line if token.text != "&" or token.kind != "gap" or _is_column(line, token)]
    outer = dict(outermost(line))
    last_relation = max((k for k, token in outer.items() if token.text in RELATIONS), default=-1)
    words, lead, part, is_stated = "", "", list[Token](), False
    for k, token in enumerate(line):
        following = next((each for each in line[k + 1 : k + 9] if each.kind not in ("gap", "prose")), None)
        goes_on = following is not None and following.text in (*RELATIONS, *OPERATORS)
        if following and following.text == "-" and k < last_relation and is_stated and token.kind != "prose":
            goes_on = False
        is_open = bool(part) and part[-1].text in _UNFINISHED and part[-1].kind == "sign"
        is_open &= [each.text for each in part[-2:-1]] != ["^"]  # the star of θ^* is no product
        is_parting = k in outer and (
            token.text in (*ARROWS, r"\because", "∵")
            or (token.text == "←" and is_stated and any(each.kind == "prose" for each in line[k + 1 : k + 3]))
            or (token.text == "." and (not part or _FULL_STOP.match(source.text, token.start) is not None))
            or (token.kind == "prose" and not (part and (goes_on or is_open)))
            or (
                token.text in (",", ";", "∀")
                and (is_stated or not part or not _is_list(part, line, last_relation))
            )
            or (
                token.text == ":"
                and (not is_stated or len(part) == 3)  # a label, or a case such as j = 0
                and k < last_relation
                and "∈" not in line[last_relation].text
            )
            or (
                token.kind == "gap"
                and is_stated
                and not goes_on
                and not is_open
                and _stands_apart(line, k, last_relation)
            )
        )
        if is_parting and part:
            if token.text != ":":
                yield words, lead, *_without_remark(source, part)
            words, lead, part, is_stated = "", "", [], False
        if is_parting or (token.kind == "prose" and k in outer and not is_open):
            words += " " + token.text if token.kind == "prose" or token.text == "∀" else ""
            lead = (_lead(token) or lead) if is_parting else lead
        elif token.kind != "gap":
            part.append(token)
            is_stated |= k in outer and token.text in RELATIONS
    yield words, lead, *_without_remark(source, part)


def _declarations(line: list[Token]) -> Iterator[list[Token]]:
    """`A: m x n, B: n x m` is two."""
    marks = [k for k, token in enumerate(line) if token.text in (":", "∈")]
    start = 0
    for mark, following in pairwise(marks):
        if comma := next((k for k in range(mark, following) if line[k].text in (",", ";")), None):
            yield line[start:comma]
            start = comma + 1
    yield line[start:]


def _is_list(part: list[Token], line: list[Token], last_relation: int) -> bool:
    """Is this the start of A, B ∈ ℝⁿ or of λ, σ > 0?"""
    return len(part) < 12 and line[last_relation].text in ("∈", ">", "≥") and not has_sign(line, EQUALS)


def _is_column(line: list[Token], ampersand: Token) -> bool:
    """An & beside a relation only aligns it. Any other may part two columns of formulas."""
    k = line.index(ampersand)
    return not any(token.text in RELATIONS for token in line[max(k - 1, 0) : k + 2])


def _stands_apart(line: list[Token], k: int, last_relation: int) -> bool:
    """Does a new formula, a remark or a reference follow this gap?"""
    rest = [token for token in line[k + 1 :] if token.kind != "gap"]
    is_bracketed = bool(rest) and rest[0].text == "(" and partners(rest).get(0) == len(rest) - 1
    is_margin = [token.text for token in line[k : k + 2]] == ["&", "&"]
    return is_margin or k < last_relation or (is_bracketed and not has_sign(rest[1:-1], ("+", "-")))


def _without_remark(source: Source, tokens: list[Token]) -> tuple[list[Token], str]:
    """Take off a closing remark in brackets, such as (by symmetry) or (j = 0, …, n)."""
    tokens = _trimmed(source, tokens)
    k = partners(tokens).get(len(tokens) - 1)
    if k is None or tokens[k].text != "(":
        return tokens, ""
    inside = tokens[k + 1 : -1]
    if k == 0 and has_sign(inside, EQUALS):
        return next(_steps(source, inside))[2], ""
    is_apart = k > 0 and tokens[k - 1].end < tokens[k].start and tokens[k - 1].text not in _UNFINISHED
    is_words = any(token.kind == "prose" or token.text in ("∀", r"\because") for token in inside)
    is_shape = _SHAPE.fullmatch(source.text, tokens[k].start, tokens[-1].end) is not None
    if is_apart and (is_words or is_shape or has_sign(inside, RELATIONS)):
        return _trimmed(source, tokens[:k]), " ".join(token.text for token in inside)
    return tokens, ""
