"""Looking through a handout's folder, as it now is, for anything that students must not get."""

import contextlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..handout.markers import Kind
from ..handout.master import Master
from ..handout.sheets import cells_in, squashed
from ..work.sources import UNREADABLE
from ..work.submission import is_notebook

TELLING = re.compile(r"(?!(from \S+ )?import ).*\w.*")
FEWEST_CHARACTERS = 12  # of a line that gives something away
SUSPECT = re.compile(
    r"(?im)^.*(?:#\s*(?:solution|answer\b|hidden|start code)|^#.*\bsolutions\b"
    r"|\b(?:rubric|mark(?:ing)? scheme)\b|\banswer key\b"
    r"|\b(?:for|notes? to) (?:the )?(?:TA|grader|marker|instructor)s?\b).*"
)
WITHHELD: dict[Kind, str] = {"answer": "the answer", "hidden": "what is hidden"}


def leaks_in(folder: Path, master: Master) -> Iterator[str]:
    """In a notebook one withheld line is a leak. Another file must have all the lines of an answer."""
    given = squashed(" ".join(cell.text for cell in master.handed_out()))
    secrets = {
        f"{what} in cell {each.cell.number} of the solution": lines
        for each in master.cells
        for kind, what in WITHHELD.items()
        if (lines := [line for line in telling_lines(each.parts.having(kind)) if line not in given])
    }
    for path in sorted(path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"):
        data = path.read_bytes()
        text = squashed(data.decode(errors="replace"))
        with contextlib.suppress(*UNREADABLE):
            text = squashed(" ".join(strings_in(json.loads(data))))
            if is_notebook(path) and any(cell.saved.get("outputs") for cell in cells_in(data)):
                yield f"{path} has outputs."
        is_there = any if is_notebook(path) else all
        for what, lines in secrets.items():
            if is_there(line in text for line in lines):
                yield f"{path} has {what}."


def worth_a_look(master: Master, name: str) -> Iterator[str]:
    """What has no markers, and yet sounds as if it were not for students."""
    if re.search(r"(?i)sol|answer|master|(?<![a-z])key", name):
        yield f"its name, {name}"
    for cell in master.handed_out():
        if found := SUSPECT.search(cell.text):
            yield f"cell {cell.number} of your notebook: {found[0].strip():.80}"


def telling_lines(text: str) -> list[str]:
    lines = (squashed(re.sub(r"#\s*SOLUTION.*", "", line)) for line in text.split("\n"))
    return [line for line in lines if len(line) >= FEWEST_CHARACTERS and TELLING.fullmatch(line)]


def strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from strings_in(part)
