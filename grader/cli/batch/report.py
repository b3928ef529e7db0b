"""The files that describe the whole class, and the lines that sum them up."""

from collections.abc import Iterator
from pathlib import Path

from grader.cli.batch.folder import FEEDBACK, INDEX, MARKS, MOODLE_FEEDBACK, OWN_FILES, ReportFolder
from grader.cli.batch.grading import Row
from grader.errors import UsageError
from grader.lms import canvas, moodle
from grader.lms.download import Download
from grader.lms.gradebook import Sheet
from grader.lms.handin import System
from grader.lms.lateness import charges_for_lateness
from grader.lms.sheets import Filled, fill, read_sheet
from grader.lms.table import MAX_TABLE_BYTES, BadTable
from grader.model import Assignment
from grader.reports.exports import marks_csv, write_zip
from grader.reports.overview import Attention, Overview, overview
from grader.reports.pages import marks, standalone
from grader.reports.summary import Concern

NAMES_PRINTED = 20
_WHY_NO_ZIP = (
    "Moodle numbers groups as it does students, so feedback could go to the wrong person. Run"
    " this again with --sheet, or with --individual if it is not group work."
)


def open_sheet(
    path: Path, column: str, groups: Path | None, assignment: Assignment, out: ReportFolder
) -> Sheet:
    if path.name.lower() in OWN_FILES:
        raise UsageError(f"The report has its own {path.name}. Give the sheet another name.")
    if path.resolve() == (out.path / path.name).resolve():
        raise UsageError(f"Filling in {path} would overwrite it. Move it out of --out.")
    try:
        sheet = read_sheet(path.name, _table_bytes(path), assignment, column)
        return canvas.with_groups(sheet, groups.name, _table_bytes(groups)) if groups else sheet
    except BadTable as error:
        raise UsageError(str(error)) from error


def _table_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise UsageError(f"The sheet {path} does not exist.")
    with path.open("rb") as file:
        return file.read(MAX_TABLE_BYTES + 1)


def write_report(
    assignment: Assignment,
    download: Download,
    rows: list[Row],
    sheet: Sheet | None,
    out: ReportFolder,
    individual: bool,
) -> list[str]:
    """Returns what to tell the person at the terminal."""
    summaries = [row.summary for row in rows]
    out.write(MARKS, marks_csv(assignment, summaries))
    zips = {
        FEEDBACK: [(Path(row.feedback).name, row) for row in rows],
        MOODLE_FEEDBACK: moodle.feedback_files(
            ((row.hand_in.who, row) for row in rows), sheet, individual
        ),
    }
    downloads = [MARKS]
    for zip_name, pages in zips.items():
        if pages:
            with out.open(zip_name) as file:
                write_zip(file, ((name, out.read(row.feedback)) for name, row in pages))
            downloads.append(zip_name)
        else:
            (out.path / zip_name).unlink(missing_ok=True)

    filled = Filled()
    if sheet:
        filled = fill(sheet, ((row.hand_in.who, row.summary) for row in rows))
        out.write(sheet.table.name, filled.data)
        downloads.append(sheet.table.name)
    missing = dict.fromkeys(filled.missing if sheet else download.missing)
    others = list(_others(assignment, download, rows, filled))
    if download.system == System.MOODLE and not (sheet or individual):
        others.append(Attention(Concern.NOTE, f"No {MOODLE_FEEDBACK}", _WHY_NO_ZIP))
    view = overview(assignment, summaries, missing, others)
    out.write(INDEX, standalone("index.html", view=view, downloads=downloads))

    lines = list(_outline(view, rows))
    if sheet:
        lines.append(
            f"{sheet.table.name}: {filled.written} of {len(sheet.students)} marks filled in,"
            f' in the {sheet.system} column "{sheet.column.title}".'
        )
    return [*lines, f"Open {out.path / INDEX}"]


def _others(
    assignment: Assignment, download: Download, rows: list[Row], filled: Filled
) -> Iterator[Attention]:
    links = {row.summary.name: row.summary.link for row in rows}
    for name in download.unmatched:
        yield Attention(Concern.UNMATCHED, name, f"{download.system} does not name files so.")
    for name, why in filled.left_out:
        yield Attention(Concern.NOT_ENTERED, name, why, links[name])
    for name, change in [*filled.replaced, *filled.groups]:
        yield Attention(Concern.NOTE, name, change, links[name])
    if filled.scaling:
        yield Attention(Concern.NOTE, "The sheet", filled.scaling)
    untimed = sum(not row.timed for row in rows)
    if untimed and charges_for_lateness(assignment.policy):
        text = f"No hand-in time is known for {untimed} of {len(rows)}, so they count as on time."
        yield Attention(Concern.NOTE, "Lateness", text)


def _outline(view: Overview, rows: list[Row]) -> Iterator[str]:
    line = f"{view.assignment.name}: {len(view.scores)} of {len(rows)} submissions have a mark"
    if view.scores:
        line += f", with a mean of {marks(view.mean)} out of {marks(view.assignment.max_score)}"
    yield f"{line}."
    if kept := sum(not row.graded for row in rows):
        yield f"{kept} had been done by an earlier run."
    if view.unfinished:
        yield f"{view.unfinished} have questions to mark by hand, which their totals leave out."
    for concern, items in view.attention.items():
        yield f"{concern} ({len(items)}):"
        for item in items[:NAMES_PRINTED]:
            text = f"{item.name}: {item.text}" if item.text else item.name
            yield "  " + "".join(each if each.isprintable() else " " for each in text)
        if len(items) > NAMES_PRINTED:
            yield f"  and {len(items) - NAMES_PRINTED} more, listed in {INDEX}"
