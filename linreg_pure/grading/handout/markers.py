"""Splitting one cell or module at its markers, into what students get and what is withheld from them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...errors import LinRegError
from ..model import NotebookCell
from ..work.logical_lines import logical_lines

Kind = Literal["given", "answer", "prompt", "hidden", "marker"]

NAMED = r"(?:OF[ _])?(?:YOUR[ _])?(?P<what>SOLUTION|ANSWER|CODE|HIDDEN[ _]TESTS?|MARK[ _]SCHEME|PLUGIN)"
MARKER = re.compile(
    rf"[^\w`]*(?:(?P<edge>BEGIN|START|END)[ _]+{NAMED}|(?P<bare>SOLUTION)[ _](?P<after>BEGIN|START|END)S?)"
    r"(?P<rest>\b.*)",
    re.IGNORECASE,
)
ONLY_A_REMARK = re.compile(r"(?i)( HERE| NO PROMPT)?\W*(\(.*\))?\W*")
OPENS_A_BLOCK = re.compile(r"\s*#+\s*(SOLUTION\b(?! NO PROMPT).*|(?i:solution)\W*)")
OPENS_THE_REST = re.compile(
    r"(?m)^[ \t#*_>]*(?:SOLUTION\b|(?i:solution|answer)s?(?=:|\.?\*\*| *\n))[\s:.*_]*"
)
TEMPLATE = re.compile(r"\s*#+\s*TEMPLATE\W*")  # the rest of the answer is for students, commented out
PROMPT = re.compile(r"#\s*(BEGIN|END) PROMPT\s*$")
ON_THE_LINE = re.compile(
    r"#\s*(SOLUTION\b(?P<silent> NO PROMPT)?|(?P<seed>SEED)\s*$)|^\s*#+ (HASHED )?(?P<test>AUTOTEST)"
)
ASSIGNED = re.compile(r"\s*(?:[\w., ]|\[[^=\]]*\])+=(?!=)|\s*return\b|\s*(['\"])[^'\"]*\1 *:")
QUOTED = re.compile(r"(?i)#.* CODE HERE")  # in a text cell it is part of a hint that shows some code
STRAY = re.compile(r"(?m)^[^`\n]*\b(BEGIN|END)[ _](SOLUTION|HIDDEN)\b")
CODE_GAP, TEXT_GAP = "...  # YOUR CODE HERE", "YOUR ANSWER HERE"


class MarkedLine(NamedTuple):
    kind: Kind
    text: str
    gap: str | None = None  # what stands for it in the handout, unless it is given


class Split(NamedTuple):
    lines: list[MarkedLine]

    def having(self, *kinds: Kind) -> str:
        """The lines of these kinds. The others are left empty, so that all keep their numbers."""
        return "\n".join(line.text if line.kind in kinds else "" for line in self.lines)

    @property
    def handed_out(self) -> str:
        shown = [line.text if line.kind == "given" else line.gap for line in self.lines]
        return "\n".join(text for text in shown if text is not None).strip("\n")

    @property
    def has_answer(self) -> bool:
        return bool(self.having("answer").strip())

    @property
    def asks(self) -> bool:
        """Whether the handout has a place to write in. An answer may also be dropped without a trace."""
        return any(line.gap for line in self.lines)


def split(text: str, is_code: bool) -> Split:
    r"""
    >>> print(split("def f(x):\n    # BEGIN SOLUTION\n    return x\n    # END SOLUTION", True).handed_out)
    def f(x):
        ...  # YOUR CODE HERE
    >>> split("y = 2 * x  # SOLUTION", True).handed_out
    'y = ...  # YOUR CODE HERE'
    """
    lines = iter(enumerate(text.split("\n"), 1))
    found: list[MarkedLine] = []
    for number, line in lines:
        edge, what = ("", "") if not is_code and QUOTED.search(line) else marker_on(line)
        if edge == "end":
            raise LinRegError(f"line {number} ends a solution or a hidden part that never began")
        if edge:
            found += [MarkedLine("marker", line), *region(lines, line, number, what, is_code)]
        elif is_code and OPENS_A_BLOCK.fullmatch(line):
            rest = [later for _, later in lines]
            return Split(found + split("\n".join(closed(line, rest)), is_code).lines)
        elif is_code and PROMPT.search(line):
            found += [MarkedLine("marker", line), *prompted(lines, number)]
        else:
            found.append(single(line) if is_code else MarkedLine("given", line))
    if STRAY.search(Split(found).handed_out):
        raise LinRegError("it has a solution marker that does not stand at the start of a line")
    return Split(found)


def withheld_from(start: int, text: str, is_code: bool) -> list[MarkedLine]:
    """The lines from this index to the end, as one answer."""
    first, *rest = text.split("\n")[start:]
    return [MarkedLine("answer", first, gap_for("", is_code)), *(MarkedLine("answer", line) for line in rest)]


def announcement(cell: NotebookCell) -> int | None:
    """In a text, the index of the first line that begins with **Solution:** or the like, if more follows."""
    found = OPENS_THE_REST.search(cell.text)
    if cell.kind == "code" or not (found and cell.text[found.end() :]):
        return None
    return cell.text.count("\n", 0, found.start())


def marker_on(line: str) -> tuple[str, str]:
    """Whether the line is a "begin" or an "end", and of what. In small letters it must be no sentence."""
    found = MARKER.fullmatch(line)
    if not found or not (line[: found.start("rest")].isupper() or ONLY_A_REMARK.fullmatch(found["rest"])):
        return "", ""
    is_answer = (found["what"] or found["bare"]).upper() in ("SOLUTION", "ANSWER", "CODE")
    edge = "end" if (found["edge"] or found["after"]).upper() == "END" else "begin"
    return edge, "answer" if is_answer else "hidden"


def region(
    lines: Iterator[tuple[int, str]], opening: str, start: int, what: str, is_code: bool
) -> list[MarkedLine]:
    """The lines up to the marker that ends them, and that marker."""
    found: list[MarkedLine] = []
    kind: Kind = "answer" if what == "answer" else "hidden"
    for _, line in lines:
        if marker_on(line) == ("end", what):
            written = [each.text for each in found if each.text.strip() and each.kind == "answer"]
            code = [text for text in written if not text.lstrip().startswith("#")]
            has_gap = kind == "answer" and "NO PROMPT" not in opening.upper()
            gap = gap_for([*code, opening][0], is_code) if has_gap else None
            return [*found, MarkedLine("marker", line, gap)]
        if kind == "answer" and TEMPLATE.fullmatch(line):
            kind = "prompt"
            found.append(MarkedLine("marker", line))
        else:
            gap = re.sub(r"^(\s*)# ?", r"\1", line) if kind == "prompt" else None
            found.append(MarkedLine(kind, line, gap))
    raise LinRegError(f"line {start} begins a solution or a hidden part that never ends")


def closed(opening: str, rest: list[str]) -> list[str]:
    """A bare `# SOLUTION` as a pair of markers. Its end, if none is written, is where the indent is less."""
    indent = indent_of(opening)
    next_edge = next(filter(None, (marker_on(line)[0] for line in rest)), "")
    if next_edge == "end":
        return [f"{indent}# BEGIN SOLUTION", *rest]
    outer = (line.start for line in logical_lines("\n".join(rest)) if len(line.margin) < len(indent))
    end = next(outer, len(rest))
    return [f"{indent}# BEGIN SOLUTION", *rest[:end], "# END SOLUTION", *rest[end:]]


def prompted(lines: Iterator[tuple[int, str]], start: int) -> Iterator[MarkedLine]:
    """otter keeps the text for students in a string, so that the solution does not run it."""
    for _, line in lines:
        if PROMPT.search(line):
            yield MarkedLine("marker", line)
            return
        yield MarkedLine("prompt", line, line)
    raise LinRegError(f"line {start} begins a prompt that never ends")


def single(line: str) -> MarkedLine:
    if not (found := ON_THE_LINE.search(line)):
        return MarkedLine("given", line)
    if found["seed"] or found["test"] or line.lstrip().startswith("#"):
        return MarkedLine("hidden", line)
    start = assigned[0].rstrip() + " " if (assigned := ASSIGNED.match(line)) else indent_of(line)
    gap = CODE_GAP.replace("...", "...,") if line[: found.start()].rstrip().endswith(",") else CODE_GAP
    return MarkedLine("answer", line, None if found["silent"] else start + gap)


def gap_for(line: str, is_code: bool) -> str:
    return indent_of(line) + CODE_GAP if is_code else TEXT_GAP


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
