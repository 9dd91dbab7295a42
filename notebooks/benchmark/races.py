"""The races: our `fit` and its peer in turn, on the same work."""

import math
import tempfile
from collections.abc import Callable
from functools import cached_property, partial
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
from benchmark.clock import Timing, home, profile, remembered, timed
from benchmark.settings import Settings
from benchmark.workloads import Work, Workloads

MEN, LOSS, WEIGHT, GRADIENT = "MEN Spearman", "loss", "total count", "gradient distance"


class Row(NamedTuple):
    title: str
    work: Callable[[Workloads], Work]
    peer: str
    run: Callable[[Work, peers.Run], tuple[Timing, float]]
    target: int
    quality: str


_SKIPGRAM = "Skip-gram, 100 dimensions, window 10, 16 negatives"
ROWS = {
    "skipgram": Row(_SKIPGRAM, Workloads.skipgram, "gensim", peers.gensim, 20, MEN),
    "pword2vec": Row(_SKIPGRAM, Workloads.skipgram, "pWord2Vec", peers.pword2vec, 2, MEN),
    "cbow": Row("CBOW, 100 dimensions, window 10, 16 negatives", Workloads.cbow, "gensim", peers.gensim, 4, MEN),
    "deepwalk": Row("DeepWalk, 100 dimensions, 64 negatives", Workloads.deepwalk, "gensim", peers.gensim, 18, MEN),
    "glove": Row("GloVe, 100 dimensions", Workloads.glove, "Stanford GloVe", peers.glove, 10, MEN),
    "verse": Row("VERSE, 100 dimensions, 16 negatives", Workloads.verse, "xgfs/verse", peers.verse, 10, MEN),
    "attr2vec": Row("attr2vec, 200 dimensions", Workloads.attr2vec, "xLearn", peers.xlearn, 5, LOSS),
    "counts": Row("Window counts, tokenising included", Workloads.counts, "Stanford cooccur", peers.cooccur, 4, WEIGHT),
    "cnn": Row("CNN, 400 inputs, batch 128, 250 tokens", Workloads.cnn, "PyTorch", peers.torch, 12, GRADIENT),
}
_TRAINERS = ("skipgram", "cbow", "deepwalk", "glove", "verse", "attr2vec")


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
        self._key = code, content_key(corpus), sizes, str(word_pairs), settings.attempt

    @cached_property
    def versions(self) -> dict[str, str]:
        """The version of each peer in the peers' Python."""
        return peers.installed(python) if (python := self.settings.program("peers")) else {}

    @cached_property
    def runs(self) -> pd.DataFrame:
        """One line for each race: every seed on one thread, and the first seed on all cores."""
        plan = [(seed, 1) for seed in range(self.settings.seeds)] + ([(0, cores())] if cores() > 1 else [])
        lines = []
        with progress(len(plan) * len(self.names), "Racing") as bar:
            for seed, threads in plan:
                for name in self.names:
                    program, version = self._peer(ROWS[name])
                    race = partial(self._race, name, program, seed, threads)
                    result = remembered([self._key, name, version, seed, threads], race)
                    lines.append({"row": name, "seed": seed, "threads": threads, **result})
                    bar.update()
        return pd.DataFrame(lines)

    def scaling(self) -> pd.DataFrame:
        """Each trainer's wall seconds on one thread and on two, at best of two runs, and whether their bits agree."""
        names = [name for name in self.names if name in _TRAINERS]
        lines = [remembered([self._key, name, "scaling"], partial(self._scale, name)) for name in names]
        return pd.DataFrame(lines, columns=["work", "one thread", "two threads", "speed-up", "same bits"])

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
        if hasattr(self.settings, name):
            program = self.settings.program(name)
            return program, program and file_digest(Path(program))
        return (self.settings.program("peers"), self.versions[name]) if name in self.versions else (None, None)

    def _work(self, name: str) -> Work:
        """The work, done once already, so that no timing includes compiling."""
        if (make := ROWS[name].work) not in self._warm:
            self._warm[make] = make(self._workloads)
            self._warm[make].fit(0, min(2, cores()))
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
            "peer_wall": theirs.wall, "peer_quality": their_quality, "size": work.size, "limit": work.limit,
            "amount": float(work.amount),
        }  # fmt: skip

    def _scale(self, name: str) -> list[Any]:
        work = self._work(name)
        timings, results = zip(*(timed(partial(work.fit, 0, threads)) for threads in (1, 2, 1, 2)), strict=True)
        one, two = (min(timing.wall for timing in timings[at::2]) for at in (0, 1))
        same = all(results[at].matrix.tobytes() == results[at + 2].matrix.tobytes() for at in (0, 1))
        return [ROWS[name].title.partition(",")[0], one, two, one / two, same]
