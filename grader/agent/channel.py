"""Requests and answers between a test and a fork of a kernel, over one stream socket.

A frame is two lengths and the codec's two parts. It holds [operation, arguments], ["return", value]
or ["raise", error]. Calls nest: while one side waits for an answer, it serves the other's requests.
An object that is not data stays with its owner, and the other side gets a Reference to it.
"""

import struct
from typing import Any, Protocol

from grader.agent import codec

_LENGTHS = struct.Struct("!II")


class Connection(Protocol):
    def send(self, data: memoryview, /) -> int: ...

    def recv_into(self, buffer: memoryview, /) -> int: ...


class Reference:
    def __init__(self, channel: "Channel", number: int, kind: str) -> None:
        self._channel = channel
        self._number = number
        self._kind = kind


class Channel:
    """Each side says how to serve a request, and how to describe and rebuild an exception."""

    reference_type: type[Reference] = Reference

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._shared: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}
        self._references: dict[int, Reference] = {}

    def serve(self, operation: str, arguments: list[Any]) -> Any:
        raise NotImplementedError

    def describe(self, error: BaseException) -> Any:
        raise NotImplementedError

    def rebuild(self, description: Any) -> BaseException:
        raise NotImplementedError

    def transfer(self, action: Any, view: memoryview) -> int:
        return action(view)

    def request(self, operation: str, *arguments: Any) -> Any:
        self._send([operation, list(arguments)])
        while True:
            kind, body = self.receive()
            if kind == "return":
                return body
            if kind == "raise":
                raise self.rebuild(body)
            self.answer(kind, body)

    def answer(self, operation: str, arguments: list[Any]) -> None:
        try:
            value = self.serve(operation, arguments)
            # What is only passed on keeps its type, such as a named tuple's, by staying here.
            only = ("builtins", "numpy", "pandas") if operation == "relay" else ()
            frame = codec.encode(["return", value], self._refer, only)
        except BaseException as error:
            frame = codec.encode(["raise", self.describe(error)], self._refer)
        self._write(*frame)

    def receive(self) -> tuple[str, Any]:
        structure, arrays = _LENGTHS.unpack(self._read(_LENGTHS.size))
        if structure > codec.MAX_STRUCTURE_BYTES or arrays > codec.MAX_ARRAY_BYTES:
            raise codec.CodecError("a message is too large")
        frame = memoryview(self._read(structure + arrays))
        message = codec.decode(bytes(frame[:structure]), frame[structure:], self.resolve)
        if type(message) is not list or len(message) != 2 or type(message[0]) is not str:
            raise codec.CodecError("a message is malformed")
        return message[0], message[1]

    def share(self, value: Any) -> int:
        number = self._numbers.setdefault(id(value), len(self._shared))
        self._shared[number] = value
        return number

    def resolve(self, reference: list[Any]) -> Any:
        match reference:
            case [int(number)]:
                return self._shared[number]
            case [int(number), str(kind)]:
                if number not in self._references:
                    self._references[number] = self.reference_type(self, number, kind[:100])
                return self._references[number]
        raise codec.CodecError("a reference is malformed")

    def _refer(self, value: Any) -> list[Any]:
        if issubclass(type(value), Reference) and value._channel is self:
            return [value._number]
        if type(value) is Kept:
            value = value.value
        return [self.share(value), type(value).__name__]

    def _send(self, message: list[Any]) -> None:
        self._write(*codec.encode(message, self._refer))

    def _write(self, structure: bytes, arrays: bytes) -> None:
        view = memoryview(_LENGTHS.pack(len(structure), len(arrays)) + structure + arrays)
        while view:
            view = view[self.transfer(self.connection.send, view) :]

    def _read(self, size: int) -> bytearray:
        data = bytearray(size)
        view = memoryview(data)
        while view:
            count = self.transfer(self.connection.recv_into, view)
            if not count:
                raise EOFError
            view = view[count:]
        return data


class Kept:
    """Sends a value as a reference, even if it is data."""

    def __init__(self, value: Any) -> None:
        self.value = value
