"""A course and its database: what the pages, the workers and the commands share."""

import secrets
import shutil
import threading
from collections.abc import Callable

import structlog
from sqlalchemy.orm import Session

from grader.course import Course
from grader.errors import CourseError
from grader.model import Assignment
from grader.service.config import Config
from grader.service.database import Database, add_once
from grader.service.errors import DiskFull, NotFound, Unavailable
from grader.service.tables import Fact

log = structlog.get_logger()

HAS_ROSTER = "has_roster"


class Service:
    def __init__(self, config: Config, course: Course) -> None:
        self.config = config
        self.course = course
        self.database = Database.of(config)
        # Released once for each run queued here, so that built-in workers need not wait to look.
        self.arrivals = threading.Semaphore(0)
        # Told the name of an assignment that is likely to be uploaded to soon.
        self.expect: Callable[[str], None] = lambda name: None
        # For staff: the mistake in each assignment whose files do not load.
        self.broken: dict[str, str] = {}
        self._last_good: dict[str, Assignment] = {}
        with self.database.write() as session:
            add_once(session, Fact(name="cookie_key", value=secrets.token_hex(32)))
            self.cookie_key = session.get_one(Fact, "cookie_key").value

    def assignment(self, name: str) -> Assignment:
        """A slip in the course's files on deadline night must not stop uploads."""
        if name not in self.course.names:
            raise NotFound("This course has no such assignment.")
        try:
            self._last_good[name] = self.course.assignment(name)
            self.broken.pop(name, None)
        except (CourseError, OSError) as error:
            if self.broken.get(name) != str(error):
                log.error("assignment does not load", assignment=name, error=str(error))
            self.broken[name] = str(error)
        if name not in self._last_good:
            raise Unavailable(f"{name} is not ready: the course staff need to mend its files.")
        return self._last_good[name]

    def assignments(self) -> list[Assignment]:
        """Those that load."""
        found = []
        for name in self.course.names:
            try:
                found.append(self.assignment(name))
            except Unavailable:
                continue
        return found

    def in_practice_mode(self, session: Session) -> bool:
        """Once there has been a roster there is no way back, whoever is removed from it."""
        return not self.config.oidc_issuer and session.get(Fact, HAS_ROSTER) is None

    def check_room(self, size: int = 0) -> None:
        if self.database.shared:
            return
        # A new row is in the write-ahead log and in the database at once, for a while.
        if shutil.disk_usage(self.config.data).free <= 2 * size + self.config.reserve_mb * 2**20:
            raise DiskFull
