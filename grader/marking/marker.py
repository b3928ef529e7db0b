"""A marker: the trusted process that holds one assignment's tests and drives its sandboxes.

The engine sends it (method, arguments) and gets ("ok", value) or ("error", exception) back. Both
ends are ours, so these are pickles. What came from a sandbox is checked before it goes into one.
"""

import os
import resource
import socket
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import NoReturn

from grader.errors import CourseError, Fault, GraderError
from grader.marking.runner import Runner
from grader.runtime.box import Launcher, Mishap

# If a sandbox finds a way to flood this process, it ends, and the machine is spared.
_MAX_MEMORY = 4 << 30


def _serve(engine: Connection, marker: Runner) -> NoReturn:
    while True:
        method, arguments = engine.recv()
        try:
            engine.send(("ok", getattr(marker, method)(*arguments)))
        except GraderError as error:
            engine.send(("error", error))
        except (Exception, Mishap):
            engine.send(("error", Fault(traceback.format_exc())))


def _end_with_the_engine() -> None:
    # Its end of our standard input closes however it dies. Each supervisor then clears up.
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))
    threading.Thread(target=_end_with_the_engine, daemon=True).start()
    engine, control = Connection(int(sys.argv[1])), socket.socket(fileno=int(sys.argv[2]))
    assignment, root = engine.recv()
    launcher = Launcher(control, root, assignment.limits)
    if assignment.masters:
        _serve(engine, Runner(assignment, launcher))
    # Importing pytest takes as long as marking several such notebooks.
    from grader.marking.examiner import Examiner
    from grader.marking.suite import Suite

    try:
        Suite(
            assignment, lambda suite: _serve(engine, Examiner(assignment, launcher, suite))
        ).open()
    except CourseError as error:
        while engine.recv():
            engine.send(("error", error))


if __name__ == "__main__":
    # These mean that the engine has gone.
    with suppress(EOFError, ConnectionError):
        main()
