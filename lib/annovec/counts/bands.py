"""Rows of counts, partitioned by key. A band is all the rows whose `left` lies in one range."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np

from annovec.io.spill import Piece, Scratch, Shelf, allowance
from annovec.kernels.tally import Rows, empty_rows, sum_rows
from annovec.runtime.parallel import cores, scheduler, spread

T = TypeVar("T")
Band = Callable[[], Rows]
"""Computes a band's distinct rows, in order of `left`. It can be sent to another machine."""

BAND_ROWS = 4_000_000
"""The most rows that a band could have. Most pairs repeat, so it has a third as many. No result depends on it."""
MOST_BANDS = 256
"""Beyond this the bands grow instead, since each has to look through the whole text for its words."""
DEAL_ROWS = 1_500_000
_ROW_BYTES = 24


def band_edges(bounds: np.ndarray) -> list[tuple[int, int]]:
    """Cut the keys into ranges. Key k is the `left` of at most `bounds[k]` rows."""
    totals = np.cumsum(bounds, dtype=np.float64)
    bands = int(np.clip(np.ceil(totals[-1] / BAND_ROWS), 1, MOST_BANDS))
    cuts = np.searchsorted(totals, totals[-1] * np.arange(1, bands) / bands, "right")
    edges = np.unique([0, *cuts.tolist(), len(bounds)]).tolist()
    return list(zip(edges, edges[1:], strict=False))


def room(bands: int) -> float:
    """The bytes that each band may keep in memory. On a cluster it is none, or one process would hold them all."""
    return 0 if bands > 1 and scheduler() else allowance() / bands


def summed(parts: Iterable[Rows], edges: Sequence[tuple[int, int]], scratch: Scratch) -> list[Band]:
    """Deal rows out to their bands, a million or so at a time. A band adds up what it was dealt."""
    dealt: list[list[tuple[Piece, ...]]] = [[] for _ in edges]
    waiting: list[Rows] = []
    left = room(len(edges)) * len(edges)

    def deal() -> None:
        nonlocal left
        rows = sum_rows(Rows(*map(np.concatenate, zip(*waiting, strict=True))), edges[-1][1])
        waiting.clear()
        left -= _ROW_BYTES * len(rows.left)
        shelf = scratch.shelf(np.inf if left >= 0 else 0)
        for pieces, (start, stop) in zip(dealt, np.searchsorted(rows.left, edges), strict=True):
            pieces.append(shelf.keep(*(column[start:stop].copy() for column in rows)))

    # The batches depend on the parts alone, and so does the order in which weights are added.
    for part in parts:
        waiting.append(part)
        if sum(len(rows.left) for rows in waiting) >= DEAL_ROWS:
            deal()
    if waiting:
        deal()
    return [partial(_sum_pieces, pieces, stop) for pieces, (_, stop) in zip(dealt, edges, strict=True)]


def _sum_pieces(pieces: list[tuple[Piece, ...]], stop: int) -> Rows:
    if not pieces:
        return empty_rows(0)
    rows = Rows(*(np.concatenate([np.asarray(piece) for piece in column]) for column in zip(*pieces, strict=True)))
    return rows if len(pieces) == 1 else sum_rows(rows, stop)


def each_band(
    finish: Callable[[Rows, Shelf], T], bands: Sequence[Band], owner: Scratch, threads: int | None = None
) -> list[T]:
    """`finish(rows, shelf)` for each band, on as many threads as the memory has room for, or on the cluster."""
    shelf = owner.shelf(room(len(bands)))
    workers = min(threads or cores(), max(1, int(2 * allowance() / (_ROW_BYTES * BAND_ROWS))))
    return list(spread(_finished, [(finish, band, shelf) for band in bands], "Counting", workers=workers, threads=True))


def _finished(finish: Callable[[Rows, Shelf], T], band: Band, shelf: Shelf) -> T:
    return finish(band(), shelf)
