"""Which of the student's files an import means. The answer is the same on every system.

A student's own `statistics.py` wins over the library's, although the grader has imported that.
"""

import builtins
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from importlib.machinery import PathFinder
from itertools import chain
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from .loaded import Namespace
from .magics import module_name


class Modules:
    """All paths are relative to the top of the work."""

    def __init__(self, paths: Collection[PurePosixPath]) -> None:
        self.paths = set(paths)
        self.installed = list(sys.path)  # before the work adds folders of its own
        self.folders = sorted({folder for path in paths for folder in path.parents})

    def top_level(self, name: str, beside: PurePosixPath) -> PurePosixPath | None:
        """The file, or the folder without an __init__.py, that `import name` means to a script in a folder.

        The student may have run it from a folder above, or have put any other on `sys.path`.
        """
        near = [beside, *beside.parents]
        if module := next(self.modules(name, near, ".py", ".py.txt"), None):
            return module
        if name in sys.stdlib_module_names:
            return None
        far = self.modules(name, self.folders, ".py")
        spec = PathFinder.find_spec(name, self.installed)
        if spec and spec.origin:  # without an origin it is only some folder
            return next(far, None)
        choices = chain(self.plain_folders(name, near), far, self.plain_folders(name, self.folders))
        return next(chain(choices, self.to_run(name, near)), None)

    def is_near(self, name: str, beside: PurePosixPath) -> bool:
        return any(self.modules(name, [beside, *beside.parents], ".py"))

    def is_anywhere(self, name: str) -> bool:
        is_installed = name in sys.stdlib_module_names or PathFinder.find_spec(name, self.installed)
        return bool(is_installed or self.top_level(name, PurePosixPath()))

    def within(self, name: str, package: PurePosixPath) -> PurePosixPath | None:
        return next(chain(self.modules(name, [package], ".py"), self.plain_folders(name, [package])), None)

    def modules(self, name: str, folders: Sequence[PurePosixPath], *endings: str) -> Iterator[PurePosixPath]:
        for folder in folders:
            for path in [folder / name / "__init__.py", *(folder / (name + ending) for ending in endings)]:
                if path in self.paths:
                    yield path

    def to_run(self, name: str, near: Sequence[PurePosixPath]) -> list[PurePosixPath]:
        """The scripts and notebooks that a `%run` may mean, the nearest first."""
        paths = [path for path in self.paths if module_name(path.name) == name]
        return sorted(paths, key=lambda path: ([*near, path.parent].index(path.parent), path))

    def plain_folders(self, name: str, folders: Sequence[PurePosixPath]) -> list[PurePosixPath]:
        return [folder / name for folder in folders if folder / name in self.folders]


def already_imported(names: Iterable[str]) -> set[str]:
    """Less the modules that Python holds within itself, which no file can replace."""
    specs = {name: getattr(sys.modules.get(name), "__spec__", None) for name in names}
    return {name for name, spec in specs.items() if spec and spec.has_location}


def prefer_own(names: set[str], is_meant: Callable[[str, Namespace], bool]) -> None:
    """Only an import that `is_meant` gets the student's module. NumPy and the grader keep the library's."""
    plain_import = builtins.__import__
    own: dict[str, ModuleType] = {}

    def own_first(
        name: str, globals: Namespace | None = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in names or not is_meant(top, globals or {}):
            return plain_import(name, globals, locals, fromlist, level)
        before = sys.modules.pop(top)
        if top in own:
            sys.modules[top] = own[top]
        try:
            return plain_import(name, globals, locals, fromlist, level)
        finally:
            if top in sys.modules:
                own[top] = sys.modules[top]
            sys.modules[top] = before

    vars(builtins)["__import__"] = own_first
