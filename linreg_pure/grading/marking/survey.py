"""Trying cases on the instructor's solution: which of them have one answer, and where its branches matter."""

import contextlib
import math
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..model import NOTHING, OPAQUE, Arguments, Outcome, Results, Section, Unit
from ..running.child.branches import Alteration, Branch, How, Marker, Strain, Watched, watched_calls
from ..running.session import Errand, LimitError, Session
from ..tasks import deal_odd, deal_probes, right_solver
from ..tasks.cases import Case, entrywise
from ..tasks.kinds import GOES_WITH, is_score, takes
from ..tasks.layouts import Layout, arguments
from .attempt import with_results
from .question import Expected, entries, expected_on

NUDGE = 2.0**-38  # of a number's size. Sums of nudged whole numbers are still exact
FEWEST_TURNS = 20_000  # of loops, which any case may take
SLOWNESS = 10  # times the task's time limit, since watching is slow
MOST_CONSTANTS = 6
MOST_TRIES = 12  # of one alteration
WAYS = [(size, seed) for seed in range(6) for size in (NUDGE, -NUDGE)]  # to nudge a case
BY_BRANCH = ("zero_target", "constant_target", "constant_fit")  # in a score they count if a branch is there


class Side(NamedTuple):
    """One way that a branch can go. It has gone that way if the alteration `how` would have been felt."""

    unit: Unit
    line: int
    column: int
    how: How

    @property
    def place(self) -> tuple[Unit, int, int]:
        return self.unit, self.line, self.column


class Reach(NamedTuple):
    """What the cases do for the branches of one task's solution."""

    needed: frozenset[Side]  # of the branches that were come to
    taken: frozenset[Side]
    idle: frozenset[Side] = frozenset()  # taken, but they changed no answer
    saturated: frozenset[str] = frozenset()  # the kinds in which `exp` runs far out
    differs: Case | None = None  # one on which the solution leaves its built-in task


@dataclass(frozen=True)
class Trial:
    case: Case
    results: Results | None  # None if the solution gives no answer
    felt: frozenset[Alteration] = frozenset()
    strains: frozenset[Strain] = frozenset()

    @property
    def answered(self) -> Case:
        return self.case.having(recorded=self.results)


class BranchCaller:
    """Calls one task's function with its branches watched, be it the solution's or a student's."""

    marker: type[Marker] = Marker

    def __init__(self, session: Session, section: Section, layout: Layout) -> None:
        self.session, self.section, self.layout = session, section._replace(forbid=()), layout
        self.branches: list[Branch] = []
        self.turns = 10**9

    def sent(self, case: Case) -> Arguments:
        return arguments(self.section, case, self.layout)

    def ask(self, cases: list[tuple[Arguments, Alteration | None]]) -> list[Watched]:
        job = self.session.job(self.section)
        errand = Errand(job._replace(time_limit=job.time_limit * (SLOWNESS if cases[1:] else 1)))
        self.branches, calls = self.session.ask(errand, watched_calls, self.marker, cases, self.turns)
        return calls

    def watch(self, sent: list[Arguments], altered: Sequence[Alteration] = ()) -> list[Watched | None]:
        """A call for each set of arguments, or None for one that runs into a limit."""
        if not sent:
            return []
        with contextlib.suppress(LimitError):
            return list(self.ask([(one, altered[k] if altered else None) for k, one in enumerate(sent)]))
        if len(sent) == 1:
            return [None]
        return [self.watch([one], altered[k : k + 1])[0] for k, one in enumerate(sent)]


class Survey(BranchCaller):
    def __init__(self, session: Session, section: Section, layout: Layout, cases: Sequence[Case]) -> None:
        super().__init__(session, section, layout)
        self.seen: set[int] = set()
        self.taken: set[Alteration] = set()
        self.loops: dict[int, bool] = {}  # those that it came to, and whether any case entered them
        self.constants: set[float] = set()
        self.mattered: set[Alteration] = set()  # those that some marked case exposes
        self.tries: list[Alteration] = []
        ordinary = [case for case in cases if not case.kind]
        calls = self.watch([self.sent(case) for case in ordinary])
        self.turns = max([FEWEST_TURNS, *(3 * call.turns for call in calls if call)])
        self.ordinary = list(map(self.trial, ordinary, calls))

    def results(self, call: Watched | None) -> Results | None:
        outcome = with_results(self.section.call, call.outcome) if call else None
        return outcome.results if outcome and not why_no_answer(outcome) else None

    def trial(self, case: Case, call: Watched | None) -> Trial:
        if not (call and (results := self.results(call))):
            return Trial(case, None)
        felt = frozenset(call.felt)
        self.seen.update(call.seen)
        self.taken.update(felt)
        self.loops |= {loop: is_entered or self.loops.get(loop, False) for loop, is_entered in call.loops}
        self.constants.update(call.constants)
        return Trial(case, results, felt, frozenset(call.strains))

    def trials(self, cases: Sequence[Case]) -> list[Trial]:
        """Those of the cases that the solution answers."""
        found = map(self.trial, cases, self.watch([self.sent(case) for case in cases]))
        return [trial for trial in found if trial.results]

    def agreeing(self, trial: Trial, sent: list[Arguments], altered: Sequence[Alteration] = ()) -> list[bool]:
        """Whether each of these calls gives the trial's answer, as nearly as a student's must."""
        key = Expected(right_solver(self.section, trial.answered), trial.answered)
        found = map(self.results, self.watch(sent, altered))
        return [results is not None and key.accepts(results) for results in found]

    def is_steady(self, trial: Trial, keeps_ties: bool = False) -> bool:
        """Whether the answer stays when the input is nudged by a rounding error, or the model is new."""
        if keeps_ties and trial.case.kind == "exact_fit" and takes("theta", "predictions")(self.section):
            return True  # its errors are 0 in any order of working, and a nudge would end that
        sent = self.sent(replace(trial.case, earlier=None))
        spared = {0.0} if trial.case.kind == "binary" else {0.0, 1.0}  # else a 1 is the intercept's
        if keeps_ties:
            spared |= self.constants
        elif trial.case.kind == "zero_target":  # a score of 0/0 may be settled within another package
            spared.remove(0.0)
        ways = [nudged(self.section, sent, spared, keeps_ties, *way) for way in WAYS[:2]]
        return all(self.agreeing(trial, ways))

    def is_firm(self, trial: Trial) -> bool:
        """Whether the answer stays under many nudges, which spare no zero and keep no tie."""
        sent = self.sent(replace(trial.case, earlier=None))
        return all(self.agreeing(trial, [nudged(self.section, sent, set(), False, *way) for way in WAYS]))

    @property
    def selects(self) -> bool:
        return any(branch.selects for branch in self.branches)

    def stands(self, trial: Trial, keeps_ties: bool) -> bool:
        """A solution that selects may give a steady answer only by its own way with ties."""
        return self.is_firm(trial) if self.selects else self.is_steady(trial, keeps_ties)

    def standing(self, case: Case) -> bool | None:
        """Whether a further case counts, or else may be open, as at a tie. None is for no answer."""
        for trial in self.trials([case]):
            if self.is_firm(trial):
                return not trial.strains
            is_tied = any(how == "tied" for _, how in trial.felt)
            if case.tame and is_tied:
                return False
            if self.is_steady(trial, keeps_ties=True):  # it counts if a branch is there to settle it
                return self.is_special(trial) and not (is_tied or self.selects or trial.strains)
        return None

    def sound_ordinary(self) -> list[Case]:
        """A strain that most ordinary cases have belongs to the task."""
        strains = [strain for trial in self.ordinary for strain in trial.strains]
        usual = {strain for strain in strains if 2 * strains.count(strain) > len(self.ordinary)}
        sound = [t for t in self.ordinary if t.results and t.strains <= usual]
        steady = [t for t in sound if self.is_steady(t)]
        if 2 * len(steady) <= len(sound):  # ties belong to it, as where labels are compared
            steady = [t for t in sound if self.is_steady(t, keeps_ties=True)]
        return [trial.answered for trial in steady]

    def probed(self) -> list[Trial]:
        """A solution without a branch needs no probes."""
        constants = sorted(self.constants, key=abs)[-MOST_CONSTANTS:]
        return self.trials(deal_probes(self.section, constants)) if self.seen else []

    def odd_cases(self) -> tuple[list[Case], Reach]:
        """For a task of the instructor's own: each kind that has one answer, and cases for the branches."""
        kinds = self.trials(deal_odd(self.section))
        kinds = [trial for trial in kinds if trial.case.written or self.is_settled(trial)]
        chosen = [t for t in kinds if t.case.written or self.has_one_answer(t)]
        if not any(trial.case.kind == "constant_column" for trial in chosen):  # a nudge spares 0 and 1
            chosen = [trial for trial in chosen if trial.case.kind not in GOES_WITH["constant_column"]]
        for trial in chosen:
            self.mattered |= self.exposed_by(trial)
        doubtful, probed = [trial for trial in kinds if trial not in chosen], self.probed()
        chosen += self.first_to_expose([trial for trial in probed if not trial.strains], keeps_ties=False)
        self.tries.clear()  # a case with a tie or a strain has one answer if a branch is there for just that
        settled = [(t, ways) for t in doubtful if (ways := self.exposed_by(t)) and self.stands(t, True)]
        self.mattered.update(*(ways for _, ways in settled))
        chosen += [*(trial for trial, _ in settled), *self.first_to_expose(probed, keeps_ties=True)]
        far = [t for t in doubtful if t.strains == {"saturated"} and t.case.counts and t not in chosen]
        reach = self.reach()._replace(saturated=frozenset(t.case.kind for t in far if self.is_steady(t)))
        idle = (reach.needed & self.sides(self.taken)) - self.sides(self.mattered)
        return [trial.answered for trial in chosen], reach._replace(idle=idle)

    def exposed_by(self, trial: Trial) -> set[Alteration]:
        """The branches that have not mattered yet, and without which this case has another answer."""
        fresh = sorted(trial.felt - self.mattered) if trial.case.counts else []
        tried = [way for way in fresh if self.is_whole(way) and self.tries.count(way) < MOST_TRIES]
        self.tries += tried
        same = self.agreeing(trial, [self.sent(trial.case)] * len(tried), tried) if tried else []
        return {way for way, is_same in zip(tried, same) if not is_same}

    def first_to_expose(self, probed: list[Trial], keeps_ties: bool) -> Iterator[Trial]:
        for trial in probed:
            if (ways := self.exposed_by(trial)) and self.stands(trial, keeps_ties):
                self.mattered |= ways
                yield trial

    def is_settled(self, trial: Trial) -> bool:
        """Whether the solution's branches leave no room for a guard such as + 1e-8 on this kind of case.

        A constant target must take a branch of its own. Very small data must pass the branches by.
        """
        if trial.case.kind == "very_small":
            return bool(self.seen) and not self.is_special(trial)
        return trial.case.kind not in BY_BRANCH or self.is_special(trial) or not is_score(self.section)

    def is_special(self, trial: Trial) -> bool:
        """Whether the solution takes a branch here that it takes on no ordinary case."""
        usual = {alteration for ordinary in self.ordinary for alteration in ordinary.felt}
        return any(map(self.is_needed, trial.felt - usual))

    def has_one_answer(self, trial: Trial) -> bool:
        is_meant_tie = trial.case.kind in ("constant_column", *BY_BRANCH) and self.is_special(trial)
        return not trial.strains and self.stands(trial, keeps_ties=is_meant_tie)

    def against_built_in(self) -> Reach:
        """For a built-in task: whether the solution keeps to it, wherever its branches lead."""
        if not self.seen:
            return self.reach()
        trials = [t for t in [*self.trials(deal_odd(self.section)), *self.probed()] if t.case.counts]
        keys = [expected_on(self.section, trial.case) for trial in trials]
        within = [*self.ordinary, *(trial for trial, key in zip(trials, keys) if key)]
        usual = {alteration for trial in within for alteration in trial.felt if self.is_needed(alteration)}
        for trial, key in zip(trials, keys):
            is_wrong = key and not (trial.strains or key.accepts(trial.results or {}))
            if is_wrong or (not key and any(map(self.is_needed, trial.felt - usual))):
                return self.reach()._replace(differs=trial.case)
        return self.reach()

    def is_needed(self, alteration: Alteration) -> bool:
        branch, how = alteration
        return how in self.branches[branch].needed

    def is_whole(self, alteration: Alteration) -> bool:
        """Whether it takes away a branch that bears on the answer, and does not just turn a tie."""
        branch, how = alteration
        return (how == "signed" or bool(self.branches[branch].needed)) and how != "tied"

    def sides(self, alterations: Iterable[Alteration]) -> frozenset[Side]:
        found = ((self.branches[number], how) for number, how in alterations)
        return frozenset(
            Side(branch.place.unit, branch.place.line, branch.column, how) for branch, how in found
        )

    def reach(self) -> Reach:
        needed = [(number, how) for number in self.seen for how in self.branches[number].needed]
        loops = self.sides((number, how) for number in self.loops for how in self.branches[number].needed)
        entered = self.sides((number, "never") for number in self.loops if self.loops[number])
        return Reach(self.sides(needed) | loops, self.sides(self.taken) | entered)


def why_no_answer(outcome: Outcome) -> str:
    if outcome.error:  # the text of the line is left out, since the reason may be kept in the assignment file
        places = [f"({place.unit}, line {place.line})" for place in outcome.error.places[-1:]]
        return " ".join([f"it raises {outcome.error.message}", *places])
    if outcome.results is None:
        return f"it does not fit the call. {outcome.misfit}"
    found = entries(list(outcome.results.values()))
    if all(x == NOTHING for x in found):
        return "it returns nothing"
    for x in found:
        if isinstance(x, str) and x.startswith(OPAQUE):
            return f"it returns {x}, which cannot be compared"
        if isinstance(x, float) and not math.isfinite(x):
            return f"it returns {x}"
    return ""


def nudged(
    section: Section, sent: Arguments, spared: set[float], keeps_ties: bool, size: float, seed: int
) -> Arguments:
    """The arguments with a rounding error in each entry, but for options, labels and `spared` numbers."""
    exact = [f"input.{w}" for w, how in section.inputs.items() if isinstance(how, tuple) or how == "labels"]
    draw = random.Random(seed)
    errors: dict[float, int] = {}

    def nudge(x: float) -> float:
        if not keeps_ties or abs(x) not in errors:
            errors[abs(x)] = draw.randint(-15, 15)
        return float(x) if x in spared else x + (x or 1) * size * errors[abs(x)]

    data = [role for role in sent if role not in exact and isinstance(sent[role].value, list | float)]
    return sent | {role: sent[role]._replace(value=entrywise(nudge, sent[role].value)) for role in data}
