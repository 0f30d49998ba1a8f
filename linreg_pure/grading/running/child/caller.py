"""Calling the student's function on each case, and reporting what happened."""

import contextlib
import inspect
import random
import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any

from ...model import (
    FORBIDDEN,
    NOTHING,
    UNFIT,
    Argument,
    Arguments,
    Call,
    Done,
    Failure,
    HelperCall,
    Job,
    Outcome,
    OutOfTime,
    Place,
    Slot,
    Step,
    Stopped,
)
from ...work.absent import bare_name, misspelling, nearest_name
from ...work.dummies import Tail
from ...work.forbidden import Forbidden
from ...work.loaded import Namespace, Work, assigned, error_in_words, heading_of
from .values import build, fields, plain

PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "long"}
WANTS_ARRAYS = re.compile(
    r"unsupported operand .*'list'|'list' object has no attribute|list indices .* not tuple"
    r"|can't multiply sequence"
)
DATED = re.compile(  # how NumPy refuses what it once allowed
    r"only 0-dimensional|was removed|deprecated|'numpy' has no attribute '(product|asscalar|alen|trapz|in1d)'"
)
ONLY_LISTS = "The arguments are plain lists here. Code for arrays must first convert them with np.array."
NO_SCALAR = "An array stands where a number must. If it has just one entry, take that with .item()."


class Unfit(BaseException):
    """The work does not have the form that the assignment's call needs."""

    def __init__(self, message: str, cause: Place | None = None) -> None:
        super().__init__(message)
        self.cause = cause


class Caller:
    """`ask` has the grader answer for a stand-in."""

    def __init__(self, work: Work, ask: Callable[[HelperCall], list[Argument] | None]) -> None:
        self.work, self.ask = work, ask
        self.tools: dict[type, Any] = {Caller: self}
        self.fatal: tuple[type[BaseException], ...] = (OutOfTime,)  # the errors that end a whole request
        self.calling: Any = None  # the function or method that was called last

    def perform(self, action: Any, job: Job, *arguments: Any) -> Done | Stopped:
        """Carry out a request within the job's time, and with its stand-ins in place.

        The action is a function of this caller. Or it is a method of a class that is made from this caller,
        once, and so can remember things from one request to the next.
        """
        owner: Any = getattr(sys.modules[action.__module__], action.__qualname__.rpartition(".")[0], Caller)
        if owner not in self.tools:
            self.tools[owner] = owner(self)
        if job.arrays != "lists":  # these are imported off the task's clock
            with contextlib.suppress(ImportError):  # `any` does without NumPy
                import_module("pandas" if job.arrays == "pandas" else "numpy")
        self.job, self.work.guard.rules = job, job.forbid
        reseed(0)
        try:
            with self.work.clock(job.time_limit), self.with_stand_ins():
                return Done(action(self.tools[owner], *arguments))
        except (OutOfTime, MemoryError) as error:
            return Stopped("time" if isinstance(error, OutOfTime) else "memory", self.places(error))
        except Exception:  # the work has broken something that we rely on, or is too odd for us
            return Stopped("exit", why=traceback.format_exc(-4))

    def outcomes(self, cases: list[Arguments]) -> list[Outcome]:
        return [self.outcome(case, seed) for seed, case in enumerate(cases)]

    def outcome(self, given: Arguments, seed: int, is_edited: bool = False) -> Outcome:
        """Of edited code only the result matters, and running out of memory is one more way to fail."""
        guard, streams = self.work.guard, (sys.stdout, sys.stderr)
        if self.work.may_draw:  # seeding takes as long as most calls do
            reseed(seed)
        arguments = {role: build(value) for role, value in given.items()}
        arguments |= {role: self.function(passed.value) for role, passed in self.job.passed.items()}
        guard.broken = None
        sys.stdout = sys.stderr = output = Tail()
        try:
            outcome = self.follow_call(arguments, given)
            if guard.broken:
                raise guard.broken
        except BaseException as error:
            if isinstance(error, self.fatal) or (isinstance(error, MemoryError) and not is_edited):
                raise
            outcome = Outcome(error=self.failure(guard.broken or error))
        finally:
            sys.stdout, sys.stderr = streams
        if is_edited:
            return outcome
        changed = tuple(role for role in given if is_changed(arguments[role], given[role]))
        return outcome._replace(changed=changed, printed=output.text)

    def function(self, section: str) -> Any:
        if section in self.work.homes:
            space, name = self.work.homes[section]
            return space[name]
        if section in self.job.stand_ins:
            return self.stand_in(section, None)

        def missing(*_: Any, **__: Any) -> None:
            raise Unfit(f"It is handed the function of the task {section}, which the work does not define.")

        return missing

    def follow_call(self, arguments: Namespace, given: Arguments) -> Outcome:
        """Call a function, or a class and then its methods."""
        job = self.job
        first, *methods = job.call.steps
        owner = value = self.invoke(self.function(job.section), first, arguments)
        earlier = {r.removeprefix("earlier."): x for r, x in arguments.items() if r.startswith("earlier.")}
        if earlier:  # the model is used twice
            for step in methods[:-2] if job.fitter else methods:
                self.invoke(getattr(owner, step.names[0]), step, arguments | earlier)
        for step in methods:
            method = self.method(owner, step.names[0])
            if job.fitter and step is methods[-2]:
                with contextlib.suppress(Exception):  # a wrong `fit` is run for whatever else it sets up
                    self.invoke(method, step, arguments)
                self.fit_for(owner, *job.fitter, given)
            else:
                value = self.invoke(method, step, arguments)
        if methods and (job.attributes is not None or value is None):
            self.require_attributes(owner, job.attributes or [])
            return Outcome(NOTHING, fields=fields(owner, job.fields))
        return Outcome(plain(value), isinstance(value, tuple | list), fields(value, job.fields) or None)

    def invoke(self, function: Any, step: Step, arguments: Namespace) -> Any:
        self.calling = function
        values = [arguments[slot.role] if slot.role else slot.constant for slot in step.slots]
        named = list(zip(keywords_for(function, step.slots), values))
        return function(*(x for word, x in named if not word), **{word: x for word, x in named if word})

    def method(self, owner: Any, name: str) -> Any:
        if hasattr(owner, name):
            return getattr(owner, name)
        if flaw := self.work.why_undefined(name):
            raise Unfit(flaw.finding.text, *flaw.finding.places)
        missing, members = f"{type(owner).__name__} has no method {name}.", vars(type(owner))
        if near := nearest_name(name, [member for member in members if not member.startswith("__")]):
            raise Unfit(f"{missing} {misspelling(name, near)}", heading_of(self.work, members[near]))
        raise Unfit(missing)

    def require_attributes(self, owner: Any, names: list[str]) -> None:
        """Point out an attribute that is there under a similar name."""
        others = set(getattr(owner, "__dict__", ())) - set(names)
        for name in names:
            if not hasattr(owner, name) and (near := nearest_name(name, others)):
                raise Unfit(f"It must set .{name}. {misspelling(name, near)}")

    def failure(self, error: BaseException) -> Failure:
        places = self.places(error)
        if isinstance(error, Unfit):
            return Failure(UNFIT, str(error), places, cause=error.cause)
        message = error_in_words(error)
        if isinstance(error, NameError) and error.name in PYTHON_2_NAMES:
            message += f". {error.name} is Python 2, and the grader runs Python 3."
        wants_arrays = bool(WANTS_ARRAYS.search(message))
        hint, cause = self.hint(error, wants_arrays)
        if not places and not cause:  # it could not even be called
            cause = heading_of(self.work, self.calling)
        kind = FORBIDDEN if isinstance(error, Forbidden) else type(error).__name__
        is_dated = bool(DATED.search(f"{error} {error.__cause__}"))
        return Failure(kind, message, places, hint, cause, wants_arrays, is_dated)

    def hint(self, error: BaseException, wants_arrays: bool) -> tuple[str, Place | None]:
        """The likely cause of an error, where its own message does not give it, and the line of that."""
        flaw = None
        if isinstance(owner := self.function(self.job.section), type) and "__init__" not in vars(owner):
            for near in (name for name in vars(owner) if name.strip("_").lower() in ("init", "int")):
                hint = f"{near} is misspelt: write __init__, with two underscores a side."
                return hint, heading_of(self.work, vars(owner)[near])
            flaw = self.work.why_undefined("__init__")
        name = error.name if isinstance(error, NameError | AttributeError) else None
        if flaw := flaw or self.work.why_undefined(name or ""):
            return (
                (str(flaw.finding), None) if flaw.sets_data else (flaw.finding.text, flaw.finding.places[0])
            )
        if wants_arrays and self.job.arrays == "lists":
            return ONLY_LISTS, None
        return NO_SCALAR if "only 0-dimensional" in error_in_words(error.__cause__ or error) else "", None

    def places(self, error: BaseException) -> tuple[Place, ...]:
        """The graded function's own line, and the two innermost."""
        found = tuple(dict.fromkeys(self.work.places(error)))
        return found[:1] + found[1:][-2:]

    @contextlib.contextmanager
    def with_stand_ins(self) -> Iterator[None]:
        changes: list[tuple[Namespace, str, Any]] = []
        for section in self.job.stand_ins:
            helper = self.function(section) if section in self.work.homes else None
            for space in self.work.spaces:
                if helper:
                    names = [name for name, value in space.items() if has_code_of(helper, value)]
                else:  # it could not be read
                    names = [name for name in self.work.calls[section].steps[0].names if name not in space]
                changes += [(space, name, self.stand_in(section, helper)) for name in names]
        with assigned(changes):
            yield

    def stand_in(self, section: str, helper: Any) -> Callable[..., Any]:
        """A replacement for a helper that was marked wrong: it has the grader answer each call."""

        def replacement(*args: Any, **kwargs: Any) -> Any:
            values = inspect.signature(helper).bind(*args, **kwargs).arguments.values() if helper else args
            results = self.answer(section, list(map(plain, values)))
            return results[0] if len(results) == 1 else tuple(results)

        replacement.__module__ = self.work.spaces[0].get("__name__", "")
        return replacement

    def fit_for(self, owner: Any, section: str, call: Call, given: Arguments) -> None:
        """Set the attributes as a right `fit` would have."""
        values = self.answer(section, [given[role].value for role in call.roles])
        for result, value in zip(call.results, values):
            setattr(owner, result.attribute or result.word, value)

    def answer(self, section: str, values: list[Any]) -> list[Any]:
        if (results := self.ask(HelperCall(section, values))) is None:
            raise ValueError(f"{section} cannot work on these arguments")
        return list(map(build, results))


def is_changed(argument: Any, given: Argument) -> bool:
    """Most arguments still read just as they were sent, and need not be built again to be compared."""
    if not isinstance(given.value, list):
        return False
    return bool((now := plain(argument)) != given.value and now != plain(build(given)))


def has_code_of(helper: Any, value: Any) -> bool:
    return inspect.isfunction(value) and value.__code__ == getattr(helper, "__code__", None)


def keywords_for(function: Any, slots: Sequence[Slot]) -> list[str | None]:
    """A constructor whose parameters all have names that we know is given them by name."""
    initialiser = inspect.getattr_static(function, "__init__") if isinstance(function, type) else None
    if inspect.isfunction(initialiser):
        parameters = {bare_name(name): name for name in inspect.signature(initialiser).parameters}
        known = [[parameters[w] for w in map(bare_name, slot.spellings) if w in parameters] for slot in slots]
        if len({names[0] for names in known if names}) == len(slots):
            return [names[0] for names in known]
    return [slot.keyword for slot in slots]


def reseed(seed: int) -> None:
    """Code that draws from the global generators gives the same result on every run."""
    random.seed(seed)
    if seed_numpy := vars(sys.modules.get("numpy.random", sys)).get("seed"):
        seed_numpy(seed)
