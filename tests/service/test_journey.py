"""An instructor from roster to release, and a student on a phone from sign-in to marks."""

import csv
import os
import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from service.harness import ROSTER, TWO_MARKS, Server

DROP = """text => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "tiny.ipynb"));
    const drop = new DragEvent("drop", {dataTransfer, bubbles: true});
    document.querySelector(".drop").dispatchEvent(drop);
}"""


def inspect(page, name):
    """The page is accessible and fits the screen. SCREENSHOTS names a folder for its picture."""
    report = Axe().run(page)
    assert report.violations_count == 0, report.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)


def press(page, name):
    """By keyboard alone."""
    target = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first
    expect(target).to_be_visible()
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    raise AssertionError(f"{name} cannot be reached with Tab")


def fetch(page, text):
    with page.expect_download() as download:
        page.get_by_text(text, exact=True).click()
    return Path(download.value.path())


def import_roster(page, link):
    page.goto(link)
    press(page, "Sign in as Instructor")
    press(page, "Roster")
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": ROSTER}
    page.get_by_label("Class list").set_input_files(file)
    press(page, "Import")
    expect(page.get_by_role("status")).to_contain_text("4 added")
    inspect(page, "roster")
    rows = csv.DictReader(fetch(page, "Download new links").read_text().splitlines())
    return {row["name"]: row["link"] for row in rows}


def set_policy(page):
    press(page, "Assignments")
    inspect(page, "staff-home")
    press(page, "Class for tiny")
    press(page, "Change the policy")
    page.get_by_label("Time zone").fill("UTC")
    page.get_by_label("Due").fill(f"{datetime.now(UTC) - timedelta(hours=1):%Y-%m-%dT%H:%M}")
    page.get_by_label("Late penalty").fill("10")
    page.get_by_label("Zero after").fill("6")
    page.get_by_label("Attempts", exact=True).fill("1")
    page.get_by_label("Hold marks").check()
    inspect(page, "policy")
    press(page, "Save the policy")


def hand_in(page, link):
    page.goto(link)
    inspect(page, "sign-in")
    press(page, "Sign in as Student A")
    inspect(page, "home")
    press(page, "tiny")
    assert "tiny/tiny.ipynb" in zipfile.ZipFile(fetch(page, "Download the assignment")).namelist()
    page.evaluate(DROP, TWO_MARKS.decode())
    press(page, "Dry run")
    expect(page.get_by_role("status")).to_contain_text("public checks have run", timeout=90_000)
    inspect(page, "dry-run")
    press(page, "tiny")
    expect(page.locator("main")).to_contain_text("1 of 1 left")
    page.evaluate(DROP, TWO_MARKS.decode())
    inspect(page, "assignment")
    press(page, "Submit")
    expect(page.get_by_role("status")).to_contain_text("Marks are held", timeout=90_000)
    expect(page.locator(".total")).to_have_count(0)
    assert fetch(page, "tiny.ipynb").read_bytes() == TWO_MARKS


def test_a_course_from_roster_to_marks(browser, page, course, tmp_path):
    phone = browser.new_context(viewport={"width": 360, "height": 740})
    with phone, Server(tmp_path / "data", "--course", course) as server:
        student, errors = phone.new_page(), []
        for each in (page, student):
            each.on("console", lambda line: line.type == "error" and errors.append(line.text))
            each.on("pageerror", errors.append)
        links = import_roster(page, server.link)
        set_policy(page)
        hand_in(student, links["Student A"])

        press(page, "Release marks")
        expect(page.get_by_role("row", name="Student A")).to_contain_text("1.5")
        inspect(page, "class")
        student.reload()
        expect(student.locator(".total")).to_have_text("1.5 / 5")
        for text in ("1 day late: 10%", "not four times the argument", "return 3 * x"):
            expect(student.locator("#outcome")).to_contain_text(text)
        inspect(student, "marks")

        page.get_by_role("row", name="Student A").get_by_role("link").click()
        press(page, "Student A")
        inspect(page, "student")
        press(page, "Attempt 1")
        page.get_by_label("Reason (the").fill("The network was down")
        inspect(page, "waiver")
        press(page, "Waive")
        student.reload()
        expect(student.locator(".total")).to_have_text("2 / 5")
        press(student, "Student A")
        inspect(student, "account")
        press(student, "Sign out")
        expect(student.get_by_role("heading", level=1)).to_have_text("Sign in")
        assert errors == []
