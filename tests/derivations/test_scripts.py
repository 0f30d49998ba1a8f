"""The five sympy scripts stand alone, and fail when one of their formulas is spoiled."""

import ast
import io
import os
import shutil
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from sympy import MatrixSymbol, Symbol

from derivations import gradients
from derivations.catalogue import SCRIPTS

FOLDER = Path(__file__).resolve().parents[2] / "derivations"
every_script = pytest.mark.parametrize("name", SCRIPTS)


def source(name):
    return (FOLDER / f"{name}.py").read_text("utf-8")


def run(tree):
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(ast.fix_missing_locations(tree), "script", "exec"), {"__name__": "__main__"})
    return printed.getvalue()


def run_alone(path, encoding):
    settings = {**os.environ, "PYTHONPATH": "", "PYTHONIOENCODING": encoding}
    return subprocess.run(
        [sys.executable, path], cwd=Path(path).parent, env=settings, capture_output=True, encoding="utf-8"
    )


def calls(tree, function):
    return [n for n in ast.walk(tree) if isinstance(n, ast.Call) and ast.unparse(n.func) == function]


@every_script
def test_a_script_is_short_and_needs_only_sympy_and_mpmath(name):
    nodes = list(ast.walk(ast.parse(source(name))))
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {module.split(".")[0] for module in modules} - sys.stdlib_module_names <= {"sympy", "mpmath"}
    assert len(source(name).splitlines()) <= 150


@pytest.mark.slow(2)
@pytest.mark.sweep(3)
@every_script
def test_a_copy_runs_by_itself_and_prints_every_step_even_without_greek(name, tmp_path):
    done = run_alone(shutil.copy(FOLDER / f"{name}.py", tmp_path), "cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    formulas = [call.args[0].value for call in calls(ast.parse(source(name)), "step")]
    assert formulas and [formula for formula in formulas if formula not in done.stdout] == []


def test_a_failed_step_is_named_and_sets_the_exit_status(tmp_path):
    (tmp_path / "wrong.py").write_text(source("traces").replace("A), B.T)", "A), 2 * B.T)"), "utf-8")
    done = run_alone(tmp_path / "wrong.py", "utf-8")
    assert (done.returncode, done.stderr) == (1, "FAILED  ∇_A tr(AB) = Bᵀ\n")


def test_the_slips_show_the_numbers_that_are_found_by_hand():
    printed = run(ast.parse(source("slips")))
    assert "[[112/3]]) is not Matrix([[-244/9]])" in printed
    assert "[[29/100], [0]]) is not Matrix([[423/1000], [57/125]])" in printed
    assert "[[45/28], [-11/28]]) is not Matrix([[17/28], [17/28]])" in printed


def test_renaming_keeps_the_indices_of_nested_sums_apart():
    """sympy's own `as_dummy` gives both indices one name, and so takes rows for columns."""
    n = Symbol("n", integer=True, positive=True)
    A = MatrixSymbol("A", n, n)

    def squares(A):
        return gradients.tidy(gradients.total(lambda i: gradients.total(lambda k: A[i, k], n) ** 2, n))

    assert squares(A) == squares(A) != squares(A.T)


def slip_in(node):
    """This operation, spoiled by a wrong sign, a wrong factor, a lost square or a lost transpose."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return ast.BinOp(left, ast.Sub(), right)
        case ast.BinOp(left, ast.Sub(), right):
            return ast.BinOp(left, ast.Add(), right)
        case ast.BinOp(left, ast.Div() | ast.Pow(), _) | ast.Attribute(left, "T"):
            return left
        case ast.BinOp(_, ast.Mult(), _):
            return ast.BinOp(ast.Constant(2), ast.Mult(), node)
    return None


class Replace(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def spoiled(name):
    """Each operation of the script, spoiled: the change in words, and the script that results."""
    for place, node in enumerate(ast.walk(ast.parse(source(name)))):
        if slip_in(node):
            tree = ast.parse(source(name))
            old = list(ast.walk(tree))[place]
            new = slip_in(old)
            yield f"{ast.unparse(old)} → {ast.unparse(new)}", Replace(old, new).visit(tree)


def passes(tree):
    try:
        run(tree)
    except (SystemExit, ValueError, IndexError):  # a failed step, or sympy's refusal of a wrong shape
        return False
    return True


HARMLESS = {
    "normal_equation": {"C.T → C"},  # XᵀX is symmetric
    "ridge": {"theta_hat + d → theta_hat - d", "m - r → m + r"},  # d is any vector; only WWᵀ is used of W
    "slips": {"m + 1 → m - 1", "theta.T → theta"},  # these are in slips as written, which stay false
}


@pytest.mark.long
@every_script
def test_each_formula_is_spoiled_in_turn_and_the_script_fails(name):
    survivors = [change for change, tree in spoiled(name) if passes(tree)]
    assert sorted(survivors) == sorted(HARMLESS.get(name, []))


@pytest.mark.slow(2)
@pytest.mark.sweep(2)
@pytest.mark.parametrize("name", sorted(set(SCRIPTS) - {"slips"}))
def test_both_runs_notice_a_wrong_step_each_by_itself(name, monkeypatch):
    tree, failures = ast.parse(source(name)), []
    for call in calls(tree, "step"):
        call.args[2] = ast.BinOp(ast.Constant(2), ast.Mult(), call.args[2])
    monkeypatch.setattr(sys, "exit", failures.append)  # so that the script goes on, and prints every step
    steps = [line for line in run(tree).splitlines() if line.startswith("  ok") and "decimals" not in line]
    assert len(failures) == len(steps) > 0
