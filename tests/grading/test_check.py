"""`check` on live functions, defined in cells as a notebook defines them."""

import _thread
import builtins
import itertools
import linecache
import os
import random
import re
import runpy
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

from linreg_pure.errors import LinRegError
from linreg_pure.grading import check
from linreg_pure.grading.live import bounded
from linreg_pure.workbook.source import ASSIGNMENT
from tests.grading.work import RIGHT, edited, right

LISTS = right("reference")
DOT = "def dot(u, v):\n    return sum(a * b for a, b in zip(u, v))"
COST = """def cost(X, y, theta):
    total = 0
    for i in range(len(y)):
        total += (dot(X[i], theta) - y[i]) ** 2
    return total / len(y)
"""
CELL_NUMBERS = itertools.count()


def cells(*texts):
    space = {"__name__": "__main__"}
    for text in texts:
        name = f"<cell-{next(CELL_NUMBERS)}>"
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        exec(compile(text, name, "exec"), space)
    return space


@pytest.mark.slow
def test_every_task_of_the_reference_passes_on_lists():
    space = cells(LISTS)
    results = [
        check(value) for name, value in space.items() if name not in ("math", "random") and name[0] != "_"
    ]
    assert len(results) == 14
    assert all(r and r.arrays == "lists" and not r.lines and not r.feedback for r in results)


def test_work_for_arrays_passes_only_where_grade_would_hand_it_arrays():
    cost = cells("def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()")["cost"]
    assert not check(cost) and "np.array" in check(cost).feedback
    assert check(cost, ASSIGNMENT).passed and check(cost, ASSIGNMENT).arrays == "numpy"


@pytest.mark.parametrize(
    ("code", "arrays", "line"),
    [
        (edited(COST, "+=", "="), "lists", 4),
        ("def cost(X, y, theta):\n    e = X.T @ theta - y\n    return (e**2).mean()", "numpy", 2),
    ],
)
def test_the_faulty_line_of_the_cell_is_shown_with_an_input_and_its_working(code, arrays, line):
    result = check(cells(DOT, code)["cost"], ASSIGNMENT)
    assert not result and (result.arrays, result.lines[0]["line"], result.edits) == (arrays, line, [])
    assert f"the cell of cost, line {line}" in result.feedback
    assert "An input that shows it" in result.feedback and "errors = [" in result.feedback


def test_a_fault_in_another_cell_is_found_there():
    result = check(cells(edited(DOT, "a * b", "a + b"), COST)["cost"])
    assert result.lines[0] == {"file": "the cell of dot", "cell": None, "line": 2}


@pytest.mark.parametrize(
    "helper",
    [
        "# Given: run this cell.\ndef total(values):\n    return sum(values)",
        "def predict(X, theta):\n    return [dot(x, theta) for x in X]\ntotal = sum",
    ],
)
def test_a_helper_that_is_given_or_passes_its_own_task_is_not_blamed(helper):
    """Each slip could as well be mended in the helper."""
    h = "[-p for p in predict(X, theta)]" if "predict" in helper else "[dot(x, theta) for x in X]"
    scale = " / len(y)" * ("predict" in helper)
    code = f"def cost(X, y, theta):\n    return total((p - t) ** 2 for p, t in zip({h}, y)){scale}"
    assert {place["file"] for place in check(cells(DOT, helper, code)["cost"]).lines} == {"the cell of cost"}


@pytest.mark.slow(4)
@pytest.mark.parametrize(
    ("preset", "name", "task", "code"),
    [
        ("ng-ex1", "gradientDescent", "batch_descent", edited(RIGHT, "X.T @ (X", "X @ (X")),
        ("ng-ex1", "gradientDescent", "batch_descent", edited(RIGHT, "(2 * m)", "m")),
        ("ng-ex1", "gradientDescent", "batch_descent", edited(RIGHT, "(2 * m)", "m", "alpha / m", "alpha")),
        ("ng-ex1", "gradientDescent", "batch_descent", edited(RIGHT, "theta = theta -", "theta -=")),
        ("ng-wb", "gradient_descent", "batch_descent", edited(right("ng-wb"), "dw / m, db / m", "dw, db")),
        ("reference", "batch_descent", "batch_descent", edited(LISTS, "x[j] * theta[j]", "x[j] + theta[j]")),
        ("reference", "cost", "cost", "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()"),
        (
            "reference",
            "cost",
            "cost",
            DOT + "\n" + edited(COST, "return total", "print(total", "/ len(y)", "/ len(y))"),
        ),
    ],
    ids=range(8),
)
def test_it_agrees_with_the_grade_of_the_whole_work(mark, preset, name, task, code):
    graded = next(each for each in mark(code, preset).tasks if each.task == task)
    checked = check(cells(code)[name], preset)
    assert (checked.score, checked.passed, checked.mistakes) == (graded.score, graded.passed, graded.mistakes)
    assert re.sub(r"the cell of \w+", "work.py", checked.feedback) == graded.feedback


def test_a_notebook_may_name_its_assignment_as_the_workbook_does():
    """The workbook's descent is on half the sum of squares, and that of `reference` on their mean."""
    shell = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell()
    shell.run_cell(edited(LISTS, "2 * sum", "m * sum").replace("gradient(", "slope("), store_history=True)
    assert check(shell.user_ns["batch_descent"]).mistakes == ["wrong-scale"]
    shell.run_cell("%load_ext linreg_pure.workbook")
    assert check(shell.user_ns["batch_descent"]).passed


def test_it_runs_in_ipython():
    shell = pytest.importorskip("IPython.core.interactiveshell").InteractiveShell()
    for text in (DOT, "%time x = 1\n" + edited(COST, "range(len", "range(1, len")):
        shell.run_cell(text, store_history=True)
    assert check(shell.user_ns["cost"]).lines[0]["line"] == 4


def test_a_class_is_checked_on_each_of_its_tasks():
    code = right("estimator")
    assert check(cells(code)["LinearRegression"], "estimator")
    wrong = edited(code, "return X @ self.weights + self.bias", "return X @ self.weights - self.bias")
    result = check(cells(wrong)["LinearRegression"], "estimator")
    assert result.task == "predict" and "- self.bias" in wrong.split("\n")[result.lines[0]["line"] - 1]


def test_a_closure_is_searched_and_keeps_its_code():
    inner = "    def trace(A):\n        return sum(A[i][0] ** power for i in range(len(A)))\n"
    function = cells(f"def make(power):\n{inner}    return trace")["make"](1)
    before = function.__code__
    assert check(function).lines[0]["line"] == 3
    assert function.__code__ is before


def test_functions_that_are_handed_over_are_taken_from_the_notebook():
    assert check(cells(right("ng-wb"))["gradient_descent"], "ng-wb").passed


@pytest.mark.parametrize(
    "loop",
    [
        "while k < 1:\n        total += 1",
        "while k >= 0:\n        try:\n            k += sum(1 for _ in A)\n        except:\n            pass",
        "for x in (queue := [0]):\n        queue.append(x)",
    ],
)
def test_an_endless_loop_is_ended_without_a_process_a_thread_or_a_signal(loop, monkeypatch, tmp_path):
    for module, name in [
        (os, "fork"),
        (subprocess, "Popen"),
        (threading, "Thread"),
        (_thread, "start_new_thread"),
        (signal, "signal"),
    ]:
        monkeypatch.setattr(module, name, None, raising=False)
    (tmp_path / "quick.ini").write_text("[trace]\narrays = lists\ntime_limit = 0.1")
    function = cells(f"def trace(A):\n    k = total = 0\n    {loop}\n    return total")["trace"]
    result = check(function, tmp_path / "quick.ini")
    assert not result and "does not end" in result.feedback and result.lines[0]["line"] == 3
    with pytest.raises(LinRegError, match="a loop does not end"):
        bounded(function, 0.05)([[1]])


def test_a_bounded_function_or_helper_is_judged_as_it_is_without_the_bound():
    space = cells(DOT, edited(COST, "/ len(y)", "* len(y)"))
    plain = check(space["cost"])
    assert check(bounded(space["cost"])).feedback == plain.feedback and not plain
    space = cells(DOT, COST)
    space["dot"] = bounded(space["dot"])
    assert check(bounded(space["cost"]))


def test_a_function_whose_text_is_lost_is_still_marked_and_stopped(tmp_path):
    space = {}
    exec(DOT + "\n" + COST + "def trace(A):\n    while A:\n        A = A[:]", space)
    (tmp_path / "quick.ini").write_text("[trace]\narrays = lists\ntime_limit = 0.05")
    tracer = sys.gettrace()
    assert check(space["cost"])
    assert "does not end" in check(space["trace"], tmp_path / "quick.ini").feedback
    assert sys.gettrace() is tracer


def test_the_live_function_counts_and_not_its_edited_file(tmp_path):
    (tmp_path / "work.py").write_text(DOT + "\n" + edited(COST, "- y[i]", "+ y[i]"))
    function = runpy.run_path(str(tmp_path / "work.py"))["cost"]
    (tmp_path / "work.py").write_text(DOT + "\n" + COST)
    result = check(function)
    assert not result and not result.lines


def test_it_leaves_no_trace_in_the_notebook(capsys):
    noisy = """global calls
    calls += 1
    log.append(random.random() + np.random.rand())
    print(input())
    time.sleep(9)
    total = 0"""
    space = cells(
        "import random, time\nimport numpy as np\ncalls, log = 0, []",
        DOT,
        edited(COST, "total = 0", noisy, "+= (dot", "-= (dot"),
    )
    before = random.getstate(), np.random.get_state()[1].tolist(), dict(vars(builtins)), sys.stdout
    assert check(space["cost"]).lines
    assert (random.getstate(), np.random.get_state()[1].tolist(), dict(vars(builtins)), sys.stdout) == before
    assert (space["calls"], space["log"], capsys.readouterr().out) == (0, [], "")


def test_the_stop_button_works():
    with pytest.raises(KeyboardInterrupt):
        check(cells("def trace(A):\n    raise KeyboardInterrupt")["trace"])


def test_handing_the_work_to_the_library_fails_as_it_does_in_grade():
    code = "from linreg_pure import textbook\ndef trace(A):\n    return textbook.trace(A)"
    assert "forbidden" in check(cells(code)["trace"]).feedback


def test_a_stub_fails_kindly():
    result = check(cells('def cost(X, y, theta):\n    """The mean squared error."""\n    ...')["cost"])
    assert (result.mistakes, result.lines) == (["unfilled"], [])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((3.5,), "the function itself"),
        ((lambda X, y: 0,), "add task=… with one of matmul"),
        ((len, "reference", "kost"), "no task 'kost'"),
        ((len, "nowhere.ini"), "neither a file nor"),
    ],
)
def test_a_wrong_call_says_what_to_do(arguments, words):
    with pytest.raises(LinRegError, match=words):
        check(*arguments)


def test_a_students_text_stays_text_in_a_notebook(mark):
    hostile = "  # <img src=x onerror=alert(1)> </pre> $x$"
    result = check(cells(DOT, edited(COST, "** 2", "* 2" + hostile))["cost"])
    grade = mark(edited(RIGHT, "/ (2 * m)", "/ m" + hostile))
    for html in (result._repr_html_(), grade._repr_html_(), grade.tasks[0]._repr_html_()):
        assert "<img" not in html and "&lt;img src=x onerror=alert(1)&gt; &lt;/pre&gt;" in html
    assert result._repr_html_().count("<mark") == 1


def test_a_method_of_a_built_in_type_can_be_checked():
    assert not check(str.upper, task="trace")


class Costs:
    def cost(self, X, y, theta):
        return sum(y) + sum(map(sum, X)) * sum(theta)


def cost_by_position(X, y, /, theta):
    return sum(y) + sum(map(sum, X)) * sum(theta)


@pytest.mark.parametrize("function", [Costs().cost, cost_by_position])
def test_parameters_in_the_right_order_are_not_said_to_be_swapped(function):
    assert "its parameters are" not in check(function, task="cost").feedback
