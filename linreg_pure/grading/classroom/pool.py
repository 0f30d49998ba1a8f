"""Grading many submissions at once: a thread for each core, and each with a launcher of its own."""

import os
import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

from ..grader import Grader
from ..running.processes import Launcher
from ..work.submission import Submission
from .store import Store


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grade_all(
    grader: Grader,
    submissions: list[Submission],
    store: Store,
    workers: int,
    progress: Callable[[int, int], None],
) -> int:
    """Bring the store up to date, and return how many submissions had to be graded for that."""
    idle: queue.SimpleQueue[Launcher] = queue.SimpleQueue()

    def bring_up_to_date(submission: Submission) -> bool:
        if store.has(submission, stamp := store.stamp(submission)):
            return False
        launcher = idle.get()
        try:
            grade = grader.grade(submission, launcher)
        finally:
            idle.put(launcher)
        if not launcher.closed:  # or else an interruption may have cut it short
            store.save(submission, stamp, grade)
        return True

    with ExitStack() as stack:  # it waits for the threads, and then gives back the launchers
        launchers = [stack.enter_context(grader.launcher()) for _ in submissions[:workers]]
        pool = ThreadPoolExecutor(len(launchers))
        stack.callback(pool.shutdown, cancel_futures=True)
        interruption = stack.enter_context(ExitStack())
        for launcher in launchers:
            idle.put(launcher)
            interruption.callback(launcher.interrupt)
        futures = [pool.submit(bring_up_to_date, submission) for submission in submissions]
        for done, future in enumerate(futures, 1):
            while not future.done():
                wait([future], timeout=0.5)  # on Windows, Ctrl-C cannot end a wait with no timeout
            future.result()
            progress(done, len(futures))
        interruption.pop_all()  # only a run that is cut short ends its launchers
        return sum(future.result() for future in futures)
