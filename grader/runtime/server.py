"""The warm server: imports an assignment's libraries once, then forks for each submission.

    grader ── marker (pytest; holds the tests)
       │         │ link          │ door, and the kernel's own sockets
    warm server ─┴ supervisor ───┴ kernel ── snapshot ── one fork for each test
                                   └──────────── confined ─────────────────────┘

It is started by exec with a clean environment, so its memory holds no test and no secret. It runs
on the assignment's Python, and needs only what any Python kernel has, and NumPy. Markers send
one byte and some sockets on its control socket. It ends when the last of them has closed that.
"""

import gc
import json
import os
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from grader.agent import procfs, semaphores
from grader.agent.interpreter import Interpreter, Unenforceable, Unusable
from grader.agent.kernel import run_kernel
from grader.agent.python import Python
from grader.agent.r import R
from grader.sandbox import folders, libc, paths
from grader.sandbox.confine import confine
from grader.sandbox.supervisor import Supervisor

FORBID, START = b"f", b"s"
_INTERPRETERS: dict[str, Callable[[dict[str, Any]], Interpreter]] = {"python": Python, "r": R}


def main() -> None:
    settings = json.load(sys.stdin)
    try:
        interpreter = _warm_up(settings)
        _serve(interpreter, settings, socket.socket(fileno=settings["control"]))
    except Unusable as problem:
        print(problem, file=sys.stderr)
    finally:
        with suppress(ChildProcessError):
            while True:
                os.wait()
        folders.remove(settings["root"])
        sys.stderr.flush()
    os._exit(0)


def _warm_up(settings: dict[str, Any]) -> Interpreter:
    gc.disable()
    interpreter = _INTERPRETERS[settings["language"]](settings)
    missing = interpreter.load(settings["modules"])
    if policy := settings["policy"]:
        policy["paths"] = paths.readable_paths(interpreter.prefixes, interpreter.libraries)
        semaphores.keep_out_of_shared_memory()
        procfs.serve_inherited_entries()
    readable = policy["paths"] if policy else []
    versions = dict(sorted(interpreter.versions.items()))
    hello = {"missing": missing, "packages": versions, "paths": readable}
    os.write(settings["hello"], json.dumps(hello).encode())
    os.close(settings["hello"])
    return interpreter


def _serve(interpreter: Interpreter, settings: dict[str, Any], control: socket.socket) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        order, descriptors, _, _ = socket.recv_fds(control, 1, 3)
        if not order:
            return
        with socket.socket(fileno=descriptors[0]) as link, suppress(OSError):
            request = json.loads(link.makefile("rb").readline())
            if order == FORBID:
                _reply(link, {"refused": _forbid(interpreter, request["bans"])})
            else:
                gc.freeze()
                _in_child(
                    _supervise, interpreter, settings, request, control, link, *descriptors[1:]
                )
        for descriptor in descriptors[1:]:
            os.close(descriptor)


def _forbid(interpreter: Interpreter, bans: list[str]) -> dict[str, str]:
    refused = {}
    for ban in bans:
        try:
            interpreter.forbid(ban)
        except Unenforceable as reason:
            refused[ban] = str(reason)
    return refused


def _reply(link: socket.socket, message: dict[str, Any]) -> None:
    link.sendall(json.dumps(message).encode() + b"\n")


def _in_child(work: Callable[..., None], *arguments: Any) -> int:
    process = os.fork()
    if process:
        return process
    try:
        work(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _supervise(
    interpreter: Interpreter,
    settings: dict[str, Any],
    request: dict[str, Any],
    control: socket.socket,
    link: socket.socket,
    door: int,
    progress: int,
) -> None:
    control.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    policy, user = settings["policy"], None
    if sys.platform == "linux":
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
    if policy and policy["users"]:
        first, count = policy["users"]
        user = first + os.getpid() % count
        folders.hand_over(request["box"], user)
    ours, theirs = socket.socketpair()
    kernel = _in_child(_become_kernel, interpreter, policy, request, user, theirs, door, progress)
    supervisor = Supervisor(kernel, request["box"], request["limits"])
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        theirs.close()
        os.close(door)
        problem, listeners, _, _ = socket.recv_fds(ours, 4096, 1)
        confined = problem == b"!"
        _reply(link, {"group": kernel} if confined else {"error": problem.decode() or "it died"})
        with suppress(OSError, SystemExit):
            supervisor.watch(link, listeners[0] if listeners else -1)
    finally:
        supervisor.clear_away()


def _become_kernel(
    interpreter: Interpreter,
    policy: dict[str, Any] | None,
    request: dict[str, Any],
    user: int | None,
    supervisor: socket.socket,
    door: int,
    progress: int,
) -> None:
    box = request["box"]
    try:
        os.setpgid(0, 0)
        # The system hangs up on a stopped group whose leader dies, as the kernel does in a sweep.
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        os.chdir(f"{box}/home")
        os.environ["HOME"] = f"{box}/home"
        os.environ["TMPDIR"] = tempfile.tempdir = f"{box}/tmp"
        sys.path.append("")
        nothing = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nothing, standard)
        _close_all_but(supervisor.fileno(), door, progress)
        listener = confine(policy, request["limits"], box, user) if policy else -1
    except OSError as error:
        supervisor.send(str(error).encode())
        return
    socket.send_fds(supervisor, [b"!"], [listener] * (listener >= 0))
    supervisor.close()
    if listener >= 0:
        os.close(listener)
    gc.enable()
    run_kernel(interpreter, request, socket.socket(fileno=door), progress)


def _close_all_but(*kept: int) -> None:
    """Points the others at /dev/null, since objects that still own their numbers may close them."""
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - {0, 1, 2, *kept}:
        os.dup2(0, descriptor, inheritable=False)
