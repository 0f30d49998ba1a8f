"""Probes: cases that are tried on the instructor's solution in search of its branches.

All start from the same numbers, so that a ladder of sizes comes close to any threshold.
One becomes a marked case only if a branch matters in it, and in no case before it.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from ..model import Section
from .bounds import inputs_like
from .cases import Case, Dealer, entrywise
from .kinds import (
    OddKind,
    Variation,
    fitted,
    in_tables,
    in_targets,
    in_turn,
    scaled,
    setting,
    takes,
)

WORDS = "values that meet a special case of the task"
FACTORS = [0.3, 3, 0.1, 10, 0.03, 30, 0.01, 100, 1e-3, 1e3, 1e4, 1e6]  # none is so tiny that no course has it
LADDER = [round(10 ** (k / 12), 4) for k in sorted(range(-30, 43), key=abs)]  # each a fifth more
SETTINGS: dict[str, list[float]] = {
    "lam": [0.001, 0.05, 1.0, 30.0],
    "alpha": [1e-4, 0.1, 0.4, 20.0],
    "tolerance": [1.0, 1e-4, 1e-6],
}


def probes(section: Section, constants: Iterable[float]) -> Iterator[OddKind]:
    """The tamest come first. `constants` are the numbers that the solution tests its data against."""
    changes = [fitted(noise) for noise in (0.1, 0.2, 0.3, 0.5, 1, 0.03, 0.01)]
    if takes("steps", "epochs")(section):
        changes += [brisk_run(steps, size) for steps, size in product((15, 60, 300), (1, 0.1, 0.01))]
    changes += [scaled(1, factor, factor) for factor in LADDER]
    for factor in FACTORS:
        changes += [scaled(factor, 1), scaled(factor, factor)]
    for role, values in SETTINGS.items():
        changes += [
            setting(**{role: value}, steps=8, epochs=8) for value in values if role in section.call.roles
        ]
    changes += [holding(number) for number in constants]
    roles = [role for role in section.call.roles if role not in SETTINGS]
    changes += [all_alike(chosen, x) for x in (0.0, 1.0) for chosen in [*([role] for role in roles), roles]]
    changes.append(certain)
    return (OddKind(WORDS, change) for change in changes)


def brisk_run(steps: int, size: float) -> Variation:
    """A run at a brisk rate."""
    return in_turn(scaled(0.5, size, size), setting(steps=steps, epochs=steps))


def holding(number: float) -> Variation:
    in_a_corner = in_tables(lambda rows: [[number, *rows[0][1:]], *rows[1:]])
    return in_turn(in_a_corner, in_targets(lambda vector: [*vector[:-1], number]))


def all_alike(roles: list[str], x: float) -> Variation:
    """These arguments, with all their numbers alike."""

    fill = partial(entrywise, lambda _: x)

    def change(dealer: Dealer, case: Case) -> Case:
        sources = ["theta" if role == "predictions" else role for role in roles]
        arrays = [role for role in sources if isinstance(case.values.get(role), list)]
        tables = in_tables(fill)(dealer, case)
        return case.having(**{r: tables[r] if r in dealer.tables else fill(case[r]) for r in arrays})

    return change


def certain(dealer: Dealer, case: Case) -> Case:
    """Probabilities of just 0 and 1."""
    roles = [f"input.{word}" for word in inputs_like(dealer.section, "probabilities")]
    return case.having(**{role: [0.0, 0.0, 1.0, 1.0, *case[role][4:]] for role in roles})
