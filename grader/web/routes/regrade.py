"""Regrading a class, replaying one result, and comparing the students' code."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from grader.reports.exports import stream_zip
from grader.reports.similarity import side_by_side
from grader.service import comparisons, editions, regrade, runs, viewing
from grader.service.errors import NotFound
from grader.service.tables import State
from grader.service.terms import terms_of
from grader.web import links
from grader.web.access import Instructor, Staff, TheService
from grader.web.fields import Line
from grader.web.pages import counted, download, page, redirect

router = APIRouter(prefix="/staff")


@router.get("/assignments/{name}/regrade")
def show_regrade(request: Request, service: TheService, _: Instructor, name: str) -> Response:
    with service.database.read() as session:
        seen = regrade.preview(session, terms_of(session, service.assignment(name)))
        obstacle = service.broken.get(name) or viewing.obstacle(session, name)
        return page(request, "staff/regrade.html", terms=seen.terms, seen=seen, obstacle=obstacle)


@router.post("/assignments/{name}/regrade")
def start_regrade(request: Request, service: TheService, user: Instructor, name: str) -> Response:
    regrade.start(service, user, service.assignment(name))
    return redirect(request, links.assignment(name, "regrade"))


@router.post("/assignments/{name}/regrade/apply")
def apply_regrade(
    request: Request,
    service: TheService,
    user: Instructor,
    name: str,
    token: Annotated[Line, Form()],
) -> Response:
    seen = regrade.apply(service, user, service.assignment(name), token)
    done = f"The regrade is applied to {counted(len(seen.ready), 'submission')}."
    return redirect(request, links.assignment(name), done)


@router.get("/submissions/{id}/replay")
def replay(service: TheService, user: Instructor, id: str) -> Response:
    with service.database.read() as session:
        name = viewing.find(service, session, user, id).assignment
    editions.keep(service, service.assignment(name))
    with service.database.read() as session:
        files = list(editions.replay_files(session, viewing.find(service, session, user, id)))
    return download(f"replay-{id[:6]}.zip", stream_zip(files))


@router.get("/assignments/{name}/similarity")
def show_similarity(request: Request, service: TheService, _: Staff, name: str) -> Response:
    with service.database.read() as session:
        terms = terms_of(session, service.assignment(name))
        made = comparisons.latest(session, terms.assignment)
        pairs = comparisons.named_pairs(session, made) if made else []
        addresses = [f"/staff/submissions/{a}/beside/{b}" for a, b, _ in made.pairs] if made else []
        values = {"terms": terms, "made": made, "pairs": pairs, "addresses": addresses}
        return page(request, "staff/similarity.html", 200, **values)


@router.post("/assignments/{name}/similarity")
def compare(request: Request, service: TheService, user: Staff, name: str) -> Response:
    comparisons.compare(service, user, service.assignment(name))
    return redirect(request, links.assignment(name, "similarity"))


@router.get("/submissions/{id}/beside/{other}")
def show_pair(request: Request, service: TheService, user: Staff, id: str, other: str) -> Response:
    with service.database.read() as session:
        both = [viewing.find(service, session, user, each) for each in (id, other)]
        if any(each.run.state != State.DONE or not each.user for each in both):
            raise NotFound("Only students' graded work can be compared.")
        terms = terms_of(session, service.assignment(both[0].assignment))
        rows = side_by_side(terms.assignment, *(runs.result_of(session, e.run).cells for e in both))
        return page(request, "staff/pair.html", terms=terms, both=both, rows=rows)
