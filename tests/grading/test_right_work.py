"""Right work always passes. The long tests try every style, on a hundred seeds."""

import shutil

import pytest

from linreg_pure.grading import grade as grade_path
from linreg_pure.grading.assignment.file import load_assignment, preset_names
from tests.grading.work import ROOT, WHOLE, grader_for, styles


def test_every_preset_has_four_styles():
    assert all(len(styles(preset)) >= 4 for preset in preset_names())


@pytest.mark.slow(4)
@pytest.mark.sweep(3)
@pytest.mark.parametrize(
    ("preset", "style"), [(name, style) for name in preset_names() for style in styles(name)]
)
@pytest.mark.parametrize("seed", range(100 if WHOLE else 1))
def test_every_style_gets_full_marks_and_no_blame(mark, monkeypatch, preset, style, seed):
    if seed:  # the further cases are the same on every seed
        monkeypatch.setattr("linreg_pure.grading.grader.with_shortcuts_tried", lambda _, verdict, __: verdict)
        grader_for.cache_clear()  # only those of seed 0 serve other tests too
    in_columns = preset == "reference" and "a column" in style  # which that preset does not hand over
    assignment = load_assignment(preset).text.replace("= flat", "= any") if in_columns else preset
    grade = mark(styles(preset)[style], assignment, seed)
    assert grade.score == grade.max_score > 0 and not grade.mistakes, str(grade)
    assert not any(task.review or task.lines or task.edits for task in grade.tasks), str(grade)


@pytest.mark.long
def test_the_textbook_itself_passes_under_another_name(tmp_path):
    tools = shutil.ignore_patterns("grading", "cli", "plots", "workbook", "__pycache__")
    shutil.copytree(ROOT / "linreg_pure", tmp_path / "book", ignore=tools)
    (tmp_path / "work.py").write_text(f"from book import {', '.join(load_assignment('reference').sections)}")
    result = grade_path(tmp_path / "work.py", "reference")
    assert result.passed and not result.mistakes, str(result)
