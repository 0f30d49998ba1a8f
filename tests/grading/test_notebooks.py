"""A notebook means what it means in Jupyter. IPython itself says which of these are right."""

import json
import subprocess
import sys

import pytest

from tests.grading.work import failed

RIGHT = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
WRONG = RIGHT.replace("/ 2", "/ 3")
USES_TWO = RIGHT.replace("/ 2", "/ TWO")
ASSIGNMENT = "[cost]\ncall = cost(X, y, theta) -> cost\nscale = half_mse"


def each_line(prefix, text, first=None):
    lines = text.splitlines(keepends=True)
    return (first or prefix) + prefix.join(lines)


NOTEBOOKS = {
    "time": [WRONG, "%%time\n" + RIGHT],
    "time, wrong": [RIGHT, "\n\n%%time\n" + WRONG],
    "capture and time": ["%%capture out\n%%time\n" + RIGHT],
    "timeit": [RIGHT, "%%timeit -n1 -r1\n" + WRONG],
    "timeit alone": ["%%timeit -n1 -r1\n" + RIGHT],
    "timeit line": ["TWO = 2", "%timeit -n1 -r1 TWO = 3", USES_TWO],
    "writefile": [RIGHT, "%%writefile old.py\n" + WRONG],
    "writefile, wrong": [WRONG, "%%writefile new.py\n" + RIGHT],
    "writefile, imported": ["%%writefile a.py\n" + RIGHT, "%%writefile b.py\n" + WRONG, "from a import cost"],
    "writefile, twice": [
        "%%writefile c.py\nTWO = 3",
        "%%writefile c.py\nTWO = 2",
        "from c import *",
        USES_TWO,
    ],
    "writefile, appended": ["%%file d.py\nTWO = 2\n", "%%writefile -a d.py\n" + USES_TWO, "%run d.py"],
    "writefile, option last": ["%%file g.py\nTWO = 2\n", "%%file g.py -a\n" + USES_TWO, "from g import cost"],
    "run, private name": ["%%file h.py\n_TWO = 2\n__all__ = []", "%run h.py", RIGHT.replace("/ 2", "/ _TWO")],
    "a package's attribute": ["import numpy\nnumpy.TWO = 2", RIGHT.replace("/ 2", "/ numpy.TWO")],
    "writefile, as a module": ["%%writefile e.py\nTWO = 2", "import e\n" + RIGHT.replace("/ 2", "/ e.TWO")],
    "writefile, text": ["%%writefile notes.txt\nIt's (unfinished\n", RIGHT],
    "writefile, data": ["%%writefile two.txt\n2\n", "TWO = int(open('two.txt').read())\n" + USES_TWO],
    "run of an odd name": ['%%writefile "1-the cost.py"\n' + RIGHT, WRONG, '%run -i "./1-the cost.py"'],
    "run without its sign": ["%%writefile f.py\n" + RIGHT, "run f.py"],
    "other languages": [RIGHT, "%%html\n" + WRONG, "%%latex\n$a$"],
    "shell": ["!echo ':(' \\( a?b=01 \\\n    two\n" + RIGHT],
    "shell in a block": ["if False:\n    !echo a\n    %pwd\n" + RIGHT],
    "shell in the function": [
        RIGHT.replace("    return", "    x = %pwd\n    if 0:\n        y = !ls\n    return")
    ],
    "time in the function": [RIGHT.replace("    return", "    J = %time") + "    return J"],
    "time at the top": ["TWO = %time 2\n" + USES_TWO],
    "time of a statement": ["TWO = 3\n%time TWO = 2\n" + USES_TWO],
    "remainder on its own line": ["TWO = (5\n  % 3)\nSAME = (1\n  != 2)\n%precision 3\n" + USES_TWO],
    "magic in a string": ["TWO = len('''\n%''')\n%pwd\n" + USES_TWO],
    "prompt in a docstring": [RIGHT.replace("    return", '    """\n>>> 1\n"""\n    return')],
    "help": ["len?\n?len\nstr.*fin*?\n" + RIGHT],
    "prompts": [each_line("... ", RIGHT, ">>> ")],
    "numbered prompts": [each_line("   ...: ", RIGHT, "In [1]: ")],
    "await": ["import asyncio\nTWO = await asyncio.sleep(0, 2)\n" + USES_TWO],
    "indented": [each_line("  ", RIGHT)],
    "indented comment": ["    # the cost\n" + RIGHT],
    "form feed": ["TWO = 2\n\f\n" + USES_TWO],
}
ORACLE = """
import json, sys
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell, verdicts = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False})), {}
for name, cells in json.load(sys.stdin).items():
    shell.reset()
    for cell in cells:
        shell.run_cell(cell).raise_error()
    cost = shell.user_ns.get("cost", lambda *_: None)
    verdicts[name] = bool(cost(np.eye(2), np.zeros(2), np.array([2.0, 2.0])) == 2)
with open("verdicts.json", "w") as file:
    json.dump(verdicts, file)
"""


def as_notebook(cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


@pytest.fixture(scope="module")
def right_in_ipython(tmp_path_factory):
    pytest.importorskip("IPython")
    folder = tmp_path_factory.mktemp("ipython")
    code = f"import os; os.environ['IPYTHONDIR'] = {str(folder)!r}" + ORACLE
    done = subprocess.run(
        [sys.executable, "-c", code], input=json.dumps(NOTEBOOKS).encode(), cwd=folder, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    verdicts = json.loads((folder / "verdicts.json").read_text())
    assert set(verdicts.values()) == {True, False}
    return verdicts


@pytest.mark.slow(4)
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_the_mark_is_ipythons(mark, right_in_ipython, name):
    grade = mark({"w.ipynb": as_notebook(["import numpy", *NOTEBOOKS[name]])}, ASSIGNMENT)
    assert grade.passed == right_in_ipython[name], str(grade)


@pytest.mark.parametrize("name", [n for n in NOTEBOOKS if n not in ("run without its sign", "await")])
def test_a_script_from_nbconvert_gets_the_same_mark(mark, right_in_ipython, name):
    """nbconvert writes each cell as IPython has transformed it."""
    from IPython.core.inputtransformer2 import TransformerManager

    cells = map(TransformerManager().transform_cell, ["import numpy", *NOTEBOOKS[name]])
    grade = mark("\n".join(cells), ASSIGNMENT)
    assert grade.passed == right_in_ipython[name], str(grade)


@pytest.mark.parametrize(
    "cells",
    [
        ["%store -r TWO", USES_TWO],
        ["%%cython\n" + RIGHT],
        ["%load cost.py"],
        ["ONE = 1", "%%writefile i.py\n" + RIGHT.replace("/ 2", "/ 2 * ONE"), "%run -i i.py"],
        ["lines = !echo a && echo b", RIGHT.replace("/ 2", "/ len(lines)")],
        ["exec('TWO = 2')", USES_TWO],
        ["TWO = [3]\ndef halve(table):\n    table[0] = 2\nhalve(TWO)", RIGHT.replace("/ 2", "/ TWO[0]")],
        [
            "%%writefile j.py\nTWO = int(open('absent').read())",
            "import j\n" + RIGHT.replace("/ 2", "/ j.TWO"),
        ],
        ["from forgotten import *"],
    ],
    ids=range(9),
)
def test_where_we_cannot_do_as_ipython_does_a_person_is_asked(mark, cells):
    task = mark({"w.ipynb": as_notebook(["import numpy", *cells])}, ASSIGNMENT).tasks[0]
    assert not task.passed and "w.ipynb, cell" in task.review


def test_the_usual_magics_and_a_training_run_ask_for_nobody(mark):
    cells = ["%matplotlib inline\n!pip list\nfrom pylab import *", "%%time\n" + WRONG, "print(cost(1, 2, 3))"]
    task = mark({"w.ipynb": as_notebook(cells)}, ASSIGNMENT).tasks[0]
    assert not task.passed and not task.review


COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"
TEXT_CELL = '\n"""## Cost\n\nWe want $\\underset{\\theta}{\\min} J$, that\'s (all'


@pytest.mark.parametrize(
    "script",
    [
        COLAB + each_line("# ", "%%time\n\n" + RIGHT) + "\n# " + WRONG.replace("\n", " "),
        RIGHT + COLAB + each_line("# ", "%%writefile old.py\n" + WRONG),
        COLAB + "TWO = 3\n# %time TWO = 2\n" + USES_TWO,
        COLAB + "# %matplotlib inline\nTWO = (5\n#        % 3)\n" + USES_TWO,
        TEXT_CELL + '\n"""\n\n' + RIGHT + '\n"""## The rest"""\n',
        TEXT_CELL + '"""\n\n' + RIGHT + TEXT_CELL + '"""\n',
        TEXT_CELL + '\n"""\n\n' + RIGHT.replace("    return", '    """\n    The cost.\n    """\n    return'),
    ],
    ids=range(7),
)
def test_a_script_from_colab(mark, script):
    grade = mark(script, ASSIGNMENT)
    assert grade.passed, str(grade)


def test_a_docstring_that_python_refuses_costs_its_function(mark):
    grade = mark(
        "import numpy\n" + RIGHT.replace("    return", '    """$\\underset$"""\n    return'), ASSIGNMENT
    )
    assert failed(grade) == ["cost"] and "unicode" in grade.tasks[0].feedback


def test_lines_keep_their_numbers_under_a_magic(mark):
    cell = "\n%%time\n!echo a \\\n b\n" + RIGHT.replace("mean", "meen")
    assert "w.ipynb, cell 1, line 6: return" in str(mark({"w.ipynb": as_notebook([cell])}, ASSIGNMENT))
