"""Scores with their uncertainty, which has two parts: the choice of test items, and the seeds.

Items are resampled, with draws that depend only on the test set's name. Every model therefore meets the same draws, and
a difference between two models is a paired one. Seeds are too few to resample, so they go through Student's t.
"""

import math
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.special import stdtrit

from annovec.evaluate.verdicts import Test

DRAWS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """A score: `draws[0]` is its estimate, and the rest are that estimate on resampled items.

    `a > b`, `a > 0` and `a.near(b, margin)` give a `Test`, which is called after the `name` of each and `where`.
    """

    draws: np.ndarray
    seeds: Mapping[tuple[str, int], np.ndarray] = field(default_factory=dict)
    """By model and number of runs, what each run adds to the score. Runs under one key are paired."""
    items: float = math.inf
    """How many things are resampled, in the smallest set."""
    paper: float = math.nan
    """The published value of the same score."""
    choices: int = 1
    """It was picked as the best of this many."""
    name: str = ""
    where: str = ""

    @property
    def estimate(self) -> float:
        return float(self.draws[0])

    def interval(self, tests: int = 1) -> tuple[float, float]:
        """A 95% interval or, by Bonferroni's rule, one that is wide enough to be one of so many `tests`.

        It is NaN if over a twentieth of the resamplings cannot be scored. One seed adds nothing to the width.
        """
        drawn = self.draws[1:][np.isfinite(self.draws[1:])]
        if len(drawn) < 0.95 * DRAWS or self.items < 2:
            return math.nan, math.nan
        parts = [(drawn.var() / (1 - 1 / self.items), self.items - 1)]
        runs = np.array([(one.var(ddof=1) / len(one), len(one) - 1) for one in self.seeds.values() if len(one) > 1])
        if len(runs) and (spread := runs[:, 0].sum()):
            parts.append((spread, spread**2 / (runs[:, 0] ** 2 / runs[:, 1]).sum()))  # Welch's degrees of freedom
        variances, freedoms = np.array(parts).T
        # Cochran and Cox: each part's own quantile of t, weighted by its share of the variance.
        quantiles = stdtrit(np.minimum(freedoms, 1e6), 1 - 0.025 / tests / self.choices)
        half = float(variances @ quantiles / np.sqrt(variances.sum())) if variances.sum() else 0.0
        return self.estimate - half, self.estimate + half

    def named(self, name: str, where: str | None = None) -> "Sample":
        return replace(self, name=name, where=self.where if where is None else where)

    def beside(self, paper: float) -> "Sample":
        """The same score with the paper's value of it. A test of two such scores knows the paper's effect."""
        return replace(self, paper=paper)

    def __add__(self, other: "Sample") -> "Sample":
        seeds = {
            key: self.seeds.get(key, 0) + other.seeds.get(key, np.zeros(1)) for key in {**self.seeds, **other.seeds}
        }
        totals = self.draws + other.draws, seeds, min(self.items, other.items), self.paper + other.paper
        return Sample(*totals, self.choices * other.choices, f"{self.name} + {other.name}", self.where)

    def __mul__(self, factor: float) -> "Sample":
        seeds = {key: factor * runs for key, runs in self.seeds.items()}
        return replace(self, draws=factor * self.draws, seeds=seeds, paper=factor * self.paper)

    def __sub__(self, other: "Sample | float") -> "Sample":
        other = _sample(other)
        return (self + other * -1).named(f"{self.name} − {other.name}")

    def __gt__(self, other: "Sample | float") -> Test:
        return Test(self, _sample(other), self.where)

    def __lt__(self, other: "Sample | float") -> Test:
        return Test(_sample(other), self, self.where)

    def near(self, other: "Sample | float", margin: float) -> Test:
        return Test(self, _sample(other), self.where, margin)

    def __repr__(self) -> str:
        return f"<{self.name}{f' ({self.where})' * bool(self.where)}: {self.estimate:.3f}>"


def _sample(value: Sample | float) -> Sample:
    return value if isinstance(value, Sample) else Sample(np.full(DRAWS + 1, value), paper=value, name=f"{value:g}")


def average(samples: Iterable[Sample], name: str = "", where: str = "") -> Sample:
    first, *rest = samples
    return (sum(rest, first) * (1 / (1 + len(rest)))).named(name, where)


def best(samples: Iterable[Sample]) -> Sample:
    """The highest of the scores, with the highest of their papers' values. Intervals widen to allow for the choice."""
    given = list(samples)
    chosen = max(given, key=lambda one: np.nan_to_num(one.estimate, nan=-np.inf))
    return replace(chosen, choices=len(given), paper=float(np.max([one.paper for one in given])))


@lru_cache(maxsize=16)
def _weights(name: str, size: int) -> np.ndarray:
    """How often each of `size` things is drawn, in each resampling. The first row takes each once."""
    random = np.random.default_rng(zlib.crc32(name.encode()))
    drawn = random.multinomial(size, np.full(size, 1 / size), DRAWS) if size else np.empty((DRAWS, 0))
    return np.vstack([np.ones(size), drawn]).astype(np.float32)


def _over_seeds(by_seed: np.ndarray, items: int, model: str) -> Sample:
    return Sample(by_seed.mean(axis=1), {(model, by_seed.shape[1]): by_seed[0]}, items)


def _means(name: str, columns: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return (_weights(name, len(columns)) @ columns.astype(np.float32)).astype(np.float64) / np.float64(len(columns))


def mean(name: str, runs: Sequence[np.ndarray], model: str = "") -> Sample:
    """The sample of a mean over items. `runs` has each seed's value for every item of the set `name`.

    Samples of the same `model` are compared seed by seed. Those of different models count as independent.
    """
    return _over_seeds(_means(name, np.column_stack(runs)), len(runs[0]), model)


def mean_over_pairs(name: str, pairs: np.ndarray, runs: Sequence[np.ndarray], model: str = "") -> Sample:
    """As `mean`, for questions that are each made of the two `pairs` in their row. It resamples the pairs."""
    distinct, numbers = np.unique(pairs, return_inverse=True)
    weights, places = np.ascontiguousarray(_weights(name, len(distinct)).T), numbers.reshape(-1, 2).T

    def totals(values: np.ndarray) -> np.ndarray:
        kept = np.flatnonzero(values)
        grid = sparse.csr_array((values[kept].astype(np.float32), places[:, kept]), (len(distinct),) * 2)
        return np.einsum("ij,ij->j", grid @ weights, weights).astype(np.float64)

    with np.errstate(invalid="ignore"):
        by_seed = np.column_stack([totals(run) for run in runs]) / totals(np.ones(len(pairs)))[:, None]
    return _over_seeds(by_seed, len(distinct), model)


def pearson(name: str, human: np.ndarray, runs: Sequence[np.ndarray], model: str = "") -> Sample:
    x, y = human[:, None], np.column_stack(runs)
    if len(x) < 3:
        return Sample(np.full(DRAWS + 1, np.nan))
    x, y = x - x.mean(), y - y.mean(axis=0)
    mx, my, xx, yy, xy = (_means(name, columns) for columns in (x, y, x * x, y * y, x * y))
    with np.errstate(invalid="ignore", divide="ignore"):
        return _over_seeds((xy - mx * my) / np.sqrt((xx - mx * mx) * (yy - my * my)), len(x), model)


def average_precision(name: str, hits: np.ndarray, runs: Sequence[np.ndarray], model: str = "") -> Sample:
    by_seed = []
    for scores in runs:
        order = np.argsort(-scores, kind="stable")
        drawn = _weights(name, len(hits))[:, order]
        found = drawn * hits[order]
        precision = found.cumsum(axis=1) / np.maximum(drawn.cumsum(axis=1), 1)
        with np.errstate(invalid="ignore"):
            by_seed.append((precision * found).sum(axis=1) / found.sum(axis=1))
    return _over_seeds(np.column_stack(by_seed), len(hits), model)
