"""The course's data and modules, which the key `files` names. The handout has them, and so does all work."""

import contextlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...errors import LinRegError
from ..assignment.file import Assignment
from ..work.file_names import on_disk
from ..work.submission import folder_files, is_notebook
from .markers import split


class CourseFile(NamedTuple):
    name: PurePosixPath
    data: bytes
    had_answers: bool = False  # so that it is the students' to fill in


def name_for(assignment: Assignment, path: Path) -> PurePosixPath:
    """Where the work finds a file or a folder: as the solution does, or else by the last part of its path."""
    solution = assignment.solution
    home = solution and (solution if solution.is_dir() else solution.parent)
    name = path.relative_to(home).as_posix() if home and path.is_relative_to(home) else path.name
    return PurePosixPath(name)


def named_files(assignment: Assignment) -> Iterator[tuple[PurePosixPath, Path]]:
    for top in assignment.files:
        for inner in [file.path for file in folder_files(top)] if top.is_dir() else [PurePosixPath()]:
            yield name_for(assignment, top) / inner, top / inner


def course_files(assignment: Assignment) -> Iterator[CourseFile]:
    """A module is without its answers. No notebook is among them, since its outputs could hold some."""
    for name, path in named_files(assignment):
        if not is_notebook(path) and path not in assignment.private:
            yield without_answers(name, path.read_bytes())


def without_answers(name: PurePosixPath, data: bytes) -> CourseFile:
    if name.suffix != ".py":
        return CourseFile(name, data)
    try:
        parts = split(data.decode(errors="surrogateescape").replace("\r\n", "\n"), is_code=True)
    except LinRegError as error:
        raise LinRegError(f"{name}: {error}") from None
    if all(line.kind == "given" for line in parts.lines):
        return CourseFile(name, data)
    return CourseFile(name, f"{parts.handed_out}\n".encode(errors="surrogateescape"), had_answers=True)


def add_course_files(assignment: Assignment, folder: Path, code: list[str]) -> list[str]:
    """Put them in the work's folder, and over its own copies. Returns the paths of the modules."""
    modules = []
    homes = {PurePosixPath(), *(PurePosixPath(path).parent for path in code)}
    for name, data, had_answers in course_files(assignment):
        for home in homes:
            place = folder.joinpath(*map(on_disk, (home / name).parts))
            if (not home.parts or place.exists()) and not (had_answers and place.exists()):
                with contextlib.suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                    place.parent.mkdir(parents=True, exist_ok=True)
                    place.write_bytes(data)
                    modules += [str(home / name)] if name.suffix == ".py" else []
    return modules
