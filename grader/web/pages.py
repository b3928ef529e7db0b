"""Making responses: pages, redirects and downloads."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote
from zoneinfo import available_timezones

from fastapi import Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response, StreamingResponse
from markupsafe import Markup

from grader.policy import Policy
from grader.reports.pages import environment
from grader.service.standing import REFUSAL
from grader.service.tables import now
from grader.submission.files import MAX_UPLOAD_BYTES
from grader.web import links
from grader.web.access import csrf_token


def _when(moment: datetime, policy: Policy | None = None, seconds: bool = False) -> Markup:
    local = (policy or Policy()).local(moment)
    clock = f"{local:%H:%M:%S}" if seconds or local.second else f"{local:%H:%M}"
    shown = f"{local:%a} {local.day} {local:%b %Y}, {clock} {local:%Z}"
    return Markup('<time datetime="{}">{}</time>').format(local.isoformat("T", "seconds"), shown)


def _for_input(moment: datetime | str | None, policy: Policy) -> str:
    if not isinstance(moment, datetime):
        return moment or ""
    return f"{policy.local(moment):%Y-%m-%dT%H:%M:%S}".removesuffix(":00")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


_TEMPLATES = environment(Path(__file__).parent / "html")
_TEMPLATES.filters.update(when=_when, for_input=_for_input, counted=counted)
_TEMPLATES.globals.update(
    now=now,
    links=links,
    timezones=cache(available_timezones),
    MAX_UPLOAD_BYTES=MAX_UPLOAD_BYTES,
    REFUSAL=REFUSAL,
)


def page(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    html = _TEMPLATES.get_template(template).render(
        user=getattr(request.state, "user", None),
        practice=getattr(request.state, "practice", False),
        csrf=csrf_token(request),
        done=request.session.pop("done", ""),
        **values,
    )
    return HTMLResponse(html.encode(errors="replace"), status)


def redirect(request: Request, path: str, done: str = "") -> RedirectResponse:
    """`done` is shown once, at the top of the next page."""
    if done:
        request.session["done"] = done
    return RedirectResponse(path, 303)


def download(name: str, data: bytes | Iterator[bytes]) -> Response:
    ascii_name = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{ascii_name}\"; filename*=UTF-8''{quote(name, safe='')}"
    respond: Any = Response if isinstance(data, bytes) else StreamingResponse
    return respond(
        data, media_type="application/octet-stream", headers={"Content-Disposition": disposition}
    )


def address(request: Request) -> str:
    """Where this service is, for links that leave it."""
    return str(request.app.state.service.config.url or request.base_url).rstrip("/")
