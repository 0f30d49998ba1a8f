"""Small automatic changes to right solutions lose points, unless they change nothing.

Whether one changes anything is decided apart from the grader: the mutant and the original are run here,
on other data. CI tries every twelfth mutant; LINREG_WHOLE=1 tries them all.
"""

import ast

import numpy as np
import pytest

from linreg_pure.grading.diagnosis import account
from linreg_pure.grading.marking.credit import Diagnosis
from tests.grading import slips
from tests.grading.work import PRESETS, WHOLE, right

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def marks_only(monkeypatch):
    monkeypatch.setattr(account, "diagnose", lambda *_: Diagnosis())


def changes(node):
    yield from slips.changes(node)
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield ast.Pass()


def mutants(code):
    """Each as the name of the changed function or class, and the whole changed code."""
    tree = ast.parse(code)
    for definition in tree.body:
        for parent in list(ast.walk(definition)) if hasattr(definition, "name") else []:
            for field, value in ast.iter_fields(parent):
                for k, child in enumerate(list(value) if isinstance(value, list) else [value]):
                    for change in changes(child):
                        setattr(
                            parent,
                            field,
                            [*value[:k], change, *value[k + 1 :]] if isinstance(value, list) else change,
                        )
                        text = ast.unparse(tree)
                        setattr(parent, field, value)
                        yield definition.name, text


def behaviour(preset, code, arrange):
    """All that a solution returns on fresh data, with each vector arranged as flat, a column or a matrix."""
    f = {}
    exec(code, f)
    draw, results = np.random.default_rng(7), []
    for m, n in [(5, 2), (8, 4), (11, 3)]:
        X, y, theta = (
            np.c_[np.ones(m), draw.normal(size=(m, n - 1))],
            draw.normal(size=m),
            draw.normal(size=n),
        )
        x, w, b = X[:, 1], *theta[:2]
        A = draw.normal(size=(n, n)) * (1 - np.eye(n))
        D = np.c_[X, X[:, 0] + X[:, 1]].tolist()
        if preset == "reference":
            X, y, theta, A = (value.tolist() for value in (X, y, theta, A))
        elif preset != "ng-wb":
            X, y, theta = arrange(X, y, theta)
        calls = {
            "reference": "matmul(X, A), transpose(X), trace(matmul(A, A)), inverse(A), predict(X, theta), "
            "cost(X, y, theta), gradient(X, y, theta), normal_equation(X, y), min_norm_solution(D, y), "
            "ridge(X, y, 0.3), standardize([row[1:] for row in X]), batch_descent(X, y, theta, 0.1, 4), "
            "stochastic_descent(X, y, theta, 0.1, 2), minibatch_descent(X, y, theta, 0.1, 2, 3)",
            "ng-ex1": "computeCost(X, y, theta), gradientDescent(X, y, theta, 0.1, 4), normalEqn(X, y), "
            "featureNormalize(X[:, 1:])",
            "ng-wb": "compute_cost(x, y, w, b), compute_gradient(x, y, w, b), "
            "gradient_descent(x, y, w, b, compute_cost, compute_gradient, 0.1, 12)[:3]",  # as graded
            "epfl": "mean_squared_error_gd(y, X, theta, 4, 0.1), "
            "mean_squared_error_sgd(y, X, theta, 9, 0.1), least_squares(y, X), ridge_regression(y, X, 0.3)",
            "cs229": "(model := LinearModel()).fit(X, y) or model.theta, model.predict(2 * X[:3])",
            "estimator": "(model := LinearRegression(0.1, 4)).fit(X[:, 1:], y) or model.weights, model.bias",
        }
        np.random.seed(0)
        given = {"X": X, "y": y, "theta": theta, "x": x, "w": w, "b": b, "A": A, "D": D}
        results.append(eval(calls[preset], f | given))
    return numbers(results)


def numbers(value):
    if isinstance(value, list | tuple):
        return [x for part in value for x in numbers(part)]
    return np.ravel(value).astype(float).tolist()


ARRANGEMENTS = [
    lambda X, y, theta: (X, y, theta),
    lambda X, y, theta: (X, y[:, None], theta[:, None]),
    lambda X, y, theta: (np.matrix(X), np.matrix(y).T, np.matrix(theta).T),
]


def is_equivalent(preset, mutant):
    original = behaviour(preset, right(preset), ARRANGEMENTS[0])
    for arrange in ARRANGEMENTS:
        try:
            np.testing.assert_allclose(behaviour(preset, mutant, arrange), original, rtol=1e-7, atol=1e-10)
            return True
        except Exception:
            continue
    return False


@pytest.mark.slow(2)
@pytest.mark.sweep(3)
@pytest.mark.parametrize("preset", PRESETS)
def test_mutants_lose_points_unless_equivalent(mark, preset):
    chosen = list(mutants(right(preset)))[:: 1 if WHOLE else 12]
    survivors = [
        code
        for name, code in chosen
        if mark(code, preset, tasks=(name,) if preset == "reference" else None).passed
    ]
    print(f"{preset}: {len(chosen)} mutants, {len(survivors)} kept full marks")
    original = ast.unparse(ast.parse(right(preset))).splitlines()
    different = [code for code in survivors if not is_equivalent(preset, code)]
    assert [[line for line in code.splitlines() if line not in original] for code in different] == []
    assert len(survivors) < len(chosen)


def test_the_check_for_equivalence_can_say_no():
    assert is_equivalent("ng-ex1", right("ng-ex1").replace("/ (2 * m)", "/ 2 / m"))
    assert not is_equivalent("ng-ex1", right("ng-ex1").replace("/ (2 * m)", "/ m"))
