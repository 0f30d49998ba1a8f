"""Written derivations, in the same gradebook as code."""

import json
from pathlib import Path, PurePosixPath

import pytest

from linreg_pure import LinRegError
from linreg_pure.grading import grade as grade_path
from linreg_pure.grading.assignment.file import load_assignment, parse_assignment
from linreg_pure.grading.classroom.bundle import assignment_digest, bundle
from linreg_pure.grading.classroom.listing import WorkText, derivation_listing
from linreg_pure.grading.marking.write_ups import find
from tests.grading.work import RIGHT, edited, grader_for, notebook, scores, submission, write_files

pytest.importorskip("sympy")

SECTION = "[normal_equation_proof]\ntask = derivation\ngoal = normal-equation\npoints = 4\n"
BOTH = SECTION + "partial = 0.5\n[normal_equation]\ncall = normalEqn(X, y)"
PROOF = """J = 1/2 ||X theta - y||^2
grad(J, theta) = X'X theta - X'y
assume grad(J, theta) = 0
=> X'X theta = X'y
=> theta = (X'X)^-1 X'y
"""
TYPESET = r"""$$ J(\theta) = \frac12 \|X\theta - y\|^2 $$

$$ \nabla_\theta J = X^T X \theta - X^T y $$

Setting the gradient to zero gives

$$ X^T X \theta - X^T y = 0 $$

$$ \therefore \theta = (X^T X)^{-1} X^T y $$
"""


def graded(files, assignment=BOTH):
    grader = grader_for(assignment)
    with grader.launcher() as launcher:
        return grader.grade(submission(files), launcher)


def with_text(book, *texts):
    cells = json.loads(book)
    cells["cells"] += [{"cell_type": "markdown", "source": text} for text in texts]
    return json.dumps(cells)


def test_a_notebook_s_text_and_its_code_are_marked_together():
    grade = graded({"work.ipynb": with_text(notebook(RIGHT), TYPESET), "data.txt": "1,2\n3,4"})
    assert scores(grade) == {"normal_equation_proof": 4, "normal_equation": 1}, str(grade)
    assert {(step["file"], step["cell"]) for step in grade.tasks[0].steps} == {("work.ipynb", 3)}


def test_one_slip_earns_the_partial_share_and_its_line_even_with_no_code():
    grade = graded({"proof.txt": edited(PROOF, "=> theta = (X'X)^-1", "=> theta = (X'X)")})
    task = grade.tasks[0]
    assert (task.score, task.passed, task.review, grade.error) == (2, False, None, None), str(grade)
    assert task.lines == [{"file": "proof.txt", "cell": None, "line": 5}]
    assert "holds no .py file" in grade.tasks[1].feedback


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"proof.txt": edited(PROOF, "(X'X)^-1", "(X'X ]] \\what")}, "could not judge"),
        ({"scan.pdf": "%PDF"}, "did not read scan.pdf"),
        ({"broken.ipynb": "{"}, "did not read broken.ipynb"),
    ],
)  # fmt: skip
def test_what_is_not_judged_goes_to_a_person(files, words):
    task = graded(files, SECTION).tasks[0]
    assert words in task.review and "not final" in task.feedback and not task.passed


def test_the_starter_is_not_attempted_and_needs_no_person(linreg, tmp_path):
    (tmp_path / "a.ini").write_text(SECTION)
    assert linreg("assignment", "new", tmp_path / "a.ini", tmp_path / "week")[0] == 0
    task = graded(
        {"normal_equation_proof.md": (tmp_path / "week/normal_equation_proof.md").read_text()}, SECTION
    ).tasks[0]
    assert (task.score, task.mistakes, task.review) == (0, ["unfilled"], None)


def test_a_goal_that_does_not_exist_is_the_assignment_s_fault():
    with pytest.raises(LinRegError, match=r"\[normal_equation_proof\] goal"):
        graded({"proof.txt": PROOF}, edited(SECTION, "normal-equation", "normal-equatoin"))


def test_a_goal_file_is_met_or_missed_without_being_given_away(tmp_path):
    goal = "let c: scalar\nJ = 1/2 ||X theta - y||^2 + 7 c theta'theta\n"
    goal += "show grad(J, theta) = X'X theta - X'y + 14 c theta"
    text = "[slope]\ntask = derivation\ngoal = goals/slope.txt"
    write_files(tmp_path, {"a.ini": text, "goals/slope.txt": goal})
    start = "grad(J, theta) = 1/2 grad(||X theta - y||^2, theta) + 7 c grad(theta'theta, theta)\n"
    attempts = {"right.txt": "+ 2 (7 c theta)", "wrong.txt": "+ 7 c theta"}
    write_files(tmp_path, {name: f"{start}= X'(X theta - y) {end}" for name, end in attempts.items()})
    right, wrong = (grade_path(tmp_path / name, tmp_path / "a.ini") for name in attempts)
    assert right.passed and wrong.score == 0 and wrong.tasks[0].lines, f"{right}\n{wrong}"
    assert "14" not in str(wrong)
    assignment = load_assignment(tmp_path / "a.ini")
    unpacked = load_assignment(write_files(tmp_path / "bundle", bundle(assignment)) / "assignment.ini")
    assert Path(unpacked.sections["slope"].goal).read_text() == goal
    before = assignment_digest(assignment)
    write_files(tmp_path, {"goals/slope.txt": goal + "\n# changed"})
    assert assignment_digest(assignment) != before


PARTS = "# Ridge\na = 1\n## Normal equation proof\nb = 2\n### Details\nc = 3\n## Next\nd = 4"
CELLS = notebook("%%derivation ridge\na = 1", "%%derivation normal-equation-proof\nb = 2")


@pytest.mark.parametrize(
    ("files", "keys", "expected"),
    [
        ({"a.md": "a = 1", "b.tex": "b = 2", "c.txt": "1 2", "d.py": "d = 4"}, "", ["a = 1", "b = 2"]),
        ({"README.md": "a = 1", "Normal-Equation-Proof.md": "b = 2"}, "", ["b = 2"]),
        ({"ridge.md": "a = 1", "other.md": "b = 2"}, "", ["b = 2"]),
        ({"README.md": "a = 1", "mine/Answers.md": "b = 2"}, "file = answers.*", ["b = 2"]),
        ({"all.md": PARTS}, "", ["\n\n## Normal equation proof\nb = 2\n### Details\nc = 3\n\n"]),
        ({"book.ipynb": with_text(CELLS, "c = 3")}, "", ["\nb = 2"]),
        ({"book.ipynb": with_text(notebook("%%derivation ridge\na = 1"), "c = 3")}, "", []),
        ({"a.ipynb": notebook("%%derivation normal_equation_proof --answers\na = 1")}, "", ["\na = 1"]),
        (
            {"a.ipynb": notebook("%%derivation --answers normal_equation_proof # again\na = 1")},
            "",
            ["\na = 1"],
        ),
        ({"a.ipynb": notebook("%%derivation ridge # not normal_equation_proof\na = 1")}, "", []),
        ({"proof-1.md": "a = 1", "proof.md": "a = 1"}, "", ["a = 1"]),
        ({"ridge-1.md": "a = 1", "ridge.md": "a = 1"}, "", []),
        ({"all.md": "# Ridge\na = 1\n# Mine\nb = 2"}, "", ["\n\n# Mine\nb = 2"]),
        ({"a.md": "Show that $a = b = c$."}, "", ["Show that $a = b = c$."]),
        ({"main.tex": "\\input{ q(2) }", "q(2).tex": "$a = 1$"}, "", ["\\input{ q(2) }"]),
        ({"main.tex": "\\input{q}", "q.tex": "$a = 1$"}, "", ["\\input{q}"]),
    ],
)
def test_where_the_write_up_is_looked_for(files, keys, expected):
    section = parse_assignment(SECTION + keys, "").sections["normal_equation_proof"]
    handed_in = {PurePosixPath(name): text.encode() for name, text in files.items()}
    assert [each.for_checker()[1] for each in find(section, handed_in, ["ridge"]).write_ups] == expected


def marked(files, keys=""):
    return graded(files, SECTION + keys).tasks[0]


def book(*cells):
    """Each cell is its text, or its text and its nbgrader metadata."""
    pairs = [cell if isinstance(cell, tuple) else (cell, None) for cell in cells]
    written = [
        {"cell_type": "markdown", "source": text, "metadata": {"nbgrader": own}} for text, own in pairs
    ]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": written})


WEIGHTED_RIDGE = """let W: m x m diagonal positive
J = (X theta - y)' W (X theta - y) + lambda theta' theta
given grad(J, theta) = 0
{via}
show theta = (X'W X + lambda I)^-1 X'W y
"""
ANSWER = r"$$\theta = (X^T W X + \lambda I)^{-1} X^T W y$$"
SHOW_THAT = r"""## Q15. weighted_ridge
(a) Show that $\nabla_\theta J = 2X^TW(X\theta-y)+2\lambda\theta$.

(b) Hence show that the minimiser is $\theta = (X^TWX+\lambda I)^{-1}X^TWy$."""
SQUARE = r"""Let $A = X^TWX+\lambda I$ and $b = X^TWy$.
$$J = \theta^TA\theta - 2b^T\theta + y^TWy$$
$$= (\theta-A^{-1}b)^TA(\theta-A^{-1}b) - b^TA^{-1}b + y^TWy$$
A is positive definite, so the minimum is at
$$\theta = A^{-1}b = (X^TWX+\lambda I)^{-1}X^TWy$$"""
HALF = r"""Minimising $J$ is the same as minimising $J/2$, so
$$\frac12\nabla_\theta J = X^TWX\theta - X^TWy + \lambda\theta = 0$$
$$(X^TWX+\lambda I)\theta = X^TWy$$
"""
CARRIED = r"""$$\nabla_\theta J = 2X^T W (X\theta - y) + 2\lambda\theta$$
Set $\nabla_\theta J = 0$.
$$(X^TWX+\lambda)\theta = X^TWy$$
$$\theta = (X^TWX+\lambda)^{-1}X^TWy$$"""
NONSENSE = "$$\\nabla J = \\theta - X^Ty = 0$$\n$$\\theta = X^Ty$$"


@pytest.mark.sweep(3)
@pytest.mark.parametrize("via", ["", "via grad(J, theta) = 2 X'W (X theta - y) + 2 lambda theta"])
@pytest.mark.parametrize(
    ("cells", "allowed"),
    [
        pytest.param([ANSWER], {"none"}, id="the answer alone"),
        pytest.param([SHOW_THAT, "*Type your answer here, replacing this text.*"], {"none"}, id="a blank"),
        pytest.param([SQUARE], {"full", "review"}, id="the square is completed"),
        pytest.param([HALF + ANSWER], {"full"}, id="half the gradient"),
        pytest.param([NONSENSE], {"none"}, id="nonsense"),
        pytest.param([CARRIED], {"part"}, id="one slip is carried"),
    ],
)
def test_the_marks_that_a_person_would_give(cells, allowed, via, tmp_path):
    assignment = "[weighted_ridge]\ntask = derivation\ngoal = g.goal\npoints = 4\npartial = 0.5"
    files = {"a.ini": assignment, "g.goal": WEIGHTED_RIDGE.format(via=via), "work.ipynb": book(*cells)}
    write_files(tmp_path, files)
    task = grade_path(tmp_path / "work.ipynb", tmp_path / "a.ini").tasks[0]
    mark = "review" if task.review else {0: "none", 4: "full"}.get(task.score, "part")
    assert mark in allowed, str(task)


SLIPPED = edited(PROOF, "=> theta = (X'X)^-1", "=> theta = (X'X)")
TWO_SLIPS = SLIPPED.replace("X'X theta - X'y", "X'X theta + X'y").replace("theta = X'y", "theta = -X'y")


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    ("work", "share"),
    [(SLIPPED, 1), (edited(TWO_SLIPS, "= (X'X) X'y", "= -(X'X) X'y"), 1 / 2), (PROOF.split("=>")[0], 2 / 3)],
    ids=["one slip", "two slips", "it stops early"],
)
def test_follow_through_credit_is_given_only_with_partial(work, share):
    plain, generous = marked({"a.txt": work}), marked({"a.txt": work}, "partial = 0.75")
    assert (plain.score, plain.review) == (0, None)
    assert generous.score == pytest.approx(3 * share, abs=1e-4)
    assert plain.feedback.startswith("The goal is not reached: ") and "⁻¹" not in plain.feedback


def test_an_unread_line_in_a_whole_argument_is_a_person_s_to_charge():
    task = marked({"a.txt": PROOF + "z = ]] \\what"})
    assert (task.score, task.passed) == (4, False)
    assert task.review.startswith("The suggested mark is 4 of 4. The checker could not judge 1 ")


LOCKED, SOLUTION = {"locked": True, "solution": False}, {"solution": True}
FIRST_HALF, SECOND_HALF = TYPESET.split("Setting")


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": ""},
        {"a.md": "# Normal equation proof\n\nTODO"},
        {"README.md": "Run the script with Python, and it will print the cost after each of the steps."},
        {"a.md": "**1.** Show that\n$$\\theta = (X^TX)^{-1}X^Ty$$\n\nYOUR ANSWER HERE"},
        {"a.tex": "\\usepackage[margin=1in]{geometry}\n\\begin{document}\n% a = b\n\\end{document}"},
        {"a.ipynb": book((TYPESET + "![](figure.png)", LOCKED), "YOUR ANSWER HERE")},
        {"a.ipynb": book(TYPESET, ("YOUR ANSWER HERE", SOLUTION))},
    ],
)
def test_a_blank_is_unfilled_whatever_the_question_holds(files):
    task = marked(files)
    assert (task.score, task.mistakes, task.review) == (0, ["unfilled"], None)


def test_an_answer_may_go_on_below_its_cell_but_not_into_the_next_question():
    cells = [(NONSENSE, LOCKED), (FIRST_HALF, SOLUTION), "Setting" + SECOND_HALF, "## Next\n" + NONSENSE]
    task = marked({"a.ipynb": book(*cells)})
    assert (task.score, task.review, task.feedback) == (4, None, "The goal is reached.")


@pytest.mark.parametrize(
    ("files", "unread"),
    [
        ({"a.md": "The residual is perpendicular to every column, which settles it."}, "the words in a.md"),
        ({"a.ipynb": book("![page](attachment:page.jpg)")}, "a picture in a.ipynb"),
        ({"a.ipynb": book(FIRST_HALF, '<img src="https://example.org/rest">')}, "a picture in a.ipynb"),
        ({"a.ipynb": notebook("Image('rest.jpg')")}, "a picture in a.ipynb"),
        ({"a.md": FIRST_HALF, "rest.JPG": ""}, "rest.JPG"),
        ({"scan-1.pdf": "%PDF", "scan.pdf": "%PDF"}, "scan-1.pdf"),
    ],
)  # fmt: skip
def test_what_could_hold_the_missing_work_goes_to_a_person(files, unread):
    task = marked(files)
    assert task.review == f"The suggested mark is 0 of 4. The checker did not read {unread}."
    assert not task.mistakes


def test_a_picture_does_not_hold_up_work_that_passes():
    task = marked({"a.ipynb": book(TYPESET, "![plot](plot.png)"), "plot.png": ""})
    assert (task.score, task.review) == (4, None)


def in_cells(*texts):
    return {"a.ipynb": notebook(*(f"%%derivation normal_equation_proof\n{text}" for text in texts))}


@pytest.mark.sweep(3)
@pytest.mark.parametrize(
    ("files", "waits"),
    [
        ({"a.txt": PROOF, "b.txt": SLIPPED}, True),
        ({"draft.txt": PROOF, "final.txt": SLIPPED}, True),
        ({"final.txt": PROOF, "drafts/a.txt": SLIPPED}, False),
        ({"a.txt": PROOF, "b.txt": "(A B)' = B'A'"}, False),
        (in_cells(PROOF, SLIPPED), True),
        (in_cells(SLIPPED, PROOF), False),
    ],
)
def test_a_right_write_up_does_not_hide_a_wrong_one(files, waits):
    task = marked(files)
    assert (task.score, bool(task.review)) == (4, waits), str(task)


def test_included_files_are_marked_and_blamed():
    main = "\\input{macros}\n\\begin{document}\n\\section{Normal equation proof}\n\\input{parts/a}"
    files = {
        "hw/main.tex": main,
        "hw/macros.tex": "\\newcommand{\\gram}{X^T X}",
        "hw/parts/a.tex": FIRST_HALF + "\\input{derivation}",
        "hw/derivation.tex": "Setting" + SECOND_HALF.replace("X^T X", "\\gram"),
    }
    assert marked(files).passed
    files["hw/derivation.tex"] = edited(files["hw/derivation.tex"], "^{-1}", "")
    assert marked(files).lines == [{"file": "hw/derivation.tex", "cell": None, "line": 5}]


def test_a_file_outside_the_document_s_folder_is_not_included():
    files = {"hw/normal_equation_proof.tex": FIRST_HALF + "\\input{../rest}", "rest.tex": SECOND_HALF}
    task = marked(files)
    assert not task.passed and "could not judge" in task.review


def test_the_report_typesets_a_step_and_lets_no_other_markup_in():
    files = {"a.txt": PROOF}
    task = marked(files)
    work = WorkText(submission(files), [task])
    assert derivation_listing(task.steps, work).count("<math") == 5
    saved_earlier = [{key: step[key] for key in step if key != "mathml"} for step in task.steps]
    altered = [step | {"mathml": "<math><img src=x></math>"} for step in task.steps]
    for steps in (saved_earlier, altered):
        listing = derivation_listing(steps, work)
        assert "<math" not in listing and "<img" not in listing and "assume grad(J, theta) = 0" in listing
