"""Seeded properties of the checker: no false line passes, no true line fails, and no text breaks it."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from derivations.checker.errors import InputError
from derivations.engine import expressions as e
from derivations.engine.limits import LimitError
from tests.derivations import formulas, oracle
from tests.derivations.formulas import DECLARATIONS, LATEX, PLAIN, formula, product, rewritten, spelled
from tests.derivations.work import HOLDS, IS_LONG, homework, report, verdicts


def last_step(random, *lines):
    """Of the last of some (opening, equation) pairs, in either spelling."""
    style = random.choice((PLAIN, LATEX))
    words = {"assume": r"\text{let}", "=>": r"\therefore", "": ""}
    text = DECLARATIONS
    for opening, equation in lines:
        typed = " = ".join(spelled(random, side, style) for side in e.sides(equation))
        text += f"{opening} {typed}\n" if style is PLAIN else f"$$\n{words[opening]} {typed}\n$$\n"
    found = report(text).steps
    assert len(found) == 5 + len(lines), text
    return found[-1]


@pytest.mark.slow
def test_claims():
    counts = {True: 0, False: 0}
    for seed in range(3000 if IS_LONG else 150):
        random = Random(-seed)
        equation = formulas.any_equation(random)
        truth = formulas.is_true(equation)
        counts[truth] += 1
        assert last_step(random, ("", equation)).verdict == ("proved" if truth else "refuted"), seed
    print(f"true: {counts[True]}, false: {counts[False]}")
    assert min(counts.values()) > 40


def test_multiplying_both_sides_is_a_step_but_cancelling_is_not():
    """From Pu = Pv it follows that u = v only if P is injective, which no P here is at every value."""
    u, v = formulas.theta, formulas.SYMBOLS[-2]
    for seed in range(500 if IS_LONG else 25):
        random = Random(seed)
        P = formula(random, random.choice(formulas.SIZES), "n", random.randint(0, 2))
        if e.find(e.Inverse, P) or {u, v} <= set(P.symbols):  # P = (u − v)ᵀ would cancel
            continue
        short, long = e.Equation(u, v), e.Equation(product(P, u), rewritten(random, product(P, v)))
        assert last_step(random, ("assume", short), ("=>", long)).verdict == "proved", seed
        assert last_step(random, ("assume", long), ("=>", short)).verdict == "refuted", seed


def test_a_factor_cancels_where_it_makes_a_sum_of_squares():
    assert verdicts("let v: n x 1\nassume (theta - v)'theta = (theta - v)'v\n=> theta = v")[-1] == "proved"


def test_a_side_that_is_always_zero_keeps_its_premises():
    text = "let A: n x n\nlet v: n x 1\nassume theta = v\n=> theta'(A' - A) theta = theta'(A' - A) v"
    assert verdicts(text)[-1] == "proved"


def test_a_bare_zero_takes_the_size_of_a_bare_identity():
    assert verdicts("I = 0\n=> X X = I\nI - I = 0") == ["refuted", "ill-shaped", "proved"]


@pytest.mark.slow
def test_consequences_and_their_counterexamples():
    """θ = F implies G(θ) = H just when G(F) = H. A counterexample must satisfy the premise."""
    theta, counts = formulas.theta, {True: 0, False: 0}

    def substituted(expr, F):
        return F if expr == theta else e.rebuilt(expr, lambda child: substituted(child, F))

    for seed in range(1500 if IS_LONG else 80):
        random = Random(seed)
        F = substituted(formula(random, "n", 1, 1), formulas.SYMBOLS[-2])
        G = product(formula(random, random.choice(formulas.SIZES), "n", 1), theta)
        H = substituted(rewritten(random, G), F)
        H = random.choice((H, random.choice([each for _, each in formulas.perturbations(H)])))
        if not formulas.is_well_shaped(e.Equation(G, H)):
            continue
        truth = formulas.is_true(e.Equation(substituted(G, F), H))
        counts[truth] += 1
        found = last_step(random, ("assume", e.Equation(theta, F)), ("=>", e.Equation(G, H)))
        assert found.verdict == ("proved" if truth else "refuted"), seed
        if not truth:
            example = found.outcome.counterexample  # it has y as it was typed, which may be Y
            values = {formulas.y if s.name == "Y" else s: value for s, value in example.values.items()}
            at = oracle.floats(replace(example, values=values))
            assert oracle.gap(e.Equation(theta, F), at) < 1e-9 < oracle.gap(e.Equation(G, H), at), seed
    print(f"true: {counts[True]}, false: {counts[False]}")
    assert min(counts.values()) > 10


WORDS = r"""theta let assume => <=> := tr inv grad( sum eye( scalar symmetric ^-1 ^T ^{ _{ $$ \[ \] \\ \frac
\hat \text{ \nabla_ \sum_{i=1}^m \underbrace \begin{align} \end{align} \newcommand{\a}{ \a ``` ≥"""
PIECES = [
    *"Xyθ I0123mnJAcdhxiλw()(){}[]''^^__+-*/===,.:|‖∇∂∑√∈·ᵀ²⁻¹½&$#%\\\n\n\n\t>é中\u0302",
    *WORDS.split(),
]


def random_text(random, samples):
    """Noise, or a real derivation with a few edits in it."""
    if random.random() < 0.3:
        return "".join(random.choice(PIECES) + random.choice(("", " ")) for _ in range(random.randint(1, 40)))
    text = random.choice(samples)
    for _ in range(random.randint(1, 6)):
        k, other = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        insert = random.choice(("", random.choice(PIECES), text[other : other + random.randint(1, 20)]))
        text = text[:k] + insert + text[k + random.randint(0, 4) :]
    return text


@pytest.mark.slow
def test_random_text_ends_in_verdicts_or_in_one_message():
    samples, seen = [work.text for work in homework()], set()
    for seed in range(10_000 if IS_LONG else 200):
        random = Random(seed)
        text, goal = random_text(random, samples), random.choice((None, "normal-equation", "trace-cycles"))
        with suppress(InputError, LimitError):
            checked = report(text, random.choice((".txt", ".md", ".tex")), goal)
            assert list(checked.as_text(80)) and checked.as_json()["steps"], seed
            seen |= {step.verdict for step in checked.steps}
    assert seen - {"checked"} == HOLDS - {"checked"} | {"refuted", "ill-shaped", "doubtful", "unreadable"}
