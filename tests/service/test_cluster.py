"""Several web processes and workers on one PostgreSQL database."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from service.harness import (
    RULES,
    TWO_MARKS,
    Process,
    Server,
    command,
    grader,
    hand_in,
    look,
    only_on,
    until,
    until_done,
    upload,
    work,
)
from sqlalchemy import text
from sqlalchemy.exc import OperationalError
from support import TINY_TESTS, cell, write_course

from grader.errors import SetupError
from grader.service import accounts, cluster, grading, intake, jobs, runs
from grader.service.errors import Unavailable
from grader.service.tables import TokenKind
from grader.service.workers import working

pytestmark = only_on("postgresql")


@pytest.fixture(autouse=True)
def quick_beat(monkeypatch):
    monkeypatch.setattr(cluster, "BEAT", 0.5)


@pytest.fixture
def other_version(tmp_path):
    return write_course(tmp_path / "other", tests=TINY_TESTS + "# mended", settings=RULES)


def sql(site, statement):
    with site.database.write() as session:
        return session.scalars(text(statement)).all()


def test_the_commands_outlive_a_crash_of_the_database(
    postgres, new_database, make_site, course, tmp_path
):
    # Another path and other dates, as on another machine.
    copy = shutil.copytree(course, tmp_path / "copy", copy_function=shutil.copy)
    shared = ("--database", new_database())
    with (
        Server(tmp_path / "unused", "--course", course, "--workers", 0, *shared) as web,
        Process(
            tmp_path / "worker.log", command("worker", "--course", copy, "--workers", 1, *shared)
        ) as worker,
    ):
        prying = f"""import os
print('environment', os.environ)
for pid in ('self', {worker.process.pid}, {web.process.pid}):
    for part in ('environ', 'cmdline'):
        try: print(open(f'/proc/{{pid}}/{{part}}').read())
        except OSError as error: print(error)"""
        first = hand_in(web.client, work(added=[cell(prying)]))
        assert until_done(web.client, first)["mark"] == 5
        site = make_site(database=shared[1])
        with site.database.read() as session:
            seen = runs.result_of(session, session.get(runs.Run, 1)).model_dump_json()
        assert "Permission denied" in seen and "MPLBACKEND" in seen
        assert postgres.password not in seen and postgres.host not in seen

        ids = [hand_in(web.client, work(note=number)) for number in range(4)]
        postgres.stop()
        try:
            assert (upload(web.client).status_code, web.client.get("/healthz").status_code) == (
                503,
                503,
            )
        finally:
            postgres.start()
        ids.append(hand_in(web.client, TWO_MARKS))
        assert [until_done(web.client, id)["mark"] for id in ids] == [5, 5, 5, 5, 2]
        assert (worker.stop(), web.stop()) == (0, 0)
    assert len(worker.graded()) == len(set(worker.graded())) >= 5
    for process in (web, worker):
        assert postgres.password not in process.greeting + process.log.read_text()
    assert not (tmp_path / "unused").exists()


def test_a_job_commits_with_its_upload(practice, monkeypatch):
    hand_in(practice.client())
    monkeypatch.setattr(intake, "Submission", Mock(side_effect=Unavailable()))
    assert upload(practice.client(), TWO_MARKS).status_code == 503
    assert sql(practice, "SELECT args FROM procrastinate_jobs") == [{"run": 1}]


def test_a_dead_workers_run_is_taken_up_and_recorded_once(site, ada):
    first, second = hand_in(ada), hand_in(ada, TWO_MARKS)
    stale = site.claim()
    [dead] = sql(
        site, "INSERT INTO procrastinate_workers VALUES (DEFAULT, '2999-01-01') RETURNING id"
    )
    sql(site, f"SELECT id FROM procrastinate_fetch_job_v2(NULL, {dead})")
    bo = site.client("bo")
    with working(site.service, site.engine):
        until_done(bo, hand_in(bo, work(note="bo")))
        assert [look(ada, id)["state"] for id in (first, second)] == ["running", "queued"]
        sql(site, "UPDATE procrastinate_workers SET last_heartbeat = '2000-01-01' RETURNING id")
        assert [until_done(ada, id)["mark"] for id in (first, second)] == [5, 2]
    with site.database.write() as session:
        assert not runs.begin(session, stale)


def test_a_run_that_is_taken_back_goes_to_the_front(site, ada):
    hand_in(ada)
    hand_in(site.client("bo"), TWO_MARKS)
    sql(site, "UPDATE procrastinate_jobs SET priority = -1 RETURNING id")
    site.claim()
    with site.database.write() as session:
        jobs.mend(session, [1])
    assert sql(site, "SELECT args FROM procrastinate_fetch_job_v2(NULL, NULL)") == [{"run": 1}]


def test_a_worker_grades_only_the_version_that_it_has(practice, make_site, other_version):
    client, elsewhere = practice.client(), make_site(other_version)
    waiting = hand_in(client)
    grading.Bench(elsewhere.service, elsewhere.engine).carry_out(practice.claim(), spread=False)
    with working(elsewhere.service, elsewhere.engine):
        until_done(client, hand_in(elsewhere.client(), TWO_MARKS))
        assert look(client, waiting)["state"] == "queued"
        write_course(other_version, settings=RULES)
        assert until_done(client, waiting)["mark"] == 5


def test_waiting_runs_follow_a_change_once_nobody_serves_the_old_tests(
    practice, make_site, other_version, monkeypatch
):
    client, updated = practice.client(), make_site(other_version)
    waiting = hand_in(client)
    with cluster.announcing(practice.service), cluster.announcing(updated.service):
        old = practice.service.assignment("tiny").version
        assert sql(practice, "SELECT version FROM runs") == [old]
    with working(updated.service, updated.engine):
        monkeypatch.setattr(jobs, "SILENCE", 3)
        with cluster.announcing(updated.service):
            assert until_done(client, waiting)["mark"] == 5


def test_a_worker_that_cannot_grade_leaves_the_runs_to_others(practice, monkeypatch):
    class WithoutR:
        jobs = 1

        def warm(self, *_, **__):
            raise SetupError("R is not installed.")

        grade = warm

    client = practice.client()
    first, second = hand_in(client), hand_in(client, TWO_MARKS)
    with working(practice.service, WithoutR()):
        until(lambda: "safely stored" in look(client, first)["message"])
        with working(practice.service, practice.engine):
            assert until_done(client, second)["mark"] == 2


def at_once(action, among):
    with ThreadPoolExecutor(len(among)) as pool:
        return sorted(pool.map(action, among, range(len(among))))


def test_web_processes_share_sign_ins_and_cannot_race(site, teacher, make_site):
    sites = [make_site() for _ in range(4)]
    elsewhere = sites[0].client()
    elsewhere.cookies.update(teacher.cookies)
    assert elsewhere.get("/staff/roster").status_code == 200

    link = f"/sign-in/{site.token('bo', TokenKind.ONE_TIME_LINK)}"
    strangers = [each.client() for each in sites]
    assert at_once(lambda client, _: client.post(link).status_code, strangers) == [303] + [404] * 3

    at_once(lambda client, _: hand_in(client), [each.client("teacher") for each in sites])
    assert sql(site, "SELECT count(*) FROM runs") == [1]

    teacher.put("/api/assignments/tiny/policy", json={"attempts": 1})
    adas = [each.client("ada") for each in sites]
    sent = at_once(lambda client, n: upload(client, work(note=n)).status_code, adas)
    assert sent == [202] + [403] * 3


def test_a_frozen_writer_loses_its_turn_and_sees_an_outage(practice, make_site):
    other = make_site().client()
    with pytest.raises(OperationalError), practice.database.write() as session:
        session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 100"))
        hand_in(other)
        runs.count(session)


def test_text_with_a_nul_is_looked_up_like_any_other(site):
    with site.database.read() as session:
        assert accounts.find(session, "ada\0@example.edu") is None


@pytest.mark.parametrize(
    ("url", "status", "advice"),
    [
        ("sqlite:///hunter2", 2, "--data"),
        ("hunter2", 2, "postgresql://"),
        ("postgresql://grader:a@hunter2@127.0.0.1:{port}/x", 2, "%40"),
        ("postgres://grader:hunter2@127.0.0.1:{port}/x", 1, "password authentication failed"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(
    postgres, backend, capsys, url, status, advice
):
    assert grader("link", "--database", url.format(port=postgres.port)) == status
    message = capsys.readouterr().err
    assert advice in message and "hunter2" not in message


def test_a_course_moves_from_sqlite_whole(make_site, new_database, tmp_path):
    old = make_site(database=None)
    old.enrol()
    ada, teacher = old.client("ada"), old.client("teacher")
    teacher.put("/api/assignments/tiny/policy", json={"attempts": 5, "due": "2099-03-01T17:00Z"})
    graded = hand_in(ada)
    old.grade()
    under_way, waiting = hand_in(ada, work(note=1)), hand_in(ada, work(note=2))
    old.claim()
    url = new_database()
    assert [grader("move", *old.options, "--database", url) for _ in range(2)] == [0, 2]

    new = make_site(data=tmp_path / "new", database=url)
    with old.database.read() as before, new.database.read() as after:
        for table in runs.Run.metadata.sorted_tables:
            rows = [sorted(map(repr, each.execute(table.select()))) for each in (before, after)]
            assert rows[0] == rows[1]
    client = new.client()
    client.cookies.update(ada.cookies)
    later = hand_in(new.client("ada"), TWO_MARKS)
    with working(new.service, new.engine):
        marks = [until_done(client, id)["mark"] for id in (graded, under_way, waiting, later)]
    assert marks == [5, 5, 5, 2]
