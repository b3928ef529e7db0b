"""Small automatic changes to the reference. One that passes every test may show a gap in them."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from grader.authoring.answers import Notebooks, Variant, with_source
from grader.submission import source

_OPERATORS: dict[type, Any] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.FloorDiv: ast.Mult,
    ast.Pow: ast.Mult,
    ast.BitAnd: ast.BitOr,
    ast.BitOr: ast.BitAnd,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.GtE,
    ast.LtE: ast.Gt,
    ast.Gt: ast.LtE,
    ast.GtE: ast.Lt,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}
_FUNCTIONS = {
    "argmax": "argmin",
    "argmin": "argmax",
    "max": "min",
    "min": "max",
    "mean": "sum",
    "sum": "mean",
    "std": "var",
    "var": "std",
    "all": "any",
    "any": "all",
}


def _replacements(node: ast.AST) -> Iterator[tuple[str, Any]]:
    """Each is a field of the node, and a new value for it."""
    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op) if type(op) in _OPERATORS:
            yield "op", _OPERATORS[type(op)]()
        case ast.Compare(ops=[first, *rest]) if type(first) in _OPERATORS:
            yield "ops", [_OPERATORS[type(first)](), *rest]
        case ast.UnaryOp(op=ast.USub() | ast.Invert()):
            yield "op", ast.UAdd()
        case ast.Constant(value=bool(value)):
            yield "value", not value
        case ast.Constant(value=int(number) | float(number)):
            yield "value", number + 1
        case ast.Attribute(attr=name) if name in _FUNCTIONS:
            yield "attr", _FUNCTIONS[name]
        case ast.Return(value=ast.Tuple(elts=[first, second, *others])):
            yield "value", ast.Tuple([second, first, *others], ast.Load())


def mutants(reference: Notebooks) -> Iterator[Variant]:
    for notebook, cells in reference.items():
        for index, cell in enumerate(cells):
            if (cell.kind, cell.language) == ("code", "python") and cell.role in ("answer", "text"):
                for description, name, text in _mutations(cell.source):
                    changed = [*cells[:index], with_source(cell, text), *cells[index + 1 :]]
                    names = frozenset([name]) if name else None
                    yield Variant(f"{name or cell.id}: {description}", notebook, changed, names)


def _mutations(text: str) -> Iterator[tuple[str, str, str]]:
    lines = text.split("\n")
    for statement in source.parse(text)[0]:
        if isinstance(statement, ast.Assert):
            continue
        first = min(part.lineno for part in [statement, *getattr(statement, "decorator_list", [])])
        before = ast.unparse(statement).split("\n")
        for position, node in enumerate(ast.walk(statement)):
            for field, value in _replacements(node):
                mutant = copy.deepcopy(statement)
                setattr(list(ast.walk(mutant))[position], field, value)
                after = ast.unparse(mutant).split("\n")
                pairs = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
                if pairs:
                    whole = [*lines[: first - 1], *after, *lines[statement.end_lineno :]]
                    description = f"`{pairs[0][0].strip()}` -> `{pairs[0][1].strip()}`"
                    yield description, getattr(statement, "name", ""), "\n".join(whole)
