"""A goal is drafted only if it is all that the question asks, and then it marks other answers rightly.

In drafts.txt, which is model-written, `#### name: goal, stated or hidden` starts a question. After it come
the instructor's `-- working`, and answers that are `-- right` or `-- wrong`.
"""

import re
from pathlib import Path

import pytest

from derivations.checker.errors import InputError
from derivations.checker.goal_drafts import drafted
from tests.derivations.work import python, report

_, *PIECES = re.split(r"(?m)^#### (.+)\n", Path(__file__).with_name("drafts.txt").read_text("utf-8"))
QUESTIONS = dict(zip(PIECES[::2], PIECES[1::2]))

COST = r"Let $J(θ) = \frac12 ‖Xθ - y‖^2$. "
GRADIENT = r"$$∇J = \frac12 ∇(θ^TX^TXθ - 2y^TXθ) = X^TXθ - X^Ty$$"
ANSWER = "$$θ = (X^TX)^{-1}X^Ty$$"
SOLVED = f"{GRADIENT} We set it to zero. {ANSWER}"
HAT = "Let $H = X(X^TX)^{-1}X^T$. "
SQUARED = "$$H^2 = X(X^TX)^{-1}X^TX(X^TX)^{-1}X^T = H$$"


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize("heading", QUESTIONS)
def test_a_drafted_goal_fails_no_right_answer_and_passes_no_wrong_one(heading, tmp_path):
    question, _, working, *answers = re.split(r"(?m)^-- (\w+)\n", QUESTIONS[heading])
    found = drafted(question, working)
    assert heading.endswith(f": {found.id or 'file'}, {'stated' if found.is_in_question else 'hidden'}")
    assert bool(found.id) != bool(found.text)
    (path := tmp_path / "drafted.goal").write_text(found.text, "utf-8")
    assert report(working, ".md", found.id or path).passes
    for kind, answer in zip(answers[::2], answers[1::2]):
        marked = report(answer, ".md" if "$" in answer else ".txt", found.id or path).goal
        assert marked.is_reached == (kind == "right") or not (marked.is_reached or marked.is_sure), answer


def test_the_file_has_the_question_s_definitions_and_none_of_the_working_s():
    found = drafted(
        "For a diagonal matrix $W$, let $L(β) = (Xβ - y)^TW(Xβ - y)$. Find the $β$ that minimises $L$.",
        "$$∇L = 2X^TW(Xβ - y) = 0$$ Put $A = X^TWX$. $$β = A^{-1}X^TWy$$",
    )
    assert "let W: m x m diagonal" in found.text and "L(β) = (Xβ - y)^TW(Xβ - y)\n" in found.text
    assert "A" not in found.text


@pytest.mark.parametrize(
    "request_",
    [
        "Derive the minimiser of $J$ (3 points).",
        "We want to find its least value. Derive the optimal $θ$ in terms of $X$ and $y$.",
        "Find the minimiser by taking the gradient and setting it to zero. *Show all your\ncalculations.*",
        "Find the minimiser. You may assume that $X^TX$ is invertible.\n\n_Type your answer here._",
        "Find the minimiser.\r\n\r\n**Hint:** first compute the gradient.",
    ],
)
def test_words_that_ask_for_nothing_more_are_passed_over(request_):
    assert drafted(COST + request_, SOLVED) == ("normal-equation", "", False)


@pytest.mark.parametrize(
    ("question", "working", "reason"),
    [
        (COST + "Find the gradient.", SOLVED, "just what the question asks"),
        (COST + "Find the minimiser.", GRADIENT, "just what the question asks"),
        (COST + "Derive the normal equations for its minimiser.", SOLVED, "just what the question asks"),
        (COST + "Show that $∇J = X^T(Xθ - y)$.", SOLVED + "$$H = X(X^TX)^{-1}X^T$$", "does not end at"),
        ("Find the gradient of the usual cost.", COST + GRADIENT, "just what the question asks"),
        (COST + "Find the gradient and the minimiser.", SOLVED, "more than one result"),
        (COST + "Find the gradient. Then derive the minimiser.", SOLVED, "more than one result"),
        (COST + "Find the minimiser. Is it the only one?", SOLVED, "more than one result"),
        (COST + "Is it convex? Find the minimiser.", SOLVED, "more than one result"),
        (COST + "Find the minimiser. Illustrate it with a picture.", SOLVED, "more than one result"),
        (HAT + "Show that, if it exists, $H$ is a projection and $H^2 = H$.", SQUARED, "more than one"),
        (HAT + "Show that $H$ is symmetric with $H^2 = H$.", SQUARED, "more than one result"),
        (HAT + "Show that $H^T = H$, $H^2 = H$.", SQUARED, "one equation"),
        (COST + "Find the minimiser, and interpret it.", SOLVED, '"interpret"'),
        (COST + "Find the minimiser. Hint: use calculus. Explain each term.", SOLVED, '"Explain"'),
        (COST + "Sketch it. Find the minimiser.", SOLVED, '"Sketch"'),
        (COST + "Bestimmen Sie das Minimum.", SOLVED, "does not ask"),
        (COST + "Find the minimiser.", SOLVED + " This is a projection of the targets." * 6, "in words"),
        (COST + "Find the minimiser.", ANSWER, "no derivation"),
        (COST + "Find the minimiser.", "$$∇J = 0$$" + ANSWER, "no argument"),
        (COST + "Find the minimiser.", SOLVED.replace("- X^Ty$$", "+ X^Ty$$"), "a step is wrong"),
        (COST + "Find the minimiser.", SOLVED.replace("^{-1}", ""), "follows from the question"),
        (
            "Find the values that minimise $Q(a, b) = ∑_i (y_i - a - bx_i)^2$.",
            r"$$∂Q/∂a = -2∑_i (y_i - a - bx_i) = 0$$ $$a = \bar y - b \bar x$$",
            "just what the question asks",
        ),
        ("Find the minimiser of $$J = ", SOLVED, "never closed"),
        pytest.param("Find " * 200_000, SOLVED, "past the limit", id="too long"),
    ],
)
def test_with_no_sure_goal_the_instructor_is_told_why(question, working, reason):
    with pytest.raises(InputError, match=reason):
        drafted(question, working)


def test_prose_is_refused_before_sympy_is_imported():
    program = (
        "import sys\nfrom derivations.checker.goal_drafts import drafted\n"
        "try: drafted('Find the best rate.', 'It is about $α = 0.1$, since larger ones diverge.')\n"
        "except ValueError as error: print(error, 'sympy' in sys.modules)"
    )
    assert python("-c", program).stdout == "the answer has no derivation in it False\n"
