"""Health, metrics, and the files that pages load."""

from functools import cache
from pathlib import Path

import prometheus_client
from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CollectorRegistry, Gauge
from sqlalchemy import func, select

from grader.reports.pages import HTML_DIR
from grader.service import runs
from grader.service.errors import DiskFull, NotFound, Unavailable
from grader.service.tables import Run, State, Submission, now
from grader.web.access import Staff, TheService
from grader.web.routes.api import problems

router = APIRouter(tags=["operations"])
assets = APIRouter()

_FOLDER = Path(__file__).parents[1] / "static"
_STATIC = {path.name: path for path in (HTML_DIR / "style.css", *_FOLDER.iterdir())}
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@router.get("/healthz", responses=problems(503))
def health(service: TheService) -> dict[str, str]:
    """200 while uploads can be taken."""
    try:
        service.check_room()
    except DiskFull:
        raise Unavailable("The disk is full.") from None
    with service.database.read() as session:
        session.scalar(select(Run.id).limit(1))
    return {"status": "ok"}


@router.get("/metrics", response_class=PlainTextResponse, responses=problems(401, 403))
def metrics(service: TheService, _: Staff) -> Response:
    """Prometheus metrics, for staff."""
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, value: float | None) -> None:
        Gauge(f"grader_{name}", meaning, registry=registry).set(value or 0)

    with service.database.read() as session:
        for state in State:
            gauge(f"runs_{state}", f"Runs {state}", runs.count(session, Run.state == state))
        gauge("runs_faulted", "Runs that ended in a fault", runs.count(session, runs.FAULTED))
        blocked = runs.count(session, runs.UNFINISHED, Run.obstacle != "")
        gauge("runs_blocked", "Runs of assignments that cannot be graded here", blocked)
        gauge("submissions", "Receipts given", session.scalar(select(func.count(Submission.id))))
        oldest = session.scalar(select(func.min(Run.queued_at)).where(runs.UNFINISHED))
        wait = (now() - oldest).total_seconds() if oldest else 0
        gauge("longest_wait_seconds", "Age of the oldest unfinished run", wait)
    text = prometheus_client.generate_latest(registry) + prometheus_client.generate_latest()
    return Response(text, media_type="text/plain; version=0.0.4")


@assets.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _STATIC:
        raise NotFound("There is no such file.")
    media_type = _MEDIA_TYPES[_STATIC[name].suffix]
    return Response(_read(name), media_type=media_type, headers={"Cache-Control": "max-age=300"})


@cache
def _read(name: str) -> bytes:
    return _STATIC[name].read_bytes()
