"""The account of one failed task: its mistakes, its faulty lines and its example, in words."""

import contextlib
from collections.abc import Sequence

from ..marking.attempt import Attempt
from ..marking.credit import Diagnosis, said
from ..marking.verdicts import Verdict
from ..model import FORBIDDEN, NOTHING, UNFIT, Facts, Failure, Finding, Limit, Place, Section
from ..running.session import LimitError, Session
from ..tasks.roles import argument_words
from .evidence import Evidence, Means, gather_evidence
from .examples import example, in_a_list
from .named import named_mistakes
from .remote import RemoteEditor


def diagnose(session: Session, verdict: Verdict, means: Means) -> Diagnosis:
    if verdict.problem:
        return Diagnosis(text=str(verdict.problem), places=verdict.problem.places)
    attempts, facts = likeliest_first(verdict.attempts), session.facts[verdict.question.section.name]
    if forbidden := [error for error in attempts[0].errors() if error.kind == FORBIDDEN]:
        return Diagnosis(text=crash(forbidden[0]), places=forbidden[0].places[-1:], attempt=attempts[0])
    attempt, named = (attempts[0], []) if attempts[0].stopped else named_mistakes(attempts, facts)
    is_template = any(finding.mistake == "unfilled" for finding in named)
    may_be_searched = not attempt.stopped or (attempt.stopped.limit == "time" and facts.has_while)
    evidence = Evidence(attempt)
    if may_be_searched and not (is_template and facts.is_blank):
        editor = RemoteEditor(session, verdict.question, verdict.stand_ins)
        others = [a for a in attempts if a is not attempt and a.layout.kind == attempt.layout.kind]
        with contextlib.suppress(LimitError):
            gather_evidence(evidence, editor, [attempt, *others], means)
    if is_template and not (evidence.is_whole and len(evidence.faults) == 1):  # and not just a leftover raise
        return Diagnosis(named, attempt=attempt)
    return account_of(evidence, reconciled(named, evidence), facts, session.assignment.memory_limit)


def account_of(evidence: Evidence, named: list[Finding], facts: Facts, memory_limit: int) -> Diagnosis:
    attempt, section = evidence.attempt, evidence.attempt.question.section
    if evidence.fixed and not evidence.faults and any(finding.mistake == "fixed-size" for finding in named):
        evidence.faults, evidence.trail = [Finding("", tuple(dict.fromkeys(evidence.fixed)))], None
    is_elsewhere = evidence.is_whole and facts.heading not in evidence.places  # whatever the names suggest
    swapped = [] if is_elsewhere else swapped_parameters(section, facts)
    if stopped := attempt.stopped:
        where = faulty_lines(evidence, named) or [f"  {place}" for place in stopped.places]
        lines = [] if swapped else [limit_reached(stopped.limit, section, memory_limit), *where]
        detail, stops = "", stopped.places
    else:
        error = attempt.outcomes[evidence.shown_case].error
        lines, stops = told(evidence, named), error.places if error and not evidence.elimination else ()
        table = evidence.elimination and evidence.elimination[1]
        names = () if swapped else facts.parameters
        detail = "" if error and error.kind == UNFIT else example(attempt, evidence.shown_case, names, table)
    places = [*(place for finding in swapped for place in finding.places), *(evidence.places or stops[::-1])]
    text = "\n".join(filter(None, [*lines, *(finding.text for finding in swapped)]))
    return Diagnosis(named, text, detail, places, evidence.edits, evidence.has_merit, attempt)


def likeliest_first(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Lists go last if the work cannot run on them, and arrays cure that."""

    def wants_arrays(attempt: Attempt) -> bool:
        return bool(attempt.errors()) and all(e.wants_arrays for e in attempt.errors())

    on_arrays = [attempt for attempt in attempts if attempt.layout.kind != "plain"]
    if not on_arrays or wants_arrays(on_arrays[0]):
        return list(attempts)
    return sorted(attempts, key=lambda attempt: attempt.layout.kind == "plain" and wants_arrays(attempt))


def reconciled(named: list[Finding], evidence: Evidence) -> list[Finding]:
    """The mistakes that the numbers name, less those that a mend disproves; or else those that edits name.

    A name earns credit, so an edit gives one only to work that has merit.
    """
    of_edits = {fault.mistake: fault for fault in reversed(evidence.faults) if fault.mistake}
    if evidence.is_whole:  # a wrong axis, too, is right for one size only
        named = [f for f in named if f.mistake not in {"unfilled", "fixed-size"} - set(of_edits)]
    if not evidence.has_merit or any(finding.mistake for finding in named):
        return named
    return [*named, *reversed(of_edits.values())]


def told(evidence: Evidence, named: list[Finding]) -> list[str]:
    """What is said of work that gave a wrong result, or crashed."""
    outcome = evidence.attempt.outcomes[evidence.shown_case]
    rest = what_is_left(evidence)
    quoted = {finding.places[0] for finding in [*evidence.faults, *rest] if finding.places}
    if error := outcome.error:
        if evidence.faults:  # the faulty line says more than the way to the crash does
            untold = tuple(place for place in error.places[-1:] if place not in quoted)
            lacks_data = error.kind == "NameError" and not (untold or error.cause)  # which it need not use
            cause = None if error.cause in quoted else error.cause
            error = error._replace(places=untold, hint="" if lacks_data else error.hint, cause=cause)
        first = crash(error)
        quoted.update(error.places, [error.cause] if error.cause else [])
    elif named or evidence.faults or rest:
        first = outcome.misfit or ""
    else:
        first = returns_nothing(evidence.attempt) or outcome.misfit or "The result is wrong."
    stop = [f"  {place}" for place in evidence.stops[:1] if place not in quoted and not evidence.faults]
    return [first, *faulty_lines(evidence, named), *map(str, rest), *stop]


def faulty_lines(evidence: Evidence, findings: Sequence[Finding]) -> list[str]:
    """Each faulty line, with what kind of thing is wrong there unless a finding has said so."""
    named = {f.mistake for f in findings if f.mistake and not f.places and len(evidence.faults) == 1}
    by_line: dict[Place, list[str]] = {}
    for fault in evidence.faults:
        first, *repeats = fault.places
        words = said(fault) if fault in findings else fault.text
        words = "" if fault.mistake in named else words
        lines = sorted({place.line for place in repeats if place.unit == first.unit} - {first.line})
        again = f"The same goes for line{'s' if lines[1:] else ''} {in_a_list(lines)}." if lines else ""
        by_line.setdefault(first, []).extend(filter(None, [words, again]))
    return [f"{place}\n  {' '.join(dict.fromkeys(words))}".rstrip() for place, words in by_line.items()]


def what_is_left(evidence: Evidence) -> list[Finding]:
    """What is known besides the faults that edits show."""
    mended = [fault.places[0] for fault in evidence.faults if fault.text]
    if evidence.elimination:
        finding, _ = evidence.elimination
        return [finding._replace(places=()) if mended else finding]
    if mended and evidence.stops and evidence.stops[0] not in mended:
        return [Finding("Once that is mended, it stops here:", tuple(evidence.stops))]
    trail = [evidence.trail] if evidence.trail and evidence.trail.places[0] not in mended else []
    return [Finding("That is not the only fault."), *trail] if mended and not evidence.is_whole else trail


def limit_reached(limit: Limit, section: Section, memory_limit: int) -> str:
    return {
        "time": f"It does not end within the time limit of {section.time_limit:g} s.",
        "memory": f"It ran out of memory: the limit is {memory_limit} MB.",
        "exit": "It ended Python, or crashed it, before it returned.",
    }[limit]


def crash(error: Failure) -> str:
    message = error.message if error.kind in (FORBIDDEN, UNFIT) else f"It raised {error.message}"
    cause = f"  {error.cause}" if error.cause else ""
    return "\n".join(filter(None, [message, *(f"  {place}" for place in error.places), error.hint, cause]))


def returns_nothing(attempt: Attempt) -> str:
    call = attempt.question.section.call
    if len(call.steps) == 1 and all(outcome.returned == NOTHING for outcome in attempt.outcomes):
        return "It returns None. A `return` is missing or is not reached, as when an `except` hides an error."
    return ""


def swapped_parameters(section: Section, facts: Facts) -> list[Finding]:
    """Whether the names of the student's parameters suggest another order than the call's."""
    slots = section.call.steps[-1].slots
    if len(section.call.steps) > 1 or any(slot.keyword or slot.role == "A" for slot in slots):
        return []
    words, names = [slot.word.lower() for slot in slots], list(map(str.lower, facts.parameters))
    roles = [(slot.role or "").removesuffix("_new") for slot in slots]  # two tables share their spellings
    spellings = [[word, *argument_words(role)] for word, role in zip(words, roles)]
    is_reordered = names != words and sorted(names) == sorted(words)
    for name, own in zip(names, spellings):
        if is_reordered or (name not in own and any(name in other for other in spellings)):
            call, written = section.call.heading(facts.name), ", ".join(facts.parameters)
            places = (facts.heading,) if facts.heading else ()
            return [Finding(f"It is called as {call}, but its parameters are ({written}).", places)]
    return []
