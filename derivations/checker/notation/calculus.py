"""Derivatives: what they reach over, and what they are taken by."""

from dataclasses import replace
from fractions import Fraction

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import SQUARE, TRANSPOSE, is_transposed, reference
from derivations.checker.grammar.syntax import NOTHING, Node, items, joined, name, node, unbracketed
from derivations.checker.notation import entries
from derivations.checker.notation.functions import with_applications
from derivations.checker.notation.scope import Scope
from derivations.checker.outline.looks import FUNCTIONS
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Symbol


def derivative(tree: Node, scope: Scope) -> Expr:
    by, operand = tree.parts[0].parts or (NOTHING,), tree.parts[1]
    if operand.kind == "open":
        first, *rest = with_applications(items("mul", operand.parts[0]), scope)
        is_turned = is_transposed(first)
        function = first.parts[0] if is_turned else first
        if (rest or is_turned) and _is_cost(function, scope):  # ∇J(θ)ᵀd
            gradient = node("paren", tree._replace(parts=(tree.parts[0], function)))
            return scope.read(joined("mul", [node("prime", gradient) if is_turned else gradient, *rest]))
        operand = operand.parts[0]
    inner = replace(scope, as_rows=False)
    value = inner.read(name(scope.names.cost) if operand == NOTHING else operand)
    if isinstance(value, Symbol) and value.name in FUNCTIONS and not scope.names.problem.is_declared:
        raise UnreadableError(f"it is not said what {value.name} is")
    for each in by:
        value, is_turned = _once(value, each, inner)
    shape = scope.shape(value)
    is_second = len(by) > 1 or (isinstance(value, e.Gradient) and isinstance(value.of, e.Gradient))
    is_of_vectors = shape is not None and shape != e.SCALAR and not is_second
    return (
        value.T if is_of_vectors and is_turned != (scope.as_rows and _is_by_vector(value, scope)) else value
    )


def primed(function: Expr, order: int, scope: Scope) -> Expr:
    for _ in range(order):
        function, _ = _once(function, NOTHING, scope)
    return function


def differential(of: Expr, scope: Scope) -> Expr:
    """dF is the rate at which F changes as θ moves along dθ."""
    names = scope.names
    theta = names.parameter(names.letters.parameters[0])
    if not isinstance(theta, Symbol):
        raise UnreadableError("it is not said what the differential is taken by")
    move, t = (
        names.meanings.setdefault(f"d{theta.name}", Symbol(f"d{theta.name}", *theta.shape)),
        Symbol("t′"),
    )
    if of is theta:
        return move
    rate = e.Gradient(of.at(theta, theta + t * move), t).at(t, e.Number(Fraction(0)))
    return e.Named(f"d{of.name}" if isinstance(of, e.Named) else "d(…)", rate)


def _is_cost(tree: Node, scope: Scope) -> bool:
    ref = reference(tree.parts[0] if tree.kind == "apply" else tree)
    if ref is None or ref.raised:
        return False
    meaning = scope.names.meanings.get(ref.spelled)
    return scope.names.is_cost(ref.key) or (
        ref.spelled in scope.names.arguments and meaning is not None and scope.is_number(meaning)
    )


def _is_by_vector(value: Expr, scope: Scope) -> bool:
    gradients = [part for part in value.parts if isinstance(part, e.Gradient)]
    return isinstance(value, e.Blocks) or (bool(gradients) and scope.is_column(gradients[-1].variable))


def _once(f: Expr, by: Node, scope: Scope) -> tuple[Expr, bool]:
    """The derivative, and whether it is asked for transposed."""
    if by == NOTHING:
        return _by(f, _usual_variable(f, scope), scope), False
    by = unbracketed(by)
    if by.kind == "list":
        return _by(f, e.Blocks(tuple(map(scope.read, by.parts))), scope), False
    ref = reference(by)
    if ref is None:
        raise UnreadableError("expected a name to differentiate by")
    variable, raised = entries.named(ref, scope)
    if raised == (SQUARE,) and scope.is_number(variable):  # by σ²
        return _by(f, variable, scope) / e.Product((e.Number(Fraction(2)), variable)), False
    if raised not in ((), (TRANSPOSE,)):
        raise UnreadableError("expected a name to differentiate by")
    return _by(f, variable, scope), bool(raised)


def _usual_variable(f: Expr, scope: Scope) -> Expr:
    """What a bare ∇ is taken by: the function's own arguments, or else its parameters."""
    names = scope.names
    own = [
        s for part in f.parts if isinstance(part, e.Named) for s in names.arguments.get(part.name, ()) if s
    ]
    found = [s for s in dict.fromkeys(own) if s in names.parameters or len(own) == 1]
    found = found or [symbol for symbol in names.parameters if symbol in f.symbols]
    found = [symbol for symbol in found if "positive" not in symbol.traits] or found
    if not (found or (set(f.symbols) & set(names.data.values()) and names.parameters)):  # a quoted rule
        found = [symbol for symbol in f.symbols if len(f.symbols) == 1 or symbol.name == "x"]
    if not found or (len(found) > 1 and not all(map(scope.is_number, found))):
        chief = names.meanings.get(names.letters.parameters[0]) if names.letters.parameters else None
        if chief is None or (found and chief not in found):
            raise UnreadableError("it is not said what the gradient is taken by")
        return chief
    return found[0] if len(found) == 1 else e.Blocks(tuple(found))


def _is_shift(first: Symbol, others: list[Expr], scope: Scope) -> bool:
    return first in scope.names.parameters and all(first not in each.symbols for each in others)


def _by(f: Expr, variable: Expr, scope: Scope) -> Expr:
    names = scope.names
    if isinstance(f, e.At) and f.value in names.estimates.values():
        return _by(f.of, variable, scope)
    if isinstance(f, e.At) and f.variable is variable and variable not in f.value.symbols:  # ∇J(θ₀)
        return e.At(_by(f.of, variable, scope), f.variable, f.value)
    match variable:
        case Symbol():
            is_row = scope.shape(f) is not None and not scope.is_column(f) and scope.is_column(f.T)
            return e.Gradient(f.T if is_row and not scope.is_number(variable) else f, variable)
        case e.Named(_, body) if variable in names.estimates.values() or isinstance(
            body, e.Blocks | e.Entry | e.Transpose
        ):
            return _by(f, body, scope)
        case e.Named(_, e.Sum((Symbol() as theta, *rest))) if _is_shift(theta, rest, scope):
            return _by(f, theta, scope)  # by φ = θ − c
        case e.Blocks(parts):
            rows = [_by(f, part, scope) for part in parts]
            return e.Blocks(tuple(row if scope.is_number(f) else row.T for row in rows))
        case e.Transpose(of):
            return _by(f, of, scope).T
        case e.Entry(Symbol() as of, row, column) if scope.is_number(variable):
            return e.Partial(f, of, row, column)
        case e.Entry(e.Named(_, Symbol() as of), row, column):
            return _by(f, e.Entry(of, row, column), scope)
        case e.Entry(of, row, column) if scope.is_number(f):
            return e.Entry(_by(f, of, scope), row, column)
        case e.Named(name, body) if shape := scope.shape(variable):  # the chain rule's ∂L/∂ŷ
            stand_in = Symbol(name + "′", *shape)
            moved = e.substituted(f, lambda part: stand_in if part is variable or part == body else None)
            if moved is not f:
                return e.At(e.Gradient(moved, stand_in), stand_in, variable)
    raise UnreadableError("it is not clear how the formula depends on what it is differentiated by")
