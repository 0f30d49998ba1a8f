"""Running a notebook from top to bottom, to see its variables and its calls of its own functions."""

import base64
import contextlib
import functools
import inspect
import io
import pickle
import random
import reprlib
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ...model import Finding, NotebookCall, Place, Replayed, Script, Snapshot
from ...work.loader import Loader
from ...work.sources import Source
from ...work.top_level import IMPORT, as_written
from .caller import Caller, reseed
from .snapshots import evaluated, snapshot

KEPT = (1, 3, 9, 27)  # of the calls that one statement makes, as in a loop
MOST_CALLS, MOST_BYTES = 12, 3 << 20  # of one function, and of all together
NUDGE = 2.0**-38  # of a number's size


class Lookout(NamedTuple):
    """What to look at for one section."""

    question: str
    expressions: tuple[str, ...] = ()  # they are evaluated at the end of the answer
    function: str = ""  # its calls are recorded


def replay(caller: Caller, script: Script, watched: dict[str, Lookout], seed: int) -> Replayed:
    """After a statement that fails, the next one is run. Each answer's first error is kept."""
    loader = caller.work
    assert isinstance(loader, Loader)
    source = Source(PurePosixPath(script.path), pieces=script.pieces)
    statements, space = as_written(source), vars(loader.empty_module(source.path))
    space["__name__"] = "__main__"
    ends = {
        section: script._replace(question=watch.question).so_far[-1] for section, watch in watched.items()
    }
    questions = {piece.unit: piece.question for piece in script.pieces}
    errors = [
        (questions.get(f.finding.places[0].unit, ""), f.finding) for f in source.flaws if f.finding.places
    ]
    values, recorder, slowest = {}, CallLog(space), 0.0
    reseed(seed)
    for piece in script.pieces:
        for statement in (s for s in statements if s.place.unit._replace(magic=None) == piece.unit):
            recorder.place, start = statement.place, time.process_time()
            if reason := loader.execute(statement, space):
                errors.append((piece.question, Finding(reason, (statement.place,))))
            slowest = max(slowest, 0 if statement.has(*IMPORT) else time.process_time() - start)
            for section, watch in watched.items():
                if watch.question == piece.question and watch.function in statement.defines:
                    recorder.follow(section, watch.function)
        for section in (section for section in ends if ends[section] is piece):
            values[section] = [evaluated(expression, space) for expression in watched[section].expressions]
    return Replayed(values, recorder.calls, errors, slowest)


class CallLog:
    def __init__(self, space: dict[str, Any]) -> None:
        self.space, self.room = space, MOST_BYTES
        self.place: Place  # of the statement that is running
        self.calls: dict[str, list[NotebookCall]] = {}
        self.counts = Counter[tuple[str, Place]]()

    def follow(self, section: str, name: str) -> None:
        if not inspect.isfunction(function := self.space.get(name)):
            return

        @functools.wraps(function)
        def recorded(*args: Any, **kwargs: Any) -> Any:
            self.counts[section, self.place] += 1
            if self.counts[section, self.place] in KEPT and len(self.calls.get(section, [])) < MOST_CALLS:
                with contextlib.suppress(Exception):  # an argument such as a lambda cannot be kept
                    self.keep(section, function, args, kwargs)
            return function(*args, **kwargs)

        self.space[name] = recorded

    def keep(self, section: str, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        Packer(file := io.BytesIO(), self.space).dump((args, kwargs))
        packed, calls = base64.b64encode(file.getvalue()).decode(), self.calls.setdefault(section, [])
        if file.tell() <= self.room and all(packed != call.arguments for call in calls):
            named = inspect.signature(function).bind(*args, **kwargs).arguments
            shown = ", ".join(f"{name}={in_brief(value)}" for name, value in named.items())
            literals = {name: repr(x) for name, x in named.items() if type(x) in (int, float, str, bool)}
            calls.append(NotebookCall(self.place, packed, shown, container_of(named.values()), literals))
            self.room -= file.tell()


class Packer(pickle.Pickler):
    """A function of the notebook is kept by its name, so that the student's takes its place."""

    def __init__(self, file: io.BytesIO, space: dict[str, Any]) -> None:
        super().__init__(file)
        self.space = space

    def persistent_id(self, value: Any) -> str | None:
        name = value.__name__ if inspect.isfunction(value) and value.__module__ == "__main__" else None
        return name if name and self.space.get(name) is value else None


class Unpacker(pickle.Unpickler):
    def __init__(self, packed: str, caller: Caller) -> None:
        super().__init__(io.BytesIO(base64.b64decode(packed)))
        self.functions = {name: space[name] for space, name in caller.work.homes.values()}

    def persistent_load(self, name: str) -> Any:
        return self.functions[name]


def in_brief(value: Any) -> str:
    if type(value) in (int, float, str, bool):
        return reprlib.repr(value)
    seen = snapshot(value)
    if len(seen.shown) < 30 and seen.form:
        return seen.shown
    return f"<{type(value).__name__} {seen.form}".strip() + ">"


def container_of(values: Iterable[Any]) -> str:
    data = [x for x in values if not (isinstance(x, int | float | str | None) or callable(x))]
    packages = {type(x).__module__.partition(".")[0] for x in data}
    if packages - {"pandas", "numpy", "builtins"} or any(isinstance(x, dict) for x in data):
        return "other"
    return next((name for name in ("pandas", "numpy") if name in packages), "lists" if data else "")


def repeat_call(caller: Caller, packed: str, seed: int, is_nudged: bool) -> Snapshot:
    """Make one of the notebook's calls of the job's function. An error's words could quote the arguments."""
    reseed(seed)
    caller.work.guard.broken = None
    try:
        args, kwargs = Unpacker(packed, caller).load()
        if is_nudged:
            args, kwargs = list(map(with_noise, args)), {name: with_noise(x) for name, x in kwargs.items()}
        result = caller.function(caller.job.section)(*args, **kwargs)
        if caller.work.guard.broken:
            raise caller.work.guard.broken
        return Snapshot(problem="None, as if it had no `return`") if result is None else snapshot(result)
    except BaseException as error:
        if isinstance(error, (*caller.fatal, MemoryError)):
            raise
        places = "".join(f"\n  {place}" for place in caller.places(error)[-1:])
        return Snapshot(problem=f"stopped by {type(error).__name__}{places}")


def with_noise(value: Any) -> Any:
    """The data with a rounding error in each float that is not whole."""
    if type(value) in (list, tuple):
        return type(value)(with_noise(part) if type(part) is not float else shaken(part) for part in value)
    if type(value).__name__ == "ndarray" and value.dtype == float:
        value.flat[:] = list(map(shaken, value.flat))
    elif type(value).__name__ in ("DataFrame", "Series"):
        return value.map(lambda x: shaken(x) if isinstance(x, float) else x)
    return value


def shaken(x: float) -> float:
    return x if x.is_integer() else x * (1 + NUDGE * random.Random(x).randint(-15, 15))
