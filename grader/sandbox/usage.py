"""Measures what a sandbox uses. All its processes share one group, which they cannot leave."""

import os
import resource
import stat
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

_BLOCK = 4096


def members(group: int) -> list[int]:
    found = []
    for process in psutil.pids():
        with suppress(OSError):
            if os.getpgid(process) == group:
                found.append(process)
    return found


@dataclass
class Usage:
    processes: list[psutil.Process] = field(default_factory=list)
    cpu_seconds: float = 0
    resident: int = 0
    threads: int = 0

    def memory_exceeds(self, limit: int) -> bool:
        """Forks share most of their pages. Counting each page once is slow, so it comes second."""
        if self.resident <= limit:
            return False
        total = 0
        for process in self.processes:
            with suppress(psutil.Error):
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.uss)
        return total > limit

    def is_busy(self) -> bool:
        """Whether any thread is computing, or is waiting its turn for a core or the disk."""
        for process in self.processes:
            with suppress(psutil.Error):
                for thread in process.threads() if psutil.LINUX else ():
                    if psutil.Process(thread.id).status() in ("running", "disk-sleep"):
                        return True
                if process.status() == "running":
                    return True
        return False

    def deleted_bytes(self) -> int:
        """A file that is deleted but still open takes space that no folder shows."""
        sizes = {}
        for process in self.processes:
            with suppress(OSError):
                for entry in os.scandir(f"/proc/{process.pid}/fd"):
                    with suppress(OSError):
                        file = entry.stat()
                        if stat.S_ISREG(file.st_mode) and not file.st_nlink:
                            sizes[file.st_ino] = file.st_blocks * 512
        return sum(sizes.values())


def measure(group: int) -> Usage:
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    usage = Usage(cpu_seconds=ended.ru_utime + ended.ru_stime)
    for number in members(group):
        with suppress(psutil.Error):
            process = psutil.Process(number)
            with process.oneshot():
                usage.cpu_seconds += sum(process.cpu_times()[:4])
                usage.resident += process.memory_info().rss
                usage.threads += process.num_threads()
            usage.processes.append(process)
    return usage


def folder_bytes(folder: str, enough: int) -> int:
    """Stops counting at `enough`. A folder that cannot be measured counts as that much."""
    total, waiting = 0, [folder]
    while waiting and total < enough:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    with suppress(FileNotFoundError):
                        total += max(entry.stat(follow_symlinks=False).st_size, _BLOCK)
                        if entry.is_dir(follow_symlinks=False):
                            waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return enough
    return total
