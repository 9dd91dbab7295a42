"""From documents to a stored corpus: parse, link, publish."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from annovec import __version__
from annovec.io.files import PathLike, claim_folder
from annovec.runtime import checks
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus, publish
from annovec.text.documents import as_documents
from annovec.text.kinds import KINDS, checked_kind, kind_named
from annovec.text.link_corpus import link_corpus
from annovec.text.names.aliases import read_aliases
from annovec.text.names.corrections import read_corrections
from annovec.text.names.wikidata import starter_table
from annovec.text.parse import pipeline_labels, pipeline_version
from annovec.text.repeats import repeats_in
from annovec.text.shards import store_and_parse, store_table


def annotate(
    documents: Any,
    folder: PathLike,
    aliases: PathLike | None = None,
    *,
    pipeline: str = "en_core_web_sm",
    workers: int | None = None,
    corrections: PathLike | None = None,
    kinds: str | Iterable[str] | None = None,
    skip_repeats: bool = False,
) -> Corpus:
    """Parse `documents`, find their people, places, organizations and dates, and store it all in `folder`.

    `documents` is anything that `read_documents` takes. `aliases` is "wikidata" for the starter table, or the path of
    an alias table. `pipeline` names a spaCy pipeline, and `workers` caps the processes. `corrections` is the path of a
    table of name, action and value. `kinds` lists further labels of the pipeline or the spans to keep, such as
    "PRODUCT". `skip_repeats` leaves out what `find_repeats` finds.

    Work that the folder already holds is not done again, so an interrupted call resumes and another table parses
    nothing.
    """
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise InputError(f"workers must be a whole number of at least 1, or None for every core, not {workers!r}.")
    if aliases is not None and not isinstance(aliases, str | os.PathLike):
        raise InputError(f'aliases must be "wikidata" or the path of a file, not a {type(aliases).__name__}.')
    if corrections is not None and not isinstance(corrections, str | os.PathLike):
        raise InputError(f"corrections must be the path of a file, not a {type(corrections).__name__}.")
    checks.one_of("skip_repeats", skip_repeats, [True, False])
    version = pipeline_version(pipeline := os.path.expanduser(str(pipeline)))
    documents = as_documents(documents)
    if aliases is not None and "spans" in documents:
        raise InputError("These documents bring their own spans, which skip the linker. Leave out aliases or spans.")
    table = None if aliases is None else starter_table() if aliases == "wikidata" else read_aliases(aliases)
    fixes = [] if corrections is None else read_corrections(corrections)
    further = _further_kinds(kinds, documents, pipeline, [] if table is None else table["kind"].unique().to_pylist())

    home = claim_folder(folder, "corpus")
    stored = None if table is None else store_table(table, home, "aliases")
    parsed = store_and_parse(
        documents, home, pipeline, workers, repeats_in(documents).stretches if skip_repeats else ()
    )
    records, entities, unmatched = link_corpus(home, parsed, stored, workers, further, fixes)
    provenance: dict[str, Any] = {"annovec": __version__, "pipeline": version, "aliases": stored and Path(stored).stem}
    chosen = {"kinds": further, "skip_repeats": skip_repeats, "corrections": [[*fix[:3]] for fix in fixes]}
    provenance |= {name: value for name, value in (chosen | {"unmatched": unmatched}).items() if value}
    corpus = publish(home, records, entities, provenance)
    if unmatched:
        warnings.warn(" ".join(unmatched), stacklevel=2)
    return corpus


def _further_kinds(kinds: Any, documents: pd.DataFrame, pipeline: str, listed: list[str]) -> list[str]:
    """Check the kinds that were asked for against those that the spans, or the pipeline and the table, have."""
    if kinds is None:
        return []
    asked = kinds.split(",") if isinstance(kinds, str) else list(kinds) if isinstance(kinds, Iterable) else [kinds]
    if "spans" in documents:
        offered = {span.get("own_kind", "") for spans in documents["spans"] for span in spans}
    else:
        offered = {*map(kind_named, pipeline_labels(pipeline)), *listed}
    offered -= {"", "date", *KINDS}
    further = set()
    for label in asked:
        if not isinstance(label, str):
            raise InputError(f'kinds must list labels, such as ["PRODUCT", "EVENT"], not {label!r}.')
        if kind_named(label) not in (*KINDS, "date"):
            if kind_named(label) not in offered:
                have = f"The further kinds here are: {', '.join(sorted(offered)) or 'none'}."
                raise InputError(f"Nothing has the kind {label!r}. {have}")
            try:
                further.add(checked_kind(label))
            except InputError as error:
                raise InputError(f"kinds has {label!r}. {error}") from None
    return sorted(further)
