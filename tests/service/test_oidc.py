import httpx2
import pytest
from oidc_provider_mock import run_server_in_thread
from service.harness import upload

# The mock provider uses parts of Authlib that are on their way out.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:authlib")


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread(require_nonce=True) as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def university(make_site, issuer):
    return make_site(oidc_issuer=issuer, oidc_client_id="grader", oidc_client_secret="secret")


def visit_provider(client, **answer):
    """Returns the address that the provider sends the browser back to."""
    there = client.get("/oidc/start").headers["location"]
    return httpx2.post(there, data=answer, trust_env=False).headers["location"]


def test_someone_on_the_roster_signs_in(university):
    client = university.client()
    assert upload(client).status_code == 401
    university.enrol()
    assert "university account" in client.get("/").text
    assert client.get(visit_provider(client, sub="Ada@Example.edu")).status_code == 303
    assert "Student A" in client.get("/account").text


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"sub": "stranger@example.edu"}, "roster"),
        ({"sub": "unverified"}, "not verified"),
        ({"action": "deny"}, "did not succeed"),
    ],
)
def test_others_are_told_why_not(university, issuer, answer, cause):
    university.enrol()
    claims = {"email": "ada@example.edu", "email_verified": False}
    httpx2.put(f"{issuer}/users/unverified", json=claims, trust_env=False).raise_for_status()
    client = university.client()
    assert cause in client.get(visit_provider(client, **answer)).text
    assert client.get("/account").status_code == 401


def test_the_way_back_works_only_in_the_browser_that_set_out(university):
    university.enrol()
    back = visit_provider(university.client(), sub="ada@example.edu")
    assert university.client().get(back).status_code == 401
