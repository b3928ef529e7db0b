"""From a marked class through a rubric, a mended test, a regrade and an appeal to the exports.

With DOC_IMAGES=docs/images, this also takes the pictures in docs/marking.md.
"""

import io
import os
import zipfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect
from service.harness import Server
from service.marking_course import (
    AS_FLOAT,
    answers,
    mend_test,
    read_marks,
    write_marking_course,
)
from service.test_journey import fetch, inspect
from support import QUADRUPLE

from grader.reports.exports import write_zip

LOOP = (
    "def quadruple({0}):\n    {1} = 0\n    for _ in range(4):\n        {1} += {0}\n    return {1}"
)
TRIPLE = "def quadruple(x):\n    return 3 * x"
CODE = [QUADRUPLE, AS_FLOAT, LOOP.format("x", "total"), AS_FLOAT, TRIPLE, LOOP.format("n", "acc")]
DRAW = """xs = range(10)
plt.figure(figsize=(4, 2.2))
plt.plot(xs, [quadruple(x) for x in xs], "{}")
plt.xlabel("x")
plt.show()"""
EXPLAINED = (
    r"Doubling twice gives $2(2x) = 2^2 x$, so the slope is $\frac{\Delta f}{\Delta x} = 4$."
)
ATTACK = '<svg onload="document.title = 1"></svg><script>document.title = 1</script>'
SHEET = "Identifier,Full name,Email address,Status,Grade,Maximum grade\n" + "".join(
    f"Participant {n},student-00{n},s{n}@example.edu,,{{}},9.00\n" for n in range(1, 8)
)
IN_THE_GUIDE = ("overview", "answer", "rubric", "gallery", "regrade", "pair")
LAPTOP, PHONE = {"width": 1100, "height": 720}, {"width": 360, "height": 740}


def download():
    files = []
    for n, code in enumerate(CODE, 1):
        why = "I don't know." if code == TRIPLE else EXPLAINED + ATTACK
        plot = DRAW.format(["o-", "s--", "g^", "r-", "k:", "m.-"][n - 1])
        work = answers(why, code, plot).replace(b"import math", b"import matplotlib.pyplot as plt")
        files.append((f"student-00{n}_{n}_assignsubmission_file/tiny.ipynb", work))
    files.append(("Left Early_99_assignsubmission_file/tiny.ipynb", answers()))
    write_zip(packed := io.BytesIO(), files)
    return {"name": "moodle.zip", "mimeType": "application/zip", "buffer": packed.getvalue()}


def sheet():
    return {
        "name": "grades.csv",
        "mimeType": "text/csv",
        "buffer": SHEET.replace("{}", "").encode(),
    }


def look_at(page, name):
    """On a laptop and on a phone."""
    page.wait_for_load_state()
    assert page.title() != "1"
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}-phone.png"), full_page=True)
    page.set_viewport_size(LAPTOP)
    inspect(page, name)
    if name in IN_THE_GUIDE:
        keep_for_the_guide(page.locator("main"), name)


def keep_for_the_guide(part, name):
    if folder := os.environ.get("DOC_IMAGES"):
        picture = Image.open(io.BytesIO(part.screenshot())).convert("RGB")
        picture.quantize(128, Image.Quantize.FASTOCTREE).save(
            Path(folder, f"{name}.png"), optimize=True
        )


def click(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def key(page, name):
    with page.expect_navigation():
        page.keyboard.press(name)


def bring_in_the_class(page):
    click(page, "Import and export")
    page.get_by_label("The zip of submissions").set_input_files(download())
    page.get_by_label("Its grade sheet").set_input_files(sheet())
    click(page, "Import", "button")
    expect(page.locator("main")).to_contain_text("Left Early_99 No one student on the sheet")
    look_at(page, "import")
    click(page, "Class")
    for _ in range(600):
        if "6 to mark" in page.inner_text("main"):
            break
        page.wait_for_timeout(200)
        page.reload()
    expect(page.locator("main")).to_contain_text("2 students, Q2: That is not a whole number")
    look_at(page, "overview")


def mark_by_keyboard(page):
    click(page, "Marking")
    look_at(page, "questions")
    click(page, "Mark Q3", "button")
    pictured = False
    for _ in CODE:
        assert "student-0" not in page.content()
        expect(page.locator(".plot")).to_be_visible()
        if "I don't know." in page.inner_text(".marking > section"):
            page.keyboard.type("13")
            expect(page.locator("#score")).to_have_text("0.6")
            key(page, "Enter")
            continue
        expect(page.locator("math mfrac")).to_be_visible()
        page.keyboard.type("12cLabel the other axis too.")
        expect(page.locator("#score")).to_have_text("4")
        if not pictured:
            pictured = not look_at(page, "answer")
        key(page, "Control+Enter")
    expect(page.get_by_role("status").first).to_have_text("Every answer to Q3 is marked.")
    page.get_by_label("Marks for item 1").fill("0.5")
    click(page, "Save the rubric", "button")
    look_at(page, "rubric")
    click(page, "Gallery")
    expect(page.locator(".plot")).to_have_count(6)
    look_at(page, "gallery")


def regrade(page):
    click(page, "Class")
    click(page, "Preview a regrade")
    click(page, "Preview the regrade", "button")
    expect(page.locator("main")).to_contain_text("2 students: Q2 now passes", timeout=90_000)
    expect(page.get_by_role("row", name="student-002")).to_contain_text("5.58.5+3")
    look_at(page, "regrade")
    click(page, "Apply the regrade", "button")
    click(page, "Release marks", "button")


def appeal(page, student):
    click(page, "Roster")
    links = fetch(page, "Download new links").read_text()
    student.goto(next(row for row in links.splitlines() if "student-005" in row).split(",")[-1])
    click(student, "Sign in as student-005", "button")
    click(student, "tiny")
    click(student, "Attempt 1")
    expect(student.locator(".total")).to_have_text("2.6 / 9")
    second = student.locator("#question-2")
    second.get_by_text("Query this mark").click()
    second.get_by_role("textbox").fill("The lecture's slide had 3 * x.")
    click(student, "Send the query", "button")

    click(page, "Assignments")
    click(page, "Class for tiny")
    click(page, "Queries")
    look_at(page, "queries")
    click(page, "student-005, Q2")
    page.get_by_label("Your answer").fill("It did, so you have half the marks.")
    page.get_by_label("New mark").fill("1.5")
    look_at(page, "submission")
    keep_for_the_guide(page.locator("#question-2"), "query")
    click(page, "Send the answer", "button")
    student.reload()
    expect(student.locator(".total")).to_have_text("4.1 / 9")
    expect(second).to_contain_text("you have half the marks")
    look_at(student, "feedback")
    click(page, "student-005")
    look_at(page, "one-student")
    click(page, "Class for tiny")


def compare(page):
    click(page, "Similarity")
    click(page, "Compare the class", "button")
    expect(page.get_by_role("row", name="student-003 student-006")).to_contain_text("1.00")
    look_at(page, "similarity")
    with page.expect_navigation():
        page.get_by_role("row", name="student-003 student-006").get_by_role("link").click()
    expect(page.locator("mark", has_text="acc += n")).to_be_visible()
    look_at(page, "pair")


def export(page):
    click(page, "Import and export")
    look_at(page, "export")
    rows = read_marks(fetch(page, "Marks as CSV").read_text())
    columns = "status", "score", "Q1", "Q2", "Q3"
    assert {who: [row[each] for each in columns] for who, row in rows.items()} == {
        **{f"s{n}": ["graded", "8.5", "2", "3", "3.5"] for n in (1, 2, 3, 4, 6)},
        "s5": ["graded", "4.1", "2", "1.5", "0.6"],
        "s7": ["missing", "", "", "", ""],
    }
    feedback = zipfile.ZipFile(fetch(page, "Feedback as a zip"))
    assert len(feedback.namelist()) == 6
    assert b"Label the other axis too." in feedback.read("s2@example.edu.html")
    page.get_by_label("The grade sheet to fill in").set_input_files(sheet())
    moodle = zipfile.ZipFile(fetch(page, "Make Moodle's feedback zip"))
    assert b">4.1 <" in moodle.read("student 005_5_assignsubmission_file_/feedback.html")
    click(page, "Fill in the sheet", "button")
    look_at(page, "sheet")
    filled = SHEET.format("8.50", "8.50", "8.50", "8.50", "4.10", "8.50", "")
    assert fetch(page, "Download the sheet").read_text() == filled


def test_from_a_marked_class_to_the_exports(browser, page, tmp_path):
    course = write_marking_course(tmp_path / "course", "import matplotlib.pyplot as plt")
    with browser.new_context() as other, Server(tmp_path / "data", "--course", course) as server:
        student, errors = other.new_page(), []
        for each in (page, student):
            each.on("console", lambda line: line.type == "error" and errors.append(line.text))
            each.on("pageerror", errors.append)
        page.goto(server.link)
        click(page, "Sign in as Instructor", "button")
        click(page, "Class for tiny")
        bring_in_the_class(page)
        mark_by_keyboard(page)
        mend_test(course)
        regrade(page)
        appeal(page, student)
        compare(page)
        export(page)
        click(page, "History")
        for text in ("Change rubric", "Before: 5.5 · After: 8.5 · Why: Q2 now passes", "Override"):
            expect(page.locator(".listing")).to_contain_text(text)
        look_at(page, "history")
        assert errors == []
