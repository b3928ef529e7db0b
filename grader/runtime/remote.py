"""The test's view of a notebook: `student` and `reference`, and handles to what stays inside."""

import builtins
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from grader.agent.channel import Channel, Reference
from grader.agent.codec import CodecError
from grader.agent.errors import builtin_name, r_error_name
from grader.errors import Fault
from grader.runtime.box import POLL_SECONDS, Mishap
from grader.runtime.run import Run, Snapshot
from grader.submission.files import plain

_MAX_RECEIVED_BYTES = 600 * 2**20


class StudentError(Exception):
    """Code in a sandbox raised. Only `name` and `place` are fit for its student to read."""

    def __init__(self, name: str, text: str, place: Any, line: "Line") -> None:
        super().__init__(text)
        self.name = name
        self.place = place
        self.line = line


class OwnFault(BaseException):
    """Carries a Fault out of a test, past any `except Exception` of the author's."""


@contextmanager
def _unswallowable_faults() -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise OwnFault(str(fault)) from fault


class Undefined(StudentError, AttributeError):
    """A variable or attribute that the test asked for, by the name `wanted`, does not exist."""

    name: str
    wanted = ""


class _Unsized(StudentError, TypeError):
    """list() asks for a length first, and goes on without one only after a TypeError."""


class Handle(Reference):
    """It forwards neither == nor truth nor conversion, or an object could equal everything."""

    _channel: "Line"
    _name = ""

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._call("call", arguments, keywords)

    def _call(self, operation: str, arguments: Any, keywords: Any) -> Any:
        self._channel.called = self._name or self._channel.called
        return self._channel.request(operation, self, arguments, keywords)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._channel.fetch(name, "attribute", self)

    def __getitem__(self, key: Any) -> Any:
        return self._channel.request("item", self, key)

    def __len__(self) -> int:
        try:
            return self._channel.request("length", self)
        except StudentError as error:
            if error.name != "TypeError":
                raise
            raise _Unsized(error.name, str(error), error.place, error.line) from None

    def __iter__(self) -> Iterator[Any]:
        return iter(self._channel.request("items", self))

    def __bool__(self) -> NoReturn:
        raise TypeError(f"{self!r} is not data, and has no truth value")

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(f"{self!r} is not data, and cannot become an array")

    def __repr__(self) -> str:
        return f"<{plain(self._kind)} in the sandbox>"


class Line(Channel):
    """The channel to one fork, which lives for one test."""

    reference_type = Handle
    connection: socket.socket

    @_unswallowable_faults()
    def __init__(self, run: Callable[[], Run], stop: str) -> None:
        self._run = run()
        self._snapshot: Snapshot = self._run.snapshot(stop)
        self._received = 0
        self.box = self._snapshot.box
        # The notebook's function that the test called last, to name in messages.
        self.called = ""
        self.fetched: list[str] = []
        self.mishap: Mishap | None = None
        self.callback_errors: list[Exception] = []
        ours, theirs = socket.socketpair()
        ours.settimeout(POLL_SECONDS)
        super().__init__(ours)
        self._ended = False
        with theirs, suppress(OSError):
            socket.send_fds(self._snapshot.line, [b"!"], [theirs.fileno()])

    @property
    def reused(self) -> list[str]:
        return self._snapshot.reused

    def fetch(self, name: str, operation: str, *owner: Handle) -> Any:
        if not owner and name not in self.fetched:
            self.fetched.append(name)
        try:
            value = self.request(operation, *owner, name)
        except StudentError as error:
            if error.place or error.name not in ("undefined", "AttributeError"):
                raise
            missing = Undefined("AttributeError", f"{name} is not defined", None, self)
            missing.wanted = name
            raise missing from None
        if isinstance(value, Handle):
            value._name = name
        return value

    def request(self, operation: str, *arguments: Any) -> Any:
        if self.mishap:
            raise self.mishap
        try:
            return self._request(operation, arguments)
        except Mishap as mishap:
            # A mishap in the other sandbox passes through here too, and ends this test as well.
            self.mishap = mishap
            raise

    @_unswallowable_faults()
    def _request(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        try:
            if operation == "begin":
                self.box.lap()
            return super().request(operation, *arguments)
        except (EOFError, ConnectionError):
            raise self._death() from None

    def receive(self) -> tuple[str, Any]:
        try:
            return super().receive()
        except CodecError as error:
            raise self.box.mishap("garbled") from error

    def transfer(self, action: Any, view: memoryview) -> int:
        def attempt() -> int:
            try:
                return action(view)
            except TimeoutError:
                # The fork may have died and left its socket open in a child.
                if self._has_ended():
                    raise EOFError from None
                raise

        count = self.box.patiently(attempt)
        self._received += count if not view.readonly else 0
        if self._received > _MAX_RECEIVED_BYTES:
            raise self.box.mishap("flood")
        return count

    def _has_ended(self) -> bool:
        self._snapshot.line.settimeout(0)
        try:
            self._snapshot.line.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        except OSError:
            return True
        finally:
            self._snapshot.line.settimeout(POLL_SECONDS)
        return True

    def _ending(self) -> int:
        self._ended = True
        try:
            return int(self.box.patiently(lambda: self._snapshot.line.recv(4)))
        except (ValueError, OSError):
            self.box.ask("poll")
            raise self.box.mishap("died", -signal.SIGKILL) from None

    def _death(self) -> Mishap:
        self.box.ask("poll")
        return Mishap("died", self.box.limits, self._ending(), self.box.language)

    def serve(self, operation: str, arguments: list[Any]) -> Any:
        match operation, arguments:
            case "call", [Handle() as target, tuple(positional), dict(keywords)]:
                return target._call("relay", positional, keywords)
            case "call", [target, tuple(positional), dict(keywords)] if callable(target):
                return target(*positional, **keywords)
        raise TypeError("only a function that the test supplied can be called")

    def describe(self, error: BaseException) -> str:
        if not isinstance(error, Exception):
            raise error
        self.callback_errors = [*self.callback_errors[:4], error]
        name = error.name if isinstance(error, StudentError) else builtin_name(error)
        return name if hasattr(builtins, name) else "RuntimeError"

    def rebuild(self, description: Any) -> BaseException:
        match description:
            case {"name": str(name), "text": str(text), "place": place}:
                kind = getattr(builtins, name, None)
                is_builtin = isinstance(kind, type) and issubclass(kind, BaseException)
                known = is_builtin or name in ("undefined", "unsendable", "input")
                other = r_error_name(text) if self.box.language == "r" else "Exception"
                return StudentError(name if known else other, plain(text[-4000:]), place, self)
        return self.box.mishap("garbled")

    @_unswallowable_faults()
    def close(self) -> None:
        """The fork may turn out, only now, to have broken a limit."""
        self.connection.close()
        try:
            if not self.box.broken:
                self._run.sweep()
                if not self._ended:
                    self._ending()
        except Mishap as mishap:
            self.mishap = self.mishap or mishap


class Remote:
    """`student` or `reference`. Its attributes are the notebook's globals."""

    def __init__(self, open_line: Callable[[], Line]) -> None:
        self._open_line = open_line

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: str) -> Any:
        return self._open_line().fetch(name, "get")
