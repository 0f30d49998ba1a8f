"""The general rules that a problem quotes, which have letters of their own."""

from collections.abc import Sequence

from derivations.checker.conventions import usual_formula
from derivations.checker.grammar.references import BAR, HAT, SQUARE, Reference, variables
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.declarations import declared_names
from derivations.checker.outline.looks import (
    CONSTANTS,
    COUNTS,
    FUNCTIONS,
    USUAL_PARAMETERS,
    describes_noise,
    factors_in,
    has_moment,
    is_cost,
    is_setting,
)
from derivations.checker.outline.roles import is_fact
from derivations.checker.outline.systems import system_in

_USUAL = frozenset([*"XxYytIΦφδ𝟙", *USUAL_PARAMETERS - {"W"}, *CONSTANTS, *COUNTS, *FUNCTIONS - {"f", "g"}])


def without_asides(chains: list[Chain], of_the_goal: set[str]) -> list[list[Chain]]:
    """The problem itself, and then each general rule that it quotes, such as ∇ xᵀAx = (A + Aᵀ)x.

    A rule has letters of its own, so it is a problem of its own.
    """
    tied = {ref.key for chain in chains if is_setting(chain) or system_in(chain) for ref in chain.references}
    tied |= {key.swapcase() for key in tied if key in ("w", "W", "a", "A")}
    tied |= of_the_goal
    is_built_in = not any(chain.row.is_handed_out for chain in chains)
    undeclared = of_the_goal - _USUAL if is_built_in else set()  # tr(AB) = tr(BA) is no line about ABC
    moves_x = any(system_in(chain) or (is_cost(chain) and "x" in _moved(chain, chains)) for chain in chains)
    main: list[Chain] = []
    asides: list[list[Chain]] = []
    declarations: dict[str, Chain] = {}
    its_own: set[str] = set()  # the names that the last aside has defined or assumed something of
    defined = of_the_goal - (_USUAL - {"X"})  # and A, the letter of most rules, once the problem defines it
    for k, chain in enumerate(chains):
        for each in chains[k : k + 3]:  # a name may be explained just after its use
            is_explaining = each.head is not None and each.head.key in {
                ref.key for ref in chain.references[1:]
            }
            tied |= _tying(each, tied) if each is chain or is_explaining else set()
        if not chain.sides:
            declarations |= dict.fromkeys(declared_names(chain.row), chain)
            main.append(chain)
            continue
        names = {ref.key for ref in chain.references}
        foreign = {ref.key for ref in chain.references if not _is_usual(ref) and ref.key not in tied}
        by_data = {ref.key for tree in chain.trees for ref in variables(tree)} & (
            {"X", "y"} if moves_x or "x" in of_the_goal else set("Xxy")
        )
        goes_on = bool(asides) and (
            bool(names & its_own) or (chain.is_deduced and asides[-1][-1] is chains[k - 1])
        )
        is_a_lemma = names < undeclared and not any(ref.indices for ref in chain.references)
        needed = list(dict.fromkeys(declarations[name] for name in sorted(names) if name in declarations))
        if goes_on and not is_setting(chain):
            asides[-1] += [*(each for each in needed if each not in asides[-1]), chain]
        elif not is_setting(chain) and (
            by_data or is_a_lemma or (foreign and not (names & defined or _uses(chain, tied)))
        ):
            its_own = set()
            asides.append([*needed, chain])
        else:
            main.append(chain)
            defined |= {chain.head.key} & {"A"} if chain.head else set()
            tied |= names if of_the_goal else set()
            continue
        if chain.head and not chain.head.indices and chain.head.key not in _USUAL - CONSTANTS:
            its_own.add(chain.head.key)
        if is_fact(chain):
            its_own |= foreign
    return [main, *asides]


def _tying(chain: Chain, tied: set[str]) -> set[str]:
    """The names that a chain ties to the problem, by a definition or by a fact about its data."""
    names = {ref.key for ref in chain.references}
    if chain.row.is_handed_out:
        return names if chain.sides else set(declared_names(chain.row))
    if factors_in(chain) or describes_noise(chain):
        return names
    is_from_problem = all(_is_usual(ref) or ref.key in tied for ref in chain.references[1:])
    is_definition = (
        len(chain.trees) > 1
        and chain.head is not None
        and chain.head.raised in ((), (SQUARE,))
        and (is_from_problem or chain.head.key in ("X", *tied))
    )
    return names if is_definition or (is_fact(chain) and names & {"X", *tied}) else set()


def _uses(chain: Chain, tied: set[str]) -> bool:
    """Does it speak of the problem's cost or its estimate, or of both its data and its parameters?"""
    roots = {ref.root for ref in chain.references}
    heads = {
        ref.key
        for ref in chain.references
        if ref.key in tied and (ref.root in FUNCTIONS or HAT in ref.letter)
    }
    defined = {
        ref.key for ref in chain.references if ref.key in tied and not _is_usual(ref) and ref.key.isupper()
    } - {"A"}
    return (
        has_moment(chain)
        or bool(heads - {"f", "g"})
        or (bool(roots & USUAL_PARAMETERS) and bool(roots & set("yYX")))
        or bool(defined)
    )


def _moved(setting: Chain, chains: Sequence[Chain]) -> set[str]:
    """What this cost is differentiated by."""
    name = setting.head.key if setting.head else ""
    using = [chain for chain in chains if name in {ref.key for ref in chain.references}]
    return {ref.key for chain in using for tree in chain.trees for ref in variables(tree)}


def _is_usual(ref: Reference) -> bool:
    is_statistic = ref.label.lower() in ("_xy", "_xx", "_yy", "_x", "_y")
    is_conventional = len(ref.key) > 2 and usual_formula(ref.letter, ref.label) is not None
    return ref.root in _USUAL or BAR in ref.letter or is_statistic or is_conventional
