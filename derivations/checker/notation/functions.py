"""Names with arguments, such as J(θ + d), h(x⁽ⁱ⁾) and p(yᵢ | xᵢ), and the standard functions."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from derivations.checker.conventions import DENSITIES
from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import (
    BAR,
    TRANSPOSE,
    Reference,
    arguments,
    reference,
    references,
)
from derivations.checker.grammar.syntax import Node, has, is_zero, items, name, node, unbracketed
from derivations.checker.notation import densities, entries, moments, sums
from derivations.checker.notation.scope import Scope
from derivations.checker.outline.looks import FUNCTIONS, NOISE, PREDICTIONS
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Symbol

_POSTFIX = ("sup", "sub", "prime")


def with_applications(factors: Sequence[Node], scope: Scope) -> list[Node]:
    """Each function joined to its bracket, in an `apply` node. Any other name multiplies its bracket."""
    joined: list[Node] = []
    for factor in factors:
        bracket = factor
        while bracket.kind in _POSTFIX:
            bracket = bracket.parts[0]
        ref = reference(joined[-1]) if joined and bracket.kind == "paren" and bracket.text != "{" else None
        if (
            joined[-1:] == [name("d")]
            and scope.names.usage.has_differentials
            and "d" not in scope.names.declared
        ):
            joined.pop()
            factor = _in_place_of_bracket(factor, node("differential", bracket))
        elif ref and _takes(ref, bracket, scope):
            factor = _in_place_of_bracket(factor, node("apply", joined.pop(), bracket))
        joined.append(factor)
    return joined


def _in_place_of_bracket(factor: Node, new: Node) -> Node:
    if factor.kind not in _POSTFIX:
        return new
    return factor._replace(parts=(_in_place_of_bracket(factor.parts[0], new), *factor.parts[1:]))


def _takes(ref: Reference, bracket: Node, scope: Scope) -> bool:
    names, given = scope.names, arguments(bracket)
    if bracket.parts[0].kind == "given":
        return True
    scope.define(ref.spelled)
    key = ref.spelled if ref.spelled in names.meanings else ref.key
    if key in names.arguments or (ref.root in FUNCTIONS and key in names.broken):
        return True
    if densities.is_density(ref, given, scope):
        return True
    if key not in names.meanings:
        is_prediction = (
            ref.root in ("y", "h")
            and BAR not in ref.letter
            and names.letters.has_design
            and not names.letters.is_target(ref)
        )
        is_plain = all(reference(each) or is_zero(each) for each in given)
        is_cost = names.is_cost(ref.key) and not names.is_count(ref.key)
        return (
            is_cost or (is_plain and (is_prediction or ref.root in FUNCTIONS)) or ref.root in ("𝒩", "𝔼", "E")
        )
    meaning = names.meanings[key]
    if all(map(reference, given)) and (ref.letter in ("y\u0302", "h") or len(given) > 1):
        return isinstance(meaning, e.Named)
    variables = _parameters_in(meaning, scope)
    if not (isinstance(meaning, e.Named) and scope.is_number(meaning) and len(given) == 1):
        return False
    if len(variables) != 1:  # φ(α) may have θ in it too
        return bool(variables) and (is_zero(given[0]) or given[0].text in [each.name for each in variables])
    is_point = names.is_cost(key) and given[0].kind in ("name", "add", "number")
    is_moved = is_point or any(map(names.letters.parameter, references(given[0])))
    return is_zero(given[0]) or (is_moved and scope.shape(scope.read(given[0])) == scope.shape(variables[0]))


def _parameters_in(expr: Expr, scope: Scope) -> list[Symbol]:
    return [symbol for symbol in scope.names.parameters if symbol in expr.symbols]


def applied(tree: Node, scope: Scope) -> Expr:
    ref, given, names = reference(tree.parts[0]), arguments(tree.parts[1]), scope.names
    assert ref
    if ref.key in ("𝒩", "N"):
        return densities.normal(given, scope)
    if ref.key in DENSITIES:
        return _raised(densities.density(ref, tree.parts[1], scope), ref.raised, scope)
    if ref.root in ("E", "𝔼") and ref.key not in (*names.meanings, *names.usage.costs, *names.broken):
        return _raised(moments.expectation(tree.parts[1].parts[0], scope), ref.raised, scope)
    passed = [reference(each.parts[2] if each.kind == "range" else each) for each in given]
    data = [each for each in passed if each and (names.letters.is_data(each) or each.root in NOISE)]
    are_features = sum(map(names.letters.is_design, data)) > 1 or has(tree, "range")  # h(x₁, …, xₙ)
    example = next((each.indices[:1] for each in data if each.upper or (each.lower and not are_features)), ())
    has_targets = any(map(names.letters.is_target, data))
    if ref.key in ("φ", "Φ") and ref.key not in names.arguments and data and not has_targets:
        design = replace(ref, upper=example[0] if example else None, letter="φ")
        return _raised(*entries.named(design, scope), scope)
    if ref.raised and set(ref.raised) == {TRANSPOSE} and not data:  # J′(θ)
        plain = tree._replace(parts=(_without_primes(tree.parts[0]), tree.parts[1]))
        if scope.is_number(scope.read(plain)):
            is_named = given[0].kind == "name" and given[0].text in names.letters.parameters and not given[1:]
            by = [given[0] if is_named else Node("nothing")] * len(ref.raised)
            return scope.read(node("derivative", node("list", *by), plain, text="∇"))
    function = _function(ref, bool(data), scope)
    if has_targets and set(names.target().symbols).isdisjoint(function.symbols):
        raise UnreadableError(f"{ref.key} is no function of the targets")
    formal = names.arguments.get(ref.spelled) or (() if data else tuple(_parameters_in(function, scope)))
    if len(formal) == len(given):
        for variable, argument in zip(formal, given):
            function = _at(function, variable, argument, scope)
    elif not all(reference(each) or has(each, "range", "dots") for each in given):
        raise UnreadableError(f"{ref.key} is given {len(given)} arguments, which it does not take")
    indices = example or (() if ref.key in names.labelled or ref.digit else ref.indices)
    value = function if scope.is_number(function) else entries.picked(function, indices, scope)
    return _raised(value, ref.raised, scope)


def _function(ref: Reference, has_data: bool, scope: Scope) -> Expr:
    names = scope.names
    if ref.spelled in names.meanings or ref.spelled in names.broken:
        return entries.whole(ref.without_digit() if ref.digit else ref, scope)
    if has_data and (ref.root in PREDICTIONS or ref.root == "y"):
        return names.prediction()
    is_cost = names.is_cost(ref.key) or any(key.startswith(ref.key + "_") for key in names.arguments)
    if is_cost and not has_data and names.letters.parameters and names.letters.has_design:
        return entries.whole(replace(ref, lower=(), upper=None), scope)
    raise UnreadableError(f"it is not said what {ref.key} is")


def _at(function: Expr, variable: Symbol | None, argument: Node, scope: Scope) -> Expr:
    ref = reference(argument)
    if variable is None and not (reference(unbracketed(argument)) or has(argument, "range", "dots")):
        raise UnreadableError("a function of the data is understood only at the data themselves")
    if variable is None or (ref and ref.raised and ref.root == variable.name[0]):  # the data, or σ²
        return function
    value = e.Zero(*variable.shape) if is_zero(argument) else scope.read(argument)
    is_other_parameter = (
        ref and scope.names.letters.parameter(ref) and scope.shape(value) != scope.shape(variable)
    )
    return function if value is variable or is_other_parameter else e.At(function, variable, value)


def _without_primes(tree: Node) -> Node:
    if tree.kind == "sub":
        return node("sub", _without_primes(tree.parts[0]), tree.parts[1])
    return _without_primes(tree.parts[0]) if tree.kind in ("prime", "sup") else tree


def _raised(value: Expr, scripts: tuple[Node, ...], scope: Scope) -> Expr:
    for script in scripts:
        if script != TRANSPOSE and not (script.text.isdigit() and len(script.text) == 1):
            raise UnreadableError("expected one digit as the power of a function")
        value = value.T if script == TRANSPOSE else e.Power(value, int(script.text))
    return value


def called(tree: Node, scope: Scope) -> Expr:
    """A standard function."""
    function, inside = tree.text, unbracketed(tree.parts[0])
    if function == "mean":
        return sums.mean(inside, scope)
    if function in ("Var", "Cov"):
        return moments.covariance(inside, scope)
    if function == "eye":
        return e.Identity(inside.text if inside.kind == "name" else scope.names.sizes.unknown())
    if function == "diag" and inside.kind in ("list", "range"):
        return e.Diagonal(sums.matrix(node("list", *items("list", inside)), scope).T)
    if function == "diag" and (ref := reference(inside)) and ref.indices:  # diag(wᵢ)
        return e.Diagonal(entries.whole(ref, scope))
    if function == "log":
        densities.take_as_likelihood(inside, scope)
    of = (scope.whole() if function == "diag" else scope).read(inside)
    match function:
        case "tr":
            return e.Trace(of)
        case "inv":
            return e.Inverse(of)
        case "transpose":
            return of.T
        case "norm":
            return e.Root(e.SquaredNorm(of))
        case "sqrt":
            return e.Root(of) if scope.is_number(of) else e.RealPower(of, e.Number(Fraction(1, 2)))
        case "diag":
            return e.Diagonal(of)
        case "log" | "exp" | "det" | "sign" | "abs":
            return e.Function(function, of)
    raise UnreadableError(f"`{function}` is not judged")
