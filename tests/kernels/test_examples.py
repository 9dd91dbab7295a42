from collections import Counter

import numpy as np
import pytest

from annovec.kernels import examples
from annovec.kernels.random import alias_tables

STATE = np.uint64(1)


def windows(sentences, window, keep=1.0):
    tokens, offsets = np.concatenate(sentences).astype(np.int32), np.cumsum([0, *map(len, sentences)])
    text = examples.Text(tokens, offsets, np.arange(10, dtype=np.int32), np.full(10, keep * 2**32, np.uint64))
    return examples.sample_windows(text, np.array([[0, len(sentences)]]), window, STATE)


def test_a_neighbour_at_distance_d_is_paired_as_often_as_in_word2vec():
    pairs = examples.window_pairs(*windows([np.arange(6)] * 4000, 4))
    found = Counter(pairs[pairs[:, 1] == 0, 0].tolist())
    assert {word: count / 4000 for word, count in found.items()} == pytest.approx(
        {1: 1, 2: 0.75, 3: 0.5, 4: 0.25}, abs=0.03
    )


def test_windows_stop_at_the_end_of_a_sentence():
    pairs = examples.window_pairs(*windows([[0, 1], [2], [3, 4]], 5))
    assert sorted(pairs.tolist()) == [[0, 1], [1, 0], [3, 4], [4, 3]]


def test_subsampling_keeps_its_share():
    assert len(windows([np.arange(10)] * 2000, 2, keep=0.3)[0]) == pytest.approx(6000, rel=0.04)


def test_walks_follow_equation_4():
    weights = np.random.default_rng(0).exponential(size=(5, 5)) * (1 - np.eye(5))
    offsets = np.arange(0, 26, 5)
    edges = alias_tables(offsets, np.tile(np.arange(5, dtype=np.int32), 5), weights.ravel())
    walks = np.zeros((40_000, 4), np.int32)
    examples.walk(offsets, edges, walks, STATE)
    steps = np.zeros((5, 5))
    np.add.at(steps, (walks[:, :-1], walks[:, 1:]), 1)
    assert not steps.diagonal().any()
    np.testing.assert_allclose(steps / steps.sum(axis=1)[:, None], weights / weights.sum(axis=1)[:, None], atol=0.02)


def test_sorting_into_blocks_is_a_stable_sort():
    random = np.random.default_rng(0)
    pairs, part_of = random.integers(30, size=(500, 2), dtype=np.int32), random.integers(3, size=30, dtype=np.int32)
    sizes, out = examples.block_sizes(pairs, part_of, 3), np.empty_like(pairs)
    examples.sort_into_blocks(pairs, part_of, 3, np.cumsum(sizes) - sizes, out)
    assert (out == pairs[np.argsort(part_of[pairs] @ [3, 1], kind="stable")]).all()
