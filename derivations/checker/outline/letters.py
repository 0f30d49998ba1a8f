"""Which letters of a problem are its parameters, its targets and its data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from derivations.checker.grammar.references import (
    BAR,
    HAT,
    TILDE,
    Reference,
    is_iteration,
    reference,
    references,
    variables,
)
from derivations.checker.grammar.syntax import Node, has, items
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import (
    USUAL_PARAMETERS,
    Style,
    arguments_of,
    has_inverse,
    is_cost,
    is_setting,
    outermost_names,
    passed_arguments,
    style,
)
from derivations.checker.outline.systems import USUAL_SYSTEM, System, system_in

_CASES = {"Θ": "θ", "Y": "y", "x": "X", "Φ": "X", "φ": "X"}


@dataclass(frozen=True)
class Letters:
    """Letters are given without accents or scripts. The first parameter is the chief one."""

    parameters: tuple[str, ...]
    target: str  # or nothing
    has_design: bool  # X and x are the data
    is_one_feature: bool
    counts_from_zero: bool  # there is a θ₀, and x₀ is 1
    system: System | None  # its letters, if it is written as Ax = b is
    twins: frozenset[str]  # other letters that the work uses for the chief parameter
    is_hat_plain: bool  # there is a ŵ*, so ŵ is only the variable
    has_basis: bool  # φ stands for the features, and is not defined as something else
    accents_apart: frozenset[str]  # of those that make another name: θ̃ is defined, or θ̄ stands beside θ

    def parameter(self, ref: Reference) -> str:
        """The parameter that this is a spelling or a part of, or nothing."""
        if not self.accents_apart.isdisjoint(ref.letter):
            return ""
        if ref.root in self.parameters:
            return ref.root
        return self.parameters[0] if ref.root in self.twins else ""

    def is_coefficients(self, key: str) -> bool:
        """Is it a parameter with an entry for each feature?"""
        return (
            self.has_design
            and key in self.parameters
            and (key in USUAL_PARAMETERS or key == self.parameters[0])
        )

    def is_estimate(self, ref: Reference) -> bool:
        """θ̂, θ* or θ_ML: the value that the work solves for."""
        is_marked = bool(ref.label) or (HAT in ref.letter and not self.is_hat_plain) or TILDE in ref.letter
        return bool(self.parameter(ref)) and is_marked and not is_iteration(ref)

    def is_target(self, ref: Reference) -> bool:
        return (
            self.has_design and ref.key.lower() == self.target and (self.target == "y" or ref.key.islower())
        )

    def is_design(self, ref: Reference) -> bool:
        return self.has_design and ref.key.removesuffix(HAT) in ("X", "x", "Φ", "φ" * self.has_basis)

    def is_data(self, ref: Reference) -> bool:
        return self.is_target(ref) or self.is_design(ref)


def letters_of(chains: Sequence[Chain], is_declared: bool) -> Letters:
    refs = [ref for chain in chains for ref in chain.references]
    roots = {ref.root for ref in refs}
    styles = [found for chain in chains if is_setting(chain) and (found := style(chain))]
    styles += [found for chain in chains if (found := style(chain))]
    is_one_feature = styles[:1] == [Style.ONE_FEATURE]
    system = next(filter(None, map(system_in, chains)), None)
    has_x = any(ref.key in ("X", "x", "Φ") and ref.root not in (system or ()) for ref in refs)
    has_model = any(system and chain.head and chain.head.key == system.target for chain in chains)
    if has_x or ((is_declared or has_model) and system != USUAL_SYSTEM):
        system = None
    parameters = _parameters(chains, refs, is_one_feature)
    if system:
        parameters = (system.unknown, *(each for each in parameters if each not in system))
    if is_declared and roots & {"θ", "y", "Y"}:  # they stay the data, even as the variable of a gradient
        parameters = tuple(each for each in parameters if each not in ("X", "y"))
    twins = _twins(chains, parameters)
    parameters = tuple(each for each in parameters if each not in twins)
    is_t_observed = any(
        ref.key == "t" and ref.indices for chain in chains if is_cost(chain) for ref in chain.references
    )
    target = (
        "t" if is_t_observed or ("t" in roots and not roots & {"y", "Y"} and "t" not in parameters) else "y"
    )
    spelled = {ref.letter for ref in refs}
    if ("z" + HAT in spelled and "y" + HAT not in spelled) or (
        "z" in roots and "X" in roots and not roots & {"y", "Y", "t"}
    ):
        target = "z"
    is_regression = is_declared or bool(roots & {"y", "Y", "t"}) or bool(set(parameters) & USUAL_PARAMETERS)
    has_design = is_regression and not (system or {"x", "X", target} & set(parameters))
    has_design &= not ("x" in roots and "X" not in roots and _has_other_design(chains))
    counts_from_zero = _has_zeroth(chains, (*parameters, *twins))
    return Letters(
        parameters,
        target,
        has_design,
        is_one_feature and has_design,
        counts_from_zero,
        system,
        twins,
        any(HAT in ref.letter and ref.label == "*" for ref in refs),
        not any(
            chain.head == Reference("φ") and not arguments_of(chain) and not chain.kinds & {"matrix", "list"}
            for chain in chains
        ),
        frozenset(accent for chain in chains for accent in _accents_apart(chain, parameters)),
    )


def _accents_apart(chain: Chain, parameters: tuple[str, ...]) -> Iterator[str]:
    letters = {ref.letter for ref in chain.references}
    is_defined = chain.head is not None and TILDE in chain.head.letter and not has_inverse(chain)
    if is_defined or any(letter + TILDE in letters for letter in letters):
        yield TILDE
    wholes = {ref.letter for ref in chain.references if not ref.indices}  # beside xᵢ it is the mean
    if any({each, each + BAR} <= wholes for each in parameters):
        yield BAR


def _parameters(chains: Sequence[Chain], refs: list[Reference], is_one_feature: bool) -> tuple[str, ...]:
    """What the work differentiates by, minimises over or estimates; and the usual letters for that."""
    roots = dict.fromkeys(ref.root for ref in refs)
    spelled = {ref.spelled for ref in refs}
    costs = [chain for chain in chains if is_cost(chain)]
    moved = [ref for chain in chains for tree in chain.trees for ref in variables(tree)]
    moved += [ref for chain in chains for part in chain.nodes if part.kind == "best" for ref in _over(part)]
    for chain in costs:
        has_y = any(ref.root in "yY" for ref in chain.references)
        is_data = (
            "XyYλμD"
            + ("" if has_y else "t")
            + ("x" if any(ref.root in USUAL_PARAMETERS for ref in chain.references) else "")
        )
        moved += [ref for ref in arguments_of(chain) if ref.root not in is_data and not ref.indices]
    moved += [ref for ref in refs if HAT in ref.letter and ref.root in "αabcmwωWBC"]
    moved += [ref for ref in refs if ref.letter == "x" + HAT and not ref.indices and "X" not in roots]
    first = {ref.root: chain.head == ref for chain in reversed(chains) for ref in reversed(chain.references)}
    found = [root for root in roots if root in "θβΘ"]
    found += [root for root in "Bb" if {root + "_0", root + "_1"} <= spelled and is_one_feature and not found]
    found += [
        ref.root
        for ref in moved
        if not (first.get(ref.root) and ref.key == ref.root) and ref.key != "y" + HAT
    ]
    solved = [chain for chain in chains if chain.head and not chain.head.indices and chain.head.root == "w"]
    found += ["w" for chain in solved if {"X", "y"} <= {family(ref.root) for ref in chain.references}]
    aliases = [
        chain.trees[1] for chain in chains if chain.head and chain.head.root in found and chain.trees[2:]
    ]
    found += [tree.text for tree in aliases if tree.text in USUAL_PARAMETERS]  # θ = w = …
    if not found:
        found += [root for root in roots if root in "wω"] or [root for root in roots if root == "W" and costs]
    in_costs = [ref.key for chain in chains if is_setting(chain) for ref in chain.references[1:]]
    if is_one_feature:
        if not any(chain.row.is_handed_out for chain in costs):  # then the goal has named them
            found += [
                key for key in in_costs if key in "abc" or (key in "mα" and _is_coefficient(key, chains))
            ]
    elif {"y", "Y"} & set(roots) and set(found) & set("wWωθ"):
        found += [key for key in in_costs if key == "b" and not first["b"]]
    if not found and "X" not in roots and "x" in in_costs:
        found.append("x")
    if any(key[0] in USUAL_PARAMETERS and key[0] in found for key in in_costs):
        found = [each for each in found if each not in ("x", "X", "y")]
    uses = Counter(ref.root for ref in refs)
    return tuple(
        sorted(set(found), key=lambda each: (each == "σ", each not in USUAL_PARAMETERS, -uses[each], each))
    )


def _twins(chains: Sequence[Chain], parameters: tuple[str, ...]) -> frozenset[str]:
    """A writer may drift from w to W or to θ. These are one parameter, unless some formula needs both."""
    own = {ref.root for chain in chains if not chain.row.is_handed_out for ref in chain.references}
    given = {ref.root for chain in chains if chain.row.is_handed_out for ref in chain.references}
    chief, unused = parameters[0] if parameters else "", given.intersection(parameters) - own
    if unused and (chief in unused or chief not in USUAL_PARAMETERS):  # the student has another letter for it
        return frozenset(parameters) - given
    if chief not in USUAL_PARAMETERS:
        return frozenset()
    found = {each for each in parameters if each in (*USUAL_PARAMETERS, "B")} | {
        chief.lower(),
        chief.upper(),
    } & USUAL_PARAMETERS
    for chain in chains:
        for tree in chain.trees:
            passed = set(map(id, passed_arguments(tree)))
            refs = [ref for part in outermost_names([tree], passed) if (ref := reference(part))]
            if chief in {ref.root for ref in refs} and not has(tree, "derivative", "best"):
                found -= {ref.root for ref in refs if ref.root.lower() != chief.lower()}
        if chain.head and Cue.DEFINES in chain.cues and chief in {ref.root for ref in chain.references}:
            found -= {chain.head.root}  # it is made from the chief one
        factors = [part for tree in chain.trees[1:2] if tree.kind == "mul" for part in tree.parts]
        joined = {ref.root for ref in (chain.head, *map(reference, factors)) if ref}
        if chain.head and chain.head.root in {chief, *found} and chief in joined:
            found -= joined - {chief.lower(), chief.upper()}  # as in w = Xᵀβ
        between = [factor for part in chain.nodes if part.kind == "mul" for factor in part.parts[1:-1]]
        if chief != "W" and any(factor.text == "W" for factor in between) and "W" not in parameters:
            found.discard("W")
    return frozenset(found - {chief})


def _over(best: Node) -> list[Reference]:
    below = best.parts[0]
    return references(below.parts[0] if below.kind == "limit" else below)


def _is_coefficient(key: str, chains: Sequence[Chain]) -> bool:
    """Is it the m of mx + c, or the α of α + βx?"""
    terms = [
        term for chain in chains if is_setting(chain) for part in chain.nodes for term in items("add", part)
    ]
    spelled = [[ref.key for ref in references(term)] for term in terms]
    return [key, "x"] in spelled or (
        key == "α" and any(ref.root == "β" for c in chains for ref in c.references)
    )


def _has_other_design(chains: Sequence[Chain]) -> bool:
    """Is x a plain vector beside a matrix, as in ‖Ax − b‖²?"""
    products = [part.parts for chain in chains for part in chain.nodes if part.kind == "mul"]
    pairs = [pair for factors in products for pair in pairwise(factors)]
    return any(a.kind == b.kind == "name" and a.text in "AH" and b.text[0] == "x" for a, b in pairs)


def _has_zeroth(chains: Sequence[Chain], parameters: tuple[str, ...]) -> bool:
    for part in (part for chain in chains for part in chain.nodes):
        if (ref := reference(part)) and ref.root in parameters and ref.digit == "0":
            return True
        if part.kind == "big" and part.parts[0].kind == "limit" and part.parts[0].parts[1].text == "0":
            index = part.parts[0].parts[0]
            if any(each.root in parameters and index in each.indices for each in references(part)):
                return True
    return False


def family(key: str) -> str:
    """One spelling for names that differ only in case or in an accent that marks an estimate."""
    root = re.sub(f"{HAT}", "", key) if key[0] in USUAL_PARAMETERS else key
    return _CASES.get(root, root)
