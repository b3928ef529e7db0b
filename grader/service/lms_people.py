"""Who on the roster an LMS's file name or sheet's row means. Nobody, unless it is certain."""

from collections import Counter, defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader.lms.gradebook import Enrolled, Sheet, letters
from grader.lms.handin import System, Who
from grader.lms.table import plain
from grader.model import Assignment
from grader.service.marking_tables import Origin
from grader.service.tables import Role, Submission, User


def _spellings(name: str) -> set[str]:
    """Canvas writes Ada van Quill as vanquillada, and a roster as "van Quill, Ada"."""
    words = name.replace(",", " ").replace("_", " ").split()
    return {letters("".join(words[at:] + words[:at])) for at in range(len(words))} - {""}


class People:
    def __init__(self, session: Session, assignment: Assignment) -> None:
        self._assignment = assignment
        self._by_key: dict[str, set[User]] = defaultdict(set)
        self._by_name: dict[str, set[User]] = defaultdict(set)
        # Staff and those who have left are here too, so that nobody is taken for a namesake.
        everyone = {user.id: user for user in session.scalars(select(User))}
        self.taken = {key for user in everyone.values() for key in (user.login, user.email) if key}
        for user in everyone.values():
            self._index(user)
        # What earlier imports settled. Moodle's numbers hold for one assignment only.
        self.known_as: dict[int, Who] = {}
        earlier = select(Submission.user_id, Origin).join(Origin).where(Origin.label != "")
        earlier = earlier.where(Submission.assignment == assignment.name)
        for user_id, origin in session.execute(earlier.order_by(Submission.received_at)):
            self.known_as[user_id or 0] = origin.who
        self._by_who: dict[Who, list[User]] = defaultdict(list)
        for user_id, who in self.known_as.items():
            self._by_who[who].append(everyone[user_id])

    def _index(self, user: User) -> None:
        for key in filter(None, (user.login, user.email, user.number)):
            self._by_key[plain(key)].add(user)
        for spelling in _spellings(user.name):
            self._by_name[spelling].add(user)

    def on_sheet(self, sheet: Sheet) -> dict[Enrolled, set[User]]:
        """Everyone whom each row could be."""
        namesakes = Counter(letters(row.name) for row in sheet.students)
        imported = defaultdict(set)
        for who, own in self._by_who.items():
            if who.system == sheet.system and len(rows := sheet.find(who)) == len(own) == 1:
                imported[rows[0]].add(own[0])
        found = {}
        for row in sheet.students:
            made_up = made_up_login(self._assignment, sheet.system, row.id)
            users = self._keyed(row.email, row.login, row.number, made_up) or imported[row]
            if not users and namesakes[letters(row.name)] == 1:
                named = self._by_name.get(letters(row.name), set())
                users = {user for user in named if not _contradicts(row, user)}
            found[row] = users
        return found

    def in_download(self, who: Who, has_namesake: bool) -> set[User]:
        """Everyone whom a file's name could be, where there is no sheet to ask."""
        if earlier := self._by_who.get(who):
            return set(earlier)
        # Moodle and Canvas write a name, and their numbers are not the university's.
        if who.system in (None, System.BLACKBOARD) and (keyed := self._keyed(who.id or who.label)):
            return keyed
        if has_namesake or who.system == System.BLACKBOARD:
            return set()
        # Someone who was imported under another number is another person.
        return {
            user
            for user in self._by_name.get(letters(who.label), set())
            if (known := self.known_as.get(user.id)) is None
            or (known.system, known.id) == (who.system, who.id)
            or known.system != who.system
        }

    def is_one_student(self, who: Who) -> bool:
        return len(self._by_who.get(who, [])) == 1

    def was_imported(self, who: Who) -> bool:
        return bool(self._by_who.get(who))

    def _keyed(self, *keys: str) -> set[User]:
        return {user for key in keys if key for user in self._by_key.get(plain(key), ())}


def made_up_login(assignment: Assignment, system: System, id: str) -> str:
    """For someone whom the LMS knows by a number alone, as in anonymous marking."""
    return f"{system}-{assignment.name}-{id}".lower()


def is_student(user: User) -> bool:
    return user.active and user.role == Role.STUDENT


def _contradicts(row: Enrolled, user: User) -> bool:
    """Their keys are known not to match, so two of one kind belong to two people."""
    return bool((row.email and user.email) or (row.number and user.number))
