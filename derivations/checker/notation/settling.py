"""Settling a problem's one notation: the likeliest under which most of its lines have a shape."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice

from derivations.checker.notation.notation import Kind, Layout, Notation, Usage, usage
from derivations.checker.notation.translated import Translated, Translation, finished_translation
from derivations.checker.notation.translation import Translator
from derivations.checker.outline.looks import is_objective, is_setting
from derivations.checker.outline.problems import Problem
from derivations.checker.outline.roles import Role, Statement

MOST_TRIALS = 40


def settled(problem: Problem, most_trials: int = MOST_TRIALS) -> Translation:
    """Start from the likeliest notation, and change one choice at a time while that makes more lines fit."""
    used = usage(problem)
    translated = cache(partial(Translator.of, problem, used, statements=problem.statements))
    best = translated(Notation(Layout.USUAL, {key: kinds[0] for key, kinds in used.kinds.items()}))
    hopeless: list[set[str]] = []  # the names in clashes that no change has mended
    for statement in problem.statements:
        while (clashing := best.done[statement].clashing) and hopeless.count(clashing) < 2:
            others = list(islice(_changes(clashing, best, used), most_trials))
            most_trials -= len(others)
            better = [found for other in others if (found := _if_better(statement, other, best, translated))]
            if not better:
                hopeless.append(clashing)
                break
            best = min(better, key=_misfits)
    return finished_translation(best.names, best.done)


def _if_better(
    statement: Statement, other: Notation, best: Translator, translated: Callable[[Notation], Translator]
) -> Translator | None:
    problem, used = best.names.problem, best.names.usage
    alone = Translator.of(problem, used, other, [*_needed(statement, problem.statements), statement])
    if alone.done[statement].misfits >= best.done[statement].misfits:
        return None
    whole = translated(other)
    if not is_setting(statement.chain) and _has_cost(best) and not _has_cost(whole):
        return None  # a slip that is carried on does not outvote the cost
    if other.layout is Layout.NO_TRANSPOSES and not _sets_loosely(best.done[statement]):
        return None
    # One line alone does not overturn the layout of the data: that line may well be the slip.
    gain = 1 if other.layout is best.names.notation.layout or is_setting(statement.chain) else 2
    return whole if _misfits(whole) <= _misfits(best) - gain else None


def _misfits(translator: Translator) -> int:
    """A formula that can no longer be read at all is no gain."""
    return sum(formula.fault is not None for each in translator.done.values() for formula in each.formulas)


def _sets_loosely(found: Translated) -> bool:
    """Is it the model or the cost itself that leaves out a transpose?"""
    is_first = is_setting(found.chain) and Role.RESTATEMENT not in found.roles
    return is_first and not any(each.sound for each in found.formulas[1:2])


def _has_cost(translator: Translator) -> bool:
    """Is there one that has a shape?"""
    return any(is_objective(each.chain) and each.formulas[-1].sound for each in translator.done.values())


def _changes(symbols: set[str], best: Translator, used: Usage) -> Iterator[Notation]:
    """The notations that differ in one choice that bears on these names."""
    names, notation = best.names, best.names.notation
    own = sorted(
        symbols - names.declared - set(names.data), key=lambda key: (key in names.letters.parameters, key)
    )
    for key in own:
        for kind in used.kinds.get(key, ()):
            if kind is not notation.kinds[key]:
                yield replace(notation, kinds={**notation.kinds, key: kind})
    if symbols & set(names.data) and not names.letters.is_one_feature:
        layouts = [Layout.EXAMPLES_AS_ROW_VECTORS] if names.problem.is_declared else list(Layout)
        yield from (replace(notation, layout=layout) for layout in layouts if layout is not notation.layout)
        rows = {**notation.kinds} | dict.fromkeys(names.letters.parameters[:1], Kind.ROW)  # xᵢwᵀ
        if notation.layout is Layout.USUAL and not names.problem.is_declared:
            yield from (
                Notation(layout, rows) for layout in (Layout.EXAMPLES_AS_ROW_VECTORS, Layout.TARGETS_IN_A_ROW)
            )


def _needed(statement: Statement, statements: Sequence[Statement]) -> list[Statement]:
    """The declarations before it, and the definitions that it rests on."""
    wanted = {ref.root for ref in statement.chain.references}
    found = []
    for each in reversed(statements[: statements.index(statement)]):
        head = each.chain.head
        if (
            not each.chain.sides
            or Role.MODEL in each.roles
            or (Role.DEFINITION in each.roles and head and head.root in wanted)
        ):
            found.append(each)
            wanted |= {ref.root for ref in each.chain.references}
    return found[::-1]
