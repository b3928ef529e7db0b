import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest
from support import DOUBLE, QUADRUPLE, TINY_SOLVED, TINY_TESTS, notebook, write_course

RIGHT = notebook(*TINY_SOLVED)
PARTLY = notebook(DOUBLE, "def quadruple(x):\n    return x")


def command(group, *more):
    return [sys.executable, "-m", "grader.cli", *group.arguments(*more)]


def test_every_submission_gets_a_row_and_none_can_read_another(group):
    group.out = group.path / "reports/first"
    group.add(
        {
            "ada.ipynb": RIGHT,
            "bo/work/tiny (1).ipynb": PARTLY,
            "cy.ipynb": b"{ cut short",
            "di.docx": b"PK not a notebook",
            "ed.ipynb": notebook(f"print(open({str(group.path / 'ada.ipynb')!r}).read())", DOUBLE),
            ".ipynb_checkpoints/ada-checkpoint.ipynb": RIGHT,
            "Thumbs.db": b"",
        }
    )
    done = subprocess.run(command(group), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert group.table()[:5] == [
        ["submission", "status", "score", "max_score", "Q1", "Q2"],
        ["ada", "graded", "5", "5", "2", "3"],
        ["bo", "graded", "2", "5", "2", "0"],
        ["cy", "unreadable", "", "5", "", ""],
        ["di", "unreadable", "", "5", "", ""],
    ]
    assert "5/5 done, 0:00:00 left" in done.stderr
    assert "\x1b" not in done.stderr
    assert "Unreadable (2)" in done.stdout
    assert json.loads((group.out / "results/cy.json").read_bytes())["score"] is None
    assert "PermissionError" in (group.out / "results/ed.json").read_text()
    assert len(zipfile.ZipFile(group.out / "feedback.zip").namelist()) == 5


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_batch_carries_on(group, stop):
    slow = notebook("import time; time.sleep(0.3)", *TINY_SOLVED)
    group.add({f"s{number}.ipynb": slow for number in range(6)})
    with subprocess.Popen(
        command(group, "--jobs", "1"), stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as first:
        assert "1/6 done" in first.stderr.readline()
        os.killpg(first.pid, stop)
        assert "Traceback" not in first.stderr.read()
    finished = {path: path.stat().st_mtime_ns for path in group.out.glob("results/*.json")}
    assert 1 <= len(finished) < 6

    assert group.run() == 0
    assert list(group.scores().values()) == ["5"] * 6
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    assert not list(group.out.rglob("*.part"))


def test_a_rerun_grades_only_what_changed_or_failed(group, graded):
    group.out = group.path / "out"
    group.add({f"{name}.ipynb": PARTLY for name in ("ada", "bo", "cut", "fault", "page")})
    group.run()
    group.add({"bo.ipynb": RIGHT})
    (group.out / "results/cut.json").write_text('{"assignment": "ti')
    fault = group.out / "results/fault.json"
    fault.write_text(json.dumps({**json.loads(fault.read_bytes()), "score": None}))
    (group.out / "feedback/page.html").unlink()
    graded.clear()
    group.run()
    assert sorted(graded) == ["bo", "cut", "fault"]
    assert group.scores() == {"ada": "2", "bo": "5", "cut": "2", "fault": "2", "page": "2"}
    assert (group.out / "feedback/page.html").exists()

    write_course(group.course, TINY_TESTS.replace("4 * x", "x"))
    group.run()
    assert group.scores() == {"ada": "5", "bo": "2", "cut": "5", "fault": "5", "page": "5"}


def test_a_bug_of_ours_costs_one_row_and_is_no_zero(group, graded, engine, monkeypatch, capsys):
    grade = engine.grade
    monkeypatch.setattr(engine, "grade", lambda a, s: 1 / 0 if s.name == "ada" else grade(a, s))
    group.add({"ada.ipynb": RIGHT, "bo.ipynb": RIGHT})
    assert group.run() == 0
    assert group.scores() == {"ada": "", "bo": "5"}
    assert "Grader fault (1)" in capsys.readouterr().out
    assert "ZeroDivisionError" in (group.out / "staff/ada.html").read_text()
    assert "ZeroDivisionError" not in (group.out / "feedback/ada.html").read_text()


def test_a_notebook_that_cannot_be_shown_keeps_its_marks(group, graded, monkeypatch, capsys):
    monkeypatch.setattr("grader.reports.markup._highlighted", lambda *_: 1 / 0)
    group.add({"ada.ipynb": RIGHT})
    assert group.run() == 0
    assert group.scores() == {"ada": "5"}
    assert "ada: The notebook could not be shown" in capsys.readouterr().out


def test_awkward_names_lose_nobody_and_their_links_work(group, graded, page):
    names = ["ada", "Ada", "=1+1", "李 #1?%41", "<b>x", "n" * 249, "a\nb", "\udcff", ".dot"]
    group.add({f"{name}.ipynb": RIGHT for name in names} | {"ada/tiny.ipynb": PARTLY})
    assert group.run() == 0
    scores = group.scores()
    assert (len(scores), scores["ada"], scores["ada.ipynb"], scores["'=1+1"]) == (10, "2", "5", "5")
    assert len(list(group.out.glob("feedback/*.html"))) == 10

    page.goto((group.out / "index.html").as_uri())
    links = page.locator(".marks a").evaluate_all("all => all.map(a => [a.href, a.textContent])")
    assert len(links) == 10
    for address, name in links:
        page.goto(address)
        assert page.text_content("h1") == name
        page.click("text=What the student sees")
        assert page.text_content("h1 + p") == f"Feedback for {name}"


def test_staff_get_the_pdf_but_not_a_page_named_like_one(group, graded):
    group.add({"ada/tiny.ipynb": RIGHT, "ada/a.pdf": b"<script>", "ada/b.pdf": b"%PDF-1.4"})
    group.run()
    assert [path.read_bytes() for path in group.out.glob("staff/*.pdf")] == [b"%PDF-1.4"]
    assert '<a href="ada.1.pdf">Open b.pdf</a>' in (group.out / "staff/ada.html").read_text()


def test_nbgrader_times_and_findings_bring_penalties_that_follow_the_policy(group, graded):
    policy = """[rules]\nkeep_name = true\n[policy]\ndue = 2026-03-0{}T17:00:00Z
    late_percent_per_day = 10\nfinding_percent = {{ file-name = 4 }}"""
    write_course(group.course, settings=policy.format(2))
    group.path /= "submitted"
    group.add(
        {
            "ada/tiny/tiny.ipynb": RIGHT,
            "ada/tiny/timestamp.txt": b"2026-03-03 17:00:01.5 UTC",
            "ada/other/tiny.ipynb": PARTLY,
            "bo/tiny/mine.ipynb": RIGHT,
            "cy/other/tiny.ipynb": RIGHT,
        }
    )
    group.run()
    assert group.scores() == {"ada": "4", "bo": "4.8"}
    assert group.table()[1][-2:] == ["5", "2 days late: 20% of full marks (-1)"]
    assert "2 days late" in (group.out / "feedback/ada.html").read_text()

    write_course(group.course, settings=policy.format(4))
    group.run()
    assert group.scores()["ada"] == "5"
    assert "days late" not in (group.out / "feedback/ada.html").read_text()


def test_wrong_calls_say_what_to_change_and_write_nothing(group, capsys):
    def refusal(*more):
        assert group.run(*more) == 2
        return capsys.readouterr().err

    assert "holds no submissions" in refusal()
    group.add({"ada/tiny.ipynb": RIGHT, "marks.csv": b"x", "roster.csv": b"a,b\n"})
    assert "another name" in refusal("--sheet", group.path / "marks.csv")
    assert "not a grade sheet" in refusal("--sheet", group.path / "roster.csv")
    assert "mixed with the submissions" in refusal("--out", group.path)
    assert "inside ada's submission" in refusal("--out", group.path / "ada/out")
    assert "mixed with the submissions" in refusal("--out", group.path / "ada")
    (group.course / "marks.csv").write_text("the lecturer's own")
    assert "marks.csv would be overwritten" in refusal("--out", group.course)
    assert "is a file" in refusal("--out", group.path / "marks.csv")
    group.path /= "ada/tiny.ipynb"
    assert "use grade-one" in refusal()
    assert not group.out.exists()


def test_similarity_lists_the_copy_first_and_shows_it(group, page, capsys):
    own = "def double(x):\n    parts = [x for _ in range(2)]\n    return sum(parts)  # <b>"
    group.add(
        {
            "=ada.ipynb": notebook(own, QUADRUPLE),
            "bo.ipynb": RIGHT,
            "cy.ipynb": notebook(QUADRUPLE, own.replace("parts", "bits")),
            "di.ipynb": b"",
        }
    )
    assert group.run(command="similarity") == 0
    assert "compared 3 submissions; 1 could not be read" in capsys.readouterr().out
    assert group.table("similarity.csv")[:2] == [["a", "b", "similarity"], ["'=ada", "cy", "1.0"]]
    page.goto((group.out / "similarity.html").as_uri())
    page.click("text=Side by side")
    assert "    return sum(bits)  # <b>" in page.locator("mark").all_text_contents()
