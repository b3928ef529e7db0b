"""Decides what source text to run for one notebook, and in what order."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from grader.model import Cell
from grader.submission import source


@dataclass(frozen=True)
class Step:
    label: str
    source: str
    # The id of the template's cell that this stands for, if any.
    cell: str = ""
    # Whether the rest of the cell runs after one of its statements has failed.
    go_on: bool = True


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    # The template's functions and classes, with the number of arguments that each needs.
    functions: dict[str, int] = field(default_factory=dict)
    # For each cell of the template, how many steps have run once its place is passed.
    steps_until: dict[str, int] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    language: str = "python"


def asked_for(template: list[Cell]) -> dict[str, int]:
    return {
        name: statement.arguments
        for cell in template
        if cell.role == "answer"
        for statement in source.statements(cell.source, cell.language)
        if statement.is_stub
        for name in statement.binds
    }


def answered(cells: list[Cell]) -> set[str]:
    """The names that the cells bind to something other than a stub."""
    names: set[str] = set()
    for cell in cells:
        if cell.kind == "code":
            found = source.statements(cell.source, cell.language)
            stubs = {name for statement in found if statement.is_stub for name in statement.binds}
            names |= source.bound_names(cell.source, cell.language) - stubs
            names.update(*(statement.binds for statement in found if not statement.is_stub))
    return names


def make_plan(
    template: list[Cell],
    cells: list[Cell],
    matches: list[int | None],
    labels: list[str],
    files: dict[str, bytes],
) -> Plan:
    functions, done = asked_for(template), answered(cells)
    first_answer = next((i for i, cell in enumerate(template) if cell.role == "answer"), 0)
    given = [i for i, cell in enumerate(template) if cell.role == "setup"]
    missing = [
        i for i in given if i > first_answer and not _is_present(i, template, cells, matches)
    ]

    # Each step goes with its place in the template, or None if the student added it.
    placed: list[tuple[int | None, Step]] = [
        (index, _restored(template[index])) for index in given if index < first_answer
    ]
    placed.append((None, Step("the template's imports", "\n".join(_groundwork(template)))))
    for cell, index, label in zip(cells, matches, labels, strict=True):
        while missing and index is not None and index >= missing[0]:
            placed.append((missing[0], _restored(template[missing.pop(0)])))
        original = None if index is None else template[index]
        unchanged = original is not None and original.source.strip() == cell.source.strip()
        ran_already = unchanged and index in given and index < first_answer
        if cell.kind == "code" and not ran_already:
            text = _runnable(cell.source, original, template, functions, done)
            blank_answer = unchanged and original is not None and original.role == "answer"
            step = Step(label, text, original.id if original else "")
            placed.append((None if blank_answer else index, step))
    placed += [(index, _restored(template[index])) for index in missing]

    placed = [(index, step) for index, step in placed if step.source.strip()]
    places = [index for index, _ in placed]
    until = {cell.id: _steps_until(index, places) for index, cell in enumerate(template)}
    return Plan([step for _, step in placed], functions, until, files, template[0].language)


def _is_present(
    index: int, template: list[Cell], cells: list[Cell], matches: list[int | None]
) -> bool:
    text = template[index].source.strip()
    pairs = zip(cells, matches, strict=True)
    return any(m == index and cell.kind == "code" and text in cell.source for cell, m in pairs)


def _restored(cell: Cell) -> Step:
    return Step(f"the template's cell {cell.id}", cell.source, cell.id)


def _groundwork(template: list[Cell]) -> Iterator[str]:
    """What answers may rely on, though its cell is never run or has been deleted."""
    for cell in template:
        if cell.role == "checkpoint":
            yield source.only(
                cell.source, lambda statement: statement.defines, cell.language
            ).strip()
        elif cell.role == "answer":
            yield source.only(
                cell.source, lambda statement: statement.kind == "import", cell.language
            ).strip()


def _runnable(
    text: str,
    original: Cell | None,
    template: list[Cell],
    functions: dict[str, int],
    done: set[str],
) -> str:
    language = template[0].language
    for checkpoint in template:
        if checkpoint.role == "checkpoint" and (given := checkpoint.source.strip()):
            # Whether it stands alone, was copied, or was merged into an answer.
            text = f"\n{text}\n".replace(f"\n{given}\n", "\n" * (given.count("\n") + 2))[1:-1]
    if original is not None and original.role == "checkpoint":
        text = source.definitions(text, functions, language)
    # A copy of a blank cell must not undo the answer, and a bare `raise` only adds noise.
    return source.only(text, lambda part: not (part.is_stub and part.binds <= done), language)


def _steps_until(index: int, places: list[int | None]) -> int:
    own = [number + 1 for number, place in enumerate(places) if place == index]
    later = [number for number, place in enumerate(places) if place is not None and place > index]
    return own[-1] if own else min(later, default=len(places))
