"""Where the work may read and write. An audit hook holds it to that, and so does the kernel if it can."""

import contextlib
import os
import socket
import sys
import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from . import kernel

SYSTEM = """
    /usr /bin /sbin /lib /lib64 /nix/store /gnu/store /System/Library /dev/random /dev/urandom /dev/zero
    /etc/alternatives /etc/ld.so.cache /etc/passwd /etc/group /etc/nsswitch.conf /etc/localtime /etc/timezone
    /etc/mime.types /etc/os-release /etc/ssl/certs /etc/ssl/openssl.cnf /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /sys/fs/cgroup
"""
# The parts of the grader that run beside the work. All the rest is hidden from it, since it holds answers.
OUR_PARTS = ("model.py", "work", "running/child", "diagnosis/child", "diagnosis/rules")
SHARED_MEMORY = "/dev/shm"  # the C library keeps semaphores there, and even a pool of threads needs one
ARENAS = f"{SHARED_MEMORY}/pym-"  # how the files of `multiprocessing.Array` begin

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
CHANGES = {  # the audit events that change a file, and which of their arguments are such files
    "os.chflags": [0],
    "os.chmod": [0],
    "os.chown": [0],
    "os.link": [0, 1],
    "os.mkdir": [0],
    "os.remove": [0],
    "os.removexattr": [0],
    "os.rename": [0, 1],
    "os.rmdir": [0],
    "os.setxattr": [0],
    "os.symlink": [1],
    "os.truncate": [0],
    "os.utime": [0],
    "shutil.copyfile": [1],
    "shutil.rmtree": [0],
    "sqlite3.connect": [0],
    "_winapi.CopyFile2": [1],
}
READS = {"open", "os.listdir", "os.scandir", "shutil.copyfile", "_winapi.CopyFile2"}
LOOK_UPS = {"socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"}
PROGRAMS = {
    "subprocess.Popen",
    "os.exec",
    "os.posix_spawn",
    "os.spawn",
    "os.startfile",
    "_winapi.CreateProcess",
}
WATCHED = {*CHANGES, *READS, *LOOK_UPS, *PROGRAMS, "socket.__new__"}

refusals: list[str] = []  # since the last reply. They are remembered because an `except` can swallow them


@cache
def installed() -> list[str]:
    """The system's programs, Python, and whatever it imports from.

    Not a whole prefix, since a virtual environment may be made in a working folder.
    """
    prefixes = {sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(real(sys.executable)))}
    paths = [os.path.join(top, name) for top in prefixes for name in ("bin", "lib", "lib64", "pyvenv.cfg")]
    if sys.prefix != sys.base_prefix or os.path.exists(os.path.join(sys.prefix, "conda-meta")):
        paths.append(os.path.join(sys.prefix, "share"))  # in an environment it has only packages' data
    paths += [*SYSTEM.split(), *sys.path, *os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    paths += [str(Path(__file__).parents[2] / part) for part in OUR_PARTS]
    return sorted({real(path) for path in paths if os.path.exists(path)})


def real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))


def is_under(path: str, top: str) -> bool:
    return path == top or path.startswith(top.rstrip(os.sep) + os.sep)


class Walls:
    """Of the folders above a file that are shown or hidden, the nearest says whether it may be read."""

    def __init__(self, scratch: str, hidden: Iterable[str]) -> None:
        self.writable = [real(scratch), real(os.devnull)]
        self.hidden = set(map(os.path.normcase, hidden))
        self.shown = {*installed(), f"/proc/{os.getpid()}"} - self.hidden

    def put_up(self) -> None:
        if kernel.can_confine():
            kernel.confine(self.grants())
        else:  # no other program may start, and `os.system("cls")` must cost no marks
            vars(os)["system"] = lambda command: 1
        sys.addaudithook(lambda event, arguments: self.check(event, arguments) if event in WATCHED else None)

    def grants(self) -> Iterator[tuple[str, int]]:
        yield from ((path, kernel.WRITE) for path in self.writable)
        if not any(is_under(path, real(SHARED_MEMORY)) for path in self.hidden):
            yield SHARED_MEMORY, kernel.SEMAPHORES
        for path in self.shown:
            yield from self.readable_parts(path)

    def readable_parts(self, top: str) -> Iterator[tuple[str, int]]:
        """The kernel knows no exceptions, so a folder with something hidden in it is granted in pieces."""
        if not any(is_under(path, top) for path in self.hidden):
            yield top, kernel.READ
        elif top not in self.hidden:
            yield top, kernel.READ_DIR  # or nothing in it could be imported
            with contextlib.suppress(OSError):
                for entry in list(os.scandir(top)):
                    if not entry.is_symlink():
                        yield from self.readable_parts(entry.path)

    def may_write(self, path: str) -> bool:
        return any(is_under(path, top) for top in self.writable) or path.startswith(ARENAS)

    def may_read(self, path: str) -> bool:
        above = [top for top in self.shown | self.hidden if is_under(path, top)]
        return self.may_write(path) or max(above, key=len, default="") in self.shown

    def check(self, event: str, arguments: tuple[Any, ...]) -> None:
        """A path that leads nowhere is left to the system, so that the work gets the usual error."""
        changed = [0] if event == "open" and arguments[2] & WRITING else CHANGES.get(event, [])
        for path in paths_among(arguments[k] for k in changed):
            if not self.may_write(path) and os.path.exists(os.path.dirname(path)):
                refuse("write outside its own folder")
        for path in paths_among(arguments[:1] if event in READS else []):
            if not self.may_read(path) and os.path.exists(path):
                refuse("read outside its own folder")
        is_stuck = event in ("os.rename", "os.link") and kernel.version() == 1
        if is_stuck and len({os.path.dirname(path) for path in paths_among(arguments[:2])}) > 1:
            refusals.append("move a file to another folder")  # that Landlock refuses it, wherever they are
        if event in LOOK_UPS or (event == "socket.__new__" and is_for_the_network(arguments[1])):
            refuse("use the network")
        if event in PROGRAMS and not kernel.can_confine():
            refuse("start another program")


def paths_among(arguments: Iterable[Any]) -> list[str]:
    """A number is a file that is open already, and None is the current folder."""
    return [real(os.fsdecode(path or os.curdir)) for path in arguments if not isinstance(path, int)]


def is_for_the_network(family: int) -> bool:
    """Windows makes `socketpair`, which asyncio needs, from two such sockets."""
    callers = (frame.f_code.co_name for frame, _ in traceback.walk_stack(None))
    is_internet = family in (socket.AF_INET, socket.AF_INET6)
    return is_internet and not any(name.endswith("socketpair") for name in callers)


def refuse(deed: str) -> NoReturn:
    if deed not in refusals:
        refusals.append(deed)
    raise PermissionError(f"the grader does not let the work {deed}")
