"""The search for the few small edits that make a function right.

Each edit is tried on one case that the work fails, the probe, the cheapest edit first. One that passes is
confirmed on all the marked cases and on fresh ones. One that does not may be built upon, by these rules:

- If it brings the outcome nearer, or its line looks wrong, the edits on top of it come soon.
- If it is the first and only changes the outcome, they wait for as long as it costs.

The search is bounded by a count of tries, so it finds the same on any machine.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..marking.attempt import Attempt, is_right
from ..marking.question import Question, squeezed
from ..model import Outcome
from .child.editor import Edited, Opened
from .examples import has_many_orders
from .named import is_a_run
from .nearness import CRASHES, MAIN_IS_RIGHT, PASSES, RUNS, SHAPED, Nearness, nearness_of, signature
from .remote import LaidOut, RemoteEditor

MOST_TRIES = 1200
MOST_OPENED = 20  # versions whose edits are listed
LONGEST_CHAIN = 4  # edits
MOST_LAYOUTS = 3
BATCH = 16  # edits in one request
SMALL_CASES = 5
# These are in the units of an edit's cost.
EVIDENT = 1.6  # up to this, an edit's line is wrong on the face of it, as an undefined name is
SUSPICIOUS = 2  # up to this it looks wrong, and below this any gain confirms that
ONE_MORE = 2  # what it counts against a mend that it needs one more edit, or another layout
MARGIN = 0.5  # a mend that costs no more than this above the best is as likely


@dataclass
class Candidate:
    """A version of the work that the search has come to."""

    version: LaidOut
    probe: int  # a case that it fails
    outcome: Outcome  # on that case
    nearness: Nearness
    passes: frozenset[int]  # the cases that it is known to pass
    before: "Candidate | None" = None
    cost: float = 0  # of its edits
    delay: float = 0  # added to the cost of each further edit, to give its turn
    is_sure: bool = True  # whether each of its edits has shown a fault by itself
    opened: Opened | None = None
    tried: int = 0  # of the further edits
    seen: set[object] = field(default_factory=set)  # their outcomes

    @property
    def length(self) -> int:
        return self.before.length + 1 if self.before else 0

    @property
    def turn(self) -> float:
        if not self.opened:
            return self.delay + SUSPICIOUS
        return self.delay + self.opened.costs[self.tried] if self.tried < len(self.opened.costs) else math.inf


class Search:
    """`run` leaves the mends that it found, the likeliest first, and the versions that surely mend a part."""

    def __init__(self, editor: RemoteEditor, fresh: Callable[[], Question]) -> None:
        self.editor, self.question, self.fresh = editor, editor.question, fresh
        self.candidates: list[Candidate] = []
        self.mends: list[Candidate] = []
        self.last_turn = math.inf  # no later edit can give a mend as likely as one that is found

    def run(self, attempts: Sequence[Attempt]) -> None:
        starts: dict[str, Candidate] = {}
        for start in map(self.start, attempts):  # layouts that give the same results are one to the work
            results = start.outcome.results and [squeezed(value) for value in start.outcome.results.values()]
            starts.setdefault(repr(results or start.version), start)
        self.candidates = list(starts.values())[:MOST_LAYOUTS]
        for other in self.candidates[1:]:
            other.delay, other.cost, other.is_sure = ONE_MORE, ONE_MORE, False
        while self.editor.work < MOST_TRIES:
            best = min(self.candidates, key=lambda candidate: candidate.turn)
            is_full = sum(bool(candidate.opened) for candidate in self.candidates) == MOST_OPENED
            if best.turn >= self.last_turn or (is_full and not best.opened):
                break
            if best.opened:
                self.try_next(best, best.opened)
            else:
                best.opened = self.editor.open(best.version, best.probe, long_shots=best.is_sure)
        self.mends.sort(key=lambda mend: mend.cost + mend.length)

    def furthest(self) -> Candidate:
        """The version with the most mended, of those whose edits are sure. It may have none."""
        sure = [candidate for candidate in self.candidates if candidate.is_sure]
        return max(sure, key=lambda c: (len(c.passes), c.nearness, bool(c.length), -c.cost))

    def start(self, attempt: Attempt) -> Candidate:
        passes = frozenset(k for k, right in enumerate(attempt.right) if right)
        probe = best_probe(self.question, [k for k in range(len(attempt.right)) if k not in passes])
        outcome = attempt.outcomes[probe]
        return Candidate(LaidOut(attempt.layout), probe, outcome, self.nearness(probe, outcome), passes)

    def nearness(self, case: int, outcome: Outcome) -> Nearness:
        return nearness_of(self.question.keys[case], outcome)

    def try_next(self, base: Candidate, opened: Opened) -> None:
        edits = range(base.tried, min(base.tried + BATCH, len(opened.costs)))
        base.tried = edits.stop
        for edit, outcome in self.editor.probe(base.version.layout, opened.number, edits, base.probe).items():
            cost, is_new = opened.costs[edit], signature(outcome) not in base.seen
            if has_history(base.outcome) and outcome.results and not has_history(outcome):
                continue  # an optional history that is wrong is not mended by leaving it out
            if signature(outcome) == signature(base.outcome) or not (is_new or cost <= EVIDENT):
                continue
            version = base.version._replace(edited=Edited(opened.number, edit))
            nearness = self.nearness(base.probe, outcome)
            after = Candidate(version, base.probe, outcome, nearness, base.passes, base, base.cost + cost)
            if nearness.stage < PASSES:
                base.seen.add(signature(outcome))
                self.weigh(base, after, cost)
            elif base.delay + cost < self.last_turn:
                self.confirm(base, after, cost)

    def weigh(self, base: Candidate, after: Candidate, cost: float) -> None:
        """Decide how soon to build on an edit that does not pass its probe, if at all."""
        gains_main = base.nearness.stage < MAIN_IS_RIGHT == after.nearness.stage
        mends_main = gains_main and self.has_main_right(after)
        is_nearer, is_no_worse = after.nearness > base.nearness, after.nearness >= base.nearness
        is_gain = is_nearer and (base.nearness.stage > CRASHES or after.nearness > (RUNS, SHAPED))
        if is_nearer or cost <= SUSPICIOUS:
            is_sure = mends_main or (is_gain and cost < SUSPICIOUS) or (is_no_worse and cost <= EVIDENT)
            delay = cost / 4 if is_sure else cost / 2 + base.length + (not is_gain) / 2
            self.build_on(base, after, delay, is_sure)
        elif is_no_worse and not base.length:
            self.build_on(base, after, cost + 1, False)

    def has_main_right(self, candidate: Candidate) -> bool:
        """On the small cases. One alone may come right by luck."""
        runs = [k for k, case in enumerate(self.question.cases[:SMALL_CASES]) if is_a_run(case)]
        outcomes = self.editor.run(candidate.version, runs)
        return all(self.nearness(k, outcomes[k]).stage >= MAIN_IS_RIGHT for k in runs)

    def confirm(self, base: Candidate, after: Candidate, cost: float) -> None:
        """Run an edit that passes its probe on the other cases, small ones first, and on fresh ones."""
        numbers = range(len(self.question.cases))
        for cases in filter(None, (numbers[:SMALL_CASES], numbers[SMALL_CASES:])):
            outcomes = self.editor.run(after.version, cases)
            failed = [k for k in cases if not is_right(self.question.keys[k], outcomes[k])]
            after.passes = (after.passes | {base.probe, *cases}) - set(failed)
            if failed:
                after.probe = best_probe(self.question, failed)
                after.outcome = outcomes[after.probe]
                after.nearness = self.nearness(after.probe, after.outcome)
                if after.passes > base.passes:  # where there are many answers, one or two may pass by luck
                    is_lucky = len(after.passes - base.passes) < 2 or has_many_orders(self.question.keys[0])
                    self.build_on(base, after, cost / 4, len(after.passes) > 2 and not is_lucky)
                return
        fresh = self.fresh()
        outcomes = self.editor.run(after.version, range(len(fresh.cases)), fresh)
        if all(map(is_right, fresh.keys, outcomes.values())):
            self.mends.append(after)
            self.last_turn = min(self.last_turn, base.delay + cost + MARGIN + ONE_MORE * base.length / 2)

    def build_on(self, base: Candidate, after: Candidate, delay: float, is_sure: bool) -> None:
        """On an odd case, an edit may help just by switching something off, so there none is sure."""
        after.is_sure = base.is_sure and is_sure and not self.question.cases[base.probe].kind
        after.delay = base.delay + delay if after.length < LONGEST_CHAIN else math.inf
        self.candidates.append(after)


def has_history(outcome: Outcome) -> bool:
    return isinstance((outcome.results or {}).get("history"), list)


def best_probe(question: Question, failed: Sequence[int]) -> int:
    """A small case that shows faults one at a time, and in which no two numbers agree by chance."""

    def drawbacks(number: int) -> tuple[object, ...]:
        case = question.cases[number]
        m, n = case.size
        steps = case.values.get("steps", 1) if {"steps", "epochs"} & set(question.section.call.roles) else 1
        return (
            case.tests_sampling,
            steps == 0,
            steps > 1,
            number == 0,
            number >= SMALL_CASES,
            len({2, m, n}) < 3,
            number,
        )

    return min(failed, key=drawbacks)
