"""Which results a function gave, and under which conventions, judged by its replies to a task's cases."""

from collections.abc import Container, Iterator
from itertools import permutations, product

from ..assignment.calls import parse_result
from ..assignment.effects import why_idle
from ..assignment.keys import LAM_FACTORS, SECTION_KEYS
from ..marking.attempt import with_results
from ..marking.question import COSTS, Expected, expected_on, outline, squeezed
from ..model import Outcome, Section
from ..tasks import TASKS
from ..tasks.cases import Case
from ..tasks.layouts import in_form
from ..tasks.roles import DIVISORS, INTERCEPT_OF
from .targets import is_private
from .trials import Keys

MOST_RESULTS = 5
MOST_AGREEMENTS = 6
CONVENTIONS = {
    "scale": list(DIVISORS),
    "lam_factor": LAM_FACTORS,
    "penalize_intercept": ["yes", "no"],
    "sd": ["population", "sample"],
    "stop": ["step", "cost", "gradient"],
}
OF_COSTS: list[Keys] = [
    {key: value for key, value in [("cost_scale", scale), ("penalty_in_cost", penalty)] if value}
    for scale, penalty in product(["", *DIVISORS, "rmse"], ["", "yes", "no"])
]

Words = list[str]  # the results, as a call writes them


class Replies:
    """What the function did on each case, when it was called as `probe` says."""

    def __init__(self, probe: Section, cases: list[Case], replies: list[Outcome]) -> None:
        self.probe, self.task, self.cases, self.replies = probe, TASKS[probe.task], cases, replies
        self.keys: dict[tuple[object, ...], Expected | None] = {}

    def agreements(self, in_attributes: bool, scales: list[str]) -> list[tuple[Words, Keys]]:
        """The results and conventions under which they are right, the fullest and plainest first."""
        placings = [words for words in self.placings(in_attributes) if self.is_shaped(words)]
        found = [
            self.with_other_results(words, conventions)
            for words, conventions in product(placings, self.conventions(scales))
            if self.agree(words, conventions)
        ]
        found = [(words, conventions) for words, conventions in found if self.may_ignore_the_rest(words)]
        found += [self.with_other_attributes(*pair) for pair in found if in_attributes]
        found = [pair for k, pair in enumerate(found) if pair not in found[:k]]
        found.sort(key=lambda pair: (-len(set(pair[0]) - {"_"}), -len(pair[0]), len(pair[1])))
        return found[:MOST_AGREEMENTS]

    def conventions(self, scales: list[str]) -> Iterator[Keys]:
        keys = [key for key in CONVENTIONS if key in self.task.keys.split()]
        options = {
            key: CONVENTIONS[key] for key in keys if key == "scale" or not why_idle(self.probe, key, "")
        }
        options |= {"scale": scales} if scales else {}
        for values in product(*options.values()):
            yield dict(zip(options, values))
            if self.task.main == "cost":
                yield dict(zip(options, values)) | {"cost_scale": "rmse"}

    def placings(self, in_attributes: bool) -> Iterator[Words]:
        """Where the main result may be, whole or as w and b: among the attributes, or in what is returned."""
        call, main = self.probe.call, self.task.main
        forms = [[main]] if main not in INTERCEPT_OF or not call.split else []
        if main in INTERCEPT_OF and call.form != "design" and (call.split or "theta" not in call.roles):
            forms.append(["w", "b"] if main == "theta" else ["dw", "db"])
        lengths = {len(reply.returned) if isinstance(reply.returned, list) else 0 for reply in self.replies}
        count = max(lengths) if len(lengths) == 1 and max(lengths) <= MOST_RESULTS else 0
        for words in forms:
            if in_attributes:
                for names in permutations(self.replies[0].fields or {}, len(words)):
                    yield [f"{word}=.{name}" for word, name in zip(words, names)]
                continue
            yield words
            for places in permutations(range(count), len(words)):
                if (placed := [dict(zip(places, words)).get(k, "_") for k in range(count)]) != words:
                    yield placed

    def section(self, words: Words, conventions: Keys) -> Section:
        results = tuple(parse_result(word, self.probe.task) for word in words)
        is_split = self.probe.call.split or any(result.role in INTERCEPT_OF.values() for result in results)
        values = {key: SECTION_KEYS[key](text) for key, text in conventions.items()}
        return self.probe._replace(call=self.probe.call._replace(results=results, split=is_split), **values)

    def is_shaped(self, words: Words) -> bool:
        """Whether θ or the gradient has the right size. That is quick to see, and rules out most."""
        section = self.section(words, {})
        results = with_results(section.call, self.replies[0]).results or {}
        sizes = dict.fromkeys(INTERCEPT_OF, self.cases[0].values.get("theta"))
        fits = (outline(results[r]) == outline(in_form(r, sizes, section)) for r in results if r in sizes)
        return bool(results) and all(fits)

    def agree(self, words: Words, conventions: Keys) -> bool:
        section = self.section(words, conventions)
        for number, reply in enumerate(self.replies):
            results = with_results(section.call, reply).results
            if not (results and (key := self.key(section, conventions, number)) and key.accepts(results)):
                return False
        return True

    def key(self, section: Section, conventions: Keys, number: int) -> Expected | None:
        case, place = self.cases[number], (number, section.call.split, *conventions.items())
        if place not in self.keys:
            self.keys[place] = expected_on(section, case)
        return self.keys[place]

    def other_roles(self, taken: Container[str]) -> Iterator[tuple[str, Keys]]:
        """The results that the task may give besides these, each under the conventions that it may have."""
        for role in self.task.gives.split()[1:]:
            if role not in taken:
                yield from ((role, extra) for extra in (OF_COSTS if role in COSTS else [{}]))

    def with_other_results(self, words: Words, conventions: Keys) -> tuple[Words, Keys]:
        """Name each result beside the main one. One that is none of the task's stays `_`."""
        for place in [place for place, word in enumerate(words) if word == "_"]:
            trials = (
                ([*words[:place], role, *words[place + 1 :]], conventions | extra)
                for role, extra in self.other_roles(words)
            )
            words, conventions = next((trial for trial in trials if self.agree(*trial)), (words, conventions))
        return words, conventions

    def with_other_attributes(self, words: Words, conventions: Keys) -> tuple[Words, Keys]:
        """Add each public attribute that holds another of the task's results, such as the history."""
        for name in self.replies[0].fields or {}:
            roles, names = zip(*(word.split("=.") for word in words))
            trials = (
                ([*words, f"{role}=.{name}"], conventions | extra)
                for role, extra in self.other_roles(roles)
                if not is_private(name) and name not in names
            )
            words, conventions = next((trial for trial in trials if self.agree(*trial)), (words, conventions))
        return words, conventions

    def may_ignore_the_rest(self, words: Words) -> bool:
        """A function with a result that the task does not know is better marked against the solution.

        But a descent may keep any further history, and one that samples has no one right answer.
        """
        reply = self.replies[-1]
        if len(words) == 1:  # a lone θ passes for a descent's first result of several
            return not (reply.is_sequence and self.holds_several(reply.returned))
        rest = [reply.returned[place] for place, word in enumerate(words) if word == "_"]
        if self.probe.task == "batch_descent":
            return not any(isinstance(value, float) for value in rest)
        return not rest or self.probe.task.endswith("_descent")

    def holds_several(self, value: list[object]) -> bool:
        return self.task.main == "theta" and bool(value) and isinstance(squeezed(value[0]), list)
