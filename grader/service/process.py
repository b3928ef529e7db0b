"""What a web process and a worker's process both need as they start."""

import logging
import signal
import sys
from contextlib import ExitStack

import structlog

from grader.course import find_course
from grader.marking import Engine
from grader.service.config import Config
from grader.service.core import Service
from grader.service.database import lock_folder
from grader.service.workers import working


def open_service(config: Config, stack: ExitStack) -> Service:
    """SIGTERM unwinds the stack. uvicorn raises it again, once it has stopped."""
    _set_up_logs()
    course = find_course(config.course)
    signal.signal(signal.SIGTERM, _stop)
    if not config.database:
        stack.enter_context(lock_folder(config.data))
    service = Service(config, course)
    stack.callback(service.database.close)
    return service


def start_grading(service: Service, stack: ExitStack) -> Engine:
    private = [] if service.database.shared else [service.config.data.resolve()]
    engine = stack.enter_context(Engine(jobs=service.config.workers, private=private))
    stack.enter_context(working(service, engine))
    return engine


def _stop(*_signal: object) -> None:
    # A second one must not cut the draining short.
    signal.signal(signal.SIGTERM, lambda *_: None)
    sys.exit(0)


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
