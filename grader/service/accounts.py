"""Sign-in links, sessions and API tokens. Only their hashes are stored."""

import hashlib
import secrets
from datetime import timedelta

from sqlalchemy import Select, delete, or_, select
from sqlalchemy.orm import Session

from grader.service import audit
from grader.service.errors import Invalid, NotAllowed, NotFound
from grader.service.tables import Role, Token, TokenKind, User, now

LINKS = (TokenKind.LINK, TokenKind.ONE_TIME_LINK)
LIFETIMES = {
    TokenKind.LINK: timedelta(days=365),
    TokenKind.ONE_TIME_LINK: timedelta(days=7),
    TokenKind.SESSION: timedelta(days=30),
    TokenKind.API: timedelta(days=365),
}
# Of one kind, for one person.
MAX_TOKENS = 20


def issue(session: Session, user: User, kind: TokenKind, label: str = "") -> str:
    held = tokens_of(session, user, kind)
    if len(held) >= MAX_TOKENS:
        if kind == TokenKind.API:
            raise Invalid(f"You have {MAX_TOKENS} tokens already. Revoke one first.")
        session.delete(held[0])
    secret = secrets.token_urlsafe(32)
    expires_at = now() + LIFETIMES[kind]
    session.add(
        Token(sha256=digest(secret), user_id=user.id, kind=kind, label=label, expires_at=expires_at)
    )
    return secret


def holder(session: Session, secret: str, *kinds: TokenKind) -> User | None:
    valid = (Token.sha256 == digest(secret), Token.kind.in_(kinds), Token.expires_at > now())
    return session.scalar(select(User).join(Token).where(User.active, *valid))


def tokens_of(session: Session, user: User, kind: TokenKind) -> list[Token]:
    own = select(Token).filter_by(user_id=user.id, kind=kind)
    return list(session.scalars(own.order_by(Token.expires_at)))


def revoke(session: Session, user: User, sha256: str) -> None:
    session.execute(delete(Token).filter_by(user_id=user.id, sha256=sha256))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def link_holder(session: Session, secret: str) -> User:
    if user := holder(session, secret, *LINKS):
        return user
    raise NotFound("This sign-in link is spent, replaced or mistyped. Ask the staff for a new one.")


def sign_in(session: Session, user: User) -> str:
    """Returns the new session's secret."""
    user.signed_in_at = now()
    return issue(session, user, TokenKind.SESSION)


def sign_in_by_link(session: Session, secret: str) -> str:
    user = link_holder(session, secret)
    session.execute(delete(Token).filter_by(sha256=digest(secret), kind=TokenKind.ONE_TIME_LINK))
    return sign_in(session, user)


def find(session: Session, login_or_email: str) -> User | None:
    wanted = login_or_email.strip().lower()
    return session.scalar(select(User).where(or_(User.login == wanted, User.email == wanted)))


def replace_link(session: Session, actor: User | None, user: User) -> str:
    """The old link may have leaked, so all that could have been got with it goes too."""
    session.execute(delete(Token).filter_by(user_id=user.id))
    audit.record(session, actor, "replace link", subject_id=user.id)
    return issue(session, user, TokenKind.LINK)


def issue_missing_links(session: Session, actor: User | None) -> list[tuple[User, str]]:
    unlinked = select(User).where(User.active, User.id.not_in(linked())).order_by(User.name)
    links = [
        (user, issue(session, user, TokenKind.LINK)) for user in session.scalars(unlinked).all()
    ]
    audit.record(session, actor, "issue links", count=len(links))
    return links


def linked() -> Select[int]:
    """The ids of those who have a personal link that works."""
    return select(Token.user_id).where(Token.kind == TokenKind.LINK, Token.expires_at > now())


def one_time_link(session: Session, user: User) -> str:
    session.execute(delete(Token).filter_by(user_id=user.id, kind=TokenKind.ONE_TIME_LINK))
    audit.record(session, None, "issue one-time link", subject_id=user.id)
    return issue(session, user, TokenKind.ONE_TIME_LINK)


def first_instructor(session: Session) -> User:
    """Adds one if the course has none."""
    if user := session.scalar(_instructors().order_by(User.id).limit(1)):
        return user
    # No roster can hold a login with a space, so this one never clashes.
    login = "first instructor"
    user = find(session, login) or User(login=login, name="Instructor")
    user.role, user.active = Role.INSTRUCTOR, True
    session.add(user)
    session.flush()
    return user


def first_instructor_link(session: Session) -> str | None:
    """A fresh one at each start, until some instructor has signed in."""
    if session.scalar(_instructors().where(User.signed_in_at.is_not(None)).limit(1)):
        return None
    return one_time_link(session, first_instructor(session))


def change(session: Session, actor: User, user: User, role: Role, active: bool) -> None:
    if user.id == actor.id and (role != user.role or not active):
        raise NotAllowed("Another instructor must change your role or remove you.")
    user.role, user.active = role, active
    if not active:
        session.execute(delete(Token).filter_by(user_id=user.id))
    audit.record(session, actor, "change person", subject_id=user.id, role=role, active=active)


def _instructors() -> Select[User]:
    return select(User).filter_by(role=Role.INSTRUCTOR, active=True)
