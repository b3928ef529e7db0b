"""One submission as one person may see it. The pages and the API both go through here."""

from dataclasses import dataclass

from sqlalchemy.orm import Session

from grader.model import Status
from grader.service import runs, standing
from grader.service.core import Service
from grader.service.errors import NotFound
from grader.service.standing import Attempt, Standing
from grader.service.tables import State, Submission, User
from grader.service.terms import Terms, terms_of


@dataclass(frozen=True)
class View:
    terms: Terms
    standing: Standing
    attempt: Attempt
    submission: Submission
    staff: bool

    @property
    def held(self) -> bool:
        """Whether the student must wait for the release of marks to see this result."""
        return self.terms.marks_held and self.attempt.number is not None

    @property
    def shows_result(self) -> bool:
        # Marks for a refused upload would be a free attempt.
        withheld = self.held or (self.attempt.refused and not self.submission.dry_run)
        return self.submission.run.state == State.DONE and (self.staff or not withheld)

    @property
    def counts(self) -> bool | None:
        """None where saying which attempt is the best would give held marks away."""
        if self.held and not self.staff and self.terms.policy.counts == "best":
            return None
        return self.standing.counted is self.attempt


def find(service: Service, session: Session, viewer: User | None, id: str) -> Submission:
    submission = session.get(Submission, id) if id.isalnum() else None
    if submission:
        if viewer and (viewer.is_staff or viewer.id == submission.user_id):
            return submission
        if submission.user_id is None and service.in_practice_mode(session):
            return submission
    raise NotFound("There is no such submission, or it is not yours.")


def view(service: Service, session: Session, viewer: User | None, id: str) -> View:
    submission = find(service, session, viewer, id)
    terms = terms_of(session, service.assignment(submission.assignment))
    owner = standing.around(session, terms, submission)
    return View(terms, owner, owner.attempt(id), submission, bool(viewer and viewer.is_staff))


def history(session: Session, terms: Terms, owner: Standing, viewer: User) -> list[View]:
    """Newest first."""
    return [
        View(terms, owner, attempt, session.get_one(Submission, attempt.entry.id), viewer.is_staff)
        for attempt in reversed(owner.attempts)
    ]


def progress(session: Session, seen: View) -> tuple[int | None, str]:
    """The place in the queue, if it is waiting there, and a sentence on how far it has got."""
    run = seen.submission.run
    if seen.attempt.refused and not seen.submission.dry_run:
        return None, f"Refused, so it uses no attempt. {seen.submission.refusal}"
    if run.state == State.RUNNING:
        return None, "Being graded now."
    if run.state == State.QUEUED and run.obstacle:
        return None, (
            "Your upload is safely stored, but this server cannot grade the assignment at the "
            "moment. It will be graded once the staff have mended that."
        )
    if run.state == State.QUEUED:
        place = runs.place(session, run)
        return place, f"Waiting to be graded: number {place} in the queue."
    if run.status == Status.UNREADABLE:
        return None, "It could not be read, so it has no mark and uses no attempt."
    if seen.held:
        return None, "Handed in. Marks are held until the staff release them."
    if run.score is None:
        return None, "Your upload is safely stored, but the grader could not finish it."
    return None, "The public checks have run." if seen.submission.dry_run else "Graded."
