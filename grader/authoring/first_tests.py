"""Writes a first hidden test for each answer in a solved notebook."""

import ast
import builtins
import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass

from grader.authoring.answers import mentions_in, reach
from grader.model import Cell
from grader.submission import source

# A library's object stays in its sandbox, where it is equal to nothing.
_MAKES_OBJECT = re.compile(
    r"(?!DataFrame|Series|Counter)[A-Z]\w*|fit|make_pipeline|subplots?|figure|gca|gcf|plot|scatter"
    r"|default_rng|open|groupby"
)


@dataclass
class Task:
    """A function to write, the variables that a cell must set, or with no names, work for staff."""

    cell: str
    names: list[str]
    question: str
    function: ast.stmt | None = None
    has_stub: bool = False
    part: str = ""
    marks: float = 1


def is_object(value: ast.expr | None) -> bool:
    match value:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return bool(_MAKES_OBJECT.fullmatch(name))
    return isinstance(value, ast.Lambda)


def first_tests(tasks: list[Task], solved: list[Cell], known: set[str]) -> str:
    """`known` is what the reference will define."""
    tasks = [task for task in tasks if task.names]
    tests = [_test(task, tasks[:number], solved, known) for number, task in enumerate(tasks)]
    header = "from grader.testing import assert_close, marks"
    header = "import pytest\n\n" * any("pytest.fail" in test for test in tests) + header
    return "\n\n\n".join([header, *tests])


def _test(task: Task, earlier: list[Task], solved: list[Cell], known: set[str]) -> str:
    name = task.names[-1]
    options = [
        f'"{task.question}"',
        f"{task.marks:.12g}",
        *[f'part="{task.part}"'] * bool(task.part),
    ]
    if task.function:
        used = reach(mentions_in(solved), {name}) - {name}
        bases = [t.question + t.part for t in earlier if t.has_stub and t.names[0] in used]
        options += [
            *[f'functions=["{name}"]'] * task.has_stub,
            *[f"builds_on={bases}".replace("'", '"')] * bool(bases),
        ]
        body = [
            f"assert_close(student.{name}({arguments}), reference.{name}({arguments}))"
            for arguments in dict.fromkeys(_example_arguments(name, solved))
            if known.issuperset(re.findall(r"reference\.(\w+)", arguments))
            and _returns_data(task.function)
        ]
        advice = "# Students can read these inputs in the notebook. Add some of your own, from rng."
        unwritten = f'pytest.fail("This test has not been written: call student.{name} here.")'
        body = [advice, *body] if body else [unwritten]
    else:
        options.append(f'after="{task.cell}"')
        body = [f"assert_close(student.{each}, reference.{each})" for each in task.names]
    lines = [f'"""{name} agrees with the reference."""', *body]
    again = f"_{len(earlier) + 1}" * any(other.names[-1] == name for other in earlier)
    header = f"@marks({', '.join(options)})\ndef test_{name}{again}(student, reference, rng):\n"
    return header + "\n".join(f"    {line}" for line in lines)


def _returns_data(function: ast.stmt) -> bool:
    """Not a class, a coroutine, a plot, a model or a closure: those cannot simply be compared."""
    parts = list(ast.walk(function))
    objects = {
        ast.unparse(target)
        for part in parts
        if isinstance(part, ast.Assign) and is_object(part.value)
        for target in ast.walk(part.targets[0])
    } | {part.name for part in parts if isinstance(part, ast.FunctionDef)}
    values = [part.value for part in parts if isinstance(part, ast.Return) and part.value]
    values = [each for value in values for each in getattr(value, "elts", None) or [value]]
    return (
        isinstance(function, ast.FunctionDef)
        and bool(values)
        and not any(is_object(value) or ast.unparse(value) in objects for value in values)
    )


class _FromReference(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        known = hasattr(builtins, node.id)
        return node if known else ast.Attribute(ast.Name("reference"), node.id)


def _example_arguments(name: str, solved: list[Cell]) -> Iterator[str]:
    """From the notebook's own calls, where the arguments are the same each time they are read."""
    nodes = [
        node for cell in solved if cell.kind == "code" for node in source.parse(cell.source)[0]
    ]
    for node in nodes:
        is_plain = isinstance(node, ast.Expr | ast.Assign | ast.Assert)
        for call in ast.walk(node) if is_plain else ():
            if isinstance(call, ast.Call) and ast.unparse(call.func) == name:
                parts = [*call.args, *call.keywords]
                text = ", ".join(
                    ast.unparse(_FromReference().visit(copy.deepcopy(p))) for p in parts
                )
                if not re.search(r"random|rng|lambda| for ", text):
                    yield text
