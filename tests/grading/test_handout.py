"""From the instructor's notebook to a handout that keeps every answer back."""

import json
import random
import re
import shutil

import nbformat
import pytest

from linreg_pure.errors import LinRegError
from linreg_pure.grading import grade
from linreg_pure.grading.assignment.file import load_assignment
from linreg_pure.grading.authoring.needed_files import needed_files
from linreg_pure.grading.handout.markers import split
from linreg_pure.grading.handout.master import read_master
from linreg_pure.grading.handout.sheets import notebook_text, with_marks
from tests.grading.homework import AUTOMATIC, DIALECTS, QUESTIONS, Student, cell, notebook_of
from tests.grading.work import write_files

GAP = "...  # YOUR CODE HERE"
every_dialect = pytest.mark.parametrize(
    "dialect", ["otter", *(pytest.param(d, marks=pytest.mark.long) for d in ("nbgrader", "markers"))]
)


def master_of(*cells):
    return read_master(notebook_of(*cells).encode())


@pytest.mark.parametrize(
    ("text", "handed_out"),
    [
        ("def f():\n    ###BEGIN SOLUTION\n    return 1\n    ###END SOLUTION", f"def f():\n    {GAP}"),
        ("for k in a:\n### BEGIN SOLUTION\n    f(k)\n### END SOLUTION", f"for k in a:\n    {GAP}"),
        ("### START CODE HERE ### (≈ 1 line)\nx = 1\n### END CODE HERE ###\nx", f"{GAP}\nx"),
        ("# begin solution\nx = 1\n# end solution", GAP),
        ("a, b['c'] = 1, 2  # SOLUTION\nf(a)  #SOLUTION", f"a, b['c'] = {GAP}\n{GAP}"),
        ("f(a=1)  # SOLUTION\nb == 2  # SOLUTION", f"{GAP}\n{GAP}"),
        ("seed(4)  # SEED\nt = 1  # SOLUTION NO PROMPT\nu = t  # SOLUTION", f"u = {GAP}"),
        (
            '# BEGIN SOLUTION NO PROMPT\n1\n# END SOLUTION\n""" # BEGIN PROMPT\nx = ...\n"""; # END PROMPT',
            "x = ...",
        ),
        ("### SOLUTION\nx = 1\n### TEMPLATE\n## Set x.\n# x = None\n### END SOLUTION", "# Set x.\nx = None"),
        ("def f():\n    # Solution\n    return 1\n\nprint(f())", f"def f():\n    {GAP}\nprint(f())"),
        ("assert a\n### BEGIN HIDDEN TESTS\nassert b\n### END HIDDEN TESTS\n### AUTOTEST c", "assert a"),
        ("def f():\n    # SOLUTION\n    a = 1\n# old\n    return a\nf()", f"def f():\n    {GAP}\nf()"),
        (
            "d = {\n 'a': 1,  # SOLUTION\n 'b': 2  # SOLUTION\n}",
            f"d = {{\n 'a': ...,{GAP[3:]}\n 'b': {GAP}\n}}",
        ),
        ("v = 1  # SOLUTION (population)", f"v = {GAP}"),
        ("a_very_long_name_of_a_polynomial_regression_model.fit(X, y)  # SOLUTION", GAP),
        ("# Begin your code with an import.\nx = 1", "# Begin your code with an import.\nx = 1"),
    ],
)
def test_what_is_left_of_a_cell(text, handed_out):
    assert split(text, is_code=True).handed_out == handed_out


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# BEGIN SOLUTION\nx = 1", "never ends"),
        ("x = 1\n# END SOLUTION", "never began"),
        ("# BEGIN HIDDEN TESTS\nx = 1\n# END SOLUTION", "never ends"),
        ("x = 1  # BEGIN SOLUTION\ny = 2  # END SOLUTION", "start of a line"),
        ('""" # BEGIN PROMPT\nx = ...\nx = 1  # SOLUTION', "never ends"),
    ],
)
def test_markers_that_do_not_pair_are_refused(text, words):
    with pytest.raises(LinRegError, match=f"cell 2: .*{words}"):
        master_of(cell("markdown", "Title"), cell("code", text))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_random_notebook_hands_out_a_secret(dialect):
    for seed in range(100):
        draw, cells = random.Random(seed), []
        for k in range(draw.randint(1, 5)):
            template = draw.choice([None, "@", "shown = 1\n@", "def f():\n    @\n    return shown"])
            answer = draw.choice(
                ["x = SECRET", "# SECRET\n\n\nSECRET()", "$SECRET$  # SOLUTION", "'''SECRET'''"]
            )
            cells += DIALECTS[dialect](f"q{k}", 1, f"Question {k}", template, answer, "SECRET")
        for each in cells:
            each["metadata"]["note"] = "SECRET"
            each["attachments"] = {"a.png": {"image/png": "SECRET"}}
        master = master_of(*cells)
        text = notebook_text(with_marks("w", master.handed_out()))
        assert "SECRET" not in text and "4246" not in text and text.count("Question") == len(master.exercises)


def test_the_older_format_of_otter():
    master = master_of(
        cell("markdown", "```\nBEGIN ASSIGNMENT\nfiles:\n  - a b.csv\n  - c.py\n```"),
        cell("markdown", "Set x.\n\n<!--\nBEGIN QUESTION\nname: Q1a\npoints:\n  - 1\n  - 2.5\n-->"),
        cell("code", "x = 1 # SOLUTION"),
        cell("code", "# HIDDEN TEST\nx == 1"),
        cell("markdown", "Why?\n```\nBEGIN QUESTION\nname: q2\nmanual: true\n```"),
        cell("markdown", "**SOLUTION:** Because."),
        cell("code", "## Ignore ##\nnotes = 1"),
    )
    assert [each.text for each in master.handed_out()] == ["Set x.", f"x = {GAP}", "Why?", "YOUR ANSWER HERE"]
    assert [(e.name, e.points, e.is_manual) for e in master.exercises] == [
        ("q1a", 3.5, False),
        ("q2", 1, True),
    ]
    assert master.files == ["a b.csv", "c.py"]


@pytest.mark.parametrize(
    "word", ["**Answer:** ", "**Answer**:\n", "**Answers.** ", "> Solution: ", "### Solution\n"]
)
def test_an_answer_below_its_question_in_one_cell_is_withheld(word):
    master = master_of(
        cell("markdown", f"**Question:** Why?\nAnswer in one line.\n\n{word}Because.\n\nAnd so.")
    )
    assert master.handed_out()[0].text == "**Question:** Why?\nAnswer in one line.\n\nYOUR ANSWER HERE"
    assert len(master.exercises) == 1


def test_points_in_a_heading_are_shared_by_the_answers_in_its_section():
    texts = ["# One (6 pts)", "## Part", "More", "# Two", "Three [4 marks]", "Four"]
    answer = cell("code", "x = 1  # SOLUTION")
    old = cell("code", "# y = 2  # SOLUTION")
    master = master_of(*(each for text in texts for each in (cell("markdown", text), old, answer)))
    assert [exercise.points for exercise in master.exercises] == [2, 2, 2, 1, 4, 1]


@pytest.mark.slow
def test_a_handout_states_what_it_holds_to_and_a_table_keeps_its_names(linreg, tmp_path):
    descent = """def descend(X, y, theta, alpha, steps):
    # BEGIN SOLUTION
    history = []
    for _ in range(steps):
        theta = theta - alpha * 2 * X.T @ (X @ theta - y) / len(y)
        history.append(((X @ theta - y) ** 2).mean())
    # END SOLUTION
    return theta, history"""
    table = "def widened(df):\n    return df.assign(c=df['a'] * df['b'])  # SOLUTION"
    call = "import pandas as pd\nwide = widened(pd.DataFrame({'a': [1.0, 2, 4], 'b': [3.0, 7, 5]}))"
    cells = [
        *(cell("code", text) for text in (descent, table, call)),
        cell("markdown", "Why?\n\nAnswer: So.\n\nNext,"),
    ]
    write_files(tmp_path, {"w.ipynb": notebook_of(*cells)})
    assert "All of cell 4" in linreg("assignment", "new", tmp_path / "w.ipynb", tmp_path / "w")[1]
    handout = (tmp_path / "w/handout/w.ipynb").read_text()
    assert "after each" in handout
    write_files(
        tmp_path, {"s.ipynb": handout.replace("return ...", "return df.assign(c=df.a * df.b)[list('cab')]")}
    )
    (task,) = grade(tmp_path / "s.ipynb", tmp_path / "w/assignment.ini", tasks=["widened"]).tasks
    assert task.waits


def test_a_hint_that_shows_code_with_its_markers_is_no_question():
    hint = "Start like this:\n```python\n### START CODE HERE ###\nfor x in X:\n### END CODE HERE ###\n```"
    master = master_of(cell("code", "x = 1  # SOLUTION"), cell("markdown", hint))
    assert master.handed_out()[1].text == hint and len(master.exercises) == 1


def test_the_copy_that_otter_makes_for_solutions_serves_as_a_master():
    master = master_of(
        cell("code", "# Initialize Otter\nimport otter\ngrader = otter.Notebook('w.ipynb')"),
        cell("markdown", "Set x.\n\n<!--\nBEGIN QUESTION\nname: q1\n-->"),
        cell("code", "x = 1 # SOLUTION"),
        cell("code", 'grader.check("q1")'),
        cell("markdown", "<!-- BEGIN QUESTION -->\nWhy?\n<!--\nBEGIN QUESTION\nname: q2\nmanual: true\n-->"),
        cell("markdown", "Because."),
        cell("code", "grader.export(pdf=False)"),
    )
    assert [each.text for each in master.handed_out()] == ["Set x.", f"x = {GAP}", "Why?", "YOUR ANSWER HERE"]
    assert [(e.name, e.points, e.is_manual) for e in master.exercises] == [("q1", 1, False), ("q2", 1, True)]


def test_new_copes_with_capitals_and_dummies_and_names_each_cause_of_error(linreg, tmp_path):
    cells = [
        "import numpy as np\nfrom ipywidgets import Button\nclass Mine(Button):\n    pass",
        "def log_loss(Y, y_pred):\n    return -np.mean(np.log(abs(1 - Y - y_pred)))  # SOLUTION",
        "import no_such_package",
        "no_such_package.start()",
        "points = np.ones(2).as_matrix()",
    ]
    write_files(tmp_path, {"w.ipynb": notebook_of(*(cell("code", text) for text in cells))})
    status, out, _ = linreg("assignment", "new", tmp_path / "w.ipynb", tmp_path / "out")
    assert status == 0 and "input.Y = labels" in out
    assert re.findall(r"error here: (\w+)", out) == ["ModuleNotFoundError", "AttributeError"]


def test_nbgrader_shares_the_points_of_tests_among_the_answers_above():
    answer, test = {"solution": True}, {"grade": True, "points": 3}
    cells = [cell("code", "x = 1", nbgrader=own) for own in (answer, answer, test, test, answer, test)]
    task = cell(
        "markdown",
        "Be tidy.\n=== BEGIN MARK SCHEME ===\nAll or none\n=== END MARK SCHEME ===",
        nbgrader={"task": True, "points": 4},
    )
    master = master_of(*cells, task)
    assert [exercise.points for exercise in master.exercises] == [3, 3, 3, 4]
    assert master.handed_out()[0].text == GAP and master.handed_out()[-1].text == "Be tidy."


@every_dialect
def test_each_answer_becomes_a_task(week, dialect):
    sections = load_assignment(week(dialect) / "assignment.ini").sections.values()
    assert [s.task for s in sections] == ["cost", "solution", "value", "value", "derivation", "manual"]
    assert [s.names for s in sections if s.task == "value"] == [("theta",), ("price",)]
    assert [s.points for s in sections] == [q[0] if dialect != "markers" else 1 for q in QUESTIONS.values()]


@every_dialect
def test_the_handout_has_its_files_and_nothing_else(week, dialect):
    folder = week(dialect) / "handout"
    files = {
        path.relative_to(folder).as_posix(): path.read_text("utf-8")
        for path in folder.rglob("*.*")
        if path.suffix != ".pyc"
    }
    assert set(files) == {"week2.ipynb", "week2.practice.json", "utils.py", "data/houses.csv"}
    nbformat.validate(nbformat.reads(files["week2.ipynb"], 4))
    everything = " ".join([files["week2.ipynb"], json.loads(files["week2.practice.json"])["assignment"]])
    for _, text, _, answer, _ in QUESTIONS.values():
        assert (
            json.dumps(text)[1:-1] in everything
            and json.dumps(answer.split("\n")[-1].strip())[1:-1] not in everything
        )
    assert not any(secret in text for text in files.values() for secret in ("0.4242", "2000.5", "OUT 4246"))


@every_dialect
def test_the_solution_earns_every_automatic_point(week, dialect, linreg):
    status, out, _ = linreg("assignment", "check", week(dialect) / "assignment.ini")
    total = 5 if dialect == "markers" else sum(AUTOMATIC.values())
    assert status == 0 and f"week2.ipynb: {total}/" in out and "nothing that your markers withhold" in out


def test_the_blank_handout_earns_nothing_and_waits_for_nobody(week):
    result = grade(week() / "handout", week() / "assignment.ini")
    assert (result.score, result.waits, result.mistakes) == (0, False, ["unfilled"])


def test_a_bracket_that_was_handed_out_is_no_answer(linreg, tmp_path):
    cells = [cell("code", "plot([1])  # SOLUTION"), cell("code", "d = {\n 'a': 1,  # SOLUTION\n}")]
    linreg(
        "assignment",
        "new",
        write_files(tmp_path, {"w.ipynb": notebook_of(*cells)}) / "w.ipynb",
        tmp_path / "w",
    )
    assert not grade(tmp_path / "w/handout", tmp_path / "w/assignment.ini").waits


def test_check_finds_what_has_crept_into_the_handout(week, linreg):
    again = week().with_name("again")
    assert linreg("assignment", "new", week() / "assignment.ini", again)[0] == 0
    assert (again / "handout/week2.ipynb").read_bytes() == (week() / "handout/week2.ipynb").read_bytes()
    student = Student(week(), blank=True, price=QUESTIONS["price"][3]).add(None, "code", "print(1)")
    write_files(again / "handout", {"week2.ipynb": str(student), "hints.py": QUESTIONS["fit"][3]})
    status, out, _ = linreg("assignment", "check", again / "assignment.ini")
    shutil.rmtree(again)
    assert status == 1 and "week2.ipynb has outputs" in out
    assert "week2.ipynb has the answer in cell" in out and "hints.py has the answer in cell" in out


def test_what_cannot_be_compared_goes_to_a_person(linreg, tmp_path):
    answers = {
        "`noise` is random.": "noise = random.random()",
        "Make `numbers` a generator.": "numbers = (k for k in data)",
        "Draw `data`.": "plt.plot(data)",
        "Pick a `rate`.": "rate = 0.03",
        "Which `choice`?": "choice = 'b'",
        "Save `total`.": "total = sum(data)\nopen('total.txt', 'w').write(str(total))",
    }
    cells = [
        cell("code", "import random\nimport matplotlib.pyplot as plt\nfrom steps import *\ndata = [1, 2.5]")
    ]
    for text, answer in answers.items():
        cells += [cell("markdown", text), cell("code", f"# BEGIN SOLUTION\n{answer}\n# END SOLUTION")]
    files = {
        "w.ipynb": notebook_of(*cells),
        "total.txt": "3.5",
        "steps.py": "def step():\n    return 4246  # SOLUTION\n",
    }
    _, out, _ = linreg("assignment", "new", write_files(tmp_path, files) / "w.ipynb", tmp_path / "out")
    sections = load_assignment(tmp_path / "out/assignment.ini").sections.values()
    assert [(s.task, s.practice, s.other_answers) for s in sections][2:] == [
        ("manual", "full", "wrong"),
        ("value", "form", "ask"),
        ("value", "form", "wrong"),
        ("value", "full", "wrong"),
    ]
    assert "noise is random" in out and "numbers is of the type generator" in out
    assert (tmp_path / "out/handout/steps.py").read_text() == f"def step():\n    return {GAP}\n"
    assert not (tmp_path / "out/handout/total.txt").exists()


def test_a_notebook_without_markers_gets_no_handout(linreg, tmp_path):
    write_files(
        tmp_path,
        {
            "w.ipynb": notebook_of(
                cell("code", "def trace(A):\n    return sum(A[i][i] for i in range(len(A)))")
            )
        },
    )
    status, out, _ = linreg("assignment", "new", tmp_path / "w.ipynb", tmp_path / "out")
    assert status == 0 and "There is no handout" in out and not (tmp_path / "out/handout").exists()


def test_a_notebook_that_mixes_the_tools_keeps_its_tests_back():
    answer = cell("code", "x = 1", nbgrader={"solution": True})
    master = master_of(answer, cell("code", "# HIDDEN TEST\nx == 1"), cell("code", "# TEST\nx > 0"), answer)
    assert [each.text for each in master.handed_out()] == [GAP, GAP]
    assert [exercise.points for exercise in master.exercises] == [1, 0]


def test_an_answer_that_cannot_be_run_here_goes_to_a_person(linreg, tmp_path):
    cells = ["table = open('gone.csv')", "def double(x):\n    return 2 * x  # SOLUTION\ndouble(table)"]
    write_files(tmp_path, {"w.ipynb": notebook_of(*(cell("code", text) for text in cells))})
    _, out, _ = linreg("assignment", "new", tmp_path / "w.ipynb", tmp_path / "out")
    assert [s.task for s in load_assignment(tmp_path / "out/assignment.ini").sections.values()] == ["manual"]
    assert "gone.csv" in out


def test_nothing_that_is_withheld_comes_out_by_another_way(linreg, tmp_path):
    cells = [
        cell("code", "parts = [open(f'data/{name}.csv').read() for name in 'ab']\nopen('houses, 2020.csv')"),
        cell("markdown", "**Q1 (2.5 points).** Write `damp`."),
        cell(
            "code",
            "# BEGIN SOLUTION\ndef damp(y, c, k=1.4246):\n    return [k * t / c for t in y]\n# END SOLUTION",
        ),
        cell("code", "damped = damp([1.5, 2], 3.4246)  # SOLUTION"),
        cell("markdown", "## Solution\nIt is 4246."),
        cell("code", "# Hidden test\nassert open('data/expected.csv').read()"),
        cell("markdown", "Note for TAs: be kind."),
    ]
    files = dict.fromkeys(["data/a.csv", "data/b.csv", "houses, 2020.csv"], "1") | {
        "data/expected.csv": "4246"
    }
    write_files(tmp_path, files | {"w.ipynb": notebook_of(*cells)})
    status, out, _ = linreg("assignment", "new", tmp_path / "w.ipynb", tmp_path / "out")
    written = [path for path in (tmp_path / "out").rglob("*.*") if path.name != "assignment.ini"]
    assert status == 0 and {"a.csv", "b.csv", "houses, 2020.csv"} < {path.name for path in written}
    assert not any(re.search(r"[. ]4246|^4246", path.read_text(encoding="utf-8")) for path in written)
    assert "Is this for students? The handout has cell 7" in out and "points = 2.5" in out


def test_a_file_that_is_read_is_told_from_one_that_is_written(tmp_path):
    code = "pd.read_csv('in.csv')['x'].to_numpy()\nframe.to_csv('out.csv')  # SOLUTION\nopen('log.txt', 'a')"
    write_files(tmp_path, dict.fromkeys(["in.csv", "out.csv", "log.txt"], ""))
    assert [path.name for path in needed_files(tmp_path / "w.ipynb", master_of(cell("code", code)))] == [
        "in.csv"
    ]
