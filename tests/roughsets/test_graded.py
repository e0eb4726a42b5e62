import numpy as np
import pytest
from scipy.sparse import csr_array

from ghirbal.roughsets.graded import graded_tolerance_classes


@pytest.mark.parametrize("seed", range(5))
def test_classes_hold_the_highest_npmi(seed):
    presence = np.random.default_rng(seed).random((40, 12)) < 0.3
    together = presence.T.astype(float) @ presence / 40
    with np.errstate(all="ignore"):
        npmi = np.log(together / np.outer(together.diagonal(), together.diagonal())) / -np.log(together)
    npmi[(together < 2 / 40) | np.eye(12, dtype=bool) | (npmi < 0)] = 0

    found = graded_tolerance_classes(csr_array(presence), size=3).toarray()
    np.testing.assert_allclose(np.sort(found)[:, -3:], np.sort(npmi)[:, -3:], atol=1e-6)
    np.testing.assert_allclose(found[found > 0], npmi[found > 0], atol=1e-6)
    assert np.count_nonzero(found, axis=1).max() == 3
