"""Runs that are under way when their process dies, or is stopped."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from service.harness import hand_in, look, only_on, work

from grader.marking import unreadable
from grader.service import grading, runs
from grader.service.workers import working


class Death(BaseException):
    """Nothing catches it, so nothing is tidied up."""


class StandIn:
    """An engine whose grading is the given function."""

    jobs = 2

    def __init__(self, grade):
        self.grade = lambda *_, **__: grade()

    def warm(self, assignment):
        pass


def die_and_restart(site):
    def die():
        raise Death

    with pytest.raises(Death):
        grading.Bench(site.service, StandIn(die)).carry_out(site.claim(), spread=False)
    with site.database.write() as session:
        runs.recover(session)


@pytest.mark.parametrize(
    ("deaths", "status", "score"),
    [(runs.MAX_TRIES - 1, "graded", 5), (runs.MAX_TRIES, "needs_review", None)],
)
def test_a_run_that_keeps_killing_is_given_up(site, ada, monkeypatch, deaths, status, score):
    monkeypatch.setattr(runs, "PAUSE_AFTER_TRY", {})
    id = hand_in(ada)
    for _ in range(deaths):
        die_and_restart(site)
    site.grade()
    result = look(ada, id)["result"]
    assert (result["status"], result["score"]) == (status, score)


def test_a_burst_of_crashes_passes_a_run_by(site, ada):
    id = hand_in(ada)
    for _ in range(3):
        die_and_restart(site)
    assert (site.claim(), look(ada, id)["state"]) == (None, "queued")


@only_on("sqlite")
def test_a_suspect_takes_no_other_run_down_with_it(practice):
    hand_in(practice.client())
    for _ in range(grading.ALONE_AFTER_TRIES):
        die_and_restart(practice)
    hand_in(practice.client(), work(note="innocent"))
    meeting, met = threading.Barrier(2, timeout=1), []

    def wait_for_company():
        try:
            met.append(meeting.wait() >= 0)
        except threading.BrokenBarrierError:
            met.append(False)
        return unreadable(None, "x", "done")

    bench = grading.Bench(practice.service, StandIn(wait_for_company))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(bench.carry_out, [practice.claim(), practice.claim()], [False, False]))
    assert met == [False, False]


def test_stopping_finishes_a_short_run_and_gives_back_a_long_one(practice, monkeypatch):
    client, under_way, let_go = practice.client(), threading.Semaphore(0), threading.Event()

    def grade():
        under_way.release()
        let_go.wait(60)
        return unreadable(None, "x", "done")

    id = hand_in(client)
    with monkeypatch.context() as patch:
        patch.setattr(grading, "DRAIN_SECONDS", 0)
        with working(practice.service, StandIn(grade)):
            assert under_way.acquire(timeout=60)
    with practice.database.read() as session:
        run = session.get(runs.Run, 1)
    assert (run.state, run.tries) == ("queued", 0)
    with working(practice.service, StandIn(grade)):
        assert under_way.acquire(timeout=60)
        threading.Timer(0.3, let_go.set).start()
    assert look(client, id)["state"] == "done"
