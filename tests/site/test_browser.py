"""The site in a real browser. It is built from a wheel, and served under a sub-path."""

import os
import re
import shutil
import zipfile

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from linreg_pure.grading import grade
from linreg_pure.workbook.source import chapters
from tests.site import outside
from tests.site.serving import CHROMIUM, FLAGS, build_from_a_wheel, from_npm, served
from tests.site.work import RIGHT, WRONG

pytestmark = [
    pytest.mark.long,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH"),
    pytest.mark.skipif(not shutil.which("npm"), reason="node's npm is not on PATH"),
    pytest.mark.skipif(
        not outside.is_fetched(), reason="run python -m tests.site.outside, as the long tests do"
    ),
]
PATIENCE = 120_000  # milliseconds
MARKUP = "</textarea><img src=x onerror=alert(1)>"
NUMPY_DESCENT = """import numpy as np

def batch_descent(X, y, theta, alpha, steps):
    for _ in range(steps):
        print(theta)
        theta = theta - alpha * np.transpose(X) @ (np.dot(X, theta) - y)
    return theta"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Its address. It is built once, even if the tests run in several processes."""
    base = tmp_path_factory.getbasetemp()
    host = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "host"
    with FileLock(f"{host}.lock"):
        if not (host / "course/book/index.html").exists():
            build_from_a_wheel(host / "course/book", tmp_path_factory.mktemp("wheel"))
    with served(host) as address:
        yield address + "course/book/"


@pytest.fixture
def page(site):
    """A phone's page, which may only read the site and the pinned libraries."""
    with sync_playwright() as driver, driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS) as browser:
        context, requests = browser.new_context(viewport={"width": 375, "height": 700}), []
        context.route(outside.file_at, from_npm)
        context.on("request", lambda request: requests.append((request.method, request.url)))
        context.set_default_timeout(PATIENCE)
        yield context.new_page()
    for method, url in requests:
        assert method == "GET" and (
            url.removeprefix("blob:").startswith("http://127.0.0.1") or outside.file_at(url)
        )
        assert re.fullmatch(r"[^?]*(\?(v|digest)=\w+)?", url)


def cell(page, key):
    return page.locator(f'form[data-key="{key}"]')


def shown(form):
    expect(form.locator(".output")).to_have_attribute("aria-busy", "false", timeout=PATIENCE)
    return form.locator(".output").inner_text()


def checked(page, key, text):
    page.wait_for_load_state("networkidle")  # until then the typesetter may move the buttons
    cell(page, key).locator("textarea").fill(text)
    cell(page, key).get_by_role("button", name="Check").click()
    return shown(cell(page, key))


def test_a_student_works_through_a_chapter_and_hands_it_in(site, page, tmp_path):
    page.goto(site)
    page.click("article a:has-text('3. Descent')")
    wrong = checked(page, "batch_descent", WRONG["batch_descent"])
    assert "is not right yet (0/1)" in wrong
    assert "t + alpha" in cell(page, "batch_descent").locator("mark").inner_text()
    assert "is right (1/1)" in checked(page, "batch_descent", f"{NUMPY_DESCENT}\n# {MARKUP}")
    assert "Wrong: line 6" in checked(page, "error_after_a_step", WRONG["error_after_a_step"])
    assert "Every step holds" in checked(page, "error_after_a_step", RIGHT["error_after_a_step"])

    sliders = page.locator(".sliders")
    sliders.get_by_label("rate α").press("End")
    assert "α = 0.35 is above the limit of 0.279" in shown(sliders)
    assert shown(sliders).endswith("This is your batch_descent.")
    sliders.get_by_label("steps").fill("2")
    shown(sliders)
    assert sliders.locator("[aria-label='The cost'] circle").count() == 3

    page.reload()
    assert cell(page, "batch_descent").locator("textarea").input_value() == f"{NUMPY_DESCENT}\n# {MARKUP}"
    assert cell(page, "error_after_a_step").locator("textarea").input_value() == RIGHT["error_after_a_step"]
    page.goto(site + "1-cost.html")
    assert "(1/1)" in checked(page, "predict", RIGHT["predict"])
    assert "(0/1)" in checked(page, "cost", WRONG["cost"])

    with page.expect_download() as download:
        page.click("text=Download my work")
    download.value.save_as(handed_in := tmp_path / download.value.suggested_filename)
    zipfile.ZipFile(handed_in).extractall(tmp_path / "unpacked")
    marks = grade(handed_in, tmp_path / "unpacked/grading/assignment.ini")
    scores = {task.task: task.score for task in marks.tasks if task.score}
    assert scores == {"predict": 1, "batch_descent": 1, "error_after_a_step": 1}
    assert "wrong-scale" in marks.mistakes and "wrong-scale" in shown(cell(page, "cost"))


def test_what_is_typed_before_the_script_comes_is_kept(site, page):
    held = []
    page.route(re.compile(r"/page\.js"), lambda route: held.append(route))
    page.goto(site + "1-cost.html", wait_until="commit")
    cell(page, "cost").locator("textarea").fill("# early")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    page.wait_for_selector("text=Download my work")
    assert cell(page, "cost").locator("textarea").input_value() == "# early"


def test_every_chapter_reads_on_a_phone_without_python(site, page):
    for chapter in chapters():
        page.goto(f"{site}{chapter.name}.html")
        page.wait_for_function("[...document.querySelectorAll('.tex')].every(each => each.children.length)")
        assert page.locator(".katex").count() > 10 and page.locator(".katex-error").count() == 0
        assert page.locator("img:visible").count() == len(chapter.of_kind("figure"))
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
        text = page.inner_text("article")
        assert "$" not in text and not page.workers
        assert not any(answer.body[:30] in text for answer in chapter.of_kind("answer"))
        listings = "".join(page.locator("pre:visible").all_inner_texts())
        assert not any(f"def {exercise.names[0]}(" in listings for exercise in chapter.of_kind("exercise"))


def test_an_endless_loop_is_stopped_and_any_derivation_is_checked(site, page, tmp_path):
    page.goto(site + "1-cost.html")
    editor = cell(page, "cost").locator("textarea")
    editor.fill("")
    editor.press_sequentially("while True:\npass")
    assert editor.input_value() == "while True:\n    pass"
    for key in ("Enter", "Shift+Tab", "Shift+Tab", "#"):
        editor.press(key)
    assert editor.input_value() == "while True:\n    pass\n#"
    editor.press("Shift+Enter")
    page.wait_for_selector("text=Python is working")
    page.click("#bar >> text=Stop")
    assert "Stopped" in shown(cell(page, "cost"))
    assert "is right" in checked(page, "predict", RIGHT["predict"])

    page.goto(site + "checker.html")
    assert "Wrong: line 2" in checked(page, "any", "J = norm(X w - y)^2\ngrad(J, w) = X^T (X w - y)")
    (tmp_path / "mine.md").write_text(f"So $$ (AB)^T = B^T A^T $$ {MARKUP}")
    page.set_input_files("#file", tmp_path / "mine.md")
    page.wait_for_selector(".output >> text=mine.md")
    assert "Every step holds" in shown(cell(page, "any")) and page.locator("article img").count() == 0


@pytest.mark.parametrize("file, is_altered", [("pyodide.mjs", False), ("pyodide.asm.wasm", True)])
def test_a_library_that_is_missing_or_altered_is_named_and_the_page_still_reads(file, is_altered, site, page):
    def spoil(route):
        if not is_altered:
            return route.abort()
        content = outside.file_at(route.request.url).read_bytes() + b"\0\2\1x"  # which would still run
        route.fulfill(body=content, headers={"Access-Control-Allow-Origin": "*"})

    page.context.route(re.compile(f"/(katex.min.js|{file})$"), spoil)
    page.goto(site + "1-cost.html")
    page.wait_for_selector("text=The typesetter could not be loaded")
    assert r"\theta_0 + \theta_1 x. The function h is" in page.inner_text("article")
    assert re.search(f"Python could not be loaded: .*{file}", checked(page, "cost", "# mine"))
    page.reload()
    assert cell(page, "cost").locator("textarea").input_value() == "# mine"
