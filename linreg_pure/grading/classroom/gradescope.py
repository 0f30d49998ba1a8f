"""The Gradescope autograder: the zip that the instructor uploads, and what runs inside it."""

import json
import os
import sys
import zipfile
from pathlib import Path
from typing import Any

from ...errors import LinRegError
from ...text import printable
from ..assignment.file import Assignment, load_assignment
from ..grader import Grader
from ..grades import Grade, TaskGrade
from ..marking.written import BY_HAND
from ..work.submission import submission_at
from .bundle import bundle
from .output import write_whole

VISIBILITIES = ["visible", "after_due_date", "after_published", "hidden"]
NOBODY = (65534, 65534)
FORMAT = 1
FOR_DERIVATIONS = """
# The checker of derivations needs a newer sympy than Ubuntu has.
apt-get install -y --no-install-recommends python3-pip
python3 -m pip install --target /autograder/source 'sympy>=1.13' 'mpmath>=1.3'
"""


def write_autograder(assignment: Assignment, target: Path, seed: int, visibility: str) -> None:
    """The zip holds this package whole, so that Gradescope has nothing to fetch but Ubuntu's Python."""
    here, package = Path(__file__).parent, Path(__file__).parents[2]
    settings = {"format": FORMAT, "seed": seed, "visibility": visibility}
    setup = (here / "setup.sh").read_text(encoding="utf-8") + (
        FOR_DERIVATIONS if assignment.has_derivations else ""
    )
    files = {
        "setup.sh": setup.encode(),
        "run_autograder": (here / "run_autograder.sh").read_text(encoding="utf-8").encode(),
        "settings.json": json.dumps(settings).encode(),
        **bundle(assignment),
    }
    for top in [package, *([package.with_name("derivations")] if assignment.has_derivations else [])]:
        for path in sorted(top.rglob("*")):
            if path.suffix in (".py", ".ini", ".txt", ".md"):
                files[path.relative_to(top.parent).as_posix()] = path.read_bytes()
    if target.exists():
        raise LinRegError(f"{target} exists already: remove it, or choose another name")
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "x") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            mode = 0o100755 if data.startswith(b"#!") else 0o100644
            entry.create_system, entry.external_attr = 3, mode << 16  # 3 is Unix, so that the mode counts
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)


def autograde(root: Path) -> None:
    """run_autograder calls this, having closed the source and the results to all but root."""
    settings = json.loads((root / "source" / "settings.json").read_text(encoding="utf-8"))
    assignment = load_assignment(root / "source" / "assignment.ini")
    if os.geteuid() != 0:
        print("Not root, so the work runs as this user.", file=sys.stderr)
    user = NOBODY if os.geteuid() == 0 else None
    grader = Grader(assignment, seed=settings["seed"], private=[root], user=user)
    print(grader.confinement, file=sys.stderr)
    with grader.launcher() as launcher:
        grade = grader.grade(submission_at(root / "submission"), launcher)
    write_whole(root / "results" / "results.json", [json.dumps(results(grade, settings["visibility"]))])


def results(grade: Grade, visibility: str) -> dict[str, Any]:
    """A task that waits for a person, and has earned nothing so far, is shown with no score."""
    tests = [
        {
            "name": task.task,
            "name_format": "text",
            **({} if task.waits and not task.score else marks_of(task)),
            "output": printable(with_review(task)),
            "output_format": "text",
            "visibility": visibility,
        }
        for task in grade.tasks
    ]
    output = printable("\n".join(note for note in [grade.error, *grade.notes] if note))
    return {"score": grade.score, "output": output, "output_format": "text", "tests": tests}


def marks_of(task: TaskGrade) -> dict[str, Any]:
    return {"score": task.score, "max_score": task.max_score, "status": "passed" if task.passed else "failed"}


def with_review(task: TaskGrade) -> str:
    """Gradescope has no list of marks to look at, so the student is told to ask."""
    if not task.review or task.review == BY_HAND:
        return task.feedback
    reason = "" if task.review in task.feedback else task.review
    return "\n".join(filter(None, [task.feedback, "Ask your instructor to look at this mark.", reason]))
