import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from annovec.models.logistic import l1_path
from annovec.runtime.errors import InputError


@pytest.mark.filterwarnings("ignore:.*penalty")
def test_the_path_matches_scikit_learn_on_common_and_rare_labels():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(400, 50)) + rng.normal(size=(400, 1))
    labels = rng.random((400, 3)) < expit(features[:, :4] @ rng.normal(size=(4, 3)) - [0, 2, 5])
    penalties = [8.0, 1.0]
    for penalty, (weights, biases) in zip(penalties, l1_path(features, labels, penalties, tolerance=1e-3), strict=True):
        for label in range(3):
            peer = LogisticRegression(penalty="l1", C=1 / penalty, solver="liblinear", tol=1e-7, intercept_scaling=1e3)
            peer.fit(features, labels[:, label])
            np.testing.assert_allclose(weights[:, label], peer.coef_[0], atol=0.01)
            assert biases[label] == pytest.approx(peer.intercept_[0], abs=0.02)
        assert (weights == 0).any()


def test_a_label_that_never_occurs_is_never_predicted():
    features = np.random.default_rng(0).normal(size=(30, 4))
    ((weights, biases),) = l1_path(features, np.zeros((30, 1), bool), [1.0])
    assert not weights.any() and -np.inf < biases[0] < -3


@pytest.mark.parametrize(("features", "penalty"), [(np.ones((2, 1)), 1), (np.full((3, 1), np.nan), 1), (np.eye(3), 0)])
def test_bad_input(features, penalty):
    with pytest.raises(InputError):
        next(l1_path(features, np.eye(3), [penalty]))
