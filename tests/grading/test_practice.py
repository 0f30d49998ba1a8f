"""The cell under each question says what the grader will, with nothing but the handout to go by."""

import json
import random
import shutil
import sys
from pathlib import Path

import pytest

from linreg_pure.grading import check, grade
from linreg_pure.grading.assignment.file import load_assignment
from linreg_pure.grading.grader import Grader
from tests.grading.homework import AUTOMATIC, DERIVATION, QUESTIONS, Student, cell, notebook_of
from tests.grading.work import write_files

OTHER_ANSWERS = {
    "cost": ["", "return np.mean((X @ theta - y) ** 2)", "return np.mean((y - X.dot(theta)) ** 2) / 2"],
    "shrink": ["", "return theta / (1 + theta)", "return theta / (theta * theta + 1)"],
    "fit": ["theta = np.linalg.lstsq(X, y)[0]", "theta = list(np.linalg.pinv(X) @ y)"],
    "price": ["", "price = theta[1] * 2", "price = [np.dot(theta, [1, 2])]"],
    "derive": [
        "",
        DERIVATION.replace("= X^Ty", "= -X^Ty"),
        DERIVATION.replace("(X\\theta - y)", "X\\theta - 2X^Ty"),
    ],
}


@pytest.fixture
def run_notebook(tmp_path, monkeypatch):
    """Run a notebook in a copy of a handout's folder, and return what its check cells show."""

    def run(folder, text):
        shutil.copytree(folder / "handout", tmp_path / "home", dirs_exist_ok=True)
        write_files(tmp_path / "home", {"week2.ipynb": text})
        monkeypatch.chdir(tmp_path / "home")
        monkeypatch.syspath_prepend(".")
        space, shown = {"__name__": "__main__"}, []
        for source in ("".join(c["source"]) for c in json.loads(text)["cells"] if c["cell_type"] == "code"):
            before, _, last = source.rpartition("\n")
            exec(before if "practise" in last else source, space)
            shown += [eval(last, space)] if "practise" in last else []
        return shown

    yield run
    sys.modules.pop("utils", None)


@pytest.mark.slow(3)
@pytest.mark.sweep(6)
@pytest.mark.parametrize("seed", range(18))
def test_each_cells_verdict_is_the_graders_mark(week, mark_week, run_notebook, seed):
    draw = random.Random(seed)
    student = Student(
        week(), **{q: draw.choice([QUESTIONS[q][3], *others]) for q, others in OTHER_ANSWERS.items()}
    )
    tasks, shown = mark_week(student), run_notebook(week(), str(student))
    assert [result.passed for result in shown] == [tasks[name].passed for name in AUTOMATIC]
    assert all(result._repr_html_() and repr(result) for result in shown)


def test_a_stored_handout_still_checks_and_is_still_marked(run_notebook, tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("stored") / "homework-1.zip", tmp_path)
    answered = tmp_path / "answered.ipynb"
    tasks = grade(answered, tmp_path / "week/assignment.ini").tasks
    assert {task.task: task.score for task in tasks if task.passed} == AUTOMATIC
    shown = run_notebook(tmp_path / "week", answered.read_text(encoding="utf-8"))
    assert [result.passed for result in shown] == [True] * len(AUTOMATIC)


def test_the_marked_cases_are_others(week):
    marked, practised = (
        load_assignment(week() / name) for name in ("assignment.ini", "handout/week2.practice.json")
    )
    cases = [Grader(each, ["shrink"]).question(each.sections["shrink"]).cases for each in (marked, practised)]
    assert all(cases) and not {str(case["theta"]) for case in cases[0]} & {
        str(case["theta"]) for case in cases[1]
    }


def test_a_test_cell_of_another_grader_can_use_the_practice_file(week):
    practice = week() / "handout/week2.practice.json"
    assert check(lambda theta: theta / (1 + theta**2), practice, "shrink")
    assert "expected" in str(check(lambda theta: theta / 2, practice, "shrink"))


@pytest.mark.slow
def test_a_choice_cannot_be_found_by_trying_and_a_table_function_is_checked(linreg, tmp_path, run_notebook):
    cells = [
        cell(
            "code",
            "import pandas as pd\nhouses = pd.DataFrame({'town': ['a', 'b', 'a'], 'price': [1.5, 2, 4]})",
        ),
        cell("code", "choice = 'b'  # SOLUTION"),
        cell("code", "def dearest(frame, by):\n    return frame.groupby(by)['price'].max()  # SOLUTION"),
        cell("code", "dearest(houses, 'town')"),
    ]
    write_files(tmp_path, {"week2.ipynb": notebook_of(*cells)})
    assert linreg("assignment", "new", tmp_path / "week2.ipynb", tmp_path / "week")[0] == 0
    blank = (tmp_path / "week/handout/week2.ipynb").read_text()
    said = []
    for letter, method in [("b", "max"), ("c", "min")]:
        text = blank.replace("choice = ...", f"choice = '{letter}'")
        text = text.replace("return ...", f"return frame.groupby(by).price.{method}()")
        choice, dearest = run_notebook(tmp_path / "week", text)
        marks = linreg("grade", "week2.ipynb", "--assignment", tmp_path / "week/assignment.ini", "--json")[1]
        assert dearest.passed == (method == "max") and marks["submissions"][0]["score"] == 2 * dearest.passed
        said.append(repr(choice))
    assert said[0] == said[1] and "has the form" in said[0]


def test_a_goal_that_the_question_does_not_state_stays_out_of_the_handout(linreg, tmp_path, run_notebook):
    question = r"Let $J(\theta) = \|X\theta - y\|^2$. Derive the $\theta$ that minimises $J$."
    cells = [cell("markdown", question), cell("markdown", f"BEGIN SOLUTION\n{DERIVATION}\nEND SOLUTION")]
    linreg(
        "assignment",
        "new",
        write_files(tmp_path, {"week2.ipynb": notebook_of(*cells)}) / "week2.ipynb",
        tmp_path / "week",
    )
    assert "-1" in (tmp_path / "week/goals/question_1.goal").read_text(encoding="utf-8")
    assert not any("-1" in path.read_text(encoding="utf-8") for path in (tmp_path / "week/handout").iterdir())
    blank = (tmp_path / "week/handout/week2.ipynb").read_text()
    (shown,) = run_notebook(tmp_path / "week", blank.replace('"YOUR ANSWER HERE"', json.dumps(DERIVATION)))
    assert "Every step holds" in repr(shown) and "not the answer" in repr(shown) and not shown.passed
