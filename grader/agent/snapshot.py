"""A frozen copy of the kernel, which forks once for each test.

The grader sends it a socket for every test. The fork serves that test on the socket, and the
snapshot reports how the fork ended.
"""

import gc
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import _exit, fork, getpid


@contextmanager
def only_this_process() -> Iterator[None]:
    """A child of student code's own fork must not come back here and answer for its parent."""
    process = getpid()
    try:
        yield
    finally:
        if getpid() != process:
            _exit(0)


def next_socket(source: socket.socket) -> socket.socket | None:
    _, descriptors, _, _ = socket.recv_fds(source, 1, 1)
    return socket.socket(fileno=descriptors[0]) if descriptors else None


def take_snapshot(
    line: socket.socket, door: socket.socket, serve: Callable[[socket.socket, socket.socket], int]
) -> int:
    """`serve` takes a test's socket and the line, and returns the exit code of the test's fork."""
    if process := fork():
        line.close()
        return process
    try:
        door.close()
        # A collection in a fork would touch, and so copy, every page that holds an object.
        gc.freeze()
        while connection := next_socket(line):
            line.send(b"%4d" % serve(connection, line))
    finally:
        _exit(0)
