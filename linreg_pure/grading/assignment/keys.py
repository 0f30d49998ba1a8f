"""From the text of an assignment file to values, or to a message that names the key."""

import ast
import configparser
import csv
import difflib
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...errors import LinRegError
from ..model import UNDEALT, Bound
from ..tasks import TASKS
from ..tasks.kinds import KINDS
from ..tasks.roles import DIVISORS

FORMAT = "1"
MOST_FEATURES = 30
LAM_FACTORS = ["1", "2", "m", "2m", "1/2", "1/m", "m/2", "1/2m"]
NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
LIMIT = rf"(?:{NUMBER}|m)"
COMPARISON = re.compile(  # it is whole: `k <= m - 1` is not `k <= m`
    rf"(?<![\w.])(?:({LIMIT}) ?(<=?) ?)?([a-z_]\w*)(?: ?([<>]=?) ?({LIMIT})(?!\w|\.\d| ?[-+*/]))?"
)


def read_sections(text: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, default_section="\0")
    vars(parser)["optionxform"] = spelling  # as configparser asks, though mypy takes it for a method
    lines = [line if continues(line) else line.strip() for line in text.split("\n")]
    try:
        parser.read_file(lines)
    except configparser.MissingSectionHeaderError as error:
        raise LinRegError(f"line {error.lineno} comes before any section; start with [assignment]") from None
    except configparser.DuplicateOptionError as error:
        raise LinRegError(f"[{error.section}] {error.option}: it is set twice") from None
    except configparser.DuplicateSectionError as error:
        raise LinRegError(f"[{error.section}] appears twice") from None
    except configparser.ParsingError as error:
        number = error.errors[0][0]
        section = next(line for line in reversed(lines[:number]) if parser.SECTCRE.match(line))
        raise LinRegError(
            f"{section} line {number} is not of the form key = value: {lines[number - 1]:.60}"
        ) from None
    sections: dict[str, dict[str, str]] = {}
    for name in parser.sections():
        if spelling(name) in sections:
            raise LinRegError(f"[{name}] appears twice")
        sections[spelling(name)] = dict(parser[name])
    return sections


def continues(line: str) -> bool:
    """An indented line goes on with the value above it, unless it is plainly a key or a section."""
    return line[:1].isspace() and not re.match(r"\s*(\[|[\w -]+[=:])", line)


def read_values(
    name: str, written: dict[str, str], readers: dict[str, Callable[[str], Any]]
) -> dict[str, Any]:
    """`format` is read first, since a later one has new keys. The reader of `input.k` is under `input.`."""
    values = {}
    for key, text in sorted(written.items(), key=lambda item: item[0] != "format"):
        reader = readers.get(re.sub(r"(?<=\.).+", "", key))
        if not reader or key.endswith("."):
            known = [key + "NAME" * key.endswith(".") for key in readers]
            raise LinRegError(f"[{name}] {key}: there is no such key here{suggestion(key, known)}")
        comment = r"\s[#;]\s.*" if key in FREE_TEXT else r"(^|\s)[#;].*"  # a title may hold "set #1"
        text = " ".join(re.sub(comment, "", text).split())
        text = text if reader in (supplied, path_list) else re.sub(r"""^(["'])(.*)\1$""", r"\2", text)
        try:
            values[key] = reader(text)
        except LinRegError as error:
            raise LinRegError(f"[{name}] {key}: {error}, not {text!r}") from None
    return values


def spelling(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower()).replace("standardise", "standardize")


def suggestion(word: str, known: list[str]) -> str:
    close = difflib.get_close_matches(word, known, 1)
    return f"; did you mean {close[0]}?" if close else f"; use one of {', '.join(known)}"


def one_of(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        if spelling(text) not in choices:
            raise LinRegError(f"it must be one of {', '.join(choices)}")
        return spelling(text)

    return read


def number(least: float, most: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise LinRegError(f"it must be a number from {least:g} to {most:g}")
        return value

    return read


def known_format(text: str) -> str:
    if text != FORMAT:
        raise LinRegError(f"this release reads format {FORMAT}")
    return text


def yes_or_no(text: str) -> bool:
    if text.lower() not in configparser.ConfigParser.BOOLEAN_STATES:
        raise LinRegError("it must be yes or no")
    return configparser.ConfigParser.BOOLEAN_STATES[text.lower()]


def dotted_names(text: str) -> tuple[str, ...]:
    names = text.replace(",", " ").split()
    if not all(part.isidentifier() for name in names for part in name.split(".")):
        raise LinRegError("it must list packages or functions, as in sklearn, lstsq, numpy.linalg.inv")
    return tuple(re.sub(r"^np\b", "numpy", name) for name in names)


def feature_count(text: str) -> int | None:
    if spelling(text) == "any":
        return None
    if text not in map(str, range(1, MOST_FEATURES + 1)):
        raise LinRegError(f"it must be a whole number from 1 to {MOST_FEATURES}, or any")
    return int(text)


def column_names(text: str) -> tuple[str, ...]:
    names = tuple(map(str.strip, text.split(",")))
    if not (all(names) and 2 <= len(set(names)) == len(names) <= MOST_FEATURES + 1):
        raise LinRegError("it must name the features and then the target, as in area, rooms, price")
    return names


def supplied(text: str) -> str | tuple[Any, ...]:
    """A role or a kind of input by its name, or else the values to try in turn.

    >>> supplied("vector"), supplied("2, 3"), supplied("[1, 2.5]"), supplied("'mean'")
    ('vector', (2, 3), ([1, 2.5],), ('mean',))
    """
    if text.isidentifier() and text not in ("True", "False", "None"):
        return text.lower()
    try:
        return tuple(json.loads(json.dumps(ast.literal_eval(f"({text},)" if text else ""))))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        raise LinRegError("it must be a role, a kind of input, or values such as 1, 2, [3, 4]") from None


def kind_names(text: str) -> tuple[str, ...]:
    return tuple(map(one_of(*KINDS), text.split(",")))


def bounds_in(text: str) -> Iterator[Bound]:
    """
    >>> list(map(str, bounds_in("for 2 <= k <= m and lam > 0")))
    ['k >= 2', 'k <= m', 'lam > 0']
    """
    for least, before, word, after, limit in COMPARISON.findall(text):
        for sign, end in [(before.replace("<", ">"), least), (after, limit)]:
            if sign:
                yield Bound(word, sign, None if end == "m" else float(end))


def bounds(text: str) -> tuple[Bound, ...]:
    parts = [part.strip() for part in text.lower().split(",")]
    if not all(COMPARISON.fullmatch(part) and any(bounds_in(part)) for part in parts):
        raise LinRegError("it must compare arguments with numbers or with m, as in lam > 0, 2 <= k <= m")
    return tuple(bounds_in(", ".join(parts)))


def written_case(text: str) -> dict[str, Any]:
    """
    >>> written_case("X=[[1, 2.5]], k=3")
    {'x': [[1, 2.5]], 'k': 3}
    """
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and call.keywords and not call.args:
            values = {str(given.arg).lower(): ast.literal_eval(given.value) for given in call.keywords}
            return dict(json.loads(json.dumps(values)))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    raise LinRegError("it must give arguments by name, as in y=[1, 2], k=3")


def path_text(text: str) -> str:
    if not text:
        raise LinRegError("it must have a value")
    return text.replace("\\", "/")


def path_list(text: str) -> list[str]:
    """
    >>> path_list(paths_text(["utils.py", "houses, 2020.csv"]))
    ['utils.py', 'houses, 2020.csv']
    """
    return [
        path_text(name.strip())
        for name in next(csv.reader([text], skipinitialspace=True), [])
        if name.strip()
    ]


def paths_text(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' if "," in name else name for name in names)


def plain_names(text: str) -> tuple[str, ...]:
    if not (names := text.replace(",", " ").split()) or not all(map(str.isidentifier, names)):
        raise LinRegError("it must list names as the notebook spells them, as in theta, X_train")
    return tuple(names)


FREE_TEXT = ("title", "solution", "goal", "notation", "file", "files", "handout")
SETTINGS: dict[str, Callable[[str], Any]] = {
    "points": number(0, 100_000),
    "partial": number(0, 1),
    "partial.": number(0, 1),
    "scale": one_of(*DIVISORS),
    "cost_scale": one_of(*DIVISORS, "rmse"),
    "arrays": one_of("numpy", "lists", "pandas", "any"),
    "columns": column_names,
    "shape": one_of("any", "flat", "column", "matrix"),
    "features": feature_count,
    "ones_column": one_of("always", "sometimes", "never"),
    "examples": one_of("rows", "columns"),
    "intercept": one_of("first", "last"),
    "lam_factor": one_of(*LAM_FACTORS),
    "penalize_intercept": yes_or_no,
    "penalty_in_cost": yes_or_no,
    "sd": one_of("any", "population", "sample"),
    "order": one_of("any", "given"),
    "replacement": yes_or_no,
    "zero_steps": yes_or_no,
    "stop": one_of("any", "step", "cost", "gradient"),
    "restarts": yes_or_no,
    "history": one_of("any", "after", "before", "both"),
    "leave_out": kind_names,
    "input.": supplied,
    "notation": path_text,
    "bare_numbers": yes_or_no,
    "tolerance": number(0, 0.1),
    "time_limit": number(0.05, 600),
    "forbid": dotted_names,
    "mutation_penalty": number(0, 1),
    "feedback": one_of("full", "mistakes", "score"),
    "notebook_calls": yes_or_no,
    "other_answers": one_of("wrong", "ask"),
    "practice": one_of("full", "form", "none"),
}
ASSIGNMENT_KEYS = {
    "format": known_format,
    "title": str,
    "memory_limit": number(128, 100_000),
    "solution": path_text,
    "handout": path_text,
    "files": path_list,
    **SETTINGS,
}
SECTION_KEYS = {
    "task": one_of(*TASKS, *UNDEALT),
    "question": spelling,
    "names": plain_names,
    "call": str,
    "goal": path_text,
    "file": path_text,
    "case.": written_case,
    "bounds": bounds,
    **SETTINGS,
}
