import math

import pytest

from certcheck.search.groups.sizing import Sizing


@pytest.mark.parametrize("power", [0.6, 1, 1.7])
def test_sizes_settle_where_groups_just_fail_to_close(power):
    def log_work(size):
        return math.log(1e5) + 8 * (size / 0.05) ** power

    sizing, whole_work = Sizing(0.01, 12), 1e10
    for _ in range(8):
        size = sizing.best_size(whole_work, 1e7)
        sizing.record(size, log_work(size), 12)
    assert 1 / 3 < math.exp(log_work(size)) / (whole_work * size) < 3
