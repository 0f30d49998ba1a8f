"""Following the values: which intermediate results are right, and where the first wrong one is made.

A value is right if it is a landmark, or if a landmark was made from it. The other values that the wrong
result was made from are suspects.
"""

from collections.abc import Iterable

from ..marking.question import COSTS, Expected, squeezed
from ..model import Finding, Outcome
from .child.editor import Followed
from .examples import in_a_list
from .landmarks import GIVEN, Landmarks, Match
from .rules.watching import Made, is_numbers

MOST_SUSPECTS = 3  # lines. With more, and no right value, it may be a method that we do not know


def first_wrong_value(key: Expected, landmarks: Landmarks, run: Followed) -> Finding | None:
    """There is none where the line that makes the value may well be innocent."""
    events = run.made
    if (last := wrong_result(key, events, run.outcome)) is None:
        return None
    numbers = {k for k, event in enumerate(events) if is_numbers(event.value)}
    matches = {k: match for k in sorted(numbers) if (match := landmarks.match(events[k].value))}
    found = [k for k, match in matches.items() if match.name != GIVEN and k != last]
    behind = sources_of(events, [last], through=range(len(events)))
    wrong = sorted(behind & numbers - sources_of(events, found, through=numbers) - set(matches))
    wrong.sort(key=lambda k: events[k].is_in_helper)  # a helper may have been handed the wrong things
    first = wrong[0] if wrong else maker_of(events, last)
    place, suspects = events[first].place, tuple(dict.fromkeys(events[k].place for k in wrong or [first]))
    before = [k for k in found if k < first and abs(matches[k].factor) == 1]  # errors may be y − h
    is_untouched = not wrong and not behind & set(found) and last in matches and matches[last].name == GIVEN
    if is_untouched and not key.case.kind and (finding := nothing_computed(run, first, last)):
        return finding
    name, factor, is_whole = matches.get(last, Match(""))
    is_new = name not in ("", GIVEN, *(matches[k].name for k in before))
    if not wrong and is_new and factor == 1 and is_whole and events[last].is_returned:
        words = f"This returns a right value of the working ({name}), but not the result asked for:"
        return Finding(words, (events[last].place,))
    is_a_later_turn = any(events[k].place == place and not events[k].is_returned for k in before)
    if len({events[k].place for k in behind}) > 1 and (
        key.case.kind  # on an odd case the fault is mostly in a test, or in a value that looks right
        or not landmarks.are_many
        or events[first].is_in_helper
        or is_untouched
        or (is_a_later_turn and len({events[k].place for k in wrong if not events[k].is_returned}) > 1)
        or (len(suspects) > MOST_SUSPECTS and not found and "theta" not in key.section.call.roles)
    ):
        return None
    named = [k for k in before if events[k].place.unit == place.unit and matches[k].is_whole]
    lines = {matches[k].name: events[k].place.line for k in named}
    right = [f"{name} (line {line})" for name, line in lines.items() if name]
    words = "The first value that departs from the right working is made here. Check it, and what it uses:"
    return Finding(f"Right so far: {in_a_list(right)}.\n{words}" if right else words, suspects)


def nothing_computed(run: Followed, maker: int, last: int) -> Finding | None:
    """Why a result is an argument, or a start such as 0. The line that set it is not at fault."""
    if run.idle:
        return Finding("On some inputs this loop makes no turn, and so nothing is computed:", (run.idle[0],))
    is_computed = any(isinstance(run.made[k].value, list) for k in run.made[maker].sources)
    if maker == last or is_computed or not run.made[last].is_returned:
        return None
    words = f"What this returns is still the value from line {run.made[maker].place.line}:"
    return Finding(words, (run.made[last].place,))


def wrong_result(key: Expected, events: list[Made], outcome: Outcome) -> int | None:
    """The last event that has the value of a wrong result. Of several, that of the one made first."""
    results = outcome.results or {}
    agreeing = next(key.agreeing(results), None)
    lasts = []
    for role, value in results.items():
        expected = key.expected(role, agreeing or key.answers[0])
        if (role in COSTS) == bool(agreeing) and not key.is_near(role, value, expected):
            lasts += [k for k, event in enumerate(events) if squeezed(event.value) == squeezed(value)][-1:]
    if lasts:
        return min(lasts, key=lambda last: maker_of(events, last))
    return len(events) - 1 if events and not agreeing else None


def sources_of(events: list[Made], starts: Iterable[int], through: Iterable[int]) -> set[int]:
    """These events, and all that they were made from by way of the others."""
    found, fresh, allowed = set[int](), set(starts), set(through)
    while fresh:
        found |= fresh
        fresh = {source for k in fresh for source in events[k].sources} & allowed - found
    return found


def maker_of(events: list[Made], last: int) -> int:
    """The event that made a value which is then only handed on."""
    value = squeezed(events[last].value)
    sources = [k for k in events[last].sources if k < last and not events[k].is_returned]
    same = [k for k in sources if squeezed(events[k].value) == value]
    return maker_of(events, same[-1]) if same else last
