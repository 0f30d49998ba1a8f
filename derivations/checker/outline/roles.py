"""The role of each sign in a chain. It comes from the form of the line, and never from whether it is true."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from derivations.checker.grammar.lines import Side
from derivations.checker.grammar.references import (
    BAR,
    HAT,
    SQUARE,
    TRANSPOSE,
    Reference,
    application,
    head_of,
    is_index,
    is_iteration,
    reference,
    references,
    variables,
)
from derivations.checker.grammar.syntax import (
    Node,
    has,
    is_zero,
    items,
    name,
    node,
    spelling,
    unbracketed,
    walk,
)
from derivations.checker.outline.chains import Chain
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.declarations import declared_names
from derivations.checker.outline.letters import Letters, family
from derivations.checker.outline.looks import (
    CONSTANTS,
    COUNTS,
    NOISE,
    arguments_of,
    describes_noise,
    factors_in,
    gives_spread,
    has_inverse,
    has_matrices,
    has_moment,
    is_cost,
    is_cost_name,
    is_expectation,
    is_lone,
    is_objective,
    is_prediction,
)
from derivations.checker.outline.numbers import decimal_places, is_arithmetic, is_in_numbers
from derivations.checker.reading.spellings import EQUALS
from derivations.checker.reading.words import COSTS

THE_NOISE = "∼"  # as the name of what a line about its variance defines
UNNAMED = frozenset(["const", "constant", "Const", "C", "c", "K"])  # as a term: some constant
# What is to be nearly solved.
_SYSTEMS = [list(letters) for letters in ("Axb", "Xθy", "Xβy", "Xwy", "XθY", "XβY", "XwY")]


class Role(Enum):
    DEFINITION = auto()  # J = …, with a new name
    NAMING = auto()  # … = J, at the end of a chain
    RESTATEMENT = auto()  # J = …, a second time
    MODEL = auto()  # y = Xθ + ε
    OBJECTIVE = auto()  # θ̂ = argmin …
    PREMISE = auto()  # assume XᵀX = I
    CONDITION = auto()  # ∇J = 0
    IDENTITY = auto()  # it must hold for every θ
    CONSEQUENCE = auto()  # it may rest on the conditions
    ANSWER = auto()  # θ̂ = …
    UPDATE = auto()  # θ := θ − α…
    SAME_OPTIMUM = auto()  # argmin … = argmin …
    PROPORTIONAL = auto()  # … ∝ …
    UP_TO_A_CONSTANT = auto()  # … = … + const
    TO_FIRST_ORDER = auto()  # … = … + O(‖h‖²)
    BOUND = auto()  # … ≥ 0, or an inequality that goes on from an equation
    ROUNDED = auto()  # 2/3 = 0.67
    IN_NUMBERS = auto()  # a worked example, whose data are not known
    NOTHING = auto()  # a value, a distribution, or a description of the data


@dataclass(frozen=True, eq=False)
class Statement:
    """A chain, with a role for the sign before each side. The first side has none."""

    chain: Chain
    roles: tuple[Role, ...]
    may_be_answer: bool = False  # a definition that looks like the solution under a new letter

    @property
    def defines(self) -> str:
        """The name that it opens by defining, if any."""
        if gives_spread(self.chain):
            return THE_NOISE
        return self.chain.head.key if self.chain.head and self.roles[1] is Role.DEFINITION else ""


@dataclass
class _SoFar:
    letters: Letters
    is_declared: bool
    defined: dict[str, set[str]] = field(default_factory=dict)  # each name, with those that it rests on
    declared: set[str] = field(default_factory=set)
    handed_out: set[str] = field(default_factory=set)  # the names that the instructor has defined
    model: tuple[bool, bool] | None = None  # the outline of the last prediction
    has_cost: bool = False
    has_condition: bool = False


def statements(chains: list[Chain], letters: Letters, is_declared: bool) -> list[Statement]:
    so_far = _SoFar(letters, is_declared)
    found = []
    for chain in (each for whole in chains for each in _one_name_at_a_time(_upright(whole, so_far), so_far)):
        so_far.is_declared = is_declared or chain.row.is_handed_out
        if not chain.sides and so_far.is_declared:
            names = declared_names(chain.row)
            so_far.declared |= set(names)
            so_far.defined = {key: uses for key, uses in so_far.defined.items() if key not in names}
        roles = [Role.NOTHING, *(_role(chain, k, so_far) for k in range(1, len(chain.sides)))]
        found.append(Statement(chain, tuple(roles), _may_be_answer(chain, roles, so_far)))
        for side, role in zip((0, -1), (Role.DEFINITION, Role.NAMING)):
            if role in roles and (ref := head_of(chain.sides[side].tree)):
                so_far.defined[defined_key(ref)] = _rests_on(chain.references, so_far) - {ref.key}
        so_far.handed_out |= set(so_far.defined) if chain.row.is_handed_out else set()
        is_assuming = Role.PREMISE in roles and any(map(letters.parameter, chain.references))
        so_far.model = _outline_of_model(chain) if is_prediction(chain) else so_far.model
        so_far.is_declared = is_declared
        so_far.has_cost |= is_objective(chain) or is_lone(chain)
        so_far.has_condition |= is_assuming or bool({Role.CONDITION, Role.ANSWER} & set(roles))
    return found


def _upright(chain: Chain, so_far: _SoFar) -> Chain:
    """aᵀ = …, with a new small letter, defines a."""
    head = chain.head
    if (
        head is None
        or head.raised != (TRANSPOSE,)
        or head.indices
        or len(chain.trees) != 2
        or so_far.is_declared
    ):
        return chain
    if not (head.key.islower() and _is_new(replace(head, raised=()), chain.trees[1:], so_far)):
        return chain
    trees = name(head.key), node("prime", node("paren", chain.trees[1]))
    return replace(chain, sides=[replace(side, tree=tree) for side, tree in zip(chain.sides, trees)])


def _one_name_at_a_time(chain: Chain, so_far: _SoFar) -> Iterator[Chain]:
    """MSE = f(m, b) = … defines f, and then MSE. And argmin_θ J = … is short for θ = argmin_θ J = …"""
    first, *others = chain.trees or [Node("")]
    is_solved = bool(others) and first.kind == "best" and not has(others[-1], "best")
    if is_solved and first.text.startswith("arg") and reference(first.parts[0]):
        sides = [Side("", first.parts[0]), replace(chain.sides[0], sign="="), *chain.sides[1:]]
        chain = Chain(chain.row, chain.cues, sides, [chain.row, *chain.rows])
    second = (
        application(chain.sides[1].tree)
        if len(chain.sides) > 2 and chain.head and chain.sides[1].tree
        else None
    )
    is_name = second and (second[1] or second[0].key in COSTS) and all(map(reference, second[1]))
    if (
        is_name
        and second
        and is_cost(chain)
        and _is_new(second[0], [], so_far)
        and second[0].root not in ("p", "P")
    ):
        yield Chain(
            chain.row, chain.cues, [replace(chain.sides[1], sign=""), *chain.sides[2:]], chain.rows[1:]
        )
        chain = Chain(chain.row, chain.cues, chain.sides[:2], chain.rows[:2])
    yield chain


def defined_key(ref: Reference) -> str:
    """The name that `ref = …` defines. In s² = … that is s², and in θ₁ = … it is θ₁."""
    return ref.spelled + "²" if ref.raised[:1] == (SQUARE,) else ref.spelled


def is_derivative(tree: Node | None, functions: frozenset[str]) -> bool:
    """Is there a ∇ or a ∂ in it, or a cost with a prime, as in J′(θ)?"""
    ref = reference(tree) if tree and tree.kind == "prime" else None
    return bool(ref and ref.key in functions - {"C", "Q", "R"}) or (
        tree is not None
        and any(
            part.kind == "derivative" or (part.kind == "mul" and _is_primed(part, functions))
            for part in walk(tree)
        )
    )


def _is_primed(product: Node, functions: frozenset[str]) -> bool:
    pairs = zip(map(reference, product.parts), product.parts[1:])
    return any(
        ref
        and ref.key in functions
        and TRANSPOSE in ref.raised
        and after.kind == "paren"
        and reference(after.parts[0])
        for ref, after in pairs
    )


def _role(chain: Chain, k: int, so_far: _SoFar) -> Role:
    """The first rule that applies to the sign before side k."""
    sign, left, right = chain.sides[k].sign, chain.sides[k - 1].tree, chain.sides[k].tree
    if sign not in EQUALS:
        is_last_step = chain.sides[k - 1].sign == "=" and chain.row.setting in ("display", "plain")
        is_bound = right is not None and (
            sign in ("≥", ">")
            if is_zero(right)
            else sign in "≥>≤<" and is_last_step and bool(references(right))
        )
        return Role.PROPORTIONAL if sign == "∝" else Role.BOUND if is_bound else Role.NOTHING
    if factors_in(chain) and not so_far.is_declared:
        return Role.PREMISE
    small = Reference(small_name(right))
    if small.key and not (so_far.letters.is_data(small) or so_far.letters.parameter(small)):
        return Role.TO_FIRST_ORDER
    if _is_a_remark(chain, so_far.is_declared) or _is_value(chain, k, so_far) or describes_noise(chain):
        return Role.NOTHING
    if (
        right
        and (best := items("mul", right)[-1]).kind == "best"
        and not (k == 1 and is_cost(chain) and len(best.text) == 3)
    ):
        return Role.SAME_OPTIMUM if any(has(tree, "best") for tree in _before(chain, k)) else Role.OBJECTIVE
    if left and left.kind == "best" and left.text.startswith("arg") and k > 1:
        return Role.ANSWER
    if is_arithmetic(left) and is_arithmetic(right):
        return Role.ROUNDED if decimal_places(left) or decimal_places(right) else Role.IDENTITY
    if (is_in_numbers(left) or is_in_numbers(right)) and not (
        so_far.is_declared or _is_in_general(chain, so_far)
    ):
        return Role.IN_NUMBERS if chain.row.setting == "display" else Role.NOTHING
    is_restated = k == 1 and chain.head is not None and defined_key(chain.head) in so_far.defined
    if is_restated and sign == "=" and right and _has_constant(right, so_far):
        return Role.UP_TO_A_CONSTANT
    if k == 1 and (role := _opening(chain, so_far)):
        return role
    if (
        k == len(chain.sides) - 1
        and (ref := head_of(right))
        and not has_moment(chain)
        and _is_new(ref, chain.trees[:-1], so_far, is_last=True)
    ):
        return Role.NAMING
    functions = frozenset(key for key in "JLEfgSQCRFφψ" if key in so_far.defined) | {"J"}
    zeros = [tree for tree in (left, right) if tree and is_zero(tree)]
    if any(is_derivative(tree, functions) for tree in chain.trees) and not _is_update(chain, so_far):
        return _among_derivatives(chain, k, functions)
    if has_moment(chain):
        return Role.IDENTITY
    if _is_premise(chain, so_far):
        return Role.PREMISE
    if right and _has_constant(right, so_far):
        return Role.UP_TO_A_CONSTANT
    letters = so_far.letters
    has_variable = any(letters.parameter(ref) and not letters.is_estimate(ref) for ref in chain.references)
    is_moving = (has_variable and is_cost(chain)) or _is_update(chain, so_far)
    is_rewriting = k > 1 and not zeros and any(map(is_zero, chain.trees[:1]))
    return Role.IDENTITY if is_moving or is_rewriting else Role.CONSEQUENCE


def _opening(chain: Chain, so_far: _SoFar) -> Role | None:
    """The role of `name = …`, if the chain opens so."""
    head, letters = chain.head, so_far.letters
    if head is None or len(chain.trees) < 2 or chain.sides[1].tree is None:
        is_naming = head is not None and _is_new(head, [], so_far) and not chain.is_deduced
        return Role.DEFINITION if is_naming else None
    body = references(chain.trees[1])
    is_fitted = (
        head.key.lower() == letters.target + HAT
        and any(map(letters.is_target, body))
        and not so_far.is_declared
    )
    if head.root in ("p", "P") and (passed := arguments_of(chain)) and letters.parameter(passed[0]):
        return None if any(map(letters.is_target, chain.references)) else Role.DEFINITION
    if (is_expectation(chain.trees[0]) or is_fitted) and head.key not in so_far.defined:
        return None
    if _is_update(chain, so_far):
        return Role.UPDATE
    is_variable = bool(letters.parameter(head)) and not letters.is_estimate(head)
    is_assumed = chain.row.lead == "assume" or (chain.row.lead == "let" and is_variable)
    if is_assumed and so_far.is_declared and not _is_new(head, chain.trees[1:], so_far):
        return None
    is_sum_of_names = chain.trees[1].kind == "add" and all(
        term.kind == "name" for term in chain.trees[1].parts
    )
    is_split = is_sum_of_names and not so_far.has_cost and head.root not in _rests_on(body, so_far)
    if letters.parameter(head) and (_is_stack(chain.trees[1], letters) or is_split):
        return Role.DEFINITION
    if letters.parameter(head) and defined_key(head) not in so_far.defined:
        is_named = (
            chain.sides[1].sign == ":="
            or chain.row.lead == "let"
            or not (so_far.has_cost or so_far.has_condition)
        )
        if is_named and letters.is_estimate(head) and so_far.is_declared and head.key not in so_far.declared:
            return Role.DEFINITION
        return Role.ANSWER if _has_plain_arguments(chain.trees[0]) else None
    if head.key.lower() == letters.target and is_prediction(chain):
        has_noise = any(ref.key in NOISE and ref.key not in so_far.declared for ref in body)
        is_bare = letters.has_design and not (so_far.has_condition or so_far.is_declared)
        if has_noise or is_bare:
            return Role.MODEL
        if letters.has_design:
            return None
    if letters.is_design(head) and not head.indices and not head.raised and not so_far.is_declared:
        if unbracketed(chain.trees[1]).kind == "matrix":
            return Role.DEFINITION
        return Role.PREMISE if all(ref.root.isupper() and ref.key != "X" for ref in body) else None
    if chain.is_deduced and (so_far.is_declared or not chain.row.before or is_zero(chain.trees[1])):
        return None
    called = application(chain.trees[0])
    is_moved = called is not None and any(each.kind == "add" for each in called[1])  # J(θ + h)
    if _is_new(head, chain.trees[1:2], so_far) and not is_moved:
        return Role.DEFINITION
    if (
        defined_key(head) in so_far.defined
        and _has_plain_arguments(chain.trees[0])
        and head.raised in ((), (SQUARE,))
    ):
        return Role.DEFINITION if _defines_anew(chain, head, so_far) else Role.RESTATEMENT
    return None


def _among_derivatives(chain: Chain, k: int, functions: frozenset[str]) -> Role:
    left, right = chain.sides[k - 1].tree, chain.sides[k].tree
    zero = next((j for j, side in enumerate(chain.sides) if side.tree and is_zero(side.tree)), None)
    if zero is None:
        return Role.IDENTITY
    if k == max(zero, 1):
        return Role.CONDITION
    if k == zero + 1 or (right and is_zero(right)):  # ∇J = 0 = …
        return Role.CONSEQUENCE
    are_two = left and right and is_derivative(left, functions) and is_derivative(right, functions)
    if (
        are_two
        and left
        and right
        and variables(left)
        and {r.spelled for r in variables(left)}.isdisjoint(r.spelled for r in variables(right))
    ):
        return Role.NOTHING if variables(right) else Role.IDENTITY  # ∂S/∂a = ∂S/∂b = 0
    return Role.IDENTITY


def _is_new(ref: Reference, body: list[Node], so_far: _SoFar, is_last: bool = False) -> bool:
    """Can it be given a meaning here?"""
    letters, key = so_far.letters, defined_key(ref)
    is_taken = (
        key in so_far.defined or ref.key in so_far.defined or (ref.key in so_far.declared and not ref.indices)
    )
    is_datum = letters.is_data(ref) and (ref.root not in "φΦ" or bool(ref.indices))
    is_mean = BAR in ref.letter and not ref.label
    is_fixed = letters.parameter(ref) or is_datum or ref.key in ("I", *COUNTS) or is_mean
    is_circular = any(
        (each.key == ref.key and (each.digit == ref.digit or not is_cost_name(ref.key)))
        or (each.key.upper() == ref.key.upper() and each.raised and ref.indices)
        for tree in body
        for each in references(tree)
    )
    is_power = bool(ref.raised) and (ref.raised != (SQUARE,) or ref.key in tuple("HPM"))  # but s² is a name
    if is_taken or is_fixed or is_circular or is_power:
        return False
    return not is_last or (
        ref.root in "JLE" or ref.root.endswith(("SS", "SE", "HS")) or (len(body) > 1 and ref.root in "SQHP")
    )


def _defines_anew(chain: Chain, head: Reference, so_far: _SoFar) -> bool:
    """A second definition is a claim about the first, unless it is marked as new or brings in a new name."""
    if chain.sides[1].sign == ":=":
        return True
    if so_far.is_declared or defined_key(head) in so_far.handed_out:
        return False
    if is_prediction(chain) and so_far.model not in (None, _outline_of_model(chain)):
        return True
    added = _rests_on(references(chain.trees[1]), so_far) - so_far.defined[defined_key(head)]
    if added & set(so_far.letters.parameters) and not so_far.defined[defined_key(head)] & set(
        so_far.letters.parameters
    ):
        return True
    usual = {"X", "y", "I", "h", "y\u0302", "𝟙", *COUNTS, *so_far.letters.parameters, *so_far.defined}
    return bool({key for key in added - usual if key.swapcase() not in so_far.defined[defined_key(head)]})


def _outline_of_model(chain: Chain) -> tuple[bool, bool]:
    """Has it a fixed number of terms, and has it a bias b? Work often goes on to a more general model."""
    refs = references(chain.trees[1])
    return any(ref.digit for ref in refs) and "big" not in chain.kinds, any(ref.key == "b" for ref in refs)


def _rests_on(refs: list[Reference], so_far: _SoFar) -> set[str]:
    keys = {
        family(ref.root if so_far.letters.parameter(ref) or BAR in ref.letter else ref.key) for ref in refs
    }
    return keys.union(*(so_far.defined.get(key, ()) for key in keys))


def _is_stack(tree: Node, letters: Letters) -> bool:
    """Is it a column of other parameters, as in θ = [a; b]?"""
    cells = [cell for row in tree.parts for cell in row.parts] if tree.kind == "matrix" else []
    return bool(cells) and all((ref := reference(cell)) and letters.parameter(ref) for cell in cells)


def _has_plain_arguments(tree: Node) -> bool:
    found = application(tree)
    return found is not None and all(reference(each) or has(each, "range", "dots") for each in found[1])


def _is_update(chain: Chain, so_far: _SoFar) -> bool:
    """θ := θ − α…, where the right side opens with the same parameter and goes on with a step."""
    head = chain.head
    if head is None or len(chain.trees) < 2 or not so_far.letters.parameter(head):
        return False
    if head.raised not in ((), (TRANSPOSE,)):  # θ′ is the next θ
        return False
    first, *others = items("add", chain.trees[1])
    is_again = any(
        so_far.letters.parameter(ref) == so_far.letters.parameter(head)
        and ref.digit in (head.digit, str(int(head.digit or 0) - 1))
        for ref in references(first)
    )
    in_step = [ref for each in others for ref in references(each)]
    is_marked = chain.sides[1].sign != "=" or is_iteration(head)
    has_data = any(map(so_far.letters.is_data, in_step))
    is_marked |= first == chain.trees[0] and has_data  # as an equation, it would hold only at the optimum
    has_rate = any(ref.key[0] in "αηγμτ" or ref.key in ("lr", "a") for ref in in_step)
    return (
        is_again
        and bool(others)
        and (is_marked or (has_rate and not chain.is_deduced) or has(chain.trees[1], "derivative"))
    )


def _is_premise(chain: Chain, so_far: _SoFar) -> bool:
    """In free prose only a simple fact about the data is taken on trust."""
    if so_far.is_declared:
        return chain.row.lead in ("let", "assume")
    is_defined = chain.head is not None and defined_key(chain.head) in so_far.defined
    return (
        is_fact(chain)
        and not is_defined
        and not _rests_on(chain.references, so_far) & set(so_far.letters.parameters)
    )


def is_fact(chain: Chain) -> bool:
    """Do its words assume it, and is one side as simple as in UᵀU = I or x̄ = 0?"""
    is_simple = any(is_zero(tree) or ((ref := reference(tree)) and not ref.raised) for tree in chain.trees)
    is_led = chain.row.lead in ("let", "assume") or Cue.ASSUMES in chain.cues
    return is_led and is_simple and not chain.is_deduced and not chain.kinds & {"derivative", "call"}


def _is_a_remark(chain: Chain, is_declared: bool) -> bool:
    """Does it only give shapes, or say where an inequality is tight, as in "with equality at θ = θ̂"?"""
    keys = {ref.key for ref in chain.references}
    roots = {ref.root for ref in chain.references}
    is_tight = Cue.MARKS_EQUALITY in chain.cues and roots.isdisjoint("yY")
    is_tight |= chain.kinds == {"name"} and any(keys == {root, root + HAT} for root in "θβw")
    are_shapes = re.search(r"\w×\w", chain.row.typed) is not None or (
        "*" in chain.row.texts and not is_declared
    )
    has_only_sizes = bool(keys) and keys <= COUNTS and chain.kinds <= {"name", "number", "mul", "paren"}
    return (is_tight and len(chain.sides) == 2) or (has_only_sizes and are_shapes)


def _is_value(chain: Chain, k: int, so_far: _SoFar) -> bool:
    """Does it only give a value, as λ = 0 and i = j do, pose a system, or write out the data?"""
    left, right, head = chain.sides[k - 1].tree, chain.sides[k].tree, chain.head
    is_loose = not (so_far.is_declared or chain.is_deduced)
    is_posed = [each.root for each in chain.references] in _SYSTEMS
    if is_posed and is_loose and not (so_far.has_condition or chain.kinds & {"sup", "prime", "add"}):
        return True
    if head is None or left is None:
        return False
    if _writes_out(chain, head, right, so_far.letters) or (right and is_index(left) and has(right, "dots")):
        return True
    if not is_loose or right is None or len(chain.sides) > 2 or BAR in head.letter:
        return False
    if is_index(left) and (is_index(right) or not references(right)):
        return True
    keys = {ref.key for ref in references(right)}
    if head.key in so_far.declared - keys - {*so_far.letters.parameters} and keys <= {*CONSTANTS, "I"}:
        return chain.row.setting == "inline"  # a special case of what is given, such as G = √λ I
    if reference(left) is None or (keys and right != name("I")):
        return False
    is_in_passing = chain.row.setting != "display" and right != name("I")
    if so_far.letters.parameter(head):
        return is_in_passing
    return defined_key(head) not in so_far.defined or (is_in_passing and Cue.SUPPOSES in chain.cues)


def _writes_out(chain: Chain, head: Reference, right: Node | None, letters: Letters) -> bool:
    """Does it give the data or the parameters entry by entry, or say that A = (aᵢⱼ)?"""
    entry = reference(unbracketed(right)) if right and right.kind == "paren" else None
    if entry and entry.root.lower() == head.root.lower() and len(entry.indices) == 2:
        return True
    is_array = letters.is_data(head) or letters.parameter(head) or head.key in ("D", "ε")
    is_layout = has(right, "matrix", "list", "given") if right else "⟦" in chain.row.texts
    if not (is_array and is_layout) or (head.raised and chain.sides[1].sign == ":="):
        return False
    own = {family(each.root) for each in references(right)} if right else set()
    is_design = letters.is_one_feature and head.key == "X" and own == {"X"}
    return own <= {family(head.root), *("Xy" if head.key == "D" else "")} and not is_design


def _is_in_general(chain: Chain, so_far: _SoFar) -> bool:
    """Is it about all data, so that a number in it is only a factor or a rate?"""
    is_step = _is_update(chain, so_far) and "derivative" in chain.kinds
    has_letters = all(references(tree) or is_zero(tree) for tree in chain.trees)
    return "matrix" not in chain.kinds and has_letters and (is_step or has_matrices(chain))


def _has_constant(tree: Node, so_far: _SoFar) -> bool:
    known = set(so_far.declared).union(so_far.letters.parameters, so_far.defined, *so_far.defined.values())
    may_be_letter = so_far.has_cost or any(part.text == "log" for part in walk(tree))
    words = [word for word in map(unnamed, tree.parts) if word] if tree.kind == "add" else []
    return any(len(word) > 1 or (may_be_letter and word not in known) for word in words)


def unnamed(term: Node) -> str:
    """The word for some constant, if that is what this term is."""
    term = term.parts[0] if term.kind == "neg" else term
    return term.text if term.kind == "name" and term.text in UNNAMED else ""


def small_name(tree: Node | None) -> str:
    """The h of a last term O(‖h‖²) or o(‖h‖). No other order is read."""
    last = spelling(tree.parts[-1]) if tree and tree.kind == "add" else ""
    found = re.fullmatch(r"O\((Δ?\w)(?:_2)?\^2(?:_2)?\)|o\((Δ?\w)(?:_2)?\)", last)
    return (found[1] or found[2]) if found else ""


def _may_be_answer(chain: Chain, roles: list[Role], so_far: _SoFar) -> bool:
    if (
        roles[1:2] != [Role.DEFINITION]
        or not so_far.has_condition
        or Cue.DEFINES in chain.cues
        or chain.row.lead == "let"
    ):
        return False
    body = _rests_on([ref for tree in chain.trees[1:2] for ref in references(tree)], so_far)
    return has_inverse(chain) and "y" in body and not body & {*so_far.letters.parameters, *CONSTANTS - {"λ"}}


def _before(chain: Chain, k: int) -> list[Node]:
    return [side.tree for side in chain.sides[:k] if side.tree]
