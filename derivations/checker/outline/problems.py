"""A page split into problems. Each gets one notation, and only its own premises."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from derivations.checker.conventions import DENSITIES
from derivations.checker.outline.asides import without_asides
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.cues import said_traits
from derivations.checker.outline.distributions import as_moments
from derivations.checker.outline.letters import Letters, letters_of
from derivations.checker.outline.looks import (
    CONSTANTS,
    NOISE,
    USUAL_PARAMETERS,
    arguments_of,
    factors_in,
    gives_spread,
    has_moment,
    is_objective,
    is_setting,
    style,
)
from derivations.checker.outline.numbers import with_numbers
from derivations.checker.outline.passages import is_unlike, passages
from derivations.checker.outline.roles import THE_NOISE, Statement, statements
from derivations.checker.outline.systems import system_in
from derivations.engine.expressions import Expr


@dataclass(frozen=True, eq=False)
class Problem:
    """It `is_declared` if it is written for the checker: as plain lines, or with `let A:` in it."""

    statements: list[Statement]
    letters: Letters
    traits: dict[str, tuple[str, ...]]  # that its sentences give to matrices
    is_declared: bool
    goal: Mapping[str, Expr] | None = None  # its symbols and counts. A rule that is quoted beside it has none
    borrowed: frozenset[Chain] = frozenset()  # definitions that an earlier problem has, and judges


def problems(
    chains: list[Chain], handed_out: list[Chain], is_declared: bool, goal: Mapping[str, Expr] | None
) -> list[Problem]:
    """What the instructor has `handed_out` stands first. With a goal, only quoted rules stand apart."""
    if is_declared:
        return [_problem([*handed_out, *chains], {}, is_declared, goal)]
    chains = list(with_numbers([each for chain in chains for each in as_moments(chain)]))
    words = {chain: _words_about(chain, after) for chain, after in pairwise([*chains, None]) if chain}
    found: list[Problem] = []
    earlier: dict[str, Chain] = {}
    for passage in [chains] if handed_out or goal is not None else passages(chains):
        own, *asides = without_asides([*handed_out, *passage], set(goal or ()))
        main = _with_definitions(own, earlier)
        problem = replace(_problem(main, words, is_declared, goal), borrowed=frozenset(main) - frozenset(own))
        found += [problem] * bool(own) + [_problem(each, words, is_declared, goal and {}) for each in asides]
        earlier |= {key: statement.chain for statement in problem.statements if (key := statement.defines)}
    return found


def parts_of(problem: Problem) -> list[list[Chain]]:
    """A part starts at a heading, a model or a cost."""
    parts: list[list[Chain]] = []
    for chain in (each.chain for each in problem.statements if each.chain not in problem.borrowed):
        if not parts or chain.row.section != parts[-1][-1].row.section or is_setting(chain):
            parts.append([])
        parts[-1].append(chain)
    return parts


def alone(part: list[Chain], problem: Problem) -> Problem:
    """A part as a problem of its own, with the cost before it and the definitions that it uses."""
    before = list(takewhile(lambda statement: statement.chain is not part[0], problem.statements))
    cost = [each.chain for each in before if is_objective(each.chain)][-1:]
    if any(is_objective(chain) or any(_is_apart(chain, each) for each in cost) for chain in part):
        cost = []
    chains = _with_definitions([*cost, *part], {each.defines: each.chain for each in before})
    letters = letters_of(chains, False)
    borrowed = frozenset(chains) - frozenset(part)
    return Problem(statements(chains, letters, False), letters, problem.traits, False, borrowed=borrowed)


def _is_apart(chain: Chain, cost: Chain) -> bool:
    return is_unlike(chain, cost) or system_in(chain) not in (None, system_in(cost))


def _with_definitions(chains: list[Chain], earlier: dict[str, Chain]) -> list[Chain]:
    """A name that a problem uses before it defines it keeps the meaning that it had, if the styles agree."""
    is_y_a_function = "y" in earlier and bool(arguments_of(earlier["y"]))
    known = {*"XxY", "" if is_y_a_function else "y", *USUAL_PARAMETERS, *CONSTANTS, *NOISE}
    shown = next(
        (chain for chain in sorted(chains, key=lambda each: not is_setting(each)) if style(chain)), None
    )
    done: list[Chain] = []

    def take(chain: Chain) -> None:
        is_statistical = has_moment(chain) or any(part.text in ("log", *DENSITIES) for part in chain.nodes)
        needed = [ref.key for ref in chain.references] + [THE_NOISE] * is_statistical
        for key in dict.fromkeys(needed):
            if key not in known and key in earlier and not (shown and is_unlike(earlier[key], shown)):
                known.add(key)
                take(earlier[key])
        done.append(chain)

    for k, chain in enumerate(chains):
        known |= {each.head.key for each in chains[k : k + 3] if each.head}
        known |= {THE_NOISE} if gives_spread(chain) else set()
        take(chain)
    return done


def _problem(
    chains: list[Chain], words: dict[Chain, str], is_declared: bool, goal: Mapping[str, Expr] | None
) -> Problem:
    chains = chains if is_declared else _with_factors_first(chains)
    letters = letters_of(chains, is_declared or any(chain.row.is_handed_out for chain in chains))
    traits = said_traits(". ".join(words.get(chain, "") for chain in chains))
    return Problem(statements(chains, letters, is_declared), letters, traits, is_declared, goal)


def _with_factors_first(chains: list[Chain]) -> list[Chain]:
    """`where X = QR` stands before the first line that uses Q."""
    for chain in [each for each in chains if factors_in(each)][:1]:
        first = next(
            k
            for k, each in enumerate(chains)
            if set(factors_in(chain)[:1]) & {ref.key for ref in each.references}
        )
        return [*chains[:first], chain, *(each for each in chains[first:] if each is not chain)]
    return chains


def _words_about(chain: Chain, following: Chain | None) -> str:
    """The words before a chain, and the sentence after it."""
    last = chain.rows[-1] if chain.rows else chain.row
    after = following.row.before if following else last.after
    return ". ".join([*(row.before for row in chain.rows or [chain.row]), after.split(". ")[0]])
