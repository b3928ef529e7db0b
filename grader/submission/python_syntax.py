"""Python's top-level statements, found despite magics and syntax errors."""

import ast
import re
import textwrap
import threading
import warnings

from grader.submission.statement import Statement, repairs_allowed

DEFINITION = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)

_MAGIC = re.compile(r"(\s*)(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?\??\s*$|(?:pip|conda|cd|ls) +[\w./-])")
_STARTS_BLOCK = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_ASSIGNMENTS = (ast.Assign, ast.AnnAssign)
_parsing = threading.Lock()


def statements(source: str) -> list[Statement]:
    nodes, broken = parse(source)
    found = [_describe(node) for node in nodes] + [Statement(lines, "broken") for lines in broken]
    return sorted(found, key=lambda statement: statement.lines.start)


def parse(source: str) -> tuple[list[ast.stmt], list[range]]:
    """The statements that parse, with `pass` for each magic, and the lines of those that do not."""
    lines = textwrap.dedent(source).split("\n")
    broken: list[range] = []
    for _ in range(repairs_allowed(source)):
        try:
            with _parsing, warnings.catch_warnings(action="ignore"):
                return ast.parse("\n".join(lines)).body, broken
        except SyntaxError as error:
            # A def with no body is reported at the line after it, which is innocent.
            header = re.search(r"indented block after .* on line (\d+)", error.msg)
            line = min(max(int(header[1]) if header else error.lineno or 1, 1), len(lines))
            if magic := _MAGIC.match(lines[line - 1]):
                lines[line - 1] = f"{magic[1]}pass"
                continue
            broken.append(_block_around(lines, line))
            for number in broken[-1]:
                lines[number - 1] = ""
        except (ValueError, RecursionError, MemoryError):
            break
    return [], [range(1, len(lines) + 1)]


def _block_around(lines: list[str], line: int) -> range:
    first, last = line, line
    while first > 1 and (not _STARTS_BLOCK.match(lines[first - 1]) or lines[first - 2][:1] == "@"):
        first -= 1
    while last < len(lines) and not _STARTS_BLOCK.match(lines[last]):
        last += 1
    return range(first, last + 1)


def _describe(node: ast.stmt) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    lines = range(first, (node.end_lineno or first) + 1)
    if isinstance(node, DEFINITIONS):
        arguments = 0 if isinstance(node, ast.ClassDef) else _required_arguments(node.args)
        code = node.body[_is_docstring(node.body[0]) :] or node.body
        return Statement(
            lines,
            "definition",
            frozenset([node.name]),
            is_stub=_is_stub(node),
            arguments=arguments,
            body=range(code[0].lineno, lines.stop),
        )
    if isinstance(node, _IMPORTS):
        binds = frozenset((alias.asname or alias.name).partition(".")[0] for alias in node.names)
        plain = isinstance(node, ast.Import)
        modules = [alias.name for alias in node.names] if plain else [getattr(node, "module", "")]
        return Statement(lines, "import", binds, modules=tuple(filter(None, modules)))
    parts = list(ast.walk(node))
    names = [part for part in parts if isinstance(part, ast.Name)]
    stored = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    defined = {part.name for part in parts if isinstance(part, DEFINITIONS)}
    uses = frozenset(name.id for name in names if isinstance(name.ctx, ast.Load))
    guarded = isinstance(node, ast.Try | ast.If) and all(
        isinstance(part, DEFINITIONS + _IMPORTS) for part in node.body
    )
    kind = "definition" if guarded else "assignment" if isinstance(node, _ASSIGNMENTS) else "action"
    return Statement(lines, kind, frozenset(stored | defined), uses, is_stub=_is_stub(node))


def _required_arguments(arguments: ast.arguments) -> int:
    return len(arguments.posonlyargs) + len(arguments.args) - len(arguments.defaults)


def _is_stub(node: ast.stmt) -> bool:
    match node:
        case ast.Raise(ast.Call(ast.Name("NotImplementedError")) | ast.Name("NotImplementedError")):
            return True
        case ast.FunctionDef(body=body):
            code = [part for part in body if not _is_docstring(part)]
            return len(code) == 1 and isinstance(code[0], ast.Raise) and _is_stub(code[0])
        case ast.ClassDef(body=body):
            methods = [part for part in body if isinstance(part, ast.FunctionDef)]
            methods = [method for method in methods if method.name != "__init__"] or methods
            return bool(methods) and all(map(_is_stub, methods))
    return False


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
