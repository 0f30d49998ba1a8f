"""The words that all the rooms share, in the order in which a submission meets them.

A `Section` is a task as an assignment sets it. The student's process is sent a `Setup`, and then `Job`s. It
answers with `Facts` and `Outcome`s. Whatever is found wrong is a `Finding`, at some `Place`. The marks that
come of it all are in grades.py. The student's process imports this file too, so it imports no other of ours.
"""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

OWN, DERIVATION = "solution", "derivation"  # marked against the instructor's solution, and by the checker
VALUE, CALLS, MANUAL = (
    "value",
    "calls",
    "manual",
)  # variables; a function on the notebook's calls; by a person
UNDEALT = (DERIVATION, VALUE, CALLS, MANUAL)  # the tasks that get no cases

# What is asked for


class Slot(NamedTuple):
    """An argument: a role or else a constant, passed by position or else by keyword."""

    word: str
    role: str | None
    constant: Any
    keyword: str | None
    optional: bool = False  # a θ that is None on the case that starts from zero
    spellings: tuple[str, ...] = ()  # the names that a constructor may have for it, filled in for a `Job`


class Step(NamedTuple):
    names: tuple[str, ...]
    slots: tuple[Slot, ...]


class Result(NamedTuple):
    word: str
    role: str
    attribute: str | None
    optional: bool

    @property
    def names(self) -> tuple[str, str]:
        """What a `partial.…` key may call it."""
        return self.word.lstrip(".").lower(), self.role.rpartition(".")[2].lower()


class Call(NamedTuple):
    steps: tuple[Step, ...]  # a function; or a class, and then methods
    results: tuple[Result, ...]
    solves: str  # the task itself; but for a model that is fitted and then predicts, the task of fitting
    form: str = "design"  # X as the model has it; "features": without the ones; "line": one feature, flat
    split: bool = False  # whether θ comes apart, as w and b
    bare_numbers: bool = False  # whether a number is wrong inside a 1 × 1 array

    @property
    def slots(self) -> list[Slot]:
        return [slot for step in self.steps for slot in step.slots if slot.role]

    @property
    def roles(self) -> list[str]:
        return [slot.role for slot in self.slots if slot.role]

    @property
    def parts(self) -> list[list[Result]]:
        """The results that can be right by themselves, the main one first. w and b are one part."""
        results = [result for result in self.results if result.role != "_"]
        main = [r for r in results if r.role in ("theta", "b", "gradient", "db", "X")] or results[:1]
        return [main, *([result] for result in results if result not in main)]

    def slots_named(self, parameters: tuple[str, ...]) -> list[Slot]:
        """Those of the last step get the names of a student's parameters, if there is one for each."""
        *earlier, last = self.steps
        names = parameters[1:] if earlier else parameters  # a method's first is its object
        if len(names) < len(last.slots) or (earlier and parameters[:1] != ("self",)):
            return self.slots
        own = [slot._replace(word=slot.keyword or name) for slot, name in zip(last.slots, names)]
        return [*(slot for step in earlier for slot in step.slots), *own]

    def heading(self, name: str | None = None) -> str:
        """The call as a student would write it."""
        names = [name or self.steps[0].names[0], *(step.names[0] for step in self.steps[1:])]
        words = [
            [f"{s.keyword}={s.word}" if s.keyword else s.word for s in step.slots] for step in self.steps
        ]
        return ".".join(f"{name}({', '.join(inside)})" for name, inside in zip(names, words))


class Bound(NamedTuple):
    """A comparison that holds in every case, such as `lam > 0`."""

    word: str  # an argument, or m for the count of examples
    sign: str
    limit: float | None  # None stands for m

    def __str__(self) -> str:
        return f"{self.word} {self.sign} {'m' if self.limit is None else format(self.limit, 'g')}"


class Section(NamedTuple):
    """The assignment's settings are filled in. docs/assignments.md explains them."""

    name: str
    task: str
    call: Call  # it has no steps if the task gets no cases
    points: float = 1
    partial: float = 0
    shares: Mapping[str, float] = MappingProxyType({})  # the `partial.…` keys, by mistake or by result
    scale: str = "mse"
    cost_scale: str | None = None
    arrays: str = "numpy"
    columns: tuple[str, ...] = ()
    shape: str = "any"
    features: int | None = None
    ones_column: str = "always"
    examples: str = "rows"
    intercept: str = "first"
    lam_factor: str = "1"
    penalize_intercept: bool = True
    penalty_in_cost: bool = True
    sd: str = "any"
    order: str = "any"
    replacement: bool = True
    zero_steps: bool = False
    restarts: bool = False
    history: str = "any"
    leave_out: tuple[str, ...] = ()  # kinds of odd case
    bounds: tuple[Bound, ...] = ()
    written: Mapping[str, Mapping[str, Any]] = MappingProxyType({})  # the `case.…` keys: arguments by word
    stop: str = "any"
    inputs: Mapping[str, Any] = MappingProxyType({})  # the `input.…` keys: a kind's name, or values
    goal: str = ""
    notation: str = ""
    file: str = ""
    bare_numbers: bool = False
    tolerance: float = 5e-7
    time_limit: float = 3
    forbid: tuple[str, ...] = ()
    mutation_penalty: float = 0
    feedback: str = "full"
    question: str = ""  # of the handout
    names: tuple[str, ...] = ()  # of the variables that are compared, or of the function that is called
    notebook_calls: bool = True
    other_answers: str = "wrong"
    practice: str = "full"


class NotebookCell(NamedTuple):
    kind: str  # "code", "markdown" or "raw"
    text: str
    question: str = ""  # the one that it is to answer, in a handout
    mark: str = ""  # by which it is known again
    number: int = 0
    saved: Mapping[str, Any] = MappingProxyType({})  # all that the notebook holds of it


Sheets = Mapping[str, list[NotebookCell]]  # the notebooks that were handed out, by name


# What is found in the work


class Unit(NamedTuple):
    """A file of the student's work, or one cell of a notebook."""

    file: str
    cell: int | None = None  # counting all cells from 1
    magic: int | None = None  # the line of an exported script that holds a whole cell as one string

    def __str__(self) -> str:
        cell = f", cell {self.cell}" if self.cell else ""
        return self.file + cell + (f", magic on line {self.magic}" if self.magic else "")


class Place(NamedTuple):
    unit: Unit
    line: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.unit}, line {self.line}: {self.text.strip()[:120]}"

    def location(self) -> dict[str, Any]:
        """As a grade gives it.

        >>> Place(Unit("ex1.ipynb", 4), 2).location()
        {'file': 'ex1.ipynb', 'cell': 4, 'line': 2}
        """
        return {"file": self.unit.file, "cell": self.unit.cell, "line": self.unit.magic or self.line}


class Finding(NamedTuple):
    """Something that is wrong. The text is for the student, and no logic reads it."""

    text: str
    places: tuple[Place, ...] = ()  # the faulty line, and then those that repeat it
    mistake: str | None = None  # the id of a named mistake

    def __str__(self) -> str:
        return f"{self.text}\n  {self.places[0]}" if self.places else self.text

    def after(self, words: str) -> "Finding":
        return self._replace(text=f"{words} {self.text}")


class Facts(NamedTuple):
    """What can be told of a graded function without calling it."""

    name: str = ""
    heading: Place | None = None
    parameters: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()  # the names of the functions that it calls, directly or not
    is_blank: bool = False  # whether its text does no more than a template's
    has_while: bool = False
    products: Literal["matrix", "dot", "star"] = "star"  # it mentions np.matrix, uses @ or dot, or has only *
    review: str | None = None  # why a person should look if it fails: the fault may lie in the loading
    problem: Finding | None = None  # why there is nothing to call. The next two fields say more about that
    is_attempted: bool = False  # there is more than a template, but it cannot be read
    is_borrowed: bool = False  # it is taken from this library
    rests_on: tuple[str, ...] = ()  # the questions of the handout whose answers it uses


class Failure(NamedTuple):
    """An error that a call raised."""

    kind: str  # the name of its class, or FORBIDDEN or UNFIT
    message: str
    places: tuple[Place, ...] = ()  # the student's lines on the way to it, outermost first
    hint: str = ""
    cause: Place | None = None  # the line that is to blame, where that is none of those
    wants_arrays: bool = False  # whether it comes of using a list as an array
    is_dated: bool = False  # whether an older NumPy may well have run the line


FORBIDDEN, UNFIT = "forbidden", "unfit"  # it broke a rule; it does not have the form that the call needs
Results = dict[str, Any]  # by role: floats, lists of them, and text that stands for anything else
HANDED_OUT = "# Given:"  # how a cell or a file begins whose code is the instructor's
NOTHING = "None"  # the text that stands for None
OPAQUE = "<"  # how the text begins that stands for a value which cannot be compared


class Outcome(NamedTuple):
    """One call. It has an error, or results, or a misfit: a value that is not the results asked for."""

    returned: Any = None
    is_sequence: bool = False  # whether that is a tuple or a list
    fields: Results | None = None  # by name, if the results are an object's attributes or a dict's entries
    error: Failure | None = None
    changed: tuple[str, ...] = ()  # the roles of the arguments that it changed
    printed: str = ""
    results: Results | None = None  # the grader works out this and the next, whatever it is sent
    misfit: str | None = None


class Snapshot(NamedTuple):
    """A value of any kind, as running/child/snapshots.py sums it up."""

    form: str = ""  # such as "97 × 2"
    words: str = ""  # a digest of the entries that are no numbers
    tags: tuple[str, ...] = ()  # digests of the names of its columns and rows, and of whole numbers
    levels: tuple[float, ...] = ()
    largest: float = 0
    loose_words: str = ""  # this and the next two leave aside the order of the entries
    loose_levels: tuple[float, ...] = ()
    columns: tuple[tuple[float, ...], ...] = ()
    is_table: bool = False  # whether its entries have names
    shown: str = ""
    problem: str = ""  # it is this, and so cannot be compared: "not defined"
    is_strange: bool = False  # whether it is there all the same

    @property
    def is_tiny(self) -> bool:
        """Whether it may be all rounding noise."""
        return 0 < self.largest < 1e-6


class NotebookCall(NamedTuple):
    """A call that the instructor's notebook makes."""

    place: Place
    arguments: str  # pickled, in base 64. Only the solution's are ever unpickled, and never by the grader
    shown: str
    container: str  # what its data come in, as the key `arrays` would say; or "other"
    literals: dict[str, str]  # the arguments that are a number or a word, by parameter


class Replayed(NamedTuple):
    """What came of running a notebook from top to bottom."""

    values: dict[str, list[Snapshot]]  # by section, as they were just after its answer
    calls: dict[str, list[NotebookCall]]  # by section
    errors: list[tuple[str, Finding]]  # each with the question in whose answer it arose, if any
    slowest: float  # the seconds of one statement


# What the grader sends to the student's process


class Piece(NamedTuple):
    """The code of one cell. Of a given cell that was edited, only what defines new names is run."""

    unit: Unit
    text: str
    origin: Literal["own", "given", "edited"] = "own"
    question: str = ""


class Script(NamedTuple):
    """A notebook as it is run for one question, which is marked as things stand at the end of its answer."""

    path: str
    pieces: list[Piece]
    question: str = ""  # with none, the answer ends where the notebook does

    @property
    def so_far(self) -> list[Piece]:
        return self.pieces[
            : 1 + max(k for k, piece in enumerate(self.pieces) if piece.question == self.question)
        ]


IMPORT_LIMIT = 20  # seconds: a large package on a cold disk is slow, through no fault of the student


class Setup(NamedTuple):
    """The first message: where the work is, what to load, and within which limits."""

    folder: str
    code: list[str]  # the paths of the files of code
    entries: list[str]  # those that are searched for the graded names
    calls: dict[str, Call]  # by section
    is_guarded: bool  # whether anything is forbidden
    forbidden_packages: list[str]
    time_limit: float
    memory_limit: int  # MB
    user: tuple[int, int] | None  # the user and group that it runs as
    hidden: list[str] | None  # what it must not read; None if it is not confined
    stalled: list[str]  # the top-level statements that hung or ended Python before
    scripts: dict[str, Script]  # by section, where its answer has a place of its own
    given: list[str]  # the paths of the course's modules


class Argument(NamedTuple):
    """The value of a `function` is the name of the section whose function is passed."""

    kind: str  # "plain" for numbers and lists, "array", "matrix" for np.matrix, "frame" or "function"
    value: Any
    columns: tuple[str, ...] = ()  # of a frame


Arguments = dict[str, Argument]  # by role


class Job(NamedTuple):
    """How to call the function of one section. It comes with every request, and holds no answer."""

    section: str
    call: Call
    passed: Arguments  # the functions that it is handed
    fields: list[str]  # the names under which an object or a dict may hold a result
    attributes: list[str] | None  # those that a model must set; None if the results are what it returns
    arrays: str
    forbid: tuple[str, ...]
    time_limit: float
    stand_ins: tuple[str, ...] = ()  # the sections whose functions the grader answers for
    fitter: tuple[str, Call] | None = None  # and the section whose `fit` it answers for


# What comes back. A request ends with `Done` or with `Stopped`.


class Running(NamedTuple):
    """A top-level statement is about to be run."""

    statement: str
    seconds: float


class HelperCall(NamedTuple):
    """A stand-in was called. The grader answers with its results, or with None if there are none."""

    section: str
    values: list[Any]


Limit = Literal["time", "memory", "exit"]


class Stopped(NamedTuple):
    limit: Limit
    places: tuple[Place, ...] = ()
    why: str = ""  # if it was the grader's own code that failed


class Done(NamedTuple):
    result: Any = None
    refused: tuple[str, ...] = ()  # what confinement kept the work from doing


class Loaded(NamedTuple):
    """The result of a `Setup`."""

    facts: dict[str, Facts]  # by section
    notes: list[str]
    stalled: list[str]
    unreadable: str = ""  # why no part of the work can be graded


Message = Running | HelperCall | Stopped | Done


class OutOfTime(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""
