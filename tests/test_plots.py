"""The pictures hold the numbers that they claim to show."""

import numpy as np
import pytest

from linreg_pure import LinRegError, ShapeError, fit, plots
from linreg_pure.data import bundled
from tests.examples import X, y


def lines(figure, panel=0):
    return {line.get_label(): np.array(line.get_xydata()) for line in figure.axes[panel].lines}


def test_fit_and_residuals():
    figure = plots.fit_and_residuals(fit([0, 1, 2], y), [0, 1, 2], y)
    assert np.allclose(lines(figure)["fit"][[0, -1]], [[0, 7 / 6], [2, 13 / 6]])
    assert np.allclose(figure.axes[1].lines[-1].get_ydata(), [1 / 6, -1 / 3, 1 / 6])


def test_several_features_are_shown_against_their_prediction():
    A, b = [[0, 1], [1, 0], [2, 5], [3, 1]], [4, 3, 20, 10]  # 1 + 2a + 3b
    assert np.allclose(lines(plots.fit_and_residuals(fit(A, b), A, b))["data"], np.transpose([b, b]))


def test_bowl_and_trough():
    assert np.allclose(lines(plots.cost_bowl(X, y), 1)["best θ"], [[7 / 6, 1 / 2]])
    floor = lines(plots.cost_bowl([[1, 1], [2, 2], [3, 3]], [1, 2, 4]), 1)["all equally good"]
    assert np.allclose(floor.sum(axis=1), 17 / 14)
    with pytest.raises(ShapeError, match="two columns"):
        plots.cost_bowl([[1, 2, 3]], [1])


def test_the_tangent_has_the_slope_of_the_partial_derivative():
    tangent = plots.cost_slice(X, y, [0, 0], 1, 0.1, "half_sse").axes[0].lines[1].get_xydata()
    assert np.allclose(np.polyfit(*tangent.T, 1), [-6, 4.5])


def test_paths_have_a_point_for_every_update():
    figure = plots.descent_paths(X, y, [0, 0], 0.1, 10, 2)
    paths = [lines(figure, panel)["10 updates"] for panel in range(3)]
    assert np.allclose(paths[0][1], [1 / 3, 2 / 5]) and {len(path) for path in paths} == {11}


def test_the_sweep_ends_with_the_first_rate_that_diverges():
    curves = lines(plots.rate_sweep(X, y, [0, 0], 20, "half_sse"))
    assert list(curves)[-2:] == ["α = 0.16", "α = 0.32 (diverges)"]
    assert [curve[-1, 1] > 4.5 for curve in curves.values()] == [False] * 5 + [True]


def test_a_decaying_rate_ends_closer():
    constant, decaying = lines(plots.sgd_rates(X, y, [0, 0], 0.25, 200, 30, "half_sse")).values()
    assert decaying[-20:, 1].max() < constant[-20:, 1].mean() / 10


def test_scaling_makes_one_step_enough():
    path = lines(plots.scaling_contours(X, y, 3), 1)["3 steps from 0"]
    assert np.allclose(path[1], [5 / 3, np.sqrt(2 / 3) / 2])


def test_ridge_path():
    assert np.allclose(lines(plots.ridge_path(X, y, [1]))["$θ_{1}$"], [[1, 3 / 5]])


def test_valleys():
    figure = plots.valleys(
        lambda t: (t[0] ** 2 - 1) ** 2,
        lambda t: [4 * t[0] * (t[0] ** 2 - 1), 0],
        [[-0.2, 0], [0.2, 0]],
        0.1,
        99,
    )
    assert [line.get_xdata()[-1] for line in figure.axes[1].lines[::2]] == pytest.approx([-1, 1])


HOUSES, PRICES = [[1, a] for a in (50, 70, 80, 120, 150, 95)], [150, 200, 240, 330, 420, 260]


@pytest.mark.slow
def test_the_ridge_path_starts_at_least_squares_whatever_the_units():
    path = lines(plots.ridge_path(HOUSES, PRICES))["$θ_{0}$"][:, 1]
    assert path[0] == pytest.approx(np.linalg.lstsq(HOUSES, PRICES, rcond=None)[0][0], rel=0.02)
    assert abs(path[-1]) < path[0] / 100


def test_the_sweep_finds_stable_rates_whatever_the_units():
    names = list(lines(plots.rate_sweep(HOUSES, PRICES, [0, 0], 5)))
    assert len(names) >= 5 and ["diverges" in name for name in names] == [False] * (len(names) - 1) + [True]


def test_a_narrow_bowl_gets_its_own_scale_on_each_axis():
    axes = plots.cost_bowl(HOUSES, PRICES).axes[1]
    assert np.ptp(axes.get_xlim()) > 50 * np.ptp(axes.get_ylim())


def stack_loss():
    data = bundled("stackloss")[1]
    return [[1, float(row[0])] for row in data.X], [float(value) for value in data.y]


@pytest.mark.parametrize("data, alpha", [(stack_loss(), 6e-5), ((HOUSES, PRICES), 2e-5)])
def test_paths_on_unscaled_data_fill_a_picture_in_both_directions(data, alpha):
    figure = plots.descent_paths(*data, [0, 0], alpha, 60, 2)
    close_ups = [axes for axes in figure.axes if "close up" in axes.get_title()]
    assert len(close_ups) == 3
    for axes in close_ups:
        sides = np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1)
        assert min(np.ptp(axes.lines[0].get_xydata(), axis=0) / sides) > 0.25


def test_a_path_that_diverges_leaves_the_bowl_in_view():
    axes = plots.descent_paths(X, y, [0, 0], 5, 60, 2).axes[0]
    assert np.ptp(axes.get_xlim()) < 5 and "diverging" in axes.lines[0].get_label()


@pytest.mark.parametrize("data", [(X, y), stack_loss(), (HOUSES, [1000 * price for price in PRICES])])
def test_the_name_of_the_cost_overprints_no_tick(data):
    figure = plots.cost_bowl(*data)
    figure.draw_without_rendering()
    axes = figure.axes[0]
    (name,) = [text for text in [*axes.texts, axes.zaxis.label] if text.get_text() == "MSE"]
    others = [*axes.get_zticklabels(), axes.zaxis.get_offset_text()]
    assert not any(name.get_window_extent().overlaps(text.get_window_extent()) for text in others)


def test_a_notebook_can_show_a_figure():
    assert plots.ridge_path(X, y)._repr_png_().startswith(b"\x89PNG")


def test_what_cannot_be_drawn_is_refused():
    with pytest.raises(ShapeError, match="column of ones"):
        plots.scaling_contours([[50, 1], [70, 2], [80, 4]], y)
    with pytest.raises(LinRegError, match="made by fit"):
        plots.fit_and_residuals([1, 2], X, y)
