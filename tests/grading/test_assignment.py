"""Assignment files as people write them, and the commands around one submission."""
# ruff: noqa: E501  (samples of files)

import doctest
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linreg_pure import LinRegError
from linreg_pure.grading import grade
from linreg_pure.grading.assignment.file import (
    load_assignment,
    parse_assignment,
    preset_names,
)
from linreg_pure.grading.assignment.keys import ASSIGNMENT_KEYS, SECTION_KEYS
from linreg_pure.grading.tasks import TASKS
from linreg_pure.grading.tasks.cases import INPUTS
from tests.grading.work import RIGHT, ROOT, edited, failed, right, scores, styles, write_files

SAMPLE = (Path(__file__).parent / "stored" / "assignment.ini").read_text()
HALF_SSE = edited(RIGHT, "(2 * m)", "2", "alpha / m", "alpha")
MSE = edited(RIGHT, "(2 * m)", "m", "alpha / m", "2 * alpha / m")


@pytest.mark.slow
@pytest.mark.sweep(3)
@pytest.mark.parametrize(
    ("scale", "code"), [("half_sse", HALF_SSE), ("half_mse", RIGHT), ("mse", MSE)], ids=range(3)
)
def test_each_scale_takes_its_own_solution_and_no_other(mark, scale, code):
    assignment = SAMPLE.replace("half_sse", scale)
    assert scores(mark(code, assignment)) == {"cost": 2, "batch_descent": 3, "normal_equation": 1}
    other = mark(MSE if scale != "mse" else RIGHT, assignment)
    assert (other.score, other.mistakes) == (1, ["wrong-scale"])


@pytest.mark.parametrize(
    "saved",
    [
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.replace("[cost]", "[ Cost ]")
        .replace("scale = half_sse", "Scale = Half_SSE")
        .replace("numpy", "NumPy")
        .encode(),
        (
            "# Week 1\n" + SAMPLE.replace("= 2", "= 2  # easy").replace("-> cost", "-> cost ; one number")
        ).encode(),
        SAMPLE.replace("arrays", "format = 1\narrays").encode(),
        SAMPLE.replace("theta, alpha,", "theta,  # the start\n    alpha,").encode(),
        SAMPLE.replace(" = ", ": ").replace("\npoints", "\n    points").encode(),
        SAMPLE.replace("half_sse", '"half_sse"').replace("[batch_descent]", "[Batch descent]").encode(),
    ],
    ids=range(7),
)
def test_the_file_as_people_save_it(tmp_path, saved):
    loaded = load_assignment(write_files(tmp_path, {"a.ini": saved}) / "a.ini")
    assert loaded[1:] == parse_assignment(SAMPLE, "a")[1:]


def test_the_file_in_the_design_notes_works_as_printed(mark, shared):
    printed = re.search(r"```ini\n(.*?)```", (shared / "GRADING.md").read_text(encoding="utf-8"), re.DOTALL)[
        1
    ]
    assert mark(RIGHT, printed).score == 6


def test_a_title_keeps_its_signs():
    assert (
        parse_assignment("[assignment]\ntitle = Set #1: 100% # due Friday\n[cost]", "").title
        == "Set #1: 100%"
    )


@pytest.mark.slow
@pytest.mark.sweep(2)
@pytest.mark.parametrize("arrays", ["numpy", "lists"])
def test_every_task_with_its_own_call_on_either_kind_of_array(mark, arrays):
    assignment = f"[assignment]\narrays = {arrays}\n" + "".join(
        f"[{task}]\n" for task in load_assignment("reference").sections
    )
    result = mark(styles("reference")["NumPy inside, shuffled, with histories"], assignment)
    assert result.score == 14, str(result)


CALLS = [
    ("[cost]\ncall = J(Theta, Y, X) -> J", "J = lambda t, y, X: np.mean((X @ t - y) ** 2)"),
    ("[cost]\ncall = J(X, y, w, b)", "J = lambda X, y, w, b: np.mean((X @ w + b - y) ** 2)"),
    (
        "[cost]\ncall = J(X, y, at=theta, power=2)",
        "J = lambda X, y, *, power, at: np.mean((X @ at - y) ** power)",
    ),
    ("[mine]\ntask = predict\ncall = h(x, w, b) -> y_hat", "h = lambda x, w, b: w * x + b"),
    (
        "[gradient]\ncall = g(X, y, w, b) -> db, dw",
        "g = lambda X, y, w, b: (2 * np.mean(r := X @ w + b - y), 2 * r @ X / len(y))",
    ),
    ("[standardize]\ncall = z(X) -> Z\nsd = sample", "z = lambda X: (X - X.mean(0)) / X.std(0, ddof=1)"),
    (
        "[ridge]\ncall = r(X, y, lambda) -> w, b\nlam_factor = m",
        "def r(X, y, lam):\n  C = X - X.mean(0)\n  w = np.linalg.solve(C.T @ C + len(y) * lam * np.eye(len(C.T)), C.T @ y)\n  return w, np.mean(y - X @ w)",
    ),
    (
        "[normal_equation]\ncall = M().train(X, y) -> w=.slopes, .intercept_\n[predict]\ncall = M().train(X, y).at(X)",
        "class M:\n  def train(s, X, y): s.intercept_, *s.slopes = np.linalg.pinv(np.c_[y * 0 + 1, X]) @ y\n  def at(s, X): return X @ s.slopes + s.intercept_",
    ),
    (
        "[minibatch_descent]\ncall = f(X, y, lr, steps, batch_size, seed) -> theta",
        "def f(X, y, lr, steps, size, seed):\n  t, g = np.zeros(len(X.T)), np.random.default_rng(seed)\n  for i in g.integers(len(y), size=(steps, size)): t = t - 2 * lr * (X[i] @ t - y[i]) @ X[i] / size\n  return t",
    ),
]


@pytest.mark.parametrize(("assignment", "code"), CALLS, ids=range(len(CALLS)))
def test_other_calls(mark, assignment, code):
    result = mark("import numpy as np\n" + code, assignment)
    assert result.passed, str(result)


@pytest.mark.parametrize(
    ("preset", "style", "section", "setting"),
    [
        ("ng-ex1", 1, "[cost]\ncall = compute_cost(X, y, theta)\nscale = half_mse", "shape = flat"),
        ("ng-ex1", 2, "[cost]\ncall = computeCost(X, y, theta)\nscale = half_mse", "shape = column"),
        ("ng-ex1", 1, "[standardize]\ncall = feature_normalize(X)", "sd = population"),
        ("ng-ex1", 3, "[standardize]\ncall = featureNormalize(X)", "tolerance = 1e-12"),
        (
            "ng-ex1",
            3,
            "[batch_descent]\ncall = gradientDescent(X, y, theta, alpha, steps)\nscale = half_mse",
            "ones_column = sometimes",
        ),
        ("reference", 2, "[stochastic_descent]\narrays = lists", "replacement = no"),
    ],
)
def test_a_setting_narrows_what_passes(passes, preset, style, section, setting):
    code = list(styles(preset).values())[style]
    assert passes(code, section) and not passes(code, f"{section}\n{setting}")


def test_a_history_that_is_asked_for_must_be_there(mark):
    assert failed(mark(edited(HALF_SSE, "return theta, history", "return theta"), SAMPLE)) == [
        "batch_descent"
    ]


def test_less_feedback(mark):
    full, names, score = (
        mark(RIGHT, SAMPLE.replace("arrays", f"feedback = {level}\narrays")).tasks[0]
        for level in ("full", "mistakes", "score")
    )
    assert "expected cost = " in full.feedback and score.feedback == ""
    assert "wrong-scale" in names.feedback and "X = " not in names.feedback


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("half_sse", "half", "[assignment] scale: it must be one of mse, half_mse, half_sse"),
        ("points = 2", "points = two", "[cost] points: it must be a number"),
        ("points = 2", "points = nan", "[cost] points"),
        ("points = 2", "pionts = 2", "[cost] pionts: there is no such key here; did you mean points?"),
        ("points = 2", "points = 2\nPoints = 3", "[cost] points: it is set twice"),
        ("points = 2", "time limit = 1\ntime-limit = 2", "[cost] time_limit: it is set twice"),
        ("computeCost(X, y, theta)", "computeCost(X, y, theta, {[1]})", "is neither a role nor a number"),
        ("points = 2", "points 2", "[cost] line 8 is not of the form key = value"),
        ("arrays", "later = 1\nformat = 2\narrays", "[assignment] format: this release reads format 1"),
        ("[cost]", "[costs]", "[costs] is not a task; did you mean cost?"),
        ("[normal_equation]", "[Cost]", "[Cost] appears twice"),
        ("[assignment]", "", "line 2 comes before any section"),
        ("(X, y, theta) ->", "(X, y) ->", "[cost] call: the arguments must include theta"),
        ("(X, y, theta) ->", "(X, y, tehta) ->", "[cost] call: the argument 'tehta' has no role"),
        ("(X, y, theta) ->", "(X, y, theta ->", "[cost] call: cannot read"),
        ("(X, y, theta) ->", "(X, y, theta, y) ->", "[cost] call: y is given twice"),
        ("-> theta, history", "-> history", "[batch_descent] call: the results must include theta"),
        ("theta, alpha", "w, b, alpha", "[batch_descent] call: with a separate intercept"),
        ("alpha, steps", "alpha, steps, gradient_function", "needs a [gradient] section"),
    ],
)
def test_a_mistake_in_the_file_is_named(linreg, tmp_path, old, new, words):
    write_files(tmp_path, {"a.ini": edited(SAMPLE, old, new), "w.py": RIGHT})
    status, out, err = linreg("grade", tmp_path / "w.py", "--assignment", tmp_path / "a.ini")
    assert (status, out, err.count("\n")) == (2, "", 1) and words in err


@pytest.mark.parametrize("preset", preset_names())
def test_a_new_assignment_is_the_preset_with_an_unfilled_starter(linreg, mark, tmp_path, preset):
    assert linreg("assignment", "new", preset, tmp_path)[0] == 0
    assert load_assignment(tmp_path / "assignment.ini") == load_assignment(preset)
    result = mark((tmp_path / "starter.py").read_text(), preset)
    assert result.score == 0 and all(task.mistakes == ["unfilled"] for task in result.tasks), str(result)
    (tmp_path / "starter.py").write_text("mine")
    assert linreg("assignment", "new", preset, tmp_path)[0] == 2
    assert (tmp_path / "starter.py").read_text() == "mine"


@pytest.mark.slow
def test_the_command(linreg, tmp_path):
    write_files(tmp_path, {"a/w.py": RIGHT, "b/w.py": MSE, "c.py": right("reference")})
    status, out, _ = linreg("grade", tmp_path / "a/w.py", tmp_path / "b", "--assignment", "ng-ex1", "--json")
    assert status == 1
    assert [(s["name"], s["score"], s["max_score"]) for s in out["submissions"]] == [
        ("w.py", 10, 10),
        ("b", 4, 10),
    ]
    assert {"task": "cost", "score": 0, "mistakes": ["wrong-scale"]}.items() <= out["submissions"][1][
        "tasks"
    ][0].items()
    status, out, _ = linreg(
        "grade", tmp_path / "c.py", "--assignment", "reference", "--task", "ridge", "--task", "cost"
    )
    assert (status, out) == (0, "c.py: 2/2\n  ok   cost: 1/1\n  ok   ridge: 1/1\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.py", "--assignment", "epfl"], "absent.py"),
        ([__file__, "--assignment", "ng"], "one of the presets"),
        ([__file__, "--assignment", "epfl", "--task", "cost"], "its tasks are batch_descent"),
        (["--assignment", "epfl"], "name the submissions"),
        (["--class", __file__, "--assignment", "epfl"], "neither a folder nor a zip"),
    ],
)
def test_bad_usage(linreg, words, message):
    status, out, err = linreg("grade", *words)
    assert (status, out) == (2, "") and message in err


def test_the_python_call(tmp_path):
    work = write_files(tmp_path, {"w.py": right("ng-wb")}) / "w.py"
    assert grade(work, "ng-wb", tasks=["gradient"], seed=5).score == 5
    with pytest.raises(LinRegError):
        grade(work, "no-such-preset")


def test_the_library_loads_without_the_grader_and_the_grader_without_numpy(tmp_path):
    work = write_files(tmp_path, {"w.py": RIGHT}) / "w.py"
    script = (
        "import sys, linreg_pure; assert 'linreg_pure.grading' not in sys.modules; from linreg_pure.grading import grade;"
        f"assert grade({str(work)!r}, 'ng-ex1').passed and 'numpy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def examples(page, language):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_manual_has_every_key_and_its_examples_are_valid():
    pages = ["assignments", "tasks"]
    manual = "".join((ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8") for page in pages)
    names = [*ASSIGNMENT_KEYS, *SECTION_KEYS, *TASKS, *INPUTS, *preset_names()]
    assert all(re.search(rf"[` ]{name}{'NAME' * name.endswith('.')}`", manual) for name in names)
    files = [parse_assignment(example, "") for page in pages for example in examples(page, "ini")]
    assert files and not any(file.warnings for file in files)


def test_the_manual_s_solution_gives_what_is_shown(linreg, tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path, {"solution.py": examples("assignments", "python")[0]}))
    [session] = examples("assignments", "console")
    for command in session.split("$ python -m linreg_pure ")[1:]:
        words, _, shown = command.partition("\n")
        status, out, _ = linreg(*words.split())
        assert status == 0 and doctest.OutputChecker().check_output(shown, out, doctest.ELLIPSIS), out


def test_the_map_s_new_task_rule_and_platform_each_need_one_file(tmp_path):
    task, rule, reader, row = examples("architecture", "python")
    grading = shutil.copytree(ROOT / "linreg_pure", tmp_path / "linreg_pure") / "grading"
    rules, platforms = (
        path.read_text("utf-8")
        for path in (grading / "diagnosis/rules/calls.py", grading / "classroom/platforms.py")
    )
    additions = {
        "tasks/mae.py": task,
        "diagnosis/rules/calls.py": edited(rules, "RULES = [", f"{rule}\nRULES = [running_sums, "),
        "classroom/platforms.py": edited(platforms, "PLATFORMS = {\n", f"{reader}\nPLATFORMS = {{\n{row}\n"),
    }
    write_files(grading, additions)
    solution = (
        "import numpy as np\ndef miss(y_true, y_hat):\n    return np.sum(abs(y_hat - y_true)) / len(y_hat)"
    )
    work = {"Ng, Al(an1)": edited(solution, "abs", ""), "Wu, Bo(bw2)": edited(solution, "sum", "cumsum")}
    write_files(tmp_path, {"s.py": solution} | {f"class/{name}/w.py": code for name, code in work.items()})
    for words in ["assignment new s.py a", "grade --class class --assignment a/assignment.ini --json"]:
        command = [sys.executable, "-m", "linreg_pure", *words.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert all(words in done.stdout for words in ["[keeps-signs]", "every partial sum", '"id": "bw2"']), done
