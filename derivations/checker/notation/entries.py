"""A name with its indices: the whole vector or matrix that it names, and the part that they pick."""

from dataclasses import replace

from derivations.checker.conventions import DENSITIES, usual_formula
from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import BAR, HAT, SQUARE, TRANSPOSE, Reference
from derivations.checker.grammar.syntax import Node, name, node, spelling
from derivations.checker.notation.names import PREDICTION, Names
from derivations.checker.notation.notation import Kind, Layout
from derivations.checker.notation.scope import THE_EXAMPLE, Scope
from derivations.checker.notation.usual import formula_for
from derivations.checker.outline.looks import CONSTANTS, PREDICTIONS
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Index, Size
from derivations.engine.printing import LOWERED, RAISED

RATES = ("α", "η")
_WHOLE = (":", "*", "·")  # as an index


def named(ref: Reference, scope: Scope) -> tuple[Expr, tuple[Node, ...]]:
    """What the name stands for, and the powers and transposes that are still to be applied."""
    names = scope.names
    ref = _with_power(ref, scope)
    if ref.raised[:1] == (SQUARE,) and (square := _defined(ref.spelled + "²", scope)):
        return square, ref.raised[1:]
    if (ref.key in scope.bound or ref.key in scope.features) and not ref.indices:
        index = scope.index(ref.key)
        return e.Ordinal(
            index, 0 if names.letters.counts_from_zero and ref.key in scope.features else 1
        ), ref.raised
    if ref.key in RATES and ref.key not in (*names.letters.parameters, *names.declared) and ref.upper:
        ref = replace(ref, upper=None)  # the rate at step k
    if ref.digit and _is_part_of_name(ref, scope):
        ref = ref.without_digit()
    if ref.root == "I" and ref.key not in names.meanings:
        return _identity(ref, scope), ref.raised
    if names.letters.is_design(ref) and (ref.key == "X" or ref.key not in names.meanings):
        return _design(ref, scope), ref.raised
    array = whole(ref, scope)
    if BAR in ref.letter and scope.is_number(array):  # x̄ᵢ is the mean of the xᵢ
        return array, ref.raised
    if len(ref.indices) == 2 and ref.raised[:1] == (TRANSPOSE,):  # Aᵢⱼᵀ is an entry of Aᵀ
        return picked(array.T, ref.indices, scope), ref.raised[1:]
    return picked(array, () if ref.key in names.labelled else ref.indices, scope), ref.raised


def whole(ref: Reference, scope: Scope) -> Expr:
    """The first meaning that applies: the work's own, a role, a convention, or a new symbol."""
    names, letters, key = scope.names, scope.names.letters, ref.key
    is_constant = key in CONSTANTS - {*names.declared, *letters.parameters}
    if is_constant and ref.lower and names.notation.kinds.get(key) is Kind.NUMBER:  # λⱼ beside λ
        return names.meanings.setdefault(key + "ᵢ", e.Symbol(key, names.sizes.unknown(), 1, ("above zero",)))
    if found := _defined(key, scope) or _namesake(ref, scope):
        return found
    if root := letters.parameter(ref):
        digit = ref.label[-2:] if ref.label[-2:-1] == "_" and ref.label[-1].isdigit() else ""
        parameter = names.parameter(root + digit)
        if not letters.is_estimate(replace(ref, label=ref.label.removesuffix(digit))):
            return parameter
        if scope.estimates.setdefault(root + digit, key) != key:
            return names.solution(ref)  # the chain has another estimate before this one
        return names.estimate(ref, parameter)
    if letters.is_target(ref):
        return names.target()
    if (
        (key.lower() == letters.target + HAT and letters.has_design)
        or (key == "y" and letters.has_design)
        or (key[0] == "h" and letters.has_design and key not in names.usage.moves)
        or (key[0] in PREDICTIONS and ref.label[:1] == "_")
    ):
        return _defined(PREDICTION, scope) or names.prediction()
    if BAR in ref.letter and key not in (letters.system or ()):
        return e.Named(key, scope.read(node("mean", name(ref.letter.replace(BAR, "")))))
    if key == "π":
        return e.PI
    if key == "𝟙" or ref.root == "𝟙":
        is_usual = letters.has_design and not names.problem.is_declared and not ref.indices
        return e.Ones(names.examples if is_usual else names.sizes.unknown())
    if key == "δ" and len(ref.indices) == 2:
        return e.Identity(names.sizes.unknown())
    if names.is_count(key) and not ref.indices:
        return names.count(key)
    if key in ("i", "j") and not ref.indices:
        raise UnreadableError(f"the index {key} stands as a number")
    return _conventional(ref, scope) or _twin(ref, scope) or names.new_symbol(key)


def _defined(key: str, scope: Scope) -> Expr | None:
    names = scope.names
    if key not in names.meanings:
        scope.define(key)
    if key in names.broken:
        raise UnreadableError(f"{key} has no meaning until {names.broken[key].place} is mended")
    return names.meanings.get(key)


def _namesake(ref: Reference, scope: Scope) -> Expr | None:
    """A cost with a label, such as J_λ, may be called by its letter alone, and the other way round."""
    if ref.root not in ("J", "L", "E") or ref.label.lstrip("_").isdigit():
        return None
    meanings = scope.names.meanings
    found = [key for key in meanings if key.split("_")[0] == ref.root and ref.root in (key, ref.key)]
    return meanings[found[-1]] if found and isinstance(meanings[found[-1]], e.Named) else None


def _conventional(ref: Reference, scope: Scope) -> Expr | None:
    names = scope.names
    if not names.letters.has_design or not names.letters.parameters:
        return None
    if ref.key == "e" and ref.indices and ref.indices[0].text in scope.features:  # the unit vector eⱼ
        return e.Identity(names.sizes.unknown())
    if names.is_cost(ref.key) and not ref.indices:
        names.meanings[ref.key] = cost = e.Named(ref.key, names.objective or names.least_squares())
        names.guessed_costs.append(cost)
        return cost
    if usual_formula(ref.letter, ref.label) is None or ref.key in DENSITIES:
        return None
    if ref.root in "erεu" and not ref.label:  # the residuals, which are told by their shape
        is_usual = names.notation.kinds.get(ref.key) is Kind.COLUMN and not names.problem.is_declared
    else:
        is_usual = not ref.indices and (len(ref.key) > 1 or not names.problem.is_declared)
    return conventional(ref, scope) if is_usual else None


def conventional(ref: Reference, scope: Scope) -> Expr:
    """From the table of formulas."""
    formula = formula_for(ref, scope.names.letters.target)
    own = scope.apart()
    found = e.Named(ref.key, stacked(own.read(formula), list(own.free.values()), own))
    scope.names.by_convention.append(found)
    return found


def _twin(ref: Reference, scope: Scope) -> Expr | None:
    """aᵢⱼ is an entry of A. W is the diagonal matrix of the weights wᵢ, and otherwise aᵢ is a row of A."""
    names, key = scope.names, ref.key
    if (
        key == "W"
        and names.notation.kinds.get("w") is Kind.COLUMN
        and not names.letters.parameter(Reference("w"))
    ):
        names.meanings[key] = e.Named(key, e.Diagonal(whole(Reference("w"), scope)))
        names.by_convention.append(names.meanings[key])
        return names.meanings[key]
    is_present = key.upper() in names.usage.kinds or key.upper() in names.meanings
    if (
        key.islower()
        and is_present
        and ref.indices
        and (len(ref.indices) == 2 or names.notation.kinds.get(key) is Kind.MATRIX)
    ):
        return whole(Reference(key.upper()), scope)
    if key == "w" and ref.indices and "W" in names.declared:
        W = names.meanings["W"]
        return e.Named(key, W @ e.Ones(names.sizes.of(W)[0]))
    return None


def _with_power(ref: Reference, scope: Scope) -> Reference:
    """xʲ is a power where j counts the parameters, and σⁿ where n is no index."""
    if ref.upper and ref.may_be_power:
        letter = ref.upper.text
        is_target = scope.names.letters.is_target(ref)
        if not is_target and (letter in scope.features or (letter not in scope.bound and letter != "i")):
            return replace(ref, upper=None, raised=(ref.upper, *ref.raised))
    return ref


def _is_part_of_name(ref: Reference, scope: Scope) -> bool:
    names = scope.names
    if _defined(ref.spelled, scope):
        return True
    key = names.letters.parameter(ref) or ref.key
    array = names.meanings.get(key)
    is_array = (
        array is not None
        and not scope.is_number(array)
        and (key in names.declared or not names.letters.parameter(ref))
    )
    return not (key in names.usage.indexed or names.letters.is_data(ref) or is_array)


def _identity(ref: Reference, scope: Scope) -> Expr:
    names = scope.names
    identity = e.Identity(names.sizes.unknown())
    if len(ref.lower) == 2:
        return picked(identity, ref.lower, scope)
    if len(ref.lower) == 1 and ref.lower[0].kind == "name":
        if names.problem.is_declared:
            return e.Identity(ref.lower[0].text)
        names.said_sizes.append((identity.size, ref.lower[0].text))
    return identity


def _design(ref: Reference, scope: Scope) -> Expr:
    """X, an example's row xᵢ, its feature xⱼ, or an entry."""
    names, indices = scope.names, list(ref.indices)
    _defined("X", scope)
    is_feature = [_is_feature(index, ref, scope) for index in indices]
    if names.letters.is_one_feature and not any(is_feature) and (indices or ref.key == "x" or scope.is_one):
        return picked(names.feature(), indices, scope)
    if not indices and (ref.root in "XΦ" or names.usage.is_x_the_matrix):
        return names.design()
    if len(indices) == 2 and is_feature == [True, False]:
        indices.reverse()
    elif len(indices) == 2 and ref.key == "X":
        return picked(names.design(), indices, scope)
    if not indices or is_feature == [True]:
        indices.insert(0, name(THE_EXAMPLE if scope.is_one or ref.key != "X" else ":"))
    entry = picked(names.rows(), [*indices, name(":")][:2], scope)
    is_turned = len(indices) == 1 and names.notation.layout is not Layout.EXAMPLES_AS_ROW_VECTORS
    return e.Named(_as_typed(ref), entry.T if is_turned else entry)


def _is_feature(index: Node, ref: Reference, scope: Scope) -> bool:
    """Does this index of x count the features?"""
    if index is ref.upper or (
        scope.names.letters.is_one_feature and not ref.upper and index.kind == "number"
    ):
        return False
    if ref.upper or (index.kind == "number" and len(ref.indices) == 1):
        return True
    return index.text in scope.features


def _as_typed(ref: Reference) -> str:
    upper = "".join(RAISED.get(letter, letter) for letter in f"({spelling(ref.upper)})") if ref.upper else ""
    return (
        ref.key + "".join(LOWERED.get(letter, letter) for index in ref.lower for letter in index.text) + upper
    )


def picked(array: Expr, indices: list[Node] | tuple[Node, ...], scope: Scope) -> Expr:
    """One index of a matrix picks a row, which is then a column vector, unless it counts the parameters."""
    names, shape = scope.names, scope.shape(array)
    if shape is None:
        return array
    rows, columns = shape
    is_row = rows == 1 != columns
    if not indices:
        is_over_examples = names.is_over_examples(columns if is_row else rows) and not names.is_over_examples(
            rows if is_row else columns
        )
        if not (scope.is_one and is_over_examples and 1 in shape):
            return array
        indices = [name(THE_EXAMPLE)]
    if len(indices) > 2:
        raise UnreadableError("it has more than two indices")
    if len(indices) == 2:
        return e.Entry(array, _index(indices[0], rows, scope), _index(indices[1], columns, scope))
    is_column = (
        names.notation.layout is Layout.SEVERAL_TARGETS and indices[0].text in scope.features and columns != 1
    )
    if isinstance(array, e.Identity):
        return e.Entry(array, None, _index(indices[0], columns, scope))
    if is_row or is_column:
        return e.Entry(array, None, _index(indices[0], columns, scope))
    entry = e.Entry(array, _index(indices[0], rows, scope), None)
    return entry if columns == 1 else entry.T


def _index(tree: Node, size: Size, scope: Scope) -> Index | None:
    if tree.text in _WHOLE:
        return None
    if tree.kind == "number" and tree.text.isdigit():
        if (position := int(tree.text) - scope.names.first_number(size)) < 0:
            raise UnreadableError("it has an entry 0 of something whose entries count from 1")
        return Index(tree.text, size, position)
    if tree.kind != "name":
        raise UnreadableError("expected a letter or a digit as an index")
    index = scope.index(tree.text)
    scope.names.sizes.same(index.size, size)
    return index


def stacked(body: Expr, axes: list[Index], scope: Scope) -> Expr:
    """The vector or matrix whose entry at these indices is the body."""
    if not axes:
        return body
    if len(axes) == 1:
        row = body.T if scope.is_column(body) else body
        array: Expr = e.Summation(axes[0], e.Unit(axes[0]) @ row)
        return scope.names.laid_out(array) if scope.names.is_over_examples(axes[0].size) else array
    row_index, column_index = axes
    entry = e.Product((e.Unit(row_index), body, e.Unit(column_index).T))
    if row_index == column_index:
        return e.Summation(row_index, entry)
    return e.Summation(row_index, e.Summation(column_index, entry))


def prediction_key(key: str, names: Names) -> str:
    """h, ŷ and Ŷ are one name."""
    return PREDICTION if key.lower() == names.letters.target + HAT or key[0] == "h" else key
