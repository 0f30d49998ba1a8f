"""The cases reach each branch of the instructor's solution, and count only where it has one answer."""
# ruff: noqa: E501  (samples of work)

from pathlib import Path

import pytest

from linreg_pure.grading.assignment.file import load_assignment, read_section
from linreg_pure.grading.authoring.promises import stated_bounds
from linreg_pure.grading.grader import Grader
from linreg_pure.grading.running.session import opened_session
from tests.grading.work import edited, submission, week_from, write_files

SOLUTION = """
import numpy as np

def until_flat(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(np.mean((X @ theta - y) ** 2) / 2)
        if len(history) > 1 and history[-2] - history[-1] < 1e-8:
            break
    return theta, history

def descend(X, y, theta, alpha, num_iters):
    costs = []
    for step in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(np.mean((y - X @ theta) ** 2) / 2)
        if step % 100 == 0:
            print(step)
    return theta, costs

def clipped_step(X, y, theta, alpha):
    g = X.T @ (X @ theta - y) / len(y)
    if np.linalg.norm(g) > 100:
        g = g * 100 / np.linalg.norm(g)
    return theta - alpha * g

def unit_range(X):
    width = np.ptp(X, axis=0)
    return (X - X.min(axis=0)) / np.where(width == 0, 1, width)

def huber(y, y_pred, delta=1.0):
    r = np.abs(y - y_pred)
    return np.mean(np.where(r <= delta, r**2 / 2, delta * (r - delta / 2)))

def lasso_gradient(X, y, theta, lam):
    return X.T @ (X @ theta - y) / len(y) + lam * np.sign(theta)

def folds(X, y, k=2):
    errors = []
    for held in np.array_split(np.arange(len(y)), k):
        rest = np.setdiff1d(np.arange(len(y)), held)
        A, b = X[rest], y[rest]
        errors.append(np.mean((X[held] @ np.linalg.solve(A.T @ A, A.T @ b) - y[held]) ** 2))
    return np.mean(errors)

def fit_curve(x, y, degree):
    P = np.vander(x, degree + 1)
    return np.linalg.pinv(P) @ y

def log_loss(X, y, theta):
    p = 1 / (1 + np.exp(-X @ theta))
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))

def nearest(X, y, x_query):
    return y[np.argmin(((X - x_query) ** 2).sum(axis=1))]

def z_scores(X):
    sd = X.std(axis=0)
    sd[sd < 1e-12] = 1
    return (X - X.mean(axis=0)) / sd

def mae_gradient(X, y, theta):
    return X.T @ np.sign(X @ theta - y)

def any_fit(X, y):
    if np.linalg.matrix_rank(X) < X.shape[1]:
        return np.linalg.pinv(X) @ y
    return np.linalg.solve(X.T @ X, X.T @ y)

def known_error(y, y_pred):
    return np.abs(y - y_pred)[y != -999].max()
"""

# A task, and an edit of the solution.
WRONG = {
    "never stops": ("until_flat", "break", "pass"),
    "stops sooner": ("until_flat", "1e-8", "1e-7"),
    "stops later": ("until_flat", "1e-8", "1e-9"),
    "records the cost before the step": ("descend", "costs.append(np.mean((y - X @ theta) ** 2) / 2)", "costs.append(np.mean((y - X @ old) ** 2) / 2)", "for step in range(num_iters):", "for step in range(num_iters):\n        old = theta"),
    "does not clip": ("clipped_step", "> 100", "> np.inf"),
    "clips too late": ("clipped_step", "> 100", "> 200"),
    "has no guard": ("unit_range", "np.where(width == 0, 1, width)", "width"),
    "compares the square": ("huber", "r <= delta", "r**2 <= delta"),
    "has no sign for 0": ("lasso_gradient", "np.sign(theta)", "theta / np.abs(theta)"),
    "leaves out the guard of what is otherwise built in": ("z_scores", "sd[sd < 1e-12] = 1", "pass"),
    "takes an error of 0 as negative": ("mae_gradient", "np.sign(X @ theta - y)", "np.where(X @ theta > y, 1, -1)"),
    "takes only a wide X as singular": ("any_fit", "np.linalg.matrix_rank(X) <", "len(X) <"),
    "keeps the missing": ("known_error", "[y != -999]", ""),
}  # fmt: skip
RIGHT = {
    "another solver for the folds": ("folds", "np.linalg.solve(A.T @ A, A.T @ b)", "np.linalg.pinv(A) @ b"),
    "the normal equation for pinv": ("fit_curve", "np.linalg.pinv(P) @ y", "np.linalg.inv(P.T @ P) @ P.T @ y"),
    "a loss that cannot overflow": ("log_loss", "-np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))", "np.mean(np.logaddexp(0, X @ theta) - y * (X @ theta))"),
    "the last of equally near examples": ("nearest", "y[np.argmin(((X -", "y[::-1][np.argmin(((X[::-1] -"),
    "a guard with room for rounding": ("unit_range", "width == 0", "width < 1e-12"),
    "the other side of the threshold": ("huber", "r <= delta", "r < delta"),
}  # fmt: skip


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = week_from(SOLUTION, tmp_path_factory.mktemp("course"))
    return Grader(load_assignment(folder / "assignment.ini"), seed=7)


def is_passed(grader, host, task, code):
    section = grader.assignment.sections[task]
    with opened_session(submission(code), grader.assignment, [section], host, []) as session:
        return grader.verdict(session, section).passed


@pytest.mark.long
def test_work_is_held_to_what_the_solution_does_and_to_no_more(course, host):
    sections = course.assignment.sections
    assert [name for name in sections if sections[name].task != "solution"] == ["descend"]
    assert all(is_passed(course, host, task, SOLUTION) for task in sections)
    edits = WRONG | RIGHT
    passed = [
        name
        for name, (task, *edit) in edits.items()
        if is_passed(course, host, task, edited(SOLUTION, *edit))
    ]
    assert passed == list(RIGHT)


UNREACHED = """import numpy as np
def total(y):
    if len(y) == 17:
        return -1.0
    if y.ndim > 2:
        raise ValueError("too deep")
    return np.sum(y**3)
"""


@pytest.mark.slow
def test_a_line_that_no_case_reaches_is_named_until_an_input_reaches_it(linreg, tmp_path):
    write_files(tmp_path, {"solution.py": UNREACHED, "work.py": edited(UNREACHED, "-1.0", "np.sum(y**3)")})
    file, named = (
        tmp_path / "week/assignment.ini",
        "not ready: no case reaches a branch at solution.py, line 3.",
    )
    _, out, _ = linreg("assignment", "new", tmp_path / "solution.py", file.parent)
    assert named in out and "line 5" not in out
    status, out, _ = linreg("assignment", "check", file)
    assert status == 1 and named in out
    file.write_text(f"{file.read_text()}case.long = y={[2.5] * 17}\n")
    assert linreg("assignment", "check", file)[0] == 0
    assert "0/1" in linreg("grade", tmp_path / "work.py", "--assignment", file)[1]


def test_a_line_can_be_marked_as_not_graded(linreg, tmp_path):
    write_files(tmp_path, {"solution.py": edited(UNREACHED, "17:", "17:  # not graded")})
    assert "not ready" not in linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")[1]


def test_a_built_in_task_leaves_out_what_its_solution_was_not_written_for(linreg, tmp_path):
    code = "def scale(X):\n Z = X.copy()\n Z -= X.mean(0)\n return Z / X.std(0)"
    write_files(tmp_path, {"solution.py": f"import numpy\n{code}"})
    _, out, _ = linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    assert "built-in task standardize" in out and "leave_out = integers" in out
    assert "integer" not in (tmp_path / "week/starter.py").read_text().partition("def ")[2]


def test_work_that_follows_the_solution_is_not_failed_by_a_file_that_sets_a_plainer_task(linreg, tmp_path):
    call = "until_flat(X, y, theta, alpha, steps) -> theta, history"
    text = f"[assignment]\nsolution = solution.py\n[batch_descent]\nscale = half_mse\ncall = {call}"
    write_files(tmp_path, {"solution.py": SOLUTION, "work.py": f"# mine\n{SOLUTION}", "a.ini": text})
    assert "1/1" in linreg("grade", tmp_path / "work.py", "--assignment", tmp_path / "a.ini")[1]
    status, out, _ = linreg("assignment", "check", tmp_path / "a.ini")
    assert status == 1 and "differs from the built-in task batch_descent on an input with " in out


IN_ORDER = '''import numpy as np
def sgd(X, y, theta, alpha, {count}):
    """{said}"""
    for k in range({turns}):
        i = np.arange(len(y))[k % len(y)]
        theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]
    return theta
def minibatch(X, y, theta, alpha, {count}, batch_size):
    """{said}"""
    batches = np.split(np.arange(len(y)), range(batch_size, len(y), batch_size))
    for rows in (batches * {count}){cut}:
        theta = theta - alpha * X[rows].T @ (X[rows] @ theta - y[rows]) / len(rows)
    return theta
'''
EPOCHS = {"count": "epochs", "turns": "epochs * len(y)", "cut": ""}
STEPS = {"count": "max_iters", "turns": "max_iters", "cut": "[:max_iters]"}


@pytest.mark.slow(3)
@pytest.mark.parametrize(
    ("counting", "said", "is_free"),
    [(EPOCHS, "Go through the rows.", False), (STEPS, "No shuffling.", False), (EPOCHS, "You may shuffle.", True)],
)  # fmt: skip
def test_the_order_of_the_solution_is_held_to_unless_its_docstring_frees_it(
    linreg, host, tmp_path, counting, said, is_free
):
    code = IN_ORDER.format(said=said, **counting)
    write_files(tmp_path, {"solution.py": code})
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    grader = Grader(load_assignment(tmp_path / "week/assignment.ini"))
    assert [section.task for section in grader.coded] == ["stochastic_descent", "minibatch_descent"]
    backwards = code.replace("np.arange(len(y))", "np.arange(len(y))[::-1]")
    for task in ("sgd", "minibatch"):
        assert [is_passed(grader, host, task, work) for work in (code, backwards)] == [True, is_free]
    starter = " ".join((tmp_path / "week/starter.py").read_text().split())
    assert ("in any order" in starter, "in the order given" in starter) == (is_free, not is_free)


def test_a_solution_that_shuffles_allows_any_order_but_no_example_twice(linreg, host, tmp_path):
    code = "import numpy as np\ndef sgd(X, y, theta, alpha, epochs):\n for _ in range(epochs):\n  for i in np.random.permutation(len(y)): theta = theta - alpha * (X[i] @ theta - y[i]) * X[i]\n return theta"
    write_files(tmp_path, {"solution.py": code})
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    grader = Grader(load_assignment(tmp_path / "week/assignment.ini"))
    picks = ["range(len(y))", "np.random.choice(len(y), len(y))"]
    works = [edited(code, "np.random.permutation(len(y))", pick) for pick in picks]
    assert [is_passed(grader, host, "sgd", work) for work in works] == [True, False]


PAIRS = '''import numpy as np
def gaps(X):
    """X with each column less the one before: the pairs (0, 1), (1, 2) and so on."""
    columns = [X]
    for j in range(1, X.shape[1]):
        columns.append(X[:, j] - X[:, j - 1])
    return np.column_stack(columns)
'''


def test_a_pair_of_numbers_is_no_shape_and_a_loop_that_is_never_entered_is_named(linreg, tmp_path):
    write_files(tmp_path, {"solution.py": PAIRS})
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    file = tmp_path / "week/assignment.ini"
    assert "features" not in file.read_text() and linreg("assignment", "check", file)[0] == 0
    file.write_text(f"{file.read_text()}features = 1\n")
    status, out, _ = linreg("assignment", "check", file)
    assert status == 1 and "no case reaches a branch at solution.py, line 5." in out


@pytest.mark.slow(3)
@pytest.mark.parametrize(
    ("test", "named"),
    [("len(y) > 100", "an input with many examples"), ("len(y) == 23", "X = [[1.0, "), ("y[-1] == -77", "X = [[1.0, ")],
)  # fmt: skip
def test_a_solution_that_is_nearly_a_built_in_task_is_shown_where_it_differs(linreg, tmp_path, test, named):
    code = (
        f"import numpy\ndef cost(X, y, theta):\n if {test}: return 0.0\n return ((X @ theta - y) ** 2).mean()"
    )
    write_files(tmp_path, {"solution.py": code})
    out = linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")[1]
    assert f"It is the task cost, but not on {named}" in out


def test_nothing_between_solution_markers_is_handed_out(linreg, tmp_path):
    text = "Cubes.\n\n    ### BEGIN SOLUTION\n    whisper\n    ### END SOLUTION\n    Add them.\n    "
    write_files(
        tmp_path, {"solution.py": f'import numpy\ndef total(y):\n    """{text}"""\n    return sum(y**3)'}
    )
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    starter = (tmp_path / "week/starter.py").read_text()
    assert "Cubes." in starter and "Add them." in starter
    assert "whisper" not in starter and "SOLUTION" not in starter


QUESTIONS = '''"""Week 3. All data are finite."""
import numpy as np

def huber(y, y_hat, delta=1.5):
    a = np.abs(y - y_hat)
    return np.mean(np.where(a <= delta, a**2 / 2, delta * (a - delta / 2)))

def explained(y, y_hat):
    """R squared. Do not change the order of y."""
    if np.all(y == y[0]):
        return 0.0
    return 1 - np.sum((y - y_hat) ** 2) / np.sum((y - np.mean(y)) ** 2)

def spreads(X):
    return np.where(np.ptp(X, axis=0) == 0, 1, np.ptp(X, axis=0))

def shrink(theta, max_iter):
    return theta / 2**max_iter, max_iter

def centred(X):
    """Return Z = (X - mu) / 2, and then mu.
    Do not modify X."""
    mu = X.mean(axis=0)
    return (X - mu) / 2, mu

def cost(X, y, theta):
    """Use no loop. Never change X or y."""
    return np.mean((X @ theta - y) ** 2)

def powers(x, degree):
    return np.asarray(x, float)[:, None] ** np.arange(degree + 1)

def smoothed(y, beta=0.9):
    """An average in which the past decays. beta is in [0, 1)."""
    return np.array([sum(beta**k * y[i - k] for k in range(i + 1)) for i in range(len(y))])

def moving(y, window=3):
    """The mean of each run, for 1 <= window <= len(y)."""
    return np.convolve(y, np.ones(window) / window, "valid")

def prepared(X, center=True, scale=True):
    return (X - center * X.mean(axis=0)) / (1 + scale)

def halves(X, y):
    return y[: len(y) // 2].sum() * X[len(y) // 2 :].sum()

def middle(y, y_hat):
    return np.median(np.abs(y - y_hat))

class Mean:
    """It predicts the mean of the cubes."""
    def fit(self, y):
        # BEGIN_HIDDEN
        """whisper"""
        # END_HIDDEN
        self.level = np.mean(y**3)
        return self
'''
# A task, a piece of the solution, other right code for it, and wrong code.
BOUNDARIES = {
    "an error of just delta": ("huber", "np.where(a <= delta, a**2 / 2,", "(a < delta) * a**2 / 2 + (a >= delta) * (", "(a < delta) * a**2 / 2 + (a > delta) * ("),
    "a perfect fit of a constant": ("explained", "np.all(y == y[0])", "np.ptp(y) == 0", "np.ptp(y) == 0 and (len(y) == 1 or any(y != y_hat))"),
    "small data": ("explained", "np.all(y == y[0])", "y.std() < 1e-12", "np.isclose(y.var(), 0)"),
    "one constant column of several": ("spreads", "np.ptp(X, axis=0) == 0", "(X == X[0]).all(0)", "(X == X[0]).all()"),
    "no steps": ("shrink", "2**max_iter,", "2.0**max_iter,", "2 ** max(1, max_iter),"),
    "a degree of 0": ("powers", "degree + 1", "1.0 + degree", "max(degree, 1) + 1"),
    "powers of large integers": ("powers", "np.asarray(x, float)", "(1.0 * x)", "x"),
    "an option of 0": ("smoothed", "beta**k", "pow(beta, k)", "(beta or 0.9)**k"),
    "an option near its limit": ("smoothed", "beta**k", "min(beta, 1)**k", "min(beta, 0.95)**k"),
    "a count as large as m": ("moving", "/ window", "/ min(window, len(y))", "/ min(window, max(4, len(y) - 1))"),
    "one flag without the other": ("prepared", "1 + scale", "2 if scale else 1", "1 + center"),
    "rows that repeat far apart": ("halves", "X[len(y) // 2 :]", "X[np.arange(len(y)) >= len(y) // 2]", "X[len(y) // 2 :][(X[len(y) // 2 :] != X[0]).any(1) | (len(y) != 7) | (X[0] % 1 == 0).all()]"),
    "some errors of 0": ("middle", "np.abs(y - y_hat))", "sorted(abs(y - y_hat)))", "[e for e in abs(y - y_hat) if e] or [0])"),
    "the caller's X": ("centred", "return (X - mu) / 2", "X = X - mu; return X / 2", "X = np.asarray(X, float); X -= mu; return X / 2"),
}  # fmt: skip


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    return week_from(QUESTIONS, tmp_path_factory.mktemp("questions"))


@pytest.mark.slow(4)
@pytest.mark.sweep(4)
@pytest.mark.parametrize(("task", "old", "right", "wrong"), BOUNDARIES.values(), ids=BOUNDARIES)
def test_work_is_held_to_what_the_solution_settles_at_a_boundary(week, host, task, old, right, wrong):
    grader = Grader(load_assignment(week / "assignment.ini"), [task])
    grades = [grader.grade(submission(edited(QUESTIONS, old, new)), host) for new in (right, wrong)]
    assert [(grade.passed, grade.score) for grade in grades] == [(True, 1), (False, 0)]


@pytest.mark.parametrize(
    ("docstring", "bounds"),
    [
        ("For 2 <= k <= m and lam > 0.", "k >= 2, k <= m, lam > 0"),
        ("lam is positive, and k is a whole number, 1 or more.", "lam > 0, k >= 1"),
        ("If the norm is above `lam` (> 0), clip. There are n ≥ 3 rows.", "lam > 0, m >= 3"),
        ("lam may be 0. lam: non-negative.", "lam >= 0"),
        ("lam is not negative.", "lam >= 0"),
        ("If lam > 0.05, shrink. Here k <= m - 1, and |r| <= lam.", ""),
        ("lam > 100", ""),  # no ordinary case is within that
    ],
)
def test_a_docstring_gives_the_bounds(docstring, bounds):
    keys = {"task": "solution", "call": "f(y, lam, k) -> result", "input.k": (2, 3)}
    section = read_section("f", keys, {}, [], Path())
    assert ", ".join(stated_bounds(docstring, section, ["y", "lam", "k"])) == bounds


def test_an_or_between_two_checks_of_the_input_is_no_branch_to_reach(linreg, tmp_path):
    code = "import numpy as np\ndef f(y, y_pred):\n bad = np.isnan(y).any() or np.isnan(y_pred).any()\n"
    code += " if bad: raise ValueError\n return np.sum((y - y_pred) ** 3)"
    text = "[assignment]\nsolution = s.py\n[f]\ntask = solution\ncall = f(y, y_pred)"
    write_files(tmp_path, {"a.ini": text, "s.py": code})
    assert linreg("assignment", "check", tmp_path / "a.ini")[0] == 0


def test_a_random_number_may_have_a_bound(linreg, tmp_path):
    text = "[assignment]\nsolution = s.py\n[f]\ntask = solution\ncall = f(y, d)\n"
    text += "input.d = positive\nbounds = d > 0"
    write_files(tmp_path, {"a.ini": text, "s.py": "def f(y, d):\n return sum(y) / d"})
    assert linreg("assignment", "check", tmp_path / "a.ini")[0] == 0


def test_a_flag_or_a_named_attribute_of_a_model_is_graded(linreg, tmp_path):
    fit = "def fit(self, X, y):\n  'Set coef_.'\n  c = y.mean() if self.c else 0\n  self.coef_ = np.linalg.pinv(X) @ (y - c)"
    code = f"class M:\n def __init__(self, center=False): self.c = center\n {fit}\n def predict(self, X): return X @ self.coef_"
    write_files(tmp_path, {"solution.py": f"import numpy as np\n{code}"})
    _, out, _ = linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    assert "not ready" not in out and "M(center).fit(X, y) -> .coef_" in out


def test_changing_an_argument_is_charged_only_where_the_text_is_clear(week):
    assignment = load_assignment(week / "assignment.ini")
    assert [name for name, s in assignment.sections.items() if s.mutation_penalty] == ["centred"]
    assert "Then add mutation_penalty = 1.\n[cost]" in assignment.text


@pytest.mark.slow
def test_the_question_reaches_the_starter_whole_and_again_from_the_file(week, linreg, tmp_path):
    linreg("assignment", "new", week / "assignment.ini", tmp_path / "again")
    texts = ["All data are finite.", "Z = (X - mu) / 2, and then mu.", "Use no loop.", "mean of the cubes"]
    texts += ["beta is 0 to 0.99"]
    for folder in (week, tmp_path / "again"):
        starter = (folder / "starter.py").read_text(encoding="utf-8")
        assert all(text in " ".join(starter.split()) for text in texts) and compile(
            starter, "starter.py", "exec"
        )
        assert "whisper" not in starter and "result_1" not in starter
