"""`linreg assignment new SOLUTION` and `assignment check`, and marking against the instructor's solution."""

import os
import re
import shutil
import subprocess
import venv

import pytest

from linreg_pure import LinRegError
from linreg_pure.grading import grade
from linreg_pure.grading.assignment.file import load_assignment
from linreg_pure.grading.authoring.draft import draft
from linreg_pure.grading.classroom.bundle import assignment_digest, bundle
from linreg_pure.grading.grader import Grader
from tests.grading.work import (
    RIGHT,
    ROOT,
    edited,
    failed,
    notebook,
    right,
    submission,
    week_from,
    write_files,
)

SOLUTION = '''
import numpy as np

def powers(x, degree):
    """The columns 1, x, x², and so on.

    np.vander(x, degree + 1, increasing=True)  # SOLUTION
    """
    whisper = np.vander(x, degree + 1, increasing=True)  # whisper
    return whisper

def fit_curve(x, y, degree):
    return np.linalg.pinv(powers(x, degree)) @ y

def penalised(X, y, theta, lam=np.sqrt(2)):
    return (np.sum((X @ theta - y) ** 2) + lam * np.sum(theta[1:] ** 2)) / (2 * len(y))

def log_loss(X, y, theta):
    p = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

def shuffled(X):
    return np.random.permutation(X)

def broken(X):
    return np.whisper(X)

def load_data(path):
    return np.loadtxt(path)
'''
WORK = """
import numpy as np

def powers(x, degree):
    return np.array([[a**k for k in range(degree + 1)] for a in x])

def fit_curve(x, y, degree):
    P = powers(x, degree)
    return np.linalg.solve(P.T @ P, P.T @ y)

def penalised(X, y, theta, lam):
    return np.mean((y - X @ theta) ** 2) / 2 + lam * theta[1:] @ theta[1:] / 2 / len(y)

def log_loss(X, y, theta):
    return np.mean([np.logaddexp(0, -z if label == 1 else z) for z, label in zip(X @ theta, y)])
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return week_from(SOLUTION, tmp_path_factory.mktemp("course")).parent


@pytest.fixture
def course(made, tmp_path):
    """A copy of the folder that holds solution.py and week/, which was made from it."""
    return shutil.copytree(made, tmp_path / "course")


def graded(course, code, **options):
    work = write_files(course.parent, {"student/work.py": code}) / "student/work.py"
    return grade(work, course / "week/assignment.ini", **options)


def test_each_function_is_built_in_or_marked_against_the_solution_or_left_out_with_a_reason(made):
    assignment = load_assignment(made / "week/assignment.ini")
    tasks = {name: section.task for name, section in assignment.sections.items()}
    assert tasks == {
        "powers": "solution",
        "fit_curve": "solution",
        "penalised": "cost",
        "log_loss": "solution",
    }
    assert (
        "shuffled is left out: it is random" in assignment.text and "load_data is left out" in assignment.text
    )
    assert not assignment.warnings and "np." not in assignment.text


@pytest.mark.slow
def test_other_right_work_passes_and_a_wrong_helper_is_charged_once(made, host):
    grader = Grader(load_assignment(made / "week/assignment.ini"), seed=3)
    assert grader.grade(submission(WORK), host).passed
    wrong = edited(WORK, "range(degree + 1)", "range(degree)", "theta[1:] @ theta[1:]", "theta @ theta")
    result = grader.grade(submission(wrong), host)
    said = str(result)
    assert failed(result) == ["powers", "penalised"] and result.mistakes == ["penalised-intercept"], said
    assert "whisper" not in said and "vander" not in said


def test_the_starter_has_the_signatures_and_none_of_the_solution(course):
    starter = (course / "week/starter.py").read_text(encoding="utf-8")
    assert "def penalised(X, y, theta, lam=None):" in starter and "The columns 1, x, x²" in starter
    assert not any(word in starter for word in ["whisper", "vander", "pinv", "sqrt", "exp"])
    assert all(task.mistakes == ["unfilled"] for task in graded(course, starter).tasks)


def test_a_change_to_the_solution_changes_the_marks_and_the_fingerprint(course):
    before = assignment_digest(load_assignment(course / "week/assignment.ini"))
    write_files(course, {"solution.py": edited(SOLUTION, "-np.mean(y", "-np.sum(y")})
    assert assignment_digest(load_assignment(course / "week/assignment.ini")) != before
    assert failed(graded(course, WORK, tasks="log_loss")) == ["log_loss"]


def test_a_fault_in_the_solution_stops_the_run_and_costs_no_student(course):
    write_files(course, {"solution.py": edited(SOLUTION, "np.exp", "np.exq")})
    with pytest.raises(LinRegError, match=r"solution.py: \[log_loss\] it raises AttributeError"):
        graded(course, WORK)


def test_work_beside_the_solution_cannot_import_it(course):
    write_files(course, {"work.py": "from solution import *"})
    assert grade(course / "work.py", course / "week/assignment.ini").score == 0


@pytest.mark.slow
def test_the_sandbox_holds_the_solution_in_and_keeps_it_from_the_work(course, linreg):
    trace = course / "trace"
    leaves_a_trace = f"try: open({str(trace)!r}, 'w')\n    except OSError: pass\n    p = 1 /"
    write_files(course, {"solution.py": edited(SOLUTION, "p = 1 /", leaves_a_trace)})
    new = ["assignment", "new", course / "solution.py", course / "again", "--only", "log_loss"]
    assert linreg(*new)[0] == linreg("assignment", "check", course / "again/assignment.ini")[0] == 0
    peeks = f"def log_loss(X, y, theta):\n    print(open({str(course / 'solution.py')!r}).read()[:200])"
    assert "PermissionError" in str(graded(course, peeks, tasks="log_loss"))
    assert not trace.exists()
    assert graded(course, WORK, tasks="log_loss", sandbox=False).passed and trace.exists()


def test_the_bundle_grades_anywhere(course, tmp_path):
    write_files(tmp_path / "unpacked", bundle(load_assignment(course / "week/assignment.ini")))
    shutil.rmtree(course)
    work = write_files(tmp_path, {"work.py": WORK}) / "work.py"
    assert grade(work, tmp_path / "unpacked/assignment.ini").passed


@pytest.mark.slow
def test_check_shows_a_call_and_grades_the_solution(course, linreg):
    file = course / "week/assignment.ini"
    status, out, _ = linreg("assignment", "check", file)
    assert status == 0 and "powers(x, degree)\n    x = [" in out and "-> cost = " in out and "4/4" in out
    file.write_text(edited(file.read_text(), "half_mse", "mse\nsd = sample"))
    status, out, _ = linreg("assignment", "check", file)
    assert status == 1 and "FAIL penalised" in out and "Warning: [penalised] sd has no effect" in out


def test_check_needs_no_solution_and_points_out_an_x_that_is_a_table(linreg, tmp_path):
    write_files(tmp_path, {"a.ini": "[cost]\ncall = f(x, y, theta)"})
    status, out, _ = linreg("assignment", "check", tmp_path / "a.ini")
    assert status == 0 and "x = [[1, " in out and "ones_column = never" in out and "No solution" in out


@pytest.mark.slow
def test_a_parameter_without_a_role_is_named_with_the_line_to_add(linreg, tmp_path):
    code = "def clipped(y, y_pred, knob):\n    return abs(y - y_pred).clip(0, knob).mean()\n"
    write_files(tmp_path, {"s.ipynb": notebook(code), "w.py": edited(code, "0, knob", "0, 1")})
    file = tmp_path / "a/assignment.ini"
    assert "`input.knob = …`" in linreg("assignment", "new", tmp_path / "s.ipynb", tmp_path / "a")[1]
    status, _, err = linreg("assignment", "check", file)
    assert status == 2 and "[clipped]" in err and "`input.knob = …`" in err
    file.write_text(edited(file.read_text(), "# input.knob = ", "input.knob = 1, 0.5"))
    assert linreg("assignment", "check", file)[0] == 0 and not grade(tmp_path / "w.py", file).passed


@pytest.mark.parametrize("preset", ["epfl", "estimator", "ng-wb"])
def test_a_course_s_conventions_are_found(tmp_path, preset):
    expected = {
        section.call.steps[-1].names[0]: section for section in load_assignment(preset).sections.values()
    }
    solution = write_files(tmp_path, {"s.py": right(preset)}) / "s.py"
    write_files(tmp_path, {"a.ini": draft(solution, list(expected)).text(solution, tmp_path)})
    found = {s.call.steps[-1].names[0]: s for s in load_assignment(tmp_path / "a.ini").sections.values()}

    def conventions(section):
        return section.task, section.call.roles, section.call.form, section.scale, section.lam_factor

    assert {n: conventions(s) for n, s in found.items()} == {n: conventions(s) for n, s in expected.items()}


FOUND = """
import numpy as np
def blind(a, c, d):
    return np.mean((c @ d - a) ** 2)
def error(b, m, data):
    return sum((data.iloc[i].mark - m * data.iloc[i].hours - b) ** 2 for i in range(len(data)))
def own_ones(X, y):
    return np.linalg.pinv(np.c_[X, np.ones(len(y))]) @ y
def until(X, y, lr, tol, theta=None):
    t = np.zeros(X.shape[1]) if theta is None else theta
    while np.linalg.norm(g := X.T @ (X @ t - y)) >= tol:
        t = t - lr * g
    return t
def in_columns(X, y):
    return abs(X @ np.ones((X.shape[1], 1)) - y).mean()
def capped(y, y_pred, cap=1.0):
    return np.minimum(abs(y - y_pred), cap).mean()
def stale(y, tx, w, steps, gamma):
    for _ in range(steps):
        w = w + gamma * tx.T @ (e := y - tx @ w)
    return w, e @ e / 2
def one_prediction(row, coefficients):
    return coefficients[0] + sum(c * v for c, v in zip(coefficients[1:], row))
def hypothesis(x, theta):
    return np.dot(theta, x)
def one_gradient(x, y, theta):
    return x * (x @ theta - y)
class Curve:
    def __init__(self, degree):
        self.degree = degree
    def highest(self, x, degree):
        return x ** (degree + self.degree)
class Shrunk:
    def __init__(self, verbose=False, alpha=1.0):
        self.alpha = alpha
    def fit(self, X, y):
        self.beta = np.linalg.solve(X.T @ X + self.alpha * len(y) * np.eye(X.shape[1]), X.T @ y)
    def worst(self, X, y):
        return abs(X @ self.beta - y).max()

def cross_terms(x, y):
    table = np.column_stack([x, y, x * y])
    return table - table.mean(axis=0)
"""


@pytest.mark.slow
def test_running_tells_what_the_names_do_not(tmp_path):
    pytest.importorskip("pandas")
    found = draft(write_files(tmp_path, {"s.py": FOUND}) / "s.py")
    lines = {name: "; ".join(f"{k} = {v}" for k, v in keys.items()) for name, keys in found.sections.items()}
    for name, words in {
        "blind": ["task = cost", "blind(y, X, theta)"],
        "error": ["task = cost", "columns = hours, mark", "scale = sse"],
        "own_ones": ["task = normal_equation", "ones_column = never", "intercept = last"],
        "until": ["task = batch_descent", "theta?", "scale = half_sse", "stop = gradient"],
        "in_columns": ["task = solution", "shape = column"],
        "capped": ["task = solution", "input.cap = 1.0, 0.5"],
        "stale": ["task = solution", "(y, tx, w, steps, gamma)"],
        "cross_terms": ["task = solution", "cross_terms(x, y)"],
        "highest": ["Curve(degree).highest(x, degree)"],
        "one_prediction": ["task = solution", "input.row = example", "ones_column = never"],
        "hypothesis": ["task = solution", "input.x = example"],
        "one_gradient": ["input.x = example", "input.y = number"],
        "fit": ["task = ridge", "Shrunk(alpha=alpha).fit(X, y) -> theta=.beta", "lam_factor = m"],
        "worst": ["task = solution", ".fit(X, y).worst(X, y)"],
    }.items():
        assert all(word in lines[name] for word in words), lines[name]


def test_a_rate_may_be_called_a_and_one_example_has_no_order(tmp_path):
    code = """import numpy as np
def two_steps(X, y, a, m):
    x, slope = np.ravel(X), 100.0
    for _ in range(2):
        slope -= a * np.sum((slope * x - np.ravel(y)) * x) / m
    return slope
def spread(x, y, theta):
    return np.ravel(x * theta - y) ** 3
"""
    found = draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections
    assert found["two_steps"]["call"] == "two_steps(x, y, alpha, m) -> slope"
    assert found["spread"]["input.y"] == "number"


def test_a_matrix_beside_the_examples_does_not_take_their_place(tmp_path):
    code = "import numpy as np\ndef mixed(x, y, matrix):\n    return np.dot(x, y) * np.trace(matrix)\n"
    cases = draft(write_files(tmp_path, {"s.py": code}) / "s.py").cases["mixed"]
    assert "one_row" in {case.kind for case in cases}
    assert all(len(case["X"]) == len(case["y"]) for case in cases)


@pytest.mark.parametrize(
    ("said", "features"),
    [
        ("X has the ones and one feature.", "1"),
        ("The cost of a univariate fit.", "1"),
        ("X has at least one feature.", None),
        ("X has one feature in each column.", None),
    ],
)
def test_a_docstring_that_promises_one_feature_is_kept_to(tmp_path, said, features):
    code = f"import numpy\ndef cost(X, y, theta):\n    {said!r}\n    return ((X @ theta - y) ** 2).mean()"
    assert draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections["cost"].get("features") == features


RECORDING = """
import numpy as np
class Walker:
    def __init__(self, lr, steps):
        self.lr, self.steps, self.trail = lr, steps, []
    def fit(self, X, y):
        self.theta, self.widest = np.zeros(X.shape[1]), abs(X).max()
        for _ in range(self.steps):
            gaps = X @ self.theta - y
            self.trail.append(np.mean(gaps**2) / 2)
            self.theta = self.theta - self.lr * X.T @ gaps / len(y)
"""


def test_a_history_in_an_attribute_is_marked_and_shown_as_the_solution_records_it(tmp_path):
    write_files(tmp_path, {"s.py": RECORDING, "w.py": edited(RECORDING, "**2) / 2", "**2)")})
    text = draft(tmp_path / "s.py").text(tmp_path / "s.py", tmp_path)
    assert "history=.trail" in text and "history = before" in text and ".widest is not looked at" in text
    write_files(tmp_path, {"a.ini": text, "any.ini": edited(text, "history = before", "")})
    assert grade(tmp_path / "s.py", tmp_path / "a.ini").passed
    strict, lenient = (grade(tmp_path / "w.py", tmp_path / f).tasks[0].feedback for f in ("a.ini", "any.ini"))
    expected, got = re.findall(r"\.trail = \[(.*)\]", strict)
    assert 2 * float(expected) == pytest.approx(float(got)) and "final theta" not in strict
    assert f"before each update, which gives [{expected}]" in lenient


@pytest.mark.parametrize("name", ["ytilde", "y_model", "y2"])
def test_a_second_name_for_targets_may_be_the_predictions(tmp_path, name):
    code = f"import numpy\ndef slopes(X, y, {name}):\n    return X.T @ ({name} - y) / len(y)\n"
    code += f"def worst({name}, y):\n    return ({name} - y).max()\n"
    sections = draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections
    assert sections["slopes"]["task"] == "gradient" and "(predictions, y)" in sections["worst"]["call"]


def test_a_solution_on_lists_is_recognised_without_numpy(tmp_path):
    code = """def line(data):
    m, (x, y) = len(data), zip(*data)
    w = (m * sum(a * b for a, b in data) - sum(x) * sum(y)) / (m * sum(a * a for a in x) - sum(x) ** 2)
    return w, (sum(y) - w * sum(x)) / m
"""
    bare_python = tmp_path / "bare"
    venv.create(bare_python, symlinks=os.name != "nt")
    python = next(path for path in bare_python.glob("*/python*") if path.is_file())
    solution = write_files(tmp_path, {"s.py": code}) / "s.py"
    command = [python, "-m", "linreg_pure", "assignment", "new", solution, tmp_path / "a"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert "the built-in task normal_equation; arrays = lists" in done.stdout, done


def test_weights_are_not_taken_for_a_theta_that_the_cost_ignores(tmp_path):
    code = "import numpy as np\ndef f(y, y_pred, sample_weight):\n"
    code += "    return np.sum(sample_weight * (y - y_pred) ** 2) / np.sum(sample_weight)"
    keys = draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections["f"]
    assert (keys["task"], keys["call"]) == ("solution", "f(y, y_pred, sample_weight) -> result")


@pytest.mark.slow(4)
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("t", "t >= 0"),
        ("t", "z falls by a positive t"),
        ("tau", "tau is between 0 and 1"),
        ("beta", "beta > 0"),
        ("weight", "0 <= weight <= 1"),
        ("x_max", "x_max > 0"),
    ],
)
def test_a_guess_that_the_docstring_contradicts_is_left_to_the_instructor(tmp_path, name, said):
    code = f"import numpy as np\ndef f(z, {name}):\n    'Here {said}.'\n    return np.maximum(z - {name}, 0)"
    assert draft(write_files(tmp_path, {"s.py": code}) / "s.py").unknown == {"f": [name]}


def test_a_formula_by_cases_is_no_bound_and_a_gradient_may_ignore_its_theta(tmp_path):
    code = "import numpy as np\ndef relu(z):\n    'z for z > 0, else 0.'\n    return np.maximum(z, 0)\n"
    code += "def slope(X, y, y_pred, w):\n    return X.T @ (y_pred - y) / len(y)"
    sections = draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections
    assert sections["relu"]["input.z"] == "vector" and "bounds" not in sections["relu"]
    assert sections["slope"]["call"] == "slope(X, y, y_pred, w) -> gradient"


@pytest.mark.parametrize(
    ("said", "key"), [("X has its", None), ("X has no", "never"), ("Stop if X has a", "never")]
)
def test_a_docstring_may_say_that_x_has_its_ones(tmp_path, said, key):
    code = f"import numpy as np\ndef f(X):\n    '{said} column of ones.'\n"
    code += "    return np.diag(X @ np.linalg.pinv(X))"
    assert draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections["f"].get("ones_column") == key


def test_a_bound_on_the_weights_need_not_use_their_name(tmp_path):
    code = "def f(y, y_pred, sample_weight):\n    'Weights are positive.'\n"
    code += "    return sum(w * abs(a - b) for a, b, w in zip(y, y_pred, sample_weight))"
    assert (
        draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections["f"]["bounds"] == "sample_weight > 0"
    )


@pytest.mark.parametrize("name", ["n_params", "numFeatures", "weight_count", "mean_x", "y_bar"])
def test_a_count_or_a_summary_is_not_taken_for_what_it_is_of(tmp_path, name):
    code = f"import numpy as np\ndef f(y, y_pred, {name}):\n    return np.mean(abs(y - y_pred)) + 2 * {name}"
    assert draft(write_files(tmp_path, {"s.py": code}) / "s.py").unknown == {"f": [name]}


def test_weights_of_examples_are_not_taken_for_the_theta_of_a_turned_table(tmp_path):
    code = "def f(X, y, weights):\n    return X.T @ (weights * y)"
    keys = draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections["f"]
    assert keys["call"] == "f(X, y, sample_weight) -> result" and "examples" not in keys


def test_only_what_is_marked_as_solution_is_set(tmp_path):
    code = edited(RIGHT, "def normalEqn(X, y):\n", "def normalEqn(X, y):\n    ### BEGIN SOLUTION\n")
    assert list(draft(write_files(tmp_path, {"s.py": code}) / "s.py").sections) == ["normal_eqn"]


@pytest.mark.parametrize(
    ("name", "text", "options", "words"),
    [
        ("s.py", "x = 1", [], "defines no function"),
        ("s.py", "def f(X:\n    return X", [], "SyntaxError"),
        ("s.ipynb", "{", [], "cannot be read as a notebook"),
        ("s.py", "def f(X):\n    return 1 / 0", [], "ZeroDivisionError"),
        ("s.py", "def f(X):\n    return X", ["--only", "g"], "defines no g; it has f"),
    ],
)
def test_a_solution_that_cannot_be_used_leaves_nothing_behind(linreg, tmp_path, name, text, options, words):
    write_files(tmp_path, {name: text})
    status, _, err = linreg("assignment", "new", tmp_path / name, tmp_path / "a", *options)
    assert status == 2 and words in err and not (tmp_path / "a").exists()
