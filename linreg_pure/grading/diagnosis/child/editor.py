"""The requests of the search: open a version of the work, try edits on it, describe them, follow its values.

A version is the work with some edits made. The grader knows versions and edits only by their numbers.
"""

import ast
import contextlib
import gc
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any, NamedTuple

from ...model import HANDED_OUT, Arguments, Finding, Outcome, Place
from ...running.child.caller import Caller
from ...work.functions import Function, reached, restored, with_trees
from ...work.loaded import everywhere
from ...work.rewriting import rewritten
from ...work.trees import (
    LOOP,
    ancestors,
    callee,
    changed,
    deep,
    indices_of,
    is_entry,
    is_int,
    parents_in,
    within,
)
from ...work.turns import TURN, Turns, counted, only_displays, with_counted_comprehensions
from ..rules.catalogue import edits_in
from ..rules.edit import Edit
from ..rules.scope import Run, Scope
from ..rules.watching import MOST_EVENTS, SEEN, Made, Recorder, Site, State, TableRecorder, Watcher, small
from .differences import differences

MOST_EDITS = 3000  # of one version
# Work is counted in tries of a small function. These are as much work as one such try:
TURNS_IN_A_TRY = 25  # turns of a loop
VALUES_IN_A_TRY = 300  # values computed
NODES_IN_A_TRY = 3  # nodes of a tree watched, and their edits listed
OPERATIONS = (ast.BinOp, ast.AugAssign, ast.comprehension, ast.Call, *LOOP)
IDLE_CALLS = ("len", "range", "print", "zeros", "copy", "array", "float", "append")


class Edited(NamedTuple):
    """How the grader names a version: the number of one that it has opened, and one more edit of that."""

    number: int = 0
    edit: int | None = None


class Sample(NamedTuple):
    """A case to call the work on."""

    arguments: Arguments
    seed: int
    turns: int  # of loops, after which it is taken to be endless
    is_odd: bool


class Searched(NamedTuple):
    """One of the student's functions that the task reaches."""

    heading: Place
    last: int  # its last line
    is_sound: bool  # whether it was given, or has passed a task of its own. Then it is left alone
    fixed: list[Place]  # the lines that name a column or a parameter by number


class Opened(NamedTuple):
    number: int
    costs: list[float]  # of its edits, the cheapest first
    work: int


class Tried(NamedTuple):
    outcomes: list[Outcome]  # many edits give the same, so each is sent once
    rows: list[list[int]]  # for each edit, which of those it gives on each sample; none if it is not Python
    work: int


class Described(NamedTuple):
    faults: list[Finding]  # one for each edit, for the student
    rewritten: list[tuple[Place, str]]  # the old lines and the new ones, for the instructor
    operations: tuple[int, int]  # how much the code computes, before and after


class Followed(NamedTuple):
    made: list[Made]  # every value that a statement makes on one case; or none, if there are too many
    idle: list[Place]  # its loops, if none of them makes a turn
    outcome: Outcome


class Version:
    """`tree` holds a definition for each function, and `history` each edit with its older version."""

    def __init__(self, tree: ast.Module, history: list[tuple["Version", Edit]]) -> None:
        self.tree: ast.Module = deep(tree)  # an edit may have put one node in two places
        self.definitions: list[Any] = self.tree.body
        self.history, self.parents = history, parents_in(self.tree)
        self.edits: list[Edit] = []
        self.codes: dict[tuple[ast.AST, bool], CodeType] = {}
        self.turns, self.weight = 0, 1  # what a try may take, and what it is charged
        self.is_silent = True  # whether a quick try may leave out the printing

    def tree_after(self, number: int | None) -> ast.Module:
        return self.tree if number is None else changed(self.tree, self.parents, self.edits[number].changes)

    def after(self, number: int | None) -> "Version":
        made = [] if number is None else [(self, self.edits[number])]
        return Version(self.tree_after(number), self.history + made)


@contextlib.contextmanager
def uncollected() -> Iterator[None]:
    """Trees are made by the thousand, and each would bring the garbage collector nearer to a full round."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Editor:
    """Its first request is `begin`."""

    def __init__(self, caller: Caller) -> None:
        self.caller, self.turns = caller, Turns()

    def begin(self, sound_sections: list[str]) -> list[Searched]:
        """Find the functions to edit."""
        job, work = self.caller.job, self.caller.work
        sound = [value for value in self.graded(sound_sections) if not isinstance(value, type)]
        functions = reached(self.graded([job.section, *(a.value for a in job.passed.values())]), work.text_of)
        self.functions = with_trees(functions, work.text_of)
        if not any(function.live is functions[0] for function in self.functions):
            return []  # edits of its helpers alone would blame them for its faults
        given = [
            f
            for f in self.functions
            if f.lines[0].startswith(HANDED_OUT) and f.unit != self.functions[0].unit
        ]
        self.sound = [function for function in self.functions if function.live in sound or function in given]
        self.trusted = reached(sound, work.text_of)  # their helpers are right at least for them
        trees = [rewritten(function.tree, guarded=False) for function in self.functions]
        trees = [
            with_counted_comprehensions(t) if f in self.sound else t for f, t in zip(self.functions, trees)
        ]
        self.versions = [Version(ast.Module(trees, []), [])]
        return list(map(self.searched, self.functions))

    def searched(self, f: Function) -> Searched:
        fixed = list(map(f.place, fixed_indices(f.tree)))
        return Searched(f.place(f.source), f.source.end_lineno or 0, f in self.sound, fixed)

    def graded(self, sections: list[str]) -> list[Any]:
        return [self.caller.function(section) for section in sections if section in self.caller.work.homes]

    def version(self, edited: Edited) -> Version:
        return self.versions[edited.number].after(edited.edit)

    @contextlib.contextmanager
    def editing(self) -> Iterator[None]:
        with restored(self.functions), everywhere(**{TURN: self.turns}):
            yield

    def outcome(self, sample: Sample, turns: int) -> Outcome:
        self.turns.allow(turns)
        return self.caller.outcome(sample.arguments, sample.seed, is_edited=True)

    def watch(self, version: Version, watcher: Watcher, sample: Sample) -> Outcome:
        with self.editing(), everywhere(**{SEEN: watcher}):
            for function, tree in zip(self.functions, version.definitions):
                watched = tree if function in self.sound else watcher.watched(function, tree)
                function.live.__code__ = function.compiled(counted(watched))
            return self.outcome(sample, sample.turns)

    @uncollected()
    def open(self, edited: Edited, sample: Sample, counts: dict[int, str], long_shots: bool) -> Opened:
        """Watch a version on one case, and list the edits of it that are worth trying."""
        version, watcher = self.version(edited), Watcher()
        error = self.watch(version, watcher, sample).error
        has_ended = self.turns.taken <= sample.turns
        version.turns = 3 * self.turns.taken + 100 if has_ended else sample.turns // 3
        version.weight = 1 + has_ended * watcher.clock // VALUES_IN_A_TRY
        crashed_at = {(place.unit, place.line) for place in error.places} if error else set()
        job = self.caller.job
        run = Run(
            self.functions, version.parents, watcher, crashed_at, counts, job, long_shots, sample.is_odd
        )
        version.edits = sorted(self.edits_of(version, run), key=lambda edit: edit.cost)[:MOST_EDITS]
        self.versions.append(version)
        work = len(version.parents) // NODES_IN_A_TRY + 5 * watcher.clock // VALUES_IN_A_TRY
        return Opened(len(self.versions) - 1, [edit.cost for edit in version.edits], work)

    def edits_of(self, version: Version, run: Run) -> Iterator[Edit]:
        """An edit costs more in code that there is reason to trust."""
        for function, tree in zip(self.functions, version.definitions):
            if function in self.sound or tree.body[0] not in run.watcher.first:
                continue
            scope = Scope(function, tree, run)
            version.is_silent &= not any(map(only_displays, scope.crashed))
            is_generator = any(isinstance(node, ast.Yield) for node in scope.expressions)  # often handed out
            trust = 2.5 * (function.live in self.trusted) + 2 * is_generator
            for edit in edits_in(scope):
                is_elsewhere = bool(run.crashed_at) and not scope.crashed_in(edit.faulty[0])
                extra = trust + 0.6 * is_elsewhere
                yield edit._replace(cost=round(edit.cost + extra, 2)) if extra else edit

    @uncollected()
    def tries(self, number: int, edits: Sequence[int | None], samples: list[Sample], is_quick: bool) -> Tried:
        """Each edit on each sample. A quick try has few turns, and overlooks forbidden calls."""
        version = self.versions[number]
        turns = version.turns if is_quick else max(sample.turns for sample in samples)
        distinct: dict[str, tuple[int, Outcome]] = {}
        rows: list[list[int]] = []
        work = 0
        with self.editing():
            for edit in edits:
                rows.append(row := [])
                for sample in samples if self.install(version, edit, is_quick) else ():
                    outcome = self.outcome(sample, turns)
                    row.append(distinct.setdefault(repr(outcome), (len(distinct), outcome))[0])
                    work += version.weight + min(self.turns.taken, turns) // TURNS_IN_A_TRY
                    if self.turns.taken > turns:  # the other cases are not waited for
                        row += row[-1:] * (len(samples) - len(row))
                        break
        return Tried([outcome for _, outcome in distinct.values()], rows, work)

    def install(self, version: Version, number: int | None, is_quick: bool) -> bool:
        """Put an edit into the live functions, if it makes Python."""
        try:
            trees: list[Any] = version.tree_after(number).body
            for function, tree, unchanged in zip(self.functions, trees, version.definitions):
                if not (code := version.codes.get((tree, is_quick))):
                    guarded = rewritten(deep(tree), True) if self.caller.job.forbid and not is_quick else tree
                    code = function.compiled(counted(guarded, version.is_silent and is_quick))
                if tree is unchanged:
                    version.codes[tree, is_quick] = code
                function.live.__code__ = code
        except (SyntaxError, ValueError, TypeError, LookupError):
            return False
        return True

    def describe(self, edited: Edited) -> Described:
        version = self.version(edited)
        faults = [
            Finding(
                edit.words, tuple(dict.fromkeys(self.at(old, node) for node in edit.faulty)), edit.mistake
            )
            for old, edit in version.history
        ]
        lines = [
            (Place(function.unit, line, old), new)
            for function, tree in zip(self.functions, version.definitions)
            if function not in self.sound
            for line, old, new in differences(function, tree)
        ]
        return Described(faults, lines, (self.operations(self.versions[0]), self.operations(version)))

    def at(self, version: Version, node: ast.AST) -> Place:
        *_, definition, _ = [node, *ancestors(node, version.parents)]
        return self.functions[version.definitions.index(definition)].place(node)

    def operations(self, version: Version) -> int:
        trees = [tree for f, tree in zip(self.functions, version.definitions) if f not in self.sound]
        nodes = [node for tree in trees for node in within(tree) if isinstance(node, OPERATIONS)]
        return sum(callee(node) not in IDLE_CALLS for node in nodes)

    def follow(self, edited: Edited, sample: Sample) -> Followed:
        recorder, version = Recorder(), self.version(edited)
        outcome = self.watch(version, watcher := Watcher(recorder.see), sample)
        loops = [node for node in watcher.first if isinstance(node, LOOP)]
        idle = [] if any(loop.body[0] in watcher.first for loop in loops) else loops
        made = recorder.events if len(recorder.events) < MOST_EVENTS else []
        return Followed(made, [self.at(version, loop) for loop in idle], outcome)

    def values(self, sample: Sample) -> list[Any]:
        """The distinct values of all expressions on one case, or the first of them if there are too many."""
        found: dict[str, Any] = {}

        def see(site: Site, value: Any) -> None:
            if len(found) < MOST_EVENTS:
                found.setdefault(repr(numbers := small(value)), numbers)

        self.watch(self.versions[0], Watcher(see), sample)
        return list(found.values())

    def states(self, sample: Sample, rows: int) -> list[State]:
        """How the tables with this many rows change on one case; or nothing, if they change too often."""
        tables = TableRecorder(rows)
        self.watch(self.versions[0], Watcher(tables.see), sample)
        return tables.states if len(tables.states) < MOST_EVENTS else []


def fixed_indices(tree: ast.AST) -> list[ast.AST]:
    """The places such as theta[1] and X[:, 2], which tie code to one number of columns."""
    indices: list[Any] = [index for node in within(tree) if is_entry(node) for index in indices_of(node)]
    return [index for index in indices if is_int(index) and index.value > 0]
