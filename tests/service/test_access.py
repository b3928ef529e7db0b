"""Every route against every role. A route with no rule here fails."""

import pytest
from fastapi.routing import iter_route_contexts
from service.harness import RULES as RULES_OF_FILES
from service.harness import SOLVED, UPLOADS, hand_in, only_on, upload, work
from service.marking_course import STAFF_PAGES, write_marking_course
from sqlalchemy import update

from grader.reports.exports import stream_zip
from grader.service.tables import Token, TokenKind, now

INSTRUCTOR = {"teacher"}
STAFF = INSTRUCTOR | {"marker"}
OWNER = STAFF | {"ada"}
SIGNED_IN = OWNER | {"bo"}
EVERYONE = SIGNED_IN | {None}

FILE = {"files": {"file": ("tiny.ipynb", SOLVED)}}
CLASS_LIST = {"files": {"file": ("roster.csv", b"email\nnew@example.edu")}}
EXTENSION = {"student": "ada@example.edu", "reason": "ill", "extra_attempts": 1}
PENALTY = {"finding_percent": {"cell-added": 5}}
WAIVER = {"data": {"code": "cell-added", "reason": "fine"}}
BY_HAND = {"params": {"question": "Q3"}}
OVERRIDE = {"data": {"question": "Q1", "mark": 1, "reason": "fair"}}
TIME = {"handed_in": "2026-03-02T10:00", "reason": "email"}
SHEET = {"files": {"sheet": ("g.csv", b"Identifier,Grade\nParticipant 1,")}}


def _zipped():
    return b"".join(stream_zip([("bo@example.edu.ipynb", SOLVED)]))


# Who may, and a request that works for them. {id} is a submission of ada's, and {user_id} is hers.
RULES = {
    "GET /": (EVERYONE, {}),
    "GET /healthz": (EVERYONE, {}),
    "GET /openapi.json": (EVERYONE, {}),
    "GET /static/{name}": (EVERYONE, {"url": "/static/style.css"}),
    "GET /sign-in/{secret}": (EVERYONE, {}),
    "POST /sign-in/{secret}": (EVERYONE, {}),
    # Without a provider these are nobody's. test_oidc.py has them with one.
    "GET /oidc/start": (set(), {}),
    "GET /oidc/callback": (set(), {}),
    "POST /sign-out": (SIGNED_IN, {}),
    "GET /account": (SIGNED_IN, {}),
    "POST /account/tokens": (SIGNED_IN, {"data": {"label": "script"}}),
    "POST /account/tokens/revoke": (SIGNED_IN, {"data": {"sha256": "0"}}),
    "GET /assignments/{name}": (SIGNED_IN, {}),
    "GET /assignments/{name}/download": (SIGNED_IN, {}),
    "POST /submissions": (SIGNED_IN, FILE),
    "GET /submissions/{id}": (OWNER, {}),
    "GET /submissions/{id}/files/{position}": (OWNER, {}),
    "GET /api/assignments": (SIGNED_IN, {}),
    "GET /api/assignments/{name}/submissions": (SIGNED_IN, {}),
    "POST /api/assignments/{name}/submissions": (SIGNED_IN, FILE),
    "GET /api/submissions/{id}": (OWNER, {}),
    "GET /metrics": (STAFF, {}),
    "GET /api/assignments/{name}/marks": (STAFF, {}),
    "GET /staff/assignments/{name}": (STAFF, {}),
    "GET /staff/assignments/{name}/students/{user_id}": (STAFF, {}),
    "PUT /api/assignments/{name}/policy": (INSTRUCTOR, {"json": {}}),
    "PUT /api/assignments/{name}/release": (INSTRUCTOR, {"json": {"released": True}}),
    "POST /api/assignments/{name}/extensions": (INSTRUCTOR, {"json": EXTENSION}),
    "POST /api/roster": (INSTRUCTOR, CLASS_LIST),
    "POST /api/roster/links": (INSTRUCTOR, {}),
    "GET /staff/assignments/{name}/policy": (INSTRUCTOR, {}),
    "POST /staff/assignments/{name}/policy": (INSTRUCTOR, {"data": {"timezone": "UTC"}}),
    "POST /staff/assignments/{name}/policy/reset": (INSTRUCTOR, {}),
    "POST /staff/assignments/{name}/release": (INSTRUCTOR, {"data": {"released": "true"}}),
    "POST /staff/assignments/{name}/students/{user_id}/extension": (
        INSTRUCTOR,
        {"data": EXTENSION},
    ),
    "POST /staff/submissions/{id}/waivers": (INSTRUCTOR, WAIVER),
    "POST /staff/submissions/{id}/waivers/withdraw": (INSTRUCTOR, WAIVER),
    "GET /staff/static/{file}": (EVERYONE, {"url": "/staff/static/staff.css"}),
    "GET /staff/assignments/{name}/marking": (STAFF, {}),
    "GET /staff/assignments/{name}/question": (STAFF, BY_HAND),
    "GET /staff/assignments/{name}/gallery": (STAFF, BY_HAND),
    "POST /staff/assignments/{name}/question/rubric": (STAFF, BY_HAND | {"data": {"revision": 0}}),
    "POST /staff/assignments/{name}/question/next": (STAFF, BY_HAND),
    "POST /staff/assignments/{name}/question/names": (STAFF, BY_HAND | {"data": {"shown": "true"}}),
    "GET /staff/submissions/{id}/marking": (STAFF, BY_HAND),
    "POST /staff/submissions/{id}/marking": (STAFF, BY_HAND | {"data": {"revision": 0}}),
    "GET /staff/submissions/{id}/pdfs/{position}": (STAFF, {}),
    "POST /staff/assignments/{name}/students/{user_id}/mark": (INSTRUCTOR, OVERRIDE),
    "POST /staff/submissions/{id}/override": (INSTRUCTOR, OVERRIDE),
    "POST /staff/submissions/{id}/accept": (INSTRUCTOR, {}),
    "POST /staff/submissions/{id}/time": (INSTRUCTOR, {"data": TIME}),
    "POST /submissions/{id}/queries": ({"ada"}, {"data": {"text": "Why?"}}),
    "POST /staff/submissions/{id}/answers": (STAFF, {"data": {"text": "Because."}}),
    "GET /staff/assignments/{name}/queries": (STAFF, {}),
    "POST /staff/assignments/{name}/queries": (INSTRUCTOR, {"data": {"closed": "false"}}),
    "GET /staff/assignments/{name}/history": (INSTRUCTOR, {}),
    "GET /staff/assignments/{name}/regrade": (INSTRUCTOR, {}),
    "POST /staff/assignments/{name}/regrade": (INSTRUCTOR, {}),
    "POST /staff/assignments/{name}/regrade/apply": (INSTRUCTOR, {"data": {"token": "old"}}),
    "GET /staff/submissions/{id}/replay": (INSTRUCTOR, {}),
    "GET /staff/assignments/{name}/similarity": (STAFF, {}),
    "POST /staff/assignments/{name}/similarity": (STAFF, {}),
    "GET /staff/submissions/{id}/beside/{other}": (STAFF, {}),
    "GET /staff/assignments/{name}/transfer": (STAFF, {}),
    "GET /staff/assignments/{name}/marks.csv": (STAFF, {}),
    "GET /staff/assignments/{name}/feedback.zip": (STAFF, {}),
    "POST /staff/assignments/{name}/import": (
        INSTRUCTOR,
        {"files": {"file": ("c.zip", _zipped())}},
    ),
    "POST /staff/assignments/{name}/sheet": (INSTRUCTOR, SHEET),
    "POST /staff/assignments/{name}/students/{user_id}/submissions": (
        INSTRUCTOR,
        FILE | {"data": TIME},
    ),
    "POST /staff/submissions/{id}/set-aside": (INSTRUCTOR, {"data": {"reason": "wrong file"}}),
    "GET /staff/roster": (INSTRUCTOR, {}),
    "POST /staff/roster": (INSTRUCTOR, CLASS_LIST),
    "POST /staff/roster/links": (INSTRUCTOR, {}),
    "GET /staff/people/{user_id}": (INSTRUCTOR, {}),
    "POST /staff/people/{user_id}": (INSTRUCTOR, {"data": {"role": "student", "active": "true"}}),
    "POST /staff/people/{user_id}/link": (INSTRUCTOR, {}),
}


PLACES = {"name": "tiny", "id": "0", "other": "0", "user_id": 1, "position": 0, "file": ""}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_marking_course(tmp_path_factory.mktemp("access"), settings=RULES_OF_FILES)


@pytest.fixture
def send(site, ada, teacher):
    files = [("file", ("tiny.ipynb", work(added=["x = 1"]))), ("file", ("a.pdf", b"%PDF-1.4"))]
    user_id = site.user("ada").id
    teacher.post(f"{STAFF_PAGES}/students/{user_id}/submissions", files=files, data=TIME)
    id = ada.get(UPLOADS).json()[0]["id"]
    site.grade()
    teacher.put("/api/assignments/tiny/release", json={"released": True})
    ada.post(f"/submissions/{id}/queries", data={"text": "Really?"})

    def send(client, route):
        method, pattern = route.split()
        if "waivers" in route:
            teacher.put("/api/assignments/tiny/policy", json=PENALTY)
        secret = "{secret}" in route and site.token("bo", TokenKind.LINK)
        path = pattern.format(**PLACES | {"id": id, "other": id, "user_id": user_id}, secret=secret)
        return client.request(method, **{"url": path} | RULES[route][1])

    return send


def test_every_route_has_a_rule(site):
    routes = {
        f"{method} {route.path}"
        for route in iter_route_contexts(site.app.routes)
        for method in route.methods or {"ANY"}
        if method != "HEAD"
    }
    assert routes == RULES.keys()


@pytest.mark.parametrize("who", [None, "ada", "bo", "marker", "teacher"])
def test_each_role_reaches_just_its_own_routes(site, send, who):
    client = site.client(who)
    for route, (allowed, _) in RULES.items():
        response = send(client, route)
        if "/sign-" in route:
            client = site.client(who)
        expected = (200, 202, 204, 303, 409) if who in allowed else (401, 403, 404)
        assert response.status_code in expected, route
        assert "default-src 'none'" in response.headers["content-security-policy"]
        if who in (None, "bo"):
            assert "Student A" not in response.text, route


def test_a_cookie_alone_changes_nothing(site, send):
    client = site.client("teacher")
    del client.headers["X-CSRF-Token"]
    for route in [route for route in RULES if not route.startswith("GET")]:
        assert send(client, route).status_code == 403, route


@pytest.mark.parametrize("header", [("Sec-Fetch-Site", "cross-site"), ("Origin", "null")])
def test_another_site_cannot_post_even_in_practice_mode(practice, header):
    assert practice.client().post(UPLOADS, headers=[header], **FILE).status_code == 403


def test_practice_mode_opens_nothing_of_the_staffs(practice):
    for route, (allowed, request) in RULES.items():
        if allowed <= STAFF and allowed:
            method, pattern = route.split()
            path = pattern.format(**PLACES)
            assert practice.client().request(method, path, **request).status_code == 401, route


def test_a_roster_ends_practice_mode(practice):
    client = practice.client()
    id = hand_in(client)
    practice.enrol()
    assert upload(client).status_code == 401
    assert client.get(f"/api/submissions/{id}").status_code == 401
    assert practice.client("ada").get(f"/api/submissions/{id}").status_code == 404


def test_an_api_token_works_until_it_is_revoked(site, ada):
    page = ada.post("/account/tokens", data={"label": "script"}).text
    script = site.client()
    secret = page.split('readonly value="')[1].split('"')[0]
    script.headers["Authorization"] = f"Bearer {secret}"
    hand_in(script)
    sha256 = page.split('name="sha256" value="')[1].split('"')[0]
    site.client("bo").post("/account/tokens/revoke", data={"sha256": sha256})
    hand_in(script)
    ada.post("/account/tokens/revoke", data={"sha256": sha256})
    assert upload(script).status_code == 401


@only_on("sqlite")
def test_no_secret_is_stored_or_passes_for_another_kind(site):
    secrets = {kind: site.token("ada", kind) for kind in TokenKind}
    stored = b"".join(file.read_bytes() for file in site.service.config.data.iterdir())
    for kind, secret in secrets.items():
        assert secret.encode() not in stored
        as_bearer = site.client().get("/account", headers={"Authorization": f"Bearer {secret}"})
        assert (as_bearer.status_code == 200) == (kind == TokenKind.API)


def test_a_one_time_link_is_spent_by_use_and_not_by_opening(site):
    link = f"/sign-in/{site.token('teacher', TokenKind.ONE_TIME_LINK)}"
    assert site.client().get(link).status_code == 200
    assert [site.client().post(link).status_code for _ in range(2)] == [303, 404]


@pytest.mark.parametrize("how", ["sign out", "new link", "removal", "expiry"])
def test_a_copied_cookie_dies_with_its_session(site, ada, teacher, how):
    copy = site.client()
    copy.cookies.update(ada.cookies)
    assert copy.get("/account").status_code == 200
    person = f"/staff/people/{site.user('ada').id}"
    if how == "sign out":
        ada.post("/sign-out")
    elif how == "new link":
        teacher.post(f"{person}/link")
    elif how == "removal":
        teacher.post(person, data={"role": "student"})
    else:
        with site.database.write() as session:
            session.execute(update(Token).values(expires_at=now()))
    assert copy.get("/account").status_code == 401


def test_an_instructor_cannot_lock_themselves_out(site, teacher):
    own = f"/staff/people/{site.user('teacher').id}"
    assert teacher.post(own, data={"role": "student", "active": "true"}).status_code == 403


def test_the_cookie_is_secure_over_https(site):
    link = f"https://testserver/sign-in/{site.token('ada', TokenKind.LINK)}"
    cookie = site.client().post(link).headers["set-cookie"].lower()
    assert all(part in cookie for part in ("__host-", "secure", "httponly", "samesite=lax"))
