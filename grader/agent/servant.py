"""Serves one test's requests, inside its own fork of the student's kernel."""

import builtins
import fcntl
import itertools
import os
import pkgutil
import shutil
import socket
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from typing import Any

from grader.agent.channel import Channel, Kept, Reference
from grader.agent.codec import CodecError
from grader.agent.errors import NoKeyboard, builtin_name, innermost_cell, readable_traceback
from grader.agent.lending import Borrower, Lender, Parameters
from grader.agent.seeds import seed_everything
from grader.agent.shell import Shell
from grader.agent.snapshot import only_this_process

MAX_ITEMS = 1_000_000
_servant: "Servant"


class Undefined(Exception):
    pass


class Callback(Reference):
    """A function or other object of the test's. All that it can do is be called."""

    _channel: "Servant"
    __name__ = __qualname__ = "function"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._channel.call_back(self, arguments, keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        return _find_callback, (self._number, self._kind)


def _find_callback(number: int, kind: str) -> Callback:
    return _servant.resolve([number, kind])


class Servant(Channel):
    reference_type = Callback
    connection: socket.socket

    def __init__(self, shell: Shell, connection: socket.socket) -> None:
        super().__init__(connection)
        self._shell = shell
        self._namespace: dict[str, Any] = shell.user_ns
        self._lock = threading.RLock()
        self._depth = 0
        self._borrower: Borrower | None = None

    def call_back(self, callback: Callback, arguments: Any, keywords: Any) -> Any:
        # The student's threads and worker processes share the one socket, so they take turns.
        with self._lock:
            fcntl.lockf(self.connection, fcntl.LOCK_EX)
            self._depth += 1
            try:
                return self.request("call", callback, arguments, keywords)
            finally:
                self._depth -= 1
                if not self._depth:
                    fcntl.lockf(self.connection, fcntl.LOCK_UN)

    def serve(self, operation: str, arguments: list[Any]) -> Any:
        with only_this_process():
            return getattr(self, f"do_{operation}")(*arguments)

    def describe(self, error: BaseException) -> dict[str, Any]:
        own: dict[type, str] = {
            Undefined: "undefined",
            CodecError: "unsendable",
            NoKeyboard: "input",
        }
        return {
            "name": own.get(type(error)) or builtin_name(error),
            "place": innermost_cell(traceback.walk_tb(error.__traceback__)),
            "text": "\n".join(readable_traceback(error)),
        }

    def rebuild(self, description: Any) -> BaseException:
        kind: type[Exception] = getattr(builtins, description)
        return kind.__new__(kind, "a function that the test supplied could not use its arguments")

    def do_begin(self, box: str, seed: int, forbid: list[str], rewind: list[str]) -> None:
        work_in_a_copy(box)
        seed_everything(seed)
        for name in rewind:
            self._namespace.update(self._shell.names.reused(name))
        self._shell.bans.begin(forbid)
        self._shell.figures.cell = None
        self._shell.outputs.take()
        self._shell.capture_streams()

    def do_swap(self, lenders: dict[str, Any]) -> list[Parameters]:
        self._borrower = Borrower(self._lock, self._shell.figures)
        return self._borrower.swap(self._namespace, lenders)

    def do_lend(self, names: list[str], parameters: list[Parameters]) -> Any:
        lent = list(zip(map(self.do_get, names), parameters, strict=True))
        return Lender(self._lock, self._shell.figures, lent).door

    def do_get(self, name: str) -> Any:
        if name not in self._namespace or self._namespace[name] is self._shell.user_ns_hidden.get(
            name, self
        ):
            raise Undefined(name)
        return self._namespace[name]

    def do_call(self, function: Any, arguments: Any, keywords: Any) -> Any:
        return self._shell.bans.call(function, arguments, keywords)

    do_relay = do_call

    def do_keep(self, function: Any, arguments: Any, keywords: Any) -> Kept:
        return Kept(self.do_call(function, arguments, keywords))

    def do_build(self, name: str, arguments: Any, keywords: Any) -> Kept:
        return Kept(pkgutil.resolve_name(name)(*arguments, **keywords))

    def do_attribute(self, value: Any, name: str) -> Any:
        return getattr(value, name)

    def do_item(self, value: Any, key: Any) -> Any:
        return value[key]

    def do_length(self, value: Any) -> int:
        return len(value)

    def do_items(self, value: Any) -> list[Any]:
        return list(itertools.islice(value, MAX_ITEMS))

    def do_run(self, source: str, name: str, arguments: Any) -> Any:
        scope: dict[str, Any] = {"__name__": "test"}
        exec("from __future__ import annotations\n" + source, scope)
        return scope[name](*arguments)

    def do_figures(self, cell: str | None) -> list[dict[str, Any]]:
        self._shell.figures.show()
        return self._shell.figures.drawn.get(cell, [])

    def do_report(self) -> dict[str, Any]:
        printed = "".join(content.get("text", "") for _, content in self._shell.outputs.take())
        inexact = bool(self._borrower and self._borrower.inexact)
        return {"breach": self._shell.bans.breach, "printed": printed[:4000], "inexact": inexact}


def work_in_a_copy(box: str) -> None:
    """What one test writes or deletes, the next does not see."""
    home, copy = f"{box}/home", f"{box}/test/home"
    os.makedirs(copy, exist_ok=True)
    os.environ["TMPDIR"] = tempfile.tempdir = f"{box}/test"
    with suppress(OSError):
        if os.listdir(home):
            shutil.copytree(home, copy, symlinks=True, dirs_exist_ok=True)
    with suppress(OSError):
        os.chdir(os.getcwd().replace(home, copy, 1))


def serve_test(shell: Shell, connection: socket.socket) -> None:
    global _servant
    _servant = Servant(shell, connection)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
    while True:
        _servant.answer(*_servant.receive())
