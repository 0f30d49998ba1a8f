"""A mistake is charged once: a task that fails only through a wrong helper keeps its points."""

from collections.abc import Callable, Collection

from ..model import Section
from ..running.session import Session
from .question import Question
from .stand_ins import Oracle, StandIns
from .stubs import is_stub, is_unfilled
from .verdicts import Verdict, judge

CHARGED = "The mistake is charged there."


def charge_once(
    session: Session, verdicts: dict[str, Verdict], fresh: Callable[[Section], Question], oracle: Oracle
) -> None:
    """Judge again each task that may have failed only through a helper, with a stand-in for that helper.

    A stand-in replaces a real attempt only, or stubs and one-line calls of them would earn marks.
    This is done last, and on other cases, so no answer to a marked case enters the student's process.
    """
    failed = [session.assignment.sections[name] for name, verdict in verdicts.items() if not verdict.passed]
    for section in sorted(failed, key=lambda s: sum(uses(session, s, other) for other in failed)):
        helpers = [s for s in failed if not verdicts[s.name].passed and uses(session, section, s)]
        helpers = [helper for helper in helpers if not uses(session, helper, section)]
        first = verdicts[section.name]
        if not helpers:
            continue
        if is_unfilled(first.attempts[0], session.facts[section.name]):
            continue
        stubs = [helper for helper in helpers if is_stub(session, verdicts[helper.name])]
        attempted = [helper for helper in helpers if helper not in stubs]
        again = judge(session, fresh(section), StandIns(attempted, oracle)) if attempted else first
        blamed = " and ".join(sorted(again.attempts[0].helped_by))
        if blamed and again.passed:
            remark = f"It relies on your {blamed}, and is right once you mend that. {CHARGED}"
            verdicts[section.name] = again._replace(remark=remark)
        elif stubs:
            remark = f"It relies on your {' and '.join(s.name for s in stubs)}: write that first."
            verdicts[section.name] = first._replace(remark=remark)
        elif blamed:
            remark = f"It relies on your {blamed}, but is wrong even with a right {blamed} in its place."
            crashed_anew = again.attempts[0].errors() and not first.attempts[0].errors()
            if not crashed_anew:
                remark += f" What follows is said of it with a right {blamed}."
            verdicts[section.name] = (first if crashed_anew else again)._replace(remark=remark)


def pointing_elsewhere(session: Session, failed: Verdict, graded: Collection[str]) -> Verdict:
    """When only some tasks are graded, a failure may be the fault of one that is not."""
    others = [s for name, s in session.assignment.sections.items() if name not in graded and s.call.steps]
    if not (used := " and ".join(s.name for s in others if uses(session, failed.question.section, s))):
        return failed
    remark = f"It also relies on your {used}, which this run does not grade."
    if any(error.kind == "NameError" for each in failed.attempts for error in each.errors()):
        remark = f"It can call your {used} only if you define or copy that here too."
    return failed._replace(remark=f"{failed.remark}\n{remark}".strip())


def uses(session: Session, section: Section, helper: Section) -> bool:
    facts, assignment = session.facts[section.name], session.assignment
    if facts.problem:
        return False
    if len(helper.call.steps) > 1:
        return assignment.fitter(section) is helper
    passed = helper in assignment.suppliers(section).values()
    return passed or (helper is not section and bool(set(helper.call.steps[0].names) & set(facts.uses)))
