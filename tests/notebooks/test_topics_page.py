"""The classifiers that stand in the cells of attr2vec-topics."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from reports import TINY, edited

import annovec as av
from annovec.models.articles import first_tokens
from annovec.pipeline import Study
from annovec.pipeline.steps import freeze

CUES = {"grain": "wheat", "oil": "crude", "metal": "copper"}
IS_TEST = np.arange(700) >= 600


@pytest.fixture(scope="module")
def page():
    names = ["classify", "classifiers", "input_table", "truth_table"]
    found = Study({"profile": TINY, "cnn_epochs": 8}).take("attr2vec-topics", *names)
    return SimpleNamespace(**dict(zip(names, found, strict=True)))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rng = np.random.default_rng(0)
    labels = [list(rng.choice(list(CUES), rng.integers(1, 3), replace=False)) for _ in range(700)]
    texts = [f"The {' and '.join(map(CUES.get, own))} rose. Item {at} ends here." for at, own in enumerate(labels)]
    documents = pd.DataFrame({"id": range(700), "text": texts})
    return av.annotate(documents, tmp_path_factory.mktemp("topics"), pipeline="blank:en", workers=1), labels


@pytest.fixture(scope="module")
def read(data):
    return first_tokens([data[0].sentences(stop_words=True), data[0].tags()], 7)


def test_a_task_has_each_document_s_first_tokens_and_topics(page, data, read):
    (articles, (words, tags)), at = read, data[1].index(["oil", "grain"])
    first = [words[word] for word in articles.take(np.array([at])).tokens[0]]
    assert first == ["the", "crude", "and", "wheat", "rose", ".", "item"]
    assert page.truth_table(data[1])[at].tolist() == [True, False, True]
    assert "here" not in words and all(tag.startswith("pos/") for tag in tags)


def test_each_token_has_its_entity_kind(news_corpus):
    assert news_corpus.tags("entity_kind")[0][:4] == [
        f"entity_kind/{kind}" for kind in ("person", "person", "none", "person")
    ]
    counts = (
        av.window_counts(news_corpus.sentences(), ["entity_kind"], min_count=1).to_frame().set_index(["left", "right"])
    )
    assert {"entity_kind/person": 1, "entity_kind/location": 1} in counts["attributes"].tolist()


@pytest.mark.parametrize("name", ["logistic_regression", "cnn_static", "cnn_non_static"])
def test_each_classifier_learns_and_chooses_nothing_on_test_articles(page, data, read, name):
    labels = page.truth_table(data[1])
    true, flipped = (
        page.classify(page.classifiers[name], (given, IS_TEST), read, [(None, 1), (None, 0.25)], 24, 0)
        for given in (labels, labels ^ IS_TEST[:, None])
    )
    scores = true.pop("articles")
    assert len(scores) == 100 and scores["f1"].mean() > 0.9
    assert flipped.pop("articles")["f1"].mean() < 0.2
    assert true == flipped


def test_another_split_is_another_run(page, tmp_path):
    def key(replacements):
        notebook = edited("attr2vec-topics", tmp_path, replacements)
        inputs, runs_of = Study({"profile": TINY}).take(str(notebook), "inputs", "runs_of")
        return freeze(runs_of(inputs)["w_r", "cnn_static"])[0].key.local

    assert key({}) == key({"every fourth article is a test": "one in four is a test"})
    assert len({key({}), key({"% 4 == 3": "% 4 == 2"}), key({"round(0.1 *": "round(0.2 *"})}) == 3


def test_known_words_keep_their_geometry_and_unknown_ones_get_the_same_scale(page):
    rng = np.random.default_rng(0)
    vectors = av.Embeddings(["a", "b", "c"], rng.normal(5, 0.01, (3, 400)))
    table = page.input_table(["c", "new", "a"], vectors, 7, rng)
    assert np.corrcoef(table[0] - table[2], vectors["c"] - vectors["a"])[0, 1] > 0.999
    assert table.std(axis=1) == pytest.approx([1, 1, 1], abs=0.15)


def test_bad_input(page, data):
    with pytest.raises(av.InputError, match="the same tokens"):
        first_tokens([data[0].sentences(), data[0].tags()], 7)
    with pytest.raises(av.InputError, match="must have labels"):
        page.truth_table([[]] * 9)
    with pytest.raises(av.InputError, match="none of the task's keys"):
        page.input_table(["cat"], av.Embeddings(["zebra"], [[1.0]]), 4, np.random.default_rng(0))
