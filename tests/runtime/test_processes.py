import errno

import pytest

from certcheck.runtime import processes
from certcheck.runtime.cgroups import cpu_quota


@pytest.mark.parametrize(
    ("groups", "files", "quota"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, None),
        ("0::/a/b", {"a/b/cpu.max": "800000 100000", "a/cpu.max": "20000 100000", "c/cpu.max": "max 1"}, 1),
        ("3:cpu,cpuacct:/docker/x", {"cpu/cpu.cfs_quota_us": "300000", "cpu/cpu.cfs_period_us": "100000"}, 3),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, None),
        (None, {}, None),
    ],
)
def test_the_quota_of_a_control_group(tmp_path, groups, files, quota):
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | ({"proc/self/cgroup": groups} if groups else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert cpu_quota(tmp_path) == quota


@pytest.mark.parametrize(("quota", "cores"), [(None, 64), (2, 2), (100, 64)])
def test_cores_heed_the_quota(monkeypatch, quota, cores):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(processes, "cpu_quota", lambda: quota)
    assert processes.cores() == cores


def test_a_dead_process_is_reported_alike_on_windows(monkeypatch):
    def closed(stream, _message):
        stream.close()
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(processes, "_send", closed)
    with processes.Processes(1, processes.cores) as pool, pytest.raises(ChildProcessError, match="ended with status"):
        pool.ask(b"")
