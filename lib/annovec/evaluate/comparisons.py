"""Several models, each with several runs, on several test sets: rows for a table, and samples for a claim."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cache, cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from annovec.datasets import benchmarks
from annovec.evaluate import intervals, measures
from annovec.evaluate.intervals import Sample
from annovec.runtime import checks

Runs = dict[str, list[dict[Any, np.ndarray]]]
"""For each model and each of its runs, the result on every item."""


class Scores:
    """Made by `study.score`, and computed on first use. `scores["VRS"]` is a model's mean over all sets.

    A table has each model on the items that it knows, and as `shared` on those that all know. A sample has the latter.
    """

    names: ClassVar[Sequence[str]]
    read: ClassVar[Callable[..., pd.DataFrame]]
    measure: ClassVar[Callable[..., dict[str, Any]]]
    truth: ClassVar[Callable[..., dict[str, Any]]]

    def __init__(self, load: Callable[[], tuple[Any, Any]], compute: Callable[[list[tuple]], list[Any]]) -> None:
        self._load, self._compute = cache(load), compute
        self._models: Collection[str] | None = None
        self._memory: dict[Any, Any] = {}

    def among(self, models: Collection[str]) -> Self:
        """These models alone, so that no other model's vocabulary narrows the items that they are compared on."""
        some = copy(self)
        some._models = list(models)
        vars(some).pop("runs", None)
        return some

    @cached_property
    def runs(self) -> Runs:
        found = self._load()[0]
        for name in self._models or ():
            checks.known(name, found, "model")
        return {name: [self._items(run["items"]) for run in found[name]] for name in self._models or found}

    def _items(self, stored: dict[Any, np.ndarray]) -> dict[Any, np.ndarray]:
        return stored

    @property
    def sets(self) -> dict[str, Any]:
        """For each set, what its items are scored against."""
        return self._load()[1]

    def has_entities(self, model: str) -> bool:
        return self._load()[0][model][0]["entities"]

    def on(
        self, *sets: str, where: str | None = None, paper: Mapping[str, float] = {}, **options: Any
    ) -> dict[str, Sample]:
        """Each model's mean over these sets, or over all, beside its value in the `paper`.

        `where` is how a test's name speaks of the sets.
        """
        parts = []
        for name in sets or self.sets:
            if (asked := (tuple(self.runs), name, repr(options))) not in self._memory:
                self._memory[asked] = self._samples(name, **options)
            parts.append(self._memory[asked])
        where = where or ", ".join(sets) or "mean of all sets"
        means = {model: intervals.average((part[model] for part in parts), model, where) for model in self.runs}
        return {model: mean.beside(paper.get(model, np.nan)) for model, mean in means.items()}

    def __getitem__(self, model: str) -> Sample:
        checks.known(model, self.runs, "model")
        return self.on()[model]

    def _samples(self, name: str, **options: Any) -> dict[str, Sample]:
        raise NotImplementedError

    def _known_to_all(self, part: Any) -> np.ndarray:
        results = [run[part] for runs in self.runs.values() for run in runs]
        return np.all([np.isfinite(items if items.ndim == 1 else items[:, 0]) for items in results], axis=0)


class Similarity(Scores):
    """Word pairs, by the Pearson correlation of their cosines with people's ratings."""

    names, read, measure, truth = benchmarks.SIMILARITY, measures.read_pairs, measures.cosines, measures.ratings

    def table(self) -> pd.DataFrame:
        """A row for each set, model and run."""
        rows = []
        for dataset, human in self.sets.items():
            shared = self._known_to_all(dataset)
            for model, runs in self.runs.items():
                for seed, own in enumerate(run[dataset].astype(float) for run in runs):
                    frame = pd.DataFrame({"human": human, "own": own, "shared": np.where(shared, own, np.nan)})
                    pearson, spearman = frame.corr().loc["human"], frame.corr("spearman").loc["human"]
                    scores = {"pearson": pearson["own"], "spearman": spearman["own"], "shared": pearson["shared"]}
                    counts = {"found": frame["own"].count(), "shared_found": shared.sum(), "total": len(frame)}
                    rows.append({"dataset": dataset, "model": model, "seed": seed, **scores, **counts})
        return pd.DataFrame(rows)

    def _samples(self, name: str, **_: Any) -> dict[str, Sample]:
        checks.known(name, self.sets, "test set")
        shared = self._known_to_all(name)
        human = self.sets[name][shared]
        return {
            model: intervals.pearson(name, human, [run[name][shared].astype(float) for run in runs], model)
            for model, runs in self.runs.items()
        }


class Analogies(Scores):
    """Analogy questions, by their accuracy. The set "locations" is those of all sets whose answers are places.

    `on` takes a `formula`, "b-a+x" or "a-b+x", and a `variant`: "typed" admits only answers of the right kind.
    `every=(i, n)` keeps the questions whose number is i modulo n. Questions are made of a few pairs of words, so it is
    the pairs that are resampled.
    """

    names, read = benchmarks.ANALOGY, measures.read_questions
    measure, truth = measures.answers, measures.question_facts

    def _items(self, stored: dict[Any, np.ndarray]) -> dict[Any, np.ndarray]:
        whole = {part: correct.astype(np.float32) for part, correct in stored.items()}
        for way in dict.fromkeys(part[:2] for part in stored):
            places = [whole[*way, name][facts["place"]] for name, facts in self.sets.items()]
            whole[*way, "locations"] = np.concatenate(places)
        return whole

    def table(self) -> pd.DataFrame:
        """A row for each formula, variant, set, model and run. A model without entities has no typed variant."""
        rows = []
        for part in next(iter(self.runs.values()))[0]:
            shared = self._known_to_all(part)
            for model, runs in self.runs.items():
                for seed, run in enumerate(runs if part[1] == "normal" or self.has_entities(model) else []):
                    correct = pd.Series(run[part])
                    scores = {"accuracy": correct.mean(), "shared": correct[shared].mean()}
                    counts = {"found": correct.count(), "shared_found": shared.sum(), "total": len(correct)}
                    names = dict(zip(("formula", "variant", "dataset"), part, strict=True))
                    rows.append({**names, "model": model, "seed": seed, **scores, **counts})
        return pd.DataFrame(rows)

    def _samples(
        self, name: str, formula: str = "b-a+x", variant: str = "normal", every: tuple[int, int] = (0, 1), **_: Any
    ) -> dict[str, Sample]:
        checks.known(name, [*self.sets, "locations"], "test set")
        shared = self._known_to_all(part := (formula, variant, name))
        shared &= np.arange(len(shared)) % every[1] == every[0]
        facts = self.sets[name] if name in self.sets else pd.concat(self.sets.values()).query("place")
        pairs = facts[["first", "second"]].to_numpy()[shared]
        return {
            model: intervals.mean_over_pairs(name, pairs, [run[part][shared] for run in runs], model)
            for model, runs in self.runs.items()
        }


class Categories(Scores):
    """Items in classes, by the purity of their clusters. The clusters stay fixed while their items are resampled.

    `on` takes `algorithms`, of "k-means" and "AC", and `every=(i, n)` to cluster the items numbered i modulo n.
    `corrected=True` rescales each purity so that chance is 0.
    """

    names = benchmarks.CATEGORIES + benchmarks.OUR_CATEGORIES
    read, measure, truth = measures.read_categories, measures.item_vectors, measures.classes

    def table(self) -> pd.DataFrame:
        """A row for each model, run, set and algorithm."""
        own, shared = self._clusters(shared=False), self._clusters()
        rows = [
            {"algorithm": part[0], "dataset": part[1], "model": model, "seed": seed, "purity": result.purity}
            | {"chance": result.chance, "corrected": result.above_chance(result.purity)}
            | {"shared": shared[model, seed][part].purity, "found": result.found}
            | {"shared_found": shared[model, seed][part].found, "total": result.total}
            for (model, seed), results in own.items()
            for part, result in results.items()
        ]
        return pd.DataFrame(rows)

    def shared_classes(self, name: str) -> pd.Series:
        """How many items of each class all the models know."""
        return pd.Series(self.sets[name][self._known_to_all(name)]).value_counts()

    def _samples(
        self,
        name: str,
        algorithms: Iterable[str] = ("k-means", "AC"),
        every: tuple[int, int] = (0, 1),
        corrected: bool = False,
        **_: Any,
    ) -> dict[str, Sample]:
        checks.known(name, self.sets, "test set")
        found, parts = self._clusters(every=every), []
        for algorithm in algorithms:
            results = {run: by_part[algorithm, name] for run, by_part in found.items()}
            correct = {run: result.items["correct"].to_numpy() for run, result in results.items()}
            if corrected:
                correct = {run: results[run].above_chance(items) for run, items in correct.items()}
            shared = np.isfinite(list(correct.values())).all(axis=0)
            by_model = {m: [correct[m, at][shared] for at in range(len(runs))] for m, runs in self.runs.items()}
            parts.append({model: intervals.mean(name, runs, model) for model, runs in by_model.items()})
        return {model: intervals.average(part[model] for part in parts) for model in self.runs}

    def _clusters(self, shared: bool = True, every: tuple[int, int] = (0, 1)) -> dict[tuple[str, int], Any]:
        """For each model and run, the result by algorithm and set."""
        if (asked := (tuple(self.runs), shared, every)) not in self._memory:
            kept = {}
            for name, classes in self.sets.items():
                known = self._known_to_all(name) if shared else True
                kept[name] = (known & (np.arange(len(classes)) % every[1] == every[0]))[:, None]
            calls = {
                (model, at): (measures.clusters, self.sets, {n: np.where(kept[n], run[n], np.nan) for n in run}, at)
                for model, runs in self.runs.items()
                for at, run in enumerate(runs)
            }
            self._memory[asked] = dict(zip(calls, self._compute(list(calls.values())), strict=True))
        return self._memory[asked]
