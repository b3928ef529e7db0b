"""The queue: request a run, claim it, record it once.

Runs are served in turns. A student's next run takes the turn after their last, so fifty uploads
from one student hold another up by no more than two.
"""

import gzip
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, and_, func, or_, select, tuple_, update
from sqlalchemy.orm import Session

from grader.model import Assignment, Result, Status
from grader.reports.summary import summarise
from grader.service.database import is_shared
from grader.service.tables import Run, RunResult, State, now

RETRY_AFTER = timedelta(seconds=30)
# A run that was under way when its process died this many times is given up.
MAX_TRIES = 5
# Before the last tries. A burst of crashes that has another cause passes the run by.
PAUSE_AFTER_TRY = {3: timedelta(seconds=10), 4: timedelta(seconds=30)}

UNFINISHED = Run.state.in_([State.QUEUED, State.RUNNING])
# A fault of ours. It has no mark, and the same files deserve another try.
FAULTED = and_(Run.state == State.DONE, Run.score.is_(None), Run.status != Status.UNREADABLE)


@dataclass(frozen=True)
class Claim:
    run_id: int
    token: str
    assignment: str
    version: str
    fingerprint: str
    public: bool
    max_score: float
    # Those that came before this one.
    tries: int


def request(
    session: Session, assignment: Assignment, fingerprint: str, public: bool, owner_id: int | None
) -> Run:
    """The run of these files on the assignment as it is now. It is queued unless there is one."""
    work = {
        "assignment": assignment.name,
        "version": assignment.version,
        "fingerprint": fingerprint,
        "public": public,
    }
    if run := session.scalar(select(Run).filter_by(**work).where(~FAULTED).limit(1)):
        return run
    # Runs with no owner share one line of turns, and so are served in order of arrival.
    current = select(func.min(Run.turn)).where(UNFINISHED, Run.obstacle == "")
    own_last = select(func.max(Run.turn)).where(UNFINISHED, Run.owner_id == owner_id)
    turn = max(session.scalar(current) or 0, session.scalar(own_last) or 0)
    run = Run(
        **work, state=State.QUEUED, max_score=assignment.max_score, owner_id=owner_id, turn=turn + 1
    )
    session.add(run)
    session.flush()
    if is_shared(session):
        from grader.service import jobs

        jobs.defer(session, run)
    return run


def next_ready(session: Session) -> int | None:
    """Nobody has two runs going at once, so one student's slow notebooks cannot fill the cores."""
    busy = select(Run.owner_id).where(Run.state == State.RUNNING, Run.owner_id.is_not(None))
    free = or_(Run.owner_id.is_(None), Run.owner_id.not_in(busy.correlate(None)))
    return session.scalar(select(Run.id).where(ready(), free).order_by(Run.turn, Run.id).limit(1))


def claim(session: Session, run_id: int) -> Claim | None:
    """None if another worker has it, or it is done."""
    token = secrets.token_hex(16)
    taken = session.execute(
        update(Run)
        .where(Run.id == run_id, Run.state == State.QUEUED)
        .values(state=State.RUNNING, claim=token, started_at=now())
        .returning(
            Run.assignment, Run.version, Run.fingerprint, Run.public, Run.max_score, Run.tries
        )
    ).first()
    return Claim(run_id, token, *taken) if taken else None


def begin(session: Session, held: Claim) -> bool:
    """Counts the try before it is made, since it may kill the process. False if it is not ours."""
    counted = update(Run).where(_held(held)).values(tries=held.tries + 1)
    return session.scalar(counted.returning(Run.id)) is not None


def record(session: Session, held: Claim, result: Result) -> bool:
    """False, and nothing is written, if the claim has been taken away."""
    done = session.scalar(
        update(Run)
        .where(_held(held))
        .values(
            state=State.DONE,
            claim=None,
            obstacle="",
            finished_at=now(),
            version=result.assignment_version or held.version,
            status=result.status,
            score=result.score,
            max_score=result.max_score,
            finding_codes=list(dict.fromkeys(finding.code for finding in result.findings)),
            summary=result.for_student(),
            digest=summarise(result).model_dump_json(),
        )
        .returning(Run.id)
    )
    if done:
        packed = gzip.compress(result.model_dump_json().encode(), compresslevel=1)
        session.add(RunResult(run_id=held.run_id, gzipped_json=packed))
    return done is not None


def release(session: Session, held: Claim) -> None:
    """Gives the run back, and this try does not count against it."""
    _requeue(session, _held(held), tries=held.tries)


def postpone(session: Session, held: Claim, obstacle: str) -> None:
    """This assignment cannot be graded here just now. Its runs wait, and the others pass them."""
    release(session, held)
    waiting = and_(Run.state == State.QUEUED, Run.assignment == held.assignment)
    _requeue(session, waiting, obstacle=obstacle, not_before=now() + RETRY_AFTER)


def take_back(session: Session, *abandoned: ColumnElement[bool]) -> None:
    """Queues again the runs whose workers have died. Their tries count."""
    for run in session.scalars(select(Run).where(Run.state == State.RUNNING, *abandoned)).all():
        pause = PAUSE_AFTER_TRY.get(run.tries)
        _requeue(session, Run.id == run.id, not_before=now() + pause if pause else None)


def recover(session: Session) -> None:
    """For a fresh start. Call it only when no other worker is alive."""
    take_back(session)
    _requeue(session, and_(UNFINISHED, Run.obstacle != ""), obstacle="", not_before=None)


def result_of(session: Session, run: Run) -> Result:
    packed = session.get_one(RunResult, run.id).gzipped_json
    return Result.model_validate_json(gzip.decompress(packed))


def place(session: Session, run: Run) -> int:
    """1 for the run that is next."""
    return 1 + count(session, ready(), tuple_(Run.turn, Run.id) < (run.turn, run.id))


def count(session: Session, *conditions: ColumnElement[bool]) -> int:
    return session.scalar(select(func.count()).select_from(Run).where(*conditions)) or 0


def ready() -> ColumnElement[bool]:
    return and_(Run.state == State.QUEUED, or_(Run.not_before.is_(None), Run.not_before <= now()))


def _held(held: Claim) -> ColumnElement[bool]:
    return and_(Run.id == held.run_id, Run.claim == held.token)


def _requeue(session: Session, which: ColumnElement[bool], **values: Any) -> None:
    session.execute(update(Run).where(which).values(state=State.QUEUED, claim=None, **values))
