"""An undirected, weighted graph in CSR arrays, and its exchange with networkx."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from annovec.io.spill import Piece
from annovec.kernels import tally
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.vectors.lookup import Lookup
from annovec.vectors.summary import summary_html
from annovec.vectors.vocabulary import Vocabulary


@dataclass(frozen=True, repr=False, eq=False)
class Graph:
    """`matrix` is a symmetric SciPy CSR array of weights, with a row for each key. Every node has an edge."""

    vocabulary: Vocabulary
    matrix: Any

    @classmethod
    def from_edges(cls, vocabulary: Vocabulary, first: np.ndarray, second: np.ndarray, weights: np.ndarray) -> "Graph":
        """Edges between rows of `vocabulary`. Repeats add up; self-loops, zero weights and lone nodes are left out."""
        if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
            ends = vocabulary.keys[first[bad[0]]], vocabulary.keys[second[bad[0]]]
            raise InputError(f"The edge {ends} has weight {weights[bad[0]]}. Weights must be finite and not negative.")
        keep = (first != second) & (weights > 0)
        high, low = (pick(first[keep], second[keep]).astype(np.int32) for pick in (np.maximum, np.minimum))
        rows = tally.Rows(high, low, np.zeros(keep.sum(), np.int64), weights[keep].astype(np.float64))
        left, right, _, sums = tally.sum_rows(rows, len(vocabulary)) if keep.any() else rows
        return cls.from_parts(vocabulary, [(left, right, sums)])

    @classmethod
    def from_parts(cls, vocabulary: Vocabulary, parts: Sequence[tuple[Piece, ...]]) -> "Graph":
        """Each part holds the two ends and the weights of some edges. No edge may occur twice, in either direction."""
        degrees = np.zeros(len(vocabulary), np.int64)
        for ends in (np.asarray(piece) for part in parts for piece in part[:2]):
            np.add.at(degrees, ends, 1)
        if not (size := int(degrees.sum())):
            raise InputError("The graph has no edges, so there are no pairs to train on.")
        checks.fits_in_memory("The graph", 12 * size, "Raise min_count or min_weight.")
        linked, index = np.flatnonzero(degrees), np.int32 if size < 2**31 else np.int64
        new_rows, starts = np.cumsum(degrees > 0) - 1, np.append(0, np.cumsum(degrees[linked])).astype(index)
        columns, weights, free = np.empty(size, index), np.empty(size), starts.copy()
        for part in parts:
            tally.place_edges(*map(np.asarray, part), new_rows, free, columns, weights)
        matrix = sparse.csr_array((weights, columns, starts), (len(linked), len(linked)))
        matrix.sort_indices()
        return cls(vocabulary.take(linked), matrix)

    @classmethod
    def from_networkx(cls, graph: Any, weight: str = "weight") -> "Graph":
        """Nodes become keys by `str`, and an edge without a weight weighs 1.

        All edges between two nodes add up, whatever their direction: a → b and b → a together weigh 2.
        """
        rows = {node: row for row, node in enumerate(graph)}
        plain = Vocabulary.of(map(str, rows))
        if len(set(plain.keys)) < len(rows):
            raise InputError("Two nodes have the same name as text, such as 1 and '1'. Rename one.")
        data = [attributes for _, attributes in graph.nodes(data=True)]
        kinds = [str(node.get("kind", kind)) for node, kind in zip(data, plain.kinds, strict=True)]
        labels = [str(node.get("label", label)) for node, label in zip(data, plain.labels, strict=True)]
        edges = [(rows[a], rows[b], value) for a, b, value in graph.edges(data=weight, default=1)]
        try:
            first, second, weights = np.array(edges, np.float64).reshape(-1, 3).T
            counts = np.array([node.get("count", 0) for node in data], np.int64)
        except (TypeError, ValueError) as error:
            raise InputError(f"Each edge's {weight!r} and each node's 'count' must be a number ({error}).") from None
        return cls.from_edges(
            Vocabulary(plain.keys, kinds, labels, counts), first.astype(int), second.astype(int), weights
        )

    @property
    def keys(self) -> list[str]:
        return list(self.vocabulary.keys)

    @property
    def edges(self) -> int:
        return self.matrix.nnz // 2

    def __len__(self) -> int:
        return len(self.vocabulary)

    def neighbours(self, key: str) -> pd.DataFrame:
        """A node's edges, heaviest first: key, label, kind, weight. It is found by its key, label or alias."""
        row = self.matrix[self._rows([key])]
        order = np.argsort(-row.data, kind="stable")
        near = self.vocabulary.take(row.indices[order])
        return pd.DataFrame({"key": near.keys, "label": near.labels, "kind": near.kinds, "weight": row.data[order]})

    def to_networkx(self, keys: list[str] | None = None) -> Any:
        """The graph, or the part among `keys`. Nodes carry label, kind and count. networkx needs 300 bytes an edge."""
        import networkx

        rows = np.arange(len(self)) if keys is None else self._rows(keys)
        nodes, edges = self.vocabulary.take(rows), sparse.triu(self.matrix[rows][:, rows]).tocoo()
        graph, names = networkx.Graph(), np.array(nodes.keys, object)
        for key, label, kind, count in zip(nodes.keys, nodes.labels, nodes.kinds, nodes.counts.tolist(), strict=True):
            graph.add_node(key, label=label, kind=kind, count=count)
        graph.add_weighted_edges_from(zip(names[edges.row], names[edges.col], edges.data.tolist(), strict=True))
        return graph

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.vocabulary)

    def _rows(self, names: list[str]) -> np.ndarray:
        rows = [next(self._lookup.matches(name), None) if isinstance(name, str) else None for name in names]
        if None in rows:
            raise self._lookup.missing(str(names[rows.index(None)]), "The graph has no node")
        return np.array(rows, np.int64)

    def __repr__(self) -> str:
        return f"<Graph of {len(self):,} nodes and {self.edges:,} edges>"

    def _repr_html_(self) -> str:
        return summary_html(repr(self)[1:-1], self.vocabulary)


def as_graph(graph: Any) -> Graph:
    if isinstance(graph, Graph):
        return graph
    if hasattr(graph, "nodes") and hasattr(graph, "edges"):
        return Graph.from_networkx(graph)
    raise InputError(f"Expected a graph, not a {type(graph).__name__}. Give entity_graph(corpus) or a networkx graph.")
