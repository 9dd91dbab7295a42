"""The sheet in which a user checks the commonest entities, and writes her corrections."""

from pathlib import Path

import pandas as pd

from annovec.runtime.errors import InputError
from annovec.text.corpus import Corpus
from annovec.text.names.corrections import COLUMNS, read_corrections


def correction_sheet(corpus: Corpus, most: int = 200) -> pd.DataFrame:
    """The corrections that made the corpus, and then a row with an empty action for each of its commonest names."""
    entities = corpus.entities().query("kind != 'date'")[:most]
    mentions = corpus.mentions()
    mentions = mentions[mentions["key"].isin(entities["key"])]
    counts = mentions["text"].map(lambda text: " ".join(text.split())).groupby(mentions["key"]).value_counts()
    spellings = ["; ".join(f"{text} ({count:,})" for text, count in counts[key].items()) for key in entities["key"]]
    described = {"label": entities["label"], "kind": entities["kind"], "mentions": entities["count"]}
    rows = pd.DataFrame({"name": entities["key"], "action": "", "value": "", **described, "spellings": spellings})
    earlier = pd.DataFrame(corpus.provenance.get("corrections", []), columns=COLUMNS)
    return pd.concat([earlier.astype(object), rows.astype(object)], ignore_index=True)[rows.columns].fillna("")


def holds_unused_edits(sheet: Path, corpus: Corpus) -> bool:
    """Whether a new sheet in its place would lose something that the user wrote."""
    try:
        written = [[*fix[:3]] for fix in read_corrections(sheet)] if sheet.exists() else []
    except InputError:
        return True
    return any(fix not in corpus.provenance.get("corrections", []) for fix in written)
