"""The races: our `fit` and its peer in turn, on the same work."""

import math
import sys
import tempfile
from collections.abc import Callable
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from annovec.io.hashing import file_digest
from annovec.runtime import checks
from annovec.runtime.fingerprint import code_digest
from annovec.runtime.parallel import cores, progress
from annovec.text.corpus import Corpus, content_key
from benchmark import limits, peers
from benchmark import threads as on_threads
from benchmark.clock import Timing, home, profile, remembered, timed
from benchmark.settings import Settings
from benchmark.workloads import Work, Workloads

MEN, LOSS, WEIGHT, GRADIENT = "MEN Spearman", "loss", "total count", "gradient distance"
TOKENS = "tokens that differ"


class Row(NamedTuple):
    title: str
    work: Callable[[Workloads], Work]
    peer: str
    run: Callable[[Work, peers.Run], tuple[Timing, float]]
    target: float
    quality: str


_SKIPGRAM, _DEEPWALK = "Skip-gram, 100 dimensions, window 10, 16 negatives", "DeepWalk, 100 dimensions, 64 negatives"
ROWS = {
    "whole": Row("Text to vectors", Workloads.whole, "spaCy and gensim", peers.spacy_gensim, 3, MEN),
    "parsing": Row("Parsing", Workloads.parsing, "plain spaCy", peers.plain_spacy, 1.5, TOKENS),
    "skipgram": Row(_SKIPGRAM, Workloads.skipgram, "gensim", peers.gensim, 28, MEN),
    "fasttext": Row(_SKIPGRAM, Workloads.skipgram, "fastText", peers.fasttext, 2, MEN),
    "pword2vec": Row(_SKIPGRAM, Workloads.skipgram, "pWord2Vec", peers.pword2vec, 2, MEN),
    "cbow": Row("CBOW, 100 dimensions, window 10, 16 negatives", Workloads.cbow, "gensim", peers.gensim, 4, MEN),
    "deepwalk": Row(_DEEPWALK, Workloads.deepwalk, "gensim", peers.gensim, 25, MEN),
    "grape": Row(_DEEPWALK, Workloads.deepwalk, "GRAPE", peers.grape, 2, MEN),
    "glove": Row("GloVe, 100 dimensions", Workloads.glove, "Stanford GloVe", peers.glove, 16, MEN),
    "verse": Row("VERSE, 100 dimensions, 16 negatives", Workloads.verse, "xgfs/verse", peers.verse, 14, MEN),
    "attr2vec": Row("attr2vec, 200 dimensions", Workloads.attr2vec, "xLearn", peers.xlearn, 7, LOSS),
    "counts": Row("Window counts, tokenising included", Workloads.counts, "Stanford cooccur", peers.cooccur, 4, WEIGHT),
    "cnn": Row("CNN, 400 inputs, batch 128, 250 tokens", Workloads.cnn, "PyTorch", peers.torch, 15, GRADIENT),
}
_TRAINERS = ("skipgram", "cbow", "deepwalk", "glove", "verse", "attr2vec")
_SPACY = ("whole", "parsing")
"""These race on one core only. On more, both sides just start more processes."""


class Races:
    """Each measurement is stored under the code, the work and the peer, so an interrupted run resumes."""

    def __init__(self, settings: Settings, corpus: Corpus, word_pairs: Any = "men") -> None:
        for name in settings.rows:
            checks.known(name, ROWS, "row")
        self.settings, self.names = settings, settings.rows or list(ROWS)
        self._scratch = tempfile.TemporaryDirectory(dir=home())
        self._workloads = Workloads(settings, corpus, Path(self._scratch.name), word_pairs)
        self._warm: dict[Any, Work] = {}
        sizes = settings.epochs, settings.count_epochs, settings.walks, settings.steps, settings.batches
        code = code_digest(__name__, "benchmark.peer_script")
        self._key = code, content_key(corpus), sizes, settings.articles, str(word_pairs), settings.attempt

    @cached_property
    def versions(self) -> dict[str, str]:
        """The version of each peer in the peers' Python."""
        return peers.installed(python) if (python := self.settings.program("peers")) else {}

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One line for each race: every seed on one thread, and the first seed on all cores."""
        plan = [(seed, 1) for seed in range(self.settings.seeds)] + ([(0, cores())] if cores() > 1 else [])
        races, lines = [(name, *run) for run in plan for name in self.names if run[1] == 1 or name not in _SPACY], []
        with progress(len(races), "Racing") as bar:
            for name, seed, count in races:
                program, version = self._peer(ROWS[name])
                result = remembered(
                    [self._key, name, version, seed, count], partial(self._race, name, program, seed, count)
                )
                lines.append({"row": name, "seed": seed, "threads": count, **result})
                bar.update()
        return pd.DataFrame(lines)

    def scaling(self) -> pd.DataFrame:
        """Each trainer's wall seconds on one thread, on two and in two processes."""
        return self._each_trainer("scaling", on_threads.scaling, self.settings.seeds)

    def qualities(self) -> pd.DataFrame:
        """Each trainer's MEN Spearman for each seed, with a column of lists for each number of threads."""
        return self._each_trainer("threads", on_threads.qualities, self.settings.thread_seeds)

    def kernels(self) -> pd.DataFrame:
        """The time, the operations and the bytes of each row's kernel, in the fastest of a few runs."""
        lines = [
            remembered([self._key, name, "kernel"], partial(self._tally, name))
            for name in self.names
            if name in limits.KERNELS
        ]
        return pd.DataFrame(lines)

    def _tally(self, name: str) -> dict[str, Any]:
        runs = [limits.tallied(name, partial(self._work(name).fit, 0, 1)) for _ in range(self.settings.seeds)]
        return min(runs, key=lambda run: run["seconds"])

    def _each_trainer(self, what: str, measure: Callable[[Work, int], Any], runs: int) -> pd.DataFrame:
        def line(name: str) -> dict[str, Any]:
            found = remembered([self._key, name, what, runs], lambda: measure(self._work(name), runs))
            return {"work": ROWS[name].title.partition(",")[0], **found}

        return pd.DataFrame([line(name) for name in self.names if name in _TRAINERS])

    def profile(self, name: str) -> pd.DataFrame:
        return pd.DataFrame(
            remembered([self._key, name, "profile"], lambda: profile(partial(self._work(name).fit, 0, 1)))
        )

    def limits(self) -> dict[str, float]:
        return remembered([self._key, "limits"], limits.machine_limits)

    def start_up(self) -> dict[str, float]:
        return remembered([self._key, "start-up"], limits.start_up)

    def _peer(self, row: Row) -> tuple[str | None, str | None]:
        """The program that runs a peer and what identifies its version, or None twice."""
        name = row.run.__name__
        if row.run in (peers.plain_spacy, peers.spacy_gensim):
            found = row.run is peers.plain_spacy or find_spec("gensim")
            return (sys.executable, "own") if found else (None, None)
        if hasattr(self.settings, name):
            program = self.settings.program(name)
            return program, program and file_digest(Path(program))
        return (self.settings.program("peers"), self.versions[name]) if name in self.versions else (None, None)

    def _work(self, name: str) -> Work:
        """The work, done once already, so that no timing includes compiling."""
        if (make := ROWS[name].work) not in self._warm:
            self._warm[make] = make(self._workloads)
            self._warm[make].fit(0, 1 if name in _SPACY else min(2, cores()))
        return self._warm[make]

    def _race(self, name: str, program: str | None, seed: int, threads: int) -> dict[str, Any]:
        """We run before the peer and after it, and take the mean, so a drift in the machine's speed favours neither."""
        work, theirs, their_quality = self._work(name), Timing(math.nan, math.nan), math.nan
        ours, result = timed(partial(work.fit, seed, threads))
        if program:
            with tempfile.TemporaryDirectory(dir=self._scratch.name) as folder:
                theirs, their_quality = ROWS[name].run(work, peers.Run(program, Path(folder), seed, threads))
            ours = Timing(*np.mean([ours, timed(partial(work.fit, seed, threads))[0]], axis=0).tolist())
        return {
            "cpu": ours.cpu, "wall": ours.wall, "quality": work.score(result), "peer_cpu": theirs.cpu,
            "peer_wall": theirs.wall, "peer_quality": their_quality, "size": work.size,
        }  # fmt: skip
