"""Normal densities: of the targets, of the parameters beforehand, and of the parameters given the targets."""

from fractions import Fraction

from derivations.checker.conventions import DENSITIES
from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.references import Reference, application, arguments, reference, references
from derivations.checker.grammar.syntax import Node, is_zero, items
from derivations.checker.notation import entries
from derivations.checker.notation.names import Names
from derivations.checker.notation.scope import Scope
from derivations.checker.outline.looks import NOISE
from derivations.engine import expressions as e
from derivations.engine.expressions import Expr, Symbol

PRIOR = "p(θ)"
_EVIDENCE = Symbol("p(y)", traits=("positive",))


def is_density(ref: Reference, given: tuple[Node, ...], scope: Scope) -> bool:
    """N(0, σ²) and p(θ) are no products."""
    first = reference(given[0])
    letters = scope.names.letters
    is_known = first is not None and (bool(letters.parameter(first)) or letters.is_target(first))
    return (ref.key in DENSITIES and is_known) or (ref.key == "N" and len(given) > 1)


def density(ref: Reference, bracket: Node, scope: Scope) -> Expr:
    """p(… | …), by what stands first in it."""
    letters, given = scope.names.letters, arguments(bracket)
    first = reference(given[0])
    if first and letters.parameter(first):
        others = [each for tree in given[1:] for each in references(tree)]
        return _of_parameters(any(letters.is_target(each) or each.key == "D" for each in others), scope)
    if first and first.key in ("y", "Y", "D") and len(given) == 1 and PRIOR in scope.names.meanings:
        return _EVIDENCE
    if first and (letters.is_target(first) or first.root in (*NOISE, "D")):
        example = tuple(each for each in first.indices[:1] if each.text != ":")
        inputs = [each for each in map(reference, given[1:]) if each and letters.is_design(each)]
        if example and any(each.indices[:1] not in (example, ()) for each in inputs):
            raise UnreadableError("a target's density is understood only given its own example")
        return _of_targets(ref, example, scope)
    raise UnreadableError("only the density of the targets or of the parameters is understood")


def _of_parameters(is_posterior: bool, scope: Scope) -> Expr:
    """The posterior follows from the prior by Bayes' rule."""
    prior = scope.names.meanings.get(PRIOR)
    if prior is None:
        raise UnreadableError("it is not said what the prior is")
    return e.Named("p(θ | y)", likelihood(scope) * prior / _EVIDENCE) if is_posterior else prior


def _of_targets(ref: Reference, example: tuple[Node, ...], scope: Scope) -> Expr:
    """The work's own, or else the usual one. With no index it is that of all the examples together."""
    names = scope.names
    if ref.key not in names.meanings and ref.key not in names.broken:
        names.meanings[ref.key] = _usual(scope)
    own = entries.whole(ref, scope)
    if scope.is_number(own):  # the work defined that of all the targets
        return entries.picked(_usual(scope), example, scope) if example else own
    one = entries.picked(own, example, scope)
    return one if scope.is_number(one) else _jointly(own, scope)


def normal(given: tuple[Node, ...], scope: Scope) -> Expr:
    """𝒩(y; μ, Σ). With no y it is that of the targets if μ has the data in it, and otherwise the prior."""
    names = scope.names
    if len(given) not in (2, 3) or not names.letters.parameters:
        raise UnreadableError("expected a mean and a variance")
    *value, mean, variance = given
    data = [ref for ref in references(mean) if names.letters.is_design(ref)]
    if value:
        y = scope.read(value[0])
    elif data:
        y = entries.picked(names.target(), data[0].indices[:1], scope)
    else:
        y = names.parameter(names.letters.parameters[0])
    r, spread = y if is_zero(mean) else y - scope.read(mean), scope.read(variance)
    if scope.is_number(spread) and scope.is_column(y):
        spread *= e.Identity(names.sizes.of(y)[0])
    volume = e.Product((e.Number(Fraction(2)), e.PI, spread))
    exponent = -e.Product((e.Number(Fraction(1, 2)), r.T, e.Inverse(spread), r))
    return e.Function("exp", exponent) / e.Root(volume if scope.is_number(y) else e.Function("det", volume))


def has_usual_noise(names: Names) -> bool:
    """Is its variance σ² or σ²I?"""
    factors = [reference(each) for each in items("mul", names.spread)]
    return {ref and ref.root for ref in factors} - {"I"} == {"σ"}


def _usual(scope: Scope) -> Expr:
    """That of each example, where the noise has the variance σ²."""
    if not has_usual_noise(scope.names):
        raise UnreadableError("the noise has another variance than σ², so write its density out")
    return entries.conventional(Reference("p"), scope)


def likelihood(scope: Scope) -> Expr:
    return _jointly(_usual(scope), scope)


def take_as_likelihood(tree: Node, scope: Scope) -> None:
    """An L under a logarithm is the likelihood, if the work does not define it."""
    ref, _ = application(tree) or (None, ())
    if ref and ref.key in ("L", "l") and scope.names.letters.has_design:
        scope.define(ref.key)
        scope.names.meanings.setdefault(ref.key, e.Named(ref.key, likelihood(scope)))


def _jointly(each: Expr, scope: Scope) -> Expr:
    index = e.Index("ι", scope.names.examples)
    return e.Multiplication(index, e.Entry(each, index, None))
