"""Each mistake is planted in a student-like solution, which shares no code with the catalogue's variants."""

import pytest

from linreg_pure.grading.tasks.mistakes import SUMMARIES
from tests.grading.work import NG_WIDE, RIGHT, ROOT, WHOLE, edited, failed, grader_for, right, styles

LISTS, WB, EPFL, MODEL = right("reference"), right("ng-wb"), right("epfl"), right("estimator")
LOOPS = styles("ng-ex1")["loops, theta alone, progress lines"]
COST = "np.sum((X @ theta - y) ** 2) / (2 * m)"
STEP = "theta = theta - alpha / m * X.T @ (X @ theta - y)"
NO_PENALTY_ON_B = "[ridge]\narrays = lists\npenalize_intercept = no"
FLAT_Y = "[assignment]\nscale = half_mse\nshape = flat\n[cost]\ncall = computeCost(X, y, theta) -> cost"
TEMPLATE = """
import numpy as np
def computeCost(X, y, theta):
    m = y.size
    J = 0
    return J
def gradientDescent(X, y, theta, alpha, num_iters):
    theta = theta.copy()
    J_history = []
    for i in range(num_iters):
        J_history.append(computeCost(X, y, theta))
    return theta, J_history
def normalEqn(X, y):
    pass
def featureNormalize(X):
    return X.copy(), np.zeros(X.shape[1]), np.zeros(X.shape[1])
"""


def ng(task, *changes, code=RIGHT):
    return NG_WIDE, task, edited(code, *changes)


def lists(task, *changes):
    return "reference", task, edited(LISTS, *changes)


def wb(task, *changes):
    return "ng-wb", task, edited(WB, *changes)


def epfl(task, *changes):
    return "epfl", task, edited(EPFL, *changes)


def model(*changes):
    return "estimator", "batch_descent", edited(MODEL, *changes)


PLANTED = {
    "wrong-scale": [
        (*ng("cost", "/ (2 * m)", "/ m"), "exactly twice the expected cost: this assignment divides by 2m"),
        (*ng("cost", "/ (2 * m)", "/ 2 * m"), "m² times"),
        (*ng("batch_descent", "alpha / m", "alpha"), "Each step is exactly m times"),
        (*lists("gradient", "2 * sum", "sum"), "half of"),
        (*epfl("ridge", "2 * m * lambda_", "lambda_"), "term is exactly 1/(2m) of"),
        (*epfl("normal_equation", "** 2) / 2", "** 2)"), "twice the expected cost"),
        (*epfl("stochastic_descent", "tx[[i]], w)", "tx[[i]], w) / len(y)"), "all examples"),
        (*model("errors / m", "errors * 2 / m", "sum() / m", "sum() * 2 / m"), "twice"),
    ],
    "fixed-size": [
        (*ng("cost", "    m = len(y)\n", "", "import numpy as np", "import numpy as np\nm = 97"), "global m"),
        (
            *ng("cost", "    m = len(y)\n", "", "as np", "as np\nm = len(np.loadtxt('absent.txt'))"),
            "m is not defined in the function",
        ),
        (*ng("cost", "m = len(y)", "m = size"), "line 4: m = size"),
        (*ng("cost", "    m = len(y)\n", ""), "NameError"),
        (*ng("cost", "m = len(y)", "m = 97"), "examples to be 97"),
        (*ng("cost", "/ (2 * m)", "/ 194"), "examples to be 97"),
        (*wb("gradient", "m = x.shape[0]\n    dw", "m = 47\n    dw"), "examples to be 47"),
        (*wb("cost", "m = x.shape[0]", "m = 3"), "examples to be 3"),
        (*ng("cost", "X @ theta", "X @ theta.reshape(3)"), "three parameters"),
        (*ng("standardize", "mu = X.mean(axis=0)", "mu = np.zeros(2) + X.mean(axis=0)"), "two columns"),
        (*ng("batch_descent", "range(1, len(theta))", "[1]", code=LOOPS), "two parameters"),
        (*ng("cost", "X @ theta", "theta[0] + theta[1] * X[:, 1]"), "two parameters"),
        (*ng("batch_descent", STEP, STEP.replace("X @ theta", "X @ theta.reshape(2)")), "two parameters"),
    ],
    "square-of-sum": [(*ng("cost", COST, "np.sum(X @ theta - y) ** 2 / (2 * m)"), "squares the sum")],
    "ignores-start": [
        (*ng("batch_descent", "history = []", "history, theta = [], np.zeros(X.shape[1])"), "zero"),
        (*wb("batch_descent", "costs, ws = [], []", "costs, ws, w, b = [], [], 0, 0"), "zero"),
    ],
    "step-count": [
        (*ng("batch_descent", "range(num_iters)", "range(1, num_iters)"), "one step too few"),
        (*model("range(self.n_iters)", "range(self.n_iters + 1)"), "one step too many"),
        (*lists("stochastic_descent", "range(epochs)", "range(epochs - 1)"), "one epoch too few"),
    ],
    "unfilled": [
        *(("ng-ex1", task, TEMPLATE, "not written") for task in ("cost", "batch_descent", "normal_equation")),
        ("ng-ex1", "standardize", TEMPLATE, "not written"),
        (
            "cs229",
            "normal_equation",
            "class LinearModel:\n  def fit(self, X, y):\n    'To do'",
            "not written",
        ),
    ],
    "missing-feature-factor": [
        (*wb("gradient", "error * x[i]", "error"), "xⱼ"),
        (*ng("batch_descent", "X.T @ (X @ theta - y)", "np.sum(X @ theta - y)"), "xⱼ"),
    ],
    "elementwise-inverse": [
        ("[inverse]", "inverse", "inverse = lambda A: A ** -1", "** -1"),
        (*ng("normal_equation", "np.linalg.inv(X.T @ X)", "(X.T @ X) ** -1"), "** -1"),
        (
            *epfl("normal_equation", "np.linalg.solve(tx.T @ tx, tx.T @ y)", "1 / (tx.T @ tx) @ tx.T @ y"),
            "1/x",
        ),
    ],
    "no-row-swap": [(*lists("inverse", "if abs(M[j][j]) < 1e-12", "if False"), "pivot")],
    "rounded": [
        (*ng("cost", COST, f"({COST}).round(4)"), "4 decimals"),
        (
            *ng("batch_descent", "X.T @ (X @ theta - y)", "np.around(X.T @ (X @ theta - y), 3)"),
            "rounds along",
        ),
        (*lists("inverse", "[x / pivot", "[round(x / pivot, 3)"), "rounds along"),
    ],
    "sequential-update": [
        (
            *ng("batch_descent", "errors[i] * X[i, j]", "(dot(X[i], theta) - y[i]) * X[i, j]", code=LOOPS),
            "old θ",
        ),
        (*wb("batch_descent", "alpha * db", "alpha * gradient_function(x, y, w, b)[1]"), "old θ"),
    ],
    "m-for-n": [
        (*ng("cost", "m = len(y)", "m = X.shape[1]"), "features"),
        (*model("m, n = X.shape", "m = n = X.shape[1]"), "features"),
    ],
    "skips-example": [
        (*wb("cost", "range(m)", "range(1, m)"), "first example"),
        (*lists("gradient", "for i in range(m))", "for i in range(m - 1))"), "last example"),
        (
            *lists("stochastic_descent", "for i in range(len(y)):", "for i in range(1, len(y)):"),
            "first example",
        ),
        (*lists("minibatch_descent", "(0, len(y), b", "(0, len(y) - batch_size + 1, b"), "leaves out"),
        (*epfl("stochastic_descent", "randint(len(y))", "randint(0, len(y) - 1)"), "last example"),
    ],
    "skips-parameter": [
        (
            *ng("batch_descent", "range(1, len(theta))", "range(1, len(theta) - 1)", code=LOOPS),
            "last parameter",
        ),
        (
            *lists("predict", "for j in range(len(theta)))", "for j in range(1, len(theta)))"),
            "first parameter",
        ),
    ],
    "sign-flipped": [
        (*ng("batch_descent", "X.T @ (X @ theta - y)", "X.T @ (y - X @ theta)"), "sign"),
        (*wb("gradient", "error = w * x[i] + b - y[i]", "error = y[i] - w * x[i] - b"), "sign"),
    ],
    "broadcast": [
        (*ng("cost", "X @ theta - y", "(X @ theta).reshape(-1, 1) - y.ravel()"), "column"),
        (FLAT_Y, "cost", edited(RIGHT, "X @ theta - y", "X @ theta.reshape(-1, 1) - y"), "column"),
        (
            *ng(
                "batch_descent",
                STEP,
                "theta = theta.reshape(X.shape[1], -1); " + STEP + ".T",
                ").T",
                ".ravel())",
            ),
            "column",
        ),
    ],
    "penalised-intercept": [(NO_PENALTY_ON_B, "ridge", LISTS, "intercept")],
}


@pytest.mark.slow(5)
@pytest.mark.parametrize("seed", range(10 if WHOLE else 1))
@pytest.mark.parametrize(
    ("mistake", "assignment", "task", "code", "words"),
    [pytest.param(id, *row, id=f"{id}-{k}") for id, rows in PLANTED.items() for k, row in enumerate(rows)],
)
def test_the_mistake_is_caught_and_named(mark, mistake, assignment, task, code, words, seed):
    grade = mark(code, assignment, seed, (task,))
    assert (grade.score, grade.mistakes) == (0, [mistake]), str(grade)
    assert words in grade.tasks[0].feedback


def test_every_mistake_is_planted_and_in_the_manual():
    assert {*PLANTED, "mutates-input"} <= set(SUMMARIES)
    manual = (ROOT / "docs" / "feedback.md").read_text(encoding="utf-8")
    assert all(f"`{id}`" in manual for id in SUMMARIES)


def test_changing_an_argument_is_a_remark_unless_the_assignment_charges(mark):
    code = edited(RIGHT, "theta = theta - alpha", "theta -= alpha")
    grade = mark(code)
    assert grade.score == grade.max_score and grade.mistakes == ["mutates-input"]
    strict = "[batch_descent]\ncall = gradientDescent(X, y, theta, alpha, steps) -> theta\nscale = half_mse\n"
    assert mark(code, strict + "points = 4\nmutation_penalty = 0.25").score == 3
    assert "the caller's weights;" in str(mark(code.replace("theta", "weights")))


UNNAMED = [
    (*ng("cost", "** 2", "** 3"), "expected cost = "),
    (*ng("cost", "(2 * m)", "(2 * m - 2)"), "expected cost = "),
    (*ng("cost", "(2 * m)", "(2 * m) * 1.00001"), "expected cost = "),
    (*ng("cost", COST, "1 // (2 * m) * np.sum((X @ theta - y) ** 2)"), "but got cost = 0"),
    (*ng("cost", COST, "np.nan * m"), "but got cost = nan"),
    (*ng("cost", COST, f"str({COST})"), "the text"),
    (*ng("cost", COST, f"complex({COST})"), "complex"),
    (*ng("cost", COST, "(X @ theta - y) ** 2 / (2 * m)"), "but got cost = ["),
    (*ng("cost", "return np.sum", "np.sum"), "but got cost = None"),
    (*ng("batch_descent", "theta = theta - alpha", "theta - alpha"), "expected theta"),
    (*ng("batch_descent", "computeCost(X, y, theta))", "0.0)"), "expected history"),
    (*ng("batch_descent", "        history.append", "    history.append"), "expected history"),
    (*ng("normal_equation", "inv(X.T @ X)", "inv(X.T @ X + 0.001 * np.eye(X.shape[1]))"), "expected theta"),
    (*ng("standardize", "X.std(axis=0)", "X.std()"), "expected sd"),
    (*ng("standardize", "/ sigma,", "/ X.std(axis=0, ddof=1),"), "expected X"),
    (*lists("min_norm_solution", "    basis = []", "    return ridge(X, y, 0.01)"), "expected theta"),
    (*lists("transpose", "range(len(A[0]))]", "range(len(A))]"), "expected matrix"),
    (*lists("stochastic_descent", "gradient([X[i]], [y[i]]", "gradient(X, y"), "no other order"),
    (*lists("stochastic_descent", "[X[i]], [y[i]]", "[X[0]], [y[0]]"), "no use of example 2, 3"),
    (*lists("ridge", "for j in range(len(A)):", "for j in range(1, len(A)):"), "penalises all"),
    (
        *epfl("normal_equation", "tx.T @ y)\n    return w, loss_of(y, tx, w)", "tx.T @ y)\n    return w"),
        "2 values",
    ),
    (*epfl("batch_descent", "return w, loss_of(y, tx, w)", "return loss_of(y, tx, w), w"), "wrong order"),
    (
        *epfl(
            "batch_descent",
            "w = w - gamma * slope(y, tx, w)\n    return w,",
            "v, w = w, w - gamma * slope(y, tx, w)\n    return w, loss_of(y, tx, v),",
        ),
        "before the last step",
    ),
    (
        *wb(
            "batch_descent",
            "cost_function, gradient_function, alpha, num_iters",
            "alpha, num_iters, cost_function, gradient_function",
        ),
        "It is called as",
    ),
    (*ng("normal_equation", "X.T @ y", "X.T * y"), "expected theta"),
    ("[matmul]", "matmul", "matmul = lambda A, B: A * B", "expected matrix"),
    (*ng("batch_descent", "return theta, history", "return history, theta"), "wrong order"),
    (*ng("standardize", "(X - mu) / sigma, mu, sigma", "mu, sigma, (X - mu) / sigma"), "wrong order"),
    (
        *epfl(
            "stochastic_descent",
            "w)\n    return w, loss_of(y, tx, w)\n\ndef least",
            "w)\n    return w, loss_of(y[[i]], tx[[i]], w)\n\ndef least",
        ),
        "one example only",
    ),
    ("estimator", "batch_descent", MODEL.replace(".weights", ".weight"), "It has weight"),
    (
        *lists("cost", "def predict(", "def predict(X, theta):\n    raise NotImplementedError\ndef idle("),
        "your predict",
    ),
    (*epfl("stochastic_descent", "tx[[i]], w)", "tx[[i]], w) * 0"), "expected w"),
    (*ng("normal_equation", "return np.linalg", "np.linalg"), "without returning"),
    (*lists("standardize", ", means, sds\n", "\n"), "It must return 3 values"),
    (*model("__init__", "_init_"), "write __init__"),
    (*model("def fit", "def fix"), "It has fix"),
    (*model("self.weights = np.zeros(n)", "self.weights = np.random.rand(n)"), "expected .weights"),
]


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("assignment", "task", "code", "words"), UNNAMED, ids=range(len(UNNAMED)))
def test_other_wrong_work_fails_with_an_account_and_no_name(mark, assignment, task, code, words):
    grade = mark(code, assignment, tasks=(task,))
    assert (grade.score, grade.mistakes) == (0, []), str(grade)
    assert words in grade.tasks[0].feedback


def test_one_shape_must_be_right_on_every_case(mark):
    code = edited(RIGHT, "    m = len(y)\n", "    m = len(y)\n    assert (y.ndim == 1) == (m % 2 == 1)\n")
    assert failed(mark(code, tasks=("cost",))) == ["cost"]


@pytest.mark.slow
def test_a_table_of_the_practice_answers_fails_under_another_seed(mark, passes):
    grader = grader_for(NG_WIDE, 0, ("cost",))
    question = grader.question(grader.sections[0])
    table = {
        str([key.case[role] for role in ("X", "y", "theta")]): key.expected("cost", key.answers[0])
        for key in question.keys + question.odd_keys
    }
    code = f"def computeCost(*given):\n    return {table}[str([part.tolist() for part in given])]"
    assert [passes(code, NG_WIDE, seed, ("cost",)) for seed in (0, 1)] == [True, False]
    assert not mark(code, NG_WIDE, 0, ("cost",)).passed  # nor does it have the further cases


HELPERS = [
    ng("cost", "/ (2 * m)", "/ m"),
    ng("cost", "m = len(y)", "m = lenght(y)"),
    wb("gradient", "dw / m, db / m", "dw, db"),
    lists("predict", "x[j] * theta[j]", "x[j] + theta[j]"),
    lists("inverse", "a - factor * b", "a + factor * b"),
    lists("gradient", "2 * sum", "sum"),
    ("cs229", "normal_equation", edited(right("cs229"), "X.T @ y)", "X.T @ y) * 2")),
]


@pytest.mark.slow(4)
@pytest.mark.parametrize(("assignment", "helper", "code"), HELPERS, ids=range(len(HELPERS)))
def test_a_wrong_helper_is_charged_once(mark, assignment, helper, code):
    grade = mark(code, assignment)
    assert failed(grade) == [helper], str(grade)
    assert any(f"relies on your {helper}" in task.feedback for task in grade.tasks)


def test_a_task_with_a_mistake_of_its_own_is_not_excused_by_a_helper(mark):
    grade = mark(edited(WB, "dw / m, db / m", "dw, db", "range(num_iters)", "range(num_iters - 1)"), "ng-wb")
    assert [task.mistakes for task in grade.tasks] == [[], ["wrong-scale"], ["step-count"]]
    assert failed(grade) == ["gradient", "batch_descent"]
    first = grade.tasks[2].feedback.splitlines()[0]
    assert first.endswith("What follows is said of it with a right gradient."), first


def test_functions_that_only_call_each_other_earn_nothing(mark):
    code = "normal_equation = lambda X, y: min_norm_solution(X, y)\n"
    code += "min_norm_solution = lambda X, y: normal_equation(X, y)"
    assert mark(code, "reference", tasks=("normal_equation", "min_norm_solution")).score == 0


@pytest.mark.parametrize("count", [150, 1000])
def test_the_search_for_a_fixed_size_ends_whatever_numbers_the_work_holds(mark, count):
    code = edited(MODEL, "lr, n_iters)", f"lr, n_iters={count})", "X @ self", "X.T @ self")
    assert mark(code, "estimator", tasks=("batch_descent",)).score == 0
    grade = mark(edited(WB, "m = x.shape[0]", f"m = {count}"), "ng-wb", tasks=("cost",))
    assert grade.mistakes == ["fixed-size"]
