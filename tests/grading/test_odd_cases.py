"""Faults that small tables of tame floats hide, and right work in odd styles that odd cases must not fail."""
# ruff: noqa: E501  (samples of work)

from pathlib import Path

import pytest

from linreg_pure import LinRegError
from linreg_pure.grading.assignment.file import load_assignment, parse_assignment, read_section
from linreg_pure.grading.assignment.keys import SECTION_KEYS, read_values
from linreg_pure.grading.authoring.starter import about_inputs, starter
from linreg_pure.grading.diagnosis.account import swapped_parameters
from linreg_pure.grading.model import Facts
from linreg_pure.grading.tasks import deal_odd
from tests.grading.work import edited

COST = "[cost]\ncall = f(X, y, theta)", "def f(X, y, t):\n r = X @ t - y\n return np.sum(r**2) / len(r)"
LISTS = (
    "[cost]\ncall = f(X, y, theta)\narrays = lists",
    "def f(X, y, t):\n e = [(np.dot(x, t) - y[i]) ** 2 for i, x in enumerate(X)]\n return sum(e) / len(e)",
)
SCALE = (
    "[standardize]\ncall = f(X) -> X",
    "def f(X):\n Z = X.astype(float)\n Z[:] = (X - X.mean(0)) / X.std(0)\n return Z",
)
SOLVE = "[normal_equation]\ncall = f(X, y)", "def f(X, y):\n return np.linalg.solve(X.T @ X, X.T @ y)"
RIDGE = (
    "[ridge]\ncall = f(X, y, lam)",
    "def f(X, y, l):\n return np.linalg.solve(X.T @ X + l * np.eye(len(X.T)), X.T @ y)",
)
DESCENT = (
    "[batch_descent]\ncall = f(X, y, theta, alpha, steps) -> theta",
    "def f(X, y, t, a, n):\n J = lambda t: np.mean((X @ t - y) ** 2)\n for i in range(n):\n  g = 2 * X.T @ (X @ t - y) / len(y)\n  t = t - a * g\n return t",
)
MODEL = (
    "[normal_equation]\ncall = M().fit(X, y) -> .theta",
    "class M:\n theta = None\n def fit(s, X, y):\n  s.theta = np.linalg.pinv(X) @ y",
)
TRAINED = (
    "[batch_descent]\ncall = M().fit(X, y, alpha, steps) -> .theta\nrestarts = yes",
    "class M:\n def fit(s, X, y, a, n):\n  s.theta = 0.0 * X[0]\n  for _ in range(n): s.theta = s.theta - 2 * a * X.T @ (X @ s.theta - y) / len(y)",
)
TRANSPOSE = "[transpose]\ncall = f(A)", "f = lambda A: [r for r in zip(*A)]"
INVERSE = "[inverse]\ncall = f(A)", "f = lambda A: np.linalg.inv(A)"
SAMPLED = (
    "[stochastic_descent]\ncall = f(X, y, theta, alpha, epochs) -> theta",
    "def f(X, y, t, a, n):\n for _ in range(n):\n  for x, h in zip(X, y): t = t - 2 * a * (x @ t - h) * x\n return t",
)
WEIGHTED = (
    "[weighted_least_squares]\ncall = f(X, y, weights)",
    "def f(X, y, w):\n A = X.T * w @ X\n return np.linalg.solve(A, X.T * w @ y)",
)
FORECAST = (
    f"{MODEL[0]}\n[predict]\ncall = M().fit(X, y).predict(X)",
    f"{MODEL[1]}; s.X = X\n def predict(s, X):\n  return X @ s.theta",
)
BATCHES = (
    "[minibatch_descent]\ncall = f(X, y, theta, alpha, epochs, batch_size) -> theta",
    "def f(X, y, t, a, n, b):\n for i in [*range(0, len(y), b)] * n:\n  A = X[i : i + b]; t = t - 2 * a * A.T @ (A @ t - y[i : i + b]) / len(A)\n return t",
)
STEP = "  t = t - a * g"

# Right work, an edit that makes it wrong, and the words for the input that shows that.
HIDDEN = {
    "stores into integers": (SCALE, "X.astype(float)", "X.copy()", "integer type"),
    "clips z-scores": (SCALE, "return Z", "return Z.clip(-4, 4)", "outlier"),
    "takes a small SD for none": (SCALE, "X.std(0)", "np.maximum(X.std(0), 0.05)", "small values"),
    "takes a column with an offset for constant": (SCALE, "return Z", "return Z * ~np.isclose(X, X[0]).all(0)", "nearly agree"),
    "takes a small variance for none": (SCALE, "return Z", "return Z * (X.var(0) > 1e-6)", "small values"),
    "cuts off real directions": (SOLVE, "solve(X.T @ X, X.T @ y)", "pinv(X.T @ X, 1e-8) @ X.T @ y", "large integers"),
    "drops errors that are close": (COST, "r**2", "r**2 * ~np.isclose(X @ t, y)", "nearly perfect"),
    "clips errors": (COST, "r = X @ t - y", "r = np.clip(X @ t - y, -100, 100)", "large values"),
    "drops small errors": (COST, "r**2", "r**2 * (abs(r) > 1e-3 * abs(y))", "nearly perfect"),
    "divides by the errors that are not 0": (COST, "len(r)", "np.count_nonzero(r)", "a perfect fit"),
    "squeezes one example away": (COST, "r = X @ t - y", "r = np.squeeze(X @ t - y)", "single row"),
    "takes a wide table for one of full rank": (("[min_norm_solution]\ncall = f(X, y)", "def f(X, y):\n return np.linalg.pinv(X, 1e-12) @ y"), " return", " if len(X) < len(X[0]): return X.T @ np.linalg.solve(X @ X.T, y)\n return", "wide table"),
    "turns a square X": (COST, " r =", " if X.shape[1] == len(y): X = X.T\n r =", "square"),
    "looks at 100 examples": (COST, "r = X @ t - y", "r = (X @ t - y)[:100]", "many examples"),
    "looks at 10 features": (COST, "X @ t", "X[:, :10] @ t[:10]", "many features"),
    "finds a row by its value": (LISTS, "y[i]", "y[X.index(x)]", "repeated rows"),
    "skips a target of 0": (LISTS, "enumerate(X)", "enumerate(X) if y[i]", "zeros"),
    "turns X unless it is tall": (SOLVE, " return", " if len(X) <= len(X.T): X = X.T\n return", "square"),
    "turns a wide X": (RIDGE, " return", " if len(X) < len(X.T): X = X.T\n return", "single row"),
    "takes a penalty of 0 for none given": (RIDGE, "l *", "(l or 1) *", "penalty of 0"),
    "crashes at step 100": (DESCENT, STEP, f"{STEP}\n  if i == 99: print(cost)", "long run"),
    "stops at step 1000": (DESCENT, "range(n)", "range(min(n, 1000))", "long run"),
    "stops on the cost": (DESCENT, STEP, f"  if abs(J(t) - J(t - a * g)) < 1e-9: break\n{STEP}", ""),
    "stops on the gradient": (DESCENT, STEP, f"  if 0 < np.linalg.norm(g) < 1e-3: break\n{STEP}", "long run"),
    "halves a rate that is too large": (DESCENT, STEP, f"  if J(t - a * g) > 2 * J(t): a /= 2\n{STEP}", "cost rises"),
    "skips columns of 0 and 1": (SCALE, "return Z", "return np.where((X * X == X).all(0), X, Z)", "0 and 1"),
    "drops empty rows": (TRANSPOSE, "zip(*A)", "zip(*A) if any(r)", "row of zeros"),
    "drops small singular values": (INVERSE, "inv(A)", "pinv(A, 1e-3)", "nearly agree"),
    "takes a triangle for a diagonal": (INVERSE, "inv(A)", "inv(A if np.tril(A, -1).any() else np.tril(A))", ""),
    "takes a symmetric matrix for definite": (INVERSE, "inv(A)", "inv(A + 0 * np.linalg.cholesky(A) if len(A) > 1 and (A == A.T).all() else A)", ""),
    "takes 32 steps an epoch at most": (SAMPLED, "zip(X, y)", "zip(X[:32], y)", "many examples"),
    "goes on from the last fit": (TRAINED, "  s.theta = 0.0 * X[0]", "  s.theta = getattr(s, 'theta', 0 * X[0])", "fitted before"),
    "squares in 32 bits": (SOLVE, " return", " if X.dtype == int: X = X.astype('i4')\n return", "large integers"),
    "adds the penalty to integers": (RIDGE, "l * np.eye(len(X.T))", "(len(y) * l * np.eye(len(X.T))).astype(X.dtype) / len(y)", "integer type"),
    "gives y the type of X": (COST, "- y", "- y.astype(X.dtype)", "beside data that are floats"),
    "takes a small penalty for none": (RIDGE, "l *", "l * (l > 1e-4) *", "small penalty"),
    "stops when one slope is flat": (DESCENT, STEP, f"  if g.any() and not g.all(): break\n{STEP}", "right on ordinary"),
    "takes targets of 0 for none": (COST, " return", " if not y.any(): return 0.0\n return", "all 0"),
    "takes a small determinant for 0": (INVERSE, "inv(A)", "inv(A) * (abs(np.linalg.det(A)) > 1e-12)", "small values"),
    "judges a spread by another column's": (SCALE, "return Z", "return Z * (X.std(0) > 2e-5 * X.std(0).max())", "times the size"),
    "squeezes one column away": (SCALE, "X.std(0)", "np.squeeze(X).std(0)[:]", "single column"),
    "takes light data for none": (WEIGHTED, " return", " if A[-1, -1] < 1e-8 < X[:, -1] @ X[:, -1] / 10: return 0 * A[0]\n return", "weights and data"),
    "takes batches of 2 at least": (BATCHES, " for i", " b = max(b, 2)\n for i", "end of its range"),
    "keeps the width of the first fit": (TRAINED, "0.0 * X[0]", "np.zeros(vars(s).setdefault('n', len(X.T)))", "another shape"),
    "ignores a second fit": (MODEL, "  s.theta =", "  if s.theta is None: s.theta =", "fitted before"),
}  # fmt: skip
ODD_STYLES = {
    "recursion": (DESCENT[0], "def f(X, y, t, a, n):\n return f(X, y, t - 2 * a * X.T @ (X @ t - y) / len(y), a, n - 1) if n else t"),
    "a refusal to diverge": (DESCENT[0], edited(DESCENT[1], STEP, f"  if J(t - a * g) > 2 * J(t) + 1: raise ValueError\n{STEP}")),
    "a power of a matrix": (DESCENT[0], "def f(X, y, t, a, n):\n k = len(t); M = np.eye(k + 1); c = 2 * a / len(y)\n M[:k, :k] -= c * X.T @ X; M[:k, k] = c * X.T @ y\n return (np.linalg.matrix_power(M, n) @ np.append(t, 1))[:k]"),
    "the cost multiplied out": (COST[0], "f = lambda X, y, t: (t @ X.T @ X @ t - 2 * y @ X @ t + y @ y) / len(y)"),
    "a guard in the divisor": (SCALE[0], "f = lambda X: (X - X.mean(0)) / (X.std(0) + 1e-8)"),
    "a guard under the root": (SCALE[0], "f = lambda X: (X - X.mean(0)) / (X.var(0) + 1e-8) ** 0.5"),
    "a guard in R squared": ("[r2]\ncall = f(y, y_pred)", "f = lambda y, h: 1 - sum((y - h) ** 2) / (len(y) * y.var() + 1e-10)"),
    "the inverse of X'X by pinv": (SOLVE[0], "f = lambda X, y: np.linalg.pinv(X.T @ X) @ X.T @ y"),
    "the variance in one pass": (SCALE[0], "f = lambda X: (X - X.mean(0)) / ((X**2).mean(0) - X.mean(0) ** 2) ** 0.5"),
    "Cramer's rule": (SOLVE[0], "def f(X, y):\n A, b, det = X.T @ X, X.T @ y, np.linalg.det\n return [det(np.c_[A[:, :j], b, A[:, j + 1:]]) / det(A) for j in range(len(b))]"),
    "ridge in its dual form": (RIDGE[0], "f = lambda X, y, l: X.T @ np.linalg.solve(X @ X.T + l * np.eye(len(X)), y)"),
    "ridge as a taller table": (RIDGE[0], "f = lambda X, y, l: np.linalg.pinv(np.r_[X, l**0.5 * np.eye(len(X.T))]) @ np.r_[y, 0 * X[0]]"),
}  # fmt: skip


def own_section(call, keys=None):
    values = read_values("f", {"task": "solution", "call": f"{call} -> result", **(keys or {})}, SECTION_KEYS)
    return read_section("f", values, {}, [], Path())


def starter_of(text):
    return " ".join(starter(parse_assignment(text, "")).split())


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("task", "old", "new", "words"), HIDDEN.values(), ids=HIDDEN)
def test_a_hidden_fault_fails_and_its_input_is_named(mark, passes, task, old, new, words):
    assignment, code = task
    assert passes(f"import numpy as np\n{code}", assignment)
    [grade] = mark(f"import numpy as np\n{edited(code, old, new)}", assignment).tasks
    assert not grade.passed and words in grade.feedback.splitlines()[0], grade.feedback


@pytest.mark.parametrize(("assignment", "code"), ODD_STYLES.values(), ids=ODD_STYLES)
def test_right_work_in_an_odd_style_passes(mark, assignment, code):
    grade = mark(f"import numpy as np\n{code}", assignment)
    assert grade.passed, str(grade)


@pytest.mark.parametrize("slip", ["s.X if X.shape == s.X.shape else X", "X if len(X) > 1 else X.T"])
def test_a_model_predicts_for_any_count_of_new_examples(passes, slip):
    assignment, code = FORECAST
    works = [f"import numpy as np\n{edited(code, 'return X', f'return ({X})')}" for X in ("X", slip)]
    assert [passes(work, assignment) for work in works] == [True, False]


def test_no_case_is_outside_the_bounds_and_the_starter_gives_the_ranges(passes):
    assignment, code = RIDGE
    work = f"import numpy as np\n{edited(code, ' return', ' assert l > 0 and len(y) > 1; return')}"
    bounded = f"{assignment}\nbounds = lam > 0, m >= 2"
    assert [passes(work, text) for text in (assignment, bounded)] == [False, True]
    said, less = (starter_of(text) for text in (assignment, bounded))
    assert "lam is 0 to 2,500" in said and "X has 1 to 261 rows" in said
    assert "lam is 1e-06 to" in less and "X has 2 to 261 rows" in less and "penalty of 0" not in less


def test_what_no_course_asks_for_earns_a_remark_and_costs_nothing(mark):
    code = edited(DESCENT[1], STEP, "  t = t.copy(); t -= a * g")
    [grade] = mark(f"import numpy as np\n{code}", DESCENT[0]).tasks
    assert grade.passed and not grade.mistakes and "theta of an integer type" in grade.feedback


def test_a_kind_can_be_left_out_and_the_starter_says_which_there_are(passes):
    lenient = f"{SCALE[0]}\nleave_out = integers"
    assert passes(f"import numpy as np\n{edited(SCALE[1], 'X.astype(float)', 'X.copy()')}", lenient)
    said, less = (starter_of(text) for text in (SCALE[0], lenient))
    assert "integer type" in said and "integer type" not in less
    assert "throughout" not in said and "single row" not in said  # which have no SD


def test_a_preset_asks_for_integers_until_they_are_left_out(passes):
    code = "def featureNormalize(X):\n Z, mu, sd = X.copy(), X.mean(0), X.std(0)\n Z[:] = (X - mu) / sd\n return Z, mu, sd"
    lenient = edited(load_assignment("ng-ex1").text, "# leave_out", "leave_out")
    assert [passes(code, text, tasks=("standardize",)) for text in ("ng-ex1", lenient)] == [False, True]


def test_the_starter_allows_each_record_of_the_cost_that_passes():
    assert "before each step, or else after each" in " ".join(starter(load_assignment("ng-ex1")).split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[cost]\nleave_out = intgers", "must be one of"),
        ("[ridge]\nbounds = lam", "must compare"),
        ("[ridge]\nbounds = k > 1", "no setting k"),
        ("[cost]\ncase.a = y=[1]", "deals its own cases"),
        ("[f]\ntask = solution\ncall = f(y)\ncase.a = z=[1]", "no argument z"),
        ("[f]\ntask = solution\ncall = f(y)\ncase.a = [1]", "by name"),
    ],
)
def test_a_mistake_in_a_key_about_cases_is_named(text, words):
    with pytest.raises(LinRegError, match=words):
        parse_assignment(text, "")


def test_a_forbidden_call_is_charged_to_the_helper_alone(mark):
    assignment = f"[assignment]\nforbid = lstsq\n{SOLVE[0]}\n[twice]\ntask = normal_equation\ncall = g(X, y)"
    helper = "import numpy as np\ndef f(X, y):\n return np.linalg.lstsq(X, y)[0]\n"
    grade = mark(f"{helper}def g(X, y):\n return f(X, 2 * y) / 2", assignment)
    assert [task.passed for task in grade.tasks] == [False, True]
    assert not mark(
        f"{helper}def g(X, y):\n return f(X, y) / 2 + np.linalg.lstsq(X, y)[0] / 2", assignment
    ).score


def test_an_upper_bound_brings_no_setting_of_zero_or_less():
    cases = deal_odd(own_section("f(X, y, lam, tol)", {"bounds": "tol < 1, lam < 0.004"}))
    assert cases and all(case["tolerance"] > 0 for case in cases) and all(case["lam"] >= 0 for case in cases)


def test_each_of_three_flags_is_dealt_both_ways():
    cases = deal_odd(own_section("f(X, a, b, c)", {f"input.{flag}": "True, False" for flag in "abc"}))
    assert all({case[f"input.{flag}"] for case in cases} == {True, False} for flag in "abc")


def test_the_starter_asks_for_the_digits_of_the_strictest_task():
    assert "about 8 digits" in starter(
        parse_assignment("[trace]\ntolerance = 1e-3\n[matmul]\ntolerance = 1e-8", "")
    ).replace("\n", " ")


def test_the_starter_never_penalises_a_free_intercept():
    free = "\npenalize_intercept = no"
    assert "D is the identity." in starter_of(RIDGE[0])
    assert "identity with a 0 in the intercept's place" in starter_of(RIDGE[0] + free)
    assert "parameters other than the intercept" in starter_of("[cost]\ncall = f(X, y, theta, lam)" + free)
    assert "In this formula X" in starter_of(f"{RIDGE[0]}\nones_column = never")


def test_the_starter_marks_the_rough_inputs_and_says_that_theta_is_not_whole():
    said = starter_of(DESCENT[0])
    assert "marked with *, 5%" in said and "small values, near 0.001*" in said and "large values;" in said
    assert "theta is never of an integer type" in said and "never of" not in starter_of(SOLVE[0])


@pytest.mark.parametrize(
    ("call", "absent"), [("f(theta, lam)", "table"), ("f(A)", "feature"), ("f(y, y_pred)", "row")]
)
def test_the_kinds_speak_only_of_what_the_call_has(call, absent):
    section = own_section(call)
    assert not [case.words for case in deal_odd(section) if absent in case.words]


def test_the_starter_lists_the_values_of_an_option():
    section = own_section("f(X, y, k)", {"input.k": "2, 3, 5", "bounds": "2 <= k <= m"})
    assert "k is 2, 3, 5 or 7." in about_inputs(section, deal_odd(section))


@pytest.mark.parametrize(
    "clipped", ["np.clip(Z, -10, 10)", "np.minimum(Z, 2)", "np.where(Z > 2, 0, Z)", "Z[:100]"]
)
def test_a_limit_is_not_taken_for_a_fixed_size(mark, clipped):
    [grade] = mark(f"import numpy as np\n{edited(SCALE[1], 'return Z', f'return {clipped}')}", SCALE[0]).tasks
    assert not grade.passed and not grade.mistakes and "It takes the number" not in grade.feedback


def test_a_difference_is_shown_even_beyond_the_end_of_a_long_value(mark):
    code = edited(SCALE[1], "return Z", "return np.clip(Z, -10, 10)")
    assert "further on: X[260][" in mark(f"import numpy as np\n{code}", SCALE[0]).tasks[0].feedback


@pytest.mark.parametrize(
    ("names", "is_swapped"),
    [("X_train X_test", False), ("X X_new", False), ("train X", False), ("X_test X_train", True)],
)
def test_two_tables_are_said_to_be_swapped_only_if_they_are(names, is_swapped):
    section = own_section("f(X_train, X_test)")
    assert bool(swapped_parameters(section, Facts("f", parameters=tuple(names.split())))) == is_swapped


def test_batches_that_are_evened_out_fail(passes):
    assignment, code = BATCHES
    evened = edited(code, " for i", " b = -(-len(y) // -(-len(y) // b))\n for i")
    assert [passes(work, assignment) for work in (code, evened)] == [True, False]
