"""Signing in and out, by personal link or OpenID Connect, and one's own API tokens."""

from functools import cache
from typing import Annotated, Any

import structlog
from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool

from grader.service import accounts
from grader.service.core import Service
from grader.service.errors import NotAllowed, NotFound, NotSignedIn
from grader.service.tables import TokenKind, User
from grader.web.access import SignedIn, TheService
from grader.web.fields import Line
from grader.web.pages import address, page, redirect

log = structlog.get_logger()
router = APIRouter()


@router.get("/sign-in/{secret}")
def offer(request: Request, service: TheService, secret: str) -> Response:
    # Mail scanners open links, so opening one must not spend it.
    with service.database.read() as session:
        holder = accounts.link_holder(session, secret)
        return page(request, "sign_in.html", holder=holder, action=f"/sign-in/{secret}")


@router.post("/sign-in/{secret}")
def by_link(request: Request, service: TheService, secret: str) -> Response:
    with service.database.write() as session:
        session_secret = accounts.sign_in_by_link(session, secret)
    return _start_session(request, session_secret)


@router.get("/oidc/start")
async def to_provider(request: Request, service: TheService) -> Response:
    provider = _provider(service)
    try:
        return await provider.authorize_redirect(request, f"{address(request)}/oidc/callback")
    except Exception as error:
        raise _failed(error) from None


@router.get("/oidc/callback")
async def from_provider(request: Request, service: TheService) -> Response:
    provider, claim = _provider(service), service.config.oidc_claim
    try:
        token = await provider.authorize_access_token(request)
        claims = token["userinfo"]
        if claim not in claims:
            claims = await provider.userinfo(token=token)
    except Exception as error:
        raise _failed(error) from None
    if claim == "email" and claims.get("email_verified") in (False, "false"):
        raise NotAllowed("Your university account's email address is not verified.")
    if not claims.get(claim):
        raise NotAllowed(f"The university's sign-in did not give your {claim}. Tell the staff.")
    return _start_session(request, await run_in_threadpool(_admit, service, str(claims[claim])))


@router.post("/sign-out")
def sign_out(request: Request, service: TheService, user: SignedIn) -> Response:
    with service.database.write() as session:
        accounts.revoke(session, user, accounts.digest(request.session.get("secret", "")))
    request.session.clear()
    return redirect(request, "/", "You are signed out.")


@router.get("/account")
def account(request: Request, service: TheService, user: SignedIn) -> Response:
    return _account(request, service, user)


@router.post("/account/tokens")
def new_token(
    request: Request, service: TheService, user: SignedIn, label: Annotated[Line, Form()]
) -> Response:
    with service.database.write() as session:
        secret = accounts.issue(session, user, TokenKind.API, label)
    return _account(request, service, user, secret)


@router.post("/account/tokens/revoke")
def revoke_token(
    request: Request, service: TheService, user: SignedIn, sha256: Annotated[Line, Form()]
) -> Response:
    with service.database.write() as session:
        accounts.revoke(session, user, sha256)
    return redirect(request, "/account", "The token is revoked.")


def _account(request: Request, service: Service, user: User, secret: str = "") -> Response:
    with service.database.read() as session:
        tokens = accounts.tokens_of(session, user, TokenKind.API)
        return page(request, "account.html", tokens=tokens, secret=secret)


def _start_session(request: Request, secret: str) -> Response:
    request.session.clear()
    request.session["secret"] = secret
    return redirect(request, "/")


def _admit(service: Service, identity: str) -> str:
    with service.database.write() as session:
        # The first instructor's login has a space, and no provider speaks for it.
        plausible = identity.isprintable() and " " not in identity
        user = accounts.find(session, identity) if plausible else None
        if user is None or not user.active:
            raise NotAllowed(f"{identity} is not on this course's roster. Ask the course staff.")
        return accounts.sign_in(session, user)


def _failed(error: Exception) -> NotSignedIn:
    log.warning("OpenID Connect failed", error=repr(error))
    return NotSignedIn("Signing in with the university did not succeed. Please try again.")


@cache
def _provider(service: Service) -> Any:
    config = service.config
    if not config.oidc_issuer:
        raise NotFound("This course does not use university sign-in.")
    # Slow to import, and most courses do without it.
    from authlib.integrations.starlette_client import OAuth

    return OAuth().register(
        "university",
        client_id=config.oidc_client_id,
        client_secret=config.oidc_client_secret.get_secret_value(),
        server_metadata_url=f"{config.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256"},
    )
