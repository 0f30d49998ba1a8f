"""Loading the work: find each graded name, and run the statements that it needs, one at a time."""

import ast
import builtins
import contextlib
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import abc
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from itertools import chain
from pathlib import Path, PurePosixPath
from types import FunctionType, ModuleType
from typing import Any

from ..model import IMPORT_LIMIT, Call, Facts, Finding, Loaded, OutOfTime, Place, Running, Script, Setup
from . import facts
from .absent import why_missing
from .dummies import DISPLAY_PACKAGES
from .file_names import as_handed_in
from .forbidden import LIBRARY, Guard
from .imports import Modules, already_imported, prefer_own
from .loaded import Clock, Namespace, Text, error_in_words, heading_of
from .magics import module_name
from .rewriting import CHECK
from .sources import Flaw, Source
from .top_level import (
    DEFINITION,
    IMPORT,
    Statement,
    may_matter,
    needed,
    relied_on,
    run,
    statements,
    taken_from,
    taken_from_others,
    up_to,
)

PACKAGE = "_submission"  # the work is loaded as a package, so that relative imports work too
MOST_STALLS = 2  # after this many statements have hung, only imports, definitions and constants are run
MOST_NOTES = 8
DRAWS = re.compile(r"rand|shuffle|sample\(|permut|choice|sklearn|scipy")


class Loader(abc.Loader):
    """`announce` is told of each statement before it is run."""

    def __init__(self, setup: Setup, announce: Callable[[Running], None], clock: Clock) -> None:
        self.setup, self.calls, self.announce, self.clock = setup, setup.calls, announce, clock
        self.root = Path(os.path.realpath(setup.folder))
        self.on_disk = {
            PurePosixPath(as_handed_in(path.relative_to(self.root).as_posix())): path
            for path in [self.root, *self.root.rglob("*")]
        }
        pieces = {script.path: script.pieces for script in setup.scripts.values()}
        handed_in = {
            path: Source(path, self.on_disk.get(path), pieces.get(str(path)))
            for path in map(PurePosixPath, setup.code)
        }
        self.written = {p: s for source in handed_in.values() for p, s in source.written.items()}
        self.sources = self.written | handed_in
        for source in handed_in.values():
            self.write_data(source)
        self.files = Modules(self.sources)
        self.own = {module_name(part) for path in self.sources for part in path.parts}
        self.whole = {
            path: statements(source, setup.is_guarded, self.own | {LIBRARY})
            for path, source in self.sources.items()
        }
        self.graded = {name for call in setup.calls.values() for name in call.steps[0].names}
        self.stalled = setup.stalled
        self.units = {str(unit): (unit, source) for source in self.sources.values() for unit in source.lines}
        self.may_draw = any(DRAWS.search("\n".join(s.lines[unit])) for unit, s in self.units.values())
        self.folder = PurePosixPath()  # that of the file being loaded, which is run as if from there
        self.spaces: list[Namespace] = []
        self.loaded: dict[PurePosixPath, ModuleType] = {}
        self.turn_to(None, self.graded)
        self.flaws: list[Flaw] = []  # of the statements that were run
        self.notes: list[str] = []
        self.homes: dict[str, tuple[Namespace, str]] = {}
        self.guard = Guard(setup.forbidden_packages, self.is_own)
        vars(builtins)[CHECK] = self.guard.check
        sys.meta_path[:0] = [self, self.guard]
        sys.modules[PACKAGE] = module_from_spec(self.spec(PACKAGE, PurePosixPath()))
        if namesakes := already_imported(self.own):
            prefer_own(namesakes, self.means_own)

    def turn_to(self, script: Script | None, wanted: set[str]) -> None:
        """Search all the work; or only one notebook, loaded afresh and as far as one answer."""
        self.entries = list(map(PurePosixPath, [script.path] if script else self.setup.entries))
        self.statements, self.wanted = dict(self.whole), wanted
        for other in self.setup.scripts.values():
            self.loaded.pop(PurePosixPath(other.path), None)
        if script:
            (path,) = self.entries
            self.statements[path] = up_to(self.whole[path], {piece.unit for piece in script.so_far})

    def means_own(self, name: str, importer: dict[str, Any]) -> bool:
        """Whether an import of this name is of a file beside the importer. No file means itself."""
        if importer.get("__loader__") is not self:
            return False
        path: PurePosixPath = importer["__spec__"].loader_state
        return path.stem != name and self.files.is_near(name, self.folder)

    def write_data(self, source: Source) -> None:
        """Make the files that a notebook's %%writefile would, beside it, unless they were handed in."""
        folder = self.on_disk.get(source.path.parent, self.root)
        for name, text in source.data.items():
            with contextlib.suppress(OSError, ValueError):
                if name == Path(name).name and not (folder / name).exists():
                    (folder / name).write_text(text, encoding="utf-8")

    def is_own(self, name: str) -> bool:
        return any(space.get("__name__") == name for space in self.spaces)

    def load(self) -> Loaded:
        entries = [self.sources[path] for path in self.entries]
        if self.calls and not any(source.nodes or source.written for source in entries):
            reason, has_cause = why_missing(sorted(self.graded), entries, set())
            flaws = [flaw.finding for source in entries for flaw in source.flaws]
            return Loaded(
                {}, [], [], str(flaws[0] if flaws else reason if has_cause else "The work holds no code.")
            )
        found = {section: self.find(section, call) for section, call in self.calls.items()}
        return Loaded(found, list(dict.fromkeys(self.notes))[:MOST_NOTES], self.stalled)

    def find(self, section: str, call: Call) -> Facts:
        """Load one graded function or class, and describe it; or say why it is not there."""
        names, methods = list(call.steps[0].names), [step.names[0] for step in call.steps[1:]]
        script = self.setup.scripts.get(section)
        self.turn_to(script, set(names) if script else self.graded)
        choices = self.definitions(names, methods)
        unread = [flaw for source in self.sources.values() for flaw in source.flaws if flaw.names & {*names}]
        is_attempted = any(flaw.is_attempted for flaw in unread)
        if not choices:
            return self.missing(names)._replace(is_attempted=is_attempted)
        path, name = choices[0]
        if package := self.only_imported(name):
            return Facts(
                problem=Finding(f"{name} is only imported from {package}; the work does not define it.")
            )
        if rivals := {p.as_posix() for p, n in choices if p != path and n == name and self.node(p, n)}:
            self.notes.append(f"{name} was taken from {path}, not from {', '.join(sorted(rivals))}.")
        if path not in self.loaded:
            self.exec_module(self.empty_module(path))
        space = vars(self.loaded[path])
        if not callable(value := space.get(name)):
            flaw = self.why_undefined(name)
            problem = flaw.finding if flaw else Finding(self.not_a_function(name, value))
            return Facts(problem=problem, review=str(problem), is_attempted=is_attempted)
        self.homes[section] = space, name
        found = facts.facts_in(
            name, methods, [s for p in [*self.statements, path] for s in self.statements[p]]
        )
        used = {statement.place.unit for statement in needed(self.statements[path], [name])}
        questions = (piece.question for piece in (script.pieces if script else []) if piece.unit in used)
        found = found._replace(rests_on=tuple(dict.fromkeys(filter(None, questions))))
        return found._replace(heading=heading_of(self, value), review=self.doubt(path, name, methods))

    def definitions(self, names: list[str], methods: list[str]) -> list[tuple[PurePosixPath, str]]:
        """The files that bind one of the names, the likeliest to be the student's answer first."""
        bound = {
            path: {n for s in found for n in s.defines | s.assigns} for path, found in self.statements.items()
        }

        def rank(path: PurePosixPath, name: str) -> tuple[object, ...]:
            node = self.node(path, name)
            return (
                not node,
                node is not None and facts.is_blank(facts.method(node, methods[:1])),
                names.index(name),
                path.stem != name,
                -len(bound[path] & self.graded),
                len(path.parts),
                len(path.stem),
            )

        imports_all = any("*" in bound[path] for path in self.entries)  # as in `from helpers import *`
        own = [path for path in bound if str(path) not in self.setup.given]
        for paths in (self.entries, own if imports_all else self.written):
            if choices := [(path, name) for name in names for path in paths if name in bound[path]]:
                return sorted(choices, key=lambda choice: rank(*choice))
        return []

    def node(self, path: PurePosixPath, name: str) -> ast.AST | None:
        return facts.defined_in(self.statements[path]).get(name)

    def only_imported(self, name: str) -> str:
        """The installed package that a name comes from, if the work never gives it a value of its own."""
        packages = []
        for statement in chain(*self.statements.values()):
            if name in statement.defines | statement.assigns:
                if not isinstance(node := statement.node, ast.ImportFrom):
                    return ""
                package = str(node.module).split(".")[0]
                if not node.level and package not in self.own:
                    packages.append(package)
                elif node.names[0].name != name:
                    return ""
        return next((package for package in packages if package not in self.guard.packages), "")

    def missing(self, names: list[str]) -> Facts:
        defined = {name for path in self.entries for name in facts.defined_in(self.statements[path])}
        reason, has_cause = why_missing(names, [self.sources[p] for p in self.entries], defined - self.graded)
        borrowed = any("*" in s.defines and LIBRARY in s.place.text for s in chain(*self.statements.values()))
        review = str(reason) if has_cause else next(self.unfollowed(self.entries, []), None)
        if borrowed:
            reason = reason._replace(text=f"{reason.text} Importing it from {LIBRARY} is forbidden.")
        return Facts(problem=reason, review=review, is_borrowed=borrowed)

    def unfollowed(self, paths: Iterable[PurePosixPath], used: list[Statement]) -> Iterator[str]:
        """Where Python or IPython might have made more of these files than we have."""
        for path in paths:
            for statement in self.statements[path]:
                module = statement.star_import.partition(".")[0]
                is_supplied = module in self.guard.packages or DISPLAY_PACKAGES.match(module)
                if module and not is_supplied and not self.files.is_anywhere(module):
                    yield f"It takes names from {module}, which is not among its files.\n  {statement.place}"
            for place in self.sources[path].foreign:
                yield f"The grader cannot do all that IPython does for this line.\n  {place}"
            for statement in may_matter(self.statements[path], used, self.graded):
                yield f"This statement was not run, and the function may rely on it.\n  {statement.place}"

    def why_undefined(self, name: str) -> Flaw | None:
        for flaw in chain(*(source.flaws for source in self.sources.values()), self.flaws):
            if name in flaw.names:
                return flaw._replace(finding=flaw.finding.after(f"{name} could not be set up."))
        return None

    def not_a_function(self, name: str, value: object) -> str:
        if not isinstance(value, ModuleType):
            return f"{name} is not a function or a class."
        paths = [path for path, module in self.loaded.items() if module is value]
        inside = [defined for path in paths for defined in facts.defined_in(self.statements[path])]
        has = f"it defines {', '.join(inside[:5])}, but" if inside else "there is"
        return f"{name} is a module; {has} no function {name}."

    def doubt(self, path: PurePosixPath, name: str, methods: list[str]) -> str | None:
        """What went amiss in loading a function. Where no error will tell the student of it, a note does."""
        used = relied_on([s for p in self.loaded for s in self.statements[p]], name)
        reads = {name, *methods, *(read for statement in used for read in statement.reads)}
        reads.update(*(taken_from(reads, statement) for statement in used))
        defined = {n for statement in used if statement.has(*DEFINITION) for n in statement.defines}
        unread = [flaw for p in self.loaded for flaw in self.sources[p].flaws if flaw.names & reads]
        notes = [f"Skipped. {flaw.finding}" for flaw in unread if flaw.names & defined]
        versions = [s for s in self.statements[path] if isinstance(s.node, DEFINITION) and name in s.defines]
        bodies = [facts.method(version.node, methods[:1]) for version in versions]
        if not all(map(facts.is_blank, bodies)) and facts.is_placeholder(bodies[-1]):
            notes.append(
                f"{name} is defined again further down, and that empty one counts: delete it.\n"
                f"  {versions[-1].place}"
            )
        self.notes += notes
        failed = [flaw for flaw in self.flaws if flaw.names & reads or "*" in flaw.names]
        messages = (str(flaw.finding) for flaw in unread + failed)
        files = [*self.loaded, *self.entries] if path in self.written else self.loaded
        return next(chain(notes, messages, self.unfollowed(files, used)), None)

    def empty_module(self, path: PurePosixPath) -> ModuleType:
        if path.parent != self.folder:  # there `import utils` may mean another file
            self.folder = path.parent
            for name, module in list(sys.modules.items()):
                if inspect.getattr_static(module, "__loader__", None) is self and PACKAGE not in name:
                    del sys.modules[name]
        name = ".".join([PACKAGE, *(re.sub(r"[.]", "_", part) for part in path.parts)])
        module = sys.modules[name] = module_from_spec(self.spec(name, path))
        module.__package__ = name.rpartition(".")[0]
        return module

    def find_spec(self, name: str, search: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        """Python's import system calls this: the student's other files are loaded in the same careful way."""
        package, _dot, last = name.rpartition(".")
        parent = getattr(sys.modules.get(package), "__spec__", None)
        if LIBRARY in name.split(".") or (package and not (parent and parent.loader is self)):
            return None
        if parent:
            folder = parent.loader_state.parent if parent.origin else parent.loader_state
            path = self.files.within(last, folder)
        else:
            path = self.files.top_level(name, self.folder)
        return self.spec(name, path) if path else None

    def spec(self, name: str, path: PurePosixPath) -> ModuleSpec:
        """Of one of the student's files, or of a folder."""
        origin = str(self.on_disk.get(path, self.root / path)) if path in self.sources else None
        is_package = not origin or path.name == "__init__.py"
        return ModuleSpec(name, self, origin=origin, loader_state=path, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        if not module.__spec__.origin:
            return
        module.__file__, path = module.__spec__.origin, module.__spec__.loader_state
        self.spaces.append(vars(module))
        self.loaded.setdefault(path, module)
        names = self.wanted.union(*(taken_from_others(s) for p, s in self.sources.items() if p != path))
        for statement in needed(self.statements[path], names):
            if reason := self.execute(statement, vars(module)):
                finding, names = Finding(reason, (statement.place,)), statement.defines | statement.assigns
                self.flaws.append(Flaw(finding, names, sets_data=not statement.defines))

    def execute(self, statement: Statement, namespace: dict[str, Any]) -> str:
        """Run one top-level statement, and return what went wrong, if anything."""
        may_stall = statement.has(ast.Call, ast.For, ast.While) and not statement.has(*IMPORT)
        if statement.key in self.stalled or (may_stall and len(self.stalled) >= MOST_STALLS):
            return "This takes too long, or ends Python"
        seconds = IMPORT_LIMIT if statement.has(*IMPORT, *DEFINITION) else self.setup.time_limit
        self.announce(Running(statement.key, seconds))
        try:
            with self.clock(seconds):
                self.run_beside_its_data(statement, namespace)
        except OutOfTime:
            self.stalled.append(statement.key)
            return "This takes too long, or ends Python"
        except BaseException as error:
            return error_in_words(error)
        return ""

    def run_beside_its_data(self, statement: Statement, namespace: dict[str, Any]) -> None:
        """A script may have been run from its own folder, or from any above it."""
        for folder in [self.folder, *self.folder.parents]:
            os.chdir(self.on_disk.get(folder, self.root))
            try:
                return run(statement, namespace)
            except FileNotFoundError:
                if not folder.parts:
                    raise

    def places(self, error: BaseException) -> list[Place]:
        found = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_filename in self.units:
                unit, source = self.units[frame.f_code.co_filename]
                found.append(source.place(unit, line or 1))
        return found

    def text_of(self, function: FunctionType) -> Text | None:
        """The lines are as they are run. A cell that writes a module is known to the notebook and to that."""
        unit, source = self.units.get(function.__code__.co_filename, (None, None))
        if not (unit and source) or source.origins.get(unit) == "given" or unit.file in self.setup.given:
            return None
        return next(((unit, s.python[unit]) for s in self.sources.values() if unit in s.python), None)
