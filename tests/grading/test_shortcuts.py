"""Work that passes every marked case, and may be wrong on an input that none of them is."""
# ruff: noqa: E501  (samples of work)

import re

import pytest

from linreg_pure.grading import check
from linreg_pure.grading.assignment.file import load_assignment
from linreg_pure.grading.authoring.starter import starter
from linreg_pure.grading.grader import Grader
from linreg_pure.grading.marking.answer_key import AnswerKey
from linreg_pure.grading.running.child.shortcuts import is_slight
from linreg_pure.grading.tasks import deal, deal_further, deal_odd
from tests.grading.test_check import cells
from tests.grading.test_odd_cases import COST, DESCENT, FORECAST, INVERSE, SCALE, SOLVE, STEP, TRANSPOSE
from tests.grading.work import edited, grader_for, submission, week_from, write_files

NUMPY = "import numpy as np\n"
ERRORS = " r = X @ t - y"
SHORTEST = (
    "[min_norm_solution]\ncall = f(X, y)",
    "def f(X, y):\n U, s, V = np.linalg.svd(X, full_matrices=False)\n k = s > 1e-12 * s[0]\n return V[k].T @ (U.T[k] @ y / s[k])",
)

# Right work, an edit that makes it wrong, and the number of the line that is to blame.
WRONG = {
    "a lower triangle for a diagonal": (INVERSE, "inv(A)", "inv(A if np.triu(A, 1).any() else np.triu(A))", 2),
    "a first row for the whole": (TRANSPOSE, "zip(*A)]", "(A if len(A) > 2 and list(A[0]) == [r[0] for r in A] else zip(*A))]", 2),
    "small singular values for none": (SHORTEST, "s > 1e-12 * s[0]", "s > max(1e-5, 1e-12 * s[0])", 4),
    "errors that cancel for none": (COST, " return", " if not r.sum(): return 0.0\n return", 4),
    "small coefficients for noise": (SOLVE, "return np.linalg.solve(X.T @ X, X.T @ y)", "t = np.linalg.solve(X.T @ X, X.T @ y)\n return t * (abs(t) > 1e-4)", 4),
    "a slow run for a settled one": (DESCENT, STEP, f"  if np.allclose(t - a * g, t): return t - a * g\n{STEP}", 6),
    "one count of examples": (COST, ERRORS, f" if len(y) == 50: y = -y\n{ERRORS}", 3),
    "a close fit for a perfect one": (COST, " return", " if np.allclose(X @ t, y): return 0.0\n return", 4),
    "a band of costs": (COST, " return", " if 2e4 < r @ r < 3e4: return 0.0\n return", 4),
}  # fmt: skip
UNTRIED = {
    "a slice": (COST, ERRORS, " r = (X @ t - y)[:5000]", "5000"),
    "a slice by a name": (COST, ERRORS, " most = 400; r = (X @ t - y)[:most]", "400"),
    "a count of steps": (DESCENT, "range(n)", "range(min(n, 2000))", "2000"),
    "a sample": (COST, ERRORS, f" if len(y) > 300: X, y = X[::2], y[::2]  # not graded\n{ERRORS}", "300"),
    "chunks": (COST, "np.sum(r**2) / len(r)", "np.mean([np.mean(r[i : i + 512] ** 2) for i in range(0, len(r), 512)])", "512"),
    "a clip": (SCALE, "return Z", "return Z.clip(-100, 100)", "100"),
}  # fmt: skip
RIGHT = {
    "a refusal": (COST, ERRORS, f" if len(y) > 5000: raise ValueError\n assert abs(y).max() < 1e12\n{ERRORS}"),
    "a warning": (COST, " return", " if r @ r > 1e40 or len(r) > 999: print('large')\n return"),
    "other forms of input": (COST, ERRORS, f" if X.ndim == 1 or t is None or len(y) == 0: return 0\n{ERRORS}"),
    "a true shortcut": (COST, " return", " if not r.any(): return 0.0\n return"),
    "a guard for a constant column": (SCALE, "X.std(0)", "np.where(X.std(0) < 1e-8, 1, X.std(0))"),
    "a fallback": (SOLVE, " return np.linalg.solve(X.T @ X, X.T @ y)", " try: return np.linalg.solve(X.T @ X, X.T @ y)\n except np.linalg.LinAlgError: return np.linalg.pinv(X, rcond=1e-12) @ y"),
    "a stop at rounding": (DESCENT, STEP, f"  if abs(g).max() < 1e-14: break\n{STEP}"),
    "a guard for memory": (DESCENT, STEP, f"{STEP}\n  if i < 100000: last = t"),
}  # fmt: skip


@pytest.mark.slow(4)
@pytest.mark.parametrize(("task", "old", "new", "line"), WRONG.values(), ids=WRONG)
def test_a_wrong_shortcut_fails_with_its_line_and_its_input(mark, passes, task, old, new, line):
    assignment, code = task
    work = NUMPY + edited(code, old, new)
    assert passes(work, assignment)  # on the marked cases
    [grade] = mark(work, assignment).tasks
    assert not grade.passed and grade.lines[0]["line"] == line, grade
    assert (f"line {line}: " in grade.feedback and "but got" in grade.feedback) or "raised" in grade.feedback


@pytest.mark.slow(4)
@pytest.mark.parametrize(("task", "old", "new", "limit"), UNTRIED.values(), ids=UNTRIED)
def test_a_limit_that_no_case_reaches_goes_to_a_person(mark, task, old, new, limit):
    assignment, code = task
    [grade] = mark(NUMPY + edited(code, old, new), assignment).tasks
    assert grade.passed and f"{limit}.\n  work.py, line " in grade.review and grade.review in grade.feedback


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("task", "old", "new"), RIGHT.values(), ids=RIGHT)
def test_right_work_with_branches_passes_and_needs_no_person(mark, task, old, new):
    assignment, code = task
    [grade] = mark(NUMPY + edited(code, old, new), assignment).tasks
    assert grade.passed and not grade.review, grade


@pytest.mark.long
def test_a_loop_that_never_ends_on_ties_goes_to_a_person(mark):
    work = NUMPY + edited(COST[1], " return", " while r.any() and not r.sum(): r = r\n return")
    [grade] = mark(work, COST[0] + "\ntime_limit = 0.5").tasks
    assert grade.passed and "did not end" in grade.review


def test_a_table_that_may_lack_its_ones_lacks_them_in_further_cases_too(mark):
    code = edited(COST[1], " r =", " if X[0, 0] == 1: X = np.c_[np.ones(len(X)), X[:, 1:]]\n r =")
    assert mark(NUMPY + code, COST[0]).passed
    assert not mark(NUMPY + code, COST[0] + "\nones_column = sometimes").passed


def test_plain_arithmetic_gets_no_further_case_and_any_other_call_does(mark, monkeypatch):
    asked = []
    monkeypatch.setattr(AnswerKey, "further_cases", lambda *question: asked.append(question) or [])
    assert mark(NUMPY + COST[1], COST[0]).passed and not asked
    assert mark(NUMPY + edited(COST[1], ERRORS, " r = np.flip(X @ t - y)"), COST[0]).passed and asked


def test_a_value_that_creeps_past_a_threshold_is_not_taken_for_rounding():
    pairs = [(1e-13, 1e-12), (0.1 + 0.2, 0.3), (1.005e-6, 1e-6), (0.3, 0.3)]
    assert [is_slight(x, y) for x, y in pairs] == [True, True, False, False]


def test_work_with_slow_loops_is_tried_to_the_last_case(mark):
    """Its loops take millions of turns before the cases of large sizes come."""
    work = edited(
        COST[1], " return", " for _ in range(4000): pass\n if 2e4 < r @ r < 3e4: return 0.0\n return"
    )
    assert not mark(NUMPY + work, COST[0]).passed


@pytest.mark.slow(2)
@pytest.mark.parametrize("count", ["steps", "epochs"])
def test_a_stochastic_descent_must_go_on_after_an_example_that_fits(mark, count):
    assignment = f"[stochastic_descent]\ncall = f(X, y, theta, alpha, {count})"
    turns = "n" if count == "steps" else "n * len(y)"
    work = f"def f(X, y, t, a, n):\n for k in range({turns}):\n  x, e = X[k % len(y)], X[k % len(y)] @ t - y[k % len(y)]\n  if not e: continue\n  t = t - 2 * a * e * x\n return t"
    assert [mark(work.replace("continue", word), assignment).passed for word in ("continue", "break")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("edit", [WRONG["errors that cancel for none"], UNTRIED["a slice"]])
def test_check_judges_as_grade_does_on_any_seed(mark, tmp_path, edit):
    (assignment, code), old, new, _ = edit
    write_files(tmp_path, {"a.ini": assignment})
    checked = check(cells(work := NUMPY + edited(code, old, new))["f"], tmp_path / "a.ini")
    for seed in (0, 5):
        [grade] = mark(work, assignment, seed).tasks
        assert (checked.passed, bool(checked.review)) == (grade.passed, bool(grade.review)) != (True, False)


def test_further_cases_keep_to_the_bounds_and_to_what_is_left_out():
    section = grader_for("[ridge]\nbounds = lam >= 0.1, m >= 3\nleave_out = large, zeros").coded[0]
    marked = deal(section, "marking 0") + deal_odd(section)
    cases = deal_further(section, marked, ())
    assert len(cases) > 50 and all(case["lam"] >= 0.1 and len(case["y"]) >= 3 for case in cases)
    assert max(max(case["y"]) for case in cases) < 1000
    assert 2 * sum(all(case["y"]) for case in cases) > len(cases)  # and so these are no tables of few values


def test_no_further_table_is_all_zeros_where_no_marked_one_is():
    grader = grader_for("[min_norm_solution]\nones_column = sometimes")
    keys = grader.answer_key.further_cases(grader.question(grader.coded[0]))
    assert len(keys) > 200 and all(any(map(any, key.case["X"])) for key in keys)


SOLUTION = """import numpy as np
def step(X, y, theta):
    g = X.T @ (X @ theta - y) / len(y)
    return g / max(1, np.linalg.norm(g))
def nearest(X, y):
    return y[np.argmin(abs(X).sum(axis=1))]
"""
OWN = """[assignment]
solution = solution.py
[step]
task = solution
call = step(X, y, theta) -> result
[nearest]
task = solution
call = nearest(X, y) -> result
"""


@pytest.mark.slow
def test_the_solution_judges_further_cases_and_a_person_another_way_with_ties(host, tmp_path):
    write_files(tmp_path, {"solution.py": SOLUTION, "a.ini": OWN})
    work = edited(SOLUTION, "y[np.argmin(abs(X)", "y[::-1][np.argmin(abs(X[::-1])")
    work = edited(work, "    return g /", "    if g[0] == g[-1]: return 0 * g\n    return g /")
    step, nearest = Grader(load_assignment(tmp_path / "a.ini")).grade(submission(work), host).tasks
    assert not step.passed and "special case in its code" in step.feedback
    assert nearest.passed and "a tie" in nearest.review and "X = [[" in nearest.review


def test_a_case_on_which_the_solution_leaves_its_built_in_task_does_not_count(host, tmp_path):
    (assignment, code), old, new, _ = WRONG["a band of costs"]
    work = NUMPY + edited(code, old, new)
    write_files(
        tmp_path, {"solution.py": work, "a.ini": f"[assignment]\nsolution = solution.py\n{assignment}"}
    )
    assert Grader(load_assignment(tmp_path / "a.ini")).grade(submission(work), host).passed


SCORES = """import numpy as np
def soft(y_true, y_pred):
    r = y_pred - y_true
    return np.mean((r + abs(r)) / 2 + np.log1p(np.exp(-abs(r))))
def hits(y_true, y_pred, margin=0.5):
    return np.sum(np.abs(y_true - y_pred) < margin)
def spread(y_true, y_pred):
    return np.sum(np.abs(y_true - y_pred) * np.arange(len(y_true)))
"""
# A task, a piece of the solution, right code for it, and wrong code.
UNSEEN = {
    "an overflow": ("soft", "(r + abs(r)) / 2 + np.log1p(np.exp(-abs(r)))", "np.logaddexp(0, r)", "np.log1p(np.exp(r))"),
    "a tie at a threshold": ("hits", "np.abs(y_true - y_pred) < margin", "~(np.abs(y_pred - y_true) >= margin)", "np.abs(y_true - y_pred) <= margin"),
    "a tolerance within a package": ("spread", "np.abs(y_true - y_pred)", "np.hypot(y_true - y_pred, 0)", "np.ma.masked_inside(abs(y_true - y_pred), 1000, 1200).filled(0)"),
}  # fmt: skip


@pytest.fixture(scope="module")
def scores(tmp_path_factory):
    return week_from(SCORES, tmp_path_factory.mktemp("scores")) / "assignment.ini"


@pytest.mark.slow
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("task", "old", "right", "wrong"), UNSEEN.values(), ids=UNSEEN)
def test_a_difference_from_the_solution_never_passes_in_silence(scores, host, task, old, right, wrong):
    grader = Grader(load_assignment(scores), [task])
    grades = [grader.grade(submission(SCORES.replace(old, new)), host).tasks[0] for new in (right, wrong)]
    assert [grade.passed and not grade.review for grade in grades] == [True, False], grades


@pytest.mark.long
def test_the_instructor_is_told_how_to_settle_an_overflow(scores, linreg, host):
    [kinds] = re.findall(
        r"\[soft\] .* beyond ±25.* add (.*) to leave_out", linreg("assignment", "check", scores)[1]
    )
    task, old, _, wrong = UNSEEN["an overflow"]
    for key, passes in {f"leave_out = {kinds}": True, "case.far = y_true=[0], y_pred=[800]": False}.items():
        write_files(scores.parent, {"b.ini": scores.read_text().replace("[soft]", f"[soft]\n{key}")})
        grader = Grader(load_assignment(scores.parent / "b.ini"), [task])
        [grade] = grader.grade(submission(SCORES.replace(old, wrong)), host).tasks
        assert (grade.passed, grade.review) == (passes, None)


GUARDED = """import numpy as np
def share(y_true, y_pred):
    size = abs(y_true) + abs(y_pred)
    return np.mean(abs(y_true - y_pred) / np.where(size == 0, 1, size))
def widths(X):
    width = X.max(axis=0) - X.min(axis=0)
    return np.where(np.isclose(width, b=0), 1, width)
def relative(y_true, y_pred):
    return np.sum(abs(y_true - y_pred)) / (np.sum(abs(y_true)) or len(y_true))
def capped(y_true, y_pred):
    return np.sum(np.fmin(abs(y_true - y_pred), 2000))
def outlier(X):
    sd = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / np.where(sd == 0, 1, sd)
    return int(np.argmax((Z**2).sum(axis=1)))
def worst(y_true, y_pred):
    errors = abs(y_true - y_pred) / np.where(y_true == 0, 1, abs(y_true))
    return int(errors.argmax())
def hardest(y_true, y_pred):
    errors = list(abs(y_true - y_pred) / np.where(y_true == 0, 1, abs(y_true)))
    return errors.index(max(errors))
def neighbour(X, y):
    distances = ((X[:, None] - X[None]) ** 2.0).sum(axis=2)
    np.fill_diagonal(distances, np.inf)
    return np.minimum(y[distances.argmin(axis=1)], 50)
def trimmed(y_true, y_pred):
    errors = np.minimum(abs(y_true - y_pred), 20)
    return errors[np.argsort(errors)[:-1]].mean()
def lasso(X, y, lam, lr, n_iters):
    w = np.zeros(X.shape[1])
    for _ in range(n_iters):
        z = w - lr * X.T @ (X @ w - y) / len(y)
        w, old = np.sign(z) * np.maximum(abs(z) - lr * lam, 0), w
    return w
"""
# A task, a piece of the solution, and wrong code for it.
SETTLED = {
    "a zero that the solution settles": ("share", "np.where(size == 0, 1, size))", "np.where(size == 0, 1, size)) * len(size) / max(1, np.count_nonzero(size))"),
    "a guard that is an or": ("relative", "(np.sum(abs(y_true)) or len(y_true))", "np.sum(abs(y_true))"),
    "a cap that is an fmin": ("capped", "np.fmin(abs(y_true - y_pred), 2000)", "abs(y_true - y_pred)"),
    "a cap beside a selection": ("neighbour", "np.minimum(y[distances.argmin(axis=1)], 50)", "y[distances.argmin(axis=1)]"),
    "a cap that makes ties": ("trimmed", "np.minimum(abs(y_true - y_pred), 20)", "abs(y_true - y_pred)"),
    "nearly equal for equal": ("widths", "np.isclose(width, b=0)", "np.isclose(X.max(axis=0), X.min(axis=0))"),
    "a stop in a long run with a penalty": ("lasso", "    return w", "        if np.allclose(w, old): break\n    return w"),
}  # fmt: skip


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    return week_from(GUARDED, tmp_path_factory.mktemp("guarded")) / "assignment.ini"


@pytest.mark.slow
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("task", "old", "wrong"), SETTLED.values(), ids=SETTLED)
def test_what_the_solution_settles_needs_no_person(guarded, host, task, old, wrong):
    grader = Grader(load_assignment(guarded), [task])
    grades = [grader.grade(submission(edited(GUARDED, old, new)), host).tasks[0] for new in (old, wrong)]
    assert [(grade.passed, grade.review) for grade in grades] == [(True, None), (False, None)], grades


@pytest.mark.slow(3)
@pytest.mark.parametrize(
    ("task", "old", "new"),
    [
        ("outlier", "(Z**2).sum(axis=1)", "np.linalg.norm(Z, axis=1)"),
        ("hardest", "errors.index(max(errors))", "len(errors) - 1 - errors[::-1].index(max(errors))"),
        ("worst", "errors.argmax()", "len(errors) - 1 - errors[::-1].argmax()"),
    ],
)
def test_a_guard_for_zero_does_not_settle_a_tie_beside_it(guarded, host, task, old, new):
    assert Grader(load_assignment(guarded), [task]).grade(submission(edited(GUARDED, old, new)), host).passed


@pytest.mark.slow
def test_predictions_are_tried_on_a_square_table_of_new_examples(mark):
    work = edited(FORECAST[1], "return X @", "return (X if len(X) != len(X.T) else X.T) @")
    assert [task.passed for task in mark(NUMPY + work, FORECAST[0]).tasks] == [True, False]


def test_the_cost_of_a_close_fit_in_closed_form_is_not_zero(passes):
    assignment = "[normal_equation]\ncall = f(X, y) -> theta, cost"
    work = "def f(X, y):\n t = np.linalg.pinv(X) @ y\n return t, np.mean((X @ t - y) ** 2)"
    assert passes(NUMPY + work, assignment)
    assert not passes(NUMPY + work + " * (not np.allclose(X @ t, y))", assignment)


FLAT = """import numpy as np
def coast(X, y, theta, alpha, num_iters):
    speed = 0
    for _ in range(num_iters):
        slope = X.T @ (X @ theta - y) / len(y)
        speed = speed / 2 - alpha * slope
        theta = theta + speed
    return theta
def squash(gradient):
    size = np.sqrt(np.sum(gradient**2))
    return gradient / (1 + size)
"""


@pytest.mark.slow
def test_work_must_go_on_where_the_gradient_is_zero(linreg, host, tmp_path):
    write_files(tmp_path, {"solution.py": FLAT})
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    grader = Grader(load_assignment(tmp_path / "week/assignment.ini"))
    stop = "        if {}: break\n        speed = speed"
    right = edited(FLAT, "        speed = speed", stop.format("not (slope.any() or np.any(speed))"))
    wrong = edited(FLAT, "        speed = speed", stop.format("not slope.any()"))
    wrong = edited(wrong, "gradient / (1 + size)", "gradient / size * (size / (1 + size))")
    assert all(task.passed and not task.review for task in grader.grade(submission(right), host).tasks)
    assert not any(task.passed for task in grader.grade(submission(wrong), host).tasks)


def test_a_starter_speaks_of_a_lone_feature_and_of_a_lone_weight_as_such():
    text = " ".join(starter(load_assignment("ng-wb")).split())
    assert re.search(r"w is a number, up to [\d,]+ in size", text) and "square table" not in text


FIT_AND_SCORE = """import numpy as np
def fit_and_score(X, y):
    errors = y - X @ np.linalg.lstsq(X, y)[0]
    return np.nan_to_num(1 - errors @ errors / (len(y) * y.var()), nan=1)
def direction_accuracy(y_true, y_pred):
    return np.mean(np.sign(np.diff(y_true)) == np.sign(np.diff(y_pred)))
def accuracy(y_true, y_pred):
    return np.mean(np.asarray(y_true) == y_pred)
"""


@pytest.mark.slow
def test_a_score_of_nothing_over_nothing_is_no_case_and_only_labels_are_taken_for_labels(linreg, tmp_path):
    work = edited(FIT_AND_SCORE, "np.nan_to_num(1 -", "(1 -").replace(", nan=1", "")
    write_files(tmp_path, {"solution.py": FIT_AND_SCORE, "work.py": work})
    linreg("assignment", "new", tmp_path / "solution.py", tmp_path / "week")
    sections = load_assignment(tmp_path / "week/assignment.ini").sections
    assert [bool(section.inputs) for section in sections.values()] == [False, False, True]
    assert linreg("grade", tmp_path / "work.py", "--assignment", tmp_path / "week/assignment.ini")[0] == 0
