"""A frozen copy of the kernel, which forks once for each test.

The grader sends it a socket for every test. The fork serves that test on the socket, and the
snapshot reports how the fork ended.
"""

import gc
import os
import socket
from os import _exit, fork, waitpid
from typing import Any, NoReturn

from grader.agent.servant import serve_test
from grader.agent.shell import Shell


def _next_socket(source: socket.socket) -> socket.socket | None:
    _, descriptors, _, _ = socket.recv_fds(source, 1, 1)
    return socket.socket(fileno=descriptors[0]) if descriptors else None


def take_snapshot(shell: Shell, door: socket.socket) -> dict[str, Any]:
    line = _next_socket(door)
    assert line is not None
    reused = [name for name in shell.names.asked_for if shell.names.reused(name)]
    process = fork()
    if not process:
        door.close()
        _fork_for_tests(shell, line)
    line.close()
    return {"process": process, "reused": reused}


def _fork_for_tests(shell: Shell, line: socket.socket) -> NoReturn:
    try:
        # A collection in a fork would touch, and so copy, every page that holds an object.
        gc.freeze()
        while connection := _next_socket(line):
            process = fork()
            if not process:
                line.close()
                serve_test(shell, connection)
                break
            connection.close()
            try:
                ending = os.waitstatus_to_exitcode(waitpid(process, 0)[1])
            except ChildProcessError:
                ending = 0
            line.send(b"%4d" % ending)
    finally:
        _exit(0)
