import os
from collections import defaultdict

import pytest
from service.harness import RULES, Site
from service.postgres import Postgres
from support import write_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("service-course"), settings=RULES)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(autouse=True)
def keep_priority(monkeypatch):
    """Workers would leave the engine that all tests share running at a low one."""
    monkeypatch.setattr(os, "nice", lambda _: 0)


@pytest.fixture(params=["sqlite", "postgresql"])
def backend(request):
    """Every test of a site runs on both, unless it is marked with `only_on`."""
    return request.param


@pytest.fixture
def new_database(request, backend):
    """Gives an empty database's URL, or None on SQLite."""
    if backend == "sqlite":
        yield lambda: None
        return
    server = request.getfixturevalue("postgres")
    yield server.empty_database
    server.clear()


@pytest.fixture
def make_site(course, tmp_path, engine, new_database):
    sites, databases = [], defaultdict(new_database)

    def make(course=course, data=tmp_path / "data", **settings):
        """Sites that are given the same `data` share a database."""
        settings = {"database": databases[data]} | settings
        sites.append(Site(course, data, engine, **settings))
        return sites[-1]

    yield make
    for site in sites:
        site.database.close()


@pytest.fixture
def practice(make_site):
    return make_site()


@pytest.fixture
def site(make_site):
    site = make_site()
    site.enrol()
    return site


@pytest.fixture
def ada(site):
    return site.client("ada")


@pytest.fixture
def teacher(site):
    return site.client("teacher")
