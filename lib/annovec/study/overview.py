"""What the notebooks say about the corpus, the budget and the run as a whole."""

from typing import Any

import nbformat
import numpy as np
import pandas as pd

from annovec.io.files import PROJECT, write_text
from annovec.report import pages
from annovec.study import attributes, beyond, entity
from annovec.study.context import Study
from annovec.study.intervals import VERDICTS
from annovec.text.corpus import Corpus, shards
from annovec.text.sentences import STOP_CLASSES, mention_of_tokens, word_token

ENTITY_PAPER = {"articles": 209_023, "sentences": 5_427_383, "nodes": 93_390, "edges": 9_584_191}
"""From §4.2 of the entity paper."""


def sizes(study: Study) -> pd.DataFrame:
    graph = study.graph.value
    ours = [len(study.corpus), len(study.text(False).value), len(graph), graph.edges]
    return pd.DataFrame({"what": list(ENTITY_PAPER), "ours": ours, "paper": list(ENTITY_PAPER.values())})


def entity_budget(study: Study) -> str:
    """How our data and training differ from the entity paper's."""
    profile, model = study.profile, study.profile.model
    linking = "linked with an alias table" if profile.aliases else "merged by name, not linked to Wikidata"
    return (
        f"We train on {len(study.corpus):,} articles, where the paper has {ENTITY_PAPER['articles']:,}. Entities are "
        f"{linking}. Skip-gram runs {model('rW2V').epochs} epochs at rate {model('rW2V').learning_rate}, GloVe "
        f"{model('rGLV').epochs} with x_max {model('rGLV').x_max}, DeepWalk {model('DW_id').epochs} at rate "
        f"{model('DW_id').learning_rate}, and VERSE {model('VRS').steps:,} steps a node, for {len(profile.seeds)} "
        "seeds. The paper has 100 epochs at rate 0.015, x_max 1000, 50,000 steps and 10 runs."
    )


def attr2vec_budget(study: Study) -> str:
    profile = study.profile
    return (
        f"Our vectors have {profile.attr_model['dim']} dimensions and train for {profile.attr_model['epochs']} epochs "
        f"on {len(study.corpus):,} articles, with a window of {profile.attr_counts['window']} and y_max "
        f"{profile.attr_model['x_max']}; seeds: {len(profile.attr_seeds)}. The paper's have 200 dimensions, from some "
        "8 million Reuters articles, with y_max 100 and three runs."
    )


def example(corpus: Corpus) -> tuple[str, pd.DataFrame]:
    """A short, whole sentence with as many kinds of entity as the first shard offers, and its tokens."""
    shard = shards(corpus)[0]
    tokens, mentions = shard.read("tokens").to_pandas(), shard.read("mentions")
    rows = mention_of_tokens(mentions, len(tokens))
    for column in ("key", "kind"):
        tokens[column] = np.array([*mentions[column].to_pylist(), None], object)[rows]
    groups = tokens.groupby("sentence")
    has_verb = ((tokens["dep"] == "ROOT") & (tokens["pos"] == "VERB")).groupby(tokens["sentence"]).any()
    whole = has_verb & (groups["text"].last() == ".") & (groups["pos"].first() == "PROPN")
    merit = 2 * whole + groups["kind"].nunique() - (groups.size() - 12).abs() / 5
    chosen = tokens[tokens["sentence"] == merit.idxmax()]
    words = chosen["text"].astype(str)
    text = shard.read("documents", ["text"])["text"][int(chosen["document"].iloc[0])].as_py()
    table = chosen.assign(head=tokens["text"].to_numpy()[chosen.index + chosen["head"]], key=chosen["key"].fillna(""))
    sentence = text[chosen["start"].iloc[0] : chosen["start"].iloc[-1] + len(words.iloc[-1])]
    return sentence, table[["text", "tag", "pos", "dep", "head", "key"]]


def kept_tokens(tokens: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The example as the raw and as the annotated models see it."""
    words = [None if row.pos in STOP_CLASSES else word_token(str(row.text)) for row in tokens.itertuples()]
    keys, before = tokens["key"].tolist(), tokens["key"].shift().tolist()
    annotated = [key or word for key, last, word in zip(keys, before, words, strict=True) if not key or key != last]
    return [word for word in words if word], [word for word in annotated if word]


def against_paper(study: Study) -> pd.DataFrame:
    printed = entity.table2(study).query("formula == 'b-a+x' and variant == 'normal'")
    parts = {
        "Word similarity (Pearson)": entity.table1(study).rename(columns={"pearson": "ours"}),
        "Analogies (accuracy)": printed.rename(columns={"accuracy": "ours"}),
        "Categorisation (purity)": entity.table3(study).rename(columns={"purity": "ours"}),
        "attr2vec's topics (F1)": attributes.table1(study)
        .rename(columns={"f1": "ours"})
        .assign(model="attr2vec's Table 1", dataset=""),
    }
    kept = [part.query("dataset != 'average'").assign(panel=name) for name, part in parts.items()]
    return pd.concat(kept)[["panel", "dataset", "model", "paper", "ours"]]


def contents(study: Study) -> str:
    names = [name for name in study.profile.notebooks if name != "index"]
    notebooks = {name: nbformat.read(PROJECT / "notebooks" / f"{name}.ipynb", 4) for name in names}
    return pages.links({name: pages.title(notebook) for name, notebook in notebooks.items()}, "ipynb")


def _markdown(table: pd.DataFrame) -> str:
    def line(cells: Any) -> str:
        return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |\n"

    return line(table.columns) + line(["---"] * table.shape[1]) + "".join(map(line, table.to_numpy().tolist()))


def tally(study: Study, verdicts: pd.DataFrame) -> str:
    count = verdicts["verdict"].value_counts().reindex(VERDICTS, fill_value=0)
    return (
        f"Of {len(verdicts)} claims, on {len(study.corpus):,} articles under the {study.name} profile: "
        f"{count['holds']} hold, {count['contradicted']} contradicted, {count['inconclusive']} inconclusive."
    )


def write_summary(study: Study, verdicts: pd.DataFrame) -> None:
    """The report's README.md, for a repository's page."""
    means = entity.table1(study).query("dataset == 'average'")[["model", "pearson", "paper"]]
    google = entity.table2(study).query("variant == 'normal' and dataset == 'GA'")
    for formula, rows in google.groupby("formula", sort=False):
        means[f"GA, {formula}"] = rows["accuracy"].to_numpy()
    means = means.assign(**{"GA, paper": rows["paper"].to_numpy()}).rename(columns={"pearson": "Table 1 mean"})
    parts = [
        "# Which claims hold?",
        tally(study, verdicts) + " Open `index.html` for every table and figure, and the tests behind each verdict.",
        _markdown(
            verdicts[["id", "claim", "verdict", "tests_holding"]].rename(columns={"tests_holding": "tests that hold"})
        ),
        "![Our values against the papers'](figures/overview.png)",
        "## The entity paper's seven models",
        _markdown(means),
        entity_budget(study),
        "## One model for words and entities",
        "The last three columns use only items that were kept apart from the choice of the model.",
        _markdown(beyond.result(study)[0].drop(columns="sd")),
        "## attr2vec",
        _markdown(attributes.figure3(study)[0][["model", "context", "pr_auc", "paper", "chance"]]),
        attr2vec_budget(study),
    ]
    write_text(study.report.folder / "README.md", "\n\n".join(part.strip() for part in parts) + "\n")
