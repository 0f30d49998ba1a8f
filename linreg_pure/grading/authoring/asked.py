"""What each answer in the instructor's notebook defines that a student is asked for. Nothing is run here."""

import ast
import re
from pathlib import PurePosixPath
from typing import NamedTuple

from ..handout.master import Exercise, Master
from ..model import Piece, Unit
from ..work.sources import Source
from ..work.top_level import DEFINITION, IMPORT, Statement, as_written

DRAWS_LOTS = re.compile(r"random|\brand[a-z]{0,3}\(|\brng\b|shuffle|\bsample\(|\bchoices?\(|test_split|KFold")
LEAVES_A_CHOICE = re.compile(
    r"(?i)\b(choose|pick (an?|any|one|some)|try|play|experiment|tune|adjust|your own|of your choice)\b"
)
PLOTS = re.compile(r"\b(plot\w*|scatter|hist|barh?|imshow|contourf?)\(|\b(sns|px|alt)\.")


class Asked(NamedTuple):
    functions: list[str]  # and classes
    variables: list[str]
    typed: dict[str, list[object]]  # the constants of those variables that are only typed in
    draws: set[str]  # the names whose code uses random numbers
    has_picture: bool
    is_open: bool  # whether the question seems to leave the student a choice


class Reader:
    def __init__(self, master: Master, path: str) -> None:
        pieces = [
            Piece(Unit(path, cell.number), cell.text) for cell in master.solved() if cell.kind == "code"
        ]
        self.master, self.source = master, Source(PurePosixPath(path), pieces=pieces)
        self.statements = as_written(self.source)
        self.modules = {name for s in self.statements if s.has(*IMPORT) for name in s.defines}
        self.given_nodes = {
            node
            for unit, top in self.source.nodes
            for node in ast.walk(top)
            if isinstance(node, ast.expr) and self.line_kind(unit, node.lineno) == "given"
        }

    def line_kind(self, unit: Unit, number: int) -> str:
        lines = self.master.cells[(unit.cell or 1) - 1].parts.lines
        return lines[min(number, len(lines)) - 1].kind

    def is_answer(self, statement: Statement) -> bool:
        numbers = range(statement.node.lineno, (statement.node.end_lineno or 0) + 1)
        return any(self.line_kind(statement.place.unit, number) == "answer" for number in numbers)

    def stored_by_answer(self, statement: Statement) -> set[str]:
        """A loop that is partly given also sets names on its given lines."""
        own = {p.id for p in statement.parts if isinstance(p, ast.Name) and p not in self.given_nodes}
        return statement.assigns if isinstance(statement.node, ast.Assign) else statement.assigns & own

    def question_text(self, exercise: Exercise) -> str:
        """The text cells just before the answer, and what is handed out of its own."""
        answers = {k for other in self.master.exercises for k in other.cells}
        texts = [self.master.cells[k].parts.having("given") for k in exercise.cells]
        for k in reversed(range(min(exercise.cells, default=0))):
            cell, parts, is_handed_out = self.master.cells[k]
            if k in answers or (cell.kind == "code" and is_handed_out and len(texts) > len(exercise.cells)):
                break
            texts[:0] = [parts.handed_out] if is_handed_out and cell.kind != "code" else []
        return "\n\n".join(filter(str.strip, texts))

    def asked(self, exercise: Exercise) -> Asked:
        """What its tests name; or else what the question shows, and what given code goes on to use."""
        own = [
            s for s in self.statements if (s.place.unit.cell or 1) - 1 in exercise.cells and self.is_answer(s)
        ]
        functions = [
            name for s in own if not s.has(*IMPORT) or isinstance(s.node, DEFINITION) for name in s.defines
        ]
        variables = [
            name
            for s in own
            for name in sorted(self.stored_by_answer(s) | s.alters)
            if name not in {*self.modules, *functions}
        ]
        question = self.question_text(exercise)
        code = [self.master.cells[k].parts.handed_out for k in exercise.cells]
        shown = words_in(re.sub("#.*", "", "\n".join(code)))
        shown |= words_in(" ".join(re.findall(r"`[^`]+`|\w+_\w+", question)))
        shown |= {name for name in functions if name in words_in(question)} | self.used_after(own)
        tested = self.tested_in(exercise)
        tested &= words_in(" ".join(cell.text for cell in self.master.handed_out()))
        wanted = tested if tested & {*variables} else shown - {name for s in own for name in counters(s)}
        drawing = self.drawing()
        random = [s for s in own if DRAWS_LOTS.search(ast.unparse(s.node)) or s.reads & drawing]
        return Asked(
            [name for name in dict.fromkeys(functions) if name in shown | tested],
            [name for name in dict.fromkeys(variables) if name in wanted],
            {name: typed for s in own for name in s.assigns if (typed := typed_in(s))},
            {name for s in random for name in s.binds},
            not tested and any(PLOTS.search(ast.unparse(s.node)) for s in own if not s.defines),
            bool(LEAVES_A_CHOICE.search(question)),
        )

    def tested_in(self, exercise: Exercise) -> set[str]:
        """The names that its tests take from the notebook. One of otter's gets them as its parameters."""
        pieces = [Piece(Unit("", k + 1), self.master.cells[k].cell.text) for k in exercise.tests]
        taken, bound = set[str](), set[str]()
        for statement in as_written(Source(PurePosixPath(), pieces=pieces)):
            parameters = {node.arg for node in ast.walk(statement.node) if isinstance(node, ast.arg)}
            taken |= (statement.reads | parameters) - bound - loop_names(statement)
            bound |= statement.defines | statement.assigns
        return taken

    def drawing(self) -> set[str]:
        """The functions of answers that use random numbers, by themselves or through one another."""
        written = [s for s in self.statements if isinstance(s.node, DEFINITION) and self.is_answer(s)]
        found = {name for s in written if DRAWS_LOTS.search(ast.unparse(s.node)) for name in s.defines}
        while more := {name for s in written if s.reads & found for name in s.defines} - found:
            found |= more
        return found

    def used_after(self, own: list[Statement]) -> set[str]:
        """The names that given code reads, before anything else binds them."""
        used: set[str] = set()
        for statement in own:
            live = set(statement.binds)
            for later in self.statements[self.statements.index(statement) + 1 :]:
                used |= set() if self.is_answer(later) else live & later.reads - loop_names(later)
                live -= set() if later in own else later.defines | later.assigns
        return used

    def visible_calls(self, name: str) -> list[str]:
        """The calls of a function that students are shown, and whose arguments the given code settles."""
        unsettled = {n for s in self.statements for n in (s.assigns if self.is_answer(s) else loop_names(s))}
        calls = [
            part
            for statement in self.statements
            for part in statement.parts
            if isinstance(part, ast.Call) and ast.unparse(part.func) == name and not self.is_answer(statement)
        ]
        settled = [c for c in calls if not {n.id for n in ast.walk(c) if isinstance(n, ast.Name)} & unsettled]
        return list(dict.fromkeys(map(ast.unparse, settled)))


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def loop_names(statement: Statement) -> set[str]:
    """The names that a loop or a `with` sets afresh, and so does not take from the code before it."""
    return statement.assigns if statement.has(ast.For, ast.With) else set()


def counters(statement: Statement) -> set[str]:
    targets = [part.target for part in statement.parts if isinstance(part, ast.For)]
    return {node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name)}


def typed_in(statement: Statement) -> list[object]:
    """The constants of an assignment that works nothing out, such as `order = array([2, 1])`."""
    if not isinstance(node := statement.node, ast.Assign):
        return []
    match node.value:
        case ast.Call(func=maker, args=values) if "array" in ast.unparse(maker):
            pass
        case value:
            values = [value]
    parts = [part for value in values for part in ast.walk(value)]
    is_plain = not any(isinstance(part, ast.Name | ast.BinOp) for part in parts)
    return [part.value for part in parts if isinstance(part, ast.Constant)] if is_plain else []
