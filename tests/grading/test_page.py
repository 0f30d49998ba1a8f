"""The class report, in a real browser."""

import shutil

import pytest

from tests.grading.classes import table, zipped
from tests.grading.homework import Student
from tests.grading.work import PATIENT, RIGHT, edited, first_does, notebook, write_files

MARKUP = "<img src=x onerror=alert(1)>"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="


@pytest.fixture
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    program = (
        shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("chromium is not on PATH")
    )
    with playwright.sync_playwright() as driver:
        try:
            browser = driver.chromium.launch(
                executable_path=program, args=["--disable-gpu", "--disable-quic"]
            )
        except playwright.Error as error:
            pytest.skip(f"chromium cannot start: {error.message:.200}")
        yield browser.new_page(viewport={"width": 400, "height": 800})
        browser.close()


def rows(page, section):
    cells = page.locator(f"#{section} tbody tr").all_inner_texts()
    return {row.split("\t")[0]: int(row.split("\t")[1]) for row in cells}


def test_the_report(linreg, tmp_path, page):
    wrong = edited(RIGHT, "(2 * m)", "m")
    work = {"a.py": RIGHT, "b.py": wrong, "c.py": edited(wrong, "range(num", "range(1, num"), "d.txt": ""}
    work[MARKUP + ".py"] = first_does(f"raise ValueError('</pre>{MARKUP}')")
    linreg(
        "grade", "--class", write_files(tmp_path / "class", work), "--assignment", "ng-ex1", "--out", tmp_path
    )
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())

    assert "5 submissions. Mean 6 and median 8 out of 10. 1 could not be read." in page.inner_text("#summary")
    assert {band: n for band, n in rows(page, "scores").items() if n} == {
        "100%": 1,
        "80–89%": 2,
        "40–49%": 1,
        "0–9%": 1,
    }
    assert [(name.split()[0], n) for name, n in rows(page, "mistakes").items()] == [
        ("wrong-scale", 2),
        ("step-count", 1),
    ]
    assert rows(page, "tasks") == {"cost": 2, "batch_descent": 3, "normal_equation": 3, "standardize": 4}
    two, one = (bar.bounding_box()["width"] for bar in page.locator("#mistakes .bar span").all())
    assert two == pytest.approx(2 * one, abs=1) and one > 10

    details = page.locator("details", has_text="b.py").get_by_text("exactly twice")
    assert not details.is_visible()
    page.click("summary:has-text('b.py')")
    assert details.is_visible()

    page.click("summary:has-text('onerror')")
    assert (
        f"</pre>{MARKUP}" in page.inner_text("#students")
        and page.locator("img, #students script").count() == 0
    )
    assert len(requests) == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.slow
def test_the_report_as_the_place_to_review_a_class(linreg, tmp_path, page):
    pytest.importorskip("sympy")
    assignment = PATIENT + "[proof]\ntask = derivation\ngoal = normal-equation\n"
    proof = "J = 1/2 (X theta - y)'(X theta - y)\ngrad(J, theta) = 2 X'(X theta - y)\n"
    late = notebook(RIGHT, f"def normalEqn(X, y):\n    # {MARKUP}\n    return np.linalg.inv(X.T @ X) @ X @ y")
    files = {
        "ada_101_9001_ex1.py": "print(1)\n" * 500 + edited(RIGHT, "(2 * m)", "m"),
        "bo_LATE_102_9002_ex1.ipynb": late,
        "bo_LATE_102_9003_proof.txt": proof,
        "cy_103_9004_ex1.py": edited(RIGHT, "(X.T @ X)", "(X.T @ X"),
        f"{MARKUP}.txt": "",
    }
    write_files(tmp_path, {"class.zip": zipped(files), "a.ini": assignment})
    write_files(tmp_path, {"out/overrides.csv": f"student,comment\nada,{MARKUP}"})
    linreg(
        "grade",
        "--class",
        tmp_path / "class.zip",
        "--assignment",
        tmp_path / "a.ini",
        "--out",
        tmp_path / "out",
    )
    page.goto((tmp_path / "out/report.html").as_uri())

    assert page.locator("h2").first.inner_text() == "Needs a look"
    assert "normalEqn could not be read" in page.locator("#review tr", has_text="cy").inner_text()
    page.click("#review a:text-is('cy')")
    assert page.locator("#student-2").is_visible()

    page.click("#mistakes summary:has-text('wrong-scale')")
    page.click("#mistakes details[open] a:text-is('ada')")
    faulty = page.locator("#student-0 .work .faulty")
    assert faulty.is_visible() and faulty.get_attribute("data-n") == "505" and "/ m" in faulty.inner_text()
    assert "2" in page.inner_text("#student-0 .work .mended").replace("** 2", "")
    assert "more lines are not shown" in page.inner_text("#student-0") and MARKUP in page.inner_text(
        "#student-0"
    )

    page.click("#students summary:has-text('late')")
    assert "ex1.ipynb, cell 3" in page.inner_text("#student-1 h4") and "X.T @ y" in page.inner_text(
        "#student-1 .edit .mended"
    )
    assert f"# {MARKUP}" in page.inner_text("#student-1 .work")
    assert all(line.bounding_box()["height"] > 10 for line in page.locator("#student-1 .work span").all())
    steps = page.locator("#student-1 .steps tr")
    assert [step.locator(".written").inner_text() for step in steps.all()] == proof.splitlines()
    assert steps.nth(1).locator(".refuted").is_visible() and steps.nth(0).locator("math mfrac").is_visible()

    page.click("#left-out summary")
    assert MARKUP in page.inner_text("#left-out") and page.locator("img, #students script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert "@ X.T @ y" not in (tmp_path / "out/feedback/bo.txt").read_text(encoding="utf-8")


@pytest.mark.slow
def test_one_question_is_marked_for_the_whole_class(linreg, week, tmp_path, page):
    words = "A far point has a large error, and its square is larger still, so the line turns."
    hostile = rf"{MARKUP} $\text{{</math><script>alert(1)</script>}} \frac{{a}}{{b}}$ ![](attachment:p.png)"
    students = {
        name: Student(week(), derive="", explain=text)
        for name, text in [("ada", words), ("=bo", words), ("cy", hostile)]
    }
    students["cy"].places["explain"]["attachments"] = {"p.png": {"image/png": PIXEL}}
    write_files(
        tmp_path / "class", {f"{name}/week2.ipynb": str(student) for name, student in students.items()}
    )
    command = [
        "grade",
        "--class",
        tmp_path / "class",
        "--assignment",
        week() / "assignment.ini",
        "--out",
        tmp_path / "out",
    ]
    assert "no mark yet for 3 students" in linreg(*command)[2]
    assert [row[1] for row in table(tmp_path / "out/gradebook.csv")[1:]] == ["", "", ""]
    write_files(
        tmp_path / "out",
        {"overrides.csv": "Comment;Student;Task;Score;Who\nLate;ada;;-1;me\nHm;cy;explain;;you"},
    )
    linreg(*command)

    page.on("dialog", lambda dialog: dialog.accept() if dialog.type == "beforeunload" else pytest.fail())
    page.goto((tmp_path / "out/report.html").as_uri())
    assert "All of it: =bo, ada" in page.inner_text("#identical")
    page.click("#marking summary:has-text('explain')")
    assert "3 to mark" in page.inner_text("#marking") and "Explain why" in page.inner_text("#marking")
    answers = {name: page.locator(f"[data-task=explain]:has(legend :text-is('{name}'))") for name in students}
    assert MARKUP in answers["cy"].inner_text() and answers["cy"].locator("mfrac").is_visible()
    assert answers["cy"].locator("img").evaluate("picture => picture.naturalWidth") == 1
    assert (
        page.locator("script").count() == 1 and page.evaluate("document.documentElement.scrollWidth") <= 400
    )
    for name, score in [("ada", "1.5"), ("=bo", "0")]:
        answers[name].locator("input").fill(score)
    answers["cy"].locator("textarea").fill('Say "why",\nplease')
    page.reload()
    with page.expect_download() as saved:
        page.click("#save")
    saved.value.save_as(tmp_path / "out" / saved.value.suggested_filename)

    assert "no mark yet for 1 student" in linreg(*command)[2]
    assert [row[:2] for row in table(tmp_path / "out/gradebook.csv")[1:]] == [
        ["'=bo", "7"],
        ["ada", "7.5"],
        ["cy", ""],
    ]
    assert 'Say "why",\n  please' in (tmp_path / "out/feedback/cy.txt").read_text(encoding="utf-8")
    assert "person" not in (tmp_path / "out/feedback/ada.txt").read_text(encoding="utf-8")
    assert [row[-1] for row in table(tmp_path / "out/overrides.csv")[:3]] == ["Who", "me", "you"]
