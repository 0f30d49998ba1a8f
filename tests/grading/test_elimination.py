"""Gauss-Jordan work is told where it leaves a right elimination. Each column follows from its slip."""

import re

import pytest

from tests.grading.work import edited

ONE_TABLE = """def inverse(A):
    n = len(A)
    M = [list(A[i]) + [float(i == k) for k in range(n)] for i in range(n)]
    for j in range(n):
        p = max(range(j, n), key=lambda i: abs(M[i][j]))
        M[j], M[p] = M[p], M[j]
        pivot = M[j][j]
        for k in range(2 * n):
            M[j][k] /= pivot
        for i in range(n):
            if i != j:
                factor = M[i][j]
                for k in range(2 * n):
                    M[i][k] -= factor * M[j][k]
    return [row[n:] for row in M]
"""
TWO_TABLES = """import numpy as np
def inverse(A):
    n = len(A)
    L, R = np.array(A, float), np.eye(n)
    for j in range(n):
        p = j + np.argmax(abs(L[j:, j]))
        L[[j, p]] = L[[p, j]]
        R[[j, p]] = R[[p, j]]
        pivot = L[j, j]
        L[j] = L[j] / pivot
        R[j] = R[j] / pivot
        for i in range(n):
            if i != j:
                factor = L[i, j]
                L[i] = L[i] - factor * L[j]
                R[i] = R[i] - factor * R[j]
    return R
"""
SWAP = "M[j], M[p] = M[p], M[j]"
SLIPS = [  # the work, its slip, what is said, and the first line, which is None where no one line is to blame
    (ONE_TABLE, "-= factor", "+= factor", "column 1: .* not all entries below the pivot", 14),
    (ONE_TABLE, "/= pivot", "/= M[j][j]", "column 1: what is done to row 1 is not a row operation", 9),
    (ONE_TABLE, "if i != j", "if i > j", "column 2: not all entries above the pivot", 11),
    (ONE_TABLE, "if i != j", "if True", "column 1: row 1 has become 0", 14),
    (ONE_TABLE, SWAP, "M[j] = M[p]; M[p] = M[j]", "column 1: rows 1 and 2 have become the same", 6),
    (ONE_TABLE, SWAP, "pass", "column 1: the pivot is 0", None),
    (ONE_TABLE, "range(2 * n)", "range(n)", "column 1: what is done to row 1 is not a row operation", 9),
    (ONE_TABLE, "row[n:]", "row[:n]", "elimination is right, but .* not the right half", 15),
    (ONE_TABLE, "M[j][k] /= pivot", "pass", "column 1: .* not all entries below the pivot", None),
    (ONE_TABLE, "max(range(j, n)", "max(range(n)", "column 1: that column was finished", 5),
    (ONE_TABLE, "abs(M[i][j])", "M[i][j]", "column 1: the pivot is 0", 5),
    (ONE_TABLE, "for j in range(n)", "for j in range(n - 1)", "column 2: not all entries above the pivot", 4),
    (TWO_TABLES, "R[[j, p]] = R[[p, j]]", "pass", "column 1: .* in both halves", None),
    (TWO_TABLES, "R[j] / pivot", "R[j] / L[j, j]", "column 1: what is done to row 1 is not", 11),
    (TWO_TABLES, "R[i] - factor", "R[i] - L[i, j]", "column 1: what is done to row 2 is not", 16),
]


def feedback_on(mark, code):
    (task,) = mark(code, "reference", tasks=("inverse",)).tasks
    assert not task.passed
    return task


@pytest.mark.slow(4)
@pytest.mark.parametrize(("code", "old", "new", "words", "line"), SLIPS, ids=range(len(SLIPS)))
def test_an_everyday_slip_gets_its_column(mark, code, old, new, words, line):
    task = feedback_on(mark, edited(code, old, new))
    assert re.search(words, task.feedback) and "Your [A | I] at that point" in task.feedback, task.feedback
    assert [place["line"] for place in task.lines[:1]] == ([line] if line else [])


def test_work_that_is_no_elimination_is_told_nothing_of_one(mark):
    code = "def inverse(A):\n    (a, b), (c, d) = A\n    return [[d, -b], [-c, a]]"
    assert "elimination" not in feedback_on(mark, code).feedback


def test_a_right_forward_pass_is_not_blamed_for_the_back_substitution(mark):
    back = "for i in range(n):\n        R[i] = R[i] - L[i, i + 1 :] @ R[i + 1 :]\n    return R"
    code = edited(
        TWO_TABLES, "if i != j", "if i > j", "return R", "X = R.copy()\n    " + back.replace("R", "X")
    )
    assert "elimination" not in feedback_on(mark, code).feedback
