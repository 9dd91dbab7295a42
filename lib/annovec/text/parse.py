"""The slow stage: spaCy turns a shard of texts into a token table. Nothing else in annovec runs spaCy's models."""

import importlib.metadata
import importlib.util
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from annovec.io.hashing import digest, file_digest
from annovec.runtime.errors import InputError
from annovec.text import tag_rules
from annovec.text.cleaning import Cleaned, Stretches, clean
from annovec.text.headlines import recased

MAX_PIECE = 10_000
"""The most characters that spaCy is given as one text. Its memory use grows with the length of a text."""
BATCH = 20_000
"""Characters in a batch: few enough for the network's activations to stay in the cache."""

Marks = tuple[Stretches, Stretches]
"""The stretches of a text that are left out, and those that stay even if they look like markup."""

_STRINGS = {"text": "ORTH", "tag": "TAG", "pos": "POS", "dep": "DEP", "entity": "ENT_TYPE", "link": "ENT_KB_ID"}
_NUMBERS = ["IDX", "LENGTH", "SPACY", "HEAD", "SENT_START", "ENT_IOB"]
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n\s*")
_BOUNDARIES = [re.compile(pattern) for pattern in (r"[.!?][\"'”’)]*\s+|[。！？]", r"\n", r"\s")]
_BEGINS_ENTITY = 3
_TOKENIZER_CACHE = 200_000
"""How many strings the tokenizer remembers the split of. Its own limit fills within the first few articles."""
_GRAMMAR = re.compile("tagger|parser|morphologizer|senter|textcat")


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


def pipeline_labels(pipeline: str) -> set[str]:
    """The entity labels that a pipeline declares. They are found without loading it."""
    if pipeline.startswith("blank:"):
        return set()
    package = None if Path(pipeline).is_dir() else importlib.util.find_spec(pipeline)
    folder = Path(package.origin).parent if package and package.origin else Path(pipeline)
    labels = json.loads((folder / "meta.json").read_text(encoding="utf-8")).get("labels", {})
    return {label for part, own in labels.items() if not _GRAMMAR.search(part) for label in own}


@cache
def _load(pipeline: str, version: str, plain: bool) -> tuple[Any, list[tag_rules.Rule]]:
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    from annovec.text import forward

    # NumPy's BLAS picks its kernel at run time. Packaged builds of BLIS may be generic, and half as fast.
    set_current_ops(NumpyOps(use_blis=False))
    try:
        nlp = spacy.load(pipeline, exclude=["lemmatizer"])
    except (OSError, ImportError) as error:
        raise InputError(f"spaCy cannot load the pipeline {pipeline!r}: {error}") from error
    if not {"parser", "senter", "sentencizer"} & set(nlp.pipe_names):
        nlp.add_pipe("sentencizer", first=True)
    if plain:
        return nlp, []
    forward.speed_up(nlp)
    if hasattr(nlp.tokenizer, "max_cache_size"):
        nlp.tokenizer.max_cache_size = _TOKENIZER_CACHE
    return nlp, tag_rules.take_over(nlp)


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


def _batches(texts: Iterable[Cleaned]) -> Iterator[list[tuple[int, Cleaned, int, str]]]:
    batch, size = [], 0
    for document, cleaned in enumerate(texts):
        for offset, piece in pieces(cleaned.text):
            batch.append((document, cleaned, offset, piece))
            size += len(piece)
            if size >= BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


def parse(
    texts: Sequence[str], pipeline: str, version: str, marks: Sequence[Marks] = (), *, plain: bool = False
) -> pa.Table:
    """One row for each token of `texts`, as in docs/formats.md. With `plain`, spaCy runs without our shortcuts."""
    nlp, rules = _load(pipeline, version, plain)
    names = list(dict.fromkeys([*_STRINGS.values(), *_NUMBERS, *tag_rules.READ]))
    blocks = [np.empty((0, len(names)), np.uint64)]
    places = [np.empty((3, 0), np.int32)]
    bare = (clean(text, *marked) for text, marked in zip(texts, marks or [((), ())] * len(texts), strict=True))
    with threadpool_limits(1):
        for batch in _batches(cleaned.edited(recased(cleaned.text)) for cleaned in bare):
            docs = nlp.pipe([piece for *_, piece in batch])
            for (document, cleaned, offset, _), doc in zip(batch, docs, strict=True):
                blocks.append(block := doc.to_array(names))
                block[0, names.index("SENT_START")] = block[-1, names.index("SPACY")] = 1
                first, length = (block[:, names.index(name)].astype(np.int64) for name in ("IDX", "LENGTH"))
                edges = cleaned.starts[offset + first], cleaned.ends[offset + first + length - 1]
                places.append(np.array([np.full(len(block), document), *edges], np.int32))
    column = dict(zip(names, np.concatenate(blocks).T.copy(), strict=True))
    column |= tag_rules.apply(rules, column, np.repeat(np.arange(len(blocks)), [len(block) for block in blocks]))
    documents, starts, ends = np.concatenate(places, axis=1)
    table = {
        "document": documents,
        "sentence": (np.cumsum(column["SENT_START"] == 1) - 1).astype(np.int32),
        "start": starts,
        "end": ends,
        "spaced": column["SPACY"] == 1,
        "head": column["HEAD"].astype(np.int32),
        "begins": column["ENT_IOB"] == _BEGINS_ENTITY,
    }
    for name, attribute in _STRINGS.items():
        hashes, codes = np.unique(column[attribute], return_inverse=True)
        strings = pa.array([nlp.vocab.strings[int(value)] for value in hashes], pa.string())
        table[name] = pa.DictionaryArray.from_arrays(codes.astype(np.int32), strings)
    return pa.table(table, metadata={"language": nlp.lang})
