"""From a verdict and its diagnosis to a task's mark, with partial credit, and to its feedback."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..assignment.keys import spelling
from ..grades import TaskGrade
from ..model import Facts, Finding, Place, Result, Section
from .attempt import Attempt
from .question import COSTS
from .verdicts import Verdict

MOST_LINES = 3


class Diagnosis(NamedTuple):
    """Why a task failed. It is made after all marking, and changes no mark but the partial share."""

    named: Sequence[Finding] = ()  # the mistakes. Those that have no line are said first
    text: str = ""  # said unless the feedback is the score alone
    detail: str = ""  # said only in full feedback, since it shows a case
    places: Sequence[Place] = ()  # the likeliest to be faulty first
    edits: Sequence[dict[str, Any]] = ()  # as a `TaskGrade` has them
    has_merit: bool = False  # whether the work earns the partial share, even if no mistake is named
    attempt: Attempt | None = None  # the one that is reported


def task_grade(verdict: Verdict, diagnosis: Diagnosis, doubt: str | None, facts: Facts) -> TaskGrade:
    """`doubt` is why a person should look at the mark, if there is a reason."""
    section = verdict.question.section
    share = 1.0 if verdict.passed else partial_share(section, verdict, diagnosis)
    earned = f"This earns {share:.0%} of the task's points." if 0 < share < 1 else ""
    attempts = [diagnosis.attempt] if diagnosis.attempt else verdict.attempts[:1]
    changed = {role for attempt in attempts for outcome in attempt.outcomes for role in outcome.changed}
    asides = [mutation(section, changed, facts, verdict.passed)] if changed else []
    share *= 1 - section.mutation_penalty * bool(changed)
    findings = [*diagnosis.named, *asides]
    is_untold = verdict.shortcut and str(verdict.shortcut) not in diagnosis.text
    shortcut = f"This line decides the result there:\n  {verdict.shortcut}" if is_untold else ""
    headlines = [said(finding) for finding in diagnosis.named if not finding.places]
    lines = [verdict.remark, *headlines, shortcut, diagnosis.text, *map(said, asides)]
    lines += [verdict.doubt or ""]
    lines += [diagnosis.detail if section.feedback == "full" else "", earned]
    distinct = {place[:2]: place for place in [verdict.shortcut, *diagnosis.places] if place}
    return TaskGrade(
        task=section.name,
        score=round(section.points * share, 6),
        max_score=section.points,
        passed=verdict.passed and share > 0,
        mistakes=list(dict.fromkeys(finding.mistake for finding in findings if finding.mistake)),
        feedback="" if section.feedback == "score" else "\n".join(filter(None, lines)),
        lines=[place.location() for place in distinct.values()][:MOST_LINES],
        review=doubt or verdict.doubt or limit_met(verdict) or dated_line(verdict, diagnosis),
        edits=list(diagnosis.edits),
    )


def said(finding: Finding) -> str:
    return f"[{finding.mistake}] {finding.text}" if finding.mistake else finding.text


def doubt_about(passed: Verdict, diagnoses: dict[str, Diagnosis]) -> str | None:
    """A pass through a stand-in is doubtful where nothing shows that the helper was nearly right."""
    helpers = [(name, diagnoses[name]) for name in sorted(passed.attempts[0].helped_by) if name in diagnoses]
    names = " and ".join(name for name, d in helpers if not (d.named or d.has_merit or d.places))
    return f"It passes only with a stand-in for {names}, whose fault was not found." if names else None


def limit_met(verdict: Verdict) -> str | None:
    stopped = verdict.attempts[0].stopped if verdict.attempts else None
    reasons = {"time": "It ran past the time limit.", "memory": "It ran out of memory."}
    return reasons.get(stopped.limit) if stopped else None


def dated_line(verdict: Verdict, diagnosis: Diagnosis) -> str | None:
    """The student may have seen it run. So it may be right, unless its numbers show a known mistake."""
    dated = [error for attempt in verdict.attempts for error in attempt.errors() if error.is_dated]
    is_known = any(not found.places and found.mistake not in (None, "broadcast") for found in diagnosis.named)
    if verdict.passed or is_known or not dated:
        return None
    return str(Finding("It stops at a line that an older NumPy may run.", dated[0].places[-1:]))


def mutation(section: Section, roles: set[str], facts: Facts, passed: bool) -> Finding:
    slots = section.call.slots_named(facts.parameters)
    words = " and ".join(slot.word for slot in slots if slot.role in roles)
    text = f"It changes the caller's {words}; work on a copy."
    if section.mutation_penalty:
        text += f" That costs {section.mutation_penalty:.0%} of the task."
    elif passed:
        text += " That costs nothing here."
    return Finding(text, (), "mutates-input")


def partial_share(section: Section, verdict: Verdict, diagnosis: Diagnosis) -> float:
    """What failed work earns: the share for its mistakes, or that for its right results if it is more."""
    ids = [finding.mistake for finding in diagnosis.named]
    if verdict.broke_a_rule or "unfilled" in ids or not (section.partial or section.shares):
        return 0
    by_mistake = [section.shares.get(spelling(id or ""), section.partial) for id in ids]
    parts = section.call.parts
    right = max(([p for p in parts if is_right_in_part(a, p)] for a in verdict.attempts), key=len, default=[])
    by_result = [share for part in right if (share := share_of(section, part)) is not None]
    has_merit = diagnosis.has_merit or parts[0] in right
    return min(1, max(min(by_mistake, default=section.partial * has_merit * (not by_result)), sum(by_result)))


def share_of(section: Section, part: list[Result]) -> float | None:
    return next((section.shares[n] for result in part for n in result.names if n in section.shares), None)


def is_right_in_part(attempt: Attempt, part: list[Result]) -> bool:
    """Whether these results are right on every case, whatever the others are."""
    roles = [result.role for result in part]
    for key, outcome in zip(attempt.question.keys, attempt.outcomes):
        is_alone = outcome.misfit and part == attempt.question.section.call.parts[0] and len(part) == 1
        results = {roles[0]: outcome.returned} if is_alone else outcome.results or {}
        if key.case.tests_sampling and set(roles) <= set(COSTS):
            continue
        if not (set(roles) <= set(results) and key.accepts({role: results[role] for role in roles})):
            return False
    return not attempt.stopped
