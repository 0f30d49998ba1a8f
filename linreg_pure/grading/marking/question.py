"""A task with its cases and their answers, worked out once however many students there are."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property
from itertools import chain
from operator import sub
from typing import Any, TypeVar

from ...errors import LinRegError
from ..model import Arguments, Results, Section
from ..tasks import Variant, deal, deal_odd, right_solver
from ..tasks.cases import Case, entrywise
from ..tasks.layouts import Layout, arguments, in_form
from ..tasks.roles import MATRICES
from ..tasks.solver import Answer, Solver

ROUNDING = 2e-12  # room for thousands of roundings, in a problem that does not magnify them
LEEWAY = 1e-4  # on the odd cases and those that change with the seed, which do not judge precision
ROUGH_LEEWAY = 0.05  # on a rough case, where a guard bends the answer and a cutoff breaks it
NEAR_ZERO = 1e-9  # in an odd case a right result may be 0, which leaves no room for rounding
SETTLED = 1e-5  # a descent on a further case may stop this near to its answer, as on a gradient below 1e-6
ODD_TIME = 3  # times the task's time limit, for the odd cases: they are more, and one is a long run
COSTS = ("cost", "history")
SEEDLESS: dict[str, list["Expected"]] = {}  # the odd and the further cases of built-in tasks, for all runs

T = TypeVar("T")


class Expected:
    """What one solver, right or wrong, gives on one case, and whether a student's results agree."""

    def __init__(self, solver: Solver, case: Case, costs_only: bool = False) -> None:
        self.solver, self.section, self.case = solver, solver.section, case
        self.answers = [] if costs_only else [self.in_floats(answer) for answer in solver.answers()]
        self.known: dict[tuple[str, int], tuple[object, Any]] = {}
        self.known_costs: dict[tuple[float, ...], float] = {}
        is_strict, leeway = case.fixed and not case.kind, ROUGH_LEEWAY if case.rough else LEEWAY
        tolerance = self.section.tolerance if is_strict else 2 * self.section.tolerance + leeway
        self.share = tolerance + ROUNDING * case.condition  # of its largest entry, that a result may miss by
        self.least_slack = ROUNDING * case.condition * 1e-3 + (NEAR_ZERO if case.kind else 0)
        if case.is_further and "alpha" in self.section.call.roles:
            self.least_slack += SETTLED

    def sent(self, layout: Layout) -> Arguments:
        """The arguments of the case. A whole class is sent the same ones."""
        return self.once(str(layout), self, lambda: arguments(self.section, self.case, layout))

    def in_floats(self, answer: Answer) -> Answer:
        values = {role: self.solver.finish(floats(value)) for role, value in answer.values.items()}
        return answer._replace(values=values)

    def agreeing(self, results: Results) -> Iterator[Answer]:
        """The answers that have the student's results, leaving costs aside."""
        roles = [role for role in results if role not in COSTS]
        for answer in self.answers:
            if all(self.has(role, results[role], answer) for role in roles):
                yield answer

    def once(self, what: str, source: object, compute: Callable[[], T]) -> T:
        """A whole class is compared with the same values. The source is kept, so that its id is too."""
        if (what, id(source)) not in self.known:
            self.known[what, id(source)] = source, compute()
        value: T = self.known[what, id(source)][1]
        return value

    def expected(self, role: str, answer: Answer) -> Any:
        if role == "cost" and role not in answer.values:
            cost = self.once(role, answer.path, lambda: float(self.solver.final_cost(answer.path)))
            return self.solver.finish(cost)
        if role == "history":
            return self.costs(answer)[answer.stride :: answer.stride]
        return self.once(role, answer.values, lambda: in_form(role, answer.values, self.section))

    def shown(self, role: str, answer: Answer) -> Any:
        """What is expected, with a history recorded when the section says."""
        return next(self.histories(answer, None)) if role == "history" else self.expected(role, answer)

    def costs(self, answer: Answer) -> list[float]:
        return self.once("costs", answer.path, lambda: list(map(self.cost, answer.path)))

    def cost(self, theta: list[float]) -> float:
        key = tuple(map(float, theta))
        if key not in self.known_costs:
            self.known_costs[key] = self.solver.finish(float(self.solver.cost(theta)))
        return self.known_costs[key]

    def costs_agree(self, results: Results, answer: Answer) -> bool:
        return all(self.has(role, results[role], answer) for role in COSTS if role in results)

    def has(self, role: str, actual: Any, answer: Answer) -> bool:
        """Whether an answer has this result."""
        if role != "history":
            return self.is_near(role, actual, self.expected(role, answer))
        length = len(flat) if isinstance(flat := squeezed(actual), list) else 0
        records = self.histories(answer, actual)
        fitting = (r for r in records if not isinstance(r, list) or len(r) in (length, 1))
        return any(self.is_near(role, actual, record) for record in fitting)

    def histories(self, answer: Answer, given: Any) -> Iterator[Any]:
        """The cost after each step, before it, or both, as the section says; by epoch or by step."""
        optional = any(result.role == "history" and result.optional for result in self.section.call.results)
        for stride in (answer.stride or 1, 1):
            path, costs = answer.path[::stride], self.costs(answer)[::stride]
            records = {"after": costs[1:], "before": costs[:-1], "both": costs}
            yield from (records[when] for when in records if self.section.history in (when, "any"))
            if optional and self.section.history == "any":  # then any true record of the run will do
                thetas = floats(list(path))
                yield from (thetas[1:], thetas[:-1], thetas) if isinstance(given, list) else [costs[-1]]
                for gap in range(2, len(costs)):
                    for kept in (costs[1:], costs[:-1]):
                        yield from (kept[::gap], [*kept[::gap], kept[-1]])

    def is_near(self, role: str, actual: Any, expected: Any) -> bool:
        """Equal within tolerance. A vector may be flat, a row or a column, and a number 1 × 1."""
        if type(actual) is type(expected) is float:  # a class has a million of these
            return abs(actual - expected) <= self.share * abs(expected) + self.least_slack
        if role not in MATRICES:
            actual, expected = squeezed(actual), squeezed(expected)
        return is_within_slack(actual, expected, self.share * largest(expected) + self.least_slack)

    def accepts(self, results: Results) -> bool:
        if self.case.tests_sampling:
            return not self.unused_examples(results)
        return any(self.costs_agree(results, answer) for answer in self.agreeing(results))

    def unused_examples(self, results: Results) -> list[int]:
        """In a test of sampling each example has a parameter that no other example moves."""
        start = self.case["theta"][1:]
        end = squeezed(results["theta"])
        end = end[-len(start) :] if isinstance(end, list) and len(end) >= len(start) else [None] * len(start)
        moves = [abs(b - a) if isinstance(b, float) else 0 for a, b in zip(start, end)]
        return [i for i, move in enumerate(moves) if not 0 < move < 100]


def expected_on(section: Section, case: Case) -> Expected | None:
    """None where the question has no one answer, as where XᵀX is singular."""
    return unless_it_breaks(lambda: Expected(right_solver(section, case), case))


def keys_on(section: Section, cases: Iterable[Case]) -> list[Expected]:
    return [key for case in cases if (key := expected_on(section, case))]


class Question:
    """Its `cases` are the ordinary ones. The odd ones are put only to work that is right on all of those."""

    def __init__(
        self, section: Section, seed: str, cases: list[Case] | None = None, odd: list[Case] | None = None
    ) -> None:
        self.section, self.seed, self.given_odd = section, seed, odd
        self.waived: Callable[[], set[str]] = set  # the kinds of odd case that the solution fails
        self.cases = cases or deal(section, seed)
        self.keys = [Expected(right_solver(section, case), case) for case in self.cases]
        self.wrong_keys: dict[tuple[Variant, int, bool], Expected | None] = {}

    @cached_property
    def odd_keys(self) -> list[Expected]:
        if self.given_odd is not None:
            return keys_on(self.section, self.given_odd)
        if (name := repr(self.section)) not in SEEDLESS:
            SEEDLESS[name] = keys_on(self.section, deal_odd(self.section))
        return SEEDLESS[name]

    def with_keys(self, keys: list[Expected]) -> "Question":
        """The same task on other cases, with time enough for odd ones."""
        other = copy(self)
        other.section = self.section._replace(time_limit=ODD_TIME * self.section.time_limit)
        other.keys, other.cases, other.wrong_keys = keys, [key.case for key in keys], {}
        return other

    def wrong_key(self, variant: Variant, case: int, costs_only: bool) -> Expected | None:
        """What a mistake gives on a case; None where it breaks down, as 1/0 does."""
        given = self.cases[case]
        if (name := (variant, case, costs_only)) not in self.wrong_keys:
            self.wrong_keys[name] = unless_it_breaks(
                lambda: Expected(variant(self.section, given.values), given, costs_only)
            )
        return self.wrong_keys[name]


def unless_it_breaks(compute: Callable[[], T]) -> T | None:
    try:
        return compute()
    except (LinRegError, ArithmeticError, LookupError):
        return None


def floats(value: Any) -> Any:
    return entrywise(lambda x: x if isinstance(x, str) else float(x), value)


def is_flat(value: list[Any]) -> bool:
    """Whether it holds floats alone. A class compares millions, which must not cost a call each."""
    return set(map(type, value)) == {float}


def is_rows(value: list[Any]) -> bool:
    return set(map(type, value)) == {list}


def squeezed(value: Any) -> Any:
    """
    >>> squeezed([[1.0], [2.0]]), squeezed([[1.0, 2.0]]), squeezed([[3.0]])
    ([1.0, 2.0], [1.0, 2.0], 3.0)
    """
    if not isinstance(value, list):
        return value
    if len(value) == 1:
        return squeezed(value[0])
    if (kinds := set(map(type, value))) != {list}:
        return list(value if kinds == {float} else map(squeezed, value))
    if (widths := set(map(len, value))) == {1}:
        return squeezed(list(chain(*value)))
    is_plain = 1 not in widths and is_flat(list(chain(*value)))
    return list(value if is_plain else map(squeezed, value))


def largest(value: Any) -> float:
    if isinstance(value, list):
        value = list(chain(*value)) if is_rows(value) else value
        return float(max(map(abs, value)) if is_flat(value) else max(map(largest, value), default=0))
    return 0.0 if isinstance(value, str) else abs(value)


def is_within_slack(actual: Any, expected: Any, slack: float) -> bool:
    if isinstance(expected, str):  # only an instructor's own task has words among its answers
        return bool(actual == expected or (actual, expected) in ((1.0, "True"), (0.0, "False")))
    if not isinstance(expected, list):
        return isinstance(actual, float) and abs(actual - expected) <= slack  # NaN is within nothing
    if not isinstance(actual, list) or len(actual) != len(expected):
        return False
    if is_flat(actual) and is_flat(expected):
        return all(map(slack.__ge__, map(abs, map(sub, actual, expected))))
    if is_rows(actual) and is_rows(expected) and list(map(len, actual)) == list(map(len, expected)):
        return is_within_slack(list(chain(*actual)), list(chain(*expected)), slack)
    return all(is_within_slack(a, e, slack) for a, e in zip(actual, expected))


def entries(value: Any) -> list[Any]:
    return [x for part in value for x in entries(part)] if isinstance(value, list) else [value]


def outline(value: Any) -> Any:
    """The shape of a value once it is squeezed, and where in it there are numbers."""
    if not isinstance(value := squeezed(value), list):
        return isinstance(value, float | int)
    return [True] * len(value) if is_flat(value) else list(map(outline, value))
