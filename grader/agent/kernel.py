"""A Jupyter kernel around the warm server's shell.

It has one Python thread and touches its sockets only between cells, so it is safe to fork. The
first line of each request is JSON from the grader: how to run the cell, or an order to snapshot.
"""

import asyncio
import builtins
import getpass
import json
import logging
import socket
from typing import Any

import zmq
from ipykernel.kernelbase import Kernel
from jupyter_client.session import Session
from zmq.eventloop.zmqstream import ZMQStream

from grader.agent.progress import Progress
from grader.agent.seeds import seed_everything
from grader.agent.shell import Shell, refuse_input
from grader.agent.snapshot import take_snapshot

SHELL_PORT, IOPUB_PORT = 1, 2


class GradingKernel(Kernel):
    implementation = "grader"
    implementation_version = "1"
    banner = ""
    language_info = {"name": "python"}
    _execute_sleep = 0
    ipython: Shell
    door: socket.socket

    async def do_execute(self, code: str, *_: Any, **__: Any) -> dict[str, Any]:
        order, _newline, source = code.partition("\n")
        step = json.loads(order)
        reply: dict[str, Any] = {"status": "ok", "execution_count": self.execution_count}
        if step.get("snapshot"):
            return {**reply, **take_snapshot(self.ipython, self.door)}
        reply["finished"] = await self.ipython.run_step(source, **step)
        for kind, content in self.ipython.outputs.take():
            self.send_response(self.iopub_socket, kind, content)
        return {**reply, "errors": self.ipython.errors[:200], "value": self.ipython.last_value}

    def _publish_execute_input(self, *_: Any) -> None:
        """The grader knows what it sent."""


def _pack(content: Any) -> bytes:
    # Escaping keeps a lone surrogate in a student's output from stopping the reply.
    return json.dumps(content, default=str).encode()


def run_kernel(shell: Shell, request: dict[str, Any], door: socket.socket, progress: int) -> None:
    shell.progress = Progress(progress)
    shell.names.asked_for = request["functions"]
    shell.capture_streams()
    builtins.input = getpass.getpass = refuse_input
    seed_everything(request["seed"])
    asyncio.run(_serve(shell, request, door))


async def _serve(shell: Shell, request: dict[str, Any], door: socket.socket) -> None:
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
    kernel.ipython, kernel.door = shell, door
    kernel.start()
    await asyncio.Event().wait()
