import numpy as np
import pytest
from scipy.special import logit

from annovec.evaluate.topics import article_scores, best_threshold
from annovec.runtime.errors import InputError


def test_scores_of_exact_partial_generous_wrong_and_empty_predictions():
    actual = np.array([[1, 1, 0]] * 5 + [[0, 0, 0]])
    predicted = np.array([[1, 1, 0], [1, 0, 0], [1, 1, 1], [0, 0, 1], [0, 0, 0], [0, 0, 0]])
    scores = article_scores(predicted, actual)
    assert list(scores["f1"]) == pytest.approx([1, 2 / 3, 4 / 5, 0, 0, 0])
    assert list(scores["precision"]) == pytest.approx([1, 1, 2 / 3, 0, 0, 0])


def test_the_threshold_falls_between_right_and_wrong_topics():
    assert best_threshold(logit([[0.32, 0.28], [0.1, 0.9]]), np.eye(2)) == (0.3, 1.0)


def test_tables_must_match():
    with pytest.raises(InputError, match="like tables"):
        article_scores(np.ones((2, 1)), np.ones((2, 3)))
