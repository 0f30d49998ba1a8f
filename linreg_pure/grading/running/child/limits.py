"""Limits on time, memory, files and privileges, as far as each operating system offers them."""

import _thread
import contextlib
import functools
import math
import os
import signal
import struct
import sys
import threading
import time
from collections.abc import Iterator

from ...model import OutOfTime

with contextlib.suppress(ImportError):  # Windows and Pyodide have none
    import resource

LARGEST_FILE = 32 << 20
MOST_PROCESSES, MOST_THREADS = 256, 100
THREAD_STACK = 2 << 20  # it counts as memory, and work may leave a thread behind on every case


def impose(memory: int) -> None:
    limit_threads()
    if sys.platform == "win32":
        join_job(memory)
    else:
        lower(resource.RLIMIT_DATA, memory)
        lower(resource.RLIMIT_FSIZE, LARGEST_FILE)
        lower(resource.RLIMIT_CORE, 0)


def limit_threads() -> None:
    """Refuse a thread before memory runs out, since Python then waits for ever for it to start."""
    threading.stack_size(THREAD_STACK)
    start = threading.Thread.start

    def counted(thread: threading.Thread) -> None:
        if threading.active_count() > MOST_THREADS:
            raise RuntimeError(f"more than {MOST_THREADS} threads are running")
        start(thread)

    threading.Thread.start = counted  # type: ignore[method-assign,assignment]


def become(user: int, group: int) -> None:
    """Give up root for good."""
    lower(resource.RLIMIT_NPROC, MOST_PROCESSES)
    os.setgroups([])
    os.setgid(group)
    os.setuid(user)


def lower(kind: int, limit: int) -> None:
    with contextlib.suppress(ValueError, OSError):  # it is lower already, or macOS does not have it
        resource.setrlimit(kind, (limit, limit))


def join_job(memory: int) -> None:
    """Enter a Windows job, which caps memory and ends all its processes when this one ends."""
    if sys.platform == "win32":
        import ctypes

        extended_limits, job_memory, kill_on_close = 9, 0x200, 0x2000
        basic = struct.pack("qqINNINII0q", 0, 0, job_memory | kill_on_close, 0, 0, 0, 0, 0, 0)
        limits = basic + struct.pack("6Q4N", *[0] * 6, 0, memory, 0, 0)
        kernel = ctypes.WinDLL("kernel32")
        kernel.SetErrorMode(0x0003)  # a crash must not wait for someone to close a dialogue box
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        kernel.SetInformationJobObject(job, extended_limits, limits, len(limits))
        kernel.AssignProcessToJobObject(job, this_process)


@contextlib.contextmanager
def processor_time(seconds: float) -> Iterator[None]:
    """Raise `OutOfTime` in code that computes for longer. A busy machine does not use this time up.

    Code that blocks, or that catches everything, is ended from outside by the grader.
    """
    outer = set_timer(seconds)
    try:
        yield
    finally:
        set_timer(outer)


def set_timer(seconds: float) -> float:
    """Start the timer anew, or stop it with 0. Returns what was left on it."""
    if sys.platform == "win32":
        return watchman().set(seconds)
    signal.signal(signal.SIGPROF, expire)
    return signal.setitimer(signal.ITIMER_PROF, seconds)[0]


class Watchman:
    """Windows has no timer for processor time, so there a thread keeps looking at it."""

    def __init__(self) -> None:
        self.deadline = math.inf
        signal.signal(signal.SIGTERM, self.expire)
        threading.Thread(target=self.watch, daemon=True).start()

    def set(self, seconds: float) -> float:
        now = time.process_time()
        left, self.deadline = self.deadline - now, now + (seconds or math.inf)
        return 0 if left == math.inf else max(left, 1e-6)

    def watch(self) -> None:
        while not threading.Event().wait(0.02):
            if time.process_time() > self.deadline:
                _thread.interrupt_main(signal.SIGTERM)

    def expire(self, *_: object) -> None:
        if time.process_time() > self.deadline:  # unless the timer was set anew since the thread looked
            self.deadline = math.inf
            raise OutOfTime


watchman = functools.cache(Watchman)


def expire(*_: object) -> None:
    raise OutOfTime
