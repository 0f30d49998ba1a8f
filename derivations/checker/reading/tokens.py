"""Plain text, Unicode and LaTeX, brought to one stream of tokens so that one grammar serves them all."""

import re
import unicodedata
from typing import NamedTuple

from derivations.checker.reading import spellings
from derivations.checker.reading.spellings import CLOSERS, OPENERS, RELATIONS, SIGNS
from derivations.engine.limits import LimitError
from derivations.engine.printing import LOWERED, RAISED

MOST_DEPTH = 40  # of LaTeX commands inside one another


class Token(NamedTuple):
    """`start` and `end` are places in the document. The kinds are:

    word      a run of letters, until `words` makes it names, functions or prose
    label     a word set in upright type, which is one name
    number, sign, prose
    gap       a wide space, which may part two formulas
    break     the end of a line: as typed ("\\n"), or as typeset
    """

    kind: str
    text: str
    start: int
    end: int
    is_bold: bool = False
    is_seen: bool = False  # it is a brace that shows on the page, as that of \boxed{…} does


_RAISED = {small: usual for usual, small in RAISED.items() if usual != "T"} | {"ᵗ": "t", "ᴺ": "N"}
_LOWERED = {small: usual for usual, small in LOWERED.items()} | {"₌": "=", "ₜ": "t", "ₓ": "x", "₊": "+"}
_PATTERN = re.compile(
    rf"""
      (?P<break> \\\\+(?![A-Za-z]{{2}})(?:\[[-\d.]{{1,6}}[a-z]{{2}}\])? | \\\\ | \\[ ]*(?=\n) | \n
        | \\(?:newline|cr)\b | <br[ ]?/?> )
    | (?P<gap> \\q?quad(?![A-Za-z]) | (?:\\[;,: ][ ]?){{3,}} | &(?:amp;|(?![a-z]{{2,4}};)) )
    | (?P<skip> ^[ \t]{{0,8}}>(?!=) | [^\S\n] | [$~`\u200b\u2061\u2062\ufeff] | (?:[\#%]|//).* | &nbsp;
        | </?(?:span|p|div|em|center)\b[^<>]{{0,80}}>
        | \\[,;:!>()\[\]\d] | \\(?=\s|$) | \\(?:left|right)[ ]?\. | \\tag[ ]?\d+ | \\bbox\[[^\]]{{0,80}}\]
        | \b(?:np|numpy)\.(?:linalg\.)?(?!dot) | \.dot(?=\() )
    | (?P<environment> \\(?P<edge>begin|end)[ ]?\{{(?P<name>[A-Za-z]+)\*?\}}
        (?:(?<=array\}})[ ]?\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|(?<=at\}})\{{\d\}})? )
    | (?P<raised> [{"".join(_RAISED)}]+ )
    | (?P<lowered> [{"".join(_LOWERED)}]+ )
    | (?P<markup> </?su[bp]> )
    | (?P<starred> (?<=[θβwaxr])\*(?=[ ]?[=),]|$) )
    | (?P<number> [0-9]*\.[0-9]+ | [0-9]+ | [½¼] )
    | (?P<english> (?:I|[Ww]e|[Ii]t|[Ll]et|[Tt]h(?:at|ere)|[a-z]+n)['’](?:ll|m|ve|d|s|t|re)\b
        | (?:i\.e|e\.g|w\.r\.t)\. )
    | (?P<word> (?:[A-Za-zÀ-ÖØ-öø-ɏΑ-ωϑϕϵℝℓℒẐ-ẑ𝐀-𝟋][\u0300-\u036f\u20d7]*)+ )
    | (?P<command> \\(?:tag|operatorname|hspace)\* | \\(?!not=)[A-Za-z]+ )
    | (?P<sign> \\not= | \\. | <=> | [-=]{{1,2}}> | [=:<>!]= | =: | <-(?=[ ])
      | \*\* | \|\| | \.(?:\\?[ ,]?\.){{2,3}} | \.\.
        | \.\* | &[a-z]{{2}}; | \.T(?![a-z]) | \.transpose\(\) )
    | (?P<prose> [^\W\d_A-Za-zᵀ{"".join(_RAISED)}{"".join(_LOWERED)}]+ )
    | (?P<other> . )
    """,
    re.VERBOSE | re.MULTILINE,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_SHOWS_A_GROUP = re.compile(r"\\(?:left|[bB]igg?l?|boxed|fbox)\s*\{\Z")
_ACCENTS = {"-": r"\bar", r"\wedge": r"\hat", r"\sim": r"\tilde"}
_OPENING = re.compile(r"\s*\{")
_SPECIAL_LETTERS = {
    ("mathcal", "N"): "𝒩",
    ("mathscr", "N"): "𝒩",
    ("mathbb", "E"): "𝔼",
    ("mathbb", "V"): "Var",
}


def tokenize(document: str, start: int, end: int) -> list[Token]:
    """The tokens of one stretch of a document."""
    return _without_idle_braces(_with_matrices(_Lexer(document).stretch(start, end)))


def partners(tokens: list[Token]) -> dict[int, int]:
    """For each bracket that is closed, the place of the other. Braces pair first, as they do in LaTeX."""
    pairs: dict[int, int] = {}
    opened: list[int] = []
    for k, token in enumerate(tokens):
        if token.kind == "sign" and token.text in OPENERS:
            opened.append(k)
        elif token.kind == "sign" and token.text in CLOSERS:
            opener = OPENERS[CLOSERS.index(token.text)]
            while opened and token.text in "}⟧" and tokens[opened[-1]].text in "(⟨":
                opened.pop()
            if opened and tokens[opened[-1]].text == opener:
                pairs[k] = opened.pop()
                pairs[pairs[k]] = k
    return pairs


class _Lexer:
    def __init__(self, document: str) -> None:
        self.document = document
        self.depth = 0

    def stretch(self, position: int, end: int) -> list[Token]:
        self.depth += 1
        if self.depth > MOST_DEPTH:
            raise LimitError(f"the nesting is past the limit of {MOST_DEPTH} levels")
        tokens: list[Token] = []
        while match := _PATTERN.match(self.document, position, end):
            position = match.end()
            if match.lastgroup == "command":
                found, position = self.command(match, end)
            else:
                found = [Token(kind, text, *match.span()) for kind, text in _simple(match)]
            if match[0] == "{" and _SHOWS_A_GROUP.search(self.document, max(0, position - 14), position):
                found = [found[0]._replace(is_seen=True)]
            tokens += found
        self.depth -= 1
        return tokens

    def argument(self, position: int, end: int) -> tuple[int, int, int]:
        """Where the next argument starts and ends, without its braces, and the place after it."""
        if opening := _OPENING.match(self.document, position, end):
            depth = 1
            for brace in _BRACE.finditer(self.document, opening.end(), end):
                if not (depth := depth + (brace[0] == "{") - (brace[0] == "}")):
                    return opening.end(), brace.start(), brace.end()
        single = re.compile(r"\s*(\\[A-Za-z]+|[^\s{}])").match(self.document, position, end)
        return (*single.span(1), single.end()) if single else (position, position, position)

    def command(self, match: re.Match[str], end: int) -> tuple[list[Token], int]:
        """The tokens of a LaTeX command, and the place after whatever it took."""
        name, (start, position) = match[0][1:].rstrip("*"), match.span()
        if (
            name in spellings.LETTERS or name in spellings.FUNCTIONS or name in ("Pr", "const")
        ) and "\\" + name not in SIGNS:
            return [Token("label", spellings.LETTERS.get(name, name), start, position)], position
        if meant := spellings.unknown_command(name):
            return [Token(kind, text, start, position, name[0] in "bv") for kind, text in meant], position
        if spellings.is_own_name(name) and not _OPENING.match(self.document, position, end):
            return [Token("label", name, start, position)], position
        if "\\" + name in SIGNS or name not in _WITH_ARGUMENTS:
            is_silent = name in spellings.SILENT
            sign = Token("sign", SIGNS.get("\\" + name, "\\" + name), start, position)
            return [sign] * (not is_silent), position
        first, last, after = self.argument(position, end)
        inside = self.document[first:last]

        def marked(kind: str, text: str) -> list[Token]:
            return [Token(kind, text, start, after)]

        def grouped(tokens: list[Token]) -> list[Token]:
            return tokens if len(tokens) == 1 else [*marked("sign", "{"), *tokens, *marked("sign", "}")]

        if name in spellings.WITH_A_REMARK:
            return [], after
        if (name, inside.strip()) in _SPECIAL_LETTERS:
            return marked("label", _SPECIAL_LETTERS[name, inside.strip()]), after
        if inside.strip() == "1" and name in (*spellings.BOLD, "textbf", "mathbb", "mathds", "mathbbm"):
            return marked("label", "𝟙"), after
        if name in spellings.SILENT:
            return [], position
        if name in ("intertext", "shortintertext"):
            return marked("break", "\\\\") + marked("prose", inside) + marked("break", "\\\\"), after
        if name in ("xrightarrow", "xRightarrow", "xlongequal"):
            return marked("prose", inside) + marked("sign", "=" if name == "xlongequal" else "=>"), after
        if name in ("overset", "underset", "stackrel"):
            second_first, second_last, after = self.argument(after, end)
            base = self.stretch(second_first, second_last)
            if len(base) == 1 and base[0].text == "=":
                is_defining = bool(re.search(r"def|\\Delta|\\triangle", inside))
                remark = marked("prose", "set to zero") if re.search("!|set", inside) else []
                return remark + marked("sign", ":=" if is_defining else "="), after
            if name == "overset" and (accent := _ACCENTS.get(inside.strip())):
                return marked("sign", accent) + grouped(base), after
            if name == "overset" and [token.text for token in base] in (["∑"], ["∏"]):
                return base + marked("sign", "^") + grouped(self.stretch(first, last)), after
            is_limit = name == "underset" and re.search(
                r"min|max|\\sum", self.document[second_first:second_last]
            )
            return base + marked("sign", "_") + grouped(
                self.stretch(first, last)
            ) if is_limit else base, after
        if name in ("underbrace", "overbrace", "underbracket"):
            content = grouped(self.stretch(first, last))
            if mark := re.compile(r"\s*(?:\^|\\?_)").match(self.document, after, end):
                after = self.argument(mark.end(), end)[2]
            is_a_term = inside.lstrip().startswith(("+", "-"))  # and no factor of what stands before it
            return [token._replace(is_seen=not is_a_term) for token in content[:1]] + content[1:], after
        if name in spellings.TEXTS or (
            name in spellings.UPRIGHT and re.fullmatch(r"\s*[A-Za-z]{2,}\s*", inside)
        ):
            is_formula = len(inside.strip()) == 1 or (
                name == "textbf" and not re.search("[a-z]{3}|:", inside)
            )
            if not is_formula or inside.strip() in ",.:;()":
                is_name = re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", inside.strip()) is not None
                is_apart = inside != inside.strip() and inside.strip() not in spellings.FUNCTIONS
                kind = "label" if is_name and not is_apart else "prose"
                return marked(kind, inside.strip()) if inside.strip() else [], after
        if last == after and inside.startswith("\\") and inside[1:] not in spellings.LETTERS:  # \mathbf\hat y
            return [], position
        content = self.stretch(first, last)
        label = re.compile(r"\s*\\limits\s*_").match(self.document, after, end)
        if (
            name == "mathop" and label and not re.search(r"min|max|sum|prod", inside)
        ):  # a term with a label under it
            after = self.argument(label.end(), end)[2]
        is_bold = name in spellings.BOLD or name == "textbf"
        return grouped([token._replace(is_bold=token.is_bold or is_bold) for token in content]), after


_WITH_ARGUMENTS = {
    *spellings.BOLD, *spellings.UPRIGHT, *spellings.TEXTS, *spellings.WITH_A_REMARK,
    *["overset", "underset", "stackrel", "underbrace", "overbrace", "underbracket"],
    *["intertext", "shortintertext"],
    *["xrightarrow", "xRightarrow", "xlongequal", "mathcal", "mathscr", "mathbb", "mathds", "mathbbm"],
}  # fmt: skip


def _simple(match: re.Match[str]) -> list[tuple[str, str]]:
    kind, text = match.lastgroup or "", match[0]
    if kind in ("raised", "lowered"):
        usual = "".join((_RAISED | _LOWERED)[small] for small in text)
        script = f"{'^' if kind == 'raised' else '_'}{{{usual}}}"
        return [pair for inner in _PATTERN.finditer(script) for pair in _simple(inner)]
    if kind == "markup":
        return [("sign", "}")] if "/" in text else [("sign", "_" if "b" in text else "^"), ("sign", "{")]
    if kind == "english":
        return [("prose", text)]
    if kind == "starred":
        return [("sign", "^"), ("sign", "*")]
    if kind == "environment":
        return [(match["edge"], match["name"])] if re.fullmatch(spellings.MATRICES, match["name"]) else []
    if kind == "number":
        return [(kind, {"½": "0.5", "¼": "0.25"}.get(text, text))]
    if kind == "word":
        return [(kind, unicodedata.normalize("NFKD", text).replace("\u20d7", "").replace("\u0305", "\u0304"))]
    if text == "″":
        return [("sign", "'")] * 2
    if kind in ("sign", "other"):
        narrow = unicodedata.normalize("NFKC", text)
        return [("sign", "…" if text.count(".") > 1 else SIGNS.get(text) or SIGNS.get(narrow, narrow))]
    return [] if kind == "skip" else [(kind, "&" if text == "&amp;" else text)]


def _with_matrices(tokens: list[Token]) -> list[Token]:
    """An environment is a matrix unless it holds equations, and then it is only layout."""
    done: list[Token] = []
    opened: list[int] = []
    for token in tokens:
        if token.kind == "begin":
            opened.append(len(done))
        if token.kind != "end":
            done.append(token)
        elif opened:
            start = opened.pop()
            begin, inside = done[start], done[start + 1 :]
            del done[start:]
            follows_sign = bool(done) and done[-1].text in RELATIONS
            is_piecewise = "cases" in begin.text or (
                begin.text == "array" and done[-1:] and done[-1].text == "("
            )
            has_equation = any(each.text in RELATIONS for each in _outside_scripts(inside))
            if "cases" in begin.text and follows_sign:
                done.append(begin._replace(kind="sign", text=r"\begin{cases}"))
            elif has_equation or "cases" in begin.text:
                if is_piecewise and "cases" not in begin.text:
                    done.pop()  # the large brace before a system of equations
                done += inside
            else:
                bars = [begin._replace(kind="sign", text="|")] * (begin.text == "vmatrix")
                cells = [_in_matrix(each) for each in inside if each.text != "\n" and each.text[:2] != r"\q"]
                done += [
                    *bars,
                    begin._replace(kind="sign", text="⟦"),
                    *cells,
                    token._replace(kind="sign", text="⟧"),
                    *bars,
                ]
    return [token for token in done if token.kind != "begin"]


def _in_matrix(token: Token) -> Token:
    if token.kind == "break":
        return token._replace(kind="sign", text="↵")
    return token._replace(kind="sign") if token.text == "&" else token


def _outside_scripts(tokens: list[Token]) -> list[Token]:
    pairs = partners(tokens)
    scripts = [range(k, end) for k, end in pairs.items() if k and tokens[k - 1].text in ("_", "^")]
    return [token for k, token in enumerate(tokens) if not any(k in script for script in scripts)]


def _without_idle_braces(tokens: list[Token]) -> list[Token]:
    """Drop braces that group nothing: {} or those around an equation or half of a bracket."""
    pairs, dropped = partners(tokens), set[int]()
    holders: list[int] = []
    for k, token in enumerate(tokens):
        if token.kind != "sign":
            continue
        if token.text == "{":
            is_argument = k > 0 and tokens[k - 1].text in ("_", "^", r"\frac", "}", "√")
            is_sign = k in pairs and tokens[pairs[k] - 1].text in "+-" and tokens[k - 1].text not in "_^"
            if k not in pairs or is_sign or (pairs[k] == k + 1 and not is_argument):
                dropped |= {k, pairs.get(k, k)}
            else:
                holders.append(k)
        elif token.text == "}":
            dropped |= {k} if k not in pairs else set()
            holders = holders[:-1] if holders and holders[-1] == pairs.get(k) else holders
        elif holders and (token.text in (*RELATIONS, "=>") or (token.text in "()" and k not in pairs)):
            for at in reversed(holders):
                before = pairs.get(at - 1, at) if tokens[at - 1].text == "}" else at  # a fraction's top
                if at and (tokens[at - 1].text in ("_", "^") or tokens[before - 1].text == r"\frac"):
                    break
                dropped |= {at, pairs[at]}
    return [token for k, token in enumerate(tokens) if k not in dropped]
