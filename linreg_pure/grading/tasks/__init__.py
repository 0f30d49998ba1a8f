"""The tasks that can be set. Each module here that defines `TASK` is one, under the module's name.

task.py says what such a module holds. The others serve them all: roles.py has the words for arguments and
results, cases.py deals inputs, kinds.py and probes.py make odd ones, further.py draws many more, bounds.py
has the ranges of settings, layouts.py gives them the shapes that students expect, solver.py and descent.py
compute answers, and mistakes/ has shared mistakes.
"""

import contextlib
import pkgutil
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, lru_cache, partial
from importlib import import_module
from itertools import islice, product
from typing import Any

from ...errors import LinRegError
from ..model import Section
from .bounds import flag_settings, is_within
from .cases import FEWEST_CASES, Case, Dealer, condition, entrywise, may_lack_ones
from .further import at_limits, extents, for_any_work, has_enough_examples, keeps_within
from .kinds import KINDS, STEPS, OddKind, suited_kinds
from .mistakes import IN_COSTS
from .mistakes.mistake import Mistake
from .predict import AfterFitting
from .probes import probes
from .roles import ARGUMENT_SPELLINGS, RESULT_SPELLINGS
from .solver import Solver
from .task import Task

Variant = Callable[[Section, dict[str, Any]], Mistake]

LARGE = ("many_examples", "many_features", "large_matrix")  # of full rank, and slow in fractions
MODULES = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
TASKS: dict[str, Task] = {m.__name__.rpartition(".")[2]: m.TASK for m in MODULES if hasattr(m, "TASK")}
FURTHER_WORDS = "values that meet a special case in its code"
LEAST, MOST = 0.05, 300  # the sizes in a tame case
WORST_CONDITION = 5e11  # beyond it rounding may take every digit
MIXED: dict[tuple[type, type], type] = {}

for task in TASKS.values():
    for table, roles in [(ARGUMENT_SPELLINGS, task.roles), (RESULT_SPELLINGS, task.gives.split())]:
        table.update({role: f"{table.get(role, role)} {task.words.get(role, '')}" for role in roles})


def deal(section: Section, seed: str, most: int | None = None) -> list[Case]:
    dealer = Dealer(section, seed)
    cases = dealer.marked(islice(TASKS[section.call.solves].cases(dealer), most))
    within = [case for case in cases if case.tests_sampling or is_within(section, case)]
    if len(within) < min(len(cases), FEWEST_CASES) and not most:
        raise LinRegError(f"[{section.name}] bounds: too few of the cases are within them")
    return within


def deal_odd(section: Section) -> list[Case]:
    """A case of each kind that suits the call, and then the instructor's own."""
    dealt = []
    for number, name in enumerate(suited_kinds(section)):
        if case := odd_case(section, name, KINDS[name], number):
            settings = product(KINDS[name].settings(section), flag_settings(section))
            dealt += [case.having(**edge, **choice) for edge, choice in settings]
    dealt = [case for case in dealt if is_within(section, case)]
    roles = {slot.word.lower(): str(slot.role) for slot in section.call.slots}
    for name, written in section.written.items():
        if case := odd_case(section, name, OddKind("values that the instructor chose"), 0):
            dealt.append(replace(case, written={roles[word]: value for word, value in written.items()}))
    return dealt


def deal_probes(section: Section, constants: Iterable[float]) -> list[Case]:
    kinds = enumerate(probes(section, constants))
    dealt = (odd_case(section, "probe", kind, number) for number, kind in kinds)
    return [case for case in dealt if case and is_within(section, case)]


def deal_further(section: Section, marked: Sequence[Case], limits: Sequence[float]) -> list[Case]:
    """The tamest come first. Given the `limits` that some work has, they are just the cases at those."""
    allowed = extents(section, marked)
    kinds = [name for name in KINDS if any(case.kind == name for case in marked)]
    drawn = at_limits(section, kinds, limits) if limits else for_any_work(section, kinds)
    cases = []
    for number, (name, kind) in enumerate(drawn):
        with contextlib.suppress(LinRegError, ArithmeticError):  # as when no rate suits a table of zeros
            case = odd_case(section, name, kind, number, seed=f"further {number}")
            if not (case and is_within(section, case) and has_enough_examples(section, case)):
                continue
            if keeps_within(found := extents(section, [case]), allowed) and case.condition < WORST_CONDITION:
                sizes = [x for (_, what), ends in found.items() if what in ("entries", "sds") for x in ends]
                tame = not case.rough and case.condition < MOST**2 and all(LEAST <= x < MOST for x in sizes)
                rough = case.rough or (name != "long_run" and any(x < LEAST for x in sizes))
                cases.append(replace(case, words=FURTHER_WORDS, is_further=True, rough=rough, tame=tame))
    return cases


def odd_case(section: Section, name: str, kind: OddKind, number: int, seed: str = "") -> Case | None:
    """`number` picks among the values that are taken in turn."""
    task, dealer = TASKS[section.call.solves], Dealer(section, "")
    dealer.random, dealer.dealt, dealer.decimals = random.Random(seed or name), number + 1, 2
    dealer.ones = "ones_column" in task.keys and not (seed and number % 2 and may_lack_ones(section))
    n = dealer.width(kind.columns)
    case = kind.change(dealer, dealer.case(max(1, kind.rows(n)), n, STEPS, sized=True))
    if "A" in section.call.roles:  # elimination without the largest pivot loses digits
        case = replace(case, condition=1e3 * condition(case["A"]))
        if "X" not in section.call.roles:
            case = replace(case, values=case.values | {"X": case["A"]})
    elif "theta" not in section.call.roles and "alpha" not in section.call.roles:
        case = replace(case, condition=condition(case["X"]) ** 2)
    case = replace(case, kind=name, words=kind.words_for(section), counts=kind.counts, rough=kind.rough)
    return task.adapted(dealer, case)


def solver_kind(section: Section) -> type[Solver]:
    kind = TASKS[section.call.solves].solver
    return kind if section.task == section.call.solves else mixed(AfterFitting, kind)


def right_solver(section: Section, case: Case) -> Solver:
    kind = solver_kind(section)
    is_exact = kind.exact and case.kind not in LARGE
    values = {role: entrywise(exact, v) for role, v in case.values.items()} if is_exact else case.values
    if case.tests_sampling:  # it is judged by which parameters move, so none of its runs is followed
        values = values | {"steps": 0, "epochs": 0}
    return kind(section, values)


def exact(x: Any) -> Any:
    return as_typed(x) if isinstance(x, float) else x


@lru_cache(maxsize=4096)
def as_typed(x: float) -> Fraction:
    """The decimal that a float was made from. Most cases hold the same few hundred."""
    return Fraction(str(x))


def variants(section: Section) -> list[Variant]:
    """Every form of every mistake that the task can show, the likeliest first."""
    return forms_of(section, TASKS[section.call.solves].mistakes)


def cost_variants(section: Section) -> list[Variant]:
    """The same for a cost or a history, which can be wrong by itself."""
    return forms_of(section, IN_COSTS)


def forms_of(section: Section, kinds: Iterable[type[Mistake]]) -> list[Variant]:
    return [variant(mixed(kind, solver_kind(section)), how) for kind in kinds for how in kind.forms]


@cache
def variant(mistaken: type[Mistake], how: Any) -> Variant:
    """A solver with one mistake in it. It is the same object each time, so it can be a key."""
    return partial(mistaken, how=how)


def mixed(change: type[Solver], base: type[Solver]) -> Any:
    """A solver with the methods of another laid over its own."""
    if (change, base) not in MIXED:
        MIXED[change, base] = type(change.__name__, (change, base), {"unchanged": base})
    return MIXED[change, base]
