import pytest
from support import write_course

from grader.course import find_course

TIGHT = "[limits]\ncpu_seconds = 1\nwait_seconds = 1\nmemory_mb = 400\ndisk_mb = 8\nprocesses = 8"


@pytest.fixture(scope="session")
def tight(tmp_path_factory):
    folder = write_course(tmp_path_factory.mktemp("tight"), settings=TIGHT)
    return find_course(folder).assignment("tiny")
