"""What is done to every request: the cookie, the size limit, security headers and the log."""

import hashlib
import time

import structlog
from prometheus_client import Histogram
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from grader.service.accounts import LIFETIMES
from grader.service.core import Service
from grader.service.intake import TOO_LARGE
from grader.service.tables import TokenKind
from grader.submission.files import MAX_UPLOAD_BYTES
from grader.web import problems

log = structlog.get_logger()

REQUEST_SECONDS = Histogram("grader_request_seconds", "Time to answer", ["route", "status"])

# The margin is for the form's own framing.
_MAX_WITH_FILES = MAX_UPLOAD_BYTES + 2**16
_MAX_WITHOUT_FILES = 2**20
MAX_DOWNLOAD_BYTES = 4 * 2**30
# A form is read before anyone's role is, so the cookie says who may send a class's download.
MAY_IMPORT = "may_import"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; frame-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def _is_https(scope: Scope) -> bool:
    return scope["scheme"] == "https" or scope["app"].state.service.config.address[:6] == "https:"


class Cookie:
    """A signed cookie, which is Secure whenever the service is reached over HTTPS."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        key = service.cookie_key
        # Cookies ignore ports, so two courses on one host need different names.
        name = f"grader-{hashlib.sha256(key.encode()).hexdigest()[:8]}"
        age = int(LIFETIMES[TokenKind.SESSION].total_seconds())
        self._plain = SessionMiddleware(app, key, name, age)
        self._secure = SessionMiddleware(app, key, f"__Host-{name}", age, https_only=True)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        secure = scope["type"] == "http" and _is_https(scope)
        await (self._secure if secure else self._plain)(scope, receive, send)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, status = Request(scope), time.monotonic(), 0

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "no-store")
                if _is_https(scope):
                    headers["Strict-Transport-Security"] = "max-age=31536000"
            await send(message)

        try:
            await self._app(scope, _limited(request, receive), send_with_headers)
        except Exception as error:
            if status:
                raise
            await problems.respond(request, error)(scope, receive, send_with_headers)
        finally:
            _report(request, status, time.monotonic() - started)


def _limited(request: Request, receive: Receive) -> Receive:
    has_files = request.headers.get("content-type", "").lower().startswith("multipart/")
    limit = _MAX_WITH_FILES if has_files else _MAX_WITHOUT_FILES
    refusal = HTTPException(413, TOO_LARGE if has_files else "The request is larger than 1 MB.")
    if has_files and request.scope["path"].endswith("/import") and request.session.get(MAY_IMPORT):
        limit = MAX_DOWNLOAD_BYTES
        refusal = HTTPException(
            413, f"The download is over {limit // 2**30} GB. Split it in parts."
        )
    declared, received = request.headers.get("content-length", ""), 0

    async def receive_within_limit() -> Message:
        nonlocal received
        if declared.isdecimal() and int(declared) > limit:
            raise refusal
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise refusal
        return message

    return receive_within_limit


def _report(request: Request, status: int, seconds: float) -> None:
    # The route's pattern, never the path, which may hold a sign-in link or a submission's id.
    pattern = getattr(request.scope.get("route"), "path", None)
    route = f"{request.method} {pattern}" if pattern and status != 405 else "other"
    REQUEST_SECONDS.labels(route, status).observe(seconds)
    if request.method not in ("GET", "HEAD") or status >= 400:
        user = getattr(request.state, "user", None)
        log.info(
            "request", route=route, status=status, user=user and user.id, seconds=round(seconds, 3)
        )
