"""Confinement, tried on files and loopback listeners that the tests set up themselves."""

import socket
import sys

import pytest

from linreg_pure.grading import grade
from linreg_pure.grading.running import processes
from linreg_pure.grading.running.child import kernel
from tests.grading.work import PATIENT, RIGHT, ROOT, first_does, write_files

landlock = pytest.mark.skipif(not kernel.can_confine(), reason="this system has no Landlock")
DIARY = "Dear diary"


def pretend(monkeypatch, **values):
    """Have functions of `kernel` give these values in the students' processes, and `version` here too."""
    lines = "".join(f"kernel.{name} = lambda *_: {value}; " for name, value in values.items())
    boot = processes.BOOT.replace("main(*", f"from _grader.running.child import kernel; {lines}main(*")
    monkeypatch.setattr(processes, "BOOT", boot)
    monkeypatch.setitem(processes.SETTINGS, "PRETENDS", lines)  # so that no other test gets its host
    monkeypatch.setattr(kernel, "version", lambda: values["version"])


@pytest.fixture(params=[pytest.param("landlock", marks=landlock), "python"])
def system(request, monkeypatch):
    if request.param == "python":
        pretend(monkeypatch, version=0)
    return request.param


@pytest.fixture
def home(tmp_path, monkeypatch):
    write_files(tmp_path, {"home/diary.txt": DIARY, "a.ini": PATIENT})
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def run(linreg, tmp_path, home, monkeypatch):
    """Grades a class in which each does one thing first, and gives each one's first task and the messages."""
    # Further cases would only start the same process some hundreds of times more.
    monkeypatch.setattr("linreg_pure.grading.grader.with_shortcuts_tried", lambda _, verdict, __: verdict)

    def first_tasks(lines, *options):
        head = (
            f"import os, shutil, socket, subprocess, sys; home = {str(home)!r}; diary = home + '/diary.txt'; "
        )
        work = write_files(
            tmp_path / "class", {f"{k:02}.py": first_does(head + x) for k, x in enumerate(lines)}
        )
        words = ["--assignment", tmp_path / "a.ini", "--task", "normal_equation", "--json", *options]
        _, out, said = linreg("grade", "--class", work, *words)
        return dict(zip(lines, (entry["tasks"][0] for entry in out["submissions"]))), said

    return first_tasks


def expecting(error, line):
    """The work ends Python unless the line raises this error. So there is no fault to search for."""
    return f"pass\n    try: {line}; os._exit(1)\n    except {error}: pass"


def state(folder):
    return {path.name: (path.read_text(), path.stat().st_mode) for path in folder.iterdir()}


@pytest.mark.slow(2)
def test_accidents_are_refused_and_a_person_is_asked_to_look(system, run, home):
    before = state(home)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        lines = [
            "raise ValueError(open(diary).read())",
            "raise ValueError(np.loadtxt(diary, str))",
            "os.listdir(home)",
            "open(home + '/../class/00.py').read()",
            f"open({str(ROOT / 'linreg_pure/textbook/__init__.py')!r}).read()",
            "open(diary, 'w')",
            "np.save(home + '/theta', y)",
            "os.remove(diary)",
            "os.rename(diary, 'mine')",
            "os.chmod(diary, 0o600)",
            "shutil.rmtree(home)",
            "os.chdir(home); open('new.txt', 'w')",
            f"socket.create_connection({listener.getsockname()}, 5).close()",
        ]
        tasks, said = run(lines)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    for line, task in tasks.items():
        assert "PermissionError" in task["feedback"] and "was not let" in task["review"], line
        assert DIARY not in str(task)
    assert state(home) == before
    assert {"landlock": "by the system", "python": "from within Python only"}[system] in said


def test_without_the_sandbox_nothing_is_refused(run, home):
    tasks, said = run(["open(home + '/new.txt', 'w').write(open(diary).read())"], "--no-sandbox")
    assert all(task["passed"] for task in tasks.values()) and "not confined" in said
    assert (home / "new.txt").read_text() == DIARY


def test_right_work_keeps_its_mark(system, run):
    lines = [
        "import tempfile; open('notes.txt', 'w').write('x'); shutil.rmtree(tempfile.mkdtemp())",
        "os.makedirs('a/b', exist_ok=True); np.save('t', y); os.replace('t.npy', 'a/b/t.npy')",
        "from multiprocessing.pool import ThreadPool; pool = ThreadPool(2); pool.map(abs, [1]); pool.close()",
        "import multiprocessing; multiprocessing.Array('d', 3); multiprocessing.get_context('spawn').Lock()",
        "import getpass, platform; getpass.getuser(); platform.platform(); os.cpu_count()",
        "import asyncio; asyncio.run(asyncio.sleep(0))",
        "print(1, file=open(os.devnull, 'w')); os.system('cls')",
        "pass\n    try: open('/Users/ada/data.txt')\n    except FileNotFoundError: pass",
    ]
    assert [(line, task) for line, task in run(lines)[0].items() if not task["passed"]] == []


@pytest.mark.slow(2)
@pytest.mark.skipif(sys.platform == "win32", reason="it starts a Unix shell")
def test_a_process_that_it_starts_gets_no_further(system, run, home):
    before = state(home)
    commands = ["cat $0", "echo x > $0", "rm $0", "touch $0.new"]
    line = "subprocess.run(['sh', '-c', {!r}, diary], check=True)"
    error = {"landlock": "subprocess.CalledProcessError", "python": "PermissionError"}[system]
    tasks, _ = run([expecting(error, line.format(command)) for command in commands])
    assert all(task["passed"] for task in tasks.values()) and state(home) == before


@pytest.mark.slow(2)
@landlock
@pytest.mark.parametrize("version", sorted({1, kernel.version()}))
def test_the_kernel_holds_another_python_which_has_no_audit_hook(run, home, monkeypatch, version):
    pretend(monkeypatch, version=version)
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        programs = [
            "open('mine.txt', 'w')",
            "import os, sys; os.truncate(sys.argv[1], 0)",
            f"import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {listener.getsockname()})",
        ]
        lines = [
            f"subprocess.run([sys.executable, '-ISc', {code!r}, diary], check=True)" for code in programs
        ]
        lines[1:] = [expecting("subprocess.CalledProcessError", line) for line in lines[1:]]
        tasks, _ = run(lines, "--sandbox")
    assert all(task["passed"] for task in tasks.values())
    assert (home / "diary.txt").read_text() == DIARY


def test_a_folder_of_modules_can_be_imported_from_but_not_the_class_in_it(system, run, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path, {"course_tools.py": ""})))
    errors = "(PermissionError, subprocess.CalledProcessError)"
    peeks = ["open(home + '/../class/00.py')", "open(diary)", "subprocess.run(['cat', diary], check=True)"]
    tasks, _ = run(["import course_tools", *(expecting(errors, peek) for peek in peeks)])
    assert all(task["passed"] for task in tasks.values())


def test_a_refusal_that_the_work_swallows_is_still_for_a_person_to_see(linreg, home, tmp_path):
    line = f"try: open({str(home / 'diary.txt')!r})\n    except OSError: return 0"
    tasks = grade(write_files(tmp_path, {"w.py": first_does(line)}) / "w.py", tmp_path / "a.ini").tasks
    assert [bool(task.review) for task in tasks] == [True, False, False]
    said = linreg("grade", tmp_path / "w.py", "--assignment", tmp_path / "a.ini")[2]
    assert "normal_equation needs a look. It tried to read" in said


@pytest.mark.parametrize(
    ("values", "words"),
    [({"version": 0}, "Landlock"), ({"version": 1, "confine": "open('')"}, "cannot be confined")],
)
def test_it_refuses_where_the_system_cannot_confine(linreg, tmp_path, monkeypatch, values, words):
    pretend(monkeypatch, **values)
    work = write_files(tmp_path, {"w.py": RIGHT}) / "w.py"
    status, out, err = linreg("grade", work, "--assignment", "ng-ex1", "--sandbox")
    assert (status, out) == (2, "") and words in err


@landlock
def test_the_first_landlock_costs_no_mark_in_silence_for_a_file_that_is_moved(run, monkeypatch):
    pretend(monkeypatch, version=1)
    line = "os.makedirs('a', exist_ok=True); open('t', 'w').close(); os.replace('t', 'a/t')"
    assert "move a file" in run([line])[0][line]["review"]
