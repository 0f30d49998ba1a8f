"""Starting, talking to and ending the processes in which students' code runs."""

import atexit
import contextlib
import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from ...errors import LinRegError
from ..model import Message
from .confinement import Confinement
from .watchdog import Watchdog
from .wire import GARBLED, read_message

# The process has the grader's folder as a package of another name, so that it never imports linreg_pure.
BOOT = """
import sys, types
del sys.path[0]
sys.modules["_grader"] = types.ModuleType("_grader")
sys.modules["_grader"].__path__ = [sys.argv[1]]
import _grader.diagnosis.child, _grader.diagnosis.rules  # once it is confined it cannot look for them
from _grader.running.child.host import main
main(*sys.argv[2:])
"""
# Imported before the work is: a class pays for them once, and no privilege is needed to read them later.
COMMON_MODULES = ["copy", "dataclasses", "encodings.utf_8_sig", "statistics", "typing", "unicodedata"]
PASSED_ON = ["PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE"]
PASSED_ON += ["PYTHONDONTWRITEBYTECODE", "SYSTEMROOT", "APPDATA", "USERPROFILE"]
SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
SETTINGS |= dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SETTINGS |= dict.fromkeys(["USER", "LOGNAME", "USERNAME"], "student")
FORKS_AFTER_IMPORTS = sys.platform == "linux"  # on macOS it is not safe to fork after NumPy
LONGEST_MESSAGE = 8 << 20  # bytes
START_LIMIT = 30  # seconds for a process of our own to start or to answer
IDLE: dict[object, list["Launcher"]] = {}  # by what they were started with


class NoReplyError(Exception):
    """The student's process gave no answer: it ran out of time (`late`), or it ended."""

    def __init__(self, late: bool) -> None:
        self.late = late


class Process:
    """One student's process, as the grader sees it. Nothing but JSON is ever read from it."""

    def __init__(self, pid: int, reader: IO[bytes], writer: IO[bytes], kill: Callable[[], None]) -> None:
        self.pid, self.writer, self.kill = pid, writer, kill
        self.messages: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.wanted: queue.SimpleQueue[bool] = queue.SimpleQueue()  # so that a flood waits in the pipe
        threading.Thread(target=self.listen, args=[reader], daemon=True).start()

    def listen(self, reader: IO[bytes]) -> None:
        with reader, contextlib.suppress(OSError, *GARBLED):
            while self.wanted.get():
                self.messages.put(read_message(reader.readline(LONGEST_MESSAGE)))
        self.messages.put(None)

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        with contextlib.suppress(OSError):  # `receive` will find that it has ended
            self.writer.write(b"%d\n%b" % (len(data), data))
            self.writer.flush()

    def receive(self, seconds: float | None = None) -> Message:
        """The next message, within this much processor time; for None, within what is left of the last."""
        if seconds is not None:
            self.watchdog = Watchdog(self.pid, seconds)
        self.wanted.put(True)
        while wait := self.watchdog.left():
            with contextlib.suppress(queue.Empty):
                if (message := self.messages.get(timeout=wait)) is None:
                    raise NoReplyError(late=False)
                return message
        raise NoReplyError(late=True)

    def end(self) -> None:
        self.wanted.put(False)
        self.kill()
        with contextlib.suppress(OSError):
            self.writer.close()


class Launcher:
    """Starts a new Python for each process. For one thread's use."""

    def __init__(self, numpy: bool) -> None:
        self.preloads = COMMON_MODULES + (["numpy", "numpy.random"] if numpy else [])
        self.hidden: list[str] | None = None  # what the work must not read, if it is confined
        self.closed = False
        self.child: subprocess.Popen[bytes] | None = None

    def start(self) -> Process:
        """A process that is ready for work. Failing to get one is our fault, and never a student's."""
        if self.closed:
            raise LinRegError("grading was stopped")
        process = self.launch()
        try:
            started = process.receive(START_LIMIT)
            if sys.platform == "win32":  # where a virtual environment's python.exe only starts the real one
                process.pid = started[0]
            process.receive(START_LIMIT)
        except NoReplyError:
            complaint = self.complaint()
            process.end()
            raise LinRegError(f"cannot start Python for the students' code: {complaint}") from None
        return process

    def launch(self) -> Process:
        self.close()
        child = self.spawn("once", subprocess.PIPE)
        assert child.stdin and child.stdout
        return Process(child.pid, child.stdout, child.stdin, self.close)

    def spawn(self, mode: str, stdin: int) -> subprocess.Popen[bytes]:
        self.child = subprocess.Popen(
            [sys.executable, "-c", BOOT, str(Path(__file__).parents[1]), mode, *self.preloads],
            stdin=stdin,
            stdout=subprocess.PIPE if mode == "once" else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=environment(),
            start_new_session=True,  # Ctrl-C is for the grader, which ends its processes itself
        )
        return self.child

    def complaint(self) -> str:
        """The last thing that a Python which failed to start has said."""
        if not (child := self.child) or not child.stderr:
            return "it was stopped"
        child.kill()
        return (child.stderr.read().decode(errors="replace").strip() or "it gave no reason").split("\n")[-1]

    def close(self) -> None:
        child, self.child = self.child, None
        if child:
            kill_group(child.pid)
            child.kill()
            child.wait()
            if child.stderr:
                child.stderr.close()

    def interrupt(self) -> None:
        """From another thread: end what is running, and start nothing more."""
        self.closed = True
        if child := self.child:
            child.kill()


class ForkingLauncher(Launcher):
    """Keeps a host that has imported NumPy, and has it fork each process: many times faster for a class."""

    def __init__(self, numpy: bool) -> None:
        super().__init__(numpy)
        self.start_host()

    def start_host(self) -> None:
        self.control, theirs = socket.socketpair()
        self.control.settimeout(2 * START_LIMIT)
        with theirs:
            self.spawn("host" if FORKS_AFTER_IMPORTS else "bare host", theirs.fileno())

    def launch(self) -> Process:
        if not self.child or self.child.poll() is not None:
            self.close()
            self.start_host()
        (their_input, ours_out), (ours_in, their_output) = os.pipe(), os.pipe()
        pid = 0
        with contextlib.suppress(OSError, ValueError):  # `start` finds that no process answers
            socket.send_fds(self.control, [b"+"], [their_input, their_output])
            pid = int(self.control.recv(32))
        os.close(their_input)
        os.close(their_output)
        return Process(pid, os.fdopen(ours_in, "rb"), os.fdopen(ours_out, "wb"), lambda: self.reap(pid))

    def reap(self, pid: int) -> None:
        with contextlib.suppress(OSError):
            self.control.send(b"-")
            if self.control.recv(32):
                return
        if pid:  # the host is gone, perhaps by the student's doing; the next process gets a new one
            kill_group(pid)
        self.close()

    def interrupt(self) -> None:
        self.closed = True
        with contextlib.suppress(OSError):
            self.control.shutdown(socket.SHUT_WR)  # at which the host ends the student's processes

    def close(self) -> None:
        self.control.close()
        super().close()


def kill_group(pid: int) -> None:
    if hasattr(os, "killpg"):
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in PASSED_ON if name in os.environ} | SETTINGS


@contextlib.contextmanager
def borrowed_launcher(numpy: bool, confinement: Confinement) -> Iterator[Launcher]:
    """It is kept for the next run, since starting a host takes longer than marking most work does."""
    idle = IDLE.setdefault((numpy, *environment().items()), [])
    try:
        launcher = idle.pop()
    except IndexError:
        launcher = ForkingLauncher(numpy) if hasattr(os, "fork") else Launcher(numpy)
    launcher.hidden = confinement.hidden() if confinement.is_on else None
    with contextlib.ExitStack() as stack:
        stack.callback(launcher.close)
        yield launcher
        if not launcher.closed:
            stack.pop_all()
            idle.append(launcher)


@atexit.register
def close_idle() -> None:
    for idle in IDLE.values():
        while idle:
            idle.pop().close()


if hasattr(os, "fork"):  # two processes cannot share one host
    os.register_at_fork(after_in_child=IDLE.clear)
