"""Scores for articles that have several topics each (§4.2 of the attr2vec paper)."""

import numpy as np
import pandas as pd
from scipy.special import logit

from annovec.runtime.errors import InputError

THRESHOLDS = np.arange(1, 20) / 20


def article_scores(predicted: np.ndarray, actual: np.ndarray) -> pd.DataFrame:
    """Each article's F1 and precision, from truth tables of articles by topics. Predicting nothing scores 0."""
    predicted, actual = np.asarray(predicted, bool), np.asarray(actual, bool)
    if predicted.ndim != 2 or predicted.shape != actual.shape:
        raise InputError(f"Expected two like tables of articles by topics, not {predicted.shape} and {actual.shape}.")
    right, claimed = (predicted & actual).sum(1), predicted.sum(1)
    f1 = 2 * right / np.maximum(claimed + actual.sum(1), 1)
    return pd.DataFrame({"f1": f1, "precision": right / np.maximum(claimed, 1)})


def best_threshold(logits: np.ndarray, actual: np.ndarray) -> tuple[float, float]:
    """The probability, one for all topics, above which to predict a topic, and the mean F1 that it gives."""
    scores = [article_scores(logits > logit(threshold), actual)["f1"].mean() for threshold in THRESHOLDS]
    return float(THRESHOLDS[np.argmax(scores)]), float(max(scores))
