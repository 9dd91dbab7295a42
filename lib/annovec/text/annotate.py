"""From documents to a stored corpus: parse, link, publish."""

import os
from pathlib import Path
from typing import Any

from annovec import __version__
from annovec.io.files import PathLike, claim_folder
from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus, publish
from annovec.text.documents import read_documents
from annovec.text.link_corpus import link_corpus
from annovec.text.names.aliases import read_aliases
from annovec.text.names.wikidata import starter_table
from annovec.text.parse import pipeline_version
from annovec.text.shards import store_and_parse, store_table


def annotate(
    documents: Any,
    folder: PathLike,
    aliases: PathLike | None = None,
    *,
    pipeline: str = "en_core_web_sm",
    workers: int | None = None,
) -> Corpus:
    """Parse `documents`, find their people, places, organizations and dates, and store it all in `folder`.

    `documents` is anything that `read_documents` takes. `aliases` is "wikidata" for the starter table, or the path of
    an alias table. `pipeline` names a spaCy pipeline, and `workers` caps the processes. Work that the folder already
    holds is not done again, so an interrupted call resumes and another table parses nothing.
    """
    if workers is not None and (not isinstance(workers, int) or workers < 1):
        raise InputError(f"workers must be a whole number of at least 1, or None for every core, not {workers!r}.")
    if aliases is not None and not isinstance(aliases, str | os.PathLike):
        raise InputError(f'aliases must be "wikidata" or the path of a file, not a {type(aliases).__name__}.')
    version = pipeline_version(pipeline := str(pipeline))
    documents = read_documents(documents)
    if aliases is not None and "spans" in documents:
        raise InputError("These documents bring their own spans, which skip the linker. Leave out aliases or spans.")
    table = None if aliases is None else starter_table() if aliases == "wikidata" else read_aliases(aliases)

    home = claim_folder(folder, "corpus")
    stored = None if table is None else store_table(table, home, "aliases")
    records, entities = link_corpus(home, store_and_parse(documents, home, pipeline, workers), stored, workers)
    provenance = {"annovec": __version__, "pipeline": version, "aliases": stored and Path(stored).stem}
    return publish(home, records, entities, provenance)
