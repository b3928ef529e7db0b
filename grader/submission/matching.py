"""Finds which cell of the template each of the student's cells came from.

Editors drop ids and metadata, and students copy, merge and move cells, so the evidence is taken in
order of strength: id, exact text, the names defined, similar text, and last of all position.
"""

import re
from collections import Counter
from pathlib import PurePosixPath

from grader.model import Cell
from grader.submission.plan import asked_for
from grader.submission.source import bound_names

_ALIKE = 0.5
# On the scale of a file's likeness, where all of a notebook's functions count 1. A name outweighs
# half of them, so it holds for unfinished work, but not for a file that answers another notebook.
_NAMED = 0.55
_OWN_FUNCTION = 0.2


def leanings(notebooks: dict[str, list[Cell]], path: str, cells: list[Cell]) -> dict[str, float]:
    """How far a file points to each of several notebooks, by what that one shares with no other.

    Notebooks may ask for the same function, and their names may differ only by a part such as q2.
    """
    if len(notebooks) == 1:
        return dict.fromkeys(notebooks, 0)
    parts = _unshared({name: _name_parts(name) for name in notebooks})
    functions = _unshared({name: {*asked_for(template)} for name, template in notebooks.items()})
    code = [cell for cell in cells if cell.kind == "code"]
    defined = {name for cell in code for name in bound_names(cell.source, cell.language)}
    return {
        name: _NAMED * bool(parts[name] & _name_parts(path))
        + _OWN_FUNCTION * bool(functions[name] & defined)
        for name in notebooks
    }


def _name_parts(path: str) -> set[str]:
    """Its words, and the whole of it after any student number."""
    stem = PurePosixPath(path).stem.lower()
    return {*re.findall(r"[^\W\d_]+\d*|\d+", stem), "/" + re.sub(r"^[a-z]*\d{4,}\w?_", "", stem)}


def _unshared(groups: dict[str, set[str]]) -> dict[str, set[str]]:
    counts = Counter(item for group in groups.values() for item in group)
    return {key: {item for item in group if counts[item] == 1} for key, group in groups.items()}


def match_cells(template: list[Cell], cells: list[Cell]) -> list[int | None]:
    """For each cell, its index in the template. A copy has the same index as its original."""
    by_id = {cell.id: index for index, cell in enumerate(template) if cell.id}
    texts = Counter(cell.source.strip() for cell in template)
    by_text = {c.source.strip(): i for i, c in enumerate(template) if texts[c.source.strip()] == 1}
    by_name: dict[str, int] = {}
    for index, cell in enumerate(template):
        for name in bound_names(cell.source, cell.language) if cell.role == "answer" else ():
            by_name.setdefault(name, index)

    by_grade_id = {cell.grade_id: index for index, cell in enumerate(template) if cell.grade_id}
    matches = [
        by_grade_id.get(cell.grade_id, by_id.get(cell.id, by_text.get(cell.source.strip())))
        for cell in cells
    ]
    for number, cell in enumerate(cells):
        if matches[number] is None and cell.kind == "code":
            names = bound_names(cell.source, template[0].language)
            named = {by_name[name] for name in names if name in by_name}
            matches[number] = min(named.difference(matches), default=None)
    words = [_words(cell) for cell in template] if None in matches else []
    for number, cell in enumerate(cells):
        if matches[number] is None:
            matches[number] = _most_alike(cell, template, words, set(matches))
    for number, cell in enumerate(cells):
        before = matches[number - 1] if number else -1
        if matches[number] is None and before is not None and before + 1 < len(template):
            expected = template[before + 1]
            fits = expected.role == "answer" or expected.source.strip() == cell.source.strip()
            if fits and expected.kind == cell.kind:
                matches[number] = None if before + 1 in matches else before + 1
    return matches


def _words(cell: Cell) -> set[str]:
    text = re.sub(r"#.*", "", cell.source) if cell.kind == "code" else cell.source
    return set(re.findall(r"\w+", text[:20_000]))


def _most_alike(
    cell: Cell, template: list[Cell], words: list[set[str]], taken: set[int | None]
) -> int | None:
    own = _words(cell)
    likeness = {
        index: len(own & words[index]) / len(own | words[index])
        for index, candidate in enumerate(template)
        if own and index not in taken and candidate.kind == cell.kind
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best is not None and likeness[best] > _ALIKE else None
