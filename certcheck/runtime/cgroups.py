"""The share of the processors that Linux grants to a container or a service."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def cpu_quota(root: Path = Path("/")) -> int | None:
    """The tightest quota on this process, rounded up to whole cores. None if there is none."""
    quotas = []
    for folder in _groups(root):
        # Version 2 has one file, and version 1 two. No quota is written as "max" or -1.
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text() for name in names).split())
                if quota > 0 and period > 0:
                    quotas.append(math.ceil(quota / period))
    return min(quotas, default=None)


def _groups(root: Path) -> Iterator[Path]:
    """The folders of this process's control groups, and those above them, whose quotas bind it too."""
    with suppress(OSError, ValueError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group, mount = Path(name.lstrip("/")), root / "sys/fs/cgroup" / ("cpu" if controllers else "")
                yield from (mount / each for each in [group, *group.parents])
