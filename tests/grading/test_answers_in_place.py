"""Each answer is marked from its own place in the handout, or else it goes to a person."""

import random
from collections import UserDict
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from linreg_pure.grading import grade
from linreg_pure.grading.marking.notebook_key import likeness
from linreg_pure.grading.marking.practice_key import sealed
from linreg_pure.grading.running.child.snapshots import snapshot
from tests.grading.homework import AUTOMATIC, DERIVATION, FILES, QUESTIONS, SET_UP, Student, cell, notebook_of
from tests.grading.work import write_files

WRONG_FIT = "theta = np.linalg.solve(X.T @ X + np.eye(2), X.T @ y)"


def outcome(tasks):
    """The tasks that fail for sure, and those that wait, apart from the one that always does."""
    automatic = [task for task in tasks.values() if task.task in AUTOMATIC]
    return [t.task for t in automatic if not (t.passed or t.waits)], [t.task for t in automatic if t.waits]


def quick(week, **answers):
    """Without the derivation, which is slow to mark."""
    return Student(week(), **{"derive": ""} | answers)


@pytest.mark.slow
def test_right_answers_in_other_words(week, mark_week):
    student = Student(
        week(),
        cost="return math.fsum((X @ theta - y) ** 2) / len(y) / 2",
        fit="# See the next cell.",
        price="price = float(np.array([1, 2]) @ theta.ravel())",
    )
    student.edit("import numpy as np", "import numpy as np, math").add(
        "fit", "code", "theta = np.linalg.pinv(X) @ y[:, None]"
    )
    tasks = mark_week(student)
    assert outcome(tasks) == ([], []) and sum(task.score for task in tasks.values()) == sum(
        AUTOMATIC.values()
    )
    assert tasks["explain"].waits and tasks["explain"].score == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda student: student.edit("/ 1000)", "/ 10)"),
        lambda student: student.edit("data/houses.csv", "/content/drive/houses.csv"),
        lambda student: student.cells.pop(1),
        lambda student: student.edit("\nX, y =", "\n#").cells.insert(
            2, cell("code", SET_UP.splitlines()[-1])
        ),
        lambda student: student.add(None, "code", "def cost(X, y, theta):\n    return 0\nprice = 0"),
        lambda student: student.without_marks(),
        lambda student: student.without_marks().edit("/ 1000)", "/ 10)"),
        lambda student: [
            student.cells.remove(each) for each in student.cells[:] if each not in student.places.values()
        ],
    ],
)
def test_nothing_outside_an_answer_takes_its_marks_away(week, mark_week, change):
    change(student := quick(week))
    files = {
        "lab/mine.ipynb": student,
        "lab/utils.py": "def with_ones(x): pass",
        "lab/data/houses.csv": "1,2\n3,4",
    }
    assert outcome(mark_week(files)) == (["derive"], [])


def test_nothing_outside_an_answer_earns_them(week, mark_week):
    student = quick(week, fit="theta = np.linalg.solve(X.T @ X, X.T @ y) / 2", price="")
    tasks = mark_week(student.edit("table[:, 1]", "2 * table[:, 1]"))
    assert outcome(tasks) == (["fit", "price", "derive"], []) and "theta is [" in tasks["fit"].feedback


@pytest.mark.slow(4)
@pytest.mark.parametrize(
    ("answers", "failed", "waiting"),
    [
        ({"fit": WRONG_FIT}, ["fit"], []),
        ({"fit": WRONG_FIT, "price": "price = theta[0] + theta[1] * 2000"}, ["fit", "price"], []),
        ({"fit": ""}, ["fit"], []),
        ({"fit": "", "price": "price = theta[0]"}, ["fit", "price"], []),
        ({"fit": QUESTIONS["fit"][3] + "\nX[:] = 0", "price": "price = theta @ [X[0, 0], 2]"}, [], []),
        ({"fit": QUESTIONS["fit"][3] + "\nprice = theta @ [1, 2]", "price": ""}, [], ["price"]),
        ({"price": "price = iter(theta)"}, [], ["price"]),
        ({"price": "price = round(theta[0] + theta[1] * 2)"}, [], ["price"]),
        ({"price": "cost_of_house = theta[0] + theta[1] * 2"}, ["price"], []),
        ({"price": "import no_such_package\nprice = no_such_package.predict(theta)"}, [], ["price"]),
        ({"fit": f"{WRONG_FIT}\nmine = theta", "price": "price = mine @ [1, 2]"}, ["fit"], []),
        ({"shrink": "return theta / (1 + theta**2) + (theta == 2000.5)"}, ["shrink"], []),
    ],
)
def test_a_mistake_is_charged_once_and_a_doubt_is_not_charged(week, mark_week, answers, failed, waiting):
    assert outcome(mark_week(quick(week, **answers))) == ([*failed, "derive"], waiting)


def test_no_feedback_has_a_right_value_or_the_solutions_code(week, mark_week):
    spy = "import inspect\nprice = 1\nraise ValueError(str(inspect.stack()[1:]) + str(theta.round(2)))"
    said = "".join(
        str(task) + str(task.review) for task in mark_week(quick(week, fit=WRONG_FIT, price=spy)).values()
    )
    slope = np.polyfit(*np.loadtxt(FILES["data/houses.csv"].splitlines(), delimiter=",").T, 1)[0] * 1000
    assert "gram" not in said and f"{slope:.2f}"[:-1] not in said


def test_feedback_on_a_hidden_call_does_not_show_it(week, mark_week):
    spy = "assert max(theta) != 2000.5, theta\n    return theta / (1 + theta**2)"
    task = mark_week(quick(week, shrink=spy))["shrink"]
    assert "AssertionError" in task.feedback and "17.25" not in task.feedback + str(task.review)


def test_an_answer_in_another_place_goes_to_a_person(week, mark_week):
    student = quick(week, price="", explain="").add(None, "code", QUESTIONS["price"][3])
    tasks = mark_week(student.edit("moves the line.", "moves the line.\n\nBecause it is far away."))
    assert outcome(tasks) == ([], ["price", "derive"]) and tasks["explain"].waits


def test_a_derivation_is_not_helped_by_other_cells(week, mark_week):
    tasks = mark_week(Student(week(), derive=DERIVATION.splitlines()[-1], explain=DERIVATION))
    assert outcome(tasks) == (["derive"], [])


def test_two_copies_with_different_answers(week, mark_week):
    files = {
        "week2.ipynb": quick(week, price="price = 3"),
        "week2-Copy1.ipynb": quick(week),
        "new.ipynb": Student(week(), True),
    }
    assert outcome(mark_week(files)) == (["derive"], ["price"])


def test_work_that_is_not_in_the_handout(mark_week):
    script = "\n".join([SET_UP, *(q[2].replace("@", q[3]) for q in QUESTIONS.values() if q[2]), "price = 0"])
    assert outcome(mark_week({"work.py": script})) == (["derive"], ["price"])


def test_a_variable_and_a_question_for_a_person_need_no_handout(tmp_path):
    assignment = (
        "[assignment]\nsolution = s.py\nfiles = utils.py, data\n[theta]\ntask = value\n[essay]\ntask = manual"
    )
    files = {"a.ini": assignment, "s.py": f"{SET_UP}\n{QUESTIONS['fit'][3]}"}
    files["work/w.ipynb"] = notebook_of(cell("code", f"{SET_UP}\ntheta = np.polyfit(X[:, 1], y, 1)[::-1]"))
    theta, essay = grade(write_files(tmp_path, FILES | files) / "work", tmp_path / "a.ini").tasks
    assert theta.passed and essay.waits


TABLE = np.random.default_rng(1).normal(size=(6000, 3)) * [1e6, 1, 1e-2]


def with_one_entry_doubled():
    table = TABLE.copy()
    table[4321, 2] *= 2
    return table


@pytest.mark.parametrize(
    ("value", "right", "found"),
    [
        (np.array([[1.0], [2.0]]), (1, 2), "same"),
        (pd.DataFrame(TABLE), TABLE * (1 + 1e-9), "same"),
        ([3e-13, 5.0], [-1e-14, 5.0], "same"),
        ({"b": 1, "a": float("nan")}, {"a": np.nan, "b": True}, "same"),
        (([1.0, 2.0], [1e12, 1e9, 5.0]), ([1.0, 2.5], [1e12, 1e9, 5.0]), "near"),
        (with_one_entry_doubled(), TABLE, "near"),
        (TABLE[::-1], TABLE, "near"),
        (pd.DataFrame({"a": [1, 2]}), pd.DataFrame({"b": [1, 2]}), "near"),
        (" B", "b", "near"),
        ("c", "b", "other"),
        ([340412.66, 1.3], [340412.66, 0.13], "other"),
        ([1, 2, 3], [1, 2], "other"),
        (..., 1, "other"),
        (2 + 0j, Decimal(2), "same"),
        (0, 1e-10, "near"),
        ([100001, 100002], [100000, 100001], "near"),
        (np.tile([0.5, 1.5], 10_000), np.tile([1.5, 0.5], 10_000), "near"),
        (pd.Series({"b": 6.5, "a": 9}), pd.Series({"a": 6.5, "b": 9}), "near"),
        (pd.DataFrame({"town": ["a", "b"], "rent": [6.5, 9]}), pd.Series({"a": 6.5, "b": 9}), "near"),
        (pd.DataFrame({"a": [1, 2.5], "helper": [7, 8]}), pd.DataFrame({"a": [1, 2.5]}), "near"),
        (pd.DataFrame({"a": [1, 2.5, 3]}), pd.DataFrame({"a": [1, 2.5]}), "other"),
        (UserDict(a=[1, 2], b=[3, 4]), UserDict(b=[3, 4], a=[1, 2]), "near"),
        ((4, 5), {"slope": 5, "intercept": 4}, "near"),
    ],
)
def test_when_two_values_are_the_same(value, right, found):
    assert likeness(snapshot(value), snapshot(right), 1e-5) == found


def test_a_seal_gives_the_graders_verdict(monkeypatch):
    monkeypatch.setattr("linreg_pure.grading.marking.practice_key.ROUNDS", 1)
    draw, verdicts = random.Random(3), set()
    for _ in range(300):
        right = [draw.gauss(0, 1) * 10 ** draw.randint(-3, 6) for _ in range(draw.randint(1, 6))]
        error = draw.choice([0, 1e-9, 4e-6, 3e-5, 1e-3, 1])
        value, key = snapshot([x * (1 + error * draw.choice([-1, 1])) for x in right]), snapshot(right)
        verdicts.add(is_same := likeness(value, key, 1e-5) == "same")
        assert sealed("x", key, 1e-5).fits(value, 1e-5) == is_same
    assert verdicts == {True, False}
