"""The files beside a solved notebook that it reads, and so that students need."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from grader.model import Cell
from grader.submission import source

_WRITES = re.compile(r"to_\w+|save\w*|imsave|dump|write\w*")
_PICTURE = re.compile(r"""!\[[^\]]*\]\(([^)\s]+)|<img[^>]* src=["']([^"']+)""")


@dataclass
class Data:
    copied: dict[str, Path]
    # It may hold an answer, since the notebook writes it once the questions have begun.
    written: list[str]
    others: list[str]

    def named(self) -> set[str]:
        return {*self.copied, *self.written, *self.others}


def data_of(folder: Path, solved: list[Cell], template: list[Cell]) -> Data:
    """What the code of `solved` names, and what `template`, cell for cell, imports or shows."""
    parts = _parts(solved)
    start = next((n for n, cell in enumerate(template) if cell.role == "answer"), 0)
    targets = _written(_parts(solved[start:]), parts)
    named = _named(folder, parts)
    written = _paths(folder, targets) | {n for n in named if PurePosixPath(n).name in targets}
    for cell in template:
        pictures = _PICTURE.findall(cell.source) if cell.kind != "code" else []
        named |= _paths(folder, set(map("".join, pictures)))
    modules = sorted(_imported(folder, _parts(template), PurePosixPath()))
    # What a helper reads is only reported: it may be the answers that it checks against.
    reported = set()
    for module in modules:
        text = (folder / module).read_text("utf-8-sig", "replace")
        inner = _parts([Cell(source=text)])
        modules += sorted(_imported(folder, inner, PurePosixPath(module).parent) - set(modules))
        reported |= _named(folder, inner)
    copied = {
        name: folder / name
        for name in sorted(named.union(modules) - written)
        if not name.startswith("/") and ".." not in name.split("/")
        if (folder / name).is_file() and not name.endswith(".ipynb")
    }
    left = sorted((named | reported) - copied.keys())
    left = [name for name in left if not any(key.startswith(f"{name}/") for key in copied)]
    return Data(copied, [n for n in left if n in written], [n for n in left if n not in written])


def _parts(cells: list[Cell]) -> list[ast.AST]:
    nodes = [node for c in cells if c.kind == "code" for node in source.parse(c.source)[0]]
    return [part for node in nodes for part in ast.walk(node)]


def _named(folder: Path, parts: list[ast.AST]) -> set[str]:
    return _paths(folder, set().union(*(_strings(p) for p in parts if isinstance(p, ast.Constant))))


def _paths(folder: Path, strings: set[str]) -> set[str]:
    """Those that exist, alone or as a folder and a name in it."""
    whole = {name for name in strings if _is_there(folder, name)}
    joined = {f"{first}/{second}" for first in whole for second in strings}
    return {str(PurePosixPath(name)) for name in whole | joined if _is_there(folder, name)}


def _imported(folder: Path, parts: list[ast.AST], package: PurePosixPath) -> set[str]:
    modules: list[PurePosixPath] = []
    for part in parts:
        match part:
            case ast.Import(names):
                modules += [PurePosixPath(*alias.name.split(".")) for alias in names]
            case ast.ImportFrom(module, names, level):
                base = [PurePosixPath(), package, *package.parents][level : level + 1]
                dotted = (module or "").split(".")
                modules += [each.joinpath(*dotted, a.name) for each in base for a in names]
    stems = {stem for module in modules for stem in (module, *module.parents) if stem.name}
    files = {name for stem in stems for name in (f"{stem}.py", f"{stem}/__init__.py")}
    return {name for name in files if (folder / name).is_file()}


def _is_there(folder: Path, name: str) -> bool:
    with suppress(OSError, ValueError):
        return bool(re.search(r"\w[/\\]?$", name)) and (folder / name).exists()
    return False


def _strings(node: ast.AST) -> set[str]:
    values = [part.value for part in ast.walk(node) if isinstance(part, ast.Constant)]
    return {value for value in values if isinstance(value, str)}


def _written(writers: list[ast.AST], parts: list[ast.AST]) -> set[str]:
    targets: list[ast.AST] = []
    for part in writers:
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
