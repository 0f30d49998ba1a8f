"""The kinds of odd case, in which the faults show that small tables of tame floats hide.

A kind changes an ordinary case by role, so it serves every task, built in or not. Odd cases are the same on
every seed. Whether the question has one answer on such a case is not settled here.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from typing import Any, NamedTuple

from ...scalars import Matrix, Vector
from ...textbook import singular_values
from ..model import OWN, Section
from .bounds import EXAMPLES, HIGHEST_DEGREE, Settings, edges, inputs_like, options
from .cases import Case, Dealer, entrywise, predictions
from .roles import divisor

Variation = Callable[[Dealer, Case], Case]

STEPS = 3  # in an odd case, unless its kind says otherwise
LONG_RUN = 1050  # steps
SETTLING = 4  # in that run the distance from the best θ shrinks by about e to this power
MOST_RECORDED = 4000  # numbers in a record of θ after each step, which must come back from the work
OFFSET = 1e5
FOR_VECTORS = {"a table of ": "", "a row of zeros": "an entry of 0", "row": "example", "columns": "entries"}
DATA = {"X", "y", "points", "predictions", "errors", "A"}


class OddKind(NamedTuple):
    words: str  # they follow "an input with", in the starter and in feedback
    change: Variation = lambda dealer, case: case
    suits: Callable[[Section], bool] = lambda section: True
    rows: Callable[[int], int] = lambda n: n + 4  # the examples, for n parameters
    columns: int = 3  # unless the assignment fixes them
    settings: Callable[[Section], list[Settings]] = lambda section: [{}]  # there is a case for each
    counts: bool = True  # if not, no course asks for it, and a failure earns only a remark
    rough: bool = False  # whether a guard such as + 1e-8, or a right formula's rounding, shows in the answer

    def words_for(self, section: Section) -> str:
        """They speak of no table, feature or row that the call does not have."""
        if has_columns(section):
            return self.words
        words = self.words.replace(" on a square table", "").replace("features", "entries")
        if takes("A")(section) or inputs_like(section, "matrix"):
            return words
        return reduce(lambda text, pair: text.replace(*pair), FOR_VECTORS.items(), words)


def in_tables(change: Callable[[Matrix], Matrix]) -> Variation:
    """Each table is changed, but for its column of ones."""

    def variation(dealer: Dealer, case: Case) -> Case:
        tables = {}
        for role in dealer.tables:
            start = 1 if dealer.ones and role in ("X", "X_new") else 0
            rows = change([row[start:] for row in case[role]])
            tables[role] = [[*old[:start], *new] for old, new in zip(case[role], rows)]
        return case.having(**tables)

    return variation


def in_rows(change: Callable[[Vector], Vector]) -> Variation:
    return in_tables(lambda rows: list(map(change, rows)))


def in_entries(change: Callable[[int, int, float], float]) -> Variation:
    """The change is given the row, the column and the entry, in each table."""
    return in_tables(lambda rows: [[change(i, j, x) for j, x in enumerate(r)] for i, r in enumerate(rows)])


def in_targets(change: Callable[[Vector], Vector]) -> Variation:
    return lambda dealer, case: case.having(**{role: change(case[role]) for role in dealer.vectors})


def times(factor: float, vector: Vector) -> Vector:
    return [float(f"{factor * x:.10g}") for x in vector]


def scaled(tables: float = 1, vectors: float = 1, theta: float = 1) -> Variation:
    def change(dealer: Dealer, case: Case) -> Case:
        case = in_rows(partial(times, tables))(dealer, case)
        case = in_targets(partial(times, vectors))(dealer, case)
        start = 1 if dealer.ones else 0  # the intercept is in the units of the targets
        parameters = times(vectors, case["theta"][:start]) + times(theta, case["theta"][start:])
        return dealer.at_a_stable_rate(case.having(theta=parameters))

    return change


def integers(tables: float, vectors: float, theta: float = 1) -> Variation:
    """The penalty is far from whole, even when it is multiplied by the count of examples."""

    def change(dealer: Dealer, case: Case) -> Case:
        case = scaled(tables, vectors, theta)(dealer, case.having(lam=0.37))
        section = dealer.section
        roles = [*dealer.tables, *dealer.vectors, *(f"input.{w}" for w in inputs_like(section, "labels"))]
        if "predictions" in section.call.roles and "theta" not in section.call.roles:  # they are data too
            roles.append("theta")
        roles += ["sample_weight"] if "sample_weight" in case.values else []
        return case.having(**{role: entrywise(round, case[role]) for role in roles})

    return change


def mixed_types(dealer: Dealer, case: Case) -> Case:
    role = "A" if "A" in dealer.section.call.roles else "X"
    whole = integers(3, 3)(dealer, case)
    return case.having(**{role: whole[role]}, alpha=whole["alpha"], lam=whole["lam"])


def in_turn(*changes: Variation) -> Variation:
    return lambda dealer, case: reduce(lambda changed, change: change(dealer, changed), changes, case)


def setting(**values: float) -> Variation:
    return lambda dealer, case: case.having(**values)


def each(role: str, change: Callable[[float], float]) -> Variation:
    return lambda dealer, case: case.having(**{role: list(map(change, case[role]))})


def ending_as_it_begins(values: list[Any]) -> list[Any]:
    return values[:-1] + values[:1] if len(values) > 3 else values


def zeros(dealer: Dealer, case: Case) -> Case:
    """Zeros in each table's corner and below its diagonal, and in y and θ."""
    case = in_entries(lambda i, j, x: 0.0 if i == j + 1 or i == j == 0 else x)(dealer, case)
    case = in_targets(lambda vector: [0.0, *vector[1:]])(dealer, case)
    return case.having(theta=[*case["theta"][:-1], 0.0])


def zero_weight(dealer: Dealer, case: Case) -> Case:
    return case.having(sample_weight=[*case["sample_weight"][:-1], 0.0])


def zero_row(dealer: Dealer, case: Case) -> Case:
    """The second row of each table is 0, and in a bare matrix the second column too."""
    is_bare = "A" in dealer.section.call.roles
    return in_entries(lambda i, j, x: 0.0 if i == 1 or (j == 1 and is_bare) else x)(dealer, case)


def rising(vector: Vector) -> Vector:
    return sorted(map(abs, vector))


def constant_column(dealer: Dealer, case: Case) -> Case:
    """It is not constant in the new examples."""
    return in_rows(lambda row: [*row[:-1], 3.0])(dealer, case).having(X_new=case["X_new"])


def new_examples(count: int) -> Variation:
    def change(dealer: Dealer, case: Case) -> Case:
        return case.having(**{role: case[role][:count] for role in ("X_new", "y_new") if role in case.values})

    return change


def fitted(noise: float, size: float = 1) -> Variation:
    """Targets this near to the predictions. A perfect fit is in whole numbers, to be exact in floats."""

    def change(dealer: Dealer, case: Case) -> Case:
        theta = times(size, case["theta"] if any(case["theta"]) else dealer.vector(len(case["theta"])))
        if not noise:
            theta, X = entrywise(lambda x: float(round(x)), [theta, case["X"]])
            case = case.having(X=X)
        y = [round(h + noise * e, 10) for h, e in zip(predictions(case["X"], theta), case["y"])]
        return case.having(y=y, theta=theta if any(case["theta"]) else case["theta"])

    return change


def partial_fit(dealer: Dealer, case: Case) -> Case:
    exact = fitted(0)(dealer, case)
    return exact.having(y=[*exact["y"][:2], *case["y"][2:]])


def near_fit(dealer: Dealer, case: Case) -> Case:
    """The errors are thousandths, and millionths of the targets."""
    return fitted(1e-3, size=100)(dealer, case)


def offset(dealer: Dealer, case: Case) -> Case:
    """The last feature, or else the targets and predictions, differ only after their sixth digit."""

    def moved(x: float) -> float:
        return round(OFFSET + x / 10, 4)

    if has_table(dealer.section):
        return in_rows(lambda row: [*row[:-1], moved(row[-1])])(dealer, case)
    intercept, *slopes = case["theta"]
    return case.having(y=list(map(moved, case["y"])), theta=[moved(intercept), *times(0.1, slopes)])


def constant_fit(dealer: Dealer, case: Case) -> Case:
    return case.having(y=[3.0] * len(case["y"]), theta=[3.0] + [0.0] * len(case["theta"][1:]))


def on_threshold(dealer: Dealer, case: Case) -> Case:
    """Entries that are plus and minus each option. Beside targets θ is 0, so the errors are those too."""
    roles = [role for role in dealer.section.call.roles if role == "lam" or role.startswith("input.")]
    numbers = [sign * float(case[r]) for r in roles if type(case[r]) in (int, float) for sign in (1, -1)]

    def holding(vector: Vector) -> Vector:
        return [*numbers, *vector[len(numbers) :]][: len(vector)]

    theta = times(0, case["theta"]) if has_targets(dealer.section) else holding(case["theta"])
    return in_targets(holding)(dealer, case).having(theta=theta) if numbers else case


def long_run(dealer: Dealer, case: Case) -> Case:
    """It is in thousandths, and not quite settled at its end. So a stop that nobody asked for shows."""
    steps = min(LONG_RUN, MOST_RECORDED // (len(case["theta"]) + 1))
    case = scaled(vectors=1e-3, theta=1e-3)(dealer, case.having(steps=1))
    slowest = 2 * min(singular_values(case["X"])) ** 2 / divisor(dealer.section.scale, len(case["X"]))
    alpha = min(case["alpha"], float(f"{SETTLING / (steps * slowest):.2g}"))
    return case.having(alpha=alpha, steps=steps, epochs=steps)


def second_fit(more: int) -> Variation:
    """The first fit is to a table with this many more rows and columns."""

    def change(dealer: Dealer, case: Case) -> Case:
        m, n = case.size
        return replace(case, earlier=dealer.case(m + more, n + more, STEPS, sized=True))

    return change


def takes(*roles: str) -> Callable[[Section], bool]:
    return lambda section: bool(set(roles) & set(section.call.roles))


def has_data(section: Section) -> bool:
    return bool(DATA & set(section.call.roles) or inputs_like(section, "vector", "matrix"))


def has_rows(section: Section) -> bool:
    return has_data(section) or bool(inputs_like(section, "labels", "probabilities"))


def has_examples(section: Section) -> bool:
    return has_rows(section) and "A" not in section.call.roles


def has_columns(section: Section) -> bool:
    return has_table(section) and section.call.form != "line"


def has_features(section: Section) -> bool:
    return has_columns(section) and section.features != 1


def solves_nothing(section: Section) -> bool:
    """Right work may invert a matrix by cofactors, which takes too long on a large one."""
    roles = set(section.call.roles)
    return (
        has_features(section)
        and not section.features
        and ("y" not in roles or bool(roles & {"theta", "alpha"}))
    )


def is_own(section: Section) -> bool:
    return section.task == OWN


def only_describes(section: Section) -> bool:
    """Whether it is a scaler or a metric. Beside a large offset, right ways to fit a model disagree."""
    roles = set(section.call.roles)
    if "X" in roles:
        return not roles & {"y", "theta", "predictions", "errors", "input.y"}
    return {"y", "predictions"} <= roles


def is_score(section: Section) -> bool:
    return has_errors(section) and not takes("alpha")(section)


def has_errors(section: Section) -> bool:
    return has_targets(section) and takes("theta", "predictions", "alpha")(section)


def has_two_arrays(section: Section) -> bool:
    return has_matrix(section) and takes("y", "B", "X_new")(section)


def may_have_one_column(section: Section) -> bool:
    """Whether X may be a single column, which no ordinary case is."""
    return section.task == "standardize" and not section.features


def has_threshold(section: Section) -> bool:
    has_number = options(section, int, float) or inputs_like(section, "number", "positive")
    return is_own(section) and bool(has_number or takes("lam")(section))


def minds_no_size(section: Section) -> bool:
    """Whether very small data count. A built-in task that divides by a spread leaves room for a guard."""
    is_closed_form = has_table(section) and has_targets(section)
    is_closed_form &= not takes("theta", "alpha", "lam", "predictions", "errors")(section)
    return is_closed_form or (is_own(section) and has_data(section))


def may_be_tiny(section: Section) -> bool:
    return takes("X", "A")(section) and not minds_no_size(section)


def is_fitted(section: Section) -> bool:
    """Whether a method takes the data. A model that is given its start may well go on from where it is."""
    later = {slot.role for step in section.call.steps[1:2] for slot in step.slots}
    first = {slot.role for slot in section.call.steps[0].slots}
    return bool(later & DATA) and not first & DATA and "theta" not in section.call.roles


def may_go_on(section: Section) -> bool:
    """Whether a descent's second fit may start where its first ended."""
    return is_fitted(section) and takes("alpha")(section) and not section.restarts and section.task != OWN


def must_restart(section: Section) -> bool:
    return is_fitted(section) and not may_go_on(section)


has_table = takes("X", "points")
has_targets = takes("y", "points", "errors")
has_matrix = takes("X", "points", "A")
has_weights = takes("sample_weight", "weight_matrix")
in_small_units = scaled(3e-4, 3e-4)
zero_theta = each("theta", lambda t: 0.0)
equal_columns = in_rows(lambda row: [*row[:-1], row[0]])
close_columns = in_rows(lambda row: [*row[:-1], round((row[-2] if row[1:] else 3) + row[-1] / 1000, 6)])
repeats = in_turn(  # the first example comes again with another target, and again whole at the far end
    in_tables(lambda rows: ending_as_it_begins(rows[:1] + rows[:1] + rows[2:])),
    in_targets(ending_as_it_begins),
)
outlier = in_turn(
    in_tables(lambda rows: [*rows[:-1], times(30, rows[-1])]),
    in_targets(lambda vector: [*times(30, vector[:1]), *vector[1:]]),
    Dealer.at_a_stable_rate,
)

KINDS = {
    # The values
    "zero_start": OddKind("a theta of zeros", zero_theta, takes("theta")),
    "zero_predictions": OddKind("predictions of 0", zero_theta, takes("predictions")),
    "zero_gradient": OddKind("a gradient of zeros", each("gradient", lambda g: 0.0), takes("gradient")),
    "integers": OddKind("data of an integer type", integers(3, 3), has_rows, lambda n: 2 * n + 2),
    "mixed_types": OddKind("a table of integers beside data that are floats", mixed_types, has_two_arrays),
    "repeats": OddKind("repeated rows", repeats, has_data),
    "zeros": OddKind("zeros among the data", zeros, has_data),
    "zero_row": OddKind("a row of zeros", zero_row, has_matrix),
    "binary": OddKind("features of 0 and 1", in_entries(lambda i, j, x: float((i - j) % 3 != 2)), has_matrix),
    "negative": OddKind(
        "negative data",
        in_turn(
            in_entries(lambda i, j, x: -abs(x)),
            in_targets(lambda y: [-abs(x) for x in y]),
            each("theta", abs),
        ),
        has_data,
    ),
    "positive": OddKind(
        "positive data in rising order",
        in_turn(
            in_entries(lambda i, j, x: round(1 + i + j + x / 10, 3)),
            in_targets(rising),
            each("theta", abs),
            scaled(),
        ),
        has_data,
    ),
    # The shape
    "one_row": OddKind("a single row", suits=has_rows, rows=lambda n: 1),
    "one_column": OddKind("a single column", suits=may_have_one_column, columns=1),
    "square": OddKind("a square table", suits=has_columns, rows=lambda n: n),
    "square_features": OddKind(
        "as many examples as features", suits=has_features, rows=lambda n: n - 1, columns=4
    ),
    "wide": OddKind("more features than examples", suits=has_features, rows=lambda n: n - 2, columns=5),
    "wide_repeats": OddKind("repeated rows in a wide table", repeats, has_features, lambda n: n - 2, 5),
    "two_rows": OddKind("two rows", suits=has_examples, rows=lambda n: 2, columns=2),
    "one_new_row": OddKind("a single new example", new_examples(1), takes("X_new")),
    "as_many_new": OddKind("as many new examples as old", new_examples(7), takes("X_new"), rows=lambda n: 7),
    # The columns and the fit
    "constant_column": OddKind("a feature that is one whole number throughout", constant_column, has_table),
    "zero_column": OddKind("a feature that is all 0", in_entries(lambda i, j, x: x if j else 0.0), has_table),
    "ones_feature": OddKind(
        "a feature that is all 1", in_entries(lambda i, j, x: x if j else 1.0), has_table
    ),
    "sparse": OddKind(
        "a feature that is 0 but for one example",
        in_entries(lambda i, j, x: x if j or i == 2 else 0.0),
        has_table,
    ),
    "equal_columns": OddKind("two equal columns", equal_columns, has_features),
    "close_columns": OddKind("columns that nearly agree, to 0.001", close_columns, has_matrix),
    "near_fit": OddKind("a nearly perfect fit, to 0.001", near_fit, has_targets, rough=True),
    "exact_fit": OddKind("a perfect fit", fitted(0), has_targets),
    "partial_fit": OddKind("some errors of just 0", partial_fit, has_errors),
    "zero_target": OddKind("a target that is all 0", each("y", lambda y: 0.0), has_targets),
    "constant_target": OddKind(
        "a target that is one whole number throughout", each("y", lambda y: 3.0), has_targets
    ),
    "constant_fit": OddKind("a perfect fit of such a target", constant_fit, is_score),
    # The scale
    "large": OddKind("large values", scaled(1e3, 1e6, 1e3), has_data),
    "large_integers": OddKind(
        "large integers",
        in_turn(setting(degree=HIGHEST_DEGREE), integers(19_873, 98_765, 5)),
        has_data,
        lambda n: 2 * n + 2,
    ),
    "small": OddKind("small values, near 0.001", in_small_units, has_data, columns=5, rough=True),
    "very_small": OddKind(
        "very small values, near 0.0001", scaled(2e-5, 2e-5), minds_no_size, lambda n: n + 2, rough=True
    ),
    "mixed_scales": OddKind(
        "one feature 200,000 times the size of another",
        in_turn(in_entries(lambda i, j, x: round(x * (1e-2 if j else 2e3), 4)), scaled()),
        has_features,
    ),
    "offset": OddKind("values near 100,000 that nearly agree, to 0.1", offset, only_describes, rough=True),
    # The settings
    "no_penalty": OddKind(
        "a penalty of 0 on a square table", setting(lam=0.0), takes("lam"), rows=lambda n: n
    ),  # XXᵀ inverts
    "small_penalty": OddKind(
        "a small penalty", in_turn(setting(lam=1e-6), in_small_units), takes("lam"), rough=True
    ),
    "large_penalty": OddKind("a large penalty", in_turn(setting(lam=2500.0), scaled()), takes("lam")),
    "zero_weight": OddKind("a weight of 0", zero_weight, has_weights),
    "small_weights": OddKind(
        "weights and data near 0.001",
        in_turn(in_small_units, each("sample_weight", lambda w: round(w * 3e-4, 8))),
        has_weights,
        rough=True,
    ),
    "large_weights": OddKind(
        "large weights", each("sample_weight", lambda w: round(w * 1e3, 2)), has_weights
    ),
    "large_rate": OddKind("a rate so large that the cost rises", setting(alpha=1.25), takes("alpha")),
    "edges": OddKind("a setting at an end of its range", rows=lambda n: EXAMPLES, settings=edges),
    "on_threshold": OddKind("values that equal another argument", on_threshold, has_threshold),
    "second_fit": OddKind("a model that has been fitted before", second_fit(0), must_restart),
    "other_fit": OddKind(
        "a model that has been fitted to a table of another shape", second_fit(1), must_restart
    ),
    # The size
    "many_features": OddKind("many features", suits=solves_nothing, columns=13),
    "large_matrix": OddKind("a large matrix", suits=takes("A"), columns=13),
    "many_examples": OddKind("many examples and an outlier", outlier, has_examples, rows=lambda n: 261),
    "long_run": OddKind("a long run", long_run, takes("steps", "epochs"), rows=lambda n: n + 1, columns=2),
    # What no course asks for
    "integer_theta": OddKind(
        "a theta of an integer type", each("theta", round), takes("theta"), counts=False
    ),
    "warm_start": OddKind("a model that has been fitted before", second_fit(0), may_go_on, counts=False),
    "tiny": OddKind("tiny values", scaled(1e-5), may_be_tiny, counts=False),
}
GOES_WITH = {  # a kind that is left out takes these with it
    "integers": ("mixed_types", "large_integers"),
    "large": ("large_integers", "mixed_scales"),
    "small": ("very_small", "small_penalty", "small_weights"),
    "constant_column": ("zero_column", "ones_feature"),
    "second_fit": ("other_fit",),
    "wide": ("wide_repeats",),
    "repeats": ("wide_repeats",),
}


def suited_kinds(section: Section) -> list[str]:
    left_out = [name for named in section.leave_out for name in (named, *GOES_WITH.get(named, ()))]
    return [name for name, kind in KINDS.items() if kind.suits(section) and name not in left_out]
