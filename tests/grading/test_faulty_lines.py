"""The faulty line is found. The student is told what kind of thing is wrong, and the instructor the edit."""

import json
import re
from itertools import islice

import pytest

from linreg_pure.grading import grade as grade_file
from linreg_pure.grading.assignment.file import load_assignment, parse_assignment
from linreg_pure.grading.diagnosis.remote import RemoteEditor
from linreg_pure.grading.grades import to_json
from linreg_pure.grading.running.processes import Process
from linreg_pure.grading.running.session import LimitError
from linreg_pure.grading.tasks import TASKS
from tests.grading.slips import mended, planted_tasks
from tests.grading.work import (
    NG_WIDE,
    RIGHT,
    ROOT,
    edited,
    grader_for,
    notebook,
    right,
    write_files,
)

LISTS, EPFL, MODEL = right("reference"), right("epfl"), right("estimator")
OTHER_TASKS = """
[r2]
call = r2(y, y_pred) -> r2
[weighted_least_squares]
call = weighted(X, y, sample_weight) -> theta
"""
OTHER_WORK = """
import numpy as np

def r2(y, y_pred):
    unexplained = np.sum((y - y_pred) ** 2)
    spread = np.sum((y - y.mean()) ** 2)
    return 1 - unexplained / spread

def weighted(X, y, w):
    W = np.diag(w)
    A = X.T @ W @ X
    return np.linalg.solve(A, X.T @ W @ y)
"""
SOLVED = {"reference": LISTS, OTHER_TASKS: OTHER_WORK, NG_WIDE: RIGHT, "epfl": EPFL, "estimator": MODEL}


@pytest.fixture(autouse=True)
def no_search_breaks_down(monkeypatch):
    """A fault in the search costs a student only the line. Here it must fail the test."""
    reasons, ask = [], RemoteEditor.ask

    def noting(*arguments):
        try:
            return ask(*arguments)
        except LimitError as error:
            reasons.append(str(error))
            raise

    monkeypatch.setattr(RemoteEditor, "ask", noting)
    yield
    assert not reasons


def assignment_of(text):
    return parse_assignment(text, "test") if "[" in text else load_assignment(text)


def line_of(code, text):
    return next(number for number, line in enumerate(code.split("\n"), 1) if text in line)


def lines(task):
    return [place["line"] for place in task.lines]


def squashed(text):
    return re.sub(r"\s", "", text)


def test_every_task_is_among_those_with_slips():
    tasks = {section.task for text in SOLVED for section in assignment_of(text).sections.values()}
    assert tasks == set(TASKS) - {"solution"}


@pytest.mark.long
@pytest.mark.parametrize(("count", "least_mended"), [(1, 0.7), (2, 0.35)])
def test_seeded_slips_are_found_and_the_mended_code_is_kept_back(mark, count, least_mended):
    found, mends = [], []
    for assignment, code in SOLVED.items():
        for name, slips in planted_tasks(assignment_of(assignment), code, count, "tests"):
            graded = ((slip, mark(slip.code, assignment, tasks=(name,))) for slip in slips)
            for slip, grade in islice((pair for pair in graded if not pair[1].passed), 10):
                (task,) = grade.tasks
                found.append(bool(set(lines(task)) & set(slip.lines)))
                mends.append(bool(task.edits))
                told = squashed(json.dumps(to_json(grade), ensure_ascii=False))
                new = [line for edit in task.edits for line in edit["new"].split("\n")]
                secrets = [squashed(line) for line in [*new, *slip.right_lines]]
                assert not [s for s in secrets if s in told and s not in squashed(slip.code)]
                if task.edits:
                    again = mark(mended(slip.code, task.edits), assignment, seed=1, tasks=(name,))
                    has_odd_slip = "right on ordinary inputs" in again.tasks[0].feedback
                    assert again.passed or has_odd_slip
    assert sum(found) >= 0.9 * len(found)
    assert sum(mends) >= least_mended * len(mends)


WRONG = re.findall(
    r"(?ms)^#### (\S+) \| (\S+) \| (.*?)\n(.*?)(?=^####|\Z)",
    (ROOT / "tests" / "grading" / "wrong.txt").read_text(encoding="utf-8"),
)


@pytest.mark.slow(5)
@pytest.mark.parametrize(("assignment", "name", "words", "code"), WRONG, ids=[row[2] for row in WRONG])
def test_each_kind_of_real_slip_gets_its_line_and_its_words(mark, assignment, name, words, code):
    code = f"import numpy as np\n{code}"
    assignment = str(ROOT / "tests/grading/own/assignment.ini") if assignment == "own" else assignment
    (task,) = mark(code.replace("  # <-", ""), assignment, tasks=(name,)).tasks
    said, _, unsaid = words.partition(" | ")
    assert said in task.feedback and lines(task)[0] == line_of(code, "# <-"), task.feedback
    assert not (unsaid and unsaid in task.feedback), task.feedback


def test_a_run_that_is_endless_through_the_order_of_its_parameters_is_told_of_that_alone(mark):
    code = """def gradientDescent(X, y, theta, log=0, alpha=1e-9, num_iters=10**8):
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
    return theta"""
    assignment = edited(load_assignment("ng-ex1").text, "[assignment]", "[assignment]\ntime_limit = 0.3")
    (task,) = mark(code, assignment, tasks=("batch_descent",)).tasks
    assert "but its parameters are" in task.feedback and "does not end" not in task.feedback
    assert lines(task)[0] == 1 and "time limit" in task.review


def test_a_conflict_of_gits_is_put_up_for_a_look(mark):
    code = edited(
        RIGHT, "    m = len(y)\n", "<<<<<<< HEAD\n    m = len(y)\n=======\n    m = y.size\n>>>>>>> main\n"
    )
    assert "conflict" in mark(code, tasks=("cost",)).tasks[0].review


def test_a_template_with_arithmetic_of_its_own_is_still_unfilled(mark):
    code = "def computeCost(X, y, theta):\n    c = 0.5 / len(y)\n    raise NotImplementedError\n    return c"
    (task,) = mark(code, tasks=("cost",)).tasks
    assert (task.mistakes, task.lines) == (["unfilled"], [])


def test_a_crash_far_down_that_no_edit_mends_is_blamed_on_the_graded_function(mark):
    code = """
    def mean(values):
        return sum(values) / len(values)
    def fold(values, k):
        return mean(values[k * 50 :])
    def trace(A):
        return max(fold(row, k) for k, row in enumerate(A, 7))
    """
    assert lines(mark(code, "reference", tasks=("trace",)).tasks[0])[0] == line_of(code, "max(fold")


def test_the_manual_shows_the_real_feedback(mark):
    page = (ROOT / "docs" / "feedback.md").read_text(encoding="utf-8")
    code, feedback = (re.search(f"```{kind}\n(.*?)\n```", page, re.S)[1] for kind in ("python", "text"))
    (task,) = mark(code, tasks=("cost",)).tasks
    assert task.feedback == feedback
    assert [edit["new"].strip() for edit in task.edits] == ["for i in range(0, m):", "return total / (2 * m)"]


def test_the_example_shows_both_of_two_faults(mark):
    """One step hides predictions that are computed before the loop."""
    code = edited(
        RIGHT,
        "history = []",
        "history = []\n    h = X @ theta",
        "/ m * X.T @ (X @ theta - y)",
        "* X.T @ (h - y)",
    )
    (task,) = mark(code, tasks=("batch_descent",)).tasks
    assert set(lines(task)[:2]) == {line_of(code, "h = X"), line_of(code, "(h - y)")}
    assert "num_iters = 2" in task.feedback and "theta after step 1" in task.feedback


def test_where_no_edit_helps_the_values_are_followed(mark):
    body = (
        "h = X @ theta\n    e = h - y\n    size = np.log1p(np.abs(e)) ** 3\n    return size.sum() / (2 * m)"
    )
    code = edited(RIGHT, "return np.sum((X @ theta - y) ** 2) / (2 * m)", body)
    (task,) = mark(code, tasks=("cost",)).tasks
    assert "Right so far: predictions (line 5) and errors (line 6)." in task.feedback
    assert lines(task)[0] == 7 and not task.edits


def test_a_wrong_term_is_blamed_and_not_the_total_that_it_goes_into(mark):
    code = """
    def computeCost(X, y, theta):
        total = 0
        for i in range(len(y)):
            guess = X[i] @ theta
            term = max(guess, 9.5) ** 3 % 7.3
            total += term
        return total
    """
    (task,) = mark(code, tasks=("cost",)).tasks
    assert lines(task)[0] == line_of(code, "term =")


def test_a_running_total_is_not_called_right_for_its_first_turn(mark):
    code = """
    def computeCost(X, y, theta):
        total = 0
        for row, target in zip(X, y):
            total += row @ theta - target
        return total**3 % 7.3
    """
    assert "errors (line" not in mark(code, tasks=("cost",)).tasks[0].feedback


def test_the_line_of_a_crash_comes_with_an_input_that_crashes(mark):
    code = """
    import numpy as np
    def normalEqn(X, y):
        extra = np.full((X.shape[1] - 1,) * 2, 7.5).cumsum(0)
        return np.linalg.solve(np.hypot(X.T @ X, extra), X.T @ y)
    """
    (task,) = mark(code, "[normal_equation]\ncall = normalEqn(X, y) -> theta").tasks
    assert "It raised ValueError" in task.feedback and "but got" not in task.feedback


def test_the_inputs_go_by_the_students_names(mark):
    code = "def computeCost(table, targets, theta):\n    return ((X @ theta - targets) ** 2).mean() / 2"
    feedback = mark(code, tasks=("cost",)).tasks[0].feedback
    assert "X is not defined" in feedback and "  table = [" in feedback and "  X = " not in feedback


def test_a_total_beside_an_average_is_not_called_the_wrong_function(mark):
    (task,) = mark(edited(OTHER_WORK, "np.sum((y - y_pred)", "np.mean((y - y_pred)"), OTHER_TASKS).tasks[:1]
    assert "Totals and averages are mixed up" in task.feedback


def test_a_line_of_a_notebook_has_its_cell(mark):
    cells = "import numpy as np", "%time x = 1\n" + edited(RIGHT, "X.std(axis=0)", "X.var(axis=0)")
    (task,) = mark({"ex1.ipynb": notebook(*cells)}, tasks=("standardize",)).tasks
    assert task.lines[0] == {"file": "ex1.ipynb", "cell": 3, "line": line_of(cells[1], "X.var")}


def test_an_endless_loop_gets_its_line(mark):
    code = (
        "def trace(A):\n    total = i = 0\n    while i < len(A):\n        total += A[i][i]\n    return total"
    )
    (task,) = mark(code, "[trace]\ntime_limit = 0.1").tasks
    assert lines(task) == [3] and "never ends" in task.feedback


def test_a_template_gets_no_line(mark):
    assert (
        mark("def computeCost(X, y, theta):\n    J = 0\n    return J", tasks=("cost",)).tasks[0].lines == []
    )


@pytest.mark.parametrize(
    ("task", "code", "score"),
    [
        ("matmul", edited(LISTS, "B[k][j]", "B[k][i]"), 0.5),
        ("matmul", edited(LISTS, "B[k][j]", "B[k][i]", "range(len(B))", "range(1, len(B))"), 0.5),
        ("transpose", "def transpose(A):\n    return [A][0]", 0),
        ("predict", "import numpy as np\ndef predict(X, theta):\n    return np.asarray(X)", 0),
        ("cost", "def cost(X, y, theta):\n    return X @ theta - y", 0),
    ],
)
def test_work_that_two_edits_mend_earns_the_partial_share_unless_it_is_near_empty(mark, task, code, score):
    assert mark(code, f"[assignment]\npartial = 0.5\n[{task}]").score == score


def test_an_edit_may_not_use_what_is_forbidden(mark):
    code = edited(RIGHT, "np.linalg.inv(X.T @ X) @ X.T @ y", "np.linalg.lstsq(X, yy)[0] if yy.size else 0")
    assignment = "[normal_equation]\ncall = normalEqn(X, y) -> theta\nforbid = lstsq\npartial = 0.5"
    assert mark(code, assignment).score == 0


def test_an_edit_that_only_fits_the_marked_cases_is_not_accepted(mark, passes):
    """The table is right on the marked cases once its sign is, and on no others."""
    grader = grader_for("[trace]")
    question = grader.question(grader.sections[0])
    keys = question.keys + question.odd_keys
    table = {str(key.case["A"]): key.answers[0].values["trace"] for key in keys}
    code = f"TABLE = {table}\ndef trace(A):\n    return -TABLE[str(A.tolist())]"
    assert passes(code.replace("return -", "return "), "[trace]")
    assert mark(code, "[trace]").tasks[0].edits == []


def test_no_answer_to_a_marked_case_is_sent_to_the_students_process(mark, monkeypatch):
    sent, send = [], Process.send
    monkeypatch.setattr(
        Process, "send", lambda self, message: (sent.append(repr(message)), send(self, message))
    )
    grade = mark(
        edited(RIGHT, "X @ theta - y", "np.cosh(np.cbrt(X @ theta)) - np.sin(y)", "alpha / m", "alpha")
    )
    assert any(task.edits for task in grade.tasks) and any("Editor.follow" in message for message in sent)
    grader = grader_for("ng-ex1")
    for section, role in zip(grader.sections, ["cost", "theta"]):
        for key in grader.question(section).keys[1:]:
            answer = key.expected(role, key.answers[0])
            assert repr(answer if role == "cost" else answer[0])[:9] not in "".join(sent)


def test_the_search_serves_a_task_of_the_instructors_own(tmp_path):
    solution = "def mae(X, y, theta):\n    gaps = abs(X @ theta - y)\n    return gaps.mean()\n"
    assignment = "[assignment]\nsolution = solution.py\n[mae]\ntask = solution\ncall = mae(X, y, theta)\n"
    files = {"solution.py": solution, "work.py": solution.replace("- y", "+ y"), "set.ini": assignment}
    write_files(tmp_path, files)
    (task,) = grade_file(tmp_path / "work.py", tmp_path / "set.ini").tasks
    assert lines(task)[0] == 2 and "sign" in task.feedback and "- y" not in task.feedback


def test_a_multiple_of_a_batchs_gradient_is_not_blamed(mark):
    code = """
    import numpy as np
    def minibatch_descent(X, y, theta, alpha, epochs, batch_size):
        X, y = np.array(X), np.array(y)
        for _ in range(epochs):
            for s in range(0, len(y), batch_size):
                rows = X[s : s + batch_size]
                total = rows.T @ (rows @ theta - y[s : s + batch_size])
                theta = theta - alpha * np.cbrt(np.sinh(total))
        return theta
    """
    (task,) = mark(code, "reference", tasks=("minibatch_descent",)).tasks
    assert lines(task)[0] == line_of(code, "np.cbrt")


def test_a_call_of_a_helper_that_is_not_written_yet_is_not_called_needless(mark):
    task = mark(edited(RIGHT, "def computeCost", "def unrelated"), tasks=("cost", "batch_descent")).tasks[1]
    assert "write that first" in task.feedback and "does not belong" not in task.feedback


def test_the_cause_of_a_crash_is_quoted_once(mark):
    task = mark(edited(MODEL, "m, n = X.shape", "m, n = X.shape +"), "estimator").tasks[0]
    assert task.feedback.count("X.shape +") == 1


@pytest.mark.parametrize(
    ("line", "waits"),
    [
        ("total = np.zeros(1); total[0] = r.T @ r; return total[0] / (2 * len(y))", True),
        ("return np.float(np.sum(r**2)) / (2 * len(y))", True),
        ("return np.product([np.sum(r**2), 1 / (2 * len(y))])", True),
        ("return np.summ(r**2) / (2 * len(y))", False),
    ],
)
def test_work_that_an_older_numpy_may_run_never_gets_a_final_zero(mark, line, waits):
    """NumPy's release notes for 1.24, 2.0 and 2.4 list the first three as withdrawn."""
    work = f"import numpy as np\ndef computeCost(X, y, t):\n r = (X @ t - y).reshape(-1, 1)\n {line}"
    (task,) = mark(work, tasks=("cost",)).tasks
    assert task.passed or task.waits == waits
    assert not task.waits or "work.py, line 4" in task.review


def test_a_known_mistake_needs_no_person_whatever_another_layout_raises(mark):
    work = "import numpy as np\ndef computeCost(X, y, t):\n return float(sum((X @ t - y) ** 2) / len(y))"
    (task,) = mark(work, tasks=("cost",)).tasks
    assert (task.mistakes, task.review) == (["wrong-scale"], None)
