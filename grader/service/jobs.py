"""On PostgreSQL, each unfinished run has a Procrastinate job, which takes it to one worker.

The run is the record, and a job is only a delivery: it is never retried, and `mend` makes a new
one for any run that is left without. Each version of an assignment has a queue of its own, so a
worker is offered only what its copy of the course can grade.
"""

import hashlib
from collections.abc import Collection

from procrastinate import App, SyncPsycopgConnector
from procrastinate.schema import SchemaManager
from sqlalchemy import (
    JSON,
    ColumnElement,
    Connection,
    column,
    delete,
    exists,
    func,
    inspect,
    or_,
    select,
    table,
    update,
)
from sqlalchemy.orm import Session

from grader.model import Assignment
from grader.service import runs
from grader.service.tables import Fact, Run, State

TASK = "grade"
# A worker or a web process that has not been heard from for this many seconds is taken for dead.
SILENCE = 20.0
# Uploads wait meanwhile, and a move or a change of tests can leave thousands of runs without jobs.
_MENDED_AT_ONCE = 200

_JOBS = table("procrastinate_jobs", column("id"), column("args", JSON))
_RUN_ID = _JOBS.c.args["run"].as_integer()
# It is never opened: each job is written on the connection of its run's own transaction.
_APP = App(connector=SyncPsycopgConnector())


def create_tables(connection: Connection) -> None:
    if not inspect(connection).has_table(_JOBS.name):
        connection.exec_driver_sql(SchemaManager.get_schema().replace("%", "%%"))


def queue_of(name: str, version: str) -> str:
    """Short, since it becomes part of a PostgreSQL identifier."""
    return hashlib.sha256(f"{name}\n{version}".encode()).hexdigest()[:24]


def defer(session: Session, run: Run) -> None:
    queue = queue_of(run.assignment, run.version)
    _APP.configure_task(
        TASK,
        queue=queue,
        # One that has reached the front before does not queue again.
        priority=0 if run.started_at else -run.turn,
        # One student's slow notebooks cannot fill the cores.
        lock=None if run.owner_id is None else f"{queue} {run.owner_id}",
        connection=session.connection().connection.driver_connection,
    ).defer(run=run.id)


def need_mending(session: Session, spent: Collection[int]) -> bool:
    """A reader's question, so that workers seldom take a turn to write from the uploads."""
    return bool(session.scalar(select(exists().where(_JOBS.c.id.in_(spent)))) or _lost(session))


def mend(session: Session, spent: Collection[int]) -> None:
    """`spent` are the ids of jobs that nobody is working on any more."""
    session.execute(delete(_JOBS).where(_JOBS.c.id.in_(spent)))
    runs.take_back(session, Run.id.in_(_lost(session, Run.state == State.RUNNING)))
    for run_id in _lost(session)[:_MENDED_AT_ONCE]:
        defer(session, session.get_one(Run, run_id))


def _lost(session: Session, *which: ColumnElement[bool]) -> list[int]:
    """Runs that should have a job and do not. A join is planned badly after a sudden rush."""
    active = select(Run.id).where(or_(Run.state == State.RUNNING, runs.ready()), *which)
    return sorted(set(session.scalars(active)) - set(session.scalars(select(_RUN_ID))))


def waiting_versions(session: Session) -> set[tuple[str, str]]:
    waiting = select(Run.assignment, Run.version).where(Run.state == State.QUEUED).distinct()
    return {(name, version) for name, version in session.execute(waiting)}


def announce(session: Session, assignments: list[Assignment]) -> None:
    """A web process says which versions it serves, and takes over those that none serves now.

    Otherwise uploads that were waiting when the tests changed would wait for ever.
    """
    # The database's clock, since the machines' own may differ.
    clock = float(session.scalars(select(func.extract("epoch", func.clock_timestamp()))).one())
    current = {assignment.name: assignment.version for assignment in assignments}
    for name, version in current.items():
        session.merge(Fact(name=_served(name, version), value=str(clock)))
    for name, version in waiting_versions(session) - current.items():
        last = session.get(Fact, _served(name, version))
        if name in current and (last is None or clock - float(last.value) > SILENCE):
            outdated = (Run.state == State.QUEUED, Run.assignment == name, Run.version == version)
            _change_version(session, current[name], *outdated)


def _served(name: str, version: str) -> str:
    return f"served {queue_of(name, version)}"


def _change_version(session: Session, version: str, *which: ColumnElement[bool]) -> None:
    session.execute(delete(_JOBS).where(_RUN_ID.in_(select(Run.id).where(*which))))
    session.execute(update(Run).where(*which).values(version=version))
