"""Who is asking, and whether they may. Each route asks for one of the roles defined here."""

import secrets
from datetime import datetime
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from grader.service import accounts
from grader.service.core import Service
from grader.service.errors import NotAllowed, NotSignedIn
from grader.service.tables import Role, TokenKind, User, now

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def csrf_token(request: Request) -> str:
    secret = request.session.get("secret")
    return accounts.digest(f"csrf:{secret}") if secret else ""


async def refuse_forgeries(request: Request, bearer: Bearer) -> None:
    """Runs before every route. A cookie alone is never enough to change anything."""
    if request.method in ("GET", "HEAD") or bearer:
        return
    if _is_from_another_site(request):
        raise NotAllowed("That request came from another site, so it was not carried out.")
    if expected := csrf_token(request):
        sent = request.headers.get("x-csrf-token") or (await request.form()).get("csrf")
        if not secrets.compare_digest(str(sent).encode(errors="replace"), expected.encode()):
            raise NotAllowed("That form is out of date, so nothing was done. Reload it and retry.")


def _is_from_another_site(request: Request) -> bool:
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    # Browsers send that header only over HTTPS and to localhost.
    origin = request.headers.get("origin")
    ours = (request.headers.get("host"), urlsplit(request.app.state.service.config.address).netloc)
    return origin is not None and origin.partition("://")[2] not in ours


async def _service(request: Request) -> Service:
    return request.app.state.service


async def _arrival() -> datetime:
    return now()


TheService = Annotated[Service, Depends(_service)]
# When the last byte came in. As a route's first parameter, it is read before any wait for a thread.
Arrival = Annotated[datetime, Depends(_arrival)]


def _anyone(request: Request, service: TheService, bearer: Bearer) -> User | None:
    user = None
    with service.database.read() as session:
        if bearer:
            user = accounts.holder(session, bearer.credentials, TokenKind.API)
        elif secret := request.session.get("secret"):
            user = accounts.holder(session, secret, TokenKind.SESSION)
        request.state.practice = service.in_practice_mode(session)
    if bearer and not user:
        raise NotSignedIn("That API token is wrong, revoked or out of date.")
    request.state.user = user
    return user


Anyone = Annotated[User | None, Depends(_anyone)]


async def _signed_in(user: Anyone) -> User:
    if user is None:
        raise NotSignedIn("You need to sign in first.")
    return user


SignedIn = Annotated[User, Depends(_signed_in)]


async def _uploader(request: Request, user: Anyone) -> User | None:
    return user if request.state.practice else await _signed_in(user)


async def _staff(user: SignedIn) -> User:
    if not user.is_staff:
        raise NotAllowed("This is for the course staff.")
    return user


async def _instructor(user: SignedIn) -> User:
    if user.role != Role.INSTRUCTOR:
        raise NotAllowed("This is for instructors.")
    return user


# Anyone in practice mode, and otherwise whoever is signed in.
Uploader = Annotated[User | None, Depends(_uploader)]
Staff = Annotated[User, Depends(_staff)]
Instructor = Annotated[User, Depends(_instructor)]
