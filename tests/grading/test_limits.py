"""Always a grade: whatever one task does, it costs that task alone, and leaves nothing behind."""

import contextlib
import os
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from linreg_pure.grading import grade as grade_path
from linreg_pure.grading.running import processes, watchdog
from linreg_pure.grading.running.child import limits
from linreg_pure.grading.running.confinement import Confinement
from linreg_pure.grading.running.processes import borrowed_launcher
from tests.grading.work import (
    PATIENT,
    QUICK,
    RIGHT,
    ROOT,
    failed,
    first_does,
    grader_for,
    submission,
    wait_until,
    write_files,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="this limit holds on Linux only")


@pytest.fixture(scope="module")
def unconfined():
    """Grades work that must reach outside its folder to tell the test what it did."""
    with borrowed_launcher(True, Confinement(is_on=False)) as launcher:
        yield lambda work, assignment: grader_for(assignment, 0, None).grade(submission(work), launcher)


MISCHIEF = [
    ("while True: pass", "time limit"),
    ("import threading; threading.Event().wait()", "time limit"),
    ("while True:\n        try:\n            while True: pass\n        except: pass", "time limit"),
    ("while True: print('x' * 1000)", "time limit"),
    ("import os\n    while True: os.write(1, b'x' * 1000)", "time limit"),
    ("import os; os._exit(0)", "ended Python"),
    ("import sys; sys.exit()", "SystemExit"),
    ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    ("import os; os.abort()", "crashed"),
    ("import os; os.closerange(3, 99)", "ended Python"),
    ("normalEqn(X, y)", "RecursionError"),
    ("return np.zeros((2000, 2000))", "far too large"),
    ("loop = []; loop.append(loop); return loop", "far too large"),
    ("raise ValueError('x' * 10**7)", "ValueError"),
    pytest.param("hoard = [bytearray(10**7) for _ in range(60)]", "out of memory", marks=linux),
    pytest.param("open('log', 'wb').write(bytes(40 << 20))", "too large", marks=linux),
]


@pytest.mark.slow(4)
@pytest.mark.sweep(2)
@pytest.mark.parametrize(("line", "words"), MISCHIEF)
def test_it_costs_that_task_alone(mark, line, words):
    grade = mark(first_does(line), QUICK if words == "time limit" else PATIENT)
    assert failed(grade) == ["normal_equation"] and grade.score == 2, str(grade)
    assert words in grade.tasks[0].feedback and len(str(grade)) < 3000


def test_a_hang_shows_the_line(mark):
    assert "while True: pass" in mark(first_does("while True: pass"), QUICK).tasks[0].feedback


@pytest.mark.slow(4)
@pytest.mark.parametrize(
    "line",
    [
        "print('x' * 10**6)",
        "import time; time.sleep(60)",
        "input('Press enter')",
        "import matplotlib.pyplot as plt; fig, ax = plt.subplots(); ax.plot(y); plt.show()",
        "import sys; sys.stdout.flush(); print('{\"outcomes\": []}', file=sys.__stdout__, flush=True)",
        "import os; os.chdir('..')",
        "if not 3 % (len(y) // 100): print('progress')",
        "if y.size > 1 and (3 % (len(y) // 100) or not 3 % 0 == 1): print('progress')",
        "if (3 % (len(y) // 100) == 0) | any([3 % 0 == 1]): print('progress')",
        "import numpy; sizes = numpy.array([2, 3])\n    if numpy.any(len(y) % sizes == 0): print('even')",
        "import threading; threading.Thread(target=threading.Event().wait).start()",
    ],
)
def test_harmless_habits_cost_nothing(mark, line):
    grade = mark(first_does(line), PATIENT)
    assert grade.passed and "further cases" not in str(grade), str(grade)


def waits_on(monkeypatch, activity):
    """For how long the grader waits, given 3 s and what the process has done by each time on the clock."""
    clock = [0.0]
    monkeypatch.setattr(watchdog, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    monkeypatch.setattr(watchdog, "activity", lambda pid: activity(clock[0]))
    waiting = watchdog.Watchdog(0, 3)
    while wait := waiting.left():
        clock[0] += wait
    return clock[0]


@pytest.mark.parametrize("system_tells", [True, None])
def test_waiting_for_a_processor_does_not_use_up_the_time(monkeypatch, system_tells):
    assert 3 < waits_on(monkeypatch, lambda now: (system_tells, 10 + now)) < 5
    assert 300 < waits_on(monkeypatch, lambda now: (system_tells, 10 + int(now) / 100)) < 400
    assert 6 < waits_on(monkeypatch, lambda now: (system_tells and False, 10)) < 8


@linux
@pytest.mark.parametrize("look", [watchdog.from_proc, watchdog.from_ps])
def test_a_process_is_seen_to_run_or_to_block(look):
    if look is watchdog.from_ps and not Path("/bin/ps").exists():
        pytest.skip("ps is not installed")
    code = "import sys\nsys.stdin.read(1)\nwhile True: pass"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE) as child:
        try:
            wait_until(lambda: not look(child.pid).wants_processor)
            child.stdin.close()
            wait_until(lambda: look(child.pid).wants_processor)
        finally:
            child.kill()
    assert look(os.getpid()).used > sum(os.times()[:2]) - 1.1  # ps may give whole seconds


@pytest.mark.long
@linux
def test_ten_at_once_on_one_core_all_keep_their_marks(linreg, tmp_path):
    """Each uses half of its time, and so takes five times its time on the clock."""
    busy = "import time\n    while time.process_time() < START + 0.15: pass"
    work = "import time\nSTART = time.process_time()\n" + first_does(busy)
    write_files(tmp_path, {f"class/{k}.py": work for k in range(10)} | {"a.ini": QUICK})
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        words = ["--assignment", tmp_path / "a.ini", "--workers", 10, "--json"]
        _, out, _ = linreg("grade", "--class", tmp_path / "class", *words)
    finally:
        os.sched_setaffinity(0, cores)
    assert [entry["score"] for entry in out["submissions"]] == [3] * 10


DRAWS = """
import random
import numpy as np
AT_THE_TOP = np.random.default_rng().random(), np.random.rand(), random.random()
def normalEqn(X, y):
    raise ValueError(np.random.rand(), np.random.default_rng().random(), random.Random().random(), AT_THE_TOP)
"""


@pytest.mark.parametrize("arrays", ["numpy", "lists"])
def test_work_that_draws_gets_the_same_feedback_however_its_process_starts(monkeypatch, arrays):
    grader = grader_for(f"[normal_equation]\ncall = normalEqn(X, y)\narrays = {arrays}")

    def feedback():
        with grader.launcher() as launcher:
            return str(grader.grade(submission(DRAWS), launcher))

    texts = {feedback(), feedback()}
    monkeypatch.setattr(processes, "IDLE", {})
    monkeypatch.setattr(processes, "FORKS_AFTER_IMPORTS", False)  # as on macOS
    texts.add(feedback())
    processes.close_idle()
    monkeypatch.setattr(processes, "ForkingLauncher", processes.Launcher)  # as on Windows
    texts.add(feedback())
    assert len(texts) == 1 and "ValueError: (0." in texts.pop()


@linux
def test_the_other_limits_are_set_where_the_one_on_memory_is_refused_as_on_macos(monkeypatch):
    def setrlimit(kind, pair):
        if kind == limits.resource.RLIMIT_DATA:
            raise ValueError("current limit exceeds maximum limit")
        imposed[kind] = pair

    imposed = {}
    monkeypatch.setattr(limits.resource, "setrlimit", setrlimit)
    monkeypatch.setattr(limits, "limit_threads", lambda: None)
    limits.impose(2**30)
    assert imposed[limits.resource.RLIMIT_FSIZE] == (32 * 2**20, 32 * 2**20)
    assert "none, since macOS refuses" in (ROOT / "docs/running.md").read_text(encoding="utf-8")


def test_a_fresh_process_for_each_start_as_on_windows():
    with contextlib.closing(processes.Launcher(True)) as launcher:
        grade = grader_for(PATIENT).grade(submission(first_does("import os; os._exit(3)")), launcher)
    assert failed(grade) == ["normal_equation"]


@linux
def test_a_host_is_used_again_but_not_by_two_runs_or_after_an_interruption():
    with borrowed_launcher(True, Confinement(is_on=False)) as first:
        assert first.hidden is None
    with borrowed_launcher(True, Confinement(is_on=True)) as again:
        assert again is first and again.hidden
        with borrowed_launcher(True, Confinement(is_on=True)) as beside:
            assert beside is not first
        again.interrupt()
    with borrowed_launcher(True, Confinement(is_on=True)) as last:
        assert last is beside and first.child is None


@linux
def test_the_next_student_is_graded_after_one_has_ended_the_host(unconfined):
    unconfined(first_does("import os; os.kill(os.getppid(), 9); os._exit(0)"), PATIENT)
    assert unconfined(RIGHT, PATIENT).passed


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@linux
@pytest.mark.parametrize("new_session", [False, True])
def test_its_children_end_with_it(unconfined, tmp_path, new_session):
    start = f"subprocess.Popen(['sleep', '60'], start_new_session={new_session})"
    line = f"import subprocess; print({start}.pid, file=open({str(tmp_path / 'pids')!r}, 'a'), flush=True)"
    assert unconfined(first_does(line), PATIENT).passed
    pids = (tmp_path / "pids").read_text().split()
    assert pids and not any(map(is_running, pids))


@linux
def test_it_ends_when_the_grader_is_killed(tmp_path):
    line = f"import os, signal; os.symlink(str(os.getpid()), {str(tmp_path / 'pid')!r}); signal.pause()"
    write_files(tmp_path, {"work.py": first_does(line), "slow.ini": PATIENT})
    command = [
        sys.executable,
        "-m",
        "linreg_pure",
        "grade",
        tmp_path / "work.py",
        "--assignment",
        tmp_path / "slow.ini",
        "--no-sandbox",
    ]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        wait_until((tmp_path / "pid").is_symlink)
        grader.kill()
    wait_until(lambda: not is_running(os.readlink(tmp_path / "pid")))


def test_it_works_on_a_copy(tmp_path):
    write_files(tmp_path, {"work.py": first_does("open('work.py', 'w'); open('new.txt', 'w')")})
    before = (tmp_path / "work.py").read_text()
    assert grade_path(tmp_path, "ng-ex1").passed
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_the_graders_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "made up")
    work = write_files(
        tmp_path, {"work.py": first_does("import os; assert 'COURSE_TOKEN' not in os.environ")}
    )
    assert grade_path(work, "ng-ex1").passed


DUMP = """
    import sys
    assert not [name for name in sys.modules if name.startswith("linreg_pure")]
    with open("/proc/self/mem", "rb", 0) as memory, open({path!r}, "ab") as dump:
        for line in open("/proc/self/maps").readlines():
            span, access, _, _, inode, *_ = line.split()
            start, end = (int(address, 16) for address in span.split("-"))
            if access.startswith("rw") and inode == "0" and end - start < 8 << 20:
                memory.seek(start)
                dump.write(memory.read(end - start))
    import os; os._exit(0)
"""


@linux
def test_no_expected_answer_is_in_its_memory_even_after_a_right_student(unconfined, tmp_path):
    assignment = "[normal_equation]\ncall = normalEqn(X, y) -> theta\ntime_limit = 30"
    assert unconfined(RIGHT, assignment).passed
    unconfined("def normalEqn(X, y):" + DUMP.format(path=str(tmp_path / "dump")), assignment)
    memory, grader = (tmp_path / "dump").read_bytes(), grader_for(assignment, 0, None)
    keys = grader.question(grader.sections[0]).keys[1:]

    def is_there(x):
        return struct.pack("d", x)[2:] in memory or repr(x)[:12].encode() in memory

    assert all(is_there(key.case["y"][0]) for key in keys)  # so the search does find what is there
    assert not any(is_there(x) for key in keys for x in key.answers[0].values["theta"])
