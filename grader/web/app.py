from importlib.metadata import version

from fastapi import Depends, FastAPI

from grader.service.core import Service
from grader.web import middleware, problems
from grader.web.access import refuse_forgeries
from grader.web.routes import (
    api,
    marking,
    moderation,
    operations,
    people,
    regrade,
    sign_in,
    staff,
    staff_api,
    student,
    transfer,
)

_WITH_PAGES = student, sign_in, staff, people, marking, moderation, regrade, transfer
PAGES = [*(module.router for module in _WITH_PAGES), operations.assets]


def create_app(service: Service) -> FastAPI:
    app = FastAPI(
        title="grader",
        version=version("grader"),
        # FastAPI's own viewers load their scripts from other hosts.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(refuse_forgeries)],
    )
    app.state.service = service
    for router in (api.router, staff_api.router, operations.router):
        app.include_router(router)
    for router in PAGES:
        app.include_router(router, include_in_schema=False)
    problems.install(app)
    app.add_middleware(middleware.Guard)
    app.add_middleware(middleware.Cookie, service=service)
    return app
