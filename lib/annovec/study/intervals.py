"""Paired bootstrap intervals over seeds and items.

A *sample* is an array: its first number is the estimate, and the rest are that estimate on resampled seeds and items.
The resampling depends only on the test set's name and the number of seeds, so every model meets the same draws, and
the difference of two samples is a paired one.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

DRAWS = 1000
VERDICTS = ("holds", "contradicted", "inconclusive")


@lru_cache(maxsize=4)
def _weights(name: str, size: int) -> np.ndarray:
    """How often each of `size` things is drawn, in each resampling. The first row takes each once."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    drawn = random.multinomial(size, np.full(size, 1 / size), DRAWS) if size else np.empty((DRAWS, 0))
    return np.vstack([np.ones(size), drawn]).astype(np.float32)


def _over_seeds(by_seed: np.ndarray) -> np.ndarray:
    return (by_seed * _weights("seeds", by_seed.shape[1])).mean(axis=1)


def _means(name: str, columns: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (_weights(name, len(columns)) @ columns.astype(np.float32)).astype(np.float64) / np.float64(len(columns))


def mean(name: str, runs: Sequence[np.ndarray]) -> np.ndarray:
    """The sample of a mean over items. `runs` has each seed's value for every item of the set `name`."""
    return _over_seeds(_means(name, np.column_stack(runs)))


def pearson(name: str, human: np.ndarray, runs: Sequence[np.ndarray]) -> np.ndarray:
    x, y = human[:, None], np.column_stack(runs)
    if len(x) < 3:
        return np.full(DRAWS + 1, np.nan)
    x, y = x - x.mean(), y - y.mean(axis=0)
    mx, my, xx, yy, xy = (_means(name, columns) for columns in (x, y, x * x, y * y, x * y))
    with np.errstate(invalid="ignore", divide="ignore"):
        return _over_seeds((xy - mx * my) / np.sqrt((xx - mx * mx) * (yy - my * my)))


def average_precision(name: str, hits: np.ndarray, runs: Sequence[np.ndarray]) -> np.ndarray:
    by_seed = []
    for scores in runs:
        order = np.argsort(-scores, kind="stable")
        drawn = _weights(name, len(hits))[:, order]
        found = drawn * hits[order]
        precision = found.cumsum(axis=1) / np.maximum(drawn.cumsum(axis=1), 1)
        with np.errstate(invalid="ignore"):
            by_seed.append((precision * found).sum(axis=1) / found.sum(axis=1))
    return _over_seeds(np.column_stack(by_seed))


@dataclass(frozen=True)
class Test:
    """That `difference` is above zero or, given a `margin`, within that margin of zero."""

    name: str
    difference: np.ndarray
    margin: float | None = None

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95% of the resamplings, or NaN if over a twentieth of them cannot be scored."""
        drawn = self.difference[1:][np.isfinite(self.difference[1:])]
        low, high = np.percentile(drawn, [2.5, 97.5]) if len(drawn) >= 0.95 * DRAWS else (np.nan, np.nan)
        return float(low), float(high)

    @property
    def verdict(self) -> str:
        low, high = self.interval
        least, most = (0, np.inf) if self.margin is None else (-self.margin, self.margin)
        if least < low and high < most:
            return "holds"
        return "contradicted" if high < least or low > most else "inconclusive"


def verdict(tests: Sequence[Test]) -> str:
    """A claim holds if all its tests do, and is contradicted if any one is."""
    found = {test.verdict for test in tests}
    return "contradicted" if "contradicted" in found else "holds" if found == {"holds"} else "inconclusive"
