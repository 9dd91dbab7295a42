import naive
import numpy as np
import pytest

from annovec.kernels import factorize, simd
from annovec.kernels.merge import merge_copies

DIM, RATE, ONE_CELL = 5, np.float32(0.05), np.array([[0, 1]])
TARGET, WEIGHT, SQUARES = 0.7, 0.6, 4.0


def check_step(train, row):
    """One cell's update is AdaGrad on the numerical gradient of ½ f(y) (score - log y)²."""
    before = np.random.default_rng(0).normal(size=(6, DIM + 1)).astype(np.float32).astype(float)
    biases = np.stack([before[:, DIM], np.full(6, SQUARES)], axis=1).astype(np.float32)
    factors = factorize.Factors(simd.table(6, DIM), simd.table(6, DIM, SQUARES), biases)
    simd.matrix(factors.vectors)[:, :DIM] = before[:, :DIM]

    def loss(point):
        return WEIGHT * (naive.machine_score(point[:, :DIM], point[:, DIM], row) - TARGET) ** 2 / 2

    found = train(factors, np.array([(0, 1, 1, TARGET, WEIGHT)], factorize.CELL))
    steps = naive.gradient(loss, before) * np.array([RATE] * DIM + [1])
    after = np.column_stack([simd.matrix(factors.vectors)[:, :DIM], factors.biases[:, 0]])
    squares = np.column_stack([simd.matrix(factors.squares)[:, :DIM], factors.biases[:, 1]])
    assert found == pytest.approx(2 * loss(before), rel=1e-5)
    np.testing.assert_allclose(before - after, steps / np.sqrt(SQUARES), rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(squares, SQUARES + steps**2, rtol=1e-4)


def test_glove_step():
    check_step(lambda factors, cells: factorize.glove(factors, factors, cells, ONE_CELL, RATE), {0: 1, 1: 1})


def test_machine_step_with_fractional_attributes():
    contexts = factorize.Contexts(
        np.array([0, 0, 3]), np.array([1, 2, 4], np.int32), np.array([1, 0.5, 0.5], np.float32)
    )
    row = {0: 1, 1: 1, 2: 1, 3: 0.5, 5: 0.5}
    check_step(lambda factors, cells: factorize.machine(factors, contexts, 1, cells, ONE_CELL, RATE), row)


def test_arrange_puts_each_cell_in_its_block():
    left, right = np.random.default_rng(0).integers(20, size=(2, 300), dtype=np.int32)
    tags, weight = np.arange(300, dtype=np.int32), (np.arange(300) >= 10).astype(np.float32)
    cells, turn = np.empty(290, factorize.CELL), np.arange(16, dtype=np.uint32)[::-1].reshape(4, 4)
    starts = factorize.arrange((left, right, tags, weight, weight), 5, turn, cells)
    factorize.shuffle_blocks(cells, starts, np.uint64(0))
    assert sorted(cells["context"]) == list(range(10, 300))
    assert (cells["left"] == (left % 4 * 5 + left // 4)[cells["context"]]).all()
    assert (turn[cells["left"] // 5, cells["right"] // 5] == np.repeat(np.arange(16), np.diff(starts))).all()


def test_merge_adds_weighted_changes_and_resets_the_copies():
    agreed, copies = simd.table(2, DIM, 1), simd.table(4, DIM)
    simd.matrix(copies)[:] = np.array([3, 1, 7, 2])[:, None]
    merge_copies(agreed, copies, np.array([[0.5, 0], [0.25, 1]], np.float32))
    assert simd.matrix(agreed)[:, 0].tolist() == [3.5, 2]
    assert simd.matrix(copies)[:, 0].tolist() == [3.5, 2, 3.5, 2]
