"""The two judges agree with each other and with a third opinion, and neither lets a spoiled step pass."""

from contextlib import suppress
from itertools import islice
from random import Random

import pytest

from derivations.catalogue import all_claims
from derivations.engine import expressions as e
from derivations.engine import judge as judging
from derivations.engine.arithmetic import UndefinedError
from derivations.engine.claims import Chain, Claim, Deduction
from derivations.engine.prover import prove
from derivations.engine.sampling import Sampler, small
from derivations.engine.verification import step, verify
from derivations.proofs.notation import J, X, grad, theta, y
from tests.derivations import oracle
from tests.derivations.formulas import any_equation, is_true, is_well_shaped, perturbations
from tests.derivations.work import IS_LONG

DERIVED = [claim for claim in all_claims().values() if not claim.is_about_code]


@pytest.mark.slow
def test_the_judges_agree_on_random_formulas():
    counts = {True: 0, False: 0}
    for seed in range(5000 if IS_LONG else 300):
        equation = any_equation(Random(seed))
        truth = is_true(equation)
        counts[truth] += 1
        assert bool(prove(equation)) == truth, seed
        assert judging.judge(equation).verdict == ("proved" if truth else "refuted"), seed
    print(f"true: {counts[True]}, false: {counts[False]}")
    assert min(counts.values()) > 80


def has_value(example, equation):
    with suppress(UndefinedError):
        return example.difference(equation)


def points(equation, given):
    """Places where the hypotheses hold, as the oracle confirms."""
    sampler = Sampler(e.sides(equation, *given), given)
    attempts = (sampler.example(sizes, small) for sizes in [*sampler.sizes(3, 4, 5), *sampler.sizes(3)] * 5)
    defined = (example for example in attempts if example and has_value(example, equation))
    found = [oracle.floats(example) for example in islice(defined, 3)]
    assert found and all(oracle.gap(each, at) < 1e-6 for at in found for each in given)
    return found


def spoiled(equation, is_deduction):
    yield from ((kind, e.Equation(equation.left, right)) for kind, right in perturbations(equation.right))
    if is_deduction:
        yield from ((kind, e.Equation(left, equation.right)) for kind, left in perturbations(equation.left))


@pytest.mark.slow(4)
@pytest.mark.sweep(3)
@pytest.mark.parametrize("claim", DERIVED, ids=lambda claim: claim.id)
def test_every_perturbation_that_changes_a_step_is_caught(claim):
    """Each step gets a sign, a factor and a transpose; the long form puts each at every place."""
    random, changed, unchanged = Random(0), 0, 0
    for part in [part for part in claim.parts if isinstance(part, Chain | Deduction)]:
        for (equation, given), *_ in part.obligations():
            places = points(equation, given)
            assert all(oracle.gap(equation, at) < 1e-6 for at in places)
            candidates = list(spoiled(equation, isinstance(part, Deduction)))
            candidates = random.sample(candidates, len(candidates))
            for wrong in [each for _, each in candidates] if IS_LONG else dict(candidates).values():
                verdict = step([(wrong, given)]).verdict
                if not is_well_shaped(wrong):
                    assert verdict == "refuted"
                elif any(oracle.gap(wrong, at) > 1e-5 for at in places):
                    assert verdict == "refuted" and not prove(wrong, given), wrong
                else:
                    unchanged += 1
                    continue
                changed += 1
    print(f"caught: {changed}, of the same value: {unchanged}")
    assert changed


WRONG = Claim("wrong", "", Chain(grad(J), (X.T @ X @ theta + X.T @ y, "")))
RIGHT = Claim("right", "", Chain(grad(J), (X.T @ X @ theta - X.T @ y, "")))


def test_a_verdict_is_computed_from_the_steps():
    assert [(result.verdict, result.all_sizes) for result in map(verify, (RIGHT, WRONG))] == [
        ("proved", True),
        ("refuted", False),
    ]
    assert not verify(Claim("slip", "", *RIGHT.parts, as_written=RIGHT.parts)).is_as_expected
    assert not verify(
        Claim("sign", "", Chain(y.T @ X @ theta, (theta.T @ X.T @ y, ""), not_negative=True))
    ).is_as_expected


@pytest.mark.parametrize(("claim", "lie"), [(WRONG, True), (RIGHT, False), (RIGHT, None)])
def test_one_judge_alone_never_passes_a_derivation(monkeypatch, claim, lie):
    monkeypatch.setattr(judging, "prove", lambda *_: lie)
    assert verify(claim).verdict == "error"
