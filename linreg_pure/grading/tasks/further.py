"""Further cases, for work that has passed and is not plain arithmetic. They are the same on every seed.

Each is a draw of a shape, values, sizes, settings and kinds. They lie between the marked cases: no argument
is larger, smaller, longer or shorter than it is in those.
"""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

from ..model import Section
from .bounds import options, stated_edges
from .cases import Case, Dealer
from .kinds import (
    KINDS,
    LONG_RUN,
    OddKind,
    Variation,
    close_columns,
    in_entries,
    in_targets,
    in_turn,
    integers,
    is_own,
    new_examples,
    scaled,
    setting,
    times,
)
from .layouts import arguments, layouts
from .probes import LADDER, brisk_run, holding

DRAWN, DRAWS = "drawn", 320  # the kind of most of them, and their count
ALPHABETS = [(0, 2), (0, 2, -2), (2, 3), (-2, 2), (0, 0, 3, -2), (0, 1), (-1, 1, 0), (2, 2, 2, -3), (1, 2, 3)]
SPARE_ROWS = [1, 2, 3, 4, 5, 6, 8, 11, 16, 23]
STEPS = [1, 2, 2, 3, 4, 6, 9, 14, 30]
SLOWER = [1, 0.3, 0.1, 0.03, 1e-2, 1e-4, 3e-5, 1e-5, 3e-6, 1e-6]  # the rates of long runs
SMALL = [size for size in LADDER if size < 1]
MOST_EXACT = 30  # examples, beyond which fractions are slow
NEVER_TIED = {"integers", "large", "small", "very_small", "offset", "second_fit", "long_run", "large_rate"}
UNMIXED = {"edges", "large_rate", "many_features", "large_matrix", "many_examples", "long_run"}
FREE = ("alpha", "tolerance", "seed")  # the starter gives no range for these

Named = tuple[str, OddKind]
Extents = dict[tuple[str, str], tuple[float, float]]  # by role and measure, the least and the most


def for_any_work(section: Section, kinds: Sequence[str]) -> Iterator[Named]:
    """The draws, with a few long ones among them, and then ladders of sizes. `kinds` are the marked ones."""
    draw = random.Random(0)
    for number in range(DRAWS):
        kind = mixture(section, kinds, draw, is_resized=2 * number > DRAWS)
        if number % 33 == 20 and "long_run" in kinds:  # an odd gap, so that the penalties take turns
            run = brisk_run(draw.randint(300, LONG_RUN), 1)
            yield "long_run", sized(in_turn(any_options, run, slowed(SLOWER[number // 33])), 2, 2)
        elif number % 20 == 10 and "many_examples" in kinds:
            yield "many_examples", with_rows(draw.randint(MOST_EXACT, 260), kind.change)
        else:
            yield DRAWN, kind
    yield from ((DRAWN, OddKind("", scaled(1, size, size))) for size in LADDER)
    if "one_new_row" in kinds:  # one of these tables is square, with its ones or without
        widest = section.features or KINDS["one_new_row"].columns
        yield from ((DRAWN, OddKind("", new_examples(count))) for count in range(2, widest + 2))
    if is_own(section) and "alpha" in section.call.roles:
        yield from ((DRAWN, with_rows(1, landing(alpha))) for alpha in (0.25, 0.5))
    if "close_columns" in kinds:
        yield from ((DRAWN, OddKind("", in_turn(close_columns, scaled(x / 10, x / 10)))) for x in SMALL)


def mixture(section: Section, kinds: Sequence[str], draw: random.Random, is_resized: bool) -> OddKind:
    """Up to three kinds at once. A table of few values might be of any kind that was left out."""
    mixable = [KINDS[name] for name in kinds if name not in UNMIXED]
    mixed = draw.sample(mixable, min(len(mixable), draw.choice([0, 0, 1, 1, 2, 3])))
    counts = dict.fromkeys(["steps", "epochs"], draw.choice(STEPS)) | {"batch_size": draw.randint(1, 5)}
    changes = [any_options, setting(**counts), scaled()]
    may_tie, shape = set(section.leave_out) <= NEVER_TIED, (draw.choice(SPARE_ROWS), draw.randint(2, 5))
    if draw.random() < (0.2 if is_resized else 0.8) and may_tie:
        changes.append(few_values(draw.choice(ALPHABETS)))
        shape = draw.choice([shape, (draw.randint(-1, 2), 2), (draw.randint(0, 2), 3)])
    if is_resized:
        changes.append(resized(*(10 ** draw.choice([0, draw.uniform(-4, 4)]) for _ in range(5))))
    changes += [*(kind.change for kind in mixed), scaled()]
    if "integers" in kinds and may_tie and draw.random() < 0.2:
        changes.append(integers(1, 1))
    if "edges" in kinds and (edges := list(stated_edges(section))) and draw.random() < 0.15:
        changes.append(setting(**dict([draw.choice(edges)])))
    kind = sized(in_turn(*changes), *shape)
    return kind._replace(rows=mixed[0].rows if mixed else kind.rows, rough=any(k.rough for k in mixed))


def at_limits(section: Section, kinds: Sequence[str], limits: Sequence[float]) -> Iterator[Named]:
    """Each limit as an entry. Then it, and a little more, as a setting and as each kind of count."""
    settings = [role for role in ("lam", *options(section, float)) if role in section.call.roles]
    for limit in limits:
        yield DRAWN, OddKind("", in_turn(holding(limit), scaled()))
        for role in settings if limit > 0 else ():
            for value in (limit, 1.5 * limit):
                yield DRAWN, OddKind("", in_turn(setting(**{role: value}), scaled()))
        for count in (int(limit), int(limit) + 1) if limit > 2 and limit % 1 == 0 else ():
            if count <= KINDS["many_examples"].rows(0):
                yield "many_examples" if count > MOST_EXACT else DRAWN, with_rows(count, scaled())
            if count <= KINDS["many_features"].columns and "many_features" in kinds:
                yield "many_features", OddKind("", columns=count)
            if count <= LONG_RUN and "long_run" in kinds:
                yield "long_run", sized(in_turn(brisk_run(count, 1), slowed(1e-3)), 2, 2)


def any_options(dealer: Dealer, case: Case) -> Case:
    lists = {f"input.{word}": how for word, how in dealer.section.inputs.items() if isinstance(how, tuple)}
    return case.having(**{role: dealer.random.choice(values) for role, values in lists.items()})


def sized(change: Variation, spare_rows: int, columns: int) -> OddKind:
    return OddKind("", change, rows=lambda n: n + spare_rows, columns=columns)


def with_rows(count: int, change: Variation) -> OddKind:
    return OddKind("", change, rows=lambda n: count)


def few_values(alphabet: Sequence[int]) -> Variation:
    """With so few values, entries, rows, sums and errors often agree or vanish. The targets do differ."""

    def change(dealer: Dealer, case: Case) -> Case:
        def drawn(vector: list[float], unit: float = 1.0) -> list[float]:
            return [unit * dealer.random.choice(alphabet) for _ in vector]

        def varied(vector: list[float]) -> list[float]:
            return new if len(set(new := drawn(vector))) > 1 or not vector[1:] else varied(vector)

        case = in_turn(in_entries(lambda i, j, x: drawn([x])[0]), in_targets(varied))(dealer, case)
        if any(case["theta"]):  # a task of one's own may take exp(θᵀx)
            case = case.having(theta=drawn(case["theta"], 0.25 if is_own(dealer.section) else 1.0))
        return case.having(**{role: dealer.random.choice([0.5, 1.0, 2.0]) for role in ("lam", "tolerance")})

    return change


def landing(alpha: float) -> Variation:
    """The first step lands just on the one example's target, where a gradient of 0 need not end the run."""

    def change(dealer: Dealer, case: Case) -> Case:
        case = in_entries(lambda i, j, x: float(j == 0))(dealer, case)
        return case.having(y=[3.0], theta=[0.0] * len(case["theta"]), alpha=alpha)

    return change


def slowed(factor: float) -> Variation:
    return lambda dealer, case: case.having(alpha=times(factor, [case["alpha"]])[0])


def resized(tables: float, vectors: float, first: float, lam: float, weights: float) -> Variation:
    """The tables, the targets, the first feature, the penalty and the weights are each scaled alone."""

    def change(dealer: Dealer, case: Case) -> Case:
        case = case.having(lam=times(lam, [case["lam"]])[0])
        if "sample_weight" in case.values:
            case = case.having(sample_weight=times(weights, case["sample_weight"]))
        case = in_entries(lambda i, j, x: x if j else times(first, [x])[0])(dealer, case)
        return scaled(tables, vectors, vectors / tables if dealer.dealt % 4 < 2 else 1)(dealer, case)

    return change


def has_enough_examples(section: Section, case: Case) -> bool:
    """A small whole number among the options may be a count of folds or of neighbours."""
    return not any(case.size[0] < case[role] <= MOST_EXACT for role in options(section, int))


def extents(section: Section, cases: Sequence[Case]) -> Extents:
    found: dict[tuple[str, str], list[float]] = {}
    layout = layouts(section)[0]
    for case in cases:
        for role, given in arguments(section, case, layout).items():
            for measure, numbers in measures(given.value).items() if role not in FREE else ():
                found.setdefault((role, measure), []).extend(numbers)
    return {name: (min(numbers), max(numbers)) for name, numbers in found.items() if numbers}


def measures(value: Any) -> dict[str, list[float]]:
    """A guard such as + 1e-8 is held against the SD of a column, which can be far less than its entries."""
    entries = value if isinstance(value, list) else [value]
    rows = [row if isinstance(row, list) else [row] for row in entries]
    columns = [[x for x in column if type(x) in (int, float)] for column in zip(*rows)]
    sds = [math.dist(c, [sum(c) / len(c)] * len(c)) / len(c) ** 0.5 for c in columns if len(set(c)) > 1]
    sizes = [abs(x) for column in columns for x in column if x]
    return {
        "rows": [len(rows)],
        "columns": [len(columns)],
        "entries": sizes,
        "sds": sds,
        "filled": [bool(sizes)],
    }


def keeps_within(found: Extents, allowed: Extents) -> bool:
    return all(
        name in allowed and allowed[name][0] <= least and most <= allowed[name][1]
        for name, (least, most) in found.items()
    )
