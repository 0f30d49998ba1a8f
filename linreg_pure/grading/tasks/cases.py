"""Dealing the inputs of a task by role, smallest first. The first is whole, to be checked by hand.

Every second case is the same on all seeds, and those alone judge precision. Otherwise work whose error is
near the tolerance, as in single precision, would pass on some seeds and fail on others.
"""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from ...scalars import Matrix, Vector
from ...textbook import singular_values
from ..model import OWN, Section
from .roles import divisor

SIZES = [(3, 2), (4, 2), (4, 3), (5, 2), (6, 4), (7, 3), (9, 5), (23, 3)]  # m and n, the ones counted
LAMBDAS = [2.0, 0.5, 3.0, 0.1, 1.5, 10.0, 0.7, 0.02]
DEGREES = [2, 3, 1, 2, 4, 3, 2, 3]
FEWEST_CASES = 3  # ordinary ones, within the bounds and with one answer
MOST_DISTINCT = 6  # examples. There are few whole numbers to draw from, so a longer X may repeat a row


@dataclass(frozen=True)
class Case:
    """A value for each role. X is always the design matrix here, and θ starts with the intercept."""

    values: dict[str, Any] = field(repr=False)
    condition: float = 1  # how much the problem can magnify rounding
    tests_sampling: bool = False  # a long run that only shows which examples get used
    fixed: bool = True  # whether it is the same on every seed
    kind: str = ""  # that of an odd case, from kinds.py. An ordinary case has none
    words: str = ""  # what is odd about it
    counts: bool = True  # whether a failure costs the mark
    rough: bool = False  # whether only a gross error is a failure
    is_further: bool = False  # whether it is one of those in further.py
    tame: bool = False  # of a further case: whether its numbers leave no room for a guard or for rounding
    earlier: "Case | None" = None  # what the same model is fitted to first
    written: Mapping[str, Any] = field(default_factory=dict)  # arguments just as the instructor gave them

    def __getitem__(self, role: str) -> Any:
        return self.values[role]

    def having(self, **values: Any) -> "Case":
        return replace(self, values=self.values | values)

    @property
    def size(self) -> tuple[int, int]:
        matrix = self.values.get("X") or self["A"]
        return len(matrix), len(matrix[0])


class Dealer:
    """Deals the cases of one section. `seed` is a purpose and a number, such as "marking 7"."""

    def __init__(self, section: Section, seed: str) -> None:
        self.section = section
        self.seeded = self.random = random.Random(f"{seed} {section.name}")
        self.unseeded = random.Random(f"{seed.rpartition(' ')[0]} {section.call.solves}")
        self.dealt = self.decimals = 0
        self.ones = True
        supplied = {f"input.{word}": how for word, how in section.inputs.items()}
        self.tables = ["X", "X_new", *(role for role in ("A", "B") if role in section.call.roles)]
        self.tables += [role for role, how in supplied.items() if how == "matrix"]
        self.vectors = ["y", *(role for role in ("y_new", "gradient") if role in section.call.roles)]
        self.vectors += [role for role, how in supplied.items() if how in ("vector", "example")]

    def marked(self, cases: Iterator[Case]) -> list[Case]:
        """Take a task's cases one by one, and change the way of drawing between them."""
        found = []
        for case in cases:
            found.append(replace(case, fixed=self.random is self.unseeded))
            self.dealt, self.decimals = len(found), 2
            self.random = self.unseeded if self.dealt % 2 else self.seeded
            self.ones = not (may_lack_ones(self.section) and self.dealt % 2)
        return found

    def vector(self, n: int) -> Vector:
        """Entries of either sign, none near 0."""
        draw = self.random
        return [
            float(round(draw.uniform(0.6, 4.4), self.decimals)) * draw.choice([1, 1, -1]) for _ in range(n)
        ]

    def matrix(self, m: int, n: int) -> Matrix:
        return [self.vector(n) for _ in range(m)]

    def examples(self, m: int, n: int) -> Matrix:
        return [[1.0, *self.vector(n - 1)] if self.ones else self.vector(n) for _ in range(m)]

    def design(self, m: int, n: int) -> tuple[Matrix, float]:
        """An X that is comfortably of full rank, and its condition number."""
        while True:
            X = self.examples(m, n)
            distinct = len(set(map(tuple, X))) == m or m > MOST_DISTINCT
            if distinct and (number := full_condition(X)) < (30 if m > n + 1 else max(30, 5 * n)):
                return X, number

    def width(self, n: int) -> int:
        """The columns of X, where the assignment leaves no choice; otherwise n."""
        if self.section.call.form == "line":
            return 2
        has_intercept = self.section.task != "standardize"
        return self.section.features + has_intercept if self.section.features else n

    def case(
        self, m: int, n: int, steps: int = 1, batch_size: int | None = None, sized: bool = False
    ) -> Case:
        """A problem of least squares. It gets more examples if it must be wider, unless it is `sized`."""
        m, n = m + (0 if sized else 2 * max(0, self.width(n) - n)), self.width(n)
        X, number = self.design(m, n)
        roles = self.section.call.roles
        while True:  # an error of 0, or targets all alike, would hide a mistake
            theta = self.vector(n) if {"theta", "predictions"} & set(roles) else [0.0] * n
            y = self.vector(m)
            if len(set(y)) >= min(2, m) and all(abs(h - t) > 1e-3 for h, t in zip(predictions(X, theta), y)):
                break
        if self.section.task == OWN and self.dealt:  # it may take exp(θᵀx)
            theta = [round(t / 5, 3) for t in theta]
        lam = LAMBDAS[self.dealt % len(LAMBDAS)]
        values = {"X": X, "y": y, "theta": theta, "lam": lam, "batch_size": batch_size or m}
        values |= {"alpha": self.rate(X, batch_size or m, steps, lam), "steps": steps, "epochs": steps}
        values |= {"seed": self.random.randrange(1000), "X_new": self.examples(m + 1, n)}
        values |= {role: draw(self, m, n) for role, draw in OTHER_ROLES.items() if role in roles}
        if "weight_matrix" in roles:
            values["sample_weight"] = self.weights(m)
        for word, how in self.section.inputs.items():
            if is_supplied(how):
                is_kind = isinstance(how, str)
                values[f"input.{word}"] = INPUTS[how](self, m, n) if is_kind else how[self.dealt % len(how)]
        return Case(values, number**2)

    def weights(self, m: int) -> Vector:
        while len(set(weights := [abs(x) for x in self.vector(m)])) < min(3, m):
            pass
        return weights

    def at_a_stable_rate(self, case: Case) -> Case:
        return case.having(alpha=self.rate(case["X"], len(case["X"]), case["steps"], case["lam"]))

    def rate(self, X: Matrix, batch_size: int, steps: int, lam: float) -> float:
        """An α that is stable, and too small for the run to converge, so that every step shows."""
        longest = max(sum(x * x for x in row) for row in X)
        penalty = lam * lam_factor(self.section, batch_size) * ("lam" in self.section.call.roles)
        curvature = 2 * (batch_size * longest + penalty) / divisor(self.section.scale, batch_size)
        rate = self.random.uniform(0.5, 0.9) * min(1, 3 / max(1, steps)) / curvature
        return float(f"{rate:.{1 + self.decimals // 2}g}")


Draw = Callable[[Dealer, int, int], Any]  # it is given the m and n of the case

OTHER_ROLES: dict[str, Draw] = {  # these are drawn only for a call that has them
    "degree": lambda dealer, m, n: DEGREES[dealer.dealt % len(DEGREES)],
    "tolerance": lambda dealer, m, n: 10.0 ** -(1 + dealer.dealt % 3),
    "y_new": lambda dealer, m, n: dealer.vector(m + 1),
    "sample_weight": lambda dealer, m, n: dealer.weights(m),
    "A": lambda dealer, m, n: dealer.matrix(min(m, n), min(m, n)),
    "B": lambda dealer, m, n: dealer.matrix(min(m, n), min(m, n)),
    "gradient": lambda dealer, m, n: dealer.vector(n),
    "mean": lambda dealer, m, n: dealer.vector(n),
    "sd": lambda dealer, m, n: [abs(x) for x in dealer.vector(n)],
}
INPUTS: dict[str, Draw] = {  # what `input.NAME = …` may name besides a role
    "number": lambda dealer, m, n: dealer.vector(1)[0],
    "positive": lambda dealer, m, n: abs(dealer.vector(1)[0]),
    "vector": lambda dealer, m, n: dealer.vector(m),
    "example": lambda dealer, m, n: dealer.vector(n if dealer.section.call.form == "design" else n - 1),
    "labels": lambda dealer, m, n: [float(k % 2) for k in dealer.random.sample(range(m), m)],
    "probabilities": lambda dealer, m, n: [round(abs(x) / 5, 3) for x in dealer.vector(m)],
    "matrix": lambda dealer, m, n: dealer.matrix(m, n),
}


def may_lack_ones(section: Section) -> bool:
    return section.ones_column == "sometimes" and section.call.form == "design" and section.penalize_intercept


def is_supplied(how: Any) -> bool:
    """Whether an `input.…` key gives values or a kind of them, and not a role."""
    return not isinstance(how, str) or how in INPUTS


def regressions(dealer: Dealer) -> Iterator[Case]:
    """For predictions, costs and gradients. One case is in thousandths, where rounding shows."""
    for m, n in SIZES:
        case = dealer.case(m, n)
        yield in_thousandths(case, "y", "theta") if m == 7 else case


def in_thousandths(case: Case, *roles: str) -> Case:
    return case.having(**{role: [round(x / 1000, 5) for x in case[role]] for role in roles})


def dependent(case: Case) -> Case:
    """The case with its last column twice the one before, which is exact in floats too."""
    X = [[*row[:-1], 2 * row[-2]] for row in case["X"]]
    return Case(case.values | {"X": X}, condition(X) ** 2)


def predictions(X: Matrix, theta: Vector) -> Vector:
    """Xθ for entries of a few decimals, without the noise of floats."""
    return [round(sum(x * t for x, t in zip(row, theta)), 10) for row in X]


def entrywise(change: Callable[[Any], Any], value: Any) -> Any:
    """
    >>> entrywise(abs, [[-1, 2], -3])
    [[1, 2], 3]
    """
    return [entrywise(change, part) for part in value] if isinstance(value, list) else change(value)


def lam_factor(section: Section, m: int) -> Fraction:
    top, _, bottom = section.lam_factor.partition("/")
    sizes = {"": 1, "1": 1, "2": 2, "m": m, "2m": 2 * m}
    return Fraction(sizes[top], sizes[bottom])


def condition(X: Matrix) -> float:
    """σmax over the least σ that is not zero."""
    sigma = spectrum(*map(tuple, X))
    return float(max(sigma) / min(s for s in sigma if s > 1e-10 * max(sigma))) if any(sigma) else 1.0


def full_condition(X: Matrix) -> float:
    """σmax over σmin, which is huge if X is not of full rank."""
    sigma = spectrum(*map(tuple, X))
    return float(max(sigma) / max(min(sigma), 1e-300))


@lru_cache(maxsize=4096)
def spectrum(*rows: tuple[float, ...]) -> Vector:
    """The singular values. All tasks start an odd or a further case from the same X."""
    return singular_values(list(map(list, rows)))
