"""Everything that can be learnt from a submission without running it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from grader.errors import Unreadable
from grader.model import Assignment, Cell, CellResult, Finding, Submission
from grader.submission.files import unpack
from grader.submission.master_plan import master_plan, repairs
from grader.submission.matching import leanings, match_cells
from grader.submission.notebook import read_notebook, read_script
from grader.submission.opening import PRELUDE, with_opening
from grader.submission.plan import Plan, answered, asked_for, make_plan
from grader.submission.rules import cell_findings, listed, misnamed, report_findings
from grader.submission.source import bound_names, statements

MAX_NOTEBOOKS = 50
# A notebook with no answers and less likeness than this is for some other assignment.
_RELATED = 0.2
_SCRIPTS = (".py", ".r")


@dataclass
class Prepared:
    # By the name of the template's notebook. One that was not handed in has no plan.
    plans: dict[str, Plan] = field(default_factory=dict)
    originals: dict[str, list[Cell]] = field(default_factory=dict)
    cells: list[CellResult] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    functions: dict[str, bool] = field(default_factory=dict)
    # The labels of the student's cells that stand for each (notebook, id of a template's cell).
    labels: dict[tuple[str, str], list[str]] = field(default_factory=dict)
    # The answer cells, keyed in the same way, that are still as they were released.
    untouched: set[tuple[str, str]] = field(default_factory=set)
    # Whether one of the findings is something that a person should look at.
    doubtful: bool = False
    # No code was handed in, but staff have a report to mark.
    report_only: bool = False

    def doubt(self, code: str, message: str) -> None:
        self.findings.append(Finding(code=code, message=message))
        self.doubtful = True


@dataclass
class _Candidate:
    """One of the student's files, taken as an answer to one notebook of the template."""

    notebook: str
    template: list[Cell]
    path: str
    cells: list[Cell]

    @cached_property
    def matches(self) -> list[int | None]:
        return match_cells(self.template, self.cells)

    @cached_property
    def answers(self) -> int:
        functions = asked_for(self.template)
        changed = {
            index
            for cell, index in zip(self.cells, self.matches, strict=True)
            if index is not None
            and self.template[index].role == "answer"
            and functions.keys().isdisjoint(
                bound_names(self.template[index].source, self.template[index].language)
            )
            and self.template[index].source.strip() != cell.source.strip()
        }
        return len(functions.keys() & answered(self.cells)) + len(changed)

    @cached_property
    def likeness(self) -> float:
        return likeness(self.template, self.cells)

    @property
    def well_named(self) -> bool:
        stem, wanted = PurePosixPath(self.path).stem, PurePosixPath(self.notebook).stem
        return bool(re.fullmatch(rf"([A-Za-z]*\d\w*_)?{re.escape(wanted)}", stem))

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]


def likeness(template: list[Cell], cells: list[Cell]) -> float:
    """The share of the template's functions that these cells have, plus the share of its cells."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    defined = set(
        re.findall(r"^[ \t]*(?:(?:def|class) +(\w+)|([\w.]+) *(?:=|<-))", code, re.MULTILINE)
    )
    names = {function or variable for function, variable in defined}
    functions = asked_for(template)
    texts = {text for cell in cells for text in (cell.source.strip(), cell.grade_id) if text}
    present = sum(not texts.isdisjoint((cell.source.strip(), cell.grade_id)) for cell in template)
    # Ids such as "setup" and "q1" recur from one assignment to the next, so they only break ties.
    same_ids = len({cell.id for cell in cells} & {cell.id for cell in template})
    by_cells = (present + 0.1 * same_ids) / len(template)
    return len(names & functions.keys()) / (len(functions) or 1) + by_cells


def read_notebooks(
    files: dict[str, bytes], scripts: bool
) -> tuple[dict[str, list[Cell]], dict[str, Unreadable]]:
    """The files that could be an answer, and why the others that should have been are not."""
    if not files:
        raise Unreadable("The submission has no files.")
    suffixes = (".ipynb", *_SCRIPTS) if scripts else (".ipynb",)
    paths = [path for path in files if path.lower().endswith(suffixes)]
    if len(paths) > MAX_NOTEBOOKS:
        raise Unreadable(
            f"The submission has {len(paths)} notebooks; the limit is {MAX_NOTEBOOKS}."
        )
    notebooks, failures = {}, {}
    # Browsers add .json or .txt to a download's name, so without a notebook try everything.
    for path in paths or list(files)[:MAX_NOTEBOOKS]:
        try:
            reader = read_script if scripts and path.lower().endswith(_SCRIPTS) else read_notebook
            notebooks[path] = reader(path, files[path])
        except Unreadable as error:
            failures[path] = error
    if not notebooks and (paths or len(files) == 1):
        raise next(iter(failures.values()))
    if not notebooks:
        raise Unreadable(f"There is no notebook (.ipynb) among {listed(list(files))}.")
    return notebooks, failures if paths else {}


def prepare(assignment: Assignment, submission: Submission) -> Prepared:
    files = unpack(submission)
    prepared = Prepared(report_only=_is_report_only(assignment, files))
    scripts = assignment.rules.scripts or submission.by_staff
    notebooks, failures = ({}, {}) if prepared.report_only else read_notebooks(files, scripts)
    chosen = _choose(assignment, notebooks, prepared)
    for error in failures.values():
        prepared.doubt("unreadable-file", str(error))
    for name, template in assignment.notebooks.items():
        # Several notebooks may ask for the same function.
        prepared.functions |= dict.fromkeys(asked_for(template), False) | prepared.functions
        if name in chosen:
            _add(prepared, assignment, submission, chosen[name], files)
        else:
            prepared.doubt("notebook-missing", f"No file looks like an answer to {name}.")
    if not submission.by_staff:
        prepared.findings += report_findings(assignment.rules, files)
    if notebooks and not chosen:
        # Staff can still read what was handed in.
        path, cells = next(iter(notebooks.items()))
        prepared.cells = _shown(cells, _labels(cells, ""), path)
    return prepared


def _is_report_only(assignment: Assignment, files: dict[str, bytes]) -> bool:
    suffixes = tuple(PurePosixPath(report).suffix.lower() for report in assignment.rules.reports)
    return (
        any(question.manual for question in assignment.questions)
        and bool(files)
        and all(path.lower().endswith(suffixes) for path in files)
    )


def _choose(
    assignment: Assignment, notebooks: dict[str, list[Cell]], prepared: Prepared
) -> dict[str, _Candidate]:
    candidates = []
    for path, cells in notebooks.items():
        cells = [cell.model_copy(update={"language": assignment.language}) for cell in cells]
        options = [_Candidate(*notebook, path, cells) for notebook in assignment.notebooks.items()]
        leaning = leanings(assignment.notebooks, path, cells)
        best = max(options, key=lambda option: option.likeness + leaning[option.notebook])
        # With no functions to look for, a rewritten notebook cannot be told from a wrong one.
        is_only_choice = len(options) == 1 and not asked_for(best.template)
        if best.likeness + leaning[best.notebook] > _RELATED or best.answers or is_only_choice:
            candidates.append(best)
    if assignment.rules.scripts:
        candidates = _without_modules(candidates)
        _doubt_unrun(notebooks, candidates, prepared)
    candidates.sort(key=lambda option: (option.answers, option.well_named), reverse=True)
    chosen: dict[str, _Candidate] = {}
    for candidate in candidates:
        chosen.setdefault(candidate.notebook, candidate)
    for best in chosen.values():
        rivals = [c for c in candidates if c.notebook == best.notebook and c is not best]
        if rivals:
            others = listed([rival.path for rival in rivals])
            message = f"{best.path} was marked, as the most complete answer, and not {others}."
            prepared.findings.append(Finding(code="several-notebooks", message=message))
            prepared.doubtful |= any(
                rival.answers
                and rival.code != best.code
                and (rival.answers == best.answers or not best.well_named)
                for rival in rivals
            )
    return chosen


def _imports(cells: list[Cell], path: str) -> bool:
    """Whether these cells import the script at that path."""
    parts = (part for cell in cells if cell.kind == "code" for part in statements(cell.source))
    modules = {module.rpartition(".")[2] for part in parts for module in part.modules}
    return path.endswith(".py") and PurePosixPath(path).stem in modules


def _without_modules(candidates: list[_Candidate]) -> list[_Candidate]:
    """A script that an equally complete answer imports is a part of that answer, not its rival."""
    kept = [
        script
        for script in candidates
        if "__main__" in "".join(script.code)
        or not any(
            other is not script
            and other.answers >= script.answers
            and _imports(other.cells, script.path)
            for other in candidates
        )
    ]
    return kept or candidates


def _doubt_unrun(
    notebooks: dict[str, list[Cell]], candidates: list[_Candidate], prepared: Prepared
) -> None:
    """Scripts invite a file for each question, and only one of them is run."""
    unrun = [
        path
        for path in notebooks
        if PurePosixPath(path).parent.name != PRELUDE.parent.name
        and not any(each.path == path or _imports(each.cells, path) for each in candidates)
    ]
    if candidates and unrun:
        message = f"No code in {listed(unrun)} was run. Put all your answers in one file."
        prepared.doubt("file-not-run", message)


def _labels(cells: list[Cell], suffix: str) -> list[str]:
    return [f"cell {number}{suffix}" for number in range(1, len(cells) + 1)]


def _shown(cells: list[Cell], labels: list[str], notebook: str) -> list[CellResult]:
    return [
        CellResult(label=label, notebook=notebook, kind=cell.kind, source=cell.source)
        for cell, label in zip(cells, labels, strict=True)
    ]


def _add(
    prepared: Prepared,
    assignment: Assignment,
    submission: Submission,
    chosen: _Candidate,
    files: dict[str, bytes],
) -> None:
    template, cells, matches = chosen.template, chosen.cells, chosen.matches
    labels = _labels(cells, f" of {chosen.notebook}" if len(assignment.notebooks) > 1 else "")
    path = PurePosixPath(chosen.path)
    beside = {
        str(PurePosixPath(name).relative_to(path.parent)): data
        for name, data in files.items()
        if name != chosen.path
        and not name.endswith(".ipynb")
        and path.parent in PurePosixPath(name).parents
    }
    own = beside.keys() & assignment.replaceable
    beside |= {
        key: file.read_bytes() for key, file in assignment.data_files.items() if key not in own
    }
    if master := assignment.masters.get(chosen.notebook):
        plan = master_plan(master, template, cells, matches, labels, beside, assignment.language)
        prepared.findings += (
            [] if submission.by_staff else repairs(chosen.notebook, template, cells, matches)
        )
    else:
        plan = with_opening(make_plan(template, cells, matches, labels, beside), assignment, path)
    prepared.plans[chosen.notebook] = plan
    pairs = [(template[i], cell) for cell, i in zip(cells, matches, strict=True) if i is not None]
    changed = {given.id for given, cell in pairs if given.source.strip() != cell.source.strip()}
    answers = {given.id for given, _ in pairs if given.role == "answer"}
    prepared.untouched |= {(chosen.notebook, cell_id) for cell_id in answers - changed}
    prepared.originals[chosen.notebook] = cells
    prepared.cells += _shown(cells, labels, chosen.notebook)

    functions, done = asked_for(template), answered(cells)
    prepared.functions |= {name: True for name in functions if name in done}
    homes = {
        name: cell
        for cell in template
        for name in functions.keys() & bound_names(cell.source, cell.language)
    }
    for cell, index, label in zip(cells, matches, labels, strict=True):
        names = (
            functions.keys() & bound_names(cell.source, cell.language)
            if cell.kind == "code"
            else set()
        )
        origins = [homes[name] for name in names] + ([] if index is None else [template[index]])
        for cell_id in {origin.id for origin in origins}:
            prepared.labels.setdefault((chosen.notebook, cell_id), []).append(label)
        if (
            not master
            and cell.kind != "code"
            and all(cell.source != origin.source for origin in origins)
        ):
            unrun = (functions.keys() - done) & answered([cell.model_copy(update={"kind": "code"})])
            if unrun:
                message = f"{listed(sorted(unrun))} is in {label}, which is text and so is not run."
                prepared.doubt("answer-not-code", message)

    if submission.by_staff:
        return
    is_script = path.suffix.lower() in _SCRIPTS
    if assignment.rules.keep_name and not (submission.renamed and chosen.path in submission.files):
        wanted = str(
            PurePosixPath(chosen.notebook).with_suffix(path.suffix if is_script else ".ipynb")
        )
        prepared.findings += misnamed(assignment.rules, "file-name", chosen.path, wanted)
    rules = assignment.rules.model_copy(update={"keep_cells": False} if is_script else {})
    prepared.findings += cell_findings(rules, template, cells, matches, labels)
