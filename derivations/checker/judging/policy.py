"""From what was found to a verdict. This is the only place where a line is called wrong."""

from derivations.checker.judging.outcomes import Fails, Holds, Outcome, Slip, Stated, Unread
from derivations.checker.outline.roles import Role

STATED, HOLDING, WRONG = ("defined", "assumed"), ("proved", "checked"), ("refuted", "ill-shaped")
UNSURE = ("doubtful", "unreadable")

_ASSUMED = (Role.PREMISE, Role.CONDITION, Role.ANSWER)
# A writer can mean these, and leave it unsaid.
_MAY_BE_MEANT = (Slip.NEEDS_SYMMETRY, Slip.OTHER_COST, Slip.NOT_YET_ZERO, Slip.CANCELLED)


def verdict(outcome: Outcome, is_declared: bool) -> str:
    """The problem `is_declared` if it is written for the checker, so that nothing is left to the prose."""
    match outcome:
        case Stated(role):
            return "assumed" if role in _ASSUMED else "defined"
        case Holds():
            return "proved" if outcome.is_proved else "checked"
        case Unread():
            return "unreadable"
        case Fails() if outcome.strangers and not outcome.hint:
            return "unreadable"
        case Fails() if _is_safe_to_accuse(outcome, is_declared):
            return "ill-shaped" if outcome.clash else "refuted"
    return "doubtful"


def _is_safe_to_accuse(failure: Fails, is_declared: bool) -> bool:
    if failure.doubts or failure.strangers:
        return False
    if is_declared:
        return True
    is_explained = failure.hint is not None and failure.hint.slip not in _MAY_BE_MEANT
    return failure.is_witnessed and (is_explained or failure.is_central)
