"""Starting and stopping the service."""

import fcntl
import gc
import ipaddress
import logging
import os
import signal
import socket
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import structlog
import uvicorn

from grader.course import find_course
from grader.errors import SetupError, UsageError
from grader.marking import Engine
from grader.service import accounts
from grader.service.config import Config
from grader.service.core import Service
from grader.service.database import make_private_folder
from grader.service.workers import Workers
from grader.web.app import create_app

log = structlog.get_logger()

_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afs", "lustre", "ceph", "gpfs", "9p", "fuse.")


def serve(config: Config) -> None:
    _set_up_logs()
    course = find_course(config.course)
    # uvicorn raises a signal again once it has stopped, and the workers must still be put away.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        listener = stack.enter_context(_bind(config))
        config = config.model_copy(update={"port": listener.getsockname()[1]})
        make_private_folder(config.data)
        _lock(config.data, stack)
        service = Service(config, course)
        stack.callback(service.database.close)
        with service.database.write() as session:
            practice = service.in_practice_mode(session)
            _check_reach(config, practice, listener.getsockname()[0])
            link = accounts.first_instructor_link(session)
        if kind := network_file_system(config.data):
            log.warning(f"{config.data} is on {kind}, where SQLite can lose data; use a local disk")
        if config.workers != 0:
            private = [config.data.resolve()]
            engine = stack.enter_context(Engine(jobs=config.workers, private=private))
            stack.enter_context(Workers(service, engine))
        settings = uvicorn.Config(
            create_app(service),
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        listener.listen(settings.backlog)
        _greet(config, practice, link)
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


def _lock(folder: Path, stack: ExitStack) -> None:
    lock = os.open(folder / "serve.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    stack.callback(os.close, lock)
    try:
        # Unlike flock, this is not inherited, so no child of a killed service can keep it.
        fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        raise SetupError(f"Another grader serve is already using {folder}.") from None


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


def _greet(config: Config, practice: bool, link: str | None) -> None:
    lines = [f"Serving on {config.address}/ with its data in {config.data}"]
    if practice:
        lines.append("Practice mode: with no roster, whoever can reach it may upload.")
    if link:
        lines.append(f"Sign in as the instructor (works once): {config.address}/sign-in/{link}")
    print("\n".join(lines), flush=True)


def _set_up_logs() -> None:
    """One JSON object a line, or plain lines on a terminal. Libraries' warnings go the same way."""
    shared: list[structlog.typing.Processor] = [
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    plain = structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)
    renderer = plain if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(renderer, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[handler], force=True)
    logging.getLogger("grader").setLevel(logging.INFO)
    structlog.configure(
        processors=[*shared, structlog.stdlib.ProcessorFormatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
