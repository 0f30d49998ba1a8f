"""Two ways into a student's process: start it afresh, or fork it from a host that has imported NumPy.

A host never reads a request or a reply, so one student's process inherits nothing from another's.
"""

import contextlib
import gc
import os
import random
import signal
import socket
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from . import kernel, walls
from .server import EDITOR, serve

PR_SET_CHILD_SUBREAPER = 36


def main(mode: str, *preloads: str) -> None:
    """The mode is "once", "host", or "bare host" for one that leaves the imports to each of its forks."""
    if mode == "once":
        begin(os.dup(0), os.dup(1), preloads)
    for name in preloads if mode == "host" else []:
        import_module(name)
    host(socket.socket(fileno=os.dup(0)), preloads)


def begin(incoming: int, outgoing: int, preloads: Sequence[str]) -> NoReturn:
    os.write(outgoing, b'["Done", [%d, []]]\n' % os.getpid())
    for name in preloads:
        import_module(name)
    remove_chance()
    gc.set_threshold(50_000)  # the process is short-lived, and a syntax tree alone is thousands of objects
    serve(incoming, outgoing)


def remove_chance() -> None:
    """A generator that is given no seed takes one from `random`, so the same work gets the same mark."""
    seed = random.Random.seed

    def seed_without_chance(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(64) if a is None else a, version)

    random.seed(0)
    random.Random.seed = seed_without_chance  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
    vars(random)["_urandom"] = random.randbytes  # from which NumPy seeds `default_rng()`
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)


def host(control: socket.socket, preloads: Sequence[str]) -> None:
    """Fork a process for each pair of pipes received, and end it at the next word, or if the grader dies."""
    adopt_orphans()
    walls.installed()  # these two remember their answers, which every fork needs
    kernel.version()
    gc.freeze()  # or the collector would make each fork copy all of NumPy's objects
    forks = 0
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        if (forks := forks + 1) == 2:  # so this is a class, and some of it will need the search for faults
            import_module(EDITOR)
            if "numpy" in sys.modules:  # some will also ask for all of it, which loads a dozen more modules
                exec("from numpy import *", {})
            gc.freeze()
        pid = os.fork()
        if pid == 0:
            control.close()
            os.setsid()
            begin(pipes[0], pipes[1], preloads)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(b"%d" % pid)
            control.recv(1)
        finally:
            end_family(pid)
        control.send(b"ended")


def adopt_orphans() -> None:
    """On Linux, become the parent of every process that a student's code leaves behind."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError):
            kernel.libc().prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def end_family(pid: int) -> None:
    """Kill a process and all that it started."""
    kill(pid)
    os.waitpid(pid, 0)
    with contextlib.suppress(ChildProcessError):  # raised once no child is left
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                for orphan in kernel.children_by_parent().get(os.getpid(), []):
                    kill(orphan)


def kill(pid: int) -> None:
    for send in (os.kill, os.killpg):
        with contextlib.suppress(OSError):
            send(pid, signal.SIGKILL)
