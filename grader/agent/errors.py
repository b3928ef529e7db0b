"""Where in the student's cells something happened."""

import builtins
import traceback
from collections.abc import Iterable
from types import FrameType

# Cells are compiled under this prefix and their label.
CELL_FILE = "<notebook> "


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


def readable_traceback(error: BaseException) -> list[str]:
    """Python's account of it, from the first frame in a cell on."""
    frames = error.__traceback__
    while frames and not frames.tb_frame.f_code.co_filename.startswith(CELL_FILE):
        frames = frames.tb_next
    lines = traceback.format_exception(type(error), error, frames, limit=-12, chain=False)
    return [line.replace(CELL_FILE, "").rstrip()[:2000] for line in lines]
