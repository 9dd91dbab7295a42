"""Build a shard's table from the rows that earlier tables hold for the same documents, and make only the rest."""

import contextlib
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.runtime.errors import DamagedCorpusError
from annovec.text.corpus import read_stored

Source = tuple[Path, int]
"""A stored table, and a document's number in it."""


def keys_of(path: Path) -> list[str]:
    """The keys of a stored table's documents. A key covers all that the document's rows were made from."""
    return (pq.read_schema(path).metadata or {}).get(b"documents", b"").decode().split()


def sources_in(folder: Path, keys: Iterable[str]) -> dict[str, Source]:
    """Where the folder's tables hold these documents, for those that they hold."""
    wanted, found = set(keys), dict[str, Source]()
    for path in sorted(folder.glob("*.parquet")) if wanted else ():
        with contextlib.suppress(OSError, ValueError):
            found |= {key: (path, at) for at, key in enumerate(keys_of(path)) if key in wanted}
    return found


def gather(keys: list[str], sources: list[Source | None], make: Callable[[list[int]], pa.Table]) -> pa.Table:
    """The rows of each document in turn. `make` gives those of the documents without a source, numbered from 0."""
    tables: dict[Path | None, pa.Table] = {}
    for path in {source[0] for source in sources if source}:
        with contextlib.suppress(DamagedCorpusError):
            tables[path] = read_stored(path)
    places: dict[int, tuple[Path | None, int]]
    places = {at: source for at, source in enumerate(sources) if source and source[0] in tables}
    if new := [at for at in range(len(keys)) if at not in places]:
        tables[None] = make(new)
        places |= {at: (None, number) for number, at in enumerate(new)}

    whole = pa.concat_tables(tables.values())
    firsts = dict(zip(tables, np.cumsum([0, *map(len, tables.values())]).tolist(), strict=False))
    owners = {path: table["document"].to_numpy() for path, table in tables.items()}
    rows = [
        firsts[path] + np.arange(*np.searchsorted(owners[path], np.array([number, number + 1], np.int32)))
        for path, number in (places[at] for at in range(len(keys)))
    ]
    table = whole.take(np.concatenate(rows))
    columns = {name: _compact(table[name]) for name in table.column_names}
    columns["document"] = np.repeat(np.arange(len(keys), dtype=np.int32), [len(own) for own in rows])
    return pa.table(columns, metadata={**(whole.schema.metadata or {}), b"documents": " ".join(keys)})


def _compact(column: pa.ChunkedArray) -> pa.Array:
    """Keep only the strings that are used, in the order of use, so that a table does not depend on its sources."""
    whole = column.combine_chunks()
    return whole.dictionary_decode().dictionary_encode() if pa.types.is_dictionary(whole.type) else whole
