"""The paper's rules about the file. A breach is a finding, and the work is still marked."""

import re
from collections.abc import Collection, Iterator
from pathlib import PurePosixPath

from grader.model import Cell, FileRules, Finding

# Every match of the slow pattern below holds one of these.
_HINT = re.compile(r"name|author|by|@|\d{4}")
_IDENTITY = re.compile(
    r"""^\W*(?:(?:my|full|student|first|last|family)[ _]?name|name|surname|author|
        (?:submitted|written|made|created)\ by)[*_ ]*(?::|\ is\b|\ -)[*_ ]*(?-i:[A-Z])
      | ^\W*(?:submitted|written)\ by\ (?-i:[A-Z])
      | \b(?:student|candidate|exam|matric\w*|registration)[ _]?(?:id|number|no|num|code)?\b
        [\W_]{1,8}[a-z]{0,3}\d{4,}
      | ^\W*(?:id\W{1,4})?[a-z]{0,3}\d{6,10}\W*$
      | \b[\w.-]{1,64}@[\w-]{1,64}\.(?:[\w-]{1,64}\.)?(?:ac|edu|com|org)\b
      | ^\W*(?:__author__|student_name)\W*=""",
    re.IGNORECASE | re.VERBOSE,
)


def is_well_named(rules: FileRules, path: str, wanted: str) -> bool:
    prefix = r"[A-Za-z]*\d+[A-Za-z\d]*_" if rules.id_prefix else ""
    return bool(re.fullmatch(prefix + re.escape(wanted), PurePosixPath(path).name))


def misnamed(rules: FileRules, code: str, path: str, wanted: str) -> Iterator[Finding]:
    if not is_well_named(rules, path, wanted):
        asked = "<ID>_" * rules.id_prefix + wanted
        message = f"The file is named {PurePosixPath(path).name}; the paper asks for {asked}."
        yield Finding(code=code, message=message)


def report_findings(rules: FileRules, paths: Collection[str]) -> Iterator[Finding]:
    spare = [
        path for path in paths if not any(is_well_named(rules, path, r) for r in rules.reports)
    ]
    for report in rules.reports:
        if any(is_well_named(rules, path, report) for path in paths):
            continue
        suffix = PurePosixPath(report).suffix.lower()
        if found := next((path for path in spare if path.lower().endswith(suffix)), None):
            spare.remove(found)
            yield from misnamed(rules, "report-name", found, report) if rules.keep_name else ()
        else:
            yield Finding(code="report-missing", message=f"{report} was not handed in.")


def cell_findings(
    rules: FileRules,
    template: list[Cell],
    cells: list[Cell],
    matches: list[int | None],
    labels: list[str],
) -> Iterator[Finding]:
    if rules.keep_cells:
        added = [
            label
            for number, (cell, label) in enumerate(zip(cells, labels, strict=True))
            if cell.source.strip() and matches[number] in (None, *matches[:number])
        ]
        removed = [
            f"cell {index + 1}"
            for index, cell in enumerate(template)
            if index not in matches and cell.source.strip()
        ]
        if added:
            verb = "is" if len(added) == 1 else "are"
            message = f"{listed(added)} {verb} not in the template."
            yield Finding(code="cell-added", message=sentence(message))
        if removed:
            message = f"The notebook lacks the template's {listed(removed)}."
            yield Finding(code="cell-removed", message=message)
    if rules.anonymous:
        given = {line for cell in template for line in cell.source.split("\n")}
        signed = [
            label
            for cell, label in zip(cells, labels, strict=True)
            if any(
                _HINT.search(line.lower()) and _IDENTITY.search(line[:300])
                for line in set(cell.source.split("\n")) - given
            )
        ]
        if signed:
            message = f"There seems to be a name or student number in {listed(signed)}."
            yield Finding(code="not-anonymous", message=message)


def listed(items: list[str], most: int = 6) -> str:
    shown = items if len(items) <= most else [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
