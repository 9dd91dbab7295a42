"""Each peer on our work: write its input, run it with our settings, and return its time and its quality.

Only its training is timed. Sorting, shuffling and building a vocabulary are done for it, or left out of its time.
"""

import json
import subprocess
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from annovec.models.deepwalk import WEIGHTINGS, DeepWalk, random_walks
from annovec.models.training import Training
from annovec.runtime.errors import InputError
from annovec.text.sentences import STOP_CLASSES
from annovec.vectors.embeddings import Embeddings
from benchmark.clock import Timing, timed, watch
from benchmark.naive import naive_vectors, vector_loss
from benchmark.workloads import MIN_COUNT, PIPELINE, WINDOW, Work, parsed, write_lines

SCRIPT = Path(__file__).with_name("peer_script.py")
_CELL = np.dtype([("left", "i4"), ("right", "i4"), ("count", "f8")])
"""A cell of the count matrix in Stanford's files. Words are numbered from 1."""


class Run(NamedTuple):
    program: str
    folder: Path
    seed: int
    threads: int

    def script(self, peer: str, settings: dict[str, Any], start: bytes = b"START", stop: bytes = b"STOP") -> Timing:
        command = [self.program, "-I", SCRIPT, peer, json.dumps(settings)]
        return watch(command, self.folder, start, stop, threads=self.threads)

    def binary(self, options: dict[str, Any], start: bytes, stop: bytes, pipe: Any = None) -> Timing:
        command = [self.program, *(part for name, value in options.items() for part in (f"-{name}", value))]
        return watch(command, self.folder, start, stop, threads=self.threads, pipe=pipe)


def installed(python: str) -> dict[str, str]:
    """The version of each peer that this Python has."""
    done = subprocess.run([python, "-I", SCRIPT, "versions", "{}"], capture_output=True, check=False)
    try:
        return dict(json.loads(done.stdout))
    except ValueError:
        raise InputError(f"The parameter peers must name a Python, and {Path(python).name} is none.") from None


def spacy_gensim(work: Work, run: Run) -> tuple[Timing, float]:
    """It runs in annovec's own Python, which has the same spaCy, and leaves out the same classes of words."""
    (run.folder / "texts.json").write_text(json.dumps(work.data))
    settings = {"pipeline": PIPELINE, "stop_classes": sorted(STOP_CLASSES), **_gensim_settings(work.model, run)}
    return run.script("spacy_gensim", settings), _saved(work, run)


def plain_spacy(work: Work, run: Run) -> tuple[Timing, float]:
    timing, theirs = timed(lambda: parsed(work.data, plain=True))
    ours, theirs = (table.to_pandas().astype(str) for table in (work.fit(run.seed, 1), theirs))
    return timing, float((ours != theirs).any(axis=1).sum())


def gensim(work: Work, run: Run) -> tuple[Timing, float]:
    on_walks = isinstance(work.model, DeepWalk)
    text = random_walks(Training(work.model, run.seed, 1), work.data) if on_walks else work.data
    write_lines(text, run.folder / "text.txt")
    return run.script("gensim", _gensim_settings(work.model, run)), _saved(work, run)


def _gensim_settings(model: Any, run: Run) -> dict[str, Any]:
    return {
        "vector_size": model.dim, "window": model.window, "negative": model.negatives, "epochs": model.epochs,
        "alpha": model.learning_rate, "sample": model.subsample, "seed": run.seed, "workers": run.threads,
        "min_count": getattr(model, "min_count", 1), "sg": int(getattr(model, "architecture", None) != "cbow"),
    }  # fmt: skip


def _saved(work: Work, run: Run) -> float:
    return work.score(Embeddings.from_word2vec(run.folder / "vectors.bin", binary=True))


def fasttext(work: Work, run: Run) -> tuple[Timing, float]:
    """Without subwords. It takes no seed, and always draws negatives by the square root of their counts."""
    model = work.model
    write_lines(work.data, run.folder / "text.txt")
    settings = {
        "dim": model.dim, "ws": model.window, "neg": model.negatives, "epoch": model.epochs, "t": model.subsample,
        "lr": model.learning_rate, "minCount": model.min_count, "thread": run.threads,
    }  # fmt: skip
    timing = run.script("fasttext", settings, b"Number of labels")
    with np.load(run.folder / "vectors.npz") as saved:
        return timing, work.score(Embeddings(saved["keys"].tolist(), saved["matrix"]))


def grape(work: Work, run: Run) -> tuple[Timing, float]:
    """Its own walks, by the same weights. Its window is as wide as its walks allow."""
    model, edges = work.model, sparse.triu(work.data.matrix).tocoo()
    rows = np.column_stack([edges.row, edges.col, WEIGHTINGS[model.weighting](edges.data)])
    np.savetxt(run.folder / "edges.tsv", rows, ["%d", "%d", "%.9f"], "\t")
    settings = {
        "embedding_size": model.dim, "iterations": model.walks, "walk_length": model.length, "epochs": model.epochs,
        "window_size": min(model.window, model.length - 1), "number_of_negative_samples": model.negatives,
        "learning_rate": model.learning_rate, "random_state": run.seed,
    }  # fmt: skip
    timing = run.script("grape", settings)
    return timing, work.score(Embeddings(work.data.vocabulary, np.load(run.folder / "vectors.npy")))


def pword2vec(work: Work, run: Run) -> tuple[Timing, float]:
    """A batch takes a whole window, as its authors advise. It has no seed."""
    model = work.model
    write_lines(work.data, run.folder / "text.txt")
    options = {
        "train": "text.txt", "output": "vectors.bin", "binary": 1, "size": model.dim, "window": model.window,
        "negative": model.negatives, "iter": model.epochs, "alpha": model.learning_rate, "sample": model.subsample,
        "min-count": model.min_count, "batch-size": 2 * model.window + 1, "threads": run.threads,
    }  # fmt: skip
    return run.binary(options, b"Alpha:", b"Alpha:"), _saved(work, run)


def glove(work: Work, run: Run) -> tuple[Timing, float]:
    model, counts = work.model, work.data
    apart = counts.left != counts.right
    sides = np.append(counts.left, counts.right[apart]) + 1, np.append(counts.right, counts.left[apart]) + 1
    cells = np.rec.fromarrays([*sides, np.append(counts.count * (2 - apart), counts.count[apart])], dtype=_CELL)
    cells.take(np.random.default_rng(run.seed).permutation(len(cells))).tofile(run.folder / "cells.bin")
    (run.folder / "vocab.txt").write_text("".join(f"w{row} 1\n" for row in range(len(counts.vocabulary))))
    options = {
        "input-file": "cells.bin", "vocab-file": "vocab.txt", "save-file": "vectors", "binary": 1, "verbose": 0,
        "vector-size": model.dim, "iter": model.epochs, "eta": model.learning_rate, "x-max": model.x_max,
        "alpha": model.alpha, "seed": run.seed + 1, "threads": run.threads,
    }  # fmt: skip
    timing = run.binary(options, b"TRAINING MODEL", b"iter:")
    both = np.fromfile(run.folder / "vectors.bin").reshape(2, -1, model.dim + 1)
    return timing, work.score(Embeddings(counts.vocabulary, both.sum(axis=0)[:, :-1]))


def cooccur(work: Work, run: Run) -> tuple[Timing, float]:
    """Its vocabulary is given to it. It has one thread, and writes each pair in both orders, as its GloVe needs."""
    words = Counter(work.data.read_text(encoding="utf-8").split()).most_common()
    listing = "".join(f"{word} {count}\n" for word, count in words if count >= MIN_COUNT)
    (run.folder / "vocab.txt").write_text(listing, encoding="utf-8")
    options = {"vocab-file": "vocab.txt", "window-size": WINDOW, "symmetric": 1, "memory": 4, "verbose": 0}
    with work.data.open("rb") as text, (run.folder / "cells.bin").open("wb") as cells:
        timing = run.binary(options, b"COUNTING", b"Merging", (text, cells))
    return timing, float(np.fromfile(run.folder / "cells.bin", _CELL)["count"].sum() / 2)


def verse(work: Work, run: Run) -> tuple[Timing, float]:
    """The weighted adjacency trainer, verse-neigh-weighted. It seeds itself from the clock."""
    model, matrix = work.model, work.data.matrix
    arrays = [np.array([matrix.shape[0], matrix.nnz], "i8"), matrix.indptr[:-1].astype("i4")]
    arrays += [matrix.indices.astype("i4"), matrix.data.astype("f4")]
    (run.folder / "graph.bcsr").write_bytes(b"".join([b"XGFS", *(array.tobytes() for array in arrays)]))
    options = {
        "input": "graph.bcsr", "output": "vectors.bin", "dim": model.dim, "nsamples": model.negatives,
        "steps": model.steps, "lr": model.learning_rate, "threads": run.threads, "silent": 1,
    }  # fmt: skip
    timing = run.binary(options, b"Total steps", b"Calculations took")
    vectors = np.fromfile(run.folder / "vectors.bin", "f4").reshape(-1, model.dim)
    return timing, work.score(Embeddings(work.data.vocabulary, vectors))


def xlearn(work: Work, run: Run) -> tuple[Timing, float]:
    """xLearn cannot weigh rows, so its loss is another one. The quality is that of a naive trainer of ours."""
    model, counts = work.model, work.data
    offsets, variables, values = counts.contexts
    entries = [f"{variable}:{value:g}" for variable, value in zip(variables, values, strict=True)]
    sets = [" ".join(entries[start:stop]) for start, stop in zip(offsets, offsets[1:], strict=False)]
    columns = (column.tolist() for column in (np.log(counts.count), counts.left, counts.right, counts.context))
    with (run.folder / "rows.txt").open("w") as file:
        file.writelines(f"{y:.4f} {i}:1 {j}:1 {sets[c]}\n" for y, i, j, c in zip(*columns, strict=True))
    settings = {"k": model.dim, "epoch": model.epochs, "lr": model.learning_rate, "nthread": run.threads}
    timing = run.script("xlearn", settings, b"Start to train", b"Finish training")
    return timing, vector_loss(model, counts, naive_vectors(model, counts, run.seed))


@threadpool_limits.wrap(limits=1)  # Idle threads of BLAS would spin on into our next timing.
def torch(work: Work, run: Run) -> tuple[Timing, float]:
    """The quality is the largest relative distance between one of its gradients and ours, on the first batch."""
    model, (articles, labels, tables) = work.model, work.data
    network, lengths = model.initial(labels, tables, np.random.default_rng(run.seed)), np.diff(articles.offsets)
    tokens = np.zeros((len(tables), len(articles), lengths.max()), np.int64)
    tokens[:, np.arange(lengths.max()) < lengths[:, None]] = articles.tokens
    np.savez(run.folder / "network.npz", *network.weights(), tokens=tokens, lengths=lengths, labels=labels)
    settings = {"widths": model.widths, "batch": model.batch, "rate": model.rate, "threads": run.threads}
    timing, distances = run.script("torch", settings), []
    _, gradients = network.gradients(articles.take(np.arange(model.batch)), labels[: model.batch], static=False)
    with np.load(run.folder / "gradients.npz") as saved:
        for theirs, (rows, ours) in zip(saved.values(), gradients, strict=True):
            size = np.linalg.norm(theirs)
            theirs[rows] -= ours
            distances.append(float(np.linalg.norm(theirs) / size))
    return timing, max(distances)
