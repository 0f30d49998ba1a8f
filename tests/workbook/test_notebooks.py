"""Every notebook runs from top to bottom, blank and filled in, and can then be graded."""

import csv
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from linreg_pure.cli import main
from linreg_pure.grading import grade
from linreg_pure.workbook.source import chapters
from tests.workbook.answers import DERIVATIONS, FUNCTIONS, filled_in

KINDS = ("exercise", "derivation")
EXERCISES = {
    chapter.name: sum(len(block.names) for block in chapter.blocks if block.kind in KINDS)
    for chapter in chapters()
}
every_chapter = pytest.mark.parametrize("name", [chapter.name for chapter in chapters()])


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Two workbooks: one is blank, and in the other every exercise is done."""
    folder = tmp_path_factory.mktemp("class")
    for student in ("blank", "done"):
        assert main(["workbook", str(folder / student)]) == 0
    for path in (folder / "done").glob("*.ipynb"):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            cell.source = filled_in(cell.source)
        nbformat.write(notebook, path)
    return folder


def code_cells(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def outcomes(path, run):
    """Whether each exercise passes, and what the sliders say, after running every cell."""
    passed, remarks = [], []
    for source in code_cells(path):
        result = run(source)
        if re.search(r"^check\(|^%%derivation \w", source, re.M):
            passed.append(result.passed)
        elif source.startswith("%%derivation"):
            assert result.passed, str(result)
        elif source.startswith("sliders."):
            remarks.append(result.children[-1].value)
        elif source.startswith("proof("):
            assert all(
                f"<summary>{name}<" in result._repr_markdown_() for name in re.findall('"(.+?)"', source)
            )
    return passed, remarks


@pytest.mark.slow(3)
@pytest.mark.sweep(4)
@every_chapter
def test_a_blank_notebook_fails_its_checks_without_an_exception(name, work, run, capsys):
    passed, remarks = outcomes(work / "blank" / f"{name}.ipynb", run)
    assert len(passed) == EXERCISES[name] and not any(passed)
    assert all("This is the textbook" in remark for remark in remarks)
    printed = capsys.readouterr()
    assert not printed.err and "Traceback" not in printed.out


@pytest.mark.slow(4)
@pytest.mark.sweep(3)
@every_chapter
def test_a_filled_in_notebook_passes_them_all(name, work, run, shell, monkeypatch):
    pixels = shell.display_formatter.formatters["image/png"]
    monkeypatch.setattr(pixels, "enabled", False)  # the blank notebook has drawn the same pictures
    passed, remarks = outcomes(work / "done" / f"{name}.ipynb", run)
    assert len(passed) == EXERCISES[name] and all(passed)
    assert all(re.fullmatch(r"This is your \w+\.", remark) for remark in remarks)


@pytest.mark.slow
def test_a_real_kernel_shows_each_kind_of_output(work):
    notebook = nbformat.read(work / "done" / "3-descent.ipynb", 4)
    notebook.cells = [cell for cell in notebook.cells if not re.search(r"plots\.|proof\(|%%", cell.source)]
    NotebookClient(notebook, timeout=300).execute()
    results = [
        output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output
    ]
    kinds = {kind for data in results for kind in data}
    assert {"text/html", "image/png", "application/vnd.jupyter.widget-view+json"} <= kinds
    assert all(len(data) > 1 for data in results)  # none is only plain text


@pytest.mark.slow
def test_the_class_is_graded(work, tmp_path):
    shutil.copytree(work / "done", tmp_path / "in" / "done")
    shutil.copy(
        work / "blank" / "1-cost.ipynb", tmp_path / "in" / "blank.ipynb"
    )  # it prints the textbook's cost
    assignment = work / "blank" / "grading" / "assignment.ini"
    main(
        [
            "grade",
            "--class",
            str(tmp_path / "in"),
            "--assignment",
            str(assignment),
            "--out",
            str(tmp_path / "out"),
        ]
    )
    with open(tmp_path / "out" / "gradebook.csv", encoding="utf-8-sig") as file:
        totals = {row["name"]: float(row["score"]) for row in csv.DictReader(file)}
    assert totals == {"blank.ipynb": 0, "done": len(FUNCTIONS) + len(DERIVATIONS)}


def test_numpy_work_gets_the_same_mark_in_the_cell_and_when_handed_in(work, run, tmp_path):
    source = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()\n\ncheck(cost)"
    assert run(source).score == 1 and "needs NumPy arrays" in run(source).feedback
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), tmp_path / "1.ipynb")
    assert (
        grade(tmp_path / "1.ipynb", work / "blank" / "grading" / "assignment.ini", tasks=["cost"]).score == 1
    )


def test_writing_again_keeps_the_students_work(tmp_path, capsys):
    main(["workbook", str(tmp_path)])
    (tmp_path / "1-cost.ipynb").write_text("my work")
    (tmp_path / "2-gradient.ipynb").unlink()
    capsys.readouterr()
    assert main(["workbook", str(tmp_path)]) == 0
    assert (tmp_path / "1-cost.ipynb").read_text() == "my work"
    assert re.findall(r"Wrote .*?([\w-]+\.ipynb)", capsys.readouterr().out) == ["2-gradient.ipynb"]


def test_a_file_in_the_place_of_the_folder_is_named(tmp_path, capsys):
    (tmp_path / "taken").write_text("")
    assert main(["workbook", str(tmp_path / "taken")]) == 2
    assert "taken" in capsys.readouterr().err


def test_the_links_of_a_notebook_lead_to_its_neighbours(work):
    for path in (work / "blank").glob("*.ipynb"):
        text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "markdown")
        for target in re.findall(r"\]\(([^)]+)\)", re.sub(r"(?s)```.*?```", "", text)):
            assert (path.parent / target).exists(), target


def test_a_helper_in_a_later_chapter_changes_no_earlier_mark(work, assignment, tmp_path):
    for name in ("1-cost", "2-gradient", "3-descent"):
        notebook = nbformat.read(work / "done" / f"{name}.ipynb", 4)
        helpers = "def cost(theta):\n    return 2 * theta\ndef gradient(X, y, theta):\n    return 2 * theta"
        notebook.cells += [nbformat.v4.new_code_cell(helpers)] * (name == "3-descent")
        nbformat.write(notebook, tmp_path / f"{name[0]}.ipynb")
    assert grade(tmp_path, assignment, tasks=["cost", "gradient", "batch_descent"]).score == 3


@pytest.mark.parametrize("is_its_own", [True, False])
def test_notebooks_of_release_1_get_their_marks(is_its_own, assignment, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name("workbook-1.zip")) as archive:
        archive.extractall(tmp_path)
    tasks = ["predict", "cost", "expand_the_cost", "gradient"]
    result = grade(tmp_path, tmp_path / "grading/assignment.ini" if is_its_own else assignment, tasks=tasks)
    assert result.score == 4 and not result.waits
