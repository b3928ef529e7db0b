"""One student's place in a class's download."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from grader.errors import Unreadable
from grader.lms.entries import TOO_LARGE, Entry
from grader.model import Submission
from grader.submission.files import MAX_UPLOAD_BYTES


class System(StrEnum):
    MOODLE = "Moodle"
    CANVAS = "Canvas"
    BLACKBOARD = "Blackboard"


class Who(NamedTuple):
    """What is known of a student, for finding them in a grade sheet."""

    # A name, username or email address.
    label: str
    system: System | None = None
    id: str = ""
    # The id may have been misread from a file name, so it counts only if the label agrees.
    doubtful: bool = False


@dataclass
class HandIn:
    # Unique in the class.
    name: str
    who: Who
    # Each entry with the name that it takes in the submission: "" for a folder's own contents.
    parts: list[tuple[Entry, str]] = field(default_factory=list)
    renamed: bool = False
    # When it was handed in, as the LMS wrote it.
    stamp: str = ""
    # The LMS's own verdict, where it gives one.
    late: bool | None = None
    # The attempts before this one, oldest first.
    earlier: list["HandIn"] = field(default_factory=list)
    # For staff.
    notes: list[str] = field(default_factory=list)

    def read(self) -> Submission:
        """Raises Unreadable."""
        files: dict[str, bytes] = {}
        for entry, name in self.parts:
            try:
                found = entry.files()
            except OSError as error:
                raise Unreadable(f"{entry.name} could not be opened: {error.strerror}.") from error
            for inner, data in found.items():
                path = f"{name}/{inner}".lstrip("/") if entry.is_folder else name
                while path in files:
                    path = f"again/{path}"
                files[path] = data
            if sum(map(len, files.values())) > MAX_UPLOAD_BYTES:
                raise Unreadable(TOO_LARGE)
        if not files:
            raise Unreadable("No notebook was handed in.")
        return Submission(name=self.name, files=files, renamed=self.renamed)


class Recognised(NamedTuple):
    hand_ins: list[HandIn]
    others: list[Entry]
