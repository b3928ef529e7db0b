"""The real commands: starting, being killed, and backing up."""

import signal
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import httpx2
import psutil
import pytest
from service.harness import ROSTER, Server, command, grader, hand_in, look, until_done, work

from grader.web.server import network_file_system


def test_every_receipt_outlives_a_kill(course, tmp_path, capsys):
    data, receipts, enough = tmp_path / "data", {}, threading.Event()

    def send(number):
        with suppress(httpx2.TransportError), httpx2.Client(base_url=first.url) as client:
            receipts[hand_in(client, work(note=number))] = number
            if len(receipts) >= 12:
                enough.set()

    with Server(data, "--course", course) as first, ThreadPoolExecutor(6) as pool:
        until_done(first.client, hand_in(first.client))
        sending = pool.map(send, range(30))
        assert enough.wait(60)
        children = psutil.Process(first.process.pid).children(recursive=True)
        first.stop(signal.SIGKILL)
        list(sending)
    with Server(data, "--course", course) as second:
        for id, number in receipts.items():
            assert until_done(second.client, id)["mark"] == 5
            assert second.client.get(f"/submissions/{id}/files/0").content == work(note=number)
        rival = subprocess.run(command("serve", "--data", data, "--port", 0), capture_output=True)
        assert b"already using" in rival.stderr
        assert grader("move", "--data", data, "--database", f"postgresql:///x?host={data}") == 1
        assert "already using" in capsys.readouterr().err
        assert second.stop() == 0
    alive = psutil.wait_procs(children, timeout=20)[1]
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
    graded = second.graded()
    assert len(graded) == len(set(graded)) >= len(receipts) - 2


def test_the_instructors_link_is_printed_until_it_is_used(course, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_WORKERS", "0")
    with Server(tmp_path / "data", "--course", course) as server:
        assert server.client.get("/healthz").status_code == 200
        assert server.client.post(server.link).status_code == 303
        assert server.client.get("/staff/roster").status_code == 200
        assert server.client.get(server.link).status_code == 404
    assert server.link.rpartition("/")[2] not in server.log.read_text()
    with Server(tmp_path / "data", "--course", course) as again:
        assert again.link is None


def test_it_will_not_face_the_world_without_sign_in(course, tmp_path):
    options = ["--course", course, "--port", 0, "--url", "https://marks.example.edu"]
    serve = command("serve", "--data", tmp_path / "data", *options)
    refused = subprocess.run(serve, capture_output=True, text=True, timeout=60)
    assert (refused.returncode, "--open-to-all" in refused.stderr) == (2, True)


def test_a_bad_setting_is_named(monkeypatch, capsys):
    monkeypatch.setenv("GRADER_PORT", "eighty")
    assert grader("link") == 2
    assert "The setting port" in capsys.readouterr().err


def test_a_backup_made_while_uploads_arrive_restores(site, ada, make_site, new_database, tmp_path):
    graded = hand_in(ada)
    site.grade()
    waiting, backup = hand_in(ada, work(note="waiting")), tmp_path / "backup.sqlite"
    with ThreadPoolExecutor(1) as pool:
        arriving = pool.map(lambda number: hand_in(ada, work(note=number)), range(6))
        assert grader("backup", backup, *site.options) == 0
        list(arriving)
    folder, url = tmp_path / "restored", new_database()
    assert grader("restore", backup, *(["--database", url] if url else ["--data", folder])) == 0
    restored = make_site(data=folder, database=url)
    client = restored.client()
    client.cookies.update(ada.cookies)
    assert look(client, graded)["mark"] == 5
    restored.grade()
    assert look(client, waiting)["mark"] == 5
    assert client.get(f"/submissions/{waiting}/files/0").content == work(note="waiting")


def test_nothing_is_overwritten_and_damage_is_noticed(site, ada, tmp_path, capsys):
    hand_in(ada)
    backup = tmp_path / "backup.sqlite"
    assert [grader("backup", backup, *site.options) for _ in range(2)] == [0, 2]
    assert grader("restore", backup, *site.options) == 2
    with closing(sqlite3.connect(backup)) as copy, copy:
        copy.execute("UPDATE blobs SET data = x'00'")
    assert grader("restore", backup, "--data", tmp_path / "new") == 1
    assert "is damaged" in capsys.readouterr().err
    assert not (tmp_path / "new/grader.sqlite").exists()


def test_roster_and_link_give_links_that_work(practice, tmp_path, capsys):
    (tmp_path / "class.csv").write_bytes(ROSTER)
    data, links = practice.options, tmp_path / "links.csv"
    assert grader("roster", tmp_path / "class.csv", "--links", links, *data) == 0
    assert grader("link", "nobody", *data) == 2
    assert grader("link", "bo@example.edu", *data) == 0
    printed = capsys.readouterr().out.split()[-1]
    assert "Student B" in practice.client().get(printed).text
    mailed = links.read_text().splitlines()[2].split(",")[-1]
    assert "Student A" in practice.client().get(mailed).text


@pytest.mark.parametrize(("kind", "found"), [("nfs4", "nfs4"), ("ext4", None)])
def test_a_network_file_system_is_noticed(tmp_path, monkeypatch, kind, found):
    kinds = {"/": "xfs", str(tmp_path): kind}
    mounts = [SimpleNamespace(mountpoint=where, fstype=kinds[where]) for where in kinds]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    assert network_file_system(tmp_path / "data") == found
