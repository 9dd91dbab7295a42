"""Steps of work, cached by content. A step's key covers its function's code, its settings and its inputs' keys."""

import importlib.metadata
import json
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import joblib
from threadpoolctl import threadpool_limits

from annovec.io.files import atomic, data_home, write_text
from annovec.io.hashing import digest
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import spread
from annovec.text.corpus import Corpus, content_key
from annovec.vectors.embeddings import Embeddings


@cache
def _libraries() -> list[str]:
    return [importlib.metadata.version(name) for name in ("numpy", "numba", "scipy", "pandas", "scikit-learn")]


class Given:
    """An input that is not computed, with a key for its content."""

    def __init__(self, value: Any, key: str) -> None:
        self.value, self.key = value, key

    @classmethod
    def corpus(cls, corpus: Corpus, *, mentions: bool = True) -> "Given":
        """A step that does not read the `mentions` survives a change of linker."""
        return cls(corpus, content_key(corpus))


class Step:
    """`function(*arguments, **options)`, where any argument may be another step, a `Given`, or a list of steps."""

    def __init__(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> None:
        self.function, self.arguments, self.options = function, arguments, options
        settings = [type(argument).__module__ for argument in arguments if is_dataclass(argument)]
        code = code_digest(function.__module__, *settings)
        inputs = [_replace(argument, lambda step: step.key) for argument in arguments]
        self.key = digest(function.__qualname__, code, _libraries(), inputs, options)
        self.path = data_home() / "work" / "steps" / f"{function.__name__}-{self.key}"

    def inputs(self) -> Iterator["Step"]:
        for argument in self.arguments:
            yield from (
                one for one in (argument if isinstance(argument, list) else [argument]) if isinstance(one, Step)
            )

    @property
    def done(self) -> bool:
        return self.path.exists() and self.path.with_suffix(".json").exists()

    @property
    def value(self) -> Any:
        compute([self])
        if self._record()["vectors"]:
            return Embeddings.load(self.path)
        return joblib.load(self.path)

    @property
    def seconds(self) -> float:
        """The processor time that the step took when it was computed."""
        compute([self])
        return float(self._record()["seconds"])

    def _record(self) -> dict[str, Any]:
        return json.loads(self.path.with_suffix(".json").read_text())

    def _run(self) -> None:
        arguments = [_replace(argument, lambda step: step.value) for argument in self.arguments]
        started = time.process_time()
        with threadpool_limits(1):
            value = self.function(*arguments, **self.options)
        record = {"seconds": time.process_time() - started, "vectors": isinstance(value, Embeddings)}
        if isinstance(value, Embeddings):
            value.save(self.path)
        else:
            with atomic(self.path) as scratch:
                joblib.dump(value, scratch)
        write_text(self.path.with_suffix(".json"), json.dumps(record))


def _replace(argument: Any, by: Callable[[Any], Any]) -> Any:
    if isinstance(argument, list):
        return [_replace(one, by) for one in argument]
    return by(argument) if isinstance(argument, Step | Given) else argument


def compute(steps: Iterable[Step], label: str = "Computing") -> None:
    """Compute the missing steps and their missing inputs, spreading those that are ready."""
    missing: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step.key not in missing and not step.done:
            for earlier in step.inputs():
                visit(earlier)
            missing[step.key] = step

    for step in steps:
        visit(step)
    while missing:
        ready = [step for step in missing.values() if not any(earlier.key in missing for earlier in step.inputs())]
        list(spread(Step._run, [(step,) for step in ready], label))
        for step in ready:
            del missing[step.key]


def values(grid: dict[Any, list[Step]], label: str) -> dict[Any, list[Any]]:
    """The values of a grid of steps, such as models by seeds."""
    compute((step for steps in grid.values() for step in steps), label)
    return {name: [step.value for step in steps] for name, steps in grid.items()}
