import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from annovec.evaluate import intervals

RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(2, 400))


def test_estimates_are_the_plain_statistics():
    assert intervals.mean("x", [X, X + 2]).estimate == pytest.approx(X.mean() + 1, abs=1e-6)
    assert intervals.pearson("x", X, [X + NOISE]).estimate == pytest.approx(np.corrcoef(X, X + NOISE)[0, 1], abs=1e-5)
    area = intervals.average_precision("x", X > 0, [X + NOISE]).estimate
    assert area == pytest.approx(average_precision_score(X > 0, X + NOISE), abs=1e-5)


def test_an_interval_has_the_textbook_width():
    low, high = intervals.Test("", intervals.mean("x", [X]).draws).interval
    assert high - low == pytest.approx(2 * 1.96 * X.std() / 20, rel=0.1)


def test_pairing_cancels_the_items_but_not_the_seeds():
    def verdict(*gains, margin=None):
        difference = intervals.mean("x", [X + gain for gain in gains]) - intervals.mean("x", [X] * len(gains))
        return intervals.Test("", difference.draws, margin).verdict

    assert verdict(0.01, 0.02) == "holds"
    assert verdict(-0.01, -0.02) == "contradicted"
    assert verdict(0.05, -0.01) == "inconclusive"
    assert [verdict(0.01, 0.03, margin=margin) for margin in (0.05, 0.02, 0.005)] == [
        "holds",
        "inconclusive",
        "contradicted",
    ]


def test_a_claim_needs_all_its_tests_and_cannot_hold_on_nothing():
    up, down, unknown = (intervals.Test("", np.full(intervals.DRAWS + 1, value)) for value in (1, -1, np.nan))
    found = [intervals.verdict(tests) for tests in ([up, up], [up, unknown], [unknown, down], [])]
    assert found == ["holds", "inconclusive", "contradicted", "inconclusive"]


def test_comparing_samples_names_the_test_and_a_test_is_no_boolean():
    first, second = (intervals.mean("x", [X + gain]).named(name, "MEN") for name, gain in (("a", 0.1), ("b", 0)))
    tests = [first > second, first < second, first.near(second, 0.2), first - second > 0.5]
    assert intervals.describe(tests)[["test", "verdict"]].values.tolist() == [
        ["a > b (MEN)", "holds"],
        ["a < b (MEN)", "contradicted"],
        ["a ≈ b (MEN)", "holds"],
        ["a − b > 0.5 (MEN)", "contradicted"],
    ]
    with pytest.raises(ValueError, match="as two tests"):
        _ = first > second > first
