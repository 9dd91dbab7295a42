"""Annotate the benchmarks, score the result, and sort its errors into kinds."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from annovec.datasets import gold
from annovec.evaluate.mention_scores import Score, assigned, b_cubed, counted, linking, matching, overlaps
from annovec.io.files import data_home
from annovec.text.annotate import annotate
from annovec.text.corpus import Corpus, shards
from annovec.text.names.wikidata import starter_table


@dataclass(frozen=True)
class Run:
    """A benchmark, and our mentions in its documents with the `id` of each key."""

    name: str
    gold: gold.Gold
    mentions: pd.DataFrame
    corpus: Corpus

    @property
    def links(self) -> pd.DataFrame:
        return self.mentions[self.mentions["id"].str.fullmatch(r"Q\d+")]

    @property
    def names(self) -> pd.DataFrame:
        return self.mentions[self.mentions["kind"] != "date"]

    @property
    def dates(self) -> pd.DataFrame:
        return self.mentions[self.mentions["kind"] == "date"]

    @property
    def required(self) -> pd.DataFrame:
        """The gold names that recall is taken over."""
        mentions = counted(self.gold.mentions, self.gold.documents)
        return mentions[mentions["required"]]


def _adjectives(corpus: Corpus) -> pd.DataFrame:
    """The first letters of the words that spaCy takes for nationalities and their like."""
    parts = []
    for shard in shards(corpus):
        tokens = shard.read("tokens", ["document", "start", "entity"]).to_pandas().query("entity == 'NORP'")
        ids = shard.read("documents", ["id"])["id"].take(tokens["document"].to_numpy()).to_pylist()
        parts.append(pd.DataFrame({"document": ids, "start": tokens["start"], "end": tokens["start"] + 1}))
    return pd.concat(parts, ignore_index=True)


def run(name: str, benchmark: gold.Gold, aliases: str | None = "wikidata") -> Run:
    documents = benchmark.documents[["id", "text", "date"]]
    corpus = annotate(documents, data_home() / "work" / "corpora" / name, aliases)
    mentions = corpus.mentions()
    return Run(name, benchmark, mentions.assign(id=[key.partition("/")[2] for key in mentions["key"]]), corpus)


@cache
def _table_ids() -> frozenset[str]:
    return frozenset(starter_table()["id"].to_pylist())


def _row(score: Score) -> dict[str, float]:
    return {"precision": score.precision, "recall": score.recall, "F1": score.f1, "gold mentions": score.total}


def _frame(rows: dict[tuple[str, str], Score]) -> pd.DataFrame:
    index = pd.MultiIndex.from_tuples(list(rows), names=["benchmark", "system"])
    return pd.DataFrame([_row(score) for score in rows.values()], index)


def linking_scores(*runs: Run) -> pd.DataFrame:
    """Our linker, Ambiverse where its output is stored, and a perfect linker that has only our table."""
    rows = {}
    for done in runs:
        truth = done.gold.mentions, done.gold.documents
        rows[done.name, "annovec"] = linking(done.links, *truth)
        if done.name == "news-fair":
            rows[done.name, "Ambiverse"] = linking(gold.ambiverse(), *truth)
        rows[done.name, "ceiling of the table"] = linking(done.required[done.required["id"].isin(_table_ids())], *truth)
    return _frame(rows)


def merging_scores(*pairs: tuple[Run, Run]) -> pd.DataFrame:
    """B-cubed for each benchmark's runs with and without the table, beside two ways of matching exact strings."""
    rows: dict[tuple[str, str], Score] = {}
    for linked, unlinked in pairs:
        required = linked.required
        systems = {
            "our keys, with the table": assigned(linked.names, required, "key"),
            "our keys, no table": assigned(unlinked.names, required, "key"),
            "exact string of our mentions": assigned(linked.names, required, "text"),
            "exact string of the gold mentions": required["text"],
        }
        rows |= {(linked.name, system): b_cubed(clusters, required["id"]) for system, clusters in systems.items()}
    return _frame(rows)


def date_scores(*runs: Run) -> pd.DataFrame:
    return _frame({(done.name, "annovec"): matching(done.dates, done.gold.mentions) for done in runs})


def linking_errors(done: Run) -> pd.DataFrame:
    """Why gold names went without their id, and the links for which the gold has no id at all."""
    links, required = counted(done.links, done.gold.documents), done.required
    pairs = overlaps(links, done.gold.mentions)
    missed = required[~required.index.isin(pairs.loc[pairs["id"] == pairs["id_gold"], "row_gold"])]
    causes = {
        "the table lacks the entity": ~missed["id"].isin(_table_ids()),
        "linked to another entity": missed.index.isin(pairs["row_gold"]),
        "found, but left unlinked": missed.index.isin(overlaps(done.names, missed)["row_gold"]),
        "an unlisted nationality or creed": missed.index.isin(overlaps(_adjectives(done.corpus), missed)["row_gold"]),
    }
    missed = missed.assign(error=np.select(list(causes.values()), list(causes), "not found as a name"))
    extra = links[~links.index.isin(pairs["row"])].assign(error="linked where the gold has no id")
    return _summary(missed, extra)


def date_errors(done: Run) -> pd.DataFrame:
    truth = done.gold.mentions
    pairs = overlaps(done.dates, truth)
    missed = truth[~truth.index.isin(pairs.loc[pairs["id"] == pairs["id_gold"], "row_gold"])]
    missed = missed.assign(error=np.where(missed.index.isin(pairs["row_gold"]), "wrong value", "not found"))
    extra = done.dates[~done.dates.index.isin(pairs["row"])].assign(error="the gold has no year, month or day here")
    return _summary(missed, extra)


def _summary(*errors: pd.DataFrame) -> pd.DataFrame:
    """How often each kind of error occurs, with its commonest mentions."""
    texts = pd.concat([table[["error", "text"]] for table in errors]).groupby("error")["text"]
    examples = texts.agg(lambda text: "; ".join(text.str.split().str.join(" ").value_counts().index[:4]))
    return pd.DataFrame({"mentions": texts.size(), "commonest": examples}).sort_values("mentions", ascending=False)
