import hashlib
import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from service.harness import SOLVED, TWO_MARKS, UPLOADS, hand_in, look, only_on, upload, work
from support import ROOT, notebook, write_course

from grader.errors import SetupError
from grader.service import intake, runs
from grader.service.tables import Table
from grader.submission.files import MAX_UPLOAD_BYTES

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@only_on("sqlite")
def test_the_migrations_make_the_tables(practice):
    with practice.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Table.metadata) == []


def test_a_receipt_then_a_place_then_marks(practice):
    client = practice.client()
    hand_in(client)
    receipt = upload(client, work(quadruple="", added=["x = 1"])).json()
    assert receipt["functions"] == {"double": True, "quadruple": False}
    assert "cell-added" in [finding["code"] for finding in receipt["findings"]]
    waiting = look(client, receipt["id"])
    assert (waiting["state"], waiting["place"], waiting["result"]) == ("queued", 2, None)
    practice.grade()
    done = look(client, receipt["id"])
    assert (done["state"], done["result"]["score"], done["mark"]) == ("done", 2, 2)


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("tiny.ipynb", "tiny.ipynb"),
        ("../../é <b>;.ipynb", "é <b>;.ipynb"),
        ("a\\b.ipynb", "b.ipynb"),
    ],
)
def test_the_original_comes_back_byte_for_byte(practice, sent, kept):
    client, data = practice.client(), b"\xef\xbb\xbf" + SOLVED + b"\r\n"
    id = hand_in(client, data, sent)
    practice.grade()
    assert look(client, id)["sha256"] == hashlib.sha256(data).hexdigest()
    assert client.get(f"/submissions/{id}/files/0").content == data
    assert kept.replace("<", "&lt;").replace(">", "&gt;") in client.get(f"/submissions/{id}").text


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7 ...", SOLVED[:90], b"[1]"])
def test_what_is_not_a_notebook_has_a_cause_and_no_mark(practice, data):
    client = practice.client()
    seen = look(client, hand_in(client, data))
    assert (seen["state"], seen["result"]["status"], seen["mark"]) == ("done", "unreadable", None)
    assert "tiny.ipynb" in seen["result"]["findings"][0]["message"]


def test_identical_work_is_graded_once(practice):
    client = practice.client()
    ids = [hand_in(client), hand_in(client)]
    assert practice.grade() == 1
    ids.append(hand_in(client))
    assert practice.grade() == 0
    assert [look(client, id)["mark"] for id in set(ids)] == [5, 5, 5]


def test_staff_detail_reaches_no_student(practice):
    client = practice.client()
    id = hand_in(client, work(double="def double(x):\n    raise ValueError('SEC' + 'RET', x)"))
    practice.grade()
    with practice.database.read() as session:
        assert "SECRET" in runs.result_of(session, session.get(runs.Run, 1)).model_dump_json()
    for path in (f"/submissions/{id}", f"/api/submissions/{id}"):
        assert "SECRET" not in client.get(path).raise_for_status().text


def test_limits_are_refused_with_their_cause(practice, monkeypatch):
    client = practice.client()
    large = upload(client, bytes(MAX_UPLOAD_BYTES + 2**17))
    assert (large.status_code, "larger than 50 MB" in large.text) == (413, True)
    assert (
        client.post("/submissions", content=iter([b"a=" + bytes(2**21)]), headers=FORM).status_code
        == 413
    )
    assert client.post(UPLOADS).json() == {"detail": "File: Field required."}
    twice = client.post(UPLOADS, files=[("file", ("a.ipynb", SOLVED))] * 2)
    assert "Two of the files" in twice.json()["detail"]
    monkeypatch.setattr(intake, "MAX_QUEUE", 1)
    hand_in(client)
    assert upload(client, TWO_MARKS).status_code == 429


def test_one_assignment_that_cannot_be_graded_stops_no_other(make_site, tmp_path, monkeypatch):
    course = write_course(tmp_path / "course")
    for part in ("templates", "reference", "hidden_tests"):
        shutil.copytree(course / part / "tiny", course / part / "other")
    site = make_site(course)
    client, grade = site.client(), site.engine.grade

    def grade_without_r(assignment, *arguments, **options):
        if assignment.name == "other":
            raise SetupError("R is not installed.")
        return grade(assignment, *arguments, **options)

    monkeypatch.setattr(site.engine, "grade", grade_without_r)
    files = {"file": ("x.ipynb", SOLVED)}
    assert "Choose one" in client.post("/submissions", files=files).text
    stuck = client.post("/api/assignments/other/submissions", files=files).json()["id"]
    fine = hand_in(client)
    site.grade()
    assert look(client, fine)["mark"] == 5
    assert "safely stored" in look(client, stuck)["message"]

    monkeypatch.undo()
    with site.database.write() as session:
        runs.recover(session)
    site.grade()
    assert look(client, stuck)["mark"] == 5


def test_the_file_decides_among_assignments(make_site, tmp_path):
    course = write_course(tmp_path / "course")
    for part in ("templates", "reference", "hidden_tests"):
        shutil.copytree(ROOT / part / "ca1", course / part / "ca1")
    client = make_site(course).client()
    answers = notebook((course / "reference/ca1/solution.py").read_text())
    for name, data in [("ca1", answers), ("tiny", SOLVED)]:
        page = client.post("/submissions", files={"file": ("x.ipynb", data)}).headers["location"]
        assert client.get(f"/api{page}").json()["assignment"] == name
        assert page in client.get(f"/assignments/{name}").text
    refused = client.post("/submissions", files={"file": ("x.pdf", b"%PDF-1.7")})
    assert (refused.status_code, "is a PDF" in refused.text) == (422, True)


def test_uploads_go_on_while_the_settings_have_a_slip(make_site, tmp_path):
    course = write_course(tmp_path / "course")
    site = make_site(course)
    client = site.client()
    assert client.get("/").status_code == 200
    (course / "hidden_tests/tiny/assignment.toml").write_text("SECRET = [")
    id = hand_in(client)
    site.grade()
    assert look(client, id)["state"] == "queued"
    assert "SECRET" not in client.get(f"/submissions/{id}").text + client.get("/").text
