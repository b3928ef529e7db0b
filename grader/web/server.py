"""Starting and stopping the service."""

import gc
import ipaddress
import socket
from contextlib import ExitStack
from pathlib import Path

import psutil
import structlog
import uvicorn

from grader.errors import SetupError, UsageError
from grader.service import accounts
from grader.service.config import Config
from grader.service.process import open_service, start_grading
from grader.web.app import create_app

log = structlog.get_logger()

_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afs", "lustre", "ceph", "gpfs", "9p", "fuse.")


def serve(config: Config) -> None:
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(config))
        config = config.model_copy(update={"port": listener.getsockname()[1]})
        service = open_service(config, stack)
        with service.database.write() as session:
            practice = service.in_practice_mode(session)
            _check_reach(config, practice, listener.getsockname()[0])
            link = accounts.first_instructor_link(session)
        if config.database:
            from grader.service.cluster import announcing

            stack.enter_context(announcing(service))
        elif kind := network_file_system(config.data):
            log.warning(f"{config.data} is on {kind}, where SQLite can lose data; use a local disk")
        if config.workers != 0:
            start_grading(service, stack)
        settings = uvicorn.Config(
            create_app(service),
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        listener.listen(settings.backlog)
        _greet(config, service.database if config.database else config.data, practice, link)
        # Loaded now, or every request of the first rush would load them for itself.
        service.assignments()
        # Full collections would otherwise walk every imported module, in the middle of requests.
        gc.freeze()
        uvicorn.Server(settings).run([listener])


def network_file_system(folder: Path) -> str | None:
    mounts = psutil.disk_partitions(all=True)
    above = [mount for mount in mounts if folder.resolve().is_relative_to(mount.mountpoint)]
    kind = max(reversed(above), key=lambda mount: len(mount.mountpoint)).fstype if above else ""
    return kind if kind.startswith(_NETWORK_FILE_SYSTEMS) else None


def _bind(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    # Without the protocol's number asyncio leaves Nagle's delay on, at 40 ms a response.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((config.host, config.port))
    except OSError as error:
        listener.close()
        where = f"{config.host}, port {config.port}"
        raise SetupError(f"Cannot listen on {where}: {error.strerror}.") from None
    return listener


def _check_reach(config: Config, practice: bool, bound_to: str) -> None:
    beyond_loopback = not ipaddress.ip_address(bound_to).is_loopback
    if practice and (beyond_loopback or config.url) and not config.open_to_all:
        raise UsageError(
            f"There is no sign-in yet, so anyone who can reach {config.address} could run code "
            "here and see marks. Import a roster first (grader roster FILE), set up OpenID "
            "Connect, or add --open-to-all."
        )
    if beyond_loopback and not config.address.startswith("https:"):
        log.warning("without TLS, sign-in links and marks cross the network in the clear")


def _greet(config: Config, data: object, practice: bool, link: str | None) -> None:
    lines = [f"Serving on {config.address}/ with its data in {data}"]
    if practice:
        lines.append("Practice mode: with no roster, whoever can reach it may upload.")
    if link:
        lines.append(f"Sign in as the instructor (works once): {config.address}/sign-in/{link}")
    print("\n".join(lines), flush=True)
