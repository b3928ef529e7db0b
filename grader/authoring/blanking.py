"""Takes the answers out of a solved notebook.

Markers, tags and nbgrader's metadata say what students write. If no code is marked, they write
every public function and class, and any other code that could be an answer is left out.
"""

import ast
import copy
import json
import re
import textwrap
from pathlib import Path
from typing import Any

from grader.authoring.agreement import HEADING
from grader.authoring.answers import mentions_in, reach
from grader.authoring.leaks import OTTER_MARKER
from grader.authoring.unmarked import (
    HOW_TO_MARK,
    as_definition,
    is_task,
    nodes_of,
    without_doubts,
)
from grader.course import regions
from grader.course.native import read_template
from grader.errors import CourseError
from grader.model import Cell
from grader.submission import source
from grader.submission.python_syntax import DEFINITIONS

_MARK_SCHEME = ("BEGIN MARK SCHEME", "END MARK SCHEME")
_OTHER_TOOLS = re.compile(
    r"^\W*(?:BEGIN (?:QUESTION|TESTS|PROMPT|ASSIGNMENT)|ASSIGNMENT CONFIG)\b.*"
    r"|^#+ *(?:HIDDEN|(?i:hidden test) *##|to_remove\b.*|(?:HIDDEN |HASHED )*AUTOTEST\b.*) *$",
    re.MULTILINE,
)
_LABEL = re.compile(
    r"(?:^[\W_]*?(?:@title *|<summary>)?|(?<=[.?!]) +[*_]*)"
    r"(?:(?:model|sample|suggested) )?(?:solutions?|answer|(?P<tests>hidden tests?))"
    # Bold words that a sentence goes on from are no label.
    r"(?: (?:to )?\w*\d\w*)?(?: no prompt)? *(?:[*_]*:|(?:[*_]{2}|</\w+>)(?!,? (?-i:[a-z]))|$)",
    re.MULTILINE | re.IGNORECASE,
)
_PLACEHOLDER = re.compile(
    r"(?<![a-z])(your|write|type)\b.*\bhere(?![a-z])|\A[\W_]*(\.\.\.|…|___|todo)[\W_]*\Z",
    re.IGNORECASE,
)
_STRING_OR_COMMENT = re.compile(r"""(?s:('{3}|"{3}).*?\1)|(['"])(?:\\.|[^\\\n])*?\2|(#.*)""")
_WRAPPED_LINE = re.compile(r"(?<=[\w,(-])\n *(?=[a-z])")
_HIDING_TAGS = re.compile(r"(remove|hide)[-_](cell|input)|hidden.*|teacher.*|instructor.*|private")
_COMMENTED_CODE = re.compile(
    r"^[ \t]*#+[ \t]*(?:(?:def|class|for|if|while) .*:|return\b.*|[\w., \[\]]+[-+*/]?=[^=].*"
    r"|[\w.]+\(.*\))[ \t]*(?:\n|$)",
    re.MULTILINE,
)


def read_solved(path: Path) -> list[Cell]:
    """Each cell has a usable id, and the role that its tags or nbgrader's metadata give it."""
    cells = read_template(path, _annotated)
    match json.loads(path.read_bytes(), strict=False):
        case {"metadata": {"kernelspec": {"language": str(name)}}} if "python" not in name.lower():
            raise CourseError(f"{path} is in {name}, and --from reads only Python.")
    ids = [cell.id for cell in cells]
    if len(set(ids)) < len(ids) or not all(re.fullmatch(r"[\w-]{1,64}", each) for each in ids):
        cells = [cell.model_copy(update={"id": f"cell-{n}"}) for n, cell in enumerate(cells, 1)]
    return cells


def _annotated(entry: dict[str, Any], cell: Cell) -> Cell:
    metadata = entry.get("metadata") or {}
    tags = [str(tag).lower() for tag in metadata.get("tags") or []]
    flags = metadata.get("nbgrader") or {}
    role = next((tag for tag in ("checkpoint", "setup") if tag in tags), "text")
    # The exercise extensions flag the question too, as the first of its group.
    folded = any(
        key in metadata and f"{key}_first" not in metadata for key in ("solution", "solution2")
    )
    if flags.get("solution") or folded or any(re.fullmatch("(answer|solution)s?", t) for t in tags):
        role = "answer"
    extras = {
        "attachments": entry.get("attachments"),
        "hiding_tag": next(filter(_HIDING_TAGS.fullmatch, tags), ""),
        "points": flags.get("points"),
    }
    return cell.model_copy(update={"role": role, "extras": extras})


def template_of(path: Path, solved: list[Cell]) -> list[Cell]:
    """Cell for cell. Raises CourseError where an answer might stay in it."""
    code = [cell for cell in solved if cell.kind == "code"]
    marked = any(cell.role == "answer" or regions.SOLUTION[0] in cell.source for cell in code)
    places = [f"{path}, cell {number}" for number in range(1, len(solved) + 1)]
    for cell, where in zip(solved, places, strict=True):
        # Otter puts BEGIN SOLUTION in a cell of its own, which would be reported as unpaired.
        _refuse_markers(_OTHER_TOOLS, cell, where)
    cells = [_without_regions(*pair) for pair in zip(solved, places, strict=True)]
    if not marked:
        cells = _without_functions(path, cells)
    for number, (cell, where) in enumerate(zip(cells, places, strict=True)):
        _refuse_markers(OTTER_MARKER, cell, where)
        _refuse_unmarked_solution(cell, cells[number + 1 :], where)
    _refuse_missing_helpers(path, solved, cells)
    return [
        c.model_copy(update={"role": "setup"}) if (c.kind, c.role) == ("code", "text") else c
        for c in cells
    ]


def _refuse_markers(markers: re.Pattern[str], cell: Cell, where: str) -> None:
    if found := markers.search(cell.source):
        raise CourseError(
            f"{where}: {found[0].strip()!r} is a marker of Otter or a like tool, and is not read."
            f" {HOW_TO_MARK} Put hidden tests between BEGIN HIDDEN TESTS and END HIDDEN TESTS."
        )


def without_marking(cell: Cell, where: str = "") -> str:
    """Its source, less the hidden tests and mark schemes."""
    text = regions.replace_regions(cell.source, regions.HIDDEN_TESTS, (), where)
    return regions.replace_regions(text, _MARK_SCHEME, (), where)


def _without_regions(cell: Cell, where: str) -> Cell:
    stub = regions.CODE_STUB if cell.kind == "code" else regions.TEXT_STUB
    text = without_marking(cell, where)
    blank = regions.replace_regions(text, regions.SOLUTION, stub, where)
    if marker := regions.stray_marker(blank):
        raise CourseError(f"{where}: {marker!r} looks like a misspelt marker.")
    role = "answer" if blank != text else cell.role
    if blank == text and role == "answer":
        blank = _outline(text, None) if cell.kind == "code" else ""
        blank = blank if source.has_stub(blank) else "\n".join([blank, *stub]).strip()
    return cell.model_copy(update={"source": blank, "role": role})


def _without_functions(path: Path, cells: list[Cell]) -> list[Cell]:
    start = next((n for n, cell in enumerate(cells) if _opens_questions(cell)), len(cells))
    cells = without_doubts(path, cells, start)
    given = [c for n, c in enumerate(cells) if c.kind == "code" and (n < start or c.role != "text")]
    uses = {name for cell in given for part in source.statements(cell.source) for name in part.uses}
    tasks = [n for cell in cells if cell.role == "text" for n in nodes_of(cell) if is_task(n)]
    # A private helper stays if given code needs it, unless an answer calls it as well.
    called = {part.id for node in tasks for part in ast.walk(node) if isinstance(part, ast.Name)}
    mentions = mentions_in(cells)
    kept = reach(mentions, uses) - reach(
        mentions, {name for name in called if name.startswith("_")}
    )
    made = []
    for number, cell in enumerate(cells):
        if cell.kind == "code" and cell.role == "text":
            if any(is_task(node) or _is_left_out(node, kept) for node in nodes_of(cell)):
                role = "answer" if any(map(is_task, nodes_of(cell))) else "setup"
                cell = cell.model_copy(update={"source": _outline(cell.source, kept), "role": role})
            elif number >= start:
                cell = cell.model_copy(update={"source": _COMMENTED_CODE.sub("", cell.source)})
        made.append(cell)
    return made


def _opens_questions(cell: Cell) -> bool:
    if cell.kind == "code":
        return cell.role == "text" and any(map(is_task, nodes_of(cell)))
    numbered = r"(?im)^\W*(?:question|exercise|task|problem|q) *\d"
    return bool(HEADING.search(cell.source) or re.search(numbered, cell.source))


def _is_left_out(node: ast.stmt, kept: set[str]) -> bool:
    return isinstance(node, DEFINITIONS) and node.name.startswith("_") and node.name not in kept


def _outline(text: str, kept: set[str] | None) -> str:
    """Built from what may stay, so that no comment comes along.

    That is the imports and the headings of functions. Unless `kept` is None, it is also the other
    statements, and the private helpers that `kept` names.
    """
    text = textwrap.dedent(text)
    lines, pieces = text.split("\n"), []
    for node in map(as_definition, source.parse(text)[0]):
        if isinstance(node, ast.Import | ast.ImportFrom):
            pieces.append(ast.unparse(node))
        elif isinstance(node, DEFINITIONS) and (is_task(node) or kept is None):
            pieces += [f"\n{_stub(node, text)}\n"] * (not node.name.startswith("_"))
        elif isinstance(node, ast.Pass):
            magic = lines[node.lineno - 1]
            is_setting = re.fullmatch(r"%%time *|%(matplotlib|pip|load_ext) .*", magic)
            pieces += [magic] * bool(is_setting or kept is not None)
        elif kept is not None and not _is_left_out(node, kept):
            pieces += [f"@{ast.unparse(each)}" for each in getattr(node, "decorator_list", [])]
            pieces.append(ast.get_source_segment(text, node) or ast.unparse(node))
    return "\n".join(pieces).strip("\n")


def _stub(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, text: str) -> str:
    shell = copy.copy(node)
    shell.body = [ast.Pass()]
    members = []
    if ast.get_docstring(node):
        docstring = ast.get_source_segment(text, node.body[0])
        members.append(str(docstring).replace("\n" + " " * node.body[0].col_offset, "\n"))
    for member in map(as_definition, node.body if isinstance(node, ast.ClassDef) else []):
        if isinstance(member, DEFINITIONS):
            members.append(f"\n{_stub(member, text)}")
        elif isinstance(member, ast.AnnAssign) and (node.decorator_list or not member.value):
            # A dataclass's fields are its signature.
            members.append(ast.unparse(member))
    if not any(regions.CODE_STUB[1] in member for member in members):
        members += regions.CODE_STUB
    body = "\n".join(members).lstrip("\n")
    heading = ast.unparse(shell).strip().rpartition("\n")[0]
    return f"{heading}\n{textwrap.indent(body, '    ')}"


def _refuse_unmarked_solution(cell: Cell, later: list[Cell], where: str) -> None:
    if cell.role in ("answer", "setup", "checkpoint"):
        return
    advice = "Tag the cell `answer`, or mark the answer with BEGIN SOLUTION and END SOLUTION lines."
    advice += " If students are to get it as it is, tag it `setup`."
    if tag := cell.extras["hiding_tag"]:
        raise CourseError(f"{where} is tagged {tag}, but students would get it. {advice}")
    if cell.kind == "code":
        text = "\n".join(found[2] for found in _STRING_OR_COMMENT.findall(cell.source))
    else:
        text = _WRAPPED_LINE.sub(" ", cell.source)
    for label in _LABEL.finditer(text):
        rest = text[label.end() :]
        if cell.kind == "code":
            is_harmless = False
        elif re.search(r"[^\W_]", rest):
            # Prose may well speak of the hidden tests.
            is_harmless = bool(label["tests"]) and not re.search(r"assert|==|```|>>>", rest)
        else:
            is_harmless = all(each.role == "answer" for each in later[:1])
        if not is_harmless and not _PLACEHOLDER.search(rest):
            raise CourseError(
                f"{where}: students would get what follows {label[0].strip()!r}. {advice}"
            )


def _refuse_missing_helpers(path: Path, solved: list[Cell], template: list[Cell]) -> None:
    def defined(cells: list[Cell]) -> set[str]:
        return {n.name for cell in cells for n in nodes_of(cell) if isinstance(n, DEFINITIONS)}

    missing = {name for name in defined(solved) - defined(template) if name.startswith("_")}
    for number, cell in enumerate(template, 1):
        for part in (part for node in nodes_of(cell) for part in ast.walk(node)):
            if isinstance(part, ast.Name) and part.id in missing:
                raise CourseError(
                    f"{path}, cell {number} needs {part.id}, which is left out as a part of an"
                    " answer. If students are to get it, define it in a cell tagged `setup`."
                )
