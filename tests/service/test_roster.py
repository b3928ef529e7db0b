import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from service.harness import ROSTER

from grader.lms.table import BadTable
from grader.service.roster import read_roster

FILES = {
    "moodle": '\ufeff"First name","Last name","ID number","Email address"\nZoë,Ax,007,ZA@x.edu\n',
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section\n,,,,,\n    Points Possible,,,,\n"
        'Zoë Ax,12,007,za@x.edu,A\n"Student, Test",13,,f00d,A\n'
    ),
    "blackboard": '"Last Name"\t"First Name"\t"Username"\t"Student ID"\r\nAx\tZoë\tza@x.edu\t007',
    "typed": "Class list;;\n\n Name ;E-mail;Student No.\nZoë  Ax; za@x.edu ;'007\n;;\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("source", FILES)
def test_class_lists_as_they_are_saved(source, encoding):
    [person] = read_roster("list.csv", FILES[source].encode(encoding))
    assert (person.login or person.email, person.name, person.number) == (
        "za@x.edu",
        "Zoë Ax",
        "007",
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name\nA", "needs a column"),
        ("email\n", "nobody under"),
        ("email,name\nc@x.edu,C\n,D", "row 3: it has no email"),
        ("email\nc@x.edu\nnonsense", "row 3: 'nonsense' is not an email"),
        ("name,email\nAx, C,c@x.edu", "row 2: it has more cells"),
        ("email,role\nc@x.edu,boss", "'boss' is not student"),
        ("id\n1.2E+11", "rounded an id"),
        ("email,name\nc@x.edu,C\nC@x.edu,D", "Rows 2 and 3 share"),
        ("email,id\nc@x.edu,1\nd@x.edu,1", "Rows 2 and 3 share"),
        ("login,email\nada@example.edu,bo@example.edu", "mixes the details"),
        ("login,email,name\nc,c@x.edu,C\nd,ada@example.edu,D", "matches Student A"),
    ],
)
def test_a_doubtful_list_imports_nobody(site, text, cause):
    with pytest.raises(BadTable, match=cause):
        site.enrol(text.encode())
    assert site.enrol(b"email\nc@x.edu").startswith("1 added")


def test_importing_again_keeps_people_their_roles_and_their_sessions(site, ada):
    assert site.enrol(ROSTER) == "0 added, 0 updated, 4 unchanged."
    report = site.enrol(b"username,email\nA1,ada@example.edu\nm1,marker@example.edu")
    assert report == "0 added, 2 updated, 0 unchanged. Students kept though not in this file: 1."
    assert (site.user("ada").login, site.user("marker").role) == ("a1", "marker")
    assert "Student A" in ada.get("/account").text


def test_names_stay_text(site, teacher):
    site.enrol(b"email,name\nc@x.edu,=1+1<script>")
    assert "=1+1&lt;script&gt;" in teacher.get("/staff/roster").text
    assert "\n'=1+1" in teacher.post("/staff/roster/links").text
    assert teacher.post("/api/roster/links").json() == {}


@given(st.text('ab@.,;"\n\r\t 1é='))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(BadTable):
        people = read_roster("list.csv", f"email,id,name\n{text}".encode())
        assert all(person.email or person.number for person in people)
