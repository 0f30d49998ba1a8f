"""From a solution to the text of its assignment file."""

import ast
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ...errors import LinRegError
from ..assignment.calls import how_to_supply
from ..assignment.effects import why_idle
from ..assignment.file import Assignment, path_from
from ..assignment.keys import FORMAT
from ..marking.answer_key import NoAnswerError, surveyed
from ..marking.survey import Reach
from ..model import OWN, Call, Section, Step
from ..running.confinement import confinement_for
from ..running.session import solution_session
from ..tasks import TASKS
from ..tasks.cases import Case
from ..tasks.kinds import KINDS
from ..work.sources import Flaw, Source
from ..work.submission import Submission, is_notebook, submission_at
from .built_in import Recogniser
from .definitions import Class, definitions, question_in
from .guesses import BOTH_WAYS, call_text, readings, varied
from .own import OwnTask
from .promises import has_one_feature, kept_as_given, stated_bounds
from .starter import Heading, renamed
from .targets import FITS, Target, calls_in, is_private, label, targets_in
from .trials import SEED, Keys, StalledError, Trials

SHARED = ("scale", "arrays", "columns", "ones_column")  # written once, if all sections that use one agree
NO_MARKERS = "There is no handout, since no answer stands between BEGIN SOLUTION and END SOLUTION."
MOST_FUNCTIONS = 100
ON_TRIAL = ("0.5, 0.8", "2, 3")  # values for an input that the instructor has yet to give

Statements = list[tuple[ast.stmt, list[str]]]  # each with the lines that it stands among


@dataclass
class Draft:
    sections: dict[str, Keys] = field(default_factory=dict)
    remarks: dict[str, list[str]] = field(default_factory=dict)  # on each section
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by the function's name
    unknown: dict[str, list[str]] = field(default_factory=dict)  # the parameters that a section must supply
    headings: dict[str, Heading] = field(default_factory=dict)
    shared: Keys = field(default_factory=dict)
    cases: dict[str, list[Case]] = field(default_factory=dict)  # of each own task
    reaches: dict[str, Reach] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # that the assignment names, such as goals
    troubles: list[str] = field(default_factory=list)  # in running the solution

    def why_empty(self, most: int, others: Sequence[str] = ()) -> str:
        """The first few reasons, on one line."""
        reasons = [*(f"{name}: {why}" for name, why in self.left_out.items()), *others]
        return " ".join(". ".join(reasons[:most]).split())

    def text(self, solution: Path, folder: Path, finished: bool = False) -> str:
        """The assignment file, to be kept in `folder`. If `finished`, any number fills an unknown input."""
        title = " ".join(folder.resolve().name.split())
        head = {"format": FORMAT, "title": title, "solution": path_from(folder, solution), **self.shared}
        offers = ["# partial = 0.5", "# To fail work that changes its arguments:", "# mutation_penalty = 1"]
        blocks = [["[assignment]", *(f"{key} = {value}" for key, value in head.items()), *offers]]
        for name, keys in self.sections.items():
            lines = [*(f"# {remark}" for remark in self.remarks.get(name, [])), f"[{name}]"]
            lines += [f"{key} = {value}" for key, value in keys.items() if key != "points"]
            lines += [f"input.{w} = 1" if finished else f"# input.{w} = " for w in self.unknown.get(name, [])]
            blocks.append([*lines, f"points = {keys.get('points', 1)}"])
        blocks.append([f"# {name} is left out: {why.splitlines()[0]}" for name, why in self.left_out.items()])
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def draft(solution: Path, only: Sequence[str] = (), sandbox: bool | None = None) -> Draft:
    """`only` names the functions, classes or methods to set. By default it is all that can be."""
    result = Draft()
    statements, flaws = read_solution(submission_at(solution))
    found = definitions(statements)
    targets, result.left_out = targets_in(found, only)
    result.headings = headings_in(statements)
    if not targets:
        others = [*(str(flaw.finding) for flaw in flaws), *([NO_MARKERS] if is_notebook(solution) else [])]
        raise LinRegError(f"{solution} defines no function to set. {result.why_empty(3, others)}".strip())
    if len(targets) > MOST_FUNCTIONS:
        raise LinRegError(f"{solution} has over {MOST_FUNCTIONS} functions: name those to set with --only")
    result.left_out |= {name: str(flaw.finding) for flaw in flaws for name in sorted(flaw.names - set(found))}
    draft_functions(result, targets, Assignment("", "", 512, {}, solution), statements, sandbox)
    if not result.sections:
        raise LinRegError(f"no function of {solution} can be set. {result.why_empty(5)}")
    return result


def draft_functions(
    result: Draft, targets: list[Target], assignment: Assignment, statements: Statements, sandbox: bool | None
) -> None:
    """Run the solution that the assignment names, and add a section for each target that can have one."""
    if not targets:
        return
    sections = list(map(placeholder, targets))
    assignment.sections.update({section.name: section for section in sections})
    imports = " ".join(ast.unparse(n) for n, _ in statements if isinstance(n, ast.Import | ast.ImportFrom))
    with solution_session(assignment, sections, confinement_for(sandbox)) as session:
        trials = Trials(session, bool(re.search("numpy|pylab|pandas|scipy", imports)))
        Drafter(trials, result).settle_all(targets)
    share_keys(result, trials.accepted)


def read_solution(work: Submission) -> tuple[Statements, list[Flaw]]:
    """The solution's statements, and what could not be read."""
    with tempfile.TemporaryDirectory(prefix="linreg-") as name:
        code = work.unpack(Path(name), [])
        if not code:
            raise LinRegError(work.why_no_code())
        sources = [Source(Path(path), Path(name, path)) for path in ([work.main] if work.main else code)]
    flaws = [flaw for source in sources for flaw in source.flaws if flaw.names or not source.nodes]
    sources += [written for source in sources for written in source.written.values()]
    return [(node, source.lines[unit]) for source in sources for unit, node in source.nodes], flaws


def headings_in(statements: Statements) -> dict[str, Heading]:
    """What the solution lends to the starter file, under the names that `starter` looks for."""
    found = definitions(statements)
    headings = {}
    for node, lines in statements[:1]:
        headings[""] = Heading([], question_in(ast.Module([node], []), lines))
    for steps in calls_in(found):
        headings[label(steps)] = steps[-1].heading()
        headings |= {f"{step.name}.__init__": step.heading() for step in steps[:-1]}
    return headings | {name: Heading([], c.docstring) for name, c in found.items() if isinstance(c, Class)}


def placeholder(target: Target) -> Section:
    """Enough of a section for the loader to find the function."""
    steps = tuple(Step((step.name,), ()) for step in target.steps)
    return Section(target.name, OWN, Call(steps, (), OWN), question=target.question)


class Drafter:
    def __init__(self, trials: Trials, result: Draft) -> None:
        self.trials, self.result, self.recogniser = trials, result, Recogniser(trials)

    def settle_all(self, targets: list[Target]) -> None:
        """Built-in tasks come first, since the others follow their conventions and may be handed them."""
        waiting, fits = [], {t.name: [fit for fit in targets if fit.is_needed_by(t)] for t in targets}
        for target in sorted(targets, key=lambda t: sum(len(step.parameters) for step in t.steps)):
            follows_fit = fits[target.name] and "predict" in target.name
            if problem := self.trials.session.facts[target.name].problem:
                self.result.left_out[target.label] = str(problem)
            elif follows_fit or not self.accept(target, self.as_built_in):
                waiting.append(target)
        for target in waiting:
            known_first = sorted(
                fits[target.name], key=lambda fit: (fit.name not in self.trials.accepted, fit.name != "fit")
            )
            if any(target in fits[other.name] for other in waiting) and not shows_its_result(target):
                self.result.left_out[target.label] = "it is graded through the methods that follow it"
            elif known_first:
                self.accept(target.after(known_first[0]), partial(self.after_fitting, known_first[0]))
            else:
                self.accept(target, self.as_own)
        order = [target.name for target in targets]
        self.result.sections = dict(sorted(self.result.sections.items(), key=lambda s: order.index(s[0])))
        self.narrow_to_one_feature()

    def accept(self, target: Target, find: Callable[[Target], Keys | None]) -> bool:
        self.trials.stalls = self.trials.runs = 0
        try:
            keys = find(target)
        except StalledError:
            self.result.left_out[target.label] = "it runs past a limit of time or memory"
            return False
        except LinRegError as error:
            remarks = self.result.remarks.get(target.name, [])
            self.result.left_out[target.label] = ". ".join([str(error), *remarks])
            return False
        on_trial = {f"input.{name}": "1" for name in self.result.unknown.get(target.name, [])}
        if keys and not self.trials.section(target.name, keys | on_trial):
            self.result.left_out[target.label] = f"no call fits it. The nearest is {keys['call']}"
            self.result.unknown.pop(target.name, None)
            return False
        if keys:
            self.result.left_out.pop(target.label, None)
            keys = keys | self.about_changes(target, keys | on_trial)
            self.result.sections[target.name] = keys
            self.result.remarks.setdefault(target.name, []).extend(remarks_on(target, keys))
            if section := self.trials.section(target.name, keys):
                self.trials.accepted[target.name] = section
        return bool(keys)

    def docstring(self, target: Target) -> str:
        """All that is said about the call: in the file, in the class, and in each step."""
        owners = ["", target.steps[0].name] if target.steps[1:] else [""]
        above = [self.result.headings[name].docstring for name in owners if name in self.result.headings]
        return ". ".join([*above, *(step.docstring() for step in target.steps)])

    def about_inputs(self, target: Target, keys: Keys) -> Keys:
        if not (section := self.trials.section(target.name, keys)):
            return {}
        slots = renamed(section, [step.heading() for step in target.steps]).call.slots
        bounds = ", ".join(stated_bounds(self.docstring(target), section, [slot.word for slot in slots]))
        promised = {"bounds": bounds} if bounds else {}
        is_open = "X" in section.call.roles and section.call.form != "line" and not section.features
        if is_open and has_one_feature(target.steps[-1].docstring()):
            promised["features"] = "1"
        return promised

    def about_changes(self, target: Target, keys: Keys) -> Keys:
        """The key for a docstring that forbids changing the arguments. If it may spare θ, a remark asks."""
        words = kept_as_given(self.docstring(target))
        named = words & {parameter.name for step in target.steps for parameter in step.parameters}
        is_all = any(re.fullmatch("(input|argument|array)s?", word) for word in words)
        section = self.trials.section(target.name, keys)
        if not (section and (named or is_all)):
            return {}
        remarks = self.result.remarks.setdefault(target.name, [])
        if not is_all and any(slot.role == "theta" and slot.word not in named for slot in section.call.slots):
            remarks.append("Should work that changes any argument fail? Then add mutation_penalty = 1.")
            return {}
        remarks.append("Its docstring forbids changing the arguments, so work that changes one fails.")
        return {"mutation_penalty": "1"}

    def as_built_in(self, target: Target) -> Keys | None:
        if keys := self.recogniser.recognise(target, self.docstring(target)):
            reach = self.recogniser.reach
            flags = [p for step in target.steps for p in step.parameters if varied(p) == BOTH_WAYS]
            if flags and reach.needed - reach.taken:  # only an own task is tried with a flag both ways
                return None
            self.result.reaches[target.name] = reach
            return keys | self.about_inputs(target, keys)
        if self.recogniser.near_miss:
            self.result.remarks[target.name] = [self.recogniser.near_miss]
        return None

    def after_fitting(self, fit: Target, target: Target) -> Keys:
        """A method that is called on the fitted model."""
        if not (fitter := self.trials.accepted.get(fit.name)) or TASKS[fitter.task].main != "theta":
            return self.as_own(target)
        method = target.steps[-1:]
        last = call_text(method, readings(method, OWN)[0], OWN, fitter.call.form == "line")
        fit_call = self.result.sections[fit.name]["call"].partition(" ->")[0]
        keys = {"task": "predict", "call": f"{fit_call}.{last} -> predictions"}
        if agreed := self.recogniser.agreed(target.name, keys):
            self.result.reaches[target.name] = self.recogniser.reach
            return agreed
        return self.as_own(target, (fitter, self.result.sections[fit.name]))

    def as_own(self, target: Target, fitter: tuple[Section, Keys] | None = None) -> Keys:
        own = OwnTask(self.trials, target, fitter)
        if own.unknown:
            self.result.unknown[target.name] = own.unknown
        keys = own.keys()
        if not own.unknown:
            keys |= self.about_inputs(target, keys)
            self.result.reaches[target.name] = self.survey(target, keys)
            return keys
        for values in ON_TRIAL:
            on_trial = {f"input.{name}": values for name in own.unknown}
            with suppress(NoAnswerError):
                promised = self.about_inputs(target, keys | on_trial)
                self.survey(target, keys | on_trial | promised, unknown=on_trial)
                return keys | promised
        return keys

    def survey(self, target: Target, keys: Keys, unknown: Iterable[str] = ()) -> Reach:
        """Keep the task's cases for the starter, which says nothing of an `unknown` input."""
        if not (section := self.trials.section(target.name, keys)):
            raise NoAnswerError(target.name, f"no call fits it. The nearest is {keys['call']}")
        ordinary, survey = surveyed(self.trials.session, section, SEED)
        odd, reach = survey.odd_cases()
        blank = dict.fromkeys(role.lower() for role in unknown)
        self.result.cases[target.name] = [case.having(**blank) for case in ordinary + odd]
        return reach

    def narrow_to_one_feature(self) -> None:
        """Beside `compute_cost_multi`, `compute_cost` is for one feature, even if the solution takes more."""
        for name, keys in self.result.sections.items():
            wide, section = self.trials.accepted.get(f"{name}_multi"), self.trials.accepted.get(name)
            if wide and section and wide.task == section.task and section.call.form != "line":
                keys.setdefault("features", "1")


def shows_its_result(fit: Target) -> bool:
    """Whether a method returns something, or its docstring names each public attribute that it sets."""
    public = {name for name in fit.attributes if not is_private(name)}
    said = set(re.findall(r"\w+", fit.steps[-1].docstring()))
    return fit.steps[-1].gives_a_value or (bool(public) and public <= said)


def remarks_on(target: Target, keys: Keys) -> Iterator[str]:
    left, _, right = keys["call"].partition("->")
    for step, inside in zip(target.steps, re.findall(r"\((.*?)\)", left)):
        arguments = [word.strip() for word in inside.split(",") if word.strip()]
        by_place = sum("=" not in word for word in arguments)
        named = {word.partition("=")[0] for word in arguments}
        if idle := [p.name for p in step.parameters[by_place:] if p.name not in named]:
            yield f"{step.name} is tried with its default for {', '.join(idle)}."
    unseen = [f".{n}" for n in target.attributes if not is_private(n) and not re.search(rf"\.{n}\b", right)]
    if unseen and FITS.search(target.steps[-1].name):
        yield f"What it keeps in {', '.join(unseen)} is not looked at."
    if keys["task"] == OWN and re.search("stoch|sgd|mini", target.name):
        yield "It passes only with the examples in the solution's order."
    if "order" in keys:
        yield "It takes the examples in order, so work that shuffles fails. To allow that, set order = any."
    elif "order" in TASKS[keys["task"]].keys.split():
        yield "Work passes with the examples in any order."
    if "features" in keys:
        yield f"It is tried with features = {keys['features']} only. If it takes any number, delete that key."
    if "leave_out" in keys:
        kinds = " or ".join(KINDS[name].words for name in keys["leave_out"].split(", "))
        yield f"It fails on an input with {kinds}, so students get none."
    if "_" in right.replace(",", " ").split():
        yield "A result written as _ is none that the task knows, and is not looked at."


def share_keys(result: Draft, accepted: dict[str, Section]) -> None:
    """Move to [assignment] each convention on which all the sections that depend on it agree."""
    for key in SHARED if not result.unknown else ():
        users = [n for n, s in accepted.items() if key in result.sections[n] or not why_idle(s, key, "never")]
        users = [name for name in users if accepted[name].task == accepted[name].call.solves]
        values = {result.sections[name].get(key) for name in users}
        if len(users) > 1 and len(values) == 1 and (value := values.pop()):
            result.shared[key] = value
            for name in users:
                del result.sections[name][key]


def advice(result: Draft) -> Iterator[str]:
    for name, words in result.unknown.items():
        yield from (f"[{name}] {how_to_supply(word)}." for word in words)
