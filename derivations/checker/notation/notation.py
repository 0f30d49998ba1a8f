"""The choices that a problem leaves open: what kind of thing each name is, and how the data are laid out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from derivations.checker.grammar.references import TRANSPOSE, Reference, reference, references, variables
from derivations.checker.grammar.syntax import Node, items, unbracketed
from derivations.checker.outline.looks import CONSTANTS, USUAL_PARAMETERS, has_inverse, has_matrices
from derivations.checker.outline.problems import Problem


class Kind(Enum):
    NUMBER = auto()
    COLUMN = auto()
    ROW = auto()
    MATRIX = auto()


class Layout(Enum):
    """In the usual one X has an example in each row, and xᵢ, y and θ are columns."""

    USUAL = auto()
    EXAMPLES_AS_ROW_VECTORS = auto()  # xᵢθ
    EXAMPLES_IN_COLUMNS = auto()  # Xᵀθ − y
    TARGETS_IN_A_ROW = auto()  # θᵀX − y
    SEVERAL_TARGETS = auto()  # Θ and Y are matrices
    NO_TRANSPOSES = auto()  # θx, where both are columns
    ONE_APPENDED = auto()  # θᵀ[x; 1]


@dataclass(frozen=True)
class Notation:
    """A name that is declared, defined, or one of the data has no entry in `kinds`."""

    layout: Layout
    kinds: Mapping[str, Kind] = field(hash=False)


@dataclass(frozen=True)
class Usage:
    """How a problem writes its names."""

    kinds: dict[str, tuple[Kind, ...]]  # that each may have, the likeliest first
    indexed: frozenset[str]  # the names that take an index, so that a digit on them is one too
    batches: frozenset[str]  # the B of a sum over i ∈ B
    sizes: frozenset[str]  # the letters that stand as the limit of a sum
    digits: dict[str, list[str]]  # such as 0 and 1 for θ
    examples_from_zero: bool  # no sum starts at 1
    has_differentials: bool  # dθ
    moves: frozenset[str]  # what is added to a parameter, as the h of θ + h is
    is_x_the_matrix: bool  # there is no X, and a bare x stands beside yᵀ
    costs: frozenset[str]  # the names that are differentiated by a parameter, and are usual for a cost


def usage(problem: Problem) -> Usage:
    chains = [statement.chain for statement in problem.statements]
    letters = problem.letters
    refs = [ref for chain in chains for ref in chain.references]
    nodes = [part for chain in chains for part in chain.nodes]
    bigs = [part for part in nodes if part.kind in ("big", "range")]
    summed = [ref for big in bigs for ref in references(big.parts[2])]
    indexed = {
        letters.parameter(ref) or ref.key
        for ref in (summed if letters.is_one_feature else refs)
        if any(index.kind == "name" for index in ref.indices)
    }
    if not letters.is_one_feature and any(letters.is_design(ref) and ref.digit for ref in refs):
        indexed |= set(letters.parameters[:1])
    uses: dict[str, list[Reference]] = defaultdict(list)
    digits: dict[str, set[str]] = defaultdict(set)
    for ref in refs:
        key = letters.parameter(ref) or ref.key
        if ref.digit and key not in indexed:
            digits[key].add(ref.digit)
            key, ref = f"{key}_{ref.digit}", ref.without_digit()
        uses[key].append(ref)
    vectors = {letters.parameter(ref) or ref.key for ref in _as_vectors(nodes)}
    sums = [part.parts for part in nodes if part.kind == "add" and len(part.parts) == 2]
    spellings = {*letters.parameters[:1], *letters.twins}
    moves = frozenset(b.text for a, b in sums if a.text in spellings and b.kind == "name")
    in_matrices = {ref.key for chain in chains if has_matrices(chain) for ref in chain.references}
    kinds = {
        key: _kinds(key, found, key in vectors, key in in_matrices, problem) for key, found in uses.items()
    }
    sizes = {ref.key for big in bigs for ref in references(big.parts[1])}
    pairs = [pair for part in nodes if part.kind == "mul" for pair in pairwise(part.parts)]
    has_differentials = any(
        a.text == "d" and b.kind == "name" and b.text in letters.parameters for a, b in pairs
    )
    starts = {big.parts[0].parts[1].text for big in bigs if big.parts[0].kind == "limit"}
    in_order = {key: sorted(each) for key, each in digits.items()}
    bare = [
        {(ref.key, TRANSPOSE in ref.raised) for ref in chain.references if not ref.indices}
        for chain in chains
    ]
    is_x_whole = (
        "X" not in uses
        and not letters.is_one_feature
        and any(
            ("x", False) in each and (("y", True) in each or (("x", True) in each and has_inverse(chain)))
            for each, chain in zip(bare, chains)
        )
    )
    return Usage(
        kinds,
        frozenset(indexed),
        frozenset(start for start in starts if start.isupper()),
        frozenset(sizes),
        in_order,
        "1" not in starts,
        has_differentials,
        moves,
        is_x_whole,
        frozenset(_differentiated(nodes, problem)),
    )


def _differentiated(nodes: list[Node], problem: Problem) -> Iterator[str]:
    for part in nodes:
        if part.kind == "derivative" and all(map(problem.letters.parameter, variables(part))):
            yield from (ref.key for ref in references(part.parts[1])[:1] if ref.root in "ESQRCFf")


def _kinds(
    key: str, uses: list[Reference], is_vector: bool, is_in_matrices: bool, problem: Problem
) -> tuple[Kind, ...]:
    """A name that is written as a matrix is never taken for a number."""
    letters = problem.letters
    most_indices = max(len(ref.indices) for ref in uses)
    is_transposed = any(TRANSPOSE in ref.raised for ref in uses)
    is_chief = letters.is_coefficients(key) and key in (*USUAL_PARAMETERS, "B")
    if key == "β" and letters.parameters[:1] in (("w",), ("ω",)) and not (most_indices or is_transposed):
        return (Kind.NUMBER,)  # the precision 1/σ²
    if is_chief and (most_indices or not letters.is_one_feature):
        return Kind.COLUMN, Kind.NUMBER if letters.is_one_feature else Kind.ROW
    if letters.is_one_feature and key.split("_")[0] in letters.parameters:
        return (Kind.NUMBER,)
    if key in CONSTANTS and not is_transposed and not all(ref.indices for ref in uses) and not is_vector:
        return (Kind.NUMBER,)
    if key in ("α", "η") and not any(ref.lower for ref in uses):
        return (Kind.NUMBER,)
    if problem.goal and key in problem.goal and 1 not in problem.goal[key].shape:
        return (Kind.MATRIX,)
    if letters.system and key in letters.system:
        return (Kind.MATRIX,) if key == letters.system.matrix else (Kind.COLUMN,)
    if most_indices > 1:
        return (Kind.MATRIX,)
    if most_indices:
        is_row_taken = any(ref.indices and TRANSPOSE in ref.raised for ref in uses)
        return (Kind.MATRIX, Kind.COLUMN) if is_row_taken else (Kind.COLUMN, Kind.MATRIX)
    if key in CONSTANTS and not is_transposed:
        return (Kind.NUMBER,)
    if key[0].isupper() and key[0] != "Δ" and not key[1:2].isalpha():
        is_plain = not (is_transposed or is_vector or is_in_matrices) and key[0] in "CKMDS"
        return (Kind.NUMBER, Kind.MATRIX, Kind.COLUMN) if is_plain else (Kind.MATRIX, Kind.COLUMN)
    if is_transposed or is_vector:
        return Kind.COLUMN, Kind.MATRIX, Kind.ROW
    return Kind.NUMBER, Kind.COLUMN, Kind.MATRIX


def _as_vectors(nodes: list[Node]) -> list[Reference]:
    """The names that stand in a norm or a transposed bracket, or that a matrix multiplies."""
    found: list[Node] = []
    for part in nodes:
        if part.kind in ("norm", "inner", "prime") or (
            part.kind == "sup" and part.parts[1].text in ("T", "'")
        ):
            found += [term for each in part.parts[: 1 + (part.kind == "inner")] for term in _terms(each)]
        elif part.kind == "mul":
            before, last = part.parts[-2:]
            ref = reference(before)
            if (
                ref
                and not ref.indices
                and (TRANSPOSE in ref.raised or (ref.key[0].isupper() and ref.key != "N"))
            ):
                found.append(last)
            found += [
                b for a, b in pairwise(part.parts) if a.text == "·" and reference(b) and b.text in ("x", "w")
            ]
    return [ref for ref in map(reference, found) if ref and not ref.indices]


def _terms(tree: Node) -> list[Node]:
    return [term.parts[0] if term.kind == "neg" else term for term in items("add", unbracketed(tree))]
