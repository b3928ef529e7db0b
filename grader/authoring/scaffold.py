"""Writes a new assignment's files into a course."""

import json
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat

from grader.course.native import FOLDERS
from grader.errors import UsageError
from grader.model import Cell, Question

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_STARTER = Path(__file__).with_name("starter")


@dataclass
class Draft:
    template: list[Cell]
    questions: list[Question]
    # By path, with NAME for the assignment's name.
    files: dict[str, str] = field(default_factory=dict)
    # What goes beside the template, by its path from there.
    data: dict[str, Path] = field(default_factory=dict)
    # What its author should look at.
    notes: list[str] = field(default_factory=list)


def notebook_text(cells: list[Cell], metadata: dict[str, Any] | None = None) -> str:
    """Built afresh, so that no output, stray metadata or unused attachment comes along."""
    made = []
    for cell in cells:
        entry = getattr(nbformat.v4, f"new_{cell.kind}_cell")(cell.source)
        entry.id = cell.id
        entry.metadata.update(cell.extras.get("metadata", {}))
        if cell.role != "text":
            entry.metadata.tags = [cell.role]
        pictures = cell.extras.get("attachments") or {}
        if used := {
            key: pictures[key] for key in pictures if f"attachment:{key}" in unquote(cell.source)
        }:
            entry.attachments = used
        made.append(entry)
    notebook = nbformat.v4.new_notebook()
    notebook.update(cells=made, metadata=metadata or {"kernelspec": _KERNEL})
    return nbformat.writes(notebook)


def starter() -> Draft:
    """Three small questions that show a test, a ban, follow-through and each kind of answer."""
    questions = {
        "column_means(X)": (2, "the mean of each column of the matrix `X`"),
        "centre(X)": (2, "`X` with each column's mean taken from that column"),
        "accuracy(targets, preds)": (
            1,
            "the fraction of `preds` that equal `targets`. Do not use `sklearn.metrics`",
        ),
    }
    draft = Draft([Cell(id="setup", source="import numpy as np", role="setup")], [])
    for number, (signature, (marks, task)) in enumerate(questions.items(), 1):
        heading = f"## Question {number} [{marks} mark{'s' * (marks > 1)}]"
        text = f"{heading}\n\nWrite `{signature}`, which returns {task}."
        stub = f"def {signature}:\n    # YOUR CODE HERE\n    raise NotImplementedError()"
        draft.template.append(Cell(id=f"q{number}-text", kind="markdown", source=text))
        draft.template.append(Cell(id=f"q{number}", source=stub, role="answer"))
        title = signature.partition("(")[0]
        draft.questions.append(
            Question(id=f"Q{number}", title=title, marks=marks, cells=[f"q{number}"])
        )
    for path in _STARTER.rglob("*.py.txt"):
        draft.files[path.relative_to(_STARTER).as_posix().removesuffix(".txt")] = path.read_text()
    return draft


def write_assignment(root: Path, name: str, draft: Draft) -> list[Path]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
        raise UsageError(f"{name!r} cannot name an assignment: use letters, digits, - and _.")
    for folder in FOLDERS:
        if (root / folder / name).exists():
            raise UsageError(f"{root / folder / name} already exists.")
    settings = [f'title = "{name}"', f'secret = "{secrets.token_hex(16)}"']
    for question in draft.questions:
        fields = question.model_dump(exclude_defaults=True).items()
        settings += ["", "[[questions]]"]
        settings += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields]
    files = {
        "templates/NAME/NAME.ipynb": notebook_text(draft.template),
        "hidden_tests/NAME/assignment.toml": "\n".join(settings),
        **draft.files,
    }
    contents = {
        key.replace("NAME", name): (text.rstrip("\n") + "\n").encode()
        for key, text in files.items()
    }
    contents |= {f"templates/{name}/{key}": path.read_bytes() for key, path in draft.data.items()}
    write_files(root, contents)
    return [root / key for key in sorted(contents)]


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
