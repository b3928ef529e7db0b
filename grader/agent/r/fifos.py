"""A pair of named pipes to one R process, which can stand in for a socket."""

import os
import select
import socket
from contextlib import suppress

_CHUNK = 1 << 16


class Fifos:
    def __init__(self, path: str) -> None:
        """Neither side waits to open its ends, whichever comes first."""
        self.path = path
        os.mkfifo(f"{path}.to-r")
        os.mkfifo(f"{path}.from-r")
        self._out = os.open(f"{path}.to-r", os.O_RDWR)
        self._in = os.open(f"{path}.from-r", os.O_RDONLY | os.O_NONBLOCK)
        os.set_blocking(self._in, True)

    def is_readable(self, seconds: float) -> bool:
        return bool(select.select([self._in], [], [], seconds)[0])

    def send(self, data: memoryview, /) -> int:
        return os.write(self._out, data)

    def recv_into(self, buffer: memoryview, /) -> int:
        return os.readv(self._in, [buffer])

    def pump(self, connection: socket.socket) -> None:
        """Passes bytes both ways until either end closes. The two never speak at once."""
        with suppress(OSError):
            while True:
                if self._in in select.select([self._in, connection.fileno()], [], [])[0]:
                    connection.sendall(data := os.read(self._in, _CHUNK))
                else:
                    os.write(self._out, data := connection.recv(_CHUNK))
                if not data:
                    return

    def close(self) -> None:
        os.close(self._in)
        os.close(self._out)
