import numpy as np
import pytest

from certcheck import Sample


@pytest.mark.parametrize("make", [Sample, lambda X, y, weights: Sample.of_integers(X, 1, y, weights)])
def test_a_sample_cannot_be_changed(make):
    X, y, weights = np.array([[1], [2]]), np.array([-1, 1], np.int8), np.array([3, 4])
    sample = make(X, y, weights)
    X[:], y[:], weights[:] = 0, 1, 0
    assert sample.same_values(Sample([[1], [2]], [-1, 1], [3, 4]))
    for each in (sample, sample.rows([0]), sample.changed(notes=["note"])):
        for values in (each.numerators, each.labels, each.weight_numerators):
            with pytest.raises(ValueError, match="read-only"):
                values[0] = 0
