"""The English words that are used as hints. No other part of the checker looks at a student's prose."""

import re
from enum import Enum
from functools import cache

from derivations.checker.reading.rows import Row

_SENTENCE_END = re.compile(r"(?<![A-Z]\w)(?<!i\.e)(?<!e\.g)(?<!r\.t)[.!?](?:\s|$)")
_TRAITS = r"symmetric|diagonal|positive.definite|orthogonal(?= matri)"
_SAID_OF = re.compile(
    r"(?<!\w)(?<!\b\w )(?P<name>[A-ZΑ-Ω])(?: and (?P<second>[A-ZΑ-Ω]))? (?:to |must |should )?"
    rf"(?:is|are|be|being)\b(?P<words>(?: \w+){{0,7}}? (?:{_TRAITS}))"
    rf"|(?P<before>(?:not? |non.?)?(?:{_TRAITS}))(?: \w+){{0,2}}? (?:matrix )?"
    r"(?P<after>[A-HJ-ZΑ-Ω])\b(?! \w\b)"
)

_METHODS = re.compile(
    r"\b(?:differentia(?!b)|derivative|partial|jacobian|(?:chain|product|power) rule|stationary|first.order"
    r"|vanish|zeros?\b|to 0|orthogonal|perpendicular|angle|project|pythag|parabola|vertex|quadratic"
    r"|completing|decompos|expan|multipl|times|transpos|invert\b|substitut|cancel|factori|rearrang|entr[yi]"
    r"|stack|augment|block|reduces|rewrit|variables?\b|special case|previous|earlier|above"
    r"|(?:from|by|in|is|just|like) (?:problem|question|part|exercise|q\d))",
    re.IGNORECASE,
)
_APPEALS = re.compile(
    r"\b(?:known|standard|usual|obvious|clear|trivial|omit|routine|straightforward|eas(?:y|ily)|readily"
    r"|(?:text)?book|lecture|slides|wikipedia|by definition|theorem|intuit|makes sense|must be|has to be"
    r"|skip|after some|matrix calculus|by inspection|of course|works? out)",
    re.IGNORECASE,
)
_GIVES_UP = re.compile(
    r"(?:\bnot|n['’]t|\bun) ?(?:sure|know|see) (?:how(?! m)|what|where)|no idea|out of time(?! for)|\btodo\b"
    r"|\b(?:could|did|have|can) ?n[o'’]?t (?:\w+ )?(?:get (?:any|it|to)|manage|finish|work|figure|remember)"
    r"|still (?:have to|need to|to do)|(?:\bam|'m|got) stuck|unfinished|incomplete|g[ai]ve up|next step would"
    r"|\bI (?:would )?need (?:to|the (?:rule|deriv|grad))|remains to (?!not|observe|rec)[^$,.]*\.?\Z",
    re.IGNORECASE,
)
_LEFT_OPEN = re.compile(
    r"(?:[=:]|\w \w+ \w+,|=[\\ ]*\?+|\b(?:and|but|we|so|the|of|to|using|get|gives|then))[\s$]*(?:\.\.+|…)?\Z"
)
_COMMONEST = frozenset("the is and of so to it we this that".split())
MOST_IDLE_WORDS = 20  # of three letters or more. So few are no argument, whatever they say


class Cue(Enum):
    """Each is a pattern for the sentence that leads to a formula."""

    DEFINES = r"\b(?:let|defin\w+|denot\w+|writ(?:e|ing)|call|put)\b"
    ASSUMES = (
        r"\b(?:assum\w+|suppos\w+|such that|satisf\w+|cent(?:e?red|ering))\b"
        r"|\b(?:where|(?<!left )with|given|if)\b[^,]*$"
    )
    SUPPOSES = r"\b(?:if|when|whenever|unless|case|check|for example|e\.g)\b"
    EXPLAINS = r"\b(?:since|because|as|using)\W*$"
    DENIES = r"\b(?:not|never|false|wrong|incorrect|cannot|tempting|mistake|instead|common error|naive)\b"
    ASKS = (
        r"\b(?:show|prove|verify)\b(?:(?: \w+){0,4} that\b|:|$)|\b(?:claim|goal|hint|theorem|want|WTS|RTP)\b"
    )
    SETS_TO_ZERO = (
        r"\b(?:to|equals?|is|be|=) (?:the )?(?:zero|0|nil|null)\b|\bvanish|\bstationary|\bcritical point"
        r"|\bfirst.order|\bnormal equation|\b(?:minimi[sz]er|minimum|optim(?:um|al)|FOC)\b"
    )
    MARKS_EQUALITY = r"\bwith equality\b|\bequality (?:holds |needs|requires|only|iff?\b|when)"
    NUMBERS_A_PROBLEM = r"\b(?:problem|question|exercise) \d"
    DIFFERENTIATES = r"\b(?:differentiat|derivative|gradient|first.order)"
    NARROWS_A_MATRIX = r"\b(?:square\b|symmetric|diagonal|orthogonal|identity|suppos|assum)"
    FINDS_A_VERTEX = r"\b(?:vertex|parabola)"
    PROJECTS = r"\b(?:orthogonal|perpendicular|projection)"
    ONE_EXAMPLE = (
        r"\b(?:one|single|each|per) (?:\w+ )?(?:example|sample|point|observation)|\bstochastic|\bSGD\b"
    )
    NARROWS_THE_DATA = (
        r"\b(?:orthonormal|cent(?:e?red|ering)|standardi[sz]ed|zero.mean|mean zero|uncorrelated)\b"
    )


# These count in earlier sentences too.
_ANYWHERE = (
    Cue.NUMBERS_A_PROBLEM,
    Cue.SETS_TO_ZERO,
    Cue.DIFFERENTIATES,
    Cue.PROJECTS,
    Cue.FINDS_A_VERTEX,
    Cue.ONE_EXAMPLE,
    Cue.NARROWS_THE_DATA,
    Cue.NARROWS_A_MATRIX,
)


def cues(row: Row, earlier: frozenset[Cue]) -> frozenset[Cue]:
    """`earlier` are those of the formula before. Some last to the end of their sentence."""
    *others, sentence = _SENTENCE_END.split(row.before)
    found = {cue for cue in Cue if _pattern(cue).search(row.before if cue in _ANYWHERE else sentence[-90:])}
    if not others and row.setting == "inline" and not row.starts_paragraph:
        is_joined = sentence.strip(" ,") in ("", "and")
        found |= earlier & {Cue.SUPPOSES, Cue.MARKS_EQUALITY}
        found |= earlier & {Cue.ASKS, Cue.ASSUMES, Cue.DEFINES} if is_joined else set()
    return frozenset(found)


def may_argue(text: str, is_gradient_a_method: bool) -> bool:
    """Could its words be an argument by themselves?

    They are none if they are few. Nor are they if they are English, name no method, and appeal to what is
    known or obvious.
    """
    words = re.findall(r"(?<![\\A-Za-z{])[a-z]{2,}|[^\W\d_A-Za-zΑ-ωᵀ⁰-₟²]", text.lower())
    if sum(len(word) > 2 or not word.isascii() for word in words) <= MOST_IDLE_WORDS:
        return False
    is_english = 10 * sum(word in _COMMONEST for word in words) >= len(words)
    has_method = names_a_method(text) or (is_gradient_a_method and "gradient" in text.lower())
    return has_method or not (is_english and _APPEALS.search(text))


def names_a_method(text: str) -> bool:
    return _METHODS.search(text) is not None


def breaks_off(ending: str) -> bool:
    """Do the last lines say that the work is not finished, or stop in the middle of a sentence?

    >>> breaks_off("I am not sure how to go on."), breaks_off("So $X^Ty = $"), breaks_off("So we are done.")
    (True, True, False)
    """
    ending = re.sub(r"\\end\{\w+\*?\}|\\\]", "", ending).strip()
    return bool(_GIVES_UP.search(ending) or _LEFT_OPEN.search(ending[-40:]))


def speaks_of_a_mean(words: str) -> bool:
    """A bar over y is no longer to be seen among words."""
    return re.search(r"\b(?:mean|average|y(?:.?bar)?)\b|ȳ", words) is not None


def said_traits(words: str) -> dict[str, tuple[str, ...]]:
    """What sentences say of matrices. A trait that is denied leaves its matrix with none.

    >>> said_traits("where W is a diagonal matrix. Here A is not symmetric")
    {'W': ('diagonal',), 'A': ()}
    """
    found: dict[str, tuple[str, ...]] = {}
    for match in _SAID_OF.finditer(words):
        said = match["words"] or match["before"]
        trait = re.findall(_TRAITS, said + " matrix")[-1].replace("orthogonal", "orthonormal")
        traits = () if re.search(r"\bno[tn]?|\bnon", said) else (re.sub(".definite", "", trait),)
        for name in filter(None, match.group("name", "second", "after")):
            found[name] = tuple(sorted({*found.get(name, ()), *traits})) if traits else ()
    return found


@cache
def _pattern(cue: Cue) -> re.Pattern[str]:
    return re.compile(cue.value, re.IGNORECASE)
