"""Grades on disk, a file each, so that a run can be taken up again and a large class needs little memory."""

import hashlib
import json
import os
import sys
from pathlib import Path

from ..grader import Grader
from ..grades import Grade, from_json, to_json
from ..running.confinement import LIBRARY
from ..work.submission import Submission
from .bundle import assignment_digest
from .output import write_whole

FORMAT = 1


class Store:
    def __init__(self, folder: Path, terms: str = "") -> None:
        """`terms` are needed only if the folder outlasts the run."""
        self.folder, self.terms = folder, terms

    def stamp(self, submission: Submission) -> str:
        """It changes with anything that could change the grade: the work, the terms, or the software."""
        return sha256_of((self.terms + submission.fingerprint()).encode())

    def path(self, submission: Submission) -> Path:
        return self.folder / f"{sha256_of(ascii((submission.name, submission.id)).encode())[:24]}.json"

    def has(self, submission: Submission, stamp: str) -> bool:
        try:
            return read_saved(self.path(submission))[0] == stamp
        except (OSError, ValueError, LookupError, TypeError):
            return False

    def save(self, submission: Submission, stamp: str, grade: Grade) -> None:
        whole = to_json(grade)
        for entry, task in zip(whole["tasks"], grade.tasks):
            entry["edits"] = task.edits
        write_whole(self.path(submission), [json.dumps({"format": FORMAT, "stamp": stamp, "grade": whole})])

    def load(self, submission: Submission) -> Grade:
        return read_saved(self.path(submission))[1]

    def has_changed_since(self, submission: Submission, by_hand: object) -> bool:
        """Whether the work is no longer what it was in the first run that had these marks by hand."""
        path, marks = self.path(submission).with_suffix(".by-hand"), sha256_of(ascii(by_hand).encode())
        work = submission.fingerprint()
        if not path.exists() or not path.read_text(encoding="utf-8").startswith(marks):
            write_whole(path, [marks, work])
        return path.read_text(encoding="utf-8") != marks + work


def terms_of(grader: Grader) -> str:
    """All that a grade depends on, apart from the work."""
    tasks = [section.name for section in grader.sections]
    terms = (
        assignment_digest(grader.assignment),
        tasks,
        grader.seed,
        str(grader.confinement),
        installation(),
    )
    code = [path for top in (LIBRARY, LIBRARY.with_name("derivations")) for path in sorted(top.rglob("*.py"))]
    return sha256_of(ascii(terms).encode() + b"".join(path.read_bytes() for path in code))


def installation() -> list[object]:
    """This Python, the packages that are installed for it, and the loose modules on PYTHONPATH."""
    from importlib.metadata import distributions  # it is slow to import, and only --out needs it

    folders = [Path(folder) for folder in os.environ.get("PYTHONPATH", "").split(os.pathsep) if folder]
    loose = [path for folder in folders for name in ("*.py", "*/__init__.py") for path in folder.glob(name)]
    # A set, because one package is found as often as its folder stands on the path.
    packages = {"{Name} {Version}".format_map(found.metadata) for found in distributions(path=sys.path[1:])}
    changed = [(path, path.stat().st_mtime) for path in sorted(loose)]
    return [sys.executable, sys.version, sorted(packages), changed]


def read_saved(path: Path) -> tuple[str, Grade]:
    saved = json.loads(path.read_text(encoding="utf-8"))
    if saved["format"] != FORMAT:
        raise ValueError("it is from a later release")
    return saved["stamp"], from_json(saved["grade"])


def sha256_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
