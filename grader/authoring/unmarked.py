"""In a solved notebook that marks no code: what is an answer, and what might be one."""

import ast
import re
from collections.abc import Iterator

from grader.model import Cell
from grader.submission import source

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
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


def doubts(cells: list[Cell], start: int) -> Iterator[tuple[int, str]]:
    """The number of each untagged cell that may hold an answer, and the first such line in it.

    The questions begin at `start`. From there on, only making inputs and trying out the
    functions is certainly not an answer.
    """
    own: set[str] = set()
    for number, cell in enumerate(cells):
        if cell.kind != "code" or cell.role != "text":
            continue
        lines = cell.source.split("\n")
        nodes, broken = source.parse(cell.source)
        found = [
            span.start
            for span in broken
            if number >= start or re.search(r"\b(def|lambda)\b", cell.source)
        ]
        for node in map(as_definition, nodes):
            if isinstance(node, DEFINITIONS):
                methods = {part.name for part in ast.walk(node) if isinstance(part, DEFINITIONS)}
                own |= methods if is_task(node) else set()
            elif any(map(is_task, ast.walk(node))) or (
                number >= start and not _is_plain(node, own, lines[node.lineno - 1])
            ):
                found.append(node.lineno)
        if found:
            yield number + 1, lines[min(found) - 1].strip()[:80]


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
