"""An answer is right to the promised digits, or it is refused with a way out."""

import decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

import linreg_pure as lp
from linreg_pure.checked.costs import textbook  # the doors' own: pytest's doctests may import a second copy
from tests.examples import X, as_kind, certified, digits, exact_solution, y
from tests.hard_problems import compare

DAYS = [2460000.0 + i for i in range(5)]


@pytest.mark.slow
def test_no_answer_is_silently_wrong_on_offset_and_badly_scaled_columns():
    counts, wrong = compare(lp, [*range(150), 11100])  # the last is wide, and its terms cancel
    assert not wrong
    for name, _ in list(counts):  # refusing everything would not do
        assert counts[name, "right"] > counts[name, "refused"] / 2


def test_julian_dates_are_refused_and_each_way_out_works():
    A = [[1.0, day] for day in DAYS]
    with pytest.raises(lp.SingularMatrixError, match=r"qr_solution or fit, or give Fractions"):
        lp.normal_equation(A, DAYS)
    assert lp.qr_solution(A, DAYS) == pytest.approx([0, 1])
    assert (
        lp.fit(DAYS, DAYS).theta
        == lp.normal_equation(as_kind(Fraction, A), as_kind(Fraction, DAYS))
        == [0, 1]
    )


def test_underflow_and_overflow_in_the_work_are_refused():
    with pytest.raises(lp.LinRegError, match="badly scaled"):
        lp.normal_equation([[1e-100], [2e-100]], [1e-250, 2e-250])
    assert lp.qr_solution([[1e-100], [2e-100]], [1e-250, 2e-250]) == pytest.approx([1e-150], rel=1e-12, abs=0)
    with pytest.raises(lp.LinRegError, match="rescale"):
        lp.qr_solution([[9e307], [2e307]], [9.0, 2.0])


def test_ridge_gets_every_coefficient_of_very_unequal_columns():
    chance, spoiled = np.random.default_rng(0), 0
    for _ in range(30):
        A = (chance.uniform(1, 2, (5, 2)) * [1e8, 1e-8]).tolist()
        b = list(map(sum, A))
        truth = exact_solution([*as_kind(Fraction, A), [1, 0], [0, 1]], [*as_kind(Fraction, b), 0, 0])
        spoiled += digits(textbook.ridge(A, b, 1.0), truth) < 1
        assert digits(lp.ridge(A, b, 1.0), truth) >= 5
    assert spoiled


def test_a_true_zero_is_zero_and_no_reason_to_refuse():
    A = [[1.0, float(year)] for year in range(1990, 2013)]
    b = [3 * year for _, year in A]
    assert textbook.normal_equation(A, b)[0] != 0
    assert lp.normal_equation(A, b) == [0, pytest.approx(3)]
    assert lp.min_residual(A, b) == 0


def test_right_digits_that_predict_badly_are_refused(monkeypatch):
    A, b = [[1.0, day] for day in DAYS], [0.0, 1.0, 2.0, 3.0, 4.0]
    monkeypatch.setattr(textbook, "normal_equation", lambda X, y: [-2460001.0, 1.0])
    with pytest.raises(lp.SingularMatrixError):
        lp.normal_equation(A, b)


def scaled(result, c):
    return (
        type(result)(scaled(each, c) for each in result) if isinstance(result, list | tuple) else result * c
    )


A, b = as_kind(float, X), as_kind(float, y)
VOUCHED = dict.fromkeys(["normal_equation", "qr_solution", "min_norm_solution", "min_residual"], (A, b))
VOUCHED |= dict.fromkeys(["pseudoinverse", "qr", "svd"], (A,))
VOUCHED |= {"ridge": (A, b, 1), "inverse": (A[1:],), "solve": (A[1:], b[:2])}


@pytest.mark.parametrize("name", VOUCHED)
def test_an_answer_that_is_off_in_the_fifth_digit_is_refused(name, monkeypatch):
    real = getattr(textbook, name)
    monkeypatch.setattr(textbook, name, lambda *arguments: scaled(real(*arguments), 1 + 2e-5))
    with pytest.raises(lp.LinRegError):
        getattr(lp, name)(*VOUCHED[name])


def test_an_inverse_whose_entries_span_many_powers_of_ten():
    A = [[1.0 if j == i else -1e20 * (j == i + 1) for j in range(9)] for i in range(9)]
    assert lp.inverse(A)[0] == pytest.approx([1e20**j for j in range(9)])


def test_the_promise_grows_with_the_precision():
    with mpmath.workdps(50):
        third = mpmath.mpf(1) / 3
        theta = lp.normal_equation([[1, 10**12 + third + i] for i in range(3)], y)
        assert abs(theta[1] - 0.5) < 1e-16
        with pytest.raises(lp.SingularMatrixError):
            lp.normal_equation([[1, 10**20 + third + i] for i in range(3)], y)


def test_the_callers_decimal_settings_play_no_part():
    with decimal.localcontext(decimal.Context(prec=2, traps=[decimal.Inexact, decimal.FloatOperation])):
        assert lp.normal_equation(A, b) == pytest.approx([7 / 6, 1 / 2])


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Longley", "Wampler1", "Wampler2"])
def test_ordinary_hard_problems_are_answered(shared, name):
    nist = certified(shared, name)
    design = lp.add_intercept(lp.polynomial_features(nist.X, nist.options["degree"]))
    for method in (lp.normal_equation, lp.qr_solution, lp.min_norm_solution):
        assert digits(method(design, nist.y), nist.theta) >= 5


def test_numpy_integers_do_not_wrap_around():
    v = np.array([70000, 81000, 99000, 120000], np.int32)
    assert lp.dot(v, v) == lp.dot(list(v), list(v)) == 35662000000
    assert lp.matmul([v], v[:, None]) == [lp.matvec([v], v)] == [[35662000000]]
    assert lp.trace(np.diag([200, 200]).astype(np.uint8)) == 400
    assert lp.trace_aatc_gradient(v[:1, None], v[:1, None]) == [[2 * 70000**2]]
    assert lp.dot(np.array([2**62]), np.array([2**62])) == 2**124
    assert len(lp.batch_descent(X, y, [0, 0], 0.1, np.int8(127)).costs) == 128


def test_the_svd_takes_the_whole_range_of_floats():
    assert lp.svd([[512.25, 0, 0], [0, -3e-322, 41.5], [0, 0, 0.0]])[1] == pytest.approx([512.25, 41.5, 0])
    assert lp.svd([[1e308, 0], [0, 1e-300]])[1] == [1e308, 1e-300]
    assert lp.rank([[1.7e308, 1], [1.7e308, 2]]) == 2


@pytest.mark.parametrize(
    "call",
    [
        lambda: lp.polynomial_features([[1e200]], 2),
        lambda: lp.dot([1e200], [1e200]),
        lambda: lp.matmul([[1e200, 1e200]], [[1e200], [-1e200]]),
        lambda: lp.predict([[1e200]], [1e200]),
        lambda: lp.cost([[1.0]], [1e200], [0]),
        lambda: lp.gradient([[1e200]], [1e200], [0]),
        lambda: lp.standardize([[1e308], [-1e308]]),
        lambda: lp.unstandardize([0, 1e200], [0], [1e-200]),
        lambda: lp.svd([[1e308, 1e308], [1e308, 1e308]]),
        lambda: lp.qr([[1.5e308], [1.5e308]]),
    ],
)
def test_an_overflow_is_an_error(call):
    with pytest.raises(lp.LinRegError, match="too large"):
        call()


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_the_rmse_survives_squares_that_floats_cannot_hold(size):
    assert lp.rmse([[1.0], [1.0]], [size, -size], [0]) == pytest.approx(size, rel=1e-12, abs=0)


def test_a_large_offset_costs_standardize_no_digits():
    Z, _, _ = lp.standardize([[1.7e15], [1.7e15 + 3.25], [1.7e15 + 9]])
    x = np.array([0, 3.25, 9])
    assert np.ravel(Z) == pytest.approx((x - x.mean()) / x.std())


def test_an_sd_of_zero_is_an_error():
    with pytest.raises(lp.LinRegError, match="give 1"):
        lp.unstandardize([1, 1], [0], [0])
