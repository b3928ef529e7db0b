"""A Jupyter kernel around the warm server's interpreter.

It has one Python thread and touches its sockets only between cells, so it is safe to fork. The
first line of each request is JSON from the grader: how to run the cell, or an order to snapshot.
"""

import asyncio
import json
import logging
import socket
from typing import Any

import ipykernel
import zmq
from ipykernel.kernelbase import Kernel
from jupyter_client.session import Session
from zmq.eventloop.zmqstream import ZMQStream

from grader.agent.interpreter import Interpreter
from grader.agent.progress import Progress
from grader.agent.snapshot import next_socket

SHELL_PORT, IOPUB_PORT = 1, 2


class GradingKernel(Kernel):
    implementation = "grader"
    implementation_version = "1"
    banner = ""
    language_info = {"name": "python"}
    _execute_sleep = 0
    interpreter: Interpreter
    door: socket.socket

    async def do_execute(self, code: str, *_: Any, **__: Any) -> dict[str, Any]:
        order, _newline, source = code.partition("\n")
        step = json.loads(order)
        reply: dict[str, Any] = {"status": "ok", "execution_count": self.execution_count}
        if step.get("snapshot"):
            line = next_socket(self.door)
            assert line is not None
            return reply | self.interpreter.snapshot(line, self.door)
        reply |= await self.interpreter.run_step(source, **step)
        for kind, content in self.interpreter.outputs.take():
            self.send_response(self.iopub_socket, kind, content)
        return reply | {"errors": reply["errors"][:200]}

    def _publish_execute_input(self, *_: Any) -> None:
        """The grader knows what it sent."""


def _pack(content: Any) -> bytes:
    # Escaping keeps a lone surrogate in a student's output from stopping the reply.
    return json.dumps(content, default=str).encode()


def run_kernel(
    interpreter: Interpreter, request: dict[str, Any], door: socket.socket, progress: int
) -> None:
    interpreter.start(request, Progress(progress))
    asyncio.run(_serve(interpreter, request, door))


async def _serve(interpreter: Interpreter, request: dict[str, Any], door: socket.socket) -> None:
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
    requests, iopub = context.socket(zmq.ROUTER), context.socket(zmq.XPUB)
    requests.bind(f"ipc://{request['address']}-{SHELL_PORT}")
    iopub.bind(f"ipc://{request['address']}-{IOPUB_PORT}")
    door.send(b"!")
    # Waiting for the grader's subscription means that no output is published to nobody.
    iopub.recv()
    session = Session(key=b"", username="student")
    session.pack = _pack
    kernel = GradingKernel(
        session=session,
        shell_stream=ZMQStream(requests),
        iopub_socket=iopub,
        log=logging.Logger("kernel"),
    )
    if ipykernel.version_info < (7,):  # type: ignore[attr-defined]
        # These will not start without one, though nothing is ever sent to it.
        kernel.control_stream = ZMQStream(context.socket(zmq.ROUTER))
    kernel.interpreter, kernel.door = interpreter, door
    kernel.start()
    await asyncio.Event().wait()
