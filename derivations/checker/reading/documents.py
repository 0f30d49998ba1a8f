"""Finding the mathematics in a file: plain text, Markdown, LaTeX or a notebook."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from derivations.checker.errors import InputError
from derivations.checker.reading.macros import Macros
from derivations.checker.reading.rows import Row, Setting, Source, has_sign, rejoined, rows_in
from derivations.checker.reading.spellings import EQUALS, LAYOUTS, LETTERS, RELATIONS
from derivations.checker.reading.tokens import Token, tokenize
from derivations.checker.reading.typeset import Piece, blanked, pieces
from derivations.checker.reading.words import primed_letters, spelled, vocabulary, with_primes
from derivations.engine.limits import LimitError, check_time

MOST_BYTES = 20_000_000  # a notebook holds its pictures too
MOST_CHARACTERS = 500_000
MOST_STEPS = 2000
MOST_WORDS = 12  # of prose, in a file of plain lines that is held to the stricter rules
MARKUP = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".tex", ".ipynb")

_REGION = re.compile(
    rf"""
      (?P<skip> \\\$ | <code>[$]+</code> | ^[ \t]{{0,8}}%.*
        | ^[ \t>]{{0,8}}```+\{{(?:admonition|note|tip|hint|warning|prf:).* )
    | ^[ \t>]{{0,8}}(?P<fence>```+|~~~+)[ \t]*(?P<language>[^`\n]*)$
    | (?P<opening> \$\$ | (?<!\\)\\\[ | (?:^|(?<=\s))\\\\\[(?![-\d.]+[a-z]{{2}}\]) | <!--
        | ^\[(?=\n[^\n]*\\)(?=(?:\n[^\n$]+){{1,40}}?\n\]) )
    | \\begin\{{(?P<environment>(?:{LAYOUTS}|verbatim|lstlisting|minted|comment|tikzpicture)\*?)\}}
    | \$`?(?P<dollars> (?:[^$\n]|\n(?![ \t]*\n)){{1,3000}}? )`?\$
    | \\\\?\((?P<brackets> (?s:.{{1,3000}}?) )\\\\?\)
    | `(?P<ticks> [^`\n]{{1,500}} )`
    """,
    re.MULTILINE | re.VERBOSE,
)
_GOES_ON = re.compile(r" ?= ?\$([^$\n]{1,3000})\$")  # the second half of $a$ = $b$
_CLOSINGS = {"$$": "$$", r"\[": r"\]", r"\\[": r"\\]", "<!--": "-->", "[": "\n]"}
_FENCES = dict.fromkeys(("math", "{math}", "latex", "tex", "katex"), "display")
_FENCES |= dict.fromkeys(("", "text", "txt", "plaintext"), "fence")
_PROGRAM = re.compile(r"^\s*(?:import|from|def|function|for|while|return|print)\b.*[:(\w]|>>>", re.MULTILINE)
_NO_CODE = re.compile(r"^[^#\n\"']*[∂∇∑Σᵀ²⁻]", re.MULTILINE)  # outside a comment or a string
_FRONT_MATTER = re.compile(r"\A(?:---\n\w+:.*?\n---|\+\+\+\n.*?\n\+\+\+)\n", re.DOTALL)
_NOT_WORDS = re.compile(
    r"\]\([^)\n]{0,500}\)|https?://\S+|</?(?!su[bp]>)[a-z]{1,8}(?: [^<>\n]{0,900})?/?>"
    r"|\\[a-z]+\[[^\]\n]*=[^\]\n]*\]"
)
_STRUCK_OUT = re.compile(r"(?<!\S)~~(?:\$[^$~\n]+\$|\\\([^~\n]+\\\)|\$\$[^$~\n]+\$\$)~~")
_EMPHASIS = re.compile(r"(?<![\w)])\*\*|\*\*(?![\w(-])")
_AROUND_A_FORMULA = re.compile(r"[\s\d>*+\-.,;:()，。]*(?:<br ?/?>|\\\\)?\s*")
_LABEL = re.compile(
    r"[ \t]*(?:\((?:\d{1,2}|[a-f](?=\) +[^ =*+/-]))\)|\d{1,2}[.)]|(?:[Ss]tep|[Ll]ine) \d{1,2}[.:)])[ \t]+"
)
_WIDE_SPACE = " " * 4  # in plain text, it may part two equations, as \quad does
_BULLET = re.compile(r"[ \t>]*[-*+•][ \t]+")
_HEADING = re.compile(r"^[ \t]*(?:#{1,6}|\\(?:sub)*section\b|(?:Problem|Question|Exercise) \d)", re.MULTILINE)
_MARKUP = re.compile(
    r"(?s:<!--.*?-->|```.*?```)|\\(?:begin|end|label|tag|color|textcolor)\{[^}]*\}|\\([A-Za-z]+)|[^\w\s.,:!=]"
)
_LET = re.compile(
    r"^[ \t]*[Ll]et \S+(?: ?, ?\S+)* ?:(?!=| *$|[^#\n]*(?:\\to\b|arrow|mapsto|→|->))", re.MULTILINE
)


@dataclass(frozen=True)
class Document:
    """It `is_formal` if it is written for the checker: as plain lines with few words, or with `let A:`."""

    rows: list[Row]
    is_formal: bool
    names: frozenset[str]  # of several letters
    fragments: int  # formulas in sentences that state nothing, and are long enough to be part of an argument
    text: str  # all that was read
    not_included: list[Row]  # each \input whose file could not be read


class _Region(NamedTuple):
    kind: str  # display, inline, ticks, fence, code or outside
    start: int
    end: int


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise LimitError(f"the file is past the limit of {MOST_BYTES:,} bytes in length")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text: save it as UTF-8") from None
    if "\0" in text:
        raise InputError("this is not UTF-8 text: save it as UTF-8")
    return text


def read(
    text: str, suffix: str = "", names: frozenset[str] = frozenset(), folder: Path | None = None
) -> Document:
    """`names` are those of several letters that a notation or a goal has brought in."""
    texts, not_included = _sources(text, suffix, folder)
    sources = [(source, list(_regions(source))) for source in texts]
    kinds = {region.kind for _, regions in sources for region in regions}
    is_markup = suffix in MARKUP or bool(kinds & {"display", "inline", "fence"})
    stretches = [
        (source, setting, tokens)
        for source, regions in sources
        for setting, tokens in _stretches(source, regions, kinds, is_markup)
    ]
    names |= vocabulary(
        tokens for _, setting, tokens in stretches if setting != "prose" or has_sign(tokens, EQUALS)
    )
    stretches = [
        (source, setting, spelled(tokens, names, is_plain=setting in ("plain", "prose")))
        for source, setting, tokens in stretches
    ]
    primed = primed_letters([tokens for _, _, tokens in stretches]) if is_markup else frozenset()
    rows = [
        row
        for source, setting, tokens in stretches
        for row in rows_in(source, with_primes(tokens, primed), setting)
    ]
    fragments = sum(map(_is_fragment, rows))
    rows = rejoined(_with_words(rows, [source for source, _ in sources]))
    if sum(has_sign(row.tokens, EQUALS) for row in rows) > MOST_STEPS:
        raise LimitError(f"the derivation is past the limit of {MOST_STEPS} steps in length")
    prose = "".join(
        source.text[start:end] if kind in ("outside", "inline", "ticks") else " ¶ "
        for source, regions in sources
        for kind, start, end in [*regions, _Region("code", 0, 0)]
    )
    remarks = [token.text for _, _, tokens in stretches for token in tokens if token.kind == "prose"]
    count = sum(word.lower() not in ("let", "assume", "so") for word in remarks)
    is_formal = bool(_LET.search(prose)) or (not is_markup and count <= MOST_WORDS)
    text = " ".join(source.text for source in texts)
    return Document(rows, is_formal, names, fragments, text, not_included)


def _is_fragment(row: Row) -> bool:
    """Has it no sign, and yet enough in it to be a step or an answer?"""
    letters = {token.text for token in row.tokens if token.kind == "name"} - {"T"}
    is_one_term = letters != {"X"} and (len(letters) < 2 or letters <= set("Xθβw"))  # such as θᵀXᵀXθ
    return len(row.tokens) > 6 and not is_one_term and not has_sign(row.tokens, RELATIONS)


def _sources(text: str, suffix: str, folder: Path | None) -> tuple[list[Source], list[Row]]:
    """The text of the file or each cell, with what is not read blanked out; and each unread \\input."""
    text = text.removeprefix("\ufeff")
    if suffix == ".ipynb":
        texts = [(cell, Piece(content)) for cell, content in _cells(text).items()]
    else:
        is_latex = suffix == ".tex" or (suffix not in MARKUP and "\\begin{document}" in text)
        texts = [(0, piece) for piece in (pieces(text, folder, text_of) if is_latex else [Piece(text)])]
    macros, sources, not_included, length = Macros(MOST_CHARACTERS), [], [], 0
    for cell, piece in texts:
        content = re.sub(r"\r\n?", "\n", re.sub(r"data:image/[^)\"\s]+", "", piece.text))
        if (length := length + len(content.lstrip("\n"))) > MOST_CHARACTERS:
            raise LimitError(f"the text is past the limit of {MOST_CHARACTERS:,} characters in length")
        if piece.is_missing:
            command = Token("prose", content.strip(), content.index("\\"), len(content))
            not_included.append(Row(Source(content, file=piece.file), [command], "display"))
            continue
        content = _FRONT_MATTER.sub(lambda match: blanked(match[0]), content)
        if suffix != ".tex":
            content = _STRUCK_OUT.sub(lambda match: blanked(match[0]), content)
        if re.search(r"\\\\(?:frac|sum|theta|beta)", content) and not re.search(
            r"(?<!\\)\\(?:frac|sum|theta|beta)", content
        ):
            content = content.replace("\\\\", "\\")  # every backslash is doubled, for a Markdown engine
        content = macros.written_out(content)
        if not piece.is_preamble:
            sources.append(Source(content, cell or None, piece.file))
    return sources, not_included


def _cells(text: str) -> dict[int, str]:
    """The Markdown, raw and %%latex cells of a notebook, numbered among all its cells."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("this is not a Jupyter notebook") from None
    return {
        number: source
        for number, (kind, source) in enumerate(cells, 1)
        if source and (kind != "code" or source.startswith("%%latex"))
    }


def _regions(source: Source) -> Iterator[_Region]:
    text, position, outside, notes = source.text, 0, 0, 0
    pieces = text.split("$$")
    if len(pieces) % 2 == 0 and "=" in pieces[0] and "=" not in pieces[1] and "$" not in pieces[0]:
        yield _Region("display", 0, len(pieces[0]))  # an excerpt that starts inside $$
        position = outside = len(pieces[0]) + 2
    while found := _REGION.search(text, position):
        check_time()
        position, group = found.end(), found.lastgroup or ""
        if group == "skip" or (notes and found["fence"] and not found["language"].strip()):
            notes += ("```" in found[0]) * (
                1 if group == "skip" else -1
            )  # a boxed note is read like the rest
            continue
        yield _Region("outside", outside, found.start())
        if group in ("dollars", "brackets", "ticks"):
            start, end = found.span(group)
            while group == "dollars" and (more := _GOES_ON.match(text, position)):
                end, position = more.end(1), more.end()
            yield _Region("ticks" if group == "ticks" else "inline", start, end)
            outside = position
            continue
        if found["fence"]:
            kind, closing = _FENCES.get(found["language"].strip().lower(), "code"), found["fence"]
        elif found["environment"]:
            is_math = re.match(LAYOUTS, found["environment"])
            kind, closing = "display" if is_math else "code", rf"\end{{{found['environment']}}}"
        else:
            kind, closing = "code" if found[0] == "<!--" else "display", _CLOSINGS[found[0]]
        if (end := text.find(closing, position)) < 0:
            if (found[0] == "$$" and not source.cell) or found["environment"]:
                raise InputError(
                    f"line {source.line(found.start())}: {found[0].strip()[:30]} is never closed"
                )
            outside = position
            continue
        if found["fence"] and kind != "display":
            is_mathematics = kind == "fence" or _NO_CODE.search(text, position, end)
            kind = "fence" if is_mathematics and not _PROGRAM.search(text, position, end) else "code"
        yield _Region(kind, position, end)
        position = outside = end + len(closing)
    yield _Region("outside", outside, len(text))


def _stretches(
    source: Source, regions: list[_Region], kinds: set[str], is_markup: bool
) -> Iterator[tuple[Setting, list[Token]]]:
    """The tokens of each region that is read, and how they are set."""
    if not is_markup:
        yield "plain", _lines(source.text, 0, len(source.text), _LABEL)
        return
    bare = _EMPHASIS.sub("  ", _NOT_WORDS.sub(lambda match: " " * len(match[0]), source.text))
    for region in regions:
        kind, start, end = region
        if kind in ("display", "inline"):
            is_apart = _is_alone(source, region) or (
                kind == "display" and source.text[start - 1 : start] != "$"
            )
            yield (
                "display" if is_apart or re.search(r"\n|&.?=", source.text[start:end]) else "inline",
                tokenize(source.text, start, end),
            )
        elif kind == "fence" and "display" not in kinds:
            yield "plain", _lines(source.text, start, end, _LABEL)
        elif kind == "ticks" and not kinds & {"display", "inline"}:
            yield "prose", tokenize(source.text, start, end)
        elif kind in ("outside", "fence"):
            for line in re.compile(r"[^\n]*(?:=|[Ll]et |assume )[^\n]*").finditer(bare, start, end):
                is_let = _LET.match(line[0]) or line[0].startswith("assume ")
                yield "plain" if is_let else "prose", _lines(bare, *line.span(), _LABEL, _BULLET)


def _is_alone(source: Source, region: _Region) -> bool:
    """Is there nothing but formulas on its line?"""
    start, end = source.text.rfind("\n", 0, region.start) + 1, (source.text + "\n").find("\n", region.end)
    rest = re.sub(r"\$+[^$]+\$+|\\\(.*?\\\)", "", source.text[start:end][:4000])
    return _AROUND_A_FORMULA.fullmatch(rest.strip()[:200]) is not None


def _lines(text: str, start: int, end: int, *labels: re.Pattern[str]) -> list[Token]:
    """The tokens of each line, without the number or bullet that a list put before it."""
    tokens: list[Token] = []
    for line in re.compile(".+\n?").finditer(text, start, end):
        label = next(filter(None, (each.match(text, *line.span()) for each in labels)), None)
        for token in tokenize(text, label.end() if label else line.start(), line.end()):
            if token.kind == "word" and tokens and text[tokens[-1].end : token.start].startswith(_WIDE_SPACE):
                tokens.append(Token("gap", _WIDE_SPACE, tokens[-1].end, token.start))
            tokens.append(token)
    return tokens


def _with_words(rows: list[Row], sources: list[Source]) -> list[Row]:
    """Give each row the text since the last formula that stated something, and count the headings."""
    kept, section, position, at, carried = list[Row](), 0, 0, 0, ""
    heads = {row for row, after in pairwise(rows) if _is_a_left_side(row, after)}
    for row in rows:
        while sources[at] is not row.source:
            carried, position, at = f"{carried}{sources[at].text[position:]}\n", 0, at + 1
        is_sentence = row.lead == "let" and (row.tokens[0].kind == "prose" or "zero" in row.texts)
        if _explains_a_name(row):
            continue
        is_stating = has_sign(row.tokens, RELATIONS) or row in heads or (bool(row.lead) and not is_sentence)
        is_words = is_sentence or row.setting == "prose" or (row.setting == "plain" and row.before.strip())
        if (
            not is_stating
            and (row.setting == "inline" or is_words)
            and not {"min", "argmin", "argmax"} & set(row.texts)
        ):
            is_long = row.setting != "prose" and len(row.tokens) > 8 and bool({"y", "Y"} & set(row.texts))
            row.section = section
            kept += [row] * is_long  # it may be the cost, or the answer
            continue
        between = carried + row.source.text[position : row.tokens[0].start]
        section += len(_HEADING.findall(between))
        row.before, row.section = f"{_words(between)[-600:]} {row.before}".lstrip(" ,").rstrip(), section
        row.starts_paragraph = bool(carried) or re.search(r"\n\s*\n", between) is not None
        position, carried = max(position, *(token.end for token in row.tokens)), ""
        kept.append(row)
    if kept:
        kept[-1].after += " " + _words(kept[-1].source.text[position : position + 300])
    return kept


def _is_a_left_side(row: Row, after: Row) -> bool:
    """It has a plain line to itself, and the next formula begins with `=`."""
    text, start, end = row.source.text, row.tokens[0].start, row.tokens[-1].end
    is_alone = not (text[text.rfind("\n", 0, start) + 1 : start] + text[end : after.tokens[0].start]).strip()
    return row.setting == "plain" and after.source is row.source and after.tokens[0].text == "=" and is_alone


def _explains_a_name(row: Row) -> bool:
    """As `b = coefficient vector`, `the slope = b` and `the eigenvalues ≥ λ` do."""
    if row.texts[0] in RELATIONS and row.before and row.setting in ("plain", "prose"):
        return "=" not in row.texts or (
            len(row.tokens) == 2 and row.tokens[1].kind in ("name", "prose", "function")
        )
    kinds = {token.kind for token in row.tokens[2:]}
    return row.texts[1:2] == ["="] and (kinds == {"prose"} or row.texts[2:] == ["transpose"])


def _words(text: str) -> str:
    """Without markup, and with each Greek letter as itself."""
    return " ".join(_MARKUP.sub(lambda match: f" {LETTERS.get(match[1], '')} ", text).split())
