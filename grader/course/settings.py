"""Reads assignment.toml, and gives each mistake in it a line number."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from pydantic import ValidationError

from grader.errors import CourseError
from grader.model import Settings


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._text = path.read_text(encoding="utf-8-sig")
            self.settings = Settings.model_validate(tomllib.loads(self._text))
        except UnicodeError as error:
            raise CourseError(f"{path} is not UTF-8 text.") from error
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            number = line[1] if line else len(self._text.splitlines())
            raise CourseError(f"{path}:{number}: {error}") from error
        except ValidationError as error:
            # A misspelt key also makes the right one missing, and is the better thing to report.
            problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
            unknown = problem["type"] == "extra_forbidden"
            message = "there is no such setting" if unknown else problem["msg"].lower()
            raise self.error(problem["loc"], message) from error

    def error(self, location: Sequence[str | int], message: str) -> CourseError:
        lines, line, keys = self._text.splitlines(), 0, []
        for position, key in enumerate(location):
            if isinstance(key, str):
                following = location[position + 1 : position + 2]
                index = following[0] if following and isinstance(following[0], int) else 0
                pattern = re.compile(rf"^\s*\[+(\w+\.)*{re.escape(key)}\]|\b{re.escape(key)}\s*=")
                found = [n for n in range(line, len(lines)) if pattern.search(lines[n])]
                if position and lines[line].lstrip().startswith("[["):
                    ends = [n for n in range(line + 1, len(lines)) if lines[n] == lines[line]]
                    found = [n for n in found if not ends or n < ends[0]]
                line = found[min(index, len(found) - 1)] if found else line
                keys += [key] if key not in ("int", "float") else []
        return CourseError(f"{self.path}:{line + 1}: {'.'.join(keys)}: {message}")
