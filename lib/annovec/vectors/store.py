"""annovec's own vector file: one Parquet table, with the format version and provenance in its metadata."""

import json
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import PathLike, atomic, expanded, missing
from annovec.runtime.errors import InputError
from annovec.vectors.vocabulary import Vocabulary

FORMAT = 1


def write(
    path: PathLike, vocabulary: Vocabulary, matrix: np.ndarray, history: list[float], provenance: dict[str, Any]
) -> None:
    columns = {
        "key": vocabulary.keys,
        "kind": vocabulary.kinds,
        "label": vocabulary.labels,
        "count": vocabulary.counts,
        "aliases": pa.array([vocabulary.aliases.get(key) for key in vocabulary.keys], pa.list_(pa.string())),
        "vector": pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1]),
    }
    header = json.dumps({"format": FORMAT, "history": history, "provenance": provenance})
    with atomic(path) as scratch:
        table = pa.table(columns, metadata={"annovec": header})
        pq.write_table(table, scratch, use_dictionary=["kind"], compression="none", write_page_checksum=True)


def read(path: PathLike) -> tuple[Vocabulary, np.ndarray, list[float], dict[str, Any]]:
    try:
        with pq.ParquetFile(expanded(path), page_checksum_verification=True) as file:
            header = json.loads((file.schema_arrow.metadata or {})[b"annovec"])
            table = file.read() if header["format"] <= FORMAT else None
    except FileNotFoundError:
        raise InputError(missing(path)) from None
    except (OSError, KeyError, ValueError) as error:
        raise InputError(
            f"{path} is damaged, or is not a file that Embeddings.save wrote. For word2vec files, use from_word2vec."
        ) from error
    if table is None:
        raise InputError(f"{path} has format {header['format']}, and this annovec reads {FORMAT}. Upgrade annovec.")
    keys, kinds, labels, names = (table[name].to_pylist() for name in ("key", "kind", "label", "aliases"))
    aliases = {key: others for key, others in zip(keys, names, strict=True) if others is not None}
    matrix = table["vector"].combine_chunks().flatten().to_numpy().reshape(len(keys), -1)
    vocabulary = Vocabulary(keys, kinds, labels, table["count"].to_numpy(), aliases)
    return vocabulary, matrix, header["history"], header["provenance"]
