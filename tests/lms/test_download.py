import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.errors import Unreadable, UsageError
from grader.lms.download import open_download
from grader.lms.handin import System
from grader.reports.exports import write_zip
from grader.submission.files import MAX_UPLOAD_BYTES

STAMP = "attempt_2026-03-02-16-05-09"


def zipped(files):
    archive = io.BytesIO()
    write_zip(archive, files.items())
    return archive


@pytest.fixture(params=["zip", "folder"])
def download(request, tmp_path):
    def make(files):
        files = files if isinstance(files, dict) else dict.fromkeys(files, b"x")
        if request.param == "zip":
            return open_download(zipped(files), "class.zip")
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(data)
        return open_download(tmp_path)

    return make


def contents(found):
    return {each.name: sorted(each.files) for each in found.readable()}


@pytest.mark.parametrize(
    ("entry", "name", "file"),
    [
        ("Ada Quill_4711_assignsubmission_file/hw1.ipynb", "Ada Quill_4711", "hw1.ipynb"),
        ("Ada Quill_4711_assignsubmission_file_/a/hw1.ipynb", "Ada Quill_4711", "a/hw1.ipynb"),
        ("Ada Quill_4711_assignsubmission_file_hw_1.ipynb", "Ada Quill_4711", "hw_1.ipynb"),
        ("outer/. Zoë_5_assignsubmission_file/hw1.ipynb", ". Zoë_5", "hw1.ipynb"),
        ("Default group_assignsubmission_file/hw1.ipynb", "Default group", "hw1.ipynb"),
        ("quillada_1042_88001_hw1.ipynb", "quillada_1042", "hw1.ipynb"),
        ("de_la_cruzé_LATE_1042_88001_hw_1_2_x.ipynb", "de_la_cruzé_1042", "hw_1_2_x.ipynb"),
        ("LATE_anon_x7Kq2_88001_hw1.ipynb", "anon_x7Kq2", "hw1.ipynb"),
        (f"Homework 1_aquill_{STAMP}_hw1.ipynb", "aquill", "hw1.ipynb"),
    ],
)
def test_each_lms_name_gives_the_student_and_their_own_file_name(download, entry, name, file):
    with download([entry, "__MACOSX/._x", ".DS_Store"]) as found:
        assert (contents(found), found.unmatched) == ({name: [file]}, [])


@pytest.mark.parametrize(
    "names",
    [
        ["lab_2026_03_ada", "lab_2026_03_bo"],
        ["lab_2026_1001_ada", "lab_2026_1002_bo"],
        ["ada", "bo", "cy_1_2_final"],
    ],
)
def test_ordinary_names_with_numbers_are_not_taken_for_canvas(download, names):
    with download([f"{name}.ipynb" for name in names]) as found:
        assert (found.system, list(contents(found))) == (None, names)


def test_plain_layouts(download):
    files = ["ada.ipynb", "ada.pdf", "bo/x/hw.ipynb", "bo.ipynb", "cy.docx", "bo/.git/HEAD"]
    with download([*files, "j.ash", "j.elm"]) as found:
        assert contents(found) == {
            "j.ash": ["j.ash"],
            "j.elm": ["j.elm"],
            "ada": ["ada.ipynb", "ada.pdf"],
            "bo": ["x/hw.ipynb"],
            "bo.ipynb": ["bo.ipynb"],
            "cy": ["cy.docx"],
        }


def test_a_zipped_folder_is_the_class_but_a_lone_student_is_not():
    with open_download(zipped({"work/ada.ipynb": b"", "work/bo/hw.ipynb": b""})) as found:
        assert list(contents(found)) == ["ada", "bo"]
    with open_download(zipped({"ada/hw.ipynb": b"", "ada/data/x.csv": b""})) as found:
        assert list(contents(found)) == ["ada"]


def test_nbgrader_layout_gives_one_assignment(download):
    files = {
        "submitted/ada/ps1/p.ipynb": b"",
        "submitted/ada/ps1/timestamp.txt": b"2026-03-02 16:05:09.5\n",
        "submitted/ada/ps2/q.ipynb": b"",
        "submitted/bo/ps2/q.ipynb": b"",
        "submitted/cy/retired/q.ipynb": b"",
    }
    with download(files) as found:
        assert found.assignments(["ps1", "ps2"]) == {"ps1", "ps2"}
        found.narrow("ps1", ["ps1", "ps2"])
        assert (contents(found), found.missing) == ({"ada": ["p.ipynb"]}, ["bo", "cy"])
        assert found.hand_ins[0].stamp == "2026-03-02 16:05:09.5 UTC"


def test_a_link_in_a_students_folder_is_not_followed(tmp_path):
    (tmp_path / "ada/ps1").mkdir(parents=True)
    (tmp_path / "ada/ps1/p.ipynb").write_text("ada's")
    (tmp_path / "bo").mkdir()
    (tmp_path / "bo/ps1").symlink_to(tmp_path / "ada/ps1")
    with open_download(tmp_path) as found:
        found.narrow("ps1", ["ps1"])
        assert (len(found.hand_ins), list(contents(found))) == (2, ["ada"])


def test_strays_in_an_lms_download_are_listed_and_work_is_kept(download):
    files = ["Ada_1_assignsubmission_onlinetext/t.html", "by email.ipynb", "notes.txt"]
    with download(files) as found:
        assert found.unmatched == ["by email.ipynb", "notes.txt"]
        assert [each.name for each in found.hand_ins] == ["Ada_1", "by email"]
        with pytest.raises(Unreadable, match="No notebook"):
            found.hand_ins[0].read()


def test_blackboard_receipts_give_usernames_and_names_but_cannot_take_anothers_file(download):
    theirs = f"HW_1_bo_b_{STAMP}_hw.ipynb"
    receipt = (
        "Name: Ada (Al) Quill (a_quill)\r\nAssignment: HW_1\r\nDate Submitted: Monday\r\n"
        "Current Grade: Needs Grading\r\n\r\nComments:\r\nDate Submitted: Sunday\r\n"
        "Files:\r\n\tOriginal filename: x\r\n\tFilename: stray.txt\r\n\r\n"
        "Files:\r\n\tOriginal filename: hw (1).ipynb\r\n\tFilename: mangled.ipynb\r\n\r\n"
        f"\tOriginal filename: stolen.ipynb\r\n\tFilename: {theirs}\r\n"
    )
    files = dict.fromkeys(["mangled.ipynb", "stray.txt", theirs], b"x")
    with download({**files, f"HW_1_a_quill_{STAMP}.txt": receipt.encode()}) as found:
        assert (found.system, found.unmatched) == (System.BLACKBOARD, ["stray.txt"])
        assert contents(found) == {"a_quill": ["hw (1).ipynb"], "bo_b": ["hw.ipynb"]}
        assert found.hand_ins[0].stamp == "Monday"


def test_a_huge_or_damaged_member_costs_only_its_own_student():
    archive = zipped({"big.ipynb": bytes(MAX_UPLOAD_BYTES + 1), "ok.ipynb": b"x"})
    with zipfile.ZipFile(archive, "a") as more:
        more.writestr("damaged.ipynb", b"GOOD BYTES")
    with open_download(io.BytesIO(archive.getvalue().replace(b"GOOD", b"EVIL"))) as found:
        assert list(contents(found)) == ["ok"]
        for hand_in, cause in zip(found.hand_ins, ["limit of 50 MB", "damaged"], strict=False):
            with pytest.raises(Unreadable, match=cause):
                hand_in.read()


def test_half_a_download_is_refused():
    with pytest.raises(UsageError, match="neither a folder nor a whole zip"):
        open_download(io.BytesIO(zipped({"a.ipynb": b"x"}).getvalue()[:40])).__enter__()


PIECES = ["a", "A", "_1", "_22_", "/", " (2)", "_assignsubmission_file", f"_{STAMP}_", "_LATE"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=5).map("".join), max_size=6))
def test_whatever_the_names_every_notebook_reaches_exactly_one_row(stems):
    files = {f"s{stem}x.ipynb": str(at).encode() for at, stem in enumerate(stems)}
    with open_download(zipped(files)) as found:
        names = [each.name for each in found.hand_ins]
        read = [data for each in found.readable() for data in each.files.values()]
    assert len(set(names)) == len(names)
    assert sorted(read) == sorted(files.values())
