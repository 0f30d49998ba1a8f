"""`linreg assignment`: make one from a solution or a preset, check it, or pack it for Gradescope."""

import argparse
import contextlib
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import indent

from ..errors import LinRegError
from ..grading.assignment.file import Assignment, load_assignment, parse_assignment, path_from, preset_names
from ..grading.authoring.draft import NO_MARKERS, Draft, advice, draft, headings_in, read_solution
from ..grading.authoring.from_master import draft_master
from ..grading.authoring.handouts import FOLDER, handout_files, is_out_of_date
from ..grading.authoring.leaks import leaks_in, worth_a_look
from ..grading.authoring.readiness import readiness
from ..grading.authoring.samples import sample_call
from ..grading.authoring.starter import starter_files
from ..grading.classroom.gradescope import VISIBILITIES, write_autograder
from ..grading.classroom.seeds import unseen_seed
from ..grading.grader import Grader
from ..grading.handout.master import Master, master_at
from ..grading.handout.sheets import SHEETS
from ..grading.marking.derivation import require_goal
from ..grading.model import CALLS, DERIVATION, MANUAL, OWN, VALUE, Section
from ..grading.tasks.cases import Case
from ..grading.work.submission import is_code, is_notebook, submission_at
from ..text import for_shell, how_many, printable
from .grade import about_seed, add_sandbox_option, warn

FILE = "assignment.ini"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    presets = ", ".join(preset_names())
    new = actions.add_parser(
        "new", help="write an assignment file to edit, and a handout or starter for students"
    )
    new.add_argument(
        "assignment",
        metavar="SOLUTION_OR_PRESET",
        help=f"your solution (a .py file, notebook or folder), an assignment file, or one of {presets}",
    )
    new.add_argument("folder", type=Path, metavar="DIR")
    new.add_argument(
        "--only", action="append", metavar="NAMES", help="set just these functions of the solution"
    )
    check = actions.add_parser("check", help="show a sample call of each task, and grade the solution")
    check.add_argument("assignment", metavar="FILE", help=f"an assignment file, or one of {presets}")
    check.add_argument("--solution", type=Path, help="the work to grade (default: the file's `solution`)")
    pack = actions.add_parser("gradescope", help="write the autograder to upload to Gradescope")
    pack.add_argument("assignment", metavar="PRESET_OR_FILE", help=f"{presets}, or a file")
    pack.add_argument("zip", type=Path, metavar="ZIP")
    pack.add_argument(
        "--visibility", choices=VISIBILITIES, default="visible", help="when students see the marks"
    )
    for action in (new, check):
        add_sandbox_option(action)
    check.add_argument("--seed", type=int, default=0, help="another number gives other cases (default: 0)")
    pack.add_argument("--seed", type=int, help="which cases (default: a secret seed, as for a class)")


def run(args: argparse.Namespace) -> int:
    return {"new": make, "check": check, "gradescope": pack}[args.action](args)


def say(text: str) -> None:
    print(printable(text))


def pack(args: argparse.Namespace) -> int:
    assignment = load_assignment(args.assignment)
    seed = unseen_seed(assignment.title) if args.seed is None else args.seed
    write_autograder(assignment, args.zip, seed, args.visibility)
    say(f"Wrote {args.zip}")
    print(about_seed(seed), file=sys.stderr)
    warn(assignment.warnings)
    return 0


def make(args: argparse.Namespace) -> int:
    source, folder = Path(args.assignment), args.folder
    only = [name.strip() for names in args.only or [] for name in names.split(",")]
    refuse_to_replace(folder, [FILE, "starter.py", FOLDER, SHEETS])
    is_folder = source.is_dir() and str(source).lower() not in preset_names()
    if not (is_code(source) or is_folder or source.suffix.lower() == ".zip"):
        if only:
            raise LinRegError("--only chooses among the functions of a solution")
        make_again(load_assignment(source), folder, args.sandbox)
        return 0
    if is_folder and source.resolve() in [folder.resolve(), *folder.resolve().parents]:
        raise LinRegError(f"{folder} is inside the solution, and its starter would be taken for part of that")
    master = master_at(source)
    if master and only:
        raise LinRegError(
            "the markers say what is set, so leave out --only; delete a section to drop its task"
        )
    made = draft_master(source, master, folder, args.sandbox) if master else draft(source, only, args.sandbox)
    text = made.text(source, folder, finished=True)
    with written_for_now(folder, made.files):  # the goals, without which the assignment cannot be read
        assignment = parse_assignment(
            text, "", folder, {source.name: master.handed_out()} if master else None
        )
        handout = handout_files(master, assignment, args.sandbox) if master else {}
    tell_about(made, assignment)
    starters = starter_files(assignment, made.headings, made.cases)
    write(folder, {FILE: made.text(source, folder), **made.files, **starters, **handout})
    ready = readiness(assignment.sections, made.reaches)
    for line in [*made.troubles, *ready.notes, *ready.faults]:
        say(line)
    if master:
        point_out(master, source.name)
    elif is_notebook(source):
        say(NO_MARKERS)
    for line in advice(made):
        say(f"To finish {folder / FILE}: {line}")
    file = for_shell((folder / FILE).as_posix())
    if made.unknown and not master:
        say(f"Then get a starter that describes those inputs: linreg assignment new {file} ANOTHER_FOLDER")
    option = {True: " --sandbox", False: " --no-sandbox", None: ""}[args.sandbox]
    say(f"Next: linreg assignment check {file}{option}")
    return 0


def make_again(assignment: Assignment, folder: Path, sandbox: bool | None) -> None:
    """From a preset, or from an assignment file as it has been edited."""
    if master := master_of(assignment):
        places = {file: f"goals/{file.name}" for file in assignment.checker_files.values()}
        goals = {name: file.read_bytes() for file, name in places.items()}
        if len(goals) < len(places):
            raise LinRegError("two of its goal or notation files have the same name: rename one")
        places |= {assignment.handout: SHEETS} if assignment.handout else {}
        text = assignment.with_paths(lambda path: places.get(path) or path_from(folder, path))
        write(folder, {FILE: text, **goals, **handout_files(master, assignment, sandbox)})
        return
    solution = assignment.kept_solution
    headings = headings_in(read_solution(submission_at(solution))[0]) if solution else {}
    cases = own_cases(assignment, sandbox)
    write(folder, {FILE: assignment.text_for(folder), **starter_files(assignment, headings, cases)})


def master_of(assignment: Assignment) -> Master | None:
    return master_at(assignment.solution) if assignment.handout and assignment.solution else None


def own_cases(assignment: Assignment, sandbox: bool | None) -> dict[str, list[Case]]:
    """The cases of each task that is marked against the solution."""
    if not (names := [name for name, section in assignment.sections.items() if section.task == OWN]):
        return {}
    grader = Grader(assignment, names, sandbox=sandbox)
    questions = map(grader.question, grader.sections)
    return {q.section.name: [key.case for key in q.keys + q.odd_keys] for q in questions}


def tell_about(made: Draft, assignment: Assignment) -> None:
    for name, section in assignment.sections.items():
        keys = {key: value for key, value in made.sections[name].items() if key != "task"}
        heading = keys.pop("call", f"[{name}]")
        settings = [f"{key} = {value}" for key, value in keys.items()]
        say(f"{heading}\n  is {'; '.join([kind_of(section, 'your'), *settings])}")
        for remark in made.remarks.get(name, []):
            say(f"  {remark}")
    if made.shared:
        say(f"For all: {'; '.join(f'{key} = {value}' for key, value in made.shared.items())}")
    for name, reason in made.left_out.items():
        say(f"{name} is left out: {reason}")


def refuse_to_replace(folder: Path, names: list[str]) -> None:
    for name in names:
        if (folder / name).exists():
            raise LinRegError(f"{folder / name} exists already: choose another folder")


def write(folder: Path, files: Mapping[str, str | bytes]) -> None:
    refuse_to_replace(folder, list(files))
    for name, content in files.items():
        save(folder / name, content)
        say(f"Wrote {folder / name}")


def save(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())


@contextlib.contextmanager
def written_for_now(folder: Path, files: Mapping[str, str]) -> Iterator[None]:
    refuse_to_replace(folder, list(files))
    with contextlib.ExitStack() as stack:
        for name, text in files.items():
            save(folder / name, text)
            stack.callback((folder / name).unlink)
        yield


def check(args: argparse.Namespace) -> int:
    """The status is 1 if the solution fails, a task is not ready, or there is a leak or a warning."""
    assignment = load_assignment(args.assignment)
    solution = args.solution or assignment.solution
    work = submission_at(solution) if solution else None
    hidden = [solution] if solution else []
    grader = Grader(assignment, seed=args.seed, sandbox=args.sandbox, private=hidden)
    for section in grader.sections:
        points = how_many(section.points, "point")
        lines = [
            f"[{section.name}] {points}, {kind_of(section)}",
            *(indent(s, "  ") for s in sample(grader, section)),
        ]
        say("\n".join(lines) + "\n")
    passed = True
    if work:
        with grader.launcher() as launcher:
            grade = grader.grade(work, launcher)
        unwritten = [t for t in grade.tasks if assignment.sections[t.task].goal and "unfilled" in t.mistakes]
        by_hand = [task for task in grade.tasks if assignment.sections[task.task].task == MANUAL]
        passed = all(task.passed or task in unwritten + by_hand for task in grade.tasks)
        say(f"The solution, {grade}")
    else:
        say("No solution was graded: name one with --solution, or with solution = FILE in [assignment].")
    can_survey = assignment.kept_solution and grader.coded
    reaches = grader.answer_key.reaches(grader.coded, f"marking {args.seed}") if can_survey else {}
    ready = readiness(assignment.sections, reaches)
    ready.faults.extend(about_handout(assignment))
    for line in [*ready.notes, *ready.faults, *(f"Warning: {warning}" for warning in assignment.warnings)]:
        say(line)
    return 0 if passed and not ready.faults and not assignment.warnings else 1


def about_handout(assignment: Assignment) -> list[str]:
    """Says what is sound in it, and returns its faults."""
    if not (assignment.handout and (master := master_of(assignment))):
        return []
    folder = assignment.handout.with_name(FOLDER)
    if not folder.is_dir():
        say(f"There is no {folder} to look through.")
        return []
    if faults := list(leaks_in(folder, master)):
        return [f"Do not hand it out: {fault}" for fault in faults]
    say(f"{folder} has no output, and nothing that your markers withhold. All the rest is in it.")
    point_out(master, next(iter(assignment.sheets)))
    if is_out_of_date(master, assignment):
        say("It is older than the solution or this file. To write it anew: linreg assignment new FILE DIR")
    return []


def point_out(master: Master, name: str) -> None:
    for suspect in worth_a_look(master, name):
        say(f"Is this for students? The handout has {suspect}")


def kind_of(section: Section, whose: str = "the") -> str:
    kinds = {
        OWN: f"marked against {whose} solution",
        DERIVATION: "a written derivation",
        VALUE: f"compared with {whose} solution's values",
        CALLS: f"marked on {whose} notebook's calls",
        MANUAL: "marked by a person",
    }
    return kinds.get(section.task, f"the built-in task {section.task}")


def sample(grader: Grader, section: Section) -> Iterator[str]:
    if section.task == DERIVATION:
        require_goal(section)
        place = "its cell" if section.question else section.file or "any text or notebook of the work"
        yield f"It must reach the goal {section.goal}, in {place}."
    elif section.task == VALUE:
        values = zip(section.names, grader.notebook_key.values[section.name])
        yield from (f"{name} = {value.shown}" for name, value in values)
    elif section.call.steps:
        yield from sample_call(grader.question(section))
    for call, result in grader.notebook_key.calls.get(section.name, []):
        yield f"Cell {call.place.unit.cell} calls it with {call.shown} -> {result.shown}"
