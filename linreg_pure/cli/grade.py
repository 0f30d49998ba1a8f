"""`linreg grade`: mark submissions that are named one by one, or a whole class."""

import argparse
import contextlib
import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from ..errors import LinRegError
from ..grading.assignment.file import load_assignment, preset_names
from ..grading.classroom.marks import ClassMarks, with_worksheet
from ..grading.classroom.output import OVERRIDES, claimed
from ..grading.classroom.page import PRACTICE_SEED
from ..grading.classroom.platforms import PLATFORMS
from ..grading.classroom.pool import cores, grade_all
from ..grading.classroom.reports import write_reports
from ..grading.classroom.roster import Roster, named_roster, read_roster
from ..grading.classroom.seeds import record_seed, recorded_seed, secret_file, unseen_seed
from ..grading.classroom.store import Store, terms_of
from ..grading.classroom.worksheet import SECOND_UPLOAD, Worksheet, english_worksheet, read_worksheet
from ..grading.grader import Grader
from ..grading.grades import to_json
from ..text import how_many, printable
from .terminal import Progress

MOST_LISTED = 10  # of what was left out, when the report has the whole list


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("submissions", nargs="*", type=Path, metavar="SUBMISSION", help="a .py file, notebook, folder or zip")
    add(
        "--assignment",
        required=True,
        metavar="PRESET_OR_FILE",
        help=f"{', '.join(preset_names())}, or a file",
    )
    add("--class", dest="download", type=Path, metavar="FOLDER_OR_ZIP", help="grade every student in it")
    add("--task", action="append", metavar="NAME", help="grade only this task; may be given again")
    add(
        "--seed",
        type=int,
        help="which cases (default: 0 to practise, and a secret one with --class or --out)",
    )
    add(
        "--out", type=Path, metavar="DIR", help="write a gradebook, feedback and a report, and resume from it"
    )
    add(
        "--worksheet",
        type=Path,
        metavar="CSV",
        help="Moodle's grading worksheet, to be filled in; or Canvas's exported gradebook, for its ids",
    )
    add(
        "--platform",
        choices=sorted(PLATFORMS),
        help="where the class comes from (default: told by the file names)",
    )
    add(
        "--workers",
        type=int,
        default=cores(),
        metavar="N",
        help="how many to grade at once (default: all cores)",
    )
    add_sandbox_option(parser)
    add("--json", action="store_true", help="print one JSON object")


def add_sandbox_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sandbox",
        action=argparse.BooleanOptionalAction,
        help="insist that the system confines the code, or run it unconfined (default: confine it as far as "
        "this system can)",
    )


def run(args: argparse.Namespace) -> int:
    check_usage(args)
    assignment = load_assignment(args.assignment)
    ours = [path for path in (args.out, args.worksheet, Path(args.assignment), *assignment.private) if path]
    warn(assignment.warnings)
    roster = (
        read_roster(args.download, args.platform, ours, args.worksheet)
        if args.download
        else named_roster(args.submissions)
    )
    private = [*ours, secret_file(), *(args.submissions or [args.download])]
    tasks = args.task and [name for names in args.task for name in names.split(",")]
    grader = Grader(assignment, tasks, seed_of(args, assignment.title), sandbox=args.sandbox, private=private)
    sheet = moodle_worksheet(args, roster, sum(section.points for section in grader.sections))
    if sheet:
        roster = with_worksheet(roster, sheet)
    with contextlib.ExitStack() as stack:
        output = stack.enter_context(claimed(args.out)) if args.out else None
        if output:
            store = Store(output.saved, terms_of(grader))
            record_seed(args.out, grader.seed)
        else:
            store = Store(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="linreg-"))))
        marks = ClassMarks(grader, roster, store, sheet)
        if output:  # a slip in that file should not wait for the grading to end
            marks.read_overrides(args.out / OVERRIDES)
        if args.download:
            introduce(args, roster)
        warn(f"{s.name}: {doubt}" for s in roster.submissions for doubt in s.doubts)
        if grader.coded:
            say(str(grader.confinement))
        if grader.coded and (args.download or args.out):
            say(about_seed(grader.seed))
            if assignment.solution and not assignment.solution.exists():
                warn([f"there is no {assignment.solution}, so odd cases count even where it would fail them"])
        with Progress("grading") as progress:
            graded = grade_all(grader, roster.submissions, store, args.workers, progress)
        if output:
            warn(marks.read_overrides(args.out / OVERRIDES) + write_reports(output, marks))
        (print_json if args.json else print_table if args.download else print_feedback)(marks)
        conclude(args, marks, graded)
        return 0 if args.download or all(mark.passed for mark in marks) else 1


def seed_of(args: argparse.Namespace, title: str) -> int:
    """Marks that go into a gradebook must not come from the practice cases."""
    if args.seed is not None:
        return int(args.seed)
    return (recorded_seed(args.out) or unseen_seed(title)) if args.download or args.out else 0


def about_seed(seed: int) -> str:
    if seed == 0:
        return f"linreg: warning: {PRACTICE_SEED}"
    return f"The cases are those of --seed {seed}. Keep that number from the students."


def moodle_worksheet(args: argparse.Namespace, roster: Roster, max_score: float) -> Worksheet | None:
    """The worksheet to fill in, which knows whose each of its rows is."""
    if args.worksheet and roster.platform not in ("moodle", "canvas"):
        raise LinRegError(
            "--worksheet is for a Moodle or Canvas download, and these file names are neither's"
        )
    if roster.platform != "moodle" or not args.out:
        return None
    if args.worksheet:
        given = read_worksheet(args.worksheet)
        given.find_owners(roster.submissions)
        return given
    sheet = english_worksheet(roster.submissions, max_score)
    roster.warnings.append(
        "gradebook.csv has English headers and unscaled points; --worksheet fills in Moodle's own, and "
        "group work must have it"
        if sheet
        else "this seems to be group work, so gradebook.csv is not for Moodle; --worksheet marks each member"
    )
    return sheet


def check_usage(args: argparse.Namespace) -> None:
    if bool(args.submissions) == bool(args.download):
        raise LinRegError("name the submissions to grade, or else a whole class with --class")
    if args.workers < 1:
        raise LinRegError("--workers must be 1 or more")
    if (args.worksheet or args.platform) and not args.download:
        raise LinRegError("--worksheet and --platform go with --class")
    if args.worksheet and not args.out:
        raise LinRegError("--worksheet needs --out, where the filled-in copy goes")
    if args.worksheet and args.worksheet.resolve() == (args.out / "gradebook.csv").resolve():
        raise LinRegError(
            "--worksheet must be the platform's own export, and not the gradebook that is to be written"
        )


def print_json(marks: ClassMarks) -> None:
    print('{"submissions": [', end="")
    for number, submission in enumerate(marks.roster.submissions):
        when = {"late": submission.late or None, "submitted": submission.submitted or None}
        print("," if number else "", json.dumps(to_json(marks.mark(submission)) | when), sep="\n", end="")
    print("\n]}")


def print_feedback(marks: ClassMarks) -> None:
    for number, mark in enumerate(marks):
        print(("\n" if number else "") + printable(str(mark)))
        for task in mark.tasks:
            if task.review and not task.steps and task.review not in task.feedback:
                say(f"{mark.name}: {task.task} needs a look. {' '.join(task.review.split())}")


def print_table(marks: ClassMarks) -> None:
    for submission, mark in zip(marks.roster.submissions, marks):
        flags = [submission.late, "by hand" if mark.by_hand else ""]
        flags += ["needs a look"] if mark.doubts and not mark.error else []
        remark = [f"({flag})" for flag in flags if flag] + (
            mark.error.split() if mark.error else mark.mistakes
        )
        line = f"{mark.score:6g}/{mark.max_score:<4g} {mark.name:30} {' '.join(remark)}"
        print(printable(line.rstrip()).replace("\n", "\\n"))


def introduce(args: argparse.Namespace, roster: Roster) -> None:
    """Say what the download was taken for, before any time is spent on it."""
    say(f"{args.download}: {roster.summary()}")
    lines = [f"Left out {name}: {why}." for name, why in roster.left_out.items()]
    if args.out and len(lines) > MOST_LISTED:
        lines[MOST_LISTED:] = [f"Left out {len(lines) - MOST_LISTED:,} more, which the report lists."]
    for line in lines:
        say(line)
    warn(roster.warnings)
    if roster.platform == "canvas" and not all(str(s.id or 0).isdigit() for s in roster.submissions):
        warn(
            ["the ids are anonymous, and Canvas's import does not know those: enter the marks in SpeedGrader"]
        )


def conclude(args: argparse.Namespace, marks: ClassMarks, graded: int) -> None:
    if args.out:
        kept = len(marks.roster.submissions) - graded
        doubtful = sum(bool(mark.doubts) for mark in marks)
        look = f" {doubtful:,} need{'s' if doubtful == 1 else ''} a look." if doubtful else ""
        say(f"Graded {graded}, and kept {kept} from an earlier run.{look} See {args.out / 'report.html'}")
        if waiting := sum(mark.waits for mark in marks):
            say(f"The gradebook has no mark yet for {how_many(waiting, 'student')}: see the report.")
    if marks.sheet:
        say(SECOND_UPLOAD)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"linreg: warning: {warning}")


def say(line: str) -> None:
    print(printable(line).replace("\n", "\\n"), file=sys.stderr)
