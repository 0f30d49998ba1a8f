"""What a docstring promises about the inputs, and asks about changing them, as keys of its section."""

import re
from collections.abc import Iterator

from ..assignment.keys import NUMBER, bounds_in
from ..model import Bound, Section
from ..tasks import deal
from ..tasks.bounds import boundable, is_within
from .trials import SEED

NAMES = r"(?:the )?(?:caller's )?(\w+(?:(?:,|,? or|,? and) \w+)*)"
FORBIDS_CHANGE = re.compile(
    rf"(?:not|n't|never|without) (?:chang|modif|mutat|alter|overwrit)\w* {NAMES}"
    rf"|(?:leave|keep) {NAMES} un(?:changed|modified|touched)"
    rf"|(?:^|[.;] ){NAMES} (?:must|should|may) not be (?:changed|modified|mutated|altered)",
    re.IGNORECASE,
)
ANY_ORDER = re.compile(
    r"(?:any|whatever) order|(?:may|can|free to) (?:be )?shuffl|order[^.]* (?:not matter|up to you)",
    re.IGNORECASE,
)
ONE_FEATURE = re.compile(
    r"(?<!least )(?<!than )\b(?:one|a single) (?:feature|variable|predictor)(?=[.,;:)]|$| only| x\b)"
    r"|\bunivariate",
    re.IGNORECASE,
)
ONES = re.compile(r"\bX (?:already )?(?:has|includes|contains) (?:its|a|the) (?:\w+ )?column of (?:ones|1s)")
CONDITION = r"\b(if|when|whenever|unless|while|until)\b[^.,;]*(\.\d[^.,;]*)*"  # it tells of a branch
IS = r"(?: ?:| \(| is| are| must be) ?(?:(?:an?|all|strictly|whole|number|int|integer|float)\b,? ?)*"
WORDINGS = {  # each is rewritten as a comparison, in this order
    r"≤": "<=",
    r"≥": ">=",
    r"\blen\(\w+\)|\bn_samples\b": "m",
    rf"(\w+) \(([<>]=? ?{NUMBER})\)": r". \1 \2.",
    CONDITION: "",
    rf"(\w+){IS}(?:non-?|not |never )negative": r"\1 >= 0",
    rf"(\w+){IS}positive": r"\1 > 0",
    r"\b(?<!non-)positive (\w+)": r"\1 > 0",
    rf"(\w+){IS}(?:at least )?({NUMBER}) or more": r"\1 >= \2",
    rf"(\w+){IS}at least ({NUMBER})": r"\1 >= \2",
    r"(\w+) may be (?:0(?!\.\d)|zero)": r"\1 >= 0",
    rf"(\w+){IS}([<>])": r"\1 \2",
    rf"(\w+)(?:{IS})? ?between ({NUMBER}) and (\w+)": r"\2 < \1 < \3",
    rf"(\w+)(?:{IS})? ?in \[({NUMBER}), ?": r"\2 <= \1 upto ",
    rf"(\w+)(?:{IS})? ?in \(({NUMBER}), ?": r"\2 < \1 upto ",
    r"upto ([\w.]+)\]": r"<= \1",
    r"upto ([\w.]+)\)": r"< \1",
}


def kept_as_given(docstring: str) -> set[str]:
    """The words for what must not be changed."""
    found = FORBIDS_CHANGE.findall(" ".join(docstring.replace("`", "").split()))
    return set(re.findall(r"\w+", " ".join(map(" ".join, found))))


def left_open(docstring: str) -> set[str]:
    """The keys in which it frees students from the solution's habit."""
    return {"order"} if ANY_ORDER.search(" ".join(docstring.split())) else set()


def has_ones(docstring: str) -> bool:
    return bool(ONES.search(re.sub(CONDITION, "", " ".join(docstring.split()), flags=re.IGNORECASE)))


def has_one_feature(docstring: str) -> bool:
    return bool(ONE_FEATURE.search(" ".join(docstring.split())))


def all_bounds(docstring: str) -> list[Bound]:
    text = " ".join(docstring.replace("`", "").lower().split())
    for wording, comparison in WORDINGS.items():
        text = re.sub(wording, comparison, text)
    if not re.search(r"\bm\b", text):  # so it has another letter for the examples
        text = re.sub(r"\bn\b", "m", text)
    return list(dict.fromkeys(bounds_in(text)))


def bounds_on(name: str, docstring: str) -> list[Bound]:
    """Words such as "its positive z" pick some entries, and bound none."""
    text = re.sub(rf"(?i)\b(its|their|only|only the) positive {name}\b", "", docstring)
    return [bound for bound in all_bounds(text) if bound.word == name.lower()]


def stated_bounds(docstring: str, section: Section, names: list[str]) -> Iterator[str]:
    """`names` are the parameters that the call's slots go to. A bound must admit most ordinary cases."""
    words = {name.lower(): slot.word.lower() for name, slot in zip(names, section.call.slots)}
    weights = [slot.word.lower() for slot in section.call.slots if slot.role == "sample_weight"]
    words = {spelling: word for word in weights for spelling in ("weight", "weights")} | words
    cases = deal(section._replace(bounds=()), SEED)
    for bound in all_bounds(docstring):
        word = words.get(bound.word)
        if word in boundable(section) or (bound.word == "m" and not word):
            bound = bound._replace(word=word or "m")
            if 2 * sum(is_within(section._replace(bounds=(bound,)), case) for case in cases) > len(cases):
                yield str(bound)
