"""A corpus and vectors that release eafe7e1 stored. Never write these files again: later releases must open them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import annovec as av

STORED = Path(__file__).with_name("eafe7e1")


def test_corpus_format_1_opens_whole():
    corpus = av.Corpus.open(STORED / "corpus")
    documents = corpus.documents()
    assert documents[["id", "outlet"]].values.tolist() == [["a", "BBC"], ["b", "DW; BBC"], ["c", ""]]
    assert documents["text"][2] == "Galileo discovered Ganymede with his telescope."
    assert documents["date"][1] == pd.Timestamp("2016-05-10")
    mentions = corpus.mentions()
    assert len(mentions) == 9
    assert mentions.iloc[4].tolist() == ["a", 59, 64, "Obama", "person", "person/Barack_Obama", "Barack Obama"]
    assert corpus.entities()["count"].tolist() == [2, 2, 1, 1, 1, 1, 1]
    assert list(corpus.entities()["aliases"][0]) == ["Angela Merkel", "Merkel"]
    assert corpus.sentences(entities=True)[2] == [
        "person/Angela_Merkel",
        "visited",
        "location/Paris",
        "date/2016-05-09",
    ]
    assert sum(map(len, corpus.sentences(stop_words=True))) == 36
    assert "context/discovered/dobj-1" in av.dependency_counts(corpus, min_count=1).vocabulary.keys
    tagged = av.window_counts(corpus.sentences(), ["pos", "outlet"], min_count=1)
    assert {"pos/VBD", "outlet/DW"} <= set(tagged.vocabulary.keys)


def test_a_corpus_of_format_1_can_be_annotated_again_in_its_folder(tmp_path):
    folder = shutil.copytree(STORED / "corpus", tmp_path / "corpus")
    assert len(av.annotate(av.Corpus.open(folder).documents(), folder, workers=1)) == 3


def test_vector_format_1_opens_whole():
    vectors = av.Embeddings.load(STORED / "vectors.parquet")
    assert vectors.matrix.shape == (17, 4)
    assert vectors.matrix.sum() == pytest.approx(-1.3242097)
    assert vectors.key("Obama") == "person/Barack_Obama"
    assert vectors["Obama"] == pytest.approx([-0.16208149, 0.14701340, 0.17649107, 0.03678172])
    assert vectors.to_frame().loc["location/Paris", ["label", "kind"]].tolist() == ["Paris", "location"]
    assert vectors.history == pytest.approx([6.2325975, 6.2383090])
    assert (vectors.provenance["model"], vectors.provenance["seed"]) == ("Word2Vec", 3)
