import math

import pandas as pd
import pytest

from benchmark import readings
from benchmark.races import GRADIENT, LOSS, MEN, WEIGHT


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
        (math.nan, MEN, 0.4, math.nan, "not timed"),
    ],
)
def test_a_target_counts_only_at_the_peer_s_quality(ratio, measure, ours, theirs, expected):
    assert readings.verdict(ratio, 10, measure, ours, theirs) == expected


def test_the_ratio_is_the_median_of_the_races_on_one_thread():
    columns = {"threads": [1, 1, 1, 2], "cpu": [1, 2, 1, 1], "peer_cpu": [8, 18, 30, 99]}
    table = readings.ratios(pd.DataFrame(columns).assign(row="glove", size="", quality=0.4, peer_quality=0.4))
    assert table[["ratio", "lowest", "highest"]].iloc[0].tolist() == [9, 8, 30]
    assert "9.0 times Stanford GloVe, for a target of 10; short" in readings.of_ratios(table)[1]
