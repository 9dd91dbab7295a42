import numpy as np
import pytest

from annovec.evaluate.intervals import DRAWS, Sample
from annovec.evaluate.verdicts import CONTRADICTED, HOLDS, UNDECIDED
from annovec.report import trends
from annovec.report.claims import Claim

NOISE = np.append(0, np.random.default_rng(0).normal(0, 0.01, DRAWS))  # An interval reaches 0.02 either way.


def claim(effect, name="a", margin=None):
    score = Sample(effect + NOISE, name=name)
    return Claim("X1", "<a> wins", [score > 0 if margin is None else score.near(0, margin)])


@pytest.mark.parametrize(
    ("before", "after", "moving", "ahead"),
    [
        (claim(0.10), claim(0.11), "", HOLDS),
        (claim(0.05), claim(0.10), "a > 0: +0.050", HOLDS),
        (claim(0.10), claim(0.05), "a > 0: −0.050", UNDECIDED),
        (claim(0.20), claim(0.05), "a > 0: −0.150", CONTRADICTED),
        (claim(-0.01, margin=0.05), claim(0.02, margin=0.05), "a ≈ 0: +0.030", UNDECIDED),
        (claim(0.10, "b"), claim(0.10), "a > 0: a new test", HOLDS),
        (claim(np.nan), claim(0.10), "cannot tell", HOLDS),
    ],
)
def test_an_outlook_repeats_the_last_change(before, after, moving, ahead):
    assert after.verdict == HOLDS and trends.outlook(before, after) == (moving, ahead)


def test_only_the_last_two_levels_count_and_one_level_does_not_move():
    series = {0.25: [claim(-1)], 0.5: [claim(0.1)], 1.0: [claim(0.1)]}
    for some in (series, {1.0: series[1.0]}):
        assert trends.outlooks(some).to_numpy().tolist() == [["X1", "<a> wins", HOLDS, "", HOLDS]]
    (table := trends.outlooks(series)).attrs["csv"] = "outlooks"
    page = trends.verdict_table(series, table, "{:g}×", "Verdicts.")
    assert "&lt;a&gt; wins" in page and page.count(CONTRADICTED) == 1 and "0.25×" in page
    (axes,) = trends.effect_lines(series, "level").axes
    assert axes.collections[1].get_offsets().tolist() == [[0.25, -1], [0.5, 0.1], [1, 0.1]]
