"""What to run for an nbgrader notebook: the student's cells, with the staff's own put back."""

from collections import Counter
from collections.abc import Iterator

from grader.model import Cell, Finding
from grader.submission.plan import Plan, Step
from grader.submission.rules import listed

_ANNOUNCE = {
    "python": "__import__('os').environ['NBGRADER_EXECUTION'] = 'autograde'",
    "r": "Sys.setenv(NBGRADER_EXECUTION = 'autograde')",
}
_STAFF = ("setup", "test")


def test_label(cell: Cell) -> str:
    return f"the test cell {cell.grade_id}"


def master_plan(
    master: list[Cell],
    template: list[Cell],
    cells: list[Cell],
    matches: list[int | None],
    labels: list[str],
    files: dict[str, bytes],
    language: str,
) -> Plan:
    """As in nbgrader, the order is the student's, and a cell stops at its first error."""
    homes = {
        index: number
        for number, (cell, index) in enumerate(zip(cells, matches, strict=True))
        if index is not None and master[index].role in _STAFF
    }
    missing = [i for i, cell in enumerate(master) if cell.role in _STAFF and i not in homes]

    def staff_step(index: int) -> Step:
        cell = master[index]
        own = labels[homes[index]] if index in homes else f"the restored cell {cell.grade_id}"
        return Step(test_label(cell) if cell.role == "test" else own, cell.source, cell.id, False)

    steps = [Step("the grader's set-up", _ANNOUNCE[language], go_on=False)]
    for number, (cell, index, label) in enumerate(zip(cells, matches, labels, strict=True)):
        while missing and index is not None and index > missing[0]:
            steps.append(staff_step(missing.pop(0)))
        is_staffs = index in homes and index is not None and _is_surely(cell, template[index])
        # An answer that was retyped as text still runs, as it does in nbgrader.
        is_code = cell.kind == "code" or (
            index is not None and master[index].kind == "code" and _is_surely(cell, template[index])
        )
        if is_code and not is_staffs:
            steps.append(Step(label + " as edited" * (index in homes), cell.source, go_on=False))
        if index is not None and homes.get(index) == number:
            steps.append(staff_step(index))
    return Plan([*steps, *map(staff_step, missing)], files=files, language=language)


def _is_surely(cell: Cell, original: Cell) -> bool:
    named = cell.grade_id == original.grade_id != ""
    return named or cell.id == original.id or cell.source.strip() == original.source.strip()


def repairs(
    notebook: str, template: list[Cell], cells: list[Cell], matches: list[int | None]
) -> Iterator[Finding]:
    """What was mended here that nbgrader would have skipped, or stopped at."""
    counts = Counter(matches)
    named = {index: cell.grade_id for index, cell in enumerate(template) if cell.grade_id}
    carried = {cell.grade_id for cell in cells}
    for code, names, what in (
        (
            "cell-restored",
            [name for i, name in named.items() if not counts[i] and template[i].role in _STAFF],
            "was missing, and has been put back",
        ),
        (
            "cell-removed",
            [name for i, name in named.items() if not counts[i] and template[i].role == "answer"],
            "was not found",
        ),
        (
            "cell-copied",
            [name for index, name in named.items() if counts[index] > 1],
            "is there more than once: each copy of an answer was run, and a test counted once",
        ),
        (
            "cell-unlabelled",
            [name for index, name in named.items() if counts[index] and name not in carried],
            "had lost its metadata, and was recognised by its id, text or place",
        ),
    ):
        if names:
            subject = names[0] if len(names) == 1 else f"each of {listed(names)}"
            yield Finding(code=code, message=f"In {notebook}, {subject} {what}.")
