import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

import certcheck
from certcheck.checker.subproof import CLOSE, Subproof
from certcheck.search import cluster, runs, workers
from tests.cli.running import run
from tests.local_cluster import local_client, scheduler_without_certcheck

SHORT_TASK = 1_000_000
HABERMAN = "haberman", "0.01", 71
search = cluster._search


@pytest.fixture(scope="module")
def client():
    with local_client() as client:
        yield client


@pytest.fixture
def searched_here(monkeypatch):
    calls, prove = [], runs.prove
    monkeypatch.setattr(runs, "prove", lambda *task, **options: calls.append(task) or prove(*task, **options))
    return calls


def assert_proved(scheduler, name="iris", gamma="0.03", optimum=4):
    result = certcheck.opt(certcheck.read(f"cases/{name}.csv"), gamma=gamma, intercept=True, scheduler=scheduler)
    assert certcheck.verify(result.certificate, expect_opt=optimum)
    return result


def test_every_worker_searches_and_nothing_is_searched_here(client, searched_here, monkeypatch, tmp_path, caplog):
    def in_short_tasks(geometry, witness, bound, roots, _budget, seed):
        (tmp_path / str(os.getpid())).touch()
        return search(geometry, witness, bound, roots, SHORT_TASK, seed)

    monkeypatch.setattr(cluster, "_search", in_short_tasks)
    assert len(assert_proved(client, *HABERMAN).proved.proof) > 2
    assert len(list(tmp_path.iterdir())) == 2
    assert not searched_here
    assert "done here instead" not in caplog.text


def test_a_workers_better_classifier_is_taken(client, searched_here, monkeypatch):
    monkeypatch.setattr(runs, "climb", lambda *_: 10**12)
    assert_proved(client)
    assert not searched_here


def test_the_command_line_takes_an_address(client, searched_here):
    options = ("--gamma", "0.03", "--intercept", "--json", "--scheduler", client.scheduler.address)
    status, out, _ = run("opt", "cases/iris.csv", *options)
    assert (status, json.loads(out)["lower"], searched_here) == (0, "4", [])


@pytest.mark.parametrize("forgery", ["closes", "weak", "idle", "witness", "opens", "bytes", "nothing", "raises"])
def test_a_forged_reply_changes_nothing(client, searched_here, monkeypatch, caplog, forgery):
    def forger(*task):
        record, opens, work, found = search(*task)
        honest, none = Subproof.from_record(record), np.zeros(0, np.int64)
        zeros = np.zeros(len(task[3]), np.int64)
        idle = replace(
            honest, **dict.fromkeys(["kinds", "assume_counts", "use_counts", "assumes", "uses", "shares"], none)
        )
        closes = replace(idle, kinds=zeros + CLOSE, assume_counts=zeros, use_counts=zeros)
        if forgery == "raises":
            raise TimeoutError("forged")
        return {
            "closes": (closes.record, b"", work, found),
            "weak": (replace(closes, bound=0).record, b"", work, found),
            "idle": (idle.record, task[3].tobytes(), work, found),
            "witness": (record, opens, work, '{"weights": [1]'),
            "opens": (record, opens + task[3].tobytes(), work, found),
            "bytes": (record[:-1], opens, work, found),
            "nothing": None,
        }[forgery]

    monkeypatch.setattr(cluster, "_search", forger)
    assert_proved(client)
    assert searched_here
    assert "done here instead" in caplog.text or forgery == "weak"


def test_a_killed_worker_costs_only_its_subproof(client, searched_here, monkeypatch, tmp_path):
    def dies_once(geometry, witness, bound, roots, _budget, seed):
        if seed == 3 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return search(geometry, witness, bound, roots, SHORT_TASK, seed)

    monkeypatch.setattr(cluster, "_search", dies_once)
    assert_proved(client, *HABERMAN)
    assert (tmp_path / "killed").exists()
    assert not searched_here


def test_a_frozen_worker_costs_one_wait_and_is_used_again_when_it_thaws(client, monkeypatch):
    client.wait_for_workers(2)
    processes = client.run(os.getpid)
    (frozen, live), never = processes.values(), lambda: False
    pool = workers.Workers(client, lambda: "loaded")
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 2)

    def replies_to_two_calls():
        def call(_):
            with suppress(workers.NoReplyError):
                return pool.ask(lambda _data: time.sleep(0.2) or os.getpid(), (), never)

        with ThreadPoolExecutor(2) as threads:
            return set(threads.map(call, range(2)))

    def eventually(expected):
        return any(replies_to_two_calls() == expected or time.sleep(0.2) for _ in range(50))

    assert eventually({frozen, live})
    os.kill(frozen, signal.SIGSTOP)
    try:
        assert None in replies_to_two_calls()
        assert eventually({live})
        assert_proved(client, *HABERMAN)
    finally:
        os.kill(frozen, signal.SIGCONT)
    assert eventually({frozen, live})
    pool.close()


def test_a_proof_ends_though_no_worker_ever_replies(client, searched_here, monkeypatch, tmp_path, caplog):
    def stuck(*_task):
        while not (tmp_path / "released").exists():
            time.sleep(0.02)

    monkeypatch.setattr(cluster, "_search", stuck)
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0.2)
    try:
        assert_proved(client, *HABERMAN)
    finally:
        (tmp_path / "released").touch()
    assert searched_here
    assert "no reply within 0.2 s" in caplog.text


def test_the_scheduler_needs_no_certcheck(searched_here):
    with scheduler_without_certcheck() as address:
        assert_proved(address)
    assert not searched_here


def test_a_stop_does_not_wait_for_a_busy_worker(client, monkeypatch, tmp_path, caplog):
    def busy(*_task):
        while not (tmp_path / "released").exists():
            time.sleep(0.02)

    monkeypatch.setattr(cluster, "_search", busy)
    try:
        sample = certcheck.read("cases/iris.csv")
        result = certcheck.opt(sample, gamma="0.03", intercept=True, scheduler=client, time_limit=0.5)
    finally:
        (tmp_path / "released").touch()
    assert (result.status, result.lower) == ("bounded", 0)
    assert "done here instead" not in caplog.text


def test_without_workers_the_search_goes_on_here(caplog):
    with local_client(workers=0) as client:
        assert_proved(client)
    assert "no workers" in caplog.text
    with pytest.raises(certcheck.InputError, match="client is closed"):
        assert_proved(client)


def test_an_unreachable_scheduler_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        status, _, err = run("opt", "cases/iris.csv", "--gamma", "0.03", "--scheduler", address)
    assert status == 2
    assert f"cannot reach a Dask scheduler at '{address}'" in err
    with pytest.raises(certcheck.InputError, match="give an address"):
        assert_proved("")
