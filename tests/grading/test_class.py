"""A whole class: the platforms' downloads, the gradebooks, resuming, and text that stays text."""
# ruff: noqa: E501  (samples of files)

import csv
import io
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from linreg_pure.grading.classroom.store import read_saved
from tests.grading.classes import IMPORTER, WRONG, table, zipped
from tests.grading.work import (
    QUICK,
    RIGHT,
    ROOT,
    WHOLE,
    edited,
    first_does,
    notebook,
    wait_until,
    write_files,
)

WORKSHEET = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Ada One,a@example.org,Submitted,,100.00,Yes,"Monday, 1 June 2026, 9:00 AM",-,
Participant 12,Bo Two,b@example.org,Submitted,,100.00,Yes,"Monday, 1 June 2026, 9:05 AM",-,
Participant 13,Cy Three,c@example.org,No submission,55.00,100.00,Yes,-,-,excused
"""
GERMAN = """ID;Vollständiger Name;Matrikelnummer;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Abgabe);Texteingabe online;Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in11;Ada One;7001;Abgegeben;;2,00;Ja;-;;-;
Teilnehmer/in12;Bo Two;7002;Abgegeben;;2,00;Ja;-;;-;
"""
MOODLE = {
    "Ada One_11_assignsubmission_file_/ex1.py": IMPORTER,
    "Ada One_11_assignsubmission_file_/helpers.py": "TWO = 2",
    "Ada One_11_assignsubmission_onlinetext_/onlinetext.html": "<p>See the file</p>",
    "Bo Two_12_assignsubmission_file/ex1.ipynb": notebook(WRONG),
}


@pytest.fixture
def grade_class(linreg, tmp_path):
    """Grade these files as a download, into tmp_path/out; return the scores by name, and the messages."""

    def run(files, *words, as_zip=False):
        source = tmp_path / ("class.zip" if as_zip else "class")
        source.write_bytes(zipped(files)) if as_zip else write_files(source, files)
        status, out, err = linreg(
            "grade", "--class", source, "--assignment", "ng-ex1", "--out", tmp_path / "out", "--json", *words
        )
        assert status == 0, err
        return {entry["name"]: entry["score"] for entry in out["submissions"]}, err

    return run


@pytest.mark.parametrize("wrapper", [None, "", "week 2/"])
def test_a_plain_class(grade_class, tmp_path, wrapper):
    files = {
        "ada/ex1.py": IMPORTER,
        "ada/helpers.py": "TWO = 2",
        "ada/.ipynb_checkpoints/a.ipynb": notebook(WRONG),
        "bo.py": WRONG,
        "cy.zip": zipped({"cy/ex1.ipynb": notebook(RIGHT)}),
        "di.pdf": "%PDF",
        "ed.zip": "cut short",
        "flo.py": "from bo import *",
        "__MACOSX/._bo.py": "",
        ".DS_Store": "",
    }
    scores, _ = grade_class(
        {(wrapper or "") + name: text for name, text in files.items()}, as_zip=wrapper is not None
    )
    assert scores == {"ada": 10, "bo.py": 8, "cy.zip": 10, "di.pdf": 0, "ed.zip": 0, "flo.py": 0}
    rows = table(tmp_path / "out/gradebook.csv")
    assert rows[2] == ["bo.py", "8", "10", "0", "4", "2", "2", "wrong-scale", "", "8"]
    assert rows[4][:4] == ["di.pdf", "", "10", ""]  # it waits for a person
    assert "no .py file" in rows[4][-2] and "cannot be opened" in rows[5][-2]
    assert len(list((tmp_path / "out/feedback").iterdir())) == 6
    assert "exactly twice" in (tmp_path / "out/feedback/bo.py.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("as_zip", [False, True])
def test_a_canvas_download(grade_class, tmp_path, as_zip):
    files = {
        "oneada_101_9001_ex_1_2_final.py": IMPORTER,
        "oneada_101_900_helpers.py": "TWO = 3",
        "oneada_101_9002_helpers-1.py": "TWO = 2",
        "twobo_LATE_102_9003_work.zip": zipped({"ex1.py": WRONG}),
        "twobo_103_9004_ex1.ipynb": notebook(RIGHT),
        "threecy_104_text.html": "<p>I was ill</p>",
        "notes.txt": "mine",
    }
    _, err = grade_class(files, as_zip=as_zip)
    assert table(tmp_path / "out/gradebook.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Exercise 1: linear regression"],
        ["oneada", "101", "", "", "", "10"],
        ["threecy", "104", "", "", "", ""],
        ["twobo_102", "102", "", "", "", "8"],
        ["twobo_103", "103", "", "", "", "10"],
    ]
    assert "Canvas download. Found 4 students, 1 of them late." in err and "Left out notes.txt" in err
    late = [(row[-3], row[-2]) for row in table(tmp_path / "out/scores.csv")]
    assert late == [("id", "late"), ("101", ""), ("104", ""), ("102", "late"), ("103", "")]


def test_canvas_numbering_loses_no_file(grade_class):
    first, second = RIGHT.split("def normalEqn")
    files = {
        "oneada_101_1_part-1.py": first,
        "oneada_101_2_part-2.py": "import numpy as np\ndef normalEqn" + second,
        "twobo_late_102_3_ex1.py": WRONG,
        "twobo_late_102_4_ex1-1.py": IMPORTER,
        "twobo_late_102_5_helpers-0f8fad5b-d9cb-469f-a165-70867728950e.py": "TWO = 2",
    }
    assert grade_class(files)[0] == {"oneada": 10, "twobo": 10}


def test_a_name_without_its_accents_finds_its_row(grade_class, tmp_path):
    sheet = write_files(tmp_path, {"sheet.csv": WORKSHEET.replace("Ada One", "Élève Numéro")}) / "sheet.csv"
    grade_class({"Eleve Numero_11_assignsubmission_file/ex1.py": RIGHT}, "--worksheet", sheet)
    assert table(tmp_path / "out/gradebook.csv")[1][4] == "100"


def test_no_students_files_can_stop_the_class(grade_class, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_LZMA) as archive:
        archive.writestr("ex1.py", RIGHT)
    files = {
        "a.zip": zipped({"ex1.py": RIGHT, "n" * 300 + ".txt": ""}),
        "b.zip": packed.getvalue()[:45] + b"\xff" * 50 + packed.getvalue()[95:],
        "c.ipynb": notebook(RIGHT)[:-9],
    }
    assert grade_class(files)[0] == {"a.zip": 10, "b.zip": 0, "c.ipynb": 0}
    _, broken, cut = (row[-2] for row in table(tmp_path / "out/gradebook.csv")[1:])
    assert "cannot be opened" in broken and "cannot be read as a notebook" in cut


@pytest.mark.parametrize("flat", [False, True])
def test_a_moodle_download_fills_in_the_worksheet(grade_class, tmp_path, flat):
    files = {
        name.replace("_/", "_").replace("/", "_") if flat else name: text for name, text in MOODLE.items()
    }
    sheet = (
        write_files(tmp_path, {"sheet.csv": WORKSHEET.replace("\n", "\r\n").encode("utf-8-sig")})
        / "sheet.csv"
    )
    assert grade_class(files, "--worksheet", sheet, as_zip=True)[0] == {"Ada One": 10, "Bo Two": 8}
    before, after = list(csv.reader(io.StringIO(WORKSHEET))), table(tmp_path / "out/gradebook.csv")
    assert [row[4] for row in after] == ["Grade", "100", "80", "55.00"]
    assert [row[:4] + row[5:-1] for row in after] == [row[:4] + row[5:-1] for row in before]
    assert "wrong-scale" in after[2][-1] and after[3][-1] == "excused"


def test_a_translated_worksheet(grade_class, tmp_path):
    grade_class(MOODLE, "--worksheet", write_files(tmp_path, {"sheet.csv": GERMAN}) / "sheet.csv")
    rows = table(tmp_path / "out/gradebook.csv")
    assert [row[4] for row in rows] == ["Bewertung", "2", "1,6"] and "wrong-scale" in rows[2][-1]


def test_moodle_without_a_worksheet_says_what_it_wrote(grade_class, tmp_path):
    assert "--worksheet" in grade_class(MOODLE)[1]
    assert table(tmp_path / "out/gradebook.csv")[2][:5] == ["Participant 12", "Bo Two", "8", "10", "-"]


@pytest.mark.parametrize("sheet", ["", "name,email,grade\nAda,a@example.org,\n", "Größe".encode("utf-16")])
def test_something_else_than_a_worksheet_is_refused_before_grading(linreg, tmp_path, sheet):
    write_files(tmp_path, {"sheet.csv": sheet, "class.zip": zipped(MOODLE)})
    words = ["--assignment", "ng-ex1", "--out", tmp_path / "out", "--worksheet", tmp_path / "sheet.csv"]
    status, _, err = linreg("grade", "--class", tmp_path / "class.zip", *words)
    assert status == 2 and "sheet.csv" in err and not (tmp_path / "out").exists()


@pytest.mark.parametrize("maximum", ["", "n/a", "1.0E+02"])
def test_a_maximum_that_cannot_be_read_is_refused_rather_than_left_unscaled(linreg, tmp_path, maximum):
    write_files(tmp_path / "class", MOODLE)
    write_files(tmp_path, {"sheet.csv": WORKSHEET.replace("100.00", maximum, 1)})
    words = ["--assignment", "ng-ex1", "--worksheet", tmp_path / "sheet.csv", "--out", tmp_path / "out"]
    status, _, err = linreg("grade", "--class", tmp_path / "class", *words)
    assert status == 2 and f"the maximum grade of Participant 11 is {maximum!r}" in err


@pytest.mark.slow
def test_only_what_is_missing_or_changed_is_graded_again(grade_class, tmp_path):
    files = {"a.py": RIGHT, "b.py": WRONG, "c.py": WRONG}
    assert "Graded 3," in grade_class(files)[1]
    assert "Graded 0," in grade_class(files)[1]
    scores, err = grade_class(files | {"b.py": RIGHT, "d.py": RIGHT})
    assert "Graded 2," in err and scores == {"a.py": 10, "b.py": 10, "c.py": 8, "d.py": 10}
    next((tmp_path / "out/saved-grades").glob("*.json")).write_text('{"form')
    assert "Graded 1," in grade_class({})[1]
    assert "Graded 4," in grade_class({}, "--seed", "1")[1]


def test_a_grade_saved_in_format_1_opens():
    _, grade = read_saved(Path(__file__).parent / "stored" / "grade-1.json")
    assert (grade.name, grade.score, grade.mistakes) == ("bo.py", 8, ["wrong-scale"])


def test_a_file_of_the_instructors_own_is_not_overwritten(linreg, tmp_path):
    write_files(tmp_path, {"class/a.py": RIGHT, "out/gradebook.csv": "mine"})
    status, _, err = linreg(
        "grade", "--class", tmp_path / "class", "--assignment", "ng-ex1", "--out", tmp_path / "out"
    )
    assert (
        status == 2
        and "gradebook.csv exists" in err
        and (tmp_path / "out/gradebook.csv").read_text() == "mine"
    )


def test_a_gradebook_edited_since_the_last_run_is_not_overwritten(grade_class, linreg, tmp_path):
    grade_class({"a.py": RIGHT})
    (tmp_path / "out/gradebook.csv").write_text("a.py,9.5")
    status, _, err = linreg(
        "grade", "--class", tmp_path / "class", "--assignment", "ng-ex1", "--out", tmp_path / "out"
    )
    assert (
        status == 2 and "gradebook.csv" in err and (tmp_path / "out/gradebook.csv").read_text() == "a.py,9.5"
    )


TROUBLE = [
    "while True: pass",
    "while True: print('x' * 999)",
    "hoard = [bytearray(10**7) for _ in range(60)]",
    "import ctypes; ctypes.string_at(0)",
]
VANDAL = "import numpy; numpy.sum = None; open('helpers.py', 'w').write('TWO = 5')"


SIZE = 200 if WHOLE else 40
CALM = {f"s{k:03}.py": [RIGHT, WRONG, edited(RIGHT, "range(num", "range(1, num")][k % 3] for k in range(SIZE)}
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs the memory limit and signals")


def class_command(folder, files, *words):
    write_files(folder, {"a.ini": QUICK} | files)
    return ["grade", "--class", folder, "--assignment", folder / "a.ini", "--out", folder / "out", *words]


def book(folder):
    return {row[0]: row[1:] for row in table(folder / "out/gradebook.csv")}


@pytest.mark.long
@linux
def test_a_tenth_in_trouble_changes_no_other_grade_at_any_number_of_workers(linreg, tmp_path):
    trouble = {f"s{k:03}.py": first_does(TROUBLE[k // 10 % 4]) for k in range(3, SIZE, 10)}
    trouble["s000a.py"] = first_does(VANDAL)
    linreg(*class_command(tmp_path / "calm", CALM, "--workers", 1))
    linreg(*class_command(tmp_path / "rough", CALM | trouble, "--workers", 3))
    calm, rough = book(tmp_path / "calm"), book(tmp_path / "rough")
    so_far = {name: last for name, (*row, last) in rough.items() if row != calm.get(name)}
    assert so_far == dict.fromkeys(trouble, "2")


@pytest.mark.slow
@pytest.mark.sweep(2)
@linux
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_killed_halfway_and_run_again_it_gives_the_same_gradebook(linreg, tmp_path, how, status):
    """One student's work waits for as long as a file exists, so the run is sure to be halfway."""
    hold, size = write_files(tmp_path, {"hold": ""}) / "hold", SIZE if WHOLE else 8
    waits = first_does(
        f"import os, select\n    while os.path.exists({str(hold)!r}): select.select([], [], [], 0.05)"
    )
    files = dict(list(CALM.items())[:size]) | {
        f"s{size // 2:03}.py": waits,
        "a.ini": QUICK.replace("0.3", "60"),
    }
    words = class_command(tmp_path / "killed", files, "--workers", "1")
    with subprocess.Popen(
        [sys.executable, "-m", "linreg_pure", *words],
        cwd=ROOT,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    ) as run:
        wait_until(lambda: len(list(tmp_path.glob("killed/out/saved-grades/*.json"))) == size // 2)
        run.send_signal(getattr(signal, how))
    assert run.returncode == status
    hold.unlink()
    assert f"Graded {size // 2}, and kept {size // 2}" in linreg(*words)[2]
    linreg(*class_command(tmp_path / "whole", files))
    for name in ("gradebook.csv", "report.html"):
        assert (tmp_path / "killed/out" / name).read_bytes() == (tmp_path / "whole/out" / name).read_bytes()


def test_names_and_messages_stay_text(linreg, tmp_path):
    shout = first_does("print('\\x1b[2J<b>'); raise ValueError('\\x1b]0;title\\x07<script>\\ud800')")
    names = ["=SUM(A1).py", "@x.py", "\x1b[31mred\n.py", "<img src=x>.py", "a?.py", "A*.py"]
    write_files(tmp_path, {"class.zip": zipped(dict.fromkeys(names, shout)), "one.py": shout})
    _, out, err = linreg(
        "grade", "--class", tmp_path / "class.zip", "--assignment", "ng-ex1", "--out", tmp_path / "out"
    )
    single = linreg("grade", tmp_path / "one.py", "--assignment", "ng-ex1")[1]
    written = [path.read_text(encoding="utf-8") for path in (tmp_path / "out").rglob("*.*")]
    assert "\\x1b]0;title" in single and out.count("\n") == len(names)
    assert not any("\x1b" in text or "\x07" in text for text in [out, err, single, *written])
    assert {"'=SUM(A1).py", "'@x.py"} < {row[0] for row in table(tmp_path / "out/gradebook.csv")}
    assert len(list((tmp_path / "out/feedback").iterdir())) == len(names)


def test_a_zip_cannot_write_outside_its_folder(grade_class, tmp_path, monkeypatch):
    (tmp_path / "deep/er").mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "deep/er"))
    escapes = dict.fromkeys(
        ["../../../escaped.py", str(tmp_path / "escaped.py"), "a\\..\\..\\escaped.py"], ""
    )
    scores, err = grade_class(
        {"a.zip": zipped({"ex1.py": RIGHT} | escapes), "b.py": RIGHT} | escapes, as_zip=True
    )
    assert scores == {"a.zip": 10, "b.py": 10} and "points outside" in err
    assert not list(tmp_path.rglob("escaped.py"))


def claiming(size):
    """A small zip whose directory claims that its one file has this size."""
    data = bytearray(zipped({"ex1.py": RIGHT}))
    at = data.index(b"PK\1\2") + 24
    data[at : at + 4] = size.to_bytes(4, "little")
    return bytes(data)


def test_a_zip_past_a_limit_is_refused_unopened(grade_class, linreg, tmp_path):
    crowd = zipped({f"{k}.py": "" for k in range(2001)})
    grade_class({"big.zip": claiming(201 << 20), "crowd.zip": crowd, "liar.zip": claiming(5)})
    big, many, liar = (row[-2] for row in table(tmp_path / "out/gradebook.csv")[1:])
    assert "200 MB allowed" in big and "2,000 files allowed" in many and "cannot be opened" in liar
    (tmp_path / "huge.zip").write_bytes(claiming(2001 << 20))
    status, _, err = linreg("grade", "--class", tmp_path / "huge.zip", "--assignment", "ng-ex1")
    assert status == 2 and "2,000 MB allowed" in err


def test_progress_is_reported_for_each_student(grade_class, monkeypatch):
    calls = []
    monkeypatch.setattr("linreg_pure.cli.terminal.Progress.__call__", lambda _, *counts: calls.append(counts))
    grade_class({"a.py": RIGHT, "b.py": RIGHT})
    assert calls == [(1, 2), (2, 2)]


def test_the_manuals_commands_and_its_overrides(linreg, tmp_path, monkeypatch):
    manual = (ROOT / "docs/instructors.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"(?m)^\$ python -m linreg_pure (.*)", manual)
    assert [linreg(*command.split())[0] for command in commands] == [0, 1, 0, 0]
    files = {"class/ada_101_9001_a.py": RIGHT, "class/cy_104_9002_a.py": RIGHT, "class/bo.py": WRONG}
    write_files(tmp_path, files | {"out/overrides.csv": re.findall(r"(?s)```csv\n(.*?)```", manual)[0]})
    linreg("grade", "--class", "class", "--platform", "canvas", "--assignment", "ng-ex1", "--out", "out")
    assert [row[1] for row in table(tmp_path / "out/scores.csv")[1:]] == ["9", "9.5", "9"]
