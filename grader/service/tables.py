"""The schema. The database holds everything, files and secrets too, and no mark after penalties.

A Submission is one handing-in of an Upload. It points to the Run whose result stands for it.
Identical files share an Upload and, while the assignment is unchanged, a Run.
"""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, TypedDict

from sqlalchemy import JSON, DateTime, Dialect, Enum, ForeignKey, Index, MetaData, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

from grader.model import Status


def now() -> datetime:
    return datetime.now(UTC)


class Role(StrEnum):
    STUDENT = "student"
    MARKER = "marker"
    INSTRUCTOR = "instructor"


class TokenKind(StrEnum):
    LINK = "link"
    ONE_TIME_LINK = "one_time_link"
    SESSION = "session"
    API = "api"


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"


class StoredFile(TypedDict):
    name: str
    size: int
    sha256: str


class Moment(TypeDecorator[datetime]):
    """Stored as UTC, since SQLite drops the zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Table(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {
        datetime: Moment,
        StrEnum: Enum(StrEnum, native_enum=False, length=20),
    }


class Fact(Table):
    """A value of which the service has one, such as the key that signs its cookies."""

    __tablename__ = "facts"
    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class User(Table):
    __tablename__ = "users"
    id: Mapped[int] = mapped_column(primary_key=True)
    # Both in lower case.
    login: Mapped[str] = mapped_column(unique=True)
    email: Mapped[str | None] = mapped_column(unique=True)
    name: Mapped[str]
    number: Mapped[str] = mapped_column(default="")
    role: Mapped[Role]
    active: Mapped[bool] = mapped_column(default=True)
    signed_in_at: Mapped[datetime | None]

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT


class Token(Table):
    __tablename__ = "tokens"
    sha256: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    kind: Mapped[TokenKind]
    label: Mapped[str]
    expires_at: Mapped[datetime]


class AssignmentState(Table):
    __tablename__ = "assignment_states"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    # None while the policy is that of assignment.toml.
    policy: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True))
    released_at: Mapped[datetime | None]


class Blob(Table):
    __tablename__ = "blobs"
    sha256: Mapped[str] = mapped_column(primary_key=True)
    data: Mapped[bytes]


class Upload(Table):
    __tablename__ = "uploads"
    # Of the files' names and bytes.
    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    # Of their bytes alone. For one file it is that file's SHA-256.
    checksum: Mapped[str]
    size: Mapped[int]
    files: Mapped[list[StoredFile]] = mapped_column(JSON)


class Run(Table):
    __tablename__ = "runs"
    __table_args__ = (Index(None, "state", "turn", "id"),)
    id: Mapped[int] = mapped_column(primary_key=True)
    assignment: Mapped[str]
    version: Mapped[str]
    fingerprint: Mapped[str] = mapped_column(ForeignKey("uploads.fingerprint"), index=True)
    public: Mapped[bool]

    state: Mapped[State]
    # Whose share of the queue it takes.
    owner_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    turn: Mapped[int]
    queued_at: Mapped[datetime] = mapped_column(default=now)
    # Only the worker that holds this claim may record the result.
    claim: Mapped[str | None]
    started_at: Mapped[datetime | None]
    # How often grading has begun, less the times that it was put off or stopped on purpose.
    tries: Mapped[int] = mapped_column(default=0)
    # Staff only: why the assignment could not be graded, and when to try again.
    obstacle: Mapped[str] = mapped_column(default="")
    not_before: Mapped[datetime | None]

    finished_at: Mapped[datetime | None]
    status: Mapped[Status | None]
    score: Mapped[float | None]
    max_score: Mapped[float]
    finding_codes: Mapped[list[str]] = mapped_column(JSON, default=list)
    # Result.for_student(): every question and test, without the notebook.
    summary: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    # A reports.summary.Summary as JSON, which is all that a page for the whole class reads.
    digest: Mapped[str | None] = mapped_column(deferred=True)


class RunResult(Table):
    """The whole Result, with cells and staff detail. It can be megabytes, so it is kept apart."""

    __tablename__ = "run_results"
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), primary_key=True)
    gzipped_json: Mapped[bytes]


class Submission(Table):
    __tablename__ = "submissions"
    __table_args__ = (Index(None, "user_id", "assignment"),)
    id: Mapped[str] = mapped_column(primary_key=True)
    assignment: Mapped[str] = mapped_column(index=True)
    # None for an upload made in practice mode without signing in.
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    fingerprint: Mapped[str] = mapped_column(ForeignKey("uploads.fingerprint"))
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id"), index=True)
    received_at: Mapped[datetime]
    dry_run: Mapped[bool]
    # Why the policy refused it when it arrived. It is kept, so that staff can reinstate it.
    refusal: Mapped[str]
    # What the receipt says: each template function and whether it is answered, and the findings.
    functions: Mapped[dict[str, bool]] = mapped_column(JSON, deferred=True)
    findings: Mapped[list[dict[str, str]]] = mapped_column(JSON, deferred=True)

    user: Mapped[User | None] = relationship()
    upload: Mapped[Upload] = relationship(lazy="joined", innerjoin=True)
    run: Mapped[Run] = relationship(lazy="joined", innerjoin=True)


class Extension(Table):
    __tablename__ = "extensions"
    assignment: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    due: Mapped[datetime | None]
    extra_attempts: Mapped[int]
    reason: Mapped[str]


class Waiver(Table):
    __tablename__ = "waivers"
    submission_id: Mapped[str] = mapped_column(ForeignKey("submissions.id"), primary_key=True)
    # A penalty's code, or standing.REFUSAL.
    code: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[str]


class Event(Table):
    """Who changed what. Rows are only ever added."""

    __tablename__ = "events"
    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    # None for the command line.
    actor_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    action: Mapped[str]
    assignment: Mapped[str | None] = mapped_column(index=True)
    subject_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    detail: Mapped[dict[str, Any]] = mapped_column(JSON)
