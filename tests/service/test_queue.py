from concurrent.futures import ThreadPoolExecutor

from service.harness import TWO_MARKS, hand_in, look, only_on, upload, work
from sqlalchemy import event

from grader.marking import unreadable
from grader.service import intake, runs


def test_one_student_cannot_starve_the_queue(site, ada):
    for number in range(intake.MAX_WAITING_ATTEMPTS):
        hand_in(ada, work(note=number))
    assert upload(ada).status_code == 429
    bo = site.client("bo")
    assert look(bo, hand_in(bo))["place"] <= 3
    first, second = site.claim(), site.claim()
    assert (first.run_id, second.run_id) == (1, intake.MAX_WAITING_ATTEMPTS + 1)
    assert site.claim() is None


def test_dry_runs_never_keep_out_an_attempt(ada):
    statuses = [upload(ada, work(note=n), dry_run="true").status_code for n in range(4)]
    assert statuses == [202, 202, 202, 429]
    hand_in(ada)


def test_a_days_uploads_are_limited(ada, monkeypatch):
    monkeypatch.setattr(intake, "MAX_UPLOADS_A_DAY", 2)
    assert [upload(ada).status_code for _ in range(3)] == [202, 202, 429]


def test_a_run_is_recorded_once(site, ada):
    id = hand_in(ada)
    stale = site.claim()
    with site.database.write() as session:
        assert runs.claim(session, stale.run_id) is None
        runs.recover(session)
    site.grade()
    with site.database.write() as session:
        assert not runs.record(session, stale, unreadable(None, "x", "from a worker given up on"))
    assert look(ada, id)["mark"] == 5


def test_a_fault_of_ours_is_no_zero_and_is_not_reused(site, ada, monkeypatch):
    monkeypatch.setattr(site.engine, "grade", lambda *_, **__: 1 / 0)
    id = hand_in(ada)
    site.grade()
    seen = look(ada, id)
    assert (seen["result"]["status"], seen["mark"]) == ("needs_review", None)
    assert "ZeroDivisionError" not in ada.get(f"/submissions/{id}").text
    monkeypatch.undo()
    again = hand_in(ada)
    site.grade()
    assert look(ada, again)["mark"] == 5


def test_uploads_at_once_cannot_beat_the_attempt_limit(site, teacher):
    teacher.put("/api/assignments/tiny/policy", json={"attempts": 2})
    clients = [site.client("ada") for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        sent = pool.map(lambda n: upload(clients[n], work(note=n)).status_code, range(8))
    assert sorted(sent) == [202] * 2 + [403] * 6


def test_workers_and_staff_write_at_once(site, teacher):
    ids = [hand_in(teacher, work(note=number)) for number in range(24)]
    with site.database.write() as session:
        session.query(runs.Run).update({"owner_id": None})

    def worker():
        recorded = 0
        while held := site.claim():
            with site.database.write() as session:
                recorded += runs.record(session, held, unreadable(None, "x", "done"))
        return recorded

    def staff(who):
        client, path = site.client("teacher"), "/api/assignments/tiny/extensions"
        for extra in range(1, 11):
            body = {"student": f"{who}@example.edu", "extra_attempts": extra, "reason": "ill"}
            client.post(path, json=body).raise_for_status()

    teacher.put("/api/assignments/tiny/policy", json={"attempts": 1})
    with ThreadPoolExecutor(6) as pool:
        workers = [pool.submit(worker) for _ in range(4)]
        list(pool.map(staff, ["ada", "bo"]))
    assert sum(worker.result() for worker in workers) == len(ids)
    assert "11 of 11 left" in site.client("bo").get("/assignments/tiny").text


@only_on("sqlite")
def test_a_full_disk_gives_a_clear_refusal_and_loses_nothing(practice):
    client = practice.client()
    kept = hand_in(client)

    def no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(practice.database.engine, "connect", no_more_pages)
    practice.database.close()
    refusal = upload(client, work(note="x" * 10**5))
    assert (refusal.status_code, "disk is full" in refusal.json()["detail"]) == (507, True)
    event.remove(practice.database.engine, "connect", no_more_pages)
    practice.database.close()
    later = hand_in(client, TWO_MARKS)
    assert practice.grade() == 2
    assert [look(client, id)["mark"] for id in (kept, later)] == [5, 2]


@only_on("sqlite")
def test_uploads_stop_while_there_is_room_for_results(make_site):
    client = make_site(reserve_mb=2**40).client()
    assert (upload(client).status_code, client.get("/healthz").status_code) == (507, 503)


def test_metrics_count_the_queue(site, ada):
    hand_in(ada)
    assert "grader_runs_queued 1.0" in site.client("marker").get("/metrics").text
