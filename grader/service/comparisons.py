"""Similarity across the class. It takes seconds, so it is worked out on request and kept."""

from collections.abc import Iterator

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from grader.model import Assignment, CellResult
from grader.reports import similarity
from grader.service import audit, runs
from grader.service.core import Service
from grader.service.marking_tables import Comparison, Origin
from grader.service.standing import Class
from grader.service.tables import Run, State, Submission, User
from grader.service.terms import terms_of

PAIRS_KEPT = 500


def compare(service: Service, actor: User, assignment: Assignment) -> None:
    with service.database.read() as session:
        counted = [
            theirs.counted for _, theirs in Class(session, terms_of(session, assignment)).rows
        ]
        named = select(Origin.submission_id, Origin.name).join(Submission)
        names = dict(session.execute(named.filter_by(assignment=assignment.name)).all())
    # A group's one hand-in is imported for each member, and is no pair with itself.
    entries = {
        (names.get(entry.id) or entry.id, entry.checksum): entry
        for entry in (each.entry for each in counted if each and each.entry.state == State.DONE)
    }

    def works() -> Iterator[tuple[str, list[CellResult]]]:
        for entry in entries.values():
            with service.database.read() as session:
                result = runs.result_of(session, session.get_one(Run, entry.run_id))
            yield entry.id, result.cells

    pairs = similarity.similar_pairs(assignment, works())[:PAIRS_KEPT]
    with service.database.write() as session:
        session.execute(delete(Comparison).filter_by(assignment=assignment.name))
        alike = [pair for pair in pairs if pair.similarity]
        session.add(Comparison(assignment=assignment.name, compared=len(entries), pairs=alike))
        audit.record(session, actor, "compare", assignment.name, submissions=len(entries))


def latest(session: Session, assignment: Assignment) -> Comparison | None:
    made = select(Comparison).filter_by(assignment=assignment.name)
    return session.scalar(made.order_by(Comparison.id.desc()).limit(1))


def named_pairs(session: Session, comparison: Comparison) -> list[similarity.Pair]:
    owners = select(Submission.id, User.name).join(Submission.user)
    wanted = {id for a, b, _ in comparison.pairs for id in (a, b)}
    names = dict(session.execute(owners.where(Submission.id.in_(wanted))).all())
    return [similarity.Pair(names[a], names[b], alike) for a, b, alike in comparison.pairs]
