"""Which statement of a cell is running, kept in a file that outlives the kernel."""

import os
import struct
import time

# The running statement's line and start, then the line and duration of the longest so far.
_RECORD = struct.Struct("IdId")


class Progress:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.new_cell()

    def new_cell(self) -> None:
        self.line, self._start, self._longest = 0, 0.0, (0, 0.0)

    def move_to(self, line: int) -> None:
        """0 means that no statement is running."""
        now = time.monotonic()
        if self.line and now - self._start > self._longest[1]:
            self._longest = self.line, now - self._start
        self.line, self._start = line, now
        os.pwrite(self._descriptor, _RECORD.pack(line, now, *self._longest), 0)


def suspect_line(descriptor: int, gradual: bool) -> int:
    """A limit is reached gradually, and may be noticed late, so the longest statement answers."""
    record = os.pread(descriptor, _RECORD.size, 0).ljust(_RECORD.size, b"\0")
    line, start, longest, duration = _RECORD.unpack(record)
    return longest if gradual and (not line or duration > time.monotonic() - start) else line
