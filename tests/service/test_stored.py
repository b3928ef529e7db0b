"""What a release wrote opens whole. Each folder of stored/ is one release's, and never changes."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from service.harness import grader, look
from service.marking_course import exported, read_marks, text_of, write_marking_course

from grader.model import Result

pytestmark = pytest.mark.parametrize(
    "stored", sorted((Path(__file__).parent / "stored").iterdir()), ids=lambda path: path.name
)


def holds(new, old):
    """A later release may add fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_a_services_data_opens_whole(stored, make_site, new_database, tmp_path):
    old, data, url = tmp_path / "old", tmp_path / "new", new_database()
    old.mkdir()
    with closing(sqlite3.connect(old / "grader.sqlite")) as connection:
        connection.executescript((stored / "service.sql").read_text())
        uploads = connection.execute(
            "SELECT id, checksum FROM submissions JOIN uploads USING (fingerprint)"
        ).fetchall()
    if url:
        assert grader("move", "--data", old, "--database", url) == 0
    site = make_site(write_marking_course(tmp_path / "course"), data if url else old, database=url)
    teacher = site.client("teacher")
    assert holds(exported(teacher), read_marks((stored / "marks.csv").read_text()))
    pages = ""
    for id, checksum in uploads:
        handed_in = teacher.get(f"/submissions/{id}/files/0").content
        assert hashlib.sha256(handed_in).hexdigest() == checksum
        assert look(teacher, id)["state"] == "done"
        pages += text_of(teacher.get(f"/submissions/{id}"))
    for text in ("Half explained", "Say why it is four.", "Nearly there", "The mark stands."):
        assert text in pages


def test_a_batchs_result_opens_whole(stored):
    saved = json.loads((stored / "result.json").read_bytes())
    assert holds(Result.model_validate(saved).model_dump(mode="json"), saved)
