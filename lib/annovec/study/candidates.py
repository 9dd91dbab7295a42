"""Two other ways to learn from both the text and its entities, which the `beyond` notebook tries against Fusion."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from annovec.counts.graph import Graph
from annovec.kernels import simd
from annovec.models.deepwalk import edge_tables
from annovec.models.pair_trainer import CHUNK, PairTrainer
from annovec.models.training import Training
from annovec.models.verse import sample_edges
from annovec.models.word2vec import Reader, Word2Vec
from annovec.text.sentences import Sentences
from annovec.vectors.embeddings import Embeddings
from annovec.vectors.vocabulary import TERM, Vocabulary


def train_jointly(model: Word2Vec, text: Sentences, graph: Graph, seed: int) -> Embeddings:
    """Skip-gram whose input vectors also predict their neighbours in the graph: one edge for every four word pairs."""
    training = Training(model, seed, 1)
    reader = Reader(training, text, model.min_count, model.window, model.subsample)
    size, rows = len(reader.vocabulary), {key: row for row, key in enumerate(reader.vocabulary.keys)}
    node_rows = np.array([rows.get(key, -1) for key in graph.vocabulary.keys], np.int32)
    inputs, outputs = training.random_table(size, 1 / model.dim), simd.table(size, model.dim)
    words = PairTrainer(training, inputs, outputs, reader.noise)
    edges = PairTrainer(training, inputs, simd.table(len(graph), model.dim), np.ones(len(graph)))
    tables = edge_tables(graph, graph.matrix.data)

    def sample(count: int, state: np.uint64) -> np.ndarray:
        pairs = sample_edges(tables, count, state)
        pairs[:, 0] = node_rows[pairs[:, 0]]
        return pairs[pairs[:, 0] >= 0]

    def epoch(at: int) -> Iterator[tuple[float, int, float]]:
        for jobs, rates, share in reader.chunks(at, 1, CHUNK / reader.pairs_per_token):
            loss, count = words.train(reader.pairs, jobs, rates)
            edges.train(sample, [(count // 4, training.state())], rates)
            yield loss, count, share

    training.run(epoch, [inputs, outputs])
    return reader.result(simd.matrix(inputs) + simd.matrix(outputs))


def entities_from_attributes(vectors: Embeddings, text: Sentences) -> Embeddings:
    """attr2vec's vectors, with each attribute `entity/person/Q76` renamed to the entity `person/Q76` of `text`."""
    rows = {key: row for row, key in enumerate(vectors.keys)}
    entities = text.vocabulary.take(np.flatnonzero([f"entity/{key}" in rows for key in text.vocabulary.keys]))
    terms: Vocabulary = vectors.vocabulary.take(np.flatnonzero(np.array(vectors.vocabulary.kinds) == TERM))
    # A name's words are still words here. An analogy about "paris" should reach the entity, as in the other models.
    terms = replace(terms, counts=np.zeros_like(terms.counts))
    order = [rows[key] for key in terms.keys] + [rows[f"entity/{key}"] for key in entities.keys]
    return Embeddings(terms + entities, vectors.matrix[order])
