"""A line such as `μ = …` may give a name, or may report a result. Only the rest of the page can tell."""

from collections.abc import Sequence
from dataclasses import replace

from derivations.checker.judging.outcomes import Holds, Obstacle, Stated, Step, Unread
from derivations.checker.outline.cues import Cue
from derivations.checker.outline.looks import is_setting
from derivations.checker.outline.roles import Role
from derivations.engine import expressions as e


def without_loose_results(steps: Sequence[Step]) -> list[Step]:
    """It stays a definition if it is announced as one, or if the problem or a line that holds uses it."""
    used = {each.name for step in steps for each in e.find(e.Named, *_relied_on(step))}
    return [
        replace(step, verdict="unreadable", outcome=Unread(Obstacle.LOOSE_RESULT))
        if (name := _unannounced_name(step)) and name not in used
        else step
        for step in steps
    ]


def _relied_on(step: Step) -> Sequence[e.Expr]:
    match step.outcome:
        case Holds(claim, at_optimum_of=cost):
            return [*e.sides(claim), *filter(None, [cost])]
        case Stated(_, subjects) if not _unannounced_name(step):
            return subjects
    return ()


def _unannounced_name(step: Step) -> str:
    chain = step.chain
    if not (chain and step.statement and step.role is Role.DEFINITION and isinstance(step.outcome, Stated)):
        return ""
    is_announced = chain.row.lead == "let" or chain.sides[1].sign == ":=" or Cue.DEFINES in chain.cues
    is_announced |= chain.row.setting == "prose"  # it may be no mathematics at all
    is_announced |= len(chain.trees) > 2 and chain.trees[1].kind == "derivative"  # H = ∇²J = …
    named = step.statement.named
    return named.name if not (is_announced or is_setting(chain)) and isinstance(named, e.Named) else ""
