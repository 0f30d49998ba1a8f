"""Reading an assignment file. Every mistake in one gets a message that names the section and the key."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from ...errors import LinRegError
from ..model import CALLS, DERIVATION, OWN, UNDEALT, VALUE, Call, NotebookCell, Section, Sheets
from ..tasks import TASKS
from ..tasks.bounds import boundable
from ..tasks.mistakes import SUMMARIES
from .calls import form_of, parse_call
from .effects import idle_keys
from .keys import ASSIGNMENT_KEYS, SECTION_KEYS, paths_text, read_sections, read_values, spelling, suggestion

PRESETS = Path(__file__).with_name("presets")
LARGEST_FILE = 100_000  # bytes
KEPT_BY_PREDICT = (
    "name",
    "task",
    "points",
    "partial",
    "shares",
    "feedback",
    "mutation_penalty",
    "question",
    "practice",
)
PRACTICE = ".practice.json"  # how the name ends of the file that stands in for the assignment in a handout
LEEWAY_OF_VALUES = 1e-5  # their default tolerance


class Assignment(NamedTuple):
    text: str
    title: str
    memory_limit: int  # MB
    sections: dict[str, Section]
    solution: Path | None = None
    warnings: tuple[str, ...] = ()  # about keys that have no effect
    handout: Path | None = None
    sheets: Sheets = MappingProxyType({})  # what that file holds
    files: tuple[Path, ...] = ()
    practice: Mapping[str, Any] = MappingProxyType({})  # all of the practice file, if it came from one

    def chosen(self, names: Iterable[str] | None) -> list[Section]:
        """The sections with these names, in the file's order; all of them for None."""
        wanted = set(map(spelling, names or self.sections))
        for name in sorted(wanted - set(self.sections)):
            raise LinRegError(
                f"the assignment has no task {name!r}; its tasks are {', '.join(self.sections)}"
            )
        return [section for name, section in self.sections.items() if name in wanted]

    def suppliers(self, *sections: Section) -> dict[str, Section]:
        """The sections whose functions are passed to these, as `cost_function` or `gradient_function`."""
        functions = [section for section in self.sections.values() if len(section.call.steps) == 1]
        by_name = {f"{section.name}_function": section for section in functions}
        by_task = {f"{section.task}_function": section for section in reversed(functions)}
        offered = by_name | by_task
        return {role: offered[role] for section in sections for role in section.call.roles if role in offered}

    def fitter(self, section: Section) -> Section | None:
        """For `Model().fit(X, y).predict(X)`, the section that grades `Model().fit(X, y)`."""
        steps = section.call.steps[:-1]
        return next((s for s in self.sections.values() if steps and s.call.steps == steps), None)

    @property
    def kept_solution(self) -> Path | None:
        """An assignment of built-in tasks may name a solution that is no longer there."""
        return self.solution if self.solution and self.solution.exists() else None

    @property
    def has_derivations(self) -> bool:
        return any(section.task == DERIVATION for section in self.sections.values())

    @property
    def checker_files(self) -> dict[tuple[str, str], Path]:
        """The goals and notations of its derivations, by section and key."""
        named = {
            (s.name, key): getattr(s, key) for s in self.sections.values() for key in ("goal", "notation")
        }
        return {place: Path(path) for place, path in named.items() if os.path.isabs(path)}

    @property
    def private(self) -> list[Path]:
        """The instructor's files that it names. They are no student's work, and the sandbox hides them."""
        return [*filter(None, [self.kept_solution]), *self.checker_files.values()]

    def text_for(self, folder: Path) -> str:
        """Its text, for a copy that is kept in another folder."""
        return self.with_paths(partial(path_from, folder))

    def with_paths(self, place_of: Callable[[Path], str]) -> str:
        """Its text, with another name for each file that it names."""
        files = {place: [file] for place, file in self.checker_files.items()}
        for key, named in [("solution", [self.solution]), ("handout", [self.handout]), ("files", self.files)]:
            if any(named):
                files["assignment", key] = list(filter(None, named))
        if not files:
            return self.text
        written = read_sections(self.text)
        written.get("assignment", {}).pop("notation", None)  # each derivation gets it
        for (name, key), paths in files.items():
            written[name][key] = paths_text(map(place_of, paths)) if key == "files" else place_of(paths[0])
        return sections_text(written)


def sections_text(written: dict[str, dict[str, str]]) -> str:
    blocks = [
        [f"[{name}]", *(f"{key} = {value}".replace("\n", "\n    ") for key, value in keys.items())]
        for name, keys in written.items()
    ]
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def path_from(folder: Path, path: Path) -> str:
    """The way from the folder to the path; or the whole path, if they have no folder in common."""
    folder, path = folder.resolve(), path.resolve()
    is_near = folder.parts[:2] == path.parts[:2]
    return Path(os.path.relpath(path, folder) if is_near else path).as_posix()


def preset_names() -> list[str]:
    return sorted(path.stem for path in PRESETS.glob("*.ini"))


def load_assignment(preset_or_file: str | os.PathLike[str]) -> Assignment:
    path = Path(preset_or_file)
    if not path.is_file():
        if str(path).lower() not in preset_names():
            raise LinRegError(f"{path} is neither a file nor one of the presets {', '.join(preset_names())}")
        path = PRESETS / f"{str(path).lower()}.ini"
    if path.name.endswith(PRACTICE):  # it holds the assignment, and the answers in the place of a solution
        saved = saved_json(path)
        practice = parse_assignment(saved["assignment"], path.stem, path.parent, sheets_in(saved))
        return practice._replace(solution=None, practice=saved)
    if path.stat().st_size > LARGEST_FILE:
        raise LinRegError(f"{path} is too large for an assignment file (over {LARGEST_FILE:,} bytes)")
    try:
        return parse_assignment(path.read_text(encoding="utf-8-sig"), path.stem, path.parent)
    except UnicodeDecodeError:
        raise LinRegError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except LinRegError as error:
        raise LinRegError(f"{path}: {error}") from None


def saved_json(path: Path) -> dict[str, Any]:
    """A file that `assignment new` wrote."""
    try:
        saved = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise LinRegError(
            f"{path} cannot be read ({getattr(error, 'strerror', 'it has been changed')})"
        ) from None
    if saved.get("format") != 1:
        raise LinRegError(f"{path} is not of format 1, which this release reads")
    return saved


def sheets_in(saved: dict[str, Any]) -> Sheets:
    return {
        name: [NotebookCell(*cell) for cell in cells] for name, cells in saved.get("notebooks", {}).items()
    }


def parse_assignment(
    text: str, default_title: str, folder: Path = Path(), sheets: Sheets | None = None
) -> Assignment:
    """The paths in the text start from `folder`. `sheets` stand in for a handout that is not written yet."""
    written = read_sections(text)
    shared = read_values("assignment", written.pop("assignment", {}), ASSIGNMENT_KEYS)
    shared.pop("format", None)
    title, memory_limit = shared.pop("title", default_title), int(shared.pop("memory_limit", 512))
    solution = (folder / shared.pop("solution")).resolve() if "solution" in shared else None
    handout = (folder / shared.pop("handout")).resolve() if "handout" in shared else None
    sheets = sheets or (sheets_in(saved_json(handout)) if handout else {})
    files = tuple((folder / name).resolve() for name in shared.pop("files", []))
    for missing in (file for file in files if not file.exists()):
        raise LinRegError(f"[assignment] files: there is no {missing}")
    if not written:
        raise LinRegError("it sets no task; add a section such as [cost]")
    values = {name: read_values(name, keys, SECTION_KEYS) for name, keys in written.items()}
    found: dict[str, Section] = {}
    for name in sorted(values, key=lambda name: values[name].get("task", name) == "predict"):
        found[name] = read_section(name, values[name], shared, found.values(), folder)
    assignment = Assignment(text, title, memory_limit, {name: found[name] for name in values}, solution)
    assignment = assignment._replace(handout=handout, sheets=sheets, files=files)
    for name in values:
        assignment.sections[name] = linked(assignment, found[name])
    check_shares("assignment", shared, found.values())
    for name in values:
        check_shares(name, values[name], [found[name]])
    return assignment._replace(warnings=tuple(idle_keys(assignment.sections, shared, values)))


def read_section(
    name: str, own: dict[str, Any], shared: dict[str, Any], others: Iterable[Section], folder: Path
) -> Section:
    values = shared | own
    values |= {"forbid": (*shared.get("forbid", ()), *own.get("forbid", ()))}
    task = values.pop("task", name)
    if task not in [*TASKS, *UNDEALT]:
        raise LinRegError(f"[{name}] is not a task{suggestion(task, ['assignment', *TASKS, *UNDEALT])}")
    if task == OWN and "call" not in own:
        raise LinRegError(f"[{name}] needs a call, such as call = f(X, y) -> result")
    values["shares"], values["inputs"] = take(values, "partial."), take(values, "input.")
    values["written"] = take(values, "case.")
    if task == DERIVATION:
        return derivation_section(name, values, folder)
    values |= {"goal": "", "notation": ""}
    if task in UNDEALT:
        values.setdefault("names", (name,))
        values.setdefault("tolerance", LEEWAY_OF_VALUES)
        return Section(name, task, Call((), (), task), **values)
    if columns := values.get("columns"):
        if own.get("features", len(columns) - 1) != len(columns) - 1:
            raise LinRegError(f"[{name}] features: columns names {len(columns) - 1}, and then the target")
        values["features"] = len(columns) - 1
    try:
        call = parse_call(values.pop("call", TASKS[task].call), task, values["inputs"], others)
    except LinRegError as error:
        raise LinRegError(f"[{name}] call: {error}") from None
    call = call._replace(form=form_of(call, values.get("ones_column", "always"), values.get("features")))
    call = call._replace(bare_numbers=values.get("bare_numbers", False))
    values.setdefault("penalize_intercept", not call.split)
    values.setdefault("penalty_in_cost", call.solves != "ridge")
    section = Section(name, task, call, **values)
    for label, written in section.written.items():
        if task != OWN:
            raise LinRegError(f"[{name}] case.{label}: a built-in task deals its own cases")
        if unknown := set(written) - {slot.word.lower() for slot in call.slots}:
            raise LinRegError(f"[{name}] case.{label}: the call has no argument {min(unknown)}")
    if unknown := {bound.word for bound in section.bounds} - {"m", *boundable(section)}:
        raise LinRegError(
            f"[{name}] bounds: the call has no setting {min(unknown)} that is a number, so drop the bound"
        )
    if section.arrays in ("lists", "pandas") and section.shape == "matrix":
        raise LinRegError(f"[{name}] shape: matrix means np.matrix, so it needs arrays = numpy")
    return section


def take(values: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {key.removeprefix(prefix): values.pop(key) for key in list(values) if key.startswith(prefix)}


def derivation_section(name: str, values: dict[str, Any], folder: Path) -> Section:
    if "goal" not in values:
        raise LinRegError(f"[{name}] needs a goal: the id of a statement, or a goal file")
    for key in sorted({"goal", "notation"} & set(values)):
        if (file := folder / values[key]).is_file():
            values[key] = str(file.resolve())
        elif key == "notation" or set(values[key]) & set("./"):
            raise LinRegError(f"[{name}] {key}: there is no file {file}")
    values["call"] = Call((), (), DERIVATION)
    has_the_answer = os.path.isabs(values["goal"])  # as a goal file does
    values.setdefault("practice", "form" if has_the_answer else "full")
    return Section(name, DERIVATION, **values)


def linked(assignment: Assignment, section: Section) -> Section:
    """The section, once what it needs from the rest of the file is seen to be there."""
    for role in section.call.roles:
        if role in ("cost_function", "gradient_function") and role not in assignment.suppliers(section):
            needed = role.removesuffix("_function")
            raise LinRegError(
                f"[{section.name}] call: {role} needs a [{needed}] section, which may have points = 0"
            )
    questions = list(
        dict.fromkeys(c.question for cells in assignment.sheets.values() for c in cells if c.question)
    )
    if not section.question and section.name in questions:
        section = section._replace(question=section.name)
    elif section.question not in ["", *questions]:
        advice = suggestion(section.question, questions) if questions else ""
        raise LinRegError(f"[{section.name}] question: no handout has a question {section.question}{advice}")
    if section.task in (OWN, VALUE, CALLS) and not assignment.solution:
        raise LinRegError(f"[{section.name}] task: it needs the line solution = FILE in [assignment]")
    if section.task in (OWN, VALUE, CALLS) and not assignment.kept_solution:
        raise LinRegError(f"[assignment] solution: there is no {assignment.solution}")
    fitter = assignment.fitter(section)
    if not fitter or section.task != "predict" or fitter.task != section.call.solves:
        return section
    call = section.call._replace(form=fitter.call.form, split=fitter.call.split)
    return fitter._replace(**{key: getattr(section, key) for key in KEPT_BY_PREDICT}, call=call)


def check_shares(name: str, values: dict[str, Any], sections: Iterable[Section]) -> None:
    """`partial.NAME` is the share for a named mistake, or for a result that is right when others are not."""
    known = [spelling(id) for id in SUMMARIES if id not in ("unfilled", "mutates-input")]
    known += [word for section in sections for result in section.call.results for word in result.names]
    for word in take(dict(values), "partial."):
        if word not in known:
            advice = suggestion(word, list(dict.fromkeys(known)))
            raise LinRegError(
                f"[{name}] partial.{word}: no mistake or result of that name earns a share{advice}"
            )
