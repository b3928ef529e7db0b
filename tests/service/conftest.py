import pytest
from service.harness import RULES, Site
from support import write_course


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("service-course"), settings=RULES)


@pytest.fixture
def make_site(course, tmp_path, engine):
    sites = []

    def make(course=course, data=tmp_path / "data", **settings):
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
