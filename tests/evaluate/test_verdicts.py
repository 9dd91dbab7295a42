import numpy as np
import pytest

from annovec.evaluate import intervals
from annovec.evaluate.verdicts import CONTRADICTED, HOLDS, SMALLER, UNDECIDED, describe, verdict

X = np.random.default_rng(0).normal(size=400)


def gain(*gains):
    return intervals.mean("x", [X + one for one in gains], "a") - intervals.mean("x", [X] * len(gains), "b")


def test_pairing_cancels_the_items_but_not_the_seeds():
    assert (gain(0.010, 0.011, 0.012) > 0).verdict() == HOLDS
    assert (gain(-0.010, -0.011, -0.012) > 0).verdict() == CONTRADICTED
    assert (gain(0.05, 0.02, 0.01) > 0).verdict() == UNDECIDED
    found = [gain(0.019, 0.02, 0.021).near(0, margin).verdict() for margin in (0.05, 0.02, 0.005)]
    assert found == [HOLDS, UNDECIDED, CONTRADICTED]


def test_an_effect_that_cannot_be_told_from_zero_may_still_be_told_from_the_paper_s():
    noise = gain(-0.01, 0, 0.01)
    assert [(noise.beside(paper) > 0).verdict() for paper in (0.1, 0.01, np.nan)] == [SMALLER, UNDECIDED, UNDECIDED]


def test_a_claim_needs_all_its_tests_and_cannot_hold_on_nothing():
    up, down, unknown = (gain(value) > 0 for value in (1, -1, np.nan))
    found = [verdict(tests) for tests in ([up, up], [up, unknown], [unknown, down], [])]
    assert found == [HOLDS, UNDECIDED, CONTRADICTED, UNDECIDED]


def test_many_tests_of_no_effect_seldom_contradict_a_claim():
    random = np.random.default_rng(0)
    claims = [[intervals.mean("x", [random.normal(size=50)]) > 0 for _ in range(8)] for _ in range(400)]
    assert np.mean([verdict(tests) == CONTRADICTED for tests in claims]) < 0.05
    assert np.mean([any(test.verdict() == CONTRADICTED for test in tests) for tests in claims]) > 0.12


def test_comparing_samples_names_the_test_and_a_test_is_no_boolean():
    first, second = (intervals.mean("x", [X + gain]).named(name, "MEN") for name, gain in (("a", 0.1), ("b", 0)))
    tests = [first > second, first < second, first.near(second, 0.2), first - second > 0.5]
    assert describe(tests)[["test", "verdict"]].values.tolist() == [
        ["a > b (MEN)", HOLDS],
        ["b > a (MEN)", CONTRADICTED],
        ["a ≈ b (MEN)", HOLDS],
        ["a − b > 0.5 (MEN)", CONTRADICTED],
    ]
    with pytest.raises(ValueError, match="as two tests"):
        _ = first > second > first
