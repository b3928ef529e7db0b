"""The settings in nbgrader_config.py that bear on marking. The file is read, and never run."""

import ast
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from grader.course.regions import CODE_STUB, TEXT_STUB
from grader.errors import CourseError
from grader.model import Record

_TIMED = ("Execute", "ExecutePreprocessor")
_OWNERS = {
    *_TIMED,
    "Autograde",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "ClearSolutions",
    "CourseDirectory",
    "IncludeHeaderFooter",
    "InstantiateTests",
}


class Config(Record):
    """The names, misspellings included, are nbgrader's."""

    source_directory: str = "source"
    directory_structure: str = "{nbgrader_step}/{student_id}/{assignment_id}"
    ignore: list[str] = ["*.pyc", "feedback"]
    include: list[str] = ["*"]
    exclude_overwriting: dict[str, list[str]] = {}
    header: str = ""
    footer: str = ""
    timeout: float | None = 30
    begin_solution_delimeter: str = Field(default="BEGIN SOLUTION", min_length=1)
    end_solution_delimeter: str = Field(default="END SOLUTION", min_length=1)
    begin_test_delimeter: str = Field(default="BEGIN HIDDEN TESTS", min_length=1)
    end_test_delimeter: str = Field(default="END HIDDEN TESTS", min_length=1)
    begin_mark_scheme_delimeter: str = Field(default="BEGIN MARK SCHEME", min_length=1)
    end_mark_scheme_delimeter: str = Field(default="END MARK SCHEME", min_length=1)
    autotest_delimiter: str = "AUTOTEST"
    code_stub: dict[str, str] = {}
    text_stub: str = TEXT_STUB[0]
    enforce_metadata: bool = True

    def stub(self, kind: str, language: str) -> list[str]:
        if kind != "code":
            return self.text_stub.split("\n")
        given = {key.lower(): text.split("\n") for key, text in self.code_stub.items()}
        usual = CODE_STUB if language == "python" else (CODE_STUB[0], 'stop("Not implemented")')
        return given.get(language, list(usual))


def read_config(root: Path) -> Config:
    path = root / "nbgrader_config.py"
    if not path.is_file():
        return Config()
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError as error:
        raise CourseError(f"{path}:{error.lineno}: {error.msg}") from error
    values: dict[str, Any] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Attribute(ast.Attribute(attr=owner), name)], value) if (
                owner in _OWNERS and name in Config.model_fields
            ):
                try:
                    values[name] = _constant(value)
                    Config(**values)
                except (ValueError, TypeError, ValidationError) as error:
                    raise CourseError(
                        f"{path}:{node.lineno}: {owner}.{name} cannot be read without running the"
                        " file. Write it as a plain value."
                    ) from error
    return Config(**values)


def _constant(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Attribute(ast.Attribute(attr="path"), "join"), parts):
            return "/".join(map(_constant, parts))
        case ast.Call(ast.Name("dict"), [], keywords):
            return {keyword.arg: _constant(keyword.value) for keyword in keywords}
    return ast.literal_eval(node)
