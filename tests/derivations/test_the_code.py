"""A spoiled library function is noticed, however it was spoiled."""

import json
import shutil
from dataclasses import replace
from fractions import Fraction

import pytest

import linreg_pure
from derivations.cli import main
from linreg_pure import textbook
from tests.derivations.work import ROOT, python

FUNCTIONS = [
    *("predict", "cost", "gradient", "trace", "trace_ab_gradient", "trace_aatc_gradient", "inverse"),
    *("normal_equation", "ridge", "batch_descent", "stochastic_descent", "minibatch_descent", "svd"),
]


def mapped(change, result):
    if isinstance(result, list | tuple):
        return [mapped(change, each) for each in result]
    return replace(result, theta=mapped(change, result.theta)) if hasattr(result, "theta") else change(result)


def fails(*_):
    raise ZeroDivisionError


SPOILS = {
    "doubled": lambda result: mapped(lambda x: 2 * x, result),
    "off in the 30th digit": lambda result: mapped(lambda x: x + x / 10**30, result),
    "returns nothing": lambda result: None,
    "raises": fails,
}


def verdict(function, capsys):
    status = main([f"code-{function}", "--json"])
    return status, json.loads(capsys.readouterr().out)["code"][0]["verdict"]


@pytest.mark.sweep(5)
@pytest.mark.parametrize("spoil", SPOILS)
@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_patched_function_is_reported(function, spoil, monkeypatch, capsys):
    real = getattr(linreg_pure, function)
    monkeypatch.setattr(linreg_pure, function, lambda *arguments: SPOILS[spoil](real(*arguments)))
    assert verdict(function, capsys) == (1, "refuted")


@pytest.mark.parametrize(
    "is_spoiled",
    [lambda X: isinstance(X[0][0], float), lambda X: isinstance(X[0][0], Fraction), lambda X: len(X) > 10],
    ids=["on floats", "on fractions", "on many rows"],
)
def test_a_fault_on_some_input_only_is_reported(is_spoiled, monkeypatch, capsys):
    real = linreg_pure.cost
    monkeypatch.setattr(linreg_pure, "cost", lambda X, *rest: real(X, *rest) + is_spoiled(X) * 1)
    assert verdict("cost", capsys) == (1, "refuted")


@pytest.mark.long
def test_functions_edited_in_the_textbook_fail_the_full_run(tmp_path):
    """Each is wrapped in its own file, so the edit does not depend on how it is written."""
    for package in ("linreg_pure", "derivations"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FUNCTIONS:
        path = tmp_path / (getattr(textbook, name).__module__.replace(".", "/") + ".py")
        tripled = "lambda x: [_triple(each) for each in x] if isinstance(x, (list, tuple)) else 3 * x"
        wrong = f"_{name}(*a[:3], (2 * t for t in a[3]), *a[4:])"
        wrong = wrong if "descent" in name else f"_triple(_{name}(*a, **k))"
        with path.open("a", encoding="utf-8") as file:
            file.write(f"\n_triple = {tripled}\n_{name} = {name}\n{name} = lambda *a, **k: {wrong}\n")
    run = python("-m", "derivations", cwd=tmp_path, PYTHONPATH="")
    failed = {line.split()[0] for line in run.stdout.splitlines() if line.split()[1:2] == ["FAILED"]}
    assert (run.returncode, run.stderr) == (1, "")
    assert failed == {f"code-{name.replace('_', '-')}" for name in FUNCTIONS}
