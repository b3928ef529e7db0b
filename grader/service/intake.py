"""Taking an upload. Its files, its receipt and its place in the queue commit together."""

import re
import secrets
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from typing import NamedTuple

import structlog
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from grader import model
from grader.errors import CourseError, Unreadable, UsageError
from grader.marking import unreadable
from grader.service import audit, editions, runs, standing, uploads
from grader.service.core import Service
from grader.service.errors import Invalid, NotAllowed, TooMany
from grader.service.marking_tables import Origin
from grader.service.tables import Run, State, Submission, Upload, User, Waiver, now
from grader.service.terms import Terms, terms_of
from grader.submission.files import MAX_UPLOAD_BYTES
from grader.submission.prepare import prepare

log = structlog.get_logger()

MAX_FILES = 50
MAX_QUEUE = 5000
# For each student. They are counted apart, so that dry runs never keep out an attempt.
MAX_WAITING_ATTEMPTS = 20
MAX_WAITING_DRY_RUNS = 3
MAX_UPLOADS_A_DAY = 500
MAX_BYTES_A_DAY = 2**30

TOO_LARGE = f"The upload is larger than {MAX_UPLOAD_BYTES // 2**20} MB, so it was not stored."
_FILE_NAME = "file-name"

# Uploads are opened a few at a time, in order of arrival. A zip can grow large in memory, and
# more threads would only take turns at the interpreter, unfairly.
_DESKS = ThreadPoolExecutor(3, "intake")


class _Receipt(NamedTuple):
    """What can be said without running anything, and the result if that settles it."""

    functions: dict[str, bool]
    findings: list[model.Finding]
    verdict: model.Result | None


def gather(sent: Iterable[tuple[str, bytes]]) -> model.Submission:
    """The work in a form's files. Its name is no student's, since identical work shares a run."""
    files: dict[str, bytes] = {}
    for path, data in sent:
        name = "".join(filter(str.isprintable, re.split(r"[/\\]", path)[-1])).strip()
        if not name.strip(".") or len(name.encode()) > 255:
            raise Invalid("Choose a file, with a name of at most 255 characters.")
        if name in files:
            raise Invalid(f"Two of the files are called {name}. Send only the one that you mean.")
        files[name] = data
    if not 0 < len(files) <= MAX_FILES:
        raise Invalid(f"Send between 1 and {MAX_FILES} files. A zip counts as one.")
    if sum(map(len, files.values())) > MAX_UPLOAD_BYTES:
        raise Invalid(TOO_LARGE)
    return model.Submission(name="upload", files=files)


def choose(service: Service, work: model.Submission) -> model.Assignment:
    """The assignment that the files answer, where they leave no doubt."""
    try:
        return service.assignment(_DESKS.submit(service.course.choose, [work]).result().name)
    except Unreadable as error:
        raise Invalid(str(error)) from None
    except (UsageError, CourseError):
        raise Invalid("The file does not say which assignment it is for. Choose one.") from None


def accept(
    service: Service,
    assignment: model.Assignment,
    user: User | None,
    work: model.Submission,
    dry_run: bool,
    received_at: datetime,
) -> Submission:
    """Returns only once the upload is on the disk. Whatever it raises, nothing was stored."""
    return _DESKS.submit(_accept, service, assignment, user, work, dry_run, received_at).result()


def _accept(
    service: Service,
    assignment: model.Assignment,
    user: User | None,
    work: model.Submission,
    dry_run: bool,
    received_at: datetime,
) -> Submission:
    upload = uploads.describe(work.files)
    service.check_room(upload.size)
    receipt = _look_over(assignment, work)
    with service.database.write() as session:
        terms = terms_of(session, assignment)
        if not (user and user.is_staff):
            require_open(terms, received_at)
        if user is None and runs.count(session, runs.UNFINISHED) >= MAX_QUEUE:
            raise TooMany(f"{MAX_QUEUE:,} uploads are waiting already. Try again in a while.")
        if user and not user.is_staff:
            _check_rate(session, user, upload, dry_run)
            if not (dry_run or _has_attempt(session, terms, user, upload)):
                raise NotAllowed(
                    f"You have no attempts left for {assignment.name}, so this was not handed in."
                )
        submission = _store(session, terms, user, work, upload, receipt, dry_run, received_at)
    _announce(service, assignment, submission)
    return submission


def bring_in(
    service: Service,
    assignment: model.Assignment,
    student: User,
    work: model.Submission,
    origin: Origin,
    actor: User | None = None,
) -> bool:
    """An attempt made elsewhere, by an import or by `actor`. False if it is here already."""
    upload = uploads.describe(work.files)
    service.check_room(upload.size)
    receipt = _look_over(assignment, work)
    with service.database.write() as session:
        if _is_here(session, assignment, student, upload, origin):
            return False
        terms = terms_of(session, assignment)
        too_many = not (actor or receipt.verdict or _has_attempt(session, terms, student, upload))
        submission = _store(session, terms, student, work, upload, receipt, False, now())
        if too_many:
            submission.refusal = "It is past the limit on attempts."
        origin.submission = submission
        session.add(origin)
        session.flush()
        if work.renamed and all(finding.code != _FILE_NAME for finding in receipt.findings):
            reason = "The student did not choose the file's name."
            session.add(Waiver(submission_id=submission.id, code=_FILE_NAME, reason=reason))
        if actor:
            about = {"submission": submission.id, "time": origin.stated}
            audit.record(session, actor, "hand in for", assignment.name, student.id, **about)
    _announce(service, assignment, submission)
    return True


def _is_here(
    session: Session, assignment: model.Assignment, student: User, upload: Upload, new: Origin
) -> bool:
    """If so, it takes whatever more the LMS now says of its time."""
    brought = session.execute(
        select(Origin, Submission.fingerprint)
        .join(Origin.submission)
        .where(Submission.assignment == assignment.name, Submission.user_id == student.id)
        # What staff have handed in since is no part of the LMS's sequence.
        .where(Origin.label != "" if new.label else Origin.label == "")
        .order_by(Submission.received_at.desc())
    ).all()
    for age, (old, fingerprint) in enumerate(brought):
        if fingerprint != upload.fingerprint or (new.stated and new.stated != old.stated):
            continue
        # With no time to go by, a return to earlier files is a new attempt.
        if old.stamp == new.stamp if old.stamp and new.stamp else age == 0:
            if new.stamp:
                old.stamp, old.late = new.stamp, new.late
            elif not old.stamp and new.late is False:
                old.late = False
            return True
    return False


def _store(
    session: Session,
    terms: Terms,
    user: User | None,
    work: model.Submission,
    upload: Upload,
    receipt: _Receipt,
    dry_run: bool,
    received_at: datetime,
) -> Submission:
    user_id, findings = user.id if user else None, receipt.findings
    uploads.store(session, upload, work.files)
    run = runs.request(session, terms.assignment, upload.fingerprint, dry_run, user_id)
    if receipt.verdict and (held := runs.claim(session, run.id)):
        runs.record(session, held, receipt.verdict)
    refused = terms.policy.refused(finding.code for finding in findings)
    submission = Submission(
        id=secrets.token_hex(16),
        assignment=terms.assignment.name,
        user_id=user_id,
        upload=session.get_one(Upload, upload.fingerprint),
        run=run,
        received_at=received_at,
        dry_run=dry_run,
        refusal=" ".join(finding.message for finding in findings if finding.code in refused),
        functions=receipt.functions,
        findings=[finding.model_dump() for finding in findings],
    )
    session.add(submission)
    return submission


def _announce(service: Service, assignment: model.Assignment, submission: Submission) -> None:
    run, checksum = submission.run, submission.upload.checksum
    if run.state == State.QUEUED:
        service.arrivals.release()
    log.info(
        "received", assignment=assignment.name, user=submission.user_id, run=run.id, hash=checksum
    )
    editions.keep(service, assignment)


def require_open(terms: Terms, at: datetime) -> None:
    policy = terms.policy
    if policy.opens and not policy.is_open(at):
        opens = f"{policy.local(policy.opens):%d %B %Y at %H:%M %Z}".lstrip("0")
        raise NotAllowed(f"{terms.assignment.name} opens on {opens}.")


def _look_over(assignment: model.Assignment, work: model.Submission) -> _Receipt:
    try:
        prepared = prepare(assignment, work)
    except Unreadable as error:
        return _Receipt({}, [], unreadable(assignment, "upload", str(error)))
    except Exception:
        # A fault in our reading must not cost the student their receipt.
        log.exception("could not look over an upload", assignment=assignment.name)
        return _Receipt({}, [], None)
    return _Receipt(dict(prepared.functions), list(prepared.findings), None)


def _has_attempt(session: Session, terms: Terms, user: User, upload: Upload) -> bool:
    if terms.policy.attempts is None:
        return True
    so_far = standing.of_user(session, terms, user.id)
    handed_in = {each.entry.fingerprint for each in so_far.attempts if each.number}
    return so_far.left != 0 or upload.fingerprint in handed_in


def _check_rate(session: Session, user: User, upload: Upload, dry_run: bool) -> None:
    waiting = runs.count(session, runs.UNFINISHED, Run.owner_id == user.id, Run.public == dry_run)
    kind = "dry runs" if dry_run else "attempts"
    if waiting >= (MAX_WAITING_DRY_RUNS if dry_run else MAX_WAITING_ATTEMPTS):
        raise TooMany(f"You have {waiting} {kind} waiting. Send this again when one is done.")
    sent, size = session.execute(
        select(func.count(), func.coalesce(func.sum(Upload.size), 0))
        .join_from(Submission, Upload)
        .where(Submission.user_id == user.id, Submission.dry_run == dry_run)
        .where(Submission.received_at > now() - timedelta(days=1))
    ).one()
    if sent >= MAX_UPLOADS_A_DAY or size + upload.size > MAX_BYTES_A_DAY:
        raise TooMany(
            f"The limit on {kind} in 24 hours is {MAX_UPLOADS_A_DAY}, and "
            f"{MAX_BYTES_A_DAY // 2**20} MB in all. This one was not stored."
        )
