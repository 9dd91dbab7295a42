"""The alias table: which spellings may mean which entity, and how likely each is."""

import re
import unicodedata
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from annovec.io.files import PathLike
from annovec.io.numerals import read_numbers
from annovec.io.table_files import place, read_table
from annovec.runtime.errors import InputError, without_options
from annovec.text.kinds import KINDS, checked_kind
from annovec.text.names.name_rules import fold, key_part

SCHEMA = pa.schema([*((name, pa.string()) for name in ("alias", "id", "label", "kind")), ("prior", pa.float64())])


@without_options()
def read_aliases(path: PathLike) -> pa.Table:
    """Read and check an alias file. docs/annotation.md describes the format."""
    table = read_table(path, known=SCHEMA.names)
    if not {"alias", "id"} <= set(table.columns):
        raise InputError(
            f"{path} has the columns {', '.join(table.columns)}. An alias table needs alias and id, "
            "and may have label, kind and prior."
        )
    if table.empty:
        raise InputError(f"{path} has no rows. Add aliases, or annotate without a table.")
    separator = table.attrs.get("separator", "")
    table = table.reindex(columns=SCHEMA.names, fill_value="").astype(object).map(cell_text)

    def check(bad: pd.Series, column: str, remedy: str) -> None:
        if bad.any():
            at = int(bad.to_numpy().argmax())
            raise InputError(f"{place(path, table, at)}: the {column} is {table[column].iloc[at]!r}. {remedy}")

    for column in ("alias", "id"):
        check(table[column] == "", column, "Fill it in, or delete the row.")
    ids = table["id"].map(key_part)
    check(table["id"].groupby(ids).transform("first") != table["id"], "id", "Another id gives the same key. Rename it.")
    names = {"": ""}
    for written in filter(None, table["kind"].unique()):
        try:
            names[written] = checked_kind(written)
        except InputError as error:
            check(table["kind"] == written, "kind", str(error))
    kinds = table["kind"].map(names)
    check((kinds != "") & (kinds != _first_given(kinds, ids)), "kind", "An earlier row differs. Give an id one kind.")
    priors, doubtful = read_numbers(table["prior"].replace("", "1"), separator)
    check(doubtful, "prior", "Its mark may part decimals or thousands, and no other row tells. Write 1.2 or 1200.")
    check(~np.isfinite(priors) | (priors < 0), "prior", "Write a probability or a count, such as 0.8, 80% or 1200.")
    checked = table.assign(id=ids, label=_first_given(table["label"], ids), kind=_first_given(kinds, ids), prior=priors)
    return pa.Table.from_pandas(checked.sort_values(SCHEMA.names), SCHEMA, preserve_index=False)


def cell_text(value: object) -> str:
    return "" if pd.isna(value) is True else unicodedata.normalize("NFC", " ".join(str(value).split()))


def _first_given(values: pd.Series, ids: pd.Series) -> pd.Series:
    return values.mask(values == "").groupby(ids).transform("first").fillna("")


class Entry(NamedTuple):
    label: str
    kind: str
    aliases: list[str]


class Aliases:
    """An alias table, indexed for looking up names. Without a table it is empty."""

    def __init__(self, table: pa.Table | None = None) -> None:
        self.entries: dict[str, Entry] = {}
        self._priors: dict[str, dict[str, float]] = defaultdict(dict)
        columns = [] if table is None else [table[name].to_pylist() for name in SCHEMA.names]
        for alias, id_, label, kind, prior in zip(*columns, strict=True):
            self.entries.setdefault(id_, Entry(label, kind, [])).aliases.append(alias)
            priors = self._priors[fold(alias)]
            priors[id_] = max(prior, priors.get(id_, 0.0))
        for id_, entry in self.entries.items():
            if entry.label:
                self._priors[fold(entry.label)].setdefault(id_, 1.0)
        own = [
            name
            for entry in self.entries.values()
            if entry.kind not in ("", *KINDS)
            for name in (entry.label, *entry.aliases)
            if name
        ]
        self._lower_case = {fold(name) for name in own if name.islower()}
        self.openers = {fold(word).casefold() for name in own for word in (name.split()[0], re.split(r"\W", name)[0])}
        """The first words of the aliases whose kind is the user's own."""

    def __contains__(self, name: str) -> bool:
        return fold(name) in self._priors

    def candidates(self, name: str) -> dict[str, float]:
        """The probability of each id for this name. The remainder up to 1 is the chance that it is none of them."""
        priors = self._priors.get(fold(name), {})
        total = max(1.0, sum(priors.values()))
        return {id_: prior / total for id_, prior in priors.items()}

    def is_likely(self, name: str) -> bool:
        """Whether the chance is at least one half that the name means an entity in the table."""
        return name in self and sum(self._priors[fold(name)].values()) >= 0.5

    def lists(self, name: str) -> bool:
        """Whether the name is likely and listed as it is spelt. "News" is not, though "News Corp" folds to it."""
        entries = (self.entries[id_] for id_ in self._priors.get(fold(name), ()))
        spellings = (alias.casefold() for entry in entries for alias in (entry.label, *entry.aliases))
        return self.is_likely(name) and name.casefold() in spellings

    def kind(self, name: str) -> str:
        """The kind of the likeliest candidate, or ""."""
        candidates = self.candidates(name)
        return self.entries[max(candidates, key=candidates.__getitem__)].kind if candidates else ""

    def own_kind(self, name: str) -> str:
        """The kind of a name if it is the user's own, or "". A name in lower case must be listed so."""
        kind = (
            self.kind(name) if self.is_likely(name) and (not name.islower() or fold(name) in self._lower_case) else ""
        )
        return "" if kind in KINDS else kind


@lru_cache(1)
def load_aliases(path: Path | None) -> Aliases:
    """Load and index a stored table, once in each process. Caching is safe because the file is named by its content."""
    return Aliases(pq.read_table(path) if path else None)
