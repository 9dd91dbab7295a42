"""The slow stage: spaCy turns a shard of texts into a token table. Nothing else in annovec runs spaCy's models."""

import importlib.metadata
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from annovec.io.files import atomic
from annovec.io.hashing import digest, file_digest
from annovec.runtime.errors import InputError

MAX_PIECE = 10_000
"""The most characters that spaCy is given as one text. Its memory use grows with the length of a text."""
BATCH = 5_000
"""Characters in a batch: small enough for the network's activations to stay in the cache."""

_STRINGS = {"text": "ORTH", "tag": "TAG", "pos": "POS", "dep": "DEP", "entity": "ENT_TYPE"}
_NUMBERS = ["IDX", "HEAD", "SENT_START", "ENT_IOB"]
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_BOUNDARIES = [re.compile(pattern) for pattern in (r"[.!?][\"'”’)]*\s+|[。！？]", r"\n", r"\s")]
_BEGINS_ENTITY = 3


def pipeline_version(pipeline: str) -> str:
    """A string that identifies a pipeline's weights. It is found without loading them."""
    spacy = f"spacy {importlib.metadata.version('spacy')}"
    if pipeline.startswith("blank:"):
        return f"{pipeline}, {spacy}"
    if (Path(pipeline) / "config.cfg").is_file():
        files = sorted(path for path in Path(pipeline).rglob("*") if path.is_file())
        return f"folder {digest([file_digest(path) for path in files])}, {spacy}"
    try:
        return f"{pipeline} {importlib.metadata.version(pipeline)}, {spacy}"
    except (importlib.metadata.PackageNotFoundError, ValueError):
        raise InputError(
            f"The spaCy pipeline {pipeline!r} is not installed. Install it with: python -m spacy download {pipeline}"
            f" (or: conda install -c conda-forge spacy-model-{pipeline})"
        ) from None


@cache
def _load(pipeline: str, version: str) -> Any:
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    # NumPy's BLAS picks its kernel at run time. Packaged builds of BLIS may be generic, and half as fast.
    set_current_ops(NumpyOps(use_blis=False))
    try:
        nlp = spacy.load(pipeline, exclude=["lemmatizer"])
    except (OSError, ImportError) as error:
        raise InputError(f"spaCy cannot load the pipeline {pipeline!r}: {error}") from error
    if not {"parser", "senter", "sentencizer"} & set(nlp.pipe_names):
        nlp.add_pipe("sentencizer", first=True)
    return nlp


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Cut a text into (offset, piece): at blank lines, and where a paragraph is too long, after a sentence."""
    start = 0
    for end in [*(gap.end() for gap in _BLANK_LINE.finditer(text)), len(text)]:
        while start < end:
            stop = end if end - start <= MAX_PIECE else _last_boundary(text, start)
            piece = text[start:stop]
            if stripped := piece.strip():
                yield start + len(piece) - len(piece.lstrip()), stripped
            start = stop


def _last_boundary(text: str, start: int) -> int:
    for boundary in _BOUNDARIES:
        if found := [match.end() for match in boundary.finditer(text, start + MAX_PIECE // 2, start + MAX_PIECE)]:
            return found[-1]
    return start + MAX_PIECE


def _batches(texts: Sequence[str]) -> Iterator[list[tuple[int, int, str]]]:
    batch, size = [], 0
    for document, text in enumerate(texts):
        for offset, piece in pieces(text):
            batch.append((document, offset, piece))
            size += len(piece)
            if size >= BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def parse(texts: Sequence[str], pipeline: str, version: str) -> pa.Table:
    """One row for each token of `texts`. docs/formats.md describes the columns."""
    nlp = _load(pipeline, version)
    names = [*_STRINGS.values(), *_NUMBERS]
    blocks = [np.empty((0, len(names)), np.uint64)]
    owners = [np.empty(0, np.int32)]
    with threadpool_limits(1):
        for batch in _batches(texts):
            for (document, offset, _), doc in zip(batch, nlp.pipe([piece for *_, piece in batch]), strict=True):
                block = doc.to_array(names)
                block[:, names.index("IDX")] += np.uint64(offset)
                block[0, names.index("SENT_START")] = 1
                blocks.append(block)
                owners.append(np.full(len(block), document, np.int32))
    column = dict(zip(names, np.concatenate(blocks).T, strict=True))
    table = {
        "document": np.concatenate(owners),
        "sentence": (np.cumsum(column["SENT_START"] == 1) - 1).astype(np.int32),
        "start": column["IDX"].astype(np.int32),
        "head": column["HEAD"].astype(np.int32),
        "begins": column["ENT_IOB"] == _BEGINS_ENTITY,
    }
    for name, attribute in _STRINGS.items():
        hashes, codes = np.unique(column[attribute], return_inverse=True)
        strings = pa.array([nlp.vocab.strings[int(value)] for value in hashes], pa.string())
        table[name] = pa.DictionaryArray.from_arrays(codes.astype(np.int32), strings)
    return pa.table(table, metadata={"language": nlp.lang})


def parse_shard(documents: Path, tokens: Path, pipeline: str, version: str) -> None:
    """Parse one stored shard of documents into the file `tokens`."""
    table = parse(pq.read_table(documents, columns=["text"])["text"].to_pylist(), pipeline, version)
    with atomic(tokens) as scratch:
        pq.write_table(table, scratch, compression="zstd", write_page_checksum=True)
