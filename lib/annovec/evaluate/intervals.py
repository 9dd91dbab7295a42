"""Paired bootstrap intervals over seeds and items.

The resampling depends only on the test set's name and the number of seeds. Every model therefore meets the same
draws, and the difference between two models' samples is a paired one.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import pandas as pd

from annovec.runtime.errors import InputError

DRAWS = 1000
VERDICTS = ("holds", "contradicted", "inconclusive")


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """A score: `draws[0]` is its estimate, and the rest are that estimate on resampled seeds and items.

    `a > b`, `a > 0` and `a.near(b, margin)` give a `Test`, which is called after the `name` of each and `where`.
    """

    draws: np.ndarray
    name: str = ""
    where: str = ""

    @property
    def estimate(self) -> float:
        return float(self.draws[0])

    def named(self, name: str, where: str | None = None) -> "Sample":
        return replace(self, name=name, where=self.where if where is None else where)

    def __sub__(self, other: "Sample | float") -> "Sample":
        return replace(self, draws=self.draws - getattr(other, "draws", other), name=self._with("−", other))

    def __truediv__(self, other: "Sample | float") -> "Sample":
        return replace(self, draws=self.draws / getattr(other, "draws", other), name=self._with("/", other))

    def __gt__(self, other: "Sample | float") -> "Test":
        return Test(self._with(">", other) + self._place, (self - other).draws)

    def __lt__(self, other: "Sample | float") -> "Test":
        return Test(self._with("<", other) + self._place, -(self - other).draws)

    def near(self, other: "Sample | float", margin: float) -> "Test":
        return Test(self._with("≈", other) + self._place, (self - other).draws, margin)

    def _with(self, sign: str, other: "Sample | float") -> str:
        return f"{self.name} {sign} {getattr(other, 'name', other)}"

    @property
    def _place(self) -> str:
        return f" ({self.where})" if self.where else ""

    def __repr__(self) -> str:
        return f"<{self.name}{self._place}: {self.estimate:.3f}>"


def average(samples: Iterable[Sample], name: str = "", where: str = "") -> Sample:
    return Sample(np.mean([sample.draws for sample in samples], axis=0), name, where)


def best(samples: Iterable[Sample], name: str = "", where: str = "") -> Sample:
    """The highest of the scores, chosen afresh in each resampling."""
    return Sample(np.max([sample.draws for sample in samples], axis=0), name, where)


@lru_cache(maxsize=16)
def _weights(name: str, size: int) -> np.ndarray:
    """How often each of `size` things is drawn, in each resampling. The first row takes each once."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    drawn = random.multinomial(size, np.full(size, 1 / size), DRAWS) if size else np.empty((DRAWS, 0))
    return np.vstack([np.ones(size), drawn]).astype(np.float32)


def _over_seeds(by_seed: np.ndarray) -> Sample:
    return Sample((by_seed * _weights("seeds", by_seed.shape[1])).mean(axis=1))


def _means(name: str, columns: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (_weights(name, len(columns)) @ columns.astype(np.float32)).astype(np.float64) / np.float64(len(columns))


def mean(name: str, runs: Sequence[np.ndarray]) -> Sample:
    """The sample of a mean over items. `runs` has each seed's value for every item of the set `name`."""
    return _over_seeds(_means(name, np.column_stack(runs)))


def pearson(name: str, human: np.ndarray, runs: Sequence[np.ndarray]) -> Sample:
    x, y = human[:, None], np.column_stack(runs)
    if len(x) < 3:
        return Sample(np.full(DRAWS + 1, np.nan))
    x, y = x - x.mean(), y - y.mean(axis=0)
    mx, my, xx, yy, xy = (_means(name, columns) for columns in (x, y, x * x, y * y, x * y))
    with np.errstate(invalid="ignore", divide="ignore"):
        return _over_seeds((xy - mx * my) / np.sqrt((xx - mx * mx) * (yy - my * my)))


def average_precision(name: str, hits: np.ndarray, runs: Sequence[np.ndarray]) -> Sample:
    by_seed = []
    for scores in runs:
        order = np.argsort(-scores, kind="stable")
        drawn = _weights(name, len(hits))[:, order]
        found = drawn * hits[order]
        precision = found.cumsum(axis=1) / np.maximum(drawn.cumsum(axis=1), 1)
        with np.errstate(invalid="ignore"):
            by_seed.append((precision * found).sum(axis=1) / found.sum(axis=1))
    return _over_seeds(np.column_stack(by_seed))


@dataclass(frozen=True, eq=False)
class Test:
    """That `difference` is above zero or, given a `margin`, within that margin of zero."""

    name: str
    difference: np.ndarray
    margin: float | None = None

    def named(self, name: str) -> "Test":
        return replace(self, name=name)

    def __bool__(self) -> bool:
        raise InputError("A test is not true or false. Read its verdict, and write a > b > c as two tests.")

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


def describe(tests: Iterable[Test]) -> pd.DataFrame:
    rows = [(test.name, test.difference[0], *test.interval, test.margin, test.verdict) for test in tests]
    table = pd.DataFrame(rows, columns=["test", "difference", "low", "high", "margin", "verdict"])
    return table.astype({"margin": float})
