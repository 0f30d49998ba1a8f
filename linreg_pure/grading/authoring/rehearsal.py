"""Running the instructor's notebook, to see which of its functions and variables can be marked, and how."""

import ast
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from ..assignment.file import Assignment
from ..handout.master import Master
from ..handout.sheets import with_marks
from ..marking.notebook_key import KeptCall, NotebookKey, is_steady
from ..model import CALLS, OWN, Call, NotebookCall, Piece, Replayed, Section, Snapshot, Unit
from ..running.child.replay import Lookout
from ..running.confinement import confinement_for
from .asked import Reader
from .definitions import Class, Definition, Parameter, definitions, literal
from .draft import Draft, Statements, draft_functions, headings_in
from .needed_files import needed_files
from .targets import Target, targets_in

MEMORY = 2048  # MB, since a notebook loads real data and large packages
BEFORE = "before "  # and a question's name: the place just before its answer
CONTAINERS_IN_TURN = ("numpy", "lists", "pandas", "other")  # work that must take several gets the plainest


class Rehearsal:
    def __init__(self, solution: Path, master: Master, sandbox: bool | None) -> None:
        self.master, self.reader = master, Reader(master, solution.name)
        self.asked = {
            exercise.name: self.reader.asked(exercise)
            for exercise in master.exercises
            if {master.cells[k].cell.kind for k in exercise.cells} == {"code"} and not exercise.is_manual
        }
        sheets = {solution.name: with_marks(solution.name, master.handed_out())}
        files = tuple(needed_files(solution, master))
        self.assignment = Assignment("", "", MEMORY, {}, solution, sheets=sheets, files=files)
        called = [
            Section(f"{question} {name}", CALLS, Call((), (), CALLS), question=question, names=(name,))
            for question, asked in self.asked.items()
            for name in asked.functions
        ]
        self.key = NotebookKey(self.assignment, called, confinement_for(sandbox))
        self.first, self.second = self.run_twice() if self.asked else [Replayed({}, {}, [], 0)] * 2
        self.errors = dict(reversed(self.first.errors))  # the first in each answer
        self.dealt = Draft()  # the functions that can be marked on dealt cases
        self.targets = self.draft_dealt(sandbox)

    def run_twice(self) -> list[Replayed]:
        """With other random numbers the second time. Each variable is also seen just before its answer."""
        script, pieces, watched = self.key.scripts[next(iter(self.asked))], list[Piece](), {}
        for question, own in groupby(script.pieces, lambda piece: piece.question):
            if question in self.asked and question not in watched:
                pieces.append(Piece(Unit(question), "", "given", BEFORE + question))
                for place in (question, BEFORE + question):
                    watched[place] = Lookout(place, tuple(self.asked[question].variables))
            pieces += own
        first = self.key.run(script._replace(pieces=pieces), watched)
        has_values = any(first.values.values())
        return [first, self.key.run(script._replace(pieces=pieces), watched, seed=1) if has_values else first]

    def variables(self, question: str) -> Iterator[tuple[str, Snapshot]]:
        """Those that the answer changes. Any other would be right whatever a student wrote."""
        seen = self.first.values[question], self.second.values[question], self.first.values[BEFORE + question]
        for name, value, again, before in zip(self.asked[question].variables, *seen):
            if not is_steady(before, value):
                is_settled = value.problem or is_steady(again, value)
                yield name, value if is_settled else Snapshot(problem="random")

    def calls(self, question: str, name: str) -> list[KeptCall]:
        return self.key.calls.get(f"{question} {name}", [])

    def draft_dealt(self, sandbox: bool | None) -> list[Target]:
        """Of two functions with one name only the later can get dealt cases, and none that draws lots."""
        homes = {
            name: q for q, asked in self.asked.items() for name in asked.functions if q not in self.errors
        }
        statements = self.statements_up_to(homes)
        found, containers = definitions(statements), {}
        for name, question in homes.items():
            calls = self.key.recorded.get(f"{question} {name}", [])
            handed = {call.container for call in calls}
            container = next((kind for kind in CONTAINERS_IN_TURN if kind in handed), "")
            if isinstance(definition := found.get(name), Class):
                for part in [definition.constructor, *definition.methods]:
                    self.keep_to_given(part)
            elif definition:
                self.keep_to_given(definition)
                self.add_literals(definition, calls)
                container = "other" if name in self.asked[question].draws else container
            if definition and container != "other":
                containers[name] = container
        targets, self.dealt.left_out = targets_in(found, list(containers)) if containers else ([], {})
        for k, target in enumerate(targets):
            name = target.steps[0].name
            targets[k] = target._replace(question=homes[name], container=containers[name])
        self.dealt.headings = headings_in(statements)
        draft_functions(self.dealt, targets, self.assignment._replace(sections={}), statements, sandbox)
        drafted = [t for t in targets if t.name in self.dealt.sections and t.name not in self.dealt.unknown]
        return [target for target in drafted if not self.makes_a_table(target)]

    def makes_a_table(self, target: Target) -> bool:
        """Dealt cases compare bare numbers. The notebook's calls know the names of a result's columns."""
        results = [kept.result for kept in self.calls(target.question, target.steps[0].name)]
        return self.dealt.sections[target.name].get("task") == OWN and any(r.tags[0] for r in results)

    def statements_up_to(self, homes: dict[str, str]) -> Statements:
        """The notebook, but for any later definition of a function that a question asks for."""
        last_cells = {e.name: max(e.cells) + 1 for e in self.master.exercises if e.cells}
        ends, source = {name: last_cells[question] for name, question in homes.items()}, self.reader.source
        return [
            (node, source.lines[unit])
            for unit, node in source.nodes
            if (unit.cell or 0) <= ends.get(getattr(node, "name", ""), len(self.master.cells))
        ]

    def keep_to_given(self, definition: Definition) -> None:
        """Its arguments and defaults become inputs, which students see. So none may come from an answer."""
        for k, (name, default, by_keyword, passed) in enumerate(definition.parameters):
            passed = [node for node in passed if node in self.reader.given_nodes or not literal(node)]
            if default and default not in self.reader.given_nodes:
                default = ast.Name("withheld")
            definition.parameters[k] = Parameter(name, default, by_keyword, passed)

    def add_literals(self, definition: Definition, calls: list[NotebookCall]) -> None:
        """What given code passes in a loop counts as if it were written out."""
        for call in calls:
            if call.place.text:
                for parameter in (p for p in definition.parameters if p.name in call.literals):
                    parameter.passed.append(ast.parse(call.literals[parameter.name], mode="eval").body)
