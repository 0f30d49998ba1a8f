"""Who is who: each platform's download, and names that only look like one."""

import csv
import io
import json
import random
import re
import sys
import zipfile

import pytest

from linreg_pure.grading.classroom.worksheet import HEADER, Worksheet
from tests.grading.classes import Course, table, worksheet, worth, zipped
from tests.grading.work import ROOT, WHOLE, notebook, write_files


@pytest.fixture
def course(linreg, tmp_path):
    return Course(linreg, tmp_path)


def each(*names):
    """A file for each name, the first worth 1, the second 2, and so on."""
    return {name: worth(mark) for mark, name in enumerate(names, 1)}


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    "names",
    [
        ["2026_10_01_a.py", "2026_10_01_b.py", "2026_10_01_c.py"],
        ["2026_10_11_a.py", "2026_10_12_b.py", "2026_11_13_c.py"],
        ["Ada_2026_01_ex1.py", "Bo_2026_02_ex1.py"],
        ["ada_2026_11_ex1.py", "bo_2026_12_ex1.py"],
        ["ex_1_20231234_quill.py", "ex_1_20235678_marsh.py", "ex_1_20239999_wren.py"],
        ["hw_1_2_ada.py", "hw_1_2_bo.py"],
        ["ada_4101_1_ex1.py", "bo_4102_1_ex1.py"],
        ["ada_12_34_ex1.py", "bo.py", "cy.py"],
    ],
)
def test_numbers_in_plain_names_merge_no_students(course, names):
    assert course.run(each(*names)) == {name: mark for mark, name in enumerate(names, 1)}
    assert f"a plain class, a student for each file or folder. Found {len(names)} students" in course.said


@pytest.mark.sweep(2)
@pytest.mark.parametrize(
    ("names", "platform"),
    [
        (["lab_12_20231234_quill.py", "lab_12_20235678_marsh.py"], "canvas"),
        (["tue_10_2001_ada.py", "tue_10_2002_bo.py", "wed_14_2003_cy.py"], "canvas"),
        (["tue_10_2001_ex1.py", "tue_10_2002_ex1.py", "wed_14_2003_ex1.py"], "canvas"),
        (["ada_101_9001_ex1.py", "bo_102_9002_ex1.py", "by mail.py"], "canvas"),
        (["Ada_11_assignsubmission_file/a.py", "b.py", "c.py"], "moodle"),
    ],
)
def test_two_readings_stop_the_run_until_one_is_named(course, names, platform):
    assert course.run(each(*names)) is None and not course.out.exists()
    assert f"--platform {platform}" in course.said and "--platform plain" in course.said
    assert sorted(course.run({}, "--platform", "plain").values()) == list(range(1, len(names) + 1))
    assert course.run({}, "--platform", platform)


def test_a_named_platform_that_nothing_fits_is_refused(course):
    assert course.run(each("a.py"), "--platform", "moodle") is None and "check --platform" in course.said


def test_work_that_canvas_did_not_name_is_graded_but_not_imported(course):
    course.run(each("ada_101_9001_ex1.py", "by mail.py"), "--platform", "canvas")
    assert course.column("ID") == ["101"] and course.column("score", "scores.csv") == ["1", "2"]
    assert "by mail.py matches no student" in course.said


def test_one_canvas_student_with_a_helper(course):
    files = {"quillada_101_9001_ex1.py": "from costs import *", "quillada_101_9002_costs-1.py": worth(5)}
    assert course.run(files) == {"101": 5}


def test_anonymous_canvas(course):
    files = each("anon_aB3xZ_9001_20231234_ex1.py", "LATE_anon_Qw7rT_9003_1_ex1.py", "anon_23456_9004_ex1.py")
    assert course.run(files | {"anon_aB3xZ_9002_notes.txt": "hi"}) == {"aB3xZ": 1, "Qw7rT": 2, "23456": 3}
    assert sorted(course.column("ID")) == ["23456", "Qw7rT", "aB3xZ"] and "SpeedGrader" in course.said
    assert [entry["id"] for entry in course.entries if entry["late"]] == ["Qw7rT"]


def export(*ids):
    """A gradebook as Canvas exports it."""
    rows = "".join(f'"Quill, Ada",{id},,,A\n' for id in ids)
    return f"Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n{rows}"


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["team_1_101_9001_a.py", "team_12_LATE_107_9003_a.py", "team_04_110_9004_2_a.py"], [101, 107, 110]),
        (["ada_101_9001_20231234_ex1.py", "bo_102_9002_1_ex1.py", "cy_103_9003_ex1.py"], [101, 102, 103]),
        (["ada_12_9006_1_ex.py", "bo_28_9039_20231234_ex1.py", "team_2_17_9044_7_ex1.py"], [12, 28, 17]),
        (["ada_4101_5001_5100_ex1.py", "bo_4102_5002_ex1.py"], [5001, 4102]),
        (["team_20261_104_9002_ex1.py", "bo_31415_9003_20231234_ex1.py"], [104, 31415]),
    ],
)
def test_a_canvas_name_with_two_ids_is_settled_by_the_gradebook_alone(course, names, ids):
    assert course.run(each(*names)) is None and "--worksheet" in course.said
    assert course.run({}, sheet=export(*ids)) == {str(id): mark for mark, id in enumerate(ids, 1)}


def test_two_ids_that_are_both_in_the_course_stop_the_run_until_the_file_is_renamed(course):
    files = {"team_2_104_9002_a.py": "", "team_2_104_9003_b.py": ""}
    assert course.run(files, as_zip=True, sheet=export(2, 104)) is None and "2 or of 104" in course.said
    assert "put a letter before 9002" in course.said and "take the _ out before 2" in course.said
    assert course.run(each("team_2_104_x9002_a.py", "team2_104_9003_a.py"), as_zip=True) == {"2": 1, "104": 2}


def test_a_file_called_text_html_is_not_taken_for_the_text_entry_of_another_id(course):
    assert course.run({"ada_101_9001_text.html": "", "bo_102_9002_a.py": worth(2)}) is None
    assert "101 or of 9001" in course.said


def test_a_students_other_file_settles_the_id(course):
    assert course.run({"ada_101_9001_1_ex.py": worth(3), "ada_101_9002_notes.txt": ""}) == {"101": 3}


def test_a_file_on_canvas_may_really_end_in_a_number(course):
    files = {"ada_101_9001_w.ipynb": notebook("%run part-1.py"), "ada_101_9002_part-1.py": worth(3)}
    assert course.run(files | {"ada_101_9003_part-2.py": ""}) == {"101": 3}


@pytest.mark.parametrize("wanted", ["proof.txt", "proof-1.txt"])
def test_canvas_numbers_a_file_of_any_kind(course, wanted):
    pytest.importorskip("sympy")
    write_files(
        course.folder, {"bits.ini": f"[p]\ntask = derivation\ngoal = normal-equation\nfile = {wanted}"}
    )
    proof = (ROOT / "derivations/examples/normal_equation.txt").read_bytes()
    assert course.run({"ada_101_9001_proof-1.txt": proof}) == {"101": 1}


def test_a_canvas_groups_file_under_each_of_its_members(course):
    assert course.run(dict.fromkeys(["ada_101_9001_a.py", "bo_102_9001_a.py"], worth(3))) == {
        "101": 3,
        "102": 3,
    }


MEMBERS = [
    (11, "Ada Quill", "G2", ""),
    (12, "Bo Marsh", "G1", ""),
    (13, "Cy Wren", "G1", ""),
    (14, "Di", "G3", ""),
]


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("translated", [False, True])
def test_each_member_of_a_moodle_group_gets_the_groups_mark(course, blind, translated):
    sheet = worksheet(MEMBERS, groups=True, blind=blind)
    if translated:
        sheet = sheet.replace("Full name", "Name").replace(
            "Group,Grade,Maximum Grade", "Gruppe,Note,Bestwertung"
        )
    course.run(each("G1_11_assignsubmission_file/ex1.py", "G2_12_assignsubmission_file/ex1.py"), sheet=sheet)
    assert course.column("Note" if translated else "Grade") == ["2", "1", "1", ""]


def test_an_older_moodle_names_a_groups_work_for_each_member(course):
    files = each("G2-Ada Quill_11_assignsubmission_file_/a.py", "G1-Bo Marsh_12_assignsubmission_file_/a.py")
    course.run(files, sheet=worksheet(MEMBERS, groups=True))
    assert course.column("Grade") == ["1", "2", "", ""]


def test_moodles_default_group_has_no_number(course):
    sheet = worksheet([(11, "Ada", "Default group", ""), (12, "Bo", "R&D_2", "")], groups=True)
    course.run(
        each("Default group_assignsubmission_file/a.py", "Ramp;D 2_11_assignsubmission_file/a.py"),
        sheet=sheet,
    )
    assert course.column("Grade") == ["1", "2"]


def test_a_groups_number_is_never_taken_for_a_participants(course):
    files = each("G1_11_assignsubmission_file/ex1.py", "Team Blue_12_assignsubmission_file/ex1.py")
    assert course.run(files, sheet=worksheet(MEMBERS)) is None and "does not fit the download" in course.said
    assert course.run(files) and "group work" in course.said
    assert "Participant" not in (course.out / "gradebook.csv").read_text(encoding="utf-8")


def test_a_worksheet_of_another_assignment_is_refused(course):
    names = ["Ada Quill_11", "Bo Marsh_12", "Cy Wren_14"]
    files = each(*(f"{name}_assignsubmission_file/a.py" for name in names))
    assert course.run(files, sheet=worksheet(MEMBERS)) is None and "participant 14 is Di" in course.said


def test_a_garbled_name_is_matched_by_its_number_and_pointed_out(course):
    name = "Ада Квилл_11_assignsubmission_file/a.py".encode().decode("cp437")
    course.run(each(name), sheet=worksheet([(11, "Ада Квилл", "", "")]), as_zip=True)
    assert course.column("Grade") == ["1"] and "The worksheet has Ада Квилл under this number" in course.said
    assert (
        course.run(each(name), sheet=worksheet([(11, "Ада", "Альфа", "")], groups=True), as_zip=True) is None
    )


def test_blind_moodle_marking_and_late_work(course):
    rows = [(11, "", "", "Submitted for grading"), (12, "", "", "Submitted for grading - 1 day 2 hours late")]
    files = each("Participant_12_assignsubmission_file/a.py", "Participant_11_assignsubmission_file/a.py")
    course.run(files, sheet=worksheet(rows, blind=True))
    assert course.column("Grade") == ["2", "1"]
    assert course.column("late", "scores.csv") == ["", "1 day 2 hours late"]


def test_blackboard(course):
    name = "HW_1_{}_attempt_2026-03-{}-10-00-00{}".format
    files = {
        name("a_quill", "09", "_ex1.py"): worth(15),
        name("a_quill", "09", "_more.py"): "",
        name("a_quill", "10", ".txt"): "Name: Ada Quill (a_quill)\r\nAssignment: HW_1",
        name("a_quill", "10", "_ex1.py"): "from costs import *",
        name("a_quill", "10", "_costs.py"): worth(3),
        name("a_20235678", "02", "_ex1.py"): worth(4),
        name("a_wren", "02", ".txt"): "x",
    }
    assert course.run(files, as_zip=True) == {"a_quill": 3, "a_20235678": 4, "a_wren": 0}
    assert course.column("name")[-1] == "Ada Quill" and course.column("submitted")[-1] == "2026-03-10 10:00"
    assert "earlier attempt of Ada Quill" in course.said and "lacks more.py" in course.column("note")[-1]


MARKED = """Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,Feedback comments
Participant 11,Ada,Submitted for grading,,100.00,Yes,See me.
Participant 12,Bo,Draft (not submitted),,100.00,Yes,
Participant 13,Cy,Submitted for grading - Graded,55.00,100.00,No,Agreed in person.
"""
MOODLE = [f"{name}_assignsubmission_file/a.py" for name in ("Ada_11", "Bo_12", "Cy_13")]


def test_a_student_who_is_matched_by_number_alone_keeps_the_worksheets_notices(course):
    course.run(each(*(name.replace("Bo", "Бо") for name in MOODLE)), sheet=MARKED)
    assert "The worksheet has Bo under this number" in course.said and "draft" in course.said.lower()


def test_what_moodle_has_already_is_pointed_out_and_kept(course):
    course.run(dict.fromkeys(MOODLE, worth(3)), sheet=MARKED)
    ada, _, cy = course.column("Feedback comments")
    assert course.column("Grade") == ["20", "20", "55.00"]
    assert ada.startswith("See me.<pre>") and cy == "Agreed in person."
    notes = course.column("note", "scores.csv")
    assert all(words in note for words, note in zip(["a comment", "a draft", "the grade 55.00"], notes))
    write_files(course.out, {"overrides.csv": "student,task,score,comment\nCy,,15,"})
    assert course.run({}, sheet=MARKED) and course.column("Grade")[2] == "100"


def test_a_fresh_worksheet_that_holds_our_own_marks_gets_the_new_ones(course):
    course.run(dict.fromkeys(MOODLE, worth(5)), sheet=MARKED)
    assert "fresh worksheet" in course.said and "Allow updating records" in course.said
    uploaded = io.StringIO()
    csv.writer(uploaded).writerows(table(course.out / "gradebook.csv"))
    course.run(dict.fromkeys(MOODLE, worth(15)), sheet=uploaded.getvalue().replace("33.3333", "33.33"))
    ada = course.column("Feedback comments")[0]
    assert course.column("Grade") == ["100", "100", "55.00"]
    assert ada.startswith("See me.<pre>Ada: 15/15") and ada.count("<pre>") == 1


def test_a_bonus_that_moodle_would_skip_stops_the_run(course):
    write_files(course.out, {"overrides.csv": "student,task,score,comment\nAda,,18,"})
    assert course.run(each(*MOODLE), sheet=MARKED) is None and "120 of 100.00" in course.said
    assert not (course.out / "gradebook.csv").exists()


@pytest.mark.parametrize("dash", [" - ", "- "])
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(course, joint, dash):
    name = ("{}-500001 - {}" + dash + "{}" + joint + "ex1.py").format
    files = each(
        name(10001, "Ada Quill", "Mar 2, 2026 1222 AM"),
        name(10001, "Ada Quill", "Mar 2, 2026 900 AM"),
        name(10001, "Ada Quill", "Feb 28, 2026 1130 PM"),
        name(10002, "Ada Quill", "Mar 1, 2026 1130 PM"),
    )
    assert course.run(files | {"index.html": "<html>"}) == {"10001": 2, "10002": 4}
    assert "Left out index.html" in course.said


def test_attempts_that_cannot_be_put_in_order_stop_the_run(course):
    files = each("1-5 - Ada - 2 mars 2026 0900/a.py", "1-5 - Ada - 10 avril 2026 0900/a.py")
    assert course.run(files) is None and "latest is not known" in course.said


@pytest.mark.parametrize("as_zip", [False, True])
def test_github_classroom(course, as_zip):
    files = each("ex1-submissions/ex1-a-quill/ex1.py", "ex1-submissions/ex1-bmarsh/ex1.py")
    files |= {name.replace("ex1.py", ".git/HEAD"): "" for name in files}
    files |= {"roster.csv": "", "ex1-submissions/notes.txt": ""}
    assert course.run(files, as_zip=as_zip) == {"a-quill": 1, "bmarsh": 2} and "GitHub" in course.said


@pytest.mark.parametrize(
    ("folder", "start"),
    [("all", "ex1-"), ("all", "problem-set-1-"), ("all", "fit-"), ("line-fit-submissions", "line-fit-")],
)
def test_github_usernames_that_begin_alike(course, folder, start):
    files = each(f"{folder}/{start}ann-b/a.py", f"{folder}/{start}ann-c/a.py")
    files |= {name.replace("a.py", ".git/HEAD"): "" for name in files}
    assert course.run(files) == {"ann-b": 1, "ann-c": 2}
    assert ("take the assignment to be called" in course.said) == (folder == "all")


@pytest.mark.parametrize(
    ("files", "marks"),
    [
        (each("week/ada/a.py", "week/bo/a.py"), {"ada": 1, "bo": 2}),
        (each("a/b/ada_101_9001_a.py", "a/b/bo_102_9002_a.py") | {"to do.txt": ""}, {"101": 1, "102": 2}),
        ({"submissions.zip": zipped(each("ada_101_9001_a.py", "bo_102_9002_a.py"))}, {"101": 1, "102": 2}),
        ({"ada/a.py": "from b import *", "ada/b.py": worth(3)}, {"ada": 3}),
    ],
    ids=range(4),
)
@pytest.mark.parametrize("as_zip", [False, True])
def test_one_folder_may_hold_the_class_or_be_its_only_student(course, files, marks, as_zip):
    assert course.run(files, as_zip=as_zip) == marks


@pytest.mark.parametrize(
    "names",
    [
        ["week/ada.py", "week/bo.py"],
        ["mon/ada_101_9001_a.py", "mon/bo_102_9002_a.py", "tue/cy_103_9003_a.py"],
    ],
)
def test_a_folder_that_may_hold_several_students_stops_the_run(course, names):
    assert course.run(each(*names)) is None and "--platform plain" in course.said


def test_a_students_numbered_files_are_no_download(course):
    files = {"ada/cost_1_2_a.py": worth(1), "ada/plot_3_4_b.py": "", "bo.zip": zipped({"a_" * 30000: ""})}
    assert course.run(files) == {"ada": 1, "bo.zip": 0}


def test_seed_0_is_pointed_out(course):
    for seed, is_told in (("0", True), ("5", False)):
        course.run(each("a.py"), "--seed", seed)
        report = (course.out / "report.html").read_text(encoding="utf-8")
        assert ("students practise" in course.said) == ("students practise" in report) == is_told


@pytest.mark.parametrize(
    ("comment", "kept"),
    [
        ("Total: 8/10 after the oral, which was ok", "8"),
        ("<pre>Ada: 8/10\n  ok   cost: 8/10</pre>", ""),
        ("Ada: 8/10\n  FAIL cost: 8/10", ""),
    ],
)
def test_a_comment_that_only_begins_as_ours_does_not_give_up_a_grade_by_hand(comment, kept):
    row = ["Participant 1", "Ada", "8", "10", "-", comment]
    assert Worksheet(HEADER, [row]).grade_by_hand(row) == kept


def test_a_class_is_warned_if_the_solution_that_settles_its_odd_cases_is_missing(linreg, tmp_path):
    text = "[assignment]\nsolution = gone.py\n[cost]\narrays = lists"
    write_files(tmp_path, {"class/a.py": "", "class/b.py": "", "a.ini": text})
    options = ["--assignment", tmp_path / "a.ini"]
    assert "gone.py" in linreg("grade", "--class", tmp_path / "class", *options)[2]
    assert "gone.py" not in linreg("grade", tmp_path / "class/a.py", *options)[2]


def test_a_class_and_gradescope_get_the_same_unseen_cases_on_every_run(linreg, tmp_path, monkeypatch):
    write_files(tmp_path, {"class/a.py": "", "class/b.py": ""})

    def seed(user, *options):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / user))
        words = ["--class", tmp_path / "class", "--assignment", "reference", "--task", "cost", *options]
        return int(re.search(r"--seed (\d+)", linreg("grade", *words)[2])[1])

    mine = seed("me", "--out", tmp_path / "out")
    assert 0 != mine == seed("me") == seed("colleague", "--out", tmp_path / "out") != seed("colleague")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "me"))
    linreg("assignment", "gradescope", "reference", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert json.loads(archive.read("settings.json"))["seed"] == mine


NAMES = [
    "Ada Quill",
    "Ada Quill",
    "ada quill",
    "Ada",
    "Núñez Cé",
    "李 明",
    "Бо Марш",
    "O'Neil-Wren",
    "=Sum",
    "Aux",
]
NAMES += [". Bo", "Late Anon", "team_2", "Group 11", "2026", "a_1_b", "Van - Dam", "attempt", "R&D", "x_LATE"]
FILES = ["ex1.py", "ex1.ipynb", "1_ex.py", "20231234_ex1.py", "ex_1_2_final.py", "ex1 - 2026.py", "work.zip"]


def own_files(rng, mark):
    """One student's work, in one file or two."""
    name, code = rng.choice(FILES), worth(mark)
    files = {"part.py": code} if rng.random() < 0.3 else {}
    code = "from part import *" if files else code
    return files | {name: {"nb": notebook(code), "ip": zipped({"a.py": code})}.get(name[-2:], code)}


def download(platform, rng):
    """The files as the platform would name them, the worksheet's rows, and each id's true mark."""
    size = rng.randint(2, 5)
    ids = rng.sample(rng.choice([range(11, 30), range(100, 999), range(10**5, 10**7)]), size)
    files, rows, marks, upload = {}, [], {}, rng.choice([9000, 31_000_000])
    for id, name, mark in zip(ids, rng.sample(NAMES, size), rng.sample(range(1, 16), size)):
        clean, late = re.sub(r"['&]", "", name.replace("_", " ")), rng.choice(["", "", "LATE_"])
        word = re.sub(r"\W", "", re.sub(r"_(\d+)_", r"\1", name)).lower()
        key = {"anonymous": f"a{mark:X}Zz9", "blackboard": f"{word}{id}"}.get(platform, str(id))
        key = {"github": f"{word}-{id}", "plain": f"{word}_{id}_{mark}"}.get(platform, key)
        for day, worth_then in (
            [(9, mark ^ 15), (10, mark)] if platform in ("blackboard", "brightspace") else [(10, mark)]
        ):
            for file, content in own_files(rng, worth_then).items():
                upload += rng.randint(1, 50)
                path = {
                    "plain": f"{key}/{file}",
                    "canvas": f"{word}_{late}{id}_{upload}_{file}",
                    "anonymous": f"{late}anon_{key}_{upload}_{file}",
                    "moodle": f"{clean}_{id}_assignsubmission_file{'/_'[size % 2]}{file}",
                    "groups": f"{clean}_{id}_assignsubmission_file/{file}",
                    "blackboard": f"HW_1_{key}_attempt_2026-03-{day:02}-10-00-00_{file}",
                    "brightspace": f"{id}-77 - {name} - Mar {day}, 2026 905 PM/{file}",
                    "github": f"ex1-submissions/ex1-{key}/{file}",
                }[platform]
                files[path] = content
        files |= {f"ex1-submissions/ex1-{key}/.git/HEAD": ""} if platform == "github" else {}
        marks[key] = mark
        rows.append((id, name, mark))
    return files, rows, marks


KINDS = ["plain", "canvas", "anonymous", "moodle", "groups", "blackboard", "brightspace", "github"]


@pytest.mark.slow(3)
@pytest.mark.sweep(3)
@pytest.mark.parametrize("platform", KINDS)
def test_each_student_gets_their_own_mark_or_the_run_stops_with_the_cause(linreg, tmp_path, platform):
    seeds, stops = range(100 if WHOLE else 4), 0
    for seed in seeds:
        rng, course = random.Random(f"{platform} {seed}"), Course(linreg, tmp_path / str(seed))
        files, rows, marks = download(platform, rng)
        sheet, expected = None, [str(mark) for _, _, mark in rows]
        if platform == "moodle":
            sheet = worksheet([(id, name, "", "") for id, name, _ in rows])
        if platform == "groups":  # each participant has the number of another group
            numbers = [id for id, _, _ in rows[1:] + rows[:1]] + [1, 2, 3, 4, 5]
            members = [(n, f"Member {n}", name, "") for n, (_, name, _) in zip(numbers, rows * 2)]
            sheet, expected = worksheet(members, groups=True), expected * 2
        ids = export(*marks) if platform == "canvas" else None
        found = course.run(files, sheet=sheet or ids, as_zip=seed % 2 or sys.platform != "linux")
        if found is None:
            stops += 1
            assert course.status == 2 and re.search("--platform|rename", course.said), course.said
            continue
        assert found == marks, (seed, list(files))
        if sheet:
            assert course.column("Grade") == expected, (seed, rows)
        elif platform in ("canvas", "anonymous"):
            assert dict(zip(course.column("ID"), map(int, course.column("bits")))) == marks
    assert stops <= len(seeds) / 4
