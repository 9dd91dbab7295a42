"""Models as values: a model, its input and its seeds, with a step for each seed."""

import inspect
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import Any

import pandas as pd

from annovec.pipeline.parameters import shareable
from annovec.pipeline.steps import Run, Step
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.vectors.embeddings import Embeddings


def fit(model: Any, data: Any, *, seed: int, threads: int) -> Embeddings:
    """Call any object's `fit`, with the seed and the number of threads if it takes them."""
    takes = inspect.signature(model.fit).parameters
    anything = any(one.kind == one.VAR_KEYWORD for one in takes.values())
    options = {name: value for name, value in (("seed", seed), ("threads", threads)) if anything or name in takes}
    if not isinstance(vectors := deepcopy(model).fit(data, **options), Embeddings):
        raise InputError(
            f"{type(model).__name__}.fit returned a {type(vectors).__name__}. Return av.Embeddings(keys, matrix)."
        )
    return vectors


class Fitted(list[Step]):
    """A step for each seed. Each trains on one thread unless told otherwise, and the seeds run side by side."""

    def __init__(self, model: Any, data: Any, seeds: Iterable[int], threads: int = 1) -> None:
        self.model, self.data, self.seeds, self.threads = model, data, list(seeds), threads
        if model is not None and (isinstance(model, type) or not callable(getattr(model, "fit", None))):
            raise InputError(f"A model is an object with a fit method, such as av.Word2Vec(), not {model!r}.")
        for seed in self.seeds:
            checks.whole("A seed", seed, least=0, most=2**32 - 1)
        checks.whole("threads", threads, most=1024)
        super().__init__([data] if model is None else map(self._step, self.seeds))

    def _step(self, seed: int) -> Step:
        here = self.threads > 1

        def train(model: Any, data: Any) -> Step:
            return Run(fit, model, data, seed=seed, threads=self.threads).but(here=here)

        if "stages" in vars(type(self.model)):  # A subclass may have its own fit, so stages are not inherited.
            return self.model.stages(self.data, lambda *call, **options: Step(*call, **options).but(here=here), train)
        return train(self.model, self.data)

    def vary(self, seeds: Iterable[int] | None = None, **settings: Any) -> "Fitted":
        """The same model and input, with other seeds or settings."""
        model = replace(self.model, **settings) if settings else self.model
        return Fitted(model, self.data, self.seeds if seeds is None else seeds, self.threads)


def settings_of(model: Any) -> dict[str, Any]:
    names = [field.name for field in fields(model)] if is_dataclass(model) else getattr(model, "__dict__", {})
    return {name: shareable(getattr(model, name)) for name in names if not name.startswith("_")}


def spelt_out(model: Any) -> str:
    return f"{type(model).__name__}({', '.join(f'{name}={value!r}' for name, value in settings_of(model).items())})"


def describe(models: Mapping[str, Fitted], expected: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each model: what is trained on what, and where that differs from the `expected` settings."""
    rows = []
    for name, runs in models.items():
        listed = fields(runs.model) if is_dataclass(runs.model) else ()
        usual = {one.name: one.default for one in listed if one.default is not MISSING} | dict(expected.get(name, {}))
        changed = [
            f"{setting} = {value!r} instead of {usual[setting]!r}"
            for setting, value in settings_of(runs.model).items()
            if setting in usual and value != usual[setting]
        ]
        model = "given vectors" if runs.model is None else spelt_out(runs.model)
        data = repr(runs.data) if isinstance(runs.data, Step) else type(runs.data).__name__
        rows.append((name, model, data, len(runs), ", ".join(changed) if name in expected else "added"))
    return pd.DataFrame(rows, columns=["model", "trainer", "input", "runs", "changed"])
