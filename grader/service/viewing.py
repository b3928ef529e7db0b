"""One submission as one person may see it. The pages and the API both go through here."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from grader import model
from grader.errors import Unreadable
from grader.model import Finding, Result, Status
from grader.reports.exports import pdfs
from grader.reports.pages import tidy
from grader.reports.pictures import with_pictures
from grader.reports.remarks import Override, Remark, Remarks
from grader.service import decisions, hand_marks, rubrics, runs, standing, uploads
from grader.service.core import Service
from grader.service.decisions import Given
from grader.service.errors import NotFound
from grader.service.standing import Attempt, Standing
from grader.service.tables import Run, State, Submission, User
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

    @property
    def final(self) -> Given | None:
        """The staff's own final mark, on the submission that it takes the place of."""
        return self.standing.final if self.standing.shown is self.attempt else None

    @property
    def mark(self) -> float | None:
        return self.final.mark if self.final else self.attempt.mark

    @property
    def out_of(self) -> float:
        return self.terms.assignment.max_score if self.final else self.attempt.entry.max_score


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
    staff = bool(viewer and viewer.is_staff)
    owner = standing.around(session, terms, submission, staff)
    return View(terms, owner, owner.attempt(id), submission, staff)


def work_of(session: Session, submission: Submission) -> model.Submission:
    return model.Submission(name="upload", files=uploads.read_all(session, submission.fingerprint))


def pdfs_of(session: Session, submission: Submission) -> dict[str, bytes]:
    try:
        return pdfs(work_of(session, submission))
    except Unreadable:
        return {}


def obstacle(session: Session, assignment: str) -> str | None:
    """For staff: why its runs are stuck in the queue."""
    blocked = select(Run.obstacle).where(runs.UNFINISHED, Run.obstacle != "")
    return session.scalar(blocked.filter_by(assignment=assignment).limit(1))


def marked_result(session: Session, seen: View) -> tuple[Result, Remarks]:
    """The whole result, for a page, with as much of the staff's marking as the viewer may see."""
    result = runs.result_of(session, seen.submission.run)
    result = with_pictures(result, lambda: work_of(session, seen.submission))
    return with_staff_marks(result, seen), remarks(session, seen)


def with_staff_marks(result: Result, seen: View) -> Result:
    attempt = seen.attempt
    fields = result.model_dump(include={"status", "score"})
    if attempt.score is not None:
        in_doubt = attempt.unreviewed or attempt.timing.doubt
        fields = {"status": Status.NEEDS_REVIEW if in_doubt else Status.GRADED}
        fields["score"] = tidy(attempt.score)
    if attempt.number and attempt.timing.doubt:
        doubt = Finding(code="lateness-unknown", message=attempt.timing.doubt)
        fields["findings"] = [doubt, *result.findings]
    if seen.final:
        fields["max_score"] = seen.out_of
    if attempt.marks:
        fields["questions"] = [
            each.model_copy(update={"score": tidy(attempt.marks[each.id])})
            for each in result.questions
        ]
    return result.model_copy(update=fields)


def remarks(session: Session, seen: View) -> Remarks:
    work, assignment = seen.submission, seen.terms.assignment
    held = seen.terms.staff_marks_held and not seen.staff
    if held or work.dry_run or work.user_id is None:
        return Remarks()
    current = rubrics.of_assignment(session, assignment)
    by_hand = hand_marks.of_submission(session, work)
    decided = decisions.load(session, assignment, work.user_id)
    overrides = decided.overrides.get((work.user_id, work.upload.checksum), {})
    found = {}
    for id in (by_hand.keys() & current.keys()) | overrides.keys():
        choice, override = hand_marks.choice_in(by_hand.get(id)), overrides.get(id)
        items = current[id].itemised(choice) if id in current else []
        found[id] = Remark(items, choice.comment, _override(override))
    return Remarks(found, _override(seen.final))


def _override(given: Given | None) -> Override | None:
    return Override(given.mark, given.reason) if given else None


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
    if seen.mark is None:
        return None, "Your upload is safely stored, but the grader could not finish it."
    if seen.attempt.to_mark and not seen.final:
        return None, "The tests have run. Staff mark the other questions."
    return None, "The public checks have run." if seen.submission.dry_run else "Graded."
