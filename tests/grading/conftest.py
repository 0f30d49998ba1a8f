import json
from functools import cache

import pytest

from linreg_pure.cli import main
from linreg_pure.grading.assignment.file import load_assignment
from linreg_pure.grading.grader import Grader
from linreg_pure.grading.marking.verdicts import judge
from linreg_pure.grading.running.confinement import Confinement
from linreg_pure.grading.running.processes import borrowed_launcher
from linreg_pure.grading.running.session import opened_session
from tests.grading.homework import write_course
from tests.grading.work import grader_for, submission


@pytest.fixture(scope="session")
def host():
    """All tests of work that is given as text share one host, as the students of a class do."""
    with borrowed_launcher(True, Confinement(is_on=True)) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def mark(host):
    """Grade work that is given as text."""

    def run(work, assignment="ng-ex1", seed=0, tasks=None):
        grade = grader_for(assignment, seed, tasks).grade(submission(work), host)
        assert not grade.error and not any("broke down" in str(task.review) for task in grade.tasks), grade
        return grade

    return run


@pytest.fixture(scope="session")
def passes(host):
    """Whether such work passes every task. It is quick, since no fault is looked for."""

    def run(work, assignment="ng-ex1", seed=0, tasks=None):
        grader = grader_for(assignment, seed, tasks)
        with opened_session(submission(work), grader.assignment, grader.coded, host, []) as session:
            return all(judge(session, grader.question(section)).passed for section in grader.coded)

    return run


@pytest.fixture
def linreg(capsys):
    """Run the command, and return its exit status, its output (parsed, with --json) and its messages."""

    def run(*words):
        status = main(list(map(str, words)))
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in words and out else out, err

    return run


@pytest.fixture(scope="session")
def week(tmp_path_factory):
    """The folder that `assignment new` makes from the homework, as it is written for some tool."""

    @cache
    def made(dialect="otter"):
        folder = tmp_path_factory.mktemp(dialect)
        assert (
            main(["assignment", "new", str(write_course(folder / "course", dialect)), str(folder / "week")])
            == 0
        )
        return folder / "week"

    return made


@pytest.fixture(scope="session")
def mark_week(week, host):
    """The tasks of a student's notebook, or of their files."""
    grader = Grader(load_assignment(week() / "assignment.ini"), seed=7)

    def run(work):
        files = work if isinstance(work, dict) else {"week2.ipynb": work}
        grade = grader.grade(submission({name: str(text) for name, text in files.items()}), host)
        return {task.task: task for task in grade.tasks}

    return run
