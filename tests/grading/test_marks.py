"""What work earns: the presets against their courses, stubs, seeds, and partial credit."""
# ruff: noqa: E501  (samples of work)

import pytest

from linreg_pure.grading.assignment.file import load_assignment, preset_names
from tests.grading.work import RIGHT, WHOLE, edited, failed, grader_for, right, scores, styles

SEEDS = range(40 if WHOLE else 4)
LISTS, EPFL, WB = right("reference"), right("epfl"), right("ng-wb")


def test_the_first_exercise_is_for_one_feature_and_its_second_half_for_several(mark, passes):
    code = """
        def computeCost(X, y, theta):
            return ((theta[0] + theta[1] * X[:, 1] - y) ** 2).mean() / 2
        def gradientDescent(X, y, theta, alpha, num_iters):
            b, w = theta
            for _ in range(num_iters):
                errors = b + w * X[:, 1] - y
                b, w = b - alpha * errors.mean(), w - alpha * (errors * X[:, 1]).mean()
            return [b, w]
    """
    assert scores(mark(code)) == {"cost": 2, "batch_descent": 4, "normal_equation": 0, "standardize": 0}
    renamed = edited(code, "computeCost", "computeCostMulti", "gradientDescent", "gradientDescentMulti")
    assert not any(passes(renamed, "ng-ex1-multi", tasks=(task,)) for task in ("cost", "batch_descent"))


def test_a_broken_predict_costs_points(mark):
    assert scores(mark(edited(right("estimator"), "return X @", "X @"), "estimator")) == {
        "batch_descent": 7,
        "predict": 0,
    }


def test_the_loss_after_no_steps_is_asked_for_where_the_course_does(mark):
    code = """
        def mean_squared_error_gd(y, tx, w, max_iters, gamma):
            loss = 0
            for _ in range(max_iters):
                w = w + gamma * (y - tx @ w) @ tx / len(y)
                loss = ((y - tx @ w) ** 2).mean() / 2
            return w, loss
    """
    without = load_assignment("epfl").text.replace("zero_steps = yes", "")
    assert [mark(code, text, tasks=("batch_descent",)).score for text in ("epfl", without)] == [0, 3]


def test_the_descent_that_a_course_hands_out_earns_nothing(mark):
    handout = (
        "def compute_cost(x, y, w, b):\n    return 0\ndef compute_gradient(x, y, w, b):\n    return 0, 0\n"
    )
    grade = mark(handout + WB[WB.index("def gradient_descent") :], "ng-wb")
    assert (grade.score, grade.max_score) == (0, 10) and not any(task.passed for task in grade.tasks)


@pytest.mark.parametrize(
    "body",
    [
        "return None",
        "return [0.0] * len(X[0])",
        "return y",
        "return X[0]",
        "return [sum(y)] * 2",
        "raise RuntimeError('to do')",
    ],
)
def test_a_stub_gets_no_stand_in(mark, body):
    code = f"def min_norm_solution(X, y):\n    {body}\n\ndef normal_equation(X, y):\n    return min_norm_solution(X, y)"
    assert mark(code, "reference", tasks=("min_norm_solution", "normal_equation")).score == 0


def test_a_missing_helper_gets_no_stand_in(mark):
    grade = mark("def predict(X, t):\n    return [r[0] for r in matmul(X, [[x] for x in t])]", "reference")
    assert grade.score == 0 and "relies on your matmul: write that first" in str(grade)


def test_a_real_attempt_that_lacks_its_return_gets_a_stand_in(mark):
    assert failed(mark(edited(RIGHT, "    return np.sum(", "    np.sum("))) == ["cost"]


def test_the_reference_hands_over_flat_lists_and_says_so(mark, passes):
    columns = styles("reference")["every vector a column, and elimination with the largest pivot"]
    assert not passes(columns, "reference", tasks=("normal_equation",))
    grade = mark("def predict(X, theta):\n    return X @ theta", "reference", tasks=("predict",))
    assert "np.array" in grade.tasks[0].feedback


INVERSE = """
def inverse(A):
    n = len(A)
    M = [row + [float(i == j) for j in range(n)] for i, row in enumerate(A)]
    for k in range(n):
        p = max(range(k, n), key=lambda i: abs(M[i][k]))
        M[k], M[p] = M[p], M[k]
        M[k] = [x / M[k][k] for x in M[k]]
        M = [row if i == k else [a - row[k] * b for a, b in zip(row, M[k])] for i, row in enumerate(M)]
    return [row[n:] for row in M]
"""
ONE_SIDED = "p = k\n        for i in range(k + 1, n): p = i if abs(M[i][k]) > M[p][k] else p"
SINGLE = "import numpy as np\ndef normalEqn(X, y):\n    X, y = np.float32(X), np.float32(y)\n    return "
NEAR_THE_EDGE = [
    ("reference", "inverse", INVERSE, {True}),
    ("reference", "inverse", edited(INVERSE, "abs(M[i][k])", "M[i][k]"), {False}),
    ("reference", "inverse", edited(INVERSE, "p = max(range(k, n), key=lambda i: abs(M[i][k]))", ONE_SIDED), {False}),
    ("ng-ex1", "normal_equation", SINGLE + "np.linalg.solve(X.T @ X, X.T @ y)", None),
    ("ng-ex1", "normal_equation", SINGLE + "np.linalg.lstsq(X, y)[0]", None),
    ("ng-ex1", "standardize", "featureNormalize = lambda X: ((X - (m := X.mean(0))) / ((s := X.std(0)) + 1e-6), m, s)", None),
]  # fmt: skip


@pytest.mark.parametrize(("preset", "task", "code", "expected"), NEAR_THE_EDGE, ids=range(len(NEAR_THE_EDGE)))
def test_a_mark_does_not_hang_on_the_seed(passes, preset, task, code, expected):
    marks = {passes(code, preset, seed, (task,)) for seed in SEEDS}
    assert len(marks) == 1 and expected in (marks, None)


def test_no_example_that_is_shown_has_an_error_of_zero():
    for seed in range(100 if WHOLE else 20):
        grader = grader_for.__wrapped__("ng-ex1", seed, ("cost",))
        case = grader.question(grader.sections[0]).cases[0]
        b, w = case["theta"]
        assert all(b + w * x != y for (_, x), y in zip(case["X"], case["y"]))


def test_no_preset_has_a_key_without_effect():
    assert not any(load_assignment(preset).warnings for preset in preset_names())


FIT = "[normal_equation]\ncall = least_squares(y, tx) -> w, loss\nscale = half_mse\npoints = 10\n"
DESCENT = "[batch_descent]\ncall = gradientDescent(X, y, theta, alpha, steps) -> theta, history\n"
DESCENT += "scale = half_mse\npoints = 10\n"
SOLVES = "import numpy as np\ndef least_squares(y, tx):\n    w = np.linalg.pinv(tx) @ y\n    return "
LOSS = "np.mean((tx @ w - y) ** 2) / 2"
UPHILL = edited(RIGHT, "theta - alpha", "theta + alpha")
SHARES = {
    "all or nothing by default": (DESCENT, UPHILL, 0),
    "a named mistake": (DESCENT + "partial = 0.5", UPHILL, 5),
    "its own share": (DESCENT + "partial = 0.5\npartial.sign-flipped = 0.2", UPHILL, 2),
    "its own share alone": (DESCENT + "partial.sign_flipped = 0.7", UPHILL, 7),
    "another mistake's share": (DESCENT + "partial.wrong-scale = 0.7", UPHILL, 0),
    "the lesser of two": (DESCENT + "partial = 0.5\npartial.wrong-scale = 0.9", edited(UPHILL, "(2 * m)", "m"), 5),
    "a share for all tasks": ("[assignment]\npartial = 0.25\n" + DESCENT, UPHILL, 2.5),
    "right work": (FIT + "partial = 0.5", SOLVES + f"w, {LOSS}", 10),
    "swapped results": (FIT + "partial = 0.5", SOLVES + f"{LOSS}, w", 5),
    "right theta, any loss": (FIT + "partial = 0.5", SOLVES + "w, 17", 5),
    "right theta, by its part": (FIT + "partial = 0.5\npartial.w = 0.8", SOLVES + "w, 17", 8),
    "right theta, by its role": (FIT + "partial.theta = 0.3", SOLVES + "w, None", 3),
    "right theta, no loss": (FIT + "partial.theta = 0.3", SOLVES + "w", 3),
    "right theta, by default": (FIT, SOLVES + "w, 17", 0),
    "right loss, by its part": (FIT + "partial.loss = 0.1", SOLVES + f"y, {LOSS}", 1),
    "a template": (FIT + "partial = 0.5", "def least_squares(y, tx):\n    raise NotImplementedError", 0),
    "nothing": (FIT + "partial = 0.5", "x = 1", 0),
    "no merit": (FIT + "partial = 0.5", "def least_squares(y, tx):\n    return tx.sum(0), y.sum()", 0),
    "the start handed back": (DESCENT + "partial = 0.5", "gradientDescent = lambda X, y, t, a, n: (t, [])", 0),
    "a forbidden call": (FIT + "partial = 0.5\nforbid = pinv", SOLVES + "w, 17", 0),
}  # fmt: skip


@pytest.mark.slow(4)
@pytest.mark.parametrize(("assignment", "code", "score"), SHARES.values(), ids=SHARES)
def test_partial_credit(mark, assignment, code, score):
    grade = mark(code, assignment)
    assert (grade.score, grade.passed) == (score, score == 10), str(grade)
    assert (f"This earns {score * 10:g}%" in str(grade)) == (0 < score < 10)
