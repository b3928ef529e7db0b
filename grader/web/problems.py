"""Each error as a status and a sentence: JSON for scripts, and a page for people."""

import errno
from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from grader.errors import GraderError
from grader.lms.table import BadTable
from grader.service import errors
from grader.service.rubrics import Outdated
from grader.web.pages import page

log = structlog.get_logger()

_STATUSES = {
    errors.NotSignedIn: 401,
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    Outdated: 409,
    errors.Invalid: 422,
    BadTable: 422,
    errors.TooMany: 429,
    errors.DiskFull: 507,
    errors.Unavailable: 503,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "30"}}
_TITLES = {401: "Sign in", 403: "Not allowed", 404: "Not found"}
# Any other error's text may hold paths, or lines of hidden tests.
_OUR_FAULT = "The server could not do that, and nothing was stored. Try again, or tell the staff."


def install(app: FastAPI) -> None:
    for kind in (GraderError, HTTPException, RequestValidationError, OperationalError):
        app.add_exception_handler(kind, respond)


def respond(request: Request, error: Exception) -> Response:
    status, message = explain(error)
    headers = getattr(error, "headers", None) or _HEADERS.get(status, {})
    if request.scope["path"].startswith(("/api/", "/healthz", "/metrics")):
        return JSONResponse({"detail": message}, status, headers)
    oidc = bool(request.app.state.service.config.oidc_issuer)
    title = _TITLES.get(status, "That did not work")
    template = "sign_in.html" if status == 401 else "problem.html"
    response = page(request, template, status, title=title, problem=message, oidc=oidc)
    response.headers.update(headers)
    return response


def explain(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        return 422, in_words(error.errors())
    if isinstance(error, HTTPException):
        # A large upload is written to a temporary file while its form is being read.
        if getattr(error.__cause__, "errno", None) not in (errno.ENOSPC, errno.EDQUOT):
            return error.status_code, error.detail or HTTPStatus(error.status_code).phrase
        error = errors.DiskFull()
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error)
    log.error("request failed", exc_info=error)
    return 503 if isinstance(error, GraderError | OperationalError) else 500, _OUR_FAULT


def in_words(mistakes: Sequence[Any]) -> str:
    """Pydantic's errors as sentences."""
    sentences = []
    for mistake in mistakes[:5]:
        names = [part for part in mistake["loc"] if isinstance(part, str) and part != "body"]
        field = " ".join(names).replace("_", " ").capitalize() or "The request"
        sentences.append(f"{field}: {mistake['msg'].removeprefix('Value error, ')}.")
    return " ".join(sentences).encode(errors="replace").decode()
