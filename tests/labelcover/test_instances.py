from itertools import combinations

import pytest

from certcheck import InputError, labelcover
from certcheck.labelcover.search.baranyai import baranyai


@pytest.mark.parametrize(("k", "degree"), [(2, 2), (4, 2), (6, 3), (8, 4), (9, 3), (10, 2), (12, 3), (12, 4), (12, 6)])
def test_baranyai_splits_every_subset_into_partitions(k, degree):
    parts = baranyai(k, degree)
    assert sorted(block for part in parts for block in part) == list(combinations(range(k), degree))
    assert all(sorted(vertex for block in part for vertex in block) == list(range(k)) for part in parts)


@pytest.mark.parametrize("maps", ["random", "constant", "injective"])
@pytest.mark.parametrize("graph", [{"parts": 3}, {"complete": True}])
def test_each_kind_keeps_its_promise(maps, graph):
    for seed in range(3):
        options = {"k": 6, "degree": 3, "sigma_u": 3, "maps": maps, "seed": seed, **graph}
        yes, no = labelcover.generate("satisfiable", **options), labelcover.generate("weak-zero", **options)
        assert (labelcover.value(yes).val, labelcover.value(no).wval) == (1, 0)
        sizes = {len(set(images)) for case in (yes, no) for block in case.instance.blocks for images in block.proj}
        assert sizes == {"constant": {1}, "injective": {3}, "random": sizes | {2}}[maps]


def test_the_seed_decides_the_instance():
    first, again, other = (labelcover.generate("random", k=8, degree=2, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "yes"}, "choose from satisfiable"),
        ({"kind": "weak-zero", "sigma_v": 3}, "needs 4 or more"),
        ({"k": 5, "degree": 2}, "multiple of Delta"),
        ({"k": 60, "degree": 6, "complete": True}, "limit is 10,000"),
        ({"k": 4, "degree": 2, "complete": True, "parts": 2}, "has 3"),
        ({"k": 1000, "parts": 1000}, "limit is 1,000,000"),
        ({"seed": -1}, "seed"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        labelcover.generate(**options)
