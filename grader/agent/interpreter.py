"""The one seam between languages: what the warm server and the kernel ask of Python and of R."""

import socket
from typing import Any, Protocol

from grader.agent.outputs import Outputs
from grader.agent.progress import Progress

INSTALL_R = (
    "On Debian or Ubuntu: apt-get install r-cran-irkernel."
    ' Elsewhere, install R, and in it run install.packages("IRkernel").'
)


class Unusable(Exception):
    """The interpreter lacks something. The text is for staff."""


class Unenforceable(Exception):
    """A ban cannot be watched. The text tells its author why."""


class Interpreter(Protocol):
    outputs: Outputs
    # Its own version, and those of the libraries that it has loaded.
    versions: dict[str, str]
    # What a sandbox must read besides the system and the warm server's Python: installations,
    # of which only the programs and libraries, and folders of packages.
    prefixes: list[str]
    libraries: list[str]

    def load(self, modules: list[str]) -> dict[str, str]:
        """In the warm server. Returns the modules that will not load, each with the reason."""

    def forbid(self, ban: str) -> None:
        """In the warm server. Readies a ban, or raises Unenforceable."""

    def start(self, request: dict[str, Any], progress: Progress) -> None:
        """In a new sandbox, before its first cell."""

    async def run_step(self, source: str, label: str, cell: str, go_on: bool) -> dict[str, Any]:
        """Runs a cell. Returns whether it `finished`, its `errors` and its last `value`."""

    def snapshot(self, line: socket.socket, door: socket.socket) -> dict[str, Any]:
        """Returns the `processes` that will serve `line`, and the `reused` functions."""
