"""Finds solutions and hidden tests in the files that students get."""

import re
from collections.abc import Iterator

from grader.authoring.answers import reference_cells
from grader.model import Assignment
from grader.submission import source
from grader.submission.plan import asked_for


def squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text)


def answer_lines(assignment: Assignment) -> Iterator[tuple[str, list[str]]]:
    """The squeezed lines of each function that the reference has and students are to write."""
    language = assignment.language
    for name, cells in reference_cells(assignment).items():
        template = [cell for cell in assignment.notebooks[name] if cell.role == "answer"]
        wanted = {name for cell in template for name in source.bound_names(cell.source, language)}
        given = {squeezed(cell.source) for cell in template if source.has_stub(cell.source)}
        for cell in cells:
            text = cell.source.split("\n")
            for part in source.statements(cell.source, language) if cell.kind == "code" else ():
                lines = [squeezed(text[number - 1].partition("#")[0]) for number in part.body]
                lines = [line for line in lines if len(line) > 5]
                whole = squeezed("".join(text[number - 1] for number in part.lines))
                for function in part.binds & wanted if lines else ():
                    # A helper that is handed out whole, beside the stubs, is not an answer.
                    if function in asked_for(template) or all(whole not in each for each in given):
                        yield function, lines
