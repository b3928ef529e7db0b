"""The files beside a solved notebook that it reads, and so that students need."""

import ast
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grader.model import Cell
from grader.submission import source

_WRITES = re.compile(r"to_\w+|save\w*|imsave|dump|write\w*")
_PICTURE = re.compile(r"""!\[[^\]]*\]\(([^)\s]+)|<img[^>]* src=["']([^"']+)""")


def data_of(
    path: Path, solved: list[Cell], template: list[Cell]
) -> tuple[dict[str, Path], list[str]]:
    """The files to copy, and the other paths that it names. What it writes is an answer."""
    folder = path.parent
    nodes = [node for c in solved if c.kind == "code" for node in source.parse(c.source)[0]]
    parts = [part for node in nodes for part in ast.walk(node)]
    named = set().union(*map(_strings, nodes)) - _written(parts)
    named |= {
        f"{first}/{second}" for first in named if _is_there(folder, first) for second in named
    }
    for cell in template:
        if cell.kind == "code":
            modules = [name for part in source.statements(cell.source) for name in part.modules]
            named |= {name.replace(".", "/") + ".py" for name in modules}
        else:
            named |= {"".join(found) for found in _PICTURE.findall(cell.source)}
    files, others = {}, []
    for name in sorted(name for name in named if _is_there(folder, name)):
        key = PurePosixPath(name)
        is_inside = not key.is_absolute() and ".." not in key.parts
        if is_inside and (folder / key).is_file() and key.suffix != ".ipynb":
            files[str(key)] = folder / key
        else:
            others.append(str(key))
    return files, [name for name in others if not any(key.startswith(f"{name}/") for key in files)]


def _is_there(folder: Path, name: str) -> bool:
    with suppress(OSError, ValueError):
        return bool(re.search(r"\w[/\\]?$", name)) and (folder / name).exists()
    return False


def _strings(node: ast.AST) -> set[str]:
    values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    return {value for value in values if isinstance(value, str)}


def _written(parts: list[ast.AST]) -> set[str]:
    targets: list[ast.AST] = []
    for part in parts:
        match part:
            case ast.Call(ast.Attribute(receiver, "write_text" | "write_bytes")):
                targets.append(receiver)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
                opens = name == "open" and _strings(part) & {"w", "wb", "wt", "w+", "a", "ab", "x"}
                if opens or name == "dump":
                    targets += [part] if opens else arguments[1:]
                elif _WRITES.fullmatch(name) and name not in ("to_datetime", "to_numeric", "write"):
                    targets += arguments[:1] or keywords
    variables = {
        each.id for part in targets for each in ast.walk(part) if isinstance(each, ast.Name)
    }
    for part in parts:
        match part:
            case ast.Assign([ast.Name(name)], value) if name in variables:
                # Not `df = read_csv("in.csv")`, which is what gets written, and not where.
                if not re.search(r"read|load", ast.unparse(getattr(value, "func", ast.Pass()))):
                    targets.append(value)
    return set().union(*map(_strings, targets))
