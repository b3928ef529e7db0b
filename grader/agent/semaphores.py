"""Gives multiprocessing its locks without /dev/shm, which every sandbox would share."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.heap
from typing import Any

_NamedSemaphore: Any = _multiprocessing.SemLock


def keep_out_of_shared_memory() -> None:
    libc = ctypes.CDLL(None)
    pages: list[mmap.mmap] = []

    class UnnamedSemaphore:
        SEM_VALUE_MAX = _NamedSemaphore.SEM_VALUE_MAX
        _rebuild = _NamedSemaphore._rebuild

        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
            # A forked child inherits the page, which is all that the name was for.
            pages.append(mmap.mmap(-1, mmap.PAGESIZE))
            address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
            libc.sem_init(ctypes.c_void_p(address), 1, value)
            return _NamedSemaphore._rebuild(address, kind, maxvalue, None)

    vars(_multiprocessing)["SemLock"] = UnnamedSemaphore
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
