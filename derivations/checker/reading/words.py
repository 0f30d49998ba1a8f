"""Runs of letters as names, functions or English: XTX is three names, RSS is one, and `where` is none."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from derivations.checker.conventions import FORMULAS
from derivations.checker.reading.spellings import EQUALS, FUNCTIONS, RELATIONS
from derivations.checker.reading.tokens import Token
from derivations.engine.printing import ACCENTS, GREEK

LONGEST_WORD = 40
COSTS = frozenset("RSS SSE MSE SSR SSD RMSE NLL LL MAE SE cost Cost loss Loss error Error Err err".split())
_CONVENTIONAL = {key for keys in FORMULAS for key in keys if len(key) > 2 and key[0].isupper()}
_NAMES = COSTS | _CONVENTIONAL | {"ESS", "SS", "SSY", "const", "constant", "Const", "Pr", "LHS", "RHS"}
_LABELS = frozenset(
    "new old next prev hat bar tilde star opt OLS ols LS ML MLE MAP ridge reg pred true".split()
)
_ENGLISH = frozenset(
    """
    let set setting define put use where assume assuming suppose therefore hence thus so then and
    with for all every each if when since because is are be the of to we get gives has have or in on
    it that this which given such subject otherwise else from also now here note repeat until step
    as an at but yet its our any one two got via means denotes
    """.split()
)
_SPELLED = GREEK | {
    "lam": "λ",
    "th": "θ",
    "eps": "ε",
    "nabla": "∇",
    "sum": "∑",
    "Sum": "∑",
    "SUM": "∑",
    "prod": "∏",
}
_NEVER_RENAMED = frozenset("XyYθΘβwωWJLESQRfg")  # a prime transposes these, or differentiates them
_LETTER = re.compile(r".[\u0300-\u036f]*")


def vocabulary(formulas: Iterable[list[Token]]) -> frozenset[str]:
    """The names of several letters: the usual ones, and words that stand alone before `=` or after `let`."""
    candidates: set[str] = set()
    letters, names = set("XyIθ"), set(_NAMES)
    for tokens in formulas:
        texts = [token.text for token in tokens] + ["", ""]
        for k, token in enumerate(tokens):
            if token.kind == "label" and len(token.text) > 1 and token.text.lower() not in _ENGLISH:
                names.add(token.text)
            if token.kind != "word":
                continue
            is_first = k == 0 or tokens[k - 1].kind in ("break", "prose") or texts[k - 1].lower() in _ENGLISH
            is_head = is_first and _is_head(texts[k + 1 : k + 14], is_declared=texts[k - 1].lower() == "let")
            if is_head and len(_pieces(token.text, frozenset())) > 1 and token.text.lower() not in _ENGLISH:
                candidates.add(token.text)
            elif token.text not in candidates and token.text not in names and not _is_english(token.text):
                letters.update(_pieces(token.text, frozenset(candidates)))
    return frozenset(names | {word for word in candidates if not set(_pieces(word, frozenset())) <= letters})


def _is_head(following: list[str], is_declared: bool) -> bool:
    """Do these tokens end the left side of a definition, as `=`, `(θ) =` and `_inv =` do?"""
    rest = "".join(text if text in EQUALS or text in "()_:," else "a" for text in following)
    return (
        re.match(r"(?:a(?=:?=))?(?:_a{1,3})?(?:\([a,_]+\))?:?=", rest) is not None
        and (rest[0] != "a" or following[0].isdigit())
    ) or (is_declared and rest[:1] in (":", ","))


def spelled(tokens: list[Token], names: frozenset[str], is_plain: bool) -> list[Token]:
    """Each word as the names, functions, signs or prose that it is made of."""
    done: list[Token] = []
    for k, token in enumerate(tokens):
        before = done[-1] if done else token._replace(kind="break", text="")
        is_script = before.text in ("_", "^") or [each.text for each in done[-2:]] in (["_", "{"], ["^", "{"])
        if token.kind == "number" and is_plain and before.kind == "name" and before.end == token.start:
            is_scripted = len(done) > 1 and done[-2].text in ("_", "^")
            digits = token if len(token.text) == 1 else token._replace(kind="name")
            done += [token] if is_scripted else [token._replace(kind="sign", text="_"), digits]  # x1 is x_1
        elif token.kind not in ("word", "label"):
            done.append(token)
        elif before.text == "^" and token.text == "Tr":  # X^Tr is Xᵀr
            done += [token._replace(kind="name", text=letter) for letter in "Tr"]
        elif is_script and _is_label(token, is_plain or before.text == "{"):
            done.append(token._replace(kind="name"))
        elif not is_script and _is_prose(token, names, is_plain, before, tokens[k + 1 : k + 2]):
            done.append(token._replace(kind="prose"))
        elif token.kind == "word" and not is_plain and token.text in ("pi", "mu", "nu") and is_script:
            done += [token._replace(kind="name", text=letter) for letter in token.text]
        elif is_plain and re.fullmatch("[xy]i", token.text):
            done += [
                token._replace(kind=kind, text=text)
                for kind, text in zip(("name", "sign", "name"), "_".join(token.text))
            ]
        else:
            done += _split(token, names)
    return _joined(done)


def primed_letters(formulas: list[list[Token]]) -> frozenset[str]:
    """Where a transpose is written as T, a prime makes a new name of each letter that has `b' = …`."""
    primed, has_transposes = set(), False
    for tokens in formulas:
        texts = ["", *(token.text for token in tokens if token.text not in ("{", "}")), ""]
        for before, letter, mark, after in zip(texts, texts[1:], texts[2:], texts[3:]):
            has_transposes |= mark == "^" and after == "T"
            if (mark, after) == ("'", "=") and before in ("", ",", "\n", "=>"):
                primed.add(letter)
    return frozenset(primed - _NEVER_RENAMED if has_transposes else ())


def with_primes(tokens: list[Token], letters: frozenset[str]) -> list[Token]:
    done: list[Token] = []
    for token in tokens:
        if token.text == "'" and done and done[-1].text in letters:
            token = done[-1]._replace(text=done.pop().text + "′", end=token.end)
        done.append(token)
    return done


def _is_label(token: Token, may_be_long: bool) -> bool:
    word = token.text
    if word in _SPELLED or word in GREEK.values() or len(word) < 2:
        return False
    is_long = len(word) > 2 and word.isascii() and not any(name in word for name in ("theta", "beta"))
    return word in _LABELS or token.kind == "label" or (may_be_long and is_long and word[0] not in "Tijk")


def _is_english(word: str) -> bool:
    pieces = _pieces(word, frozenset())
    return bool(re.search("[a-z]{3}", "".join(piece if len(piece) == 1 else " " for piece in pieces)))


def _is_prose(token: Token, names: frozenset[str], is_plain: bool, before: Token, after: list[Token]) -> bool:
    word = token.text
    if word in FUNCTIONS:
        return False
    if word == "QED":
        return True
    is_apart = before.kind in ("gap", "prose") or token.start - before.end > 1
    if (
        word == "by"
        and is_plain
        and (is_apart or any(each.text.isalpha() and _is_english(each.text) for each in after))
    ):
        return True  # a remark, and not b times y
    is_a_factor = before.end == token.start and before.text == "'" and len(word) == 2  # as in eᵀWe
    if word.lower() in _ENGLISH and (word.islower() or word.istitle()) and not is_a_factor:
        return len(word) > 2 or is_plain or token.kind == "label" or word in ("if", "so", "So")
    is_used = any(each.kind == "sign" and each.text in (*RELATIONS, *"(_^") for each in after)
    if token.kind == "label":  # a word in \text that stands apart from the formula is a remark
        is_first = (
            before.kind in ("break", "prose")
            and len(word) > 3
            and word[1:].islower()
            and any(each.kind in ("word", "label") for each in after)
        )
        return len(word) > 1 and (before.kind == "gap" or is_first) and not is_used and word not in _NAMES
    if word in names:
        return is_plain and word.islower() and before.kind == "prose" and not is_used
    is_capitalised = word.istitle() and len(word) > 3 and _is_english(word.lower())
    return (
        is_plain
        and not re.fullmatch("[a-dw-z]{3}", word)
        and (is_capitalised or _is_english_here(word, names))
    )


def _is_english_here(word: str, names: frozenset[str]) -> bool:
    """Is much of it left over when the names that it holds are taken out, as `trick` or `meta` is?"""
    loose = [
        piece for piece in _pieces(word, names) if piece.isascii() and len(piece) == 1 and piece.islower()
    ]
    return len(loose) > 2 or (len(loose) == 2 and len(word) > 3 and not set(loose) <= set("abcdmnuvwxy"))


def _split(token: Token, names: frozenset[str]) -> Iterator[Token]:
    is_whole = token.kind == "label" or (len(token.text) > 3 and _is_english_here(token.text, names))
    pieces = [token.text] if is_whole or len(token.text) > LONGEST_WORD else _pieces(token.text, names)
    for k, piece in enumerate(pieces):
        text = _SPELLED.get(piece, FUNCTIONS.get(piece, piece))
        kind = "function" if piece in FUNCTIONS else "sign" if text in "∇∑∏" else "name"
        start = token.start + k if token.kind == "word" else token.start
        yield token._replace(kind=kind, text=text, start=min(start, token.end), end=token.end)


@lru_cache(maxsize=4096)
def _pieces(word: str, names: frozenset[str]) -> tuple[str, ...]:
    """The longest known word at each place, or else one letter. `thetahat` is θ̂."""
    pieces: list[str] = []
    rest = word[:LONGEST_WORD]
    while rest:
        beginnings = (rest[:length] for length in range(len(rest), 1, -1))
        known = next((each for each in beginnings if _is_known(each, names, is_all=each == word)), "")
        accent = next((name for name in ACCENTS if pieces and rest.startswith(name)), "")
        if accent and not known:
            pieces[-1] = _SPELLED.get(pieces[-1], pieces[-1]) + ACCENTS[accent]
        else:
            pieces.append(known or _LETTER.findall(rest)[0])
        rest = rest[len(known or accent or pieces[-1]) :]
    return tuple(pieces)


def _is_known(word: str, names: frozenset[str], is_all: bool) -> bool:
    if word in ("xi", "pi", "mu", "nu", "th", "arg", "LL", "SE", "SS", "Pr"):  # too easily two letters
        return is_all and word != "xi"
    return word in _SPELLED or word in FUNCTIONS or word in names or (is_all and word in ACCENTS)


def _opens_an_equation(tokens: list[Token]) -> bool:
    return (
        next((each.text for each in tokens if each.kind in ("prose", "break") or each.text == "="), "") == "="
    )


def _joined(tokens: list[Token]) -> list[Token]:
    """Σ and Π with limits are a sum and a product; so is a Σ before a bracket. `arg min` is one word."""
    done: list[Token] = []
    for k, token in enumerate(tokens):
        following = "".join(each.text for each in tokens[k + 1 : k + 5])
        if token.text in ("Σ", "Π") and re.match(
            r"_\{?\(?[ijkn]|\d*\([^)]|\^\{?[mnN]|[xywer]_?\{?[ixy^]|[xy]$", following
        ):
            token = token._replace(kind="sign", text="∑" if token.text == "Σ" else "∏")
        if done and done[-1].text == "arg" and token.text in ("min", "max"):
            token = done.pop()._replace(text="arg" + token.text)
        if token.text == "over" and done and done[-1].text == "∑":  # sum over i of
            token = token._replace(kind="sign", text="_")
        if token.text == "of" and [each.text for each in done[-3:-1]] == ["∑", "_"]:
            continue
        if done and done[-1].text == "Δ" and token.kind == "name":
            token = done.pop()._replace(text="Δ" + token.text, end=token.end)
        if (
            done
            and done[-1].text in ("grad", "gradient")
            and token.text == "of"
            and _opens_an_equation(tokens[k + 1 :])
        ):
            token = done.pop()._replace(kind="sign", text="∇")
        if done and done[-1].text == "∈" and token.text in ("arg", "argmin", "argmax"):
            done[-1] = done[-1]._replace(text="=")
        if not (done and done[-1].text == token.text == "="):
            done.append(token)
    return done
