"""What a page asks of Python, answered here without a browser."""

import base64
import html
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from linreg_pure.cli import main
from linreg_pure.site.requests import answer, blocks_by_key, is_sliders
from tests.site.work import RIGHT, WRONG

MARKUP = "<img src=x onerror=alert(1)>"
EXAMPLES = [key for key, (_, b) in blocks_by_key().items() if b.kind == "python" and not is_sliders(b)]
SLIDERS = [key for key, (_, block) in blocks_by_key().items() if is_sliders(block)]


def ask(*request):
    page = answer(json.dumps(request))
    assert "<img" not in page
    return html.unescape(re.sub("<.*?>", "", page))


@pytest.mark.sweep(4)
@pytest.mark.parametrize("key", RIGHT)
def test_an_exercise_fails_while_blank_and_passes_when_done(key):
    assert ask("run", key, {}).startswith("✗") and ask("run", key, RIGHT).startswith("✓")


@pytest.mark.sweep(3)
@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_runs_though_nothing_above_it_was_run(key):
    assert (shown := ask("run", key, {})) and not re.search("Traceback|Further up", shown)


@pytest.mark.slow(3)
@pytest.mark.parametrize("key", SLIDERS)
def test_a_slider_drives_the_students_function(key):
    assert "This is the textbook's" in ask("slide", key, {}, [3, 3])
    assert re.search(r"This is your \w+\.$", ask("slide", key, RIGHT, [3, 3]))


@pytest.mark.parametrize(
    ("residuals", "slopes", "said", "unsaid"),
    [
        ("[dot(x, theta) - t for x, t in zip(X, y)]", "dot(transpose(X), r)", "two vectors", "A transpose"),
        ("[p - t for p, t in zip(predict(X, theta), y)]", "r", "define or copy", "does not grade"),
    ],
)
def test_a_natural_mistake_gets_a_true_hint(residuals, slopes, said, unsaid):
    code = f"def gradient(X, y, theta):\n    r = {residuals}\n    return 2 / len(y) * {slopes}"
    shown = ask("run", "gradient", {"gradient": code})
    assert said in shown and unsaid not in shown and "the cell of dot" not in shown


def test_a_gradient_with_a_capital_is_no_definition():
    written = RIGHT["gradient_of_the_mse"].replace("grad", "Grad")
    assert "Grad" in written and ask("run", "gradient_of_the_mse", {"gradient_of_the_mse": written})[0] == "✓"


def test_a_helper_that_was_deleted_is_gone():
    uses = "def predict(X, theta):\n    return [h(x, theta) for x in X]"
    assert ask("run", "predict", {"predict": uses + "\nh = dot"}).startswith("✓")
    assert "NameError" in ask("run", "predict", {"predict": uses})


@pytest.mark.parametrize("key, slip", [("gradient", "+ target"), ("batch_descent", "t + alpha")])
def test_the_faulty_line_is_the_students_and_not_a_given_helpers(key, slip):
    assert slip in re.search("→.*", ask("run", key, WRONG))[0]


def test_the_time_that_numpy_takes_to_load_is_not_charged_to_the_student():
    code = """if True:
    import sys, time
    clock = time.monotonic
    time.monotonic = lambda: clock() + 60 * ("numpy" in sys.modules)
    from linreg_pure.site.requests import run
    from tests.site.work import WRONG
    print("sign-flipped" in run("batch_descent", WRONG))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"


def test_a_broken_cell_is_named_further_down():
    assert "the cell of predict stops with SyntaxError" in ask("run", "cost", RIGHT | {"predict": "def ("})
    assert "defines batch_descent" in ask("slide", SLIDERS[0], {"batch_descent": ""}, [0, 0])


@pytest.mark.parametrize(
    "code, words",
    [
        ("def cost(X, y, theta)\n    pass", "line 1\n    def cost(X, y, theta)"),
        ("def mse(X, y, theta): pass", "no function called cost"),
        ("x = 1\nlp.cost(X, y, [1])", "line 2"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("for i in range(10**5): print(i)", "… and more"),
        (f"print({MARKUP!r})", MARKUP),
        (f"{MARKUP!r}", MARKUP),
        (f"raise ValueError({MARKUP!r})", MARKUP),
        (f"class A:\n    def _repr_html_(self): return {MARKUP!r}\nA()", "A object"),
    ],
)
def test_what_a_cell_prints_or_raises_is_shown_as_text(code, words):
    shown = ask("run", "cost", {"cost": code})
    assert words in shown and "requests.py" not in shown and len(shown) < 30_000


def test_a_correction_is_shown_only_when_asked_for():
    assert "did you mean" not in ask("run", "gradient_of_the_mse", {})
    assert "did you mean" in ask("correct", "gradient_of_the_mse", {})


@pytest.mark.parametrize(
    "name, content, words",
    [
        ("a.tex", b"\xef\xbb\xbf\\[ (AB)^T = B^T A^T \\]\r\n", "Every step holds"),
        (f"{MARKUP}.txt", b"J = norm(X theta - y)^2\ngrad(J, theta) = X^T (X theta - y)", "Wrong: line 2"),
        ("a.pdf", b"%PDF\xff\x00", "not UTF-8"),
        ("a.txt", b"", "cannot be checked"),
    ],
)
def test_any_file_gets_verdicts_or_a_reason(name, content, words):
    shown = ask("check_file", name, base64.b64encode(content).decode())
    assert shown.startswith(name) and words in shown


def test_the_download_is_the_workbook_but_for_the_students_text(tmp_path):
    main(["workbook", str(tmp_path)])
    work = RIGHT | {EXAMPLES[0]: "print('mine')", "any": "x = 1", "an exercise that is gone": ""}
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(answer(json.dumps(["download", work])))))
    files = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*.*")}
    assert set(archive.namelist()) == set(files)
    changed = []
    for name in filter(lambda name: name.endswith(".ipynb"), files):
        ours, theirs = json.loads(files[name].read_bytes()), json.loads(archive.read(name))
        for blank, cell in zip(ours["cells"], theirs["cells"], strict=True):
            if cell["source"] != blank["source"]:
                changed.append("".join(cell["source"]))
                cell["source"] = blank["source"]
        assert ours == theirs
    assert len(changed) == len(RIGHT) + 1 and "print('mine')" in changed
    assert f"{RIGHT['cost']}\n\n\ncheck(cost)" in changed
    assert f"%%derivation qr_solves\n{RIGHT['qr_solves']}" in changed
