"""The stages whose growth is measured. As a program it runs one: `stage NAME WARM_UP_INPUT INPUT OUTPUT`."""

import hashlib
import json
import resource
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import pandas as pd
import pyarrow.parquet as pq

import annovec as av
from annovec.io.files import claim_folder
from annovec.text.corpus import shards
from annovec.text.shards import store_and_parse
from benchmark.clock import home, timed
from benchmark.workloads import PIPELINE

CAPPED, HELD = "counts and GloVe", "counts and GloVe, no cap"


class Stage(NamedTuple):
    """`run(input, folder)` takes what the stage `after` gave, or else documents. `module` holds the code measured."""

    after: str | None
    module: str
    run: Callable[[Any, Path], Any]
    capped: bool = False
    """It runs under the cap on memory, and so keeps large counts on disk."""


def parsed() -> Path:
    """The folder whose token tables all sizes share."""
    return home() / "parsed"


def _link(documents: pd.DataFrame, folder: Path) -> Any:
    (claim_folder(folder, "corpus") / "tokens").symlink_to(parsed() / "tokens")
    return av.annotate(documents, folder, pipeline=PIPELINE, workers=1)


def _fit(name: str, after: str, **settings: Any) -> Stage:
    def run(data: Any, _: Path) -> Any:
        return getattr(av, name)(epochs=1, **settings).fit(data, threads=1)

    return Stage(after, f"models.{name.lower()}", run, capped="counts" in after)


def _count(*attributes: str) -> Stage:
    return Stage("sentences", "counts.window", lambda text, _: av.window_counts(text, attributes, threads=1), True)


def _count_and_train(text: Any, _: Path) -> Any:
    return av.GloVe(epochs=5).fit(av.window_counts(text, threads=1), threads=1)


STAGES = {
    "parsing": Stage(None, "text.shards", lambda documents, folder: store_and_parse(documents, folder, PIPELINE, 1)),
    "linking": Stage(None, "text.annotate", _link),
    "sentences": Stage("linking", "text.corpus", lambda corpus, _: corpus.sentences()),
    "window counts": _count(),
    "counts with tags": _count("pos"),
    "dependency counts": Stage("linking", "counts.dependency", lambda corpus, _: av.dependency_counts(corpus), True),
    "graph": Stage("linking", "counts.entity_graph", lambda corpus, _: av.entity_graph(corpus)),
    "word2vec": _fit("Word2Vec", "sentences"),
    "GloVe": _fit("GloVe", "window counts"),
    "attr2vec": _fit("Attr2Vec", "counts with tags"),
    "DeepWalk": _fit("DeepWalk", "graph", walks=10),
    "VERSE": _fit("Verse", "graph", steps=100),
    CAPPED: Stage("sentences", "models.glove", _count_and_train, True),
    HELD: Stage("sentences", "models.glove", _count_and_train),
}


def extent(value: Any) -> int:
    """Words of documents, tokens of a corpus or of sentences, edges of a graph, and rows of anything else."""
    if isinstance(value, pd.DataFrame):
        return int(value["words"].sum())
    if isinstance(value, av.Corpus):
        return sum(pq.read_metadata(value.folder / shard.record["tokens"]).num_rows for shard in shards(value))
    return len(value.tokens) if hasattr(value, "tokens") else getattr(value, "edges", len(value))


def peak_gb() -> float:
    """Linux's `ru_maxrss` starts from the parent's size, so there the kernel's own record is read."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def main(name: str, warm_up: str, source: str, target: str) -> None:
    """A run on a small input loads the libraries and the kernels. What that takes is the stage's base memory."""
    run, folder = STAGES[name].run, Path(target)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        run(joblib.load(warm_up), Path(scratch))
    base, given = peak_gb(), joblib.load(source)
    timing, result = timed(partial(run, given, folder / "corpus"))
    record = {**timing._asdict(), "peak_gb": peak_gb(), "base_gb": base, "input": extent(given)}
    record["output"] = record["input"] if name == "parsing" else extent(result)
    record["bits"] = (
        hashlib.sha256(result.matrix.tobytes()).hexdigest()[:12] if isinstance(result, av.Embeddings) else ""
    )
    record["disk_gb"] = sum(path.stat().st_size for path in folder.glob("work/counts/*/*")) / 1e9
    if name == "linking":
        last = (shard.read("tokens", ["sentence"])["sentence"][-1].as_py() for shard in shards(result))
        record["sentences"] = sum(number + 1 for number in last)
    if any(stage.after == name for stage in STAGES.values()):
        joblib.dump(result, folder / "partial")
        (folder / "partial").replace(folder / "result")
    print(json.dumps(record))


if __name__ == "__main__":
    main(*sys.argv[1:])
