"""One-vs-rest logistic regression with an L1 penalty, by proximal Newton steps on all labels together.

Each label's weights `w` and unpenalised intercept minimise

    sum over articles of log(1 + exp(z)) - y z  +  penalty * |w|,    where z = x · w + intercept.

The labels share each product with the features. A rare label has few non-zero weights and few doubtful articles,
and its Newton step looks at no others.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import logit

from annovec.kernels.jit import kernel
from annovec.runtime.errors import InputError

_MAX_STEPS, _MAX_HALVINGS, _MAX_SWEEPS = 50, 20, 200
_NEWCOMERS = 32
"""How many zero weights may become non-zero in one step. If more are non-zero already, that number is the limit."""
_DOUBTFUL = 0.05
"""The Hessian omits articles whose curvature is below this share of the mean. The gradient is always exact."""


def l1_path(
    features: np.ndarray, labels: np.ndarray, penalties: Sequence[float], *, tolerance: float = 0.05
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield (weights[feature, label], intercepts) for each penalty.

    Each fit starts from the one before, so give the penalties in falling order. A label has converged when no
    derivative violates its condition for a minimum by more than `tolerance` times the penalty.
    """
    if features.ndim != 2 or labels.ndim != 2 or len(features) != len(labels) or not len(labels):
        raise InputError(f"Features {features.shape} and labels {labels.shape} need a row for each article.")
    if not np.isfinite(features).all() or not all(penalty > 0 for penalty in penalties):
        raise InputError("Features must be finite, and penalties above 0.")
    x = np.column_stack([features, np.ones(len(features))]).astype(np.float32)
    y = np.ascontiguousarray(labels.T, np.float32)
    weights = np.zeros((len(y), x.shape[1]), np.float32)
    weights[:, -1] = logit((y.sum(1) + 0.5) / (len(x) + 1))
    for penalty in penalties:
        _minimise(x, y, weights, np.append(np.full(features.shape[1], float(penalty)), 0), tolerance * penalty)
        yield weights[:, :-1].T.copy(), weights[:, -1].copy()


def _minimise(x: np.ndarray, y: np.ndarray, weights: np.ndarray, costs: np.ndarray, slack: float) -> None:
    """Improve `weights` in place. `costs` is the penalty of each column of `x`."""
    logits = weights @ x.T
    waiting = np.arange(len(y))
    for _ in range(_MAX_STEPS):
        chance = 1 / (1 + np.exp(-logits[waiting].clip(-30, 30)))
        gradient, now = (chance - y[waiting]) @ x, weights[waiting]
        miss = np.where(now == 0, np.abs(gradient) - costs, np.abs(gradient + costs * np.sign(now)))
        unfinished = np.flatnonzero(miss.max(1) > slack)
        if not len(unfinished):
            return
        steps = np.stack([_newton_step(x, chance[at], now[at], gradient[at], costs, slack) for at in unfinished])
        moved = []
        for label, step, change in zip(waiting[unfinished], steps, steps @ x.T, strict=True):
            before = _objective(logits[label], y[label], weights[label], costs)
            for share in (0.5**halvings for halvings in range(_MAX_HALVINGS)):
                trial, trial_logits = weights[label] + share * step, logits[label] + share * change
                if _objective(trial_logits, y[label], trial, costs) < before:
                    weights[label], logits[label] = trial, trial_logits
                    moved.append(label)
                    break
        waiting = np.array(moved, int)


def _objective(logits: np.ndarray, y: np.ndarray, weights: np.ndarray, costs: np.ndarray) -> float:
    losses = np.log1p(np.exp(-np.abs(logits).clip(max=30))) + (np.maximum(logits, 0) - y * logits)
    return float(losses.sum(dtype=np.float64) + costs @ np.abs(weights))


def _newton_step(
    x: np.ndarray, chance: np.ndarray, weights: np.ndarray, gradient: np.ndarray, costs: np.ndarray, slack: float
) -> np.ndarray:
    urge = np.where((weights != 0) | (costs == 0), np.inf, np.abs(gradient) - costs)
    used = int(np.count_nonzero(weights))
    free = np.sort(np.argsort(-urge, kind="stable")[: min(int((urge > 0).sum()), used + max(used, _NEWCOMERS))])
    curvature = chance * (1 - chance)
    doubtful = np.flatnonzero(curvature >= _DOUBTFUL * curvature.mean())
    root = _scaled_block(x, doubtful, free, np.sqrt(curvature[doubtful]))
    step = np.zeros_like(weights)
    step[free] = _lasso(root.T @ root, gradient[free], weights[free], costs[free], slack / 4) - weights[free]
    return step


@kernel
def _scaled_block(x: np.ndarray, rows: np.ndarray, columns: np.ndarray, scales: np.ndarray) -> np.ndarray:
    block = np.empty((len(rows), len(columns)), np.float32)
    for i, row in enumerate(rows):
        for j in range(len(columns)):
            block[i, j] = scales[i] * x[row, np.uint64(columns[j])]
    return block


@kernel
def _lasso(hessian: np.ndarray, gradient: np.ndarray, start: np.ndarray, costs: np.ndarray, slack: float) -> np.ndarray:
    """Coordinate descent on g·d + d·Hd/2 + costs·|start + d|. Returns start + d."""
    weights, slopes = start.copy(), gradient.copy()
    for _ in range(_MAX_SWEEPS):
        largest = np.float64(0)
        for i in range(len(weights)):
            curvature = np.float64(hessian[i, i]) + 1e-6
            pull = curvature * weights[i] - slopes[i]
            new = np.float32(np.sign(pull) * max(abs(pull) - costs[i], 0.0) / curvature)
            change, row = new - weights[i], hessian[i]
            if change != 0:
                weights[i] = new
                for j in range(len(row)):
                    slopes[j] += change * row[j]
                largest = max(largest, abs(change) * curvature)
        if largest < slack:
            break
    return weights
