import math

import pandas as pd
import pytest

from benchmark import readings
from benchmark.races import GRADIENT, LOSS, MEN, TOKENS, WEIGHT


@pytest.mark.parametrize(
    ("ratio", "measure", "ours", "theirs", "expected"),
    [
        (10, MEN, 0.39, 0.40, "met"),
        (9.9, MEN, 0.5, 0.4, "short of the target"),
        (70, MEN, 0.37, 0.40, "below the peer's quality"),
        (70, MEN, 0.02, 0.01, "too little training to judge quality"),
        (5, LOSS, 0.11, 0.10, "short of the target; below the peer's quality"),
        (10, WEIGHT, 99, 100, "below the peer's quality"),
        (10, GRADIENT, 0, 1e-6, "met"),
        (10, GRADIENT, 0, math.nan, "below the peer's quality"),
        (10, TOKENS, 0, 1, "below the peer's quality"),
        (math.nan, MEN, 0.4, math.nan, "not timed"),
    ],
)
def test_a_target_counts_only_at_the_peer_s_quality(ratio, measure, ours, theirs, expected):
    assert readings.verdict(ratio, 10, measure, ours, theirs) == expected


def test_the_ratio_is_the_median_of_the_races_on_one_thread():
    columns = {"threads": [1, 1, 1, 2], "cpu": [1, 2, 1, 1], "peer_cpu": [8, 18, 30, 99]}
    table = readings.ratios(pd.DataFrame(columns).assign(row="glove", size="", quality=0.4, peer_quality=0.4))
    assert table[["ratio", "lowest", "highest"]].iloc[0].tolist() == [9, 8, 30]
    assert "9.0 times Stanford GloVe, for a target of 16; short" in readings.of_ratios(table)[1]


def test_the_headline_takes_each_work_s_fastest_peer():
    table = pd.DataFrame({"work": list("aaab"), "peer": list("wxyz"), "ratio": [28, math.nan, 3, 9]})
    assert readings.headline(table.assign(lowest=0, highest=99))["fastest peer"].tolist() == ["y", "z"]


def test_two_threads_are_judged_against_two_processes():
    times = {"one thread": [6], "two threads": [5], "two threads, awake": [4], "two processes": [7.5]}
    line = readings.gains(pd.DataFrame(times)).iloc[0]
    assert line[["speed-up", "of two processes", "share", "share, awake"]].tolist() == pytest.approx(
        [1.2, 1.6, 0.75, 1.5 / 1.6]
    )


def test_a_fall_in_quality_on_any_number_of_threads_is_named():
    scores = {"work": ["a", "b"], "1": [[0.3, 0.5]] * 2, "8": [[0.3, 0.4], [0.4, 0.4]], "64": [[0.4, 0.4]] * 2}
    table = readings.levels(pd.DataFrame(scores))
    assert table["largest fall"].tolist() == pytest.approx([0.05, 0])
    assert readings.of_levels(table).endswith(": a.")


def test_a_kernel_stands_against_the_limit_that_it_comes_nearest_to():
    kernel = {"row": "r", "kernel": "k", "seconds": 2, "of the call": 1, "sums": 40e9, "bytes": 10e9}
    line = readings.against_limits(pd.DataFrame([kernel]), {"sums": 100, "bytes": 10}).iloc[0]
    assert line[["limit", "share"]].tolist() == ["bytes", 0.5]
