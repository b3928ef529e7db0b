"""The similarity report of a class."""

from collections.abc import Iterator

from grader.cli.batch.folder import ReportFolder
from grader.errors import Unreadable
from grader.lms.download import Download
from grader.model import Assignment, CellResult
from grader.reports.exports import safe_csv
from grader.reports.pages import standalone
from grader.reports.similarity import side_by_side, similar_pairs
from grader.submission.prepare import prepare

PAIRS_SHOWN = 100


def write_pairs(assignment: Assignment, download: Download, out: ReportFolder) -> list[str]:
    """Returns what to tell the person at the terminal."""
    hand_ins = {each.name: each for each in download.hand_ins}
    left_out: dict[str, str] = {}

    def cells(name: str) -> list[CellResult]:
        return list(prepare(assignment, hand_ins[name].read()).cells)

    def works() -> Iterator[tuple[str, list[CellResult]]]:
        for name in hand_ins:
            try:
                yield name, cells(name)
            except Unreadable as error:
                left_out[name] = str(error)

    pairs = similar_pairs(assignment, works())
    out.write("similarity.csv", safe_csv([("a", "b", "similarity"), *pairs]))
    shown = [pair for pair in pairs[:PAIRS_SHOWN] if pair.similarity]
    links = [f"pairs/{rank}.html" for rank in range(1, len(shown) + 1)]
    for pair, link in zip(shown, links, strict=True):
        rows = side_by_side(assignment, cells(pair.a), cells(pair.b))
        out.write(link, standalone("pair.html", pair=pair, rows=rows))
    for rank in range(len(shown), PAIRS_SHOWN):
        (out.path / f"pairs/{rank + 1}.html").unlink(missing_ok=True)
    title = assignment.title or assignment.name
    page = standalone("pairs.html", title=title, pairs=shown, links=links, left_out=left_out)
    out.write("similarity.html", page)
    unread = f"; {len(left_out)} could not be read" if left_out else ""
    return [
        f"{assignment.name}: compared {len(hand_ins) - len(left_out)} submissions{unread}.",
        f"Open {out.path / 'similarity.html'}",
    ]
