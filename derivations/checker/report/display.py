"""The report in a notebook: each line typeset, with its verdict beside it.

Formulas are typeset as MathML from our own parse, so no script is needed, and nothing that a student typed
reaches the page except as escaped text.
"""

from html import escape
from itertools import pairwise
from typing import Any

from derivations.checker.errors import UnreadableError
from derivations.checker.grammar.parser import parse
from derivations.checker.grammar.syntax import NOTHING, Node
from derivations.checker.judging.outcomes import Step
from derivations.checker.judging.policy import HOLDING, UNSURE, WRONG
from derivations.checker.reading.rows import Row, outermost
from derivations.checker.reading.spellings import RELATIONS
from derivations.checker.report.report import Report, place
from derivations.checker.report.wording import is_qualified
from derivations.engine.limits import LimitError

_CELL = "text-align:left;vertical-align:baseline;padding:0.25em 0.6em"
_GREEN, _RED, _AMBER = "#1a7f37", "#d1242f", "#9a6700"
_MARKS = (
    dict.fromkeys(HOLDING, ("✓", _GREEN))
    | dict.fromkeys(WRONG, ("✗", _RED))
    | dict.fromkeys(UNSURE, ("?", _AMBER))
)
_LEADS = {"=>": "⇒", "<=>": "⇔"}
_FENCES = {"paren": "()", "bars": "||", "norm": "‖‖"}


def as_html(report: Report) -> str:
    """The outcome stands first, in a box of its colour."""
    colour = (
        _GREEN if report.passes else _RED if any(step.verdict in WRONG for step in report.steps) else _AMBER
    )
    first, *others = map(escape, report.headline())
    box = f"border-left:0.4em solid {colour};padding:0.3em 0.8em;margin:0.4em 0"
    headline = f'<div style="{box}"><b>{"✓" if report.passes else "✗"} {first}</b> {" ".join(others)}</div>'
    rows = "".join(_table_row(step, report.message(step)) for step in report.steps)
    footnotes = "".join(f"<p><small>{escape(sentence)}</small></p>" for sentence in report.footnotes())
    return f'<div class="tex2jax_ignore mathjax_ignore">{headline}<table>{rows}</table>{footnotes}</div>'


def with_mathml(report: Report) -> dict[str, Any]:
    """The report's JSON, in which the first step of each formula that can be typeset has `mathml`."""
    whole, seen = report.as_json(), set[Row]()
    for step, entry in zip(report.steps, whole["steps"]):
        if step.row not in seen and (formula := typeset(step.row)).startswith("<math"):
            entry["mathml"] = formula
        seen.add(step.row)
    return whole


def _table_row(step: Step, message: str) -> str:
    mark, colour = _MARKS.get(step.verdict, ("·", "inherit"))
    cells = (
        f'<span style="white-space:nowrap">{escape(place(step))}</span>',
        typeset(step.row),
        f'<b style="color:{colour};white-space:nowrap">{mark} {step.verdict}</b>',
        escape(message) if step.verdict in WRONG + UNSURE or is_qualified(step) else "",
    )
    return "<tr>" + "".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells) + "</tr>"


def typeset(row: Row) -> str:
    tokens = row.tokens
    signs = [k for k, token in outermost(tokens) if token.kind == "sign" and token.text in RELATIONS]
    pieces = (
        [_tag("mo", _LEADS[row.lead])]
        if row.lead in _LEADS
        else [_tag("mtext", row.lead + "\xa0")] * bool(row.lead)
    )
    try:
        for a, b in pairwise([-1, *signs, len(tokens)]):
            pieces += [_tag("mo", tokens[a].text)] * (a >= 0) + (
                [_math(parse(tokens[a + 1 : b], 0, row.is_typeset))] if b else []
            )
    except (UnreadableError, LimitError):
        return f"<code>{escape(' '.join([row.lead, *row.typed.split()]).strip()[:300])}</code>"
    return f'<math displaystyle="true">{"".join(pieces)}</math>'


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _group(*pieces: str, tag: str = "mrow") -> str:
    return f"<{tag}>{''.join(pieces)}</{tag}>"


def _fenced(fences: str, inside: str) -> str:
    return _group(_tag("mo", fences[0]), inside, _tag("mo", fences[1]))


def _math(tree: Node) -> str:
    parts = [_math(part) for part in tree.parts]
    match tree.kind:
        case "number" | "tag":
            return _tag("mn", tree.text) if tree.kind == "number" else _fenced("()", _tag("mn", tree.text))
        case "name":
            return _tag("mi", "⊤" if tree.text == "'" else tree.text)
        case "sign" | "dots":
            return _tag("mo", tree.text or "⋯")
        case "add":
            signed = (
                part if not k or tree.parts[k].kind == "neg" else _tag("mo", "+") + part
                for k, part in enumerate(parts)
            )
            return _group(*signed)
        case "neg":
            return _group(_tag("mo", "−"), *parts)
        case "mul":
            dotted = (
                _tag("mo", "·") * bool(k and tree.parts[k].kind == "number") + part
                for k, part in enumerate(parts)
            )
            return _group(*dotted)
        case "sub" | "sup" | "frac":
            return _group(*parts, tag="m" + tree.kind)
        case "prime":
            return _group(parts[0], _tag("mi", "⊤"), tag="msup")
        case "paren" | "bars" | "norm":
            return _fenced(_FENCES[tree.kind], parts[0])
        case "list" | "given" | "limit" | "shape" | "inner":
            inside = _tag("mo", {"given": "|", "limit": "=", "shape": "×"}.get(tree.kind, ",")).join(parts)
            return _fenced("⟨⟩", inside) if tree.kind == "inner" else _group(inside)
        case "mean":
            return _group(parts[0], _tag("mo", "‾"), tag="mover")
        case "call":
            return (
                _group(*parts, tag="msqrt") if tree.text == "sqrt" else _group(_tag("mo", tree.text), *parts)
            )
        case "big":
            return _group(_group(_tag("mo", tree.text), *parts[:2], tag="munderover"), parts[2])
        case "best":
            return _group(_group(_tag("mo", tree.text), parts[0], tag="munder"), parts[1])
        case "derivative":
            return _derivative(tree, parts[1])
        case "matrix":
            return _fenced("[]", _group(*parts, tag="mtable"))
        case "row":
            return _group(*(_group(part, tag="mtd") for part in parts), tag="mtr")
        case "at":
            return _group(
                parts[0], _group(_tag("mo", "|"), _group(parts[1], _tag("mo", "="), parts[2]), tag="msub")
            )
    return _group(*parts)


def _derivative(tree: Node, operand: str) -> str:
    by = [each for each in tree.parts[0].parts if each != NOTHING]
    order = len(tree.parts[0].parts)
    sign = _tag("mi", "∂" if tree.text == "∂" else "∇")
    sign = _group(sign, _tag("mn", str(order)), tag="msup") if order > 1 else sign
    if tree.text == "∂":
        below, is_open = _group(*(_tag("mi", "∂") + _math(each) for each in by)), tree.parts[1].kind == "open"
        return _group(
            _group(sign if is_open else _group(sign, operand), below, tag="mfrac"), operand * is_open
        )
    is_wide = tree.text == "grad" and tree.parts[1].kind in ("add", "mul", "neg")
    return _group(
        _group(sign, _math(by[0]), tag="msub") if by else sign, _fenced("()", operand) if is_wide else operand
    )
