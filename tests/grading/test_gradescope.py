"""The autograder zip, unpacked as Gradescope does, under a temporary root.

It runs under this Python, or under the one that LINREG_GRADESCOPE_PYTHON names (Gradescope's is 3.10).
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from linreg_pure.grading.assignment.file import load_assignment
from tests.grading.homework import Student
from tests.grading.work import PATIENT, QUICK, RIGHT, ROOT, edited, first_does, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture
def root():
    """Anyone may enter it, like /autograder, so that only the autograder's own measures keep the work out."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture
def autograde(linreg, root, tmp_path):
    def run(work, assignment=PATIENT, *options, sabotage=None):
        write_files(tmp_path, {"a.ini": assignment})
        assert linreg("assignment", "gradescope", tmp_path / "a.ini", tmp_path / "a.zip", *options)[0] == 0
        with zipfile.ZipFile(tmp_path / "a.zip") as archive:
            for entry in archive.infolist():
                os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
        shutil.copy(root / "source/run_autograder", root)
        (root / "results").mkdir()
        (root / "submission").mkdir()
        write_files(root / "submission", work)
        write_files(root / "source", sabotage or {})
        python = os.environ.get("LINREG_GRADESCOPE_PYTHON", sys.executable)
        (write_files(tmp_path, {"python3": f'#!/bin/sh\nexec "{python}" "$@"'}) / "python3").chmod(0o755)
        environment = {"AUTOGRADER_ROOT": str(root), "PATH": f"{tmp_path}:{os.defpath}"}
        subprocess.run([root / "run_autograder"], cwd=root, env=environment, timeout=120)
        return json.loads((root / "results/results.json").read_text())

    return run


@pytest.mark.sweep(3)
@pytest.mark.parametrize(
    ("code", "assignment", "scores", "words"),
    [
        (RIGHT, PATIENT, [1, 1, 1], ""),
        (edited(RIGHT, "(2 * m)", "m"), PATIENT, [1, 0, 1], "exactly twice"),
        (first_does("while True: pass"), QUICK, [None, 1, 1], "time limit"),
        (first_does("raise ValueError('<b>\\x1b[2J')"), PATIENT, [0, 1, 1], "<b>\\x1b[2J"),
        (
            first_does("open('/dev/full', 'w')"),
            PATIENT,
            [None, 1, 1],
            "look at this mark.\nIt tried to write",
        ),
    ],
    ids=["right", "wrong", "hanging", "markup", "refused"],
)
def test_it_grades(autograde, code, assignment, scores, words):
    results = autograde({"ex1.py": code}, assignment)
    tests = results["tests"]
    assert [test.get("score") for test in tests] == scores, results  # a task that waits has none
    assert results["score"] == sum(filter(None, scores))
    assert [test.get("status") for test in tests] == list(map({1: "passed", 0: "failed"}.get, scores))
    assert words in "".join(test["output"] for test in tests)
    assert {part["output_format"] for part in [results, *tests]} == {"text"}


@pytest.mark.slow
def test_a_solution_and_a_derivation_travel_in_the_zip(autograde, tmp_path):
    pytest.importorskip("sympy")
    write_files(tmp_path, {"solution.py": "def spread(y):\n    return max(y) - min(y)\n"})
    assignment = """[assignment]
        solution = solution.py
        [spread]
        task = solution
        call = spread(y)
        [proof]
        task = derivation
        goal = normal-equation"""
    work = {"w.py": "def spread(y):\n    return sorted(y)[-1] - sorted(y)[0]\n"}
    work["proof.txt"] = (ROOT / "derivations/examples/normal_equation.txt").read_text(encoding="utf-8")
    results = autograde(work, assignment)
    assert [test["score"] for test in results["tests"]] == [1, 1], results


def test_an_empty_submission_and_the_options(autograde):
    results = autograde({}, PATIENT, "--visibility", "after_published", "--seed", "7")
    assert results["score"] == 0 and "no .py file" in results["output"]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}


def test_a_broken_autograder_still_leaves_results(autograde):
    results = autograde({"ex1.py": RIGHT}, sabotage={"linreg_pure/__init__.py": "raise RuntimeError"})
    assert results["score"] == 0 and "tell your instructor" in results["output"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "linux" and os.geteuid() != 0, reason="only root can become another user")
def test_the_work_is_unprivileged(autograde, root):
    line = (
        f"import os; root = {str(root)!r}; assert os.getuid() == os.geteuid() != 0 and not os.getgroups()\n"
        "    assert os.access(root + '/run_autograder', os.R_OK)\n"
        "    secrets = ['/source/linreg_pure/checked/costs.py', '/source/settings.json']\n"
        "    assert not any(os.access(root + p, os.R_OK) for p in secrets)\n"
        "    assert not any(os.access(root + p, os.W_OK) for p in ('', '/results', '/results/results.json'))"
    )
    results = autograde({"ex1.py": first_does(line)})
    assert results["score"] == 3, results


def test_an_image_with_an_old_python_gets_the_cause_and_the_cure(autograde, root, tmp_path, monkeypatch):
    old = "import sys; sys.version_info = (3, 8, 10)"
    script = f'#!/bin/sh\n[ "$1" = -V ] && exec echo Python 3.8.10\nexec "{sys.executable}" -c "{old}; $2"'
    for name, text in {"old/python3": script, "old/apt-get": "#!/bin/sh"}.items():
        (write_files(tmp_path, {name: text}) / name).chmod(0o755)
    monkeypatch.setenv("LINREG_GRADESCOPE_PYTHON", str(tmp_path / "old/python3"))
    assert "Python 3.10 or later" in (output := autograde({"ex1.py": RIGHT})["output"]) and "22.04" in output
    environment = {"PATH": f"{tmp_path / 'old'}:{os.defpath}"}
    setup = subprocess.run([root / "source/setup.sh"], env=environment, capture_output=True, text=True)
    assert setup.returncode == 1 and "3.8.10" in setup.stderr and "Ubuntu 22.04" in setup.stderr


def test_the_zip_has_its_scripts_at_the_root_and_overwrites_nothing(linreg, tmp_path):
    assert [linreg("assignment", "gradescope", "epfl", tmp_path / "a.zip")[0] for _ in range(2)] == [0, 2]
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.getinfo(script).external_attr >> 16 & 0o111
            assert subprocess.run(["bash", "-n"], input=archive.read(script)).returncode == 0


@pytest.mark.slow
def test_a_homework_takes_its_handout_and_files_along(autograde, week, tmp_path):
    assignment = load_assignment(week() / "assignment.ini").text_for(tmp_path)
    results = autograde({"week2.ipynb": str(Student(week(), derive=""))}, assignment)
    assert [test.get("score") for test in results["tests"]] == [2, 1, 3, 1, 0, None]
