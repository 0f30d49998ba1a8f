"""A second reading of the parts of a long problem that were not understood.

One line can spoil the rest of a problem, as an X that is written out with two columns does. So such a part
is read again by itself, with only the cost and the definitions that it uses. A line that has a meaning
only there is judged there, whether it is then true or false.
"""

from collections.abc import Iterable

from derivations.checker.judging.links import Context
from derivations.checker.judging.outcomes import Doubt, Fails, Outcome, Stated, Step, Unread
from derivations.checker.judging.steps import walked
from derivations.checker.notation.settling import settled
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.problems import Problem, alone, parts_of

MOST_TRIALS = 12  # of other notations for a part. A single line gets none


def judged(problem: Problem) -> list[Context]:
    """The problem as a whole, and then each part that is better understood alone."""
    whole = walked(settled(problem))
    found = [whole]
    if whole.has_goal or problem.is_declared:
        return found
    parts = parts_of(problem)
    lines = [[chain] for part in parts if len(part) > 1 for chain in part]
    for part in [*parts, *lines]:
        lost = {chain for chain in _not_understood(whole.steps).intersection(part) if _may_be_read(chain)}
        if not lost or len(part) == len(problem.statements):
            continue
        trials = MOST_TRIALS if len(part) > 1 else 0
        end = max(map(part.index, lost)) + 3  # a name may be explained just after its use
        translation = settled(alone(part[:end], problem), trials)
        if not any(each.chain in lost and each.is_understood for each in translation.statements):
            continue
        again = walked(translation, frozenset([Doubt.READ_ALONE]))
        claims = {step.chain for step in again.steps if not isinstance(step.outcome, Stated)}
        gained = (lost & claims) - _not_understood(again.steps)
        again.steps, again.passed_over = [step for step in again.steps if step.chain in gained], []
        whole.steps = [step for step in whole.steps if step.chain not in gained]
        found += [again] * bool(gained)
    return found


def _may_be_read(chain: Chain) -> bool:
    """No other notation helps a line that was not parsed, or that has dots with no pattern."""
    return len(chain.trees) == len(chain.sides) > 1 and "dots" not in chain.kinds


def _not_understood(steps: Iterable[Step]) -> set[Chain]:
    def is_lost(outcome: Outcome) -> bool:
        if isinstance(outcome, Fails):
            return bool(outcome.clash or outcome.strangers)
        return isinstance(outcome, Unread)

    return {step.chain for step in steps if step.chain and is_lost(step.outcome)}
