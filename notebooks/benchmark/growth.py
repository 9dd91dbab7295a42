"""Time and peak memory of every stage at two sizes, each in a fresh process, and what follows for larger ones."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from annovec.datasets.news import CORPORA
from annovec.io.files import atomic, data_home
from annovec.io.hashing import digest, file_digest
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import progress
from annovec.text.documents import read_documents
from annovec.text.shards import store_and_parse
from benchmark import stage
from benchmark.clock import environment, home, remembered
from benchmark.settings import Settings
from benchmark.stage import CAPPED, HELD, STAGES
from benchmark.workloads import PIPELINE

FACTOR = 10
WARM_UP_WORDS = 2_000
ENTITY_SENTENCES, ATTR2VEC_TOKENS = 5.4e6, 3e9
"""The sizes of the two papers' corpora."""


class Growth:
    """A size is a number of words: the shortest run of a corpus's first documents that has as many."""

    def __init__(self, settings: Settings) -> None:
        for name in settings.stages:
            checks.known(name, STAGES, "stage")
        self.settings, self._corpus = settings, settings.growth_corpus
        if self._corpus not in CORPORA and not Path(self._corpus).is_file():
            raise InputError(f"growth_corpus must be a file of documents or one of: {', '.join(CORPORA)}.")
        source = self._corpus if self._corpus in CORPORA else file_digest(Path(self._corpus))
        self._key = digest(source, code_digest(stage.__name__, "annovec.datasets.news"), settings.attempt, settings.cap)

    def runs(self) -> pd.DataFrame:
        """One line for each stage and size."""
        lines, names = [], self.settings.stages or list(STAGES)
        with progress(2 * len(names), "Growing") as bar:
            for name in names:
                small = self.settings.parse_words if name == "parsing" else self.settings.words
                for words in (small, FACTOR * small):
                    lines.append({"stage": name, "words": words, **self._measured(name, words)})
                    bar.update()
        # Counts and graphs take gigabytes and are soon made again. A linked corpus stays for the next run.
        for name in STAGES.keys() - {"linking"}:
            for folder in (home() / "growth").glob(f"{name}-*"):
                shutil.rmtree(folder)
        return pd.DataFrame(lines)

    def paper_words(self) -> dict[str, float]:
        """The papers' corpora in words, at the length of this corpus's sentences and tokens."""
        linked = self._measured("linking", FACTOR * self.settings.words)
        return {
            "entity paper": ENTITY_SENTENCES * linked["input"] / linked["sentences"],
            "attr2vec paper": ATTR2VEC_TOKENS * linked["input"] / linked["output"],
        }

    def _measured(self, name: str, words: int) -> dict[str, Any]:
        return remembered([self._folder(name, words).name], partial(self._run, name, words))

    def _folder(self, name: str, words: int) -> Path:
        """Named by the code of the stage and of those before it."""
        after = STAGES[name].after
        earlier = self._folder(after, words).name if after else self._key
        return home() / "growth" / f"{name}-{digest(earlier, code_digest(f'annovec.{STAGES[name].module}'), words)}"

    def _run(self, name: str, words: int) -> dict[str, Any]:
        inputs, folder = [self._input(name, size) for size in (WARM_UP_WORDS, words)], self._folder(name, words)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        command = [sys.executable, "-m", stage.__name__, name, *map(str, [*inputs, folder])]
        path = os.pathsep.join([str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])])
        one_core = environment(1) | {"LOKY_MAX_CPU_COUNT": "1", "PYTHONPATH": path, "ANNOVEC_MEMORY": ""}
        if STAGES[name].capped:
            one_core |= {"ANNOVEC_MEMORY": f"{self.settings.cap:f}", "ANNOVEC_DATA": str(folder)}
        done = subprocess.run(command, env=one_core, capture_output=True, text=True, check=False)
        if done.returncode:
            raise InputError(f"The stage {name!r} failed on {words:,} words, perhaps for memory.\n{done.stderr[-600:]}")
        return json.loads(done.stdout.splitlines()[-1])

    def _input(self, name: str, words: int) -> Path:
        if after := STAGES[name].after:
            if not (result := self._folder(after, words) / "result").exists():
                self._run(after, words)
            return result
        path = home() / "growth" / f"documents-{digest(self._folder(name, words).name)}"
        if not path.exists():
            totals = self._documents["words"].cumsum()
            if totals.iloc[-1] < words:
                raise InputError(f"growth_corpus has {totals.iloc[-1]:,} words, not {words:,}. Lower words.")
            documents = self._documents.iloc[: totals.searchsorted(words) + 1]
            if name == "linking":
                self._parse(documents)
            with atomic(path) as scratch:
                joblib.dump(documents.copy(), scratch)
        return path

    @cached_property
    def _documents(self) -> pd.DataFrame:
        documents = read_documents(CORPORA[self._corpus]() if self._corpus in CORPORA else self._corpus)
        return documents.assign(words=[len(text.split()) for text in documents["text"]])

    def _parse(self, documents: pd.DataFrame) -> None:
        """Untimed and on all cores. Shards that the reproduction has parsed are borrowed."""
        (tokens := stage.parsed() / "tokens").mkdir(parents=True, exist_ok=True)
        for shard in (data_home() / "work" / "corpora" / "shared" / "tokens").glob("*.parquet"):
            with contextlib.suppress(OSError):
                (tokens / shard.name).hardlink_to(shard)
        store_and_parse(documents, stage.parsed(), PIPELINE, None)


def factors(runs: pd.DataFrame) -> pd.DataFrame:
    """Each stage at both sizes, and the factors by which its data, its time and its memory above the base grew."""
    small, large = (runs.iloc[at::2].set_index("stage") for at in (0, 1))
    # Below this, a difference of two peaks is the allocator's noise.
    used_small, used_large = ((side["peak_gb"] - side["base_gb"]).clip(lower=0.02) for side in (small, large))
    columns = {
        "words, large": large["words"],
        "seconds, small": small["cpu"],
        "seconds, large": large["cpu"],
        "GB, small": small["peak_gb"],
        "GB, large": large["peak_gb"],
        "GB, base": large["base_gb"],
        "GB on disk": large["disk_gb"],
        "input ×": large["input"] / small["input"],
        "output ×": large["output"] / small["output"],
        "time ×": large["cpu"] / small["cpu"],
        "memory ×": used_large / used_small,
    }
    return pd.DataFrame(columns).reset_index()


def estimates(table: pd.DataFrame, sizes: dict[str, float]) -> pd.DataFrame:
    """Core-hours and GB at each of `sizes`, in words, from the table of `factors`.

    With each further tenfold of the text, time grows as the stage's data did, or as it did itself if that was less.
    Memory above the base likewise, but for parsing, which holds one shard at a time. A stage that counts under the cap
    holds the text, so its memory follows the straight line through both sizes, and its files grow as its rows do.
    """
    table = table[~table["stage"].isin([CAPPED, HELD])]
    counting = table["stage"].str.contains("counts")
    slope = (table["GB, large"] - table["GB, small"]).clip(lower=0) / (table["words, large"] * (1 - 1 / FACTOR))
    data = table[["input ×", "output ×"]].max(axis=1).clip(1, FACTOR)
    time, memory = (table[name].clip(1, data) for name in ("time ×", "memory ×"))
    parsing = table["stage"] == "parsing"
    time[parsing], memory[parsing] = FACTOR, 1
    columns = {"stage": table["stage"]}
    for name, words in sizes.items():
        steps = np.log(words / table["words, large"]) / np.log(FACTOR)
        columns[f"{name}, core-hours"] = table["seconds, large"] * time**steps / 3600
        grown = table["GB, base"] + (table["GB, large"] - table["GB, base"]) * memory**steps
        columns[f"{name}, GB"] = grown.mask(counting, table["GB, large"] + slope * (words - table["words, large"]))
        columns[f"{name}, GB on disk"] = table["GB on disk"] * table["output ×"] ** steps
    return pd.DataFrame(columns)
