"""The built-in tasks, under the inputs and conventions that courses have. Each has right and wrong work."""
# ruff: noqa: E501  (samples of work)

import re

import pytest

from linreg_pure import LinRegError
from linreg_pure.grading.assignment.file import parse_assignment
from linreg_pure.grading.tasks import TASKS
from linreg_pure.grading.tasks.task import Task
from tests.grading.work import ROOT, edited

STEP = "t = t - a * 2 * X.T @ (X @ t - y) / len(y)"
SETTLES = f"def f(X, y, t, a, n, tol):\n for _ in range(n):\n  old = t\n  {STEP}\n  if np.linalg.norm(t - old) < tol: break\n return t"
WLS = "def f(X, y, w):\n return np.linalg.solve(X.T * w @ X, X.T * w @ y)"
R2 = "def f(y, h):\n return 1 - ((y - h) ** 2).sum() / ((y - y.mean()) ** 2).sum()"

# The section, right work, and an edit that makes it wrong.
INPUTS = {
    "one feature": ("[cost]\ncall = f(X, y, theta)\nfeatures = 1", "f = lambda X, y, t: np.mean((t[0] + t[1] * X[:, 1] - y) ** 2)", "t[0] +", ""),
    "thirteen features": ("[normal_equation]\ncall = f(X, y)\nfeatures = 13", "f = lambda X, y: np.linalg.pinv(X.reshape(-1, 14)) @ y", "@ y", "@ -y"),
    "three columns to scale": ("[standardize]\ncall = f(X) -> X\nfeatures = 3", "f = lambda X: (X - X.mean(0).reshape(3)) / X.std(0)", "X.std(0)", "X.std()"),
    "a flat x beside a whole theta": ("[cost]\ncall = f(x, y, theta)\nones_column = never", "f = lambda x, y, t: np.mean((np.column_stack([np.ones(len(y)), x]) @ t - y) ** 2) * x.ndim", "np.ones", "np.zeros"),
    "the intercept last": ("[normal_equation]\ncall = f(X, y)\nones_column = never\nintercept = last", "f = lambda X, y: np.linalg.pinv(np.c_[X, y * 0 + 1]) @ y", "X, y * 0 + 1", "y * 0 + 1, X"),
    "a flat x in a class": ("[normal_equation]\ncall = L().fit(x, y) -> w=.tilt, b=.level", "class L:\n def fit(s, x, y): s.tilt, s.level = np.polyfit(x, y, 1)", "s.tilt, s.level", "s.level, s.tilt"),
    "a lower-case x in a class that wants a table": ("[normal_equation]\ncall = L().fit(x, y) -> .w, .b", "class L:\n def fit(s, x, y): s.b, *s.w = np.linalg.pinv(np.insert(x, 0, 1, axis=1)) @ y", "0, 1, axis", "0, 2, axis"),
    "a column y beside a flat x": ("[cost]\ncall = f(x, y, w, b)\nshape = column", "f = lambda x, y, w, b: ((w * x + b - y[:, 0]) ** 2).mean()", "+ b", "- b"),
    "examples as columns": ("[gradient]\ncall = f(X, y, w, b) -> dw, db\nexamples = columns", "f = lambda X, y, w, b: (2 * X @ (r := w.T @ X + b - y).T / X.shape[1], 2 * r.mean())", "shape[1]", "shape[0]"),
    "frames": ("[cost]\ncall = f(X, y, theta)\narrays = pandas", "f = lambda X, y, t: X.dot(t).sub(y).pow(2).mean()", ".mean()", ".sum()"),
    "named columns": ("[cost]\ncall = f(m, b, points)\narrays = pandas\ncolumns = km, price", "f = lambda m, b, d: ((m * d.km + b - d['price']) ** 2).mean()", "m * d.km + b - d['price']", "m * d.price + b - d.km"),
    "lists for either": ("[predict]\ncall = f(X, theta)\narrays = any", "f = lambda X, t: [sum(a * b for a, b in zip(x + [], t)) for x in X]", "a * b", "a + b"),
    "arrays for either": ("[predict]\ncall = f(X, theta)\narrays = any", "f = lambda X, t: X @ t", "X @ t", "X @ -t"),
    "predictions": ("[cost]\ncall = f(y, y_pred)", "f = lambda y, h: np.mean((y - h) ** 2)", "** 2", "** 4"),
    "a role by its key": ("[cost]\ncall = f(seen, y_pred)\ninput.seen = y", "f = lambda y, h: np.mean((y - h) ** 2)", "y - h", "y + h"),
    "a constructor with an alpha that is no penalty": ("[ridge]\ncall = R(lam).fit(X, y) -> .w", "class R:\n def __init__(s, alpha=0.1, lambda_=1): s.l = lambda_\n def fit(s, X, y): s.w = np.linalg.solve(X.T @ X + s.l * np.eye(len(X.T)), X.T @ y)", "= lambda_\n", "= alpha\n"),
    "a root": ("[cost]\ncall = f(y, y_pred)\ncost_scale = rmse", "f = lambda y, h: np.mean((y - h) ** 2) ** 0.5", " ** 0.5", ""),
    "points": ("[cost]\ncall = f(w, b, points)\nscale = sse", "f = lambda w, b, p: sum((y - w * x - b) ** 2 for x, y in p)", "x, y in", "y, x in"),
    "m given": ("[cost]\ncall = f(X, y, theta, m)", "f = lambda X, y, t, m: sum((X[i] @ t - y[i]) ** 2 for i in range(m)) / m", "range(m)", "range(m - 1)"),
    "one step": ("[batch_descent]\ncall = f(x, y, alpha, w, b) -> w, b", "f = lambda x, y, a, w, b: (w - 2 * a * np.mean((r := w * x + b - y) * x), b - 2 * a * r.mean())", "b - 2", "b + 2"),
    "a penalised cost": ("[cost]\ncall = f(X, y, theta, lam)\nscale = half_mse\npenalize_intercept = no", "f = lambda X, y, t, l: (sum((X @ t - y) ** 2) + l * sum(t[1:] ** 2)) / 2 / len(y)", "t[1:]", "t"),
    "a penalised descent": ("[batch_descent]\ncall = f(X, y, theta, alpha, steps, lam) -> theta\nlam_factor = m", f"def f(X, y, t, a, n, l):\n for _ in range(n): {STEP} - 2 * a * l * t\n return t", "2 * a * l", "a * l"),
    "a loss on another scale": ("[normal_equation]\ncall = f(X, y) -> w, loss\ncost_scale = sse", "f = lambda X, y: (t := np.linalg.pinv(X) @ y, sum((X @ t - y) ** 2))", "sum(", "np.mean("),
    "stopping on the step": ("[batch_descent]\ncall = f(X, y, theta, alpha, steps, tol) -> theta\nstop = step", SETTLES, "< tol", "< tol * a"),
    "stopping somehow": ("[batch_descent]\ncall = f(X, y, theta, alpha, steps, tol) -> theta", edited(SETTLES, "< tol", "< tol * a"), "break", "pass"),
    "stopping with no count": ("[batch_descent]\ncall = f(X, y, theta, alpha, tol) -> theta\nstop = cost", f"def f(X, y, t, a, tol):\n J = lambda: np.mean((X @ t - y) ** 2)\n while True:\n  old = J()\n  {STEP}\n  if old - J() < tol: return t", "< tol", "< tol / 1000"),
    "a start that may be None": ("[batch_descent]\ncall = f(X, y, alpha, steps, theta?) -> theta", f"def f(X, y, a, n, t):\n t = 0 * X[0] if t is None else t\n for _ in range(n): {STEP}\n return t", "0 * X[0]", "X[0]"),
    "a start at zero": ("[gradient]\ncall = f(X, y, theta)", "f = lambda X, y, t: 2 * X.T @ (X @ t - y) / len(y)", "len(y)", "len(y) if t.any() else None"),
    "a bare number": ("[cost]\ncall = f(X, y, theta)\nshape = column\nbare_numbers = yes", "f = lambda X, y, t: ((r := X @ t - y).T @ r)[0, 0] / len(y)", "[0, 0]", ""),
    "weights": ("[weighted_least_squares]\ncall = f(X, y, w)", WLS, "X.T * w @ y", "X.T @ y"),
    "a matrix of weights": ("[weighted_least_squares]\ncall = f(X, y, W)", "f = lambda X, y, W: np.linalg.inv(X.T @ W @ X) @ X.T @ W @ y", "@ W @ y", "@ y"),
    "R squared": ("[r2]\ncall = f(y, y_pred) -> r2", R2, "1 - ", "1 + "),
    "R squared of a theta": ("[r2]\ncall = f(X, y, theta)", "f = lambda X, y, t: 1 - np.mean((X @ t - y) ** 2) / y.var()", "var()", "var(ddof=1)"),
}  # fmt: skip


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("assignment", "code", "old", "new"), INPUTS.values(), ids=INPUTS)
def test_right_work_passes_and_wrong_work_fails(mark, passes, assignment, code, old, new):
    if "pandas" in assignment:
        pytest.importorskip("pandas")
    right = mark(f"import numpy as np\n{code}", assignment)
    assert right.passed, str(right)
    assert not passes(f"import numpy as np\n{edited(code, old, new)}", assignment)
    assert not parse_assignment(assignment, "").warnings


@pytest.mark.parametrize(
    ("task", "code", "id"),
    [
        ("weighted_least_squares(X, y, w)", edited(WLS, "return", "w = w * w; return"), "wrong-weights"),
        ("weighted_least_squares(X, y, w)", "f = lambda X, y, w: np.linalg.pinv(X) @ y", "wrong-weights"),
        ("r2(y, y_pred)", edited(R2, "y.mean()", "h.mean()"), "wrong-centre"),
        ("r2(y, y_pred)", edited(R2, "1 - ", ""), "unexplained-share"),
    ],
)
def test_the_mistakes_of_a_task_s_own_module_are_named(mark, task, code, id):
    name, _, arguments = task.partition("(")
    assert mark(f"import numpy as np\n{code}", f"[{name}]\ncall = f({arguments}").mistakes == [id]


def test_a_task_cannot_leave_out_what_bears_on_a_mark():
    with pytest.raises(TypeError, match="'cases', 'solver', and 'mistakes'"):
        Task(call="f(X) -> X", needs=["X"], gives="X", keys="", formula="")


@pytest.mark.parametrize("name", ["r2", "weighted_least_squares"])
def test_a_task_lives_in_one_module(name):
    files = (ROOT / "linreg_pure" / "grading").rglob("*.py")
    others = [f.name for f in files if re.search(rf"\b{name}\b", f.read_text("utf-8")) and f.stem != name]
    assert name in TASKS and not others


def test_a_wrong_helper_that_takes_points_is_charged_once(mark):
    assignment = "[one]\ntask = batch_descent\ncall = step(b, m, points, lr) -> b, w\n"
    assignment += "[all]\ntask = batch_descent\ncall = run(points, b, m, lr, steps) -> b, w"
    code = """
        def step(b, m, points, lr):
            misses = m * points[:, 0] + b - points[:, 1]
            return [b - lr * misses.mean(), m - lr * (misses * points[:, 0]).mean()]
        def run(points, b, m, lr, steps):
            for _ in range(steps):
                b, m = step(b, m, points, lr)
            return [b, m]
    """
    grade = mark(code, assignment)
    assert [(task.passed, task.mistakes) for task in grade.tasks] == [(False, ["wrong-scale"]), (True, [])]


def test_a_prediction_follows_the_task_that_its_fit_is_set_as():
    fit = "M(lr, epochs, seed).fit(X, y)"
    text = f"[predict]\ncall = {fit}.predict(X)\n[stochastic_descent]\ncall = {fit} -> .theta"
    assert parse_assignment(text, "").sections["predict"].call.solves == "stochastic_descent"


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("[cost]\nsd = sample", "[cost] sd has no effect"),
        ("[cost]\nlam_factor = m", "the call has no lam"),
        ("[normal_equation]\nscale = half_mse", "no cost to scale"),
        ("[assignment]\nreplacement = no\n[cost]", "[assignment] replacement"),
        ("[assignment]\npoints = 2\n[cost]\npoints = 3", "each task sets its own"),
        ("[cost]\ncall = f(X, y, w, b)\nones_column = always", "X has no ones"),
        ("[cost]\ncolumns = a, b", "arrays = pandas"),
        ("[cost]\ninput.k = X", "no such argument"),
        ("[cost]\ninput.y = labels", "deals its own inputs"),
        ("[cost]\ngoal = normal-equation", "task = derivation"),
        ("[cost]\npartial.cost = 0.5", "no other result"),
        ("[batch_descent]\nstop = step", "no tolerance"),
        ("[derivation]\ngoal = normal-equation\nforbid = sympy", "does not depend on it"),
        ("[ridge]\ncall = R(lam).fit(X, y) -> .w\n[predict]\ncall = R(lam).fit(X, y).at(X)\nlam_factor = m", "grades the fit"),
    ],
)  # fmt: skip
def test_a_key_that_has_no_effect_is_pointed_out(text, warning):
    [said] = parse_assignment(text, "").warnings
    assert warning in said


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[cost]\nfeatures = 0", "whole number from 1"),
        ("[cost]\nfeatures = 2\ncolumns = a, b", "columns names 1"),
        ("[cost]\npartial = 50%", "number from 0 to 1"),
        ("[cost]\npartial.wrong-scael = 1", "did you mean wrong_scale?"),
        ("[cost]\npartial.unfilled = 1", "earns a share"),
        ("[cost]\ncall = f(X, y?, theta)", "only the whole theta"),
        ("[batch_descent]\ncall = f(X, y, alpha)", "must include steps"),
        ("[derivation]", "needs a goal"),
        ("[derivation]\ngoal = goals/absent.txt", "there is no file"),
        ("[f]\ntask = solution\ncall = f(X)", "solution = FILE"),
        ("[assignment]\nsolution = absent.py\n[f]\ntask = solution\ncall = f(X)", "there is no"),
        ("[f]\ntask = solution\ncall = f(k)\ninput.k = open('x')", "[f] input.k: it must be a role"),
    ],
)
def test_a_mistake_in_a_new_key_is_named(text, words):
    with pytest.raises(LinRegError, match=re.escape(words)):
        parse_assignment(text, "")
