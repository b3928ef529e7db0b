"""Runs cells in a box's kernel with nbclient, under our own limits."""

import asyncio
import json
import logging
import time
from dataclasses import dataclass
from functools import cache
from typing import Any

import zmq
import zmq.asyncio
from jupyter_client.asynchronous.client import AsyncKernelClient
from nbclient import NotebookClient
from nbformat import NotebookNode

from grader.errors import Fault
from grader.runtime.box import POLL_SECONDS, Box
from grader.runtime.report import CellError
from grader.submission.files import plain

_MAX_MESSAGE_BYTES = 4 * 2**20
_MAX_OUTPUT_CHARACTERS = 10 * 2**20
_SHOWN_TYPES = ("text/plain", "text/html", "text/markdown", "text/latex")
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/svg+xml")


@dataclass(frozen=True)
class Reply:
    content: dict[str, Any]
    errors: list[CellError]
    outputs: list[dict[str, Any]]


@cache
def _context() -> zmq.asyncio.Context:
    context = zmq.asyncio.Context()
    # The student can replace the socket's file, so a lost connection must stay lost.
    context.setsockopt(zmq.RECONNECT_IVL, -1)
    context.setsockopt(zmq.MAXMSGSIZE, _MAX_MESSAGE_BYTES)
    context.setsockopt(zmq.RCVHWM, 32)
    return context


class _Client(NotebookClient):
    """Keeps only well-formed outputs, and only so many: the kernel's own caps are not trusted."""

    room = _MAX_OUTPUT_CHARACTERS
    reply: dict[str, Any]

    def process_message(self, msg: dict[str, Any], cell: Any, cell_index: int) -> Any:
        if msg["msg_type"] == "status":
            return super().process_message(msg, cell, cell_index)
        if self.room > 0 and (output := _as_output(msg["msg_type"], msg["content"])):
            self.room -= len(str(output)) + 1000
            cell.outputs.append(output)
        return None

    async def _check_raise_for_error(self, cell: Any, cell_index: int, exec_reply: Any) -> None:
        self.reply = exec_reply["content"]


def _as_output(kind: str, content: Any) -> dict[str, Any] | None:
    match kind, content:
        case "stream", {"name": "stdout" | "stderr" as name, "text": str(text)}:
            return {"output_type": kind, "name": name, "text": plain(text)}
        case "error", {"ename": str(name), "evalue": str(text), "traceback": list(lines)}:
            fields = {"ename": plain(name), "evalue": plain(text)}
            return {"output_type": kind, **fields, "traceback": [plain(str(x)) for x in lines]}
        case "display_data" | "execute_result", {"data": dict(data)}:
            known = [mime for mime in _SHOWN_TYPES + _PICTURE_TYPES if type(data.get(mime)) is str]
            count = {"execution_count": None} if kind == "execute_result" else {}
            shown = {mime: plain(data[mime]) for mime in known}
            return {"output_type": kind, "data": shown, "metadata": {}, **count}
    return None


class Kernel:
    def __init__(self, box: Box) -> None:
        self._box = box
        self._runner = asyncio.Runner()
        self._client = _Client(
            NotebookNode(cells=[None]),
            allow_errors=True,
            record_timing=False,
            iopub_timeout=3600,
            log=logging.Logger("nbclient", logging.CRITICAL),
        )
        self._connection = self._client.kc = AsyncKernelClient(
            context=_context(), transport="ipc", ip=box.address, shell_port=1, iopub_port=2
        )
        self._connection.session.key = b""
        self._connection.start_channels(stdin=False, hb=False, control=False)

    def execute(self, order: dict[str, Any], source: str = "") -> Reply:
        cell = NotebookNode(cell_type="code", source=f"{json.dumps(order)}\n{source}", metadata={})
        try:
            self._runner.get_loop().run_until_complete(self._execute(cell))
            content = self._client.reply
            errors = [
                CellError(
                    plain(error["name"])[:100], plain(error["text"])[:2000], int(error["line"])
                )
                for error in content.get("errors", [])
            ]
        except Fault:
            raise
        except Exception as error:
            raise self._box.mishap("garbled") from error
        self._box.lap()
        return Reply(content, errors, list(cell.outputs))

    async def _execute(self, cell: NotebookNode) -> None:
        task = asyncio.ensure_future(self._client.async_execute_cell(cell, 0, store_history=False))
        while not task.done():
            start = time.monotonic()
            await asyncio.wait([task], timeout=POLL_SECONDS)
            self._box.waited(time.monotonic() - start)
        task.result()

    def close(self) -> None:
        self._runner.get_loop().set_exception_handler(lambda *_: None)
        self._runner.close()
        for channel in (self._connection.shell_channel, self._connection.iopub_channel):
            channel.close()
