"""A faster forward pass for spaCy's small pipelines. A model of any other design is left as it is."""

import ctypes
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numba.extending import get_cython_function_address
from thinc.api import NumpyOps
from thinc.backends import cblas

from annovec.kernels import blas
from annovec.kernels.encoder import finish_layer, winograd_inputs, winograd_weights

_NORMED = "maxout>>layernorm>>dropout"
_EMBED = re.compile(
    rf"extract_features>>list2ragged>>with_array\((ints-getitem>>hashembed\|?)+\)>>with_array\({_NORMED}\)>>ragged2list"
)
_ENCODE = re.compile(rf"with_array\((residual\(expand_window>>{_NORMED}\)(>>)?)+\)")
"""thinc names a model after its layers. These are MultiHashEmbed without static vectors, and MaxoutWindowEncoder."""
REMEMBERED = 60_000
"""How many distinct words keep their embedding. Then all are forgotten, so memory does not grow with the text."""
_WORDS = 96
"""New words are embedded this many at a time. BLAS rounds by the size of a product, so with any other number a word's
last bits would depend on the texts that the process had parsed before."""
_TILE = 256
"""Tokens in one product, so that its result is still in the cache when it is read."""


def speed_up(nlp: Any) -> list[str]:
    """Replace every encoder that is recognised. Return the names of the components that have one."""
    changed = []
    for name, component in nlp.pipeline:
        for model in component.model.walk() if hasattr(getattr(component, "model", None), "walk") else ():
            if _is_recognised(model):
                model._func = Encoder(*model.layers)
                changed.append(name)
            elif model.name == "parser_model":
                model.ops = TransitionOps(use_blis=False)
    return changed


class TransitionOps(NumpyOps):
    """Gives the transitions our BLAS, through thinc's hook for that. BLIS spends longer on set-up than on such rows."""

    def cblas(self) -> Any:
        routines = super().cblas()
        for name in ("sgemm", "saxpy"):
            address = get_cython_function_address(cblas.__name__, f"set_{name}")
            ctypes.PYFUNCTYPE(None, ctypes.py_object, ctypes.c_void_p)(address)(routines, getattr(blas, name).address)
        return routines


def _is_recognised(model: Any) -> bool:
    if len(model.layers) != 2 or model.name != ">>".join(layer.name for layer in model.layers):
        return False
    embed, encode = model.layers
    windows = {one.attrs["window_size"] for one in encode.walk() if one.name == "expand_window"}
    return bool(_EMBED.fullmatch(embed.name) and _ENCODE.fullmatch(encode.name)) and windows == {1}


class Layer(NamedTuple):
    weights: np.ndarray
    bias: np.ndarray
    gain: np.ndarray
    shift: np.ndarray

    @classmethod
    def of(cls, residual: Any) -> "Layer":
        maxout, norm = (next(one for one in residual.walk() if one.name == name) for name in ("maxout", "layernorm"))
        width, pieces, _ = maxout.get_param("W").shape
        by_place = maxout.get_param("W").T.reshape(3, width, pieces * width).astype(np.float64)
        return cls(winograd_weights(*by_place), maxout.get_param("b").T.ravel(), *map(norm.get_param, "Gb"))


class Encoder:
    """A word's embedding depends on the word alone, so spaCy computes it once. The layers after it run as kernels."""

    def __init__(self, embed: Any, encode: Any) -> None:
        self._features, self._gap = embed.layers[0], encode.attrs["pad"]
        self._embedding = [layer.layers[0] for layer in embed.layers[2:4]]
        (stack,) = encode.layers
        self._layers = [Layer.of(one) for one in stack.walk(order="dfs_pre") if _is_residual(one)]
        self._rows: dict[bytes, int] = {}
        self._table = np.empty((REMEMBERED, len(self._layers[0].gain)), np.float32)

    def __call__(self, model: Any, docs: Sequence[Any], is_train: bool) -> tuple[list[np.ndarray], None]:
        """thinc's signature for a forward pass. The texts lie end to end, with spaCy's gap of zeros around each."""
        lengths = np.array([len(doc) for doc in docs], np.int64)
        stops = 1 + np.cumsum(lengths + self._gap)
        size = -(-(stops[-1] - 1 + self._gap) // 2) * 2
        rows = np.zeros((size + 2, self._table.shape[1]), np.float32)
        places = np.arange(lengths.sum()) + np.repeat(stops - np.cumsum(lengths), lengths)
        rows[places] = self._embed(np.concatenate(self._features.predict(docs)))
        inputs = np.empty((4, size // 2, rows.shape[1]), np.float32)
        for weights, *rest in self._layers:
            winograd_inputs(rows, inputs)
            for first in range(0, size, _TILE):
                stop = min(first + _TILE, size)
                finish_layer(inputs[:, first // 2 : stop // 2] @ weights, *rest, rows[1 + first : 1 + stop])
        return [rows[stop - length : stop] for stop, length in zip(stops, lengths, strict=True)], None

    def _embed(self, features: np.ndarray) -> np.ndarray:
        if len(self._rows) + len(features) > len(self._table):
            self._rows.clear()
            self._table = np.empty((max(REMEMBERED, len(features)), self._table.shape[1]), np.float32)
        known, words = len(self._rows), features.view(f"V{features[0].nbytes}").ravel().tolist()
        rows = np.array([self._rows.setdefault(word, len(self._rows)) for word in words])
        if len(new := np.flatnonzero(rows >= known)):
            numbers, first = np.unique(rows[new], return_index=True)
            hashed, mixed = self._embedding
            blocks = -(-len(numbers) // _WORDS)
            parts = np.split(hashed.predict(features[np.resize(new[first], blocks * _WORDS)]), blocks)
            self._table[numbers] = np.concatenate([mixed.predict(part) for part in parts])[: len(numbers)]
        return self._table[rows]


def _is_residual(model: Any) -> bool:
    return bool(model.name == f"residual(expand_window>>{_NORMED})" and not _is_residual(model.layers[0]))
