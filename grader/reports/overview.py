"""A class at a glance: what overview.html shows, worked out from the students' summaries."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from grader.model import Assignment, Outcome
from grader.reports.pages import marks, tone
from grader.reports.summary import Concern, Failure, Summary

BINS = 10
CAUSES_SHOWN = 100
# With fewer attempts than this, a test that nobody passes is no surprise.
ENOUGH_ATTEMPTS = 5


class Attention(NamedTuple):
    concern: Concern
    name: str
    text: str
    link: str = ""


class Bin(NamedTuple):
    low: float
    high: float
    students: int


class PassRate(NamedTuple):
    test: str
    title: str
    passed: int
    taken: int

    @property
    def perfect(self) -> bool:
        return self.passed == self.taken


class Cause(NamedTuple):
    failure: Failure
    students: list[Summary]


@dataclass(frozen=True)
class Overview:
    assignment: Assignment
    rows: Sequence[Summary]
    attention: dict[Concern, list[Attention]]
    scores: list[float]
    mean: float | None
    median: float | None
    histogram: list[Bin]
    # Lowest first.
    pass_rates: list[PassRate]
    causes: list[Cause]
    further_causes: int

    def standing(self, row: Summary) -> str:
        words = [str(concern) for concern, _ in row.concerns if concern != Concern.NOTE]
        if row.to_mark:
            words.append(Concern.TO_MARK)
        if row.penalties:
            words.append("Penalty")
        if row.is_stale(self.assignment):
            words.append("Older tests")
        if row.status == "waiting":
            words.append("Being graded")
        return ", ".join([*(words or ["Graded"]), *row.tags])

    @property
    def submissions(self) -> int:
        return sum(row.status != "missing" for row in self.rows)

    @property
    def unfinished(self) -> int:
        return sum(bool(row.to_mark) for row in self.rows)

    # A large class has tens of thousands of links and cells, too many for a template's loops.
    def links(self, rows: Iterable[Summary]) -> Markup:
        return Markup(", ".join([_link(row.name, row.link) for row in rows]))

    def table_rows(self) -> Markup:
        questions = [(each.id, each.marks) for each in self.assignment.questions]
        rows = [
            f'<tr><th scope="row">{_link(row.name, row.link)}</th>'
            f"<td>{escape(self.standing(row))}</td><td>{marks(row.score)}</td>"
            f"{''.join([_cell(row.marks.get(id), most) for id, most in questions])}</tr>"
            for row in self.rows
        ]
        return Markup("\n".join(rows))


def overview(
    assignment: Assignment,
    rows: Sequence[Summary],
    missing: Iterable[str] = (),
    others: Iterable[Attention] = (),
    marking_link: Callable[[str], str] = lambda question: "",
) -> Overview:
    """`missing` names the students who handed in nothing; `others` is more for a person to see."""
    scores = [row.score for row in rows if row.score is not None]
    pass_rates = _pass_rates(rows)
    causes = _causes(rows)
    attention = [
        *(Attention(kind, row.name, text, row.link) for row in rows for kind, text in row.concerns),
        *(Attention(Concern.MISSING, name, "") for name in missing),
        *_to_mark(assignment, rows, marking_link),
        *_suspect_tests(pass_rates, causes),
        *others,
    ]
    by_concern = {kind: [each for each in attention if each.concern == kind] for kind in Concern}
    return Overview(
        assignment=assignment,
        rows=rows,
        attention={kind: items for kind, items in by_concern.items() if items},
        scores=scores,
        mean=statistics.fmean(scores) if scores else None,
        median=statistics.median(scores) if scores else None,
        histogram=_histogram(scores, assignment.max_score),
        pass_rates=pass_rates,
        causes=causes[:CAUSES_SHOWN],
        further_causes=len(causes[CAUSES_SHOWN:]),
    )


@lru_cache(maxsize=4096)
def _link(name: str, address: str) -> str:
    return f'<a href="{escape(address)}">{escape(name)}</a>' if address else escape(name)


@lru_cache(maxsize=1024)
def _cell(score: float | None, max_score: float) -> str:
    style = tone(score, max_score)
    return f"<td{'' if style == 'good' else f' class={style}'}>{marks(score)}</td>"


def _histogram(scores: list[float], max_score: float) -> list[Bin]:
    """Bins are a whole number of marks wide. The last one includes full marks."""
    width = max(1, round(max_score / BINS))
    last = int(max_score) if width == 1 else max(0, math.floor(max_score / width) - 1)
    counts = Counter(min(int(score // width), last) for score in scores)
    return [
        Bin(index * width, max_score if index == last else (index + 1) * width, counts[index])
        for index in range(last + 1)
    ]


def _pass_rates(rows: Sequence[Summary]) -> list[PassRate]:
    passed = Counter(test for row in rows for test in row.passed)
    failed = Counter(failure.test for row in rows for failure in row.failures)
    titles = {failure.test: failure.title for row in rows for failure in row.failures}
    rates = [
        PassRate(test, titles.get(test, ""), passed[test], taken)
        for test, taken in (passed + failed).items()
    ]
    return sorted(rates, key=lambda rate: rate.passed / rate.taken)


def _causes(rows: Sequence[Summary]) -> list[Cause]:
    causes: dict[tuple[str, Outcome, str], Cause] = {}
    for row in rows:
        for failure in row.failures:
            message, gist = _generalised(failure.message)
            key = failure.test, failure.outcome, gist
            if key not in causes:
                causes[key] = Cause(failure._replace(message=message), [])
            causes[key].students.append(row)
    # A blank answer says less about what to teach than a mistake does.
    return sorted(
        causes.values(),
        key=lambda cause: (cause.failure.outcome == Outcome.NOT_ANSWERED, -len(cause.students)),
    )


@lru_cache(maxsize=4096)
def _generalised(message: str) -> tuple[str, str]:
    """A message without the student's own cell and code, and then without its numbers too."""
    message = re.sub(r" \(cell \d[^)]*\)| in cell \d.*", "", message.partition("\n")[0])
    return message, re.sub(r"-?\d+(\.\d+)?|\.$", "", message)


def _to_mark(
    assignment: Assignment, rows: Sequence[Summary], link: Callable[[str], str]
) -> Iterator[Attention]:
    left = Counter(question for row in rows for question in row.to_mark)
    for each in assignment.questions:
        if count := left[each.id]:
            text = f"{count} still to mark, out of {marks(each.marks)} each. {each.title}"
            yield Attention(Concern.TO_MARK, each.id, text.strip(), link(each.id))


def _suspect_tests(rates: list[PassRate], causes: list[Cause]) -> list[Attention]:
    attempts: dict[str, int] = defaultdict(int)
    for failure, students in causes:
        if failure.outcome != Outcome.NOT_ANSWERED:
            attempts[failure.test] += len(students)
    return [
        Attention(Concern.NOTE, f"Test {rate.test}", "Everyone who tried it failed. Is it right?")
        for rate in rates
        if not rate.passed and attempts[rate.test] >= ENOUGH_ATTEMPTS
    ]
