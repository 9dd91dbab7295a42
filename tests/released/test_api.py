"""A program written against docs/api.md of release eafe7e1."""

import dataclasses
import inspect
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import annovec as av

SIGNATURES = {
    "read_documents": "source, *, text=None, date=None, id=None, spans=None, dayfirst=None, wiki_links=False, "
    "encoding='utf-8', sheet=None",
    "annotate": "documents, folder, aliases=None, *, pipeline='en_core_web_sm', workers=None",
    "window_counts": "sentences, attributes=(), *, window=10, min_count=5, min_weight=0.0, threads=None",
    "dependency_counts": "corpus, attributes=(), *, min_count=5, min_weight=0.0",
    "entity_graph": "corpus, *, window=5, term_weight='inverse', min_count=3, min_weight=0.0",
}
SETTINGS = {
    "Fusion": "dim epochs steps min_count graph_share",
    "Word2Vec": "dim window negatives min_count epochs learning_rate subsample architecture add_contexts",
    "GloVe": "dim epochs learning_rate x_max alpha tied",
    "Attr2Vec": "dim epochs learning_rate x_max alpha",
    "DeepWalk": "dim walks length weighting window negatives epochs learning_rate subsample",
    "Verse": "dim steps negatives learning_rate weighted decay epochs",
}


@pytest.fixture(scope="module")
def vectors(news_corpus):
    return av.Fusion(dim=16, epochs=2, steps=20, min_count=1).fit(news_corpus, seed=1, threads=1)


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_keeps_its_arguments_and_defaults(name):
    released = inspect.signature(eval(f"lambda {SIGNATURES[name]}: None")).parameters.values()
    today = inspect.signature(getattr(av, name)).parameters.values()
    assert {(one.name, one.kind, one.default) for one in released} <= {(p.name, p.kind, p.default) for p in today}


@pytest.mark.parametrize("name", SETTINGS)
def test_a_model_keeps_its_settings_in_order_and_fits(name, news_corpus):
    released = SETTINGS[name].split()
    assert [field.name for field in dataclasses.fields(getattr(av, name))][: len(released)] == released
    text, graph = news_corpus.sentences(True, stop_words=True), av.entity_graph(news_corpus, min_count=1)
    data = {
        "Fusion": news_corpus,
        "Word2Vec": list(text),
        "GloVe": av.window_counts(text, min_count=1),
        "Attr2Vec": av.dependency_counts(news_corpus, ["year"], min_count=1),
        "DeepWalk": graph.to_networkx(),
        "Verse": graph,
    }
    model = getattr(av, name)(dim=16, epochs=2, **({"min_count": 1} if "min_count" in released else {}))
    fitted = model.fit(data[name], seed=3, threads=1)
    assert (fitted.dim, len(fitted.history), fitted.provenance["seed"]) == (16, 2, 3)


def test_text_counts_and_graphs(news_corpus):
    assert {"id", "text", "date", "Newsroom"} <= set(av.read_documents(news_corpus.documents()))
    corpus = av.Corpus.open(news_corpus.folder)
    assert list(corpus.documents(columns=["id"])) == ["id"]
    assert set(corpus.mentions()["key"]) == set(corpus.entities()["key"])
    with av.cluster(None):
        counts = av.window_counts(corpus.sentences(), ["pos", "entity", "year", "Newsroom"], min_count=1)
    assert list(counts.to_frame(rows=2)) == ["left", "right", "attributes", "count"]
    graph = av.entity_graph(corpus, min_count=1)
    assert graph.matrix.shape == (len(graph.keys),) * 2
    assert av.Graph.from_networkx(graph.to_networkx(keys=None), weight="weight").edges == graph.edges
    assert "location/Berlin" in graph.neighbours("person/Barack_Obama")["key"].tolist()


def test_the_authors_files(tmp_path):
    files = {"text": "L_0 T_1\n", "nodes": "0\tL_0\tRome\n1\tT_1\tcat\n", "edges": "0 1 2\n", "rows": "2 0:1 1:1\n"}
    for name, content in (files | {"words": '"a",0,0\n"b",1,0\n'}).items():
        (tmp_path / name).write_text(content)
    assert list(av.legacy.read_annotated_text(tmp_path / "text")) == [["location/0", "T_1"]]
    assert av.legacy.read_graph(tmp_path / "nodes", tmp_path / "edges").edges == 1
    assert len(av.legacy.read_cooccurrences(tmp_path / "rows", tmp_path / "words")) == 1


def test_embeddings(vectors, tmp_path):
    assert "obama" in vectors and vectors.key("Obama") == "person/Barack_Obama"
    assert list(vectors.most_similar(vectors["Obama"], k=2, kind="location")) == ["key", "label", "kind", "similarity"]
    assert vectors.similarity("Obama", "Obama") == pytest.approx(1)
    assert len(vectors.analogy("Obama", "Chicago", "Merkel", k=3, kind=None)) == 3
    for write, read in (("save", "load"), ("to_word2vec", "from_word2vec"), ("to_glove", "from_glove")):
        getattr(vectors, write)(tmp_path / write)
        assert getattr(av.Embeddings, read)(tmp_path / write).keys == vectors.keys
    assert (av.Embeddings.from_frame(vectors.to_frame()).matrix == vectors.matrix).all()
    vectors.to_projector(tmp_path / "projector")
    assert {path.name for path in (tmp_path / "projector").glob("*.tsv")} == {"vectors.tsv", "metadata.tsv"}
    with pytest.raises(av.InputError):
        av.Embeddings(["a"], np.ones((2, 2)))
    assert issubclass(av.InputError, ValueError)


def test_evaluation(vectors):
    pairs = pd.DataFrame({"word1": "trade", "word2": ["taxes", "met", "spoke", "zebra"], "score": [9, 2, 1, 0]})
    result = av.evaluate.similarity(vectors, pairs, shared_with=[vectors])
    assert (result.found, result.total) == (3, 4) and abs(result.pearson * result.spearman) <= 1
    for name, total in {"Similarity353": 203, "Relatedness353": 252, "MEN": 3000, "RG65": 65, "MTurk": 287}.items():
        assert av.evaluate.similarity(vectors, name).total == total
    result = av.evaluate.analogy(vectors, "msr", typed=True, as_printed=True, locations=False)
    assert result.total == 8000 and np.isnan(result.accuracy)
    result = av.evaluate.categorization(vectors, "NewsCities", algorithm="agglomerative", seed=1)
    assert result.total == 60 and 0.5 < result.purity <= 1 and 0.5 < result.chance <= 1
    assert av.evaluate.similar_against_related(vectors).total == 249
    assert len(av.evaluate.neighbours(vectors, "trade taxes", k=3)) == 3
    assert list(av.evaluate.tsne(vectors, ["Obama", "trade"])) == ["name", "x", "y"]


def test_the_public_names_import_nothing_heavy():
    code = "import sys; from annovec import *; print({'spacy', 'matplotlib', 'papermill'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"
