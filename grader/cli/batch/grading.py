"""Grades a class, a student to a thread, and writes each student's files as they finish."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote

from grader.cli.batch.folder import ReportFolder
from grader.errors import CourseError, SetupError, Unreadable
from grader.lms.gradebook import Sheet
from grader.lms.handin import HandIn
from grader.lms.lateness import Timing, timing
from grader.marking import Engine, faulty, unreadable
from grader.model import Assignment, Finding, Result, Status, Submission
from grader.policy import Penalty, after_penalties
from grader.reports.exports import feedback_page, file_stems, pdfs
from grader.reports.pages import standalone
from grader.reports.pictures import with_pictures
from grader.reports.summary import Summary, summarise


class Row(NamedTuple):
    hand_in: HandIn
    summary: Summary
    feedback: str
    timed: bool
    # False if an earlier run had done the work.
    graded: bool


class _Attempt(NamedTuple):
    hand_in: HandIn
    result: Result
    timing: Timing
    penalties: list[Penalty]
    graded: bool


@dataclass
class Batch:
    assignment: Assignment
    engine: Engine
    out: ReportFolder
    sheet: Sheet | None

    def __post_init__(self) -> None:
        self._stopped = threading.Event()

    def run(self, hand_ins: list[HandIn], advance: Callable[[bool], None]) -> list[Row]:
        stems = file_stems(each.name for each in hand_ins)
        threads = ThreadPoolExecutor(self.engine.jobs)
        try:
            rows = [threads.submit(self._row, each, stems[each.name]) for each in hand_ins]
            for row in as_completed(rows):
                advance(row.result().graded)
            return [row.result() for row in rows]
        finally:
            self._stopped.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def _row(self, hand_in: HandIn, stem: str) -> Row:
        chosen = self._counting_attempt(hand_in, stem)
        result, penalties = self._held_for_review(chosen), chosen.penalties
        notes = [*hand_in.notes, *filter(None, [chosen.timing.note])]
        if chosen.hand_in is not hand_in:
            notes.append(f"The best attempt counts: {chosen.hand_in.stamp}.")
        feedback = f"feedback/{stem}.html"
        around = {
            "pdfs": self._save_pdfs(chosen.hand_in, stem),
            "feedback": f"../{quote(feedback)}",
            "language": self.assignment.language,
        }

        def pages(shown: Result) -> tuple[bytes, bytes]:
            return feedback_page(self.assignment, shown, penalties), standalone(
                "submission.html", result=shown, penalties=penalties, notes=notes, **around
            )

        try:
            for_student, for_staff = pages(with_pictures(result, chosen.hand_in.read))
        except Exception as error:
            notes.append(f"The notebook could not be shown ({type(error).__name__}).")
            for_student, for_staff = pages(result.model_copy(update={"cells": []}))
        self.out.write(feedback, for_student)
        self.out.write(f"staff/{stem}.html", for_staff)
        link = quote(f"staff/{stem}.html")
        summary = summarise(result, link=link, penalties=penalties, notes=notes)
        timed = chosen.timing != Timing() or hand_in.late is not None
        return Row(hand_in, summary, feedback, timed, chosen.graded)

    def _counting_attempt(self, hand_in: HandIn, stem: str) -> _Attempt:
        saved_as = f"results/{stem}.json"
        if self.assignment.policy.counts == "last" or not hand_in.earlier:
            return self._attempt(hand_in, saved_as)
        attempts = [
            self._attempt(each, f"attempts/{stem}.{number}.json")
            for number, each in enumerate([*hand_in.earlier, hand_in], 1)
        ]
        best = max(reversed(attempts), key=_rank)
        self.out.save(saved_as, best.result)
        return best._replace(graded=any(each.graded for each in attempts))

    def _attempt(self, hand_in: HandIn, saved_as: str) -> _Attempt:
        saved = self.out.load(saved_as)
        try:
            submission = hand_in.read()
            reusable = saved if saved and self._is_current(saved, submission) else None
            result = reusable or self.engine.grade(self.assignment, submission)
        except Unreadable as error:
            result = unreadable(self.assignment, hand_in.name, str(error))
        except (CourseError, SetupError):
            raise
        except Exception:
            result = faulty(self.assignment, hand_in.name, traceback.format_exc())
        # Stopping kills the kernels, and that must not be kept as a student's crash.
        if self._stopped.is_set():
            raise CancelledError
        if result is not saved:
            self.out.save(saved_as, result)
        policy = self.assignment.policy
        when = timing(hand_in, policy, self.sheet)
        codes = [finding.code for finding in result.findings]
        penalties = policy.penalties(result.max_score, codes, when.handed_in)
        graded = result is not saved and not (
            result == saved and result.status == Status.UNREADABLE
        )
        return _Attempt(hand_in, result, when, [] if result.score is None else penalties, graded)

    def _is_current(self, saved: Result, submission: Submission) -> bool:
        return (
            saved.score is not None
            and not saved.has_fault
            and (saved.assignment, saved.submission) == (self.assignment.name, submission.name)
            and saved.assignment_version == self.assignment.version
            and saved.fingerprint == submission.fingerprint
        )

    def _held_for_review(self, attempt: _Attempt) -> Result:
        """What the service would refuse or staff would decide cannot be final in a batch."""
        result = attempt.result
        doubts = []
        if attempt.timing.doubt:
            doubts.append(Finding(code="lateness-unknown", message=attempt.timing.doubt))
        if self.assignment.policy.refused(finding.code for finding in result.findings):
            message = "The assignment's rules do not accept this file as it is. Staff will decide."
            doubts.append(Finding(code="not-accepted", message=message))
        allowed, number = self.assignment.policy.attempts, len(attempt.hand_in.earlier) + 1
        if allowed and number > allowed:
            message = f"This is attempt {number}, and the limit is {allowed}. Staff will decide."
            doubts.append(Finding(code="too-many-attempts", message=message))
        if result.score is None or not doubts:
            return result
        findings = [*doubts, *result.findings]
        return result.model_copy(update={"status": Status.NEEDS_REVIEW, "findings": findings})

    def _save_pdfs(self, hand_in: HandIn, stem: str) -> list[tuple[str, str]]:
        links = []
        with suppress(Unreadable):
            for number, (name, data) in enumerate(pdfs(hand_in.read()).items(), 1):
                self.out.write(f"staff/{stem}.{number}.pdf", data)
                links.append((name, quote(f"{stem}.{number}.pdf")))
        return links


def _rank(attempt: _Attempt) -> float:
    """An attempt that we failed to grade might be the best, so it holds up the mark."""
    score = after_penalties(attempt.result.score, attempt.penalties)
    if score is None:
        return -1 if attempt.result.status == Status.UNREADABLE else float("inf")
    return score
