from copy import deepcopy

import numpy as np
import pytest

from annovec.kernels.convolution import adam
from annovec.models.cnn import Articles, Cnn
from annovec.runtime.errors import DivergenceError, InputError

MODEL = Cnn(widths=(1, 3, 4), maps=5)


def problem(count):
    """Articles of all lengths from 0, so some are shorter than a filter."""
    rng = np.random.default_rng(0)
    offsets = np.cumsum([0, 0, 1, 2, 9, 14])
    tables = [rng.normal(size=shape) for shape in [(20, 7), (4, 3)][:count]]
    articles = Articles(np.stack([rng.integers(len(table), size=offsets[-1]) for table in tables]), offsets)
    labels = (rng.random((5, 3)) < 0.4).astype(np.float32)
    network = MODEL.initial(labels, tables, rng)
    for matrix in network.weights():
        matrix[:] = rng.normal(0, 0.5, matrix.shape)
    return network, articles, labels


def naive_logits(network, articles):
    features = np.zeros((len(articles), network.filter_bias.size))
    taps = np.hstack(network.taps).reshape(sum(MODEL.widths), MODEL.maps, -1)
    for a in range(len(articles)):
        tokens = articles.tokens[:, articles.offsets[a] : articles.offsets[a + 1]]
        x = np.hstack([table[rows] for table, rows in zip(network.tables, tokens, strict=True)])
        if len(x):
            largest = [
                max(sum(np.convolve(x[:, d], group[:, f, d]) for d in range(x.shape[1])))
                for group in np.split(taps, np.cumsum(MODEL.widths)[:-1])
                for f in range(MODEL.maps)
            ]
            features[a] = np.maximum(largest + network.filter_bias[0], 0)
    return features @ network.output + network.output_bias


def dense_gradients(network, articles, labels):
    dense = [np.zeros_like(matrix) for matrix in network.weights()]
    for whole, (rows, gradient) in zip(dense, network.gradients(articles, labels, False)[1], strict=True):
        whole[rows] = gradient
    return dense


@pytest.mark.parametrize("tables", [1, 2])
def test_outputs_loss_and_gradients_match_a_naive_network(tables):
    network, articles, labels = problem(tables)
    exact = deepcopy(network)
    for name in ("filter_bias", "output", "output_bias"):
        setattr(exact, name, getattr(exact, name).astype(float))
    exact.taps, exact.tables = ([part.astype(float) for part in parts] for parts in (exact.taps, exact.tables))

    def loss():
        logits = naive_logits(exact, articles)
        return (np.logaddexp(0, logits) - labels * logits).sum() / len(labels)

    np.testing.assert_allclose(network.logits(articles), naive_logits(exact, articles), atol=1e-4)
    assert network.gradients(articles, labels, True)[0] == pytest.approx(loss(), rel=1e-5)
    rng = np.random.default_rng(1)
    for matrix, gradient in zip(exact.weights(), dense_gradients(network, articles, labels), strict=True):
        for direction in rng.normal(size=(3, *matrix.shape)):
            before = loss()
            matrix += 1e-8 * direction
            assert (loss() - before) / 1e-8 == pytest.approx((gradient * direction).sum(), abs=1e-3)


def test_outputs_and_gradients_match_pytorch():
    torch = pytest.importorskip("torch")
    network, articles, labels = problem(2)
    weights = [torch.tensor(matrix, requires_grad=True) for matrix in network.weights()]
    bias, output, output_bias, word_taps, tag_taps, words, tags = weights
    groups = torch.cat([word_taps, tag_taps], 1).view(sum(MODEL.widths), MODEL.maps, -1).split(MODEL.widths)
    x = torch.cat([words[articles.tokens[0]], tags[articles.tokens[1]]], 1)
    features = [torch.zeros_like(bias)]
    for text in x.split(np.diff(articles.offsets).tolist())[1:]:
        maps = [torch.conv1d(text.T[None], taps.flip(0).permute(1, 2, 0), padding=len(taps) - 1) for taps in groups]
        features.append((torch.cat([responses.max(2).values for responses in maps], 1) + bias).relu())
    logits = torch.cat(features) @ output + output_bias
    loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, torch.tensor(labels), reduction="sum")
    (loss / len(labels)).backward()
    np.testing.assert_allclose(network.logits(articles), logits.detach().numpy(), atol=1e-5)
    for theirs, ours in zip(weights, dense_gradients(network, articles, labels), strict=True):
        np.testing.assert_allclose(ours, theirs.grad.numpy(), atol=1e-5)


def test_adam_follows_its_definition_on_the_given_rows_only():
    values, moments = np.zeros((2, 19), np.float32), np.zeros((2, 2, 19), np.float32)
    m = v = expected = 0
    for step, gradient in enumerate(np.random.default_rng(0).standard_normal((5, 1, 19), np.float32), 1):
        adam(values, moments, np.array([1]), gradient, 0.1, step)
        m, v = 0.9 * m + 0.1 * gradient[0], 0.999 * v + 0.001 * gradient[0] ** 2
        expected -= 0.1 * m / (1 - 0.9**step) / (np.sqrt(v / (1 - 0.999**step)) + 1e-8)
    np.testing.assert_allclose(values, [np.zeros(19), expected], atol=1e-4)


@pytest.mark.parametrize("static", [True, False])
def test_training_lowers_the_loss_and_repeats_bit_for_bit(static):
    start, articles, labels = problem(2)
    model = Cnn(maps=8, static=static, rate=0.02, batch=2, epochs=20)
    first, again, other = (model.fit(articles, labels, start.tables, seed=seed) for seed in (0, 0, 1))
    assert len(first.history) == 20 and first.history[-1] < first.history[0] / 3
    assert all(map(np.array_equal, first.weights(), again.weights()))
    assert not np.array_equal(first.output, other.output)
    assert np.array_equal(first.tables[0], start.tables[0]) == static


def test_divergence_and_bad_input_are_errors():
    start, articles, labels = problem(1)
    with pytest.raises(DivergenceError, match="Lower rate"):
        Cnn(rate=1e30).fit(articles, labels, start.tables)
    with pytest.raises(InputError, match="no vector"):
        Cnn().fit(articles, labels, [start.tables[0][:2]])
    with pytest.raises(InputError, match="row of labels"):
        Cnn().fit(articles, labels[1:], start.tables)
    with pytest.raises(InputError, match="epochs"):
        Cnn(epochs=0)
