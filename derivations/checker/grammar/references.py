"""A name with its scripts, taken apart: in β̂_{0,OLS}² the 0 is an index, OLS a label and 2 a power."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.checker.grammar.syntax import Node, items, name, node, spelling, unbracketed, walk

TRANSPOSE = name("T")
SQUARE = Node("number", "2")
HAT, TILDE, BAR = "\u0302", "\u0303", "\u0304"
_INDEX = re.compile(r"[ijklmnpqrsdNMDKιϱςκ:·*]′?|\d")
_ITERATION = re.compile(r"\([nm]\)|\(?(?:[tk](?:[+-]1)?|[inm][+-]1|\+|new|old|next.*|prev|updated?)\)?")


@dataclass(frozen=True)
class Reference:
    """`lower` holds the indices of the subscript, and `upper` the example's, as in x⁽ⁱ⁾.

    `raised` holds the other superscripts, in order: transposes and powers.
    """

    letter: str  # with its accent
    label: str = ""
    lower: tuple[Node, ...] = ()
    upper: Node | None = None
    raised: tuple[Node, ...] = ()
    may_be_power: bool = False  # `upper` has no brackets, as in xʲ

    @property
    def key(self) -> str:
        return self.letter + self.label

    @property
    def root(self) -> str:
        """Without accent or label."""
        return self.letter.rstrip(HAT + TILDE + BAR)

    @property
    def indices(self) -> tuple[Node, ...]:
        return (self.upper, *self.lower) if self.upper else self.lower

    @property
    def digit(self) -> str:
        """The 0 of θ₀, which may be an entry's number or only a part of a name."""
        return self.lower[0].text if len(self.lower) == 1 and self.lower[0].kind == "number" else ""

    @property
    def spelled(self) -> str:
        return f"{self.key}_{self.digit}" if self.digit else self.key

    def without_digit(self) -> "Reference":
        """With the digit as a part of the name."""
        return replace(self, label=f"{self.label}_{self.digit}", lower=())


@lru_cache(maxsize=8192)
def reference(tree: Node) -> Reference | None:
    """None if the tree is not a name with scripts."""
    if tree.kind == "name":
        return Reference(tree.text)
    inner = reference(tree.parts[0]) if tree.kind in ("sub", "sup", "prime") else None
    if inner is None and tree.kind == "sub" and tree.parts[0].kind == "paren":  # (xᵢ)ⱼ is xᵢⱼ
        inner = reference(tree.parts[0].parts[0])
        inner = (
            inner if inner and inner.root == "x" and len(inner.indices) == 1 and not inner.raised else None
        )
    if inner is None:
        return None
    if tree.kind == "prime":
        return replace(inner, raised=(*inner.raised, TRANSPOSE))
    return _lowered(inner, tree.parts[1]) if tree.kind == "sub" else _raised(inner, tree.parts[1])


def atoms(script: Node) -> list[Node]:
    """The letters and digits of a script such as ij, n1 or 1,2."""
    pieces = [each for item in items("list", unbracketed(script)) for each in items("mul", item)]
    if len(pieces) == 1 and pieces[0].kind == "number" and len(pieces[0].text) == 2:
        return [Node("number", digit) for digit in pieces[0].text]
    return pieces


def is_index(atom: Node) -> bool:
    return atom.kind in ("name", "number") and _INDEX.fullmatch(atom.text) is not None


def is_shape(script: Node) -> bool:
    """Is it only a reminder of a shape, as in X_{m×n}?"""
    return script.kind == "shape"


def is_transpose(script: Node) -> bool:
    return script.kind == "name" and script.text in ("T", "t", "'", "top")


def is_transposed(tree: Node) -> bool:
    return tree.kind == "prime" or (tree.kind == "sup" and is_transpose(tree.parts[1]))


def is_iteration(ref: Reference) -> bool:
    """Is it marked as θ⁽ᵗ⁾ or θ_new is?"""
    return _ITERATION.fullmatch(ref.label[1:]) is not None


def is_next(ref: Reference) -> bool:
    """Is it marked as the value after a step, as θ⁽ᵗ⁺¹⁾ and θ_new are?"""
    return is_iteration(ref) and re.search(r"\+|new|next|update", ref.label) is not None


def _lowered(ref: Reference, script: Node) -> Reference:
    parts = atoms(script)
    is_reminder = ref.letter in ("h", "f", "E") and set(spelling(script)) <= set(
        "θΘwωβb(),\u0302"
    )  # as in h_θ
    if is_shape(script) or is_reminder:
        return ref
    if spelling(script).startswith("1:"):  # y_{1:N} is all of y
        return replace(ref, lower=(name(":"),))
    if (
        spelling(script) not in ("*", "in", "LS", "MS")
        and len(parts) <= 2
        and all(map(is_index, parts))
        and len(ref.lower) + len(parts) <= 2
    ):
        return replace(ref, lower=(*ref.lower, *parts))
    if script.kind == "list" and parts[0].kind == "number":
        return replace(ref, lower=(parts[0],), label=f"{ref.label}_{''.join(map(spelling, parts[1:]))}")
    return replace(ref, label=f"{ref.label}_{spelling(script)}")


def _raised(ref: Reference, script: Node) -> Reference:
    if is_shape(script):
        return ref
    if script.kind in ("mul", "sup", "prime") and script.parts[0].kind == "paren":  # x^{(i)T}
        rest = script.parts[1:] or (TRANSPOSE,)
        return _raised(_raised(ref, script.parts[0]), rest[0] if len(rest) == 1 else node("mul", *rest))
    inside, text = unbracketed(script), spelling(script)
    if text in ("2*", "*2", "*T", "*'"):
        return replace(ref, label=ref.label + "*", raised=(*ref.raised, SQUARE if "2" in text else TRANSPOSE))
    is_parameter = ref.root in "θβwωΘWb"
    if is_parameter and _ITERATION.fullmatch(text) and (text != "t" or ref.root == "b"):
        return replace(ref, label=f"{ref.label}^{text}")
    is_data = ref.root in "xyXYwεeσtzr" and inside.text in ("i", "j", "n", "k", "ι") and not ref.upper
    if (
        script.kind == "paren"
        and (is_index(inside) or (text == "(t)" and ref.root in "xy"))
        and not ref.upper
    ) or (is_data and ref.letter != "e"):
        return replace(ref, upper=inside, may_be_power=script.kind != "paren")
    if text == "*" or (
        inside.kind == "name" and len(inside.text) > 1 and inside.text.isascii() and text != "top"
    ):
        return replace(ref, label=ref.label + ("*" if text == "*" else f"^{text}"))
    return replace(ref, raised=(*ref.raised, TRANSPOSE if is_transpose(inside) else script))


@lru_cache(maxsize=8192)
def references(tree: Node) -> list[Reference]:
    """Those that stand in a formula, outside scripts, in order."""
    if found := reference(tree):
        return [
            found,
            *(each for script in found.raised for each in references(script) if each.key != "T"),
        ]
    skipped = {"sub": slice(0, 1), "big": slice(2, 3), "range": slice(2, 3)}.get(tree.kind, slice(None))
    if tree.kind == "sup" and is_transpose(_unsigned(tree.parts[1])):
        skipped = slice(0, 1)
    return [each for part in tree.parts[skipped] for each in references(part)]


def _unsigned(script: Node) -> Node:
    return script.parts[0] if script.kind == "neg" else script


def head_of(tree: Node | None) -> Reference | None:
    """The name in a name, or in a name with its arguments."""
    found = application(tree) if tree else None
    return found[0] if found else None


def application(tree: Node) -> tuple[Reference, tuple[Node, ...]] | None:
    """The name and the arguments of `J(θ)` or `p(y | x; θ)`; a name alone has none."""
    head, *rest = items("mul", tree)
    if not (ref := reference(head)) or len(rest) > 1 or (rest and rest[0].kind != "paren"):
        return None
    return ref, arguments(rest[0]) if rest else ()


def arguments(bracket: Node) -> tuple[Node, ...]:
    return tuple(item for group in items("given", bracket.parts[0]) for item in items("list", group))


def variables(tree: Node) -> list[Reference]:
    """What the derivatives in a formula are taken by."""
    by = [each for part in walk(tree) if part.kind == "derivative" for each in part.parts[0].parts]
    return [ref for each in by for ref in references(each)]
