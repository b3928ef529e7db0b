"""In a solved notebook that marks no code: what is an answer, and what might be one."""

import ast
import re
from pathlib import Path

from grader.authoring.answers import reach
from grader.errors import CourseError
from grader.model import Cell
from grader.submission import source
from grader.submission.python_syntax import DEFINITIONS

HOW_TO_MARK = (
    "Tag `answer` every cell that students write, functions too, or put each answer between"
    " BEGIN SOLUTION and END SOLUTION lines."
)
_ADVICE = f"If students are to get its cell, tag that `setup`. Otherwise: {HOW_TO_MARK}"
# Calls that make, load, show or compare values, and so work nothing out.
_PLAIN_CALL = re.compile(
    r"print|display|len|type|repr|str|list|tuple|dict|range|round|format|isinstance|head|array"
    r"|arange|linspace|zeros|ones|eye|DataFrame|Series|seed|default_rng|RandomState|rand\w*"
    r"|normal|uniform|integers|read_\w+|load\w*|allclose|isclose|array_equal|assert_\w+"
)


def as_definition(node: ast.stmt) -> ast.stmt:
    """`name = lambda` as the function that it is."""
    match node:
        case ast.Assign([ast.Name(name)], ast.Lambda(arguments, value)) | ast.AnnAssign(
            ast.Name(name), _, ast.Lambda(arguments, value)
        ):
            text = f"def {name}({ast.unparse(arguments)}): return {ast.unparse(value)}"
            return ast.copy_location(ast.parse(text).body[0], node)
    return node


def nodes_of(cell: Cell) -> list[ast.stmt]:
    return [*map(as_definition, source.parse(cell.source)[0])] if cell.kind == "code" else []


def is_task(node: ast.AST) -> bool:
    """A public function, or a public class that has one."""
    if not isinstance(node, DEFINITIONS) or node.name.startswith("_"):
        return False
    return any(isinstance(part, (*DEFINITIONS[:2], ast.Lambda)) for part in ast.walk(node))


def without_doubts(path: Path, cells: list[Cell], start: int) -> list[Cell]:
    """Takes out the statements that might be answers, and those that use what they set.

    The questions begin at `start`. From there on, only making inputs and trying out the
    functions is certainly not an answer. Before it, an answer is what the text asks for by name,
    takes working out, and serves no function.
    """
    tasks = [n for cell in cells if cell.role == "text" for n in nodes_of(cell) if is_task(n)]
    pieces = [part for node in tasks for part in ast.walk(node)]
    own = {part.name for part in pieces if isinstance(part, DEFINITIONS)}
    in_play = _in_play(cells, own)
    # The text names a function's parameters, and its inputs are often called the same.
    inputs = in_play & {part.arg for part in pieces if isinstance(part, ast.arg)}
    asked: set[str] = set()
    # By each name that is gone, where it was set.
    lost: dict[str, str] = {}
    made = []
    for number, cell in enumerate(cells):
        lines, dropped = cell.source.split("\n"), []
        is_open = (cell.kind, cell.role) == ("code", "text")
        nodes = nodes_of(cell)
        if cell.kind != "code":
            asked = set(re.findall(r"(?:`|\*\*)(\w+)(?:`|\*\*)", cell.source)) - inputs
        for part in source.statements(cell.source) if is_open else ():
            text = "\n".join(lines[line - 1] for line in part.lines)
            where = f"{path}, cell {number + 1}: {lines[part.lines.start - 1].strip()[:80]}"
            inside = [n for n in nodes if n.lineno in part.lines and not isinstance(n, DEFINITIONS)]
            is_broken = part.kind == "broken"
            if any(is_task(each) for node in inside for each in ast.walk(node)) or (
                is_broken and re.search(r"\b(def|lambda)\b", text)
            ):
                raise CourseError(f"{where}\nThis function cannot be blanked. {_ADVICE}")
            unsure = is_broken or not all(_is_plain(n, own, lines[n.lineno - 1]) for n in inside)
            sets = (
                part.binds if any(isinstance(n, ast.Assign | ast.AnnAssign) for n in inside) else ()
            )
            is_asked, is_idle = not asked.isdisjoint(sets), sets and in_play.isdisjoint(sets)
            signs = (unsure, is_asked, is_idle)
            is_doubtful = any(signs) if number >= start else all(signs)
            if is_doubtful or (inside and not part.uses.isdisjoint(lost)):
                dropped.append(part)
                lost |= dict.fromkeys(part.binds, where)
            else:
                lost = {name: place for name, place in lost.items() if name not in part.binds}
        kept = source.without(cell.source, dropped).strip("\n") if dropped else cell.source
        made.append(
            cell.model_copy(update={"source": kept, "extras": cell.extras | {"cut": bool(dropped)}})
        )
    for cell in made:
        for name in sorted(_globals_used(cell) & lost.keys()):
            raise CourseError(
                f"{lost[name]}\nThis might be an answer, but {name} is needed. {_ADVICE}"
            )
    return made


def _in_play(cells: list[Cell], functions: set[str]) -> set[str]:
    """The variables that the functions or given cells need, or that go to trying the functions."""
    code = [cell for cell in cells if cell.kind == "code"]
    parts = [p for cell in code for p in source.statements(cell.source) if p.kind != "definition"]
    made_from: dict[str, set[str]] = {}
    needed = set().union(*map(_globals_used, code))
    for part in parts:
        if not functions.isdisjoint(reach(made_from, set(part.uses))):
            needed |= part.uses
        for name in part.binds:
            made_from.setdefault(name, set()).update(part.uses)
    return reach(made_from, needed)


def _globals_used(cell: Cell) -> set[str]:
    """By its functions, or by any of it if it is given as it is."""
    used = set()
    for node in nodes_of(cell):
        if isinstance(node, DEFINITIONS) or cell.role != "text":
            parts = list(ast.walk(node))
            names = [part for part in parts if isinstance(part, ast.Name)]
            local = {part.arg for part in parts if isinstance(part, ast.arg)}
            local |= {name.id for name in names if isinstance(name.ctx, ast.Store)}
            used |= {name.id for name in names} - local
    return used


def _is_plain(node: ast.stmt, own: set[str], line: str) -> bool:
    if isinstance(node, ast.Pass):
        # A magic, which may have a statement after it.
        timed = re.match(r"\s*%time(?:it)? +(?:-\w *\d* +)*(.*)", line)
        nodes, broken = source.parse(timed[1] if timed else "")
        return not broken and all(_is_plain(each, own, "") for each in nodes)
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
                if name not in own and not _PLAIN_CALL.fullmatch(name):
                    return False
            case ast.BinOp() | ast.Compare() | ast.BoolOp():
                # An assertion may compare, but not with a formula.
                compares = isinstance(node, ast.Assert) and not isinstance(part, ast.BinOp)
                if not compares and any(isinstance(each, ast.Name) for each in ast.walk(part)):
                    return False
            case ast.Call() | ast.Lambda() | ast.comprehension() | ast.AugAssign() | ast.While():
                return False
    return True
