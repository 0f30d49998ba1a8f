"""From a notebook's cell to the Python that it stands for, line for line, as IPython reads it.

A magic that runs code, such as `%time`, gives way to that code. One that only shows or fetches something, and
any shell command, gives way to nothing.
"""

import ast
import keyword
import re
from typing import NamedTuple

from .logical_lines import ESCAPED, logical_lines

RUN_THEIR_CELL = {"time", "capture", "prun"}  # %%timeit runs it too, but keeps none of its names
HARMLESS = {  # the magics that set no name and change nothing that a function sees
    *("autoreload", "bash", "cat", "clear", "conda", "config", "derivation", "history", "html", "HTML"),
    *("javascript", "js", "latex", "load_ext", "ls", "lsmagic", "markdown", "matplotlib", "pip", "precision"),
    *("pwd", "reload_ext", "sh", "svg", "timeit", "who", "whos"),
}
CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*%%(\w+)(.*)")
LINE_MAGIC = re.compile(r"(?P<before>[^%!?]*)(?P<escape>[%!?]+)(?P<name>\w*)\s*(?P<rest>.*)", re.DOTALL)
HELP = re.compile(r"(\s*)[\w.*\[\]]+\?\??\s*")
WITHOUT_PERCENT = re.compile(r"\A(\s*)(?=(?:run|time|pylab) +[\w./].*\s*\Z)")  # allowed in a one-line cell
PROMPT = re.compile(r"(?m)^(?:>>>|\.\.\.|In \[\d+\]:|[ \t]*\.{3,}:)(?: |$)")
FIRST_PROMPT = re.compile(r"(?m)^(?:>>>|In \[\d+\]:) ")
RUN_FILE = re.compile(r"""(?:-\w\s+)*(?:"([^"]+)"|'([^']+)'|((?:\\ |\S)+))""")
APPEND = re.compile(r"(?<!\S)(?:-a|--a\w*)(?!\S)")  # argparse takes it anywhere, and cut short too
# How the two usual exports to a .py file write a magic.
NBCONVERT = re.compile(r"(?P<before>[^#'\"]*?)get_ipython\(\)\.(?:run_line_)?magic(?P<arguments>\(.*\))\s*")
NBCONVERT_CELL = re.compile(r"get_ipython\(\)\.run_cell_magic(\(.*\))\s*")
COLAB = "# Commented out IPython magic to ensure Python compatibility."


class Cell(NamedTuple):
    body: str  # the line of a cell magic is left empty, so that the others keep their numbers
    runs: bool = True
    writes: str | None = None  # the file that %%writefile names
    appends: bool = False
    is_foreign: bool = False  # its magic may set names, in a way that we cannot follow


def read_cell(text: str) -> Cell:
    r"""
    >>> read_cell("%%time\n>>> x = 1")
    Cell(body='\nx = 1', runs=True, writes=None, appends=False, is_foreign=False)
    """
    if any(FIRST_PROMPT.match(line.text) for line in logical_lines(text)):
        text = PROMPT.sub("", text)
    text = without_margin(text)
    while magic := CELL_MAGIC.match(text):
        text = "\n" * magic[0].count("\n") + text[magic.end() :]
        if magic[1] in ("writefile", "file"):
            name, options = APPEND.subn("", magic[2])
            return Cell(text, False, name.strip(" \t'\""), bool(options))
        if magic[1] not in RUN_THEIR_CELL:
            return Cell(text, runs=False, is_foreign=magic[1] not in HARMLESS)
        text = without_margin(text)
    return Cell(WITHOUT_PERCENT.sub(r"\1%", text))


def without_margin(text: str) -> str:
    """Jupyter runs a cell whose code is indented as if that indent were not there."""
    first = re.search(r"(?m)^([ \t]*)[^\s#]", text)
    return re.sub(f"(?m)^{first[1]}", "", text) if first and first[1] else text


def as_python(text: str) -> str:
    r"""
    >>> print(as_python("if slow:\n    !echo ':('\nx = %time f(2)"))
    if slow:
        pass
    x = f(2)
    """
    lines = text.split("\n")
    for line in logical_lines(text):
        if (python := without_magic(line.text)) != line.text:
            lines[line.start : line.end] = [python] + [""] * (line.end - line.start - 1)
    return "\n".join(lines)


def foreign_lines(text: str) -> list[int]:
    r"""The numbers of the lines whose magic may do more in IPython than it does here.

    >>> foreign_lines("%matplotlib inline\n%store -r m\n!ls\nfiles = !ls\n%run a.py\n%run -i a.py")
    [2, 4, 6]
    """
    magics = [(line.start + 1, line_magic(line.text)) for line in logical_lines(text)]
    return [number for number, magic in magics if magic and not is_followed(magic)]


def is_followed(magic: re.Match[str]) -> bool:
    if magic["escape"] == "%" and magic["name"] in ("time", "prun"):
        return True
    if magic["escape"] == "%" and magic["name"] in ("run", "pylab"):
        return not magic["before"] and not magic["rest"].startswith("-")
    return not magic["before"].strip() and ("%" not in magic["escape"] or magic["name"] in HARMLESS)


def line_magic(line: str) -> re.Match[str] | None:
    if (call := NBCONVERT.fullmatch(line)) and (words := strings(call["arguments"])):
        line = f"{call['before']}%{' '.join(words)}"
    return LINE_MAGIC.fullmatch(line.replace("\\\n", " ")) if ESCAPED.match(line) else None


def without_magic(line: str) -> str:
    if question := HELP.fullmatch(line):
        return question[1] + "pass"
    if not (magic := line_magic(line)):
        return line
    before, name, rest = magic["before"], magic["name"] if magic["escape"] == "%" else "", magic["rest"]
    if name in ("time", "prun") and rest:
        return before + rest
    if before.strip():
        return before + "None"
    if not before and name == "pylab":
        return "from pylab import *"
    if not before and name == "run" and (file := RUN_FILE.match(rest)):
        return f"from {module_name(file[file.lastindex or 0])} import *"
    return before + "pass"


def module_name(file: str) -> str:
    """The name by which `%run` imports a file, whose own name may be no Python name.

    >>> module_name("../costs.py"), module_name("1-the cost.ipynb")
    ('costs', '_1_the_cost')
    """
    stem = re.sub(r"(?i)\.(py|ipynb)(\.\w+)?$", "", file.replace("\\ ", " ").rpartition("/")[2])
    name = re.sub(r"\W|^(?=\d)", "_", stem)
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"_{name}"


def nbconvert_cell(line: str) -> str | None:
    """The cell that a line `get_ipython().run_cell_magic(…)` was made from."""
    words = strings(call[1]) if (call := NBCONVERT_CELL.fullmatch(line)) else []
    return "%%{} {}\n{}".format(*words) if len(words) == 3 else None


def colab_cells(text: str) -> list[str]:
    """A script in pieces that keep their line numbers. Each cell that Colab commented out is a piece."""
    lines, pieces, start, in_cell = text.split("\n"), [], 0, False
    for k, line in enumerate(lines):
        if k < start:
            continue
        in_cell = line == COLAB or (in_cell and not line.startswith('"""'))
        if k and lines[k - 1] == COLAB and line.startswith("# %%"):
            end = next((j for j in range(k, len(lines)) if lines[j][:2] not in ("#", "# ")), len(lines))
            pieces += [(start, lines[start:k]), (k, [comment[2:] for comment in lines[k:end]])]
            start, in_cell = end, False
        elif in_cell and re.match(r"# \s*%", line):
            lines[k] = line[2:]
    return ["\n" * first + "\n".join(piece) for first, piece in [*pieces, (start, lines[start:])]]


def strings(arguments: str) -> list[str]:
    try:
        value = ast.literal_eval(arguments)
    except (SyntaxError, ValueError, TypeError):
        return []
    words = list(value) if isinstance(value, tuple) else [value]
    return words if all(isinstance(word, str) for word in words) else []
