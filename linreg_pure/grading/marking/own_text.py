"""Telling a student's own text from the text that was handed out with the question."""

import re
from collections.abc import Iterator
from typing import Any

from ..work.sources import Part, parts, saved_cells

MAGIC = re.compile(r"\s*%%derivation\b(.*)")
TEXT_MAGIC = re.compile(r"\s*%%(?:latex|markdown)\b")
HEADING = re.compile(r"(#+)\s+(.*)|\\((?:sub)*)section\*?\{(.*)")
SET_UP = re.compile(r"\s*\$*\s*\\((re)?newcommand|def|DeclareMath|(begin|end)\{document)")
RELATION = re.compile(r"=|\\equiv|\\approx")
MATHEMATICS = re.compile(r"\$[^$]+\$|\\[\[(]|\^|[∇∂∑ᵀ]")
QUESTION = re.compile(  # a sentence that gives an order
    r"(?:^|(?<=[.)*}] )|(?<=\*))(?:(?:Hence|Now|Then),? )?(?:show|prove|derive|verify)\b"
    r"(?:.*?(?:that|:)\s*\$\$[^$]*\$\$|.*?(?:\.(?=\s)|$))",
    re.IGNORECASE | re.MULTILINE,
)
NOT_WORK = re.compile(
    r"(?s:\A.*?\\begin\{document\}|<!--.*?-->)|^[ \t]*(?:#|%|\\(?:sub)*section|\\(?:re)?newcommand).*"
    r"|(?:(?:type|write) )?your (?:answer|derivation|solution) here(?:, replacing this text)?",
    re.IGNORECASE | re.MULTILINE,
)
FEWEST_WORDS = 8  # that could be an argument


def own_cells(name: str, data: bytes) -> Iterator[Part]:
    """Of a cell that was handed out, only the lines that label the work or set up its macros are kept."""
    cells = saved_cells(data)
    metadata: dict[int | None, Any] = {k: cell.get("metadata") or {} for k, cell in enumerate(cells, 1)}
    found = [
        part._replace(kind="markdown", text=TEXT_MAGIC.sub(blanked, part.text, 1))
        if part.kind == "raw" or TEXT_MAGIC.match(part.text)
        else part
        for part in parts(name, data)
    ]
    answers = {cell for cell, own in metadata.items() if (own.get("nbgrader") or {}).get("solution")}
    has_answer_cells = any(part.cell in answers and part.kind == "markdown" for part in found)
    is_answering = False  # a student may go on in new cells below nbgrader's cell for the answer
    for part in found:
        own = metadata.get(part.cell, {})
        is_locked = part.cell not in answers and (own.get("nbgrader") or own.get("editable") is False)
        opens_question = is_locked or HEADING.match(part.text) or QUESTION.search(part.text)
        is_answering = part.cell in answers or (is_answering and not opens_question)
        is_question = is_locked or (has_answer_cells and part.kind == "markdown" and not is_answering)
        if is_question:
            lines = part.text.split("\n")
            kept = (line if any(k.match(line) for k in (HEADING, SET_UP, MAGIC)) else "" for line in lines)
            yield part._replace(text="\n".join(kept))
        else:
            yield part


def blanked(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def answer_in(text: str) -> str:
    """The text without its headings, comments and placeholders, and the sentences that only ask.

    >>> answer_in("# Ridge\\n(a) Show that $a = b$. YOUR ANSWER HERE").strip()
    '(a)'
    """

    def unless_worked(question: re.Match[str]) -> str:
        signs = RELATION.findall(re.sub(r"_\{[^{}]*\}", "", question[0]))
        return question[0] if len(signs) > 1 else ""

    return QUESTION.sub(unless_worked, NOT_WORK.sub("", text))


def has_equation(text: str) -> bool:
    return bool(RELATION.search(answer_in(text)))


def is_worth_reading(text: str) -> bool:
    answer = answer_in(text)
    words = re.findall(r"(?<![\\\w{])(?:[^\W\d_\u2e80-\u9fff]{2,}|[\u2e80-\u9fff])", answer)
    return len(words) >= FEWEST_WORDS or bool(MATHEMATICS.search(answer))
