from fractions import Fraction

import pytest

from certcheck import InputError, labelcover
from certcheck.labelcover.model.gadget import Gadget
from tests.labelcover.cases import as_masses, naive_figure_1, random_case


@pytest.mark.parametrize("seed", range(20))
def test_the_gadget_is_figure_1(seed):
    case = random_case(seed, **({"gamma": Fraction(1, 10**25 + 1), "q": Fraction(1, 3**50)} if seed % 5 == 0 else {}))
    gadget, expected = Gadget(case), naive_figure_1(case)
    assert as_masses(gadget.sample) == expected
    assert len(gadget.sample) == len(expected)
    assert (gadget.sample.labels == 1).all()


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"k": 40, "degree": 4}, "1,099,511,627,776 in step 3"),
        ({"k": 3000, "degree": 3}, r"about 2\^3000 in step 3"),
        ({"k": 12, "degree": 4, "maps": "injective"}, "16,777,216 in step 4c"),
    ],
)
def test_a_large_support_is_refused_with_its_size(options, size):
    with pytest.raises(InputError, match=f"too large to list.*{size}.*--draws"):
        Gadget(labelcover.generate("weak-zero", **options))
