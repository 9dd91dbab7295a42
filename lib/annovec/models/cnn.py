"""Kim's (2014) convolutional network, for articles that have any number of labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logit

from annovec.kernels import convolution as kernels
from annovec.runtime.errors import DivergenceError, InputError
from annovec.runtime.parallel import progress

_PREDICT_BATCH = 1024


@dataclass(frozen=True, eq=False)
class Articles:
    """Article `a` is `tokens[:, offsets[a]:offsets[a + 1]]`: for each table of vectors, a row number for each token."""

    tokens: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def take(self, chosen: np.ndarray) -> "Articles":
        lengths = self.offsets[chosen + 1] - self.offsets[chosen]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.arange(offsets[-1]) + np.repeat(self.offsets[chosen] - offsets[:-1], lengths)
        return Articles(self.tokens[:, places], offsets)


@dataclass(eq=False)
class Network:
    """The weights. A token's input is its vectors from all `tables`, concatenated, so each table has its own `taps`."""

    widths: np.ndarray
    tables: list[np.ndarray]
    taps: list[np.ndarray]
    filter_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray
    history: list[float] = field(default_factory=list)
    """The mean loss of an article in each epoch."""

    def weights(self) -> list[np.ndarray]:
        return [self.filter_bias, self.output, self.output_bias, *self.taps, *self.tables]

    def logits(self, articles: Articles) -> np.ndarray:
        """The log-odds of each label for each article."""
        batches = np.array_split(np.arange(len(articles)), len(articles) // _PREDICT_BATCH + 1)
        return np.concatenate([_Pass(self, articles.take(batch)).logits for batch in batches])

    def gradients(self, batch: Articles, labels: np.ndarray, static: bool) -> tuple[float, list[tuple]]:
        """Return the mean loss per article, and (rows, gradient) for each of `weights` except static tables."""
        forward = _Pass(self, batch)
        loss = float((np.logaddexp(0, forward.logits) - labels * forward.logits).sum()) / len(batch)
        d_logits = (expit(forward.logits) - labels) / np.float32(len(batch))
        d_largest = (d_logits @ self.output.T) * (forward.features > 0)
        taps, places, slopes = kernels.tap_tokens(forward.positions, batch.offsets, self.widths, d_largest)
        whole = [d_largest.sum(0, keepdims=True), forward.features.T @ d_logits, d_logits.sum(0, keepdims=True)]
        of_tables = []
        for weights, (rows, tokens, vectors) in zip(self.taps, forward.inputs, strict=True):
            met = tokens[places]
            whole.append(np.zeros_like(weights))
            kernels.add_rows(whole[-1], taps, vectors, met, slopes)
            if not static:
                of_tables.append((rows, np.zeros_like(vectors)))
                kernels.add_rows(of_tables[-1][1], met, weights, taps, slopes)
        return loss, [(np.arange(len(gradient)), gradient) for gradient in whole] + of_tables


class _Pass:
    """A forward pass. It keeps the intermediate values that the gradient needs."""

    def __init__(self, network: Network, batch: Articles) -> None:
        self.inputs = []
        for table, tokens in zip(network.tables, batch.tokens, strict=True):
            present = np.bincount(tokens, minlength=len(table)) > 0
            rows = np.flatnonzero(present)
            self.inputs.append((rows, np.cumsum(present, dtype=np.int32)[tokens] - 1, table[rows]))
        firsts = np.cumsum([0, *(len(rows) for rows, _, _ in self.inputs)])
        products = np.empty((firsts[-1], len(network.taps[0])), np.float32)
        product_rows = np.empty(batch.tokens.shape, np.int32)
        for at, (_, tokens, vectors) in enumerate(self.inputs):
            np.matmul(vectors, network.taps[at].T, out=products[firsts[at] : firsts[at + 1]])
            product_rows[at] = tokens + firsts[at]
        maps = network.filter_bias.size // len(network.widths)
        largest, self.positions = kernels.max_over_time(products, product_rows, batch.offsets, network.widths, maps)
        self.features = np.maximum(largest + network.filter_bias, 0)
        self.logits = self.features @ network.output + network.output_bias


@dataclass(frozen=True)
class Cnn:
    """Filters of several widths, ReLU, max over time and a sigmoid for each label, without dropout.

    The defaults but `epochs` are those of §4.2 of the attr2vec paper. The loss is the cross-entropy, summed over
    labels. Unless `static`, the input vectors learn too, and Adam moves only those of the batch's tokens (lazy Adam).
    """

    widths: tuple[int, ...] = (3, 4, 5)
    maps: int = 100
    static: bool = False
    rate: float = 0.001
    batch: int = 128
    epochs: int = 5

    def __post_init__(self) -> None:
        for name in ("maps", "rate", "batch", "epochs"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be above 0, not {getattr(self, name)!r}.")
        if min(self.widths, default=0) < 1:
            raise InputError(f"widths must be one or more numbers of at least 1, not {self.widths!r}.")

    def fit(self, articles: Articles, labels: np.ndarray, tables: Sequence[np.ndarray], *, seed: int = 0) -> Network:
        """Train on `labels[article, label]`, which is true or false. `tables` is left as it is."""
        *_, network = self.train(articles, labels, tables, seed=seed)
        return network

    def train(
        self, articles: Articles, labels: np.ndarray, tables: Sequence[np.ndarray], *, seed: int = 0
    ) -> Iterator[Network]:
        """As `fit`, but yield the network after each epoch. The next epoch changes that same object in place."""
        _check(articles, labels, tables)
        rng = np.random.default_rng(seed)
        labels = labels.astype(np.float32)
        network = self.initial(labels, tables, rng)
        weights = network.weights()[: -len(tables) if self.static else None]
        moments = [np.zeros((len(matrix), 2, matrix.shape[1]), np.float32) for matrix in weights]
        step = 0
        with progress(self.epochs * len(articles), "CNN", "articles") as bar:
            for epoch in range(1, self.epochs + 1):
                total = 0.0
                for chosen in np.split(rng.permutation(len(articles)), range(self.batch, len(articles), self.batch)):
                    step += 1
                    with np.errstate(over="ignore", invalid="ignore"):
                        loss, gradients = network.gradients(articles.take(chosen), labels[chosen], self.static)
                    for matrix, moment, (rows, gradient) in zip(weights, moments, gradients, strict=True):
                        kernels.adam(matrix, moment, rows, gradient, float(self.rate), step)
                    total += loss * len(chosen)
                    bar.update(len(chosen))
                if not np.isfinite(total) or not all(np.isfinite(matrix).all() for matrix in weights):
                    raise DivergenceError(f"The CNN diverged in epoch {epoch}. Lower rate from {self.rate}.")
                network.history.append(total / len(articles))
                yield network

    def initial(self, labels: np.ndarray, tables: Sequence[np.ndarray], rng: np.random.Generator) -> Network:
        """The weights before training, chosen so that a few hundred steps of Adam suffice.

        Taps start small, with responses near 0.1 to inputs of variance 1, so that what they learn soon outweighs their
        noise. The output layer starts as Glorot's, and each of its biases at the label's log-odds: otherwise the first
        epochs go into learning that most labels are rare.
        """
        filters, taps = self.maps * len(self.widths), self.maps * sum(self.widths)
        prior = (labels.sum(0, keepdims=True) + 0.5) / (len(labels) + 1)
        spread = 0.1 / np.sqrt(np.mean(self.widths) * sum(table.shape[1] for table in tables))
        return Network(
            np.array(self.widths),
            [np.array(table, np.float32, order="C") for table in tables],
            [rng.normal(0, spread, (taps, table.shape[1])).astype(np.float32) for table in tables],
            np.zeros((1, filters), np.float32),
            rng.normal(0, np.sqrt(2 / (filters + labels.shape[1])), (filters, labels.shape[1])).astype(np.float32),
            logit(prior).astype(np.float32),
        )


def _check(articles: Articles, labels: np.ndarray, tables: Sequence[np.ndarray]) -> None:
    if not len(articles) or labels.ndim != 2 or len(labels) != len(articles):
        raise InputError(f"Give some articles and a row of labels for each, not {len(articles):,} and {labels.shape}.")
    if not tables or len(tables) != len(articles.tokens):
        raise InputError(f"The articles need {len(articles.tokens)} tables of vectors, not {len(tables)}.")
    for tokens, table in zip(articles.tokens, tables, strict=True):
        if tokens.min(initial=0) < 0 or tokens.max(initial=0) >= len(table):
            raise InputError(f"A token has no vector: its number must lie between 0 and {len(table) - 1:,}.")
        if not np.isfinite(table).all():
            raise InputError("An input vector holds NaN or infinity.")
