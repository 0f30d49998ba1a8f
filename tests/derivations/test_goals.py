"""A goal is reached by deriving the statement, and in no other way."""

import re
from pathlib import Path

import pytest

from tests.derivations.work import report

J = "J = 1/2 ||X theta - y||^2\n"
MSE = "let d: n x 1\nMSE(theta) = 1/m ||X theta - y||^2\n"
RIDGE = "R = ||X theta - y||^2 + lambda ||theta||^2\n"
AB = "let A: m x n\nlet B: n x m\n"
ABC = "let A: m x n\nlet B: n x p\nlet C: p x m\n"
SOLVED = "=> theta = (X'X)^-1 X'y"
EXPANDED = "1/2 (theta'X'X theta - 2 y'X theta + y'y)"
CHANGE = "MSE(theta + d) - MSE(theta) = "
MOVED = "1/m ||(X theta - y) + X d||^2 - 1/m ||X theta - y||^2\n= "
GRADIENT = "grad J = X'(X theta - y)\n"
RIDGE_ANSWER = "theta = (X'X + lambda I)^-1 X'y"

ROUTES = {
    "other letters": "$$f(x) = ‖Ax - b‖^2$$\n$$∇f = 2A^T(Ax - b) = 0$$\n$$x = (A^TA)^{-1}A^Tb$$",
    "other letters, declared": "let A: p x q\nlet x: q x 1\nlet b: p x 1\nf = ||A x - b||^2\n"
        "grad(f, x) = 2 A'(A x - b) = 0\n=> x = (A'A)^-1 A'b",
    "a multiple of the gradient": MSE + "m/2 grad(MSE) = X'X theta - X'y = 0\n" + SOLVED,
    "a multiple set to zero": J + GRADIENT + "assume 2 X'y - 2 X'X theta = 0\n" + SOLVED,
    "a row": J + "dJ/dtheta = theta'X'X - y'X = 0\n=> X'X theta = X'y\n" + SOLVED,
    "no nabla": "$$J = (y - Xw)^T(y - Xw)$$\n$$= y^Ty - 2 w^TX^Ty + w^TX^TXw$$\n"
        "Differentiate, and set to zero:\n"
        "$$-2 X^Ty + 2 X^TXw = 0$$\n$$w = (X^TX)^{-1}X^Ty$$",
    "a prime": "$$J(θ) = ‖Xθ - y‖^2$$\n$$J'(θ) = 2 X^T(Xθ - y) = 0$$\n$$θ = (X^TX)^{-1}X^Ty$$",
    "examples as columns": "$$J(w) = ‖X^Tw - y‖^2$$\n$$∇J = 2 X(X^Tw - y) = 0$$\n$$w = (XX^T)^{-1}Xy$$",
    "completing the square": J + "= 1/2 ||X (theta - inv(X'X) X'y)||^2 + 1/2 ||X inv(X'X) X'y - y||^2\n"
        "theta_hat = (X'X)^-1 X'y",
    "completing the square, with a name": "J = ||X theta - y||^2\nb = (X'X)^-1 X'y\n"
        "J = ||X (theta - b)||^2 + ||X b - y||^2\nThe first term is least, namely zero, at\n"
        "theta_hat = (X'X)^-1 X'y",
    "Pythagoras": J + "H = X (X'X)^-1 X'\nJ = 1/2 ||H y - y||^2 + 1/2 ||X theta - H y||^2\n"
        "theta_hat = (X'X)^-1 X'y",
    "a move away from the answer": "let d: n x 1\nJ(theta) = ||X theta - y||^2\nb = (X'X)^-1 X'y\n"
        "J(b + d) = J(b) + ||X d||^2\ntheta_hat = (X'X)^-1 X'y",
    "QR": "Let $X = QR$. $$2J = ‖Rθ - Q^Ty‖^2 + ‖y - QQ^Ty‖^2$$\n"
        "$$θ = R^{-1}Q^Ty = (X^TX)^{-1}X^Ty$$",
    "in a sentence": "$$J = ½‖Xθ - y‖^2$$ Its gradient is $X^TXθ - X^Ty$, which is zero for\n"
        "$X^TXθ = X^Ty$. So the best one is $θ = (X^TX)^{-1}X^Ty$.",
    "an unread remark on X": J + GRADIENT + "assume grad J = 0\n" + SOLVED + "\nnull(X) = {0}",
    "an unread line with no sign": J + GRADIENT + "assume grad J = 0\n" + SOLVED + "\n]] \\what",
}  # fmt: skip
REACHED = [
    ("cost-gradient", J + "grad(J) = 1/2 grad((X theta - y)'(X theta - y))\n= X'X theta - X'y\n"
        "y'y = ||y||^2"),
    ("mse-gradient", MSE + "grad(MSE) = 1/m grad(theta'X'X theta - 2 y'X theta) = 2/m X'(X theta - y)"),
    ("mse-gradient", "L = 1/m sum_i (θ'x_i - y_i)^2\ngrad L = 2/m sum_i (θ'x_i - y_i) x_i = 2/m X'(Xθ - y)"),
    ("mse-matrix-form",
        "1/m sum_i (theta'x_i - y_i)^2 = 1/m sum_i (X theta - y)_i^2 = 1/m ||X theta - y||^2"),
    ("cost-expansion", J + "= 1/2 (theta'X' - y')(X theta - y)\n= " + EXPANDED),
    ("cost-expansion", "1/2 (X w - y)'(X w - y) = 1/2 (w'X' - y')(X w - y)\n= 1/2 w'X'X w - w'X'y + 1/2 y'y"),
    ("cost-gradient", J + f"grad(J, theta) = grad({EXPANDED}, theta)\n= X'X theta - X'y"),
    ("normal-equation", J + GRADIENT + "assume grad(J, theta) = 0\n=> X'X theta = X'y\n" + SOLVED),
    ("normal-equation", MSE + "grad(MSE) = 2/m X'(X theta - y)\nassume X'X theta - X'y = 0\n" + SOLVED),
    ("normal-equation", J + GRADIENT + "assume X'X is invertible\nassume grad J = 0\n"
        "=> theta_hat = inv(X'X) X'y"),
    ("normal-equation", J + GRADIENT + "Set the gradient to zero:\nX'X theta = X'y\n"
        "theta_hat = inv(X'X) X'y"),
    ("ridge-solution", RIDGE + "grad R = 2 X'(X theta - y) + 2 lambda theta = 0\n=> " + RIDGE_ANSWER),
    ("ridge-solution", "let c: scalar\nR = ‖Xβ - y‖² + cβ'β\n∇R = 2X'(Xβ - y) + 2cβ\n"
        "assume ∇R = 0\n=> β = inv(X'X + cI) X'y"),
    ("trace-commutes", AB + "tr(AB) = sum_i sum_j A_ij B_ji\n= sum_j sum_i B_ji A_ij\n= tr(BA)"),
    ("trace-cycles", ABC + "tr(ABC) = tr((AB)C) = tr(C(AB))"),
    ("trace-gradient-ab", AB + "grad(tr(AB), A) = grad(sum_i sum_j A_ij B_ji, A) = B'"),
    ("cost-change", MSE + CHANGE + MOVED + "d'grad(MSE, theta) + 1/m ||X d||^2"),
    ("cost-change", MSE + CHANGE + MOVED + "2/m d'X'(X theta - y) + 1/m d'X'X d"),
    ("cost-change", "1/m ||X (θ + Δθ) - y||^2 - 1/m ||X θ - y||^2\n"
        "= 1/m ||(X θ - y) + X Δθ||^2 - 1/m ||X θ - y||^2\n= 2/m Δθ'X'(X θ - y) + 1/m ||X Δθ||^2"),
]  # fmt: skip

NOT_REACHED = [
    ("mse-gradient", MSE + "assume grad(MSE, theta) = 2/m X'(X theta - y)"),
    ("mse-gradient", MSE + "g = 2/m X'(X theta - y)\n= 2/m (X'X theta - X'y)"),
    ("mse-gradient", MSE + "grad(MSE) = 1/m grad(theta'X'X theta - 2 y'X theta)"),
    ("mse-gradient", MSE + "g = grad(MSE)\ngrad(MSE) = g"),
    ("mse-gradient", J + "grad(J) = X'(X theta - y)"),
    ("cost-expansion", "J = " + EXPANDED),
    ("cost-expansion", f"J = {EXPANDED}\n= 1/2 theta'X'X theta - y'X theta + 1/2 y'y"),
    ("cost-expansion", J + "= 1/2 (X theta - y)'(X theta - y)"),
    ("cost-expansion", J + "assume J = " + EXPANDED),
    ("cost-gradient", J + "= y'y\ngrad(J) = X'X theta - X'y"),
    ("normal-equation", "assume theta = (X'X)^-1 X'y"),
    ("normal-equation", "theta_hat = (X'X)^-1 X'y"),
    ("normal-equation", J + "grad J = X'(X theta - y)\nassume theta = (X'X)^-1 X'y\n" + SOLVED),
    ("normal-equation", J + "grad J = X'(X theta - y)\nassume 2 theta - 2 (X'X)^-1 X'y = 0\n" + SOLVED),
    ("normal-equation", "f = ||theta - inv(X'X) X'y||^2\nassume grad f = 0\n" + SOLVED),
    ("normal-equation", "assume X'X theta = X'y\n" + SOLVED),
    ("normal-equation", J + "grad J = X'(X theta - y)\nassume X theta = y\n" + SOLVED),
    ("normal-equation", J + "assume grad J = 0\n=> X'X theta = X'y"),
    ("normal-equation", "let X: m x n orthonormal\n" + J + "assume grad J = 0\n" + SOLVED),
    ("normal-equation", "let X: n x n\nlet y: n x 1\n" + J + "assume grad J = 0\n" + SOLVED),
    ("ridge-solution", J + "assume grad J = 0\n" + SOLVED),
    ("ridge-solution", RIDGE + "assume theta = (X'X + lambda I)^-1 X'y\n=> theta = inv(lambda I + X'X) X'y"),
    ("trace-commutes", "let A, B: n x n\ntr(AB) = tr(BA)"),
    ("trace-commutes", AB + "tr(AB) = tr(A B I)"),
    ("trace-commutes", AB + "assume tr(AB) = tr(BA)\n=> tr(BA) = tr(AB)"),
    ("trace-cycles", AB + "tr(AB) = tr(BA)"),
    ("cost-change", MSE + CHANGE + "1/m ||X theta - y + X d||^2 - MSE(theta)"),
    ("cost-change", MSE + "D = 2/m d'X'(X theta - y) + 1/m d'X'X d\n= d'grad(MSE) + 1/m ||X d||^2"),
]  # fmt: skip


# Each is true, and is no argument.
BARE = [
    ("normal-equation", "theta_hat = (X'X)^-1 X'y"),
    ("normal-equation", J + "theta_hat = (X'X)^-1 X'y"),
    ("normal-equation", J + "assume grad J = 0\n" + SOLVED),
    ("ridge-solution", RIDGE + "assume grad R = 0\n=> " + RIDGE_ANSWER),
    ("cost-gradient", J + "grad J = X'X theta - X'y"),
    ("cost-expansion", J + "= " + EXPANDED),
    ("trace-commutes", AB + "tr(AB) = tr(BA)"),
    ("trace-commutes", AB + "tr(AB) = tr(AB) = tr(BA)"),
    ("trace-commutes", AB + "tr(AB) = tr(BA)\ntr(BA) = tr(AB)"),
    ("trace-gradient-ab", AB + "grad(tr(AB), A) = B'"),
]
RIGHT = J + GRADIENT + "assume grad J = 0\n=> X'X theta = X'y\n" + SOLVED
SLIPPED = J + "grad J = X'X theta + X'y\nassume grad J = 0\n=> X'X theta = -X'y\n=> theta = -(X'X)^-1 X'y"


def assessed(text, goal="normal-equation", hints=False):
    return report(text, goal=goal, hints=hints).as_json()["goal"]


@pytest.mark.parametrize(("goal", "text"), REACHED)
def test_reached(goal, text):
    checked = report(text, goal=goal)
    assert checked.passes, "\n".join(checked.as_text(100))
    expected = {"id": goal, "reached": True, "message": None, "answer": True, "argument": True}
    assert (expected | {"slips": 0, "progress": 1}).items() <= checked.as_json()["goal"].items()


@pytest.mark.parametrize("route", ROUTES)
def test_any_right_route_is_sure_to_pass(route):
    found = assessed(ROUTES[route])
    assert found["reached"] and found["sure"] and found["share_sure"], found


@pytest.mark.parametrize(("goal", "text"), NOT_REACHED)
def test_not_reached(goal, text):
    checked = report(text, goal=goal)
    assert "unreadable" not in [step.verdict for step in checked.steps]
    assert not checked.passes and not checked.as_json()["goal"]["reached"]


@pytest.mark.parametrize(("goal", "text"), BARE)
def test_a_bare_answer_or_a_restated_claim_is_no_argument(goal, text):
    found = assessed(text, goal)
    assert (found["reached"], found["answer"], found["argument"], found["slips"]) == (False, True, False, 0)


def test_a_slip_is_counted_once_however_far_it_is_carried():
    found = assessed(SLIPPED)
    assert (found["reached"], found["answer"], found["slips"], found["sure"]) == (False, False, 1, True)
    assert found["progress"] == 1


def test_two_slips_are_two():
    assert assessed(SLIPPED.replace("-(X'X)^-1", "-(X'X)"))["slips"] == 2


def test_work_that_stops_early_earns_its_share():
    lines = RIGHT.split("\n")
    start, gradient, unsolved = (assessed("\n".join(lines[:k])) for k in (1, 2, 4))
    assert 0 == start["progress"] < gradient["progress"] < unsolved["progress"] < 1
    assert unsolved["sure"] and not unsolved["answer"]


@pytest.mark.parametrize(
    "text",
    [
        J + "theta_hat = (X'X)^-1 X'y\nX'X theta - X'y = 0",
        "$$X\\theta = y$$ $$X^TX\\theta - X^Ty = 0$$ $$\\theta = (X^TX)^{-1}X^Ty$$",
    ],
    ids=["from the answer", "with no cost"],
)
def test_a_formula_that_is_zero_is_not_sure_to_be_a_gradient(text):
    found = assessed(text)
    assert not (found["reached"] and found["sure"])


def test_work_with_no_right_step_earns_nothing():
    assert assessed(J + "grad J = X'X X'y + theta\ntheta = X'X X'y")["progress"] == 0


@pytest.mark.parametrize(
    "text",
    [
        ROUTES["a prime"] + "\n$$X^TX = I$$",
        RIGHT + "\ny = \\oint y",
        J + f"= {EXPANDED}\ntheta_hat = (X'X)^-1 X'y",
    ],
    ids=["doubtful", "unread", "an unknown route"],
)
def test_what_a_person_must_decide_is_not_sure(text):
    found = assessed(text)
    assert found["answer"] and not (found["reached"] or found["sure"] or found["share_sure"])


@pytest.mark.parametrize(
    "text", [J, J + GRADIENT, SLIPPED, RIGHT.replace("(X'X)^-1", "(X'X)"), "theta_hat = X'y"]
)
def test_hints_do_not_give_the_answer_away(text):
    hinted = report(text, goal="normal-equation", hints=True)
    words = [hinted.as_json()["goal"]["message"], *map(hinted.message, hinted.steps)]
    assert words[0] and "(XᵀX)⁻¹Xᵀy" not in " ".join(words)


def test_a_wrong_gradient_that_is_written_twice_is_one_slip():
    text = "$$J = 1/2 ‖Xθ - y‖^2$$ $$∇J = X^T(Xθ + y)$$ $$∇J = X^TXθ + X^Ty$$"
    assert report(text, ".md", "cost-gradient").as_json()["goal"]["slips"] == 1
    assert report(text.replace("+ X^Ty", "- 2X^Ty"), ".md", "cost-gradient").as_json()["goal"]["slips"] == 2


def test_the_goal_is_the_first_thing_in_the_report():
    for text, words in ((RIGHT, "is reached"), (J + GRADIENT, "is not reached")):
        assert words in next(report(text, goal="normal-equation").as_text(100))


_, *PIECES = re.split(r"^#### (.+)\n", Path(__file__).with_name("marks.txt").read_text("utf-8"), flags=re.M)
MARKS = dict(zip(PIECES[::2], PIECES[1::2]))
SOLUTION = "$$J = ‖Xθ - y‖^2$$ $$∇J = 2X^T(Xθ - y) = 0$$\n"


@pytest.mark.slow(5)
@pytest.mark.parametrize("heading", [each for each in MARKS if not each.startswith("goal ")])
def test_what_is_sure_and_what_goes_to_a_person(heading, tmp_path):
    (mark, goal), text = heading.split(":")[0].split(), MARKS[heading]
    if own := MARKS.get(f"goal {goal}"):
        goal = tmp_path / "own.goal"
        goal.write_text(own, "utf-8")
    found = report(text, ".md" if "$" in text else ".txt", goal).as_json()["goal"]
    assert ("person" if not found["sure"] else "pass" if found["reached"] else "fail") == mark, found


REMARKS = {
    "$$rank(X) = n$$": True,
    r"It exists, since $\operatorname{rank}(X^\top X) = \operatorname{rank} X = n$.": True,
    r"Here $X \in R^{n \times p}$, and $rank(X) = p$.": True,
    r"$$\ker(X^TX) = \{0\}$$": True,
    r"$$X^TX \succ 0$$": True,
    "$$rank(X) = m$$": False,
    "$$rank(X^TX) = n + 1$$": False,
    "$$rank(XX^T) = n$$": False,
    r"Here $X \in R^{n \times p}$, and $rank(X) = n$.": False,
    r"$$\ker(X^T) = \{0\}$$": False,
    r"$$J = ‖Xθ - y‖^2 \ge y^Ty$$": False,
    r"$$\oint X = 3 > 0$$": False,
}


@pytest.mark.parametrize("remark", REMARKS)
def test_an_unread_remark_passes_only_if_it_cannot_be_false(remark):
    found = report(f"{SOLUTION}$$θ = (X^TX)^{{-1}}X^Ty$$\n\n{remark}", ".md", "normal-equation").as_json()
    assert found["passed"] == found["goal"]["reached"] == found["goal"]["sure"] == REMARKS[remark]


def test_a_line_that_is_excused_is_still_reported():
    lines = list(report(RIGHT + "\nrank X = n", goal="normal-equation").headline())
    assert lines == ["The goal normal-equation is reached.", "Not judged: line 6."]
