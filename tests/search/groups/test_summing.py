import pickle
import random
import signal

import numpy as np
import pytest

import certcheck
from certcheck.checker.records import decode_record, encode_record
from certcheck.search import runs
from certcheck.search.groups.dealing import Deal
from certcheck.search.groups.solving import GroupSearch
from tests.local_cluster import local_client
from tests.search.groups.samples import certified, group_count, noisy
from tests.search.test_checkpoint import parts

TERMS = {
    "Linf": {},
    "L1": {"norm": 1},
    "L2": {"norm": 2},
    "L3": {"norm": 3, "delta": "0.7"},
    "no margin": {"gamma": 0},
    "no intercept": {"intercept": False},
    "budgets": {"budget": [0, 0, 1, 1, 2, 1, "1/2"]},
    "whole weights": {"sample_weight": np.arange(900) % 4},
    "long weights": {"sample_weight": np.random.default_rng(0).uniform(0.5, 2, 900), "delta": "0.4"},
    "three threads": {"jobs": 3},
}


@pytest.mark.parametrize("name", TERMS)
def test_groups_settle_a_verdict(name):
    result = certified(**{"jobs": 1} | TERMS[name])
    assert result.verdict == "pass" and group_count(result) > 1
    assert certcheck.verify(pickle.loads(pickle.dumps(result.certificate))).valid


def test_a_run_with_one_job_repeats():
    assert list(certified(jobs=1).proved.proof) == list(certified(jobs=1).proved.proof)


def test_a_looser_verdict_takes_smaller_groups():
    assert group_count(certified(jobs=1)) > group_count(certified("0.25", jobs=1))


def test_a_long_opt_says_that_it_will_not_close_and_ctrl_c_keeps_its_sum(caplog, monkeypatch):
    def stop_once_warned(lower, _upper):
        shown.append(lower)
        if "out of reach" in caplog.text:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("certcheck.search.prover._OUTLOOK_WORK", 300_000_000)
    shown, (X, y, _) = [], noisy(2000, 12)
    result = certcheck.opt(X, y, gamma="0.01", intercept=True, progress=stop_once_warned)
    assert result.interrupted and shown == sorted(shown) and 0 < shown[-1] <= result.lower
    assert certcheck.verify(result.certificate).valid


def test_groups_that_overlap_prove_nothing(monkeypatch):
    honest = Deal.groups
    monkeypatch.setattr(Deal, "groups", lambda self: honest(self) * 3)
    X, y, _ = noisy()
    result = certcheck.opt(X, y, gamma="0.01", intercept=True, time_limit=3)
    assert result.status == "bounded" and certcheck.verify(result.certificate).valid


def test_a_finished_checkpoint_needs_no_search(tmp_path, monkeypatch):
    first, prove = certified(checkpoint=tmp_path), runs.prove

    def only_the_whole(target, *rest):
        assert target.incumbent.geometry.group is None
        return prove(target, *rest)

    monkeypatch.setattr(runs, "prove", only_the_whole)
    again = certified(checkpoint=tmp_path)
    assert again.verdict == "pass" and again.lower >= first.lower and certcheck.verify(again.certificate).valid


@pytest.mark.parametrize("kept", [0.3, 0.6, 0.95])
def test_a_torn_checkpoint_resumes(tmp_path, kept, caplog):
    certified(checkpoint=tmp_path)
    (log,) = tmp_path.iterdir()
    log.write_bytes(log.read_bytes()[: int(kept * log.stat().st_size)])
    result = certified("0.4", checkpoint=tmp_path)
    assert result.verdict == "pass" and certcheck.verify(result.certificate).valid
    assert "refused" not in caplog.text


@pytest.mark.parametrize("name", ["proved", "bound", "weights"])
def test_a_forged_checkpoint_proves_nothing(tmp_path, name):
    def forged(record):
        fields, arrays = decode_record(record)
        fields, arrays = (
            {key: 50 * part[key] if key == name else part[key] for key in part} for part in (fields, arrays)
        )
        return encode_record(fields, arrays)

    certified(checkpoint=tmp_path)
    (log,) = tmp_path.iterdir()
    line, *records = parts(log)
    log.write_bytes(line + b"".join(map(forged, records)))
    result = certified("0.4", checkpoint=tmp_path)
    assert result.verdict == "pass" and certcheck.verify(result.certificate).valid


def test_a_cluster_solves_the_groups(monkeypatch, caplog):
    with local_client() as client:
        monkeypatch.setattr(runs, "prove", None)
        result = certified(scheduler=client)
    assert result.verdict == "pass" and group_count(result) > 1 and certcheck.verify(result.certificate).valid
    assert "done here instead" not in caplog.text


@pytest.mark.parametrize("seed", range(6))
def test_jobs_may_end_in_any_order_and_at_any_time(monkeypatch, seed):
    """With no threads: several jobs are under way, a random one ends, and the time left jumps about."""

    def pretend(search, _shop, allowance, _most, _sibling):
        search.ceiling = max(search.proved[0], search.weight // 6)
        search.proved = draw.randint(search.proved[0], search.ceiling), None
        search.ladder.record(search.proved[0], round(allowance * draw.uniform(0.1, 3)))
        return round(allowance)

    def shuffled(prover, schedule):
        groups, running = prover._new_groups(schedule), []
        groups._work_left = lambda: draw.choice([1e7, 1e8, 2e9])
        for _ in range(150):
            while len(running) < 3 and (job := groups.next_job()):
                running.append(job)
            busy = [group for batch in groups._batches for group in batch.busy]
            assert len(busy) == len(set(busy))
            if running:
                job = running.pop(draw.randrange(len(running)))
                job.finish(job.run())
        assert sum(group.weight for group in groups.partition) == 300
        lower.append(groups.partition.lower)

    draw, lower = random.Random(seed), []
    monkeypatch.setattr("certcheck.search.prover._Prover._run_in_threads", shuffled)
    monkeypatch.setattr(GroupSearch, "raise_bound", pretend)
    X, y, _ = noisy(300, 12, seed)
    assert certcheck.opt(X, y, gamma="0.01", intercept=True).lower == 0 < lower[0]


def test_a_huge_margin_closes_though_the_classes_are_nearly_equal():
    X, y, _ = noisy(30_000)
    y = np.where(np.arange(len(y)) < 15_002, 1, -1)
    result = certcheck.opt(X, y, gamma=100, intercept=True, jobs=1)
    assert (result.lower, result.upper) == (14_998, 14_998) and certcheck.verify(result.certificate).valid


@pytest.mark.parametrize("rest", [0, 900])
@pytest.mark.parametrize("terms", [{}, {"gamma": 0}, {"norm": 2, "intercept": False}])
def test_equal_points_with_opposite_labels_count_in_full(rest, terms, tmp_path):
    (X, y, model), twins = noisy(), noisy(3000, seed=1)[0]
    X, y = np.vstack([X[:rest], twins, twins]), np.r_[y[:rest], np.repeat([1, -1], 3000)]
    weights = np.r_[np.ones(rest, int), np.tile([2, 3], 3000)]
    options = {"gamma": "0.01", "intercept": True, "sample_weight": weights, "delta": "0.05"} | terms
    for _ in range(2):
        result = certcheck.certify(model, X, y, **options, checkpoint=tmp_path)
        assert result.verdict == "pass" and result.lower >= 7500 and certcheck.verify(result.certificate).valid
