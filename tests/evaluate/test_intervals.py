import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from annovec.evaluate import intervals
from annovec.evaluate.comparisons import Analogies

RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(2, 400))
TRIALS = 1500


def coverage(draw, truth=0.0):
    random = np.random.default_rng(1)
    spans = np.array([draw(random).interval() for _ in range(TRIALS)])
    return np.mean((spans[:, 0] < truth) & (truth < spans[:, 1]))


def width(sample, tests=1):
    low, high = sample.interval(tests)
    return high - low


def test_estimates_are_the_plain_statistics():
    assert intervals.mean("x", [X, X + 2]).estimate == pytest.approx(X.mean() + 1, abs=1e-6)
    assert intervals.pearson("x", X, [X + NOISE]).estimate == pytest.approx(np.corrcoef(X, X + NOISE)[0, 1], abs=1e-5)
    area = intervals.average_precision("x", X > 0, [X + NOISE]).estimate
    assert area == pytest.approx(average_precision_score(X > 0, X + NOISE), abs=1e-5)
    pairs = RANDOM.integers(30, size=(400, 2))
    assert intervals.mean_over_pairs("x", pairs, [X]).estimate == pytest.approx(X.mean(), abs=1e-5)


def test_items_alone_and_seeds_alone_give_the_textbook_widths():
    assert width(intervals.mean("x", [X])) == pytest.approx(2 * 1.96 * X.std() / 20, rel=0.1)
    gains = [0.1, 0.5, 0.2]
    expected = stats.ttest_1samp(gains, 0).confidence_interval()
    assert intervals.mean("x", [np.full(50, gain) for gain in gains]).interval() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seeds", [2, 3, 5])
@pytest.mark.parametrize("seed_spreads", [(0, 0), (0.15, 0.15), (1, 1), (1, 0.3)], ids=str)
def test_the_interval_of_a_difference_covers_the_truth(seeds, seed_spreads):
    """Two equally good models. Items differ in difficulty and in which model they suit, and each seed has its luck."""

    def draw(random):
        difficulty = random.normal(size=60)
        samples = []
        for model, spread in zip("ab", seed_spreads, strict=True):
            own = difficulty + random.normal(size=60)
            runs = [own + random.normal(0, spread) + random.normal(0, 0.5, 60) for _ in range(seeds)]
            samples.append(intervals.mean("x", runs, model))
        return samples[0] - samples[1]

    assert coverage(draw) >= 0.93


def test_the_interval_of_a_correlation_covers_the_truth():
    def draw(random):
        human, noise = random.normal(size=(2, 100))
        return intervals.pearson("x", human, [human + noise])

    assert coverage(draw, 0.5**0.5) >= 0.93


def test_questions_that_share_their_pairs_are_not_independent():
    pairs = np.array([(first, second) for first in range(25) for second in range(25) if first != second])

    def answers(random):
        return random.normal(size=25)[pairs].sum(axis=1) + random.normal(size=len(pairs))

    assert coverage(lambda random: intervals.mean_over_pairs("x", pairs, [answers(random)])) >= 0.93
    assert coverage(lambda random: intervals.mean("x", [answers(random)])) < 0.6


def test_a_question_counts_as_often_as_both_its_pairs_are_drawn():
    random = np.random.default_rng(0)
    pairs, correct = random.integers(0, 9, (200, 2)), random.integers(0, 2, 200).astype(float)
    weights = intervals._weights("x", 9)[:, pairs].prod(axis=2)
    assert intervals.mean_over_pairs("x", pairs, [correct]).draws == pytest.approx(weights @ correct / weights.sum(1))


def test_scores_that_were_asked_for_do_not_answer_for_other_models_or_options():
    right = {"a": [1, 1, 0, 0], "b": [1, 0, np.nan, np.nan]}
    runs = {name: [{"items": {("b-a+x", "normal", "x"): np.array(one)}}] for name, one in right.items()}
    facts = pd.DataFrame({"first": range(4), "second": range(4), "place": False})
    scores = Analogies(lambda: (runs, {"x": facts}), list)
    assert (scores["a"].estimate, scores["b"].estimate) == (1, 0.5)
    assert scores.among(["a"])["a"].estimate == 0.5
    assert scores.on(every=(1, 2))["b"].estimate == 0


def test_an_interval_widens_for_several_tests_and_for_a_choice():
    first, second = intervals.mean("x", [X]), intervals.mean("x", [X - 1])
    assert width(first, 5) / width(first) == pytest.approx(2.576 / 1.96, rel=0.01)
    assert intervals.best([second, first]).interval() == first.interval(2)


def test_too_few_items_give_no_interval():
    assert np.isnan(intervals.mean("x", [X[:1]]).interval()).all()
    assert np.isnan(intervals.pearson("x", X[:2], [X[:2]]).interval()).all()
