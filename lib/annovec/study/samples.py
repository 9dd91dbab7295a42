"""Bootstrap samples of the entity paper's scores, on the items that all models of a grid know."""

from collections.abc import Iterable

import numpy as np

from annovec.datasets import benchmarks
from annovec.study import entity, intervals
from annovec.study.context import Study

Samples = dict[str, np.ndarray]
"""A sample for each model."""


def average(samples: Iterable[Samples]) -> Samples:
    parts = list(samples)
    return {model: np.mean([part[model] for part in parts], axis=0) for model in parts[0]}


def similarity(study: Study, grid: entity.Grid) -> dict[str, Samples]:
    """Pearson for each set, and their "average"."""
    results, found = entity.cosines(study, grid), {}
    for name in study.profile.similarity_sets:
        shared = entity.known_to_all(results, name)
        human = benchmarks.word_pairs(name)["score"].to_numpy()[shared]
        found[name] = {
            m: intervals.pearson(name, human, [run[name][shared] for run in runs]) for m, runs in results.items()
        }
    return found | {"average": average(found.values())}


def means(results: dict[str, list[dict]], part: object, name: str, among: np.ndarray | bool = True) -> Samples:
    """The mean over the items of set `name` of each run's `run[part]`, perhaps only `among` some items."""
    shared = entity.known_to_all(results, part) & among
    return {model: intervals.mean(name, [run[part][shared] for run in runs]) for model, runs in results.items()}


def purity(clusterings: dict[str, list[dict]], algorithms: Iterable[str], sets: Iterable[str]) -> Samples:
    """Mean purity. The clusters stay fixed while their items are resampled."""
    correct = {
        model: [{part: result.items["correct"].to_numpy() for part, result in run.items()} for run in runs]
        for model, runs in clusterings.items()
    }
    sets = list(sets)
    return average(means(correct, ("shared", algorithm, name), name) for algorithm in algorithms for name in sets)
