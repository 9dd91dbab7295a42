import numpy as np
import pytest
from scipy.stats import spearmanr

import annovec as av
from annovec.models.blocks import Blocks
from annovec.models.training import Training

WORDS = 2000
MODELS = {
    "skipgram": av.Word2Vec(dim=16, epochs=3, window=5),
    "cbow": av.Word2Vec(dim=16, epochs=3, window=5, architecture="cbow", learning_rate=0.1),
    "glove": av.GloVe(dim=16, epochs=10),
    "attr2vec": av.Attr2Vec(dim=16, epochs=10),
    "deepwalk": av.DeepWalk(dim=16, walks=100, learning_rate=0.05),
    "verse": av.Verse(dim=16, steps=1000),
}


@pytest.fixture(scope="module")
def ring():
    """Words on a ring, some far commoner than others. Half of a sentence comes from around one place on it."""
    rng = np.random.default_rng(0)
    ends = np.cumsum(1 / (10 + rng.permutation(WORDS)))
    places = rng.random((25_000, 1)) + rng.normal(0, 0.1, (25_000, 12))
    places = np.where(rng.random(places.shape) < 0.5, rng.random(places.shape), places % 1)
    text = np.searchsorted(ends, places * ends[-1]).astype(str).tolist()
    counts = av.window_counts(text, window=5)
    graph = av.Graph.from_edges(counts.vocabulary, counts.left, counts.right, counts.count)
    return dict(zip(MODELS, [text, text, counts, counts, graph, graph], strict=True)), ends / ends[-1]


def quality(vectors, places):
    """Spearman's ρ between the cosines of random pairs and their nearness on the ring."""
    left, right = np.random.default_rng(0).integers(len(vectors), size=(2, 20_000))
    angles = 2 * np.pi * places[np.array(vectors.keys, int)]
    return spearmanr((vectors.unit[left] * vectors.unit[right]).sum(axis=1), np.cos(angles[left] - angles[right]))[0]


@pytest.mark.parametrize("name", MODELS)
def test_more_threads_cost_no_quality(ring, name):
    inputs, places = ring
    one, *more = (
        np.mean([quality(MODELS[name].fit(inputs[name], seed, threads), places) for seed in range(3)])
        for threads in (1, 2, 4, 64)
    )
    assert 0.2 < one < 0.97  # A model that has learnt nothing, or everything, would hide a loss.
    assert min(more) > one - 0.02


@pytest.mark.parametrize("name", ["skipgram", "cbow", "glove", "attr2vec"])
def test_six_words_train_on_one_thread_however_many_are_offered(name):
    text = [list("abcdef")] * 50
    data = av.window_counts(text) if name in ("glove", "attr2vec") else text
    alone, offered = (MODELS[name].fit(data, threads=threads) for threads in (1, 128))
    assert alone.matrix.tobytes() == offered.matrix.tobytes()


def test_larger_work_takes_more_threads(ring):
    assert 4 < Blocks(Training(MODELS["glove"], 0, 64), ring[0]["glove"], tied=False).threads < 64
