"""Reading a class list as a spreadsheet or an LMS saves it, and adding its people."""

import re
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.lms.table import BadTable, as_id, plain, read_table
from grader.reports.exports import safe_csv
from grader.service import audit
from grader.service.core import HAS_ROSTER
from grader.service.tables import Fact, Role, User

MAX_PEOPLE = 50_000
MAX_CELL = 200

# For each field, the headings that can hold it, best first, without spaces or punctuation.
_HEADINGS = {
    "login": "login username sisloginid loginid netid userid user",
    "email": "email emailaddress studentemail mail",
    "number": "studentid studentnumber studentno idnumber sisuserid sid orgdefinedid number id",
    "name": "name fullname studentname student",
    "first": "firstname firstnames givenname forename first",
    "last": "lastname surname familyname last",
    "role": "role roles",
}
_KEYS = ("login", "email", "number")
_ROLES = {
    Role.STUDENT: ("student", "learner"),
    Role.MARKER: ("marker", "grader", "ta", "tutor", "teaching assistant", "non-editing teacher"),
    Role.INSTRUCTOR: ("instructor", "teacher", "lecturer"),
}
# Rows of a Canvas gradebook that are nobody.
_NOT_PEOPLE = ("points possible", "student, test", "test student")


@dataclass(frozen=True)
class Person:
    row: int
    login: str
    email: str
    number: str
    name: str
    role: Role | None


def read_roster(file_name: str, data: bytes) -> list[Person]:
    table = read_table(file_name, data)
    header = table.header(lambda cells: _columns(cells).keys() & _KEYS)
    if header is None:
        raise BadTable(f"{file_name} needs a column headed email, username or student id.")
    columns = _columns(table.rows[header])
    rows = table.below(header)
    if len(rows) > MAX_PEOPLE:
        raise BadTable(f"{file_name} has more than {MAX_PEOPLE:,} rows.")
    people = []
    for row in rows:
        cells = {
            field: " ".join(table.cell(row, columns.get(field)).split()) for field in _HEADINGS
        }
        repeats_header = _columns(table.rows[row]) == columns
        if not any(cells.values()) or plain(cells["name"]) in _NOT_PEOPLE or repeats_header:
            continue
        try:
            if any(cell.strip() for cell in table.rows[row][len(table.rows[header]) :]):
                raise ValueError("it has more cells than there are headings")
            people.append(_person(row + 1, cells))
        except ValueError as error:
            raise BadTable(f"{file_name}, row {row + 1}: {error}.") from None
    if not people:
        raise BadTable(f"{file_name} has headings but nobody under them.")
    return people


def enrol(session: Session, actor: User | None, people: list[Person]) -> str:
    """Adds and updates, and removes nobody. Returns a sentence on what changed."""
    users = session.scalars(select(User)).all()
    # Logins and addresses share one index, since either can be used to sign in.
    by_handle = {handle: user for user in users for handle in (user.login, user.email) if handle}
    by_number = {user.number: user for user in users if user.number}
    seen: dict[User, Person] = {}
    tally: Counter[str] = Counter()
    for person in people:
        found = {by_handle.get(person.login), by_handle.get(person.email)}
        matches = [user for user in found | {by_number.get(person.number)} if user]
        if len(matches) > 1:
            names = " and ".join(sorted(user.login for user in matches))
            raise BadTable(f"Row {person.row} mixes the details of {names}. Nobody was imported.")
        login = person.login or person.email or person.number.lower()
        user = matches[0] if matches else by_handle.get(login) or _add(session, login)
        if earlier := seen.get(user):
            if {**vars(earlier), "row": person.row} == vars(person):
                continue
            raise BadTable(
                f"Rows {earlier.row} and {person.row} share a login, address or student id, but "
                "differ. Nobody was imported."
            )
        seen[user] = person
        changed = _update(user, person, actor)
        tally["added" if user.id is None else "updated" if changed else "unchanged"] += 1
        by_handle |= {handle: user for handle in (user.login, user.email) if handle}
        by_number |= {user.number: user} if user.number else {}
    session.merge(Fact(name=HAS_ROSTER, value="yes"))
    audit.record(session, actor, "import roster", counts=dict(tally))
    absent = sum(user.active and not user.is_staff and user not in seen for user in users)
    report = ", ".join(f"{tally[word]} {word}" for word in ("added", "updated", "unchanged")) + "."
    return report + (f" Students kept though not in this file: {absent}." if absent else "")


def links_csv(address: str, links: list[tuple[User, str]]) -> bytes:
    rows = [
        [user.name, user.email, user.login, user.role, f"{address}/sign-in/{secret}"]
        for user, secret in links
    ]
    return safe_csv([["name", "email", "login", "role", "link"], *rows])


def _columns(cells: list[str]) -> dict[str, int]:
    headings = [re.sub(r"[\W_]", "", plain(cell)) for cell in cells]
    return {
        field: headings.index(present[0])
        for field, known in _HEADINGS.items()
        if (present := [heading for heading in known.split() if heading in headings])
    }


def _person(row: int, cells: dict[str, str]) -> Person:
    if any(len(cell) > MAX_CELL for cell in cells.values()):
        raise ValueError(f"a cell is longer than {MAX_CELL} characters")
    # A spreadsheet marks digits as text with an apostrophe, or as ="007"; Brightspace with #.
    login, email, number = (
        as_id(re.sub(r"""^['#]|^="(.*)"$""", r"\1", cells[key])) for key in _KEYS
    )
    if not (login or email or number):
        raise ValueError("it has no email, username or student id")
    if email and not re.fullmatch(r"[^@\s<>,;:]+@[^@\s<>,;:]+", email):
        raise ValueError(f"{email!r} is not an email address")
    for value in (login or email or number, email):
        if " " in value or not value.isprintable():
            raise ValueError(f"{value!r} has a space or an unseen character, so cannot be a login")
    for value in (login, number):
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", value, re.IGNORECASE):
            raise ValueError(f"the spreadsheet has rounded an id to {value}; format it as text")
    name = cells["name"] or f"{cells['first']} {cells['last']}".strip()
    return Person(row, login.lower(), email.lower(), number, name, _role(cells["role"]))


def _role(text: str) -> Role | None:
    for role, words in _ROLES.items():
        if plain(text) in words:
            return role
    if text:
        raise ValueError(f"the role {text!r} is not student, marker or instructor")
    return None


def _add(session: Session, login: str) -> User:
    user = User(login=login, name=login, number="", role=Role.STUDENT, active=True)
    session.add(user)
    return user


def _update(user: User, person: Person, actor: User | None) -> bool:
    given = {field: getattr(person, field) for field in (*_KEYS, "name", "role")}
    changes = {key: value for key, value in given.items() if value and value != getattr(user, key)}
    if "role" in changes and actor and actor.id == user.id:
        raise BadTable(f"Row {person.row} would change your own role. Nobody was imported.")
    renamed = "name" in changes and user.name != user.login
    # Two people can be given one id by mistake, and must not become one account.
    if user.id and renamed and any(getattr(user, key) for key in changes.keys() & _KEYS):
        raise BadTable(
            f"Row {person.row} matches {user.name} ({user.login}), but has another name and "
            "another login, address or id. Nobody was imported. If it is the same person, change "
            "one at a time."
        )
    for key, value in changes.items():
        setattr(user, key, value)
    return bool(changes)
