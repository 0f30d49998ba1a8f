"""Work as it is handed in: what is fine keeps its marks, and where it cannot be loaded the cause is named."""

import json
import random
import zipfile
from pathlib import Path

import pytest

from linreg_pure.grading import grade as grade_path
from linreg_pure.grading.model import Piece, Unit
from linreg_pure.grading.work.sources import Source
from tests.grading.work import RIGHT, WHOLE, edited, failed, notebook, right, write_files

IMPORT, COST, DESCENT, NORMAL, STANDARDIZE = RIGHT.strip().split("\n\n")
WRONG_COST = edited(COST, "(2 * m)", "m")

TOP_LEVEL = [
    "data = np.loadtxt('ex1data1.txt', delimiter=',')",
    "name = input('Your name? ')",
    "import matplotlib.pyplot as plt; plt.plot([1]); plt.show()",
    "import sys; sys.exit(1)",
    "import os; os._exit(1)",
    "theta, J = gradientDescent(np.ones((9, 2)), np.ones(9), np.zeros(2), 0.01, 10**10)",
    "while True: pass",
    "computeCost = computeCost(np.ones((3, 2)), np.ones(3), np.ones(2))",
    "len = max(3, 4)",
    "raise RuntimeError('not finished')",
    "%matplotlib inline",
    "!pip install numpy",
    "x = (1 +",
    "print 'Running gradient descent'",
    "return print()",
]


@pytest.mark.parametrize("line", TOP_LEVEL)
def test_top_level_code_costs_nothing_and_needs_no_note(mark, line):
    for work in (
        f"{IMPORT}\n{COST}\n{line}\n{DESCENT}\n{NORMAL}\n{STANDARDIZE}",
        {"work.ipynb": notebook(IMPORT, COST, DESCENT, line, NORMAL, STANDARDIZE)},
    ):
        grade = mark(work)
        assert (grade.score, grade.notes) == (10, []), str(grade)


def test_a_missing_package_beside_a_needed_one(mark):
    assert mark(edited(RIGHT, "import numpy as np", "import not_installed, numpy as np")).score == 10


def test_constants_and_defaults_from_the_top_level(mark):
    head = "import numpy as np\nSETTINGS = {}\nSETTINGS['two'] = 2\nstart = np.loadtxt('absent.txt')\n"
    head += "from not_installed import jit\n@jit\n"
    code = edited(
        RIGHT,
        "import numpy as np\n\n",
        head,
        "y, theta):",
        "y, theta=start):",
        "(2 * m)",
        "(SETTINGS['two'] * m)",
    )
    grade = mark(code)
    assert grade.score == 10, str(grade)


@pytest.mark.parametrize(
    "stall", ["while True: two = 2", "import os; two = os._exit(0)", "two = input() / 0"]
)
def test_a_needed_statement_that_fails_is_passed_over(mark, stall):
    quick = "[cost]\ncall = computeCost(X, y, theta) -> cost\nscale = half_mse\ntime_limit = 0.3"
    grade = mark(f"{IMPORT}\n{stall}\ntwo = 2\n" + edited(COST, "(2 * m)", "(two * m)"), quick)
    assert grade.passed, str(grade)


def test_a_name_that_could_not_be_set_up_is_explained(mark):
    grade = mark("import not_installed as ni\n" + edited(RIGHT, "np.linalg.inv", "ni.inv"))
    assert failed(grade) == ["normal_equation"]
    assert "No module named 'not_installed'" in grade.tasks[2].feedback


def test_a_broken_function_costs_only_itself(mark):
    broken = edited(NORMAL, "(X, y):", "(X, y)")
    for work in (
        edited(RIGHT, NORMAL, broken),
        {"w.ipynb": notebook(IMPORT, broken, COST, DESCENT, STANDARDIZE)},
    ):
        grade = mark(work)
        assert failed(grade) == ["normal_equation"]
        assert "SyntaxError" in grade.tasks[2].feedback and "def normalEqn(X, y)" in grade.tasks[2].feedback


@pytest.mark.parametrize(
    "change",
    [
        ("len(y)", "len(y"),
        ("    return", "    print 'cost'\n    return"),
    ],
)
def test_a_helper_that_cannot_be_read_is_charged_once(mark, change):
    grade = mark({"w.ipynb": notebook(IMPORT, edited(COST, *change), DESCENT, NORMAL, STANDARDIZE)})
    assert failed(grade) == ["cost"] and "relies on your cost" in grade.tasks[1].feedback, str(grade)


@pytest.mark.parametrize(
    "method",
    ["def score(self)\n        pass", "@property\n    def show(self):\n        print 'w'", "def todo(self):"],
)
def test_a_broken_method_costs_only_itself(mark, method):
    model = right("estimator")
    for code in (f"{model}    {method}\n", edited(model, "    def fit", f"    {method}\n    def fit")):
        grade = mark(code, "estimator")
        assert grade.passed and not grade.notes, str(grade)


@pytest.mark.parametrize("line", ["X.shape", "self.lr = lr"])
def test_a_broken_method_that_is_needed_shows_its_line(mark, line):
    grade = mark(edited(right("estimator"), line, line + " +"), "estimator")
    assert grade.score == 0 and line + " +" in grade.tasks[0].feedback, str(grade)


def test_a_namesake_imported_to_compare_with_is_not_what_is_graded(mark):
    comparison = "from statistics import NormalDist as LinearRegression"
    assert mark({"w.ipynb": notebook(right("estimator"), comparison)}, "estimator").passed
    for line in ("from numpy import *", "from numpy import trace"):
        assert not mark(f"def trace(A):\n    return A[0][0]\n{line}", "reference", tasks=("trace",)).passed
    replaced = {"w.py": WRONG_COST + "\nfrom mine import computeCost\n" + DESCENT, "mine.py": RIGHT}
    assert mark(replaced).passed


@pytest.mark.parametrize("line", ["%pylab inline", "from pylab import *"])
def test_pylab_gives_numpy_and_the_plotting_names(mark, line):
    normal = edited(NORMAL, "return np.linalg.inv", "figure(); plot(y); return inv")
    assert mark({"w.ipynb": notebook(line, COST, DESCENT, normal, STANDARDIZE)}).passed


@pytest.mark.sweep(2)
@pytest.mark.parametrize("name", ["first.py", "first.ipynb", "1-cost.ipynb"])
def test_a_notebook_that_runs_another_file(tmp_path, name):
    first = [IMPORT, COST, "open('absent.txt')"]
    text = "\n".join(first) if name.endswith(".py") else notebook(*first)
    write_files(tmp_path, {name: text, "w.ipynb": notebook(f"%run ./{name}", DESCENT, NORMAL, STANDARDIZE)})
    assert grade_path(tmp_path / "w.ipynb", "ng-ex1").score == grade_path(tmp_path, "ng-ex1").score == 10


@pytest.mark.parametrize(
    "head", ["self, num_epochs=9, learningRate=1", "self, verbose=False, *, learningRate, num_epochs"]
)
def test_an_inherited_constructor_is_called_by_its_names(mark, head):
    changes = [
        "LinearRegression",
        "Base",
        "self, lr, n_iters",
        head,
        "= lr",
        "= learningRate",
        "= n_iters",
        "= num_epochs",
    ]
    assert mark(
        edited(right("estimator"), *changes) + "class LinearRegression(Base): pass", "estimator"
    ).passed


def test_a_body_of_comments_does_not_take_the_next_function_with_it(mark):
    assert failed(mark(edited(RIGHT, "    return np.linalg.inv", "    # return"))) == ["normal_equation"]


def test_cell_magics_and_indented_cells(mark):
    cells = ["%%bash\nls -l", "%%time\n" + COST, "%time " + IMPORT, "np.sum?", DESCENT, NORMAL, STANDARDIZE]
    assert mark({"w.ipynb": notebook(*cells).replace('"def normalEqn', '" def normalEqn')}).score == 10


def test_the_last_definition_wins(mark):
    assert mark({"w.ipynb": notebook(WRONG_COST, RIGHT)}).score == 10
    assert failed(mark({"w.ipynb": notebook(RIGHT, WRONG_COST)})) == ["cost"]
    assert failed(mark(RIGHT + WRONG_COST)) == ["cost"]


def test_a_crash_shows_the_line_and_its_cell(mark):
    grade = mark({"w.ipynb": notebook(RIGHT, edited(NORMAL, "linalg.inv", "linalg.invert"))})
    assert "w.ipynb, cell 3, line 2: return np.linalg.invert(" in grade.tasks[2].feedback


@pytest.mark.parametrize("line", ["print 'solving'", "for i in xrange(3): pass"])
def test_python_2_is_called_by_its_name(mark, line):
    grade = mark(edited(RIGHT, "    return np.linalg", f"    {line}\n    return np.linalg"))
    assert failed(grade) == ["normal_equation"] and "Python 2" in grade.tasks[2].feedback


@pytest.mark.parametrize("name", ["normalEq", "NormalEqn", "normal_equation"])
def test_a_misspelt_name_is_pointed_out(mark, name):
    grade = mark(edited(RIGHT, "normalEqn", name))
    assert grade.score == 8 and f"It has {name}: is that name misspelt?" in grade.tasks[2].feedback


SIBLINGS = {
    "computeCost.py": f"{IMPORT}\nfrom lib.numbers import *\n" + edited(COST, "(2 * m)", "(TWO * m)"),
    "lib/numbers.py": "import absent\nTWO = int('2')\nwhile True: pass",
    "gradientDescent.py": f"from computeCost import computeCost\n{DESCENT}",
    "normalEqn.py": f"from . import tools\n{edited(NORMAL, 'np.linalg.inv', 'tools.inv')}",
    "tools.py": "from numpy.linalg import inv\ninput()",
    "featureNormalize.py": STANDARDIZE,
    "ex1.py": "from gradientDescent import *\nopen('ex1data1.txt')",
    "template.py": "def computeCost(X, y, theta):\n    pass",
    ".ipynb_checkpoints/computeCost.py": WRONG_COST,
    "__MACOSX/._computeCost.py": b"\0\5\x16\7",
}


def test_a_folder_and_a_zip_with_sibling_imports(tmp_path):
    assert grade_path(write_files(tmp_path / "ada", SIBLINGS), "ng-ex1").score == 10
    with zipfile.ZipFile(tmp_path / "ada.zip", "w") as archive:
        for name, text in SIBLINGS.items():
            archive.writestr(f"my work/ex1/{name}", text)
    grade = grade_path(tmp_path / "ada.zip", "ng-ex1")
    assert (grade.name, grade.score) == ("ada.zip", 10), str(grade)


def test_one_file_brings_what_it_imports_and_no_more(tmp_path):
    write_files(tmp_path, SIBLINGS)
    assert failed(grade_path(tmp_path / "gradientDescent.py", "ng-ex1")) == ["normal_equation", "standardize"]


def test_a_wrong_helper_in_another_file_is_charged_once(mark):
    work = {name: text for name, text in SIBLINGS.items() if not name.startswith((".", "_"))}
    assert failed(mark(work | {"computeCost.py": f"{IMPORT}\n{WRONG_COST}"})) == ["cost"]


def test_a_file_from_windows(tmp_path):
    text = ("# Größe\n" + RIGHT).replace("\n", "\r\n")
    write_files(tmp_path, {"A.PY": text.encode("utf-8-sig"), "b.py": text.encode("cp1252")})
    assert [grade_path(tmp_path / name, "ng-ex1").score for name in ("A.PY", "b.py")] == [10, 10]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("w.ipynb", '{"cells": [', "cannot be read as a notebook"),
        ("w.py", b"\0\1\2", "null bytes"),
        ("w.py", "(" * 5000, "line 1: ((("),
        ("w.py", "", "no code"),
        ("w.pdf", "%PDF", "no .py file"),
        ("w.zip", "not a zip", "cannot be opened"),
    ],
    ids=range(6),
)
def test_unreadable_work_gets_zero_and_the_reason(tmp_path, name, content, words):
    grade = grade_path(write_files(tmp_path, {name: content}) / name, "reference", tasks=["cost"])
    assert (grade.score, grade.max_score) == (0, 1) and words in grade.error, str(grade)


@pytest.mark.parametrize("name", ["ex1.ipynb.txt", "ex1.ipynb.json", "ex1.py"])
def test_a_renamed_notebook_is_graded(tmp_path, name):
    assert grade_path(write_files(tmp_path, {name: notebook(RIGHT)}) / name, "ng-ex1").score == 10


def test_text_is_decoded_as_python_and_json_decode_it(tmp_path):
    accented = "# -*- coding: latin-1 -*-\n" + RIGHT.replace("(2 * m)", "(deuxé * m)") + "\ndeuxé = 2"
    files = {"a.py": accented.encode("latin-1"), "b.ipynb": notebook(RIGHT).encode("utf-16")}
    write_files(tmp_path, files | {"c.py": RIGHT.replace("\n", "\r"), "d.py": RIGHT.encode("utf-16")})
    grades = [grade_path(path, "ng-ex1") for path in sorted(tmp_path.iterdir())]
    assert [grade.score for grade in grades] == [10, 10, 10, 0] and "UTF-16" in grades[3].error


@pytest.mark.parametrize("cells", [[], [IMPORT, DESCENT, NORMAL, STANDARDIZE]])
def test_code_in_a_text_cell_is_pointed_out(tmp_path, cells):
    write_files(tmp_path, {"w.ipynb": notebook(*cells).replace('"# Work"', json.dumps(COST))})
    assert "computeCost is in a text cell (w.ipynb, cell 1)" in str(grade_path(tmp_path, "ng-ex1"))


def test_a_later_stub_counts_and_is_pointed_out(mark):
    grade = mark({"w.ipynb": notebook(RIGHT, "def normalEqn(X, y):\n    theta = 0\n    return theta")})
    assert failed(grade) == ["normal_equation"]
    assert "defined again" in grade.notes[0] and "cell 3, line 1" in grade.notes[0]


def test_a_later_version_that_cannot_be_read_is_pointed_out(mark):
    grade = mark(RIGHT + edited(COST, "len(y)", "len(y"))
    assert grade.passed and "m = len(y" in grade.notes[0]


def test_a_function_inside_another_is_pointed_out(mark):
    grade = mark(RIGHT.replace("def normalEqn", "def main():\n  def normalEqn"))
    assert "not defined at the top level" in grade.tasks[2].feedback


@pytest.mark.parametrize(
    "line", ["Iteration {}: cost 4.5", "   {} | it's 4.5 (so far", "[[{}. 2.]", "J = {}", ">>> {}", '"""{}']
)
def test_pasted_output_costs_nothing(mark, line):
    output = "\n".join(map(line.format, range(401)))
    assert mark(f"{IMPORT}\n{COST}\n{output}\n{DESCENT}\n{NORMAL}\n{STANDARDIZE}").passed


@pytest.mark.slow
def test_clutter_costs_nothing(tmp_path):
    clutter = [f"{folder}/{k}.py" for folder in (".git", "env/lib", "conda/lib") for k in range(2100)]
    picture = json.loads(notebook(RIGHT))
    picture["cells"][1]["outputs"] = [{"data": {"image/png": "A" * (26 << 20)}}]
    with zipfile.ZipFile(tmp_path / "w.zip", "w") as archive:
        archive.writestr("w/ex1.ipynb", json.dumps(picture))
        for name in [*clutter, "env/pyvenv.cfg", "conda/conda-meta/history"]:
            archive.writestr(f"w/{name}", "")
    grade = grade_path(tmp_path / "w.zip", "ng-ex1")
    assert (grade.score, grade.notes) == (10, [])


@pytest.mark.parametrize(
    "files",
    [
        {"Ex1.py": RIGHT, "ex1.py": "# empty"},
        {"ex1: final?.py": RIGHT, "con.txt": "", "nul.py": "x = 1"},
        {"ex1.py": f"from aux import computeCost\n{DESCENT}\n{NORMAL}", "aux.py": RIGHT},
        {"Src/a.py": "", "src/a.py": RIGHT, "src./a.py": ""},
    ],
)
def test_names_that_windows_cannot_hold(mark, files):
    assert mark(files).passed


def test_feedback_gives_a_file_the_name_that_it_was_handed_in_under(mark):
    assert "aux?.py, line" in mark({"aux?.py": edited(RIGHT, "linalg.inv", "inv")}).tasks[2].feedback


def with_two_from(line):
    return f"{IMPORT}\n{line}\n" + edited(RIGHT, "(2 * m)", "(TWO * m)")


@pytest.mark.parametrize("line", ["", "import sys; sys.path.append('.')\n"])
def test_a_module_does_not_hide_the_folder_that_it_is_named_after(mark, line):
    tools = "TWO = 2\nraise SystemExit"
    assert mark({"w.py": with_two_from(line + "from tools.tools import TWO"), "tools/tools.py": tools}).passed


@pytest.mark.parametrize("name", ["statistics", "copy", "random", "json", "difflib"])
def test_a_module_of_ones_own_wins_over_the_librarys(mark, name):
    assert mark({"w.py": with_two_from(f"from {name} import TWO"), f"{name}.py": "TWO = 2"}).passed
    wrong = mark({"w.py": with_two_from(f"import {name}\nTWO = {name}.TWO"), f"{name}.py": "TWO = 1"})
    assert "wrong-scale" in wrong.mistakes


def test_a_named_file_does_not_bring_along_another_students(linreg, tmp_path):
    files = {
        "ada.py": with_two_from("from tools import TWO"),
        "tools.py": "TWO = 2",
        "bo.py": "from ada import *",
    }
    write_files(tmp_path, files)
    _, out, said = linreg(
        "grade", tmp_path / "ada.py", tmp_path / "bo.py", "--assignment", "ng-ex1", "--json"
    )
    assert [entry["score"] for entry in out["submissions"]] == [10, 0] and "bo.py: It imports ada.py" in said


def test_each_folder_imports_its_own_neighbours(mark):
    files = {
        "a/w.py": "from utils import TWO\n" + edited(COST, "(2 * m)", "(TWO * m)"),
        "a/utils.py": "TWO = 2",
    }
    files |= {"b/w.py": "from utils import inv\n" + edited(NORMAL, "np.linalg.inv", "inv")}
    files |= {"b/utils.py": "from numpy.linalg import inv"}
    files["a/w.py"] = f"{IMPORT}\n{files['a/w.py']}"
    assert mark(files, tasks=("cost", "normal_equation")).passed


@pytest.mark.parametrize("path", ["two.txt", "week1/two.txt"])
def test_data_is_found_from_the_scripts_folder_or_from_the_top(mark, path):
    assert mark({"week1/w.py": with_two_from(f"TWO = np.loadtxt({path!r})"), "week1/two.txt": "2"}).passed


@pytest.mark.parametrize(
    "files", [{}, {"w.py": "from mine import trace", "mine.py": "from numpy import trace"}]
)
def test_a_name_that_is_only_imported_from_a_package_is_not_the_students(mark, files):
    grade = mark(files or "from numpy import trace", "reference", tasks=("trace",))
    assert grade.score == 0 and "only imported from numpy" in grade.tasks[0].feedback


def test_a_module_in_the_place_of_a_function(mark):
    grade = mark({"main.py": "import computeCost", "computeCost.py": edited(COST, "computeCost", "value")})
    assert "is a module; it defines value, but no function computeCost" in grade.tasks[0].feedback


def test_a_hint_does_not_take_one_descent_for_the_other(mark):
    grade = mark("def least_squares_GD(): pass\ndef least_squares_SGD(): pass", "epfl")
    feedback = {task.task: task.feedback for task in grade.tasks}
    assert "_SGD" not in feedback["batch_descent"] and "_GD" not in feedback["stochastic_descent"]


def test_the_first_of_the_names_is_graded_whichever_file_has_it(mark):
    files = {"cost.py": edited(WRONG_COST, "computeCost", "cost"), "z/many.py": RIGHT}
    grade = mark(files, "[cost]\ncall = computeCost | cost(X, y, theta) -> cost\nscale = half_mse")
    assert grade.passed and not grade.notes


def test_a_template_that_cannot_be_read_gets_no_stand_in(mark):
    template = 'def computeCost(X, y, theta):\n    """J = sum(e * e) / 2m"""\n    J =  # - your code -\n'
    assert failed(mark(edited(RIGHT, COST, template))) == ["cost", "batch_descent"]


def test_the_instructors_solution_is_not_brought_along(tmp_path):
    assignment = "[assignment]\nsolution = solution.py\n[normal_equation]\ncall = normalEqn(X, y)"
    write_files(tmp_path, {"a.ini": assignment, "solution.py": RIGHT, "w.py": "from solution import *"})
    for work in (tmp_path / "w.py", tmp_path):
        grade = grade_path(work, tmp_path / "a.ini")
        assert grade.score == 0 and grade.notes == ["solution.py was left out: it is the instructor's."]
    assert grade_path(tmp_path / "solution.py", tmp_path / "a.ini").passed


def forbidding(names):
    tasks = "[normal_equation]\ncall = normalEqn(X, y)\n[standardize]\ncall = featureNormalize(X)"
    return f"[assignment]\nforbid = {names}\n{tasks}"


@pytest.mark.parametrize(
    ("rule", "head", "solution"),
    [
        ("lstsq", "", "np.linalg.lstsq(X, y)[0]"),
        ("np.linalg.lstsq", "from numpy.linalg import lstsq as fit", "fit(X, y)[0]"),
        ("numpy.linalg", "", "getattr(np.linalg, 'pi' + 'nv')(X) @ y"),
        (
            "sklearn",
            "from sklearn.linear_model import LinearRegression as L",
            "L(fit_intercept=False).fit(X, y).coef_",
        ),
        (
            "sklearn",
            "import importlib",
            "importlib.import_module('sklearn.linear_model').ridge_regression(X, y, 0)",
        ),
        ("", "import linreg_pure", "linreg_pure.normal_equation(X.tolist(), y.tolist())"),
        ("", "from linreg_pure.checked.closed_form import normal_equation as f", "f(X.tolist(), y.tolist())"),
    ],
)
def test_what_is_forbidden_costs_the_tasks_that_rely_on_it(mark, rule, head, solution):
    grade = mark(
        f"{head}\n{IMPORT}\n{STANDARDIZE}\ndef normalEqn(X, y):\n    return {solution}", forbidding(rule)
    )
    assert failed(grade) == ["normal_equation"] and "forbidden" in grade.tasks[0].feedback, str(grade)


def test_a_forbidden_call_counts_even_if_its_error_is_swallowed(mark):
    code = edited(
        RIGHT,
        "    return np.linalg",
        "    try: return np.linalg.lstsq(X, y)[0]\n    except: pass\n    return np.linalg",
    )
    assert failed(mark(code, forbidding("lstsq"))) == ["normal_equation"]


def test_an_unused_import_and_a_namesake_of_ones_own_are_free(mark):
    code = "import sklearn, linreg_pure\ndef lstsq(A): return np.linalg.inv(A)\n" + edited(
        RIGHT, "np.linalg.inv", "lstsq"
    )
    assert mark(code, forbidding("sklearn, lstsq")).passed


@pytest.mark.parametrize("line", ["from linreg_pure import cost", "from linreg_pure import *"])
def test_handing_in_the_library_earns_nothing(mark, line):
    grade = mark(line, "reference", tasks=("cost",))
    assert grade.score == 0 and "forbidden" in grade.tasks[0].feedback


@pytest.mark.parametrize("name", ["inverse", "*"])
def test_a_forbidden_helper_is_not_replaced_for_its_callers(mark, name):
    code = edited(right("reference"), "def inverse", "def draft") + f"\nfrom linreg_pure import {name}"
    assert mark(code, "reference", tasks=("inverse", "ridge")).score == 0


def test_a_copy_of_the_library_beside_the_work_is_not_graded(tmp_path):
    files = {"work.py": "def trace(A):\n    pass", "linreg_pure/traces.py": right("reference")}
    assert grade_path(write_files(tmp_path, files), "reference", tasks=["trace"]).mistakes == ["unfilled"]


@pytest.mark.parametrize("line", ["import\xa0numpy as np", " import numpy as np", "np = __import__('numpy'"])
def test_an_import_that_cannot_be_read_is_given_as_the_cause(mark, line):
    task = mark(edited(RIGHT, IMPORT, line), tasks=("normal_equation",)).tasks[0]
    assert "np could not be set up. SyntaxError" in task.feedback and "line 1" in task.review


def test_no_damage_to_one_function_takes_another_with_it():
    rng, pieces = random.Random(0), [*"()[]:'\"\\@#\t\n\f!%", "\n ", "\nelse:", "\n@", "\nclass ", "\n\t"]
    for _ in range(3000 if WHOLE else 300):
        damaged = list(rng.choice([DESCENT, right("estimator")]))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(damaged))
            damaged[at : at + rng.choice([0, 1, 9])] = rng.choice(pieces)
        text = f"{COST}\n{''.join(damaged)}\n\n{NORMAL}\n"
        source = Source(Path("w.py"), pieces=[Piece(Unit("w.py"), text)])
        assert {"computeCost", "normalEqn"} <= {getattr(node, "name", "") for _, node in source.nodes}, text


def test_a_package_that_a_function_imports_and_that_is_missing_is_for_the_instructor_to_see(mark):
    grade = mark(edited(RIGHT, "    return np.linalg", "    import not_installed\n    return np.linalg"))
    assert failed(grade) == ["normal_equation"] and "not_installed" in grade.tasks[2].review
