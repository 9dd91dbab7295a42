import naive
import numpy as np
import pytest

from annovec.kernels import contrast, simd
from annovec.models.pair_trainer import noise_table

DIM, RATE, STATE = 5, 1e-2, np.uint64(3)


def tables(rows):
    both = [simd.table(rows, DIM) for _ in range(2)]
    for seed, table in enumerate(both):
        simd.matrix(table)[:, :DIM] = np.random.default_rng(seed).normal(size=(rows, DIM)) * 0.7
    return both, np.array([simd.matrix(table)[:, :DIM] for table in both], float)


def assert_descended(both, before, loss, found, rate=RATE):
    after = np.array([simd.matrix(table)[:, :DIM] for table in both])
    assert found == pytest.approx(loss(before), rel=1e-4)
    np.testing.assert_allclose((before - after) / rate, naive.gradient(loss, before), rtol=1e-3, atol=2e-3)
    assert not any(simd.matrix(table)[:, DIM:].any() for table in both)


@pytest.mark.parametrize(("size", "negatives", "extras"), [(16, 16, ()), (7, 5, (0.8, 2.0, 0.5)), (1, 1, ())])
def test_a_batch_descends_the_negative_sampling_loss(size, negatives, extras):
    """With shifts it is VERSE's loss. Rows repeat within the batch, and their steps must add up."""
    both, before = tables(9)
    pairs = np.random.default_rng(2).integers(9, size=(size, 2)).astype(np.int32)
    work = contrast.scratch(DIM, negatives)
    found = contrast.train_pairs(*both, pairs, noise_table(np.ones(9)), work, contrast.Step(RATE, 16, *extras), STATE)
    noise = work.batches[1, contrast.NOISE :]

    def loss(point):
        return sum(naive.contrast_loss(point[0, s], point[1, t], point[1, noise], *extras) for s, t in pairs)

    assert_descended(both, before, loss, found)


def test_one_table_can_be_both_sides():
    (table, _), before = tables(9)
    pairs, work = np.array([[0, 1], [1, 2], [3, 0]], np.int32), contrast.scratch(DIM, 4)
    step = contrast.Step(2e-4, 16, 1.0, np.log(9), np.log(9 / 4))
    found = contrast.train_pairs(table, table, pairs, noise_table(np.ones(9)), work, step, STATE)
    noise = work.batches[1, contrast.NOISE :]

    def loss(point):
        return sum(naive.contrast_loss(point[0, s], point[0, t], point[0, noise], *step[2:]) for s, t in pairs)

    assert_descended([table], before[:1], loss, found, rate=step.rate)


def test_every_pair_is_trained_once():
    inputs, outputs = simd.table(1003, DIM), simd.table(2, DIM)
    simd.matrix(outputs)[0, 0] = 1
    pairs = np.stack([np.arange(1003), np.zeros(1003)], axis=1).astype(np.int32)
    only_row_1 = noise_table(np.array([0.0, 1.0]))
    contrast.train_pairs(inputs, outputs, pairs, only_row_1, contrast.scratch(DIM, 1), contrast.Step(RATE, 16), STATE)
    np.testing.assert_allclose(simd.matrix(inputs)[:, 0], RATE / 2, rtol=1e-4)


def test_cbow_gives_each_context_word_the_step_of_their_mean():
    both, before = tables(9)
    words, spans = np.array([4, 2, 7, 1], np.int32), np.array([[0, 1, 4]], np.int32)
    work, noise = contrast.scratch(DIM, 3), noise_table(np.ones(9))
    found = contrast.train_bags(*both, simd.table(16, DIM), (words, spans), noise, work, contrast.Step(RATE, 16), STATE)
    drawn, bag = work.batches[0, contrast.NOISE :], [4, 7, 1]

    def loss(point):
        mean = before[0, bag].mean(axis=0) + (point - before)[0, bag].sum(axis=0)
        return naive.contrast_loss(mean, point[1, 2], point[1, drawn])

    assert_descended(both, before, loss, found)
