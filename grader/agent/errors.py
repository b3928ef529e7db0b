"""Where in the student's cells something happened."""

import builtins
import traceback
from collections.abc import Iterable
from types import FrameType

# Cells are compiled under this prefix and their label.
CELL_FILE = "<notebook> "

# R's errors have no classes to name. Any other text of theirs could hold a test's data.
_R_COMPLAINTS = (
    "$ operator is invalid for atomic vectors",
    "argument is of length zero",
    "arguments imply differing number of rows",
    "cannot take a sample larger than the population",
    "incorrect number of dimensions",
    "incorrect number of subscripts",
    "infinite recursion",
    "invalid subscript type",
    "is missing, with no default",
    "missing value where TRUE/FALSE needed",
    "non-conformable",
    "non-numeric argument",
    "number of items to replace",
    "replacement has length zero",
    "requires numeric/complex matrix/vector arguments",
    "singular",
    "subscript out of bounds",
    "the condition has length > 1",
    "undefined columns selected",
    "unused argument",
)


class NoKeyboard(EOFError):
    pass


def innermost_cell(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int] | None:
    """The label and line of the last frame that belongs to a cell."""
    places = [
        (frame.f_code.co_filename.removeprefix(CELL_FILE), line)
        for frame, line in frames
        if frame.f_code.co_filename.startswith(CELL_FILE)
    ]
    return places[-1] if places else None


def builtin_name(error: BaseException) -> str:
    kinds = type(error).__mro__
    return next(kind.__name__ for kind in kinds if getattr(builtins, kind.__name__, None) is kind)


def r_error_name(text: str) -> str:
    return next((f'an error ("{each}")' for each in _R_COMPLAINTS if each in text), "an error")


def readable_traceback(error: BaseException) -> list[str]:
    """Python's account of it, from the first frame in a cell on."""
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith(CELL_FILE):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames, limit=-12, chain=False)
    return [line.replace(CELL_FILE, "").rstrip()[:2000] for line in lines]
