"""Runs one peer in the peers' own Python, which has no annovec: `peer_script.py PEER JSON`, in a scratch folder."""

import importlib.metadata
import json
import sys
from pathlib import Path
from typing import Any


def versions() -> None:
    installed = {package.name.lower(): package.version for package in importlib.metadata.distributions()}
    wanted = ("gensim", "fasttext", "grape", "xlearn", "torch")
    print(json.dumps({name: installed[name] for name in wanted if name in installed}))


def gensim(**settings: Any) -> None:
    """From a file, which is gensim's fastest way, and its only one without the GIL."""
    from gensim.models import Word2Vec

    model = Word2Vec(**settings)
    model.build_vocab(corpus_file="text.txt")
    print("START", flush=True)
    model.train(corpus_file="text.txt", total_words=model.corpus_total_words, epochs=model.epochs)
    print("STOP", flush=True)
    model.wv.save_word2vec_format("vectors.bin", binary=True)


def spacy_gensim(pipeline: str, stop_classes: list[str], **settings: Any) -> None:
    """The usual recipe, made faster in the two ways that annovec uses too: no lemmas, and NumPy's BLAS."""
    import spacy
    from gensim.models import Word2Vec
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))
    texts = json.loads(Path("texts.json").read_text())
    print("START", flush=True)
    nlp = spacy.load(pipeline, exclude=["lemmatizer"])
    nlp.add_pipe("merge_entities")
    with Path("text.txt").open("w", encoding="utf-8") as file:
        for sentence in (sentence for doc in nlp.pipe(texts, batch_size=8) for sentence in doc.sents):
            kept = [word for word in sentence if word.pos_ not in stop_classes and any(map(str.isalpha, word.text))]
            file.write(" ".join("_".join(word.lower_.split()) for word in kept) + "\n")
    model = Word2Vec(corpus_file="text.txt", **settings)
    print("STOP", flush=True)
    model.wv.save_word2vec_format("vectors.bin", binary=True)


def fasttext(**settings: Any) -> None:
    """It prints "Number of labels" once it has read the vocabulary."""
    import numpy as np
    from fasttext import train_unsupervised

    model = train_unsupervised("text.txt", model="skipgram", maxn=0, bucket=0, **settings)
    print("STOP", flush=True)
    np.savez("vectors.npz", keys=model.words, matrix=model.get_input_matrix())


def grape(**settings: Any) -> None:
    """Its walks are timed with its training, since it takes them as it trains."""
    import numpy as np
    from ensmallen import Graph, models

    graph = Graph.from_csv(
        edge_path="edges.tsv", edge_list_header=False, sources_column_number=0, destinations_column_number=1,
        weights_column_number=2, edge_list_numeric_node_ids=True, directed=False, verbose=False,
    )  # fmt: skip
    model = models.SkipGram(verbose=False, **settings)
    print("START", flush=True)
    vectors, _ = model.fit_transform(graph)
    print("STOP", flush=True)
    np.save("vectors.npy", vectors)


def xlearn(**settings: Any) -> None:
    """Lock-free and in memory, with no validation, normalisation or saving."""
    from xlearn import create_fm

    model = create_fm()
    model.setTrain("rows.txt")
    model.disableNorm()
    model.disableEarlyStop()
    model.setQuiet()
    model.fit({"task": "reg", "opt": "adagrad", "lambda": 0.0, **settings}, "none")


def torch(widths: list[int], batch: int, rate: float, threads: int) -> None:
    """The same network from the same weights. The first batch's gradients are saved, and warm the library up."""
    import numpy as np
    import torch

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    given = {name: torch.from_numpy(array) for name, array in np.load("network.npz").items()}
    weights = [given[f"arr_{at}"].requires_grad_() for at in range(7)]
    bias, output, output_bias, word_taps, tag_taps, words, tags = weights

    def backward(rows: slice) -> None:
        lengths = given["lengths"][rows, None, None]
        tokens = given["tokens"][:, rows, : int(lengths.max())]
        x = torch.cat([torch.embedding(words, tokens[0]), torch.embedding(tags, tokens[1])], 2).transpose(1, 2)
        x = (x * (torch.arange(x.shape[2]) < lengths)).unsqueeze(2).contiguous(memory_format=torch.channels_last)
        largest = []
        for taps in torch.cat([word_taps, tag_taps], 1).view(sum(widths), -1, x.shape[1]).split(widths):
            responses = torch.conv2d(x, taps.flip(0).permute(1, 2, 0).unsqueeze(2), padding=(0, len(taps) - 1))[:, :, 0]
            beyond = (torch.arange(responses.shape[2]) >= lengths + len(taps) - 1) | (lengths == 0)
            largest.append(responses.masked_fill(beyond, -torch.inf).max(2).values)
        logits = (torch.cat(largest, 1) + bias).relu() @ output + output_bias
        losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, given["labels"][rows], reduction="sum")
        (losses / len(logits)).backward()

    backward(slice(batch))
    np.savez("gradients.npz", *(weight.grad.numpy() for weight in weights))
    optimiser = torch.optim.Adam(weights, rate, fused=True)
    optimiser.step()
    print("START", flush=True)
    for first in range(0, len(given["labels"]), batch):
        optimiser.zero_grad()
        backward(slice(first, first + batch))
        optimiser.step()
    print("STOP", flush=True)


if __name__ == "__main__":
    globals()[sys.argv[1]](**json.loads(sys.argv[2]))
